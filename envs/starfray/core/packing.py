"""Arrays of flags and small ratings that share their bytes, which keeps a battle's record small.

Plain Python and saved positions see an item for each member of a vocabulary, as with `many`. Rules
go through `has`, `put`, `clear` and `rating_of`.
"""

import ctypes
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from starfray.core.compiler import rule
from starfray.core.names import Names
from starfray.core.records import Field, flag, number
from starfray.errors import StarfrayError
from starfray.jit.calls import teach

RATING_BITS = 3
BYTE = number(0, 255)  # all that a check of the raw record can ask


class Packed:
    """Mixed into a ctypes array of bytes."""

    count: int
    width: int  # in bits
    most: int

    def __getitem__(self, index: int) -> int:
        stored: Any = self
        return int.from_bytes(bytes(stored), "little") >> self.width * index & ~(-1 << self.width)

    def __setitem__(self, index: int, value: int) -> None:
        if not 0 <= value <= self.most:
            raise StarfrayError(f"{value} is not a rating from 0 to {self.most}.")
        stored: Any = self
        change = (self[index] ^ value) << self.width * index
        bits = int.from_bytes(bytes(stored), "little") ^ change
        ctypes.memmove(stored, bits.to_bytes(len(stored), "little"), len(stored))

    def __iter__(self) -> Iterator[int]:
        return (self[index] for index in range(self.count))

    def take(self, values: Iterable[int]) -> None:
        for index, value in enumerate(values):
            self[index] = value


def _packed(names: type[Names], item: Field, width: int, most: int) -> Field:
    size = -(-len(names) * width // 8)
    shape = {"count": len(names), "width": width, "most": most}
    ctype = type("Packed", (Packed, ctypes.c_uint8 * size), shape)
    dtype = np.dtype((np.uint8, (size,)))
    return Field("many", ctype, dtype, high=len(names), names=names, item=item)


def flags(names: type[Names]) -> Any:
    """A bit for each member."""
    return _packed(names, replace(flag(), item=BYTE, high=1), 1, 1)


def ratings(names: type[Names], most: int) -> Any:
    """A number up to `most` for each member."""
    return _packed(names, BYTE, RATING_BITS, most)


def _byte(packed: Any, place: int) -> int:
    return bytes(packed)[place]


def _set_byte(packed: Any, place: int, value: int) -> None:
    ctypes.Array.__setitem__(packed, place, value)


def _compiled_byte(packed: Any, place: int) -> int:
    return np.int64(packed[place])  # type: ignore[return-value]


def _compiled_set_byte(packed: Any, place: int, value: int) -> None:
    packed[place] = value


# Compiled code indexes the bytes themselves.
teach(_byte, lambda argument_types: _compiled_byte)
teach(_set_byte, lambda argument_types: _compiled_set_byte)


@rule
def has(packed: Packed, member: int) -> bool:
    return _byte(packed, member >> 3) >> (member & 7) & 1 == 1


@rule
def put(packed: Packed, member: int, holds: bool) -> None:
    place, bit = member >> 3, member & 7
    _set_byte(packed, place, _byte(packed, place) & ~(1 << bit) | int(holds) << bit)


@rule
def clear(packed: Any) -> None:
    for place in range(len(packed)):
        _set_byte(packed, place, 0)


@rule
def rating_of(packed: Packed, member: int) -> int:
    first = RATING_BITS * member
    bits = _byte(packed, first >> 3) | _byte(packed, (first + RATING_BITS - 1) >> 3) << 8
    return bits >> (first & 7) & (1 << RATING_BITS) - 1
