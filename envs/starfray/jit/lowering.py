"""The numba pipeline for rules.

Left to itself, numba optimises each function together with all that it calls, so a rulebook's deep
call graph is optimised many times over. Here each rule is only typed and lowered, and a kernel
gathers the rules that it reaches into one module, which LLVM optimises once.
"""

from __future__ import annotations

import copy
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils, compiler, lowering, typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target
from numba.np import arrayobj

# In basic blocks. Bounds checks make a small rule look larger to LLVM than it runs.
SMALL_RULE = 30


class _StrictIndexing(lowering.Lower):
    """Checks each index with one unsigned comparison, so NOBODY is an error and not the last."""

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, sig: Any) -> Any:
        if not self._is_simple(array, index):
            return super().lower_getitem(result, expression, array, index, sig)
        kind, place = self.typeof(array.name), self._place(array, index)
        item = arrayobj.load_item(self.context, self.builder, kind, place)
        return self.context.cast(self.builder, item, kind.dtype, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, sig: Any) -> Any:
        if not self._is_simple(array, index):
            return super().lower_setitem(array, index, value, sig)
        kind = self.typeof(array.name)
        item = self._cast_var(value, kind.dtype)
        arrayobj.store_item(self.context, self.builder, kind, item, self._place(array, index))

    def _is_simple(self, array: Any, index: Any) -> bool:
        kind = self.typeof(array.name)
        is_row = isinstance(kind, types.Array) and kind.ndim == 1 and kind.layout == "C"
        return is_row and isinstance(self.typeof(index.name), types.Integer)

    def _place(self, array: Any, index: Any) -> Any:
        context, builder, kind = self.context, self.builder, self.typeof(array.name)
        row = context.make_array(kind)(context, builder, self.loadvar(array.name))
        position = self._cast_var(index, types.intp)
        length = position.type(kind.shape[0]) if isinstance(kind, types.NestedArray) else row.nitems
        in_range = builder.append_basic_block()
        fits = builder.icmp_unsigned("<", position, length)
        builder.cbranch(fits, in_range, self._out_of_range).set_weights([1000, 1])
        builder.position_at_end(in_range)
        return builder.gep(row.data, [position], inbounds=True)

    @cached_property
    def _out_of_range(self) -> Any:
        block = self.builder.append_basic_block()
        with self.builder.goto_block(block):
            message = f"index out of range in the rule {self.fndesc.qualname}"
            self.context.call_conv.return_user_exc(self.builder, IndexError, (message,))
        return block

    def delvar(self, name: str) -> None:
        """A rule owns no memory, so there is nothing to release."""


@register_pass(mutates_CFG=True, analysis_only=False)
class _StrictLowering(typed_passes.BaseNativeLowering):
    _name = "starfray_lowering"
    lowering_class = _StrictIndexing


class _Pipeline(compiler.CompilerBase):
    """The passes that scalar code needs."""

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("starfray")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.RewriteDynamicRaises,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.InlineOverloads,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            _StrictLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(step)
        passes.finalize()
        return [passes]


class _Lowered(JITCodeLibrary):
    """One rule's unoptimised code, with the rules and numba's own libraries that it calls."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.calls: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self.module = module

    def add_linking_library(self, library: Any) -> None:
        self.calls.append(library)

    def _parse(self) -> Any:
        return llvm.parse_assembly(cgutils.normalize_ir_text(str(self.module)))

    @cached_property
    def _as_callee(self) -> Any:
        """Marked before it is parsed: after that, an older llvmlite marks the result instead."""
        for function in self.module.functions:
            if 0 < len(function.blocks) < SMALL_RULE:
                function.attributes.add("alwaysinline")
        return self._parse()

    def link_into(self, library: Any, entry: str, new_name: str) -> None:
        whole = self._parse()
        reached = [self]
        for lowered in reached:
            for callee in lowered.calls:
                if not isinstance(callee, _Lowered):
                    library.add_linking_library(callee)
                elif callee not in reached:
                    reached.append(callee)
                    whole.link_in(callee._as_callee, preserve=True)
        for function in whole.functions:
            if function.name == entry:
                function.name = new_name
            elif not function.is_declaration:
                function.linkage = "internal"  # frees LLVM to inline it or drop it
        library.add_llvm_module(whole)


@cache
def lower(function: Callable[..., Any], argument_types: tuple[Any, ...]) -> Any:
    """numba's result of typing and lowering one rule."""
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.boundscheck = True
    flags.error_model = "numpy"
    contexts = cpu_target.typing_context, cpu_target.target_context
    pipeline = _Pipeline(*contexts, _Lowered(function.__name__), argument_types, None, flags, {})
    try:
        return pipeline.compile_extra(function)
    except NumbaError as error:  # which each caller in turn would try again, and bury deeper
        raise TypeError(f"The rule {function.__name__} does not compile: {error}") from None


def call(context: Any, builder: Any, lowered: Any, signature: Any, values: Any) -> Any:
    """Write a call to a lowered rule, from another rule or from a kernel."""
    caller, callee = context.active_code_library, lowered.fndesc
    if isinstance(caller, _Lowered):
        caller.add_linking_library(lowered.library)
    else:
        # Kernels cached by different processes must not define the same symbol.
        callee = copy.copy(callee)
        callee.mangled_name = f"rules.{builder.function.name}"
        lowered.library.link_into(caller, lowered.fndesc.mangled_name, callee.mangled_name)
    return context.call_internal(builder, callee, signature, values)
