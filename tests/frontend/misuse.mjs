// Given a sound captain and some unsound ones, prints why each file and bad input is refused, and
// the orders that each level can give in one position.

import { readFile } from "node:fs/promises";
import { Captain, CaptainError } from "../../js/captain.js";
import translated from "../../js/examples/trek-kit/words.js";
import { assemble, bytesAt } from "../../js/kit/kit.js";

const load = async (path) => Captain.load(await readFile(path), "starfray/trek-v0");
const reason = (attempt) =>
  attempt.then(
    () => "accepted",
    (error) => (error instanceof CaptainError ? error.message : `crashed: ${error}`),
  );

const [sound, ...unsound] = process.argv.slice(2);
const captain = await load(sound);
const files = await Promise.all(unsound.map((path) => reason(load(path))));
const inputs = await Promise.all(
  [
    [{ "own.shields": 1 }, ["pass"]],
    [{ dice: NaN }, ["pass"]],
    [{}, ["dance"]],
    [{}, []],
    [{}, ["pass"], { level: "admiral" }],
    [{}, ["pass"], { temperature: -1 }],
  ].map((given) => reason(captain.order(...given))),
);

const folder = new URL("../../js/examples/trek-kit/", import.meta.url);
const kit = await assemble(translated, (name) => bytesAt(new URL(name, folder)));
const ships = { red_0: "constitution", blue_0: "constitution" };
const seen = kit.open({ ships, range: "torpedo", to_act: "red" }).observation();
const fields = Object.fromEntries(kit.fields.map(({ name, scale }, n) => [name, seen[n] * scale]));
const asked = [fields, ["pass", "pursue", "flee", "attack_enemy_0"]];
const advice = await captain.advise(...asked);
const logits = Object.fromEntries(advice.orders.map(({ name, logit }) => [name, logit]));
const orders = {};
for (const level of ["ace", "officer", "cadet"]) {
  const given = new Set();
  for (let luck = 0; luck < 1; luck += 0.1) {
    given.add(await captain.order(...asked, { level, temperature: 0, random: () => luck }));
  }
  orders[level] = [...given];
}

// However careless a level is, the last of its draws must not fall on an order that gives up.
captain.manifest.tolerances.cadet = 1000;
const tempted = [asked[0], ["pursue", "self_destruct"]];
const ranked = (await captain.advise(...tempted)).orders.map(({ name }) => name);
const careless = await captain.order(...tempted, { level: "cadet", random: () => 0.99 });
console.log(JSON.stringify({ files, inputs, logits, orders, ranked, careless }));
