"""How the scripted pilots fly: each tries a handful of moves and takes the one worth most."""

import math

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import has_objectives, is_named, must_get_away, plays_safe
from starfray.core.sides import enemy_slots, number_in_side
from starfray.d6.actions import Order
from starfray.d6.rules.contacts import is_tracked
from starfray.d6.rules.difficulty import maneuver_modifier
from starfray.d6.rules.endings import course_left
from starfray.d6.rules.geometry import (
    bearing,
    distance,
    passes,
    range_to,
    room_ahead,
    run_end,
    turn_between,
    turned,
)
from starfray.d6.rules.mounts import guns_in_arc
from starfray.d6.rules.movement import MINOR_COLLISION, SLIP, SPIN
from starfray.d6.rules.piloting import may_fly, speeds_allowed, turn_for
from starfray.d6.rules.systems import full_move, pilot_has_guns, shortest_move, working_guns
from starfray.d6.rules.terrain import gate_count, has_gate_ahead, terrain_along, worst_zone
from starfray.d6.state import Battle, Ship
from starfray.d6.tactics.odds import move_chance
from starfray.d6.vocabulary import Arc, Goal, Kind, Mount, Scale, Speed, Turn

# For each tactic.
CAUTION = (0.7, 0.5, 1.8, 0.4)  # the weight that it gives to a move's risks
STAND_OFF = (0.1, 0.1, 0.95, 0.15)  # its favourite range, as a share of its guns' reach
STEALTH = (0.3, 0.0, 0.2, 0.8)  # the worth of being out of the enemy's front arc
PATIENCE = (1.1, 0.0, 0.0, 0.0)  # its dislike of spending the pilot's action under fire

# Where it looks for an undetected enemy, in shares of the field ahead of its starting line.
BEAT_X = (0.0, 0.3, 0.35, -0.35, -0.35, 0.35)
BEAT_Y = (0.0, 0.1, 0.3, 0.3, -0.3, -0.3)
ROUNDS_A_LEG = 5
NAMED_NEARNESS = 200  # units, for a ship that an objective names
ROUNDS_TO_RUN = 4  # for any longer the field is too small, and a ship does better to fight
CRAMPED = 0.5  # the cost of being stopped by the field's edge

WORST = -1e9


@rule
def quarry(battle: Battle, slot: int) -> int:
    """The nearest detected enemy, with a liking for damaged ones and for its own scale."""
    ship, best, least = battle.ships[slot], NOBODY, 1 << 30
    for other in enemy_slots(battle, slot):
        there = battle.ships[other]
        cost = range_to(ship, there) - 3 * there.condition
        cost += 40 * (there.design.scale != ship.design.scale)
        cost -= NAMED_NEARNESS * is_named(battle, other)
        if is_tracked(there) and cost < least:
            best, least = other, cost
    return best


@rule
def is_hunting(battle: Battle, slot: int) -> bool:
    """Whether an objective has put time on the side of its quarry."""
    target = quarry(battle, slot) if has_objectives(battle) else NOBODY
    return target != NOBODY and plays_safe(battle, target, 2 * ROUNDS_TO_RUN)


@rule
def is_pressed(battle: Battle, slot: int) -> bool:
    return battle.goal != Goal.FIGHT or is_hunting(battle, slot)


@rule
def _faces_forward(ship: Ship, weapon: int) -> bool:
    """Whether it has guns that bear ahead and are not in full turrets."""
    guns = ship.batteries[weapon].guns
    return guns_in_arc(ship.design.weapons[weapon], guns, Arc.FRONT) > guns[Mount.TURRET]


@rule
def _armament(ship: Ship) -> tuple[int, bool]:
    """The reach of the ship's main weapon, and whether most of its guns face forward."""
    for missiles_too in (False, True):
        for weapon in range(ship.design.weapon_count):
            gun = ship.design.weapons[weapon]
            if working_guns(ship, weapon) > 0 and (missiles_too or gun.kind == Kind.LASER):
                return gun.long, _faces_forward(ship, weapon)
    return 0, True


