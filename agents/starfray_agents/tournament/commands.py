"""For each matchup, the command that plays and records a typical battle of it."""

from __future__ import annotations

import json
import os
import shlex
from typing import Any

from starfray.files.reading import is_path
from starfray_agents.captains.restricted import standing_orders
from starfray_agents.tournament.entrants import Entrant
from starfray_agents.tournament.schedule import Matchup, Schedule


def command_for(schedule: Schedule, matchup: Matchup, flipped: bool = False) -> str:
    """The first side flies red, unless it is `flipped`. A fleet with ships in tables has none."""
    contest, sides = matchup.contest, ("blue", "red") if flipped else ("red", "blue")
    ruleset, fleets = contest.ruleset, [_typed(entrant) for entrant in matchup.entrants]
    if not all(fleets):
        return ""
    words = ["starfray", "duel", ruleset.name]
    for side, fleet, captain in sorted(
        zip(sides, fleets, contest.captains, strict=True), reverse=True
    ):
        words += [f"--{side}={fleet}", f"--{side}-captain={_nearby(schedule.typed[captain.name])}"]
    if contest.forbidden:
        banned = schedule.groups[matchup.variant]
        whole = [ruleset.actions[number].name for number in contest.forbidden]
        plain = standing_orders(ruleset, banned) == contest.forbidden
        words.append(
            f"--{sides[0]}-forbid={','.join(banned if plain else whole).replace('_', '-')}"
        )
    if schedule.recipe.scenario != "duel":
        words.append(f"--scenario={_nearby(schedule.recipe.scenario)}")
    rules, usual = contest.setups[0].rules.model_dump(mode="json"), schedule.usual_rules
    for key in (key for key in rules if rules[key] != usual[key]):
        words.append(f"--rule={key.replace('_', '-')}={str(rules[key]).lower()}")
    return shlex.join([*words, "--typical", "--record", "battle.json"])


def _nearby(name: str) -> str:
    """A file by its way from here, so that a report does not tell where its maker keeps things."""
    is_file = is_path(name) or name.lower().endswith(".onnx")
    return os.path.relpath(os.path.expanduser(name)) if is_file else name  # noqa: PTH111


def _typed(entrant: Entrant) -> str:
    given: Any = entrant.given
    if all(isinstance(ship, str) and "\n" not in ship for ship in given):
        return ",".join(map(_nearby, given))
    table = entrant.ships[0].model_dump(mode="json", exclude_defaults=True)
    return json.dumps(table, indent=0) if len(given) == 1 else ""
