/** A ruleset: its WebAssembly module, which holds one battle at a time, and its translated Python. */

import { Codec, Labels, refuse } from "./codec.js";
import { DiceNeeded, StarfrayError, playable } from "./errors.js";
import * as py from "./python.js";
import { memory, recordClasses } from "./records.js";
import { wordsFrom } from "./seeds.js";

const [REFUSED, FAILED, ANY, DIE] = [-1, -2, 255, -2];
const [MAX_SHIPS, MAX_DICTATED, MAX_FACE, MOST_ORDERS] = [4, 4096, 1000, 64];

export class Rules {
  #module;
  #labels;
  #battle;
  #table;

  constructor(description, module, translated) {
    const records = recordClasses(description.records);
    this.#module = module;
    this.#labels = new Labels(description.labels);
    this.description = description;
    this.words = translated(py, this.#natives(records));
    this.ruleset = Object.assign(this.words.ruleset, {
      scenarios: description.scenarios.map(({ id }) => id),
      ship: (given) =>
        this.number(
          "ship",
          given,
          description.ships.map(({ id }) => id),
        ),
    });
    [this.plan, this.status, this.#battle, this.#table] = ["plan", "status", "battle", "table"].map(
      (block) =>
        new records[description.blocks[block]](
          new Uint8Array(module.memory.buffer, module[block]()),
        ),
    );
  }

  /** What the translated Python cannot bring with it. */
  #natives(records) {
    const holds = (error) => error instanceof StarfrayError;
    return {
      records,
      StarfrayError: Object.assign((message) => new StarfrayError(message), { holds }),
      DiceNeeded: (...details) => new DiceNeeded(...details),
      get_close_matches: (word, known) => nearest(word, known),
      copy_record: (target, source) => memory(target).set(memory(source)),
      reset: (record) => memory(record).set(record.constructor.blankBytes),
      count_bits: (word) => BigInt.asUintN(64, BigInt(word)).toString(2).replaceAll("0", "").length,
      lowest_bit: (word) => (BigInt(word) & -BigInt(word)).toString(2).length - 1,
      signed: (word) => word,
      unsigned: (word) => py.narrowed(BigInt.asUintN(64, BigInt(word))),
      has: (packed, member) => packed.at(member) === 1,
      rating_of: (packed, member) => packed.at(member),
      put: (packed, member, holds) => packed.put(member, holds),
      clear: (packed) => memory(packed).fill(0),
      labels_at: this.#labels.at,
      Codec: (_, ids) => this.codec(ids),
      as_table: (given, path) => this.codec([]).table(given, path),
      is_path: () => false,
      seed_for: (seed) => wordsFrom(seed)(),
      design_of: (_, ship) =>
        this.plan.designs.at(this.plan.entries.at(this.plan.with_room.at(0) + ship)),
      _opening: (_, scenario) =>
        this.copy(this.plan.openings.at(this.ruleset.scenarios.indexOf(scenario))),
      prepare: (battle) => this.change(battle, "prepare"),
    };
  }

