// Telling a click that is meant from a slip: the second half of a double tap, or a long look.

import { byId } from "./dom.js";

export const DOUBLE = 450; // milliseconds between the halves of a double click
const HOLD = 500; // milliseconds, after which a finger is only looking
const NEAR = 48; // pixels

let press = {};
let release = { timeStamp: -Infinity };
let waking;

addEventListener(
  "pointerdown",
  (event) => {
    const near =
      Math.hypot(event.clientX - release.clientX, event.clientY - release.clientY) < NEAR;
    const again = near && event.timeStamp - release.timeStamp < DOUBLE;
    press = { at: event.timeStamp, again, touch: event.pointerType !== "mouse" };
  },
  true,
);
addEventListener("pointerup", (event) => (release = event), true);
// A key that is held down would go on to answer every question that follows.
addEventListener(
  "keydown",
  (event) => event.repeat && ["Enter", " "].includes(event.key) && event.preventDefault(),
  true,
);
addEventListener("click", ({ detail }) => {
  if (!detail) return;
  byId("console").setAttribute("aria-disabled", true);
  clearTimeout(waking);
  waking = setTimeout(() => byId("console").removeAttribute("aria-disabled"), DOUBLE);
});

/** `shownAt` is when the thing that was clicked appeared. A key's click has no `detail`. */
export function isMeant({ detail, timeStamp }, shownAt = 0) {
  if (!detail) return true;
  return press.at > shownAt && !press.again && !(press.touch && timeStamp - press.at > HOLD);
}
