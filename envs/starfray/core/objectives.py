"""Objectives: a side's mission, where that is more than to beat the enemy.

A ruleset that has them supplies the hook `standing`, has two endings for them, calls `judge` after
each loss and `judge_at_limit` when time is up, and shows a `Mission` in its observation.
"""

from __future__ import annotations

from starfray.core import hooks
from starfray.core.compiler import rare_rule, rule
from starfray.core.names import NOBODY, Side
from starfray.core.outcomes import NARROW_WIN, WIN, finish, rounds_left
from starfray.core.records import Record, many, seen
from starfray.core.sides import ally_number, count_in_play, number_in_side, opposing
from starfray.core.state import MAX_ROUNDS, MAX_SHIPS, BattleState, Purpose, Standing


class Mission(Record):
    """All 0 in a plain fight."""

    ours: list[float] = many(seen("1 for this side's objective."), Purpose)
    theirs: list[float] = many(seen("1 for the enemy's."), Purpose)
    wait: float = seen("Rounds until a ship may get away, up to 20.", 5)
    this_ship: float = seen("1 if an objective names this ship.")
    enemy: list[float] = many(seen("1 if one names the enemy of this number."), MAX_SHIPS)
    ally: list[float] = many(seen("1 if one names the ally of this number."), MAX_SHIPS)


@rule
def has_objectives(battle: BattleState) -> bool:
    return battle.objectives[Side.RED].kind != NOBODY or battle.objectives[Side.BLUE].kind != NOBODY


@rule
def whose_ship(kind: int, side: int) -> int:
    """The side of the ship that this side's objective is about."""
    return opposing(side) if kind in (Purpose.DESTROY, Purpose.DISABLE) else side


@rare_rule
def set_out(battle: BattleState) -> None:
    """Find the ships that the objectives name. The first time limit to come is the battle's."""
    red, blue = battle.objectives[Side.RED], battle.objectives[Side.BLUE]
    timed = (red.kind != NOBODY and red.rounds > 0) or (blue.kind != NOBODY and blue.rounds > 0)
    soonest = MAX_ROUNDS
    for side in (Side.RED, Side.BLUE):
        objective = battle.objectives[side]
        if objective.kind not in (NOBODY, Purpose.SURVIVE) and objective.ship == NOBODY:
            objective.ship = battle.first_slot[whose_ship(objective.kind, side)] + objective.berth
        if timed and objective.kind != NOBODY:
            objective.rounds = objective.rounds if objective.rounds else battle.round_limit
            soonest = min(soonest, objective.rounds)
    if timed:
        battle.round_limit = soonest


@rule
def is_named(battle: BattleState, slot: int) -> bool:
    return slot in (battle.objectives[Side.RED].ship, battle.objectives[Side.BLUE].ship)


@rule
def is_runner(battle: BattleState, slot: int) -> bool:
    if not is_named(battle, slot):
        return False
    objective = battle.objectives[battle.ships[slot].side]
    return objective.kind == Purpose.ESCAPE and objective.ship == slot


@rule
def must_wait(battle: BattleState, slot: int) -> bool:
    """Whether it is to get away, but not yet."""
    return is_runner(battle, slot) and _wait(battle, battle.ships[slot].side) > 0


@rule
def must_get_away(battle: BattleState, slot: int) -> bool:
    return is_runner(battle, slot) and _wait(battle, battle.ships[slot].side) == 0


@rule
def _wait(battle: BattleState, side: int) -> int:
    objective = battle.objectives[side]
    return max(objective.from_round - max(battle.round, 1), 0) * (objective.kind == Purpose.ESCAPE)


@rule
def plays_safe(battle: BattleState, slot: int, rounds: int = MAX_ROUNDS) -> bool:
    """For tactics: whether it wins by staying alive, and for no more than so many rounds."""
    side = battle.ships[slot].side
    if is_runner(battle, slot):
        return _wait(battle, side) <= rounds
    surviving = side != Side.NEUTRAL and battle.objectives[side].kind == Purpose.SURVIVE
    return (surviving or is_named(battle, slot)) and rounds_left(battle) < rounds


@rule
def _verdict(battle: BattleState, side: int) -> float:
    """What the side has won or lost so far. A ship that leaves, unless it may, is driven off."""
    objective = battle.objectives[side]
    if objective.ship == NOBODY:
        return 0.0
    if battle.ships[objective.ship].left:
        for_its_side = WIN if must_get_away(battle, objective.ship) else -NARROW_WIN
    else:
        worst = Standing.DISABLED if objective.kind == Purpose.DISABLE else Standing.LOST
        for_its_side = -WIN if hooks.standing(battle, objective.ship) >= worst else 0.0
    return for_its_side if whose_ship(objective.kind, side) == side else -for_its_side


@rule
def _verdict_at_limit(battle: BattleState, side: int) -> float:
    objective = battle.objectives[side]
    if objective.kind == NOBODY or battle.round < objective.rounds:
        return 0.0
    return WIN if objective.kind in (Purpose.PROTECT, Purpose.SURVIVE) else -NARROW_WIN


@rule
def _decide(battle: BattleState, red: float, blue: float, met: int, failed: int) -> None:
    """By the weightier of two verdicts that differ."""
    side = Side.RED if abs(red) > abs(blue) or red == -blue > 0 else Side.BLUE
    verdict = red if side == Side.RED else blue
    winner = side if verdict > 0 else opposing(side)
    finish(battle, winner, met if verdict > 0 else failed, abs(verdict))


@rare_rule
def judge(battle: BattleState, culprit: int, met: int, failed: int) -> None:
    """End the battle if an objective is settled. `culprit` is the side behind any blast or ram."""
    if count_in_play(battle, Side.RED) + count_in_play(battle, Side.BLUE) == 0:
        return  # and whoever took both sides down has lost, as in any fight
    red, blue = _verdict(battle, Side.RED), _verdict(battle, Side.BLUE)
    if red != blue:
        _decide(battle, red, blue, met, failed)
    elif red != 0:
        finish(battle, NOBODY if culprit == NOBODY else opposing(culprit), failed)


@rare_rule
def judge_at_limit(battle: BattleState, met: int, failed: int) -> None:
    """If both sides have held out, or neither has got through, it is left to points."""
    red, blue = _verdict_at_limit(battle, Side.RED), _verdict_at_limit(battle, Side.BLUE)
    if red != blue:
        _decide(battle, red, blue, met, failed)


@rare_rule
def see_mission(battle: BattleState, slot: int, mission: Mission) -> None:
    own = battle.ships[slot].side
    for side in (Side.RED, Side.BLUE):
        objective = battle.objectives[side]
        if objective.kind != NOBODY:
            flags = mission.ours if side == own else mission.theirs
            flags[objective.kind] = 1
        mission.wait = max(mission.wait, min(_wait(battle, side), 20))
        if objective.ship == slot:
            mission.this_ship = 1
        elif objective.ship != NOBODY and battle.ships[objective.ship].side == own:
            mission.ally[ally_number(battle, slot, objective.ship)] = 1
        elif objective.ship != NOBODY:
            mission.enemy[number_in_side(battle, objective.ship)] = 1
