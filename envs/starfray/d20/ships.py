"""d20 ship files. A ship is given by its parts, and any figure that it does not state follows."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, field_validator, model_validator

from starfray import registry
from starfray.core.inventor import Inventor
from starfray.core.labels import key_of
from starfray.core.names import tidy_key
from starfray.d20 import stat_block, state
from starfray.d20.invention import invent
from starfray.d20.notation import inference, printed
from starfray.d20.notation.design_specs import EXTRA_REPAIR_DICE, FORTIFICATION
from starfray.d20.notation.printed import insist
from starfray.d20.parts import FIELDS, Bay, Minelayer, Mount, Stores, Systems, Total
from starfray.d20.vocabulary import equipment as tables
from starfray.d20.vocabulary.equipment import (
    Armor,
    Arrangement,
    Engine,
    Quality,
    Size,
    System,
    Type,
    Weapon,
)
from starfray.errors import StarfrayError, unknown
from starfray.files.notes import assume, taking_notes
from starfray.files.specs import Name, ShipSpec, Whole, by_name

BASE_SPEED = 6
IMPROVED = 2  # what an improved autopilot or targeting system adds
NONPROFICIENT = -4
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

PRINTED = BeforeValidator(printed.figure)
Bonus = Annotated[int, Field(ge=state.LEAST_BONUS, le=state.MAX_BONUS), PRINTED]
Targeting = Annotated[int, Field(ge=0, le=state.MAX_BONUS), PRINTED]
Hardness = Annotated[int, Field(ge=0, le=state.MAX_HARDNESS), PRINTED]
HitPoints = Annotated[int, Field(ge=1, le=state.MAX_HIT_POINTS), PRINTED]
Percent = Annotated[int, Field(ge=0, le=100), PRINTED]
Price = Annotated[int, Field(ge=0, le=200), PRINTED]
Speed = Annotated[int, Field(ge=0, le=state.MAX_SPEED), BeforeValidator(printed.squares)]
Tens = Annotated[int, Field(ge=1, le=state.MAX_TENS)]
RepairDice = Annotated[Tens, BeforeValidator(printed.dice_of(10))]
PointDefenseDice = Annotated[Tens, BeforeValidator(printed.dice_of(12, 10))]


class Ship(ShipSpec):
    type: Annotated[Type, by_name(Type)]
    subtype: Name | None = Field(None, description="Its purpose. Left out, its name.")
    purchase_dc: Price | None = Field(None, description="With the crew given here.")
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
    armor: Annotated[Armor, by_name(Armor)] | None = Field(None, description="Or give `hardness`.")
    autopilot: Literal["standard", "improved"] = "standard"
    damage_control: Literal["none", "standard", "improved", "advanced"] = "none"
    fortification: Literal["none", "light", "medium", "heavy"] = "none"
    defenses: Systems = Field(
        (), max_length=len(System), description="The defense systems that have no key of their own."
    )
    chaff: Stores = Field(0, description="Bundles, with their launcher.")
    decoys: Stores = Field(0, description="Drones, with their launcher.")
    sensor_class: Annotated[int, BeforeValidator(printed.sensor_class)] = Field(2, ge=1, le=9)
    targeting: Literal["none", "standard", "improved"] = "standard"
    achilles: bool = Field(False, description="Achilles targeting software.")
    grapplers: bool = False
    tractor_beam: bool = False
    weapons: tuple[Mount, ...] = Field((), max_length=tables.MAX_MOUNTS)
    minelayer: Minelayer | None = None
    bay: Bay | None = None
    miss_chance: Whole = Field(0, ge=0, le=50, description="In percent, for a screen of its own.")
    nonstandard: bool = Field(False, description="Waives the rules of what fits on which ship.")

    # Figures that take the place of those that its parts give.
    speed: Speed | None = Field(None, description="In squares, or `3,500 ft.`")
    hit_points: HitPoints | None = None
    hardness: Hardness | None = None
    ballistic_hardness: Hardness | None = None
    skill: Bonus | None = Field(None, description="The crew's modifier on checks.")
    pilot_class_bonus: Bonus | None = None
    pilot_dex: Bonus | None = None
    gunner_attack: Bonus | None = Field(None, description="`+8/+3` also gives a `second_shot`.")
    second_shot: bool | None = Field(None, description="As an ace has.")
    targeting_bonus: Targeting | None = None
    initiative: Total | None = None
    defense: Total | None = None
    flat_footed_defense: Total | None = None
    autopilot_defense: Total | None = None
    grapple: Total | None = None
    repair_dice: RepairDice | None = Field(None, description="Of damage control: `3d10`.")
    fortification_chance: Percent | None = None
    point_defense_attack: Total | None = None
    point_defense_damage: PointDefenseDice | None = Field(None, description="`2d12x10`.")

    aliases: ClassVar[Mapping[str, str]] = stat_block.ALIASES

    @classmethod
    def read_block(cls, text: str) -> dict[str, Any]:
        return stat_block.read(text)

    def as_block(self) -> str:
        return stat_block.write(self)

    @classmethod
    def understand(cls, table: dict[str, Any]) -> dict[str, Any]:
        return inference.understand(table)

    def amended(self, changes: Mapping[Any, Any]) -> dict[str, Any]:
        """New engines or armor give a new speed, where the old one was stated."""
        changed = inference.in_our_terms(self.respelt(changes))
        table = super().amended(changed)
        refitted = {"speed": None} if changed.keys() & {"engines", "armor"} else {}
        return self.model_dump(mode="json") | refitted | {key: table[key] for key in changed}

    @field_validator("bay")
    @classmethod
    def _holds_ships(cls, bay: Bay | None) -> Bay | None:
        if bay is None or isinstance(bay.craft, str | Ship):
            return bay
        insist(not (isinstance(bay.craft, dict) and bay.craft.get("bay")), "Craft carry no craft")
        with taking_notes() as notes:
            craft = Ship.parse(bay.craft, "its craft")
        for sentence in notes.assumed:
            assume(f"{craft.name}: {sentence}")
        return bay.model_copy(update={"craft": craft})

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        insist(self.size != Size.LARGE, "A starship is Huge, Gargantuan or Colossal")
        insist(self.armor is not None or self.hardness is not None, "Give its armor or hardness")
        small = self.type == Type.ULTRALIGHT
        insist(small or self.wing == 1, "Only ultralights fly in wings")
        insist(not (small and self.bay), "An ultralight has no room for a bay")
        insist(self.space is None or self.is_vast, "Only a superheavy has a `space`")
        self._check_defenses()
        for misfit in (misfits := self._misfits()):
            insist(self.nonstandard, f"{misfit}, unless the ship is `nonstandard`")
            assume(f"It is built as given, in spite of a rule: {misfit}.")
        self.__dict__["nonstandard"] = bool(misfits)
        self._forget_the_usual()
        return self

    def _misfits(self) -> list[str]:
        """The rules of building that it breaks."""
        big = self.type >= Type.MEDIUMWEIGHT
        batteries = any(mount.arrangement == Arrangement.BATTERY for mount in self.weapons)
        helpers = {System.REPAIR_DRONES, System.NANITE_REPAIR_ARRAY} & set(self.defenses)
        clashes = self.chaff or FIELDS & set(self.defenses)
        parts: list[Engine | Weapon] = [*self.engines, *(mount.model for mount in self.weapons)]
        broken = {
            "Any ship above ultralight is Colossal": (
                self.type != Type.ULTRALIGHT and self.size != Size.COLOSSAL
            ),
            **{
                f"The {part.text} needs a ship of {part.least_size.text} size": (
                    self.size < part.least_size
                )
                for part in parts
            },
            "A battery needs a mediumweight or larger ship": batteries and not big,
            "A minelayer needs a mediumweight or larger ship": self.minelayer and not big,
            "A Huge ship has no tractor beam": self.tractor_beam and self.size == Size.HUGE,
            "Achilles needs a targeting system": self.achilles and self.targeting == "none",
            "Drones and nanites need damage_control": helpers and self.damage_control == "none",
            "A cloaking screen cannot go with chaff or a field": (
                clashes and System.CLOAKING_SCREEN in self.defenses
            ),
        }
        return [rule for rule, is_broken in broken.items() if is_broken]

    def _check_defenses(self) -> None:
        for system in self.defenses:
            key = KEY_OF.get(system)
            hint = f"is set by the key `{key}`" if key else "is part of every ship"
            insist(key is None, f"The {system.text} {hint}")
        for figure, part, fitted in (
            (self.repair_dice, "damage_control", self.damage_control),
            (self.fortification_chance, "fortification", self.fortification),
            (self.targeting_bonus, "targeting", self.targeting),
        ):
            insist(
                not figure or fitted != "none", f"It has a figure for `{part}`, but no such part"
            )

    def _forget_the_usual(self) -> None:
        """A stated figure that its parts give too is left out, so that it follows any change."""
        for key, usual in self._usual().items():
            if (stated := getattr(self, key)) == usual:
                self.__dict__[key] = None
            elif None not in (stated, usual) and key != "space":
                words = key.replace("_", " ")
                assume(f"Its {words} is {stated} as stated, where its parts give {usual}.")
        kept = (mount.without_the_usual(self.gunnery, self.achilles) for mount in self.weapons)
        self.__dict__["weapons"] = tuple(kept)

    def _usual(self) -> dict[str, Any]:
        """Each figure as its parts, and the figures before it, would give it."""
        usual: dict[str, Any] = {}

        def follows(key: str, figure: int) -> int:
            usual[key], stated = int(figure), getattr(self, key)
            return int(figure if stated is None else stated)

        quality, armor, size = self.crew_quality, self.armor, tables.SIZE_MODIFIER[self.size]
        # An untrained crew's figure is the nonproficient penalty already.
        excused = self.starship_gunnery or quality == Quality.UNTRAINED
        follows("gunner_attack", tables.GUNNERY[quality] + (0 if excused else NONPROFICIENT))
        follows("skill", tables.SKILL[quality])
        usual["second_shot"] = quality == Quality.ACE
        share = 1 if self.starship_operation else 2
        class_bonus = follows("pilot_class_bonus", tables.CLASS_BONUS[quality] // share)
        dexterity = follows("pilot_dex", tables.DEXTERITY[quality])
        sensors = 2 if self.sensor_class in (3, 5, 7, 9) else 0
        follows("initiative", dexterity + sensors + 4 * self.improved_initiative)
        defense = follows("defense", 10 + size + class_bonus + dexterity)
        follows("flat_footed_defense", max(defense - max(dexterity, 0), state.LEAST_TOTAL))
        follows("autopilot_defense", 10 + size + self._equipment_bonus(self.autopilot))
        targeting = follows("targeting_bonus", self._equipment_bonus(self.targeting))
        follows("point_defense_attack", targeting)
        follows("point_defense_damage", self.type + 1)
        extra = EXTRA_REPAIR_DICE.get(self.damage_control)
        follows("repair_dice", 0 if extra is None else self.type + 1 + extra)
        follows("fortification_chance", FORTIFICATION[self.fortification])
        follows("grapple", tables.GRAPPLE_MODIFIER[self.size])
        follows("hit_points", self.hit_dice * state.HIT_POINTS_PER_DIE)
        follows("space", tables.FIGHTING_SPACE[self.type])
        burden = 0 if armor is None else armor.speed
        follows("speed", BASE_SPEED + max(engine.speed for engine in self.engines) + burden)
        usual["hardness"] = None if armor is None else armor.hardness
        usual["ballistic_hardness"] = self.hardness
        if armor is not None and self.hardness in (None, armor.hardness):
            usual["ballistic_hardness"] = armor.ballistic_hardness
        return usual

    def all_figures(self) -> dict[str, int]:
        """Each figure that it could state, whether it does or its parts give it."""
        stated = self.__dict__
        return {k: usual if stated[k] is None else stated[k] for k, usual in self._usual().items()}

    def figure(self, key: str) -> int:
        return self.all_figures()[key]

    @property
    def is_vast(self) -> bool:
        """Whether its fighting space is its own, and not its type's."""
        return self.type == Type.SUPERHEAVY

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
        return self.figure("speed")

    @property
    def gunnery(self) -> int:
        """Its attack bonus, before range, battery and order of fire."""
        figures, size = self.all_figures(), int(tables.SIZE_MODIFIER[self.size])
        return figures["gunner_attack"] + size + figures["targeting_bonus"]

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

    @property
    def ship_class(self) -> str:
        return f"{self.type.text} ships"

    def figures(self) -> dict[str, object]:
        return {
            "Type": self.type.text,
            "Crew": self.crew_quality.text,
            "Hit points": self.figure("hit_points"),
            "Defense": self.figure("defense"),
            "Hardness": self.figure("hardness"),
            "Speed": self.tactical_speed,
            "Attack": f"{self.gunnery:+}",
            "Weapons": ", ".join(map(str, self.weapons)),
        }

    @classmethod
    def invent(cls, generator: np.random.Generator, wild: bool = False) -> Self:
        return cls.model_validate(invent(Inventor(generator, wild)))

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
        self._write_figures(design)
        design.sails_only = set(self.engines) == {Engine.PHOTON_SAILS}
        systems = self.systems
        design.systems[:] = [system in systems for system in System]
        design.mount_count = len(self.weapons)
        for mount, record in zip(self.weapons, design.mounts, strict=False):
            mount.write(record, self.gunnery, self.achilles)
        design.names = key_of({"weapons": [mount.name for mount in self.weapons]})
        if self.minelayer:
            design.mines, design.warhead = self.minelayer.mines, self.minelayer.warhead
            design.extra_mine_dice = self.minelayer.dice - tables.MINE_DICE[design.warhead]
            design.mine_defenses[:] = [system in self.minelayer.defenses for system in System]
        if self.bay and self.carried:
            design.craft, design.launch_rate = self.bay.capacity, self.bay.launch_rate
            design.craft_hit_dice = self.carried.hit_dice
        design.model = zlib.crc32(self.model_dump_json(exclude=NO_PART_OF_A_DESIGN).encode()) >> 1

    def _write_figures(self, design: state.ShipDesign) -> None:
        figures, quality = self.all_figures(), self.crew_quality
        for key in ("space", "speed", "initiative", "hardness", "ballistic_hardness"):
            setattr(design, key, figures[key])
        design.targeting_bonus, design.repair_dice = (
            figures["targeting_bonus"],
            figures["repair_dice"],
        )
        design.gunner_bonus = figures["gunner_attack"]
        design.class_bonus = figures["pilot_class_bonus"]
        design.fortification, design.miss_chance = figures["fortification_chance"], self.miss_chance
        unpiloted, flat_footed = (
            10 + tables.SIZE_MODIFIER[self.size],
            figures["flat_footed_defense"],
        )
        design.autopilot_bonus = figures["autopilot_defense"] - unpiloted
        design.extra_defense = flat_footed - unpiloted - design.class_bonus
        design.extra_dexterity = figures["defense"] - flat_footed - tables.DEXTERITY[quality]
        design.extra_skill = figures["skill"] - tables.SKILL[quality]
        design.extra_shots = figures["second_shot"] - (quality == Quality.ACE)
        design.extra_grapple = figures["grapple"] - tables.GRAPPLE_MODIFIER[self.size]
        design.extra_hit_points = figures["hit_points"] - self.hit_dice * state.HIT_POINTS_PER_DIE
        design.extra_point_defense = figures["point_defense_attack"] - design.targeting_bonus
        design.extra_point_defense_dice = figures["point_defense_damage"] - (self.type + 1)
