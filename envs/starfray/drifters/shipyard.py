"""Invented ships, as the tables that a ship file would hold."""

from __future__ import annotations

from typing import Any

import numpy as np

from starfray.core.names import Names
from starfray.drifters import designs as limits
from starfray.drifters import vocabulary as words
from starfray.drifters.vocabulary import Band, Model, Post

GUNS = (Model.AUTOCANNON, Model.RAILGUN, Model.PULSE_LASER, Model.PLASMA_THROWER)
FORWARD_ARCS = (words.Arc.FIXED_FORWARD, words.Arc.FORWARD, words.Arc.TURRET)


class _Yard:
    def __init__(self, generator: np.random.Generator, wild: bool) -> None:
        self.generator, self.wild = generator, wild

    def between(self, low: int, high: int) -> int:
        return int(self.generator.integers(low, high + 1))

    def figure(self, low: int, high: int, limit: int, least: int = 0) -> int:
        """Within the roster's span or, if wild, often at or near a limit."""
        if self.wild and self.generator.random() < 0.4:
            return self.pick([least, limit, self.between(least, limit)])
        return self.between(low, high)

    def pick(self, choices: Any) -> Any:
        return list(choices)[self.between(0, len(choices) - 1)]

    def some(self, names: type[Names], chance: float) -> list[Any]:
        return [member for member in names if self.generator.random() < chance]

    def perhaps(self, names: type[Names]) -> Any:
        return (
            self.pick(names) if self.generator.random() < (0.6 if self.wild else 0.25) else "none"
        )

    def defense(self, grades: type[Names], **most: int) -> Any:
        """Perhaps one of a grade or, if wild, one with figures of its own."""
        if self.wild and self.generator.random() < 0.3:
            return {key: self.figure(1, 2, limit) for key, limit in most.items()}
        return self.perhaps(grades)

    def weapon(self, first: bool) -> dict[str, Any]:
        weapon = {
            "model": self.pick(GUNS if first else list(Model)[1:]),
            "arc": self.pick(FORWARD_ARCS if first else words.Arc),
            "guns": self.figure(1, 1, limits.MAX_GUNS, least=1),
        }
        if self.wild and self.generator.random() < 0.5:
            ranges = sorted(self.pick(Band) for _ in range(2))
            ratings = ("crit", "heat", "power", "pierce", "blast", "point_defense", "slow_firing")
            weapon |= {key: self.figure(0, 2, limits.MAX_FIGURE) for key in ratings} | {
                "damage": self.figure(2, 8, limits.MAX_DAMAGE),
                "system_damage": self.figure(0, 0, limits.MAX_DAMAGE),
                "linked": self.pick([None, self.figure(0, 2, limits.MAX_LINKED)]),
                "name": self.pick([None, f"Mark {self.between(1, 9)} cannon"]),
                "min_range": ranges[0],
                "max_range": ranges[1],
                "salvo": self.figure(1, 1, limits.MAX_SALVO, least=1),
                "ammo": self.figure(0, 0, limits.MAX_AMMO),
                "tags": self.some(words.Tag, 0.2),
            }
        return weapon

    def person(self, post: Post | None) -> dict[str, Any]:
        person = {"post": post, "grade": self.pick(["green", "regular", "regular", "veteran"])}
        if self.wild and self.generator.random() < 0.3:
            pools = [*words.Characteristic.keys(), *words.Skill.keys(), "resistance"]
            person |= {key: self.figure(0, 4, limits.MAX_RATING) for key in pools}
            person["wound_points"] = self.figure(8, 16, limits.MAX_WOUND_POINTS, least=1)
            person["name"] = f"Hand no. {self.between(1, 99)}"
        return person | {"talents": self.some(words.Talent, 0.3 if self.wild else 0.05)}

    def crew(self, scale: int, mounts: int) -> list[dict[str, Any]]:
        guns = list(Post)[Post.MOUNT_0 :][:mounts]
        posts: list[Post | None] = [Post.HELM, *guns[:1], Post.ENGINEERING, *guns[1:]]
        posts += [Post.SENSORS, Post.CAPTAIN, Post.MEDICAL, Post.ASTROGATION]
        posts += [None] * limits.MAX_CREW
        size = self.figure(max(scale - 1, 1), scale + 3, limits.MAX_CREW, least=1)
        order = self.generator.permutation(size) if self.wild else range(size)
        return [self.person(posts[index]) for index in order]


def invent(generator: np.random.Generator, wild: bool) -> dict[str, Any]:
    yard = _Yard(generator, wild)
    figure, scale = yard.figure, yard.between(2, 6)
    mounts = figure(1, scale // 2 + 1, limits.MAX_MOUNTS)
    dice, small = limits.MAX_RATING, limits.MAX_FIGURE
    ship = {
        "name": f"Design {generator.integers(10_000)}",
        "scale": figure(scale, scale, limits.MAX_SCALE, least=1),
        "speed": figure(max(5 - scale, 2), 8 - scale, limits.MAX_SPEED),
        "handling": figure(3 - scale, 4 - scale, limits.MAX_HANDLING, -limits.MAX_HANDLING),
        "armor": figure(0, scale - 1, limits.MAX_ARMOR),
        "deflection": figure(0, 1, limits.MAX_RATING),
        "aft_deflection": figure(0, 0, limits.MAX_RATING),
        "hull_points": figure(4 * scale, 6 * scale, limits.MAX_HULL_POINTS, least=1),
        "system_points": figure(3 * scale, 4 * scale, limits.MAX_SYSTEM_POINTS, least=1),
        "dissipation": figure(2, 3, limits.MAX_THRESHOLD),
        "heat_threshold": figure(scale + 4, scale + 7, limits.MAX_THRESHOLD, least=1),
        "power": figure(scale, scale + 3, limits.MAX_POWER),
        "minimum_crew": figure(1, 1, limits.MAX_CREW),
        "ecm": yard.defense(words.Ecm, banes=dice, power=small),
        "point_defense_suite": yard.defense(words.Grade, mastery=dice, ability=dice, rating=small),
        "chaff": figure(0, 1, limits.MAX_CHAFF),
        "ram": figure(0, 0, limits.MAX_DAMAGE),
        "ai_channels": figure(0, 1, limits.MAX_RATING),
        "ai_packages": yard.some(words.Package, 0.6 if wild else 0.2),
        "fittings": yard.some(words.Fitting, 0.4 if wild else 0.1),
        "mounts": [yard.weapon(index == 0) for index in range(mounts)],
        "crew": yard.crew(scale, mounts),
        "bays": [
            {
                "kind": yard.pick(words.Berth),
                "craft": [yard.pick(["sandfly", "limpet"]) for _ in range(yard.between(0, 3))],
            }
            for _ in range(figure(0, 0, limits.MAX_BAYS))
        ],
    }
    for kind in words.WeaponType:
        ship[f"{kind.key}_screen"] = yard.defense(
            words.Grade, reduction=small, banes=dice, power=small
        )
    if wild:
        ship["side_deflection"] = yard.pick([None, figure(0, 1, dice)])
    return ship
