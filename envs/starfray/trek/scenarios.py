"""Trek scenario files and house rules."""

from __future__ import annotations

from typing import Annotated, Self

from pydantic import Field, model_validator

from starfray.core.names import NOBODY
from starfray.files import specs
from starfray.files.specs import Whole, by_name
from starfray.trek.state import MAX_ROOM, MAX_SURVIVORS, Battle
from starfray.trek.vocabulary import Boarding, Goal, Hindrance, Range, Speed


class HouseRules(specs.HouseRules):
    speed: Annotated[Speed, by_name(Speed)] = Field(
        Speed.SUBLIGHT, description="Whether Maneuver Drive or Warp Drive moves the ships."
    )
    hindrance: Annotated[Hindrance, by_name(Hindrance)] = Field(
        Hindrance.DICE, description="Whether a Hindrance comes off the dice or off their total."
    )
    boarding: Annotated[Boarding, by_name(Boarding)] = Field(
        Boarding.SHIELDS_DOWN,
        description="Whether boarding needs the target's Defenses at 0 as the turn begins.",
    )


class Scenario(specs.Scenario):
    goal: Annotated[Goal, by_name(Goal)] = Field(Goal.FIGHT, description="Red's task.")
    starting_range: Annotated[Range, by_name(Range)] | None = Field(
        None, description="Left out, the winner of a drive roll chooses."
    )
    room: Whole = Field(4, ge=1, le=MAX_ROOM, description="Places behind each side at the start.")
    survivors: Whole = Field(0, ge=0, le=MAX_SURVIVORS, description="People on the wreck.")

    @model_validator(mode="after")
    def _has_what_its_goal_needs(self) -> Self:
        rescue = self.goal == Goal.RESCUE
        if (bool(self.neutral), self.survivors > 0) != (rescue, rescue):
            raise ValueError("A rescue, and only a rescue, has a neutral wreck and survivors")
        return self

    @property
    def even(self) -> bool:
        return self.goal == Goal.FIGHT and super().even

    def write(self, battle: Battle) -> None:
        super().write(battle)
        battle.goal, battle.room, battle.survivors = self.goal, self.room, self.survivors
        battle.starting_range = NOBODY if self.starting_range is None else self.starting_range
