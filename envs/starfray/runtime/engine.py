"""Rows of battles and the loops that run them. Every public interface stands on this."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from numbers import Real
from typing import Any, Self

import numpy as np

from starfray.core import hooks
from starfray.core.labels import Labels, labels_at
from starfray.core.names import NOBODY
from starfray.core.records import Field, Record, flag, many, part
from starfray.core.resolver import Plan
from starfray.core.state import MAX_ACTIONS
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, within
from starfray.jit.cache import compiling
from starfray.jit.machine import RECORD_OF
from starfray.runtime import loops
from starfray.runtime.dictation import RECORDER
from starfray.runtime.kernels import Loop, kernels_of
from starfray.runtime.loops import (
    ALONE,
    CACHE_LINE,
    Command,
    Job,
    Rows,
    Share,
    Status,
)
from starfray.runtime.pilots import Pilot
from starfray.runtime.seeds import branches, generator_for, words_from
from starfray.runtime.setups import Setup, plan_from, plan_of
from starfray.runtime.threads import Team

MAX_ROWS = 1 << 20
MAX_BYTES = 8 << 30  # of records and observations
MAX_THREADS = 256
MAX_SHAPING = 100
ALL = slice(None)

Index = Any  # of rows, as numpy takes it


class Engine:
    """`n` rows, each a battle. Its public arrays are for reading, and each step overwrites them.

    Where a method takes `rows`, it leaves the others as they are. With `restarts`, a row whose
    battle ends begins another in the same step.
    """

    records: np.ndarray  # the battles themselves
    # Each row's waiting decision, if it is `waiting`.
    waiting: np.ndarray
    obs: np.ndarray
    mask: np.ndarray
    side: np.ndarray
    ship: np.ndarray
    station: np.ndarray
    # What the row's last step came to.
    reward: np.ndarray
    decisions: np.ndarray
    done: np.ndarray
    ending: np.ndarray
    winner: np.ndarray
    rounds: np.ndarray
    final_obs: np.ndarray

    def __init__(
        self, ruleset: Ruleset, plan: Plan, n: int, threads: int = 1, restarts: bool = False
    ) -> None:
        self.ruleset, self._plan = ruleset, plan
        self.n = n = within("The number of rows", n, 1, MAX_ROWS)
        self.threads = min(within("threads", threads, 1, MAX_THREADS), n)
        row_bytes = ruleset.battle.dtype.itemsize + 8 * len(ruleset.fields)
        if n * row_bytes > MAX_BYTES:
            raise StarfrayError(
                f"A {ruleset.name} batch has at most {MAX_BYTES // row_bytes:,} rows."
            )
        self._battles = np.zeros(n, ruleset.battle.dtype)
        self._status = np.frombuffer(bytearray(Status.blank_bytes() * n), Status.dtype)
        self._status["restarts"] = restarts
        self.obs = np.zeros((n, len(ruleset.fields)), np.float32)
        self.final_obs = np.zeros(self.obs.shape, np.float32)
        self.mask = np.zeros((n, len(ruleset.actions)), np.bool_)
        self.event_log: list[np.ndarray] | None = None  # a list, to keep a lone row's events
        self._labels = _labels_in(plan)  # which last as long as some engine holds them
        self._bind()
        self.set_setups(np.arange(n) % len(plan.openings))

    @classmethod
    def of(cls, setups: Sequence[Setup], n: int, threads: int = 1, restarts: bool = False) -> Self:
        """The rows take these set-ups in turn."""
        return cls(setups[0].ruleset, plan_of(setups), n, threads, restarts)

    @classmethod
    def at(
        cls, ruleset: Ruleset, records: np.ndarray, n: int, threads: int = 1, restarts: bool = False
    ) -> Self:
        """Its set-ups are these positions, which the resolver itself must have written."""
        return cls(ruleset, plan_from(ruleset, records), n, threads, restarts)

    def _bind(self) -> None:
        """Make everything that is only another view of the arrays."""
        self._actions, share = np.zeros(self.n, np.int64), np.zeros(1, Share.dtype)
        views, final = (a.view(self.ruleset.view.dtype)[:, 0] for a in (self.obs, self.final_obs))
        flags = self.mask.view(_flags(self.mask.shape[1]).dtype)[:, 0]
        state = self._battles, self._status, self._actions
        shown = views, self.obs, final, self.mask, flags
        rows = Rows(*state, *shown, self.ruleset.per_unit, share, _busy_lines(self.ruleset))
        self._arrays, self._kernels, self._team = (rows, self._plan), None, None
        self._share = Share.over(share)[0]
        if compiling():
            self._kernels = kernels_of(self.ruleset, (*self._arrays, 0))
            if self.threads > 1:
                self._team = Team(self._share, self.threads - 1)
        else:
            self._arrays = Rows(*map(_plain, rows)), Plan(*map(_plain, self._plan))
        self._loops: dict[Callable[..., int], Loop] = {}
        self._expect(self._status["pilot"])
        self._commands, self._asked = self._status["command"], self._status["asked"]
        self.records = self._battles.view()
        self.records.flags.writeable = False
        vars(self).update({key: self._status[key] for key in loops.REPORTED})
        # The first row as plain Python, which is much quicker to read one field from.
        self.first_battle: Any = self.ruleset.battle.over(self._battles)[0]
        self.first_status: Status = Status.over(self._status)[0]

    def __getstate__(self) -> dict[str, Any]:
        own = "ruleset n threads obs final_obs mask event_log _battles _status _labels".split()  # noqa: SIM905
        return {key: vars(self)[key] for key in own} | {"_plan": tuple(self._plan)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _plan=Plan(*map(np.array, state["_plan"])))
        self._bind()

    # Setting rows up.

    def seed(self, seed: int | None) -> None:
        """Give each row streams that depend on the seed and its number alone."""
        words = words_from(generator_for(seed), 2 * self.n)
        self.set_streams(words[0::2], words[1::2])

    def set_streams(self, dice: Any, randomness: Any, rows: Index = ALL) -> None:
        """Pilots draw on `randomness`, so that asking one never changes the dice."""
        self._battles["dice"][rows], self._status["randomness"][rows] = dice, randomness
        self._status["drawn"][rows] = NOBODY

    def set_setups(self, numbers: Any, rows: Index = ALL) -> None:
        """The set-up from which each row's next battle starts."""
        self._status["setup"][rows] = numbers

    def set_pilots(self, pilots: Any, rows: Index = ALL, sides: Any = ALL) -> None:
        """A side that has a pilot never waits: its decisions are made inside each step."""
        self._status["pilot"][rows, sides] = pilots
        self._expect(pilots)

    def set_watchers(self, sides: Any, rows: Index = ALL) -> None:
        """The side that is shown a battle's end. By default it is the ship that acted last."""
        self._status["watcher"][rows] = sides

    def set_shaping(self, shaping: float) -> None:
        """Each step also pays this multiple of the change in a side's lead in strength."""
        if not (isinstance(shaping, Real) and 0 <= float(shaping) <= MAX_SHAPING):
            raise StarfrayError(
                f"shaping must be a number from 0 to {MAX_SHAPING}, not {shaping!r}."
            )
        self.set_each_shaping(shaping)

    def set_each_shaping(self, shaping: Any) -> None:
        self._status["shaping"] = shaping

    # Playing. `faces` dictates the dice of a lone row that keeps an event log.

    def begin(self, faces: Sequence[int] = ()) -> None:
        """Start one battle in each row, which its pilots may play to the end."""
        self._command(Command.BEGIN, ALL, faces)

    def restart(self, rows: Index = ALL) -> None:
        """Start battles until each row has one that is waiting."""
        self._command(Command.RESTART, rows)

    def step(self, actions: Any, rows: Index = ALL, faces: Sequence[int] = ()) -> None:
        """Take these actions, which must be legal, and play on until the rows wait again."""
        self._actions[rows] = actions
        if rows is ALL:
            self._play(faces)
        else:
            self._command(Command.ACT, rows, faces)

    def abandon(self, rows: Index) -> None:
        """Count these battles as done, though they have no result."""
        self._status["done"][rows] = True

    def guess(self, count: int) -> None:
        """Fill the first rows from their positions, with what the decider cannot know redrawn."""
        self._run(loops.guess_rows, count)

    # Asking.

    def choose(self, pilots: Any, rows: Index = ALL, randomness: Any = None) -> np.ndarray:
        """What these pilots would do, drawing on the rows' own randomness unless it is given."""
        if randomness is not None:
            own = self._status["randomness"].copy()
            self._status["randomness"][rows], self._status["drawn"] = randomness, NOBODY
            chosen = self.choose(pilots, rows)
            self._status["randomness"] = own
            return chosen
        if rows is not ALL:
            self._asked[:] = Pilot.CALLER
        self._asked[rows] = pilots
        # With no tactic to run, choosing is quicker than sharing it out.
        self._work(Job.CHOOSE, shared=self._expect(pilots))
        return self._actions[rows].copy()

    def draw(self, rows: Index = ALL) -> np.ndarray:
        """A word from each row's randomness. What it decides then follows from the row's seed."""
        streams = self._status["randomness"]
        words, streams[rows] = branches(streams[rows], 1), branches(streams[rows], 2)
        self._status["drawn"][rows] = NOBODY
        return words

    def first_illegal(self, actions: np.ndarray) -> int:
        """The first row whose mask forbids its action, or NOBODY."""
        self._actions[:] = actions
        return self._run(loops.find_illegal, self.n)

    def giving_up(self, rows: Index = ALL) -> np.ndarray:
        """A mask of the legal actions that throw the fight away."""
        words = np.ascontiguousarray(self._battles["giving_up"]["words"][rows])
        return np.unpackbits(words.view(np.uint8), 1, self.mask.shape[1], "little").view(bool)

    def ships_in_play(self) -> np.ndarray:
        return self._battles["ships"]["in_play"].sum(axis=1)

    @contextmanager
    def withholding(self, forbidden: np.ndarray, rows: np.ndarray) -> Iterator[None]:
        """Take a mask of actions off offer at these rows' decisions, for a while.

        They stay where the only other course is to give up. A tactic that still insists on one
        takes the safe action.
        """
        rows = rows[(self.mask[rows] & forbidden).any(axis=1)]
        rows = rows[(self.mask[rows] & ~forbidden & ~self.giving_up(rows)).any(axis=1)]
        bits = np.pad(forbidden, (0, MAX_ACTIONS - len(forbidden)))
        words = self._battles["legal"]["words"]
        offers, masks = words[rows], self.mask[rows]
        words[rows] &= ~np.packbits(bits, bitorder="little").view("<i8")
        self.mask[rows] &= ~forbidden
        self._battles["withheld"][rows], self._status["drawn"][rows] = True, NOBODY
        try:
            yield
        finally:
            words[rows], self.mask[rows], self._battles["withheld"][rows] = offers, masks, False

    def peek(self, slot: int) -> np.ndarray:
        """A lone row as the ship in this slot sees it."""
        shown, self.first_status.viewer = self.obs[0].copy(), slot
        self._work(Job.OBSERVE)
        seen, self.obs[0] = self.obs[0].copy(), shown
        return seen

    # Copying a row.

    def saved(self, row: int = 0) -> tuple[bytes, int]:
        """A row's record, and its pilots' randomness."""
        return self._battles[row].tobytes(), int(self._status["randomness"][row])

    def load(self, record: bytes, randomness: int) -> None:
        """Put what `saved` gave into a lone row."""
        self._battles.view(np.uint8)[:] = np.frombuffer(record, np.uint8)
        self.first_status.randomness = randomness
        log, self.event_log = self.event_log, None
        try:
            self._command(Command.LOOK, ALL)
        finally:
            self.event_log = log

    def load_rows(self, records: np.ndarray, actions: Any = None, dictations: Any = None) -> None:
        """Put these records' bytes into the first rows, and take any actions there.

        Each row's dice then come from one of `dictations`, which are silent.
        """
        rows = slice(len(records))
        self._battles.view(np.uint8).reshape(self.n, -1)[rows] = records
        if actions is None:
            self._command(Command.LOOK, rows)
            return
        addresses = dictations.ctypes.data + dictations.itemsize * np.arange(len(records))
        self._battles["table"][rows] = addresses
        try:
            self.step(actions, rows)
        finally:
            self._battles["table"] = 0

    def _command(self, command: Command, rows: Index, faces: Sequence[int] = ()) -> None:
        if self.event_log and command != Command.ACT:
            self.event_log.clear()
        self._commands[:] = Command.HOLD
        self._commands[rows] = command
        try:
            self._play(faces)
        finally:
            self._commands[:] = Command.ACT

    def _play(self, faces: Sequence[int]) -> None:
        if self.event_log is None:
            self._work(Job.STEP)
            return
        with RECORDER.attached_to(self.first_battle, faces):
            self._work(Job.STEP)
        self.event_log.append(RECORDER.recorded())

    def _work(self, job: Job, shared: bool = True) -> None:
        self._share.job = job
        if shared and self._team:
            self._team.work(self._loop(loops.work_on_rows), self._arrays)
        else:
            self._run(loops.work_on_rows, ALONE)

    def _expect(self, pilots: Any) -> bool:
        """Whether any is a tactic. Those are compiled only for whoever uses them."""
        highest = pilots if isinstance(pilots, int) else np.max(pilots, initial=0)
        if self._kernels and highest >= Pilot.SCRIPTED:
            self._kernels.link(hooks.tactic)
        return bool(highest >= Pilot.SCRIPTED)

    def _loop(self, rule: Callable[..., int]) -> Loop:
        if rule not in self._loops:
            self._loops[rule] = (
                self._kernels.loop(rule) if self._kernels else lambda given: rule(*given)
            )
        return self._loops[rule]

    def _run(self, rule: Callable[..., int], number: int) -> int:
        return (self._loops.get(rule) or self._loop(rule))((*self._arrays, number))


