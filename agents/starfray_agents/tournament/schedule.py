"""The matchups that a recipe's studies call for. A fault in it shows here, before any play."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from math import comb
from typing import Any

import starfray
from starfray.core.names import tidy_key
from starfray.errors import StarfrayError, refuse_repeats
from starfray.runtime.setups import Setup
from starfray_agents.captains.kinds import SearchCaptain
from starfray_agents.captains.protocol import Captain
from starfray_agents.captains.restricted import actions_called, usual_groups
from starfray_agents.tournament.entrants import (
    Entrant,
    captains_of,
    classes_of,
    entrants_of,
    fleets_of,
)
from starfray_agents.tournament.familiarity import unlearned
from starfray_agents.tournament.jobs import Contest
from starfray_agents.tournament.recipe import STUDIES, Tournament, overruled

MAX_MATCHUPS = 20_000


@dataclass(frozen=True)
class Matchup:
    study: str
    variant: str  # the forbidden group, the swept figure or the set of house rules
    value: Any  # of the swept figure
    entrants: tuple[Entrant, Entrant]
    contest: Contest
    unlearned: dict[str, list[str]]  # by trained captain, what is new to it here

    @property
    def ships(self) -> tuple[str, str]:
        return self.entrants[0].name, self.entrants[1].name


class Schedule:
    def __init__(self, recipe: Tournament) -> None:
        self.recipe = recipe
        self.ruleset = ruleset = starfray.ruleset(recipe.ruleset)
        self.entrants = entrants_of(ruleset, recipe)
        self.captain, self.tactics, self.typed = captains_of(ruleset, recipe)
        self.classes = self._classes_compared()
        self.setup = Setup(ruleset, recipe.scenario, rules=recipe.rules)
        self.usual_rules = Setup(ruleset, recipe.scenario).rules.model_dump(mode="json")
        self.groups = self._groups()
        studies = self._studies()
        self.matchups = [matchup for study in studies for matchup in getattr(self, f"_{study}")()]

    def _classes_compared(self) -> dict[str, list[Entrant]]:
        """Unless the study is asked for, it is made only of a whole roster."""
        classes, asked = classes_of(self.entrants), len(set(self.recipe.studies)) < len(STUDIES)
        whole = self.ruleset.armed_roster.keys() <= {entrant.name for entrant in self.entrants}
        wanted = "classes" in self.recipe.studies and (asked or whole)
        return classes if wanted and len(classes) > 1 else {}

    def _groups(self) -> dict[str, list[str]]:
        asked, searching = self.recipe.forbid, isinstance(self.captain, SearchCaptain)
        if asked and searching:
            raise StarfrayError(
                "Orders cannot be forbidden to search, whose playouts use them all."
            )
        return asked or {} if asked is not None or searching else usual_groups(self.ruleset)

    def _studies(self) -> list[str]:
        recipe, entrants = self.recipe, len(self.entrants)
        sizes = {
            "ships": comb(entrants, 2),
            "tactics": entrants * comb(len(self.tactics), 2),
            "classes": len(self.classes) ** 2 * len(self.tactics),
            "worth": entrants * len(self.groups),
            "sweeps": sum(len(sweep.values) for sweep in recipe.sweeps),
            "house_rules": comb(entrants, 2) * len(recipe.house_rules),
        }
        wanted = {study for study in recipe.studies if sizes[study]}
        if recipe.house_rules and "house_rules" in recipe.studies and entrants < 2:
            raise StarfrayError("House rules are compared over two or more ships.")
        if wanted & {"house_rules", "classes"}:
            wanted.add("ships")  # which they are read against
        total = sum(sizes[study] for study in wanted)
        if total == 0:
            raise StarfrayError("There is nothing to play: enter more ships, tactics or studies.")
        if total > MAX_MATCHUPS:
            raise StarfrayError(
                f"A tournament has at most {MAX_MATCHUPS:,} matchups, not {total:,}."
            )
        return [study for study in STUDIES if study in wanted]

    def _ships(self) -> Iterator[Matchup]:
        for one, other in combinations(self.entrants, 2):
            yield self._matchup("ships", one, other)

    def _tactics(self) -> Iterator[Matchup]:
        for entrant in self.entrants:
            for captains in combinations(self.tactics, 2):
                yield self._matchup("tactics", entrant, entrant, captains=captains)

    def _classes(self) -> Iterator[Matchup]:
        """Each battle draws a ship from each class."""
        pools = [
            Entrant(name, ([member.ships[0] for member in members],))
            for name, members in self.classes.items()
        ]
        for one, other, tactic in product(pools, pools, self.tactics):
            yield self._matchup("classes", one, other, captains=(tactic, self.captain))

    def _worth(self) -> Iterator[Matchup]:
        for group, names in self.groups.items():
            forbidden = actions_called(self.ruleset, names)
            for entrant in self.entrants:
                yield self._matchup("worth", entrant, entrant, group, forbidden=forbidden)

    def _sweeps(self) -> Iterator[Matchup]:
        fleets = {tidy_key(fleet.name): fleet for fleet in fleets_of(self.ruleset, self.recipe)}
        titles = []
        for sweep in self.recipe.sweeps:
            ship = Entrant.ship(self.ruleset, sweep.ship)
            fleet = fleets.get(tidy_key(str(sweep.against)))
            enemy = fleet or Entrant.ship(self.ruleset, sweep.against)
            figure = ".".join(map(tidy_key, sweep.figure.split(".")))
            titles.append(f"{figure} of {ship.name} against {enemy.name}")
            for value in dict.fromkeys(sweep.values):
                yield self._matchup("sweeps", ship.altered(figure, value), enemy, figure, value)
        refuse_repeats("sweeps", titles)

    def _house_rules(self) -> Iterator[Matchup]:
        for name, changes in self.recipe.house_rules.items():
            self.ruleset.house_rules.parse(changes, f"house_rules.{name}")
            for one, other in combinations(self.entrants, 2):
                yield self._matchup("house_rules", one, other, name, changes=changes)

    def _matchup(
        self,
        study: str,
        one: Entrant,
        other: Entrant,
        variant: str = "",
        value: Any = "",
        *,
        captains: tuple[Captain, Captain] | None = None,
        forbidden: tuple[int, ...] = (),
        changes: dict[str, Any] | None = None,
    ) -> Matchup:
        scenario, rules = self.recipe.scenario, overruled(self.recipe.rules, changes or {})
        setups = (
            Setup(self.ruleset, scenario, one.ships, other.ships, rules),
            Setup(self.ruleset, scenario, other.ships, one.ships, rules),
        )
        contest = Contest(setups, captains or (self.captain, self.captain), forbidden)
        news = {
            captain.name: found
            for captain in contest.captains
            if (found := unlearned(captain, setups[0], scenario, bool(forbidden)))
        }
        return Matchup(study, variant, value, (one, other), contest, news)
