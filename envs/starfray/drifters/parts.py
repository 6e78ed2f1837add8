"""The tables inside a ship file: weapons, defenses and people."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    field_serializer,
    model_validator,
)

from starfray.core.names import NOBODY, Names
from starfray.drifters import designs as limits
from starfray.drifters import vocabulary as words
from starfray.drifters.notation import crew_lines, equipment, printed, weapon_lines
from starfray.drifters.notation.crew_lines import MARINE, POOLS
from starfray.drifters.rules.combat import defenses
from starfray.drifters.rules.combat.weapons import linked_by_size
from starfray.drifters.rules.crew import CHARACTERISTIC_OF, SKILL_AT
from starfray.drifters.vocabulary import Arc, Band, Characteristic, Grade, Model, Post, Skill, Tag
from starfray.errors import unknown
from starfray.files.notation import find_name, whole
from starfray.files.notes import assume, taking_notes
from starfray.files.specs import Name, Spec, Whole, by_name

# The characteristic and the ranks that each grade has for its own job.
GRADES = {"green": (2, 1), "regular": (3, 2), "veteran": (4, 3)}
OR_A_DASH = BeforeValidator(printed.figure)
Rating = Annotated[int, Field(ge=0, le=limits.MAX_RATING), OR_A_DASH]
Figure = Annotated[int, Field(ge=0, le=limits.MAX_FIGURE), OR_A_DASH]
Damage = Annotated[int, Field(ge=0, le=limits.MAX_DAMAGE), OR_A_DASH]
Linked = Annotated[int, Field(ge=0, le=limits.MAX_LINKED), OR_A_DASH]


def members(names: type[Names], chosen: tuple[Names, ...]) -> list[bool]:
    return [member in chosen for member in names]


def _model(given: object) -> Model:
    found = given if isinstance(given, Model) else find_name(Model, given)
    return Model.named(given) if found is None else found


class Weapon(Spec):
    """A mount. Naming a `model` brings its figures, which other keys then override."""

    name: Name | None = Field(None, description="What narration calls it.")
    model: Annotated[Model, by_name(Model)] = Model.GUN
    arc: Annotated[Arc, by_name(Arc), BeforeValidator(weapon_lines.arc)] = Arc.TURRET
    guns: Whole = Field(1, ge=1, le=limits.MAX_GUNS, description="More than 1 is a battery.")
    linked: Linked | None = Field(None, description="Left out, by the size of the battery.")
    type: Annotated[words.WeaponType, by_name(words.WeaponType)] = words.WeaponType.KINETIC
    damage: Damage = Field(description="Hull Damage; System Damage if Ion with no other.")
    system_damage: Damage = Field(0, description="Besides its Hull Damage, if it has any.")
    min_range: Annotated[Band, by_name(Band)] = Band.ENGAGED
    max_range: Annotated[Band, by_name(Band)] = Field(description="`range` gives both.")
    crit: Figure = Field(0, description="0 for a dash.")
    heat: Figure = 1
    power: Figure = 1
    pierce: Figure = 0
    blast: Figure = 0
    point_defense: Figure = 0
    slow_firing: Figure = 0
    salvo: Whole = Field(1, ge=1, le=limits.MAX_SALVO)
    ammo: Whole = Field(0, ge=0, le=limits.MAX_AMMO, description="0 for no limit.")
    interceptable: Annotated[words.Ordnance, by_name(words.Ordnance)] | None = None
    tags: tuple[Annotated[Tag, by_name(Tag)], ...] = Field((), max_length=len(Tag))

    aliases: ClassVar[Mapping[str, str]] = {
        "count": "guns",
        "hull_damage": "damage",
        "power_load": "power",
        "limited_ammo": "ammo",
        "qualities": "tags",
    }

    @model_validator(mode="before")
    @classmethod
    def _as_understood(cls, given: Any) -> Any:
        if isinstance(given, Model | str):
            given = weapon_lines.read(given) if isinstance(given, str) else {"model": given}
        if not isinstance(given, Mapping):
            return given
        table = cls.respelt(given)
        model = _model(table.get("model", Model.GUN))
        name = str(table.get("name") or model.text)
        table = weapon_lines.unpacked(table, name)
        usual = printed.shipped("weapons.toml").get(model.key, {})
        if usual.keys() - table.keys() - {"type"}:
            assume(f"Where it is not stated, the {name} is as our {model.text}.")
        table = usual | table
        _assume_for_a_weapon(table, name)
        if isinstance(ordnance := table.get("interceptable"), str) and printed.is_nothing(ordnance):
            table["interceptable"] = None
        tags = table.get("tags")
        if isinstance(tags, list) and Tag.ION in tags and table.get("damage") == 0:
            table["damage"] = table.pop("system_damage", 0)  # one spelling for an Ion weapon
        return table

    @model_validator(mode="after")
    def _has_a_reach(self) -> Self:
        if self.min_range > self.max_range:
            raise ValueError("min_range is beyond max_range")
        if Tag.TRACTOR in self.tags and self.damage + self.system_damage:
            assume(f"The {self.called} is a Tractor, and so deals no damage.")
        return self

    @field_serializer("interceptable")
    def _overrides_its_model(self, ordnance: words.Ordnance | None) -> str | None:
        """TOML has no null, and a key that is left out would be the model's."""
        usual = printed.shipped("weapons.toml").get(self.model.key, {})
        return (
            ordnance.key if ordnance is not None else "none" if "interceptable" in usual else None
        )

    def amended(self, changes: Mapping[Any, Any]) -> dict[str, Any]:
        """Another model brings its own figures."""
        changed = weapon_lines.unpacked(self.respelt(changes), self.called)
        if "model" not in changed:
            return super().amended(changed)
        with taking_notes():
            refitted = Weapon.model_validate({"arc": self.arc, "guns": self.guns} | changed)
        return refitted.model_dump(mode="json")

    @property
    def called(self) -> str:
        return self.name or self.model.text

    @property
    def hull_damage(self) -> int:
        return 0 if Tag.ION in self.tags and not self.system_damage else self.damage

    @property
    def linked_rating(self) -> int:
        return linked_by_size(self.guns) if self.linked is None else self.linked

    def write(self, weapon: limits.Weapon) -> None:
        for key, value in self:
            if key not in ("name", "tags"):
                setattr(weapon, key, NOBODY if value is None else value)
        weapon.tags.take(members(Tag, self.tags))


