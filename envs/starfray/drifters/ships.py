"""Void Drifters ship files: a ship's figures, and the craft that it carries."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any, ClassVar, Self, cast

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from starfray.core.inventor import Inventor
from starfray.core.labels import key_of
from starfray.core.names import NOBODY, tidy_key
from starfray.drifters import designs as limits
from starfray.drifters import stat_block
from starfray.drifters import vocabulary as words
from starfray.drifters.designs import ShipDesign
from starfray.drifters.invention import invent
from starfray.drifters.notation import (
    crew_lines,
    equipment,
    inference,
    printed,
    weapon_lines,
    writing,
)
from starfray.drifters.notation.equipment import MAX_CRAFT
from starfray.drifters.notation.layout import ALIASES
from starfray.drifters.parts import (
    AnyEcm,
    AnyScreen,
    AnySuite,
    Countermeasures,
    Crew,
    Damage,
    Rating,
    Screen,
    Suite,
    Weapon,
    members,
)
from starfray.drifters.rules.combat.weapons import linked_by_size
from starfray.drifters.vocabulary import Fitting, Grade, Post
from starfray.errors import unknown
from starfray.files.notes import assume, taking_notes
from starfray.files.specs import ShipSpec, Spec, Whole, by_name

INFERRED = cast(Any, None)  # `understand` gives one


def _fitting(given: object) -> object:
    found = equipment.fitting_in(given) if isinstance(given, str) else None
    return given if found is None else found


class Hull(ShipSpec):
    """A ship's figures, less its bays. A carried craft has no more."""

    scale: Whole = Field(
        INFERRED, ge=1, le=limits.MAX_SCALE, description="Left out, by its Hull Points."
    )
    speed: Whole = Field(ge=0, le=limits.MAX_SPEED)
    handling: Whole = Field(0, ge=-limits.MAX_HANDLING, le=limits.MAX_HANDLING)
    armor: Whole = Field(0, ge=0, le=limits.MAX_ARMOR)
    deflection: Rating = Field(0, description='From Fore. `"1 / 0"` gives Aft as well.')
    side_deflection: Rating | None = Field(None, description="Left out, as from Fore.")
    aft_deflection: Rating = 0
    hull_points: Whole = Field(ge=1, le=limits.MAX_HULL_POINTS)
    system_points: Whole = Field(
        INFERRED, ge=1, le=limits.MAX_SYSTEM_POINTS, description="Left out, by its Hull Points."
    )
    dissipation: Whole = Field(2, ge=0, le=limits.MAX_THRESHOLD)
    heat_threshold: Whole = Field(10, ge=1, le=limits.MAX_THRESHOLD)
    power: Whole = Field(
        INFERRED, ge=0, le=limits.MAX_POWER, description="Power Capacity. Left out, enough."
    )
    minimum_crew: Whole = Field(1, ge=0, le=limits.MAX_CREW)
    kinetic_screen: AnyScreen = Field(Grade.NONE, description="A grade, a DR, or its figures.")
    energy_screen: AnyScreen = Grade.NONE
    ordnance_screen: AnyScreen = Grade.NONE
    point_defense_suite: AnySuite = Field(Grade.NONE, description="A grade, or its figures.")
    ecm: AnyEcm = Field(words.Ecm.NONE, description="A kind, its Bane Dice, or its figures.")
    chaff: Whole = Field(0, ge=0, le=limits.MAX_CHAFF, description="Charges.")
    ram: Damage = Field(0, description="A fitted ram's Hull Damage.")
    ai_channels: Rating = 0
    ai_packages: tuple[Annotated[words.Package, by_name(words.Package)], ...] = Field(
        (), max_length=len(words.Package)
    )
    fittings: tuple[Annotated[Fitting, by_name(Fitting), BeforeValidator(_fitting)], ...] = Field(
        (), max_length=len(Fitting)
    )
    mounts: tuple[Weapon, ...] = Field(
        (), max_length=limits.MAX_MOUNTS, description="A table or a printed line for each."
    )
    crew: tuple[Crew, ...] = Field(
        INFERRED,
        min_length=1,
        max_length=limits.MAX_CREW,
        description="A table or a printed line for each, or a number of regulars.",
    )

    aliases: ClassVar[Mapping[str, str]] = ALIASES

    @classmethod
    def understand(cls, table: dict[str, Any]) -> dict[str, Any]:
        return inference.understand(table)

    def amended(self, changes: Mapping[Any, Any]) -> dict[str, Any]:
        """`crew` may be keyed by post, or hold figures for everyone. Gunners follow the weapons."""
        changed = self.respelt(changes)
        if "crew_skills" in changed and "crew" not in changed:
            given = changed.pop("crew_skills")
            changed["crew"] = crew_lines.skills(given) if isinstance(given, str) else given
        if isinstance(changed.get("crew"), Mapping):
            changed["crew"] = self._by_place(changed["crew"])
        table = dict(self) | {
            key: value for key, value in super().amended(changed).items() if key in changed
        }
        with taking_notes():
            equipment.fit(fitted := dict[str, Any](), inference.take_equipment(dict(changed)))
        for replaced in fitted.keys() - changed.keys() - {*inference.ADDED_TO}:
            del table[replaced]
        if isinstance(mounts := changed.get("mounts"), str):
            mounts = table["mounts"] = weapon_lines.entries(mounts)
        if isinstance(mounts, list | tuple) and "crew" not in changed:
            table["crew"] = [_without_a_lost_weapon(one, len(mounts)) for one in self.crew]
        return table

    def _by_place(self, changes: Mapping[Any, Any]) -> dict[Any, Any]:
        everyone = {
            k: v for k, v in changes.items() if not (isinstance(v, Mapping) or str(k).isdecimal())
        }
        places: dict[Any, Any] = {str(at): everyone for at in range(len(self.crew)) if everyone}
        posts = [crew_lines.MARINE if one.post is None else one.post.key for one in self.crew]
        for key in (key for key in changes if key not in everyone):
            post = crew_lines.post_called(key) or tidy_key(str(key))
            post = post.replace(crew_lines.GUNNER, "mount")
            found = [str(at) for at, held in enumerate(posts) if post in (held, held.split("_")[0])]
            for place in found or [str(key)]:
                change = changes[key]
                places[place] = everyone | dict(change) if isinstance(change, Mapping) else change
        return places

    @model_validator(mode="after")
    def _seats_its_crew(self) -> Self:
        posts = [member.post for member in self.crew if member.post is not None]
        for post in posts:
            if posts.count(post) > 1:
                raise ValueError(f"Two of the crew have the post {post.key}")
            if post >= Post.MOUNT_0 + len(self.mounts):
                raise ValueError(f"The post {post.key} has no weapon")
        return self

    @model_validator(mode="after")
    def _says_what_holds_it_back(self) -> Self:
        for mount in self.mounts:
            if mount.power > self.power:
                assume(f"The {mount.called} draws more Power than the ship's {self.power}.")
        if len(self.crew) < self.minimum_crew:
            assume("It is short of its minimum crew, so station checks add a Bane Die.")
        return self

    @property
    def armed(self) -> bool:
        return any(mount.damage + mount.system_damage > 0 for mount in self.mounts)

    @property
    def screens(self) -> tuple[Grade | Screen, ...]:
        return self.kinetic_screen, self.energy_screen, self.ordnance_screen

    def write(self, design: ShipDesign) -> None:
        super().write(design)
        for key, value in self:
            if key in ShipDesign.schema and isinstance(value, int | None):
                setattr(design, key, NOBODY if value is None else value)
        self._write_defenses(design)
        design.ai_packages.take(members(words.Package, self.ai_packages))
        design.fittings.take(members(Fitting, self.fittings))
        design.mount_count, design.crew_count = len(self.mounts), len(self.crew)
        for index, mount in enumerate(self.mounts):
            mount.write(design.mounts[index])
        for index, member in enumerate(self.crew):
            member.write(design.crew[index])
        design.names = key_of(
            {"weapons": [one.name for one in self.mounts], "crew": [one.name for one in self.crew]}
        )

    def _write_defenses(self, design: ShipDesign) -> None:
        """One with figures of its own counts as light, which says only that the ship has it."""
        stated = design.stated
        for kind, screen in enumerate(self.screens):
            design.screens[kind] = screen if isinstance(screen, Grade) else Grade.LIGHT
            if isinstance(screen, Screen):
                stated.screens[kind] = limits.StatedScreen(**dict(screen))
        if isinstance(ecm := self.ecm, Countermeasures):
            design.ecm, stated.ecm_banes, stated.ecm_power = ecm.kind, ecm.banes, ecm.power
        if isinstance(suite := self.point_defense_suite, Suite):
            design.point_defense_suite, stated.suite_rating = Grade.LIGHT, suite.rating
            stated.suite_mastery, stated.suite_ability = suite.mastery, suite.ability


