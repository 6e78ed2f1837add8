"""The game's tables: sizes, types, crews, weapons, armor, engines and what drifts in space."""

from collections.abc import Iterable

import numpy as np

from starfray.core.names import Names


def column(figures: Iterable[int]) -> np.ndarray:
    """One column of a table, for rules to index."""
    return np.array(list(figures), np.int64)


class Size(Names):
    LARGE = "Large"  # objects only
    HUGE = "Huge"
    GARGANTUAN = "Gargantuan"
    COLOSSAL = "Colossal"


SIZE_MODIFIER = column((-1, -2, -4, -8))
SYSTEM_BONUS = (0, 1, 2, 3)  # of a standard targeting system or autopilot
GRAPPLE_MODIFIER = column((4, 8, 12, 16))
GRAPPLER_DC = column((20, 15, 10, 5))  # added to the target's Defense
COLLISION_DICE = column((1, 3, 6, 12))
HAZARD_DC = column((10, 15, 20, 25))
OBJECT_DEFENSE = column((4, 3, 1, -3))


class Type(Names):
    """A type's number, counted from 1, is its dice of point defense, blast and damage control."""

    ULTRALIGHT = "ultralight"
    LIGHT = "light"
    MEDIUMWEIGHT = "mediumweight"
    HEAVY = "heavy"
    SUPERHEAVY = "superheavy"


FIGHTING_SPACE = (1, 1, 2, 3, 4)
DESTROYED_AT = column((-20, -40, -60, -80, -100))
HIT_DICE_PER_SYSTEM = (3, 10, 25, 50, 150)


class Quality(Names):
    UNTRAINED = "untrained"
    TRAINED = "trained"
    EXPERT = "expert"
    ACE = "ace"


SKILL = column((0, 4, 8, 12))
CLASS_BONUS = (1, 3, 5, 7)
DEXTERITY = column((0, 2, 4, 6))
GUNNERY = (-4, 2, 4, 8)
PURCHASE_MODIFIER = (-4, 0, 4, 8)


class System(Names):
    """The defense systems, and then the other parts that a critical hit can damage."""

    AUTOPILOT = "autopilot"
    DAMAGE_CONTROL = "damage control system"
    SENSOR_JAMMER = "sensor jammer"
    CHAFF_LAUNCHER = "chaff launcher"
    DECOY_LAUNCHER = "decoy drone launcher"
    MAGNETIC_FIELD = "magnetic field"
    POINT_DEFENSE = "point-defense system"
    RADIATION_SHIELDING = "radiation shielding"
    SELF_DESTRUCT = "self-destruct system"
    STEALTH_SCREEN = "stealth screen"
    DISPLACER = "displacer"
    PARTICLE_FIELD = "particle field"
    REPAIR_DRONES = "repair drones"
    FORTIFICATION = "fortification"
    CLOAKING_SCREEN = "cloaking screen"
    NANITE_REPAIR_ARRAY = "nanite repair array"
    COMMS = "comm system"
    SENSORS = "sensors"
    TARGETING = "targeting system"
    ENGINES = "engines"


SYSTEMS = len(System)
DEFENSE_SYSTEMS = int(System.COMMS)


class Shot(Names):
    BEAM = "beam"
    PROJECTILE = "projectile"
    MISSILE = "missile"


class Damage(Names):
    """Fire, electricity and concussion count as energy: no rule tells them apart."""

    ENERGY = "energy"
    BALLISTIC = "ballistic"
    MIXED = "ballistic and energy"


BEAM, SLUG, MISSILE = Shot
ENERGY, BALLISTIC, MIXED = Damage
_, H, G, C = Size


