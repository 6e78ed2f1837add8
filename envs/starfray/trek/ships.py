"""Trek ship files."""

from __future__ import annotations

from typing import Annotated, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from starfray.files.specs import ShipSpec, Spec, Whole, by_name
from starfray.trek import state
from starfray.trek.state import ShipDesign
from starfray.trek.vocabulary import Ability, Feature

Rating = Annotated[Whole, Field(ge=0, le=state.MAX_RATING)]
Skill = Annotated[Whole, Field(ge=0, le=state.MAX_OFFICER_RATING)]


class Officer(Spec):
    rating: Skill = Field(3, description="The dice that this officer rolls for auxiliary power.")
    combat: Skill = Field(3, description="The dice for coordinating tactics.")
    hit_points: Whole = Field(12, ge=1, le=state.MAX_HIT_POINTS)
    armor: Whole = Field(0, ge=0, le=6, description="Taken off each wound.")


class Ship(ShipSpec):
    crew: Rating
    data_banks: Rating
    defenses: Rating
    firepower: Rating
    hull: Rating
    maneuver_drive: Rating
    sensors: Rating
    warp_drive: Rating
    size_class: Whole = Field(
        ge=0, le=state.MAX_SIZE_CLASS, description="0 for subcraft, 1 frigates, 2 cruisers."
    )
    features: tuple[Annotated[Feature, by_name(Feature)], ...] = Field((), max_length=len(Feature))
    officers: tuple[Officer, ...] = Field(
        (Officer(),) * 4,
        max_length=state.MAX_OFFICERS,
        description="A table for each officer, or a number of standard ones.",
    )

    @field_validator("officers", mode="before")
    @classmethod
    def _standard_officers(cls, given: object) -> object:
        if type(given) is not int:
            return given
        if not 0 <= given <= state.MAX_OFFICERS:
            raise ValueError(f"A ship has 0 to {state.MAX_OFFICERS} officers")
        return (Officer(),) * given

    @model_validator(mode="after")
    def _is_not_disabled(self) -> Self:
        if not any(self.ratings):
            raise ValueError("A ship with every rating at 0 is already disabled")
        return self

    @property
    def ratings(self) -> list[int]:
        return [getattr(self, ability.key) for ability in Ability]

    @property
    def armed(self) -> bool:
        return self.firepower > 0

    def figures(self) -> dict[str, object]:
        ratings = {ability.text: getattr(self, ability.key) for ability in Ability}
        features = ", ".join(feature.text for feature in self.features)
        return {**ratings, "Size": self.size_class, "Features": features}

    @classmethod
    def invent(cls, generator: np.random.Generator, wild: bool = False) -> Self:
        def figure(low: int, high: int, limit: int, least: int = 0) -> int:
            if wild:
                return int(
                    generator.choice([least, limit, int(generator.integers(least, limit + 1))])
                )
            return int(generator.integers(low, high + 1))

        ratings = {ability.key: figure(2, 9, state.MAX_RATING) for ability in Ability}
        ratings["hull"] = ratings["hull"] if any(ratings.values()) else 1
        officers = [
            Officer(
                rating=figure(2, 4, state.MAX_OFFICER_RATING),
                combat=figure(2, 4, state.MAX_OFFICER_RATING),
                hit_points=figure(8, 16, state.MAX_HIT_POINTS, least=1),
                armor=figure(0, 1, 6),
            )
            for _ in range(figure(2, 6, state.MAX_OFFICERS))
        ]
        return cls.model_validate(
            ratings
            | {
                "name": f"Design {generator.integers(10_000)}",
                "size_class": figure(1, 2, state.MAX_SIZE_CLASS),
                "features": [feature for feature in Feature if generator.random() < 0.5],
                "officers": officers,
            }
        )

    def write(self, design: ShipDesign) -> None:
        super().write(design)
        design.ratings[:] = self.ratings
        design.features[:] = [feature in self.features for feature in Feature]
        design.size_class, design.officer_count = self.size_class, len(self.officers)
        for index, officer in enumerate(self.officers):
            design.officers[index] = state.Officer(**officer.model_dump())
