// The order buttons, by station.

import { byId, classes, html, percent } from "./dom.js";

const ROWS = 4; // of buttons, before a station takes another column
const STEPS = { ArrowDown: [0, 1], ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowLeft: [-1, 0] };

export class Orders {
  #root = byId("orders");
  #buttons = new Map(); // by the order's name

  /** `give` and `point` are each told an order. */
  constructor(give, point) {
    Object.assign(this, { give, point });
  }

  show(orders = []) {
    this.#buttons = new Map(orders.map((order, n) => [order.name, this.#button(order, n + 1)]));
    const stations = [...new Set(orders.map(({ station }) => station))].map((station) => {
      const own = orders.filter((order) => order.station === station);
      return html(
        "div",
        {
          class: "station",
          role: "group",
          "aria-label": station,
          "--columns": Math.ceil(own.length / ROWS),
        },
        html("h3", {}, station),
        own.map(({ name }) => this.#buttons.get(name)),
      );
    });
    this.#root.replaceChildren(...stations);
    this.#root.scrollTop = 0;
    if (document.activeElement === document.body) {
      this.#root.querySelector(".order:not(.gives-up)")?.focus({ preventScroll: true });
    }
  }

  /** Mark each order with its share of the adviser's preference, or with no advice, clear them. */
  advise(advice) {
    for (const [name, button] of this.#buttons) {
      const share = advice?.orders.find((order) => order.name === name)?.preference ?? 0;
      button.style.setProperty("--preference", percent(share));
      button.classList.toggle("best", name === advice?.orders[0].name);
      button.lastChild.textContent = share >= 0.005 ? percent(share) : "";
    }
    this.#root.querySelector(".best")?.scrollIntoView({ block: "nearest" });
  }

  /** True if the key was one of ours. */
  press(key) {
    if (key in STEPS) return this.#step(...STEPS[key]);
    const buttons = [...this.#buttons.values()];
    const best = buttons.find((button) => button.classList.contains("best"));
    const button = key === "f" ? best : /^[1-9]$/.test(key) && buttons[key - 1];
    if (!button) return false;
    button.focus();
    button.click();
    return true;
  }

  /** Move the focus to the nearest button that way, as the eye would. */
  #step(across, down) {
    const buttons = [...this.#buttons.values()];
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

  #button(order, number) {
    const words = html("span", {}, order.words);
    const arm = (armed) => {
      button.classList.toggle("armed", armed);
      words.textContent = armed ? `${order.words}? Press again` : order.words;
    };
    const button = html(
      "button",
      {
        class: classes("order", { "gives-up": order.gives_up }),
        "data-order": order.name,
        onclick: () => {
          if (order.gives_up && !button.classList.contains("armed")) arm(true);
          else this.give(order);
        },
        onblur: () => arm(false),
        onfocus: () => this.point(order),
        onpointerenter: () => this.point(order),
        onpointerleave: () => this.point(),
      },
      number < 10 && html("kbd", { "aria-hidden": true }, number),
      words,
      html("b"),
    );
    return button;
  }
}
