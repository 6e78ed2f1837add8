"""Each order's own chance of winning, by looking a few decisions ahead."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from starfray.runtime.engine import Engine
from starfray.runtime.pilots import Pilot


class Forecaster(Protocol):
    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray: ...
    def chances(self, engine: Engine, rows: np.ndarray) -> np.ndarray: ...


MOST_ORDERS, COPIES = 8, 24
FURTHER_DECISIONS = 2  # of the side's own, since an order often takes more to finish
# A gap is noise within so many standard errors, and so much more for the network's own error.
ERRORS, NETWORK_NOISE = 2.0, 0.03


def prospects(
    captain: Forecaster, position: Engine, actions: list[int], words: np.ndarray
) -> np.ndarray:
    """By action and copy, the chance that the captain then states. `scripted` flies the enemy.

    Each copy takes its dice, and all that the deciding side cannot know, from one of `words`.
    """
    side, streams = int(position.side[0]), np.tile(words, len(actions))
    engine = Engine.at(position.ruleset, position.records[:1], len(streams))
    engine.set_streams(streams, ~streams)
    engine.guess(engine.n)
    engine.set_pilots(int(Pilot.SCRIPTED), sides=1 - side)
    engine.step(np.repeat(actions, len(words)))
    for _ in range(FURTHER_DECISIONS):
        if len(rows := np.flatnonzero(engine.waiting)):
            engine.step(captain.command(engine, rows), rows)
    wins = (engine.winner == side).astype(float)
    if len(rows := np.flatnonzero(engine.waiting)):
        wins[rows] = captain.chances(engine, rows)[:, 0]
    return wins.reshape(len(actions), -1)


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
