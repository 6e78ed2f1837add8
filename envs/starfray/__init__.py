"""Tabletop starship combat as PettingZoo and Gymnasium environments.

Importing the package registers every environment id. It loads no rules and compiles nothing.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from starfray.errors import DiceNeeded, StarfrayError
from starfray.jit import sources  # noqa: F401 (it notes the time)
from starfray.registry import register, ruleset, rulesets, scenarios, ships

if TYPE_CHECKING:
    from starfray.adapters.aec import env
    from starfray.adapters.parallel import parallel_env
    from starfray.batch import Batch
    from starfray.battle import Battle
    from starfray.crews import CrewBatch
    from starfray.replay import Replay
    from starfray.runtime.states import state_fields

__version__ = "0.2.0"
__all__ = [
    "Batch",
    "Battle",
    "CrewBatch",
    "DiceNeeded",
    "Replay",
    "StarfrayError",
    "env",
    "parallel_env",
    "register",
    "ruleset",
    "rulesets",
    "scenarios",
    "ships",
    "state_fields",
]

_LOADED_ON_USE = {
    "Batch": "batch",
    "Battle": "battle",
    "CrewBatch": "crews",
    "Replay": "replay",
    "env": "adapters.aec",
    "parallel_env": "adapters.parallel",
    "state_fields": "runtime.states",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'starfray' has no attribute {name!r}")
    return getattr(import_module(f"starfray.{_LOADED_ON_USE[name]}"), name)
