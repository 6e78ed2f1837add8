"""Playing copies of positions to their end, knowing no more than the deciding side does."""

from __future__ import annotations

import numpy as np

from starfray.definition import Ruleset
from starfray.runtime.engine import Engine
from starfray.runtime.pilots import Pilot

ROWS = 256  # copies at a time, few enough to stay in the processor's cache


def guesses_at(ruleset: Ruleset, positions: np.ndarray, words: np.ndarray) -> Engine:
    """A copy for each word, of the positions in turn, with fresh dice and its secrets redrawn."""
    engine = Engine.at(ruleset, positions, len(words))
    engine.set_streams(words, ~words)
    engine.guess(engine.n)
    return engine


class Playouts:
    """`positions` are battle records, each waiting at a decision.

    A copy takes its dice, and all that the deciding side cannot know, from a word of `randomness`.
    """

    def __init__(self, ruleset: Ruleset, positions: np.ndarray) -> None:
        self.engine = Engine.at(ruleset, positions, ROWS)

    def choices(self, which: np.ndarray, randomness: np.ndarray, pilots: np.ndarray) -> np.ndarray:
        """What each of these pilots would do in a copy of its position."""
        chosen = []
        for part in _parts(len(which)):
            chosen.append(
                self.engine.choose(pilots[part], self._deal(which[part], randomness[part]))
            )
        return np.concatenate(chosen)

    def rewards(
        self,
        which: np.ndarray,
        randomness: np.ndarray,
        actions: np.ndarray,
        pilot: int = Pilot.SCRIPTED,
    ) -> np.ndarray:
        """The decider's reward in each copy, once it has taken its action and `pilot` the rest."""
        engine, rewards = self.engine, []
        engine.set_pilots(pilot)
        for part in _parts(len(which)):
            rows = self._deal(which[part], randomness[part])
            sides = engine.side[rows]
            engine.step(actions[part], rows)
            rewards.append(engine.reward[rows, sides])
        return np.concatenate(rewards)

    def _deal(self, which: np.ndarray, randomness: np.ndarray) -> np.ndarray:
        """The rows that now hold the copies."""
        rows = np.arange(len(which))
        self.engine.set_setups(which, rows)
        self.engine.set_streams(randomness, ~randomness, rows)
        self.engine.guess(len(rows))
        return rows


def _parts(count: int) -> list[slice]:
    return [slice(first, first + ROWS) for first in range(0, count, ROWS)]
