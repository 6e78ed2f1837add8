"""What a ship can still do, given its damage, Heat and Power."""

from starfray.core.compiler import rare_rule, rule
from starfray.core.events import EVERYONE, emit
from starfray.core.names import NOBODY
from starfray.core.packing import has
from starfray.drifters.designs import MAX_MOUNTS
from starfray.drifters.state import Battle, Ship
from starfray.drifters.vocabulary import (
    GRID,
    SYSTEMS,
    Critical,
    Ecm,
    Fitting,
    Grade,
    System,
)

UNUSABLE = 2  # marks
WARM, HOT, SEARING = 1, 2, 3  # tiers of Heat, from the Heat Threshold up
TIER_WIDTH = 3
OVERLOAD_POWER = 2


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


@rare_rule
def audience_of(battle: Battle, slot: int) -> int:
    return battle.ships[slot].side if is_unseen(battle, slot) else EVERYONE


@rare_rule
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
    marks = ship.marks[system] - has(ship.rerouted, system)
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
    tuned = has(fittings, Fitting.RESTRICTED_ENGINE) or has(fittings, Fitting.MILITARY_ENGINE)
    return 2 if tuned else 1


@rule
def bands_at(pace: int) -> int:
    return min((pace + 2) // 3, 3)


@rule
def power_capacity(ship: Ship) -> int:
    power, marks = ship.design.power, impairment(ship, System.REACTOR)
    if marks > 0:
        power = power // 2 if marks >= UNUSABLE else max(power - 2, 0)
    return power + OVERLOAD_POWER * ship.this_round.overloaded
