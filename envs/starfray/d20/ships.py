"""d20 ship files. A ship is given by its parts, and its Defense and attack bonuses follow."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from starfray import registry
from starfray.core.names import tidy_key
from starfray.d20 import equipment as tables
from starfray.d20 import state
from starfray.d20.equipment import (
    Armor,
    Arrangement,
    Engine,
    Quality,
    Shot,
    Size,
    System,
    Type,
    Warhead,
    Weapon,
)
from starfray.d20.invention import invent_ship
from starfray.errors import StarfrayError, unknown
from starfray.files.specs import Name, ShipSpec, Spec, Whole, by_name

BASE_SPEED = 6
MAX_BATTERY = 5
IMPROVED = 2  # what an improved autopilot or targeting system adds
NONPROFICIENT = -4
FORTIFICATION = {"none": 0, "light": 25, "medium": 75, "heavy": 100}
EXTRA_REPAIR_DICE = {"standard": 0, "improved": 1, "advanced": 2}
FIELDS = {System.MAGNETIC_FIELD, System.PARTICLE_FIELD}
MINE_DEFENSES = FIELDS | {System.STEALTH_SCREEN, System.DISPLACER, System.CLOAKING_SCREEN}
NO_PART_OF_A_DESIGN = {"wing", "summary", "purchase_dc"}
KEY_OF = {
    System.AUTOPILOT: "autopilot",
    System.DAMAGE_CONTROL: "damage_control",
    System.CHAFF_LAUNCHER: "chaff",
    System.DECOY_LAUNCHER: "decoys",
    System.FORTIFICATION: "fortification",
    System.COMMS: "",
    System.SENSORS: "sensor_class",
    System.TARGETING: "targeting",
    System.ENGINES: "engines",
}

Stores = Annotated[Whole, Field(ge=0, le=state.MAX_STORES)]
Systems = tuple[Annotated[System, by_name(System)], ...]


def insist(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


class Mount(Spec):
    """One weapon, link or battery."""

    weapon: Annotated[Weapon, by_name(Weapon)]
    count: Whole = Field(1, ge=1, le=state.MAX_GUNS)
    arrangement: Annotated[Arrangement, by_name(Arrangement)] = Field(
        Arrangement.SINGLE, description="Needed when `count` is above 1."
    )
    missiles: Stores = Field(8, description="For each launcher.")
    refit: Literal["none", "semiautomatic", "automatic"] = "none"

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        alone = self.arrangement == Arrangement.SINGLE
        insist(
            alone == (self.count == 1), "Two or more weapons, and only they, need an arrangement"
        )
        too_many = self.arrangement == Arrangement.BATTERY and self.count > MAX_BATTERY
        insist(not too_many, f"A battery has at most {MAX_BATTERY} weapons")
        insist(self.refit == "none" or self.weapon.rates == "*", f"A {self} cannot be refitted")
        return self

    def __str__(self) -> str:
        if self.arrangement == Arrangement.SINGLE:
            return self.weapon.text
        return f"{self.count} {self.weapon.text}s {self.arrangement.text}"

    def write(self, mount: state.Mount) -> None:
        mount.weapon, mount.count, mount.arrangement = self.weapon, self.count, self.arrangement
        mount.semiautomatic = "S" in self.weapon.rates or self.refit == "semiautomatic"
        mount.automatic = "A" in self.weapon.rates or self.refit == "automatic"
        mount.missiles = self.count * self.missiles if self.weapon.shot == Shot.MISSILE else 0


class Minelayer(Spec):
    warhead: Annotated[Warhead, by_name(Warhead)]
    mines: Stores
    defenses: Systems = Field((), max_length=len(MINE_DEFENSES), description="Fields and screens.")

    @model_validator(mode="after")
    def _has_only_what_fits_a_mine(self) -> Self:
        insist(set(self.defenses) <= MINE_DEFENSES, "A mine carries only fields and screens")
        cloaked = System.CLOAKING_SCREEN in self.defenses
        insist(
            not (cloaked and FIELDS & set(self.defenses)), "A mine's cloak cannot go with a field"
        )
        return self


class Bay(Spec):
    craft: Any = Field("fighter", description="An ultralight: a roster id, or a table of figures.")
    capacity: Whole = Field(ge=1, le=state.MAX_STORES)
    launch_rate: Whole = Field(4, ge=1, le=2 * state.MAX_WING, description="In one move action.")

    @field_validator("craft")
    @classmethod
    def _is_a_ship(cls, given: object) -> object:
        if isinstance(given, str | Ship):
            return given
        insist(not (isinstance(given, dict) and "bay" in given), "Craft carry no craft")
        return Ship.parse(given, "its figures")


class Ship(ShipSpec):
    type: Annotated[Type, by_name(Type)]
    subtype: Name | None = Field(None, description="Its purpose. Left out, its name.")
    purchase_dc: Whole | None = Field(None, ge=0, le=200, description="With the crew given here.")
    size: Annotated[Size, by_name(Size)] = Field(Size.COLOSSAL, description="Huge or larger.")
    hit_dice: Whole = Field(ge=1, le=state.MAX_HIT_DICE, description="Each gives 20 hit points.")
    space: Whole | None = Field(
        None, ge=4, le=state.MAX_SPACE, description="The side of a superheavy's fighting space."
    )
    wing: Whole = Field(1, ge=1, le=state.MAX_WING, description="Ultralights that start as one.")
    crew: Whole = Field(1, ge=1, le=state.MAX_PEOPLE)
    crew_quality: Annotated[Quality, by_name(Quality)] = Quality.TRAINED
    improved_initiative: bool = Field(False, description="The pilot's feat, for +4.")
    starship_gunnery: bool = Field(True, description="The gunners' feat. Without it, -4.")
    starship_operation: bool = Field(
        True, description="The pilot's feat. Without it, half the class bonus."
    )
    passengers: Whole = Field(0, ge=0, le=state.MAX_PEOPLE)
    engines: tuple[Annotated[Engine, by_name(Engine)], ...] = Field(
        (Engine.THRUSTERS,), min_length=1, max_length=3, description="The fastest counts."
    )
    speed: Whole | None = Field(
        None, ge=0, le=state.MAX_SPEED, description="In squares, in place of what the parts give."
    )
    armor: Annotated[Armor, by_name(Armor)]
    autopilot: Literal["standard", "improved"] = "standard"
    damage_control: Literal["none", "standard", "improved", "advanced"] = "none"
    fortification: Literal["none", "light", "medium", "heavy"] = "none"
    defenses: Systems = Field(
        (), max_length=len(System), description="The defense systems that have no key of their own."
    )
    chaff: Stores = Field(0, description="Bundles, with their launcher.")
    decoys: Stores = Field(0, description="Drones, with their launcher.")
    sensor_class: Whole = Field(2, ge=1, le=9)
    targeting: Literal["none", "standard", "improved"] = "standard"
    achilles: bool = Field(False, description="Achilles targeting software.")
    grapplers: bool = False
    tractor_beam: bool = False
    weapons: tuple[Mount, ...] = Field((), max_length=state.MAX_MOUNTS)
    minelayer: Minelayer | None = None
    bay: Bay | None = None

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        insist(self.size != Size.LARGE, "A starship is Huge, Gargantuan or Colossal")
        small, big = self.type == Type.ULTRALIGHT, self.type >= Type.MEDIUMWEIGHT
        insist(small or self.size == Size.COLOSSAL, "Any ship above ultralight is Colossal")
        insist(small or self.wing == 1, "Only ultralights fly in wings")
        insist(not (small and self.bay), "An ultralight has no room for a bay")
        insist(
            self.space is None or self.type == Type.SUPERHEAVY, "Only a superheavy has a `space`"
        )
        parts: list[Engine | Weapon] = [*self.engines, *(mount.weapon for mount in self.weapons)]
        for part in parts:
            least = part.least_size
            insist(self.size >= least, f"The {part.text} needs a ship of {least.text} size")
        batteries = any(mount.arrangement == Arrangement.BATTERY for mount in self.weapons)
        insist(big or not batteries, "A battery needs a mediumweight or larger ship")
        insist(big or not self.minelayer, "A minelayer needs a mediumweight or larger ship")
        insist(self.size > Size.HUGE or not self.tractor_beam, "A Huge ship has no tractor beam")
        insist(self.targeting != "none" or not self.achilles, "Achilles needs a targeting system")
        self._check_defenses()
        return self

    def _check_defenses(self) -> None:
        for system in self.defenses:
            key = KEY_OF.get(system)
            hint = f"is set by the key `{key}`" if key else "is part of every ship"
            insist(key is None, f"The {system.text} {hint}")
        helpers = {System.REPAIR_DRONES, System.NANITE_REPAIR_ARRAY} & set(self.defenses)
        insist(
            self.damage_control != "none" or not helpers, "Drones and nanites need damage_control"
        )
        clashes = self.chaff or FIELDS & set(self.defenses)
        cloaked = System.CLOAKING_SCREEN in self.defenses
        insist(not (cloaked and clashes), "A cloaking screen cannot go with chaff or a field")

    @property
    def systems(self) -> set[System]:
        optional = {
            System.DAMAGE_CONTROL: self.damage_control != "none",
            System.CHAFF_LAUNCHER: self.chaff,
            System.DECOY_LAUNCHER: self.decoys,
            System.FORTIFICATION: self.fortification != "none",
            System.TARGETING: self.targeting != "none",
        }
        return {*self.defenses, *(system for system in KEY_OF if optional.get(system, True))}

    @property
    def tactical_speed(self) -> int:
        from_parts = BASE_SPEED + max(engine.speed for engine in self.engines) + self.armor.speed
        return from_parts if self.speed is None else self.speed

    @property
    def initiative(self) -> int:
        sensors = 2 if self.sensor_class in (3, 5, 7, 9) else 0
        return int(tables.DEXTERITY[self.crew_quality]) + sensors + 4 * self.improved_initiative

    @property
    def gunner_bonus(self) -> int:
        """An untrained crew's figure is the nonproficient penalty already."""
        excused = self.starship_gunnery or self.crew_quality == Quality.UNTRAINED
        return tables.GUNNERY[self.crew_quality] + (0 if excused else NONPROFICIENT)

    @property
    def class_bonus(self) -> int:
        return tables.CLASS_BONUS[self.crew_quality] // (1 if self.starship_operation else 2)

    def _equipment_bonus(self, grade: str) -> int:
        standard = tables.SYSTEM_BONUS[self.size]
        return {"none": 0, "standard": standard, "improved": standard + IMPROVED}[grade]

    @property
    def armed(self) -> bool:
        return bool(self.weapons)

    def over_design_limits(self) -> list[str]:
        """The design limits that it breaks. Printed ships do, so none is enforced."""
        slots = self.hit_dice // tables.HIT_DICE_PER_SYSTEM[self.type]
        guns = sum(mount.count for mount in self.weapons) + bool(self.minelayer)
        fitted = {
            "weapons": guns + self.grapplers + self.tractor_beam,
            "defense systems": sum(system < tables.DEFENSE_SYSTEMS for system in self.systems),
        }
        return [f"{n} {what}, with room for {slots}" for what, n in fitted.items() if n > slots]

    def figures(self) -> dict[str, object]:
        size, quality = tables.SIZE_MODIFIER[self.size], self.crew_quality
        return {
            "Type": self.type.text,
            "Crew": quality.text,
            "Hit points": self.hit_dice * state.HIT_POINTS_PER_DIE,
            "Defense": int(10 + size + self.class_bonus + tables.DEXTERITY[quality]),
            "Hardness": self.armor.hardness,
            "Speed": self.tactical_speed,
            "Attack": f"{self.gunner_bonus + size + self._equipment_bonus(self.targeting):+}",
            "Weapons": ", ".join(map(str, self.weapons)),
        }

    @classmethod
    def invent(cls, generator: np.random.Generator, wild: bool = False) -> Self:
        return cls.model_validate(invent_ship(generator, wild))

    @property
    def carried(self) -> Ship | None:
        if self.bay is None:
            return None
        craft: Any = self.bay.craft
        if isinstance(craft, str):
            roster = registry.ruleset("d20").roster
            if tidy_key(craft) not in roster:
                raise unknown("craft", craft, roster)
            craft = roster[tidy_key(craft)]
        if craft.type != Type.ULTRALIGHT:
            raise StarfrayError(
                f"{self.name}: a bay holds ultralights, and {craft.name} is not one."
            )
        return craft

    def craft(self, room: int) -> Sequence[ShipSpec]:
        """A slot for each wing. One that is lost makes room for more of the craft aboard."""
        if self.bay is None or self.carried is None:
            return ()
        wings = -(-self.bay.capacity // min(self.bay.launch_rate, state.MAX_WING))
        return [self.carried] * min(wings, room)

    def write(self, design: state.ShipDesign) -> None:
        super().write(design)
        for key in ("type", "size", "hit_dice", "wing", "crew", "crew_quality", "passengers"):
            setattr(design, key, getattr(self, key))
        for key in ("chaff", "decoys", "sensor_class", "achilles", "grapplers", "tractor_beam"):
            setattr(design, key, getattr(self, key))
        design.space = self.space or tables.FIGHTING_SPACE[self.type]
        design.speed, design.initiative = self.tactical_speed, self.initiative
        design.gunner_bonus, design.class_bonus = self.gunner_bonus, self.class_bonus
        design.sails_only = set(self.engines) == {Engine.PHOTON_SAILS}
        design.hardness = self.armor.hardness
        design.ballistic_hardness = self.armor.ballistic_hardness
        design.autopilot_bonus = self._equipment_bonus(self.autopilot)
        design.targeting_bonus = self._equipment_bonus(self.targeting)
        design.fortification = FORTIFICATION[self.fortification]
        if self.damage_control != "none":
            design.repair_dice = self.type + 1 + EXTRA_REPAIR_DICE[self.damage_control]
        systems = self.systems
        design.systems[:] = [system in systems for system in System]
        design.mount_count = len(self.weapons)
        for mount, record in zip(self.weapons, design.mounts, strict=False):
            mount.write(record)
        if self.minelayer:
            design.mines, design.warhead = self.minelayer.mines, self.minelayer.warhead
            design.mine_defenses[:] = [system in self.minelayer.defenses for system in System]
        if self.bay and self.carried:
            design.craft, design.launch_rate = self.bay.capacity, self.bay.launch_rate
            design.craft_hit_dice = self.carried.hit_dice
        design.model = zlib.crc32(self.model_dump_json(exclude=NO_PART_OF_A_DESIGN).encode()) >> 1
