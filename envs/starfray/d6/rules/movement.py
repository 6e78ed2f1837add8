"""The movement roll, its failures, ramming, and the strain of long runs."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.outcomes import finish, is_over
from starfray.core.sides import enemy_slots
from starfray.d6.rules.aiming import lose_aim
from starfray.d6.rules.collisions import hit_obstacle, hit_ship, ship_in_the_way
from starfray.d6.rules.contacts import give_away, tell
from starfray.d6.rules.damage import take_stock
from starfray.d6.rules.dice import number_for, roll_code, roll_plain
from starfray.d6.rules.difficulty import move_difficulty, needs_roll
from starfray.d6.rules.geometry import displace, nearest_along, passes, range_to, room_ahead, turned
from starfray.d6.rules.reactions import dodge_against
from starfray.d6.rules.systems import count_move, piloting, shortest_move
from starfray.d6.rules.terrain import NEARBY, gate_count, has_gate_ahead, terrain_ahead, worst_zone
from starfray.d6.state import Battle, Ship
from starfray.d6.vocabulary import Ending, Event, Goal, Roll, Speed, Station
from starfray.jit.machine import reset

# The least margin of failure for each row of the table after the slight slip.
SLIP, SPIN, MINOR_COLLISION, COLLISION, MAJOR_COLLISION = 4, 7, 11, 16, 21
MINOR_DICE, MAJOR_DICE = -3, 4
SPIN_ROUNDS = 2  # the rest of this one, and the next
RAM_DIFFICULTY = 10
RAMMER_RELIEF = 3
HOUR = 6  # in the ten-minute spells by which all-out strain is timed
BREAKDOWN = 11


@rule
def fly(battle: Battle, slot: int) -> bool:
    """Make the planned move. Returns whether it was a free action."""
    ship, move = battle.ships[slot], battle.move
    ship.this_round.moved = True
    ship.heading = turned(ship.heading, move.turn)
    room = room_ahead(battle, ship, ship.heading, move.length)
    cramped = room < min(move.length, shortest_move(ship, ship.speed))
    move.length = room
    terrain = terrain_ahead(battle, slot, ship.heading, move.length)
    degrees = abs(move.turn) + abs(move.final_turn)
    if needs_roll(terrain, ship.speed, degrees) or battle.attack.target != NOBODY:
        count_move(ship)  # a cautious move may have gone undeclared, in the hope that it is free
        _roll_move(battle, slot, terrain, degrees)
    else:
        _free_if_cautious(ship)
        advance(battle, slot, move.length, move.final_turn)
    if cramped and ship.speed != Speed.STOPPED and not is_over(battle):
        ship.speed = Speed.STOPPED
        tell(battle, Event.AT_EDGE, slot)
    if ship.this_round.move_counted:
        lose_aim(ship, Station.PILOT)
    return not ship.this_round.move_counted


@rule
def _free_if_cautious(ship: Ship) -> None:
    """A cautious move was declared for the hard space ahead, and the pilot has turned aside."""
    now = ship.this_round
    if ship.speed == Speed.CAUTIOUS and now.move_counted and not now.acted_first:
        now.move_counted = False
        now.actions[Station.PILOT] = max(now.actions[Station.PILOT] - 1, now.unused[Station.PILOT])


@rule
def _roll_move(battle: Battle, slot: int, terrain: int, degrees: int) -> None:
    ship, move, target = battle.ships[slot], battle.move, battle.attack.target
    difficulty = move_difficulty(battle, ship, terrain, ship.speed, degrees)
    tell(battle, Event.ATTEMPTS, slot, NOBODY, terrain, ship.speed, difficulty)
    dice, pips = piloting(ship)
    total = roll_code(battle, Roll.PILOTING, slot, dice, pips)
    if needs_roll(terrain, ship.speed, degrees) and total < difficulty:
        _fail(battle, slot, difficulty - total)
    elif target != NOBODY:
        _ram(battle, slot, target, total, difficulty + RAM_DIFFICULTY)
    else:
        advance(battle, slot, move.length, move.final_turn)
    reset(battle.attack)


@rule
def advance(battle: Battle, slot: int, length: int, final_turn: int) -> None:
    ship = battle.ships[slot]
    x, y, heading = ship.x, ship.y, ship.heading
    length = room_ahead(battle, ship, heading, length)
    displace(battle, ship, heading, length)
    ship.covered, ship.heading = length, turned(heading, final_turn)
    tell(battle, Event.FLIES, slot, NOBODY, length, ship.speed, ship.heading)
    if battle.rules.sensors:
        _look_out(battle, slot, x, y, heading, length)
    while has_gate_ahead(battle, ship):
        gate = battle.gates[ship.gates_passed]
        if not passes(x, y, heading, length, gate, gate.radius):
            return
        ship.gates_passed += 1
        tell(battle, Event.GATE, slot, NOBODY, ship.gates_passed)
        if battle.goal == Goal.RACE and ship.gates_passed == gate_count(battle):
            finish(battle, ship.side, Ending.FINISHED)


@rule
def _look_out(battle: Battle, slot: int, x: float, y: float, heading: int, length: int) -> None:
    """Enemies that pass close by need no sensors to see each other."""
    for other in enemy_slots(battle, slot):
        there = battle.ships[other]
        if there.in_play and passes(x, y, heading, length, there, NEARBY):
            give_away(battle, slot)
            give_away(battle, other)


@rule
def _fail(battle: Battle, slot: int, margin: int) -> None:
    ship, length = battle.ships[slot], battle.move.length
    if margin < SLIP:
        tell(battle, Event.SLIGHT_SLIP, slot, NOBODY, margin)
        ship.this_round.slip += 1
        advance(battle, slot, length, battle.move.final_turn)
    elif margin < SPIN:
        tell(battle, Event.SLIP, slot, NOBODY, margin)
        ship.this_round.slip += 3
        ship.slipped = True
        advance(battle, slot, (length + 1) // 2, 0)
    elif margin < MINOR_COLLISION or not _crash(battle, slot, margin):
        tell(battle, Event.SPIN, slot, NOBODY, margin)
        advance(battle, slot, (length + 3) // 4, 0)
        ship.spinning, ship.speed = SPIN_ROUNDS, Speed.STOPPED
        if not is_over(battle):  # it may have spun through the last gate
            ship.heading = turned(ship.heading, 60 * roll_plain(battle, Roll.SPIN, slot, 1))


@rule
def _crash(battle: Battle, slot: int, margin: int) -> bool:
    """Hit a ship on the run or else an obstacle. Returns whether there was anything to hit."""
    ship, length = battle.ships[slot], battle.move.length
    extra = MINOR_DICE if margin < COLLISION else MAJOR_DICE if margin >= MAJOR_COLLISION else 0
    other = ship_in_the_way(battle, slot, length)
    zone = worst_zone(battle, ship.x, ship.y, ship.heading, length, True)
    if other == NOBODY and zone == NOBODY:
        return False
    tell(battle, Event.CRASH, slot, NOBODY, margin)
    if other != NOBODY:
        along = nearest_along(ship.x, ship.y, ship.heading, length, battle.ships[other])
    else:
        along = nearest_along(ship.x, ship.y, ship.heading, length, battle.zones[zone])
    advance(battle, slot, int(along), 0)
    if is_over(battle):  # the last gate came first
        return True
    if other != NOBODY:
        hit_ship(battle, slot, other, extra, 0)
    else:
        hit_obstacle(battle, slot, battle.zones[zone], extra)
    return True


@rule
def _ram(battle: Battle, slot: int, target: int, total: int, difficulty: int) -> None:
    ship = battle.ships[slot]
    difficulty = max(difficulty, dodge_against(battle, target, ship.design.scale, difficulty))
    if total < difficulty:
        tell(battle, Event.RAM_MISSES, slot, target, difficulty)
        advance(battle, slot, battle.move.length, 0)
    else:
        advance(battle, slot, range_to(ship, battle.ships[target]), 0)
        if not is_over(battle):
            hit_ship(battle, slot, target, 0, RAMMER_RELIEF)


@rule
def bear_strain(battle: Battle, slot: int) -> None:
    """Count the round just flown, and roll hull at the end of each long spell of speed."""
    ship, spell = battle.ships[slot], battle.rules.strain_rounds
    ship.rounds_all_out = ship.rounds_all_out + 1 if ship.speed == Speed.ALL_OUT else 0
    ship.rounds_fast = ship.rounds_fast + 1 if ship.speed >= Speed.HIGH else 0
    if ship.rounds_all_out and ship.rounds_all_out % spell == 0:
        _roll_for_strain(battle, slot, ship.rounds_all_out, spell)
    elif ship.rounds_fast and ship.rounds_fast % (HOUR * spell) == 0:
        _roll_for_strain(battle, slot, ship.rounds_fast, HOUR * spell)


@rule
def _roll_for_strain(battle: Battle, slot: int, rounds: int, spell: int) -> None:
    ship = battle.ships[slot]
    difficulty = number_for(battle, rounds // spell - 1)
    hull = ship.design.hull
    margin = difficulty - roll_code(battle, Roll.HULL, slot, hull.dice, hull.pips)
    if margin <= 0:
        tell(battle, Event.HULL_HOLDS, slot, NOBODY, difficulty)
    elif margin < BREAKDOWN:
        ship.resting = 2 * rounds
        tell(battle, Event.STRAINED, slot, NOBODY, ship.resting)
    else:
        ship.drives_out = True
        tell(battle, Event.BREAKS_DOWN, slot)
    take_stock(battle, slot)
