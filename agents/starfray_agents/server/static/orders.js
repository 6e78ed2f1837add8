// The question that the player is asked, and its answers: as buttons, and as places on the map.

import { byId, classes, html, percent } from "./dom.js";
import { DOUBLE, isMeant } from "./slips.js";

const ROWS = 3; // of buttons, before a station takes another column
const FEW = 6; // answers, up to which each has room to explain itself
const STEPS = { ArrowDown: [0, 1], ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowLeft: [-1, 0] };

export class Orders {
  #root = byId("orders");
  #prompt;
  #answers = []; // each an order, or else the `orders` that a narrower `question` would offer
  #buttons = [];
  #advice;
  #narrowed = false;
  #shownAt = 0;

  /** `give` is told an order's name, and the names of any that complete it. */
  constructor(stage, give) {
    Object.assign(this, { stage, give });
  }

  /** Ask a prompt's question or, with no prompt, none. */
  show(prompt, advice) {
    [this.#prompt, this.#advice] = [prompt, advice];
    const menus = Object.entries(prompt?.menus ?? {}).map(([words, question]) => {
      const orders = prompt.orders.filter(({ menu }) => menu === words);
      return { words: `${words}…`, question, orders, station: orders[0].station };
    });
    const answers = (prompt?.orders ?? []).flatMap((order) =>
      order.menu ? menus.filter(({ orders }) => orders[0] === order) : [order],
    );
    this.#ask(prompt?.question, answers, false);
  }

  /** Mark each answer with its share of the adviser's preference, or with no advice, clear them. */
  advise(advice) {
    this.#advice = advice;
    const shares = new Map(advice?.orders.map(({ name, preference }) => [name, preference]));
    this.#answers.forEach((answer, index) => {
      const [button, names] = [
        this.#buttons[index],
        (answer.orders ?? [answer]).map(({ name }) => name),
      ];
      const share = names.reduce((sum, name) => sum + (shares.get(name) ?? 0), 0);
      button.style.setProperty("--preference", percent(share));
      button.classList.toggle("best", names.includes(advice?.orders[0].name));
      button.lastChild.textContent = share >= 0.005 ? percent(share) : "";
    });
  }

  /** True if the key was one of ours. */
  press(key) {
    if (key in STEPS) return this.#step(...STEPS[key]);
    if (this.#narrowed && (key === "escape" || key === "backspace")) return (this.back(), true);
    const best = this.#prompt?.orders.find(({ name }) => name === this.#advice?.orders[0].name);
    if (key === "f" && best && !best.gives_up) return (this.give(best.name, []), true);
    const number = key === "f" ? this.#answers.indexOf(best) : /^[1-9]$/.test(key) ? key - 1 : -1;
    this.#buttons[number]?.focus();
    this.#buttons[number]?.click();
    return number in this.#buttons;
  }

  back() {
    this.show(this.#prompt, this.#advice);
  }

  #ask(question, answers, narrowed) {
    [this.#answers, this.#narrowed, this.#shownAt] = [answers, narrowed, performance.now()];
    this.#buttons = answers.map((answer, index) => this.#button(answer, index + 1));
    const stations = [...new Set(answers.map(({ station }) => station))].map((station) => {
      const own = this.#buttons.filter((_, index) => answers[index].station === station);
      const group = { class: "station", role: "group", "aria-label": station };
      return html(
        "div",
        { ...group, "--columns": Math.ceil(own.length / ROWS) },
        html("h3", {}, station),
        own,
      );
    });
    this.#root.replaceChildren(...stations);
    this.#root.classList.toggle("few", answers.length <= FEW);
    this.#root.scrollTop = 0;
    byId("widen").hidden = !narrowed;
    if (question) {
      const ship = html("em", {}, this.stage.nameOf(this.#prompt.ship));
      byId("prompt").replaceChildren(
        html("strong", {}, ship, `: ${question}`),
        " ",
        this.#prompt.briefing,
      );
    }
    this.stage.map.offer(this.#places(), (event) => isMeant(event, this.#shownAt));
    this.advise(this.#advice);
    if (document.activeElement === document.body || document.activeElement === byId("widen")) {
      this.#root.querySelector(".order:not(.gives-up)")?.focus({ preventScroll: true });
    }
    this.#explain();
  }

  /** What can be pointed at on the map: ships, squares, and the ends of courses. */
  #places() {
    const { orders = [], squares = [] } = this.#prompt ?? {};
    const place = (shown, pick) => ({ ...shown, pick, look: (on) => this.#explain(on && shown) });
    const against = new Map();
    for (const order of orders) {
      for (const aim of order.aims) {
        against.set(aim.target, [...(against.get(aim.target) ?? []), { ...order, ...aim }]);
      }
    }
    const ships = [...against].map(([target, answers]) => {
      const name = this.stage.nameOf(target);
      const question = answers.every(({ forecast }) => forecast)
        ? `Which weapon, at ${name}?`
        : `What do you do about ${name}?`;
      const named = orders.every((order) => order.target) && answers.length === 1;
      const pick = () =>
        named ? this.give(answers[0].name, []) : this.#ask(question, answers, true);
      return place(named ? answers[0] : { target, words: `Choose an order for ${name}` }, pick);
    });
    const move = orders.find(({ name }) => name === squares[0]?.orders[0]);
    const steps = squares.map(({ box, course, orders: [first, ...then] }) =>
      place({ box, course, words: "Move here", help: move?.help }, () => this.give(first, then)),
    );
    const ends = orders
      .filter(({ course }) => course && !squares.length)
      .map((order) => place({ ...order, target: null }, () => this.give(order.name, [])));
    return [...ships, ...steps, ...ends];
  }

  /** Say what an answer does, and show it on the map. With none, say what can be pointed at. */
  #explain(answer) {
    const { orders = [], squares = [] } = this.#prompt ?? {};
    const ways = [
      orders.some(({ aims }) => aims.length) && "a ship to target it",
      squares.length
        ? "a square to move there"
        : orders.some(({ course }) => course) && "a ring to go there",
    ].filter(Boolean);
    const told = answer && [
      html("b", {}, `${answer.words.replace(/…$/, "")}. `),
      [answer.forecast, answer.help].join(" "),
    ];
    byId("hint").replaceChildren(
      ...(told || (ways.length ? [`On the map, pick ${ways.join(", or ")}.`] : [])),
    );
    this.stage.point(
      answer && {
        ...answer,
        target: answer.target ?? (answer.aims?.length === 1 && answer.aims[0].target),
      },
    );
  }

  /** Move the focus to the nearest button that way, as the eye would. */
  #step(across, down) {
    const buttons = this.#buttons;
    if (!buttons.includes(document.activeElement)) {
      if (document.activeElement.matches("#log, #sheets")) return false; // it scrolls
      buttons[0]?.focus();
      return true;
    }
    const from = document.activeElement.getBoundingClientRect();
    const cost = (button) => {
      const to = button.getBoundingClientRect();
      const [x, y] = [to.x - from.x, to.y - from.y];
      const ahead = x * across + y * down;
      return ahead > 4 ? ahead + 3 * Math.abs(x * down + y * across) : Infinity;
    };
    const nearest = buttons.reduce((best, each) => (cost(each) < cost(best) ? each : best));
    if (cost(nearest) < Infinity) nearest.focus();
    return true;
  }

  #button(answer, number) {
    const words = html("span", {}, answer.words);
    let armedAt;
    const arm = (at) => {
      armedAt = at;
      button.classList.toggle("armed", Boolean(at));
      words.textContent = at ? `${answer.words}? Press again` : answer.words;
    };
    const onclick = (event) => {
      if (!isMeant(event, this.#shownAt)) return;
      if (answer.orders) this.#ask(answer.question, answer.orders, true);
      else if (answer.gives_up && !armedAt) arm(performance.now());
      else if (!(performance.now() - armedAt < DOUBLE)) this.give(answer.name, answer.then ?? []);
    };
    const button = html(
      "button",
      {
        class: classes("order", { "gives-up": answer.gives_up, menu: answer.orders }),
        "data-order": answer.name,
        onclick,
        onblur: () => arm(),
        onfocus: () => this.#explain(answer),
        onpointerenter: () => this.#explain(answer),
        onpointerleave: ({ pointerType }) => pointerType === "mouse" && this.#explain(),
        oncontextmenu: (event) => event.preventDefault(),
      },
      number < 10 && html("kbd", { "aria-hidden": true }, number),
      html("div", {}, words, html("i", {}, answer.forecast), html("small", {}, answer.help)),
      html("b"),
    );
    return button;
  }
}
