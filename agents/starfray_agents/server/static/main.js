// Which screen is up, and where keys and clicks go.

import { ask, complain, guarded } from "./api.js";
import { byId } from "./dom.js";
import { Fight } from "./fight.js";
import { Replay } from "./replay.js";
import { Setup } from "./setup.js";
import { Stage } from "./stage.js";

const STARS = 520;
const [PATIENCE, SETTLING] = [1500, 250]; // milliseconds
const SLOW_START = "The first battle of a game compiles its rules, which can take a few minutes.";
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
  const notice = setTimeout(() => (byId("waiting").textContent = SLOW_START), PATIENCE);
  try {
    await next.load(...given);
  } finally {
    clearTimeout(notice);
    byId("waiting").textContent = "";
    loading = byId("engage").disabled = false;
  }
  showing?.close();
  showing = next;
  byId("trouble").hidden = true;
  document.activeElement.blur();
  for (const [id, control] of Object.entries(next.controls)) byId(id).onclick = guarded(control);
  await next.begin();
}

const watch = (text) => start(new Replay(stage, text));
const fight = (given = setup.request()) => start(new Fight(stage, watch), given);

function showSetup() {
  if (showing && !showing.mayClose()) return;
  showing?.close();
  showing = undefined;
  byId("battle").hidden = true;
  byId("setup").hidden = false;
  byId("games").querySelector(":checked").focus();
}

function press(event) {
  const typing = event.target.matches("select") || byId("keys").open;
  if (!showing || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.startsWith("Arrow") ? event.key : event.key.toLowerCase();
  if (key in SHORTCUTS) byId(SHORTCUTS[key]).click();
  else if (!showing.press(key)) return;
  event.preventDefault();
}

function listen() {
  byId("setup").onsubmit = guarded((event) => {
    event.preventDefault();
    return fight();
  });
  byId("again").onclick = guarded(() => fight());
  byId("leave").onclick = showSetup;
  byId("help").onclick = () => byId("keys").showModal();
  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = guarded(async ({ target }) => {
    const text = await target.files[0].text();
    target.value = "";
    await watch(text);
  });
  addEventListener("keydown", press);
  let settling;
  addEventListener("resize", () => {
    clearTimeout(settling);
    settling = setTimeout(guarded(() => showing?.resize()), SETTLING);
  });
}

drawStars();
listen();
try {
  setup = new Setup(await ask("GET", "rulesets"));
  if (location.hash) await fight(location.hash.slice(1)).catch(complain);
  if (!showing) showSetup();
} catch (error) {
  complain(error);
}
