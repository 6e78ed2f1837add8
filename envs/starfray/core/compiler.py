"""Marking plain Python over records as rules, which can be compiled."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from starfray.core.names import Names
from starfray.jit.calls import compiled_type, read_as_integers, teach, teach_linked

F = TypeVar("F", bound=Callable[..., Any])


def rule(function: F) -> F:
    """Let compiled code call `function`. From Python it stays the function that it was.

    A rule takes and returns numbers, flags, records, their arrays and tuples of those. It may not
    allocate or recurse.
    """
    teach(function, lambda argument_types: function)
    return function


def rare_rule(function: F) -> F:
    """A rule that a batch seldom or never reaches, and that is kept out of the others' way."""
    function.rare = True  # type: ignore[attr-defined]
    return rule(function)


def hook(declaration: F) -> F:
    """Declare a rule that each ruleset supplies. The battle, its first argument, says whose."""
    dispatch = _dispatcher(declaration)
    teach(dispatch, lambda argument_types: dispatch.supplied[argument_types[0]])
    return cast(F, dispatch)


def hook_apart(declaration: F) -> F:
    """A hook that is compiled by itself: beside the other rules, or only once it is wanted."""
    teach_linked(dispatch := _dispatcher(declaration))
    return cast(F, dispatch)


def _dispatcher(declaration: Callable[..., Any]) -> Any:
    supplied: dict[Any, Callable[..., Any]] = {}

    @wraps(declaration)
    def dispatch(battle: Any, *arguments: Any) -> Any:
        return supplied[type(battle)](battle, *arguments)

    dispatch.supplied = supplied  # type: ignore[attr-defined]
    return dispatch


def supply(declared: Any, battle_class: Any, function: Callable[..., Any]) -> None:
    """Make `function` the hook `declared` for battles of one class."""
    for key in (battle_class, compiled_type(battle_class.dtype)):
        if declared.supplied.setdefault(key, function) is not function:
            raise TypeError("Two rulesets' battle records have one layout: rename a field.")


read_as_integers(Names)
