"""The numba pipeline for rules.

Left to itself, numba optimises each function together with all that it calls, so a rulebook's deep
call graph is optimised many times over. Here each rule is only typed and lowered, and a kernel
gathers the rules that it reaches into one module, which LLVM optimises once.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from numba.core import (
    cgutils,
    compiler,
    funcdesc,
    ssa,
    targetconfig,
    typed_passes,
    typing,
)
from numba.core.codegen import JITCodeLibrary
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target
from numba.core.rewrites import rewrite_registry

from starfray.jit.statements import Statements

# In unoptimised instructions, with those of the small rules that it calls. Bounds checks make such
# a rule look larger to LLVM than it runs.
SMALL_RULE = 1200


class _Code(JITCodeLibrary):
    """One rule's unoptimised code, with the rules and numba's own libraries that it calls."""

    def __init__(self, name: str, rare: bool) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.calls: list[Any] = []
        self.rare = rare

    def add_ir_module(self, module: Any) -> None:
        self.module = module

    def add_linking_library(self, library: Any) -> None:
        self.calls.append(library)

    def _parse(self) -> Any:
        return llvm.parse_assembly(cgutils.normalize_ir_text(str(self.module)))

    @cached_property
    def _as_callee(self) -> Any:
        """Marked before it is parsed: after that, an older llvmlite marks the result instead."""
        marks = ("cold", "noinline") if self.rare else ("alwaysinline",) * bool(self._inlined_size)
        for function in self.module.functions:
            for mark in marks if function.blocks else ():
                function.attributes.add(mark)
        return self._parse()

    @cached_property
    def _inlined_size(self) -> int:
        """0 if it is not small."""
        blocks = (block for function in self.module.functions for block in function.blocks)
        size = sum(len(block.instructions) for block in blocks)
        size += sum(callee._inlined_size for callee in self.calls if isinstance(callee, _Code))
        return size if size < SMALL_RULE and not self.rare else 0

    def link_into(self, library: Any, entry: str, new_name: str) -> None:
        whole = self._parse()
        for helper in gather(whole, self.calls):
            library.add_linking_library(helper)
        for function in whole.functions:
            if function.name == entry:
                function.name = new_name
            elif not function.is_declaration:
                function.linkage = "internal"  # frees LLVM to inline it or drop it
        library._final_module.link_in(whole)
        library._optimize_final_module = lambda: optimise(
            library._final_module, library.codegen._tm
        )


def gather(module: Any, callees: Iterable[Any]) -> list[Any]:
    """Link in these rules and all that they reach. Returns numba's libraries that they call."""
    reached = list(dict.fromkeys(callees))
    for code in reached:
        if isinstance(code, _Code):
            module.link_in(code._as_callee, preserve=True)
            reached += [callee for callee in dict.fromkeys(code.calls) if callee not in reached]
    return [library for library in reached if not isinstance(library, _Code)]


def optimise(module: Any, machine: Any) -> None:
    """Once, where numba would three times. Rules' loops are too short to vectorise."""
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = options.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)


class Lowered(NamedTuple):
    signature: Any
    description: Any  # numba's, which holds its name
    code: _Code


@cache
def _typing_context() -> Any:
    """numba's own, but it remembers how it typed each call, since most rules make the same few."""
    original, context = cpu_target.typing_context, copy.copy(cpu_target.typing_context)

    @cache
    def remembered(function: Any, arguments: Any, keywords: Any) -> Any:
        return original.resolve_function_type(function, arguments, dict(keywords))

    context.resolve_function_type = lambda function, arguments, keywords: remembered(
        function, tuple(arguments), tuple(dict(keywords or {}).items())
    )
    return context


@cache
def lower(function: Callable[..., Any], argument_types: tuple[Any, ...]) -> Lowered:
    flags = compiler.Flags()
    flags.nrt, flags.boundscheck, flags.error_model = False, True, "numpy"
    target = compiler._make_subtarget(cpu_target.target_context, flags)
    try:
        with targetconfig.ConfigStack().enter(flags):
            body = _read(function)
            typed = typed_passes.type_inference_stage(
                _typing_context(), target, body, argument_types, None
            )
            return _write(target, _without_phis(body, typed), typed, argument_types)
    except NumbaError as error:  # which each caller in turn would try again, and bury deeper
        raise TypeError(f"The rule {function.__name__} does not compile: {error}") from None


def _read(function: Callable[..., Any]) -> Any:
    """numba's form of the function, in which each variable is assigned once."""
    state = compiler.StateDict(
        func_ir=compiler.run_frontend(function), typemap=None, calltypes=None
    )
    rewrite_registry.apply("before-inference", state)
    return ssa.reconstruct_ssa(state.func_ir)


def _without_phis(body: Any, typed: Any) -> Any:
    state = compiler.StateDict(func_ir=body, typemap=typed.typemap, calltypes=typed.calltypes)
    typed_passes.PreLowerStripPhis().run_pass(state)
    return state.func_ir


def _write(target: Any, body: Any, typed: Any, argument_types: tuple[Any, ...]) -> Lowered:
    description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        body, typed.typemap, typed.return_type, typed.calltypes, target.mangler, False, False, ()
    )
    code = _Code(description.qualname, hasattr(body.func_id.func, "rare"))
    with target.push_code_library(code):
        Statements(target, code, description, body, metadata={}).lower()
    return Lowered(typing.signature(typed.return_type, *argument_types), description, code)


def call(context: Any, builder: Any, lowered: Lowered, signature: Any, values: Any) -> Any:
    """Write a call to a lowered rule, from another rule or from a kernel."""
    caller, callee = context.active_code_library, lowered.description
    if isinstance(caller, _Code):
        caller.add_linking_library(lowered.code)
    else:
        # Kernels cached by different processes must not define the same symbol.
        callee = copy.copy(callee)
        callee.mangled_name = f"rules.{builder.function.name}"
        lowered.code.link_into(caller, lowered.description.mangled_name, callee.mangled_name)
    return context.call_internal(builder, callee, signature, values)
