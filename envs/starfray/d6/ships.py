"""D6 ship files."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    field_validator,
    model_serializer,
    model_validator,
)

from starfray.core.inventor import Inventor
from starfray.core.labels import key_of
from starfray.d6 import stat_block, state
from starfray.d6.invention import invent
from starfray.d6.notation import inference, printed
from starfray.d6.notation.codes import DieCode, dice_and_pips, write_code
from starfray.d6.state import ShipDesign
from starfray.d6.vocabulary import Feature, Kind, Mode, Mount, Scale, Skill, Station
from starfray.files.notes import assume
from starfray.files.specs import Name, ShipSpec, Spec, Whole, by_name

Units = Annotated[Whole, Field(ge=0, le=state.MAX_RANGE)]
Count = Annotated[Whole, Field(ge=0, le=state.MAX_GUNS)]
People = Annotated[Whole, Field(ge=1, le=state.MAX_CREW)]
Dice = Annotated[DieCode, BeforeValidator(printed.die_code)]
Size = Annotated[Scale, by_name(Scale), BeforeValidator(printed.scale)]
UNNAMED = "Weapon"


class Guns(Spec):
    """How many guns sit on each mount. A fire-linked group counts as one."""

    front: Count = 0
    right: Count = 0
    back: Count = 0
    left: Count = 0
    turret: Count = 0
    front_right: Count = 0
    front_left: Count = 0
    back_right: Count = 0
    back_left: Count = 0
    front_back: Count = 0
    left_right: Count = 0
    front_left_right: Count = 0
    back_left_right: Count = 0
    front_back_right: Count = 0
    front_back_left: Count = 0

    @classmethod
    def respelt(cls, given: Mapping[Any, Any]) -> dict[str, Any]:
        """`rear` is `back`, and a partial turret's arcs may come in any order."""
        mounts = [printed.mount_named(key) for key in given]
        keys = [key if at is None else at.key for key, at in zip(given, mounts, strict=True)]
        if len(set(keys)) < len(keys):
            raise ValueError("A mount is given twice")
        return super().respelt(dict(zip(keys, given.values(), strict=True)))

    @model_serializer(mode="wrap")
    def _without_unused_partial_turrets(self, dump: Any) -> Any:
        whole = Mount.keys()[: state.WHOLE_MOUNTS]
        return {key: count for key, count in dump(self).items() if count or key in whole}

    @model_validator(mode="after")
    def _has_a_gun(self) -> Self:
        if not any(count for _, count in self):
            raise ValueError("A weapon needs at least one gun")
        if sum(count for _, count in self) > state.MAX_GUNS:
            raise ValueError(f"A weapon has at most {state.MAX_GUNS:,} guns, which is the limit")
        return self


def _guns(given: object) -> object:
    return printed.guns(given) if isinstance(given, str) else given


class Weapon(Spec):
    name: Name = Field(UNNAMED, description="What narration calls it.")
    kind: Annotated[Kind, by_name(Kind), BeforeValidator(printed.kind)] = Field(
        Kind.LASER,
        description="Turbolasers and blasters are lasers, and torpedoes missiles. Left out, it is"
        " inferred from the name.",
    )
    scale: Size | None = Field(None, description="Left out, the ship's.")
    guns: Annotated[Guns, BeforeValidator(_guns)] = Field(
        Guns(front=1),
        description="Guns by mount, or the book's fire arc. A fire-linked group is one gun, and a"
        " mount that names several arcs is a partial turret.",
    )
    own_gunners: bool = Field(
        False,
        description="Each gun has a gunner. If not, the pilot fires. Left out, it is inferred from"
        " the ship's scale and crew.",
    )
    gunner: Name | None = Field(None, description="What narration calls its gunner.")
    gunnery: Dice | None = Field(None, description="Left out, the crew's gunnery.")
    fire_control: Dice = "0D"
    damage: Dice
    ranges: Annotated[tuple[Units, Units, Units, Units], BeforeValidator(printed.ranges)] = Field(
        description="Where short range starts, and where short, medium and long range end."
    )
    ammunition: Whole | None = Field(
        None, ge=1, le=state.MAX_AMMUNITION, description="Left out, it needs none."
    )

    aliases: ClassVar[Mapping[str, str]] = stat_block.WEAPON_ALIASES

    @field_validator("ranges")
    @classmethod
    def _in_order(cls, ranges: tuple[int, ...]) -> tuple[int, ...]:
        if list(ranges) != sorted(ranges):
            raise ValueError("The four ranges must not get shorter, as in [1, 3, 12, 25]")
        return ranges


class Sensor(Spec):
    range: Whole = Field(
        ge=0, le=state.MAX_SENSOR_RANGE, description="For focus, the radius of the patch."
    )
    dice: Dice = "0D"


Reading = Annotated[Sensor, BeforeValidator(printed.sensor)]


class Sensors(Spec):
    passive: Reading = Sensor(range=15)
    scan: Reading = Sensor(range=30, dice="1D")
    search: Reading = Sensor(range=50, dice="2D")
    focus: Reading = Sensor(range=2, dice="3D")

    @model_validator(mode="after")
    def _says_what_is_usual(self) -> Self:
        unlisted = [mode.key for mode in Mode if mode.key not in self.model_fields_set]
        if unlisted and self.model_fields_set:
            assume(f"Its {' and '.join(unlisted)} sensors are a light freighter's.")
        return self


