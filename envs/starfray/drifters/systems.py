"""What a ship can still do, given its damage, Heat and Power."""

from starfray.core.compiler import rule
from starfray.core.events import EVERYONE, emit
from starfray.core.names import NOBODY
from starfray.drifters.designs import MAX_MOUNTS, Weapon
from starfray.drifters.state import Battle, Ship
from starfray.drifters.vocabulary import (
    GRID,
    SYSTEMS,
    Arc,
    Critical,
    Ecm,
    Fitting,
    Grade,
    System,
    Tag,
    WeaponType,
)

UNUSABLE = 2  # marks
WARM, HOT, SEARING = 1, 2, 3  # tiers of Heat, from the Heat Threshold up
TIER_WIDTH = 3
OVERLOAD_POWER = 2
WEAPON_TYPES = len(WeaponType)


@rule
def tell(
    battle: Battle, event: int, slot: int, other: int = NOBODY, a: int = 0, b: int = 0, c: int = 0
) -> None:
    """Report what a ship does, to whoever can see it."""
    if battle.table:
        audience = audience_of(battle, slot)
        if other != NOBODY and audience == EVERYONE:
            audience = audience_of(battle, other)
        emit(battle, event, slot, other, a, b, c, audience)


@rule
def confide(battle: Battle, event: int, slot: int, a: int = 0) -> None:
    """Report what the enemy learns only by an Active Scan."""
    if battle.table:
        emit(battle, event, slot, NOBODY, a, 0, 0, confidants_of(battle, slot))


@rule
def is_unseen(battle: Battle, slot: int) -> bool:
    """Hidden, or stowed aboard a ship that is."""
    ship = battle.ships[slot]
    return ship.hidden or (ship.stowed and battle.ships[ship.carrier].hidden)


@rule
def audience_of(battle: Battle, slot: int) -> int:
    return battle.ships[slot].side if is_unseen(battle, slot) else EVERYONE


@rule
def confidants_of(battle: Battle, slot: int) -> int:
    return audience_of(battle, slot) if battle.ships[slot].scanned else battle.ships[slot].side


@rule
def is_flying(ship: Ship) -> bool:
    return ship.in_play and not ship.stowed


@rule
def out_of_control(ship: Ship) -> bool:
    return ship.system_damage >= ship.design.system_points


@rule
def has_system(ship: Ship, system: int) -> bool:
    design = ship.design
    if system >= System.BAY_0:
        return system == GRID or system - System.BAY_0 < design.bay_count
    if system >= System.MOUNT_0:
        return system - System.MOUNT_0 < design.mount_count
    if system >= System.KINETIC_SCREEN:
        return design.screens[system - System.KINETIC_SCREEN] != Grade.NONE
    return system != System.ECM or design.ecm != Ecm.NONE


@rule
def neighbour(ship: Ship, system: int, step: int) -> int:
    """The next system that the ship has, one way or the other round the ring."""
    found = (system + step) % SYSTEMS
    while not has_system(ship, found):
        found = (found + step) % SYSTEMS
    return found


@rule
def damage_on(ship: Ship, system: int) -> int:
    if system != GRID:
        return ship.marks[system]
    unmarked = ship.system_damage
    for marks in ship.marks:
        unmarked -= marks
    return unmarked


@rule
def impairment(ship: Ship, system: int) -> int:
    """The marks that tell. A battery first loses its spare guns."""
    if system == GRID or ship.marks[system] == 0:
        return 0
    marks = ship.marks[system] - ship.rerouted[system]
    mount = system - System.MOUNT_0
    if 0 <= mount < MAX_MOUNTS:
        marks -= ship.design.mounts[mount].guns - 1
    return max(marks, 0)


@rule
def works(ship: Ship, system: int) -> bool:
    return impairment(ship, system) < UNUSABLE and not out_of_control(ship)


