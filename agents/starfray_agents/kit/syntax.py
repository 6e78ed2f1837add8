"""One Python function as JavaScript. Operators become calls to js/kit/python.js, as `py`."""

from __future__ import annotations

import ast
import builtins
import inspect
import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from starfray.errors import StarfrayError

Definition = ast.FunctionDef | ast.Lambda
COMPREHENSIONS = ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp
OWN_METHODS = {*dir(str), *dir(bytes), *dir(list), *dir(dict), *dir(set)}
CONVERSIONS = {-1: "", ord("s"): "py.str", ord("r"): "py.repr"}


@cache
def _definitions(file: str) -> list[Definition]:
    tree = ast.parse(Path(file).read_bytes())
    return [node for node in ast.walk(tree) if isinstance(node, Definition)]


def _definition(function: FunctionType) -> Definition:
    """The innermost that holds all of its code, since lambdas may share a line."""
    code = function.__code__
    spans = [span for span in code.co_positions() if span[0] and span[3]]
    last = max((span[1] or 0, span[3] or 0) for span in spans)

    def holds(node: Definition) -> bool:
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        ends = (node.end_lineno or 0, node.end_col_offset or 0)
        names = _parameters(node)
        alike = getattr(node, "name", "<lambda>") == code.co_name
        return (
            alike
            and first == code.co_firstlineno
            and last <= ends
            and set(names) == set(code.co_varnames[: len(names)])
        )

    found = filter(holds, _definitions(code.co_filename))
    return min(found, key=lambda node: (node.end_lineno, node.end_col_offset))


def _parameters(node: Definition) -> list[str]:
    listed = *node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs, node.args.vararg
    return [each.arg for each in listed if each]


