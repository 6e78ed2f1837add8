"""Training, export and captain files."""

import json
import pickle

import numpy as np
import onnx
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution
from sb3_contrib.common.maskable.evaluation import evaluate_policy

from starfray import Batch, Battle, StarfrayError
from starfray_agents import evaluate, load_captain, make_vec_env
from starfray_agents.captains.kinds import sample
from starfray_agents.training import selfplay
from starfray_agents.training.choice import Choice, Legal
from starfray_agents.training.optimiser import Muon
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.runs import Run
from starfray_agents.training.trainer import train

TINY = Recipe(ruleset="trek", steps=2048, rows=64, rollout=16, minibatch=512, layers=[16])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    train(Recipe(ruleset="trek", steps=300_000, rows=256, minibatch=1024), folder)
    return Run(folder)


def policy_in(folder):
    return Run(folder).policy(Run(folder).checkpoint())


def weights(folder):
    return torch.cat([tensor.flatten() for tensor in policy_in(folder).state_dict().values()])


def test_a_short_run_learns_to_beat_random(run):
    assert evaluate("trek", run.captain, "random", 1000, seed=0)[0].interval[0] > 0.7


def buffer_of(actors, gae_lambda):
    """Blue wins with the third decision. The fourth is in a new battle, and red is to follow it."""
    recipe = TINY.changed(rows=2, rollout=4, minibatch=2, gamma=1, gae_lambda=gae_lambda)
    buffer = selfplay.build_model(recipe, 0).rollout_buffer
    buffer.actors[:, 0], buffer.env.batch.side[0] = actors, 0
    buffer.pay[2, 0], buffer.episode_starts[:, 0] = [-1, 1], [1, 0, 0, 1]
    buffer.values[:, 0] = [0.3, -0.2, 0.6, 0.1]
    buffer.compute_returns_and_advantage(torch.tensor([0.5, 0]), np.zeros(2, bool))
    return buffer


def test_the_buffer_credits_each_side_with_its_own_result():
    assert buffer_of([0, 0, 1, 0], 1).returns[:, 0] == pytest.approx([-1, -1, 1, 0.5])
    assert buffer_of([0, 0, 1, 0], 0).returns[:, 0] == pytest.approx([-0.2, -1, 1, 0.5])
    assert buffer_of([1, 0, 1, 0], 0.5).returns[:, 0] == pytest.approx([0.8, -1, 1, 0.5])


def test_a_decision_whose_sequel_is_unknown_is_left_out():
    assert list(buffer_of([0, 0, 1, 1], 1).own[:, 0]) == [True, True, True, False]


def test_contempt_is_paid_by_both_sides_for_a_tame_ending_alone():
    env = selfplay.SelfPlayVecEnv(
        TINY.changed(contempt=0.25, shaping=0, rules={"round_limit": 3}), 0
    )
    env.reset()
    paid = set()
    for _ in range(400):
        env.ages[:] = 0  # before a fight is one of attrition
        actions, rows = env.batch.random_actions(quit=True), np.arange(env.num_envs)
        gives_up = env.engine.giving_up()[rows, actions]
        env.step(actions)
        env.pay[rows, env.actor] += selfplay.GIVING_UP * gives_up
        paid |= {tuple(sorted(pay)) for pay in env.pay.round(5).tolist()}
    assert paid - {(-0.5, 0.5)} == {(0, 0), (-1, 1), (-0.25, -0.25), (-0.75, 0.25)}


def test_starting_to_plot_a_jump_costs_the_side_that_does_so():
    recipe = Recipe(ruleset="d6", red="x_wing", blue="x_wing", rows=64, minibatch=64, shaping=0)
    env = selfplay.SelfPlayVecEnv(recipe.changed(scripted_share=0), 0)
    env.reset()
    env.step(np.zeros(64, int))  # whoever has the initiative acts first
    plotting = np.arange(64) % 2 == 0
    env.step(np.where(plotting, *map(env.ruleset.action, ("plot_jump", "speed_cruising"))))
    assert env.pay[np.arange(64), env.actor] == pytest.approx(-0.1 * plotting)
    assert not env.pay[np.arange(64), 1 - env.actor].any()


