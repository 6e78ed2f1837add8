"""Solving a small Trek duel exactly, by dynamic programming over the real resolver.

Trek hides nothing, and reads each roll only as a total. So every position that a duel can reach is
found by giving every order in each, with every total of its dice.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from starfray.core.events import Dictation
from starfray.core.names import Side
from starfray.core.state import Task
from starfray.definition import Ruleset
from starfray.errors import StarfrayError
from starfray.runtime.dictation import RECORDER, Draws
from starfray.runtime.engine import Engine, Index
from starfray.runtime.setups import Setup
from starfray.runtime.states import state_fields

SOLVED = {"trek": "drill"}  # the scenario that is small enough
ROWS, MOST_POSITIONS = 4096, 2_000_000
MOST_DICE, MOST_TASKS = 24, 8  # in one order, and on the agenda
RESULTS = np.array([0, 0.5, 1])  # red's score in the first positions, which stand for all endings


class Rolls(NamedTuple):
    """Orders, each with the faces of its dice so far, and the chance of those totals."""

    order: np.ndarray
    faces: np.ndarray
    thrown: np.ndarray
    chance: np.ndarray

    def each(self, rows: Index) -> Rolls:
        return Rolls(*(column[rows] for column in self))

    def then(self, dice: int, sides: int) -> Rolls:
        """With each total of so many more dice."""
        faces, chances = _totals(dice, sides)
        rolls = self.each(np.arange(len(self.order)).repeat(len(chances)))
        places = rolls.thrown[:, None] + np.arange(dice)
        np.put_along_axis(rolls.faces, places, np.tile(faces, (len(self.order), 1)), axis=1)
        chance = rolls.chance * np.tile(chances, len(self.order))
        return rolls._replace(thrown=rolls.thrown + dice, chance=chance)


@cache
def _totals(dice: int, sides: int) -> tuple[np.ndarray, np.ndarray]:
    """Faces that make each total, and its chance."""
    chances = np.ones(1)
    for _ in range(dice):
        chances = np.convolve(chances, np.full(sides, 1 / sides))
    above = np.arange(len(chances))[:, None] - (sides - 1) * np.arange(dice)
    return 1 + above.clip(0, sides - 1), chances


class Duel:
    """Every position that these can lead to, and the chance of each after each legal order.

    Order `k` is `action[k]` in `position[k]`, and row `k` of `leads_to` holds what follows.
    """

    def __init__(self, ruleset: Ruleset, starts: np.ndarray, chances: np.ndarray) -> None:
        self.ruleset, self.engine = ruleset, Engine.at(ruleset, starts, ROWS)
        self._blank = _bytes_of(starts)[0].copy()
        self._changing, self._telling = _bytes_that_matter(ruleset)
        self._mixer = np.random.default_rng(0).integers(
            1 << 63, size=len(self._telling), dtype="u8"
        )
        self._dictations = np.zeros(ROWS, Dictation.dtype)
        self._numbers: dict[bytes, int] = {}
        self._kept = [np.zeros((len(RESULTS), len(self._changing)), np.uint8)]
        self._sides, self._masks = [np.zeros(len(RESULTS), int)], list[np.ndarray]()
        self.engine.load_rows(_bytes_of(starts))
        first = self._reached(np.arange(len(starts)))
        self._explore()
        self.start = np.bincount(first, chances, len(self.side))

    def _explore(self) -> None:
        links: list[tuple[np.ndarray, ...]] = []
        positions, actions, done, orders = [], [], len(RESULTS), 0
        while self._masks:
            masks, self._masks = np.concatenate(self._masks), []
            self._kept = [np.concatenate(self._kept)]
            position, action = np.nonzero(masks)
            for first in range(0, len(action), ROWS):
                part = slice(first, first + ROWS)
                links += self._follow(done + position[part], action[part], orders + first)
            positions.append(done + position)
            actions.append(action)
            done, orders = done + len(masks), orders + len(action)
        self.side = np.concatenate(self._sides)
        self.position, self.action = np.concatenate(positions), np.concatenate(actions)
        order, later, chance = map(np.concatenate, zip(*links, strict=True))
        self.leads_to = sparse.csr_array((chance, (order, later)), (orders, len(self.side)))

    def _follow(
        self, positions: np.ndarray, actions: np.ndarray, first: int
    ) -> Iterator[tuple[np.ndarray, ...]]:
        """Give these orders, and again with more dice wherever they wanted more."""
        count, records, told = len(actions), self.records(positions), self._dictations
        faces = np.zeros((count, MOST_DICE), np.int16)
        waiting = [Rolls(np.arange(count), faces, np.zeros(count, int), np.ones(count))]
        while waiting:
            rolls = waiting.pop()
            if len(rolls.order) > ROWS:
                waiting += [
                    rolls.each(slice(at, at + ROWS)) for at in range(0, len(rolls.order), ROWS)
                ]
                continue
            rows = np.arange(len(rolls.order))
            told.view(np.uint8).reshape(ROWS, -1)[:, : Dictation.offset_of("faces")] = 0
            told["silent"] = told["every_draw"] = True
            told["faces_given"][rows], told["faces"][rows, :MOST_DICE] = rolls.thrown, rolls.faces
            self.engine.load_rows(records[rolls.order], actions[rolls.order], told)
            dice, sides = told["dice_wanted"][rows], told["sides_wanted"][rows]
            for kind in {*zip(dice[dice > 0].tolist(), sides[dice > 0].tolist(), strict=True)}:
                waiting.append(rolls.each((dice == kind[0]) & (sides == kind[1])).then(*kind))
            whole = rolls.each(dice == 0)
            pairs = whole.order * MOST_POSITIONS + self._reached(rows[dice == 0])
            pairs, which = np.unique(pairs, return_inverse=True)
            order, later = np.divmod(pairs, MOST_POSITIONS)
            yield first + order, later, np.bincount(which, whole.chance, len(pairs))

    def _reached(self, rows: np.ndarray) -> np.ndarray:
        """The numbers of the positions in these rows of the engine. A new one is kept."""
        engine = self.engine
        numbers = np.sign(engine.records["red_reward"][rows]).astype(int) + 1
        playing = rows[engine.waiting[rows]]
        keys = self._keys(engine.records, playing)
        _, firsts, alike = np.unique(keys @ self._mixer, return_index=True, return_inverse=True)
        known = len(RESULTS) + len(self._numbers)
        found = np.array(
            [
                self._numbers.setdefault(key.tobytes(), len(RESULTS) + len(self._numbers))
                for key in keys[firsts]
            ],
            int,
        )
        if len(new := playing[firsts[found >= known]]):
            if found.max() >= MOST_POSITIONS:
                raise StarfrayError(f"This duel has over {MOST_POSITIONS:,} positions.")
            self._kept.append(_bytes_of(engine.records)[new][:, self._changing])
            self._sides.append(engine.side[new])
            self._masks.append(engine.mask[new])
        numbers[engine.waiting[rows]] = found[alike]
        return numbers

    def _keys(self, records: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """What tells positions apart. It ends with the agenda, of which only a part is in use."""
        keys = _bytes_of(records).take(self._telling, axis=1)[rows]
        room = MOST_TASKS * Task.dtype.itemsize
        used = records["agenda_size"][rows, None] * np.int16(Task.dtype.itemsize)
        if (used > room).any():
            raise StarfrayError("This battle is too large to solve.")
        keys[:, -room:] *= np.arange(room) < used
        return keys

    def records(self, positions: np.ndarray) -> np.ndarray:
        """As bytes."""
        records = np.tile(self._blank, (len(positions), 1))
        records[:, self._changing] = self._kept[0][positions]
        return records

    def find(self, records: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The numbers of the positions in these rows, which must be of this duel."""
        ships, own = records["ships"]["design"][rows], self._blank.view(records.dtype)
        numbers = [self._numbers.get(key.tobytes()) for key in self._keys(records, rows)]
        if None in numbers or (ships != own["ships"]["design"]).any():
            raise StarfrayError("`optimal` flies only the scenario drill, with its own ships.")
        return np.array(numbers)

    def values(self, side: int | None = None, odds: np.ndarray | None = None) -> np.ndarray:
        """Red's score from each position under perfect play, or against a side with these odds.

        `odds` is the chance of each order. Every battle ends, so the scores settle in as many
        sweeps as the longest has decisions.
        """
        firsts = np.flatnonzero(np.diff(self.position, prepend=0))
        sides, values = self.side[len(RESULTS) :], np.resize(RESULTS, len(self.side))
        while True:
            worth = self.leads_to @ values
            most, least = np.maximum.reduceat(worth, firsts), np.minimum.reduceat(worth, firsts)
            later = np.where(sides == Side.RED, most, least)
            if odds is not None:
                later = np.where(sides == side, np.add.reduceat(odds * worth, firsts), later)
            if (later == values[len(RESULTS) :]).all():
                return values
            values[len(RESULTS) :] = later


