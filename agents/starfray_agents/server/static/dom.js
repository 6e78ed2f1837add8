// Building elements. Words only ever go in as text, so a ship's name can never be markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, ...rest) => fill(document.createElement(tag), ...rest);

export const svg = (tag, ...rest) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

/** An attribute `onX` is a listener, `--x` a CSS variable, and one that is false is left out. */
function fill(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null));
  return element;
}

/** The names whose values are true, as a class attribute. */
export const classes = (always, flags) =>
  [always, ...Object.keys(flags).filter((name) => flags[name])].join(" ");

export const sideOf = (shipId) => shipId?.split("_")[0] ?? "";

export const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);

export const percent = (share) => `${Math.round(share * 100)}%`;

export const figureList = (figures) =>
  html(
    "div",
    { class: "figures" },
    Object.entries(figures)
      .filter(([, value]) => value !== "")
      .map(([label, value]) => html("span", {}, `${label} `, html("b", {}, value))),
  );

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
