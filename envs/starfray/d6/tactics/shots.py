"""What shots are worth, in kills: a ship's own, and those that it has to fear."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.sides import enemy_slots
from starfray.d6.rules.contacts import is_tracked, shows_weapons
from starfray.d6.rules.geometry import arc_toward, range_to
from starfray.d6.rules.gunnery import guns_bearing, may_target
from starfray.d6.rules.systems import full_move, gunner_of, must_move
from starfray.d6.state import Battle, Ship
from starfray.d6.tactics.odds import harm, likely_hit
from starfray.d6.vocabulary import Arc, Kind

UNKNOWN_FIREPOWER = 0.15  # of an enemy whose weapons have yet to be seen


@rule
def line_of_fire(ship: Ship, other: Ship, moving: bool) -> tuple[int, int]:
    """The range and the arc: now, or after `moving` straight at it."""
    units = range_to(ship, other)
    if moving:
        return max(units - full_move(ship, ship.speed), min(units, 2)), int(Arc.FRONT)
    return units, arc_toward(ship, other)


@rule
def guns_in_volley(ship: Ship, seat: int, weapon: int, other: Ship, units: int, arc: int) -> int:
    """Those that `seat` would fire with one action or, with NOBODY, that anyone would."""
    gun = ship.design.weapons[weapon]
    if not (seat in (NOBODY, gunner_of(ship, weapon)) and may_target(gun, other)):
        return 0
    guns = guns_bearing(ship, weapon, ship.batteries[weapon].guns, arc, units)
    return guns if gun.own_gunners else min(guns, 1)


@rule
def shot_worth(
    battle: Battle, ship: Ship, weapon: int, other: Ship, units: int, added: int
) -> float:
    """Of one gun's shot, in kills."""
    worth = likely_hit(battle, ship, weapon, other, units, added) * harm(ship, weapon, other)
    if ship.design.weapons[weapon].kind == Kind.MISSILE and not other.frozen:
        worth -= 0.05  # for the dropped particle shields
    return worth


@rule
def firepower(battle: Battle, slot: int, seat: int, added: int, moving: bool) -> float:
    """The worth of the best shot by `seat` or, with NOBODY, by anyone; now, or after `moving`."""
    ship, best = battle.ships[slot], 0.0
    for target in enemy_slots(battle, slot):
        other = battle.ships[target]
        units, arc = line_of_fire(ship, other, moving)
        for weapon in range(ship.design.weapon_count):
            guns = guns_in_volley(ship, seat, weapon, other, units, arc)
            if guns:
                best = max(best, guns * shot_worth(battle, ship, weapon, other, units, added))
    return best


@rule
def threat(battle: Battle, other: int, added: int, moving: bool) -> float:
    """An enemy's firepower, so far as it is known."""
    if not shows_weapons(battle.ships[other]):
        return UNKNOWN_FIREPOWER
    return firepower(battle, other, NOBODY, added, moving)


@rule
def danger_to(battle: Battle, slot: int) -> float:
    danger = 0.0
    for other in enemy_slots(battle, slot):
        there = battle.ships[other]
        if is_tracked(there) and not (there.frozen or there.spinning):
            danger = max(danger, threat(battle, other, 1, must_move(there)))
    return danger
