/** Flies a Starfray captain file, in a browser or under Node, with no Python. */

/**
 * @typedef {object} Field One input of the network.
 * @property {string} name
 * @property {string} meaning How it follows from the game's state.
 * @property {number} scale
 */

/**
 * @typedef {object} Action
 * @property {string} name
 * @property {string} meaning
 * @property {string} legal_when
 * @property {string | null} target The ship slot that it is aimed at, such as `enemy_0`.
 */

/**
 * @typedef {object} Manifest What a captain file says of itself.
 * @property {number} format
 * @property {string} environment
 * @property {number} temperature
 * @property {number} observation_limit
 * @property {Field[]} fields
 * @property {Action[]} actions
 * @property {Record<string, number>} [tolerances] Of the levels below `ace`.
 * @property {string[]} [last_resorts] Orders that those levels give only as their best.
 * @property {number} [graph_crc32]
 */

/** @typedef {Record<string, number | boolean>} Fields In the game's units. One left out is 0. */

/**
 * @typedef {object} Order
 * @property {string} name
 * @property {string} meaning
 * @property {number} logit
 * @property {number} preference The legal orders' sum to 1.
 */

/**
 * @typedef {object} Advice The legal orders, best first, and the deciding side's chances.
 * @property {Order[]} orders
 * @property {number} win
 * @property {number} draw
 * @property {number} loss
 */

/**
 * @typedef {object} Style How a captain picks among its orders.
 * @property {string} [level] `ace`, or in a shipped captain `officer` or `cadet`.
 * @property {number} [temperature] 0 always takes the best. Left out, the file's own.
 * @property {() => number} [random] In place of `Math.random`.
 */

const FORMAT = 1;
const MANIFEST_KEY = "starfray";
const SHORTLIST = 4; // the orders that a weaker level wavers between
// Field numbers in ONNX's ModelProto.
const GRAPH = 7;
const METADATA = 14;

/** A file or an input that cannot be used. The message gives the reason. */
export class CaptainError extends Error {
  name = "CaptainError";
}

export class Captain {
  #session;
  #Tensor;
  #fieldNumbers;
  #actionNumbers;

  /**
   * Open a captain file, and check that it flies this game.
   * @param {Uint8Array | ArrayBuffer} file The bytes of the .onnx file.
   * @param {string} environment The game and its version, such as `starfray/trek-v0`.
   * @returns {Promise<Captain>}
   */
  static async load(file, environment) {
    const bytes = new Uint8Array(file);
    const manifest = readManifest(bytes);
    if (manifest.environment !== environment) {
      throw new CaptainError(`This is a captain for ${manifest.environment}, not ${environment}.`);
    }
    const runtime = await import("onnxruntime-web"); // 15 MB, so not before it is needed
    try {
      const session = await runtime.InferenceSession.create(bytes, { logSeverityLevel: 4 });
      return new Captain(manifest, session, runtime.Tensor);
    } catch (cause) {
      throw new CaptainError(`The captain's network cannot be loaded: ${cause}`, { cause });
    }
  }

  /**
   * @private
   * @param {Manifest} manifest
   * @param {import("onnxruntime-web").InferenceSession} session
   * @param {typeof import("onnxruntime-web").Tensor} Tensor
   */
  constructor(manifest, session, Tensor) {
    /** @readonly */
    this.manifest = manifest;
    this.#session = session;
    this.#Tensor = Tensor;
    this.#fieldNumbers = new Map(manifest.fields.map(({ name }, number) => [name, number]));
    this.#actionNumbers = new Map(manifest.actions.map(({ name }, number) => [name, number]));
  }

  /**
   * The name of the order that the captain gives.
   * @param {Fields} fields
   * @param {Iterable<string>} legal The names of the legal actions.
   * @param {Style} [style]
   * @returns {Promise<string>}
   */
  async order(fields, legal, style = {}) {
    const { level = "ace", temperature = this.manifest.temperature, random = Math.random } = style;
    const tolerances = new Map(Object.entries({ ace: 0, ...this.manifest.tolerances }));
    const tolerance = tolerances.get(level);
    if (tolerance === undefined) {
      const levels = [...tolerances.keys()].join(", ");
      throw new CaptainError(`Unknown level "${level}". Choose from: ${levels}.`);
    }
    if (!(temperature >= 0 && temperature < Infinity)) {
      throw new CaptainError(`temperature must be 0 or more, not ${temperature}.`);
    }
    const { orders } = await this.advise(fields, legal);
    const best = orders[0].logit;
    const weights = orders.map(({ name, logit }, rank) => {
      if (tolerance && rank > 0 && this.manifest.last_resorts?.includes(name)) return 0;
      if (tolerance) return Number(rank < SHORTLIST && logit >= best - tolerance);
      return temperature ? Math.exp((logit - best) / temperature) : 0;
    });
    let left = random() * sum(weights);
    return (orders.find((_, index) => (left -= weights[index]) < 0) ?? orders[0]).name;
  }

