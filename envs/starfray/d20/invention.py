"""Invented ships, as the tables that a ship file would hold."""

from __future__ import annotations

from typing import Any

from starfray.core.inventor import Inventor
from starfray.d20 import state
from starfray.d20.vocabulary.equipment import (
    MAX_MOUNTS,
    Armor,
    Arrangement,
    Damage,
    Engine,
    Quality,
    Shot,
    Size,
    System,
    Type,
    Warhead,
    Weapon,
)

HIT_DICE = ((4, 30), (30, 100), (100, 300), (300, 700), (700, 1500))  # by type
PROGRESS_LEVELS = (6, 6, 7, 8)  # most printed ships are of the first
FIELDS = (System.MAGNETIC_FIELD, System.PARTICLE_FIELD)
SCREENS = (System.STEALTH_SCREEN, System.DISPLACER, System.CLOAKING_SCREEN)
COMMON = (System.SENSOR_JAMMER, System.POINT_DEFENSE, System.RADIATION_SHIELDING)
REPAIR = (System.REPAIR_DRONES, System.NANITE_REPAIR_ARRAY)


def _compatible(systems: list[System]) -> list[System]:
    """A cloak rules out the fields."""
    return [s for s in systems if not (System.CLOAKING_SCREEN in systems and s in FIELDS)]


def _mount(yard: Inventor, kind: Type, size: Size, level: int) -> dict[str, Any]:
    fitting = [weapon for weapon in Weapon if weapon.least_size <= size]
    if yard.maybe(0):  # the few whose rate of fire is not the usual one
        fitting = [weapon for weapon in fitting if weapon.rates]
    weapon = yard.pick([one for one in fitting if yard.wild or one.progress_level <= level])
    count = yard.figure(1, 4, 1, state.MAX_GUNS)
    ways = [Arrangement.FIRE_LINKED, Arrangement.VARIABLE_LINK, Arrangement.UNLINKED]
    ways += [Arrangement.BATTERY] * (kind >= Type.MEDIUMWEIGHT and count <= 5)
    refits = weapon.rates == "*" and yard.maybe(0.1)
    mount = {
        "weapon": weapon,
        "count": count,
        "arrangement": yard.pick(ways) if count > 1 else Arrangement.SINGLE,
        "refit": yard.pick(["semiautomatic", "automatic"]) if refits else "none",
    }
    if yard.maybe(0):
        mount |= _own_weapon(yard)
    if mount.get("shot", weapon.shot) == Shot.MISSILE:
        mount["missiles"] = yard.figure(8, 24, 0, state.MAX_STORES)
    return mount


def _own_weapon(yard: Inventor) -> dict[str, Any]:
    most = f"{state.MAX_DICE}d{2 * state.MAX_DAMAGE // state.MAX_DICE - 1}"
    return {
        "weapon": None,
        "name": f"type {yard.between(0, 99)} gun",
        "shot": yard.pick(list(Shot)),
        "damage_type": yard.pick(list(Damage)),
        "damage": yard.pick(["1d2", "3d6x10", "8d8+5", "6d100-20", most]),
        "threat": yard.extreme(2, 20),
        "range_increment": yard.extreme(1, state.MAX_INCREMENT),
        "attack": yard.extreme(state.LEAST_TOTAL, state.MAX_TOTAL),
    }


def _stated_figures(yard: Inventor, parts: dict[str, Any]) -> dict[str, Any]:
    """Some figures in place of those that the parts give."""
    crew = ("skill", "pilot_class_bonus", "pilot_dex", "gunner_attack")
    totals = ("initiative", "defense", "flat_footed_defense", "autopilot_defense", "grapple")
    limits = {
        **dict.fromkeys(crew, (state.LEAST_BONUS, state.MAX_BONUS)),
        **dict.fromkeys((*totals, "point_defense_attack"), (state.LEAST_TOTAL, state.MAX_TOTAL)),
        **dict.fromkeys(("hardness", "ballistic_hardness"), (0, state.MAX_HARDNESS)),
        "hit_points": (1, state.MAX_HIT_POINTS),
        "point_defense_damage": (1, state.MAX_TENS),
        "miss_chance": (0, 50),
    }
    if parts["targeting"] != "none":
        limits["targeting_bonus"] = 0, state.MAX_BONUS
    if parts["damage_control"] != "none":
        limits["repair_dice"] = 1, state.MAX_TENS
    stated = {key: yard.extreme(*ends) for key, ends in limits.items() if yard.maybe(0)}
    return stated | {"second_shot": yard.maybe(0)}


