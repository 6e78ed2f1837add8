/** A Starfray kit: a ruleset, its ships and its captains. index.d.ts describes each member. */

import { assemble, bytesAt } from "./kit.js";
import translated from "./words.js";

export { DiceNeeded, StarfrayError } from "./errors.js";

export function load({ read = (name) => bytesAt(new URL(name, import.meta.url)) } = {}) {
  return assemble(translated, read);
}