def _without_a_lost_weapon(member: Crew, mounts: int) -> Crew:
    if member.post is None or member.post < Post.MOUNT_0 + mounts:
        return member
    assume("A gunner with no weapon left has no station.")
    return member.model_copy(update={"post": None})


class Carried(Hull):
    """A craft as its carrier deploys it."""

    home_bay: int = 0


@cache
def _small_craft() -> dict[str, Hull]:
    roster = printed.shipped("ships.toml")
    with taking_notes():
        return {k: Hull.model_validate(v) for k, v in roster.items() if "bays" not in v}


def _craft(given: Any) -> Any:
    """A roster id, or a table that may have one as its `base`."""
    table = Hull.respelt(given) if isinstance(given, Mapping) else {}
    if not isinstance(given, str) and "base" not in table:
        return given
    key = table.pop("base", given)
    if (craft := _small_craft().get(tidy_key(str(key)))) is None:
        raise unknown("craft", key, _small_craft())
    return craft.amended(table) if table else craft


class Bay(Spec):
    kind: Annotated[words.Berth, by_name(words.Berth)] = words.Berth.BAY
    craft: tuple[Annotated[Hull, BeforeValidator(_craft)], ...] = Field(
        (), max_length=MAX_CRAFT, description="Roster ids, or tables of figures."
    )


