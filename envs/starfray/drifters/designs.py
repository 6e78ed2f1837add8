"""The records of a ship's figures, which no battle changes, and their limits."""

from typing import Any

from starfray.core.names import NOBODY
from starfray.core.packing import Packed, flags, ratings
from starfray.core.records import Record, labels, many, named, number, part
from starfray.core.state import Design
from starfray.drifters import vocabulary as words
from starfray.drifters.vocabulary import Band, Grade, Post, WeaponType

UNITS = 6  # a side: ships and craft
SLOTS = 2 * UNITS
MAX_MOUNTS = len(Post) - Post.MOUNT_0
MAX_BAYS = 3
MAX_CREW = 16
MAX_GUNS = 40
MAX_LINKED = 6
MAX_SALVO = 8
MAX_AMMO = 120
MAX_DAMAGE = 40
MAX_RATING = 6  # of a characteristic or a skill, and the most dice from one source
MAX_FIGURE = 12  # of a small figure, such as Pierce or a Power Load
MAX_CHAFF = 20
MAX_SCALE = 12
MAX_SPEED = 12
MAX_HANDLING = 6
MAX_ARMOR = 15
MAX_HULL_POINTS = 300
MAX_SYSTEM_POINTS = 120
MAX_THRESHOLD = 60
MAX_POWER = 60
MAX_WOUND_POINTS = 40


def stated(most: int) -> Any:
    """A figure that is NOBODY where the usual one holds."""
    return number(NOBODY, most, default=NOBODY)


class Weapon(Record):
    """A weapon, or a battery of one kind in one arc. A figure of 0 is a tag that it lacks."""

    model: int = named(words.Model)
    type: int = named(WeaponType)
    arc: int = named(words.Arc)
    guns: int = number(1, MAX_GUNS, default=1)
    linked: int = stated(MAX_LINKED)
    damage: int = number(0, MAX_DAMAGE)
    system_damage: int = number(0, MAX_DAMAGE)
    min_range: int = named(Band)
    max_range: int = named(Band)
    crit: int = number(0, MAX_FIGURE)
    heat: int = number(0, MAX_FIGURE)
    power: int = number(0, MAX_FIGURE)
    pierce: int = number(0, MAX_FIGURE)
    blast: int = number(0, MAX_FIGURE)
    point_defense: int = number(0, MAX_FIGURE)
    slow_firing: int = number(0, MAX_FIGURE)
    salvo: int = number(1, MAX_SALVO, default=1)
    ammo: int = number(0, MAX_AMMO)
    interceptable: int = named(words.Ordnance, optional=True)
    tags: Packed = flags(words.Tag)


class Character(Record):
    post: int = named(Post, optional=True)  # the one declared as the fight begins
    resistance: int = number(0, MAX_RATING)
    wound_points: int = number(1, MAX_WOUND_POINTS, default=1)
    characteristics: Packed = ratings(words.Characteristic, MAX_RATING)
    skills: Packed = ratings(words.Skill, MAX_RATING)
    talents: Packed = flags(words.Talent)


class StatedScreen(Record):
    reduction: int = stated(MAX_FIGURE)
    banes: int = stated(MAX_RATING)
    power: int = stated(MAX_FIGURE)


class Stated(Record):
    """The figures of a ship's defenses, where they are not those of their grades."""

    screens: list[StatedScreen] = many(part(StatedScreen), WeaponType)
    ecm_banes: int = stated(MAX_RATING)
    ecm_power: int = stated(MAX_FIGURE)
    suite_mastery: int = stated(MAX_RATING)
    suite_ability: int = stated(MAX_RATING)
    suite_rating: int = stated(MAX_FIGURE)


class ShipDesign(Design):
    scale: int = number(1, MAX_SCALE, default=1)
    speed: int = number(0, MAX_SPEED)
    handling: int = number(-MAX_HANDLING, MAX_HANDLING)
    armor: int = number(0, MAX_ARMOR)
    deflection: int = number(0, MAX_RATING)
    side_deflection: int = stated(MAX_RATING)  # usually as from Fore
    aft_deflection: int = number(0, MAX_RATING)
    hull_points: int = number(1, MAX_HULL_POINTS, default=1)
    system_points: int = number(1, MAX_SYSTEM_POINTS, default=1)
    dissipation: int = number(0, MAX_THRESHOLD)
    heat_threshold: int = number(1, MAX_THRESHOLD, default=1)
    power: int = number(0, MAX_POWER)
    minimum_crew: int = number(0, MAX_CREW)
    ecm: int = named(words.Ecm)
    point_defense_suite: int = named(Grade)
    chaff: int = number(0, MAX_CHAFF)
    ram: int = number(0, MAX_DAMAGE)
    ai_channels: int = number(0, MAX_RATING)
    home_bay: int = number(0, MAX_BAYS - 1)  # of a craft, aboard its carrier
    mount_count: int = number(0, MAX_MOUNTS)
    bay_count: int = number(0, MAX_BAYS)
    crew_count: int = number(0, MAX_CREW)
    screens: list[int] = many(named(Grade), WeaponType)
    stated: Stated = part(Stated)
    ai_packages: Packed = flags(words.Package)
    fittings: Packed = flags(words.Fitting)
    bays: list[int] = many(named(words.Berth), MAX_BAYS)
    # A batch fetches the head of a design ahead of time, so what is least used comes last.
    crew: list[Character] = many(part(Character), MAX_CREW)
    mounts: list[Weapon] = many(part(Weapon), MAX_MOUNTS)
    names: bytes = labels()  # of its weapons and crew