def _assigned(node: ast.AST) -> Iterator[str]:
    """The names that are local to this scope."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif isinstance(child, ast.FunctionDef | ast.ExceptHandler) and child.name:
            yield child.name
        if isinstance(child, COMPREHENSIONS):
            yield from (n.target.id for n in ast.walk(child) if isinstance(n, ast.NamedExpr))
        elif not isinstance(child, Definition):
            yield from _assigned(child)


class Translation(ast.NodeVisitor):
    """`refer` gives the JavaScript for any value from outside, and `note` hears of each attribute.

    Python's locals take a `$`, which keeps them clear of JavaScript's reserved words.
    """

    def __init__(
        self, function: FunctionType, refer: Callable[[Any], str], note: Callable[[str], None]
    ) -> None:
        self.function, self.refer, self.note = function, refer, note
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        self.outside = {
            **vars(builtins),
            **function.__globals__,
            **{name: cell.cell_contents for name, cell in cells},
        }
        self.local: frozenset[str] = frozenset()

    def text(self, name: str) -> str:
        declared = inspect.signature(self.function, follow_wrapped=False).parameters.values()
        defaults = {p.name: self.refer(p.default) for p in declared if p.default is not p.empty}
        return self._function(_definition(self.function), name, defaults)

    def generic_visit(self, node: ast.AST) -> str:
        place = f"{self.function.__qualname__}, line {getattr(node, 'lineno', '?')}"
        raise StarfrayError(f"A kit cannot hold `{ast.unparse(node)[:60]}`, in {place}.")

    def _all(self, nodes: Sequence[ast.AST], between: str = ", ") -> str:
        return between.join(map(self.visit, nodes))

    def _block(self, statements: Sequence[ast.stmt]) -> str:
        return "{\n  " + self._all(statements, "\n").replace("\n", "\n  ") + "\n}"

    def _test(self, node: ast.expr) -> str:
        return f"py.bool({self.visit(node)})"

    # Functions.

    def _function(self, node: Definition, name: str, defaults: dict[str, str]) -> str:
        if node.args.kwarg:
            return self.generic_visit(node)
        names, outer = _parameters(node), self.local
        own = [each for each in dict.fromkeys(_assigned(node)) if each not in names]
        self.local |= {*names, *own}
        listed = [f"${n} = {defaults[n]}" if n in defaults else f"${n}" for n in names]
        if node.args.vararg:
            listed[-1] = f"...{listed[-1]}"
        body = self._block([ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body)
        self.local = outer
        locals_ = f"\n  let {', '.join(f'${each}' for each in own)};" * bool(own)
        star = "*" * any(isinstance(inner, ast.Yield) for inner in ast.walk(node))
        return f"function{star} {name}({', '.join(listed)}) {{{locals_}{body[1:]}"

    def visit_Lambda(self, node: Definition) -> str:
        if node.args.defaults or node.args.kwonlyargs:
            return self.generic_visit(node)
        return f"({self._function(node, '', {})})"

    def visit_FunctionDef(self, node: ast.FunctionDef) -> str:
        if node.decorator_list:
            return self.generic_visit(node)
        return f"${node.name} = {self.visit_Lambda(node)};"

    def visit_Call(self, node: ast.Call) -> str:
        callee, given = self.visit(node.func), self._all(node.args)
        if not node.keywords:
            return f"{callee}({given})"
        named = self._table((k.arg and json.dumps(k.arg), k.value) for k in node.keywords)
        return f"py.call({callee}, [{given}], {named})"

    # Statements.

    def visit_Expr(self, node: ast.Expr) -> str:
        return "" if isinstance(node.value, ast.Constant) else f"({self.visit(node.value)});"

    def visit_Pass(self, node: ast.stmt) -> str:
        return ""

    def visit_Break(self, node: ast.stmt) -> str:
        return f"{ast.unparse(node)};"

    visit_Continue = visit_Break

    def visit_Return(self, node: ast.Return) -> str:
        return f"return {self.visit(node.value) if node.value else 'null'};"

    def visit_Assign(self, node: ast.Assign) -> str:
        return f"{self._all([*node.targets, node.value], ' = ')};"

    def visit_AnnAssign(self, node: ast.AnnAssign) -> str:
        return f"{self._all([node.target, node.value], ' = ')};" if node.value else ""

    def visit_AugAssign(self, node: ast.AugAssign) -> str:
        result = ast.BinOp(node.target, node.op, node.value)
        return f"{self._all([node.target, result], ' = ')};"

    def visit_If(self, node: ast.If) -> str:
        otherwise = f" else {self._block(node.orelse)}" if node.orelse else ""
        return f"if ({self._test(node.test)}) {self._block(node.body)}{otherwise}"

    def visit_For(self, node: ast.For) -> str:
        head = f"for ({self.visit(node.target)} of {self.visit(node.iter)})"
        return self.generic_visit(node) if node.orelse else f"{head} {self._block(node.body)}"

    def visit_While(self, node: ast.While) -> str:
        head = f"while ({self._test(node.test)})"
        return self.generic_visit(node) if node.orelse else f"{head} {self._block(node.body)}"

    def visit_Raise(self, node: ast.Raise) -> str:
        return f"throw {self.visit(node.exc) if node.exc else 'error'};"

    def visit_Try(self, node: ast.Try) -> str:
        parts: list[ast.AST] = [*node.handlers, *node.orelse, *node.finalbody]
        handler, *others = parts
        if others or not (isinstance(handler, ast.ExceptHandler) and handler.type):
            return self.generic_visit(node)
        caught = f"if (!py.isinstance(error, {self.visit(handler.type)})) throw error;"
        named = f" ${handler.name} = error;" * bool(handler.name)
        rescue = self._block(handler.body)[1:]
        return f"try {self._block(node.body)} catch (error) {{ {caught}{named}{rescue}"

    # Names and their parts.

    def _known(self, node: ast.expr) -> list[Any]:
        """The value, if it is a name from outside or is reached through modules and classes."""
        if isinstance(node, ast.Name) and node.id not in self.local:
            return [self.outside[node.id]]
        owners = self._known(node.value) if isinstance(node, ast.Attribute) else []
        fixed = (owner for owner in owners if isinstance(owner, ModuleType | type))
        return [getattr(owner, node.attr) for owner in fixed]  # type: ignore[attr-defined]

    def visit_Name(self, node: ast.Name) -> str:
        return f"${node.id}" if node.id in self.local else self.refer(*self._known(node))

    def visit_Attribute(self, node: ast.Attribute) -> str:
        if known := self._known(node):
            return self.refer(*known)
        self.note(node.attr)
        if node.attr in OWN_METHODS and isinstance(node.ctx, ast.Load):
            return f'py.attribute({self.visit(node.value)}, "{node.attr}")'
        return f"{self.visit(node.value)}.{node.attr}"

    def visit_Subscript(self, node: ast.Subscript) -> str:
        both = self._all([node.value, node.slice])
        return f"py.item({both})" if isinstance(node.ctx, ast.Load) else f"py.place({both}).value"

    def visit_Slice(self, node: ast.Slice) -> str:
        ends = (end or ast.Constant(None) for end in (node.lower, node.upper, node.step))
        return f"new py.Slice({self._all(list(ends))})"

    # Operators.

    def visit_BinOp(self, node: ast.BinOp) -> str:
        return f"py.{type(node.op).__name__}({self._all([node.left, node.right])})"

    def visit_UnaryOp(self, node: ast.UnaryOp) -> str:
        return f"py.{type(node.op).__name__}({self.visit(node.operand)})"

    def visit_BoolOp(self, node: ast.BoolOp) -> str:
        return f"py.{type(node.op).__name__}({self._all(node.values, ', () => ')})"

    def visit_Compare(self, node: ast.Compare) -> str:
        sides = [node.left, *node.comparators]
        links = zip(node.ops, sides, sides[1:], strict=False)
        tests = (f"py.{type(op).__name__}({self._all([one, other])})" for op, one, other in links)
        return f"({' && '.join(tests)})"

    def visit_IfExp(self, node: ast.IfExp) -> str:
        return f"({self._test(node.test)} ? {self._all([node.body, node.orelse], ' : ')})"

    def visit_NamedExpr(self, node: ast.NamedExpr) -> str:
        return f"({self._all([node.target, node.value], ' = ')})"

    def visit_Yield(self, node: ast.Yield) -> str:
        return f"yield {self.visit(node.value or ast.Constant(None))}"

    # Literals.

    def visit_Constant(self, node: ast.Constant) -> str:
        return self.refer(node.value)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> str:
        return f'[{self._all(node.values)}].join("")'

    def visit_FormattedValue(self, node: ast.FormattedValue) -> str:
        style = self.visit(node.format_spec or ast.Constant(""))
        return f"py.format({CONVERSIONS[node.conversion]}({self.visit(node.value)}), {style})"

    def visit_Starred(self, node: ast.Starred) -> str:
        return f"...{self.visit(node.value)}"

    def visit_List(self, node: ast.List | ast.Tuple) -> str:
        early = any(isinstance(each, ast.Starred) for each in node.elts[:-1])
        if early and isinstance(node.ctx, ast.Store):
            return self.generic_visit(node)
        return f"[{self._all(node.elts)}]"

    visit_Tuple = visit_List

    def visit_Set(self, node: ast.Set) -> str:
        return f"py.set([{self._all(node.elts)}])"

    def _table(self, pairs: Iterator[tuple[str | None, ast.expr]]) -> str:
        """With no key, the value is a table to be spread."""
        shown = ((key, self.visit(value)) for key, value in pairs)
        items = (f"[{key}, {value}]" if key else f"...{value}.items()" for key, value in shown)
        return f"py.dict([{', '.join(items)}])"

    def visit_Dict(self, node: ast.Dict) -> str:
        keys = (self.visit(key) if key else None for key in node.keys)
        return self._table(zip(keys, node.values, strict=True))

    def _comprehension(self, loops: Sequence[ast.comprehension], item: ast.expr) -> str:
        """As in Python, the first loop's source is read at once, and in the outer scope."""
        outer, first = self.local, self.visit(loops[0].iter)
        own = dict.fromkeys(name for loop in loops for name in _assigned(ast.Expr(loop.target)))
        self.local |= set(own)
        steps = [f"let {', '.join(f'${name}' for name in own)};"]
        for loop in loops:
            source = "first" if loop is loops[0] else self.visit(loop.iter)
            steps.append(f"for ({self.visit(loop.target)} of {source})")
            steps += [f"if ({self._test(test)})" for test in loop.ifs]
        steps.append(f"yield {self.visit(item)};")
        self.local = outer
        return f"(function* (first) {{ {' '.join(steps)} }})({first})"

    def visit_GeneratorExp(self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp) -> str:
        return self._comprehension(node.generators, node.elt)

    def visit_ListComp(self, node: ast.ListComp) -> str:
        return f"[...{self.visit_GeneratorExp(node)}]"

    def visit_SetComp(self, node: ast.SetComp) -> str:
        return f"py.set({self.visit_GeneratorExp(node)})"

    def visit_DictComp(self, node: ast.DictComp) -> str:
        pair = ast.Tuple([node.key, node.value], ast.Load())
        return f"py.dict({self._comprehension(node.generators, pair)})"
