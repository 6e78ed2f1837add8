"""What a ship file says of weapons, mines and carried craft."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from starfray.core.names import NOBODY
from starfray.d20 import state
from starfray.d20.notation import printed, weapon_lines
from starfray.d20.notation.printed import Dice, insist
from starfray.d20.vocabulary.equipment import (
    LINKED_HALVES,
    LINKS,
    MINE_DICE,
    Arrangement,
    Damage,
    Shot,
    System,
    Warhead,
    Weapon,
)
from starfray.errors import unknown
from starfray.files.notation import as_key, find_name
from starfray.files.notes import assume, ignore
from starfray.files.specs import Name, Spec, Whole, by_name

MAX_BATTERY = 5
RACK = 8  # missiles
USUAL_INCREMENT = Weapon.LASER.increment
FIELDS = {System.MAGNETIC_FIELD, System.PARTICLE_FIELD}
MINE_DEFENSES = FIELDS | {System.STEALTH_SCREEN, System.DISPLACER, System.CLOAKING_SCREEN}
ARRANGEMENTS = {
    "linked": Arrangement.FIRE_LINKED,
    "firelinked": Arrangement.FIRE_LINKED,
    "fire_link": Arrangement.FIRE_LINKED,
    "variable": Arrangement.VARIABLE_LINK,
    "separate": Arrangement.UNLINKED,
}
ENERGIES = dict.fromkeys(("fire", "electricity", "concussion"), Damage.ENERGY)
# What a weapon's name tells of it.
MISSILE_WORDS = re.compile(r"(?i)missile|torpedo|rocket|\bbomb")
SLUG_WORDS = re.compile(r"(?i)rail|gauss|coil|driver|\bmass\b|slug|flak|autocannon|gatling|machine")
ENERGY_WORDS = re.compile(r"(?i)nuclear|plasma|photon|proton|antimatter|fusion|quantum|energy|emp")

Stores = Annotated[Whole, Field(ge=0, le=state.MAX_STORES)]
Systems = tuple[Annotated[System, by_name(System)], ...]
Total = Annotated[
    int, Field(ge=state.LEAST_TOTAL, le=state.MAX_TOTAL), BeforeValidator(printed.figure)
]
Threat = Annotated[int, Field(ge=2, le=20), BeforeValidator(printed.threat)]
Increment = Annotated[int, Field(ge=1, le=state.MAX_INCREMENT), BeforeValidator(printed.squares)]
MineDice = Annotated[int, Field(ge=1, le=state.MAX_TENS), BeforeValidator(printed.dice_of(10, 10))]


class Mount(Spec):
    """One weapon, link or battery. A figure that is left out is the table's."""

    weapon: Annotated[Weapon, by_name(Weapon)] | None = Field(
        None, description="Any other name, with its `damage`, is a weapon of the ship's own."
    )
    name: Name | None = Field(None, description="What narration calls it.")
    count: Whole = Field(1, ge=1, le=state.MAX_GUNS)
    arrangement: Annotated[Arrangement, by_name(Arrangement, ARRANGEMENTS)] = Field(
        Arrangement.SINGLE, description="Left out, two or more are unlinked."
    )
    missiles: Stores = Field(RACK, description="For each launcher.")
    refit: Literal["none", "semiautomatic", "automatic"] = "none"
    attack: Total | None = Field(None, description="Its whole bonus, when it is fired first.")
    damage: str | None = Field(None, description="Of a whole link: `12d8`, `3d6x10` or `8d8+5`.")
    threat: Threat | None = Field(None, description="With its battery and Achilles: `19-20`.")
    range_increment: Increment | None = Field(None, description="In squares, or `4,000 ft.`")
    shot: Annotated[Shot, by_name(Shot)] | None = None
    damage_type: Annotated[Damage, by_name(Damage, ENERGIES)] | None = None

    aliases: ClassVar[Mapping[str, str]] = {
        "range_incr.": "range_increment",
        "range_incr": "range_increment",
        "increment": "range_increment",
        "range": "range_increment",
        "attack_bonus": "attack",
        "critical": "threat",
        "threat_range": "threat",
        "number": "count",
        "ammunition": "missiles",
    }

    @model_validator(mode="before")
    @classmethod
    def _as_understood(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        table = {key: value for key, value in cls.respelt(given).items() if value is not None}
        if isinstance(table.get("damage"), str):
            table = weapon_lines.damage_in(table.pop("damage")) | table
        if isinstance(table.get("attack"), str):  # an ace's second bonus follows from the first
            table["attack"] = re.sub(r"/.*|(?i:ranged)", "", table["attack"])
        if isinstance(words := table.pop("weapon", None), str):
            table = _named(words, table)
        elif words is not None:
            table["weapon"] = words
        called = table["weapon"].text if isinstance(table.get("weapon"), Weapon) else None
        called = table.get("name", called)
        if "arrangement" not in table and printed.figure(table.get("count", 1)) != 1:
            table["arrangement"] = Arrangement.UNLINKED
            assume(f"Each {called} is a separate attack, since no link or battery is named.")
        if "weapon" not in table and isinstance(called, str):
            _infer_own(called, table)
        return table

    @field_validator("damage")
    @classmethod
    def _is_dice(cls, given: str | None) -> str | None:
        return given and str(Dice.read(given))

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        insist(self.weapon is not None or self.name, "A weapon needs the key `weapon`")
        if self.weapon is None and not self.damage:
            fix = "For a weapon of the ship's own, give its damage, such as 10d8."
            raise ValueError(f"{unknown('weapon', self.name, Weapon.keys())} {fix}")
        alone = self.arrangement == Arrangement.SINGLE
        insist(
            alone == (self.count == 1), "Two or more weapons, and only they, need an arrangement"
        )
        too_many = self.arrangement == Arrangement.BATTERY and self.count > MAX_BATTERY
        insist(not too_many, f"A battery has at most {MAX_BATTERY} weapons")
        refits = self.weapon is None or self.weapon.rates == "*"
        insist(self.refit == "none" or refits, f"A {self} cannot be refitted")
        dice = self.dice
        for what, stated, least, limit in (
            ("dice", dice.number, 1, state.MAX_DICE),
            ("sides to a die", dice.sides, 2, state.MAX_SIDES),
            ("as its multiple", dice.multiple, 1, state.MAX_MULTIPLE),
            ("added", dice.added, -state.MAX_ADDED, state.MAX_ADDED),
            ("as its average", dice.average, 1, state.MAX_DAMAGE),
        ):
            insist(
                least <= stated <= limit,
                f"Damage has {least} to {limit:,} {what}, which is the limit",
            )
        if self.fires == Shot.MISSILE and "missiles" not in self.model_fields_set:
            assume(f"Each {self.kind} launcher has one rack, of {RACK}.")
        return self

    @property
    def kind(self) -> str:
        return str(self.name) if self.weapon is None else self.weapon.text

    def __str__(self) -> str:
        if self.arrangement == Arrangement.SINGLE:
            return self.kind
        return f"{self.count} {self.kind}s {self.arrangement.text}"

    @property
    def model(self) -> Weapon:
        """The weapon in the table that gives whatever figures it does not state."""
        return Weapon.LASER if self.weapon is None else self.weapon

    @property
    def fires(self) -> Shot:
        return self.model.shot if self.shot is None else self.shot

    @property
    def table_dice(self) -> Dice:
        halves = int(LINKED_HALVES[self.count if self.arrangement in LINKS else 1])
        return Dice(self.model.dice * halves // 2, self.model.sides)

    @property
    def dice(self) -> Dice:
        return Dice.read(self.damage) if self.damage else self.table_dice

    @property
    def increment(self) -> int:
        stated = self.range_increment or self.model.increment or USUAL_INCREMENT
        return 0 if self.fires == Shot.MISSILE else stated

    def usual_attack(self, gunnery: int) -> int:
        return gunnery + (self.count - 1 if self.arrangement == Arrangement.BATTERY else 0)

    def usual_threat(self, achilles: bool) -> int:
        widened = (self.fires == Shot.MISSILE) + (self.arrangement == Arrangement.BATTERY)
        return 20 - widened - achilles

    def without_the_usual(self, gunnery: int, achilles: bool) -> Mount:
        """With only those figures stated that do not follow from the rest."""
        usual: dict[str, object] = {
            "attack": self.usual_attack(gunnery),
            "threat": self.usual_threat(achilles),
        }
        if (weapon := self.weapon) is not None:
            usual |= {"damage": str(self.table_dice), "shot": weapon.shot}
            usual |= {"damage_type": weapon.damage, "range_increment": weapon.increment}
        if self.fires == Shot.MISSILE and self.range_increment:
            ignore(f"The {self.kind} has a range increment, but missiles take no range penalty.")
            usual["range_increment"] = self.range_increment
        same = {key: None for key, figure in usual.items() if getattr(self, key) == figure}
        for key in ("attack", "damage", "threat", "range_increment"):
            if key in usual and key not in same and (stated := getattr(self, key)) is not None:
                what = f"The {key.replace('_', ' ')} of the {self.kind}"
                assume(f"{what} is {stated} as stated, where the tables give {usual[key]}.")
        return self.model_copy(update=same)

    def write_figures(self, mount: state.Mount) -> None:
        mount.dice, mount.sides, mount.multiple, mount.added = self.dice
        mount.shot, mount.increment = self.fires, self.increment
        mount.damage = self.model.damage if self.damage_type is None else self.damage_type
        mount.threat = 19 if self.fires == Shot.MISSILE else 20

    def write(self, mount: state.Mount, gunnery: int, achilles: bool) -> None:
        self.write_figures(mount)
        mount.weapon = NOBODY if self.weapon is None else self.weapon
        mount.count, mount.arrangement = self.count, self.arrangement
        mount.semiautomatic = "S" in self.model.rates or self.refit == "semiautomatic"
        mount.automatic = "A" in self.model.rates or self.refit == "automatic"
        mount.missiles = self.count * self.missiles if self.fires == Shot.MISSILE else 0
        if self.attack is not None:
            mount.extra_attack = self.attack - self.usual_attack(gunnery)
        if self.threat is not None:
            mount.threat += self.threat - self.usual_threat(achilles)


def _named(words: str, table: dict[str, Any]) -> dict[str, Any]:
    """`weapon` may be a name from the table, any other name, or `2 fire-linked lasers`."""
    told = weapon_lines.mount_in(words)
    insist(told.pop("groups", 1) == 1, "Each link or battery has a table of its own")
    return told | table


def _infer_own(name: str, table: dict[str, Any]) -> None:
    """What the name of a weapon that is not in the table makes plain."""
    ballistic = as_key(table.get("damage_type", "")) == "ballistic"
    ballistic |= table.get("damage_type") is Damage.BALLISTIC
    if "shot" not in table:
        slug = ballistic or SLUG_WORDS.search(name)
        table["shot"] = Shot.PROJECTILE if slug else Shot.BEAM
        if MISSILE_WORDS.search(name) or table.get("missiles", RACK) != RACK:
            table["shot"] = Shot.MISSILE
        assume(f"The {name} is not in the table, and is taken for a {table['shot'].text} weapon.")
    shot = table["shot"] if isinstance(table["shot"], Shot) else find_name(Shot, table["shot"])
    if "damage_type" not in table:
        energy = shot == Shot.BEAM or (shot == Shot.MISSILE and ENERGY_WORDS.search(name))
        table["damage_type"] = Damage.ENERGY if energy else Damage.BALLISTIC
        assume(f"The {name} deals {table['damage_type'].text} damage.")
    if "range_increment" not in table and shot != Shot.MISSILE:
        table["range_increment"] = USUAL_INCREMENT
        assume(f"The {name} has a laser's range increment, {printed.in_feet(USUAL_INCREMENT)}")


class Minelayer(Spec):
    warhead: Annotated[Warhead, by_name(Warhead)]
    mines: Stores
    defenses: Systems = Field((), max_length=len(MINE_DEFENSES), description="Fields and screens.")
    damage: MineDice | None = Field(None, description="In place of the warhead's: `8d10x10`.")

    @model_validator(mode="after")
    def _has_only_what_fits_a_mine(self) -> Self:
        insist(set(self.defenses) <= MINE_DEFENSES, "A mine carries only fields and screens")
        cloaked = System.CLOAKING_SCREEN in self.defenses
        insist(
            not (cloaked and FIELDS & set(self.defenses)), "A mine's cloak cannot go with a field"
        )
        if self.damage == MINE_DICE[self.warhead]:
            self.__dict__["damage"] = None
        return self

    @property
    def dice(self) -> int:
        return self.damage or int(MINE_DICE[self.warhead])


class Bay(Spec):
    craft: Any = Field("fighter", description="An ultralight: a roster id, or a table of figures.")
    capacity: Whole = Field(ge=1, le=state.MAX_STORES)
    launch_rate: Whole = Field(4, ge=1, le=2 * state.MAX_WING, description="In one move action.")

    @model_validator(mode="after")
    def _says_what_is_usual(self) -> Self:
        if "craft" not in self.model_fields_set:
            assume("The craft that it carries are the roster's fighters.")
        if "launch_rate" not in self.model_fields_set:
            assume(f"It launches {self.launch_rate} craft in a move action.")
        return self
