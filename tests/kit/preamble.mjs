import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { DiceNeeded, StarfrayError, load } from "./index.js";

// So that a test can read the module's memory.
let module;
const instantiate = WebAssembly.instantiate;
WebAssembly.instantiate = async (code) => (module = await instantiate(code));
const kit = await load();
WebAssembly.instantiate = instantiate;

const given = JSON.parse(readFileSync(0, "utf8"));
const print = (value) => process.stdout.write(JSON.stringify(value));

function refusal(attempt) {
  try {
    attempt();
  } catch (error) {
    if (error instanceof StarfrayError) return error.message;
    throw error;
  }
  return null;
}
