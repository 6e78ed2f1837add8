import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

import starfray
from starfray import StarfrayError
from starfray_agents import load_captain

TREK = "starfray/Trek-v0"
LEAVE = starfray.ruleset("trek").action("leave")


def last_legal(observations, masks):
    """A callable opponent: the last legal action, short of self-destruction."""
    return masks[:, :-1].shape[1] - 1 - masks[:, -2::-1].argmax(axis=1)


def play_out(env):
    """Scripted play to the end. Returns what each agent was paid, and who made decisions."""
    paid, deciders = dict.fromkeys(env.possible_agents, 0.0), set()
    for agent in env.agent_iter():
        _, reward, terminated, truncated, _ = env.last()
        paid[agent] += reward
        if not (terminated or truncated):
            assert env.agents == env.possible_agents
            deciders.add(agent)
        env.step(None if terminated or truncated else env.battle.scripted_action())
    return paid, deciders


@pytest.mark.parametrize(
    ("control", "first", "count"),
    [("side", "red", 2), ("ship", "red_0", 8), ("station", "red_0_captain", 32)],
)
def test_every_agent_stays_and_is_paid_its_sides_result(control, first, count):
    env = starfray.env("trek", scenario="fleet", control=control)
    assert (env.possible_agents[0], len(env.possible_agents)) == (first, count)
    env.reset(seed=3)
    paid, deciders = play_out(env)
    battle = env.battle
    assert battle.winner is not None
    assert paid == {agent: battle.reward(agent.split("_")[0]) for agent in paid}
    assert len(deciders) > count / 2


def test_shaped_rewards_reach_aec_agents_whole():
    env = starfray.env("trek", red="galaxy", blue="constitution", shaping=1.0)
    env.reset(seed=0)
    paid, _ = play_out(env)
    left = sum(env.battle.to_dict()["ships"]["red_0"]["ratings"].values()) / 56
    assert env.battle.winner == "red"
    assert paid["red_0"] == pytest.approx(1 + left) == -paid["blue_0"]


def test_an_unseeded_reset_continues_the_stream():
    def openings(env):
        env.reset(seed=1)
        return [(env.reset(), env.unwrapped.battle.to_dict()["dice"])[1] for _ in range(3)]

    for make in (lambda: starfray.env("trek"), lambda: gymnasium.make(TREK)):
        first, again = openings(make()), openings(make())
        assert first == again
        assert len(set(first)) == 3


def test_an_environment_copied_mid_battle_plays_on_identically():
    env = starfray.env("trek", render_mode="ansi")
    env.reset(seed=2)
    for _ in range(5):
        env.step(env.battle.scripted_action())
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    assert len({(str(play_out(each)[0]), each.render()) for each in (env, *twins)}) == 1


def test_illegal_actions_are_replaced_with_one_warning_or_refused():
    env = starfray.env("trek")
    env.reset(seed=0)
    agent, expected = env.agent_selection, env.battle
    expected.apply(expected.legal_actions()[0])
    with pytest.warns(UserWarning, match="leave") as warned:
        env.step(LEAVE)
        assert env.infos[agent]["illegal_action"]
        assert env.battle.to_dict() == expected.to_dict()
        env.step(LEAVE)
    assert len(warned) == 1
    for strict in (
        starfray.env("trek", illegal="raise"),
        gymnasium.make(TREK, illegal="raise").unwrapped,
    ):
        strict.reset(seed=0)
        before = strict.battle.to_dict()
        with pytest.raises(ValueError, match="leave"):
            strict.step(LEAVE)
        assert strict.battle.to_dict() == before


def test_use_before_reset_is_refused():
    env = starfray.env("trek")
    for call in (lambda: env.step(0), lambda: env.observe("red_0"), env.state, env.render):
        with pytest.raises(StarfrayError, match="reset"):
            call()


