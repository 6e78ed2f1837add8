"""Perfect play in the duel that is solved, and how far any captain falls short of it."""

from __future__ import annotations

from functools import cache

import numpy as np

from starfray.core.names import Side
from starfray.definition import Ruleset
from starfray.runtime.engine import Engine
from starfray_agents.captains.protocol import Captain
from starfray_agents.captains.solver import ROWS, Duel, drill

ALIKE = 1e-12  # in score, between orders that differ only by rounding


@cache
def _perfect(duel: Duel) -> tuple[np.ndarray, np.ndarray]:
    """Red's score from each position, and the first of its best actions."""
    values = duel.values()
    best = np.abs(duel.leads_to @ values - values[duel.position]) < ALIKE
    actions = np.zeros(len(values), np.int64)
    actions[duel.position[best][::-1]] = duel.action[best][::-1]
    return values, actions


class OptimalCaptain(Captain):
    plays_out = False

    def __init__(self, ruleset: Ruleset, seed: int | None) -> None:
        super().__init__(ruleset, "optimal", seed)
        drill(ruleset)

    def _choose(self, engine: Engine, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
        duel = drill(self.ruleset)
        return _perfect(duel)[1][duel.find(engine.records, rows)]

    def chances(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        """Against itself."""
        duel = drill(self.ruleset)
        as_red = _endings(duel)[duel.find(engine.records, rows)]
        return np.where(engine.side[rows, None] == Side.RED, as_red[:, ::-1], as_red)


@cache
def _endings(duel: Duel) -> np.ndarray:
    """The chances of red's loss, a draw and its win, from each position under perfect play."""
    following = duel.leads_to[_perfect(duel)[1][duel.position] == duel.action]
    chances = np.eye(len(duel.side), 3)
    while ((later := following @ chances) != chances[3:]).any():
        chances[3:] = later
    return chances


def exploitability(captain: Captain) -> dict[str, float]:
    """The scores of perfect play and of the captain against a perfect reply, over both seats."""
    duel = drill(captain.ruleset)
    odds, perfect = _odds_where_it_goes(captain, duel), float(duel.start @ _perfect(duel)[0])
    red, blue = (
        float(duel.start @ duel.values(side, odds[side])) for side in (Side.RED, Side.BLUE)
    )
    optimal, score = (perfect + (1 - perfect)) / 2, (red + (1 - blue)) / 2
    return {"optimal": optimal, "score": score, "exploitability": max(optimal - score, 0.0)}


def _odds_where_it_goes(captain: Captain, duel: Duel) -> np.ndarray:
    """For each seat, the chance of each order. It is asked only where its own orders can lead."""
    odds = np.zeros((2, len(duel.action)))
    for side in (Side.RED, Side.BLUE):
        seen, fresh = np.zeros(len(duel.side), bool), duel.start > 0
        while (orders := fresh[duel.position]).any():
            seen |= fresh
            own = orders & (duel.side[duel.position] == side)
            asked, which = np.unique(duel.position[own], return_inverse=True)
            if len(asked):
                odds[side, own] = _ask(captain, duel, asked)[which, duel.action[own]]
            given = (orders & ~own) | (own & (odds[side] > 0))
            fresh = (given @ duel.leads_to > 0) & ~seen
    return odds


def _ask(captain: Captain, duel: Duel, positions: np.ndarray) -> np.ndarray:
    answers = []
    for first in range(0, len(positions), ROWS):
        duel.engine.load_rows(records := duel.records(positions[first : first + ROWS]))
        answers.append(captain.odds(duel.engine, np.arange(len(records))))
    return np.concatenate(answers)
