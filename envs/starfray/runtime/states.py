"""A battle's true state as a row of numbers, for a centralised critic."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from starfray import registry
from starfray.core.names import Side
from starfray.core.packing import Packed
from starfray.core.records import Field, part
from starfray.core.state import AGENDA_DEPTH, Task
from starfray.definition import Ruleset

NO_PART = ("text", "labels", "stream")  # kinds of field: names, and the dice to come
BYTE = np.dtype(np.uint8)
KEPT = ("first_slot", "agenda")  # though files leave them out


class StateField(NamedTuple):
    """One number of the state: a field of the record, divided by `scale` to lie within 1."""

    name: str
    scale: float
    offset: int  # in a record whose ships are in their places
    dtype: np.dtype
    bit: int = 0  # where it shares its bytes with others, its first and how many
    bits: int = 0


def places_of(ruleset: Ruleset) -> list[tuple[Side, int]]:
    """Each ship's side and number. A ship has its own place, however many others there are."""
    counts = dict.fromkeys(Side, ruleset.units_a_side) | {Side.NEUTRAL: ruleset.neutrals}
    return [(side, number) for side, count in counts.items() for number in range(count)]


@cache
def state_fields(game: Ruleset | str) -> tuple[StateField, ...]:
    """The columns of a ruleset's state."""
    ruleset = registry.ruleset(game) if isinstance(game, str) else game
    battle, fields = ruleset.battle, list[StateField]()
    for key, field in battle.schema.items():
        if key != "ships" and (field.saved or key in KEPT):
            fields += _fields(ruleset, field, key, battle.offset_of(key))
    for place, (side, number) in enumerate(places_of(ruleset)):
        offset = battle.offset_of("ships") + place * ruleset.unit.dtype.itemsize
        fields += _fields(ruleset, part(ruleset.unit), f"ships.{side.key}_{number}", offset)
    return tuple(fields)


def _fields(ruleset: Ruleset, field: Field, name: str, offset: int) -> Iterator[StateField]:
    if field.kind == "part":
        for key, inner in field.ctype.schema.items():
            if inner.saved:
                yield from _fields(
                    ruleset, inner, f"{name}.{key}", offset + field.ctype.offset_of(key)
                )
    elif field.item is not None:
        names = ruleset.vocabulary(field)
        keys = [f".{key}" for key in names.keys()] if names else None  # noqa: SIM118
        for index, key in enumerate(keys or (f"_{index}" for index in range(int(field.high)))):
            if issubclass(packed := field.ctype, Packed):
                byte, bit = divmod(index * packed.width, 8)
                yield StateField(name + key, packed.most, offset + byte, BYTE, bit, packed.width)
            else:
                at = offset + index * field.item.dtype.itemsize
                yield from _fields(ruleset, field.item, name + key, at)
    elif field.kind not in NO_PART:
        yield StateField(name, max(_largest(ruleset, field), 1), offset, field.dtype)


def _largest(ruleset: Ruleset, field: Field) -> float:
    if field.kind == "name":
        return int(max(ruleset.vocabulary(field)))
    return len(places_of(ruleset)) if field.kind == "slot" else max(-field.low, field.high)


class StateReader:
    """Reads all of a ruleset's state fields, or those with these numbers."""

    def __init__(self, ruleset: Ruleset, numbers: Sequence[int] | None = None) -> None:
        every = state_fields(ruleset)
        self.ruleset = ruleset
        self.fields = every if numbers is None else [every[number] for number in numbers]
        self.scales = np.array([field.scale for field in self.fields], np.float32)
        self.groups: dict[tuple[np.dtype, int], np.ndarray] = {}
        for kind in {(field.dtype, field.bits) for field in self.fields}:
            alike = (
                (column, field.offset // field.dtype.itemsize, field.bit)
                for column, field in enumerate(self.fields)
                if (field.dtype, field.bits) == kind
            )
            self.groups[kind] = np.array(list(alike)).T

    def read(self, records: np.ndarray) -> np.ndarray:
        tidy = self._in_place(records)
        state = np.empty((len(records), len(self.fields)), np.float32)
        for (dtype, bits), (columns, items, first_bits) in self.groups.items():
            values = tidy.view(dtype).take(items, axis=1)
            if bits:
                values = values | tidy.take(items + 1, axis=1).astype(np.uint16) << 8
                values = values >> first_bits.astype(np.uint16) & (1 << bits) - 1
            state[:, columns] = values
        return np.divide(state, self.scales, out=state)

    def _in_place(self, records: np.ndarray) -> np.ndarray:
        """The records' bytes, with the next task first, each ship in its place, and gaps of 0."""
        battle, rows = self.ruleset.battle, np.arange(len(records))[:, None]
        tidy = records.view(np.uint8).reshape(len(records), -1).copy()

        def rearrange(key: str, size: int, sources: np.ndarray, present: np.ndarray) -> None:
            start = battle.offset_of(key)
            items = tidy[:, start : start + present.shape[1] * size].reshape(*present.shape, size)
            kept = items[rows.repeat(present.shape[1], 1)[present], sources[present]]
            items[:] = 0
            items[present] = kept

        tasks = records["agenda_size"][:, None] - 1 - np.arange(AGENDA_DEPTH)
        rearrange("agenda", Task.dtype.itemsize, tasks, tasks >= 0)
        sides, numbers = np.array(places_of(self.ruleset)).T
        slots = records["first_slot"][:, sides] + numbers
        present = slots < records["first_slot"][:, sides + 1]
        rearrange("ships", self.ruleset.unit.dtype.itemsize, slots, present)
        return tidy


@cache
def whole_state(ruleset: Ruleset) -> StateReader:
    return StateReader(ruleset)
