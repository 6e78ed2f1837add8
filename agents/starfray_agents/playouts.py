"""Playing copies of positions to their end, knowing no more than the deciding side does."""

from __future__ import annotations

import numpy as np

from starfray.core import loops
from starfray.definition import Ruleset
from starfray.engine import Engine
from starfray.setups import plan_from

ROWS = 256  # copies at a time, few enough to stay in the processor's cache


class Playouts:
    """`positions` are battle records, each waiting at a decision.

    A copy takes its dice, and all that the deciding side cannot know, from one of `luck`'s words.
    """

    def __init__(self, ruleset: Ruleset, positions: np.ndarray) -> None:
        self.engine = Engine(ruleset, plan_from(ruleset, positions), ROWS)

    def choices(self, which: np.ndarray, luck: np.ndarray, pilots: np.ndarray) -> np.ndarray:
        """What each of these pilots would do in a copy of its position."""
        chosen = []
        for part in _parts(len(which)):
            count = self._deal(which[part], luck[part])
            asked = np.pad(pilots[part], (0, ROWS - count), constant_values=loops.CALLER)
            chosen.append(self.engine.choose(asked)[:count])
        return np.concatenate(chosen)

    def rewards(
        self, which: np.ndarray, luck: np.ndarray, actions: np.ndarray, pilot: int = 0
    ) -> np.ndarray:
        """The decider's reward in each copy, once it has taken its action and `pilot` the rest."""
        engine, rewards = self.engine, []
        engine.status["pilot"] = pilot
        for part in _parts(len(which)):
            count = self._deal(which[part], luck[part])
            sides = engine.status["side"][:count].copy()
            engine.actions[:] = np.pad(actions[part], (0, ROWS - count), constant_values=loops.HOLD)
            engine.step()
            rewards.append(engine.status["reward"][np.arange(count), sides])
        return np.concatenate(rewards)

    def _deal(self, which: np.ndarray, luck: np.ndarray) -> int:
        engine, count = self.engine, len(which)
        engine.status["setup"][:count] = which
        engine.battles["dice"][:count], engine.status["luck"][:count] = luck, ~luck
        engine.guess(count)
        return count


def _parts(count: int) -> list[slice]:
    return [slice(first, first + ROWS) for first in range(0, count, ROWS)]
