"""Captains for Starfray: loading, measuring and training them. Only training needs torch."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from starfray_agents.extras import naming_extras

if TYPE_CHECKING:
    from starfray_agents.captains.advice import advise
    from starfray_agents.captains.loading import load_captain
    from starfray_agents.captains.protocol import Captain
    from starfray_agents.captains.turns import act
    from starfray_agents.matches.balance import balance
    from starfray_agents.matches.contests import duel, evaluate
    from starfray_agents.matches.gauntlet import gauntlet
    from starfray_agents.tournament.run import run_tournament
    from starfray_agents.training.export import export_captain
    from starfray_agents.training.recipe import Recipe
    from starfray_agents.training.trainer import train
    from starfray_agents.training.vec_env import make_vec_env

__all__ = [
    "Captain",
    "Recipe",
    "act",
    "advise",
    "balance",
    "duel",
    "evaluate",
    "export_captain",
    "gauntlet",
    "load_captain",
    "make_vec_env",
    "run_tournament",
    "train",
]

_LOADED_ON_USE = {
    "Captain": "captains.protocol",
    "Recipe": "training.recipe",
    "act": "captains.turns",
    "advise": "captains.advice",
    "balance": "matches.balance",
    "duel": "matches.contests",
    "evaluate": "matches.contests",
    "export_captain": "training.export",
    "gauntlet": "matches.gauntlet",
    "load_captain": "captains.loading",
    "make_vec_env": "training.vec_env",
    "run_tournament": "tournament.run",
    "train": "training.trainer",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'starfray_agents' has no attribute {name!r}")
    with naming_extras():
        return getattr(import_module(f"starfray_agents.{_LOADED_ON_USE[name]}"), name)
