// The small picture on each game's card.

import { svg } from "./dom.js";

const DART = "M16 0 2 3.5-6 13-11 13-8 4-12 2.5-10 0-12-2.5-8-4-6-13-11-13 2-3.5Z";
const grid = (step) =>
  Array.from({ length: 360 / step }, (_, n) => `M${n * step - 60} 0v100M-60 ${n * step}h360`).join(
    "",
  );
// A game's backdrop, and then red's and blue's place and heading.
const EMBLEMS = {
  trek: [
    "M0 0v100M40 0v100M80 0v100M120 0v100M160 0v100M200 0v100M240 0v100",
    60,
    50,
    0,
    180,
    50,
    180,
  ],
  drifters: [
    "M85 0a62 62 0 0 1 0 100M135 0a95 95 0 0 1 0 100M185 0a130 130 0 0 1 0 100",
    55,
    58,
    -90,
    180,
    40,
    172,
  ],
  d6: ["M-20 95Q40 100 70 62M-20 30Q110 -10 172 36", 78, 56, -12, 180, 42, 38],
  d20: [grid(25), 65, 62, -14, 165, 37, 166],
};

export function emblem(name) {
  const [backdrop, ...ships] = EMBLEMS[name] ?? EMBLEMS.trek;
  const [red, blue] = [ships.slice(0, 3), ships.slice(3)];
  const dart = (side, [x, y, heading]) =>
    svg("path", { class: side, d: DART, transform: `translate(${x} ${y}) rotate(${heading})` });
  return svg(
    "svg",
    { viewBox: "0 0 240 100", "aria-hidden": true },
    svg("path", { d: backdrop }),
    svg("path", { class: "shot", d: `M${red.slice(0, 2)}L${blue.slice(0, 2)}` }),
    dart("red", red),
    dart("blue", blue),
  );
}
