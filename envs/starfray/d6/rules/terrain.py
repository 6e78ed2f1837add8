"""The field: where ships, asteroids and gates start, and how hard a run across it is."""

from starfray.core.compiler import rule
from starfray.core.dice import draw
from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots, number_in_side, side_size
from starfray.d6.rules.contacts import is_hidden
from starfray.d6.rules.geometry import passes, room_for
from starfray.d6.state import MAX_GATES, MAX_ZONES, Battle, Ship
from starfray.d6.vocabulary import Goal, Level

MARGIN = 4  # between the field's edge and what is placed on it
WING_GAP = 6
GATE_RADIUS = 3
NEARBY = 4  # units from a run, within which other ships count as terrain, and are seen
CROWD = 3


@rule
def take_place(battle: Battle, slot: int) -> None:
    """Fighters face each other. Runners start at the left, with any pursuers behind them."""
    left, gap = MARGIN - battle.width / 2, min(battle.separation, battle.width - 2 * MARGIN)
    ship = battle.ships[slot]
    number, sign = number_in_side(battle, slot), -1 if ship.side == Side.RED else 1
    lane = WING_GAP * (number - (side_size(battle, ship.side) - 1) / 2)
    if battle.goal == Goal.FIGHT:
        ship.x, ship.y, ship.heading = sign * gap / 2, -sign * lane, 180 * ship.side
    elif battle.goal == Goal.ESCAPE:
        ship.x, ship.y = left + gap * (ship.side == Side.RED), lane
    else:
        ship.x, ship.y = left, sign * (1.5 + 2.5 * number)


@rule
def _around_middle(battle: Battle, reach: int) -> int:
    return draw(battle, 2 * reach + 1) - reach


@rule
def lay_gates(battle: Battle) -> None:
    """Evenly from left to right, each at a drawn height."""
    for index in range(battle.drawn_gates):
        gate = battle.gates[index]
        gate.x = (battle.width - 2 * MARGIN) * (index + 1) // battle.drawn_gates
        gate.x += MARGIN - battle.width / 2
        gate.y = _around_middle(battle, battle.height // 3)
        gate.radius = GATE_RADIUS


@rule
def lay_asteroid_fields(battle: Battle) -> None:
    """In a fight they come in pairs, opposite each other. Otherwise they lie along the course."""
    first = 0
    while first < MAX_ZONES and battle.zones[first].radius:
        first += 1
    count = min(battle.asteroid_fields, MAX_ZONES - first)
    for index in range(count):
        zone = battle.zones[first + index]
        zone.obstacles = True
        zone.radius = 3 + draw(battle, max(battle.height // 9, 1))
        zone.terrain = Level.MODERATE + draw(battle, 3)
        if battle.goal != Goal.FIGHT:
            zone.x = battle.width * (2 * index + 3) // (2 * count + 4) - battle.width / 2
            zone.y = _course_height(battle, zone.x) + _around_middle(battle, MARGIN)
            zone.y = min(max(zone.y, -battle.height / 2), battle.height / 2)
        elif index % 2 == 0:
            zone.x = _around_middle(battle, battle.width // 4)
            zone.y = _around_middle(battle, battle.height // 2 - MARGIN)
        else:
            twin = battle.zones[first + index - 1]
            zone.x, zone.y = 0.0 - twin.x, 0.0 - twin.y
            zone.radius, zone.terrain = twin.radius, twin.terrain


@rule
def _course_height(battle: Battle, x: float) -> int:
    last_x, last_y = -battle.width / 2, 0.0
    for index in range(gate_count(battle)):
        gate = battle.gates[index]
        if last_x <= x < gate.x:
            return int(last_y + (gate.y - last_y) * (x - last_x) / (gate.x - last_x))
        last_x, last_y = gate.x, gate.y
    return 0


@rule
def gate_count(battle: Battle) -> int:
    count = 0
    while count < MAX_GATES and battle.gates[count].radius:
        count += 1
    return count


@rule
def is_running(battle: Battle, ship: Ship) -> bool:
    """Whether the gates are this ship's task."""
    return battle.goal == Goal.RACE or (battle.goal == Goal.ESCAPE and ship.side == Side.RED)


@rule
def has_gate_ahead(battle: Battle, ship: Ship) -> bool:
    return is_running(battle, ship) and ship.gates_passed < gate_count(battle)


@rule
def worst_zone(battle: Battle, x: float, y: float, heading: int, length: int, solid: bool) -> int:
    """The hardest zone that a run touches, or NOBODY. With `solid`, of those with obstacles."""
    worst, hardest = NOBODY, NOBODY
    for index in range(MAX_ZONES):
        zone = battle.zones[index]
        if zone.radius == 0:
            break
        counts = zone.terrain > hardest and (zone.obstacles or not solid)
        if counts and passes(x, y, heading, length, zone, zone.radius):
            worst, hardest = index, zone.terrain
    return worst


@rule
def terrain_along(battle: Battle, slot: int, x: float, y: float, heading: int, length: int) -> int:
    """The hardest space that this ship would cross on a run. An unseen enemy is no part of it."""
    length = room_for(battle, x, y, heading, length)
    zone = worst_zone(battle, x, y, heading, length, False)
    level = battle.terrain if zone == NOBODY else max(battle.terrain, battle.zones[zone].terrain)
    if level == Level.VERY_EASY or len(all_slots(battle)) > CROWD:
        nearby = 0
        for other in all_slots(battle):
            there = battle.ships[other]
            unseen = is_hidden(there) and there.side != battle.ships[slot].side
            if other != slot and there.in_play and not unseen:
                nearby += passes(x, y, heading, length, there, NEARBY)
        if nearby:
            level = max(level, Level.DIFFICULT if nearby >= CROWD else Level.EASY)
    return level


@rule
def terrain_ahead(battle: Battle, slot: int, heading: int, length: int) -> int:
    return terrain_along(battle, slot, battle.ships[slot].x, battle.ships[slot].y, heading, length)
