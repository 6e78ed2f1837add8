"""The learner's form against `scripted` in each set-up, which decides where training goes."""

from __future__ import annotations

import numpy as np

from starfray.core.names import SIDES
from starfray.runtime.engine import Engine
from starfray.runtime.seeds import generator_for
from starfray_agents.training.curriculum import deal_rows

STEPS_BETWEEN_TALLIES = 32
MEMORY = 0.99  # of the counts, at each tally
LEAST_KEPT = 5  # battles in each seat, however long ago, since some take minutes
DOUBT = 8  # battles' worth of belief that a set-up goes as the others do
# For each fall in the score by so much, the guidance doubles. So do the rows, at a slower rate.
GUIDANCE_DOUBLES, MOST_GUIDANCE = 0.04, 16
ROWS_DOUBLE, MOST_ROWS = 0.08, 3
NOISE_SAMPLES, LEAST_NOISE = 4000, 0.1  # the decisions that it is judged by, and its share of all


class Form:
    """Draws the set-up of each of `engine`'s battles, so that each keeps its share of the rows.

    One in which the learner scores under a half gets more than that, and more guidance.
    """

    def __init__(self, engine: Engine, shares: list[float], tested: np.ndarray, seed: int) -> None:
        """In the rows that are `tested`, `scripted` flies red if the row is even, or else blue."""
        self.engine, self.shares, self.tested = engine, np.array(shares), tested
        self.generator, self.steps = generator_for(seed, "form"), 0
        self.playing = deal_rows(shares, engine.n)
        self.played, self.coming = self.playing.copy(), self.playing.copy()  # before, and after
        engine.set_setups(self.coming)
        self.battles, self.points = np.zeros((2, len(shares), len(SIDES)))
        self.begun, self.spent = np.zeros((2, len(shares)))  # battles, and rows' steps
        self.noise = np.zeros(len(shares))  # the mean square of the advantages
        self.scores, self.odds = np.full(len(shares), 0.5), self.shares / self.shares.sum()

    def guidance(self, wound_down: float) -> np.ndarray:
        """For each row, the multiple of it that is needed. What is beyond 1 never winds down."""
        need = np.minimum(2 ** ((0.5 - self.scores) / GUIDANCE_DOUBLES), MOST_GUIDANCE)
        return (need - wound_down * np.minimum(need, 1))[self.playing]

    def evened(self, advantages: np.ndarray, setups: np.ndarray) -> np.ndarray:
        """At much the same size in every set-up, so that none is drowned by the rest."""
        squares, where, count = np.square(advantages).ravel(), setups.ravel(), len(self.shares)
        counts, totals = np.bincount(where, None, count), np.bincount(where, squares, count)
        self.noise += (totals - counts * self.noise) / (
            counts + NOISE_SAMPLES * (self.noise > 0) + 1e-9
        )
        sizes = np.sqrt(self.noise + LEAST_NOISE * squares.mean() + 1e-12)
        return advantages / sizes.astype(np.float32)[setups]

    def note_step(self) -> None:
        ended = np.flatnonzero(self.engine.done)
        rows = ended[self.tested[ended]]
        where = self.playing[rows], 1 - rows % 2
        np.add.at(self.battles, where, 1)
        np.add.at(self.points, where, (np.sign(self.engine.reward[rows, where[1]]) + 1) / 2)
        self.played[:] = self.playing
        self.playing[ended] = self.coming[ended]
        self.coming[ended] = self.generator.choice(len(self.odds), len(ended), p=self.odds)
        self.engine.set_setups(self.coming[ended], ended)
        np.add.at(self.begun, self.playing[ended], 1)
        self.steps += 1
        if self.steps % STEPS_BETWEEN_TALLIES == 0:
            self._tally()

    def _tally(self) -> None:
        self.spent += np.bincount(self.playing, minlength=len(self.odds)) * STEPS_BETWEEN_TALLIES
        # Both seats count alike, so that a lopsided fight reads as a half.
        known = self.battles.min(axis=1) * len(SIDES)
        earned = known * (self.points / np.maximum(self.battles, 1e-9)).mean(axis=1)
        usual = (earned.sum() + DOUBT / 2) / (known.sum() + DOUBT)
        self.scores = (earned + DOUBT * usual) / (known + DOUBT)
        wanted = self.shares * np.clip(2 ** ((0.5 - self.scores) / ROWS_DOUBLE), 1, MOST_ROWS)
        lengths = (self.spent + STEPS_BETWEEN_TALLIES) / (self.begun + 1)
        self.odds = wanted / lengths / (wanted / lengths).sum()
        kept = np.where(self.battles > LEAST_KEPT, MEMORY, 1)
        self.battles, self.points = self.battles * kept, self.points * kept
        self.begun, self.spent = self.begun * MEMORY, self.spent * MEMORY
