"""What a pilot who is running the gates can tell of each move before choosing it."""

import math
from typing import Any

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.records import Record, many, part, seen
from starfray.d6.actions import Order
from starfray.d6.rules.endings import course_left, still_to_run
from starfray.d6.rules.geometry import (
    bearing,
    distance,
    passes,
    room_ahead,
    run_end,
    turn_toward,
    turned,
)
from starfray.d6.rules.movement import MINOR_COLLISION, SPIN
from starfray.d6.rules.piloting import speeds_allowed, turn_for
from starfray.d6.rules.systems import full_move, shortest_move
from starfray.d6.rules.terrain import gate_count, terrain_along, worst_zone
from starfray.d6.state import Battle, Ship
from starfray.d6.tactics.flight_plans import best_course, best_length, worth_in_run
from starfray.d6.tactics.odds import move_chance
from starfray.d6.vocabulary import Decision, Speed, Tactic, Turn

COURSES = (int(Order.TO_GATE), *range(Order.STRAIGHT, Order.TURN + Turn.RIGHT_90 + 1))
NOT_ON_OFFER = 2.0
JUDGE = int(Tactic.VETERAN)  # whose weighing of risk against ground gained gives a move its cost
CUTS = (0, 1, 2, 3, 4, 6, 8, 12)
ACROSS = 156  # units from corner to corner of the largest built-in field
MOST_LAG = 24  # at Space 1: two all-out moves apart, and the width of the jump point


class Prospect(Record):
    spin: float = seen(
        "With a gate ahead: the chance that a move ends in a spin, or worse. `speed` has the move"
        " toward the gate at each speed. `move` has, at the present speed, the moves toward the"
        " gate, straight on, and 20, 45 and 90 degrees left and right; or, once the course is set,"
        f" that move cut short by {', '.join(map(str, CUTS))} units.",
        0.2,
        1,
    )
    crash: float = seen("The chance of hitting an obstacle.", 0.1, 1)
    lag: float = seen(
        "Space scores by which it ends farther from the finish than the best of its kind; or 2"
        " if it is not on offer.",
        0.5,
        MOST_LAG,
    )
    onward: float = seen(
        "The chance of a spin in the slowest, shortest move that can follow.", 0.2, 1
    )
    cost: float = seen(
        "Rounds that it loses to the best of its kind, as the `veteran` tactic weighs its risks,"
        " up to 1; or 1 if it is not on offer.",
        0.2,
        1,
    )


class Outlook(Record):
    gate_range: float = seen("With a gate ahead: the distance to it, in Space scores.", 2, ACROSS)
    gate_turn: float = seen("The size of the turn that would face it.", 45, 180)
    race_lead: float = seen(
        "Space scores by which the nearest enemy is farther from the finish.", 2, 2 * ACROSS
    )
    speed: list[Prospect] = many(part(Prospect), Speed)
    move: list[Prospect] = many(part(Prospect), len(COURSES))


@rule
def see_outlook(battle: Battle, slot: int, rival: Ship, outlook: Outlook) -> None:
    ship, decision = battle.ships[slot], battle.task.decision
    pace, gate = max(ship.design.space, 1), battle.gates[ship.gates_passed]
    direct = turn_toward(ship, gate)
    outlook.gate_range, outlook.gate_turn = distance(ship.x, ship.y, gate) / pace, abs(direct)
    outlook.race_lead = (still_to_run(battle, rival) - still_to_run(battle, ship)) / pace
    if decision == Decision.SPEED:
        for speed in speeds_allowed(ship):
            _foresee(battle, slot, speed, direct, full_move(ship, speed), outlook.speed[speed])
            if speed != Speed.STOPPED:
                outlook.speed[speed].cost = -best_course(battle, slot, JUDGE, speed)[1]
        _compare(outlook.speed)
    if decision in (Decision.SPEED, Decision.ACT):
        length = full_move(ship, ship.speed)
        for index in range(len(COURSES)):
            turn = turn_for(battle, slot, COURSES[index], ship.x, ship.y, ship.heading)
            _foresee(battle, slot, ship.speed, turn, length, outlook.move[index])
            outlook.move[index].cost = -best_length(battle, slot, JUDGE, ship.speed, turn)[1]
        _compare(outlook.move)
    elif decision == Decision.LENGTH:
        for index in range(len(CUTS)):
            length = battle.move.length - CUTS[index]
            if length >= shortest_move(ship, ship.speed):
                _foresee(battle, slot, ship.speed, battle.move.turn, length, outlook.move[index])
                worth = worth_in_run(battle, slot, JUDGE, ship.speed, battle.move.turn, length)
                outlook.move[index].cost = -worth
        _compare(outlook.move)


@rule
def _compare(prospects: Any) -> None:
    """`_foresee` leaves in `lag` the whole course that is left, plus 1 to mark it as on offer."""
    least, cheapest = math.inf, math.inf
    for index in range(len(prospects)):
        if prospects[index].lag:
            least = min(least, prospects[index].lag)
        if prospects[index].cost:
            cheapest = min(cheapest, prospects[index].cost)
    for index in range(len(prospects)):
        cost = prospects[index].cost
        prospects[index].cost = min(cost - cheapest, 1) if cost else 1
        prospects[index].lag = (
            prospects[index].lag - least if prospects[index].lag else NOT_ON_OFFER
        )


@rule
def _foresee(
    battle: Battle, slot: int, speed: int, turn: int, length: int, ahead: Prospect
) -> None:
    ship = battle.ships[slot]
    heading, gate = turned(ship.heading, turn), battle.gates[ship.gates_passed]
    length = room_ahead(battle, ship, heading, length)
    terrain = terrain_along(battle, slot, ship.x, ship.y, heading, length)
    ahead.spin = 1 - move_chance(battle, ship, terrain, speed, abs(turn), 0, SPIN - 1)
    if worst_zone(battle, ship.x, ship.y, heading, length, True) != NOBODY:
        ahead.crash = 1 - move_chance(
            battle, ship, terrain, speed, abs(turn), 0, MINOR_COLLISION - 1
        )
    x, y = run_end(battle, ship, heading, length)
    passed = ship.gates_passed + passes(ship.x, ship.y, heading, length, gate, gate.radius)
    ahead.lag = 1 + course_left(battle, x, y, passed) / max(ship.design.space, 1)
    if passed < gate_count(battle):
        onward, slower = (
            bearing(x, y, heading, battle.gates[passed]),
            max(speed - 1, Speed.CAUTIOUS),
        )
        beyond = terrain_along(
            battle, slot, x, y, turned(heading, onward), shortest_move(ship, slower)
        )
        ahead.onward = 1 - move_chance(battle, ship, beyond, slower, abs(onward), 0, SPIN - 1)
