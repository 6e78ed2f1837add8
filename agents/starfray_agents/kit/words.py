"""What a kit needs that is plain Python: words, sheets, short forms and the checks on a position.

It is translated for each kit, so that none of it is written twice.
"""

from __future__ import annotations

import builtins
import collections
import dataclasses
import itertools
import math
import operator
import re
import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np

from starfray import errors
from starfray.core import events, labels, packing, resolver, sides
from starfray.core.names import Names, tidy_key
from starfray.core.records import Field, Record
from starfray.definition import Ruleset
from starfray.files.reading import is_path
from starfray.jit import machine
from starfray.runtime import building, codec, dictation, narration, positions, seeds, setups
from starfray_agents.kit.bundle import Bundle

HEADER = """\
// Translated from Starfray's Python by `starfray kit`. An edit here is lost with the next kit.
export default function (py, native) {
"""
# Each is in js/kit/python.js, or else is one of `native`, under its own name.
LIBRARY = (
    *(getattr(builtins, name) for name in "abs all any bool dict divmod enumerate filter".split()),  # noqa: SIM905
    *(float, getattr, hasattr, int, isinstance, len, list, map, max, min, next, range, reversed),
    *(round, set, setattr, sorted, str, sum, tuple, zip, operator.le),
    *(collections.Counter, dataclasses.replace, itertools.groupby, itertools.takewhile),
    *(math.ceil, math.floor, math.hypot, math.sqrt, re.compile, re.escape),
    *(IndexError, RuntimeError, ValueError),
)
NATIVE = (
    *(errors.StarfrayError, errors.DiceNeeded, errors.get_close_matches),
    *(machine.copy_record, machine.reset, machine.count_bits, machine.lowest_bit),
    *(machine.signed, machine.unsigned, labels.labels_at),
    *(packing.has, packing.put, packing.clear, packing.rating_of),
    *(codec.Codec, codec.as_table, building._opening, resolver.prepare),
    *(seeds.seed_for, setups.design_of, is_path),
)
STAND_INS = {
    **{id(each): f"py.{each.__name__}" for each in LIBRARY},
    **{id(each): f"native.{each.__name__}" for each in NATIVE},
    **{id(Names): "py.Names", id(Mapping): "py.dict", id(np.int64): "py.int"},
    id(events.table_at): "null",  # a battle has no table outside the module
}
OF_THE_RULESET = (
    *("name", "id", "revision", "actions", "battle", "unit", "neutrals", "units_a_side"),
    *("decisions", "stations", "rolls", "events", "endings", "has_objectives", "further_die"),
    *("verify", "_verify_objective", "check", "describe", "show_dice", "guide", "shorthand"),
)
ROOTS = {
    "orderWords": narration.order_words,
    "knownEvents": narration.known_events,
    "checkFaces": dictation.check_faces,
    "build": building.build,
    "write": positions.write,
    "shipId": sides.ship_id,
    "slotCalled": sides.slot_called,
    "flagship": sides.flagship,
    "unknown": errors.unknown,
    "within": errors.within,
    "tidyKey": tidy_key,
}
# What the package's own JavaScript reads from them.
ATTRIBUTES = (
    *OF_THE_RULESET,
    *("ship_names", "whole_sheet", "briefing", "fleeting", "insist", "decision", "target"),
)


class Words:
    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset, self.bundle = ruleset, Bundle(self._native)
        self.records: dict[Any, dict[str, Any]] = {}  # each record class's description

    def _native(self, value: Any) -> str | None:
        if isinstance(value, type) and issubclass(value, Record):
            return f"native.records[{self.record(value)}]"
        if getattr(value, "__func__", None) is Record.blank.__func__:  # type: ignore[attr-defined]
            return f"{self._native(value.__self__)}.blank"
        if callable(value) and hasattr(value, "supplied"):  # a hook
            return self.bundle.refer(value.supplied[self.ruleset.battle])
        return STAND_INS.get(id(value))

    def record(self, kind: Any) -> int:
        """Its number among the records, which come after those that they hold."""
        if kind not in self.records:
            fields = {
                key: {"at": kind.offset_of(key), **self._field(field)}
                for key, field in kind.schema.items()
            }
            self.records[kind] = {"bytes": kind.dtype.itemsize, "fields": fields}
        return list(self.records).index(kind)

    def _field(self, field: Field) -> dict[str, Any]:
        described: dict[str, Any] = {"kind": field.kind, "bytes": field.dtype.itemsize}
        limits = {key: getattr(field, key) for key in ("low", "high", "default")}
        described |= {key: limit for key, limit in limits.items() if limit}
        if not field.saved:
            described["saved"] = False
        if field.kind == "part":
            described["record"] = self.record(field.ctype)
        elif field.kind == "many" and field.item:
            described["item"] = self._field(field.item)
        if issubclass(field.ctype, packing.Packed):
            described |= {"bits": field.ctype.width, "most": field.ctype.most}
        if names := self.ruleset.vocabulary(field):
            described["noun"] = names.__name__.lower()
            described["names"] = {member.key: int(member) for member in names}
        return described

    def module(self) -> str:
        self.bundle.stand_in(self.ruleset, OF_THE_RULESET)
        roots = {**ROOTS, "ruleset": self.ruleset}
        return f"{HEADER}{textwrap.indent(self.bundle.text(roots, ATTRIBUTES), '  ')}\n}}\n"
