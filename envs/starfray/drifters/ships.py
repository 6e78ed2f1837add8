"""Void Drifters ship files: figures, weapons, crews and carried craft."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from starfray.core.names import NOBODY, Names, tidy_key
from starfray.drifters import designs as limits
from starfray.drifters import vocabulary as words
from starfray.drifters.crew import CHARACTERISTIC_OF, SKILL_AT
from starfray.drifters.designs import ShipDesign
from starfray.drifters.vocabulary import Arc, Band, Characteristic, Grade, Post, Skill, Tag
from starfray.errors import unknown
from starfray.files.specs import ShipSpec, Spec, Whole, by_name

MAX_CRAFT = 4  # in one bay
# The characteristic and the ranks that each grade has for its own job.
GRADES = {"green": (2, 1), "regular": (3, 2), "veteran": (4, 3)}
Rating = Annotated[Whole, Field(ge=0, le=limits.MAX_RATING)]


@cache
def _tables(file: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / file).read_text())


def _tidied(given: Mapping[Any, Any]) -> dict[str, Any]:
    table = {tidy_key(str(key)): value for key, value in given.items()}
    if len(table) < len(given):
        raise ValueError("A key is given twice")
    return table


def _flags(names: type[Names], chosen: Sequence[Names]) -> list[bool]:
    return [member in chosen for member in names]


class Weapon(Spec):
    """A mount. Naming a `model` brings its figures, which other keys then override."""

    model: Annotated[words.Model, by_name(words.Model)] = words.Model.GUN
    arc: Annotated[Arc, by_name(Arc)] = Arc.TURRET
    guns: Whole = Field(1, ge=1, le=limits.MAX_GUNS, description="More than 1 is a battery.")
    type: Annotated[words.WeaponType, by_name(words.WeaponType)] = words.WeaponType.KINETIC
    damage: Whole = Field(ge=0, le=limits.MAX_DAMAGE, description="System Damage, if Ion.")
    min_range: Annotated[Band, by_name(Band)] = Band.ENGAGED
    max_range: Annotated[Band, by_name(Band)]
    crit: Rating = Field(0, description="0 for a dash.")
    heat: Rating = 1
    power: Rating = 1
    pierce: Rating = 0
    blast: Rating = 0
    point_defense: Rating = 0
    slow_firing: Rating = 0
    salvo: Whole = Field(1, ge=1, le=limits.MAX_SALVO)
    ammo: Whole = Field(0, ge=0, le=limits.MAX_AMMO, description="0 for no limit.")
    interceptable: Annotated[words.Ordnance, by_name(words.Ordnance)] | None = None
    tags: tuple[Annotated[Tag, by_name(Tag)], ...] = Field((), max_length=len(Tag))

    @model_validator(mode="before")
    @classmethod
    def _from_its_model(cls, given: Any) -> Any:
        given = {"model": given} if isinstance(given, str) else given
        if not isinstance(given, Mapping):
            return given
        table = _tidied(given)
        model = table.get("model", "gun")
        key = (model if isinstance(model, words.Model) else words.Model.named(model)).key
        return _tables("weapons.toml").get(key, {}) | table

    @model_validator(mode="after")
    def _has_a_reach(self) -> Self:
        if self.min_range > self.max_range:
            raise ValueError("min_range is beyond max_range")
        return self

    def write(self, weapon: limits.Weapon) -> None:
        for key, value in self:
            if key == "tags":
                weapon.tags[:] = _flags(Tag, value)
            else:
                setattr(weapon, key, NOBODY if value is None else value)


class Crew(Spec):
    """One person. A `grade` sets the pool for their own job, and Perception and Readiness 1."""

    post: Annotated[Post, by_name(Post)] | None = Field(None, description="Left out, a marine.")
    grade: str | None = Field(None, description="green, regular or veteran.")
    agility: Rating = 3
    intellect: Rating = 3
    savvy: Rating = 3
    willpower: Rating = 3
    charisma: Rating = 3
    gunnery: Rating = 0
    pilot: Rating = 0
    craft: Rating = 0
    electronics: Rating = 0
    astrogation: Rating = 0
    medicine: Rating = 0
    leadership: Rating = 0
    perception: Rating = 0
    readiness: Rating = 0
    ranged: Rating = 0
    athletics: Rating = 0
    resistance: Rating = 2
    wound_points: Whole = Field(12, ge=1, le=limits.MAX_WOUND_POINTS)
    talents: tuple[Annotated[words.Talent, by_name(words.Talent)], ...] = Field((), max_length=3)

    @model_validator(mode="before")
    @classmethod
    def _from_its_grade(cls, given: Any) -> Any:
        """A bare post is a regular, and `marine` a regular with no post."""
        if isinstance(given, str):
            given = {"grade": "regular", "post": None if tidy_key(given) == "marine" else given}
        if not isinstance(given, Mapping):
            return given
        table = _tidied(given)
        if table.get("grade") is None:
            return table
        grade, post = tidy_key(str(table["grade"])), table.get("post")
        if grade not in GRADES:
            raise unknown("grade", table["grade"], GRADES)
        if post is None:
            job, trained = int(Skill.RANGED), {"craft": 1, "athletics": 1}
        else:
            job = SKILL_AT[post if isinstance(post, Post) else Post.named(post)]
            trained = {"perception": 1, "readiness": 1}
        keys = Characteristic.at(CHARACTERISTIC_OF[job]).key, Skill.at(job).key
        return trained | dict(zip(keys, GRADES[grade], strict=True)) | table | {"grade": grade}

    def write(self, character: limits.Character) -> None:
        character.post = NOBODY if self.post is None else self.post
        character.resistance, character.wound_points = self.resistance, self.wound_points
        character.characteristics[:] = [getattr(self, name.key) for name in Characteristic]
        character.skills[:] = [getattr(self, skill.key) for skill in Skill]
        character.talents[:] = _flags(words.Talent, self.talents)


class Hull(ShipSpec):
    """A ship's figures, less its bays. A carried craft has no more."""

    scale: Whole = Field(ge=1, le=limits.MAX_SCALE)
    speed: Whole = Field(ge=0, le=limits.MAX_SPEED)
    handling: Whole = Field(0, ge=-limits.MAX_HANDLING, le=limits.MAX_HANDLING)
    armor: Whole = Field(0, ge=0, le=limits.MAX_ARMOR)
    deflection: Whole = Field(0, ge=0, le=limits.MAX_DEFLECTION, description="Fore and sides.")
    aft_deflection: Whole = Field(0, ge=0, le=limits.MAX_DEFLECTION)
    hull_points: Whole = Field(ge=1, le=limits.MAX_POINTS)
    system_points: Whole = Field(ge=1, le=limits.MAX_POINTS)
    dissipation: Whole = Field(2, ge=0, le=limits.MAX_THRESHOLD)
    heat_threshold: Whole = Field(10, ge=1, le=limits.MAX_THRESHOLD)
    power: Whole = Field(ge=0, le=limits.MAX_POWER, description="Power Capacity.")
    minimum_crew: Whole = Field(1, ge=0, le=limits.MAX_CREW)
    kinetic_screen: Annotated[Grade, by_name(Grade)] = Grade.NONE
    energy_screen: Annotated[Grade, by_name(Grade)] = Grade.NONE
    ordnance_screen: Annotated[Grade, by_name(Grade)] = Grade.NONE
    point_defense_suite: Annotated[Grade, by_name(Grade)] = Grade.NONE
    ecm: Annotated[words.Ecm, by_name(words.Ecm)] = words.Ecm.NONE
    chaff: Rating = Field(0, description="Charges.")
    ram: Whole = Field(0, ge=0, le=limits.MAX_DAMAGE, description="A fitted ram's Hull Damage.")
    ai_channels: Rating = 0
    ai_packages: tuple[Annotated[words.Package, by_name(words.Package)], ...] = Field(
        (), max_length=len(words.Package)
    )
    fittings: tuple[Annotated[words.Fitting, by_name(words.Fitting)], ...] = Field(
        (), max_length=len(words.Fitting)
    )
    mounts: tuple[Weapon, ...] = Field((), max_length=limits.MAX_MOUNTS)
    crew: tuple[Crew, ...] = Field(min_length=1, max_length=limits.MAX_CREW)

    @model_validator(mode="after")
    def _seats_its_crew(self) -> Self:
        posts = [member.post for member in self.crew if member.post is not None]
        for post in posts:
            if posts.count(post) > 1:
                raise ValueError(f"Two of the crew have the post {post.key}")
            if post >= Post.MOUNT_0 + len(self.mounts):
                raise ValueError(f"The post {post.key} has no weapon")
        return self

    @property
    def armed(self) -> bool:
        return any(mount.damage > 0 for mount in self.mounts)

    def write(self, design: ShipDesign) -> None:
        super().write(design)
        for key, value in self:
            if key in ShipDesign.schema and isinstance(value, int):
                setattr(design, key, value)
        design.screens[:] = [self.kinetic_screen, self.energy_screen, self.ordnance_screen]
        design.ai_packages[:] = _flags(words.Package, self.ai_packages)
        design.fittings[:] = _flags(words.Fitting, self.fittings)
        design.mount_count, design.crew_count = len(self.mounts), len(self.crew)
        for index, mount in enumerate(self.mounts):
            mount.write(design.mounts[index])
        for index, member in enumerate(self.crew):
            member.write(design.crew[index])


