"""The functions that a kit's WebAssembly module exports. docs/kits.md describes them to hosts.

A parameter that is named as one of the module's blocks is that record: see starfray/jit/wasm.py.
"""

from __future__ import annotations

from typing import Any

from starfray.core import hooks, resolver
from starfray.core.compiler import rule
from starfray.core.events import MAX_DICTATED, Table
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import whose_ship
from starfray.core.orders import is_legal as is_on_offer
from starfray.core.outcomes import is_over
from starfray.core.resolver import Fleet
from starfray.core.state import MAX_ACTIONS, MAX_SHIPS, BattleState, Purpose
from starfray.jit.machine import OBSERVATION_LIMIT, copy_record, reset
from starfray.jit.wasm import Word
from starfray.runtime.loops import Status, pilots_action
from starfray.runtime.pilots import Pilot

REFUSED = -1
ANY = 255  # in a line-up, a ship drawn from the armed roster
FLEETS = len(Side)  # in a set-up


def set_up(battle: BattleState, plan: Any, scenario: int, red: int, blue: int) -> int:
    """A line-up has a byte for each ship, which is its number plus 1. 0 leaves the scenario's."""
    own = len(plan.openings) * FLEETS  # where the fleets that are to be dealt lie
    if not 0 <= scenario < len(plan.openings):
        return REFUSED
    for side in range(FLEETS):
        copy_record(plan.fleets[own + side], plan.fleets[scenario * FLEETS + side])
    reds, blues = plan.fleets[own + Side.RED], plan.fleets[own + Side.BLUE]
    if (red and not _line_up(plan, reds, red)) or (blue and not _line_up(plan, blues, blue)):
        return REFUSED
    if blues.mirrors_red:
        copy_record(blues, reds)
        blues.mirrors_red = True
    for side in range(Side.NEUTRAL):
        objective = plan.openings[scenario].objectives[side]
        if objective.kind != NOBODY and objective.kind != Purpose.SURVIVE:
            owner = plan.fleets[own + whose_ship(objective.kind, side)]
            if objective.berth >= owner.berths:
                return REFUSED
    copy_record(battle, plan.openings[scenario])
    plan.is_set_up = True
    return 0


@rule
def _line_up(plan: Any, fleet: Fleet, line_up: int) -> bool:
    """As in `Setup`, the carriers share the slots that are left over."""
    reset(fleet)
    while fleet.berths < MAX_SHIPS and line_up >> 8 * fleet.berths & ANY:
        ship = line_up >> 8 * fleet.berths & ANY
        if ship != ANY and ship > plan.ship_count:
            return False
        fleet.first_entry[fleet.berths] = 0 if ship == ANY else ship - 1
        fleet.entry_count[fleet.berths] = plan.armed_count if ship == ANY else 1
        fleet.berths += 1
    spare, carriers = len(plan.with_room) - fleet.berths, 0
    if spare < 0 or fleet.berths == 0:
        return False
    for berth in range(fleet.berths):
        first, count = plan.with_room[spare] + fleet.first_entry[berth], fleet.entry_count[berth]
        carriers += plan.entries[first + count] - plan.entries[first] > count
    for berth in range(fleet.berths):
        fleet.first_entry[berth] += plan.with_room[spare // max(carriers, 1)]
    return True


def begin(
    battle: BattleState,
    plan: Any,
    status: Status,
    table: Table,
    table_at: int,
    dice: Word,
    randomness: Word,
) -> int:
    if not plan.is_set_up:
        return REFUSED
    battle.dice, status.randomness, plan.is_set_up = dice, randomness, False
    resolver.deal(battle, plan, len(plan.openings))
    resolver.prepare(battle)
    return _play(battle, table, table_at, NOBODY)


def step(battle: BattleState, table: Table, table_at: int, action: int) -> int:
    return _play(battle, table, table_at, action) if is_legal(battle, action) else REFUSED


def prepare(battle: BattleState) -> int:
    """For a host that builds a position itself, as `settle` is."""
    resolver.prepare(battle)
    return 0


def settle(battle: BattleState, table: Table, table_at: int) -> int:
    return _play(battle, table, table_at, NOBODY)


@rule
def _play(battle: BattleState, table: Table, table_at: int, action: int) -> int:
    table.entry_count = table.dice_rolled = table.sides_wanted = 0
    battle.table = table_at
    resolver.settle(battle, action)
    battle.table = table.faces_given = 0
    return 0


def dictate(table: Table, face: int) -> int:
    if table.faces_given == MAX_DICTATED or face < 1:
        return REFUSED
    table.faces[table.faces_given] = face
    table.faces_given += 1
    return 0


@rule
def is_legal(battle: BattleState, action: int) -> bool:
    return 0 <= action < MAX_ACTIONS and is_on_offer(battle, action)


def ship(battle: BattleState) -> int:
    return battle.task.ship


def side(battle: BattleState) -> int:
    return NOBODY if battle.task.ship == NOBODY else battle.ships[battle.task.ship].side


def red_reward(battle: BattleState) -> float:
    return battle.red_reward


def choose(battle: BattleState, plan: Any, status: Status, tactic: int) -> int:
    """What a tactic would do, or with -1 `random`."""
    if is_over(battle) or battle.task.ship == NOBODY or not NOBODY <= tactic < plan.tactic_count:
        return REFUSED
    pilot = Pilot.RANDOM if tactic == NOBODY else Pilot.SCRIPTED + tactic
    return pilots_action(battle, status, pilot)


def observe(battle: BattleState, plan: Any, view: Any, observation: Any, slot: int) -> int:
    if not 0 <= slot < battle.first_slot[Side.NEUTRAL]:
        return REFUSED
    reset(view)
    hooks.observe(battle, slot, view)
    copy_record(observation, view)
    for index in range(len(observation.values)):
        scaled = observation.values[index] * plan.per_unit[index]
        observation.values[index] = min(max(scaled, -OBSERVATION_LIMIT), OBSERVATION_LIMIT)
    return 0


EXPORTS = (
    *(set_up, begin, step, prepare, settle, dictate),
    *(is_legal, ship, side, red_reward, choose, observe),
)