@rule
def _risk(
    battle: Battle,
    slot: int,
    x: float,
    y: float,
    heading: int,
    length: int,
    speed: int,
    degrees: int,
) -> float:
    """The expected cost of a run's failing, in rounds."""
    ship = battle.ships[slot]
    terrain = terrain_along(battle, slot, x, y, heading, length)
    # A fighter expects to declare a shot as well.
    added = int(not (ship.this_round.speed_chosen or battle.ceasefire or speed == Speed.ALL_OUT))
    risk = 0.15 * (1 - move_chance(battle, ship, terrain, speed, degrees, added, 0))
    if risk == 0:
        return 0.0
    risk += 0.6 * (1 - move_chance(battle, ship, terrain, speed, degrees, added, SLIP - 1))
    risk += 2.0 * (1 - move_chance(battle, ship, terrain, speed, degrees, added, SPIN - 1))
    if worst_zone(battle, x, y, heading, length, True) != NOBODY:
        safe = move_chance(battle, ship, terrain, speed, degrees, added, MINOR_COLLISION - 1)
        risk += 1.5 * speed * (1 - safe)
    return risk


@rule
def worth_in_run(
    battle: Battle, slot: int, style: int, speed: int, turn: int, length: int
) -> float:
    """In rounds gained. The next move counts too, since a ship sheds speed slowly."""
    ship = battle.ships[slot]
    heading, passed = turned(ship.heading, turn), ship.gates_passed
    length = room_ahead(battle, ship, heading, length)
    x, y = run_end(battle, ship, heading, length)
    risk = _risk(battle, slot, ship.x, ship.y, heading, length, speed, abs(turn))
    gate = battle.gates[passed]
    passed += passes(ship.x, ship.y, heading, length, gate, gate.radius)
    if passed < gate_count(battle):
        onward = bearing(x, y, heading, battle.gates[passed])
        slower = max(speed - 1, Speed.CAUTIOUS)
        least = shortest_move(ship, slower)
        risk += 0.7 * _risk(battle, slot, x, y, turned(heading, onward), least, slower, abs(onward))
    pace = 2.0 * max(ship.design.space, 1)
    gained = 0.3 * passed + 0.1 * speed - course_left(battle, x, y, passed) / pace
    return gained - CAUTION[style] * risk


@rule
def _worth_in_search(
    battle: Battle, slot: int, style: int, speed: int, turn: int, length: int
) -> float:
    """Wingmen beat opposite flanks, at a pace that leaves the pilot a hand for the sensors."""
    ship, leg = battle.ships[slot], battle.round // ROUNDS_A_LEG % len(BEAT_X)
    way = 1 if ship.side == Side.RED else -1
    flank = way if number_in_side(battle, slot) % 2 else -way
    heading = turned(ship.heading, turn)
    x, y = run_end(battle, ship, heading, length)
    across, down = way * BEAT_X[leg] * battle.width - x, flank * BEAT_Y[leg] * battle.height - y
    worth = -0.02 * math.sqrt(across * across + down * down) - 0.5 * max(speed - Speed.CRUISING, 0)
    return worth - CAUTION[style] * _risk(
        battle, slot, ship.x, ship.y, heading, length, speed, abs(turn)
    )


@rule
def _worth_in_fight(
    battle: Battle, slot: int, style: int, speed: int, turn: int, length: int, final_turn: int
) -> float:
    """In rounds of fire gained."""
    ship, other = battle.ships[slot], battle.ships[quarry(battle, slot)]
    heading = turned(ship.heading, turn)
    x, y = run_end(battle, ship, heading, length)
    reach, forward = _armament(ship)
    gap, off_nose = distance(x, y, other), abs(bearing(x, y, turned(heading, final_turn), other))
    worth = -0.02 * abs(gap - STAND_OFF[style] * reach) - 0.002 * off_nose
    if gap <= max(reach, 3):
        worth += 0.5 + 0.5 * (off_nose <= 45 or not forward) * (1 if reach else 0.2)
        aspect = turn_between(other.heading, turned(bearing(x, y, 0, other), 180))
        unseen = gap > 0 and abs(aspect) > 50  # on the very spot, each is dead ahead of the other
        worth += STEALTH[style] * unseen * (other.design.scale == Scale.STARFIGHTER)
    elif is_pressed(battle, slot):
        worth -= 0.03 * gap
    if plays_safe(battle, slot, ROUNDS_TO_RUN) and not must_get_away(battle, slot):
        worth = 0.03 * gap
    degrees = abs(turn) + abs(final_turn)
    if range_to(ship, other) <= reach + length + other.design.space:
        # Any move but a plain, cautious one costs a die, and all-out forbids shots and dodges.
        costly = speed > Speed.CAUTIOUS or maneuver_modifier(degrees) > 0
        worth -= 1.5 if speed == Speed.ALL_OUT else 0.35 * costly
        # It also costs an idle pilot the full dodge, and a fighter that closes in the first shot.
        closing = gap <= reach < range_to(ship, other)
        patient = costly and (closing or not pilot_has_guns(ship))
        worth -= PATIENCE[style] * (patient and not is_hunting(battle, slot))
    worth -= 0.1 * max(speed - Speed.CRUISING, 0) * (not is_pressed(battle, slot))
    return worth - CAUTION[style] * _risk(
        battle, slot, ship.x, ship.y, heading, length, speed, degrees
    )


