"""Headings, ranges and arcs on the plane.

Angles are whole degrees and come from tables. All else is arithmetic and square roots, which
IEEE 754 rounds in one way, so every machine agrees to the last bit.
"""

import math
from typing import Any

import numpy as np

from starfray.core.compiler import rule
from starfray.d6.state import TRAIL, Battle, Ship
from starfray.d6.vocabulary import Arc

GRAIN = 1024  # a whole-unit move ends on a multiple of 1 / GRAIN, which a float holds exactly
SLOPES = 256
COSINE = np.round(np.cos(np.radians(np.arange(360))) * GRAIN) / GRAIN
SINE = np.roll(COSINE, 90)
DEGREES_OF_SLOPE = np.round(np.degrees(np.arctan(np.arange(SLOPES + 1) / SLOPES))).astype(np.int16)


@rule
def turned(heading: int, turn: int) -> int:
    heading += turn
    return heading + 360 if heading < 0 else heading - 360 if heading >= 360 else heading


@rule
def turn_between(heading: int, wanted: int) -> int:
    """The shorter turn, clockwise if positive."""
    turn = wanted - heading
    return turn - 360 if turn > 180 else turn + 360 if turn <= -180 else turn


@rule
def bearing(x: float, y: float, heading: int, to: Any) -> int:
    """The turn that points a ship at `to`. What lies on the very spot counts as dead ahead."""
    across, down = abs(to.x - x), abs(to.y - y)
    if across == 0 and down == 0:
        return 0
    angle = int(DEGREES_OF_SLOPE[int(SLOPES * min(across, down) / max(across, down) + 0.5)])
    if down > across:
        angle = 90 - angle
    if to.x < x:
        angle = 180 - angle
    return turn_between(heading, 360 - angle if to.y < y else angle)


@rule
def turn_toward(ship: Ship, to: Any) -> int:
    return bearing(ship.x, ship.y, ship.heading, to)


@rule
def arc_at(turn: int) -> int:
    if abs(turn) <= 45:
        return Arc.FRONT
    if abs(turn) >= 135:
        return Arc.BACK
    return Arc.RIGHT if turn > 0 else Arc.LEFT


@rule
def arc_toward(ship: Ship, to: Any) -> int:
    return arc_at(turn_toward(ship, to))


@rule
def distance(x: float, y: float, to: Any) -> float:
    return math.sqrt((to.x - x) * (to.x - x) + (to.y - y) * (to.y - y))


@rule
def range_to(ship: Ship, to: Any) -> int:
    """To the nearest whole unit."""
    return int(distance(ship.x, ship.y, to) + 0.5)


@rule
def ahead_and_right(ship: Ship, to: Any) -> tuple[float, float]:
    cos, sin = COSINE[ship.heading], SINE[ship.heading]
    across, down = to.x - ship.x, to.y - ship.y
    return across * cos + down * sin, down * cos - across * sin


@rule
def nearest_along(x: float, y: float, heading: int, length: int, to: Any) -> float:
    """How far along a straight run it comes nearest to `to`."""
    return min(max((to.x - x) * COSINE[heading] + (to.y - y) * SINE[heading], 0.0), float(length))


@rule
def passes(x: float, y: float, heading: int, length: int, to: Any, reach: int) -> bool:
    """Whether a straight run comes within `reach` of `to`."""
    along = nearest_along(x, y, heading, length, to)
    across, down = x + along * COSINE[heading] - to.x, y + along * SINE[heading] - to.y
    return across * across + down * down <= reach * reach


@rule
def room_for(battle: Battle, x: float, y: float, heading: int, length: int) -> int:
    """As many whole units of a straight run as lie on the field."""
    room = _room_between(x, COSINE[heading], battle.width / 2, length)
    return _room_between(y, SINE[heading], battle.height / 2, room)


@rule
def _room_between(start: float, step: float, edge: float, length: int) -> int:
    if abs(start + length * step) <= edge:
        return length
    return int((edge - start if step > 0 else edge + start) / abs(step))


@rule
def room_ahead(battle: Battle, ship: Ship, heading: int, length: int) -> int:
    return room_for(battle, ship.x, ship.y, heading, length)


@rule
def run_end(battle: Battle, ship: Ship, heading: int, length: int) -> tuple[float, float]:
    """Where a straight run ends, which is at the field's edge if not before."""
    length = room_ahead(battle, ship, heading, length)
    x, y = ship.x + length * COSINE[heading], ship.y + length * SINE[heading]
    right, bottom = battle.width / 2, battle.height / 2
    return min(max(x, -right), right), min(max(y, -bottom), bottom)


@rule
def displace(battle: Battle, ship: Ship, heading: int, length: int) -> None:
    for index in range(TRAIL - 1, 0, -1):
        ship.trail[index].x, ship.trail[index].y = ship.trail[index - 1].x, ship.trail[index - 1].y
    ship.trail[0].x, ship.trail[0].y = ship.x, ship.y
    ship.trail_length = min(ship.trail_length + 1, TRAIL)
    ship.x, ship.y = run_end(battle, ship, heading, length)
