"""Shooting: arcs, ranges, scale, missiles, and batteries of guns."""

from typing import Any

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.outcomes import is_over
from starfray.core.sides import enemy_slots, number_in_side
from starfray.core.state import MAX_SHIPS
from starfray.d6.actions import Order
from starfray.d6.rules.aiming import aim_dice, is_free_to_aim, lose_aim
from starfray.d6.rules.combined_fire import can_combine, next_group, roll_command, share_bonus
from starfray.d6.rules.contacts import give_away, tell
from starfray.d6.rules.damage import resist, suffer, suffer_ion, take_stock
from starfray.d6.rules.dice import less, number_for, raised, roll_code, size_advantage
from starfray.d6.rules.endings import check_for_end
from starfray.d6.rules.geometry import arc_toward, range_to
from starfray.d6.rules.mounts import guns_in_arc, next_to_fire
from starfray.d6.rules.reactions import cover_on, dodge_against, invite_reactions
from starfray.d6.rules.systems import gunner_of, ionization, penalty
from starfray.d6.rules.tractors import try_to_seize
from starfray.d6.state import UNLIMITED, Battle, Ship, Weapon
from starfray.d6.vocabulary import (
    KINDS,
    Contact,
    Decision,
    Ending,
    Event,
    Kind,
    Level,
    Roll,
    Station,
    Step,
)
from starfray.jit.machine import reset

MISSILE_STEP = 5  # for each unit of the target's speed from 3 to 6


@rule
def gunnery_dice(ship: Ship, weapon: int, added: int = 0) -> int:
    return ship.design.weapons[weapon].gunnery.dice - penalty(ship, gunner_of(ship, weapon), added)


@rule
def attack_code(ship: Ship, weapon: int, target: Ship, added: int, bonus: int) -> tuple[int, int]:
    gun = ship.design.weapons[weapon]
    dice, pips = less(gun.fire_control, ionization(ship))
    dice += gunnery_dice(ship, weapon, added) + size_advantage(target.design.scale, gun.scale)
    return raised(dice, pips + gun.gunnery.pips, bonus)


@rule
def damage_code(ship: Ship, weapon: int, target: Ship, bonus: int) -> tuple[int, int]:
    gun = ship.design.weapons[weapon]
    dice, pips = less(gun.damage, ionization(ship))
    return raised(dice + size_advantage(gun.scale, target.design.scale), pips, bonus)


@rule
def range_difficulty(battle: Battle, gun: Weapon, units: int) -> int:
    if units < gun.minimum:
        return number_for(battle, Level.VERY_EASY)
    return number_for(battle, Level.EASY + int(units > gun.short) + int(units > gun.medium))


@rule
def speed_modifier(gun: Weapon, target: Ship) -> int:
    return MISSILE_STEP * min(max(target.covered - 2, 0), 4) if gun.kind == Kind.MISSILE else 0


@rule
def may_target(gun: Weapon, target: Ship) -> bool:
    """Ranges and arcs apart. A missile needs a target that has been identified."""
    if not target.in_play or (gun.kind == Kind.TRACTOR and target.held_by != NOBODY):
        return False
    return target.contact >= (Contact.IDENTIFIED if gun.kind == Kind.MISSILE else Contact.DETECTED)


@rule
def guns_bearing(ship: Ship, weapon: int, guns: Any, arc: int, units: int) -> int:
    """How many of `guns`, given by mount, can fire into this arc at this range."""
    gun = ship.design.weapons[weapon]
    if units > gun.long:
        return 0
    count, ammunition = guns_in_arc(gun, guns, arc), ship.batteries[weapon].ammunition
    return count if ammunition == UNLIMITED else min(count, ammunition)


@rule
def guns_ready(battle: Battle, slot: int, weapon: int, target: int) -> int:
    """The guns that could fire at the target in the present action."""
    ship, other = battle.ships[slot], battle.ships[target]
    gun = ship.design.weapons[weapon]
    units = range_to(ship, other)
    if units > gun.long or not may_target(gun, other):
        return 0
    if gun.own_gunners:
        return guns_bearing(ship, weapon, battle.unfired, arc_toward(ship, other), units)
    guns = ship.batteries[weapon].guns
    return min(guns_bearing(ship, weapon, guns, arc_toward(ship, other), units), 1)


@rule
def offer_shots(battle: Battle, slot: int, seat: int) -> None:
    ship = battle.ships[slot]
    for weapon in range(ship.design.weapon_count):
        if gunner_of(ship, weapon) == seat and gunnery_dice(ship, weapon) > 0:
            for other in enemy_slots(battle, slot):
                if guns_ready(battle, slot, weapon, other) > 0:
                    offer(battle, Order.FIRE_0 + MAX_SHIPS * weapon + number_in_side(battle, other))


@rule
def _has_in_sights(ship: Ship, weapon: int, other: Ship) -> bool:
    units, gun = range_to(ship, other), ship.design.weapons[weapon]
    if units > gun.long or not may_target(gun, other):
        return False
    guns = ship.batteries[weapon].guns
    return guns_bearing(ship, weapon, guns, arc_toward(ship, other), units) > 0


