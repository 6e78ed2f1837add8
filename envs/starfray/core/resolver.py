"""One battle, from decision to decision."""

from __future__ import annotations

from typing import Any, NamedTuple

from starfray.core import hooks
from starfray.core.agenda import stack_in_order, take_next
from starfray.core.compiler import rule
from starfray.core.dice import draw
from starfray.core.events import table_at
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import has_objectives, set_out
from starfray.core.orders import count_legal, first_legal, withdraw_offers
from starfray.core.outcomes import is_over
from starfray.core.records import Record, flag, many, number
from starfray.core.state import MAX_SHIPS, BattleState
from starfray.jit.machine import copy_record, reset

MAX_TASKS = 1_000_000  # between two decisions; only a fault in the rules could reach it
MAX_INDEX = 1 << 20


class Fleet(Record):
    """One side of a line-up. Each berth is filled by a draw from a run of the plan's entries."""

    berths: int = number(0, MAX_SHIPS)
    mirrors_red: bool = flag()
    first_entry: list[int] = many(number(0, MAX_INDEX), MAX_SHIPS)
    entry_count: list[int] = many(number(0, MAX_INDEX), MAX_SHIPS)


class Plan(NamedTuple):
    """The set-ups from which battles start."""

    openings: Any  # a battle for each set-up: still without ships, or a position to play on from
    fleets: Any  # three for each set-up: red, blue and neutral
    entries: Any  # entry k is designs[entries[k]:entries[k + 1]]: a ship, then its craft
    designs: Any


@rule
def start(battle: BattleState, plan: Plan, setup: int) -> None:
    """Begin a new battle, in which only the dice carry on from the old."""
    dice, table = battle.dice, battle.table
    copy_record(battle, plan.openings[setup])
    battle.dice, battle.table = dice, table
    if table:
        table_at(table).entry_count = 0
    if battle.first_slot[Side.BLUE] == 0:
        deal(battle, plan, setup)
        prepare(battle)
        settle(battle, NOBODY)


@rule
def deal(battle: BattleState, plan: Plan, setup: int) -> None:
    """Draw each side's ships. Their craft take the slots after them."""
    count = 0
    for side in range(Side.NEUTRAL + 1):
        fleet = plan.fleets[setup * (Side.NEUTRAL + 1) + side]
        first = count
        for berth in range(fleet.berths):
            entry = fleet.first_entry[berth] + draw(battle, fleet.entry_count[berth])
            if fleet.mirrors_red:
                entry = battle.ships[berth].entry
            _enlist(battle.ships[count], side, plan.designs[plan.entries[entry]], NOBODY)
            battle.ships[count].entry = entry
            count += 1
        for carrier in range(first, count):
            entry = battle.ships[carrier].entry
            for craft in range(plan.entries[entry] + 1, plan.entries[entry + 1]):
                _enlist(battle.ships[count], side, plan.designs[craft], carrier)
                count += 1
        battle.first_slot[side + 1] = count


@rule
def _enlist(ship: Any, side: int, design: Any, carrier: int) -> None:
    copy_record(ship.design, design)
    ship.side, ship.carrier, ship.in_play = side, carrier, True


@rule
def prepare(battle: BattleState) -> None:
    if has_objectives(battle):
        set_out(battle)
    hooks.prepare(battle)
    stack_in_order(battle, 0)
    reset(battle.task)


@rule
def settle(battle: BattleState, action: int) -> None:
    """Carry out `action`, if there is one, and play on to the next real choice or the end."""
    for _ in range(MAX_TASKS):
        withdraw_offers(battle)
        waiting = battle.agenda_size
        if action != NOBODY:
            hooks.obey(battle, action)
        elif battle.task.step != NOBODY:
            hooks.perform(battle)
        if is_over(battle):
            battle.agenda_size = 0
            reset(battle.task)
            return
        stack_in_order(battle, waiting)
        take_next(battle)
        action = NOBODY
        if battle.task.decision != NOBODY:
            hooks.offer_orders(battle)
            choices = count_legal(battle)
            if choices > 1:
                return
            if choices == 1:
                action = first_legal(battle)
    raise RuntimeError("The rules went round in a circle without reaching a decision.")
