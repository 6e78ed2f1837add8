"""Finding a captain by its name or its file."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import starfray
from starfray.core.names import tidy_key
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, unknown
from starfray.files.reading import is_text
from starfray.runtime.pilots import pilot_names
from starfray_agents.captains.kinds import PLAYOUTS, NetworkCaptain, ScriptedCaptain, SearchCaptain
from starfray_agents.captains.protocol import Captain

SHIPPED = Path(__file__).parents[1] / "aces"
LEVELS = ("cadet", "officer", "ace")


def is_captain_file(name: str) -> bool:
    return not is_text(name) and (name.lower().endswith(".onnx") or os.sep in name)


def load_captain(
    ruleset: str,
    captain: Any = "scripted",
    seed: int | None = None,
    temperature: float | None = None,
) -> Captain:
    """A captain by its name, such as `ace`, `scripted:NAME` or `search:200`, or from its file."""
    found = starfray.ruleset(ruleset)
    if isinstance(captain, Captain):
        return captain
    name = os.fspath(captain)
    if is_captain_file(name):
        return NetworkCaptain(found, name, seed, temperature)
    kind, colon, playouts = (tidy_key(part) for part in name.partition(":"))
    if kind == "search":
        if colon and not (playouts.isdecimal() and len(playouts) < 20):
            raise StarfrayError(f"search:N takes a number of playouts, not {playouts!r}.")
        return SearchCaptain(found, int(playouts or PLAYOUTS), seed)
    if kind in LEVELS and not colon:
        return _shipped(found, kind, seed, temperature)
    try:
        return ScriptedCaptain(found, name, seed)
    except StarfrayError:
        known = [*LEVELS, *pilot_names(found), f"search:{PLAYOUTS}"]
        raise unknown("captain", name, known) from None


def ace_file(ruleset: Ruleset) -> Path:
    return SHIPPED / f"{ruleset.name}-v{ruleset.version}.onnx"


def _shipped(ruleset: Ruleset, level: str, seed: int | None, temperature: float | None) -> Captain:
    if not ace_file(ruleset).exists():
        raise StarfrayError(f"No {level} ships for {ruleset.id}. `starfray train` makes a captain.")
    captain = NetworkCaptain(ruleset, ace_file(ruleset), seed, temperature)
    captain.name = level
    if level != "ace":
        captain.tolerance = captain.manifest["tolerances"][level]
    return captain


def best_captain(ruleset: Ruleset) -> str:
    return "ace" if ace_file(ruleset).exists() else "scripted"
