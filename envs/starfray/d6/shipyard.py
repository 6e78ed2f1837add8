"""Invented D6 ships."""

from __future__ import annotations

from typing import Any

import numpy as np

from starfray.d6 import state
from starfray.d6.codes import from_pips
from starfray.d6.vocabulary import Feature, Kind, Mode, Mount, Scale

SKILLS = ("mechanical", "perception", "piloting", "gunnery", "shields", "sensors", "astrogation")


class Shipyard:
    """Draws figures like the roster's or, if wild, out to the limits."""

    def __init__(self, generator: np.random.Generator, wild: bool) -> None:
        self.generator, self.wild = generator, wild

    def figure(self, low: int, high: int, least: int, limit: int) -> int:
        if self.wild:
            between = int(self.generator.integers(least, limit + 1))
            return int(self.generator.choice([least, limit, between]))
        return int(self.generator.integers(low, high + 1))

    def code(self, low: int, high: int, least: int = 0) -> str:
        pips = state.PIPS_A_DIE
        limit = pips * (state.MAX_DICE + 1) - 1
        return from_pips(self.figure(pips * low, pips * high, pips * least, limit))

    def sometimes(self, chance: float) -> bool:
        return self.generator.random() < (0.5 if self.wild else chance)

    def ship(self) -> dict[str, Any]:
        capital = self.sometimes(0.2)
        crew = self.figure(30, 900, 1, state.MAX_CREW) if capital else self.figure(1, 2, 1, 4)
        skills = {key: self.code(3, 5, 1) for key in SKILLS}
        weapons = self.figure(1, 3, 0, state.MAX_WEAPONS)
        table = {
            "name": f"Design {self.generator.integers(10_000)}",
            "scale": Scale.at(capital),
            "space": self.figure(3, 7 if capital else 12, 0, state.MAX_SPACE),
            "maneuverability": self.code(0, 2 if capital else 4),
            "hull": self.code(3, 6) if capital else self.code(2, 5),
            "shields": self.code(0, 2),
            "crew": crew,
            "skills": skills | {"perception": self.code(2, 3, 1), "command": self.code(2, 5, 1)},
            "features": [
                f for f in Feature if self.sometimes(0.7 if f <= Feature.NAV_COMPUTER else 0.1)
            ],
            "weapons": [self.weapon(capital, first=index == 0) for index in range(weapons)],
        }
        if self.wild:
            table["sensors"] = {
                mode.key: {
                    "range": self.figure(0, 0, 0, state.MAX_SENSOR_RANGE),
                    "dice": self.code(0, 0),
                }
                for mode in Mode
            }
            skeleton = {"minimum": 1, "penalty": self.figure(0, 0, 0, state.MAX_MODIFIER)}
            table |= {"skeleton": skeleton, "aboard": 1 if self.sometimes(0) else crew}
        return table

    def weapon(self, capital: bool, first: bool) -> dict[str, Any]:
        drawn = Kind.at(int(self.generator.integers(len(Kind))))
        kind = Kind.LASER if first and not self.wild else drawn
        missile, crewed = kind == Kind.MISSILE, capital or self.sometimes(0.25)
        reach = (
            self.figure(5, 8, 0, 80) if missile else self.figure(17, 75 if capital else 30, 0, 80)
        )
        if self.wild and self.sometimes(0) and self.sometimes(0):
            reach = state.MAX_RANGE
        limited = self.sometimes(1 if missile else 0)
        return {
            "kind": kind,
            "scale": Scale.at(self.sometimes(1 if capital else 0)),
            "guns": self.guns(capital, crewed),
            "own_gunners": crewed,
            "fire_control": self.code(1, 3),
            "damage": self.code(7, 9) if missile else self.code(3, 6),
            "ranges": [reach // 20, reach // 7, reach // 2, reach],
            "ammunition": self.figure(4, 16, 1, state.MAX_AMMUNITION) if limited else None,
        }

    def guns(self, capital: bool, crewed: bool) -> dict[str, int]:
        if self.wild:
            mounts = self.generator.permutation(Mount.keys())[: self.figure(0, 0, 1, len(Mount))]
            count = self.figure(0, 0, 1, state.MAX_GUNS)
            shares = self.generator.multinomial(count, [1 / len(mounts)] * len(mounts))
            return dict(zip(mounts.tolist(), shares.tolist(), strict=True))
        if capital:
            return {key: self.figure(1, 4, 0, 0) for key in Mount.keys()[: state.WHOLE_MOUNTS]}
        return {"turret" if crewed else "front": 1}
