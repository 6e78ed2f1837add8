// What stands beside the picture: ship sheets, dice, the log and the chances.

import { byId, classes, figureList, html, percent, sideOf, svg } from "./dom.js";
import { hullOf } from "./map.js";

const ROLLS_SHOWN = 3;
const FEW_SHIPS = 4; // up to which every sheet starts unfolded
const PLAIN_DIE = "#e6ebf8";
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const OUTLINES = {
  8: "12,0 24,12 12,24 0,12",
  12: "12,0 24,9 19.5,23.5 4.5,23.5 0,9",
  20: "12,0 23,6 23,18 12,24 1,18 1,6",
};

export class Sheets {
  #folds = new Map(); // the player's own choices of what is unfolded

  constructor(ownSide) {
    this.ownSide = ownSide;
  }

  draw({ ships, shapes }, before) {
    const shown = ships.filter((ship) => ship.in_play || !ship.carried);
    shown.sort((one, other) => (other.side === this.ownSide) - (one.side === this.ownSide));
    const was = (ship) => before?.find(({ id }) => id === ship.id);
    const focused = document.activeElement.closest(".sheet")?.dataset.ship;
    const sheets = shown.map((ship) => this.#sheet(ship, was(ship), shown.length <= FEW_SHIPS));
    if (shown.length === 2) {
      shown.forEach(({ id }, index) => sheets[index].firstChild.prepend(portrait(id, shapes)));
    }
    byId("sheets").replaceChildren(...sheets);
    sheets.find((sheet) => sheet.dataset.ship === focused)?.firstChild.focus();
  }

  /** Unfold the deciding ship's sheet, and bring it into view. */
  feature(id) {
    const sheet = [...byId("sheets").children].find((each) => each.dataset.ship === id);
    if (!sheet) return;
    sheet.open = this.#folds.get(id) ?? true;
    const [list, top] = [byId("sheets"), sheet.offsetTop];
    const least = top + sheet.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), top);
  }

  #sheet(ship, was, unfolded) {
    const notes = ship.notes.map((note) => html("span", { class: "note" }, note));
    const gauges = ship.gauges.map((each, index) => gauge(each, was?.gauges[index]));
    const sheet = html(
      "details",
      {
        class: classes(`sheet panel ${ship.side}`, { out: !ship.in_play }),
        "data-ship": ship.id,
        open: this.#folds.get(ship.id) ?? unfolded,
      },
      html(
        "summary",
        { onclick: () => this.#folds.set(ship.id, !sheet.open) },
        html("div", {}, html("strong", {}, ship.name), notes),
        html("div", { class: "gauges" }, gauges),
      ),
      figureList(ship.figures),
      html(
        "ul",
        {},
        ship.weapons.map((weapon) => html("li", {}, weapon)),
      ),
    );
    return sheet;
  }
}

/** A duel leaves room for these. It is empty if the ship is out of sight. */
function portrait(id, shapes) {
  const shape = shapes.find(({ ship }) => ship === id);
  const frame = { class: "portrait", viewBox: "-1.9 -0.9 3.4 1.8", "aria-hidden": true };
  return svg("svg", frame, shape && hullOf(shape));
}

function gauge({ label, now, full, rises }, was) {
  const flags = { rises, unknown: now === null, changed: was && was.now !== now };
  const amount = now?.toLocaleString() ?? "?";
  return html(
    "div",
    {
      class: classes("gauge", flags),
      title: `${label}: ${amount} of ${full.toLocaleString()}`,
      "--share": percent(full ? Math.max(now, 0) / full : 0),
    },
    html("span", {}, label),
    html("b", {}, amount),
    html("i"),
  );
}

/** The latest rolls among these events stay on the table until there are others. */
export function showDice(events) {
  const rolls = events.filter((event) => event.dice.length).slice(-ROLLS_SHOWN);
  if (!rolls.length) return;
  const rows = rolls.map(({ text, ship, dice, values: { modifier } }) => {
    const total = text.match(/= (-?\d+)\.$/)?.[1];
    return html(
      "div",
      { class: `roll ${sideOf(ship)}`, role: "img", "aria-label": text },
      html("small", {}, text.slice(0, text.lastIndexOf(": "))),
      dice.map(die),
      modifier ? `${modifier > 0 ? "+" : "−"}${Math.abs(modifier)}` : null,
      total && html("b", {}, total),
    );
  });
  byId("dice").append(...rows);
  for (const old of [...byId("dice").children].slice(0, -ROLLS_SHOWN)) old.remove();
  byId("dice").scrollTop = byId("dice").scrollHeight;
}

function die({ sides, face, shows, colour }) {
  const fill = colour ?? PLAIN_DIE;
  const body = OUTLINES[sides]
    ? svg("polygon", { points: OUTLINES[sides], fill })
    : svg("rect", { x: 1, y: 1, width: 22, height: 22, rx: 5, fill });
  const pip = (place) => {
    const [cx, cy] = [place % 3, Math.floor(place / 3)].map((step) => 6.5 + 5.5 * step);
    return svg("circle", { cx, cy, r: 2.1, fill: "#10131f" });
  };
  const marks =
    sides === 6 && shows === String(face)
      ? PIPS[face - 1]?.map(pip)
      : svg("text", { x: 12, y: 12.5, "font-size": shows.length > 1 ? 10 : 13 }, shows);
  return svg("svg", { class: "die", viewBox: "0 0 24 24" }, body, marks);
}

export function addToLog(events) {
  const log = byId("log");
  for (const { kind, text, ship, other } of events) {
    log.append(html("p", { class: sideOf(ship ?? other), "data-kind": kind }, text));
  }
  if (events.length) log.scrollTop = log.scrollHeight;
}

/** A line through the chances at each of the player's decisions, ruled at each new round. */
export function showChances(chances) {
  const { width, height } = byId("chart").viewBox.baseVal;
  const run = chances.length === 1 ? [...chances, ...chances] : chances;
  const x = (index) => (index * width) / (run.length - 1);
  const points = run.map(({ win }, index) => [x(index), 2 + (1 - win) * (height - 4)]);
  const rule = (x1, y1, x2, y2) => svg("line", { x1, y1, x2, y2 });
  byId("chart").replaceChildren(
    rule(0, height / 2, width, height / 2),
    ...run.flatMap(({ round }, index) =>
      round > run[index - 1]?.round ? [rule(x(index), 0, x(index), height)] : [],
    ),
    svg("polygon", { points: [[0, height], ...points, [width, height]] }),
    svg("polyline", { points }),
  );
  const [first, now] = [run[0], run.at(-1)].map((each) => (each ? percent(each.win) : ""));
  byId("chance").textContent = now;
  byId("chart").setAttribute("aria-label", `From ${first} at the start to ${now} now`);
}
