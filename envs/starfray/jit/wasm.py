"""Rules as a WebAssembly object file, in which records have the layout that they have here."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NewType

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from starfray.jit import lowering
from starfray.jit.calls import symbol_of

TRIPLE, FEATURES = "wasm32-unknown-unknown", "+bulk-memory"
FAILED = -2  # what an export returns if its rule raises
BYTE, SMALL, LARGE = ir.IntType(8), ir.IntType(32), ir.IntType(64)

Word = NewType("Word", int)  # an export's argument of 64 bits. Any other has 32
Rule = Callable[..., Any]


def object_file(
    blocks: Mapping[str, Any],
    exports: Sequence[Rule],
    linked: Mapping[Rule, tuple[Rule, Sequence[Any]]],
) -> bytes:
    """`blocks` are the records in its memory. For each, a function so named gives the address.

    An export's parameter that is named as a block is that record, and with `_at` its address. The
    rest are the caller's to give. `linked` has each hook's rule, and the types of its arguments.
    """
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(TRIPLE).create_target_machine(
        features=FEATURES, reloc="static", codemodel="default"
    )
    with global_compiler_lock:
        cpu_target.target_context.refresh()
        interface = _Interface(blocks)
        for rule in exports:
            interface.export(rule)
        for hook, (rule, argument_types) in linked.items():
            interface.link(hook, rule, tuple(argument_types))
        whole = interface.with_its_rules()
    whole.triple, whole.data_layout = TRIPLE, str(machine.target_data)
    public = {*blocks, *(rule.__name__ for rule in exports)}
    for value in (*whole.functions, *whole.global_variables):
        if not (value.is_declaration or value.name in public):
            value.linkage = "internal"
    lowering.optimise(whole, machine)
    return machine.emit_object(whole)


class _Interface:
    """The module's own functions, which call its rules by numba's convention."""

    def __init__(self, blocks: Mapping[str, Any]) -> None:
        self.context = cpu_target.target_context
        self.module = self.context.create_module("interface")
        self.rules: list[lowering.Lowered] = []
        self.blocks: dict[str, tuple[Any, Any]] = {}  # each one's type and place
        for name, record in blocks.items():
            self._add_block(name, record)

    def _add_block(self, name: str, record: Any) -> None:
        content, kind = bytearray(record), numba.from_dtype(type(record).dtype)
        whole = ir.ArrayType(BYTE, len(content))
        block = ir.GlobalVariable(self.module, whole, f"{name}.block")
        block.initializer, block.align = whole(content if any(content) else None), 8
        self.blocks[name] = kind, block.bitcast(self.context.get_value_type(kind))
        builder = self._function(name, SMALL, [])
        builder.ret(builder.ptrtoint(block, SMALL))

    def _function(self, name: str, result: Any, parameters: Sequence[Any]) -> Any:
        function = ir.Function(self.module, ir.FunctionType(result, parameters), name)
        return ir.IRBuilder(function.append_basic_block())

    def _declared(self, rule: Rule, argument_types: tuple[Any, ...]) -> tuple[Any, Any]:
        """A rule's function, and the type that it returns."""
        self.rules.append(lowered := lowering.lower(rule, argument_types))
        result, name = lowered.signature.return_type, lowered.description.mangled_name
        kind = self.context.call_conv.get_function_type(result, argument_types)
        return cgutils.get_or_insert_function(self.module, kind, name), result

    def link(self, hook: Rule, rule: Rule, argument_types: tuple[Any, ...]) -> None:
        function, _ = self._declared(rule, argument_types)
        slot = ir.GlobalVariable(self.module, function.type, symbol_of(hook, argument_types[0]))
        slot.initializer, slot.global_constant = function, True

    def export(self, rule: Rule) -> None:
        declared = inspect.signature(rule)
        wide = {key: each.annotation == "Word" for key, each in declared.parameters.items()}
        asked = [key for key in wide if key.removesuffix("_at") not in self.blocks]
        is_real = declared.return_annotation == "float"
        answer = ir.DoubleType() if is_real else SMALL
        builder = self._function(rule.__name__, answer, [(SMALL, LARGE)[wide[k]] for k in asked])
        given = dict(self.blocks)
        for key, (_, block) in self.blocks.items():
            given[f"{key}_at"] = types.int64, builder.ptrtoint(block, LARGE)
        for key, value in zip(asked, builder.function.args, strict=True):
            given[key] = types.uint64 if wide[key] else types.int64, builder.sext(value, LARGE)
        kinds, values = zip(*(given[key] for key in wide), strict=True)
        callee, result = self._declared(rule, kinds)
        status, value = self.context.call_conv.call_function(builder, callee, result, kinds, values)
        value = self.context.cast(builder, value, result, types.float64 if is_real else types.int32)
        builder.ret(builder.select(status.is_error, answer(FAILED), value))

    def with_its_rules(self) -> Any:
        whole = llvm.parse_assembly(cgutils.normalize_ir_text(str(self.module)))
        for helper in lowering.gather(whole, (lowered.code for lowered in self.rules)):
            whole.link_in(helper._get_module_for_linking(), preserve=True)
        return whole
