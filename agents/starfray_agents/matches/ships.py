"""The ships that captains are trained and scored in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from starfray.definition import Ruleset
from starfray.files.specs import ShipSpec
from starfray.runtime.seeds import generator_for
from starfray.runtime.setups import Setup

TRAINING, TESTING = range(2)  # two streams of invented ships, so that a test meets only strangers


def invented_ships(ruleset: Ruleset, count: int, stream: int, seed: int = 0) -> list[ShipSpec]:
    generator = generator_for(seed, "ships", stream)
    return [ruleset.ship_spec.invent(generator) for _ in range(count)]


def twins(ruleset: Ruleset, ships: list[ShipSpec], rules: dict[str, object] | None = None) -> Setup:
    """Duels in which both sides fly the same one of these ships."""
    mirror = ruleset.scenario("duel").model_copy(update={"mirror": True})
    return Setup(ruleset, mirror, [ships], rules=rules)


def mirror_duels(ruleset: Ruleset, rules: Mapping[str, Any] | None = None) -> dict[str, Setup]:
    """Each ship of the armed roster against its twin."""
    return {ship: Setup(ruleset, "duel", ship, ship, rules) for ship in ruleset.armed_roster}
