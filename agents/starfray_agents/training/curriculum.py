"""The battles that a recipe trains on."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

import numpy as np

import starfray
from starfray.core.names import SIDES
from starfray.core.objectives import whose_ship
from starfray.core.state import MAX_ROUNDS, MAX_SHIPS, Purpose
from starfray.files.specs import ShipSpec
from starfray.runtime.seeds import generator_for
from starfray.runtime.setups import Setup
from starfray_agents.matches.contests import contest
from starfray_agents.matches.ships import TRAINING, invented_ships, twins
from starfray_agents.training.recipe import Recipe

INVENTED_SHIPS = 512
MOST_GROUPS = 32
STRANGERS = 8  # that an uneven fight draws from
MISSIONS, MOST_IN_A_MISSION = 40, 3  # set-ups, and ships a side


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
    rest, mix = 1 - duels, dict[Setup, float]()
    for drawn, share in ((_uneven, recipe.uneven_share), (_missions, recipe.objective_share)):
        if setups := drawn(recipe) if rest * share else []:
            mix |= dict.fromkeys(setups, rest * share / len(setups))
            rest *= 1 - share
    mix |= {setup: rest / len(others) for setup in others}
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


def _uneven(recipe: Recipe) -> list[Setup]:
    """Every pair of sizes, three ways: from the whole roster, two of it, and a few strangers."""
    ruleset, generator = starfray.ruleset(recipe.ruleset), generator_for(recipe.seed, "uneven")
    duel, roster = dict(ruleset.scenario("duel")), list(ruleset.armed_roster.values())
    sizes, fights = range(1, min(MAX_SHIPS, ruleset.units_a_side) + 1), []
    for red, blue in product(sizes, sizes):
        pools = [roster, [roster[n] for n in generator.integers(len(roster), size=2)]]
        if recipe.invented_share and ruleset.ship_spec.can_invent():
            pools.append(
                invented_ships(ruleset, STRANGERS, TRAINING, int(generator.integers(1 << 32)))
            )
        for pool in pools:
            forces = [pool] * red, [pool] * blue
            fights.append(Setup(ruleset, duel | {"mirror": False}, *forces, recipe.rules))
    return fights


def _missions(recipe: Recipe) -> list[Setup]:
    """Each kind of objective for each side in turn, with its forces, ship and time at random."""
    if not starfray.ruleset(recipe.ruleset).has_objectives:
        return []
    ruleset, generator = starfray.ruleset(recipe.ruleset), generator_for(recipe.seed, "missions")
    duel, missions = ruleset.scenario("duel"), []
    fight = contest([Setup(ruleset, duel, rules=recipe.rules)], ("scripted",) * 2, 64, 0)[0]
    longest = max(3, 2 * fight.rounds // fight.battles)
    for number in range(MISSIONS):
        kind, side = Purpose.at(number % len(Purpose)), number // len(Purpose) % len(SIDES)
        sizes, owner = generator.integers(1, MOST_IN_A_MISSION + 1, 2), whose_ship(kind, side)
        rounds = int(generator.integers(2, min(longest, MAX_ROUNDS) + 1))
        objective: dict[str, object] = {"kind": kind, "rounds": rounds}
        if kind != Purpose.SURVIVE:
            objective["ship"] = f"{SIDES[owner]}_{generator.integers(sizes[owner])}"
        if kind == Purpose.ESCAPE:
            objective |= {"from_round": rounds // 2, "rounds": None}
        forces = {key: duel.red[:1] * size for key, size in zip(SIDES, sizes, strict=True)}
        terms = {"mirror": False, "objectives": {SIDES[side]: objective}, **forces}
        missions.append(Setup(ruleset, dict(duel) | terms, rules=recipe.rules))
    return missions


def _groups(ships: list[ShipSpec]) -> list[list[ShipSpec]]:
    """Each has rows of its own, or the ships with the longest battles would fill them all."""
    return [ships[start::MOST_GROUPS] for start in range(min(len(ships), MOST_GROUPS))]


def deal_rows(shares: Iterable[float], rows: int) -> np.ndarray:
    """A set-up's number for each row, in as near these shares as whole rows allow."""
    return np.searchsorted(np.cumsum(list(shares)), (np.arange(rows) + 0.5) / rows)
