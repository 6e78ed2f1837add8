"""Teaching numba to call a plain function from compiled code."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numba
from numba.core import types
from numba.core.datamodel import models
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_model, typeof_impl

from starfray.jit import lowering

compiled_type = numba.from_dtype


def _widened(argument_type: Any) -> Any:
    """Every width of number as one type, so that a rule is lowered once however it is called."""
    plain = types.unliteral(argument_type)
    if isinstance(plain, types.Integer) and plain != types.uint64:
        return types.int64
    return types.float64 if isinstance(plain, types.Float) else plain


def teach(name: Callable[..., Any], choose: Callable[[Any], Callable[..., Any]]) -> None:
    """A compiled call to `name` runs what `choose` gives for the types of its arguments."""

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


class _IntegersClass(types.IntEnumClass):
    member_type = types.int64


def read_as_integers(base: type[IntEnum]) -> None:
    """Make its subclasses' members plain integers in compiled code, fit to index and add."""
    register_model(_IntegersClass)(models.OpaqueModel)
    typeof_impl.register(base)(lambda member, context: types.int64)
    usual = typeof_impl.dispatch(type(base))
    typeof_impl.register(type(base))(
        lambda enum, context: (
            _IntegersClass(enum, types.int64) if issubclass(enum, base) else usual(enum, context)
        )
    )
