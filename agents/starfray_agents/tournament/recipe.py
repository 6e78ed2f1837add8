"""Tournament recipes."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

import starfray
from starfray.core.names import tidy_key
from starfray.core.state import MAX_SHIPS
from starfray.errors import unknown
from starfray.files.reading import FilePath, is_path, read_table
from starfray.files.specs import Name, Spec, Whole
from starfray.runtime.seeds import MAX_SEED
from starfray_agents.captains.loading import found_in, named_if_code

STUDIES = ("ships", "tactics", "classes", "worth", "sweeps", "house_rules")
MAX_BATTLES = 10**8
MAX_ENTRANTS = 40
MAX_TACTICS = 24
MAX_VARIANTS = 32  # of each kind: groups of orders, sweeps, sets of house rules
MAX_VALUES = 64


def _listed(given: object) -> object:
    return given if isinstance(given, list | tuple) else [given]


def _typed(given: object) -> object:
    given = os.fspath(given) if isinstance(given, os.PathLike) else given
    return given.strip() if isinstance(given, str) else given


def _study(typed: str) -> str:
    if tidy_key(typed) not in STUDIES:
        raise unknown("study", typed, STUDIES)
    return tidy_key(typed)


OneOrMore = BeforeValidator(_listed)
Text = Annotated[str, BeforeValidator(_typed)]
Flying = Annotated[Text, BeforeValidator(named_if_code)]
Ship = Annotated[Any, BeforeValidator(_typed)]
Fleet = Annotated[list[Ship], OneOrMore, Field(min_length=1, max_length=MAX_SHIPS)]
Orders = Annotated[list[Annotated[str, AfterValidator(tidy_key)]], OneOrMore, Field(min_length=1)]
Study = Annotated[str, AfterValidator(_study)]


class Sweep(Spec):
    ship: Ship = Field(description="The ship to alter: an id or a file.")
    figure: Name = Field(description="A key of its ship file, such as `weapons.0.damage`.")
    values: list[Whole | float | Name] = Field(
        min_length=2, max_length=MAX_VALUES, description="The values to try, in order."
    )
    against: Ship = Field(description="A ship, or the name of one of `fleets`.")


class Tournament(Spec):
    ruleset: str = Field(description="The ruleset's name.")
    battles: Whole = Field(
        1000, ge=1, le=MAX_BATTLES, description="In each matchup. An odd number is rounded up."
    )
    seed: Whole = Field(0, ge=0, le=MAX_SEED, description="It fixes every result.")
    studies: Annotated[list[Study], OneOrMore] = Field(
        list(STUDIES),
        description="Which to make. Left out, all, but `classes` only for a whole roster.",
    )
    scenario: Text = Field("duel", description="An id or a file. Left out, `duel`.")
    rules: dict[str, Any] = Field({}, description="House rules for every battle.")

    ships: Annotated[list[Ship], OneOrMore] | None = Field(
        None,
        max_length=MAX_ENTRANTS,
        description="Ids or files. `any` is the armed roster, which is the default with no fleets.",
    )
    fleets: dict[Name, Fleet] = Field(
        {}, max_length=MAX_ENTRANTS, description="By name, lists of ships that enter as one."
    )
    captain: Flying = Field(
        "scripted", description="Who flies both sides, except in `tactics`. Left out, `scripted`."
    )
    tactics: Annotated[list[Flying], OneOrMore] | None = Field(
        None,
        max_length=MAX_TACTICS,
        description="The captains who meet in each ship. Left out, each tactic and `captain`.",
    )
    forbid: dict[Name, Orders] | None = Field(
        None,
        max_length=MAX_VARIANTS,
        description="By name, groups of orders or actions. Left out, the ruleset's usual groups.",
    )
    sweeps: Annotated[list[Sweep], OneOrMore] = Field(
        [], max_length=MAX_VARIANTS, description="A table for each."
    )
    house_rules: dict[Name, dict[str, Any]] = Field(
        {}, max_length=MAX_VARIANTS, description="By name, changes to `rules` to compare."
    )

    @field_validator("ruleset")
    @classmethod
    def _is_registered(cls, name: str) -> str:
        return starfray.ruleset(name).name

    @field_validator("battles")
    @classmethod
    def _in_pairs(cls, battles: int) -> int:
        return battles + battles % 2

    @classmethod
    def find(cls, ruleset_or_file: FilePath, **changes: Any) -> Self:
        """A ruleset's default recipe, or the one in a file, with any changes that are not None."""
        if is_path(ruleset_or_file):
            recipe = cls.parse(read_table(ruleset_or_file), ruleset_or_file)
            table = recipe._rooted(Path(ruleset_or_file).expanduser().parent)
        else:
            table = {"ruleset": starfray.ruleset(str(ruleset_or_file)).name}
        changes = {key: value for key, value in changes.items() if value is not None}
        if isinstance(changes.get("rules"), dict):
            changes["rules"] = overruled(table.get("rules", {}), changes["rules"])
        return cls.parse(table | changes, "tournament")

    def _rooted(self, folder: Path) -> dict[str, Any]:
        """The recipe's keys, with the files that it names found beside it."""

        def beside(name: Any) -> Any:
            is_file = isinstance(name, str) and is_path(name)
            if not is_file or name in self.fleets:
                return name
            return str(folder.resolve() / Path(name).expanduser())

        def each_beside(names: list[Any] | None) -> list[Any] | None:
            return names and [beside(name) for name in names]

        return self.model_dump() | {
            "scenario": beside(self.scenario),
            "captain": found_in(folder, self.captain),
            "ships": each_beside(self.ships),
            "tactics": self.tactics and [found_in(folder, name) for name in self.tactics],
            "fleets": {name: each_beside(ships) for name, ships in self.fleets.items()},
            "sweeps": [
                sweep.model_dump() | {"ship": beside(sweep.ship), "against": beside(sweep.against)}
                for sweep in self.sweeps
            ],
        }


def overruled(rules: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """House rules with some changed, however each key was spelt."""
    changed = {tidy_key(str(key)) for key in changes}
    return {key: value for key, value in rules.items() if tidy_key(key) not in changed} | changes
