"""The rules that a ruleset supplies. The core calls them and does everything else."""

from __future__ import annotations

from typing import Any

from starfray.core.compiler import hook, hook_apart, rule
from starfray.core.state import BattleState, Standing


@hook
def prepare(battle: BattleState) -> None:
    """Make the ships ready from their designs, and schedule the first step. Rolls no dice."""
    raise NotImplementedError


@hook_apart
def perform(battle: BattleState) -> None:
    """Take the step in `battle.task`."""
    raise NotImplementedError


@hook_apart
def offer_orders(battle: BattleState) -> None:
    """Offer the legal actions for the decision in `battle.task`. Changes nothing else."""
    raise NotImplementedError


@hook
def obey(battle: BattleState, action: int) -> None:
    """Carry out a legal action, as the answer to the decision in `battle.task`."""
    raise NotImplementedError


@hook_apart
def observe(battle: BattleState, ship: int, view: Any) -> None:
    """Write what `ship` knows into the zeroed `view`: for any ship of either side, at any time."""
    raise NotImplementedError


@hook
def strength(battle: BattleState, side: int) -> float:
    """The share of its starting strength that a side has left, from 0 to 1."""
    raise NotImplementedError


@hook_apart
def tactic(battle: BattleState, which: int, randomness: int) -> int:
    """A tactic's legal action. `randomness` is for `dice.below`: the real dice are barred."""
    raise NotImplementedError


@hook
def redraw_hidden(battle: BattleState, side: int) -> None:
    """Replace all that `side` cannot know with other values that could be true, using `draw`.

    The side's observations and legal actions must not change.
    """
    raise NotImplementedError


@hook
def standing(battle: BattleState, ship: int) -> int:
    """A `Standing`, by which objectives are judged."""
    raise NotImplementedError


@rule
def fights_until_lost(battle: BattleState, ship: int) -> int:
    """`standing` for a game in which no ship stays in play once it is disabled."""
    return Standing.FIGHTING if battle.ships[ship].in_play else Standing.LOST


@rule
def nothing_hidden(battle: BattleState, side: int) -> None:
    """`redraw_hidden` for a game that is played in the open."""
