"""How rules, written as plain Python over records, are made known to numba."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numba
from numba.core import types
from numba.core.datamodel import models
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_model, typeof_impl

from starfray.core import lowering
from starfray.core.names import Names

F = TypeVar("F", bound=Callable[..., Any])


def compiling() -> bool:
    """False when STARFRAY_JIT=0 asks for the rules to run as plain Python."""
    return os.environ.get("STARFRAY_JIT") != "0"


def rule(function: F) -> F:
    """Let compiled code call `function`. From Python it stays the function that it was.

    A rule takes and returns numbers, flags, records, their arrays and tuples of those. It may not
    allocate or recurse.
    """
    _teach_numba(function, lambda argument_types: function)
    return function


def hook(declaration: F) -> F:
    """Declare a rule that each ruleset supplies. The battle, its first argument, says whose."""
    supplied: dict[Any, Callable[..., Any]] = {}

    @wraps(declaration)
    def dispatch(battle: Any, *arguments: Any) -> Any:
        return supplied[type(battle)](battle, *arguments)

    dispatch.supplied = supplied  # type: ignore[attr-defined]
    _teach_numba(dispatch, lambda argument_types: supplied[argument_types[0]])
    return cast(F, dispatch)


def supply(declared: Any, battle_class: Any, function: Callable[..., Any]) -> None:
    """Make `function` the hook `declared` for battles of one class."""
    for key in (battle_class, numba.from_dtype(battle_class.dtype)):
        if declared.supplied.setdefault(key, function) is not function:
            raise TypeError("Two rulesets' battle records have one layout: rename a field.")


def kernel(function: Callable[..., Any], label: str, cached: bool) -> Any:
    """A numba dispatcher for the rule `function`, kept on disk under `label` if `cached`.

    numba watches only the file that defines a cached function. The label must therefore change
    with any source that the rule reaches.
    """

    def entry(arguments: tuple[Any, ...], first: int, last: int) -> Any:
        return function(arguments, first, last)

    entry.__qualname__ = f"{function.__name__}_{label}"
    try:
        return numba.njit(cache=cached, nogil=True, _nrt=False)(entry)
    except RuntimeError:  # no folder for the cache is writable
        return numba.njit(nogil=True, _nrt=False)(entry)


def _widened(argument_type: Any) -> Any:
    """Every width of number as one type, so that a rule is lowered once however it is called."""
    plain = types.unliteral(argument_type)
    if isinstance(plain, types.Integer) and plain != types.uint64:
        return types.int64
    return types.float64 if isinstance(plain, types.Float) else plain


def _teach_numba(name: Callable[..., Any], choose: Callable[[Any], Callable[..., Any]]) -> None:
    class Typing(AbstractTemplate):
        key = name

        def generic(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
            declared = inspect.signature(name)
            bound = declared.bind(*args, **kws)
            bound.apply_defaults()
            given = (a if isinstance(a, types.Type) else numba.typeof(a) for a in bound.args)
            widened = tuple(map(_widened, given))
            return lowering.lower(choose(widened), widened).signature.replace(pysig=declared)

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lowered = lowering.lower(choose(signature.args), signature.args)
        return lowering.call(context, builder, lowered, signature, values)

    infer_global(name, types.Function(Typing))
    lower_builtin(name, types.VarArg(types.Any))(call)


class _NamesClass(types.IntEnumClass):
    """To compiled rules a vocabulary's members are plain integers, fit to index and add."""

    member_type = types.int64


register_model(_NamesClass)(models.OpaqueModel)
typeof_impl.register(Names)(lambda member, context: types.int64)
_typeof_enum_class = typeof_impl.dispatch(type(Names))
typeof_impl.register(type(Names))(
    lambda enum, context: (
        _NamesClass(enum, types.int64)
        if issubclass(enum, Names)
        else _typeof_enum_class(enum, context)
    )
)
