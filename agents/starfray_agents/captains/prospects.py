"""Looking ahead from a position, for what a network cannot tell at a glance.

Each copy of the position takes its dice, and all that the deciding side cannot know, from a word.
"""

from __future__ import annotations

from typing import Protocol

import numpy as np

from starfray.core.names import NOBODY
from starfray.runtime.engine import Engine
from starfray.runtime.pilots import Pilot
from starfray_agents.captains.playouts import guesses_at


class Forecaster(Protocol):
    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray: ...
    def chances(self, engine: Engine, rows: np.ndarray) -> np.ndarray: ...


FIGHTS, LONGEST_FIGHT = 160, 600  # played out, and the decisions after which a glance must do
MOST_ORDERS, COPIES = 8, 24
FURTHER_DECISIONS = 2  # of the side's own, since an order often takes more to finish
# A gap is noise within so many standard errors, and so much more for the network's own error.
ERRORS, NETWORK_NOISE = 2.0, 0.03


def _play_on(captain: Forecaster, engine: Engine, side: int, decisions: int) -> np.ndarray:
    """The side's chances of a win, a draw and a loss in each row, after so many decisions."""
    rows = np.flatnonzero(engine.waiting)
    for _ in range(decisions):
        if len(rows):
            engine.step(captain.command(engine, rows), rows)
            rows = rows[engine.waiting[rows]]
    chances = (engine.winner[:, None] == (side, NOBODY, 1 - side)).astype(float)
    if len(rows):
        stated = captain.chances(engine, rows)
        chances[rows] = np.where(engine.side[rows, None] == side, stated, stated[:, ::-1])
    return chances


def played_out(captain: Forecaster, position: Engine, words: np.ndarray) -> np.ndarray:
    """The deciding side's chances, with the captain on both. Its glance counts as one fight."""
    engine = guesses_at(position.ruleset, position.records[:1], words)
    engine.load_rows(engine.records.view(np.uint8).reshape(engine.n, -1))  # to observe them
    glance = captain.chances(position, np.arange(1))
    return np.vstack([glance, _play_on(captain, engine, position.side[0], LONGEST_FIGHT)]).mean(0)


def prospects(
    captain: Forecaster, position: Engine, actions: list[int], words: np.ndarray
) -> np.ndarray:
    """By action and copy, the chance of a win soon after. `scripted` flies the enemy."""
    side = int(position.side[0])
    engine = guesses_at(position.ruleset, position.records[:1], np.tile(words, len(actions)))
    engine.set_pilots(int(Pilot.SCRIPTED), sides=1 - side)
    engine.step(np.repeat(actions, len(words)))
    return _play_on(captain, engine, side, FURTHER_DECISIONS)[:, 0].reshape(len(actions), -1)


def told_apart(wins: np.ndarray, stated: float) -> list[float | None]:
    """The chance of each order that differs from the first, whose own is the `stated` one."""
    gaps, luck = wins - wins[0], wins[0] - wins[0].mean()
    noise = ERRORS * gaps.std(axis=1, ddof=1) / wins.shape[1] ** 0.5 + NETWORK_NOISE
    differs = np.abs(gaps.mean(axis=1)) > noise
    # As far as an order shares the first one's luck, it shares the error in that one's mean.
    shared = (wins @ luck + 1e-9) / (luck @ luck + 1e-9) * (wins.std(axis=1) > 0)
    own = (wins.mean(axis=1) + shared.clip(0, 1) * (stated - wins[0].mean())).clip(0, 1)
    own[0], differs[0] = stated, differs.any()
    return [float(chance) if told else None for chance, told in zip(own, differs, strict=True)]
