"""New ships, as the tables that a ship file would hold."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from starfray.d20 import state
from starfray.d20.equipment import (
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

T = TypeVar("T")

HIT_DICE = ((4, 20), (40, 80), (125, 250), (400, 500), (1000, 1200))  # of the roster, by type
FIELDS = (System.MAGNETIC_FIELD, System.PARTICLE_FIELD)
SCREENS = (System.STEALTH_SCREEN, System.DISPLACER, System.CLOAKING_SCREEN)
COMMON = (System.SENSOR_JAMMER, System.POINT_DEFENSE, System.RADIATION_SHIELDING)
REPAIR = (System.REPAIR_DRONES, System.NANITE_REPAIR_ARRAY)


def _compatible(systems: list[System]) -> list[System]:
    """A cloak rules out the fields."""
    return [s for s in systems if not (System.CLOAKING_SCREEN in systems and s in FIELDS)]


class Shipyard:
    def __init__(self, generator: np.random.Generator, wild: bool) -> None:
        self.generator, self.wild = generator, wild
        self.type = self.pick(list(Type))
        self.size = self.pick(list(Size)[1:]) if self.type == Type.ULTRALIGHT else Size.COLOSSAL

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self.generator.integers(len(choices)))]

    def maybe(self, chance: float) -> bool:
        return bool(self.generator.random() < (0.5 if self.wild else chance))

    def figure(self, low: int, high: int, least: int, limit: int) -> int:
        if self.wild:
            return self.pick([least, limit, int(self.generator.integers(least, limit + 1))])
        return int(self.generator.integers(low, high + 1))

    def mount(self) -> dict[str, Any]:
        fitting = [weapon for weapon in Weapon if weapon.least_size <= self.size]
        if self.wild and self.maybe(0):  # the few whose rate of fire is not the usual one
            fitting = [weapon for weapon in fitting if weapon.rates]
        weapon = self.pick([one for one in fitting if self.wild or one.progress_level <= 7])
        count = self.figure(1, 4, 1, state.MAX_GUNS)
        ways = [Arrangement.FIRE_LINKED, Arrangement.VARIABLE_LINK, Arrangement.UNLINKED]
        ways += [Arrangement.BATTERY] * (self.type >= Type.MEDIUMWEIGHT and count <= 5)
        refits = weapon.rates == "*" and self.maybe(0.1)
        mount = {
            "weapon": weapon,
            "count": count,
            "arrangement": self.pick(ways) if count > 1 else Arrangement.SINGLE,
            "refit": self.pick(["semiautomatic", "automatic"]) if refits else "none",
        }
        if self.wild and self.maybe(0):
            mount |= self.own_weapon()
        if mount.get("shot", weapon.shot) == Shot.MISSILE:
            mount["missiles"] = self.figure(8, 24, 0, state.MAX_STORES)
        return mount

    def own_weapon(self) -> dict[str, Any]:
        most = f"{state.MAX_DICE}d{2 * state.MAX_DAMAGE // state.MAX_DICE - 1}"
        return {
            "weapon": None,
            "name": f"type {self.generator.integers(100)} gun",
            "shot": self.pick(list(Shot)),
            "damage_type": self.pick(list(Damage)),
            "damage": self.pick(["1d2", "3d6x10", "8d8+5", "6d100-20", most]),
            "threat": self.figure(0, 0, 2, 20),
            "range_increment": self.figure(0, 0, 1, state.MAX_INCREMENT),
            "attack": self.figure(0, 0, state.LEAST_TOTAL, state.MAX_TOTAL),
        }

    def stated_figures(self, parts: dict[str, Any]) -> dict[str, Any]:
        """Some figures in place of those that the parts give."""
        crew = ("skill", "pilot_class_bonus", "pilot_dex", "gunner_attack")
        totals = ("initiative", "defense", "flat_footed_defense", "autopilot_defense", "grapple")
        limits = {
            **dict.fromkeys(crew, (state.LEAST_BONUS, state.MAX_BONUS)),
            **dict.fromkeys(
                (*totals, "point_defense_attack"), (state.LEAST_TOTAL, state.MAX_TOTAL)
            ),
            **dict.fromkeys(("hardness", "ballistic_hardness"), (0, state.MAX_HARDNESS)),
            "hit_points": (1, state.MAX_HIT_POINTS),
            "point_defense_damage": (1, state.MAX_TENS),
            "miss_chance": (0, 50),
        }
        if parts["targeting"] != "none":
            limits["targeting_bonus"] = 0, state.MAX_BONUS
        if parts["damage_control"] != "none":
            limits["repair_dice"] = 1, state.MAX_TENS
        stated = {key: self.figure(0, 0, *ends) for key, ends in limits.items() if self.maybe(0)}
        return stated | {"second_shot": self.maybe(0)}

    def defenses(self) -> dict[str, Any]:
        grade = self.pick(["none", "standard", "improved", "advanced"])
        systems = [s for s in (*COMMON, *FIELDS, System.SELF_DESTRUCT) if self.maybe(0.5)]
        systems += [s for s in SCREENS if self.maybe(0.1)]
        systems += [s for s in REPAIR if grade != "none" and self.maybe(0.15)]
        cloaked = System.CLOAKING_SCREEN in systems
        return {
            "armor": self.pick(
                [armor for armor in Armor if self.wild or armor.progress_level <= 7]
            ),
            "autopilot": self.pick(["standard", "improved"]),
            "damage_control": grade,
            "fortification": self.pick(["light", "medium", "heavy"]) if self.maybe(0.2) else "none",
            "defenses": _compatible(systems),
            "chaff": 0 if cloaked else self.figure(0, 16, 0, state.MAX_STORES),
            "decoys": self.figure(0, 4, 0, state.MAX_STORES),
        }

    def extras(self) -> dict[str, Any]:
        """What only some types have."""
        extras: dict[str, Any] = {}
        if self.type == Type.ULTRALIGHT:
            extras["wing"] = self.figure(1, 1, 1, state.MAX_WING)
        if self.type == Type.SUPERHEAVY:
            extras["space"] = self.figure(4, 6, 4, state.MAX_SPACE)
        if self.type >= Type.MEDIUMWEIGHT and self.maybe(0.3):
            extras["minelayer"] = {
                "warhead": self.pick(list(Warhead)),
                "mines": self.figure(8, 50, 0, state.MAX_STORES),
                "defenses": _compatible([s for s in (*FIELDS, *SCREENS) if self.maybe(0.3)]),
            }
        if self.type >= Type.HEAVY and self.maybe(0.25):
            extras["bay"] = {
                "craft": self.pick(["fighter", "assault_fighter"]),
                "capacity": self.figure(8, 24, 1, state.MAX_STORES),
                "launch_rate": self.figure(4, 4, 1, 2 * state.MAX_WING),
            }
        if self.wild and self.maybe(0):
            extras["speed"] = self.figure(0, 0, 0, state.MAX_SPEED)
        return extras


def invent_ship(generator: np.random.Generator, wild: bool) -> dict[str, Any]:
    yard = Shipyard(generator, wild)
    targeting = yard.pick(["standard", "improved", "none"][: 2 + wild])
    parts = {
        "name": f"Design {generator.integers(10_000)}",
        "type": yard.type,
        "size": yard.size,
        "hit_dice": yard.figure(*HIT_DICE[yard.type], 1, state.MAX_HIT_DICE),
        "crew": yard.figure(1, 4 ** (yard.type + 1), 1, state.MAX_PEOPLE),
        "crew_quality": yard.pick(list(Quality)[not wild :]),
        "improved_initiative": yard.maybe(0.1),
        "starship_gunnery": not yard.maybe(0),
        "starship_operation": not yard.maybe(0),
        "passengers": yard.figure(0, 50, 0, state.MAX_PEOPLE),
        "engines": [yard.pick([engine for engine in Engine if engine.least_size <= yard.size])],
        "sensor_class": yard.figure(2, 6, 1, 9),
        "targeting": targeting,
        "achilles": targeting != "none" and yard.maybe(0.1),
        "grapplers": yard.maybe(0.6),
        "tractor_beam": yard.size > Size.HUGE and yard.maybe(0.3),
        "weapons": [yard.mount() for _ in range(yard.figure(1, 3, 0, MAX_MOUNTS))],
        **yard.defenses(),
        **yard.extras(),
    }
    return parts | yard.stated_figures(parts) if wild and yard.maybe(0) else parts