  codec(ids) {
    return new Codec(this.words, this.#labels, ids);
  }

  copy(battle) {
    return new battle.constructor(memory(battle).slice());
  }

  /** A name's place in a list. */
  number(noun, given, known) {
    const key =
      known.includes(given) || typeof given !== "string" ? given : this.words.tidyKey(given);
    if (known.includes(key)) return known.indexOf(key);
    if (noun === "ship" && (typeof given !== "string" || /\n/.test(given))) {
      throw new StarfrayError(
        "A kit takes a ship by its id. `starfray kit --ships` adds one from a file.",
      );
    }
    throw this.words.unknown(noun, py.fromJson(given), known);
  }

  /** Call one of the module's functions on this battle. */
  ask(battle, name, ...given) {
    memory(this.#battle).set(memory(battle));
    const answer = this.#module[name](...given);
    if (answer === FAILED)
      playable(() => {
        throw Error(`${name} failed`);
      });
    return answer;
  }

  change(battle, name, ...given) {
    this.ask(battle, name, ...given);
    memory(battle).set(memory(this.#battle));
  }

  /** Change a battle by a function that rolls dice, and give its entries. `dice` dictates them. */
  play(battle, dice, name, ...given) {
    this.#table.faces_given = 0;
    for (const face of dice ?? []) this.#module.dictate(face);
    this.change(battle, name, ...given);
    const entries = py.range(this.#table.entry_count).map((index) => {
      const { kind, audience, ship, other, values } = this.#table.entries.at(index);
      return [kind, audience, ship, other, [...values]];
    });
    if (dice) this.words.checkFaces(this.ruleset, battle, { tolist: () => entries }, dice);
    return entries;
  }

  faces(dice) {
    if (dice === undefined || dice === null) return null;
    if (!Array.isArray(dice) || dice.length > MAX_DICTATED) {
      throw new StarfrayError(`dice must be a list of at most ${MAX_DICTATED} faces.`);
    }
    return dice.map((face) => this.words.within("A die's face", py.fromJson(face), 1, MAX_FACE));
  }

  legal(battle) {
    return this.actionsIn(battle.legal);
  }

  /** The numbers in one of the record's sets of actions. */
  actionsIn(set) {
    const [bits, actions] = [memory(set), []];
    for (let action = 0; action < this.description.actions.length; action++) {
      if ((bits[action >> 3] >> (action & 7)) & 1) actions.push(action);
    }
    return actions;
  }

  observe(battle, slot) {
    this.ask(battle, "observe", slot);
    return new Float32Array(
      this.#module.memory.buffer,
      this.#module.observation(),
      this.description.fields.length,
    ).slice();
  }

  /** A new battle's record, its pilots' randomness, and its first entries. */
  start({ scenario = "duel", red, blue, rules = {}, seed, dice }) {
    const number = this.number("scenario", scenario, this.ruleset.scenarios);
    if (this.#module.set_up(number, this.#lineUp(red), this.#lineUp(blue)) === REFUSED) {
      throw new StarfrayError(
        `The scenario "${scenario}" cannot be played with so many ships, or so few.`,
      );
    }
    const [battle, codec, word] = [this.copy(this.#battle), this.codec([]), wordsFrom(seed)];
    const given = codec.table(py.fromJson(rules), "rules");
    if (given.has("round_limit"))
      codec.read_record(battle, py.dict([["round_limit", given.pop("round_limit")]]), "rules");
    if (given.length)
      codec.read_record(
        battle.rules ?? refuse("rules", "This game has no others."),
        given,
        "rules",
      );
    const [stream, randomness] = [word(), word()];
    return [battle, randomness, this.play(battle, this.faces(dice), "begin", stream, randomness)];
  }

  #lineUp(given) {
    if (given === undefined || given === null) return 0;
    const ships = [given].flat();
    if (!(ships.length >= 1 && ships.length <= MAX_SHIPS)) {
      throw new StarfrayError(`A side has 1 to ${MAX_SHIPS} ships, not ${ships.length}.`);
    }
    const byte = (ship) => (/^\s*any\s*$/i.test(ship) ? ANY : this.ruleset.ship(ship) + 1);
    return ships.reduce((lineUp, ship, berth) => lineUp | (byte(ship) << (8 * berth)), 0);
  }

  /** A position's record at its next decision, and the entries on the way there. */
  read(position, { dice, seed }) {
    const given = this.codec([]).table(py.fromJson(position), "position");
    this.#checkHeading(given);
    let faces = this.faces(dice);
    const [battle, asked] = playable(() =>
      this.words.build(this.ruleset, given, this.ruleset.revision, seed ?? null),
    );
    playable(() => this.ruleset.verify(battle));
    const entries = this.play(battle, faces, "settle");
    const decision = asked && this.ruleset.decisions.named(asked.moment.decision || asked.key);
    asked?.insist(battle.task.decision === +decision && battle.task.ship === asked.ship);
    const orders = battle.constructor.schema.has("after") ? [] : given.get("after", []);
    if (!Array.isArray(orders) || orders.length > MOST_ORDERS) {
      throw new StarfrayError(`position.after must be a list of at most ${MOST_ORDERS} orders.`);
    }
    for (const order of orders) {
      const left = faces?.slice(entries.filter(([kind]) => kind === DIE).length);
      entries.push(...this.play(battle, left, "step", this.legalAction(battle, order)));
    }
    return [battle, entries];
  }

  legalAction(battle, order) {
    const { actions } = this.description;
    const action = Number.isInteger(order) ? order : this.number("action", order, actions);
    const legal = this.legal(battle);
    if (legal.includes(action)) return action;
    if (!legal.length) throw new StarfrayError("The battle is over, so no action is legal.");
    const [ship, names] = [
      this.words.shipId(battle, battle.task.ship),
      legal.map((each) => actions[each]),
    ];
    throw new StarfrayError(
      `Action ${actions[action] ?? action} is illegal for ${ship}. Legal now: ${names.join(", ")}.`,
    );
  }

  #checkHeading(given) {
    const { format, environment, revision } = this.description;
    const named = py.str(given.get("environment", environment)).trim().toLowerCase();
    if (![environment, this.ruleset.name].includes(named) && `starfray/${named}` !== environment) {
      throw new StarfrayError(`The position is for ${named}, and this kit is for ${environment}.`);
    }
    if (given.get("format", format) !== format) {
      throw new StarfrayError(
        `This kit reads position format ${format}, not ${py.repr(given.get("format"))}.`,
      );
    }
    const stated = given.get("revision", given.has("dice") ? 1 : revision); // only a saved one has `dice`
    if (stated !== revision) {
      const way =
        stated < revision
          ? "Starfray brings it up to date: `Battle.from_dict(position).to_dict()`"
          : "Make a new kit";
      throw new StarfrayError(
        `The position is for revision ${py.repr(stated)}, and this kit has revision ${revision}. ${way}.`,
      );
    }
  }
}

/** In a list of one, the known word that shares most pairs of letters with this, if that is half. */
function nearest(word, known) {
  const pairs = (text) => [...` ${text}`].map((letter, at) => letter + (text[at] ?? " "));
  const likeness = (other) =>
    (2 * pairs(word).filter((pair) => pairs(other).includes(pair)).length) /
    (word.length + other.length + 2);
  return known
    .filter((other) => likeness(other) >= 0.5)
    .sort((a, b) => likeness(b) - likeness(a) || b.localeCompare(a))
    .slice(0, 1);
}