def test_muon_steps_a_hidden_layer_evenly_in_every_direction():
    torch.manual_seed(0)
    layers = [torch.nn.Linear(*shape) for shape in ((40, 8), (8, 3), (8, 1))]
    parameters = [weights for layer in layers for weights in layer.parameters()]
    before = [weights.detach().clone() for weights in parameters]
    for weights in parameters:
        weights.grad = torch.randn_like(weights)
    gradient = layers[0].weight.grad.mul_(torch.linspace(1, 10, 8)[:, None])
    Muon(
        [{"name": "hidden", "params": parameters[:1]}, {"name": "rest", "params": parameters[1:]}],
        0.1,
    ).step()
    hidden, *others = (old - new.detach() for old, new in zip(before, parameters, strict=True))
    stretches = torch.linalg.svdvals(hidden)
    assert stretches.max() < 2 * stretches.min()
    assert (hidden * gradient).sum() > 0
    for step, weights in zip(others, parameters[1:], strict=True):  # Adam's first step
        assert torch.allclose(step, 0.1 * weights.grad.sign(), atol=1e-3)


def test_the_quick_distribution_is_the_stock_one():
    torch.manual_seed(0)
    logits, masks = torch.randn(1, 9).repeat(20_000, 1), np.tile(np.arange(9) % 3 == 1, (20_000, 1))
    legal, stock = Legal.of(masks, logits), MaskableCategoricalDistribution(9)
    ours = Choice(logits[legal.masks], legal)
    stock.proba_distribution(logits).apply_masking(masks)
    drawn = ours.sample()
    assert torch.allclose(ours.log_prob(drawn), stock.log_prob(drawn), atol=1e-5)
    assert torch.allclose(ours.entropy(), stock.entropy(), atol=1e-5)
    chances = stock.distribution.probs[0].numpy()
    assert np.bincount(drawn, minlength=9) / 20_000 == pytest.approx(chances, abs=0.012)
    drawn = sample(logits.numpy(), masks, 1, np.arange(20_000, dtype=np.uint64))
    assert np.bincount(drawn, minlength=9) / 20_000 == pytest.approx(chances, abs=0.012)


def test_a_seed_fixes_a_run(tmp_path):
    for folder, seed in (("a", 1), ("b", 1), ("c", 2)):
        train(TINY.changed(seed=seed), tmp_path / folder)
    assert torch.equal(weights(tmp_path / "a"), weights(tmp_path / "b"))
    assert not torch.equal(weights(tmp_path / "a"), weights(tmp_path / "c"))


def test_a_run_is_resumed_and_never_overwritten_unasked(tmp_path):
    first = train(TINY, tmp_path).steps
    before = weights(tmp_path)
    with pytest.raises(StarfrayError, match="holds a run already"):
        train(TINY.changed(seed=5), tmp_path)
    assert train(TINY.changed(seed=5), tmp_path, resume=True).steps == first
    assert torch.equal(weights(tmp_path), before)
    last = train(TINY.changed(steps=4096), tmp_path, resume=True).steps
    assert 4096 <= last < 4096 + TINY.rows * TINY.rollout
    assert [path.name for path in tmp_path.glob("*.pt")] == [f"checkpoint-{last}.pt"]


