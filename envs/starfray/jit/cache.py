"""Kernels: the compiled loops, kept in memory and on disk."""

from __future__ import annotations

import gc
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from starfray.jit.sources import Sources

Loop = Callable[[Any, int, int], int]  # given its arrays, its first row and the row to stop at

log = logging.getLogger("starfray")
_DISPATCHERS: dict[tuple[Loop, str, Sources], Any] = {}  # they own the kernels' code


def compiling() -> bool:
    """False when the rules are to run as plain Python."""
    return os.environ.get("STARFRAY_JIT") != "0" and not numba.config.DISABLE_JIT


def kernel(loop: Loop, arguments: Any, game: str, sources: Sources, announce: bool) -> Loop:
    """The compiled loop's bare entry point, which spares each call numba's look at the arguments.

    With `announce`, a user who has to wait for the compiler is told so.
    """
    with global_compiler_lock:  # the collector and the listeners belong to the whole process
        if (loop, game, sources) not in _DISPATCHERS:
            dispatcher, notice = _dispatcher(loop, game, sources), _Notice(game, sources, announce)
            with event.install_listener("numba:compile", notice), _without_collecting():
                dispatcher.compile((numba.typeof(arguments), numba.int64, numba.int64))
            _DISPATCHERS[loop, game, sources] = dispatcher
        (compiled,) = _DISPATCHERS[loop, game, sources].overloads.values()
    return compiled.entry_point


def _dispatcher(loop: Loop, game: str, sources: Sources) -> Any:
    """numba watches only the file that defines a cached function, so its name holds the digest."""

    def entry(arguments: tuple[Any, ...], first: int, last: int) -> Any:
        return loop(arguments, first, last)

    entry.__qualname__ = f"{loop.__name__}_{game}_{sources.digest}"
    try:
        return numba.njit(cache=sources.as_imported, nogil=True, _nrt=False)(entry)
    except RuntimeError:  # no folder for the cache is writable
        return numba.njit(nogil=True, _nrt=False)(entry)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """numba keeps most of what it makes, so looking for garbage only slows it."""
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


class _Notice(event.Listener):
    """Says, once, why the first step is taking so long."""

    def __init__(self, game: str, sources: Sources, due: bool) -> None:
        self.game, self.sources, self.due = game, sources, due

    def on_start(self, event: Any) -> None:
        if self.due:
            log.warning(
                "Compiling the %s rules. Later runs load them at once."
                if self.sources.as_imported
                else "Compiling the %s rules as they were imported. They have been edited since.",
                self.game,
            )
        self.due = False

    def on_end(self, event: Any) -> None:
        pass
