"""Crews against a fixed opponent, their instruments, and the true state."""

import numpy as np
import pytest

import starfray
from starfray import Batch, CrewBatch, StarfrayError
from starfray_agents import duel


@pytest.mark.parametrize("opponent", ["scripted", "cadet"])
@pytest.mark.parametrize("side", ["red", "blue"])
def test_a_crew_batch_waits_only_for_its_own_side_and_pays_each_battle_once(name, opponent, side):
    crews = CrewBatch(name, 32, opponent=opponent, side=side, rules={"round_limit": 3}, seed=0)
    own, ended = ("red", "blue").index(side), 0
    for _ in range(150):
        assert (crews.side == own).all()
        stations = np.array(crews.ruleset.stations.keys())[crews.station]
        posts = [f"{side}_{ship}_{key}" for ship, key in zip(crews.ship, stations, strict=True)]
        assert [crews.agents[number] for number in crews.agent] == posts
        crews.step(crews.random_actions())
        assert not crews.reward[~crews.done].any()
        assert (np.abs(crews.reward) <= 1).all() and not crews.reward.sum(axis=1).any()
        ended += crews.done.sum()
    assert ended > 10


def test_a_crew_that_follows_the_script_scores_as_the_script_does():
    ships = {"red": "galaxy", "blue": "galaxy"}
    crews = CrewBatch("trek", 2000, opponent="cadet", seed=0, **ships)
    results = np.full(2000, np.nan)
    while np.isnan(results).any():
        crews.step(crews.scripted_actions())
        results = np.where(crews.done & np.isnan(results), np.sign(crews.reward[:, 0]), results)
    wanted = duel("trek", "scripted", "cadet", 4000, seed=0, **ships).score
    assert (results.mean() + 1) / 2 == pytest.approx(wanted, abs=0.04)


@pytest.mark.parametrize("control", ["ship", "station"])
def test_with_an_opponent_only_one_side_has_agents_and_a_seed_fixes_it(name, control):
    env = starfray.env(name, control=control, opponent="cadet", side="blue")
    assert all(agent.startswith("blue_") for agent in env.possible_agents)

    def flown():
        env.reset(seed=1)
        for _ in env.agent_iter(60):
            seen, reward, over, *_ = env.last()
            yield seen["observation"].tobytes(), reward
            env.step(None if over else seen["action_mask"].argmax())

    assert list(flown()) == list(flown())


def test_own_instruments_hide_a_part_from_each_station_and_nothing_from_the_crew(name, ruleset):
    panels = ruleset.instruments
    assert not panels.all(axis=1).any()
    assert [ruleset.fields[unseen].name for unseen in np.flatnonzero(~panels.any(axis=0))] == []
    terms = {"rules": {"round_limit": 2}, "seed": 0}
    whole, own = (CrewBatch(name, 16, instruments=kind, **terms) for kind in ("shared", "own"))
    for _ in range(60):
        assert (own.obs == whole.obs * panels[whole.station]).all()
        acting = whole.station.copy()
        whole.step(whole.random_actions()), own.step(own.random_actions())
        assert (own.final_obs == whole.final_obs * panels[acting])[own.done].all()
    env = starfray.parallel_env(name, control="station", instruments="own")
    for agent, seen in env.reset(seed=0)[0].items():
        station = ruleset.stations.named(agent.split("_", 2)[2])
        assert not seen["observation"][~panels[station]].any()
    with pytest.raises(StarfrayError, match='needs control="station"'):
        starfray.env(name, instruments="own")


def test_the_state_is_the_saved_position_by_name(name, scenario):
    batch, fields = Batch(name, 4, scenario=scenario, seed=0), starfray.state_fields(name)
    for _ in range(25):
        batch.step(batch.random_actions())
    state = batch.state
    assert state.dtype == np.float32 and np.abs(state).max() <= 1
    named = {field.name: state[2, column] * field.scale for column, field in enumerate(fields)}
    assert len(named) == len(fields)
    figures = {key: n for key, n in numbers_in(batch.battle(2).to_dict(), "") if key in named}
    assert sum(key.startswith("ships.blue_0.") for key in figures) > 10
    assert {key: named[key] for key in figures} == pytest.approx(figures, rel=1e-5)


def numbers_in(value, path):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from numbers_in(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and path != "agenda":  # which the state has the other way up
        for index, item in enumerate(value):
            yield from numbers_in(item, f"{path}_{index}")
    elif isinstance(value, int | float):
        yield path, float(value)


def test_an_environments_state_is_a_batchs(name):
    env = starfray.env(name)
    env.reset(seed=0)
    assert env.state_space.contains(env.state())
    assert (env.state() == Batch.from_battles([env.battle]).state[0]).all()
