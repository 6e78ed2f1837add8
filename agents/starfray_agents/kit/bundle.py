"""Python values as one JavaScript module, with every function and table that they reach."""

from __future__ import annotations

import dataclasses
import inspect
import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from starfray.core.names import Names
from starfray.errors import StarfrayError
from starfray_agents.kit.syntax import Translation

SAFE_INTEGER = 1 << 53
ALWAYS = "__init__", "key", "text"  # the attributes that python.js asks for itself


class Bundle:
    """`native` gives the JavaScript that stands in for a value, if any does.

    An object takes along only the attributes whose names some translated function uses.
    """

    def __init__(self, native: Callable[[Any], str | None]) -> None:
        self._native = native
        self._names: dict[int, tuple[str, Any]] = {}  # with the value, whose id must stay its own
        self._lines: list[str] = []
        self._untranslated: list[tuple[str, FunctionType]] = []
        self._unwritten: list[tuple[str, Callable[[], str]]] = []  # attributes, by their names
        self._used = set(ALWAYS)

    def refer(self, value: Any) -> str:
        if id(value) in self._names:
            return self._names[id(value)][0]
        if stand_in := self._native(value):
            return stand_in
        if isinstance(value, np.ndarray | np.generic):
            return self._table(value, value.tolist())
        if isinstance(value, Names):
            return f"{self.refer(type(value))}.{value.name}"
        if isinstance(value, int) and abs(value) >= SAFE_INTEGER:
            return f"{value}n"
        if value is None or isinstance(value, int | float | str):
            return json.dumps(value)
        if isinstance(value, MethodType):
            return self._method(value)
        if isinstance(value, type):
            return self._class(value)
        if callable(value) and isinstance(plain := inspect.unwrap(value), FunctionType):
            return self._function(plain) if plain is value else self.refer(plain)
        if isinstance(value, list | tuple | range | set | frozenset | Mapping):
            return self._table(value, value)
        if dataclasses.is_dataclass(value):
            name = self._declare(value, f"Object.create({self.refer(type(value))}.prototype)")
            self._attributes(name, vars(value))
            return name
        raise StarfrayError(f"A kit cannot hold {value!r:.80}.")

    def stand_in(self, value: Any, attributes: Iterable[str]) -> str:
        """An object of which these attributes, and no others, are wanted."""
        name = self._declare(value, "{}")
        self._attributes(name, {key: getattr(value, key) for key in attributes})
        return name

    def text(self, roots: Mapping[str, Any], attributes: Iterable[str]) -> str:
        """The body of a function that returns `roots`, whose `attributes` JavaScript will use."""
        self._used.update(attributes)
        returned = ", ".join(f"{key}: {self.refer(value)}" for key, value in roots.items())
        functions = []
        while self._untranslated or any(key in self._used for key, _ in self._unwritten):
            while self._untranslated:
                name, function = self._untranslated.pop()
                functions.append(Translation(function, self.refer, self._used.add).text(name))
            waiting, self._unwritten = self._unwritten, []
            for key, write in waiting:
                if key in self._used:
                    self._lines.append(write())
                else:
                    self._unwritten.append((key, write))
        return "\n".join([*self._lines, *functions, f"return {{ {returned} }};"])

    def _name(self, value: Any) -> str:
        word = re.sub(r"\W", "", getattr(value, "__name__", type(value).__name__))
        self._names[id(value)] = f"{word}_{len(self._names)}", value
        return self._names[id(value)][0]

    def _declare(self, value: Any, expression: str) -> str:
        self._lines.append(f"const {(name := self._name(value))} = {expression};")
        return name

    def _attributes(self, owner: str, values: Mapping[str, Any]) -> None:
        def write(key: str) -> Callable[[], str]:
            return lambda: f"{owner}.{key} = {self.refer(values[key])};"

        self._unwritten += [(key, write(key)) for key in values]

    def _table(self, value: Any, items: Any) -> str:
        def listed(each: Any) -> str:
            return f"[{', '.join(map(listed, each))}]" if type(each) is list else self.refer(each)

        if isinstance(items, Mapping):
            return self._declare(value, f"py.dict({listed([list(p) for p in items.items()])})")
        if isinstance(items, set | frozenset):
            return self._declare(value, f"py.set({listed(sorted(items))})")
        if isinstance(items, Iterable):
            return self._declare(value, listed(list(items)))
        return self.refer(items)

    def _function(self, function: FunctionType) -> str:
        self._untranslated.append((name := self._name(function), function))
        self._lines.append(f"{name}.parameters = {_parameters(function)};")
        return name

    def _method(self, method: MethodType) -> str:
        owner, key = method.__self__, method.__name__
        if isinstance(owner, type) and hasattr(Names, key) and issubclass(owner, Names):
            return f"{self.refer(owner)}.{key}"
        return f"py.bound({self.refer(method.__func__)}, {self.refer(owner)})"

    def _class(self, kind: Any) -> str:
        if issubclass(kind, Names):
            return self._vocabulary(kind)
        if issubclass(kind, tuple):
            defaults = self.refer(kind._field_defaults)
            return self._declare(kind, f"py.namedTuple({json.dumps(kind._fields)}, {defaults})")
        if inspect.getmodule(kind) is None or "__init__" not in vars(kind):
            raise StarfrayError(f"A kit cannot hold the class {kind.__name__}.")
        own = {key: each for base in kind.__mro__[-2::-1] for key, each in vars(base).items()}
        if dataclasses.is_dataclass(kind):
            fields = ", ".join(map(self._field, dataclasses.fields(kind)))
            name = self._declare(kind, f"py.dataclass({{ {fields} }})")
            own = {k: each for k, each in own.items() if k not in kind.__dataclass_fields__}
            del own["__init__"]
        else:
            name = self._declare(kind, "py.kind()")
        self._unwritten += [
            (key, self._definition(name, key, each))
            for key, each in own.items()
            if isinstance(each, FunctionType | staticmethod | property | cached_property)
        ]
        return name

    def _field(self, field: dataclasses.Field[Any]) -> str:
        """A function for its default, which is read only if it is needed."""
        if field.default_factory is not dataclasses.MISSING:
            return f"{field.name}: () => {self.refer(field.default_factory)}()"
        default = None if field.default is dataclasses.MISSING else field.default
        return f"{field.name}: () => {self.refer(default)}"

    def _definition(self, owner: str, key: str, member: Any) -> Callable[[], str]:
        how = "method" if isinstance(member, FunctionType) else "property"
        if isinstance(member, staticmethod):
            return lambda: f"{owner}.prototype.{key} = {self.refer(member.__func__)};"
        function = getattr(member, "fget", getattr(member, "func", member))
        return lambda: f'py.{how}({owner}, "{key}", {self.refer(function)});'

    def _vocabulary(self, names: type[Names]) -> str:
        members = json.dumps({member.name: [int(member), member.text] for member in names})
        name = self._declare(names, f"py.vocabulary({members})")
        computed = [key for key, each in inspect.getmembers(names) if isinstance(each, property)]
        for member in names:
            keys = (key for key in (*vars(member), *computed) if key not in ALWAYS)
            self._attributes(f"{name}.{member.name}", {key: getattr(member, key) for key in keys})
        return name


def _parameters(function: FunctionType) -> str:
    return json.dumps(list(inspect.signature(function).parameters))
