"""The registered rulesets, and their PettingZoo and Gymnasium ids."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING

import gymnasium
import pettingzoo

from starfray.errors import StarfrayError, unknown

if TYPE_CHECKING:
    from starfray.definition import Ruleset

_ENTRY_POINTS: dict[str, str] = {}


def register(name: str, entry_point: str, version: int = 0) -> None:
    """Add the Ruleset at `entry_point` (`module:NAME`), which is imported only when it is used."""
    if name in _ENTRY_POINTS:
        raise StarfrayError(f"A ruleset called {name!r} is registered already.")
    _ENTRY_POINTS[name] = entry_point
    adapters, arguments = "starfray.adapters", {"ruleset": name}
    versioned = f"starfray/{name}-v{version}"
    pettingzoo.register("aec", versioned, f"{adapters}.aec:env", kwargs=arguments)
    pettingzoo.register(
        "parallel", versioned, f"{adapters}.parallel:parallel_env", kwargs=arguments
    )
    gymnasium.register(
        gymnasium_id(name, version),
        entry_point=f"{adapters}.single:SingleEnv",
        vector_entry_point=f"{adapters}.vector:VectorEnv",
        kwargs=arguments,
    )


def gymnasium_id(name: str, version: int) -> str:
    return f"starfray/{name.capitalize()}-v{version}"


def rulesets() -> tuple[str, ...]:
    """The names of the registered rulesets."""
    return tuple(_ENTRY_POINTS)


def ruleset(name: str) -> Ruleset:
    """A ruleset's definition: its action table, observation fields, roster and scenarios."""
    key = str(name).strip().lower()
    if key not in _ENTRY_POINTS:
        raise unknown("ruleset", name, _ENTRY_POINTS)
    return resolve_name(_ENTRY_POINTS[key])


def ships(name: str) -> tuple[str, ...]:
    """The ids in a ruleset's roster."""
    return tuple(ruleset(name).roster)


def scenarios(name: str) -> tuple[str, ...]:
    """The ids of a ruleset's built-in scenarios."""
    return tuple(ruleset(name).scenarios)


register("trek", "starfray.trek:RULESET")
register("drifters", "starfray.drifters:RULESET")
register("d6", "starfray.d6:RULESET")
register("d20", "starfray.d20:RULESET")
