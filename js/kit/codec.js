/** Records as a position's values and back, by their descriptions. Reading checks every range. */

import { StarfrayError } from "./errors.js";
import * as py from "./python.js";
import { blankBytes, memory, read } from "./records.js";

const NOBODY = -1;
const [MOST_KINDS, MOST_LABELS, NAME_BYTES] = [4, 64, 64];

const isLine = (text, most) =>
  typeof text === "string" &&
  !/[\p{Cc}\p{Cs}\u2028\u2029]/u.test(text) &&
  new TextEncoder().encode(text).length <= most;

export function refuse(path, reason) {
  throw new StarfrayError(`${path}: ${reason.message ?? reason}`);
}

/** The names of ships' weapons and people, of which a design holds only the key. */
export class Labels {
  #lists = new Map();
  #keys = new Map();

  constructor(known) {
    for (const [key, lists] of Object.entries(known)) this.#keep(key, py.fromJson(lists));
  }

  at = (key) => (this.#lists.has(key) ? { lists: this.#lists.get(key) } : null);

  keyOf(given) {
    const lists = py.dict(given.items().filter(([, names]) => names.some(Boolean)));
    return lists.length
      ? (this.#keys.get(py.repr(lists)) ?? this.#keep(`#${this.#keys.size}`, lists))
      : "";
  }

  #keep(key, lists) {
    this.#lists.set(key, lists);
    this.#keys.set(py.repr(lists), key);
    return key;
  }
}

/** Its methods are named as the translated Python calls them. */
export class Codec {
  /** `words` is the translated Python, and `ids` are the battle's ships'. */
  constructor(words, labels, ids) {
    Object.assign(this, { words, labels, ship_ids: [...ids] });
    this.write_record.parameters = ["record", "omit"];
  }

  /** `given` with its keys tidied, if it is a table. */
  table(given, path) {
    if (!(given instanceof py.Dict))
      throw new StarfrayError(`${path} must be a table of keys and values.`);
    const table = py.dict(
      given.items().map(([key, value]) => [this.words.tidyKey(py.str(key)), value]),
    );
    if (table.length < given.length)
      throw new StarfrayError(`${path} gives a key twice, in different spellings.`);
    return table;
  }

  #saved(record) {
    return py.dict(record.constructor.schema.items().filter(([, field]) => field.saved));
  }

