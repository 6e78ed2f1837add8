"""Rounds, and how battles end."""

from __future__ import annotations

from starfray.core import hooks
from starfray.core.compiler import rule
from starfray.core.events import END, ROUND, emit
from starfray.core.names import NOBODY, Side
from starfray.core.sides import opposing
from starfray.core.state import BattleState

WIN = 1.0
NARROW_WIN = 0.5  # on points, or over a side that left a fight it was meant to hold
ROUND_LIMIT = 0  # the first of every ruleset's endings


@rule
def is_over(battle: BattleState) -> bool:
    return battle.ending != NOBODY


@rule
def finish(battle: BattleState, winner: int, ending: int, reward: float = WIN) -> None:
    """End the battle, unless it has ended already. With NOBODY as the winner it is a draw."""
    if is_over(battle):
        return
    battle.ending = ending
    if winner != NOBODY:
        battle.red_reward = reward if winner == Side.RED else -reward
    emit(battle, END, NOBODY, NOBODY, winner, ending)


@rule
def blame(battle: BattleState, ship: int) -> None:
    """Hold this ship's side to account for the blast or ram that follows. NOBODY clears it."""
    battle.culprit = NOBODY if ship == NOBODY else battle.ships[ship].side


@rule
def finish_if_beaten(battle: BattleState, red: int, blue: int, ending: int, withdrew: bool) -> None:
    """End the battle unless both sides have ships left to fight with: `red` and `blue` of them.

    If neither has, the side to blame loses: a draw would pay a beaten side to take both down.
    """
    if red == blue == 0 and Side.RED <= battle.culprit <= Side.BLUE:
        finish(battle, opposing(battle.culprit), ending)
    elif red == 0 or blue == 0:
        winner = Side.RED if red else Side.BLUE if blue else NOBODY
        finish(battle, winner, ending, NARROW_WIN if withdrew else WIN)


@rule
def lead(battle: BattleState, side: int) -> float:
    """A side's share of its starting strength, less its enemy's."""
    return hooks.strength(battle, side) - hooks.strength(battle, opposing(side))


@rule
def leader(battle: BattleState) -> int:
    """The side with more of its starting strength left, or NOBODY."""
    red_lead = lead(battle, Side.RED)
    return NOBODY if red_lead == 0 else Side.RED if red_lead > 0 else Side.BLUE


@rule
def finish_on_points(battle: BattleState) -> None:
    finish(battle, leader(battle), ROUND_LIMIT, NARROW_WIN)


@rule
def rounds_left(battle: BattleState) -> int:
    return battle.round_limit - battle.round


@rule
def out_of_rounds(battle: BattleState) -> bool:
    return battle.round >= battle.round_limit


@rule
def begin_round(battle: BattleState) -> None:
    battle.round += 1
    emit(battle, ROUND, NOBODY, NOBODY, battle.round)
