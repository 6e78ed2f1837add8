"""A user's network: exported, trained in the league, and started from a captain."""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn

from starfray import Batch, StarfrayError, ruleset
from starfray_agents import Recipe, evaluate, export_captain, load_captain, make_vec_env, train
from starfray_agents.matches.gauntlet import calibration
from starfray_agents.training.choice import Legal
from starfray_agents.training.policies import initial_weights, shaped_by_init, untrained
from starfray_agents.training.runs import Run

TREK = ruleset("trek")
FIELDS, ACTIONS = len(TREK.fields), len(TREK.actions)
TINY = {"ruleset": "trek", "steps": 2048, "rows": 64, "rollout": 16, "minibatch": 512}
SHORT = {"ruleset": "trek", "steps": 200_000, "rows": 256, "minibatch": 1024}
NETS = """
    from torch import nn

    class Net(nn.Module):
        def __init__(self, fields, actions):
            super().__init__()
            self.layers = nn.Sequential(nn.Linear(fields, 32), nn.GELU(), nn.Linear(32, actions))

        def forward(self, observation, action_mask):
            return self.layers(observation)
"""


class Net(nn.Module):
    def __init__(self, fields, actions):
        super().__init__()
        layers = nn.Linear(fields, 64), nn.LayerNorm(64), nn.Dropout(0.05), nn.ReLU()
        self.trunk = nn.Sequential(*layers)
        self.head, self.critic = nn.Linear(64, actions), nn.Linear(64, 1)

    def forward(self, observation, action_mask):
        self.shared = self.trunk(observation)
        logits = self.head(self.shared).masked_fill(~action_mask, -torch.inf)
        return logits, self.critic(self.shared).squeeze(1)


class Calling(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.forward = function


@pytest.fixture(scope="module")
def batch():
    batch = Batch("trek", 300, scenario="fleet", seed=1)
    for _ in range(30):
        batch.step(batch.random_actions())
    return batch


def tensors(batch):
    return torch.from_numpy(batch.obs), torch.from_numpy(batch.mask)


def stored(path, batch, output="logits"):
    return load_captain("trek", path).file.run(output, batch.obs, batch.mask)


def test_a_module_is_exported_whole_and_left_as_it_was(tmp_path, batch):
    torch.manual_seed(0)
    net = Net(FIELDS, ACTIONS)
    net(*tensors(batch))
    export_captain(net, "trek", path := tmp_path / "mine.onnx")
    assert net.training
    own = net.eval()(*tensors(batch))[0].detach().numpy()
    assert stored(path, batch)[batch.mask] == pytest.approx(own[batch.mask], abs=1e-4)
    model = onnx.load(path)
    assert (model.ir_version, model.opset_import[0].version) == (10, 18)
    assert Path(__file__).name.encode() not in path.read_bytes()
    assert {each.name for each in tmp_path.iterdir()} == {"mine.onnx", "mine.vectors.json"}
    assert stored(path, batch, "outcome")[:, 0].std() > 0.05
    assert calibration(load_captain("trek", path), 1000, 0)["calibration_error"] < 0.06


def test_a_module_need_not_take_the_mask(tmp_path, batch):
    layer = nn.Sequential(nn.Linear(FIELDS, ACTIONS))
    with pytest.raises(StarfrayError, match="export_captain"):
        evaluate("trek", layer)
    export_captain(layer, "trek", path := tmp_path / "mine.onnx", battles=4)
    own = layer(tensors(batch)[0]).detach().numpy()
    assert stored(path, batch)[batch.mask] == pytest.approx(own[batch.mask], abs=1e-4)


def test_a_stock_model_is_exported_with_its_normalisation(tmp_path, batch):
    env = VecNormalize(make_vec_env("trek", 16, seed=0))
    model = MaskablePPO("MlpPolicy", env, n_steps=32, batch_size=256, n_epochs=1).learn(512)
    for _ in range(2):  # the second time, over its own earlier output
        export_captain(model, "trek", path := tmp_path / "stock.onnx", temperature=0, battles=32)
    seen = env.normalize_obs(batch.obs)
    wanted = model.predict(seen, action_masks=batch.mask, deterministic=True)[0]
    assert (load_captain("trek", path)(batch) == wanted).mean() > 0.99


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (Calling(lambda seen, mask: seen[:, :7]), f"output width must be {ACTIONS}"),
        (Net(FIELDS + 1, ACTIONS), f"Given {FIELDS} fields"),
        (Calling(lambda seen, mask: mask * torch.nan), "NaN"),
        (Calling(lambda seen, mask: {"logits": mask}), "tensor of logits"),
        (Calling(lambda seen, mask: (mask * 1.0, seen)), "one for each row"),
        (Calling(lambda seen, mask: torch.rand_like(mask * 1.0)), "no memory or chance"),
        (Calling(lambda seen, mask: torch.tensor(mask.numpy().tolist()) * 1.0), "export"),
        ("mine.pt", "torch module or a MaskablePPO"),
    ],
)
def test_a_faulty_module_is_told_its_fault_and_nothing_is_written(tmp_path, given, cause):
    with pytest.raises(StarfrayError, match=cause):
        export_captain(given, "trek", tmp_path / "mine.onnx", battles=4)
    assert list(tmp_path.iterdir()) == []


