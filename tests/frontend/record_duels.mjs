// Prints some of the example's duels: the ships, every die, and every decision.

import { readFile } from "node:fs/promises";
import { Captain } from "../../js/captain.js";
import { Duel, knownTo } from "../../js/examples/trek-duel.js";

const DUELS = 6;
const captain = await Captain.load(await readFile(process.argv[2]), "starfray/trek-v0");
let stream = 1;
const random = () => (stream = (stream * 48271) % 2147483647) / 2147483647;

const duels = [];
for (let number = 0; number < DUELS; number++) {
  const [dice, decisions] = [[], []];
  const temperature = number % 2 ? 20 : 0; // every other one is wild, to reach the rarer rules
  const decide = async (fields, legal) => {
    const order = await captain.order(knownTo(captain, fields), legal, { temperature, random });
    decisions.push({ fields, legal, order });
    return order;
  };
  const d6 = () => dice[dice.push(1 + Math.floor(random() * 6)) - 1];
  const duel = new Duel(decide, d6, () => {});
  const [red_0, blue_0] = duel.ships.map(({ name, ratings }, initiative) => ({
    ship: { name, size_class: 1, ...ratings },
    initiative,
  }));
  const winner = ["red", "blue"][duel.ships.indexOf(await duel.play())] ?? null;
  duels.push({ ships: { red_0, blue_0 }, dice, decisions, winner });
}
console.log(JSON.stringify(duels));
