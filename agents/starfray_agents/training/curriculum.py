"""The battles that a recipe trains on."""

from __future__ import annotations

import numpy as np

import starfray
from starfray.files.specs import ShipSpec
from starfray.runtime.setups import Setup
from starfray_agents.matches.ships import TRAINING, invented_ships, twins
from starfray_agents.training.recipe import Recipe

INVENTED_SHIPS = 512
MOST_GROUPS = 32


def yardstick(recipe: Recipe) -> Setup:
    """What a run is scored on: the set-up that it names, or else the roster's mirror duels."""
    ruleset = starfray.ruleset(recipe.ruleset)
    if recipe.specialised:
        return Setup(ruleset, recipe.scenario or "duel", recipe.red, recipe.blue, recipe.rules)
    return twins(ruleset, list(ruleset.armed_roster.values()), recipe.rules)


def curriculum(recipe: Recipe) -> dict[Setup, float]:
    """Each set-up, and its share of the rows."""
    if recipe.specialised:
        return {yardstick(recipe): 1.0}
    ruleset, rules = starfray.ruleset(recipe.ruleset), recipe.rules
    others = [Setup(ruleset, key, rules=rules) for key in ruleset.scenarios if key != "duel"]
    duels = recipe.duel_share if others else 1.0
    mix = {setup: (1 - duels) / len(others) for setup in others}
    pools = [(list(ruleset.armed_roster.values()), 1.0)]
    if recipe.invented_share and ruleset.ship_spec.can_invent():
        invented = invented_ships(ruleset, INVENTED_SHIPS, TRAINING, recipe.seed)
        pools = [(pools[0][0], 1 - recipe.invented_share), (invented, recipe.invented_share)]
    for ships, share in pools:
        for group in _groups(ships):
            part = duels * share * len(group) / len(ships)
            mix[twins(ruleset, group, rules)] = part * recipe.mirror_share
        mix[Setup(ruleset, "duel", [ships], [ships], rules)] = (
            duels * share * (1 - recipe.mirror_share)
        )
    return mix


def _groups(ships: list[ShipSpec]) -> list[list[ShipSpec]]:
    """Each has rows of its own, or the ships with the longest battles would fill them all."""
    return [ships[start::MOST_GROUPS] for start in range(min(len(ships), MOST_GROUPS))]


def deal_rows(mix: dict[Setup, float], rows: int) -> np.ndarray:
    """A set-up's number for each row, in as near the mix's shares as whole rows allow."""
    return np.searchsorted(np.cumsum(list(mix.values())), (np.arange(rows) + 0.5) / rows)
