"""Recording one action's events and, if wanted, dictating its dice."""

from __future__ import annotations

import ctypes
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, takewhile
from typing import Any

import numpy as np

from starfray.core.events import MAX_DICTATED, Table
from starfray.definition import Ruleset
from starfray.errors import DiceNeeded, StarfrayError, within
from starfray.runtime.narration import Narrator, grouped
from starfray.runtime.seeds import generator_for

MAX_FACE = 1000


class Draws(tuple[int, ...]):
    """Faces for all that is left to chance, and not for the dice alone."""


class Recorder(threading.local):
    """One thread's table, which takes a battle's events and gives it dictated dice."""

    def __init__(self) -> None:
        memory = np.zeros(1, Table.dtype)
        self.table = Table.over(memory)[0]
        self.address = ctypes.addressof(self.table)
        self.entries = memory["entries"][0]

    @contextmanager
    def attached_to(self, battle: Any, faces: Sequence[int]) -> Iterator[None]:
        """Give `battle` this table, cleared, for a while."""
        table = self.table
        ctypes.memset(self.address, 0, Table.offset_of("faces"))
        table.faces_given, table.every_draw = len(faces), isinstance(faces, Draws)
        if faces:
            table.faces[: len(faces)] = faces
        battle.table = self.address
        try:
            yield
        finally:
            battle.table = 0

    def recorded(self) -> np.ndarray:
        return self.entries[: self.table.entry_count].copy()


RECORDER = Recorder()


def read_faces(dice: Iterable[int]) -> list[int]:
    if not isinstance(dice, Iterable):
        raise StarfrayError(f"dice must be a list of faces, not {dice!r}.")
    faces = [within("A die's face", face, 1, MAX_FACE) for face in islice(dice, MAX_DICTATED + 1)]
    if len(faces) > MAX_DICTATED:
        raise StarfrayError(f"At most {MAX_DICTATED} dice can be dictated for one action.")
    return faces


def check_faces(ruleset: Ruleset, battle: Any, entries: np.ndarray, faces: Sequence[int]) -> None:
    """Raise if the action rolled a die that `faces` did not cover, or that has no such face."""
    used = 0
    for entry, dice in grouped(entries.tolist()):
        for index, die in enumerate(dice):
            if used == len(faces):
                certain = takewhile(lambda die: die.kind != ruleset.further_die, dice[index:])
                sides = [each.sides for each in certain] or [die.sides]
                wanted = " and ".join(f"{n}d{size}" for size, n in Counter(sides).items())
                raise DiceNeeded(Narrator(ruleset, battle).purpose(entry), sides, wanted)
            if faces[used] > die.sides:
                purpose = Narrator(ruleset, battle).purpose(entry)
                raise StarfrayError(f"{faces[used]} is no face of a d{die.sides}, as {purpose}.")
            used += 1


class DowntimeDice:
    """Dice for rules that apply outside a battle: seeded, or dictated."""

    def __init__(self, seed: int | None = None, dice: Iterable[int] | None = None) -> None:
        self.faces = None if dice is None else read_faces(dice)
        self.generator = generator_for(seed)

    def roll(self, count: int, sides: int, purpose: str) -> list[int]:
        if self.faces is None:
            return self.generator.integers(1, sides + 1, count).tolist()
        missing = count - len(self.faces)
        if missing > 0:
            raise DiceNeeded(purpose, [sides] * missing, f"{missing}d{sides}")
        faces, self.faces = self.faces[:count], self.faces[count:]
        return [within(f"The face of a d{sides}", face, 1, sides) for face in faces]
