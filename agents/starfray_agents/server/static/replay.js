// Stepping through a replay.

import { ask, askForText, guarded } from "./api.js";
import { byId, download, html } from "./dom.js";
import { keepFile, keptFile } from "./files.js";

const LEAST_LINGER = 60; // milliseconds
const PLACE_KEY = "starfray-replay-place";
const FILE = "file";

export class Replay {
  #view;
  #size;
  #text;
  #side = "";
  #at = 0;
  #timer;
  #requests = 0;

  constructor(stage) {
    this.stage = stage;
    this.controls = {
      back: () => this.#seek(this.#at - 1),
      forward: () => this.#seek(this.#at + 1),
      play: () => (this.#timer ? this.#pause() : this.#play()),
      keep: () => download("starfray-replay.json", this.#text),
    };
  }

  /** `source` is a battle's id or a chosen file. With `resuming`, it goes on from before a reload. */
  async load(source, resuming) {
    this.id = source instanceof File ? FILE : source;
    const file = source === FILE ? await keptFile() : this.id === FILE && source;
    const place = resuming && JSON.parse(sessionStorage.getItem(PLACE_KEY));
    if (place?.id === this.id) [this.#side, this.#at] = [place.side, place.at];
    this.#text = await (file
      ? file.text()
      : askForText("GET", `battles/${encodeURIComponent(source)}/replay`));
    try {
      if (file) checkIsJson(this.#text);
      [this.#view, this.#size] = await this.#drawn(this.#side);
    } catch (error) {
      throw file
        ? new Error(`${file.name} cannot be opened. ${error.message.replace(/^The body/, "It")}`)
        : error;
    }
    if (file === source) await keepFile(file);
  }

  begin() {
    history.replaceState(null, "", `#replay/${this.id}`);
    byId("viewer").value = this.#side;
    byId("viewer").onchange = guarded(({ target }) => {
      byId("play").focus(); // or the arrows would go on changing it
      return this.#redraw(target.value);
    });
    byId("scrub").oninput = ({ target }) => this.#seek(target.valueAsNumber);
    this.stage.open("replay", this.#view);
    this.#seek(this.#at);
    byId("play").focus();
  }

  close() {
    this.#requests++;
    this.#pause();
  }

  press(key) {
    const [earlier, later] = [this.#at - 1, this.#at + 1];
    const places = {
      ArrowLeft: earlier,
      ArrowUp: earlier,
      ArrowRight: later,
      ArrowDown: later,
      home: 0,
      end: Infinity,
    };
    if (document.activeElement.matches("#log, #sheets") && /Up|Down/.test(key)) return false; // it scrolls
    if (Object.hasOwn(places, key)) this.#seek(places[key]);
    else if (key === "s") byId("keep").click();
    else return false;
    return true;
  }

  resize() {
    return this.#redraw(byId("viewer").value);
  }

  async #drawn(side) {
    const size = this.stage.measure("replay");
    const query = side ? { ...size, side } : size;
    return [await ask("POST", "replays", { query, body: this.#text }), size];
  }

  /** Have the pictures drawn again, for a new size or point of view. Play goes on meanwhile. */
  async #redraw(side) {
    const request = ++this.#requests;
    byId("loading").hidden = false;
    try {
      const [view, size] = await this.#drawn(side);
      if (request !== this.#requests) return;
      const share = this.#at / Math.max(this.#last, 1);
      [this.#view, this.#size, this.#side] = [view, size, side];
      this.#go(Math.round(share * this.#last));
    } finally {
      if (request === this.#requests)
        [byId("viewer").value, byId("loading").hidden] = [this.#side, true];
    }
  }

  get #last() {
    return this.#view.frames.length - 1;
  }

  #seek(place) {
    this.#pause();
    this.#go(Math.min(Math.max(place, 0), this.#last));
  }

  #go(place) {
    const { frames, result } = this.#view;
    if (place !== this.#at + 1 || frames !== this.shown) {
      this.stage.retell(frames.slice(0, place).flatMap(({ events }) => events));
    }
    [this.#at, this.shown] = [place, frames];
    sessionStorage.setItem(PLACE_KEY, JSON.stringify({ id: this.id, side: this.#side, at: place }));
    this.stage.show(frames[place], this.#size);
    Object.assign(byId("scrub"), { max: this.#last, value: place });
    const ending = place === this.#last ? ` ${result}.` : "";
    byId("prompt").className = "";
    byId("prompt").replaceChildren(
      html("strong", {}, "Replay"),
      `Step ${place} of ${this.#last}.${ending}`,
    );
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

function checkIsJson(text) {
  if (!text.trim()) throw new Error("It is empty.");
  try {
    if (JSON.parse(text)?.constructor === Object) return;
  } catch {
    throw new Error("It is not a replay: it is not JSON, or it is cut short.");
  }
  throw new Error("It is not a replay: it has no moves.");
}
