"""Ranges. Every ship has a place on one line, and the range between two is their distance."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots, enemy_slots, side_size
from starfray.trek.state import Battle
from starfray.trek.vocabulary import Ability, Range, Speed

TOW_TO_SAFETY = 3  # places that the wreck must be moved


@rule
def drive(battle: Battle, ship: int) -> int:
    """The rating that moves the ship at this battle's speed."""
    at_warp = battle.rules.speed == Speed.WARP
    return battle.ships[ship].ratings[Ability.WARP_DRIVE if at_warp else Ability.MANEUVER_DRIVE]


@rule
def distance(battle: Battle, ship: int, other: int) -> int:
    return abs(battle.ships[ship].place - battle.ships[other].place)


@rule
def range_between(battle: Battle, ship: int, other: int) -> int:
    return min(distance(battle, ship, other), Range.LONG_SENSORS)


@rule
def within(battle: Battle, ship: int, other: int, reach: int) -> bool:
    return battle.ships[other].in_play and distance(battle, ship, other) <= reach


@rule
def nearest_enemy(battle: Battle, ship: int) -> int:
    nearest = NOBODY
    for other in enemy_slots(battle, ship):
        if battle.ships[other].in_play and (
            nearest == NOBODY or distance(battle, ship, other) < distance(battle, ship, nearest)
        ):
            nearest = other
    return nearest


@rule
def out_of_reach(battle: Battle, ship: int) -> bool:
    """Whether every enemy is at Short Sensors or farther, where no weapon carries."""
    for other in enemy_slots(battle, ship):
        if within(battle, ship, other, Range.TORPEDO):
            return False
    return True


@rule
def forward(battle: Battle, ship: int) -> int:
    """+1 or -1: toward the nearest enemy or, alongside one, toward the enemy's end of the line."""
    nearest = nearest_enemy(battle, ship)
    if nearest == NOBODY or distance(battle, ship, nearest) == 0:
        return 1 if battle.ships[ship].side == Side.RED else -1
    return 1 if battle.ships[nearest].place > battle.ships[ship].place else -1


@rule
def on_the_line(battle: Battle, place: int) -> bool:
    return 0 <= place <= battle.last_place


@rule
def wreck(battle: Battle) -> int:
    return battle.first_slot[Side.NEUTRAL] if side_size(battle, Side.NEUTRAL) else NOBODY


@rule
def take_places(battle: Battle, starting_range: int) -> None:
    """Set the sides `starting_range` apart, with any wreck half-way between them."""
    battle.last_place = 2 * battle.room + starting_range
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        if ship.side == Side.NEUTRAL:
            ship.place = battle.room + starting_range // 2
            battle.haven = max(ship.place - TOW_TO_SAFETY, 0)
        else:
            ship.place = battle.room + (starting_range if ship.side == Side.BLUE else 0)
