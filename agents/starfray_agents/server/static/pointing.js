// The places on the map that give an order, and which of them the pointer means.

import { svg } from "./dom.js";

const REACH = 24; // pixels from a ship or a course's end

export class Pointer {
  layer = svg("g", { class: "places" });
  #places = [];
  #looking;
  #isMeant;

  /** `shapesOf` gives the shapes of a ship on the map `root`. */
  constructor(root, shapesOf) {
    Object.assign(this, { root, shapesOf });
    root.onpointerdown = root.onpointermove = (event) => this.#look(this.#placeAt(event));
    root.onpointerleave = ({ pointerType }) => pointerType === "mouse" && this.#look();
    root.oncontextmenu = (event) => this.#looking && event.preventDefault();
    root.onclick = (event) =>
      this.#places.length && this.#isMeant(event) && this.#placeAt(event)?.pick();
  }

  /** Each place has a `target` ship, a `box` or a `course`, and can `look` and `pick`. */
  offer(places, isMeant) {
    [this.#places, this.#isMeant, this.#looking] = [places, isMeant, undefined];
    this.root.classList.remove("pointing");
    this.layer.replaceChildren(...places.flatMap((place) => this.#marks(place)));
  }

  #marks({ target, box, course }) {
    if (target) {
      const ring = ({ at: [cx, cy], size }) =>
        svg("circle", { class: "aim", cx, cy, r: size * 1.2 + 8 });
      return this.shapesOf(target).slice(0, 1).map(ring);
    }
    if (box) {
      const [x, y, right, bottom] = box;
      return [
        svg("rect", {
          class: "square",
          x: x + 1,
          y: y + 1,
          width: right - x - 2,
          height: bottom - y - 2,
        }),
      ];
    }
    const [cx, cy] = course.at(-1);
    return [
      svg("polyline", { class: "way", points: course }),
      svg("circle", { class: "end", cx, cy, r: 5 }),
    ];
  }

  #look(place) {
    if (place === this.#looking) return;
    (place ?? this.#looking).look(Boolean((this.#looking = place)));
    this.root.classList.toggle("pointing", Boolean(place));
  }

  /** A ring comes first, then a ship's own hull, then a square, and then whatever is nearest. */
  #placeAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      this.root.getScreenCTM().inverse(),
    );
    const from = ([across, down]) => Math.hypot(across - x, down - y);
    const distance = ({ target, box, course }) => {
      if (target) return Math.min(...this.shapesOf(target).map(({ at, size }) => from(at) - size));
      if (!box) return from(course.at(-1)) - 5;
      return x >= box[0] && y >= box[1] && x < box[2] && y < box[3] ? 0 : Infinity;
    };
    const near = this.#places.filter((place) => distance(place) < REACH);
    const onRing = (place) => !place.target && distance(place) < 0;
    return near.sort(
      (one, other) => onRing(other) - onRing(one) || distance(one) - distance(other),
    )[0];
  }
}