class Skills(Spec):
    """A skill that is left out falls back on Mechanical, or for command on Perception."""

    mechanical: Dice = "3D"
    perception: Dice = "2D"
    piloting: Dice | None = None
    gunnery: Dice | None = None
    shields: Dice | None = None
    sensors: Dice | None = None
    astrogation: Dice | None = None
    command: Dice | None = Field(None, description="For combined fire. Left out, Perception.")

    @model_validator(mode="after")
    def _has_a_die_in_each(self) -> Self:
        for key, code in self:
            if code is not None and dice_and_pips(code)[0] == 0:
                raise ValueError(f"{key} needs at least 1D")
        return self

    def code(self, key: str) -> str:
        return getattr(self, key) or (self.perception if key == "command" else self.mechanical)


class Skeleton(Spec):
    minimum: People = Field(description="The fewest people who can fly the ship.")
    penalty: Whole = Field(ge=0, le=state.MAX_MODIFIER)


class CrewNames(Spec):
    """What narration calls those who have the bridge's jobs."""

    pilot: Name | None = None
    shields: Name | None = None
    sensors: Name | None = None
    navigator: Name | None = None
    commander: Name | None = None

    aliases: ClassVar[Mapping[str, str]] = stat_block.CREW_ALIASES


def _as_table(given: object) -> object:
    return given.model_dump(exclude_unset=True) if isinstance(given, Spec) else given


class Ship(ShipSpec):
    scale: Size = Field(Scale.STARFIGHTER, description="Left out, it is inferred.")
    space: Annotated[int, Field(ge=0, le=state.MAX_SPACE), BeforeValidator(printed.space)] = Field(
        description="Units moved at cruising speed. A station has 0."
    )
    maneuverability: Dice = "0D"
    hull: Dice
    shields: Dice = "0D"
    crew: People = Field(1, description="The full crew, gunners apart.")
    aboard: People | None = Field(None, description="Fewer than `crew` is a skeleton crew.")
    skeleton: Annotated[Skeleton | None, BeforeValidator(printed.skeleton)] = Field(
        None, description="The least crew, and its penalty."
    )
    skills: Skills = Field(Skills(), description="The crew's attributes and skills.")
    crew_names: CrewNames = Field(CrewNames(), description="What narration calls them.")
    features: Annotated[
        tuple[Annotated[Feature, by_name(Feature)], ...],
        AfterValidator(lambda features: tuple(sorted(set(features)))),
    ] = ()
    sensors: Annotated[Sensors, BeforeValidator(printed.sensors)] = Field(
        Sensors(), description="The range and dice of each mode."
    )
    weapons: tuple[Weapon, ...] = Field((), max_length=state.MAX_WEAPONS)

    aliases: ClassVar[Mapping[str, str]] = stat_block.SHIP_ALIASES

    @classmethod
    def read_block(cls, text: str) -> dict[str, Any]:
        return stat_block.read(text)

    def as_block(self) -> str:
        return stat_block.write(self)

    def amended(self, changes: Mapping[Any, Any]) -> dict[str, Any]:
        """A line of skills changes those that it names."""
        changed = self.respelt(changes)
        if isinstance(changed.get("skills"), str):
            changed["skills"] = printed.skills(changed["skills"])
        return super().amended(changed)

    @classmethod
    def understand(cls, table: dict[str, Any]) -> dict[str, Any]:
        if "skills" in table:
            table["skills"] = _as_table(table["skills"])
        if isinstance(weapons := table.get("weapons"), list | tuple):
            tables = map(_as_table, weapons)
            table["weapons"] = [Weapon.respelt(w) if isinstance(w, Mapping) else w for w in tables]
        return inference.understand(table)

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

    @property
    def ship_class(self) -> str:
        if self.scale == Scale.CAPITAL:
            return "capital ships"
        return "fighters" if self.crew <= 2 and self.space > 5 else "freighters and patrol ships"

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
        return cls.model_validate(invent(Inventor(generator, wild)))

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
        *bridge, commander = (name for _, name in self.crew_names)
        design.names = key_of(
            {
                "weapons": [None if gun.name == UNNAMED else gun.name for gun in self.weapons],
                "crew": bridge + [gun.gunner for gun in self.weapons],
                "commander": [commander],
            }
        )

    def _write_weapon(self, weapon: Weapon, record: state.Weapon) -> None:
        record.kind, record.own_gunners = weapon.kind, weapon.own_gunners
        record.scale = self.scale if weapon.scale is None else weapon.scale
        write_code(record.gunnery, weapon.gunnery or self.skills.code("gunnery"))
        write_code(record.fire_control, weapon.fire_control)
        write_code(record.damage, weapon.damage)
        record.guns[:] = [getattr(weapon.guns, mount.key) for mount in Mount]
        record.mounts = max(state.WHOLE_MOUNTS, *(at + 1 for at in Mount if record.guns[at]))
        record.minimum, record.short, record.medium, record.long = weapon.ranges
        record.ammunition = weapon.ammunition or state.UNLIMITED