  #find(noun, key, known, path) {
    const tidy = this.words.tidyKey(py.str(key));
    return py.In(tidy, known) ? tidy : refuse(path, this.words.unknown(noun, key, known));
  }

  #number(field, key, path) {
    return field.names[this.#find(field.noun, key, Object.keys(field.names), path)];
  }

  /** The field at a path such as `ships.red_0.ratings.hull`, its value, and a way to change that. */
  locate(battle, path) {
    let found = { field: { kind: "part" }, value: battle };
    for (const [depth, key] of path.split(".").entries()) {
      const { field, value } = found;
      if (field.kind === "part") {
        const name = this.#find("key", key, this.#saved(value), path);
        found = {
          field: this.#saved(value).get(name),
          value: value[name],
          put: (to) => (value[name] = to),
        };
      } else if (field.kind === "many") {
        const places =
          depth === 1 && field === battle.constructor.schema.get("ships")
            ? this.ship_ids
            : py.range(field.high).map(String);
        const noun = places === this.ship_ids ? "ship" : "place in the list";
        const index = field.names
          ? this.#number(field, key, path)
          : places.indexOf(this.#find(noun, key, places, path));
        found = {
          field: field.item,
          value: value.at(index),
          put: (to) => value.put(index, this.#fitting(field, to, path)),
        };
      } else {
        refuse(path, `There is no ${py.repr(key)} in a single value.`);
      }
    }
    return found;
  }

  write_record = (record, omit = []) => {
    const fields = this.#saved(record)
      .items()
      .filter(([key]) => !omit.includes(key));
    return py.dict(fields.map(([key, field]) => [key, this.write(field, record[key])]));
  };

  write(field, value) {
    switch (field.kind) {
      case "part":
        return this.write_record(value);
      case "many":
        return field.names ? this.#writeByName(field, value) : this.#writeList(field, value);
      case "name":
        return Object.keys(field.names).find((key) => field.names[key] === value) ?? null;
      case "slot":
        return this.ship_ids[value] ?? null;
      case "labels":
        return this.labels.at(value)?.lists ?? py.dict();
      case "stream":
        return value.toString(16).padStart(16, "0");
      default:
        return field.kind === "flag" ? Boolean(value) : value;
    }
  }

  #writeByName({ names, item }, values) {
    const pairs = Object.entries(names).map(([key, index]) => [
      key,
      this.write(item, values.at(index)),
    ]);
    return item.kind === "flag"
      ? pairs.filter(([, holds]) => holds).map(([key]) => key)
      : py.dict(pairs);
  }

  /** Without its unused tail. */
  #writeList({ item }, values) {
    const [unused, bytes] = [blankBytes(item), memory(values)];
    const used = bytes.findLastIndex((byte, at) => byte !== unused[at % unused.length]) + 1;
    const written = py
      .range(Math.ceil(used / unused.length))
      .map((index) => this.write(item, values.at(index)));
    const blank = written.length && this.write(item, read(item, new DataView(unused.buffer), 0));
    return written.slice(0, written.findLastIndex((value) => !py.Eq(value, blank)) + 1);
  }

  /** Set the fields that `given` names, and leave the rest as they are. */
  read_record = (record, given, path) => {
    const saved = this.#saved(record);
    for (const [key, value] of this.table(given, path).items()) {
      record[key] = this.read(
        saved.get(this.#find("key", key, saved, path)),
        record[key],
        value,
        `${path}.${key}`,
      );
    }
  };

  read(field, current, given, path) {
    if (field.kind === "part") this.read_record(current, given, path);
    else if (field.kind === "many") this.#readItems(field, current, given, path);
    else return this.#readScalar(field, given, path);
    return current;
  }

  /** A list, unlike a table, replaces the whole array. */
  #readItems(field, current, given, path) {
    const put = (index, value, place) => {
      const found = this.read(field.item, current.at(index), value, `${path}.${place}`);
      current.put(index, this.#fitting(field, found, `${path}.${place}`));
    };
    if (field.names && field.item.kind !== "flag") {
      for (const [key, value] of this.table(given, path).items())
        put(this.#number(field, key, path), value, key);
      return;
    }
    if (!Array.isArray(given) || given.length > field.high) {
      throw new StarfrayError(`${path} must be a list of at most ${field.high} items.`);
    }
    memory(current).set(blankBytes(field));
    given.forEach((value, index) =>
      field.names ? put(this.#number(field, value, path), true) : put(index, value, index),
    );
  }

  #fitting({ most = Infinity }, value, path) {
    return typeof value === "number" && value > most
      ? refuse(path, `${value} is not a rating from 0 to ${most}.`)
      : value;
  }

  #readScalar(field, given, path) {
    const insist = (holds, otherwise) =>
      holds ? given : refuse(path, `${py.repr(given).slice(0, 40)} is ${otherwise}.`);
    const inRange = typeof given === "number" && field.low <= given && given <= field.high;
    if (given === null && field.default === NOBODY && field.kind !== "number") return NOBODY;
    switch (field.kind) {
      case "name":
        return this.#number(field, given, path);
      case "slot":
        return this.ship_ids.indexOf(this.#find("ship", given, this.ship_ids, path));
      case "flag":
        return insist(typeof given === "boolean", "neither true nor false");
      case "stream":
        return BigInt(
          `0x${insist(isLine(given, 16) && /^[0-9a-f]{16}$/i.test(given), "not 16 hexadecimal digits")}`,
        );
      case "text":
        return insist(isLine(given, field.high), `not a line of at most ${field.high} bytes`);
      case "labels": {
        const fits = (names) =>
          Array.isArray(names) &&
          names.length <= MOST_LABELS &&
          names.every((name) => isLine(name, NAME_BYTES));
        const sound =
          given instanceof py.Dict && given.length <= MOST_KINDS && given.values().every(fits);
        return this.labels.keyOf(insist(sound, "not a table of lists of names"));
      }
      case "real":
        return insist(inRange, `not a number from ${field.low} to ${field.high}`);
      default:
        return insist(
          inRange && Number.isInteger(given),
          `not a whole number from ${field.low} to ${field.high}`,
        );
    }
  }
}
