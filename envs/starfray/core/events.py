"""Events: what the rules report as they run, for narration, pictures and statistics.

They go to a table, which a battle has only while someone is listening. The table also holds any
dice that have been dictated.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any, Literal, NamedTuple

from starfray.core.compiler import rare_rule, rule
from starfray.core.names import NOBODY, Names
from starfray.core.records import Record, flag, many, number, part, slot
from starfray.core.state import BattleState
from starfray.jit.machine import pointer_to

MAX_DICTATED = 4096  # dice for one action
MAX_ENTRIES = 1 << 17
EVERYONE = NOBODY  # as an audience

# The core's own kinds of entry. A ruleset's are numbered from 0.
ROLL, DIE, ROUND, END = -1, -2, -3, -4


@dataclass(frozen=True)
class Aboard:
    """Words for a number that stands for something aboard a ship, such as a weapon with a name."""

    say: Callable[[Any, int], str]  # given the ship's design and the number
    value: Callable[..., object] = int  # what the event's `values` hold
    whose: Literal["ship", "other"] = "ship"


class Die(NamedTuple):
    sides: int
    face: int
    kind: int = 0


def add_up(purpose: int, dice: Sequence[Die], modifier: int) -> str:
    """Dice that are summed: `4 + 2 + 6 = 12`."""
    faces = " + ".join(str(die.face) for die in dice)
    if modifier:
        faces += f" ({modifier:+})"
    total = sum(die.face for die in dice) + modifier
    return f"{faces} = {total}" if len(dice) > 1 or modifier else faces


class Events(Names):
    """A ruleset's events. Each is a sentence in which `{ship}` and `{other}` are ships.

    Up to three more fields take the values given to `emit`, in the order that they first appear.
    A mapping after the sentence turns a field's number into a vocabulary's member, or other words.
    """

    def __init__(self, text: str, words: Mapping[str, Any] | None = None) -> None:
        fields = (name for _, name, _, _ in Formatter().parse(text) if name)
        self.fields = [name for name in dict.fromkeys(fields) if name not in ("ship", "other")]
        self.words = words or {}


class Entry(Record):
    kind: int = number(END, 30_000)
    audience: int = number(EVERYONE, 1)
    ship: int = slot()
    other: int = slot()
    values: list[int] = many(number(-(1 << 30), 1 << 30), 3)


class Dictation(Record):
    """The faces that dice are to show, and what was wanted once they ran out."""

    faces_given: int = number(0, MAX_DICTATED)
    dice_rolled: int = number(0, 1 << 30)
    every_draw: bool = flag()  # chance that is no die takes a face too
    silent: bool = flag()  # no entries are written, so it need be no whole Table
    sides_wanted: int = number(0, 1 << 30)  # of the first die that had no face
    dice_wanted: int = number(0, 1 << 30)  # by the rest of that die's roll
    past_wanted: bool = flag()  # a later roll has begun
    entry_count: int = number(0, MAX_ENTRIES)
    faces: list[int] = many(number(0, 30_000), MAX_DICTATED)


class Table(Dictation):
    entries: list[Entry] = many(part(Entry), MAX_ENTRIES)


table_at = pointer_to(Table)


@rule
def emit(
    battle: BattleState,
    event: int,
    ship: int = NOBODY,
    other: int = NOBODY,
    a: int = 0,
    b: int = 0,
    c: int = 0,
    audience: int = EVERYONE,
) -> None:
    """Report an event. Name a side as its `audience` if the other side may not know of it."""
    if battle.table:
        _write(table_at(battle.table), event, ship, other, a, b, c, audience)


@rare_rule
def _write(
    table: Table, kind: int, ship: int, other: int, a: int, b: int, c: int, audience: int
) -> None:
    table.past_wanted |= kind == ROLL and table.sides_wanted > 0
    if table.silent:
        return
    entry = table.entries[table.entry_count]
    table.entry_count += 1
    entry.kind, entry.ship, entry.other, entry.audience = kind, ship, other, audience
    entry.values[0], entry.values[1], entry.values[2] = a, b, c
