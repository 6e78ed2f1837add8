// The first screen: the game, the mission, the ships and the enemy captain.

import { ask } from "./api.js";
import { byId, capital, figureList, html, percent } from "./dom.js";
import { emblem } from "./emblems.js";

const SIDES = ["red", "blue"];
const LEVELS = {
  cadet: "Keen, and often wrong. A good first opponent.",
  officer: "Sound, with lapses that you can punish.",
  ace: "The trained captain at full strength.",
};
// The score that the player should get, flying about as well as an officer.
const DIFFICULTIES = { Easy: 0.8, Fair: 0.5, Hard: 0.25 };
const PLACES = ["First", "Second", "Third", "Fourth"];

/** Fill a fieldset with a radio button for each value and its content. */
function radios(id, choices, chosen, pick) {
  const labels = choices.map(([value, ...content]) => {
    const input = { type: "radio", name: id, value, checked: value === chosen };
    return html("label", {}, html("input", { ...input, onchange: () => pick(value) }), content);
  });
  byId(id).replaceChildren(...labels);
}

/** Fill a fieldset with a ticked box for each value and its words. */
function ticks(id, choices) {
  const box = (value) => html("input", { type: "checkbox", value, checked: true });
  byId(id).replaceChildren(
    ...choices.map(([value, words]) => html("label", {}, box(value), words)),
  );
}

/** The ticked values, or with all of them ticked, none. */
function ticked(id, noun) {
  const boxes = [...byId(id).elements];
  const values = boxes.filter(({ checked }) => checked).map(({ value }) => value);
  if (boxes.length && !values.length) throw new Error(`Keep at least one ${noun} for yourself.`);
  return values.length < boxes.length ? values : undefined;
}

const captainsName = (name) =>
  capital(
    name
      .replace(/^scripted:(.*)/, "$1 script")
      .replace(/^scripted$/, "the best script")
      .replace(/^search:.*/, "search")
      .replaceAll("_", " "),
  );

const option = (value, words, chosen) =>
  html("option", { value, selected: value === chosen }, words);

const notes = (heading, sentences = []) =>
  sentences.length > 0 &&
  html(
    "details",
    { class: "notes" },
    html("summary", {}, `${heading} (${sentences.length})`),
    sentences.map((sentence) => html("p", {}, sentence)),
  );

export class Setup {
  #game;
  #scenario;
  #side = "red";
  #captain = "officer";
  #fleets; // each side's berths, as a ship's listing and the player's name for it
  #found; // the enemy fleet that was last found, and what to say of it

  constructor(games) {
    const cards = games.map(({ name, title, summary }) => [
      name,
      emblem(name),
      html("strong", {}, title),
      html("small", {}, summary),
    ]);
    const pick = (name) => this.#pickGame(games.find((game) => game.name === name));
    radios("games", cards, games[0].name, pick);
    radios(
      "sides",
      SIDES.map((side) => [side, capital(side)]),
      this.#side,
      (side) => {
        this.#side = side;
        for (const each of SIDES) this.#drawFleet(each);
      },
    );
    byId("tactics").onchange = ({ target }) => this.#pickCaptain(target.value || "officer");
    pick(games[0].name);
  }

  /** The body of a request for a new battle. */
  request() {
    const body = { ruleset: this.#game.name, scenario: this.#scenario.id, side: this.#side };
    for (const side of SIDES) {
      const berths = this.#fleets[side];
      if (berths.length) body[side] = berths.map((berth) => this.#ship(berth));
    }
    if (byId("seed").value) body.seed = Number(byId("seed").value);
    const ships = ticked("own-ships", "ship")?.map((berth) => `${this.#side}_${berth}`);
    return { ...body, captain: this.#captain, ships, stations: ticked("stations", "station") };
  }

  #ship({ listed, name }) {
    return name.trim() ? { ...listed.file, name } : (listed.id ?? listed.file);
  }

  #pickGame(game) {
    this.#game = game;
    this.#fleets = { red: [], blue: [] };
    ticks(
      "stations",
      Object.entries(game.stations).map(([key, name]) => [key, capital(name.replace(/^the /, ""))]),
    );
    const pick = (id) => this.#pickScenario(game.scenarios.find((each) => each.id === id));
    radios(
      "scenarios",
      game.scenarios.map(({ id, name }) => [id, name]),
      game.scenarios[0].id,
      pick,
    );
    pick(game.scenarios[0].id);
    const levels = game.captains.filter((name) => name in LEVELS);
    const others = game.captains.filter((name) => !(name in LEVELS));
    radios(
      "levels",
      levels.map((name) => [name, capital(name)]),
      "",
      (name) => this.#pickCaptain(name),
    );
    byId("tactics").replaceChildren(
      option("", "Or another captain..."),
      ...others.map((name) => option(name, captainsName(name))),
    );
    this.#pickCaptain(this.#captain);
  }

  #pickCaptain(name) {
    const known = this.#game.captains;
    this.#captain = [name, "officer", "scripted"].find((each) => known.includes(each));
    for (const input of byId("levels").elements) input.checked = input.value === this.#captain;
    byId("tactics").value = this.#captain in LEVELS ? "" : this.#captain;
    byId("level").textContent = LEVELS[this.#captain] ?? "";
  }

  #pickScenario(scenario) {
    this.#scenario = scenario;
    byId("mission").textContent = scenario.summary;
    for (const side of SIDES) this.#drawFleet(side);
  }

