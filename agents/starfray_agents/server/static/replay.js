// Stepping through a replay.

import { ask, guarded } from "./api.js";
import { byId, download, html } from "./dom.js";

const LEAST_LINGER = 60; // milliseconds

export class Replay {
  #view;
  #size;
  #at = 0;
  #timer;
  #closed = false;

  constructor(stage, text) {
    Object.assign(this, { stage, text });
    this.controls = {
      back: () => this.#seek(this.#at - 1),
      forward: () => this.#seek(this.#at + 1),
      play: () => (this.#timer ? this.#pause() : this.#play()),
      keep: () => download("starfray-replay.json", text),
    };
  }

  async load(side = "") {
    const size = this.stage.measure("replay");
    const query = side ? { ...size, side } : size;
    this.#view = await ask("POST", "replays", { query, body: this.text });
    this.#size = size;
  }

  begin() {
    byId("viewer").value = "";
    byId("viewer").onchange = guarded(() => this.resize());
    byId("scrub").oninput = ({ target }) => this.#seek(target.valueAsNumber);
    this.stage.open("replay", this.#view);
    this.#seek(0);
    byId("play").focus();
  }

  mayClose() {
    return true;
  }

  close() {
    this.#closed = true;
    this.#pause();
  }

  press(key) {
    const place = { ArrowLeft: this.#at - 1, ArrowRight: this.#at + 1, home: 0, end: Infinity }[key];
    if (place !== undefined) this.#seek(place);
    else if (key === "s") byId("keep").click();
    else return false;
    return true;
  }

  /** Have the pictures drawn again, for a new size or point of view. */
  async resize() {
    const share = this.#at / Math.max(this.#last, 1);
    await this.load(byId("viewer").value);
    if (!this.#closed) this.#seek(Math.round(share * this.#last));
  }

  get #last() {
    return this.#view.frames.length - 1;
  }

  #seek(place) {
    this.#pause();
    this.#go(Math.min(Math.max(place, 0), this.#last));
  }

  #go(place) {
    const { frames } = this.#view;
    if (place !== this.#at + 1 || frames !== this.shown) {
      this.stage.retell(frames.slice(0, place).flatMap(({ events }) => events));
    }
    [this.#at, this.shown] = [place, frames];
    this.stage.show(frames[place], this.#size);
    Object.assign(byId("scrub"), { max: this.#last, value: place });
    byId("prompt").className = "";
    byId("prompt").replaceChildren(html("strong", {}, "Replay"), `Step ${place} of ${this.#last}`);
  }

  #play() {
    this.#go(this.#at < this.#last ? this.#at + 1 : 0);
    if (this.#at === this.#last) return this.#pause();
    const linger = Math.max(this.stage.linger(this.#view.frames[this.#at]), LEAST_LINGER);
    this.#timer = setTimeout(() => this.#play(), linger);
    byId("play").textContent = "Pause";
  }

  #pause() {
    this.#timer = clearTimeout(this.#timer);
    byId("play").textContent = "Play";
  }
}
