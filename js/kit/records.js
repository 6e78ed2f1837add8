/** Views of records' bytes, made from the description of their layout in kit.json. */

import { dict, narrowed, range } from "./python.js";

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
const within = (view, at, size) => new DataView(view.buffer, view.byteOffset + at, size);

/** A record's or an array's own bytes. */
export const memory = (value) => bytesOf(value.$view);

/** One class for each record that is described. */
export function recordClasses(described) {
  const classes = [];
  for (const { bytes, fields } of described) {
    class Record {
      static schema = dict(Object.entries(fields));
      static size = bytes;
      static blank = () => new Record(Record.blankBytes.slice());

      constructor(content) {
        this.$view = new DataView(content.buffer, content.byteOffset, bytes);
      }
    }
    for (const [key, field] of Object.entries(fields)) {
      link(field, classes);
      Object.defineProperty(Record.prototype, key, {
        get() {
          return read(field, this.$view, field.at);
        },
        set(value) {
          write(field, this.$view, field.at, value);
        },
      });
    }
    Record.blankBytes = new Uint8Array(bytes);
    for (const field of Object.values(fields)) Record.blankBytes.set(blankBytes(field), field.at);
    classes.push(Record);
  }
  return classes;
}

/** Fill in what a description leaves out. */
function link(field, classes) {
  Object.assign(field, { low: 0, high: 0, default: 0, saved: true, ...field, Record: classes[field.record] });
  if (field.item) link(field.item, classes);
}

export function blankBytes(field) {
  if (field.kind === "part") return field.Record.blankBytes;
  const content = new Uint8Array(field.bytes);
  if (field.kind === "many" && !field.bits) {
    const one = blankBytes(field.item);
    for (let at = 0; at < field.bytes; at += one.length) content.set(one, at);
  } else if (field.default) {
    write(field, new DataView(content.buffer), 0, field.default);
  }
  return content;
}

class Items {
  constructor(field, view) {
    Object.assign(this, { field, $view: view, length: field.high });
  }

  at(index) {
    return read(this.field.item, this.$view, index * this.field.item.bytes);
  }

  put(index, value) {
    write(this.field.item, this.$view, index * this.field.item.bytes, value);
  }

  *[Symbol.iterator]() {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }
}

/** Items of a few bits each. */
class Packed extends Items {
  #bits = (index) => range(this.field.bits).map((bit) => [bit, this.field.bits * index + bit]);

  at(index) {
    const bytes = memory(this);
    return this.#bits(index).reduce(
      (sum, [bit, at]) => sum | (((bytes[at >> 3] >> (at & 7)) & 1) << bit),
      0,
    );
  }

  put(index, value) {
    const bytes = memory(this);
    for (const [bit, at] of this.#bits(index)) {
      bytes[at >> 3] = (bytes[at >> 3] & ~(1 << (at & 7))) | (((value >> bit) & 1) << (at & 7));
    }
  }
}

export function read(field, view, at) {
  switch (field.kind) {
    case "part":
      return new field.Record(within(view, at, field.bytes));
    case "many":
      return new (field.bits ? Packed : Items)(field, within(view, at, field.bytes));
    case "text":
    case "labels":
      return decoder.decode(within(view, at, field.bytes)).replace(/\0.*/s, "");
    case "flag":
      return view.getInt8(at) !== 0;
    case "real":
      return view.getFloat64(at, true);
    case "seen":
      return view.getFloat32(at, true);
    case "stream":
      return narrowed(view.getBigUint64(at, true));
    default:
      return field.bytes === 8
        ? narrowed(view.getBigInt64(at, true))
        : view[`getInt${8 * field.bytes}`](at, true);
  }
}

function write(field, view, at, value) {
  switch (field.kind) {
    case "part":
    case "many":
      return bytesOf(view).set(memory(value), at);
    case "text":
    case "labels":
      return encoder.encodeInto(value, bytesOf(within(view, at, field.bytes)).fill(0));
    case "real":
      return view.setFloat64(at, value, true);
    default:
      if (field.bytes === 8) return view.setBigUint64(at, BigInt(value.valueOf()), true);
      return view[`setInt${8 * field.bytes}`](at, value, true);
  }
}
