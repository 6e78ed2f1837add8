"""Rules that decide no battle: a crew's improvement, price and escape, repairs and scans."""

from __future__ import annotations

from collections.abc import Iterable

from starfray.d20.ships import Ship
from starfray.d20.vocabulary.equipment import (
    DEFENSE_SYSTEMS,
    PURCHASE_MODIFIER,
    Armor,
    Quality,
    System,
    Type,
    Warhead,
    Weapon,
)
from starfray.errors import StarfrayError, within
from starfray.runtime.dictation import DowntimeDice

# The least months of duty, and battles survived.
SERVICE = {Quality.TRAINED: (6, 0), Quality.EXPERT: (12, 4), Quality.ACE: (36, 12)}
# Rounds to abandon ship, as dice and sides, by type. A trained crew needs no roll on a small ship.
UNTRAINED_EVACUATION = ((1, 3), (1, 6), (2, 6), (3, 6), (4, 6))
TRAINED_EVACUATION = {Type.MEDIUMWEIGHT: (1, 4), Type.HEAVY: (2, 4), Type.SUPERHEAVY: (3, 4)}
MAX_SERVICE = 10_000
REPAIR_DC = 30
LOWEST_LEVEL, HIGHEST_LEVEL = 5, 9  # of progress


def crew_quality(months: int, battles: int) -> str:
    """The quality of a crew that has served this long and survived this many battles."""
    within("months", months, 0, MAX_SERVICE)
    within("battles", battles, 0, MAX_SERVICE)
    earned = (key for key, least in SERVICE.items() if months >= least[0] and battles >= least[1])
    return max(earned, default=Quality.UNTRAINED).key


def purchase_dc(ship: Ship, crew_quality: str) -> int:
    """The ship's base purchase DC with a crew of this quality in place of its own."""
    if ship.purchase_dc is None:
        raise StarfrayError(f"{ship.name} has no purchase_dc.")
    hired = PURCHASE_MODIFIER[Quality.named(crew_quality)]
    return ship.purchase_dc - PURCHASE_MODIFIER[ship.crew_quality] + hired


def repair_system(ship: Ship, seed: int | None = None, dice: Iterable[int] | None = None) -> bool:
    """Whether ten hours' work mends a damaged system or weapon for good."""
    (face,) = DowntimeDice(seed, dice).roll(1, 20, "the crew makes repairs")
    return bool(face + ship.figure("skill") >= REPAIR_DC)


def evacuation_rounds(
    ship: Ship, seed: int | None = None, dice: Iterable[int] | None = None
) -> float:
    """The rounds that it takes to abandon ship. Half a round is a move action."""
    if ship.crew_quality == Quality.UNTRAINED:
        count, sides = UNTRAINED_EVACUATION[ship.type]
    elif ship.type in TRAINED_EVACUATION:
        count, sides = TRAINED_EVACUATION[ship.type]
    else:
        return 0.5 if ship.type == Type.ULTRALIGHT else 1
    return sum(DowntimeDice(seed, dice).roll(count, sides, "the crew abandons ship"))


def explosion_damage(seed: int | None = None, dice: Iterable[int] | None = None) -> int:
    """What each person takes who is still aboard when a ship is destroyed."""
    return sum(DowntimeDice(seed, dice).roll(20, 6, "the ship explodes"))


def scan_dc(scanner: Ship, target: Ship) -> int:
    """The DC of Computer Use for a scan through open space."""
    jammed = System.SENSOR_JAMMER in target.defenses and scanner.sensor_class < 3
    return 15 + 5 * jammed + 10 * (System.STEALTH_SCREEN in target.defenses)


def scan_report(scanner: Ship, target: Ship) -> dict[str, object]:
    """What a successful scan tells of a ship, for a table that keeps its figures secret."""
    grade = scanner.sensor_class // 2  # an odd class is the one below it, with better initiative
    level = _level_of(scanner.sensor_class)
    report: dict[str, object] = {"type": target.type.key}
    if grade == 0:
        return report
    weapons = [mount for mount in target.weapons if _is_known(mount.weapon, level)]
    visible = {System.MAGNETIC_FIELD, System.POINT_DEFENSE}
    visible |= {System.PARTICLE_FIELD} if grade >= 2 else set()
    report |= {
        "subtype": target.subtype or target.name.lower(),
        "weapons": [
            str(mount) if grade >= 2 or mount.arrangement.key == "battery" else mount.kind
            for mount in weapons
        ],
        "armor": target.armor.key
        if target.armor is not None and _is_known(target.armor, level)
        else None,
        "grapplers": target.grapplers,
        "defenses": [system.key for system in target.defenses if system in visible],
    }
    if grade >= 2:
        report |= {
            "engines": [engine.key for engine in target.engines],
            "tractor_beam": target.tractor_beam,
            "aboard": target.crew + target.passengers,
        }
    return report | _rest_of_design(target, level) if grade >= 3 else report


def _rest_of_design(target: Ship, level: int) -> dict[str, object]:
    """What Class VI adds. Heavy fortification, null mines and the best sensors are beyond it."""
    complete = level >= HIGHEST_LEVEL
    systems = {system for system in target.systems if system < DEFENSE_SYSTEMS}
    if target.fortification == "heavy" and not complete:
        systems.remove(System.FORTIFICATION)
    layer = target.minelayer
    return {
        "defenses": [system.key for system in sorted(systems)],
        "sensor_class": target.sensor_class if _level_of(target.sensor_class) <= level else None,
        "targeting": target.targeting,
        "achilles": target.achilles,
        "mines": layer.warhead.key
        if layer and (complete or layer.warhead != Warhead.NULL)
        else None,
        "craft": target.bay.capacity if target.bay else 0,
    }


def _is_known(part: Weapon | Armor | None, level: int) -> bool:
    """A part of a ship's own has no progress level, and takes the best sensors to make out."""
    return (HIGHEST_LEVEL if part is None else part.progress_level) <= level


def _level_of(sensor_class: int) -> int:
    return LOWEST_LEVEL + sensor_class // 2
