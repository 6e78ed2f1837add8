"""Kernels: compiled rules, kept in memory and on disk."""

from __future__ import annotations

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from starfray.jit.sources import Sources

# What the second process runs. It finds modules where the first does, and then reads its job.
HELP = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
pickle.load(sys.stdin.buffer)()
"""

_DISPATCHERS: dict[Kernel, Any] = {}  # they own the code


def compiling() -> bool:
    """False when the rules are to run as plain Python."""
    return os.environ.get("STARFRAY_JIT") != "0" and not numba.config.DISABLE_JIT


@dataclass(frozen=True)
class Kernel:
    """A rule and all that it calls, compiled for a tuple of arguments of one type."""

    rule: Callable[..., Any]
    arguments: Any
    game: str
    sources: Sources

    @property
    def compiled(self) -> Any:
        (result,) = _DISPATCHERS[self].overloads.values()
        return result

    @property
    def entry(self) -> Callable[[tuple[Any, ...]], Any]:
        """The bare entry point, which spares each call numba's look at the arguments."""
        return self.compiled.entry_point

    @property
    def address(self) -> int:
        """For other kernels to call it by."""
        return self.compiled.library.get_pointer_to_function(self.compiled.fndesc.llvm_func_name)

    def dispatcher(self) -> Any:
        """numba watches only the file of a cached function, so its name holds the digest."""

        def entry(arguments: tuple[Any, ...]) -> Any:
            return rule(*arguments)

        rule = self.rule
        entry.__qualname__ = f"{rule.__name__}_{self.game}_{self.sources.digest}"
        options = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True}
        try:
            return numba.njit(cache=self.sources.as_imported, **options)(entry)
        except RuntimeError:  # no folder for the cache is writable
            return numba.njit(**options)(entry)


def load(
    kernels: Sequence[Kernel],
    notify: Callable[[], None],
    help_with: Callable[[], object] | None = None,
) -> None:
    """Have each kernel ready, from the cache or else by compiling it, which `notify` is told of.

    Once one must be compiled, a second process calls `help_with`, which should put them into the
    cache from the last to the first. The two meet in the middle.
    """
    # The collector and the listeners belong to the whole process, so one thread has them at a time.
    with global_compiler_lock, _without_collecting(), ExitStack() as helping:
        wanted = [kernel for kernel in kernels if kernel not in _DISPATCHERS]
        listener = _OnCompiling(notify, helping, help_with)
        for kernel in wanted:
            dispatcher = kernel.dispatcher()
            if kernel is wanted[-1] or not dispatcher.stats.cache_path:
                listener.job = None
                helping.close()
            with event.install_listener("numba:compile", listener):
                dispatcher.compile((kernel.arguments,))
            _DISPATCHERS[kernel] = dispatcher


@contextmanager
def _without_collecting() -> Iterator[None]:
    """numba keeps most of what it makes, so looking for garbage only slows it."""
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@contextmanager
def _in_second_process(job: Callable[[], object]) -> Iterator[None]:
    """If it fails, nothing is lost but its help."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    try:
        message = pickle.dumps(sys.path) + pickle.dumps(job)
        process = subprocess.Popen([sys.executable, "-c", HELP], **pipes)  # type: ignore[call-overload]
    except (OSError, pickle.PicklingError):
        yield
        return
    with process:
        with suppress(OSError):
            process.stdin.write(message)
            process.stdin.flush()
        try:
            yield
        except BaseException:
            process.kill()
            raise


class _OnCompiling(event.Listener):
    def __init__(
        self, notify: Callable[[], None], helping: ExitStack, job: Callable[[], object] | None
    ) -> None:
        self.tell, self.helping, self.job = notify, helping, job

    def on_start(self, event: Any) -> None:
        self.tell()
        if self.job and (os.cpu_count() or 1) > 1 and not getattr(sys, "frozen", False):
            self.helping.enter_context(_in_second_process(self.job))
        self.job = None

    def on_end(self, event: Any) -> None:
        pass
