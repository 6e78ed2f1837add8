"""D6 ship files."""

from __future__ import annotations

from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from starfray.d6 import state
from starfray.d6.codes import DieCode, dice_and_pips, from_pips, write_code
from starfray.d6.state import ShipDesign
from starfray.d6.vocabulary import Feature, Kind, Mode, Mount, Scale, Skill, Station
from starfray.files.specs import Name, ShipSpec, Spec, Whole, by_name

Units = Annotated[Whole, Field(ge=0, le=state.MAX_RANGE)]
Count = Annotated[Whole, Field(ge=0, le=state.MAX_GUNS)]
People = Annotated[Whole, Field(ge=1, le=state.MAX_CREW)]


class Guns(Spec):
    """How many guns sit on each mount. A fire-linked group counts as one."""

    front: Count = 0
    right: Count = 0
    back: Count = 0
    left: Count = 0
    turret: Count = 0

    @model_validator(mode="after")
    def _has_a_gun(self) -> Self:
        if not any(count for _, count in self):
            raise ValueError("A weapon needs at least one gun")
        return self


class Weapon(Spec):
    name: Name = "Weapon"
    kind: Annotated[Kind, by_name(Kind)] = Field(
        Kind.LASER, description="Turbolasers and blasters are lasers; torpedoes are missiles."
    )
    scale: Annotated[Scale, by_name(Scale)] | None = Field(
        None, description="Left out, the ship's."
    )
    guns: Guns = Field(Guns(front=1), description="Guns by mount. A fire-linked group is one gun.")
    own_gunners: bool = Field(False, description="Each gun has a gunner. If not, the pilot fires.")
    gunnery: DieCode | None = Field(None, description="Left out, the crew's gunnery.")
    fire_control: DieCode = "0D"
    damage: DieCode
    ranges: tuple[Units, Units, Units, Units] = Field(
        description="Where short range starts, and where short, medium and long range end."
    )
    ammunition: Whole | None = Field(
        None, ge=1, le=state.MAX_AMMUNITION, description="Left out, it needs none."
    )

    @field_validator("ranges")
    @classmethod
    def _in_order(cls, ranges: tuple[int, ...]) -> tuple[int, ...]:
        if list(ranges) != sorted(ranges):
            raise ValueError("The four ranges must not get shorter, as in [1, 3, 12, 25]")
        return ranges


class Sensor(Spec):
    range: Units = Field(description="For focus, the radius of the patch.")
    dice: DieCode = "0D"


class Sensors(Spec):
    passive: Sensor = Sensor(range=15)
    scan: Sensor = Sensor(range=30, dice="1D")
    search: Sensor = Sensor(range=50, dice="2D")
    focus: Sensor = Sensor(range=2, dice="3D")


class Skills(Spec):
    """A skill that is left out falls back on Mechanical."""

    mechanical: DieCode = "3D"
    perception: DieCode = "2D"
    piloting: DieCode | None = None
    gunnery: DieCode | None = None
    shields: DieCode | None = None
    sensors: DieCode | None = None
    astrogation: DieCode | None = None

    @model_validator(mode="after")
    def _has_a_die_in_each(self) -> Self:
        for key, code in self:
            if code is not None and dice_and_pips(code)[0] == 0:
                raise ValueError(f"{key} needs at least 1D")
        return self

    def code(self, key: str) -> str:
        return getattr(self, key) or self.mechanical


class Skeleton(Spec):
    minimum: People = Field(description="The fewest people who can fly the ship.")
    penalty: Whole = Field(ge=0, le=state.MAX_MODIFIER)


