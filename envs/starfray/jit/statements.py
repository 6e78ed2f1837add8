"""Turning a rule's statements into LLVM code.

numba can lower them all, but its general ways are slow and wordy for the few kinds that rules are
made of: fields, items, whole numbers and calls. Those are written here.
"""

from __future__ import annotations

import operator
from functools import cached_property
from typing import Any

from llvmlite import ir
from numba.core import cgutils, lowering, types
from numba.core.ir import SetAttr

WORD = ir.IntType(64)
COMPARISONS = {
    **{operator.lt: "<", operator.le: "<=", operator.eq: "=="},
    **{operator.gt: ">", operator.ge: ">=", operator.ne: "!="},
}
ARITHMETIC = {
    **{operator.add: "add", operator.sub: "sub", operator.mul: "mul"},
    **{operator.and_: "and_", operator.or_: "or_", operator.xor: "xor"},
}
DIVISIONS = operator.floordiv, operator.mod


def _is_whole(kind: Any) -> bool:
    """Whether a signed word holds it."""
    return isinstance(kind, types.Boolean) or (isinstance(kind, types.Integer) and kind.signed)


class Statements(lowering.Lower):
    def lower_block(self, block: Any) -> None:
        self.pre_block(block)
        for statement in block.body:
            self.loc = statement.loc
            if isinstance(statement, SetAttr) and self._is_scalar_field(statement):
                record = self.typeof(statement.target.name)
                place = self._field(statement.target, statement.attr)
                self._store(place, record.typeof(statement.attr), statement.value)
            else:
                self.lower_inst(statement)
        self.post_block(block)

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op == "getattr":
            owner = self.typeof(expression.value.name)
            if isinstance(owner, types.Record):
                kind = owner.typeof(expression.attr)
                value = self._load(self._field(expression.value, expression.attr), kind)
                return self.context.cast(self.builder, value, kind, result)
            if isinstance(owner, types.IntEnumClass) and result == types.int64:
                return WORD(int(getattr(owner.instance_class, expression.attr)))
        if expression.op == "static_getitem" and self._is_item(
            expression.value, expression.index_var
        ):
            return self.lower_getitem(result, None, expression.value, expression.index_var, None)
        return super().lower_expr(result, expression)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        operands = expression.lhs, expression.rhs
        whole = all(_is_whole(self.typeof(operand.name)) for operand in operands)
        plain = expression.immutable_fn if expression.op == "inplace_binop" else operation
        divisor = getattr(self.typeof(expression.rhs.name), "literal_value", 0) if whole else 0
        halving = plain in DIVISIONS and divisor > 0 and divisor.bit_count() == 1
        known = halving or plain in COMPARISONS or plain in ARITHMETIC
        if not (whole and known and _is_whole(result)):
            return super().lower_binop(result, expression, operation)
        words = [self._cast_var(operand, types.int64) for operand in operands]
        if halving:  # Python rounds down, as a shift does
            shifted = self.builder.ashr(words[0], WORD(divisor.bit_length() - 1))
            rest = self.builder.and_(words[0], WORD(divisor - 1))
            word = shifted if plain is operator.floordiv else rest
            return self.context.cast(self.builder, word, types.int64, result)
        if plain in COMPARISONS:
            holds = self.builder.icmp_signed(COMPARISONS[plain], *words)
            return self.context.cast(self.builder, holds, types.boolean, result)
        word = getattr(self.builder, ARITHMETIC[plain])(*words, flags=_overflow(plain))
        return self.context.cast(self.builder, word, types.int64, result)

    def lower_call(self, result: Any, expression: Any) -> Any:
        function = getattr(self.typeof(expression.func.name), "typing_key", None)
        given = expression.args
        if not (given and all(_is_whole(self.typeof(argument.name)) for argument in given)):
            return super().lower_call(result, expression)
        if function is bool:
            return self.context.cast(
                self.builder, self._cast_var(given[0], types.boolean), types.boolean, result
            )
        if function not in (min, max):
            return super().lower_call(result, expression)
        best, *others = (self._cast_var(argument, types.int64) for argument in given)
        for other in others:
            better = self.builder.icmp_signed("<" if function is min else ">", other, best)
            best = self.builder.select(better, other, best)
        return self.context.cast(self.builder, best, types.int64, result)

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, sig: Any) -> Any:
        if not self._is_item(array, index):
            return super().lower_getitem(result, expression, array, index, sig)
        kind = self.typeof(array.name).dtype
        item = self._load(self._item(array, index), kind)
        return self.context.cast(self.builder, item, kind, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, sig: Any) -> Any:
        if not self._is_item(array, index):
            return super().lower_setitem(array, index, value, sig)
        return self._store(self._item(array, index), self.typeof(array.name).dtype, value)

    def incref(self, kind: Any, value: Any) -> None:
        """A rule owns no memory, so there is nothing to count."""

    decref = incref

    def _is_scalar_field(self, assignment: Any) -> bool:
        record = self.typeof(assignment.target.name)
        kind = record.typeof(assignment.attr) if isinstance(record, types.Record) else None
        return isinstance(kind, types.Number | types.Boolean)

    def _is_item(self, array: Any, index: Any) -> bool:
        kind = self.typeof(array.name)
        is_row = isinstance(kind, types.Array) and kind.ndim == 1 and kind.layout == "C"
        return is_row and index is not None and isinstance(self.typeof(index.name), types.Integer)

    def _field(self, record: Any, name: str) -> tuple[Any, str | None]:
        """Its address, and the name of the memory that it is part of."""
        kind, start = self.typeof(record.name), self.loadvar(record.name)
        byte = self.builder.bitcast(start, cgutils.voidptr_t)
        address = self.builder.gep(byte, [WORD(kind.offset(name))], inbounds=True)
        return address, f"{kind._code}.{name}"

    def _item(self, array: Any, index: Any) -> tuple[Any, str | None]:
        """One unsigned comparison checks the index, so NOBODY is an error and not the last."""
        builder, kind, row = self.builder, self.typeof(array.name), self.loadvar(array.name)
        part, nested = self._parts(kind), isinstance(kind, types.NestedArray)
        position = self._cast_var(index, types.intp)
        length = WORD(kind.shape[0]) if nested else builder.extract_value(row, part("nitems"))
        in_range = builder.append_basic_block()
        fits = builder.icmp_unsigned("<", position, length)
        builder.cbranch(fits, in_range, self._out_of_range).set_weights([1 << 20, 1])
        builder.position_at_end(in_range)
        address = builder.gep(builder.extract_value(row, part("data")), [position], inbounds=True)
        return address, f"{kind._code}[]" if nested else None

    def _parts(self, array: Any) -> Any:
        return self.context.data_model_manager[array].get_field_position

    def _load(self, place: tuple[Any, str | None], kind: Any) -> Any:
        (address, memory), builder = place, self.builder
        if isinstance(kind, types.NestedArray):
            return self._array_at(address, kind)
        model = self.context.data_model_manager[kind]
        address = builder.bitcast(address, model.get_data_type().as_pointer())
        if not isinstance(kind, types.Number | types.Boolean):
            return model.load_from_data_pointer(builder, address)
        return model.from_data(builder, self._tagged(builder.load(address), memory))

    def _store(self, place: tuple[Any, str | None], kind: Any, variable: Any) -> None:
        (address, memory), builder = place, self.builder
        value = self.context.get_value_as_data(builder, kind, self._cast_var(variable, kind))
        stored = builder.store(value, builder.bitcast(address, value.type.as_pointer()))
        self._tagged(stored, memory if isinstance(kind, types.Number | types.Boolean) else None)

    def _array_at(self, address: Any, kind: Any) -> Any:
        """numba's description of an array, of which all but the address is constant."""
        whole, part = self.context.get_value_type(kind), self._parts(kind)
        parts = [ir.Constant(element, None) for element in whole.elements]
        for name, value in (
            ("nitems", kind.nitems),
            ("itemsize", kind.strides[-1]),
            ("shape", list(kind.shape)),
            ("strides", list(kind.strides)),
        ):
            parts[part(name)] = ir.Constant(whole.elements[part(name)], value)
        data = self.builder.bitcast(address, whole.elements[part("data")])
        return self.builder.insert_value(ir.Constant(whole, parts), data, part("data"))

    def _tagged(self, access: Any, memory: str | None) -> Any:
        """Tell LLVM that a write to one field changes no other, so it need not read them again."""
        if memory:
            node = self.module.add_metadata
            kind = node([memory, node(["records"]), WORD(0)])
            access.set_metadata("tbaa", node([kind, kind, WORD(0)]))
        return access

    @cached_property
    def _out_of_range(self) -> Any:
        block = self.builder.append_basic_block()
        with self.builder.goto_block(block):
            message = f"index out of range in the rule {self.fndesc.qualname}"
            self.context.call_conv.return_user_exc(self.builder, IndexError, (message,))
        return block


def _overflow(operation: Any) -> list[str]:
    """As in numba, a sum of signed numbers is taken not to wrap."""
    return ["nsw"] if operation in (operator.add, operator.sub) else []
