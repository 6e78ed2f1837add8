"""d20 scenario files and house rules."""

from __future__ import annotations

from typing import Annotated, Self

from pydantic import Field, model_validator

from starfray.core.names import NOBODY, Combatant
from starfray.core.state import MAX_ROUNDS, MAX_SHIPS
from starfray.d20 import state
from starfray.d20.notation.printed import insist
from starfray.d20.state import HIT_POINTS_PER_DIE, MAX_BOARD, MAX_SPACE, Battle
from starfray.d20.vocabulary import Goal
from starfray.d20.vocabulary.equipment import Obstacle, Size
from starfray.files import specs
from starfray.files.specs import Spec, Whole, by_name

LEAST_BOARD = MAX_SHIPS * (MAX_SPACE + 1) - 1  # the largest fleet, in line abreast
ROUND_LIMIT = 300  # half an hour: the slowest twins that can finish need most of it

Square = Annotated[Whole, Field(ge=0, lt=MAX_BOARD)]
Drift = Annotated[Whole, Field(ge=-state.MAX_SPEED, le=state.MAX_SPEED)]


class HouseRules(specs.HouseRules):
    round_limit: Whole = Field(
        ROUND_LIMIT,
        ge=1,
        le=MAX_ROUNDS,
        description=specs.HouseRules.model_fields["round_limit"].description,
    )
    critical_table: bool = Field(False, description="Roll on the optional table of critical hits.")
    average_damage: bool = Field(False, description="Use average damage in place of damage rolls.")
    repairs_a_turn: Whole = Field(
        1, ge=1, le=state.MAX_REPAIRS, description="Damage control attempts that a turn allows."
    )
    hit_points_per_die: Whole = Field(
        HIT_POINTS_PER_DIE,
        ge=1,
        le=HIT_POINTS_PER_DIE,
        description="Hit points for each Hit Die. The printed figure is 20.",
    )


class Hazard(Spec):
    kind: Annotated[Obstacle, by_name(Obstacle)]
    size: Annotated[Size, by_name(Size)] = Size.COLOSSAL
    x: Square = Field(description="Its left column, counted from red's edge.")
    y: Square = Field(description="Its top row.")
    drift_x: Drift = Field(
        0, description="The squares that it moves in a round, toward blue's edge."
    )
    drift_y: Drift = Field(0, description="The same, toward the bottom row.")

    @model_validator(mode="after")
    def _is_in_the_table(self) -> Self:
        insist(self.kind.hit_points[self.size], f"There is no {self.size.text} {self.kind.text}")
        return self

    @property
    def space(self) -> int:
        return 2 if self.size == Size.COLOSSAL else 1


class Scenario(specs.Scenario):
    goal: Annotated[Goal, by_name(Goal)] = Field(Goal.FIGHT, description="Red's task.")
    width: Whole = Field(41, ge=LEAST_BOARD, le=MAX_BOARD, description="From red's edge to blue's.")
    height: Whole = Field(29, ge=LEAST_BOARD, le=MAX_BOARD, description="In squares.")
    starting_range: Whole = Field(
        12, ge=1, le=MAX_BOARD, description="Between the lines; one more if that centres them."
    )
    ambusher: Annotated[Combatant, by_name(Combatant)] | None = Field(
        None, description="A side whose enemies must each make a check to be aware of it."
    )
    awareness_dc: Whole = Field(
        20, ge=0, le=40, description="To notice an ambush, or an enemy that is all cloaked."
    )
    hazards: tuple[Hazard, ...] = Field((), max_length=state.MAX_HAZARDS)

    @model_validator(mode="after")
    def _fits_the_board(self) -> Self:
        most = self.width + 1 - 2 * MAX_SPACE
        insist(
            self.starting_range <= most, f"This width leaves room for a starting_range of {most}"
        )
        for hazard in self.hazards:
            inside = (
                hazard.x + hazard.space <= self.width and hazard.y + hazard.space <= self.height
            )
            insist(inside, f"The {hazard.kind.text} at ({hazard.x}, {hazard.y}) is off the board")
        return self

    @property
    def even(self) -> bool:
        field = {(h.kind, h.size, h.x, h.y, h.drift_x, h.drift_y) for h in self.hazards}
        turned = {
            (
                h.kind,
                h.size,
                self.width - h.space - h.x,
                self.height - h.space - h.y,
                -h.drift_x,
                -h.drift_y,
            )
            for h in self.hazards
        }
        return (
            self.goal == Goal.FIGHT and self.ambusher is None and field == turned and super().even
        )

    def write(self, battle: Battle) -> None:
        super().write(battle)
        battle.goal, battle.width, battle.height = self.goal, self.width, self.height
        battle.starting_range, battle.awareness_dc = self.starting_range, self.awareness_dc
        battle.ambusher = NOBODY if self.ambusher is None else self.ambusher
        battle.hazard_count = len(self.hazards)
        for hazard, record in zip(self.hazards, battle.hazards, strict=False):
            record.kind, record.size, record.space = hazard.kind, hazard.size, hazard.space
            record.x, record.y = hazard.x, hazard.y
            record.drift_x, record.drift_y = hazard.drift_x, hazard.drift_y
            record.hit_points = hazard.kind.hit_points[hazard.size]