def checked_actions(actions: Any, n: int) -> np.ndarray:
    array = np.asarray(actions)
    if array.shape != (n,) or array.dtype.kind not in "iu":
        raise StarfrayError(f"Expected {n} whole numbers, not {array.dtype} shaped {array.shape}.")
    return array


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
    """Offsets that lie in every cache line of a duel's working memory, however it is aligned."""
    busy = sorted(set(_busy_bytes(part(ruleset.battle), 0)))
    offsets = [0]
    for before, at in pairwise(busy):
        if at - offsets[-1] > CACHE_LINE:
            offsets += [before] * (before != offsets[-1]) + [at] * (at - before > CACHE_LINE)
    return np.array([*offsets, busy[-1]])


def _busy_bytes(field: Field, start: int) -> Iterator[int]:
    """No text, and of an array its first line's worth, or else its first two items."""
    if field.kind == "part":
        for key, inner in field.ctype.schema.items():
            yield from _busy_bytes(inner, start + field.ctype.offset_of(key))
    elif field.item:
        size = field.item.dtype.itemsize
        for at in range(0, min(max(CACHE_LINE, 2 * size), field.dtype.itemsize), size):
            yield from _busy_bytes(field.item, start + at)
    elif field.dtype.kind != "S":
        yield start


def _plain(array: np.ndarray) -> Any:
    return RECORD_OF[array.dtype].over(array) if array.dtype.names else array
