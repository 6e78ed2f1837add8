"""Teaching numba to call a plain function from compiled code."""

from __future__ import annotations

import ctypes
import hashlib
import inspect
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_model, typeof_impl

from starfray.jit import lowering

compiled_type, type_of, tuple_of = numba.from_dtype, numba.typeof, types.Tuple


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


def teach_linked(name: Callable[..., Any]) -> None:
    """A compiled call to `name` jumps to the kernel that `link` gave for its first argument's type.

    So the two are compiled apart. It returns an int or None, as it is annotated.
    """
    result = types.none if inspect.signature(name).return_annotation == "None" else types.int64

    class Typing(AbstractTemplate):
        key = name

        def generic(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
            return result(*map(_widened, args))

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        packed, convention = types.Tuple(signature.args), context.call_conv
        kind = convention.get_function_type(result, [packed]).as_pointer()
        symbol = symbol_of(name, signature.args[0])
        slot = builder.module.globals.get(symbol) or ir.GlobalVariable(builder.module, kind, symbol)
        arguments = context.make_tuple(builder, packed, values)
        status, value = convention.call_function(
            builder, builder.load(slot), result, [packed], [arguments]
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return value

    infer_global(name, types.Function(Typing))
    lower_builtin(name, types.VarArg(types.Any))(call)


def link(name: Callable[..., Any], first_type: Any, address: int) -> None:
    """A kernel that calls `name` can be loaded only after this, though the address may be 0."""
    _slot(symbol_of(name, first_type)).value = address


def symbol_of(name: Callable[..., Any], record_type: Any) -> str:
    """The same in every process, since cached code refers to it."""
    return f"starfray.{name.__name__}.{hashlib.sha256(str(record_type).encode()).hexdigest()[:16]}"


@cache
def _slot(symbol: str) -> ctypes.c_void_p:
    llvm.add_symbol(symbol, ctypes.addressof(slot := ctypes.c_void_p()))
    return slot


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
