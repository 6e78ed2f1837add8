"""The few machine operations that Python and compiled code must spell differently."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, overload, type_callable

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R", bound=ctypes.Structure)
Record = Any  # one of the classes in core/records.py

RECORD_OF: dict[np.dtype, Any] = {}  # each such class, by its layout
OBSERVATION_LIMIT = np.float32(4)  # scaled inputs are clipped to this, either way


def _compiled_as(result: Any, generate: Callable[..., Any], arity: int = 1) -> Callable[[F], F]:
    """Give a function a compiled twin, whose LLVM code `generate` writes."""

    def register(function: F) -> F:
        typer = (lambda a: result) if arity == 1 else (lambda a, b: result)
        type_callable(function)(lambda context: typer)
        lower_builtin(function, *[types.Any] * arity)(generate)
        return function

    return register


def _as_word(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.cast(builder, values[0], signature.args[0], types.uint64)


def _count_bits(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.ctpop(_as_word(context, builder, signature, values))


def _find_bit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.cttz(_as_word(context, builder, signature, values), cgutils.false_bit)


def _copy(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    size = context.get_constant(types.intp, signature.args[0].size)
    cgutils.raw_memmove(builder, values[0], values[1], size, 1)
    return context.get_dummy_value()


def _reset(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    blank = RECORD_OF[signature.args[0].dtype].blank_bytes()
    size = context.get_constant(types.intp, len(blank))
    if any(blank):
        source = context.insert_const_bytes(builder.module, blank, name=f".blank.{blank.hex()}")
        cgutils.raw_memcpy(builder, values[0], source, size, 1)
    else:
        cgutils.memset(builder, values[0], size, 0)
    return context.get_dummy_value()


def _spread(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """32 bits at a time, the last lot overlapping: LLVM unpicks a vector of any odd length."""
    count = signature.args[0].size
    lanes = min(count, 32)
    whole = ir.IntType(8 * signature.args[1].size)
    bits = builder.load(builder.bitcast(values[1], whole.as_pointer()), align=1)
    for start in sorted({min(start, count - lanes) for start in range(0, count, lanes)}):
        lot = builder.trunc(builder.lshr(bits, whole(start)), ir.IntType(lanes))
        flags = builder.bitcast(lot, ir.VectorType(ir.IntType(1), lanes))
        row = builder.zext(flags, ir.VectorType(ir.IntType(8), lanes))
        place = cgutils.pointer_add(builder, values[0], start, row.type.as_pointer())
        builder.store(row, place, align=1)
    return context.get_dummy_value()


def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    byte, option = ir.IntType(8).as_pointer(), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [byte, option, option, option])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    offset = context.cast(builder, values[1], signature.args[1], types.intp)
    address = builder.gep(builder.bitcast(values[0], byte), [offset])
    builder.call(fetch, [address, option(1), option(3), option(1)])  # to write, keep close, data
    return context.get_dummy_value()


def _add_at_once(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    counter = builder.bitcast(values[0], ir.IntType(64).as_pointer())
    amount = context.cast(builder, values[1], signature.args[1], types.int64)
    return builder.atomic_rmw("add", counter, amount, "seq_cst")


def _set_at_once(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    counter = builder.bitcast(values[0], ir.IntType(64).as_pointer())
    count = context.cast(builder, values[1], signature.args[1], types.int64)
    builder.store_atomic(count, counter, "seq_cst", 8)
    return context.get_dummy_value()


def _read_afresh(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    counter = builder.bitcast(values[0], ir.IntType(64).as_pointer())
    return builder.load_atomic(counter, "seq_cst", 8)


def _point(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.inttoptr(values[0], context.get_value_type(signature.return_type))


@_compiled_as(types.uint64, _as_word)
def unsigned(value: int) -> int:
    """`value` as an unsigned 64-bit word, in which arithmetic wraps."""
    return int(value) & 0xFFFF_FFFF_FFFF_FFFF


@_compiled_as(types.int64, _as_word)
def signed(word: int) -> int:
    """A word below 2**63 as an ordinary number."""
    return word


@_compiled_as(types.int64, _count_bits)
def count_bits(word: int) -> int:
    return unsigned(word).bit_count()


@_compiled_as(types.int64, _find_bit)
def lowest_bit(word: int) -> int:
    return (word & -word).bit_length() - 1


@_compiled_as(types.none, _copy, arity=2)
def copy_record(target: R, source: R) -> None:
    ctypes.memmove(ctypes.addressof(target), ctypes.addressof(source), ctypes.sizeof(target))


@_compiled_as(types.none, _reset)
def reset(record: Record) -> None:
    """Put every field of `record` back to its default."""
    ctypes.memmove(ctypes.addressof(record), record.blank_bytes(), ctypes.sizeof(record))


@_compiled_as(types.none, _spread, arity=2)
def spread_bits(flags: Record, bits: Record) -> None:
    """Set each byte of `flags` to the bit of that number in `bits`."""
    unpacked = np.unpackbits(np.frombuffer(bytes(bits), np.uint8), bitorder="little")
    ctypes.memmove(ctypes.addressof(flags), unpacked.tobytes(), ctypes.sizeof(flags))


@_compiled_as(types.none, _prefetch, arity=2)
def prefetch(record: Record, offset: int) -> None:
    """Hint that the memory this far into `record` will soon be wanted."""


@_compiled_as(types.int64, _add_at_once, arity=2)
def add_at_once(counter: Record, amount: int) -> int:
    """Add to a `count` that threads share, and return what it was."""
    counter.count += amount
    return counter.count - amount


@_compiled_as(types.none, _set_at_once, arity=2)
def set_at_once(counter: Record, count: int) -> None:
    counter.count = count


@_compiled_as(types.int64, _read_afresh)
def read_afresh(counter: Record) -> int:
    """A `count` that another thread may have changed."""
    return counter.count


def pointer_to(record_class: Any) -> Callable[[int], Any]:
    """A function from an address to the record that lies there."""

    @_compiled_as(numba.from_dtype(record_class.dtype), _point)
    def at(address: int) -> Any:
        return record_class.from_address(address)

    return at


def scale_and_clip(values: np.ndarray, factors: np.ndarray) -> None:
    np.clip(values * factors, -OBSERVATION_LIMIT, OBSERVATION_LIMIT, out=values)


@overload(scale_and_clip, strict=False, jit_options={"fastmath": True, "boundscheck": False})
def _scale_and_clip(*argument_types: Any) -> Any:
    def loop(values: np.ndarray, factors: np.ndarray) -> None:
        for index in range(len(values)):
            scaled = values[index] * factors[index]
            values[index] = min(max(scaled, -OBSERVATION_LIMIT), OBSERVATION_LIMIT)

    return loop
