"""Both vector environments, against the libraries' own over the single environment."""

from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv

from starfray import StarfrayError
from starfray_agents import load_captain, make_vec_env

TREK, ROWS = "starfray/Trek-v0", 4
SHORT = {"rules": {"round_limit": 2}}
OPTIONS = {
    "defaults": {},
    "a network on a random side": {"opponent": "cadet", "side": "random"},
    "a search": {"opponent": "search:6", "side": "blue"},
    "a callable": {"opponent": lambda observations, masks: masks.argmax(axis=1)},
    "shaping": {"opponent": "random", "shaping": np.float32(0.5), "scenario": "fleet"},
    "a step limit": {"max_episode_steps": 4, "red": "anvil"},
}
pytestmark = pytest.mark.filterwarnings("ignore:.*is illegal")


def single(**options):
    return gymnasium.make(TREK, **SHORT, **options)


def mostly_legal(masks, generator):
    actions = (masks * generator.random(masks.shape)).argmax(axis=1)
    return np.where(generator.random(ROWS) < 0.1, masks.argmin(axis=1), actions)


def assert_same(ours, theirs):
    assert data_equivalence(ours, theirs, exact=True), (ours, theirs)


@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize("options", OPTIONS.values(), ids=OPTIONS)
def test_the_gymnasium_vector_plays_as_sync_vector_env(options, mode):
    ours = gymnasium.make_vec(TREK, ROWS, autoreset_mode=mode, **SHORT, **options)
    theirs = SyncVectorEnv([partial(single, **options)] * ROWS, autoreset_mode=mode)
    generator, episodes = np.random.default_rng(0), 0
    for seed in (3, None, [7, None, 7, 1 << 40]):
        assert_same(ours.reset(seed=seed), theirs.reset(seed=seed))
        for _ in range(25):
            assert_same(ours.call("action_masks"), theirs.call("action_masks"))
            actions = mostly_legal(ours.action_masks(), generator)
            assert_same(step := ours.step(actions), theirs.step(actions))
            episodes += (ended := step[2] | step[3]).sum()
            if mode == AutoresetMode.DISABLED and ended.any():
                assert_same(
                    *(e.reset(seed=5, options={"reset_mask": ended}) for e in (ours, theirs))
                )
    assert episodes


@pytest.mark.parametrize("options", OPTIONS.values(), ids=OPTIONS)
def test_the_vec_env_plays_as_dummy_vec_env(options):
    ours = make_vec_env("trek", ROWS, **SHORT, **options)
    theirs = DummyVecEnv([lambda: Monitor(single(**options))] * ROWS)
    generator, episodes = np.random.default_rng(0), 0
    assert ours.seed(3) == theirs.seed(3)
    for _ in range(2):
        assert_same(ours.reset(), theirs.reset())
        for _ in range(40):
            assert_same(list(ours.reset_infos), list(theirs.reset_infos))
            assert_same(masks := ours.env_method("action_masks"), theirs.env_method("action_masks"))
            actions = mostly_legal(np.array(masks), generator)
            steps = ours.step(actions), theirs.step(actions)
            for episode in (info["episode"] for s in steps for info in s[3] if "episode" in info):
                episode.update(t=0, r=round(float(episode["r"]), 4))
                episodes += 1
            assert_same(*steps)
    assert episodes


def test_each_row_has_its_own_attributes_and_picture():
    envs = gymnasium.make_vec(TREK, 3, render_mode="rgb_array")
    envs.reset(seed=0)
    envs.set_attr("stage", [4, 5, 6])
    assert envs.get_attr("stage") == (4, 5, 6)
    vec = make_vec_env("trek", 3, render_mode="rgb_array")
    vec.seed(0)
    vec.reset()
    vec.set_attr("stage", 0)
    vec.set_attr("stage", 1, indices=[0])
    assert vec.get_attr("stage") == [1, 0, 0]
    assert (vec.has_attr("action_masks"), vec.has_attr("nothing")) == (True, False)
    assert_same(list(envs.render()), vec.get_images())
    assert vec.get_attr("battle", 2)[0].to_dict() == envs.get_attr("battle")[2].to_dict()


def test_a_mask_that_allows_nothing_is_refused():
    env = single().unwrapped
    observation, info = env.reset(seed=0)
    masks = np.array([info["action_mask"], 0 * info["action_mask"]])
    with pytest.raises(StarfrayError, match="row 1 allows no action"):
        load_captain("trek", "ace")([observation] * 2, masks)
