"""One battle between two captains, to be told or recorded."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from starfray.battle import Battle
from starfray.core.names import Side
from starfray.replay import Replay
from starfray.runtime.seeds import seed_for
from starfray_agents.captains.protocol import Captain
from starfray_agents.matches.contests import duel
from starfray_agents.matches.tally import Tally

SAMPLE, MOST_TRIES = 100, 40  # battles, to learn what is typical, and to find one


class Played(NamedTuple):
    battle: Battle
    start: Battle
    actions: list[int]

    def replay(self) -> Replay:
        battle = self.start.copy()
        replay = Replay.of(battle)
        for action in self.actions:
            replay.apply(battle, action)
        return replay


def play(
    ruleset: str, setup: Mapping[str, Any], flying: Mapping[str, Captain], seed: int | None
) -> Played:
    battle = Battle(ruleset, seed=seed, **setup)
    played = Played(battle, battle.copy(), [])
    while battle.side is not None:
        played.actions.append(flying[battle.side].act(battle))
        battle.apply(played.actions[-1])
    return played


def typical(
    ruleset: str, setup: Mapping[str, Any], flying: Mapping[str, Captain], seed: int | None
) -> Played:
    """It has the usual result and that result's usual ending, and is of a middling length."""
    sample = duel(ruleset, flying["red"], flying["blue"], SAMPLE, seed=seed, **setup)
    result = max((sample.wins, "win"), (sample.losses, "loss"), (sample.draws, "draw"))[1]
    usual = next(key for key, _ in sample.outcomes.most_common() if key.startswith(result))
    low, high = np.quantile(list(map(int, sample.lengths.elements())), [0.25, 0.75])
    tried = []
    for number in range(MOST_TRIES):
        played = play(ruleset, setup, flying, seed_for(seed, "typical", number))
        unusual = not Tally.of(played.battle.engine, Side.RED).outcomes[usual]
        beyond = max(low - played.battle.round, played.battle.round - high, 0)
        if not (unusual or beyond):
            return played
        tried.append((unusual, beyond, number, played))
    return min(tried)[-1]
