"""Each ruleset's position as a JSON Schema, made from its record, for the OpenAPI document."""

from __future__ import annotations

from typing import Any

import starfray
from starfray.core.names import NOBODY, SIDES
from starfray.core.records import Field
from starfray.core.state import Task
from starfray.definition import Ruleset
from starfray.runtime.building import position_keys

Schema = dict[str, Any]

SHIP_ID = {"type": "string", "pattern": r"^(red|blue|neutral)_\d$"}
PLAIN: dict[str, Schema] = {
    "flag": {"type": "boolean"},
    "text": {"type": "string"},
    "stream": {"type": "string", "pattern": "^[0-9a-fA-F]{16}$"},
    "labels": {"type": "object", "description": "Lists of names, such as `weapons`."},
    "slot": {"anyOf": [SHIP_ID, {"type": "null"}], "description": "A ship's id."},
}


def with_positions(document: Schema) -> Schema:
    """Any `position` in it becomes one of the rulesets' own."""
    schemas = document["components"]["schemas"]
    rulesets = map(starfray.ruleset, starfray.rulesets())
    holders = [
        each["properties"] for each in schemas.values() if "position" in each.get("properties", ())
    ]
    choices = [_Schemas(ruleset, schemas).position() for ruleset in rulesets]
    for properties in holders:
        old = properties["position"]
        empty = [each for each in old.get("anyOf", ()) if each == {"type": "null"}]
        properties["position"] = {
            "anyOf": choices + empty,
            "description": old.get("description", ""),
        }
    return document


class _Schemas:
    """It adds a ruleset's records to `named`."""

    def __init__(self, ruleset: Ruleset, named: dict[str, Schema]) -> None:
        self.ruleset, self.named = ruleset, named

    def _add(self, name: str, properties: dict[str, Schema], **more: Any) -> Schema:
        name = self.ruleset.name.capitalize() + name
        self.named[name] = {"type": "object", "properties": properties, **more}
        return {"$ref": f"#/components/schemas/{name}"}

    def _fields(self, record: Any) -> dict[str, Schema]:
        return {key: self._of(field) for key, field in record.schema.items() if field.saved}

    def _of(self, field: Field) -> Schema:
        names = self.ruleset.vocabulary(field)
        if field.kind == "part":
            return self._add(field.ctype.__name__, self._fields(field.ctype))
        if field.kind == "many" and field.item:
            item = self._of(field.item)
            if not names:
                return {"type": "array", "items": item, "maxItems": field.high}
            if field.item.kind == "flag":
                return {"type": "array", "items": {"enum": names.keys()}}
            by_name = dict.fromkeys(names.keys(), item)
            return {"type": "object", "properties": by_name, "additionalProperties": False}
        if field.kind == "name":
            return {"enum": [*names.keys(), *[None] * (field.default == NOBODY)]}
        kind = "number" if field.kind == "real" else "integer"
        return PLAIN.get(field.kind, {"type": kind, "minimum": field.low, "maximum": field.high})

    def position(self) -> Schema:
        ruleset, roster = self.ruleset, {"enum": list(self.ruleset.roster)}
        figures = {"anyOf": [roster, {"type": "string"}, {"type": "object"}]}
        ways: dict[str, Schema] = {
            "ship": figures | {"description": "A roster id, a stat block or a ship file's keys."},
            "base": roster | {"description": "A roster ship, with any figures changed beside it."},
        }
        ship = self._add("PositionShip", ways | self._fields(ruleset.unit))
        task = self._add("Task", self._fields(Task))
        asked = {"decision": {"enum": list(ruleset.shorthand.moments)}, "ship": SHIP_ID}
        own: dict[str, Schema] = {
            "format": {"type": "integer"},
            "environment": {"enum": [ruleset.name, ruleset.id]},
            "revision": {"type": "integer", "minimum": 1, "maximum": ruleset.revision},
            "ships": {
                "type": "object",
                "additionalProperties": {"anyOf": [{"type": "string"}, ship]},
                "description": "By id: red_0, red_1, blue_0 and so on.",
            },
            "agenda": {
                "type": "array",
                "items": task,
                "description": "What a saved one does next.",
            },
            "to_act": {
                "anyOf": [{"enum": list(SIDES)}, SHIP_ID],
                "description": "Whose turn it is.",
            },
            "range": self._range() | {"description": "Between the sides."},
            "ask": {
                "type": "object",
                "properties": asked,
                "description": "A decision out of turn.",
            },
            "after": {"type": "array", "items": {"type": "string"}, "description": "Orders since."},
        }
        fields = {k: f for k, f in ruleset.battle.schema.items() if k not in ("ships", "agenda")}
        keys = {k: self._of(fields[k]) if k in fields else own[k] for k in position_keys(ruleset)}
        about = {"description": f"A {ruleset.title} position.", "examples": [self._example()]}
        return self._add("Position", keys, required=["environment", "ships"], **about)

    def _range(self) -> Schema:
        record, found = self.ruleset.battle, {}
        for key in self.ruleset.shorthand.range_keys:
            record, found = record.schema[key].ctype, self._of(record.schema[key])
        return found

    def _example(self) -> Schema:
        ships = dict(zip(("red_0", "blue_0"), [*self.ruleset.armed_roster] * 2, strict=False))
        turn = {"to_act": "blue"} if self.ruleset.shorthand.give_turn else {}
        return {"environment": self.ruleset.name, **turn, "ships": ships}
