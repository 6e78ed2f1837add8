"""Trek ship files."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self, cast

import numpy as np
from pydantic import BeforeValidator, Field, TypeAdapter, model_validator

from starfray.core.inventor import Inventor
from starfray.core.labels import key_of
from starfray.files.notes import assume, ignore
from starfray.files.specs import Name, ShipSpec, Spec, Whole, by_name
from starfray.trek import notation, stat_block, state
from starfray.trek.invention import invent
from starfray.trek.stat_block import CLUES_TO_SIZE
from starfray.trek.state import ShipDesign
from starfray.trek.vocabulary import Ability, Feature

Rating = Annotated[int, Field(ge=0, le=state.MAX_RATING), BeforeValidator(notation.dice)]
SizeClass = Annotated[
    int, Field(ge=0, le=state.MAX_SIZE_CLASS), BeforeValidator(notation.size_class)
]
RATING, SIZE_CLASS = TypeAdapter(Rating), TypeAdapter(SizeClass)
Skill = Annotated[int, Field(ge=0, le=state.MAX_OFFICER_RATING), BeforeValidator(notation.skill)]


class Officer(Spec):
    name: Name | None = Field(None, description="What narration calls this officer.")
    rating: Skill = Field(3, description="The dice that this officer rolls for auxiliary power.")
    combat: Skill = Field(3, description="The dice for coordinating tactics.")
    hit_points: Whole = Field(12, ge=1, le=state.MAX_HIT_POINTS)
    armor: Whole = Field(0, ge=0, le=6, description="Taken off each wound.")

    aliases: ClassVar[Mapping[str, str]] = notation.OFFICER_ALIASES


STANDARD = Officer()
STANDARD_FIGURES = "rating {rating}, Combat {combat}, {hit_points} Hit Points and armor {armor}"
BRIDGE_CREW = 4


def usual_officers(size_class: int | None) -> tuple[Officer, ...]:
    """The printed ships list none. A subcraft has only its pilot."""
    return (STANDARD,) * (1 if size_class == 0 else BRIDGE_CREW)


def _officers(given: object) -> object:
    """A number of standard officers, or a list of them, which may be a line of text."""
    if isinstance(given, str):
        given = (
            count if isinstance(count := notation.dice(given), int) else notation.items_of(given)
        )
    count = given if type(given) is int else len(given) if isinstance(given, list | tuple) else 0
    if not 0 <= count <= state.MAX_OFFICERS:
        raise ValueError(f"A ship has 0 to {state.MAX_OFFICERS} officers, which is the limit")
    return (STANDARD,) * given if type(given) is int else given


def _clues(table: Mapping[str, Any]) -> str:
    """What a ship's keys say of its tonnage and class, as a block would print it."""
    tonnage = [notation.as_tonnage(table["tonnage"])] if "tonnage" in table else []
    return ", ".join(tonnage + [notation.tidy(table[k]) for k in ("class", "type") if k in table])


def _read(figure: TypeAdapter[int], given: object) -> int | None:
    """A figure ahead of its field, which is left to report any fault in it."""
    try:
        return figure.validate_python(given)
    except ValueError:
        return None


class Ship(ShipSpec):
    crew: Rating
    data_banks: Rating
    defenses: Rating
    firepower: Rating
    hull: Rating
    maneuver_drive: Rating
    sensors: Rating
    warp_drive: Rating
    size_class: SizeClass = Field(
        cast(int, None),  # `understand` always gives one
        description="0 for subcraft, 1 frigates, 2 cruisers. Left out, it is inferred from the keys"
        " `class`, `type` and `tonnage`, or else from Hull.",
    )
    features: Annotated[
        tuple[Annotated[Feature, by_name(Feature)], ...], BeforeValidator(notation.features)
    ] = ()
    officers: Annotated[
        tuple[Annotated[Officer, BeforeValidator(notation.officer)], ...],
        Field(max_length=state.MAX_OFFICERS),
        BeforeValidator(_officers),
    ] = Field(
        usual_officers(1),
        description="A table or a name for each officer, or a number of standard ones. Left out,"
        " four, or one in a subcraft.",
    )

    aliases: ClassVar[Mapping[str, str]] = stat_block.ALIASES

    @classmethod
    def read_block(cls, text: str) -> dict[str, Any]:
        return stat_block.read(text)

    def as_block(self) -> str:
        return stat_block.write(self, usual_officers(self.size_class))

    def amended(self, changes: Mapping[Any, Any]) -> dict[str, Any]:
        """An officer's figures change every officer, and a class or tonnage changes the size."""
        changed = self.respelt(changes)
        skills = changed.get("officers")
        if isinstance(skills, Mapping) and not any(str(key).isdecimal() for key in skills):
            changed["officers"] = dict.fromkeys(range(len(self.officers)), skills)
        table = super().amended(changed)
        if "size_class" not in changed and notation.size_in(_clues(changed)) is not None:
            del table["size_class"]
        return table

    @classmethod
    def understand(cls, table: dict[str, Any]) -> dict[str, Any]:
        clues = _clues(table)
        table = {key: value for key, value in table.items() if key not in CLUES_TO_SIZE}
        if "size_class" not in table and notation.size_in(clues) is not None:
            table["size_class"] = clues
        elif clues:
            ignore(f'"{clues}" does not settle its size class.')
        if "size_class" not in table and (hull := _read(RATING, table.get("hull"))) is not None:
            table["size_class"] = notation.size_by_hull(hull)
            assume(f"Its size class is {table['size_class']}, going by its Hull of {hull}.")
        if "officers" not in table:
            table["officers"] = usual_officers(_read(SIZE_CLASS, table.get("size_class")))
            assume(f"It lists no officers, so it has {len(table['officers'])}.")
        return table

    @model_validator(mode="after")
    def _is_not_disabled(self) -> Self:
        if not any(self.ratings):
            raise ValueError("A ship with every rating at 0 is already disabled")
        return self

    @model_validator(mode="after")
    def _says_what_is_standard(self) -> Self:
        if any(
            Officer.model_fields.keys() - {"name"} - one.model_fields_set for one in self.officers
        ):
            figures = STANDARD_FIGURES.format_map(STANDARD.model_dump())
            assume(f"Where it is not stated, an officer has {figures}.")
        return self

    @property
    def ratings(self) -> list[int]:
        return [getattr(self, ability.key) for ability in Ability]

    @property
    def armed(self) -> bool:
        return self.firepower > 0

    @property
    def ship_class(self) -> str:
        return ("subcraft", "frigates", "cruisers", "capital ships")[min(self.size_class, 3)]

    def figures(self) -> dict[str, object]:
        ratings = {ability.text: getattr(self, ability.key) for ability in Ability}
        features = ", ".join(feature.text for feature in self.features)
        return {**ratings, "Size": self.size_class, "Features": features}

    @classmethod
    def invent(cls, generator: np.random.Generator, wild: bool = False) -> Self:
        return cls.model_validate(invent(Inventor(generator, wild)))

    def write(self, design: ShipDesign) -> None:
        super().write(design)
        design.ratings[:] = self.ratings
        design.features[:] = [feature in self.features for feature in Feature]
        design.size_class, design.officer_count = self.size_class, len(self.officers)
        for index, officer in enumerate(self.officers):
            design.officers[index] = state.Officer(**officer.model_dump(exclude={"name"}))
        design.names = key_of({"officers": [officer.name for officer in self.officers]})
