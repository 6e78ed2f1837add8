"""Void Drifters scenario files and house rules."""

from __future__ import annotations

from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from starfray import registry
from starfray.core.names import NOBODY, SIDES, Side
from starfray.drifters.actions import MAX_LINE
from starfray.drifters.rules.dice import SIDES as DIE_SIDES
from starfray.drifters.ships import Ship
from starfray.drifters.state import Battle, Line
from starfray.drifters.vocabulary import Arrival, Band, Die, Face, Facing, Goal, Spending, Tag
from starfray.files import specs
from starfray.files.reading import is_path
from starfray.files.specs import Spec, Whole, by_name

MAX_CHASE = 20
SMALL_CRAFT, GROUP, GROUP_SCALE = 2, 4, 3  # four of Scale 2 or less count as one of Scale 3
Faces = tuple[Annotated[Face, by_name(Face)], ...]
Ships = Annotated[tuple[Ship, ...], Field(max_length=GROUP * MAX_LINE)]


def _faces(listed: str) -> Any:
    return tuple(Face.named(face) for face in listed.split())


class Dice(Spec):
    """The faces of each die, from face 1 up. The chapter prints none, so these are assumed."""

    mastery: Faces = _faces(
        "blank success success two_successes two_successes boon success_and_boon success_and_boon"
        " success_and_boon two_boons two_boons breakthrough"
    )
    ability: Faces = _faces(
        "blank success success two_successes boon boon success_and_boon two_boons"
    )
    boon: Faces = _faces("blank blank success success_and_boon two_boons boon")
    peril: Faces = _faces(
        "blank failure failure two_failures two_failures bane bane failure_and_bane"
        " failure_and_bane two_banes two_banes calamity"
    )
    trial: Faces = _faces("blank failure two_failures bane bane bane two_banes failure_and_bane")
    bane: Faces = _faces("blank blank failure failure bane bane")

    @model_validator(mode="after")
    def _has_a_face_a_side(self) -> Self:
        for die in Die:
            if len(getattr(self, die.key)) != DIE_SIDES[die]:
                raise ValueError(f"The {die.text} Die has {DIE_SIDES[die]} faces")
        return self


class HouseRules(specs.HouseRules):
    spends: Annotated[Spending, by_name(Spending)] = Field(
        Spending.CHOSEN, description="Whether the sides choose their spends, or defaults apply."
    )
    elevation: bool = Field(False, description="Ships may be Above, Level with or Below the plane.")


class Scenario(specs.Scenario):
    goal: Annotated[Goal, by_name(Goal)] = Field(Goal.FIGHT, description="Red's task.")
    starting_range: Annotated[Band, by_name(Band)] = Field(
        Band.LONG, description="Between the sides."
    )
    red_facing: Annotated[Facing, by_name(Facing)] = Field(
        Facing.FORE, description="Shown to blue."
    )
    blue_facing: Annotated[Facing, by_name(Facing)] = Field(
        Facing.FORE, description="Shown to red."
    )
    wins_ties: Annotated[Side, by_name(Side)] | None = Field(
        None, description="In Initiative. Left out, a coin decides."
    )
    surprised: Annotated[Side, by_name(Side)] | None = Field(
        None, description="It rolls Willpower + Readiness for Initiative."
    )
    hidden: Annotated[Side, by_name(Side)] | None = Field(None, description="It begins hidden.")
    arrival: Annotated[Arrival, by_name(Arrival)] = Field(
        Arrival.NONE, description="How red comes out of Slipstream."
    )
    starts_in_chase: bool = Field(False, description="Blue's first ship is chasing red's.")
    chase_length: Whole = Field(5, ge=1, le=MAX_CHASE, description="3 quick, 5 standard, 8 long.")
    seam: bool = Field(False, description="A runner with a course plotted needs 2 fewer.")
    crippled: bool = Field(False, description="Blue's first ship begins out of control.")
    red_line: Ships = Field((), description="In a large battle, red's other ships.")
    blue_line: Ships = Field((), description="In a large battle, blue's other ships.")
    dice: Dice | None = Field(None, description="Other faces for any of the six dice.")

    @field_validator("red_line", "blue_line", mode="before")
    @classmethod
    def _from_the_roster(cls, given: Any) -> Any:
        if not isinstance(given, list | tuple) or len(given) > GROUP * MAX_LINE:
            return given
        if any(map(is_path, given)):
            raise ValueError("A line's ships are roster ids or tables of figures")
        return [registry.ruleset("drifters").ship(ship) for ship in given]

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        if Side.NEUTRAL in (self.wins_ties, self.surprised, self.hidden):
            raise ValueError(f"A side is one of {', '.join(SIDES)}")
        lines = _grouped(self.red_line), _grouped(self.blue_line)
        if bool(lines[0]) != bool(lines[1]) or max(map(len, lines)) > MAX_LINE:
            raise ValueError(f"Each line needs 1 to {MAX_LINE} ships or groups of four small craft")
        if self.starts_in_chase and (
            self.hidden is not None or self.starting_range == Band.ENGAGED
        ):
            raise ValueError("A chase begins in the open, at Short range or more")
        return self

    @property
    def even(self) -> bool:
        one_sided = self.starts_in_chase or self.crippled or self.arrival != Arrival.NONE
        unfavoured = (self.wins_ties, self.surprised, self.hidden) == (None, None, None)
        alike = self.red_line == self.blue_line and self.red_facing == self.blue_facing
        return self.goal == Goal.FIGHT and not one_sided and unfavoured and alike and super().even

    def write(self, battle: Battle) -> None:
        super().write(battle)
        for key, value in self:
            if key in battle.terms.schema:
                setattr(battle.terms, key, NOBODY if value is None else value)
        battle.terms.facings[:] = [self.red_facing, self.blue_facing]
        battle.wins_ties = NOBODY if self.wins_ties is None else self.wins_ties
        dice = self.dice or Dice()
        for die in Die:
            battle.die_faces[die].faces[: DIE_SIDES[die]] = getattr(dice, die.key)
        _write_line(battle.lines[Side.RED], self.red_line)
        _write_line(battle.lines[Side.BLUE], self.blue_line)


def _grouped(ships: tuple[Ship, ...]) -> list[tuple[int, tuple[Ship, ...]]]:
    """Each ship, and each whole group of small craft, with the Scale that it counts for."""
    small = tuple(ship for ship in ships if ship.scale <= SMALL_CRAFT)
    groups = [small[end - GROUP : end] for end in range(GROUP, len(small) + 1, GROUP)]
    large = [(ship.scale, (ship,)) for ship in ships if ship.scale > SMALL_CRAFT]
    return [*large, *((GROUP_SCALE, group) for group in groups)]


def _write_line(line: Line, ships: tuple[Ship, ...]) -> None:
    unfit = {Tag.LOCK_ON, Tag.TRACTOR}
    for record, (scale, group) in zip(line.ships, _grouped(ships), strict=False):
        record.scale = scale
        line.strength = line.starting_strength = line.strength + scale
        guns = [mount for ship in group for mount in ship.mounts if unfit.isdisjoint(mount.tags)]
        if guns := [gun for gun in guns if gun.hull_damage]:
            gun = max(guns, key=lambda mount: mount.damage)
            record.type, record.damage, record.pierce = gun.type, gun.damage, gun.pierce
            record.armor_bypass, record.no_crit = Tag.ARMOR_BYPASS in gun.tags, gun.crit == 0
