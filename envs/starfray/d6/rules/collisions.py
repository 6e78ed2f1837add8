"""Collisions: what there is to hit, and what hitting it does."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.sides import all_slots, count_in_play, opposing
from starfray.d6.rules.contacts import give_away, is_tracked, tell
from starfray.d6.rules.damage import destroy, resist, suffer
from starfray.d6.rules.dice import roll_code, size_advantage
from starfray.d6.rules.endings import check_for_end
from starfray.d6.rules.geometry import nearest_along, passes, turn_between
from starfray.d6.rules.systems import is_doomed
from starfray.d6.state import Battle, Ship, Zone
from starfray.d6.vocabulary import Crash, Ending, Event, Roll, Speed

DICE_AT_SPEED = (0, 2, 4, 6, 10)
DICE_AT_ANGLE = (0, 3, -3)
BULK = (1, 2)  # how near a run must pass to a ship of each scale to hit it
SOUND_HULL = 2  # a ship takes a die off the damage that it does for each die of hull under this


@rule
def ship_in_the_way(battle: Battle, slot: int, length: int) -> int:
    """The first ship that lies on this one's run, or NOBODY."""
    ship, found, nearest = battle.ships[slot], NOBODY, length + 1.0
    for other in all_slots(battle):
        there = battle.ships[other]
        if other == slot or not there.in_play:
            continue
        along = nearest_along(ship.x, ship.y, ship.heading, length, there)
        reach = BULK[max(ship.design.scale, there.design.scale)]
        if 0 < along < nearest and passes(ship.x, ship.y, ship.heading, length, there, reach):
            found, nearest = other, along
    return found


@rule
def crash_angle(ship: Ship, other: Ship) -> int:
    apart = abs(turn_between(ship.heading, other.heading))
    if other.speed == Speed.STOPPED or 45 < apart < 135:
        return Crash.T_BONE
    return Crash.GLANCING if apart <= 45 else Crash.HEAD_ON


@rule
def _take_impact(battle: Battle, slot: int, dice: int, scale: int, causer: int) -> None:
    """Shields are no help. `scale` is that of the thing that the ship meets."""
    ship = battle.ships[slot]
    dice += size_advantage(scale, ship.design.scale)
    if dice <= 0:
        tell(battle, Event.UNHARMED, slot)
        return
    force, doomed = roll_code(battle, Roll.COLLISION, slot, dice, 0), is_doomed(ship)
    suffer(battle, slot, force - resist(battle, slot, scale), Ending.CRASHED)
    if is_doomed(ship) and not doomed:
        ship.doomed_by_crash, battle.last_crash = True, causer


@rule
def hit_obstacle(battle: Battle, slot: int, zone: Zone, extra: int) -> None:
    ship = battle.ships[slot]
    dice = DICE_AT_SPEED[ship.speed] + extra - zone.lightness
    ship.speed = Speed.STOPPED
    tell(battle, Event.HITS_OBSTACLE, slot)
    _take_impact(battle, slot, dice, zone.scale, slot)


@rule
def _lightness(ship: Ship) -> int:
    return max(SOUND_HULL - ship.design.hull.dice, 0)


@rule
def hit_ship(battle: Battle, slot: int, other: int, extra: int, relief: int) -> None:
    """The ship that is hit rolls first. The one that hits it takes `relief` dice fewer."""
    ship, struck = battle.ships[slot], battle.ships[other]
    angle = crash_angle(ship, struck)
    dice = DICE_AT_SPEED[ship.speed] + DICE_AT_ANGLE[angle] + extra
    ship.speed = Speed.STOPPED
    if is_tracked(ship) or is_tracked(struck) or ship.side != struck.side:
        give_away(battle, slot)
        give_away(battle, other)
    tell(battle, Event.COLLIDES, slot, other, angle)
    _take_impact(battle, other, dice - _lightness(ship), ship.design.scale, slot)
    _take_impact(battle, slot, dice - relief - _lightness(struck), struck.design.scale, slot)
    wrecked = ship.in_play and ship.breaking_up > 0 and ship.doomed_by_crash
    if wrecked and count_in_play(battle, opposing(ship.side)) == 0:
        destroy(battle, slot, Ending.CRASHED)  # the battle's end does not put off its own
    check_for_end(battle, slot)
