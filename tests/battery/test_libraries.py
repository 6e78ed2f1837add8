"""The libraries' own checkers, on every ruleset."""

from types import SimpleNamespace

import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo import test as checkers
from pettingzoo.test.state_test import state_test

import starfray

pytestmark = pytest.mark.filterwarnings(
    "error",
    # The checkers ignore masks, want agents named like player_0, and prefer bare arrays to the
    # dict of observation and mask that PettingZoo's own board games use.
    "ignore:Action .* is illegal",
    "ignore:.*We recommend agents to be named",
    "ignore:.*Observation is not a NumPy array",
    "ignore:.*Observation space for each agent probably should be",
    "ignore:.*Action mask numpy array is all zeros",
)


def short(name, make=starfray.env, **options):
    return make(name, rules={"round_limit": 3}, **options)


@pytest.mark.parametrize("control", ["side", "ship", "station"])
def test_aec_api(name, control):
    checkers.api_test(short(name, control=control), num_cycles=200)


def test_aec_and_parallel_api_in_each_scenario(name, scenario):
    checkers.api_test(short(name, scenario=scenario), num_cycles=40)
    checkers.parallel_api_test(short(name, starfray.parallel_env, scenario=scenario), 100)


@pytest.mark.parametrize("control", ["side", "station"])
def test_parallel_api(name, control):
    checkers.parallel_api_test(short(name, starfray.parallel_env, control=control), 200)


def test_a_crew_against_an_opponent(name):
    crew = {"control": "station", "opponent": "scripted", "instruments": "own"}
    checkers.api_test(short(name, **crew), num_cycles=100)
    checkers.parallel_api_test(short(name, starfray.parallel_env, **crew), 100)


def test_seeding(name):
    checkers.seed_test(lambda: short(name), num_cycles=100)
    checkers.parallel_seed_test(lambda: short(name, starfray.parallel_env), num_cycles=100)


def test_max_cycles(name):
    """It wants all agents to have had equally many turns, so it applies only where there is one."""
    alone = {"control": "side", "opponent": "random"}
    module = SimpleNamespace(
        env=lambda **more: seeded(starfray.env(name, **alone, **more)),
        parallel_env=lambda **more: seeded(starfray.parallel_env(name, **alone, **more)),
    )
    checkers.max_cycles_test(module)


def seeded(env):
    """So that no battle happens to end early."""
    env.reset(seed=0)
    for agent in env.possible_agents:
        env.action_space(agent).seed(0)
    return env


def test_state(name):
    state_test(short(name), short(name, starfray.parallel_env))


def test_rendering(name, monkeypatch):
    monkeypatch.setattr("starfray.adapters.common.RENDER_FPS", 0)
    checkers.render_test(lambda render_mode: short(name, render_mode=render_mode))


def test_registered_with_pettingzoo(ruleset):
    assert isinstance(pettingzoo.make("aec", ruleset.id), pettingzoo.AECEnv)
    assert isinstance(pettingzoo.make("parallel", ruleset.id), pettingzoo.ParallelEnv)


def test_gymnasium_checker(ruleset):
    check_env(gymnasium.make(ruleset.gymnasium_id).unwrapped)


def test_stable_baselines_checker(ruleset):
    from stable_baselines3.common.env_checker import check_env

    check_env(gymnasium.make(ruleset.gymnasium_id).unwrapped)