  /** With `focus`, the control of that id keeps the keyboard's place. */
  #drawFleet(side, focus) {
    const [berths, drawn] = [this.#fleets[side], this.#scenario.berths[side]];
    const add = (listed) => {
      const last = berths.push({ listed, name: "" }) === this.#game.most_ships || !listed.id;
      this.#drawFleet(side, last ? `${side}-name-${berths.length - 1}` : `${side}-${listed.id}`);
    };
    const roster = this.#game.ships.map((listed) => {
      const button = { type: "button", id: `${side}-${listed.id}`, title: listed.summary };
      return html("button", { ...button, onclick: () => add(listed) }, listed.name);
    });
    const note = `The mission draws ${drawn === 1 ? "one ship" : `${drawn} ships`}, unless you choose:`;
    const full = berths.length === this.#game.most_ships;
    byId(`fleet-${side}`).replaceChildren(
      html("h2", {}, `${side === this.#side ? "Your" : "Enemy"} ships: ${side}`),
      ...berths.map((berth, number) => this.#berth(side, berth, number)),
      html("p", { class: "aside", hidden: full }, berths.length ? "Add another:" : note),
      html("div", { class: "roster", hidden: full }, roster),
      this.#pasteBox(side, full, add),
      ...(side === this.#side ? [] : [this.#balancer(side)]),
    );
    if (side === this.#side) {
      const names = Array.from(
        { length: berths.length || drawn },
        (_, n) => berths[n]?.listed.name ?? `${PLACES[n]} ship`,
      );
      ticks("own-ships", names.length > 1 ? [...names.entries()] : []);
    }
    byId(focus)?.focus();
  }

  /** Buttons that have the server find an enemy force for the player's ships. */
  #balancer(side) {
    const unchanged = this.#found?.asked === JSON.stringify([this.#fleets, this.#scenario.id]);
    const news = html("p", { class: "aside", role: "status" }, unchanged && this.#found.words);
    const find = async (score) => {
      const [game, own] = [this.#game, this.#fleets[this.#side].map((berth) => this.#ship(berth))];
      if (!own.length) return (news.textContent = "Choose your own ships first.");
      const captains = {
        [`${this.#side}_captain`]: game.captains.includes("officer") ? "officer" : "scripted",
        [`${side}_captain`]: this.#captain,
      };
      const body = {
        ruleset: game.name,
        scenario: this.#scenario.id,
        [this.#side]: own,
        score,
        ...captains,
      };
      [box.disabled, news.textContent] = [true, "Trying forces against yours…"];
      try {
        const { forces, nearest } = await ask("POST", "balance", { body });
        if (!box.isConnected) return;
        const force = forces[Math.floor(Math.random() * forces.length)] ?? nearest;
        const fleet = force[side].map((id) => ({
          listed: game.ships.find((ship) => ship.id === id),
          name: "",
        }));
        const odds = `An officer in your ships scores ${percent(force.score)} against these, in about ${Math.round(force.mean_rounds)} rounds.`;
        this.#fleets[side] = fleet;
        const words = forces.length ? odds : `No force comes near. ${odds}`;
        this.#found = { asked: JSON.stringify([this.#fleets, this.#scenario.id]), words };
        this.#drawFleet(side);
      } catch (error) {
        [box.disabled, news.textContent] = [false, error.message];
      }
    };
    const buttons = Object.entries(DIFFICULTIES).map(([words, score]) =>
      html(
        "button",
        { type: "button", id: `find-${words.toLowerCase()}`, onclick: () => find(score) },
        words,
      ),
    );
    const box = html(
      "fieldset",
      { class: "chips balance", "aria-label": "Find an enemy force" },
      html("span", { class: "aside" }, "Or find a fight:"),
      buttons,
      news,
    );
    return box;
  }

  /** A refusal stays beside the text, which stays too, so that the line can be put right. */
  #pasteBox(side, hidden, add) {
    const label = `Stat block for ${side}`;
    const text = html("textarea", { id: `${side}-block`, rows: 8, "aria-label": label });
    const refusal = html("p", { class: "refusal", role: "alert" });
    const read = async () => {
      try {
        const body = { ruleset: this.#game.name, ship: text.value };
        const { ship, ...reading } = await ask("POST", "ships", { body });
        if (text.isConnected)
          add({ name: ship.name, summary: ship.summary, file: ship, ...reading });
      } catch (error) {
        refusal.textContent = error.message.replace(/^ship: /, "");
      }
    };
    return html(
      "details",
      { class: "paste", hidden },
      html("summary", { id: `${side}-paste` }, "Paste a stat block"),
      text,
      refusal,
      html("button", { type: "button", id: `${side}-read`, onclick: read }, "Add this ship"),
    );
  }

  #berth(side, berth, number) {
    const [listed, called] = [berth.listed, `${side} ship ${number + 1}`];
    const remove = () => {
      this.#fleets[side].splice(number, 1);
      this.#drawFleet(side, `${side}-${listed.id ?? "paste"}`);
    };
    const naming = {
      id: `${side}-name-${number}`,
      "aria-label": `Name of ${called}`,
      placeholder: "Name it",
      maxlength: 64,
      value: berth.name,
      oninput: ({ target }) => (berth.name = target.value),
    };
    const latest = number === this.#fleets[side].length - 1;
    return html(
      "div",
      { class: "berth" },
      html("strong", {}, listed.name),
      html("input", naming),
      html("button", { type: "button", "aria-label": `Remove ${called}`, onclick: remove }, "×"),
      latest && html("p", {}, listed.summary),
      latest && figureList(listed.figures),
      latest && notes("Assumed", listed.assumed),
      latest && notes("Ignored", listed.ignored),
    );
  }
}
