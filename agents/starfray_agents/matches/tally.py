"""The scorekeeper: what came of some battles, and how sure their score is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from starfray.runtime.engine import ALL, Engine, Index

Z_95 = 1.959964
RESULTS = ("loss", "draw", "win")


class Estimate(NamedTuple):
    """A figure, or an array of them, with its 95% interval."""

    value: Any
    low: Any
    high: Any


def score_of(counts: Sequence[float]) -> tuple[Estimate, float]:
    """The mean and its standard error, from how many trials scored each even step from 0 to 1.

    The interval is Wilson's, for as many plain wins and losses as would be as sure as these trials.
    So draws narrow it, and it stays honest where all trials came out alike.
    """
    scores, z2 = np.linspace(0, 1, len(counts)), Z_95**2
    mean, trials = float(np.average(scores, weights=counts)), sum(counts)
    seen, widest = float(np.dot((scores - mean) ** 2, counts)), trials * mean * (1 - mean)
    n = (trials + z2) * (widest + z2 / 4) / (seen + z2 / 4) - z2
    centre = (n * mean + z2 / 2) / (n + z2)
    error = float(np.sqrt(n * mean * (1 - mean) + z2 / 4) / (n + z2))
    low, high = centre - Z_95 * error, centre + Z_95 * error
    return Estimate(mean, max(min(low, mean), 0.0), min(max(high, mean), 1.0)), error


@dataclass
class Tally:
    """Results as one captain had them. They are whole numbers, which add up in any order."""

    outcomes: Counter[str] = field(default_factory=Counter)  # "win destroyed"
    pairs: Counter[str] = field(default_factory=Counter)  # "win loss": as red, and then as blue
    rewards: Counter[str] = field(default_factory=Counter)
    lengths: Counter[str] = field(default_factory=Counter)  # in rounds
    orders: Counter[str] = field(default_factory=Counter)  # where they were counted
    enemy_orders: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, engine: Engine, seat: Any, rows: Index = ALL, paired: bool = False) -> Self:
        """Finished rows, for the side in each one's `seat`. If `paired`, neighbours shared dice."""
        rewards = engine.reward[np.arange(engine.n), seat][rows]
        results, endings = np.sign(rewards).astype(int) + 1, engine.ruleset.endings.keys()
        return cls(
            outcomes=_crossed(RESULTS, results, endings, engine.ending[rows]),
            pairs=_crossed(RESULTS, results[::2], RESULTS, results[1::2]) if paired else Counter(),
            rewards=_histogram(rewards),
            lengths=_histogram(engine.rounds[rows]),
        )

    def add(self, other: Tally) -> None:
        for counter, more in zip(vars(self).values(), vars(other).values(), strict=True):
            counter.update(more)

    @property
    def battles(self) -> int:
        return self.outcomes.total()

    @property
    def wins(self) -> int:
        return totals(self.outcomes, 0)["win"]

    @property
    def draws(self) -> int:
        return totals(self.outcomes, 0)["draw"]

    @property
    def losses(self) -> int:
        return totals(self.outcomes, 0)["loss"]

    @property
    def endings(self) -> dict[str, int]:
        return dict(totals(self.outcomes, 1))

    @property
    def reward(self) -> float:
        return sum(float(reward) * count for reward, count in self.rewards.items())

    @property
    def rounds(self) -> int:
        return sum(int(rounds) * count for rounds, count in self.lengths.items())

    def estimate(self) -> tuple[Estimate, float]:
        """The score and its error. Two battles on one seed are one trial, not two."""
        if not self.pairs:
            return score_of([self.losses, self.draws, self.wins])
        half_points = [0] * 5
        for results, count in self.pairs.items():
            half_points[sum(map(RESULTS.index, results.split()))] += count
        return score_of(half_points)

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self.battles

    @property
    def interval(self) -> tuple[float, float]:
        return self.estimate()[0][1:]

    def summary(self) -> dict[str, Any]:
        return {
            "battles": self.battles,
            "score": self.score,
            "interval": list(self.interval),
            "mean_reward": self.reward / self.battles,
            "mean_rounds": self.rounds / self.battles,
            "endings": self.endings,
        }


def totals(counter: Mapping[str, int], word: int) -> Counter[str]:
    """Counts under keys of two words, added up by one of them."""
    added: Counter[str] = Counter()
    for key, count in counter.items():
        added[key.split()[word]] += count
    return added


def _crossed(names: Any, values: np.ndarray, other_names: Any, others: np.ndarray) -> Counter[str]:
    keys = [f"{name} {other}" for name in names for other in other_names]
    counts = np.bincount(values * len(other_names) + others, minlength=len(keys))
    return Counter(dict(zip(keys, counts.tolist(), strict=True)))


def _histogram(values: np.ndarray) -> Counter[str]:
    kinds, counts = np.unique(values, return_counts=True)
    return Counter(dict(zip(map(str, kinds.tolist()), counts.tolist(), strict=True)))
