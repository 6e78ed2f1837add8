"""The pilot's choices: a speed, a course, how far to fly, and a last turn."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.objectives import is_runner
from starfray.core.orders import offer, offer_giving_up
from starfray.core.sides import enemy, enemy_slots, number_in_side
from starfray.d6.actions import ORDER_OF, Order
from starfray.d6.rules.contacts import give_away, is_tracked, tell
from starfray.d6.rules.difficulty import needs_roll
from starfray.d6.rules.geometry import bearing, range_to, run_end, turn_toward, turned
from starfray.d6.rules.hyperspace import can_start_plotting
from starfray.d6.rules.reactions import can_dodge_fully, invite_reactions
from starfray.d6.rules.systems import (
    best_speed,
    count_move,
    full_move,
    must_move,
    needs_free_move,
    shortest_move,
    skill_dice,
)
from starfray.d6.rules.terrain import has_gate_ahead, terrain_ahead
from starfray.d6.state import Battle, Ship
from starfray.d6.vocabulary import Decision, Event, Skill, Speed, Station, Step, Turn
from starfray.jit.machine import reset

DEGREES = (-20, 20, -45, 45, -90, 90, -135, 135, 180)  # of each Turn
TURNS = len(Turn)


@rule
def speeds_allowed(ship: Ship) -> range:
    if ship.held_by != NOBODY:
        return range(Speed.STOPPED, Speed.STOPPED + 1)
    busy = ship.this_round.actions[Station.PILOT] > 0
    fastest = min(ship.speed + 1, best_speed(ship), Speed.HIGH if busy else Speed.ALL_OUT)
    return range(max(ship.speed - 1, Speed.STOPPED), fastest + 1)


@rule
def offer_speeds(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    for speed in speeds_allowed(ship):
        offer(battle, Order.SPEED + speed)
    if not battle.ceasefire and can_dodge_fully(battle, slot):
        offer(battle, Order.FULL_DODGE)
    if can_start_plotting(battle, ship) and is_runner(battle, slot):
        offer(battle, Order.PLOT_JUMP)
    elif can_start_plotting(battle, ship):
        offer_giving_up(battle, Order.PLOT_JUMP)
    if ship.overload:
        offer_giving_up(battle, Order.SHUT_DOWN)


@rule
def set_speed(battle: Battle, slot: int, speed: int) -> None:
    ship = battle.ships[slot]
    if speed == Speed.STOPPED and ship.speed != Speed.STOPPED:
        tell(battle, Event.STOPS, slot)
    ship.speed, ship.this_round.speed_chosen = speed, True
    ship.this_round.all_out = speed == Speed.ALL_OUT
    if speed == Speed.STOPPED:
        ship.covered = 0
    elif speed > Speed.CAUTIOUS or not _is_free(battle, slot, 0, shortest_move(ship, speed), 0):
        count_move(ship)


@rule
def _is_free(battle: Battle, slot: int, turn: int, length: int, final_turn: int) -> bool:
    """Whether a cautious move would need no roll, and so be no action."""
    terrain = terrain_ahead(battle, slot, turned(battle.ships[slot].heading, turn), length)
    return not needs_roll(terrain, Speed.CAUTIOUS, abs(turn) + abs(final_turn))


@rule
def may_fly(battle: Battle, slot: int, turn: int, length: int, final_turn: int) -> bool:
    """The least move is always open, since ships may crowd round after the pilot has acted."""
    ship = battle.ships[slot]
    if not needs_free_move(ship):
        return True
    least = turn == 0 and final_turn == 0 and length == shortest_move(ship, ship.speed)
    return least or _is_free(battle, slot, turn, length, final_turn)


@rule
def coast(battle: Battle, slot: int) -> None:
    """The move of a ship whose pilot makes a full dodge."""
    ship = battle.ships[slot]
    if must_move(ship):
        reset(battle.move)
        battle.move.length = shortest_move(ship, ship.speed)
        then(battle, Step.FLY, slot)


@rule
def hurtle_on(battle: Battle, slot: int) -> None:
    """The move of a ship whose controls are frozen."""
    ship = battle.ships[slot]
    reset(battle.move)
    least, most = shortest_move(ship, ship.speed), full_move(ship, ship.speed)
    battle.move.length = min(max(ship.covered, least), most)
    then(battle, Step.FLY, slot)


@rule
def _offer_course(battle: Battle, slot: int, action: int) -> None:
    ship = battle.ships[slot]
    if needs_free_move(ship):
        turn = turn_for(battle, slot, action, ship.x, ship.y, ship.heading)
        if not may_fly(battle, slot, turn, shortest_move(ship, ship.speed), 0):
            return
    offer(battle, action)


@rule
def offer_courses(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    offer(battle, Order.STRAIGHT)
    for turn in range(TURNS):
        _offer_course(battle, slot, Order.TURN + turn)
    if has_gate_ahead(battle, ship):
        _offer_course(battle, slot, Order.TO_GATE)
    may_ram = _can_ram(ship) and not battle.ceasefire
    for other in enemy_slots(battle, slot):
        if is_tracked(battle.ships[other]):
            number = number_in_side(battle, other)
            _offer_course(battle, slot, Order.TOWARD + number)
            _offer_course(battle, slot, Order.AWAY + number)
            if may_ram and range_to(ship, battle.ships[other]) <= full_move(ship, ship.speed):
                offer(battle, Order.RAM + number)


@rule
def _can_ram(ship: Ship) -> bool:
    """A ram makes an action of its move too: a declared one, for a pilot who has acted."""
    now = ship.this_round
    owed = int(now.acted_first and not now.move_counted)
    able = skill_dice(ship, Skill.PILOTING, Station.PILOT, 1 - now.move_counted - owed) > 0
    return able and now.unused[Station.PILOT] > owed


@rule
def turn_for(battle: Battle, slot: int, action: int, x: float, y: float, heading: int) -> int:
    """The degrees of a steering action, for a ship that takes it at this place and heading."""
    order = ORDER_OF[action]
    if order == Order.TURN:
        return DEGREES[action - order]
    if order == Order.TO_GATE:
        return bearing(x, y, heading, battle.gates[battle.ships[slot].gates_passed])
    if order in (Order.PASS, Order.STRAIGHT):
        return 0
    other = battle.ships[enemy(battle, slot, action - order)]
    return bearing(x, y, turned(heading, 180) if order == Order.AWAY else heading, other)


@rule
def set_course(battle: Battle, slot: int, action: int) -> None:
    ship, move = battle.ships[slot], battle.move
    move.turn = turn_for(battle, slot, action, ship.x, ship.y, ship.heading)
    move.length, move.final_turn = full_move(ship, ship.speed), 0
    ask(battle, Decision.LENGTH, slot, Station.PILOT)
    ask(battle, Decision.FINAL_TURN, slot, Station.PILOT)
    then(battle, Step.FLY, slot)


@rule
def start_ram(battle: Battle, slot: int, target: int) -> None:
    ship, move = battle.ships[slot], battle.move
    move.turn, move.final_turn = turn_toward(ship, battle.ships[target]), 0
    move.length = max(range_to(ship, battle.ships[target]), shortest_move(ship, ship.speed))
    give_away(battle, slot)
    tell(battle, Event.RAMS, slot, target)
    invite_reactions(battle, slot, target, NOBODY)
    then(battle, Step.FLY, slot)


@rule
def offer_lengths(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    longest = full_move(ship, ship.speed)
    for cut in range(longest - shortest_move(ship, ship.speed) + 1):
        if may_fly(battle, slot, battle.move.turn, longest - cut, 0):
            offer(battle, Order.SHORTEN + cut - 1 if cut else Order.PASS)


@rule
def planned_end(battle: Battle, ship: Ship) -> tuple[float, float, int]:
    """The place and heading that the planned move leads to, before its last turn."""
    heading = turned(ship.heading, battle.move.turn)
    x, y = run_end(battle, ship, heading, battle.move.length)
    return x, y, heading


@rule
def offer_final_turns(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    x, y, heading = planned_end(battle, ship)
    offer(battle, Order.PASS)
    for turn in range(Turn.LEFT_45, Turn.RIGHT_90 + 1):
        _offer_final_turn(battle, slot, Order.TURN + turn, DEGREES[turn])
    if has_gate_ahead(battle, ship):
        facing = turn_for(battle, slot, Order.TO_GATE, x, y, heading)
        _offer_final_turn(battle, slot, Order.TO_GATE, facing)
    for other in enemy_slots(battle, slot):
        if is_tracked(battle.ships[other]):
            facing = bearing(x, y, heading, battle.ships[other])
            _offer_final_turn(battle, slot, Order.TOWARD + number_in_side(battle, other), facing)


@rule
def _offer_final_turn(battle: Battle, slot: int, action: int, degrees: int) -> None:
    if degrees != 0 and may_fly(battle, slot, battle.move.turn, battle.move.length, degrees):
        offer(battle, action)


@rule
def set_final_turn(battle: Battle, slot: int, action: int) -> None:
    x, y, heading = planned_end(battle, battle.ships[slot])
    battle.move.final_turn = turn_for(battle, slot, action, x, y, heading)