@pytest.mark.parametrize("rows", [1, 300])
def test_the_export_agrees_with_torch(run, rows):
    batch = Batch("trek", rows, scenario="fleet", seed=0)
    for _ in range(40):
        batch.step(batch.random_actions())
    file, policy = load_captain("trek", run.captain).file, policy_in(run.folder)
    logits, value, outcome = (
        file.run(name, batch.obs, batch.mask) for name in ("logits", "value", "outcome")
    )
    with torch.no_grad():
        observations = torch.from_numpy(batch.obs)
        wanted = policy.actor()(observations, batch.mask).softmax(1)
        assert value == pytest.approx(policy.predict_values(observations).numpy(), abs=1e-4)
    assert torch.from_numpy(logits).softmax(1).numpy() == pytest.approx(wanted.numpy(), abs=1e-4)
    assert logits[~batch.mask].max() < -1e8
    assert outcome.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_the_file_describes_itself(run):
    model = onnx.load(run.captain)
    assert (model.ir_version, model.opset_import[0].version) == (10, 18)
    manifest = json.loads({entry.key: entry.value for entry in model.metadata_props}["starfray"])
    assert (manifest["format"], manifest["environment"]) == (1, "starfray/trek-v0")
    assert set(manifest["fields"][0]) == {"name", "meaning", "scale"}
    assert {"name", "meaning", "legal_when"} <= set(manifest["actions"][0])
    assert manifest["training"]["steps"] >= 300_000


@pytest.mark.parametrize("which", ["scripted", "trained"])
def test_advice_ranks_the_legal_orders_and_knows_who_is_ahead(run, which):
    captain = load_captain("trek", run.captain if which == "trained" else which, 0, temperature=0)
    for red, blue, ahead in (("galaxy", "constitution", True), ("constitution", "galaxy", False)):
        battle = Battle("trek", red=red, blue=blue, seed=0)
        while battle.side != "red" or battle.round == 0:
            battle.apply(captain.act(battle))
        before, advice = battle.to_dict(), captain.advise(battle)
        assert sorted(order.action for order in advice.orders) == battle.legal_actions()
        assert advice.orders[0].action == captain.act(battle)
        assert sum(order.preference for order in advice.orders) == pytest.approx(1)
        assert (advice.win > advice.loss) is ahead
        assert battle.to_dict() == before


def test_a_captain_survives_pickling(run):
    captain, batch = load_captain("trek", run.captain, seed=0, temperature=5), Batch("trek", 50)
    twin = pickle.loads(pickle.dumps(captain))
    assert np.array_equal(twin(batch.obs, batch.mask), captain(batch.obs, batch.mask))


def test_a_wrong_or_damaged_captain_is_refused(run, tmp_path):
    whole = run.captain.read_bytes()
    for content, message in (
        (whole[: len(whole) // 2], "damaged"),
        (b"", "damaged"),
        (whole.replace(b"trek-v0", b"trek-v7"), "trek-v7"),
        (whole.replace(b'"format": 1', b'"format": 9'), "format 1, not 9"),
        (whole.replace(b"own.towing", b"own.towinG"), "fields and actions"),
    ):
        (tmp_path / "bad.onnx").write_bytes(content)
        with pytest.raises(StarfrayError, match=message):
            load_captain("trek", tmp_path / "bad.onnx")


def test_stock_maskable_ppo_runs_on_the_native_vec_env(run):
    env = make_vec_env(
        "trek", 16, seed=0, opponent=load_captain("trek", run.captain), illegal="raise"
    )
    model = MaskablePPO("MlpPolicy", env, n_steps=64, batch_size=512, n_epochs=1).learn(1024)
    rewards, lengths = evaluate_policy(model, env, 16, return_episode_rewards=True)
    assert set(rewards) <= {-1, -0.5, 0, 0.5, 1}
    assert min(lengths) > 0
    assert len(model.ep_info_buffer) > 0


def test_the_vec_env_returns_new_arrays_and_unrelated_seeds():
    first, second = (make_vec_env("trek", 32, seed=seed) for seed in (1, 2))
    observations = first.reset()
    kept, other = observations.copy(), second.reset()
    first.step(first.action_masks().argmax(axis=1))
    assert np.array_equal(observations, kept)
    assert not np.array_equal(kept[1:], other[:-1])