def _assume_for_a_weapon(table: dict[str, Any], name: str) -> None:
    if "type" not in table:
        table["type"] = weapon_lines.type_in(name) or words.WeaponType.KINETIC
        assume(f"To a screen, the {name} counts as {table['type'].text}.")
    if "arc" not in table:
        table["arc"] = Arc.FIXED_FORWARD if "spinal" in name.lower() else Arc.TURRET
        assume(f"The {name} gives no arc, so it is {table['arc'].text}.")
    for key, usual in (("crit", "a dash"), ("heat", "1"), ("power", "1")):
        if key not in table:
            assume(f"The {name} gives no {key.title()}, so it has {usual}.")


class Defense(Spec):
    """Figures in place of a grade."""

    aliases: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("damage_reduction", "dr"), "reduction"),
        **dict.fromkeys(("bane_dice", "bane"), "banes"),
        "power_load": "power",
        "interception_rating": "rating",
    }

    @classmethod
    def graded(cls, grade: Any) -> Self:
        raise NotImplementedError

    @classmethod
    def completed(cls, table: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError


class Screen(Defense):
    reduction: Figure = Field(description="Damage Reduction.")
    banes: Rating = Field(0, description="Bane Dice on attacks of its type.")
    power: Figure = Field(1, description="Left out, 2 if it stops 2 or more.")

    @classmethod
    def graded(cls, grade: Grade) -> Self:
        return cls(
            reduction=defenses.SCREEN_REDUCTION[grade],
            banes=defenses.SCREEN_BANES[grade],
            power=defenses.SCREEN_POWER[grade],
        )

    @classmethod
    def completed(cls, table: dict[str, Any]) -> dict[str, Any]:
        if "power" not in table:
            table["power"] = 1 if whole(table.get("reduction")) in (0, 1) else 2
            assume("A screen with no Power Load draws 1, or 2 if it stops 2 or more.")
        return table


class Countermeasures(Defense):
    kind: Annotated[words.Ecm, by_name(words.Ecm)] = words.Ecm.BASIC
    banes: Rating = Field(1, description="Bane Dice on locks and guided attacks.")
    power: Figure = Field(1, description="Either figure, left out, is that of its kind.")

    @classmethod
    def graded(cls, grade: words.Ecm) -> Self:
        return cls(kind=grade, banes=defenses.ECM_BANES[grade], power=defenses.ECM_POWER[grade])

    @classmethod
    def completed(cls, table: dict[str, Any]) -> dict[str, Any]:
        kind = table.get("kind", words.Ecm.BASIC)
        kind = kind if isinstance(kind, words.Ecm) else find_name(words.Ecm, kind)
        if not kind:
            raise unknown("ECM", table["kind"], words.Ecm.keys()[1:])
        if not {"banes", "power"} <= table.keys():
            assume(f"Where it is not stated, its ECM is as our {kind.text}.")
        return dict(cls.graded(kind)) | table


class Suite(Defense):
    mastery: Rating = Field(0, description="Dice.")
    ability: Rating = Field(0, description="Dice. With no pool it rolls 3.")
    rating: Figure = Field(1, description="Interception Rating.")

    @classmethod
    def graded(cls, grade: Grade) -> Self:
        return cls(
            mastery=defenses.SUITE_MASTERY[grade],
            ability=defenses.SUITE_ABILITY[grade],
            rating=defenses.SUITE_RATING[grade],
        )

    @classmethod
    def completed(cls, table: dict[str, Any]) -> dict[str, Any]:
        if not table.keys() & {"mastery", "ability"}:
            table["ability"] = defenses.SUITE_ABILITY[Grade.LIGHT]
            assume(
                f"Its point defense suite lists no pool, so it rolls {table['ability']} Ability."
            )
        if "rating" not in table:
            assume("Its point defense suite lists no Interception Rating, so it has 1.")
        return table


def _grade_or(spec: type[Defense], grades: type[Names], read: Callable[[object], object]) -> Any:
    """A grade, or figures in a table or in words. A grade's own figures are that grade."""

    def understood(given: object) -> Names | Defense:
        if isinstance(given, grades | spec):
            return given
        if not isinstance(given, Mapping):
            if printed.is_nothing(given) or whole(given) == 0:
                return grades.at(0)
            if (grade := find_name(grades, given)) is not None:
                return grade
            if not isinstance(given := read(given), Mapping):
                return grades.named(given)
        stated = spec.model_validate(spec.completed(spec.respelt(given)))
        return next((grade for grade in grades if spec.graded(grade) == stated), stated)

    return PlainValidator(understood)


KEY_OR_TABLE = PlainSerializer(lambda v: v.key if isinstance(v, Names) else v.model_dump())
AnyScreen = Annotated[Grade | Screen, _grade_or(Screen, Grade, equipment.screen), KEY_OR_TABLE]
AnySuite = Annotated[Grade | Suite, _grade_or(Suite, Grade, equipment.suite), KEY_OR_TABLE]
AnyEcm = Annotated[
    words.Ecm | Countermeasures, _grade_or(Countermeasures, words.Ecm, equipment.ecm), KEY_OR_TABLE
]


def pools_of(grade: str, post: Post | None) -> dict[str, int]:
    """What a grade sets: the pool for the person's own job, and a rank in two more skills."""
    if post is None:
        job, trained = int(Skill.RANGED), {"craft": 1, "athletics": 1}
    else:
        job, trained = SKILL_AT[post], {"perception": 1, "readiness": 1}
    keys = Characteristic.at(CHARACTERISTIC_OF[job]).key, Skill.at(job).key
    return trained | dict(zip(keys, GRADES[grade], strict=True))


def _post(given: object) -> Post | None:
    if given is None or isinstance(given, Post):
        return given
    called = crew_lines.post_called(given) or given
    return None if called == MARINE else Post.named(called)


class Crew(Spec):
    """One person. A `grade` sets the pool for their own job, and Perception and Readiness 1."""

    name: Name | None = Field(None, description="What narration calls this person.")
    post: Annotated[Post, by_name(Post)] | None = Field(
        None, description="Left out, a marine. `gunner` is the next mount that has nobody."
    )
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

    aliases: ClassVar[Mapping[str, str]] = crew_lines.SKILL_ALIASES

    @model_validator(mode="before")
    @classmethod
    def _from_its_grade(cls, given: Any) -> Any:
        given = crew_lines.read(given) if isinstance(given, str) else given
        if not isinstance(given, Mapping):
            return given
        table = cls.respelt(given)
        table["post"] = _post(table.get("post"))
        if not table.keys() >= {*POOLS}:
            assume("Where it is not stated, one of the crew has characteristics of 3 and no ranks.")
        if table.get("grade") is None:
            return table
        if (grade := crew_lines.grade_called(table["grade"])) is None:
            raise unknown("grade", table["grade"], GRADES)
        if not table.keys() >= {*POOLS}:
            gift, ranks = GRADES[grade]
            assume(
                f"A {grade} has a characteristic of {gift} and {ranks} in the skill for the job."
            )
        return pools_of(grade, table["post"]) | table | {"grade": grade}

    def amended(self, changes: Mapping[Any, Any]) -> dict[str, Any]:
        """Another grade or post brings the pool for the job with it."""
        changed = self.respelt(changes)
        grade = crew_lines.grade_called(changed.get("grade", self.grade))
        if grade and changed.keys() & {"grade", "post"}:
            changed = pools_of(grade, _post(changed.get("post", self.post))) | changed
        return super().amended(changed)

    def write(self, character: limits.Character) -> None:
        character.post = NOBODY if self.post is None else self.post
        character.resistance, character.wound_points = self.resistance, self.wound_points
        character.characteristics.take(getattr(self, name.key) for name in Characteristic)
        character.skills.take(getattr(self, skill.key) for skill in Skill)
        character.talents.take(members(words.Talent, self.talents))
