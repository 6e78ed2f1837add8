"""Out of combat: repairs and sensor scans. Each takes a seed, or the faces of real dice."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from starfray.errors import StarfrayError, within
from starfray.runtime.dictation import DowntimeDice
from starfray.trek.state import EASY, EXTREME, HARD, MAX_RATING
from starfray.trek.vocabulary import Range

MAX_HOURS = 100_000
REPAIR_FACE = 6
MINUTES_BEFORE_RETRY = 10

_IN_DETAIL = "life signs, energy fields and what things are made of"
_TACTICAL = "hazards, ships' tracks and nearby planets, well enough to steer and aim by"
SCANS = {
    Range.DOCKING: (EASY, _IN_DETAIL),
    Range.TRANSPORTER: (EASY, _IN_DETAIL),
    Range.PHASER: (EASY, _TACTICAL),
    Range.TORPEDO: (EASY, _TACTICAL),
    Range.SHORT_SENSORS: (HARD, "which ships are there"),
    Range.LONG_SENSORS: (EXTREME, "anomalies, planets and moons, fleets and station beacons"),
}


def repair(
    hours: int,
    *,
    spacedock: bool = False,
    seed: int | None = None,
    dice: Iterable[int] | None = None,
) -> int:
    """The lost ability points that so many hours of repairs restore."""
    count = within("hours", hours, 0, MAX_HOURS) * (2 if spacedock else 1)
    return DowntimeDice(seed, dice).roll(count, 6, "the crew rolls for repairs").count(REPAIR_FACE)


@dataclass(frozen=True)
class Scan:
    success: bool
    minutes: int  # until the result or, after a failure, until another try
    reveals: str


def sensor_scan(
    sensors: int, at: str | Range, *, seed: int | None = None, dice: Iterable[int] | None = None
) -> Scan:
    """A scan with this Sensors rating at a range such as `torpedo` or `long_sensors`."""
    if within("sensors", sensors, 0, MAX_RATING) == 0:
        raise StarfrayError("Sensors at 0 cannot be used.")
    difficulty, reveals = SCANS[at if isinstance(at, Range) else Range.named(at)]
    cup = DowntimeDice(seed, dice)
    total = sum(cup.roll(sensors, 6, "the ship rolls Sensors"))
    if total <= sum(cup.roll(difficulty, 6, "the table rolls the difficulty")):
        return Scan(False, MINUTES_BEFORE_RETRY, "nothing")
    return Scan(True, cup.roll(1, 6, "the table rolls the minutes taken")[0], reveals)
