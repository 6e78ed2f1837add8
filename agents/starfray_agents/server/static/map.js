// The tactical picture: the server's shapes as SVG, with ships that glide, fire and burn.

import { byId, sideOf, svg } from "./dom.js";
import { Pointer } from "./pointing.js";

const ANCHORS = { l: "start", m: "middle", r: "end" };
const SHOTS = new Set(["fires", "aims", "sprays", "tracks", "point_defense"]);
const LOSSES = new Set(["destroyed", "disabled"]);
const MISSES = new Set(["miss", "misses", "unharmed", "no_damage"]);

const polar = ([x, y], radius, degrees) => {
  const angle = (degrees * Math.PI) / 180;
  return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
};

/** Each kind of shape's tag, attributes and content. */
const SHAPES = {
  text: ({ at: [x, y], words, size, anchor }) => [
    "text",
    { x, y, "font-size": size, "text-anchor": ANCHORS[anchor[0]] },
    words,
  ],
  line: ({ points, width }) => ["polyline", { points, "stroke-width": width }],
  polygon: ({ points }) => ["polygon", { points }],
  box: ({ box: [x, y, right, bottom], corner }) => [
    "rect",
    { x, y, width: right - x, height: bottom - y, rx: corner },
  ],
  circle: ({ at: [cx, cy], radius }) => ["circle", { cx, cy, r: radius }],
  wedge: ({ at, radius, angles }) => {
    const [from, to] = angles.map((angle) => polar(at, radius, angle));
    const large = Number(angles[1] - angles[0] > 180);
    return ["path", { d: `M${at}L${from}A${radius} ${radius} 0 ${large} 1 ${to}Z` }];
  },
};

function element(shape) {
  const [tag, attributes, words] = SHAPES[shape.kind](shape);
  return svg(tag, { ...attributes, fill: shape.fill ?? "none", stroke: shape.edge }, words);
}

function gradient(tag, id, attributes, stops) {
  const marks = Object.entries(stops).map(([at, colour]) =>
    svg("stop", { offset: `${at}%`, "stop-color": colour }),
  );
  return svg(tag, { id, ...attributes }, marks);
}

/** A ship's plating, bridge and exhaust, pointing right, at a size of 1. */
export function hullOf({ outline, fill }) {
  const opacity = parseInt(fill.slice(7) || "ff", 16) / 255;
  return [
    svg("ellipse", { cx: -1.2, rx: 0.5, ry: 0.13, fill: "url(#exhaust)", opacity }),
    svg("polygon", { points: outline, fill }),
    svg("polygon", { points: outline, fill: "url(#plating)", opacity }),
    svg("polygon", { points: outline, fill: "url(#plating)", opacity, transform: "scale(.6 .45)" }),
    svg("ellipse", { cx: 0.32, rx: 0.14, ry: 0.05, fill: "#fff", opacity: opacity * 0.85 }),
  ];
}

const health = (ship) => ship.gauges.reduce((sum, g) => sum + (g.rises ? 0 : (g.now ?? NaN)), 0);

export class TacticalMap {
  #root = byId("map");
  #scenery = svg("g");
  #fleet = svg("g");
  #course = svg("g");
  #effects = svg("g");
  #ships = new Map(); // by id, and for a wing by the craft's number too
  #pointer = new Pointer(this.#root, (id) =>
    [...this.#ships.values()].map(({ shape }) => shape).filter(({ ship }) => ship === id),
  );

