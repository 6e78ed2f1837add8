"""Out of combat: repairs and long runs. Each takes a seed, or the faces of real dice."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from starfray.core.names import tidy_key
from starfray.d6.notation.codes import dice_and_pips
from starfray.d6.rules.dice import BAND_HIGH, BAND_LOW, MAX_REROLLS, STEP_BEYOND_HEROIC
from starfray.d6.rules.movement import BREAKDOWN
from starfray.d6.vocabulary import Level
from starfray.errors import StarfrayError, unknown, within
from starfray.runtime.dictation import DowntimeDice

MAX_MINUTES = 100_000
MINUTES_BETWEEN_ROLLS = {"all_out": 10, "high": 60}

_RISING = (Level.EASY, Level.MODERATE, Level.DIFFICULT, Level.VERY_DIFFICULT)
# For each system: the level for each amount of damage, from 1 up, and the minutes of a first try.
REPAIRS = {
    "maneuverability": (_RISING[:3], 15),
    "moves": (_RISING, 15),
    "shields": (_RISING, 15),
    "weapon": ((Level.EASY, Level.MODERATE, Level.VERY_DIFFICULT), 15),
    "hyperdrive": ((Level.MODERATE,), 60),
    "drive": ((Level.DIFFICULT,), 15),
    "mechanical_failure": ((Level.MODERATE,), 60),
}


def _roll(source: DowntimeDice, code: str, purpose: str) -> int:
    """A code with the standard Wild Die, whose faces come in the same order as in a battle."""
    dice, pips = dice_and_pips(code)
    if dice == 0:
        return pips
    wild, *others = source.roll(dice, 6, purpose)
    if wild == 1:
        return sum(others) - max(others, default=0) + pips
    throws = [wild]
    while throws[-1] == 6 and len(throws) <= MAX_REROLLS:
        throws += source.roll(1, 6, purpose)
    return sum(throws) + sum(others) + pips


def _middle(level: int) -> int:
    beyond = max(level - Level.HEROIC, 0)
    return (BAND_LOW[level - beyond] + BAND_HIGH[level - beyond]) // 2 + STEP_BEYOND_HEROIC * beyond


@dataclass(frozen=True)
class Repair:
    success: bool
    level: str
    difficulty: int  # the middle of that level's band
    minutes: int


def repair(
    skill: str,
    system: str,
    lost: int = 1,
    *,
    seed: int | None = None,
    dice: Iterable[int] | None = None,
) -> Repair:
    """One try at one of the systems in REPAIRS.

    `lost` counts dice or Moves. For a weapon it is 1, 2 or 3 for light, heavy or severe damage.
    """
    key = tidy_key(str(system))
    if key not in REPAIRS:
        raise unknown("system", system, REPAIRS)
    if dice_and_pips(skill)[0] == 0:
        raise StarfrayError("A skill of 0D cannot be used.")
    levels, minutes = REPAIRS[key]
    most = 16 if key in ("maneuverability", "shields") else len(levels)
    level = levels[min(within("lost", lost, 1, most), len(levels)) - 1]
    total = _roll(DowntimeDice(seed, dice), skill, "the mechanic rolls repair")
    return Repair(total >= _middle(level), level.key, _middle(level), minutes)


@dataclass(frozen=True)
class Run:
    outcome: str  # `completed`, `strain` or `mechanical_failure`
    minutes: int  # flown at that speed
    rest_minutes: int = 0


def long_run(
    hull: str,
    speed: str,
    minutes: int,
    *,
    seed: int | None = None,
    dice: Iterable[int] | None = None,
) -> Run:
    """An unbroken run at `high` or `all_out` speed, against the middle of each band."""
    if tidy_key(str(speed)) not in MINUTES_BETWEEN_ROLLS:
        raise unknown("speed", speed, MINUTES_BETWEEN_ROLLS)
    dice_and_pips(hull)
    source, spell = DowntimeDice(seed, dice), MINUTES_BETWEEN_ROLLS[tidy_key(speed)]
    minutes = within("minutes", minutes, 0, MAX_MINUTES)
    for level, flown in enumerate(range(spell, minutes + 1, spell)):
        margin = _middle(level) - _roll(source, hull, "the ship rolls hull")
        if margin >= BREAKDOWN:
            return Run("mechanical_failure", flown)
        if margin > 0:
            return Run("strain", flown, 2 * flown)
    return Run("completed", minutes)