class Weapon(Names):
    """Rates of fire: S is semiautomatic, A automatic, and * may be refitted to either."""

    FUSION_BEAM = "fusion beam", 6, BEAM, 10, 8, ENERGY, 6, "", G
    GAUSS_GUN = "gauss gun", 6, SLUG, 8, 12, BALLISTIC, 8, "*", G
    LASER = "laser", 6, BEAM, 6, 8, ENERGY, 6, "*", H
    HEAVY_LASER = "heavy laser", 6, BEAM, 8, 8, ENERGY, 8, "", C
    CHE_MISSILE = "CHE missile", 6, MISSILE, 6, 12, BALLISTIC, 0, "", G
    KE_SUBMUNITION_MISSILE = "KE submunition missile", 6, MISSILE, 4, 12, BALLISTIC, 0, "", G
    NUCLEAR_MISSILE = "nuclear missile", 6, MISSILE, 16, 8, ENERGY, 0, "", G
    NEEDLE_DRIVER = "needle driver", 6, SLUG, 8, 12, BALLISTIC, 8, "A", G
    NEUTRON_GUN = "neutron gun", 6, BEAM, 6, 8, ENERGY, 10, "", C
    HEAVY_NEUTRON_GUN = "heavy neutron gun", 6, BEAM, 10, 8, ENERGY, 12, "", C
    RAIL_CANNON = "rail cannon", 6, SLUG, 6, 12, BALLISTIC, 6, "*", G
    ANTIMATTER_GUN = "antimatter gun", 7, BEAM, 10, 8, ENERGY, 10, "", C
    MASS_CANNON = "mass cannon", 7, SLUG, 8, 12, BALLISTIC, 10, "", G
    HEAVY_MASS_CANNON = "heavy mass cannon", 7, SLUG, 10, 12, BALLISTIC, 12, "", C
    MASS_REACTION_MISSILE = "mass reaction missile", 7, MISSILE, 20, 8, ENERGY, 0, "", C
    PLASMA_MISSILE = "plasma missile", 7, MISSILE, 18, 8, ENERGY, 0, "", G
    PARTICLE_BEAM = "particle beam", 7, BEAM, 12, 8, ENERGY, 8, "", G
    HEAVY_PARTICLE_BEAM = "heavy particle beam", 7, BEAM, 16, 8, ENERGY, 10, "", C
    PLASMA_CANNON = "plasma cannon", 7, BEAM, 14, 8, ENERGY, 6, "*", G
    HEAVY_PLASMA_CANNON = "heavy plasma cannon", 7, BEAM, 18, 8, ENERGY, 8, "*", C
    QUANTUM_CANNON = "quantum cannon", 7, BEAM, 16, 8, ENERGY, 12, "", G
    AUTOMASER = "automaser", 8, BEAM, 12, 8, ENERGY, 12, "A", C
    EMP_CANNON = "EMP cannon", 8, BEAM, 8, 8, ENERGY, 8, "", G
    KINETIC_LANCE = "kinetic lance", 8, BEAM, 10, 12, ENERGY, 6, "*", C
    MASER_CANNON = "maser cannon", 8, BEAM, 12, 8, ENERGY, 12, "*", G
    HEAVY_MASER_CANNON = "heavy maser cannon", 8, BEAM, 16, 8, ENERGY, 16, "*", C
    NOVA_BURST_MISSILE = "nova burst missile", 8, MISSILE, 12, 8, MIXED, 0, "", G
    STARLOAD_MISSILE = "starload missile", 8, MISSILE, 20, 8, ENERGY, 0, "", H
    NEUTRONIUM_DRIVER = "neutronium driver", 8, SLUG, 12, 12, BALLISTIC, 10, "", C
    SLIVER_GUN = "sliver gun", 8, SLUG, 8, 12, BALLISTIC, 6, "SA", G
    ZERO_BORE = "zero bore", 8, BEAM, 16, 8, ENERGY, 12, "", C
    BLACKLASER = "blacklaser", 9, BEAM, 16, 8, ENERGY, 16, "SA", H
    SINGULARITY_CANNON = "singularity cannon", 9, BEAM, 20, 8, ENERGY, 10, "", C
    STRING_PROJECTOR = "string projector", 9, BEAM, 12, 12, ENERGY, 12, "", C
    TACHYON_GUN = "tachyon gun", 9, BEAM, 14, 8, ENERGY, 20, "", G

    def __init__(
        self,
        text: str,
        progress_level: int,
        shot: Shot,
        dice: int,
        sides: int,
        damage: Damage,
        increment: int,
        rates: str,
        least_size: Size,
    ) -> None:
        self.progress_level, self.shot, self.least_size = progress_level, shot, least_size
        self.dice, self.sides, self.damage = dice, sides, damage
        self.increment, self.rates = increment, rates


MAX_MOUNTS = 6  # weapons, links and batteries on one ship


class Arrangement(Names):
    SINGLE = "single"
    FIRE_LINKED = "fire-linked"
    VARIABLE_LINK = "variably linked"
    BATTERY = "in a battery"
    UNLINKED = "unlinked"


LINKS = (Arrangement.FIRE_LINKED, Arrangement.VARIABLE_LINK)
# A link's damage in halves of one gun's, by its number of guns: each doubling adds a half.
LINKED_HALVES = column(guns.bit_length() + 1 for guns in range(17))


class Warhead(Names):
    FUSION = "fusion"
    GRAVITIC = "gravitic"
    ZERO_POINT = "zero point"
    NULL = "null"


MINE_DICE = column((5, 10, 15, 10))


class Armor(Names):
    ALLOY_PLATING = "alloy plating", 5, 20, 20, -1
    POLYMERIC = "polymeric", 6, 20, 20, 0
    VANADIUM = "vanadium", 6, 30, 30, 0
    CERAMETAL = "cerametal", 7, 30, 30, 0
    DEFLECTIVE = "deflective", 7, 40, 20, 0
    NEUTRONITE = "neutronite", 7, 40, 40, -1
    ABLATIVE = "ablative", 8, 40, 40, 0
    NANOFLUIDIC = "nanofluidic", 8, 50, 50, -1

    def __init__(
        self, text: str, progress_level: int, hardness: int, ballistic: int, speed: int
    ) -> None:
        self.progress_level, self.speed = progress_level, speed
        self.hardness, self.ballistic_hardness = hardness, ballistic


class Engine(Names):
    THRUSTERS = "thrusters", H, 0
    FUSION_TORCH = "fusion torch", G, 1
    ION_ENGINE = "ion engine", H, 1
    PHOTON_SAILS = "photon sails", G, 0
    INDUCTION_ENGINE = "induction engine", H, 2
    PARTICLE_IMPULSE_ENGINE = "particle impulse engine", G, 2
    GRAVITIC_REDIRECTOR = "gravitic redirector", C, 3
    INERTIAL_FLUX_ENGINE = "inertial flux engine", G, 3
    SPATIAL_COMPRESSOR = "spatial compressor", C, 4

    def __init__(self, text: str, least_size: Size, speed: int) -> None:
        self.least_size, self.speed = least_size, speed


class Obstacle(Names):
    """Each has a hardness, and hit points by size: 0 where the table has no such object."""

    ASTEROID = "asteroid", 8, (1125, 4500, 9000, 36_000)
    DEBRIS_CLOUD = "debris cloud", 0, (0, 0, 400, 1600)
    ICEBALL = "iceball", 0, (225, 900, 1800, 7200)
    SPACE_HULK = "space hulk", 10, (0, 450, 900, 3600)

    def __init__(self, text: str, hardness: int, hit_points: tuple[int, ...]) -> None:
        self.hardness, self.hit_points = hardness, hit_points


OBJECT_HARDNESS = column(obstacle.hardness for obstacle in Obstacle)
