/** One battle, a decision at a time. index.d.ts describes each member. */

import { refuse } from "./codec.js";
import { StarfrayError, playable } from "./errors.js";
import * as py from "./python.js";

const NOBODY = -1;
const SIDES = ["red", "blue"];
const NEW_TURN = ["to_act", "ask"];

export class Battle {
  #rules;
  #record;
  #randomness;
  #log; // the entries of each step
  #viewer = 0; // the ship that acted last, which is shown the end

  constructor(rules, record, randomness, log) {
    [this.#rules, this.#record, this.#randomness, this.#log] = [rules, record, randomness, log];
  }

  get environment() {
    return this.#rules.description.environment;
  }

  get done() {
    return this.#record.ending !== NOBODY;
  }

  get round() {
    return this.#record.round;
  }

  get side() {
    return this.done ? null : SIDES[this.#record.ships.at(this.#record.task.ship).side];
  }

  get ship() {
    return this.done ? null : this.#ids()[this.#record.task.ship];
  }

  get station() {
    return this.done ? null : this.get("task.station");
  }

  get decision() {
    return this.get("task.decision");
  }

  get briefing() {
    return this.done ? "" : this.#rules.ruleset.guide.briefing(this.#record);
  }

  get ending() {
    return this.get("ending");
  }

  get winner() {
    return SIDES.find((side) => this.reward(side) > 0) ?? null;
  }

  reward(side) {
    return this.#rules.number("side", side, SIDES)
      ? 0 - this.#record.red_reward
      : this.#record.red_reward;
  }

  legal() {
    const [{ words, ruleset }, record] = [this.#rules, this.#record];
    const givingUp = this.#rules.actionsIn(record.giving_up);
    return this.#rules.legal(record).map((action) => {
      const { name, target } = ruleset.actions[action];
      return {
        name,
        words: words.orderWords(ruleset, record, action),
        target: target && this.#ids()[words.slotCalled(record, record.task.ship, target)],
        givesUp: givingUp.includes(action),
      };
    });
  }

  mask() {
    const mask = new Uint8Array(this.#rules.description.actions.length);
    for (const action of this.#rules.legal(this.#record)) mask[action] = 1;
    return mask;
  }

  apply(order, options = {}) {
    if (Array.isArray(options)) throw new StarfrayError("Give the faces as { dice: [...] }.");
    const [rules, record] = [this.#rules, this.#rules.copy(this.#record)];
    this.#log.push(
      rules.play(record, rules.faces(options.dice), "step", rules.legalAction(record, order)),
    );
    [this.#viewer, this.#record] = [this.#record.task.ship, record];
  }

  scriptedOrder(tactic = "scripted") {
    const [rules, { tactics, actions }] = [this.#rules, this.#rules.description];
    if (this.done) throw new StarfrayError("The battle is over, so no action is legal.");
    const named = rules.number("captain", tactic, [
      "random",
      "scripted",
      ...tactics.map((key) => `scripted:${key}`),
    ]);
    rules.status.randomness = this.#randomness;
    const action = rules.ask(this.#record, "choose", named < 2 ? named - 1 : named - 2);
    this.#randomness = rules.status.randomness;
    return actions[action];
  }

  observation(viewer) {
    const { ship } = this.#record.task;
    if (viewer === undefined)
      return this.#rules.observe(this.#record, this.done ? this.#viewer : ship);
    const ids = this.#ids().filter((id) => !id.startsWith("neutral"));
    const slot = this.#rules.number("ship or side", viewer, [...ids, ...SIDES]);
    return this.#rules.observe(
      this.#record,
      slot < ids.length ? slot : this.#rules.words.flagship(this.#record, slot - ids.length),
    );
  }

  events(side, { latest = false } = {}) {
    const { words, ruleset } = this.#rules;
    const entries = this.#log.slice(latest ? -1 : 0).flat();
    return py.toJson(words.knownEvents(ruleset, this.#record, entries, this.#viewerNumber(side)));
  }

  ships(side) {
    const [{ guide }, record, viewer] = [
      this.#rules.ruleset,
      this.#record,
      this.#viewerNumber(side),
    ];
    const names = guide.ship_names(record, viewer);
    return this.#ids().map((id, slot) => ({
      id,
      name: names[slot],
      in_play: record.ships.at(slot).in_play,
      ...py.toJson(guide.whole_sheet(record, slot, viewer)),
    }));
  }

  get(path) {
    if (path === "to_act") return this.ship;
    if (path === "ships" || path === "agenda") return this.save()[path];
    const codec = this.#rules.codec(this.#ids());
    const { field, value } = codec.locate(this.#record, String(path));
    return py.toJson(codec.write(field, value));
  }

  set(...given) {
    const [changes, options = {}] =
      typeof given[0] === "string" ? [{ [given[0]]: given[1] }, given[2]] : given;
    const [rules, record, turn] = [this.#rules, this.#rules.copy(this.#record), {}];
    const codec = rules.codec(this.#ids());
    for (const [path, to] of codec.table(py.fromJson(changes), "What is set").items()) {
      if (NEW_TURN.includes(path)) {
        turn[path] = py.toJson(to);
      } else if (/^(task\b|ships$)/.test(path)) {
        refuse(path, "It cannot be set. Set `to_act`, or a path such as `ships.red_0`.");
      } else {
        const { field, value, put } = codec.locate(record, path);
        put(codec.read(field, value, to, path));
      }
    }
    let position = py.toJson(playable(() => rules.words.write(rules.ruleset, record)));
    if (Object.keys(turn).length) {
      if (this.done) throw new StarfrayError("The battle is over, so no ship is to act.");
      position = {
        ...without(rules.ruleset.shorthand.fleeting, position),
        round: record.round || 1,
        agenda: [],
        ...turn,
      };
    }
    const [changed, entries] = rules.read(position, options);
    this.#record = changed;
    this.#log.push(entries);
  }

  save() {
    return py.toJson(this.#rules.words.write(this.#rules.ruleset, this.#record));
  }

  copy() {
    const twin = new Battle(this.#rules, this.#record, this.#randomness, [...this.#log]);
    twin.#viewer = this.#viewer;
    return twin;
  }

  #ids() {
    return py
      .range(this.#record.first_slot.at(3))
      .map((slot) => this.#rules.words.shipId(this.#record, slot));
  }

  /** With no side, the viewer is a game master. */
  #viewerNumber(side) {
    return side === undefined || side === null ? NOBODY : this.#rules.number("side", side, SIDES);
  }
}

/** A position without these keys, at any depth but within a ship's design. */
function without(keys, value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => without(keys, item));
  const kept = Object.entries(value).filter(([key]) => !keys.includes(key));
  return Object.fromEntries(
    kept.map(([key, inner]) => [key, key === "design" ? inner : without(keys, inner)]),
  );
}
