/**
 * What translated Python stands on: its operators, built-in functions and containers.
 *
 * A list or a tuple is an array. A whole number is a Number, or a BigInt if it is too large for one.
 */

/** A member of a vocabulary: a number that has words. */
export class Names {
  constructor(value, name, text) {
    Object.assign(this, { value, name, key: name.toLowerCase(), text });
  }

  valueOf() {
    return this.value;
  }
}

export class Slice {
  constructor(start, stop, step) {
    Object.assign(this, { start: plain(start), stop: plain(stop), step: plain(step) ?? 1 });
  }

  /** The places that it picks from a list so long. */
  places(length) {
    const [first, last] = this.step > 0 ? [0, length] : [-1, length - 1];
    const clamp = (end) => Math.min(Math.max(end < 0 ? end + length : end, first), last);
    const [start, stop] = this.step > 0 ? [first, last] : [last, first];
    return range(
      this.start === null ? start : clamp(this.start),
      this.stop === null ? stop : clamp(this.stop),
      this.step,
    );
  }
}

/** It keeps each key as it was given, and finds it by its value. */
export class Dict {
  #entries = new Map();

  constructor(pairs = []) {
    for (const [key, value] of pairs instanceof Dict ? pairs.items() : pairs) this.put(key, value);
  }

  get length() {
    return this.#entries.size;
  }

