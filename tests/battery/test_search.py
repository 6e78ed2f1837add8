"""The search, in every ruleset."""

import numpy as np
import pytest

from starfray import Batch
from starfray.battle import side_number
from starfray.core import hooks
from starfray_agents import load_captain
from starfray_agents.captains.playouts import Playouts
from starfray_agents.captains.search import Search


def midway(name, rows, scenario="duel", steps=25):
    batch = Batch(name, rows, scenario=scenario, seed=0, rules={"round_limit": 5})
    for _ in range(steps):
        batch.step(batch.random_actions())
    return batch


def test_search_sees_neither_the_dice_to_come_nor_what_is_hidden(name, scenario):
    batch = midway(name, 3, scenario)
    for row in range(batch.n):
        battle, twin = batch.battle(row), batch.battle(row).copy(seed=99)
        hooks.redraw_hidden(twin.state, side_number(battle.side))
        before = battle.to_dict()
        assert twin.to_dict()["dice"] != before["dice"]
        first, second = (load_captain(name, "search:24", 0).advise(each) for each in (battle, twin))
        assert first == second
        assert battle.to_dict() == before


def test_playouts_differ_by_their_luck_alone(ruleset):
    batch = midway(ruleset.name, 30, steps=3)
    playouts, which = Playouts(ruleset, batch.engine.records), np.arange(600) % 30
    randomness, actions = np.arange(600, dtype=np.uint64), batch.scripted_actions()[which]
    rewards = playouts.rewards(which, randomness, actions)
    assert np.array_equal(
        playouts.rewards(which[::-1], randomness[::-1], actions[::-1]), rewards[::-1]
    )
    assert rewards.reshape(20, 30).std(axis=0).any()


@pytest.mark.parametrize("playouts", [1, 2, 7, 200])
def test_search_keeps_to_its_playouts_and_the_mask(ruleset, playouts):
    batch = midway(ruleset.name, 20)
    search = Search(
        ruleset, batch.engine.records, batch.mask, playouts, np.arange(20, dtype=np.uint64)
    )
    assert batch.mask[np.arange(20), search.best].all()
    assert not search.counts[~batch.mask].any()
    assert set(search.counts.sum(axis=1)) <= {playouts - 1, playouts}
