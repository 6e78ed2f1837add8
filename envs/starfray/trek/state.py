"""The record of a Trek battle."""

from starfray.core.names import Side
from starfray.core.records import Record, flag, labels, many, named, number, part, slot, unsaved
from starfray.core.state import MAX_SHIPS, BattleState, Design, Unit
from starfray.trek.vocabulary import (
    Ability,
    Act,
    Boarding,
    Feature,
    Goal,
    Hindrance,
    Range,
    Speed,
)

SLOTS = 2 * MAX_SHIPS + 1  # the odd one is for a wreck
ABILITIES = len(Ability)
MAX_RATING = 100
MAX_OFFICERS = 8
MAX_OFFICER_RATING = 10
MAX_HIT_POINTS = 100
MAX_SIZE_CLASS = 5
MAX_SURVIVORS = 10_000
MAX_ROOM = 50
MAX_PLACE = 2 * MAX_ROOM + len(Range)
MAX_POOL = 3 * MAX_RATING + MAX_SHIPS * MAX_OFFICERS  # a core breach with a fleet's spare power
MAX_TOTAL = 6 * MAX_POOL
MAX_STRENGTH = MAX_SHIPS * ABILITIES * MAX_RATING
TURNS_TO_ESCAPE = 3
SHY_TURNS = 3  # in a row or not, after which a ship has kept away

# Difficulties, in dice.
EASY, HARD, EXTREME = 1, 3, 5


class Officer(Record):
    rating: int = number(0, MAX_OFFICER_RATING)
    combat: int = number(0, MAX_OFFICER_RATING)
    hit_points: int = number(0, MAX_HIT_POINTS)
    armor: int = number(0, 6)


class ShipDesign(Design):
    ratings: list[int] = many(number(0, MAX_RATING), Ability)
    features: list[bool] = many(flag(), Feature)
    size_class: int = number(0, MAX_SIZE_CLASS)
    officer_count: int = number(0, MAX_OFFICERS)
    officers: list[Officer] = many(part(Officer), MAX_OFFICERS)
    names: bytes = labels()  # of its officers


class Ship(Unit):
    ratings: list[int] = many(number(0, MAX_RATING), Ability)
    hit_points: list[int] = many(number(0, MAX_HIT_POINTS), MAX_OFFICERS)
    place: int = number(0, MAX_PLACE)
    initiative: int = number(0, SLOTS)  # 0 acts first
    cloaked: bool = flag()
    towing: int = slot()
    towed_by: int = slot()
    turns_far: int = number(0, TURNS_TO_ESCAPE)  # ended since an enemy last had it in range
    turns_shy: int = number(0, SHY_TURNS)  # spent avoiding the fight
    kept_away: bool = flag()
    fled: bool = flag()  # it has moved away, and no enemy has had it in range since
    was_shielded: bool = flag()  # it took damage with shields up, in the turn being played
    # The rest lasts until the ship's next turn begins.
    auxiliary: int = number(0, MAX_OFFICERS)
    attempted: list[bool] = many(flag(), Act)
    pursued: bool = flag()  # it closed, or failed with no auxiliary dice held back
    coordinated: bool = flag()
    jamming: int = number(0, MAX_TOTAL)
    signal: int = number(0, MAX_TOTAL)  # its Data Banks roll against jamming
    shields_open: bool = flag()
    detected_by: list[bool] = many(flag(), SLOTS)
    design: ShipDesign = part(ShipDesign)


class Attempt(Record):
    """The task roll that is being made ready."""

    act: int = named(Act, optional=True)
    ship: int = slot()
    target: int = slot()
    dice: int = number(0, MAX_POOL)
    against: int = number(0, MAX_POOL)  # the opposing dice
    aim: int = named(Ability, optional=True)
    direction: int = number(-1, 1)
    boarders_across: bool = flag()


class Volley(Record):
    """An attack that may be split among several targets."""

    firepower_left: int = number(0, MAX_RATING)
    fired_on: list[bool] = many(flag(), SLOTS)


class Rules(Record):
    speed: int = named(Speed)
    hindrance: int = named(Hindrance)
    boarding: int = named(Boarding)


class Battle(BattleState):
    rules: Rules = part(Rules)
    goal: int = named(Goal)
    starting_range: int = named(Range, optional=True)
    room: int = number(0, MAX_ROOM)  # places behind each side at the start
    last_place: int = number(0, MAX_PLACE)
    survivors: int = number(0, MAX_SURVIVORS)  # still on the wreck
    haven: int = number(0, MAX_PLACE)  # the wreck is safe when towed down to this place
    attempt: Attempt = part(Attempt)
    volley: Volley = part(Volley)
    losses: list[int] = many(number(0, MAX_RATING), Ability)  # from the hit being divided
    starting_strength: list[int] = unsaved(many(number(0, MAX_STRENGTH), len(Side)))
    drive_rolls: list[int] = unsaved(many(number(0, MAX_TOTAL), SLOTS))
    ships: list[Ship] = many(part(Ship), SLOTS)