def test_ones_own_network_learns_in_the_league(tmp_path):
    train(Recipe(**SHORT, network=Net), tmp_path)
    assert evaluate("trek", Run(tmp_path).captain, "random", 1000, seed=0)[0].interval[0] > 0.7


def test_a_run_resumes_and_exports_only_when_its_code_is_named_again(starfray, module):
    module("nets", NETS)
    Path("mine.json").write_text(json.dumps(TINY | {"network": "py:nets:Net"}))
    first = starfray("train mine.json --out run --json")
    del sys.modules["nets"]
    for line in ("train trek --out run --resume", "export run again.onnx"):
        assert "py:nets:Net" in starfray(line, 2)
    starfray("eval trek run/captain.onnx -n 14")
    assert "nets" not in sys.modules
    resumed = starfray("train mine.json --out run --resume --steps 6000 --json")
    assert resumed["steps"] > first["steps"]
    starfray("export run again.onnx --network py:nets:Net")
    assert Path("again.onnx").read_bytes() == Path("run/captain.onnx").read_bytes()


def test_an_opponent_that_fails_late_loses_none_of_the_run(tmp_path):
    calls = []

    def tiring(observations, masks):
        calls.append(len(masks))
        return masks.argmax(axis=1) if len(calls) < 60 else (~masks).argmax(axis=1)

    recipe = Recipe(**TINY | {"steps": 10_000, "opponents": [tiring]})
    with pytest.raises(StarfrayError, match=r"tiring chose the illegal action.*--resume"):
        train(recipe, tmp_path)
    assert 2000 < Run(tmp_path).checkpoint().steps < 10_000
    assert train(recipe.changed(opponents=["cadet"]), tmp_path, resume=True).steps >= 10_000


def test_init_begins_with_the_captains_own_logits(name):
    recipe, batch = shaped_by_init(Recipe(ruleset=name, init="ace")), Batch(name, 200, seed=0)
    for _ in range(20):
        batch.step(batch.scripted_actions())
    policy, file = untrained(recipe), load_captain(name, "ace").file
    policy.start_from(initial_weights(recipe))
    ours, aces = policy.actor()(*tensors(batch)).detach(), file.run("logits", batch.obs, batch.mask)
    unclipped = (np.abs(file.binding.observations(batch.obs)) < 4).all(axis=1, keepdims=True)
    known = (aces > -1e8) & unclipped
    assert known.sum() > 100
    assert ours.numpy()[known] == pytest.approx(aces[known], abs=2e-3)


def test_a_tuned_run_takes_its_shape_from_the_captain_and_then_needs_it_no_more(starfray):
    train(Recipe(**TINY, layers=[24]), "first")
    starfray("train trek --init first/captain.onnx --red galaxy --steps 1 --out tuned")
    saved = Run("tuned").checkpoint().recipe
    assert (saved.layers, saved.imitation) == ([24], 0)
    Path("first/captain.onnx").unlink()
    starfray("train trek --out tuned --resume --steps 40000")
    assert "`ace` or a captain file" in starfray("train trek --init scripted --out other", 2)


def test_a_crew_learns_and_each_station_sees_only_its_own_instruments(tmp_path, batch):
    train(Recipe(**SHORT, control="station", instruments="own", layers=[64]), tmp_path)
    captain = load_captain("trek", Run(tmp_path).captain)
    assert evaluate("trek", captain, "random", 1000, seed=0)[0].interval[0] > 0.7
    noise = np.random.default_rng(0).random(batch.obs.shape, np.float32)
    panels, logits = TREK.instruments[batch.station], stored(Run(tmp_path).captain, batch)
    run = captain.file.run
    assert (run("logits", np.where(panels, batch.obs, noise), batch.mask) == logits).all()
    assert (run("logits", batch.obs + noise / 9, batch.mask) != logits).any()


def test_only_a_crews_critic_sees_the_state_and_its_run_resumes(name, tmp_path):
    terms = {"ruleset": name, "control": "station", "layers": [8], "rules": {"round_limit": 3}}
    recipe, fields = Recipe(**TINY | terms, scenario="duel"), len(ruleset(name).fields)
    policy = untrained(recipe)
    inputs, other_state = torch.rand(2, 5, policy.observation_space.shape[0])
    other_state[:, :fields] = inputs[:, :fields]
    legal = Legal.of(np.ones((5, len(ruleset(name).actions))), inputs)
    (logits, values), (same, others) = (policy.judge(each, legal) for each in (inputs, other_state))
    assert torch.equal(logits, same)
    assert (values != others).all()
    train(recipe, tmp_path)
    assert len(Run(tmp_path).restore(Run(tmp_path).checkpoint(), policy)) == 1
