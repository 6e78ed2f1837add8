"""Records: the fixed-size structures that hold a battle.

A record class is declared once, with the range of every field, and is then three things: a numpy
dtype for compiled rules, a ctypes structure for the same rules run as plain Python, and the schema
by which battles are saved and checked.
"""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np

from starfray.core.labels import KEY_BYTES
from starfray.core.names import NOBODY, Names
from starfray.jit.machine import RECORD_OF

MAX_SLOTS = 17  # eight units a side and one neutral

Kind = Literal[
    "number", "real", "flag", "name", "slot", "text", "labels", "stream", "part", "many", "seen"
]
ROOMY = 3.9  # scales: just short of where an observation is clipped


@dataclass(frozen=True)
class Field:
    kind: Kind
    ctype: Any
    dtype: np.dtype
    low: float = 0
    high: float = 0
    default: float = 0
    names: type[Names] | str | None = None  # of a name's values, or of an array's places
    item: Field | None = None
    saved: bool = True
    meaning: str = ""
    scale: float = 1
    usual: float = 1


def _scalar(kind: Kind, ctype: Any, **details: Any) -> Field:
    return Field(kind, ctype, np.dtype(ctype), **details)


def number(low: int, high: int, default: int = 0) -> Any:
    """A whole number from `low` to `high`, kept in the fewest bytes that hold it."""
    size = max(-low - 1, high).bit_length()
    widths = ((8, ctypes.c_int8), (16, ctypes.c_int16), (32, ctypes.c_int32), (64, ctypes.c_int64))
    ctype = next(ctype for bits, ctype in widths if size < bits)
    return _scalar("number", ctype, low=low, high=high, default=default)


def real(low: float, high: float) -> Any:
    return _scalar("real", ctypes.c_double, low=low, high=high)


def flag() -> Any:
    return _scalar("flag", ctypes.c_bool)


def named(names: type[Names] | str, optional: bool = False) -> Any:
    """A member of `names`, or of the ruleset's vocabulary so called. Optional: NOBODY is none."""
    lowest = NOBODY if optional else 0
    return _scalar("name", ctypes.c_int8, names=names, low=lowest, default=lowest)


def slot() -> Any:
    """A ship's place in `battle.ships`, or NOBODY."""
    return _scalar("slot", ctypes.c_int8, default=NOBODY)


def text(size: int) -> Any:
    """UTF-8 bytes. Rules never read them."""
    return Field("text", ctypes.c_char * size, np.dtype(f"S{size}"), high=size)


def labels() -> Any:
    """The key to the names of a ship's weapons and people: see core/labels.py."""
    return replace(text(KEY_BYTES), kind="labels")


def stream() -> Any:
    """The state of a random stream."""
    return _scalar("stream", ctypes.c_uint64)


def seen(meaning: str, scale: float = 1, most: float = 0) -> Any:
    """One input of an observation, written in the game's units and then divided by its scale.

    `scale` is its usual size. If it can be as large as `most`, either way, it is divided by more
    than that where it would otherwise be clipped.
    """
    roomy = scale if most <= ROOMY * scale else math.ceil(most / ROOMY)
    return _scalar("seen", ctypes.c_float, meaning=meaning, scale=roomy, usual=scale)


def part(record: type[Record]) -> Any:
    return Field("part", record, record.dtype)


def many(item: Field, count: int | type[Names]) -> Any:
    """An array of `count` items, or of one for each member of a vocabulary."""
    if item.kind == "flag":  # numba has no arrays of booleans inside records
        item = _scalar("flag", ctypes.c_int8)
    names, length = (None, count) if isinstance(count, int) else (count, len(count))
    dtype = np.dtype((item.dtype.base, (length, *item.dtype.shape)))
    return Field("many", item.ctype * length, dtype, high=length, names=names, item=item)


def unsaved(field: Field) -> Any:
    """A field that follows from the others, so files leave it out."""
    return replace(field, saved=False)


if TYPE_CHECKING:
    from _ctypes import _PyCStructType as _StructureType
else:
    _StructureType = type(ctypes.Structure)


class _RecordType(_StructureType):
    schema: dict[str, Field]

    def __new__(mcs, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> Any:
        own = {key: value for key, value in namespace.items() if isinstance(value, Field)}
        rest = {key: value for key, value in namespace.items() if key not in own}
        rest["_fields_"] = [(key, field.ctype) for key, field in own.items()]
        rest["__slots__"] = ()  # so that a misspelt field is an error in plain Python too
        rest["schema"] = getattr(bases[0], "schema", {}) | own
        return super().__new__(mcs, name, bases, rest)

    @property
    @cache  # noqa: B019 (record classes live as long as the process)
    def dtype(cls: Any) -> np.dtype:  # noqa: N805
        layout = {
            "names": list(cls.schema),
            "formats": [field.dtype for field in cls.schema.values()],
            "offsets": [cls.offset_of(key) for key in cls.schema],
            "itemsize": ctypes.sizeof(cls),
        }
        dtype = np.dtype(layout, align=True)  # type: ignore[call-overload]
        # Compiled rules know a record only by its layout.
        if RECORD_OF.setdefault(dtype, cls).blank_bytes() != cls.blank_bytes():
            raise TypeError(f"{cls.__name__} differs from a record of its layout only in defaults.")
        return dtype


class Record(ctypes.Structure, metaclass=_RecordType):
    """Subclass it, and assign each attribute one of the fields above."""

    schema: ClassVar[dict[str, Field]]
    if TYPE_CHECKING:
        dtype: ClassVar[np.dtype]

    @classmethod
    @cache
    def blank_bytes(cls) -> bytes:
        record = cls()
        for key, field in cls.schema.items():
            start = ctypes.addressof(record) + cls.offset_of(key)
            ctypes.memmove(start, blank_bytes(field), ctypes.sizeof(field.ctype))
        return bytes(record)

    @classmethod
    def blank(cls) -> Self:
        """A record with every field at its default."""
        return cls.from_buffer_copy(cls.blank_bytes())

    @classmethod
    def offset_of(cls, key: str) -> int:
        return getattr(cls, key).offset

    @classmethod
    def over(cls, array: Any) -> ctypes.Array[Self]:
        """Plain Python views of a numpy array of these records."""
        return (cls * len(array)).from_buffer(array)


def blank_bytes(field: Field) -> bytes:
    if field.kind == "part":
        return field.ctype.blank_bytes()
    if field.item is not None:
        return blank_bytes(field.item) * int(field.high)
    return bytes(field.ctype(field.default) if field.default else field.ctype())


def as_array(records: list[Any]) -> np.ndarray:
    """Records of one class, copied into a numpy array."""
    return np.frombuffer(bytearray(b"".join(map(bytes, records))), type(records[0]).dtype)


def leaves(field: Field, path: str = "") -> Iterator[tuple[str, Field]]:
    """Every scalar inside `field`, in memory order, with a name such as `enemy_0.ratings.crew`."""
    if field.kind == "part":
        for key, inner in field.ctype.schema.items():
            yield from leaves(inner, f"{path}.{key}" if path else key)
    elif field.item is None:
        yield path, field
    elif isinstance(field.names, type):
        for member in field.names:
            yield from leaves(field.item, f"{path}.{member.key}")
    else:
        for index in range(int(field.high)):
            yield from leaves(field.item, f"{path}_{index}")
