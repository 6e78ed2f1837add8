"""Which of a ruleset's code is compiled when. Nothing is, until a row needs it."""

from __future__ import annotations

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from starfray.core import hooks
from starfray.definition import Ruleset
from starfray.jit.cache import Kernel, load
from starfray.jit.calls import compiled_type, link, tuple_of, type_of
from starfray.runtime import loops

log = logging.getLogger("starfray")
NUMBER, STREAM = type_of(0), type_of(np.uint64(0))
STEP_HOOKS = hooks.observe, hooks.offer_orders, hooks.perform

Loop = Callable[[tuple[Any, ...]], int]  # given `Rows`, a `Plan` and a number


def hooks_apart(ruleset: Ruleset) -> dict[Callable[..., Any], tuple[Callable[..., Any], list[Any]]]:
    """For each hook that is compiled by itself, its rule and the types of its arguments."""
    battle, view = compiled_type(ruleset.battle.dtype), compiled_type(ruleset.view.dtype)
    return {
        hook: (getattr(ruleset, hook.__name__), [battle, *others])
        for hook, others in (
            (hooks.perform, []),
            (hooks.offer_orders, []),
            (hooks.observe, [NUMBER, view]),
            (hooks.tactic, [NUMBER, STREAM]),
        )
    }


class Kernels:
    """A ruleset's compiled code, for loops whose arguments are of this type."""

    def __init__(self, ruleset: Ruleset, arguments: Any) -> None:
        self.ruleset, self.arguments, self.announced = ruleset, arguments, False
        self.hooks: dict[Callable[..., Any], Kernel] = {}
        for hook, (rule, kinds) in hooks_apart(ruleset).items():
            self.hooks[hook] = self._kernel(rule, tuple_of(kinds))
            link(hook, kinds[0], 0)

    @cache  # noqa: B019 (kernels live as long as the process)
    def loop(self, rule: Callable[..., int]) -> Loop:
        """The rest of what a step needs is compiled beside its loop."""
        kernel = self._kernel(rule, self.arguments)
        if rule is loops.work_on_rows:
            beside = partial(_compile_beside_the_step, self.ruleset, self.arguments)
            load([kernel, *self.beside_the_step()], self._announce, beside)
            for hook in STEP_HOOKS:
                self.link(hook)
        load([kernel], self._announce)
        return kernel.entry

    def beside_the_step(self) -> list[Kernel]:
        """The largest comes last, since the second process starts there."""
        apart = (self.hooks[hook] for hook in STEP_HOOKS)
        return [self._kernel(loops.find_illegal, self.arguments), *apart]

    @cache  # noqa: B019
    def link(self, hook: Callable[..., Any]) -> None:
        """Let the loops call one of the hooks that are compiled apart."""
        load([kernel := self.hooks[hook]], self._announce)
        link(hook, kernel.arguments[0], kernel.address)

    def _kernel(self, rule: Callable[..., Any], arguments: Any) -> Kernel:
        return Kernel(rule, arguments, self.ruleset.name, self.ruleset.compiled_sources)

    def _announce(self) -> None:
        if not self.announced:
            log.warning(
                "Compiling the %s rules. Later runs load them at once."
                if self.ruleset.compiled_sources.as_imported
                else "Compiling the %s rules as they were imported. They have been edited since.",
                self.ruleset.name,
            )
        self.announced = True


_KERNELS: dict[Ruleset, Kernels] = {}


def kernels_of(ruleset: Ruleset, arguments: tuple[Any, ...]) -> Kernels:
    if ruleset not in _KERNELS:
        _KERNELS[ruleset] = Kernels(ruleset, type_of(arguments))
    return _KERNELS[ruleset]


def _compile_beside_the_step(ruleset: Ruleset, arguments: Any) -> None:
    load(Kernels(ruleset, arguments).beside_the_step()[::-1], lambda: None)