  has = (key) => this.#entries.has(hash(key));
  put = (key, value) => void this.#entries.set(hash(key), [key, value]);
  get = (key, otherwise = null) => (this.has(key) ? this.#entries.get(hash(key))[1] : otherwise);
  items = () => [...this.#entries.values()];
  keys = () => set(this);
  values = () => this.items().map(([, value]) => value);

  pop = (key, otherwise) => {
    const value = this.get(key, otherwise);
    this.#entries.delete(hash(key));
    return value;
  };

  *[Symbol.iterator]() {
    for (const [key] of this.#entries.values()) yield key;
  }
}

class Keywords extends Dict {}

const plain = (value) => (value instanceof Names || typeof value === "boolean" ? +value : value);
const hash = (key) => (Array.isArray(key) ? repr(key.map(plain)) : plain(key));
const isText = (value) => typeof value === "string";
const isList = (value) => value?.[Symbol.iterator] && !isText(value) && !(value instanceof Dict);

// Operators, by the names that Python's `ast` gives them.

export const narrowed = (big) => (Number.isSafeInteger(Number(big)) ? Number(big) : big);

/** Whole numbers stay exact however large they grow. */
const arithmetic = (operate) => (one, other) => {
  const [a, b] = [plain(one), plain(other)];
  if (typeof a === "bigint" || typeof b === "bigint")
    return narrowed(operate(BigInt(a), BigInt(b)));
  const result = operate(a, b) + 0; // and never -0
  const overflows = Math.abs(result) > Number.MAX_SAFE_INTEGER && [a, b].every(Number.isInteger);
  return overflows ? operate(BigInt(a), BigInt(b)) : result;
};

const bitwise = (operate, onSets) => (one, other) => {
  if (one instanceof Dict) return onSets(one, other);
  const result = narrowed(operate(BigInt(plain(one)), BigInt(plain(other))));
  return typeof one === "boolean" && typeof other === "boolean" ? Boolean(result) : result;
};

const [add, subtract] = [arithmetic((a, b) => a + b), arithmetic((a, b) => a - b)];
const multiply = arithmetic((a, b) => a * b);

export const Add = (a, b) => (isText(a) ? a + b : isList(a) ? [...a, ...b] : add(a, b));
export const Sub = (a, b) =>
  a instanceof Dict ? set(filter((key) => !b.has(key), a)) : subtract(a, b);
export const Div = (a, b) => plain(a) / plain(b);
export const Mod = arithmetic((a, b) => (a % b && a < 0 !== b < 0 ? (a % b) + b : a % b));
export const FloorDiv = arithmetic(
  (a, b) => (a - (typeof a === "bigint" ? BigInt : Number)(Mod(a, b))) / b,
);
export const Pow = arithmetic((a, b) => a ** b);
export const BitAnd = bitwise(
  (a, b) => a & b,
  (a, b) => set(filter(b.has, a)),
);
export const BitOr = bitwise(
  (a, b) => a | b,
  (a, b) => dict([...a.items(), ...b.items()]),
);
export const BitXor = bitwise((a, b) => a ^ b);
export const LShift = (a, b) => narrowed(BigInt(plain(a)) << BigInt(plain(b)));
export const RShift = (a, b) => narrowed(BigInt(plain(a)) >> BigInt(plain(b)));
export const USub = (a) => subtract(0, a);
export const Invert = (a) => subtract(-1, a);
export const Not = (a) => !bool(a);
export const And = (first, ...rest) =>
  rest.reduce((value, then) => (bool(value) ? then() : value), first);
export const Or = (first, ...rest) =>
  rest.reduce((value, then) => (bool(value) ? value : then()), first);

export function Mult(a, b) {
  if (isText(a)) return a.repeat(Math.max(b, 0));
  return isList(a) ? range(b).flatMap(() => [...a]) : multiply(a, b);
}

export function Eq(a, b) {
  if (a instanceof Dict) {
    return (
      b instanceof Dict &&
      len(a) === len(b) &&
      a.items().every(([k, v]) => b.has(k) && Eq(v, b.get(k)))
    );
  }
  if (isList(a) && isList(b)) return len(a) === len(b) && zip(a, b).every((pair) => Eq(...pair));
  return plain(a) === plain(b);
}

function compare(a, b) {
  if (!isList(a)) return a < b ? -1 : Number(a > b);
  return (
    zip(a, b)
      .map((pair) => compare(...pair))
      .find(Boolean) ?? len(a) - len(b)
  );
}

export const NotEq = (a, b) => !Eq(a, b);
export const Lt = (a, b) => compare(a, b) < 0;
export const LtE = (a, b) => compare(a, b) <= 0;
export const Gt = (a, b) => compare(a, b) > 0;
export const GtE = (a, b) => compare(a, b) >= 0;
export const Is = (a, b) => a === b;
export const IsNot = (a, b) => a !== b;
export const NotIn = (value, among) => !In(value, among);

export function In(value, among) {
  if (among instanceof Dict) return among.has(value);
  return isText(among) ? among.includes(value) : [...among].some((each) => Eq(each, value));
}

function placeIn(list, index) {
  const place = index < 0 ? index + list.length : +index;
  if (!(place >= 0 && place < list.length)) throw IndexError("index out of range");
  return place;
}

export function item(whole, index) {
  if (whole instanceof Dict) {
    if (!whole.has(index)) throw IndexError(`no key ${repr(index)}`);
    return whole.get(index);
  }
  if (isText(index)) return whole[index]; // a vocabulary's member
  if (Array.isArray(index)) return index.reduce(item, whole); // a table's row and column
  if (!(index instanceof Slice)) return whole.at(placeIn(whole, index));
  const picked = index.places(whole.length).map((place) => whole.at(place));
  return isText(whole) ? picked.join("") : picked;
}

/** What `whole[index] = ...` assigns to. */
export const place = (whole, index) => ({
  set value(given) {
    const put = (at, value) => (Array.isArray(whole) ? (whole[at] = value) : whole.put(at, value));
    if (index instanceof Slice)
      zip(index.places(whole.length), given).forEach((pair) => put(...pair));
    else put(whole instanceof Dict ? index : placeIn(whole, index), given);
  },
});

// Built-in functions. One that is also a type says what it `holds`.

const type = (make, holds) => Object.assign(make, { holds });
const taking = (parameters, body) => Object.assign(body, { parameters });
const withKeywords = (given) =>
  given.at(-1) instanceof Keywords ? [given.slice(0, -1), given.at(-1)] : [given, dict()];
const failure = (name) =>
  type(
    (message) => Object.assign(Error(message), { name }),
    (error) => error.name === name,
  );

export const [IndexError, RuntimeError, ValueError] = [
  "IndexError",
  "RuntimeError",
  "ValueError",
].map(failure);
export const bool = type(
  (value) =>
    Boolean(typeof value === "object" && value?.length !== undefined ? value.length : plain(value)),
  (value) => typeof value === "boolean",
);
export const int = type(
  (value) => (typeof value === "bigint" ? value : Math.trunc(value) + 0),
  Number.isInteger,
);
export const float = (value) => Number(value);
export const list = type((values = []) => [...values], Array.isArray);
export const tuple = list;
export const dict = type(
  (pairs) => new Dict(pairs),
  (value) => value instanceof Dict,
);
export const set = (values = []) => dict(map((value) => [value, true], values));
export const str = type(
  (value) => (isText(value) ? value : value instanceof Error ? value.message : repr(value)),
  isText,
);

export function repr(value) {
  if (isText(value))
    return value.includes("'") ? JSON.stringify(value) : `'${JSON.stringify(value).slice(1, -1)}'`;
  if (value instanceof Dict)
    return `{${value
      .items()
      .map((pair) => pair.map(repr).join(": "))
      .join(", ")}}`;
  if (isList(value)) return `[${map(repr, value).join(", ")}]`;
  return { true: "True", false: "False", null: "None" }[value] ?? String(plain(value));
}

export function format(value, style) {
  const [, sign, grouped, digits, kind] = style.match(/^(\+?)(,?)(?:\.(\d+))?([dfg%]?)$/);
  if (isText(value) || !style) return str(value).slice(0, digits);
  const number = Number(value) * (kind === "%" ? 100 : 1);
  const places = { minimumFractionDigits: digits ?? 0, maximumFractionDigits: digits ?? 6 };
  const shown = number.toLocaleString("en-US", {
    useGrouping: Boolean(grouped),
    roundingMode: "halfEven",
    ...places,
  });
  return (number >= 0 ? sign : "") + shown + (kind === "%" ? "%" : "");
}

export function range(...ends) {
  const [start, stop, step = 1] = (ends.length > 1 ? ends : [0, ...ends]).map(Number);
  const values = Array.from(
    { length: Math.ceil((stop - start) / step) },
    (_, n) => start + n * step,
  );
  return Object.assign(values, { start, stop });
}

export function zip(...given) {
  const lists = withKeywords(given)[0].map((values) => [...values]);
  return range(Math.min(...lists.map(len))).map((index) => lists.map((values) => values[index]));
}

const extreme =
  (sign) =>
  (...given) => {
    const [values, named] = withKeywords(given);
    const all = values.length > 1 ? values : [...values[0]];
    if (!all.length && !named.has("default")) throw ValueError("there is nothing to choose from");
    const key = named.get("key", plain);
    const better = (best, value) => (sign * compare(key(value), key(best)) > 0 ? value : best);
    return all.length ? all.reduce(better) : named.get("default");
  };

export const [min, max] = [extreme(-1), extreme(1)];
export const len = (values) => values.length;
export const abs = (value) => (value < 0 ? USub(value) : plain(value));
export const round = (value) =>
  (Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value)) + 0;
export const divmod = (a, b) => [FloorDiv(a, b), Mod(a, b)];
export const map = (change, ...lists) => zip(...lists).map((values) => change(...values));
export const filter = (test, values) =>
  [...values].filter((value) => bool(test ? test(value) : value));
export const enumerate = taking(["iterable", "start"], (values, start = 0) =>
  [...values].map((value, n) => [+start + n, value]),
);
export const reversed = (values) => [...values].reverse();
export const sum = (values, start = 0) => [...values].reduce(Add, start);
export const all = (values) => [...values].every(bool);
export const any = (values) => [...values].some(bool);
export const getattr = (owner, name) => owner[name];
export const setattr = (owner, name, value) => void (owner[name] = value);
export const hasattr = (owner, name) =>
  name === "__index__" ? Number.isInteger(owner) : name in Object(owner);
export const isinstance = (value, kind) => (kind.holds ? kind.holds(value) : value instanceof kind);
export const sorted = taking(
  ["iterable", "key", "reverse"],
  (values, key = plain, reverse = false) =>
    [...values].sort((a, b) => (reverse ? -1 : 1) * compare(key(a), key(b))),
);

export function next(values, ...otherwise) {
  for (const value of values) return value;
  if (!otherwise.length) throw RuntimeError("there is no next item");
  return otherwise[0];
}

// From the standard library.

export const { ceil, floor, hypot, sqrt } = Math;
export const le = LtE;
export const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
export const compile = (pattern) => ({
  sub: (change, text) => text.replace(RegExp(pattern, "g"), (found) => change([found])),
});
export const replace = (old, named) =>
  Object.assign(Object.create(Object.getPrototypeOf(old)), old, Object.fromEntries(named.items()));

export function Counter(values) {
  const counts = dict();
  for (const value of values) counts.put(value, counts.get(value, 0) + 1);
  return counts;
}

export function* takewhile(test, values) {
  for (const value of values) {
    if (!bool(test(value))) return;
    yield value;
  }
}

export function groupby(values, key) {
  const groups = [];
  for (const value of values) {
    if (!groups.length || !Eq(groups.at(-1)[0], key(value))) groups.push([key(value), []]);
    groups.at(-1)[1].push(value);
  }
  return groups;
}

// Methods, calls and classes.

const TEXT_METHODS = {
  capitalize: (text) => text.slice(0, 1).toUpperCase() + text.slice(1).toLowerCase(),
  decode: (text) => text,
  endswith: (text, end) => text.endsWith(end),
  join: (text, parts) => [...parts].join(text),
  lower: (text) => text.toLowerCase(),
  removeprefix: (text, start) => (text.startsWith(start) ? text.slice(start.length) : text),
  replace: (text, old, fresh) => text.split(old).join(fresh),
  split: (text, mark) => (mark ? text.split(mark) : text.split(/\s+/).filter(Boolean)),
  startswith: (text, start) => text.startsWith(start),
  strip: (text) => text.trim(),
  upper: (text) => text.toUpperCase(),
  partition(text, mark) {
    const [head, ...rest] = text.split(mark);
    return [head, rest.length ? mark : "", rest.join(mark)];
  },
  format(text, ...given) {
    const [values, named] = withKeywords(given);
    const field = (_, name, style = "") => format(name ? item(named, name) : values.shift(), style);
    return text.replace(/\{(\w*)(?::([^}]*))?\}/g, field);
  },
};

const LIST_METHODS = {
  append: (values, value) => void values.push(value),
  count: (values, wanted) => filter((value) => Eq(value, wanted), values).length,
  extend: (values, more) => void values.push(...more),
  index: (values, wanted) => [...values].findIndex((value) => Eq(value, wanted)),
  sort: (values, named) =>
    void values.splice(0, Infinity, ...call(sorted, [values], named ?? dict())),
};

export function attribute(owner, name) {
  const method = (isText(owner) ? TEXT_METHODS : Array.isArray(owner) ? LIST_METHODS : {})[name];
  return method ? bound(method, owner) : owner[name];
}

export const bound = (method, owner) =>
  taking(method.parameters?.slice(1), (...given) => method(owner, ...given));

export function call(callee, given, named) {
  if (!callee.parameters) return callee(...given, new Keywords(named));
  for (const [name, value] of named.items()) given[callee.parameters.indexOf(name)] = value;
  return callee(...given);
}

export function kind(start = (self, ...given) => self.__init__(...given)) {
  return function made(...given) {
    const self = Object.create(made.prototype);
    start(self, ...given);
    return self;
  };
}

/** `defaults` has a function for each field. */
export function dataclass(defaults) {
  const fields = Object.keys(defaults);
  const start = (self, ...given) =>
    fields.forEach(
      (field, index) =>
        (self[field] = given[index] === undefined ? defaults[field]() : given[index]),
    );
  return taking(fields, kind(start));
}

export const namedTuple = (fields, defaults) =>
  taking(fields, (...given) => {
    const values = fields.map((field, index) => given[index] ?? defaults.get(field));
    return Object.assign(values, Object.fromEntries(zip(fields, values)), { fields });
  });

export const property = (made, name, read) =>
  Object.defineProperty(made.prototype, name, {
    get() {
      return read(this);
    },
  });
export const method = (made, name, body) => property(made, name, (self) => bound(body, self));

export function vocabulary(table) {
  const named = Object.entries(table).map(([name, [number, text]]) => [
    name,
    new Names(number, name, text),
  ]);
  const members = named.map(([, member]) => member);
  const [byNumber, byKey] = [Number, ({ key }) => key].map((key) =>
    dict(members.map((member) => [key(member), member])),
  );
  return {
    ...Object.fromEntries(named),
    length: members.length,
    at: (number) => item(byNumber, number),
    named: (key) => item(byKey, key),
    keys: () => [...byKey],
    [Symbol.iterator]: () => members.values(),
  };
}

// At the border with JavaScript's own values.

export function fromJson(value) {
  if (typeof value !== "object" || value === null) return value ?? null;
  if (Array.isArray(value)) return value.map(fromJson);
  return dict(Object.entries(value).map(([key, inner]) => [key, fromJson(inner)]));
}

export function toJson(value) {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Names) return +value;
  if (isList(value) && !value.fields) return map(toJson, value);
  const pairs =
    value instanceof Dict
      ? value.items()
      : value.fields
        ? zip(value.fields, value)
        : Object.entries(value);
  return Object.fromEntries(pairs.map(([key, inner]) => [key, toJson(inner)]));
}
