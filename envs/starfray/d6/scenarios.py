"""D6 scenario files and house rules."""

from __future__ import annotations

from typing import Annotated, Self

from pydantic import Field, model_validator

from starfray.core.state import MAX_ROUNDS
from starfray.d6 import state
from starfray.d6.rules.dice import BAND_HIGH, BAND_LOW
from starfray.d6.rules.hyperspace import WELL_CORE
from starfray.d6.rules.terrain import GATE_RADIUS
from starfray.d6.state import MAX_FIELD, MAX_GATES, MAX_MODIFIER, MAX_RADIUS, MAX_ZONES, Battle
from starfray.d6.vocabulary import Goal, Level, Numbers, Scale, Speed, WildDie
from starfray.files import specs
from starfray.files.specs import Spec, Whole, by_name

Terrain = Annotated[Level, by_name(Level)]
Place = Annotated[float, Field(ge=-MAX_FIELD / 2, le=MAX_FIELD / 2)]
Radius = Annotated[Whole, Field(ge=1, le=MAX_RADIUS)]


class HouseRules(specs.HouseRules):
    wild_die: Annotated[WildDie, by_name(WildDie)] = Field(
        WildDie.DROP, description="What a 1 on the Wild Die does, or `off` for plain dice."
    )
    difficulty_numbers: Annotated[Numbers, by_name(Numbers)] = Field(
        Numbers.DRAWN, description="How each level's number is picked from its band."
    )
    sensors: bool = Field(False, description="A side must find a ship before it can fire on it.")
    strain_rounds: Whole = Field(
        120, ge=1, le=MAX_ROUNDS, description="Rounds all-out between hull rolls: ten minutes."
    )


class Point(Spec):
    x: Place = Field(description="Units to the right of the field's middle.")
    y: Place = Field(description="Units below it.")


class Gate(Point):
    radius: Radius = GATE_RADIUS


class Zone(Point):
    radius: Radius
    terrain: Terrain
    obstacles: bool = Field(True, description="Whether it holds anything to hit.")
    scale: Annotated[Scale, by_name(Scale)] = Field(Scale.STARFIGHTER, description="Theirs.")
    lightness: Whole = Field(
        0, ge=0, le=state.MAX_LIGHTNESS, description="Dice off the damage that they do."
    )


class Scenario(specs.Scenario):
    goal: Annotated[Goal, by_name(Goal)] = Field(Goal.FIGHT, description="What wins.")
    width: Whole = Field(72, ge=20, le=MAX_FIELD, description="Of the field, in Space units.")
    height: Whole = Field(40, ge=20, le=MAX_FIELD, description="Of the field.")
    separation: Whole = Field(
        40, ge=0, le=MAX_FIELD, description="Between the sides at the start, if the field has room."
    )
    starting_speed: Annotated[Speed, by_name(Speed)] = Field(
        Speed.CRUISING, description="Every ship's speed before the first round."
    )
    terrain: Terrain = Field(Level.EASY, description="Of the space outside the zones.")
    difficulty: dict[Terrain, Whole] = Field(
        {}, description="The gamemaster's number for any level, from within its band."
    )
    zones: tuple[Zone, ...] = Field((), max_length=MAX_ZONES, description="Circles of terrain.")
    asteroid_fields: Whole = Field(
        0, ge=0, le=MAX_ZONES, description="Further zones, drawn from each battle's seed."
    )
    gates: tuple[Gate, ...] = Field(
        (), max_length=MAX_GATES, description="The course, in order. An escape jumps after them."
    )
    drawn_gates: Whole = Field(
        0, ge=0, le=MAX_GATES, description="In place of `gates`, so many drawn from the seed."
    )
    gravity_well: Point | None = Field(None, description="It hinders jumps out to 48 units.")
    route: Whole = Field(
        0,
        ge=-MAX_MODIFIER,
        le=MAX_MODIFIER,
        description="Added to astrogation: for obstacles and hours cut, less hours added.",
    )
    ceasefire: bool = Field(False, description="No ship may fire or ram.")
    ambush: bool = Field(False, description="Red has surprise.")

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if len(self.zones) + self.asteroid_fields > MAX_ZONES:
            raise ValueError(f"zones and asteroid_fields may come to {MAX_ZONES} at most")
        if self.gates and self.drawn_gates:
            raise ValueError("Give gates or drawn_gates, not both")
        course = bool(self.gates or self.drawn_gates)
        if self.goal != Goal.ESCAPE and course != (self.goal == Goal.RACE):
            raise ValueError("A race needs gates, and a fight has none")
        if any(
            2 * abs(gate.x) > self.width or 2 * abs(gate.y) > self.height for gate in self.gates
        ):
            raise ValueError("Every gate must lie on the field")
        for level, number in self.difficulty.items():
            low, high = BAND_LOW[level], BAND_HIGH[level]
            if not low <= number <= high:
                raise ValueError(f"difficulty: {level.key} runs from {low} to {high}")
        return self

    @property
    def even(self) -> bool:
        placed = self.zones or self.gates or self.gravity_well
        return self.goal != Goal.ESCAPE and not (self.ambush or placed) and super().even

    def write(self, battle: Battle) -> None:
        super().write(battle)
        for key in _COPIED:
            setattr(battle, key, getattr(self, key))
        for level, number in self.difficulty.items():
            battle.difficulty[level] = number
        for index, zone in enumerate(self.zones):
            battle.zones[index] = state.Zone(**dict(zone))
        for index, gate in enumerate(self.gates):
            battle.gates[index] = state.Circle(**dict(gate))
        if self.gravity_well:
            battle.gravity_well = state.Circle(**dict(self.gravity_well), radius=WELL_CORE)


_COPIED = (
    "goal",
    "width",
    "height",
    "separation",
    "starting_speed",
    "terrain",
    "asteroid_fields",
    "drawn_gates",
    "route",
    "ceasefire",
    "ambush",
)
