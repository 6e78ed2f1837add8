// The battle screen, as both a fight and a replay use it.

import { byId } from "./dom.js";
import { TacticalMap } from "./map.js";
import { Sheets, addToLog, showDice } from "./panels.js";

const PACES = { Steady: 1, Quick: 0.4, Instant: 0 };
const PACE_KEY = "starfray-pace";
// In milliseconds, at a steady pace.
const [LINGER, LINGER_A_LINE, LONGEST_LINGER, GLIDE] = [350, 300, 1500, 500];

export class Stage {
  map = new TacticalMap();
  #sheets;
  #frame;
  #roundLimit;
  #pace;
  #window; // its size, when the console's was last held

  constructor() {
    const saved = localStorage.getItem(PACE_KEY);
    this.#setPace(Object.hasOwn(PACES, saved) ? saved : "Steady");
    byId("pace").onclick = () => {
      const names = Object.keys(PACES);
      this.#setPace(names[(names.indexOf(this.#pace) + 1) % names.length]);
      localStorage.setItem(PACE_KEY, this.#pace);
    };
  }

  #setPace(name) {
    this.#pace = byId("pace").lastChild.textContent = name;
    byId("map").style.setProperty("--glide", `${GLIDE * PACES[name]}ms`);
  }

  /** The size of picture that this mode has room for. */
  measure(mode) {
    const screen = byId("battle");
    const {
      hidden,
      dataset: { mode: was = mode },
    } = screen;
    if (mode !== was || this.#window !== `${innerWidth} ${innerHeight}`) this.#releaseConsole();
    [screen.hidden, screen.dataset.mode] = [false, mode];
    const size = this.map.measure();
    [screen.hidden, screen.dataset.mode] = [hidden, was];
    return size;
  }

  /** The console grows to show every order. It then stays so, or the picture would keep jumping. */
  holdConsole() {
    if (this.#window !== `${innerWidth} ${innerHeight}`) this.#releaseConsole();
    byId("console").style.minHeight = `${byId("console").offsetHeight}px`;
  }

  #releaseConsole() {
    this.#window = `${innerWidth} ${innerHeight}`;
    byId("console").style.minHeight = "";
  }

  /** Set the screen for a battle or a replay, as the server describes it. */
  open(mode, { title, scenario, round_limit, side = "" }) {
    byId("setup").hidden = byId("odds").hidden = byId("loading").hidden = true;
    byId("battle").hidden = false;
    byId("battle").dataset.mode = mode;
    byId("console").className = `panel ${side}`;
    byId("title").textContent = `${title}: ${scenario}`;
    this.#roundLimit = round_limit;
    this.#sheets = new Sheets(side);
    this.map.clear();
    this.retell([]);
  }

  /** Start the log and the dice again from these events. */
  retell(events) {
    this.#frame = undefined;
    for (const id of ["log", "dice", "caption"]) byId(id).replaceChildren();
    this.tell(events);
  }

  hasTold(events) {
    const lines = byId("log").children;
    return (
      lines.length === events.length && events.every(({ text }, n) => lines[n].textContent === text)
    );
  }

  tell(events) {
    addToLog(events);
    showDice(events);
    const news = events.findLast(({ kind }) => kind !== "roll" && kind !== "round");
    if (news) byId("caption").textContent = news.text;
  }

  /** Go on to a frame, whose picture was asked for at this size. */
  show(frame, size) {
    this.map.draw(frame, size, PACES[this.#pace] && this.#frame);
    this.#sheets.draw(frame, this.#frame?.ships);
    this.tell(frame.events);
    byId("round").textContent = frame.round ? `Round ${frame.round} of ${this.#roundLimit}` : "";
    this.#frame = frame;
  }

  /** How many milliseconds a frame takes to read. */
  linger({ events }) {
    const lines = events.filter(({ kind }) => kind !== "roll").length;
    const steady = events.length && Math.min(LINGER + LINGER_A_LINE * lines, LONGEST_LINGER);
    return steady * PACES[this.#pace];
  }

  /** Light up the deciding ship, or with no id, none. */
  feature(id) {
    this.#flag("acting", id);
    this.#sheets.feature(id);
  }

  /** Show an order's target and course, or with no order, neither. */
  point(order) {
    this.#flag("marked", order?.target);
    this.map.point(order);
  }

  #flag(name, id) {
    for (const each of document.querySelectorAll("[data-ship]")) {
      each.classList.toggle(name, each.dataset.ship === id);
    }
  }

  nameOf(id) {
    return this.#frame.ships.find((ship) => ship.id === id).name;
  }
}
