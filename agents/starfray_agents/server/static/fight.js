// A fight against a captain.

import { ask, askForText, guarded } from "./api.js";
import { byId, capital, download, html } from "./dom.js";
import { Orders } from "./orders.js";
import { showChances } from "./panels.js";

const advising = () => byId("advise").getAttribute("aria-pressed") === "true";

export class Fight {
  #view;
  #orders;
  #busy = false;
  #closed = false;
  #skipping = false;
  #wake = () => {};

  /** `watch` is told a replay's text. */
  constructor(stage, watch) {
    this.stage = stage;
    this.#orders = new Orders(
      ({ name }) => this.#send("orders", { order: name, step: this.#view.step }),
      (order) => stage.point(order),
    );
    this.controls = {
      advise: () => {
        byId("advise").setAttribute("aria-pressed", !advising());
        return this.#advise();
      },
      stop: () => this.#confirm() && this.#send("stop"),
      view: () => this.#skip(),
      save: async () => download(`starfray-${this.#view.id.slice(0, 8)}.json`, await this.#replay()),
      watch: async () => watch(await this.#replay()),
    };
  }

  /** Ask for a new battle or, given an id, for one that is open. Then `begin`. */
  async load(setup) {
    this.size = this.stage.measure("fight");
    if (typeof setup === "string") {
      this.#view = await ask("GET", `battles/${encodeURIComponent(setup)}`, { query: this.size });
      this.past = (await ask("GET", `${this.#path}/events`)).events;
    } else {
      this.#view = await ask("POST", "battles", { query: this.size, body: setup });
    }
  }

  begin() {
    history.replaceState(null, "", `#${this.#view.id}`);
    this.stage.open("fight", this.#view);
    this.stage.retell(this.past ?? []);
    return this.#exchange(async () => this.#view);
  }

  /** False if the player would rather fight on. */
  mayClose() {
    return this.#view.result || !this.#view.step || this.#confirm();
  }

  close() {
    this.#closed = true;
    this.#skip();
    history.replaceState(null, "", location.pathname);
    askForText("DELETE", this.#path).catch(() => {}); // the server drops it in time anyway
  }

  press(key) {
    if (key === "escape") this.#skip();
    else if (key === "a") byId("advise").click();
    else if (key === "s" && this.#view.result) byId("save").click();
    else return this.#orders.press(key);
    return true;
  }

  async resize() {
    if (!this.#busy) await this.#exchange((query) => ask("GET", this.#path, { query }));
  }

  get #path() {
    return `battles/${this.#view.id}`;
  }

  #confirm() {
    return confirm("Leave this battle unfinished?");
  }

  #replay() {
    return askForText("GET", `${this.#path}/replay`);
  }

  #skip() {
    this.#skipping = true;
    this.#wake();
  }

  #send = guarded(async (route, body) => {
    if (this.#busy) return;
    try {
      await this.#exchange((query) => ask("POST", `${this.#path}/${route}`, { query, body }));
    } catch (error) {
      // Another tab may have moved the battle on. If this fails too, the old orders stand.
      await this.resize().catch(() => {});
      throw error;
    }
  });

  /** Make a request, act out its frames, and wait for the player again. */
  async #exchange(request) {
    this.#setBusy(true);
    this.#skipping = false;
    try {
      do {
        const size = this.stage.measure("fight");
        this.#view = await request(size);
        await this.#actOut(this.#view.frames, size);
        request = (query) => ask("POST", `${this.#path}/orders`, { query, body: { order: null } });
      } while (this.#view.waiting_for === "captain" && !this.#closed);
    } finally {
      if (!this.#closed) this.#present();
    }
    await this.#advise();
  }

  async #actOut(frames, size) {
    for (const frame of frames) {
      if (this.#closed) return;
      const last = frame === frames.at(-1);
      const linger = this.#skipping ? 0 : this.stage.linger(frame);
      if (linger || last) this.stage.show(frame, size);
      else this.stage.tell(frame.events);
      if (linger && !last) {
        byId("prompt").replaceChildren(html("strong", {}, "Stand by"), "Esc, or a tap, skips ahead.");
        await new Promise((wake) => setTimeout((this.#wake = wake), linger));
      }
    }
  }

  #setBusy(busy) {
    this.#busy = busy;
    byId("battle").setAttribute("aria-busy", busy);
    byId("stop").disabled = busy || Boolean(this.#view.result);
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
      const ship = html("em", {}, this.stage.nameOf(prompt.ship));
      const heading = html("strong", {}, ship, `: ${prompt.decision}`);
      byId("prompt").replaceChildren(heading, " ", prompt.briefing);
      this.stage.feature(prompt.ship);
      this.#orders.show(prompt.orders);
    } else if (result) {
      const won = result.winner === side;
      const undecided = result.ending ? "Draw" : "No result";
      const verdict = result.winner ? (won ? "Victory" : "Defeat") : undecided;
      byId("prompt").className = won ? "over" : "over lost";
      byId("prompt").replaceChildren(html("strong", {}, verdict), `${capital(result.text)}.`);
      byId("result").hidden = false;
      byId("watch").focus(); // so that one Enter too many does not throw the battle away
    }
  }

  async #advise() {
    const view = this.#view;
    if (this.#closed) return;
    byId("odds").hidden = !advising();
    if (!advising() || this.#busy) return this.#orders.advise();
    const { advice, chances } = await ask("GET", `${this.#path}/advice`);
    if (view !== this.#view || this.#closed || !advising()) return;
    this.#orders.advise(advice);
    showChances(chances);
  }
}
