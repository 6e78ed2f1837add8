"""Whether a trained captain is flying under the rules that it learned."""

from __future__ import annotations

import json
from pathlib import Path

from starfray.core.names import tidy_key
from starfray.errors import StarfrayError
from starfray.runtime.setups import Setup
from starfray_agents.captains.kinds import NetworkCaptain
from starfray_agents.captains.protocol import Captain
from starfray_agents.tournament.recipe import overruled
from starfray_agents.training.recipe import Recipe

TERMS = {"ruleset", "scenario", "red", "blue", "rules"}  # of a training recipe


def unlearned(captain: Captain, setup: Setup, scenario: str, forbidding: bool) -> list[str]:
    """What the captain never met in training, by its own manifest. A script learns nothing."""
    if not isinstance(captain, NetworkCaptain):
        return []
    news = ["forbidden orders"] if forbidding else []
    try:
        stated = captain.manifest["training"]["recipe"]
        recipe = Recipe.parse({key: stated[key] for key in TERMS if key in stated}, captain.name)
        met = _scenarios(recipe, setup)
        known = tidy_key(Path(scenario).name) in met
        rules = overruled(setup.scenario.rules if known else {}, recipe.rules)
        learned = setup.ruleset.house_rules.parse(rules, captain.name).model_dump(mode="json")
    except (KeyError, TypeError, StarfrayError):
        return [*news, "any rules, for all that its file says"]
    if not known:
        news.append(f"the scenario {setup.scenario.name}")
    if recipe.red or recipe.blue:
        news += _strange_ships(recipe, setup)
    played = setup.rules.model_dump(mode="json")
    return news + [f"{k} = {json.dumps(v)}" for k, v in played.items() if v != learned[k]]


def _scenarios(recipe: Recipe, setup: Setup) -> set[str]:
    if recipe.specialised:
        return {tidy_key(recipe.scenario or "duel")}
    return set(setup.ruleset.scenarios)


def _strange_ships(specialist: Recipe, setup: Setup) -> list[str]:
    """Only roster ships can be recognised, since a manifest has no more of a file than its name."""
    roster = setup.ruleset.roster
    berths = [*(specialist.red or [["any"]]), *(specialist.blue or [["any"]])]
    named = {tidy_key(str(ship)) for berth in berths for ship in berth}
    met = [ship for key, ship in roster.items() if named & {key, "any"}]
    flown = [entry[0] for side in setup.fleets[:2] for berth in side for entry in berth]
    strange = any(ship not in met and ship in roster.values() for ship in flown)
    return ["ships that it was not trained on"] if strange else []