class Carried(Hull):
    """A craft as its carrier deploys it."""

    home_bay: int = 0


class Bay(Spec):
    kind: Annotated[words.Berth, by_name(words.Berth)] = words.Berth.BAY
    craft: tuple[Hull, ...] = Field(
        (), max_length=MAX_CRAFT, description="Roster ids, or tables of figures."
    )

    @field_validator("craft", mode="before")
    @classmethod
    def _from_the_roster(cls, given: Any) -> Any:
        if not isinstance(given, list | tuple):
            return given
        roster = _tables("ships.toml")
        small = {key: table for key, table in roster.items() if "bays" not in table}
        for entry in given:
            if isinstance(entry, str) and tidy_key(entry) not in small:
                raise unknown("craft", entry, small)
        return [small[tidy_key(entry)] if isinstance(entry, str) else entry for entry in given]


class Ship(Hull):
    bays: tuple[Bay, ...] = Field((), max_length=limits.MAX_BAYS)

    def figures(self) -> dict[str, object]:
        guns = (m.model.text + (f" x{m.guns}" if m.guns > 1 else "") for m in self.mounts)
        return {
            "Scale": self.scale,
            "Speed": self.speed,
            "Handling": f"{self.handling:+}",
            "Armor": self.armor,
            "Hull": self.hull_points,
            "System": self.system_points,
            "Crew": len(self.crew),
            "Weapons": ", ".join(guns),
        }

    @classmethod
    def invent(cls, generator: np.random.Generator, wild: bool = False) -> Self:
        from starfray.drifters.shipyard import invent

        return cls.model_validate(invent(generator, wild))

    def write(self, design: ShipDesign) -> None:
        super().write(design)
        design.bay_count = len(self.bays)
        design.bays[: len(self.bays)] = [bay.kind for bay in self.bays]

    def craft(self, room: int) -> Sequence[ShipSpec]:
        """Short of room, like craft fly as wings; any that still do not fit stay behind."""
        units = [(bay, [craft]) for bay, berth in enumerate(self.bays) for craft in berth.craft]
        for same_bay_only in (True, False):
            for later in range(len(units) - 1, 0, -1):
                bay, wing = units[later]
                hosts = [u for u in units[:later] if u[1][0] == wing[0]]
                hosts = [host for host in hosts if host[0] == bay or not same_bay_only]
                if hosts and len(units) > room:
                    hosts[-1][1].extend(units.pop(later)[1])
        return [_as_one(bay, wing) for bay, wing in units[:room]]


def _as_one(bay: int, wing: list[Hull]) -> Carried:
    """A wing pools its Hull and System Points, and fires its guns as batteries."""
    craft, size = wing[0], len(wing)
    figures: dict[str, Any] = {key: getattr(craft, key) for key in Hull.model_fields} | {
        "home_bay": bay
    }
    if size > 1:
        figures |= {
            "name": craft.name.encode()[:56].decode(errors="ignore") + " wing",
            "hull_points": min(size * craft.hull_points, limits.MAX_POINTS),
            "system_points": min(size * craft.system_points, limits.MAX_POINTS),
            "power": min(size * craft.power, limits.MAX_POWER),
            "mounts": tuple(
                mount.model_copy(update={"guns": min(size * mount.guns, limits.MAX_GUNS)})
                for mount in craft.mounts
            ),
        }
    return Carried.model_construct(**figures)
