"""The difficulty of a move, from its terrain, its speed and its turns."""

from starfray.core.compiler import rule
from starfray.d6.rules.dice import number_for
from starfray.d6.state import Battle, Ship
from starfray.d6.vocabulary import Level, Speed

# Levels added at each speed: up to Moderate terrain, and beyond it.
SHIFT_IN_OPEN_SPACE = (0, -1, 0, 0, 1)
SHIFT_IN_HARD_SPACE = (0, -1, 0, 1, 2)
# A move's turns add up. These are the most degrees for a basic move and each grade of maneuver.
MANEUVER_DEGREES = (90, 135, 180, 270)
MANEUVER_STEP = 5


@rule
def maneuver_modifier(degrees: int) -> int:
    modifier = 0
    for most in MANEUVER_DEGREES:
        modifier += MANEUVER_STEP * (degrees > most)
    return modifier


@rule
def needs_roll(terrain: int, speed: int, degrees: int) -> bool:
    return terrain > Level.MODERATE or speed > Speed.CRUISING or degrees > MANEUVER_DEGREES[0]


@rule
def move_difficulty(battle: Battle, ship: Ship, terrain: int, speed: int, degrees: int) -> int:
    shift = SHIFT_IN_HARD_SPACE[speed] if terrain > Level.MODERATE else SHIFT_IN_OPEN_SPACE[speed]
    number = number_for(battle, max(terrain + shift, Level.VERY_EASY))
    return number + maneuver_modifier(degrees) + ship.design.short_handed
