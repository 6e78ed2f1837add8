"""The exact odds of one pool of dice against another, for the scripted tactics."""

import numpy as np

from starfray.core.compiler import rule

LARGEST_POOL = 128  # larger pools are judged as this size


def _tables() -> tuple[np.ndarray, np.ndarray]:
    totals = np.zeros((LARGEST_POOL + 1, 6 * LARGEST_POOL + 1))
    totals[0, 0] = 1
    for dice in range(LARGEST_POOL):
        totals[dice + 1] = np.convolve(totals[dice], [0, *[1 / 6] * 6])[: totals.shape[1]]
    beaten = totals.cumsum(axis=1) - totals  # the chance that a pool falls short of each total
    wins, damage = totals @ beaten.T, totals @ beaten.cumsum(axis=1).T
    return wins.round(9), damage.round(9)  # rounded, so that every machine's tactics agree


_WINS, _DAMAGE = _tables()


@rule
def _pool(dice: int) -> int:
    return max(0, min(dice, LARGEST_POOL))


@rule
def chance_to_beat(dice: int, against: int) -> float:
    return _WINS[_pool(dice), _pool(against)]


@rule
def mean_damage(dice: int, against: int) -> float:
    return _DAMAGE[_pool(dice), _pool(against)]
