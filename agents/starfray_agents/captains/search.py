"""Monte Carlo search over a decision's orders, by sequential halving."""

from __future__ import annotations

import numpy as np

from starfray.definition import Ruleset
from starfray.runtime.pilots import Pilot
from starfray.runtime.seeds import branches, fractions
from starfray_agents.captains.playouts import Playouts

MAX_PLAYOUTS = 1_000_000
LEAST_LOOK = 3  # playouts for each order in the first round, which limits how many get one
MOST_AT_ONCE = 1 << 20  # playouts, over all the positions that are searched together
# One order is seldom worth more than a few hundredths of a win, which is far inside the noise of
# a few dozen playouts. So `scripted`'s own order stands unless another beats it by this much
# reward, summed over playouts that share their dice.
TRUST = 8
INTEREST, SUGGESTIONS, DICE = range(3)  # the branches of a position's word


class Search:
    """Weighs the orders in each of `positions`, with at most `playouts` playouts for each.

    `totals` and `counts` hold each action's summed reward and its playouts, and `best` the choice.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        positions: np.ndarray,
        masks: np.ndarray,
        playouts: int,
        words: np.ndarray,
    ) -> None:
        self.words, self.playouts = words, Playouts(ruleset, positions)
        self.rows = np.arange(len(masks))
        self.totals, self.counts = np.zeros(masks.shape), np.zeros(masks.shape, np.int64)
        suggested = self._suggestions(len(ruleset.tactics))
        self.scripted = suggested[:, 0]
        interest = fractions(
            branches(branches(words, INTEREST)[:, None], np.arange(masks.shape[1]))
        )
        interest[self.rows[:, None], suggested] += 1
        running = self._keep(masks, interest, np.minimum(masks.sum(axis=1), _width(playouts)))
        finalists = self._halve(running, playouts)
        merit = np.where(finalists, self.totals, -np.inf)
        merit[self.rows, self.scripted] += TRUST
        self.best = merit.argmax(axis=1)

    def _halve(self, running: np.ndarray, playouts: int) -> np.ndarray:
        """Spend the playouts evenly over rounds that each drop the worse half, down to two."""
        field, left = running.sum(axis=1), np.full(len(running), playouts)
        for rounds_left in range(int(field.max() - 1).bit_length(), 0, -1):
            each = np.where(field > 1 << (rounds_left - 1), left // (rounds_left * field), 0)
            self._play(running, each)
            left -= each * field
            field = np.minimum(field, max(1 << (rounds_left - 1), 2))
            running = self._keep(running, self.totals, field)
        return running

    def _suggestions(self, tactics: int) -> np.ndarray:
        """Each tactic's order in each position."""
        which, tactic = np.divmod(np.arange(len(self.rows) * tactics), tactics)
        randomness = branches(self.words, SUGGESTIONS)[which]
        return self.playouts.choices(which, randomness, Pilot.SCRIPTED + tactic).reshape(
            -1, tactics
        )

    def _keep(self, running: np.ndarray, merit: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The best of the running orders, with `scripted`'s always among them."""
        merit = np.where(running, merit, -np.inf)
        merit[self.rows, self.scripted] = np.inf
        return (-merit).argsort(axis=1, kind="stable").argsort(axis=1) < places[:, None]

    def _play(self, running: np.ndarray, each: np.ndarray) -> None:
        """The k-th playout of each of a position's orders has the same dice, to compare fairly."""
        which, actions = np.nonzero(running)
        order, turn = np.nonzero(np.arange(each.max()) < each[which, None])
        which, actions = which[order], actions[order]
        if len(which):
            played = self.counts.max(axis=1)[which]
            randomness = branches(branches(self.words, DICE)[which], played + turn)
            np.add.at(
                self.totals, (which, actions), self.playouts.rewards(which, randomness, actions)
            )
            np.add.at(self.counts, (which, actions), 1)


def _width(playouts: int) -> int:
    """How many orders so many playouts can weigh."""
    rounds = 1
    while LEAST_LOOK * (rounds + 1) << (rounds + 1) <= playouts:
        rounds += 1
    return 1 << rounds