class Ship(ShipSpec):
    scale: Annotated[Scale, by_name(Scale)] = Scale.STARFIGHTER
    space: Whole = Field(ge=1, le=state.MAX_SPACE, description="Units moved at cruising speed.")
    maneuverability: DieCode = "0D"
    hull: DieCode
    shields: DieCode = "0D"
    crew: People = Field(1, description="The full crew, gunners apart.")
    aboard: People | None = Field(None, description="Fewer than `crew` is a skeleton crew.")
    skeleton: Skeleton | None = Field(None, description="The least crew, and its penalty.")
    skills: Skills = Field(Skills(), description="The crew's attributes and skills.")
    features: tuple[Annotated[Feature, by_name(Feature)], ...] = Field((), max_length=len(Feature))
    sensors: Sensors = Field(Sensors(), description="The range and dice of each mode.")
    weapons: tuple[Weapon, ...] = Field((), max_length=state.MAX_WEAPONS)

    @model_validator(mode="after")
    def _has_crew_enough(self) -> Self:
        least = self.skeleton.minimum if self.skeleton else self.crew
        if least > self.crew:
            raise ValueError("A skeleton crew cannot be larger than the full crew")
        if self.aboard is not None and self.aboard < least:
            raise ValueError(f"The ship needs at least {least} aboard")
        return self

    @property
    def armed(self) -> bool:
        return bool(self.weapons)

    def figures(self) -> dict[str, object]:
        return {
            "Scale": self.scale.text,
            "Space": self.space,
            "Maneuverability": self.maneuverability,
            "Hull": self.hull,
            "Shields": self.shields,
            "Piloting": self.skills.code("piloting"),
            "Gunnery": self.skills.code("gunnery"),
            "Weapons": ", ".join(f"{gun.kind.key} {gun.damage}" for gun in self.weapons),
        }

    @classmethod
    def invent(cls, generator: np.random.Generator, wild: bool = False) -> Self:
        return cls.model_validate(_Shipyard(generator, wild).ship())

    def write(self, design: ShipDesign) -> None:
        super().write(design)
        design.scale, design.space = self.scale, self.space
        for key in ("maneuverability", "hull", "shields"):
            write_code(getattr(design, key), getattr(self, key))
        for skill in Skill:
            write_code(design.skills[skill], self.skills.code(skill.key))
        aboard = self.aboard or self.crew
        design.bridge_crew = min(aboard, Station.GUNNER)
        design.short_handed = self.skeleton.penalty if self.skeleton and aboard < self.crew else 0
        design.features[:] = [feature in self.features for feature in Feature]
        for mode in Mode:
            sensor = getattr(self.sensors, mode.key)
            design.sensors[mode].range = sensor.range
            write_code(design.sensors[mode], sensor.dice)
        design.weapon_count = len(self.weapons)
        for weapon, record in zip(self.weapons, design.weapons, strict=False):
            self._write_weapon(weapon, record)

    def _write_weapon(self, weapon: Weapon, record: state.Weapon) -> None:
        record.kind, record.own_gunners = weapon.kind, weapon.own_gunners
        record.scale = self.scale if weapon.scale is None else weapon.scale
        write_code(record.gunnery, weapon.gunnery or self.skills.code("gunnery"))
        write_code(record.fire_control, weapon.fire_control)
        write_code(record.damage, weapon.damage)
        record.guns[:] = [getattr(weapon.guns, mount.key) for mount in Mount]
        record.minimum, record.short, record.medium, record.long = weapon.ranges
        record.ammunition = weapon.ammunition or state.UNLIMITED


class _Shipyard:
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
        skills = {key: self.code(3, 5, 1) for key in Skills.model_fields}
        weapons = self.figure(1, 3, 0, state.MAX_WEAPONS)
        table = {
            "name": f"Design {self.generator.integers(10_000)}",
            "scale": Scale.at(capital),
            "space": self.figure(3, 7 if capital else 12, 1, state.MAX_SPACE),
            "maneuverability": self.code(0, 2 if capital else 4),
            "hull": self.code(3, 6) if capital else self.code(2, 5),
            "shields": self.code(0, 2),
            "crew": crew,
            "skills": skills | {"perception": self.code(2, 3, 1)},
            "features": [
                f for f in Feature if self.sometimes(0.7 if f <= Feature.NAV_COMPUTER else 0.1)
            ],
            "weapons": [self.weapon(capital, first=index == 0) for index in range(weapons)],
        }
        if self.wild:
            table["sensors"] = {
                mode.key: {"range": self.figure(0, 0, 0, state.MAX_RANGE), "dice": self.code(0, 0)}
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
        mounts = Mount.keys() if capital or self.wild else ["turret" if crewed else "front"]
        guns = {key: self.figure(1, 4 if capital else 1, 0, state.MAX_GUNS) for key in mounts}
        limited = self.sometimes(1 if missile else 0)
        return {
            "kind": kind,
            "scale": Scale.at(self.sometimes(1 if capital else 0)),
            "guns": guns if any(guns.values()) else {"front": 1},
            "own_gunners": crewed,
            "fire_control": self.code(1, 3),
            "damage": self.code(7, 9) if missile else self.code(3, 6),
            "ranges": [reach // 20, reach // 7, reach // 2, reach],
            "ammunition": self.figure(4, 16, 1, state.MAX_AMMUNITION) if limited else None,
        }
