"""The records of a ship's figures, which no battle changes, and their limits."""

from starfray.core.records import Record, flag, many, named, number, part
from starfray.core.state import Design
from starfray.drifters import vocabulary as words
from starfray.drifters.vocabulary import Band, Grade, Post, WeaponType

UNITS = 6  # a side: ships and craft
SLOTS = 2 * UNITS
MAX_MOUNTS = 6
MAX_BAYS = 3
MAX_CREW = 14
MAX_GUNS = 8
MAX_SALVO = 4
MAX_AMMO = 50
MAX_DAMAGE = 20
MAX_RATING = 6  # of a characteristic, a skill, or a small figure such as Pierce
MAX_SCALE = 10
MAX_SPEED = 10
MAX_HANDLING = 4
MAX_DEFLECTION = 4
MAX_ARMOR = 10
MAX_POINTS = 120
MAX_THRESHOLD = 40
MAX_POWER = 40
MAX_WOUND_POINTS = 30


class Weapon(Record):
    """A weapon, or a battery of one kind in one arc. A figure of 0 is a tag that it lacks."""

    model: int = named(words.Model)
    type: int = named(WeaponType)
    arc: int = named(words.Arc)
    guns: int = number(1, MAX_GUNS, default=1)
    damage: int = number(0, MAX_DAMAGE)
    min_range: int = named(Band)
    max_range: int = named(Band)
    crit: int = number(0, MAX_RATING)
    heat: int = number(0, MAX_RATING)
    power: int = number(0, MAX_RATING)
    pierce: int = number(0, MAX_RATING)
    blast: int = number(0, MAX_RATING)
    point_defense: int = number(0, MAX_RATING)
    slow_firing: int = number(0, MAX_RATING)
    salvo: int = number(1, MAX_SALVO, default=1)
    ammo: int = number(0, MAX_AMMO)
    interceptable: int = named(words.Ordnance, optional=True)
    tags: list[bool] = many(flag(), words.Tag)


class Character(Record):
    post: int = named(Post, optional=True)  # the one declared as the fight begins
    resistance: int = number(0, MAX_RATING)
    wound_points: int = number(1, MAX_WOUND_POINTS, default=1)
    characteristics: list[int] = many(number(0, MAX_RATING), words.Characteristic)
    skills: list[int] = many(number(0, MAX_RATING), words.Skill)
    talents: list[bool] = many(flag(), words.Talent)


class ShipDesign(Design):
    scale: int = number(1, MAX_SCALE, default=1)
    speed: int = number(0, MAX_SPEED)
    handling: int = number(-MAX_HANDLING, MAX_HANDLING)
    armor: int = number(0, MAX_ARMOR)
    deflection: int = number(0, MAX_DEFLECTION)
    aft_deflection: int = number(0, MAX_DEFLECTION)
    hull_points: int = number(1, MAX_POINTS, default=1)
    system_points: int = number(1, MAX_POINTS, default=1)
    dissipation: int = number(0, MAX_THRESHOLD)
    heat_threshold: int = number(1, MAX_THRESHOLD, default=1)
    power: int = number(0, MAX_POWER)
    minimum_crew: int = number(0, MAX_CREW)
    ecm: int = named(words.Ecm)
    point_defense_suite: int = named(Grade)
    chaff: int = number(0, MAX_RATING)
    ram: int = number(0, MAX_DAMAGE)
    ai_channels: int = number(0, MAX_RATING)
    home_bay: int = number(0, MAX_BAYS - 1)  # of a craft, aboard its carrier
    mount_count: int = number(0, MAX_MOUNTS)
    bay_count: int = number(0, MAX_BAYS)
    crew_count: int = number(0, MAX_CREW)
    screens: list[int] = many(named(Grade), WeaponType)
    ai_packages: list[bool] = many(flag(), words.Package)
    fittings: list[bool] = many(flag(), words.Fitting)
    bays: list[int] = many(named(words.Berth), MAX_BAYS)
    mounts: list[Weapon] = many(part(Weapon), MAX_MOUNTS)
    crew: list[Character] = many(part(Character), MAX_CREW)
