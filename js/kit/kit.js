/** Putting a kit together from the files that were made for its ruleset. */

import { Battle } from "./battle.js";
import { Captain } from "./captain.js";
import { StarfrayError } from "./errors.js";
import { Rules } from "./rules.js";
import { wordsFrom } from "./seeds.js";

export async function bytesAt(url) {
  if (url.protocol === "file:")
    return (await import(/* webpackIgnore: true */ "node:fs/promises")).readFile(url);
  const reply = await fetch(url);
  if (!reply.ok) throw new StarfrayError(`${url} cannot be fetched: ${reply.status}.`);
  return reply.arrayBuffer();
}

/** `translated` is words.js, and `read` gives the bytes of any other file. */
export async function assemble(translated, read) {
  const [json, code] = await Promise.all(["kit.json", "rules.wasm"].map((name) => read(name)));
  const { instance } = await WebAssembly.instantiate(code);
  return new Kit(
    new Rules(JSON.parse(new TextDecoder().decode(json)), instance.exports, translated),
    read,
  );
}

class Kit {
  #rules;
  #read;
  #networks = new Map();

  constructor(rules, read) {
    [this.#rules, this.#read] = [rules, read];
    const { environment, revision, title, ships, scenarios, actions, fields, networks, tactics } =
      rules.description;
    const captains = [
      ...Object.keys(networks),
      "scripted",
      ...tactics.map((key) => `scripted:${key}`),
      "random",
    ];
    Object.assign(this, {
      environment,
      revision,
      title,
      ships,
      scenarios,
      actions,
      fields,
      captains,
    });
  }

  battle(options = {}) {
    this.#checkKeys(options, ["scenario", "red", "blue", "rules", "seed", "dice"]);
    const [record, randomness, entries] = this.#rules.start(options);
    return new Battle(this.#rules, record, randomness, [entries]);
  }

  open(position, options = {}) {
    this.#checkKeys(options, ["seed", "dice"]);
    const [record, entries] = this.#rules.read(position, options);
    return new Battle(this.#rules, record, BigInt.asUintN(64, ~BigInt(record.dice)), [entries]);
  }

  async captain(given = this.captains[0], options = {}) {
    this.#checkKeys(options, ["seed", "temperature"]);
    const name = this.captains[this.#rules.number("captain", given, this.captains)];
    const network = this.#rules.description.networks[name];
    const order = network
      ? await this.#flownBy(network, options)
      : (battle) => battle.scriptedOrder(name);
    const act = async (battle) => {
      if (battle?.environment !== this.environment)
        throw new StarfrayError(`This captain flies battles of ${this.environment}.`);
      return order(battle);
    };
    return { name, act };
  }

  /** A network takes the fields and orders that it knows by name. `scripted` decides where it cannot. */
  async #flownBy({ file, level, cannot }, { seed, temperature }) {
    if (!this.#networks.has(file))
      this.#networks.set(file, await Captain.load(await this.#read(file), this.environment));
    const [network, word] = [this.#networks.get(file), wordsFrom(seed)];
    const [seen, known] = [network.manifest.fields, network.manifest.actions].map(
      (rows) => new Set(rows.map(({ name }) => name)),
    );
    const random = () => Number(word() >> 11n) / 2 ** 53;
    return (battle) => {
      const [observation, mask, fields] = [battle.observation(), battle.mask(), new Map()];
      const legal = this.actions.filter((name, action) => mask[action] && known.has(name));
      if (!legal.length || (cannot.length && cannot.every((field) => observation[field])))
        return battle.scriptedOrder();
      this.fields.forEach(
        ({ name, scale }, at) =>
          observation[at] && seen.has(name) && fields.set(name, observation[at] * scale),
      );
      return network.order(Object.fromEntries(fields), legal, { level, temperature, random });
    };
  }

  #checkKeys(options, known) {
    for (const key of Object.keys(options)) {
      if (!known.includes(key)) throw this.#rules.words.unknown("option", key, known);
    }
  }
}
