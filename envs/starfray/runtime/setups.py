"""Set-ups: a scenario, its ships and its house rules, made ready for the resolver."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from starfray.core.names import Side, tidy_key
from starfray.core.objectives import whose_ship
from starfray.core.records import as_array
from starfray.core.resolver import Fleet, Plan
from starfray.core.state import MAX_SHIPS
from starfray.definition import Ruleset
from starfray.errors import StarfrayError
from starfray.files.reading import is_path
from starfray.files.specs import MAX_POOL, HouseRules, ShipSpec

Entry = list[ShipSpec]  # a ship, then its craft


class Setup:
    """What every constructor's `scenario`, `red`, `blue` and `rules` come to."""

    def __init__(
        self,
        ruleset: Ruleset,
        scenario: Any = "duel",
        red: Any = None,
        blue: Any = None,
        rules: Mapping[str, Any] | HouseRules | None = None,
    ) -> None:
        self.ruleset = ruleset
        self.scenario = found = ruleset.scenario(scenario)
        self.rules = self._house_rules(rules)
        self.mirror = found.mirror and blue is None
        if len(found.neutral) > ruleset.neutrals:
            raise StarfrayError(f"{ruleset.name} has room for {ruleset.neutrals} neutral ships.")
        # A scenario file's ships are found beside it, and a caller's from the working folder.
        beside = Path(scenario).expanduser().parent if is_path(scenario) else Path()
        reds = self._fleet(found.red, beside) if red is None else self._given(red)
        blues = self._fleet(found.blue, beside) if blue is None else self._given(blue)
        if not (reds and blues):
            raise StarfrayError("Each side needs at least one ship.")
        self.fleets = [reds, reds if self.mirror else blues, self._fleet(found.neutral, beside)]
        if found.objectives and not ruleset.has_objectives:
            raise StarfrayError(f"{ruleset.name} has no objectives.")
        for side, objective in found.objectives.items():
            objective.berth(side, len(self.fleets[whose_ship(objective.kind, side)]))

    def _house_rules(self, given: Mapping[str, Any] | HouseRules | None) -> HouseRules:
        spec = self.ruleset.house_rules
        own = spec.parse(self.scenario.rules, f"{self.scenario.name}: rules")
        chosen = spec.parse({} if given is None else given, "rules")
        return own.model_copy(update={key: getattr(chosen, key) for key in chosen.model_fields_set})

    def _given(self, ships: Any) -> list[list[Entry]]:
        berths = list(ships) if isinstance(ships, list | tuple) else [ships]
        return self._fleet([b if isinstance(b, list | tuple) else [b] for b in berths], Path())

    def _fleet(self, berths: Sequence[Sequence[Any]], folder: Path) -> list[list[Entry]]:
        most = min(MAX_SHIPS, self.ruleset.units_a_side)
        if len(berths) > most:
            raise StarfrayError(f"A side has at most {most} ships, not {len(berths)}.")
        if any(len(berth) > MAX_POOL for berth in berths):
            raise StarfrayError(f"A berth is drawn from at most {MAX_POOL} ships.")
        pools = [
            [ship for given in berth for ship in self._pool(given, folder)] for berth in berths
        ]
        if not all(pools):
            raise StarfrayError("A berth needs at least one ship to draw from.")
        spare = self.ruleset.units_a_side - len(pools)
        carriers = sum(any(ship.craft(spare) for ship in pool) for pool in pools)
        room = spare // max(carriers, 1)
        return [[[ship, *ship.craft(room)] for ship in pool] for pool in pools]

    def _pool(self, given: Any, folder: Path) -> list[ShipSpec]:
        if isinstance(given, str) and tidy_key(given) == "any":
            return list(self.ruleset.armed_roster.values())
        return [self.ruleset.ship(given, folder)]

    def most_units(self, side: int) -> int:
        """How many ships and craft a side can start with."""
        return sum(max(map(len, berth)) for berth in self.fleets[side])

    def opening(self) -> Any:
        """The battle before it has ships."""
        battle = self.ruleset.battle.blank()
        self.scenario.write(battle)
        self.rules.write(battle)
        return battle


def plan_of(setups: Sequence[Setup]) -> Plan:
    """The arrays from which the resolver starts battles of these set-ups."""
    designs: list[Any] = []
    entries = [0]
    fleets = []
    for setup in setups:
        for side, berths in enumerate(setup.fleets):
            fleet = Fleet(berths=len(berths), mirrors_red=setup.mirror and side == Side.BLUE)
            for berth, pool in enumerate(berths):
                fleet.first_entry[berth], fleet.entry_count[berth] = len(entries) - 1, len(pool)
                for entry in pool:
                    designs += [design_of(setup.ruleset, ship) for ship in entry]
                    entries.append(len(designs))
            fleets.append(fleet)
    openings = as_array([setup.opening() for setup in setups])
    return Plan(openings, as_array(fleets), np.array(entries, np.int64), as_array(designs))


def plan_from(ruleset: Ruleset, positions: np.ndarray) -> Plan:
    """A plan whose every start is one of these positions."""
    nothing = np.zeros(1, ruleset.design.dtype)
    return Plan(
        positions.view(np.uint8).copy().view(positions.dtype),
        np.zeros(1, Fleet.dtype),
        np.zeros(1, np.int64),
        nothing,
    )


def design_of(ruleset: Ruleset, ship: ShipSpec) -> Any:
    design = ruleset.design.blank()
    ship.write(design)
    return design
