"""Sensors. Under the house rule `sensors`, a side must find a ship before it can fire on it."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.sides import enemy, enemy_slots, number_in_side
from starfray.d6.actions import Order
from starfray.d6.rules.contacts import is_hidden, make_contact
from starfray.d6.rules.dice import number_for, roll_code
from starfray.d6.rules.geometry import arc_toward, range_to
from starfray.d6.rules.systems import seat_for, skill_dice
from starfray.d6.rules.terrain import worst_zone
from starfray.d6.state import ARCS, Battle, Ship
from starfray.d6.vocabulary import (
    Contact,
    Feature,
    Level,
    Mode,
    Roll,
    Scale,
    Skill,
    Speed,
    Station,
)

# For each mode.
TO_DETECT = (Level.MODERATE, Level.EASY, Level.EASY, Level.VERY_EASY)
TO_IDENTIFY = (Level.VERY_DIFFICULT, Level.MODERATE, Level.DIFFICULT, Level.EASY)

PASSIVE, SILENT, AMONG_ASTEROIDS, MASKED, DECOYS, JAMMING, LARGE = 5, 15, 20, 10, 5, 10, 10


@rule
def wants_to_sense(battle: Battle, slot: int) -> bool:
    if battle.rules.sensors and not battle.ships[slot].this_round.sensors_used:
        for other in enemy_slots(battle, slot):
            if _is_unknown(battle.ships[other]):
                return True
    return False


@rule
def _is_unknown(ship: Ship) -> bool:
    return ship.in_play and ship.contact != Contact.IDENTIFIED


@rule
def offer_sensor_modes(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if skill_dice(ship, Skill.SENSORS, seat_for(ship, Station.SENSORS)) <= 0:
        return
    for other in enemy_slots(battle, slot):
        if not _is_unknown(battle.ships[other]):
            continue
        if is_hidden(battle.ships[other]):  # it could be anywhere, so nothing can focus on it
            for action in range(Order.PASSIVE, Order.SEARCH + ARCS):
                offer(battle, action)
            continue
        units = range_to(ship, battle.ships[other])
        if units <= ship.design.sensors[Mode.PASSIVE].range:
            offer(battle, Order.PASSIVE)
        if units <= ship.design.sensors[Mode.SCAN].range:
            offer(battle, Order.SCAN)
        if units <= ship.design.sensors[Mode.SEARCH].range:
            offer(battle, Order.SEARCH + arc_toward(ship, battle.ships[other]))
            offer(battle, Order.FOCUS + number_in_side(battle, other))


@rule
def _is_covered(battle: Battle, slot: int, mode: int, choice: int, other: Ship) -> bool:
    ship = battle.ships[slot]
    reach = ship.design.sensors[mode].range
    if mode == Mode.FOCUS:
        return range_to(battle.ships[enemy(battle, slot, choice)], other) <= reach
    return range_to(ship, other) <= reach and (
        mode != Mode.SEARCH or arc_toward(ship, other) == choice
    )


@rule
def _concealment(battle: Battle, ship: Ship) -> int:
    modifier = MASKED * ship.design.features[Feature.SENSOR_MASK]
    if not ship.emitting:
        dark = ship.speed == Speed.STOPPED and not (ship.has_fired or ship.this_round.shields_tried)
        modifier += SILENT if dark else PASSIVE
    if worst_zone(battle, ship.x, ship.y, 0, 0, True) != NOBODY:
        modifier += AMONG_ASTEROIDS
    return modifier - LARGE * (ship.design.scale == Scale.CAPITAL)


@rule
def _contact_made(battle: Battle, mode: int, total: int, other: Ship) -> int:
    total -= _concealment(battle, other)
    jamming = JAMMING * other.design.features[Feature.JAMMER]
    confusion = jamming + DECOYS * other.design.features[Feature.DECOYS]
    if total >= number_for(battle, TO_IDENTIFY[mode]) + confusion:
        return Contact.IDENTIFIED
    detected = total + jamming >= number_for(battle, TO_DETECT[mode])
    return Contact.DETECTED if detected else Contact.UNDETECTED


@rule
def use_sensors(battle: Battle, slot: int, order: int, choice: int) -> None:
    """One roll, against everything that the mode covers."""
    ship = battle.ships[slot]
    mode = Mode.FOCUS if order == Order.FOCUS else order - Order.PASSIVE
    ship.this_round.sensors_used, ship.emitting = True, mode != Mode.PASSIVE
    sensor = ship.design.sensors[mode]
    dice = skill_dice(ship, Skill.SENSORS, seat_for(ship, Station.SENSORS)) + sensor.dice
    pips = ship.design.skills[Skill.SENSORS].pips + sensor.pips
    total = roll_code(battle, Roll.SENSORS, slot, dice, pips)
    for target in enemy_slots(battle, slot):
        other = battle.ships[target]
        if _is_unknown(other) and _is_covered(battle, slot, mode, choice, other):
            make_contact(battle, slot, target, _contact_made(battle, mode, total, other))
