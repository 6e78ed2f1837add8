"""Records as JSON values and back, by their schemas. Reading checks every field's range."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field as Limits
from pydantic import TypeAdapter, ValidationError

from starfray.core.labels import key_of, labels_at
from starfray.core.names import NOBODY, Names, tidy_key
from starfray.core.records import Field, blank_bytes
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, unknown
from starfray.files.specs import Name, is_one_line

MOST_LISTS_KEPT, LONGEST_LIST_KEPT = 1024, 16_384  # the latter in characters
MOST_KINDS, MOST_LABELS = 4, 64  # of thing that a ship names, and of names for each
_NAMES = Annotated[list[Name | Literal[""]], Limits(max_length=MOST_LABELS)]
_LABELS: TypeAdapter[Any] = TypeAdapter(
    Annotated[dict[Name, _NAMES], Limits(max_length=MOST_KINDS)]
)
_LISTS_READ: dict[tuple[object, ...], bytes] = {}


class Codec:
    """Vocabularies become names, slots become ship ids, and lists lose their unused tails."""

    def __init__(self, ruleset: Ruleset, ship_ids: Sequence[str]) -> None:
        self.ruleset, self.ship_ids = ruleset, list(ship_ids)

    def write_record(self, record: Any, omit: Sequence[str] = ()) -> dict[str, Any]:
        return {
            key: getattr(record, key)
            if field.kind in ("number", "flag")
            else self.write(field, getattr(record, key))
            for key, field in _saved_fields(record.__class__).items()
            if key not in omit
        }

    def write(self, field: Field, value: Any) -> Any:
        if field.kind == "part":
            return self.write_record(value)
        if field.item is not None:
            return self._write_array(field, field.item, value)
        if field.kind == "name":
            return None if value == NOBODY else _keys(self.ruleset.vocabulary(field))[value]
        if field.kind == "slot":
            return None if value == NOBODY else self.ship_ids[value]
        if field.kind == "labels":
            return deepcopy(found.lists) if (found := labels_at(value)) else {}
        if field.kind == "stream":
            return f"{value:016x}"  # too large for JavaScript's numbers
        if field.kind == "flag":
            return bool(value)
        return value.decode() if field.kind == "text" else value

    def _write_array(self, field: Field, item: Field, values: Any) -> Any:
        if field.names is not None:
            pairs = zip(_keys(self.ruleset.vocabulary(field)).values(), values, strict=True)
            if item.kind == "flag":
                return [key for key, holds in pairs if holds]
            return {key: self.write(item, value) for key, value in pairs}
        # Most of a long list is its unused tail, which the bytes give away at once.
        unused, size = _blank_bytes(item), ctypes.sizeof(item.ctype)
        whole, count = bytes(values), len(values)
        while count and whole.startswith(unused, (count - 1) * size):
            count -= 1
        written = [self.write(item, value) for value in values[:count]]
        # By value too, since a copy made by numpy need not keep the bytes between fields.
        blank = written and self.write(item, field.ctype.from_buffer_copy(_blank_bytes(field))[0])
        while written and written[-1] == blank:
            written.pop()
        return written

    def read_record(self, record: Any, given: Any, path: str) -> None:
        """Set the fields that `given` names, and leave the rest as they are."""
        saved = _saved_fields(record.__class__)
        tidy = type(given) is dict and given.keys() <= saved.keys()
        plain = _plain_fields(record.__class__)
        for key, value in (given if tidy else as_table(given, path)).items():
            if key not in saved:
                raise StarfrayError(f"{path}: {unknown('key', key, saved)}")
            kind, sound = plain[key]
            if type(value) is not kind or value not in sound:
                value = self._read(saved[key], getattr(record, key), value, f"{path}.{key}")
            setattr(record, key, value)

    def _read(self, field: Field, current: Any, given: Any, path: str) -> Any:
        if field.kind == "part":
            self.read_record(current, given, path)
        elif field.item is None:
            try:
                return self._read_scalar(field, given)
            except ValueError as error:
                raise StarfrayError(f"{path}: {error}") from None
        elif isinstance(given, list) and given:
            self._read_list(field, field.item, current, given, path)
        else:
            self._read_items(field, field.item, current, given, path)
        return current

    def _read_list(self, field: Field, item: Field, current: Any, given: Any, path: str) -> None:
        """Crews and weapons recur from one position of a battle to the next, so they are kept."""
        text = repr(given)
        key = id(field), text, self.ruleset.name, *self.ship_ids
        if (known := _LISTS_READ.get(key)) is not None:
            ctypes.memmove(current, known, len(known))
            return
        self._read_items(field, item, current, given, path)
        if len(_LISTS_READ) >= MOST_LISTS_KEPT:
            _LISTS_READ.clear()
        if len(text) <= LONGEST_LIST_KEPT:
            _LISTS_READ[key] = bytes(current)

    def _read_items(self, field: Field, item: Field, current: Any, given: Any, path: str) -> None:
        kind, sound = _plain_values(item)
        for index, value in self._items(field, item, current, given, path):
            if type(value) is not kind or value not in sound:
                place = self.ruleset.vocabulary(field).at(index).key if field.names else index
                value = self._read(item, current[index], value, f"{path}.{place}")
            current[index] = value

    def _items(self, field: Field, item: Field, current: Any, given: Any, path: str) -> Any:
        """The places that `given` sets. A list, unlike a table, replaces the whole array."""
        names: type[Names] | None = self.ruleset.vocabulary(field)
        if names is not None and item.kind != "flag":
            tidy = type(given) is dict and given.keys() <= _members(names).keys()
            table = given if tidy else as_table(given, path)
            return [(self._member(names, key, path), value) for key, value in table.items()]
        if not isinstance(given, list) or len(given) > field.high:
            raise StarfrayError(f"{path} must be a list of at most {int(field.high)} items.")
        ctypes.memmove(current, _blank_bytes(field), ctypes.sizeof(current))
        if names is None:
            return enumerate(given)
        return [(self._member(names, key, path), True) for key in given]

    @staticmethod
    def _member(names: type[Names], key: object, path: str) -> Names:
        try:
            return _named(names, key)
        except StarfrayError as error:
            raise StarfrayError(f"{path}: {error}") from None

    def _read_scalar(self, field: Field, given: Any) -> Any:
        if given is None and field.kind in ("name", "slot") and field.default == NOBODY:
            return NOBODY
        if field.kind == "name":
            return _named(self.ruleset.vocabulary(field), given)
        if field.kind == "slot":
            if tidy_key(str(given)) not in self.ship_ids:
                raise unknown("ship", given, self.ship_ids)
            return self.ship_ids.index(tidy_key(str(given)))
        return _read_plain(field, given)


@cache
def _saved_fields(record: Any) -> dict[str, Field]:
    return {key: field for key, field in record.schema.items() if field.saved}


@cache
def _members(names: type[Names]) -> dict[str, Names]:
    return {member.key: member for member in names}


@cache
def _keys(names: type[Names]) -> dict[int, str]:
    return {member: member.key for member in names}


_blank_bytes = cache(blank_bytes)


def _named(names: type[Names], key: object) -> Names:
    members = _members(names)
    return members[key] if isinstance(key, str) and key in members else names.named(key)


def _plain_values(field: Field) -> tuple[type | None, range]:
    """The type and range of what can be stored as it comes.

    Most of a position is numbers and flags, and a server reads one for every request.
    """
    if field.kind == "number":
        return int, range(int(field.low), int(field.high) + 1)
    return (bool if field.kind == "flag" else None), range(2)


@cache
def _plain_fields(record: Any) -> dict[str, tuple[type | None, range]]:
    return {key: _plain_values(field) for key, field in _saved_fields(record).items()}


def _read_plain(field: Field, given: Any) -> Any:
    shown = repr(given)[:40]
    if field.kind == "flag":
        if not isinstance(given, bool):
            raise ValueError(f"{shown} is neither true nor false.")
    elif field.kind == "stream":
        if not (isinstance(given, str) and len(given) == 16 and given.isalnum()):
            raise ValueError(f"{shown} is not 16 hexadecimal digits.")
        return int(given, 16)
    elif field.kind == "labels":
        try:
            return key_of(_LABELS.validate_python(given))
        except ValidationError as error:
            raise ValueError(f"{shown}: {error.errors()[0]['msg']}.") from None
    elif field.kind == "text":
        if not (
            isinstance(given, str) and is_one_line(given) and len(given.encode()) <= field.high
        ):
            raise ValueError(f"{shown} is not a line of at most {field.high} bytes.")
        return given.encode()
    else:
        kinds, noun = ((int, float), "number") if field.kind == "real" else ((int,), "whole number")
        if field.kind != "real" and type(given) is float and given.is_integer():
            given = int(given)  # some JSON libraries write every number with a point
        if type(given) not in kinds or not field.low <= given <= field.high:
            raise ValueError(f"{shown} is not a {noun} from {field.low} to {field.high}.")
    return given


def as_table(given: Any, path: str) -> dict[str, Any]:
    """`given` with its keys tidied, if it is a table."""
    if not isinstance(given, Mapping):
        raise StarfrayError(f"{path} must be a table of keys and values.")
    keys = list(map(str, given))
    letters = "".join(keys)
    tidy = letters.isidentifier() and letters.islower()
    table = dict(zip(keys if tidy else map(tidy_key, keys), given.values(), strict=True))
    if len(table) < len(given):
        raise StarfrayError(f"{path} gives a key twice, in different spellings.")
    return table