  /**
   * @param {Fields} fields
   * @param {Iterable<string>} legal The names of the legal actions.
   * @returns {Promise<Advice>}
   */
  async advise(fields, legal) {
    const [observation, mask] = [this.#observation(fields), this.#mask(legal)];
    const outputs = await this.#session
      .run({
        observation: new this.#Tensor("float32", observation, [1, observation.length]),
        action_mask: new this.#Tensor("bool", mask, [1, mask.length]),
      })
      .catch((cause) => {
        throw damaged(`its network does not fit its manifest (${cause})`);
      });
    const [logits, outcome] = [outputs.logits, outputs.outcome].map((tensor) =>
      Array.from(/** @type {Float32Array} */ (tensor.data)),
    );
    if (![...logits, ...outcome].every(Number.isFinite)) throw damaged("it gives no numbers");
    const ranked = this.manifest.actions
      .map(({ name, meaning }, number) => ({ name, meaning, logit: logits[number] }))
      .filter((_, number) => mask[number])
      .sort((one, other) => other.logit - one.logit);
    const weights = ranked.map(({ logit }) => Math.exp(logit - ranked[0].logit));
    const [total, [win, draw, loss]] = [sum(weights), outcome];
    const orders = ranked.map((order, index) => ({ ...order, preference: weights[index] / total }));
    return { orders, win, draw, loss };
  }

  /** Free the network's memory. */
  async release() {
    await this.#session.release();
  }

  /** @param {Fields} fields */
  #observation(fields) {
    const limit = this.manifest.observation_limit;
    const observation = new Float32Array(this.manifest.fields.length);
    for (const [name, value] of Object.entries(fields)) {
      const number = this.#fieldNumbers.get(name);
      if (number === undefined) throw new CaptainError(`Unknown field "${name}".`);
      if (typeof value !== "boolean" && !Number.isFinite(value)) {
        throw new CaptainError(`The field "${name}" must be a number, not ${value}.`);
      }
      const scaled = Number(value) / this.manifest.fields[number].scale;
      observation[number] = Math.min(Math.max(scaled, -limit), limit);
    }
    return observation;
  }

  /** @param {Iterable<string>} legal */
  #mask(legal) {
    const mask = new Uint8Array(this.manifest.actions.length);
    for (const name of legal) {
      const number = this.#actionNumbers.get(name);
      if (number === undefined) throw new CaptainError(`Unknown action "${name}".`);
      mask[number] = 1;
    }
    if (!mask.includes(1)) throw new CaptainError("At least one action must be legal.");
    return mask;
  }
}

/**
 * A captain file's manifest. This needs no runtime.
 * @param {Uint8Array | ArrayBuffer} file
 * @returns {Manifest}
 */
export function readManifest(file) {
  const model = parts(new Uint8Array(file));
  const entries = (model.get(METADATA) ?? []).map(parts);
  /** @type {(entry: Map<number, Uint8Array[]> | undefined, field: number) => string} */
  const text = (entry, field) => new TextDecoder().decode(entry?.get(field)?.[0]);
  const own = entries.find((entry) => text(entry, 1) === MANIFEST_KEY);
  if (!own) throw damaged("it has no manifest");
  let manifest;
  try {
    manifest = Object(JSON.parse(text(own, 2)));
  } catch {
    throw damaged("its manifest is not JSON");
  }
  if (manifest.format !== FORMAT) {
    throw new CaptainError(`This module reads captain format ${FORMAT}, not ${manifest.format}.`);
  }
  const { fields, actions, temperature, observation_limit, graph_crc32 } = manifest;
  const whole =
    [fields, actions].every((rows) => Array.isArray(rows) && rows.every((row) => row?.name)) &&
    fields.every((/** @type {Field} */ field) => field.scale > 0) &&
    [temperature, observation_limit].every(Number.isFinite);
  if (!whole) throw damaged("its manifest is incomplete");
  if (graph_crc32 !== undefined && graph_crc32 !== crc32(model.get(GRAPH)?.[0] ?? [])) {
    throw damaged("its network fails its checksum");
  }
  return manifest;
}

/**
 * The strings and messages in a protobuf message, by field number. onnxruntime-web does not hand
 * over a model's metadata.
 * @param {Uint8Array} bytes
 */
function parts(bytes) {
  /** @type {Map<number, Uint8Array[]>} */
  const found = new Map();
  let at = 0;
  const varint = () => {
    for (let value = 0, unit = 1; at < bytes.length; unit *= 128) {
      value += (bytes[at] & 127) * unit;
      if (bytes[at++] < 128) return value;
    }
    throw damaged("it is cut short");
  };
  while (at < bytes.length) {
    const tag = varint();
    const [field, wireType] = [Math.floor(tag / 8), tag % 8];
    if (wireType !== 0 && wireType !== 2) throw damaged("it is not ONNX");
    const length = varint();
    if (wireType === 0) continue;
    if (!(at + length <= bytes.length)) throw damaged("it is cut short");
    if (!found.has(field)) found.set(field, []);
    found.get(field)?.push(bytes.subarray(at, (at += length)));
  }
  return found;
}

/** @param {Iterable<number>} bytes */
function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
  }
  return ~crc >>> 0;
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @param {string} reason */
function damaged(reason) {
  return new CaptainError(`The file is damaged, or is no Starfray captain: ${reason}.`);
}