def test_max_cycles_truncates():
    env = starfray.parallel_env("trek", max_cycles=3)
    observations, _ = env.reset(seed=0)
    for _ in range(3):
        actions = {agent: seen["action_mask"].argmax() for agent, seen in observations.items()}
        observations, _, terminated, truncated, _ = env.step(actions)
    assert (set(terminated.values()), set(truncated.values()), env.agents) == ({False}, {True}, [])


def test_waiting_agents_can_only_pass():
    env = starfray.parallel_env("trek", control="station", illegal="raise")
    observations, infos = env.reset(seed=0)
    actor = infos["red_0_helm"]["active_agent"]
    for agent, seen in observations.items():
        assert (np.flatnonzero(seen["action_mask"]).tolist() == [0]) is (agent != actor)
    with pytest.raises(StarfrayError, match="waiting"):
        env.step({actor: 1, "red_0_captain": 1})


def test_ansi_tells_what_is_new_with_the_dice():
    env = starfray.env("trek", red="galaxy", blue="galaxy", render_mode="ansi")
    env.reset(seed=0)
    assert "Red Galaxy rolls for the starting range: " in env.render()
    assert env.render().strip().endswith("must choose the starting range.")
    assert "rolls" not in env.render()


@pytest.mark.parametrize(
    "opponent", ["scripted", "scripted:sniper", last_legal, load_captain("trek")]
)
@pytest.mark.parametrize("side", ["red", "blue", "random"])
def test_the_learner_decides_only_for_its_side(opponent, side):
    env = gymnasium.make(TREK, opponent=opponent, side=side, illegal="raise")
    for seed in range(3):
        _, info = env.reset(seed=seed)
        terminated = False
        while not terminated:
            battle = env.unwrapped.battle
            assert battle.side == info["side"]
            assert np.array_equal(info["action_mask"], battle.action_mask())
            observation, reward, terminated, _, info = env.step(battle.scripted_action())
        battle = env.unwrapped.battle
        assert (reward, info["ending"]) == (battle.reward(info["side"]), battle.ending)
        assert np.array_equal(observation, battle.observation(info["side"]))


def test_an_opponents_illegal_action_is_named():
    env = gymnasium.make(TREK, opponent=lambda observations, masks: np.full(len(masks), LEAVE))
    with pytest.raises(StarfrayError, match="illegal action leave"):
        env.reset(seed=0)
        for _ in range(20):
            env.step(int(env.unwrapped.action_masks().argmax()))


@pytest.mark.parametrize("opponent", ["scripted", last_legal])
@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_the_vector_environment_resets_as_its_mode_says(mode, opponent):
    envs = gymnasium.make_vec(TREK, 16, autoreset_mode=mode, opponent=opponent, illegal="raise")
    envs.reset(seed=0)
    ended, episodes = np.zeros(16, bool), 0
    for _ in range(200):
        actions = envs.random_actions()
        actions[ended] = LEAVE  # the step after an ending must ignore its action
        observations, rewards, terminated, truncated, info = envs.step(actions)
        assert envs.observation_space.contains(observations)
        assert info["action_mask"].any(axis=1).all()
        assert not (truncated.any() or rewards[~terminated].any() or terminated[ended].any())
        episodes += terminated.sum()
        if mode == AutoresetMode.NEXT_STEP:
            ended = terminated
        elif mode == AutoresetMode.DISABLED:
            envs.reset(options={"reset_mask": terminated})
        elif terminated.any():
            assert np.array_equal(info["_final_obs"], terminated)
            assert not np.array_equal(info["final_obs"][terminated][0], observations[terminated][0])
    assert episodes > 16


def test_the_vector_environment_truncates_and_takes_wrappers():
    envs = gymnasium.make_vec(TREK, 4, max_episode_steps=2, red="anvil", blue="anvil")
    wrapped = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    wrapped.reset(seed=0)
    flags = [wrapped.step(envs.random_actions())[3].all() for _ in range(5)]
    assert flags == [False, True, False, False, True]
    assert list(wrapped.length_queue) == [2] * 8
