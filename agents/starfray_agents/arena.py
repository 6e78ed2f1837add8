"""Playing many battles between captains, and scoring them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np

import starfray
from starfray.adapters.versus import orders_from, pilot_of
from starfray.core import loops
from starfray.definition import Ruleset
from starfray.engine import Engine, seed_words
from starfray.errors import within
from starfray.setups import Setup, plan_of
from starfray_agents.captains import load_captain

MAX_BATTLES = 10**9
ROWS = 4096  # at a time, so that memory stays flat
Z_95 = 1.959964

Progress = Callable[[int], None]  # told how many more battles have ended


@dataclass
class Tally:
    """Results, as one captain or side had them."""

    ruleset: Ruleset
    wins: int = 0
    draws: int = 0
    losses: int = 0
    reward: float = 0.0
    rounds: int = 0
    endings: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.endings = dict.fromkeys(self.ruleset.endings.keys(), 0)

    def add(self, rewards: np.ndarray, status: np.ndarray) -> None:
        self.wins += int((rewards > 0).sum())
        self.draws += int((rewards == 0).sum())
        self.losses += int((rewards < 0).sum())
        self.reward += float(rewards.sum())
        self.rounds += int(status["rounds"].sum())
        for ending, count in enumerate(np.bincount(status["ending"]).tolist()):
            self.endings[self.ruleset.endings.at(ending).key] += count

    @property
    def battles(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self.battles

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which draws can only make wider than it need be."""
        n, score, z2 = self.battles, self.score, Z_95**2
        centre = (score + z2 / (2 * n)) / (1 + z2 / n)
        half = Z_95 * (score * (1 - score) / n + z2 / (4 * n * n)) ** 0.5 / (1 + z2 / n)
        return max(min(centre - half, score), 0.0), min(max(centre + half, score), 1.0)

    def summary(self) -> dict[str, Any]:
        return {
            "battles": self.battles,
            "score": self.score,
            "interval": list(self.interval),
            "mean_reward": self.reward / self.battles,
            "mean_rounds": self.rounds / self.battles,
            "endings": self.endings,
        }


def play_out(
    engine: Engine, captains: Sequence[Any], seat: np.ndarray, progress: Progress | None = None
) -> None:
    """Play one battle in each row, with the first captain on the side that `seat` gives."""
    status, rows = engine.status, np.arange(engine.n)
    seats = seat, 1 - seat
    for captain, sides in zip(captains, seats, strict=True):
        status["pilot"][rows, sides] = pilot_of(engine.ruleset, captain)
    engine.command(loops.BEGIN)
    while True:
        playing = rows[~status["done"][rows]]
        if progress:
            progress(len(rows) - len(playing))
        if len(rows := playing) == 0:
            return
        engine.actions[:] = loops.HOLD
        for captain, sides in zip(captains, seats, strict=True):
            theirs = rows[status["side"][rows] == sides[rows]]
            if len(theirs):
                engine.actions[theirs] = orders_from(captain, engine, theirs)
        engine.step()


def contest(
    setups: Sequence[Setup],
    captains: Sequence[Any],
    battles: int,
    seed: int | None,
    swap_seats: bool = True,
    progress: Progress | None = None,
) -> tuple[Tally, list[Tally]]:
    """The first captain's results: in all, and in each set-up."""
    ruleset, plan = setups[0].ruleset, plan_of(setups)
    battles = within("The number of battles", battles, 1, MAX_BATTLES)
    seeds = np.random.default_rng(seed_words(seed, 2)).bit_generator.random_raw
    flying = [
        load_captain(ruleset.name, c, seeds()) if isinstance(c, str | PathLike) else c
        for c in captains
    ]
    overall, each = Tally(ruleset), [Tally(ruleset) for _ in setups]
    for first in range(0, battles, ROWS):
        numbers = np.arange(first, min(first + ROWS, battles))
        which, seat = np.divmod(numbers, 2 if swap_seats else 1)
        engine = Engine(ruleset, plan, len(numbers))
        engine.seed(seeds())
        engine.status["setup"] = which = which % len(setups)
        play_out(engine, flying, seat, progress)
        rewards = engine.status["reward"][np.arange(engine.n), seat]
        overall.add(rewards, engine.status)
        for index, tally in enumerate(each):
            tally.add(rewards[which == index], engine.status[which == index])
    return overall, each


def duel(
    ruleset: str,
    red_captain: Any = "scripted",
    blue_captain: Any = "scripted",
    battles: int = 1000,
    *,
    seed: int | None = None,
    progress: Progress | None = None,
    **setup: Any,
) -> Tally:
    """Red's results. `setup` is `scenario`, `red`, `blue` and `rules`, as for `Battle`."""
    setups = [Setup(starfray.ruleset(ruleset), **setup)]
    return contest(setups, (red_captain, blue_captain), battles, seed, False, progress)[0]


def evaluate(
    ruleset: str,
    captain: Any,
    against: Any = "scripted",
    battles: int = 2000,
    *,
    seed: int | None = None,
    rules: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> tuple[Tally, dict[str, Tally]]:
    """Mirror duels over the armed roster, from both seats: the results in all, and by ship."""
    found = starfray.ruleset(ruleset)
    setups = [Setup(found, "duel", ship, ship, rules) for ship in found.armed_roster]
    overall, each = contest(setups, (captain, against), battles, seed, True, progress)
    by_ship = zip(found.armed_roster, each, strict=True)
    return overall, {ship: tally for ship, tally in by_ship if tally.battles}