class Ship(Hull):
    bays: tuple[Bay, ...] = Field((), max_length=limits.MAX_BAYS)

    @classmethod
    def read_block(cls, text: str) -> dict[str, Any]:
        return stat_block.read(text)

    def as_block(self) -> str:
        return writing.write(self, _small_craft().values())

    @property
    def ship_class(self) -> str:
        return (
            "small craft"
            if self.scale < 3
            else "mid-size ships"
            if self.scale < 6
            else "capital ships"
        )

    def figures(self) -> dict[str, object]:
        guns = (m.called + (f" x{m.guns}" if m.guns > 1 else "") for m in self.mounts)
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
        return cls.model_validate(invent(Inventor(generator, wild)))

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
            "hull_points": min(size * craft.hull_points, limits.MAX_HULL_POINTS),
            "system_points": min(size * craft.system_points, limits.MAX_SYSTEM_POINTS),
            "power": min(size * craft.power, limits.MAX_POWER),
            "mounts": tuple(_massed(mount, size) for mount in craft.mounts),
        }
    return Carried.model_construct(**figures)


def _massed(mount: Weapon, size: int) -> Weapon:
    guns = min(size * mount.guns, limits.MAX_GUNS)
    linked = None if mount.linked is None else max(mount.linked, linked_by_size(guns))
    return mount.model_copy(update={"guns": guns, "linked": linked})