def _bytes_of(records: np.ndarray) -> np.ndarray:
    return records.view(np.uint8).reshape(len(records), -1)


def _bytes_that_matter(ruleset: Ruleset) -> tuple[np.ndarray, np.ndarray]:
    """The places in a duel's record that can change, and those that make up its position."""
    battle, unit = ruleset.battle, ruleset.unit
    ships, size, agenda = battle.offset_of("ships"), unit.dtype.itemsize, battle.offset_of("agenda")
    tasks = [*range(agenda, agenda + MOST_TASKS * Task.dtype.itemsize)]
    states = [ships + slot * size + at for slot in (0, 1) for at in range(unit.offset_of("design"))]
    changing = [*range(agenda), *tasks, *range(battle.offset_of("rules"), ships), *states]
    fields = (f for f in state_fields(ruleset) if not f.name.startswith(("ships", "agenda")))
    terms = [field.offset + at for field in fields for at in range(field.dtype.itemsize)]
    return np.array(changing), np.array([*terms, *states, *tasks])


@cache
def drill(ruleset: Ruleset) -> Duel:
    if ruleset.name not in SOLVED:
        raise StarfrayError(f"Only {', '.join(SOLVED)} has a duel that is solved exactly.")
    engine = Engine.of([Setup(ruleset, SOLVED[ruleset.name])], 1)
    engine.event_log, starts, chances = [], [], []
    waiting = [(Draws(), 1.0)]
    for draws, chance in waiting:
        engine.begin(draws)
        if sides := RECORDER.table.sides_wanted:
            waiting += [(Draws((*draws, face + 1)), chance / sides) for face in range(sides)]
        else:
            starts.append(engine.saved()[0])
            chances.append(chance)
    return Duel(ruleset, np.frombuffer(b"".join(starts), ruleset.battle.dtype), np.array(chances))
