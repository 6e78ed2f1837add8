// Which screen is up, and where keys and clicks go.

import { ask, complain, guarded } from "./api.js";
import { byId } from "./dom.js";
import { Fight } from "./fight.js";
import { Replay } from "./replay.js";
import { listSaved } from "./saved.js";
import { Setup } from "./setup.js";
import { Stage } from "./stage.js";

const STARS = 520;
const [PATIENCE, SETTLING] = [600, 250]; // milliseconds
const SLOW_START =
  "Getting the battle ready. A game's very first compiles its rules, which can take a minute.";
const SHORTCUTS = { p: "pace", n: "leave", "?": "help" };

const stage = new Stage();
let setup;
let showing; // the Fight or Replay that is up, if any
let loading = false;

function drawStars() {
  const sky = Object.assign(byId("stars"), { width: 1920, height: 1440 });
  const pen = sky.getContext("2d");
  for (let star = 0; star < STARS; star++) {
    const glow = Math.random();
    pen.fillStyle = `hsl(${200 + 160 * Math.random() ** 4} 80% 88% / ${0.15 + 0.6 * glow ** 2})`;
    pen.beginPath();
    pen.arc(Math.random() * sky.width, Math.random() * sky.height, 0.6 + 1.3 * glow ** 6, 0, 7);
    pen.fill();
  }
}

/** The screen stays as it is unless the new one loads. */
async function start(next, ...given) {
  if (loading) return;
  loading = byId("engage").disabled = true;
  const notice = setTimeout(() => {
    byId("waiting").textContent = next instanceof Fight ? SLOW_START : "Drawing the replay…";
    byId("loading").hidden = false;
  }, PATIENCE);
  try {
    await next.load(...given);
  } finally {
    clearTimeout(notice);
    byId("waiting").textContent = "";
    byId("loading").hidden = true;
    loading = byId("engage").disabled = false;
  }
  showing?.close();
  showing = next;
  byId("trouble").hidden = true;
  document.activeElement.blur();
  for (const [id, control] of Object.entries(next.controls)) byId(id).onclick = guarded(control);
  await next.begin();
}

const watch = (source, resuming) => start(new Replay(stage), source, resuming);
const fight = (given) => start(new Fight(stage, { watch, fight }), given);

/** A battle that is left stays in the list. */
async function showSetup() {
  showing?.close();
  showing = undefined;
  history.replaceState(null, "", location.pathname);
  byId("battle").hidden = true;
  byId("setup").hidden = false;
  byId("games").querySelector(":checked").focus();
  await listSaved({ watch, resume: fight });
}

/** The address names a battle by its id, or a replay as `replay/ID`. */
function reopen() {
  const [, replay, id] = location.hash.match(/^#(replay\/)?(.+)/) ?? [];
  return id && (replay ? watch(id, true) : fight(id));
}

function press(event) {
  if (!showing || byId("keys").open || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.startsWith("Arrow") ? event.key : event.key.toLowerCase();
  if (Object.hasOwn(SHORTCUTS, key)) byId(SHORTCUTS[key]).click();
  else if (!showing.press(key, event.repeat)) return;
  event.preventDefault();
}

function listen() {
  byId("setup").onsubmit = guarded((event) => {
    event.preventDefault();
    return fight(setup.request());
  });
  byId("leave").onclick = guarded(showSetup);
  byId("help").onclick = () => byId("keys").showModal();
  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = guarded(async ({ target }) => {
    const [file] = target.files;
    target.value = "";
    if (file) await watch(file);
  });
  addEventListener("keydown", press);
  let settling;
  addEventListener("resize", () => {
    clearTimeout(settling);
    settling = setTimeout(
      guarded(() => showing?.resize()),
      SETTLING,
    );
  });
}

drawStars();
listen();
try {
  setup = new Setup(await ask("GET", "rulesets"));
  await guarded(reopen)();
  if (!showing) await showSetup();
} catch (error) {
  complain(error);
}
