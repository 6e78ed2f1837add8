"""Deflection, screens, ECM, suites and rams. Each has its usual figures, or stated ones."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.packing import has
from starfray.drifters.designs import ShipDesign
from starfray.drifters.rules.systems import impairment, out_of_control, works
from starfray.drifters.state import Ship
from starfray.drifters.vocabulary import Ecm, Facing, Fitting, Grade, System, WeaponType

WEAPON_TYPES = len(WeaponType)
# By Grade.
SCREEN_REDUCTION, SCREEN_BANES, SCREEN_POWER = (0, 1, 2), (0, 0, 1), (0, 1, 2)
SUITE_MASTERY, SUITE_ABILITY, SUITE_RATING = (0, 0, 2), (0, 3, 2), (0, 1, 3)
# By Ecm.
ECM_BANES = ECM_POWER = (0, 1, 1, 2)


@rule
def _stated_or(stated: int, usual: int) -> int:
    return usual if stated == NOBODY else stated


@rule
def deflection(design: ShipDesign, facing: int) -> int:
    if facing in (Facing.PORT, Facing.STARBOARD):
        return _stated_or(design.side_deflection, design.deflection)
    return design.aft_deflection if facing == Facing.AFT else design.deflection


@rule
def listed_reduction(design: ShipDesign, kind: int) -> int:
    return _stated_or(design.stated.screens[kind].reduction, SCREEN_REDUCTION[design.screens[kind]])


@rule
def screen_is_up(ship: Ship, kind: int) -> bool:
    if ship.design.screens[kind] == Grade.NONE or ship.stance.screens_off[kind]:
        return False
    return works(ship, System.KINETIC_SCREEN + kind)


@rule
def screen_banes(ship: Ship, kind: int) -> int:
    if not screen_is_up(ship, kind):
        return 0
    design = ship.design
    return _stated_or(design.stated.screens[kind].banes, SCREEN_BANES[design.screens[kind]])


@rule
def screen_load(ship: Ship, kind: int) -> int:
    if not screen_is_up(ship, kind):
        return 0
    design = ship.design
    return _stated_or(design.stated.screens[kind].power, SCREEN_POWER[design.screens[kind]])


@rule
def damage_reduction(ship: Ship, kind: int) -> int:
    if not screen_is_up(ship, kind):
        return 0
    whole = listed_reduction(ship.design, kind) + ship.stance.boosted_screens
    return max(whole - impairment(ship, System.KINETIC_SCREEN + kind), 0)


@rule
def apparent_reduction(ship: Ship, kind: int) -> int:
    """Until it is scanned, a screen that is switched on seems to be whole."""
    absent = ship.design.screens[kind] == Grade.NONE or ship.stance.screens_off[kind] != 0
    if ship.scanned or absent or out_of_control(ship):
        return damage_reduction(ship, kind)
    return listed_reduction(ship.design, kind) + ship.stance.boosted_screens


@rule
def ecm_is_running(ship: Ship) -> bool:
    if ship.design.ecm == Ecm.NONE or ship.stance.ecm_off or ship.stance.silent:
        return False
    return works(ship, System.ECM)


@rule
def ecm_load(ship: Ship) -> int:
    if not ecm_is_running(ship):
        return 0
    return _stated_or(ship.design.stated.ecm_power, ECM_POWER[ship.design.ecm])


@rule
def ecm_dice(ship: Ship) -> int:
    if not ecm_is_running(ship):
        return 0
    listed = _stated_or(ship.design.stated.ecm_banes, ECM_BANES[ship.design.ecm])
    return max(listed - impairment(ship, System.ECM), 0)


@rule
def standing_load(ship: Ship) -> int:
    """The Power that screens, ECM and a ghost draw."""
    load = ecm_load(ship) + ship.ghost
    for kind in range(WEAPON_TYPES):
        load += screen_load(ship, kind)
    return load


@rule
def suite_figures(design: ShipDesign) -> tuple[int, int, int]:
    """A point defense suite's Mastery Dice, Ability Dice and Interception Rating."""
    stated, grade = design.stated, design.point_defense_suite
    return (
        _stated_or(stated.suite_mastery, SUITE_MASTERY[grade]),
        _stated_or(stated.suite_ability, SUITE_ABILITY[grade]),
        _stated_or(stated.suite_rating, SUITE_RATING[grade]),
    )


@rule
def is_ram_protected(design: ShipDesign) -> bool:
    return design.ram > 0 or has(design.fittings, Fitting.RAM_PROTECTED)