@rule
def _final_turn(
    battle: Battle, slot: int, style: int, speed: int, turn: int, length: int
) -> tuple[int, float]:
    """The best last turn for a move, and the move's worth with it."""
    ship = battle.ships[slot]
    if not may_fly(battle, slot, turn, length, 0):
        return Order.PASS, WORST
    if has_gate_ahead(battle, ship):
        return Order.PASS, worth_in_run(battle, slot, style, speed, turn, length)
    heading, target = turned(ship.heading, turn), quarry(battle, slot)
    room = room_ahead(battle, ship, heading, length)
    cost = CRAMPED * (room < shortest_move(ship, speed))
    if target == NOBODY:
        return Order.PASS, _worth_in_search(battle, slot, style, speed, turn, room) - cost
    best, most = int(Order.PASS), _worth_in_fight(battle, slot, style, speed, turn, room, 0)
    x, y = run_end(battle, ship, heading, length)
    facing = bearing(x, y, heading, battle.ships[target])
    if facing == 0:
        return best, most - cost
    part = Order.TURN + (Turn.LEFT_90 if abs(facing) > 90 else Turn.LEFT_45) + int(facing > 0)
    for action in (Order.TOWARD + number_in_side(battle, target), part):
        last = turn_for(battle, slot, action, x, y, heading)
        worth = _worth_in_fight(battle, slot, style, speed, turn, room, last)
        if worth > most and may_fly(battle, slot, turn, length, last):
            best, most = action, worth
    return best, most - cost


@rule
def best_length(battle: Battle, slot: int, style: int, speed: int, turn: int) -> tuple[int, float]:
    ship = battle.ships[slot]
    longest, shortest = full_move(ship, speed), shortest_move(ship, speed)
    best, most = shortest, WORST
    for length in range(longest, shortest - 1, -max((longest - shortest) // 2, 1)):
        worth = _final_turn(battle, slot, style, speed, turn, length)[1]
        if worth > most:
            best, most = length, worth
    return best, most


@rule
def best_course(battle: Battle, slot: int, style: int, speed: int) -> tuple[int, float]:
    ship = battle.ships[slot]
    direct, target = int(Order.STRAIGHT), quarry(battle, slot)
    if has_gate_ahead(battle, ship):
        direct = Order.TO_GATE
    elif target != NOBODY:
        direct = Order.TOWARD + number_in_side(battle, target)
    best, most = int(Order.STRAIGHT), WORST
    for index in range(-1, Turn.RIGHT_90 + 2):  # the direct course, straight on, and six turns
        action = direct if index < 0 else Order.STRAIGHT + index
        turn = turn_for(battle, slot, action, ship.x, ship.y, ship.heading)
        worth = best_length(battle, slot, style, speed, turn)[1]
        if worth > most:
            best, most = action, worth
    return best, most


@rule
def choose_speed(battle: Battle, slot: int, style: int) -> int:
    speeds = speeds_allowed(battle.ships[slot])
    best, most = max(battle.ships[slot].speed - 1, 0), WORST
    for speed in speeds:
        worth = best_course(battle, slot, style, speed)[1] if speed != Speed.STOPPED else WORST
        if worth > most:
            best, most = speed, worth
    return Order.SPEED + best


@rule
def choose_course(battle: Battle, slot: int, style: int) -> int:
    return best_course(battle, slot, style, battle.ships[slot].speed)[0]


@rule
def choose_length(battle: Battle, slot: int, style: int) -> int:
    length = best_length(battle, slot, style, battle.ships[slot].speed, battle.move.turn)[0]
    cut = battle.move.length - length
    return Order.SHORTEN + cut - 1 if cut else Order.PASS


@rule
def choose_final_turn(battle: Battle, slot: int, style: int) -> int:
    move = battle.move
    return _final_turn(battle, slot, style, battle.ships[slot].speed, move.turn, move.length)[0]
