"""Pilots: whoever gives orders from inside the compiled loops."""

from __future__ import annotations

from starfray.core.names import Names, tidy_key
from starfray.definition import Ruleset
from starfray.errors import unknown


class Pilot(Names):
    """A ruleset's tactic `k` is the pilot `SCRIPTED + k`."""

    CALLER = "none: the loop hands the decision back"
    RANDOM = "any legal action that does not give up"
    RECKLESS = "any legal action"
    SAFE = "the first legal action that does not give up"
    SCRIPTED = "the ruleset's first tactic"


def pilot_names(ruleset: Ruleset) -> dict[str, int]:
    """The compiled pilots, by the names that captains and opponents are given."""
    tactics = {f"scripted:{tactic.key}": Pilot.SCRIPTED + tactic for tactic in ruleset.tactics}
    return {"random": Pilot.RANDOM, "scripted": Pilot.SCRIPTED, **tactics}


def pilot_named(ruleset: Ruleset, name: str) -> int:
    """`random`, `scripted`, or a tactic with or without `scripted:` before it."""
    pilots, key = pilot_names(ruleset), tidy_key(name)
    for spelling in (key, f"scripted:{key}"):
        if spelling in pilots:
            return pilots[spelling]
    raise unknown("captain", name, pilots)
