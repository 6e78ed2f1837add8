"""Finding a captain by its name or its file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import starfray
from starfray.core.names import tidy_key
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, refuse_repeats, unknown
from starfray.files.reading import is_text
from starfray.runtime.pilots import pilot_names
from starfray_agents.captains.importing import (
    PREFIX,
    imported,
    is_python,
    look_in,
    name_of,
    remembered,
)
from starfray_agents.captains.kinds import NetworkCaptain, ScriptedCaptain, SearchCaptain
from starfray_agents.captains.own import MixedCrew, PythonCaptain
from starfray_agents.captains.protocol import PLAYOUTS, Captain
from starfray_agents.captains.restricted import RestrictedCaptain, standing_orders

SHIPPED = Path(__file__).parents[1] / "aces"
CREW, REST = "crew:", "rest"
LEVELS = ("cadet", "officer", "ace")


def is_captain_file(name: str) -> bool:
    plain = not (is_text(name) or is_python(name) or _is_crew(name))
    return plain and (name.lower().endswith(".onnx") or os.sep in name)


def _is_crew(name: str) -> bool:
    return name.strip().lower().startswith(CREW)


def is_code(name: str) -> bool:
    """Whether loading this captain would import anything."""
    return is_python(name) or (_is_crew(name) and PREFIX in name.lower())


def named_if_code(given: object) -> object:
    """For a recipe's key, to which Python may give a callable or a path in place of a name."""
    if isinstance(given, os.PathLike):
        return os.fspath(given)
    return remembered(given) if callable(given) else given


def found_in(folder: Path, name: str) -> str:
    """A captain that a recipe in this folder names: its file or its module may lie beside it."""
    if is_code(name):
        look_in(folder.resolve())
    return str(folder.resolve() / Path(name).expanduser()) if is_captain_file(name) else name


def load_captain(
    ruleset: str,
    captain: Any = "scripted",
    seed: int | None = None,
    temperature: float | None = None,
    *,
    forbid: str | Iterable[str] = (),
) -> Captain:
    """A captain by its name, such as `ace` or `py:MODULE:NAME`, its file, or a callable.

    A table of stations and their captains is a mixed crew, in which `rest` flies the others.
    `forbid` names kinds of order that it is never to give, such as `ram`, `board` or `flee`.
    """
    found = starfray.ruleset(ruleset)
    forbidden = standing_orders(found, forbid) if forbid else ()
    flying = _find(found, captain, seed, temperature)
    return RestrictedCaptain(flying, forbidden) if forbidden else flying


def _find(found: Ruleset, captain: Any, seed: int | None, temperature: float | None) -> Captain:
    if isinstance(captain, Captain):
        captain._check_ruleset(found)
        return captain
    if isinstance(captain, Mapping):
        return _crew(found, captain.items(), seed, temperature)
    if callable(captain):
        return PythonCaptain.of(found, captain, name_of(captain), seed)
    if not isinstance(captain, str | os.PathLike):
        raise StarfrayError(f"A captain is a name, a file or a callable, not {captain!r:.80}.")
    name = os.fspath(captain)
    if is_python(name):
        code = imported(name)
        return code if isinstance(code, Captain) else PythonCaptain.of(found, code, name, seed)
    if _is_crew(name):
        posts = (post.rpartition("=") for post in name.strip()[len(CREW) :].split(","))
        return _crew(
            found, [(key or REST, who.strip()) for key, _, who in posts], seed, temperature
        )
    if is_captain_file(name):
        return NetworkCaptain(found, name, seed, temperature)
    kind, colon, playouts = (tidy_key(part) for part in name.partition(":"))
    if kind == "search":
        if colon and not (playouts.isdecimal() and len(playouts) < 20):
            raise StarfrayError(f"search:N takes a number of playouts, not {playouts!r}.")
        return SearchCaptain(found, int(playouts or PLAYOUTS), seed)
    if kind in LEVELS and not colon:
        return _shipped(found, kind, seed, temperature)
    if kind == "optimal" and not colon:
        from starfray_agents.captains.optimal import OptimalCaptain

        return OptimalCaptain(found, seed)
    try:
        return ScriptedCaptain(found, name, seed)
    except StarfrayError:
        known = [*LEVELS, *pilot_names(found), f"search:{PLAYOUTS}", "py:MODULE:NAME"]
        raise unknown("captain", name, known) from None


def _crew(ruleset: Ruleset, posts: Any, seed: int | None, temperature: float | None) -> Captain:
    refuse_repeats("stations", (tidy_key(str(key)) for key, _ in posts))
    named = {REST: best_captain(ruleset)} | {tidy_key(str(key)): who for key, who in posts}
    flying = {key: load_captain(ruleset.name, who, seed, temperature) for key, who in named.items()}
    rest = flying.pop(REST)
    return MixedCrew(rest, {ruleset.stations.named(k): v for k, v in flying.items()}, seed)


def ace_file(ruleset: Ruleset) -> Path:
    return SHIPPED / f"{ruleset.name}-v{ruleset.version}.onnx"


def _shipped(ruleset: Ruleset, level: str, seed: int | None, temperature: float | None) -> Captain:
    if not ace_file(ruleset).exists():
        raise StarfrayError(f"No {level} ships for {ruleset.id}. `starfray train` makes a captain.")
    captain = NetworkCaptain(ruleset, ace_file(ruleset), seed, temperature)
    captain.name = level
    if level != "ace":
        captain.become(level)
    return captain


def best_captain(ruleset: Ruleset) -> str:
    return "ace" if ace_file(ruleset).exists() else "scripted"
