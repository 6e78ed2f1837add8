"""Rows of battles and the kernels that run them. Every public interface stands on this."""

from __future__ import annotations

import gc
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

import numba
import numpy as np
from numba.core import event

from starfray.core import loops
from starfray.core.compiler import compiling, kernel
from starfray.core.labels import Labels, labels_at
from starfray.core.loops import AGENDA_OFFSET, CACHE_LINE, Rows, Status
from starfray.core.names import tidy_key
from starfray.core.records import RECORD_OF, Record, flag, many
from starfray.core.resolver import Plan
from starfray.core.state import NAME_BYTES, BattleState
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, unknown, within
from starfray.table import TABLETOP

MAX_ROWS = 1 << 20
MAX_BYTES = 8 << 30  # of records and observations
MAX_THREADS = 256
PIECES_PER_THREAD = 8  # so that a thread that wakes late, or meets slow rows, takes fewer
MAX_SEED = (1 << 64) - 1
SCRIPTED = 0  # as a pilot: the first of a ruleset's tactics

log = logging.getLogger("starfray")
Loop = Callable[[Any, int, int], int]


class Engine:
    """`n` rows, each a battle with its status, observation and mask."""

    def __init__(self, ruleset: Ruleset, plan: Plan, n: int, threads: int = 1) -> None:
        self.ruleset, self.plan = ruleset, plan
        self.n = n = within("The number of rows", n, 1, MAX_ROWS)
        self.threads = min(within("threads", threads, 1, MAX_THREADS), n)
        row_bytes = ruleset.battle.dtype.itemsize + 8 * len(ruleset.fields)
        if n * row_bytes > MAX_BYTES:
            raise StarfrayError(
                f"A {ruleset.name} batch has at most {MAX_BYTES // row_bytes:,} rows."
            )
        self.battles = np.zeros(n, ruleset.battle.dtype)
        self.status = np.frombuffer(bytearray(Status.blank_bytes() * n), Status.dtype)
        self.actions = np.zeros(n, np.int64)
        self.obs = np.zeros((n, len(ruleset.fields)), np.float32)
        self.final_obs = np.zeros(self.obs.shape, np.float32)
        self.mask = np.zeros((n, len(ruleset.actions)), np.bool_)
        self.heard: list[np.ndarray] | None = None  # a list, to keep a lone row's events
        self.labels = _labels_in(plan)  # which last as long as some engine holds them
        self._bind()
        if len(plan.openings) > 1:
            self.status["setup"] = np.arange(n) % len(plan.openings)

    def _bind(self) -> None:
        self._compiled = compiling()
        views = self.obs.view(self.ruleset.view.dtype)[:, 0]
        arrays = self.battles, self.status, self.actions, views, self.obs, self.final_obs, self.mask
        flags = self.mask.view(_flags(self.mask.shape[1]).dtype)[:, 0]
        busy = _busy_lines(self.ruleset)
        rows, plan = Rows(*arrays, flags, self.ruleset.per_unit, busy), self.plan
        if not self._compiled:
            rows, plan = Rows(*map(_plain, rows)), Plan(*map(_plain, plan))
        self._rows, self._rows_and_plan = (rows,), (rows, plan)
        self._loops: dict[Loop, Loop] = {}
        self.first_battle: Any = self.ruleset.battle.over(self.battles)[0]
        self.first_status: Status = Status.over(self.status)[0]

    def __getstate__(self) -> dict[str, Any]:
        state = {
            key: value for key, value in vars(self).items() if not key.startswith(("_", "first_"))
        }
        return state | {"plan": tuple(self.plan)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, plan=Plan(*map(np.array, state["plan"])))
        self._bind()

    def seed(self, seed: int | None) -> None:
        """Give each row streams that depend on the seed and its number alone."""
        words = seed_words(seed, 2 * self.n)
        self.battles["dice"], self.status["luck"] = words[0::2], words[1::2]

    def step(self, faces: Sequence[int] = ()) -> None:
        """Have each row take the action, or the command, in `actions`."""
        if self.heard is None:
            self._run(loops.step_rows, self._rows_and_plan)
            return
        if self.actions[0] in (loops.BEGIN, loops.RESTART):
            self.heard.clear()
        with TABLETOP.seating(self.first_battle, faces):
            self._run(loops.step_rows, self._rows_and_plan)
        self.heard.append(TABLETOP.heard())

    def command(self, command: int, rows: Any = slice(None)) -> None:
        """Give these rows one of the commands in core/loops.py, and leave the others be."""
        self.actions[:] = loops.HOLD
        self.actions[rows] = command
        self.step()

    def choose(self, pilots: Any) -> np.ndarray:
        """The action that each row's pilot would take."""
        self.actions[:] = pilots
        if self.threads > 1 and self.actions.max() >= 0:
            self._run(loops.choose_rows, self._rows)
        else:  # with no tactic to run, choosing is quicker than waking a thread
            self._loop(loops.choose_rows, self._rows)(self._rows, 0, self.n)
        return self.actions.copy()

    def ask(self, pilot: int, rows: np.ndarray) -> np.ndarray:
        """What a pilot would do in these rows. Any actions that are waiting stay as they are."""
        waiting, pilots = self.actions.copy(), np.full(self.n, loops.CALLER)
        pilots[rows] = pilot
        chosen = self.choose(pilots)[rows]
        self.actions[:] = waiting
        return chosen

    def choose_again(self, row: int, pilot: int) -> int:
        """A pilot's action in a row that has had offers withdrawn. If it insists, a safe one."""
        self.actions[row] = pilot
        try:
            self._loop(loops.choose_rows, self._rows)(self._rows, row, row + 1)
        except RuntimeError:  # the tactic's choice is no longer legal
            if pilot == loops.SAFE:
                raise
            return self.choose_again(row, loops.SAFE)
        return int(self.actions[row])

    def peek(self, viewers: Any) -> np.ndarray:
        """Each row as the ship in this slot sees it or, for `-1 - side`, that side's flagship."""
        shown = self.obs.copy()
        self.actions[:] = viewers
        self._run(loops.observe_rows, self._rows)
        seen = self.obs.copy()
        self.obs[:] = shown
        return seen

    def guess(self, count: int) -> None:
        """Fill the first rows from their set-ups' positions, with hidden state drawn anew."""
        self._loop(loops.guess_rows, self._rows_and_plan)(self._rows_and_plan, 0, count)

    def first_illegal(self) -> int:
        """The first row whose mask forbids its action, or a negative number."""
        return self._loop(loops.find_illegal, self._rows)(self._rows, 0, self.n)

    def _loop(self, rule: Loop, arguments: Any) -> Loop:
        if rule not in self._loops:
            self._loops[rule] = _compile(rule, self.ruleset, arguments) if self._compiled else rule
        return self._loops[rule]

    def _run(self, rule: Loop, arguments: Any) -> None:
        loop = self._loops.get(rule) or self._loop(rule, arguments)
        if self.threads == 1:
            loop(arguments, 0, self.n)
            return
        size = -(-self.n // (self.threads * PIECES_PER_THREAD))
        starts = iter(range(0, self.n, size))

        def work() -> None:
            for start in starts:
                loop(arguments, start, min(start + size, self.n))

        pool = _workers(self.threads - 1, os.getpid())
        others = [pool.submit(work) for _ in range(1, self.threads)]
        try:
            work()
        finally:
            for other in others:
                other.result()


def seed_words(seed: int | None, count: int) -> np.ndarray:
    """The first `count` words of the seed's stream."""
    return np.random.PCG64(seed if seed is None else within("seed", seed, 0, MAX_SEED)).random_raw(
        count
    )


def pilot_names(ruleset: Ruleset) -> dict[str, int]:
    """The compiled pilots, by the names that captains and opponents are given."""
    tactics = {f"scripted:{tactic.key}": int(tactic) for tactic in ruleset.tactics}
    return {"random": loops.RANDOM, "scripted": SCRIPTED, **tactics}


def pilot_named(ruleset: Ruleset, name: str) -> int:
    """`random`, `scripted`, or a tactic with or without `scripted:` before it."""
    pilots, key = pilot_names(ruleset), tidy_key(name)
    for spelling in (key, f"scripted:{key}"):
        if spelling in pilots:
            return pilots[spelling]
    raise unknown("captain", name, pilots)


def _labels_in(plan: Plan) -> list[Labels | None]:
    if "names" not in plan.designs.dtype.names:
        return []
    keys = plan.designs["names"], plan.openings["ships"]["design"]["names"]
    return [labels_at(key) for key in {*keys[0].tolist(), *keys[1].ravel().tolist()} if key]


@cache
def _flags(count: int) -> Any:
    class Flags(Record):
        legal: list[bool] = many(flag(), count)

    return Flags


@cache
def _busy_lines(ruleset: Ruleset) -> np.ndarray:
    """A duel's working memory: the heads of the record and agenda, the terms, and two ships."""
    terms, ships = BattleState.dtype.itemsize, ruleset.battle.offset_of("ships")
    size, state = ruleset.unit.dtype.itemsize, ruleset.unit.offset_of("design")
    spans = [(0, AGENDA_OFFSET + CACHE_LINE), (terms, min(ships - terms, 4 * CACHE_LINE))]
    for ship in (ships, ships + size):
        figures = min(size - state - NAME_BYTES, 6 * CACHE_LINE)
        spans += [(ship, min(state, 6 * CACHE_LINE)), (ship + state + NAME_BYTES, figures)]
    busy = {at for start, length in spans for at in range(start, start + length)}
    # Rows do not begin on a line, so each run of bytes may reach into one line more.
    ends = {at for at in busy if at + 1 not in busy or at - 1 not in busy}
    return np.array(sorted(ends | {at for at in busy if at % CACHE_LINE == 0}))


def _plain(array: np.ndarray) -> Any:
    return RECORD_OF[array.dtype].over(array) if array.dtype.names else array


@cache
def _workers(count: int, process: int) -> ThreadPoolExecutor:
    """Threads do not survive a fork, so each process has its own."""
    return ThreadPoolExecutor(count, thread_name_prefix="starfray")


_KERNELS: dict[tuple[Loop, Ruleset], Loop] = {}


def _compile(rule: Loop, ruleset: Ruleset, arguments: Any) -> Loop:
    """The kernel's bare entry point, which spares each call numba's look at the arguments."""
    if (rule, ruleset) not in _KERNELS:
        digest, as_imported = ruleset.compiled_sources
        dispatcher = kernel(rule, f"{ruleset.name}_{digest}", cached=as_imported)
        notice = _Notice(ruleset, rule is loops.step_rows)
        with event.install_listener("numba:compile", notice), _without_collecting():
            entry = dispatcher.compile((numba.typeof(arguments), numba.int64, numba.int64))
        _KERNELS[rule, ruleset] = entry
        _DISPATCHERS.append(dispatcher)
    return _KERNELS[rule, ruleset]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """numba keeps most of what it makes, so looking for garbage only slows it."""
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


_DISPATCHERS: list[Any] = []  # they own the kernels' code


class _Notice(event.Listener):
    """Says, once, why the first step is taking so long."""

    def __init__(self, ruleset: Ruleset, due: bool) -> None:
        self.ruleset, self.due = ruleset, due

    def on_start(self, event: Any) -> None:
        if self.due:
            log.warning(
                "Compiling the %s rules. Later runs load them at once."
                if self.ruleset.compiled_sources.as_imported
                else "Compiling the %s rules as they were imported. They have been edited since.",
                self.ruleset.name,
            )
        self.due = False

    def on_end(self, event: Any) -> None:
        pass