def _defenses(yard: Inventor, level: int) -> dict[str, Any]:
    grade = yard.pick(["none", "standard", "improved", "advanced"])
    systems = [s for s in (*COMMON, *FIELDS, System.SELF_DESTRUCT) if yard.maybe(0.5)]
    if yard.wild or level > min(PROGRESS_LEVELS):
        systems += [s for s in SCREENS if yard.maybe(0.1)]
        systems += [s for s in REPAIR if grade != "none" and yard.maybe(0.15)]
    cloaked = System.CLOAKING_SCREEN in systems
    return {
        "armor": yard.pick(
            [armor for armor in Armor if yard.wild or armor.progress_level <= level]
        ),
        "autopilot": yard.pick(["standard", "improved"]),
        "damage_control": grade,
        "fortification": yard.pick(["light", "medium", "heavy"]) if yard.maybe(0.2) else "none",
        "defenses": _compatible(systems),
        "chaff": 0 if cloaked else yard.figure(0, 16, 0, state.MAX_STORES),
        "decoys": yard.figure(0, 4, 0, state.MAX_STORES),
    }


def _extras(yard: Inventor, kind: Type) -> dict[str, Any]:
    """What only some types have."""
    extras: dict[str, Any] = {}
    if kind == Type.ULTRALIGHT:
        extras["wing"] = yard.figure(1, yard.pick([1, 1, 3]), 1, state.MAX_WING)
    if kind == Type.SUPERHEAVY:
        extras["space"] = yard.figure(4, 6, 4, state.MAX_SPACE)
    if kind >= Type.MEDIUMWEIGHT and yard.maybe(0.3):
        extras["minelayer"] = {
            "warhead": yard.pick(list(Warhead)),
            "mines": yard.figure(8, 50, 0, state.MAX_STORES),
            "defenses": _compatible([s for s in (*FIELDS, *SCREENS) if yard.maybe(0.3)]),
        }
    if kind >= Type.HEAVY and yard.maybe(0.25):
        extras["bay"] = {
            "craft": yard.pick(["fighter", "assault_fighter"]),
            "capacity": yard.figure(8, 24, 1, state.MAX_STORES),
            "launch_rate": yard.figure(4, 4, 1, 2 * state.MAX_WING),
        }
    if yard.maybe(0):
        extras["speed"] = yard.extreme(0, state.MAX_SPEED)
    return extras


def invent(yard: Inventor) -> dict[str, Any]:
    kind, level = yard.pick(Type), yard.pick(PROGRESS_LEVELS)
    size = yard.pick(list(Size)[1:]) if kind == Type.ULTRALIGHT else Size.COLOSSAL
    targeting = yard.pick(["standard", "improved", "none"][: 2 + yard.wild])
    parts = {
        "name": yard.name(),
        "type": kind,
        "size": size,
        "hit_dice": yard.figure(*HIT_DICE[kind], 1, state.MAX_HIT_DICE),
        "crew": yard.figure(1, 4 ** (kind + 1), 1, state.MAX_PEOPLE),
        "crew_quality": yard.pick(list(Quality)[not yard.wild :]),
        "improved_initiative": yard.maybe(0.1),
        "starship_gunnery": not yard.maybe(0),
        "starship_operation": not yard.maybe(0),
        "passengers": yard.figure(0, 50, 0, state.MAX_PEOPLE),
        "engines": [yard.pick([engine for engine in Engine if engine.least_size <= size])],
        "sensor_class": yard.figure(2, 6, 1, 9),
        "targeting": targeting,
        "achilles": targeting != "none" and yard.maybe(0.1),
        "grapplers": yard.maybe(0.6),
        "tractor_beam": size > Size.HUGE and yard.maybe(0.3),
        "weapons": [
            _mount(yard, kind, size, level) for _ in range(yard.figure(1, 2 + kind, 0, MAX_MOUNTS))
        ],
        **_defenses(yard, level),
        **_extras(yard, kind),
    }
    return parts | _stated_figures(yard, parts) if yard.maybe(0) else parts
