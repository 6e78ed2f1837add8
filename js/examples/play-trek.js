// node examples/play-trek.js [CAPTAIN.onnx]: a captain flies both ships of the tiny duel.

import { readFile } from "node:fs/promises";
import { Captain } from "../captain.js";
import { Duel, knownTo } from "./trek-duel.js";

const ace = new URL("../../agents/starfray_agents/aces/trek-v0.onnx", import.meta.url);
const captain = await Captain.load(await readFile(process.argv[2] ?? ace), "starfray/trek-v0");

const d6 = () => 1 + Math.floor(Math.random() * 6);
const duel = new Duel(
  (fields, legal) => captain.order(knownTo(captain, fields), legal),
  d6,
  console.log,
);
const winner = await duel.play();
console.log(winner ? `${winner.name} wins.` : "The battle is a draw.");
