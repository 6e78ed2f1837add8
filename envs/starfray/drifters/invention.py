"""Invented ships, as the tables that a ship file would hold."""

from __future__ import annotations

from typing import Any

from starfray.core.inventor import Inventor
from starfray.core.names import Names
from starfray.drifters import designs as limits
from starfray.drifters import vocabulary as words
from starfray.drifters.vocabulary import Band, Model, Post

GUNS = (Model.AUTOCANNON, Model.RAILGUN, Model.PULSE_LASER, Model.PLASMA_THROWER)
FORWARD_ARCS = (words.Arc.FIXED_FORWARD, words.Arc.FORWARD, words.Arc.TURRET)


def _perhaps(yard: Inventor, names: type[Names]) -> Any:
    return yard.pick(names) if yard.maybe(0.25) else "none"


def _defense(yard: Inventor, grades: type[Names], **most: int) -> Any:
    """Perhaps one of a grade or, if wild, one with figures of its own."""
    if yard.maybe(0):
        return {key: yard.figure(1, 2, 0, limit) for key, limit in most.items()}
    return _perhaps(yard, grades)


def _weapon(yard: Inventor, first: bool) -> dict[str, Any]:
    weapon: dict[str, Any] = {
        "model": yard.pick(GUNS if first else list(Model)[1:]),
        "arc": yard.pick(FORWARD_ARCS if first else words.Arc),
        "guns": yard.figure(1, 1, 1, limits.MAX_GUNS),
    }
    if yard.maybe(0):
        ranges = sorted(yard.pick(Band) for _ in range(2))
        ratings = ("crit", "heat", "power", "pierce", "blast", "point_defense", "slow_firing")
        weapon |= {key: yard.figure(0, 2, 0, limits.MAX_FIGURE) for key in ratings} | {
            "damage": yard.figure(2, 8, 0, limits.MAX_DAMAGE),
            "system_damage": yard.figure(0, 0, 0, limits.MAX_DAMAGE),
            "linked": yard.pick([None, yard.figure(0, 2, 0, limits.MAX_LINKED)]),
            "name": yard.pick([None, f"Mark {yard.between(1, 9)} cannon"]),
            "min_range": ranges[0],
            "max_range": ranges[1],
            "salvo": yard.figure(1, 1, 1, limits.MAX_SALVO),
            "ammo": yard.figure(0, 0, 0, limits.MAX_AMMO),
            "tags": yard.some(words.Tag, 0.2),
        }
    return weapon


def _person(yard: Inventor, post: Post | None) -> dict[str, Any]:
    person: dict[str, Any] = {
        "post": post,
        "grade": yard.pick(["green", "regular", "regular", "veteran"]),
    }
    if yard.maybe(0):
        pools = [*words.Characteristic.keys(), *words.Skill.keys(), "resistance"]
        person |= {key: yard.figure(0, 4, 0, limits.MAX_RATING) for key in pools}
        person["wound_points"] = yard.figure(8, 16, 1, limits.MAX_WOUND_POINTS)
        person["name"] = f"Hand no. {yard.between(1, 99)}"
    return person | {"talents": yard.some(words.Talent, 0.3 if yard.wild else 0.05)}


def _crew(yard: Inventor, scale: int, mounts: int) -> list[dict[str, Any]]:
    guns = list(Post)[Post.MOUNT_0 :][:mounts]
    posts: list[Post | None] = [Post.HELM, *guns[:1], Post.ENGINEERING, *guns[1:]]
    posts += [Post.SENSORS, Post.CAPTAIN, Post.MEDICAL, Post.ASTROGATION]
    posts += [None] * limits.MAX_CREW
    size = yard.figure(max(scale - 1, 1), scale + 3, 1, limits.MAX_CREW)
    order = yard.generator.permutation(size) if yard.wild else range(size)
    return [_person(yard, posts[index]) for index in order]


def invent(yard: Inventor) -> dict[str, Any]:
    figure, scale = yard.figure, yard.between(2, 7)
    mounts = figure(1, scale, 0, limits.MAX_MOUNTS)
    dice, small = limits.MAX_RATING, limits.MAX_FIGURE
    ship = {
        "name": yard.name(),
        "scale": figure(scale, scale, 1, limits.MAX_SCALE),
        "speed": figure(max(5 - scale, 1), max(8 - scale, 2), 0, limits.MAX_SPEED),
        "handling": figure(
            max(3 - scale, -3), 4 - scale, -limits.MAX_HANDLING, limits.MAX_HANDLING
        ),
        "armor": figure(0, scale - 1, 0, limits.MAX_ARMOR),
        "deflection": figure(0, 1, 0, limits.MAX_RATING),
        "aft_deflection": figure(0, 0, 0, limits.MAX_RATING),
        "hull_points": figure(4 * scale, 7 * scale, 1, limits.MAX_HULL_POINTS),
        "system_points": figure(3 * scale, 4 * scale, 1, limits.MAX_SYSTEM_POINTS),
        "dissipation": figure(2, 3, 0, limits.MAX_THRESHOLD),
        "heat_threshold": figure(scale + 4, scale + 7, 1, limits.MAX_THRESHOLD),
        "power": figure(scale, scale + 3, 0, limits.MAX_POWER),
        "minimum_crew": figure(1, 1, 0, limits.MAX_CREW),
        "ecm": _defense(yard, words.Ecm, banes=dice, power=small),
        "point_defense_suite": _defense(
            yard, words.Grade, mastery=dice, ability=dice, rating=small
        ),
        "chaff": figure(0, 1, 0, limits.MAX_CHAFF),
        "ram": figure(0, 0, 0, limits.MAX_DAMAGE),
        "ai_channels": figure(0, 1, 0, limits.MAX_RATING),
        "ai_packages": yard.some(words.Package, 0.6 if yard.wild else 0.2),
        "fittings": yard.some(words.Fitting, 0.4 if yard.wild else 0.1),
        "mounts": [_weapon(yard, index == 0) for index in range(mounts)],
        "crew": _crew(yard, scale, mounts),
        "bays": [
            {
                "kind": yard.pick(words.Berth),
                "craft": [yard.pick(["sandfly", "limpet"]) for _ in range(yard.between(0, 3))],
            }
            for _ in range(figure(0, 0, 0, limits.MAX_BAYS))
        ],
    }
    for kind in words.WeaponType:
        ship[f"{kind.key}_screen"] = _defense(
            yard, words.Grade, reduction=small, banes=dice, power=small
        )
    if yard.wild:
        ship["side_deflection"] = yard.pick([None, figure(0, 1, 0, dice)])
    return ship
