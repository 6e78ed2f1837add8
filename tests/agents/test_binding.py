"""Networks of an earlier revision are given their own fields and actions, by name."""

import json
import shutil

import numpy as np
import onnx
import pytest
import torch

import starfray
from starfray import Batch, Battle, Replay, StarfrayError
from starfray_agents import duel, load_captain
from starfray_agents.captains.binding import Binding, Layout
from starfray_agents.training.export import export
from starfray_agents.training.policies import untrained
from starfray_agents.training.runs import Run
from tests.battery.test_search import midway
from tests.tournament.support import STORED, TRAINED

TREK = starfray.ruleset("trek")


def relabelled(path, edit):
    """The first release's sample captain, with its manifest edited."""
    model = onnx.load(TRAINED)
    edit(manifest := json.loads(model.metadata_props[0].value))
    onnx.helper.set_model_props(model, {"starfray": json.dumps(manifest)})
    onnx.save(model, path)
    return path


def test_fields_keep_the_networks_scales_and_logits_go_by_name():
    scale = {field.name: field.scale for field in TREK.fields}
    layout = Layout(
        fields={"gone": 1, "rounds_left": 60, "own.ratings.hull": 1}, actions=["flee", "gone"]
    )
    binding, seen = Binding(layout, TREK), np.ones((1, len(scale)), np.float32)
    for name, value in (("rounds_left", 15), ("own.ratings.hull", 7)):
        seen[0, list(scale).index(name)] = value / scale[name]
    assert binding.observations(seen)[0] == pytest.approx([0, 15 / 60, 4])  # 7 is clipped
    logits = binding.logits(np.array([[2.0, 3.0]]))[0]
    assert np.flatnonzero(logits > -1e8).tolist() == [TREK.action("flee")]
    assert logits[TREK.action("flee")] == 2


def test_scripted_decides_where_the_network_knows_no_legal_action(tmp_path):
    def forget(manifest):
        for action in manifest["actions"]:
            action["name"] += "_of_old"

    captain = load_captain("trek", relabelled(tmp_path / "old.onnx", forget), 0)
    battle = Battle("trek", seed=0)
    while not battle.done:
        action = battle.scripted_action()
        assert captain.act(battle) == captain.advise(battle).orders[0].action == action
        battle.apply(action)
    batch = midway("trek", 50)
    assert np.array_equal(captain.command(batch.engine, np.arange(50)), batch.scripted_actions())
    assert batch.mask[np.arange(50), captain(batch.obs, batch.mask)].all()
    assert duel("trek", captain, "random", 200, seed=0).score > 0.7


def test_a_file_of_a_later_revision_is_refused(tmp_path):
    later = relabelled(tmp_path / "new.onnx", lambda m: m.update(revision=TREK.revision + 1))
    with pytest.raises(StarfrayError, match="Install a later Starfray"):
        load_captain("trek", later)


def test_a_first_release_checkpoint_exports_the_captain_that_it_did_then(tmp_path):
    folder = shutil.copytree(STORED / "run", tmp_path / "run")
    (folder / "captain.onnx").unlink()
    export(folder, tmp_path / "again.onnx")
    batch = midway("trek", 50)
    then, now = (load_captain("trek", path).file for path in (TRAINED, tmp_path / "again.onnx"))
    assert now.revision == 1
    assert np.array_equal(*(file.run("logits", batch.obs, batch.mask) for file in (then, now)))


def test_a_first_release_checkpoint_trains_on_from_the_same_preferences():
    run, batch = Run(STORED / "run"), Batch("trek", 50, seed=0)
    policy = untrained(run.checkpoint().recipe)
    run.restore(run.checkpoint(), policy)
    then = load_captain("trek", TRAINED).file.run("logits", batch.obs, batch.mask)
    with torch.no_grad():
        now = policy.actor()(torch.from_numpy(batch.obs), batch.mask).numpy()
    assert now[then > -1e8] == pytest.approx(then[then > -1e8], abs=1e-5)


def test_what_is_stored_records_the_revision(name, ruleset):
    battle = Battle(name, seed=0)
    assert ruleset.revision > 1
    assert battle.to_dict()["revision"] == ruleset.revision
    assert json.loads(Replay.of(battle).dumps())["revision"] == ruleset.revision
    assert Replay.load(STORED / name / "replay.json").revision == 1
