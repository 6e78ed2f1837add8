// A fight against a captain.

import { Unanswered, ask, askForText, guarded } from "./api.js";
import { byId, download, html } from "./dom.js";
import { Orders } from "./orders.js";
import { showChances } from "./panels.js";
import { isMeant } from "./slips.js";

const ADVICE_KEY = "starfray-advice";
const RETRY = 1500; // milliseconds

const advising = () => localStorage.getItem(ADVICE_KEY) === "on";

export class Fight {
  #view;
  #orders;
  #size; // of the picture that is up
  #busy = false;
  #closed = false;
  #skipping = false;
  #wake = () => {};

  /** `watch` is told a battle's id, and `fight` a set-up. */
  constructor(stage, { watch, fight }) {
    this.stage = stage;
    this.#orders = new Orders(stage, (order, then) =>
      this.#send("orders", { order, then, step: this.#view.step }),
    );
    const meant = (work) => (event) => isMeant(event) && work();
    this.controls = {
      advise: () => {
        localStorage.setItem(ADVICE_KEY, advising() ? "off" : "on");
        return this.#advise();
      },
      stop: () => confirm("End this battle with no result?") && this.#send("stop"),
      undo: meant(() => this.#busy || this.#exchange(this.#undo)),
      widen: meant(() => this.#orders.back()),
      view: () => this.#skip(),
      save: async () =>
        download(
          `starfray-${this.#view.id.slice(0, 8)}.json`,
          await askForText("GET", `${this.#path}/replay`),
        ),
      watch: meant(() => watch(this.#view.id)),
      again: meant(() => fight(this.#view.setup)),
    };
  }

  /** Ask for a new battle or, given an id, for one that is kept. Then `begin`. */
  async load(setup) {
    this.#size = this.stage.measure("fight");
    this.resuming = typeof setup === "string";
    const path = this.resuming ? `battles/${encodeURIComponent(setup)}` : "battles";
    const asked = { query: this.#size, body: this.resuming ? undefined : setup };
    this.#view = await ask(this.resuming ? "GET" : "POST", path, asked);
  }

  begin() {
    history.replaceState(null, "", `#${this.#view.id}`);
    this.stage.open("fight", this.#view);
    return this.#exchange(this.resuming ? this.#catchUp : async () => [this.#view, this.#size]);
  }

  close() {
    this.#closed = true;
    this.#skip();
    this.#orders.show();
  }

  press(key, repeated) {
    if (repeated && !key.startsWith("Arrow")) return true;
    if (key === "a") byId("advise").click();
    else if (key === "u") byId("undo").click();
    else if (key === "s" && this.#view.result) byId("save").click();
    else if (key === "escape" && this.#busy) this.#skip();
    else return this.#orders.press(key);
    return true;
  }

  /** While the enemy moves it waits, since the picture is measured again at the end. */
  async resize() {
    if (!this.#busy && !this.#fits()) await this.#exchange(this.#catchUp);
  }

  get #path() {
    return `battles/${this.#view.id}`;
  }

  #fits() {
    return JSON.stringify(this.#size) === JSON.stringify(this.stage.measure("fight"));
  }

  #skip() {
    this.#skipping = true;
    this.#wake();
  }

  #post = (route, body) => async (query) => [
    await ask("POST", `${this.#path}/${route}`, { query, body }),
    query,
  ];

  /** The battle as the server has it, with its whole log. It waits for a server that is away. */
  #catchUp = async (query) => {
    while (!this.#closed) {
      try {
        const view = await ask("GET", this.#path, { query });
        const { events } = await ask("GET", `${this.#path}/events`);
        if (!this.#closed && !this.stage.hasTold(events)) this.stage.retell(events);
        return [view, query];
      } catch (error) {
        if (!(error instanceof Unanswered)) throw error;
        byId("prompt").replaceChildren(html("strong", {}, "Waiting for the server"), error.message);
        await new Promise((wake) => setTimeout(wake, RETRY));
      }
    }
    return [this.#view, query];
  };

  /** The log loses whatever the order had added to it. */
  #undo = async (query) => {
    await ask("POST", `${this.#path}/undo`, { body: { step: this.#view.step } });
    return this.#catchUp(query);
  };

  #send = guarded(async (route, body) => {
    if (this.#busy) return;
    await this.#exchange(this.#post(route, body));
  });

  /** Make a request, act out its frames, and wait for the player again. */
  async #exchange(request) {
    let refusal;
    this.#setBusy(true);
    this.#skipping = false;
    try {
      while (request && !this.#closed) {
        try {
          [this.#view, this.#size] = await request(this.stage.measure("fight"));
        } catch (error) {
          // The reply may have been lost, or another tab may have moved the battle on.
          if (request === this.#catchUp || refusal) throw error;
          [request, refusal] = [this.#catchUp, error instanceof Unanswered ? undefined : error];
          continue;
        }
        await this.#actOut(this.#view.frames, this.#size);
        request = this.#view.waiting_for === "captain" && this.#post("orders", { order: null });
      }
    } finally {
      if (!this.#closed) this.#present();
    }
    if (refusal) throw refusal;
    if (!this.#closed) await (this.#fits() ? this.#advise() : this.resize());
  }

  async #actOut(frames, size) {
    for (const frame of frames) {
      if (this.#closed) return;
      const last = frame === frames.at(-1);
      const linger = this.#skipping ? 0 : this.stage.linger(frame);
      if (linger || last) this.stage.show(frame, size);
      else this.stage.tell(frame.events);
      if (linger && !last) {
        byId("prompt").replaceChildren(
          html("strong", {}, "Stand by"),
          "Esc, or a tap, skips ahead.",
        );
        await new Promise((wake) => setTimeout((this.#wake = wake), linger));
      }
    }
  }

  #setBusy(busy) {
    this.#busy = busy;
    byId("battle").setAttribute("aria-busy", busy);
    byId("stop").disabled = busy || Boolean(this.#view.result);
    byId("undo").disabled = busy || !this.#view.can_undo;
    byId("undo").hidden = !busy && Boolean(this.#view.result);
    if (!busy) return;
    this.#orders.show();
    this.stage.feature();
    byId("result").hidden = true;
    byId("prompt").className = "";
    byId("prompt").replaceChildren();
  }

  #present() {
    const { prompt, result, side } = this.#view;
    this.#setBusy(false);
    if (prompt) {
      this.stage.feature(prompt.ship);
      this.#orders.show(prompt);
      this.stage.holdConsole();
    } else if (result) {
      const won = result.winner === side;
      const undecided = result.ending ? "Draw" : "No result";
      const verdict = result.winner ? (won ? "Victory" : "Defeat") : undecided;
      byId("prompt").className = won ? "over" : "over lost";
      byId("prompt").replaceChildren(html("strong", {}, verdict), `${result.text}.`);
      byId("result").hidden = false;
      byId("watch").focus();
    }
  }

  async #advise() {
    const view = this.#view;
    if (this.#closed) return;
    byId("advise").setAttribute("aria-pressed", advising());
    byId("odds").hidden = !advising();
    if (!advising() || this.#busy) return this.#orders.advise();
    const { advice, chances } = await ask("GET", `${this.#path}/advice`);
    if (view !== this.#view || this.#busy || this.#closed || !advising()) return;
    this.#orders.advise(advice);
    showChances(chances);
  }
}
