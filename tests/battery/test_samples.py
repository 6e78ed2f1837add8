"""Checked-in samples, so that a change of rules or of a stored format shows."""

import json
import shutil

from scripts.make_samples import SAMPLES, STORED, transcript
from starfray import Battle, Replay
from starfray_agents import load_captain


def test_the_transcript_is_unchanged(name):
    """After a deliberate change, run scripts/make_samples.py."""
    assert transcript(name) == (SAMPLES / f"{name}.transcript.txt").read_text("utf-8")


def test_a_stored_position_and_replay_open_whole(name):
    position = json.loads((STORED / name / "position.json").read_text("utf-8"))
    assert Battle.from_dict(position).to_dict() == position
    replay = Replay.load(STORED / name / "replay.json")
    assert replay.position(len(replay.moves)) == position
    assert "Round 1" in replay.narrate()


def test_a_stored_ship_and_scenario_open_whole(name, ruleset):
    for kind, read in (("ship", ruleset.ship), ("scenario", ruleset.scenario)):
        path = STORED / name / f"{kind}.json"
        assert read(path).model_dump(mode="json") == json.loads(path.read_text("utf-8"))


def test_a_stored_run_resumes_and_its_captain_flies(tmp_path):
    from starfray_agents.training.runs import Run
    from starfray_agents.training.trainer import train

    run, battle = Run(shutil.copytree(STORED / "run", tmp_path / "run")), Battle("trek", seed=0)
    assert load_captain("trek", run.captain).act(battle) in battle.legal_actions()
    assert train(run.checkpoint().recipe.changed(steps=4096), run.folder, resume=True).steps >= 4096
