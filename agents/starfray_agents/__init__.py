"""Captains for Starfray: loading, measuring and training them. Only training needs torch."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from starfray_agents.advice import advise
    from starfray_agents.arena import duel, evaluate
    from starfray_agents.captains import Captain, load_captain
    from starfray_agents.tournament.run import run_tournament
    from starfray_agents.training.vec_env import make_vec_env

__all__ = [
    "Captain",
    "advise",
    "duel",
    "evaluate",
    "load_captain",
    "make_vec_env",
    "run_tournament",
]

_LOADED_ON_USE = {
    "Captain": "captains",
    "advise": "advice",
    "duel": "arena",
    "evaluate": "arena",
    "load_captain": "captains",
    "make_vec_env": "training.vec_env",
    "run_tournament": "tournament.run",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'starfray_agents' has no attribute {name!r}")
    return getattr(import_module(f"starfray_agents.{_LOADED_ON_USE[name]}"), name)
