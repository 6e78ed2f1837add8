"""Invented ships, as the tables that a ship file would hold."""

from __future__ import annotations

from typing import Any

from starfray.core.inventor import Inventor
from starfray.d6 import state
from starfray.d6.notation.codes import from_pips
from starfray.d6.vocabulary import Feature, Kind, Mode, Mount, Scale

SKILLS = ("mechanical", "perception", "piloting", "gunnery", "shields", "sensors", "astrogation")


def _code(yard: Inventor, low: int, high: int, least: int = 0) -> str:
    pips = state.PIPS_A_DIE
    limit = pips * (state.MAX_DICE + 1) - 1
    return from_pips(yard.figure(pips * low, pips * high, pips * least, limit))


def invent(yard: Inventor) -> dict[str, Any]:
    capital = yard.maybe(0.35)
    most = yard.pick([900, 40_000] if capital else [1, 2, 2, 4])
    crew = yard.figure(30, most, 1, state.MAX_CREW) if capital else yard.figure(1, most, 1, 4)
    # Many a stat block gives no skills, or one for all.
    stated, best = (SKILLS, 6) if yard.maybe(0.7) else (SKILLS[:1], 4)
    skills = {key: _code(yard, 3, best, 1) for key in stated}
    weapons = yard.figure(1, 6 if capital else 3, 0, state.MAX_WEAPONS)
    table = {
        "name": yard.name(),
        "scale": Scale.at(capital),
        "space": yard.figure(3, 8 if capital else 13, 0, state.MAX_SPACE),
        "maneuverability": _code(yard, 0, 2 if capital else 4),
        "hull": _code(yard, 2, 8 if capital else 6),
        "shields": _code(yard, 0, 4 if capital else yard.pick([0, 2, 3])),
        "crew": crew,
        "skills": skills | {"perception": _code(yard, 2, 3, 1), "command": _code(yard, 2, 5, 1)},
        "features": [f for f in Feature if yard.maybe(0.7 if f <= Feature.NAV_COMPUTER else 0.1)],
        "weapons": [_weapon(yard, capital, first=index == 0) for index in range(weapons)],
    }
    if yard.wild:
        table["sensors"] = {
            mode.key: {
                "range": yard.extreme(0, state.MAX_SENSOR_RANGE),
                "dice": _code(yard, 0, 0),
            }
            for mode in Mode
        }
        skeleton = {"minimum": 1, "penalty": yard.extreme(0, state.MAX_MODIFIER)}
        table |= {"skeleton": skeleton, "aboard": 1 if yard.maybe(0) else crew}
    return table


def _weapon(yard: Inventor, capital: bool, first: bool) -> dict[str, Any]:
    drawn = yard.pick(Kind)
    kind = Kind.LASER if first and not yard.wild else drawn
    missile, crewed = kind == Kind.MISSILE, capital or yard.maybe(0.25)
    reach = yard.figure(5, 8, 0, 80) if missile else yard.figure(15, 80 if capital else 35, 0, 80)
    if missile and capital:
        reach *= yard.between(1, 8)
    if yard.maybe(0) and yard.maybe(0):
        reach = state.MAX_RANGE
    limited = yard.maybe(1 if missile else 0)
    return {
        "kind": kind,
        "scale": Scale.at(yard.maybe((1 if first else 0.7) if capital else 0)),
        "guns": _guns(yard, capital, crewed),
        "own_gunners": crewed,
        "fire_control": _code(yard, 0 if yard.maybe(0.2) else 1, 4),
        "damage": _code(yard, 7, 10) if missile else _code(yard, 2 if yard.maybe(0.2) else 3, 7),
        "ranges": [reach // 20, reach // 7, reach // 2, reach],
        "ammunition": yard.figure(4, 100 if capital else 16, 1, state.MAX_AMMUNITION)
        if limited
        else None,
    }


def _guns(yard: Inventor, capital: bool, crewed: bool) -> dict[str, int]:
    if yard.wild:
        mounts = yard.generator.permutation(Mount.keys())[: yard.extreme(1, len(Mount))]
        count = yard.extreme(1, state.MAX_GUNS)
        shares = yard.generator.multinomial(count, [1 / len(mounts)] * len(mounts))
        return dict(zip(mounts.tolist(), shares.tolist(), strict=True))
    if capital:
        most = yard.pick([2, 4, 10, 25])
        others = yard.some(Mount.keys()[1 : state.WHOLE_MOUNTS], 0.7)
        return {key: yard.between(1, most) for key in ("front", *others)}
    if crewed:
        return {yard.pick(["turret", "turret", "front", "back"]): yard.pick([1, 1, 2, 4])}
    return {"front": 1}
