// node examples/check-vectors.js CAPTAIN.onnx VECTORS.json: what a port's own test should do.

import { readFile } from "node:fs/promises";
import { Captain } from "../captain.js";

const [file, vectors] = await Promise.all(process.argv.slice(2, 4).map((path) => readFile(path)));
const { environment, tolerance, cases } = JSON.parse(vectors);
const captain = await Captain.load(file, environment);
const names = captain.manifest.actions.map(({ name }) => name);
const close = (one, other) => Math.abs(one - other) <= tolerance;

let agreeing = 0;
for (const { fields, mask, logits, outcome, order } of cases) {
  const legal = names.filter((_, number) => mask[number]);
  const { orders, win, draw, loss } = await captain.advise(fields, legal);
  const logitOf = (name) => logits[names.indexOf(name)];
  agreeing +=
    orders.length === legal.length &&
    orders.every(({ name, logit }) => close(logit, logitOf(name))) &&
    [win, draw, loss].every((chance, index) => close(chance, outcome[index])) &&
    // Of two orders that all but tie, either may come first.
    close(logitOf(await captain.order(fields, legal, { temperature: 0 })), logitOf(order));
}
console.log(`${agreeing} of ${cases.length} cases agree.`);
process.exitCode = Number(agreeing < cases.length);