@rule
def offer_aims(battle: Battle, slot: int, seat: int) -> None:
    ship = battle.ships[slot]
    if battle.ceasefire or not is_free_to_aim(ship, seat):
        return
    for weapon in range(ship.design.weapon_count):
        if gunner_of(ship, weapon) == seat:
            for other in enemy_slots(battle, slot):
                if _has_in_sights(ship, weapon, battle.ships[other]):
                    offer(battle, Order.AIM + number_in_side(battle, other))


@rule
def _has_other_target(battle: Battle, slot: int, weapon: int, target: int) -> bool:
    for other in enemy_slots(battle, slot):
        if other != target and guns_ready(battle, slot, weapon, other) > 0:
            return True
    return False


@rule
def open_fire(battle: Battle, slot: int, weapon: int, target: int) -> None:
    ship = battle.ships[slot]
    give_away(battle, slot)
    battle.attack.guns, ship.has_fired = guns_ready(battle, slot, weapon, target), True
    gun, seat = ship.design.weapons[weapon], gunner_of(ship, weapon)
    battle.attack.aim = aim_dice(ship, seat, target)
    lose_aim(ship, seat)
    split = gun.own_gunners and (
        gun.ammunition != UNLIMITED or _has_other_target(battle, slot, weapon, target)
    )
    if split and battle.attack.guns > 1:
        ask(battle, Decision.GUNS, slot, Station.GUNNER, target)
    if can_combine(ship, weapon, battle.attack.guns):
        ask(battle, Decision.COMBINE, slot, Station.GUNNER, target)
    invite_reactions(battle, slot, target, weapon)
    then(battle, Step.SHOOT, slot, target)
    if split:
        ask(battle, Decision.ACT, slot, Station.GUNNER, NOBODY, 1, Station.GUNNER + weapon)


@rule
def offer_gun_counts(battle: Battle) -> None:
    offer(battle, Order.PASS)
    offer(battle, Order.ONE_GUN)
    if battle.attack.guns >= 4:
        offer(battle, Order.HALF_GUNS)


@rule
def shoot(battle: Battle, slot: int, target: int) -> None:
    """Each gun, or combined group, rolls for itself, until there is nothing left to shoot at."""
    ship, other, weapon = battle.ships[slot], battle.ships[target], battle.attack.weapon
    gun, battery = ship.design.weapons[weapon], ship.batteries[weapon]
    units, arc = range_to(ship, other), arc_toward(ship, other)
    difficulty = dodge_against(battle, target, gun.scale, range_difficulty(battle, gun, units))
    difficulty += speed_modifier(gun, other)
    tell(battle, Event.FIRES, slot, target, KINDS * weapon + gun.kind, units, difficulty)
    ship.this_round.particle_shields_down |= gun.kind == Kind.MISSILE
    waiting = int(battle.attack.guns)
    while waiting and may_target(gun, other):
        group = next_group(battle, ship, waiting)
        waiting -= group
        _discharge(battle, ship, weapon, arc, group)
        bonus = roll_command(battle, slot, group) if group > 1 else 0
        to_hit, to_damage = share_bonus(battle, bonus)
        dice, pips = attack_code(ship, weapon, other, 0, to_hit)
        if roll_code(battle, Roll.GUNNERY, slot, dice, pips) >= difficulty:
            _hit(battle, slot, weapon, target, to_damage)
        else:
            tell(battle, Event.MISS, slot, target)
    reset(battle.attack)
    if battery.ammunition == 0:
        check_for_end(battle)  # a last missile that wins the fight leaves no one helpless
        if not is_over(battle):
            take_stock(battle, slot)


@rule
def _discharge(battle: Battle, ship: Ship, weapon: int, arc: int, guns: int) -> None:
    gun, battery = ship.design.weapons[weapon], ship.batteries[weapon]
    if battery.ammunition != UNLIMITED:
        battery.ammunition -= guns
    for _ in range(guns * gun.own_gunners):
        battle.unfired[next_to_fire(gun, battle.unfired, arc)] -= 1


@rule
def _hit(battle: Battle, slot: int, weapon: int, target: int, bonus: int) -> None:
    ship, other = battle.ships[slot], battle.ships[target]
    gun = ship.design.weapons[weapon]
    dice, pips = damage_code(ship, weapon, other, bonus)
    if dice + pips == 0:
        tell(battle, Event.UNHARMED, target)
    elif gun.kind == Kind.TRACTOR:
        try_to_seize(battle, slot, weapon, target, bonus)
    else:
        damage = roll_code(battle, Roll.DAMAGE, slot, dice, pips)
        if gun.kind == Kind.ION:
            suffer_ion(battle, target, damage - resist(battle, target, gun.scale))
        else:
            cover = cover_on(other, arc_toward(other, ship))
            suffer(
                battle, target, damage - resist(battle, target, gun.scale, cover), Ending.DESTROYED
            )