@rule
def heat_tier(ship: Ship) -> int:
    excess = ship.heat - ship.design.heat_threshold
    return 0 if excess < 0 else min(WARM + excess // TIER_WIDTH, SEARING)


@rule
def dissipation(ship: Ship) -> int:
    return max(ship.design.dissipation - ship.criticals[Critical.TORN_RADIATOR], 0)


@rule
def handling(ship: Ship) -> int:
    return ship.design.handling - ship.criticals[Critical.CRACKED_NOZZLE]


@rule
def armor(ship: Ship) -> int:
    return max(ship.design.armor - 2 * ship.criticals[Critical.PEELED_BELT], 0)


@rule
def apparent_armor(ship: Ship) -> int:
    """As far as its enemy can tell."""
    return armor(ship) if ship.scanned else ship.design.armor


@rule
def speed(ship: Ship) -> int:
    marks = impairment(ship, System.ENGINE)
    if marks >= UNUSABLE:
        return 0
    return max(ship.design.speed + ship.stance.overburn - marks - (heat_tier(ship) >= HOT), 0)


@rule
def is_under_way(ship: Ship) -> bool:
    """Whether it has thrust, and answers the helm."""
    return not ship.drifting and works(ship, System.HELM) and speed(ship) > 0


@rule
def overburn_speed(ship: Ship) -> int:
    fittings = ship.design.fittings
    return 2 if fittings[Fitting.RESTRICTED_ENGINE] or fittings[Fitting.MILITARY_ENGINE] else 1


@rule
def bands_at(pace: int) -> int:
    return min((pace + 2) // 3, 3)


@rule
def screen_grade(ship: Ship, kind: int) -> int:
    """Of the screen against this type of weapon, if it is running. It is also its Power Load."""
    grade = ship.design.screens[kind]
    if grade == Grade.NONE or ship.stance.screens_off[kind]:
        return Grade.NONE
    return grade if works(ship, System.KINETIC_SCREEN + kind) else Grade.NONE


@rule
def damage_reduction(ship: Ship, kind: int) -> int:
    grade = screen_grade(ship, kind)
    if grade == Grade.NONE:
        return 0
    return grade + ship.stance.boosted_screens - impairment(ship, System.KINETIC_SCREEN + kind)


@rule
def apparent_reduction(ship: Ship, kind: int) -> int:
    """Until it is scanned, a screen that is switched on seems to be whole."""
    grade = ship.design.screens[kind]
    if ship.scanned or grade == Grade.NONE or ship.stance.screens_off[kind] or out_of_control(ship):
        return damage_reduction(ship, kind)
    return grade + ship.stance.boosted_screens


@rule
def ecm_load(ship: Ship) -> int:
    """0 unless ECM is running."""
    if ship.design.ecm == Ecm.NONE or ship.stance.ecm_off or ship.stance.silent:
        return 0
    if not works(ship, System.ECM):
        return 0
    return 2 if ship.design.ecm == Ecm.MILITARY_SUITE else 1


@rule
def ecm_dice(ship: Ship) -> int:
    return max(ecm_load(ship) - impairment(ship, System.ECM), 0)


@rule
def power_capacity(ship: Ship) -> int:
    power, marks = ship.design.power, impairment(ship, System.REACTOR)
    if marks > 0:
        power = power // 2 if marks >= UNUSABLE else max(power - 2, 0)
    return power + OVERLOAD_POWER * ship.this_round.overloaded


@rule
def standing_load(ship: Ship) -> int:
    """The Power that screens, ECM and a ghost draw."""
    load = ecm_load(ship) + ship.ghost
    for kind in range(WEAPON_TYPES):
        load += screen_grade(ship, kind)
    return load


@rule
def linked_rating(ship: Ship, mount: int) -> int:
    system = System.MOUNT_0 + mount
    guns = ship.design.mounts[mount].guns - max(ship.marks[system] - ship.rerouted[system], 0)
    return 0 if guns <= 1 else 1 if guns == 2 else 2 if guns <= 4 else 3


@rule
def full_salvo(ship: Ship, mount: int) -> int:
    """The most attacks that one launch can make."""
    weapon = ship.design.mounts[mount]
    return min(weapon.salvo, ship.mounts[mount].ammo) if weapon.ammo > 0 else weapon.salvo


@rule
def load_of(ship: Ship, mount: int, linked: int) -> int:
    unloaded = ship.this_round.unloaded_mount == mount
    return 0 if unloaded else ship.design.mounts[mount].power * (1 + linked)


@rule
def powered_rating(ship: Ship, mount: int, wanted: int) -> int:
    """The Linked rating, up to the one wanted, that the Power left allows; -1 for no shot."""
    spare = max(power_capacity(ship) - standing_load(ship) - ship.this_round.gun_load, 0)
    linked = min(wanted, linked_rating(ship, mount))
    while linked >= 0 and load_of(ship, mount, linked) > spare:
        linked -= 1
    return linked


@rule
def use_cooling(ship: Ship, mount: int) -> bool:
    """Whether Reroute Cooling spares this use of a weapon its Heat. It spares only one."""
    if ship.this_round.cooled_mount != mount:
        return False
    ship.this_round.cooled_mount = NOBODY
    return True


@rule
def weapon_fired(battle: Battle) -> Weapon:
    return battle.ships[battle.volley.ship].design.mounts[battle.volley.mount]


@rule
def is_fixed(weapon: Weapon) -> bool:
    return weapon.arc <= Arc.BROADSIDE_STARBOARD


@rule
def is_guided(weapon: Weapon) -> bool:
    return weapon.tags[Tag.LOCK_ON] != 0


@rule
def is_serviceable(ship: Ship, mount: int) -> bool:
    """Whether a weapon could be fired once it was loaded and clear."""
    dry = ship.design.mounts[mount].ammo > 0 and ship.mounts[mount].ammo == 0
    return not dry and works(ship, System.MOUNT_0 + mount)


@rule
def is_loaded(ship: Ship, mount: int) -> bool:
    state = ship.mounts[mount]
    if state.jammed or state.reloading > 0:
        return False
    return is_serviceable(ship, mount) and heat_tier(ship) < SEARING


@rule
def needs_work(ship: Ship, mount: int) -> int:
    """The Reload Actions that a weapon could use."""
    work = ship.mounts[mount].jammed + ship.mounts[mount].reloading
    return work if work > 0 and is_serviceable(ship, mount) else 0