  constructor() {
    const arrow = { viewBox: "0 0 6 6", refX: 5, refY: 3, markerWidth: 6, markerHeight: 6 };
    const definitions = svg(
      "defs",
      {},
      gradient(
        "linearGradient",
        "plating",
        { x2: 0, y2: 1 },
        {
          0: "#ffffff70",
          49: "#ffffff20",
          51: "#00000040",
          100: "#00000080",
        },
      ),
      gradient("radialGradient", "fire", {}, { 0: "#fff", 35: "#ffd060", 100: "#ff501000" }),
      gradient("radialGradient", "exhaust", { cx: 0.8 }, { 0: "#eaffff", 100: "#60c8ff00" }),
      svg(
        "marker",
        { id: "arrow", orient: "auto", ...arrow },
        svg("path", { d: "M0 0 6 3 0 6Z", fill: "#ffcd60" }),
      ),
    );
    const layers = [this.#scenery, this.#fleet, this.#pointer.layer, this.#course, this.#effects];
    this.#root.append(definitions, ...layers);
  }

  /** The size of picture to ask the server for. */
  measure() {
    const { width, height } = this.#root.getBoundingClientRect();
    const fit = (pixels) => Math.round(Math.min(Math.max(pixels, 200), 4000));
    return { width: fit(width), height: fit(height) };
  }

  clear() {
    for (const layer of [this.#scenery, this.#course, this.#fleet, this.#effects]) {
      layer.replaceChildren();
    }
    this.#ships.clear();
  }

  /** With the frame `before`, what has happened since is acted out. */
  draw(frame, { width, height }, before) {
    this.#root.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.#scenery.replaceChildren(...frame.shapes.filter((s) => s.kind !== "ship").map(element));
    this.point();
    const [old, counts] = [this.#ships, new Map()];
    this.#ships = new Map();
    for (const shape of frame.shapes.filter(({ kind }) => kind === "ship")) {
      const craft = counts.get(shape.ship) ?? 0;
      counts.set(shape.ship, craft + 1);
      const key = craft ? `${shape.ship} ${craft}` : shape.ship;
      this.#ships.set(key, this.#place(shape, old.get(key)));
    }
    for (const [key, { group }] of old) if (!this.#ships.has(key)) group.remove();
    if (before) this.#actOut(frame, before, (id) => (this.#ships.get(id) ?? old.get(id))?.shape);
  }

  /** Mark the places that give an order. */
  offer(places, isMeant) {
    this.#pointer.offer(places, isMeant);
  }

  /** Show where an order would lead, or with none, stop showing it. */
  point(order) {
    this.#course.replaceChildren();
    if (!order?.course) return;
    const arrow = { class: "course", points: order.course, "marker-end": "url(#arrow)" };
    this.#course.append(svg("polyline", arrow));
  }

  #place(shape, known) {
    const { ship, at, size, fill, edge, label, label_at } = shape;
    const group = known?.group ?? svg("g", { class: `ship ${sideOf(ship)}`, "data-ship": ship });
    const hull = known?.hull ?? svg("g", { class: "hull" });
    const tags = known?.tags ?? svg("g");
    // It turns the short way round.
    const turn = known ? ((((shape.heading - known.heading) % 360) + 540) % 360) - 180 : 0;
    const heading = known ? known.heading + turn : shape.heading;
    hull.replaceChildren(...hullOf(shape));
    tags.replaceChildren(
      svg("circle", { r: size * 1.2, fill: "none", stroke: edge }),
      svg("circle", { r: size * 1.2 + 4, class: "halo" }),
      element({ kind: "text", at: label_at, words: label, size: 12, anchor: "m", fill }),
    );
    hull.style.transform = `rotate(${heading}deg) scale(${size})`;
    group.style.transform = `translate(${at[0]}px, ${at[1]}px)`;
    if (!known) this.#fleet.appendChild(group).append(hull, tags);
    return { group, hull, tags, heading, shape };
  }

  #actOut(frame, before, find) {
    for (const { kind, ship, other } of frame.events) {
      const [from, to] = [find(ship), find(other)];
      if (SHOTS.has(kind) && from && to) {
        const points = [from.at, to.at];
        this.#flash(svg("polyline", { class: `beam ${sideOf(ship)}`, points, pathLength: 1 }));
      } else if (MISSES.has(kind) && (to ?? from)) {
        this.#toll(to ?? from, kind.startsWith("miss") ? "miss" : "no damage");
      }
    }
    frame.ships.forEach((ship, slot) => {
      const [was, shape] = [before.ships[slot], find(ship.id)];
      const lost = health(was) - health(ship);
      const wrecked = frame.events.some(
        (event) => LOSSES.has(event.kind) && event.ship === ship.id,
      );
      if (!shape || !was.in_play || !(lost > 0 || wrecked)) return;
      const [[cx, cy], r] = [shape.at, 14 + shape.size * (ship.in_play ? 1.3 : 4)];
      this.#flash(svg("circle", { class: "blast", cx, cy, r }));
      if (lost > 0) this.#toll(shape, `−${lost.toLocaleString()}`);
    });
  }

  #toll({ at: [x, y], size }, words) {
    this.#flash(svg("text", { class: "toll", x, y: y - size }, words));
  }

  #flash(effect) {
    this.#effects.appendChild(effect).addEventListener("animationend", () => effect.remove());
  }
}
