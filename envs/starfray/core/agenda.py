"""The agenda: what happens next in a battle.

A rule cannot stop half-way to ask a player, so it writes down the rest of its work instead: `ask`
for a decision and `then` for a step. What one rule writes down happens in the order written, and
before anything that was already waiting.
"""

from __future__ import annotations

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.state import BattleState, Task
from starfray.jit.machine import copy_record


@rule
def then(
    battle: BattleState,
    step: int,
    ship: int = NOBODY,
    other: int = NOBODY,
    amount: int = 0,
    detail: int = 0,
) -> None:
    """Schedule a step, which the ruleset's `perform` will find in `battle.task`."""
    task = _add(battle, ship, other, amount, detail)
    task.step, task.decision, task.station = step, NOBODY, 0


@rule
def ask(
    battle: BattleState,
    decision: int,
    ship: int,
    station: int,
    other: int = NOBODY,
    amount: int = 0,
    detail: int = 0,
) -> None:
    """Schedule a decision. With one legal action it makes itself, and with none it is skipped."""
    task = _add(battle, ship, other, amount, detail)
    task.step, task.decision, task.station = NOBODY, decision, station


@rule
def _add(battle: BattleState, ship: int, other: int, amount: int, detail: int) -> Task:
    task = battle.agenda[battle.agenda_size]
    battle.agenda_size += 1
    task.ship, task.other, task.amount, task.detail = ship, other, amount, detail
    return task


@rule
def stack_in_order(battle: BattleState, waiting: int) -> None:
    """Turn over the tasks written since the agenda held `waiting`, so that the first is on top."""
    low, high = waiting, battle.agenda_size - 1
    while low < high:
        copy_record(battle.task, battle.agenda[low])  # the finished task's place is free to use
        copy_record(battle.agenda[low], battle.agenda[high])
        copy_record(battle.agenda[high], battle.task)
        low, high = low + 1, high - 1


@rule
def take_next(battle: BattleState) -> None:
    if battle.agenda_size == 0:
        raise RuntimeError("The agenda ran out before the battle ended.")
    battle.agenda_size -= 1
    copy_record(battle.task, battle.agenda[battle.agenda_size])


def waiting_tasks(battle: BattleState) -> list[Task]:
    """The task in hand and the rest of the agenda, in the order in which they will come."""
    return [battle.task, *battle.agenda[: battle.agenda_size][::-1]]
