// A captain flies both ships of a Trek duel. trek-kit/ holds the parts of a kit that are made for
// the ruleset, so that this runs in a fresh clone. `make docs` renews them.

import { assemble, bytesAt } from "../kit/kit.js";
import translated from "./trek-kit/words.js";

const ACE = new URL("../../agents/starfray_agents/aces/trek-v0.onnx", import.meta.url);

export async function watch(tell, captainFile = ACE) {
  const place = (name) =>
    name === "ace.onnx" ? captainFile : new URL(`trek-kit/${name}`, import.meta.url);
  const kit = await assemble(translated, (name) => bytesAt(place(name)));
  const [battle, captain] = [kit.battle(), await kit.captain("ace")];
  while (!battle.done) battle.apply(await captain.act(battle));
  for (const { text } of battle.events()) tell(text);
  tell(battle.winner ? `The ${battle.winner} side wins.` : "The battle is a draw.");
}
