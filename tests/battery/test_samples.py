"""Checked-in samples, so that a change of rules or of a stored format shows."""

import json
import lzma
import shutil

from scripts.make_samples import SAMPLES, STORED, transcript
from starfray import Battle, Replay
from starfray.runtime import positions
from starfray_agents import load_captain


def lost(stored, opened, path=""):
    """The places where what was opened lacks a stored value. It may hold more."""
    if isinstance(stored, dict) and isinstance(opened, dict):
        pairs = [(key, value, opened.get(key, ...)) for key, value in stored.items()]
    elif isinstance(stored, list) and isinstance(opened, list) and len(stored) == len(opened):
        pairs = zip(range(len(stored)), stored, opened, strict=True)
    else:
        return [] if stored == opened else [path]
    return [place for key, was, now in pairs for place in lost(was, now, f"{path}.{key}")]


def test_the_transcript_is_unchanged(name):
    """After a deliberate change, run scripts/make_samples.py."""
    assert transcript(name) == (SAMPLES / f"{name}.transcript.txt").read_text("utf-8")


def test_a_stored_position_and_replay_open_whole(name):
    position = json.loads((STORED / name / "position.json").read_text("utf-8"))
    assert lost(position, Battle.from_dict(position).to_dict()) == []
    replay = Replay.load(STORED / name / "replay.json")
    assert replay.position(len(replay.moves)) == position
    assert "Round 1" in replay.narrate()


def test_a_stored_ship_and_scenario_open_whole(name, ruleset):
    for kind, read in (("ship", ruleset.ship), ("scenario", ruleset.scenario)):
        path = STORED / name / f"{kind}.json"
        assert lost(json.loads(path.read_text("utf-8")), read(path).model_dump(mode="json")) == []


def test_positions_stored_at_every_kind_of_decision_open_whole_and_play_on(name, ruleset):
    """The first release saved these, from every scenario, with invented ships and house rules."""
    for stored in json.loads(lzma.decompress((STORED / name / "positions.json.xz").read_bytes())):
        (record,) = positions.stills(stored, [])
        assert lost(stored, positions.write(ruleset, record)) == []
        battle = Battle.from_dict(stored)
        for step in range(30):
            if not battle.done:
                battle.apply(battle.scripted_action("random" if step % 2 else "scripted"))
        ruleset.verify(battle.state)


def test_a_stored_run_resumes_and_its_captain_flies(tmp_path):
    from starfray_agents.training.runs import Run
    from starfray_agents.training.trainer import train

    run, battle = Run(shutil.copytree(STORED / "run", tmp_path / "run")), Battle("trek", seed=0)
    assert load_captain("trek", run.captain).act(battle) in battle.legal_actions()
    assert train(run.checkpoint().recipe.changed(steps=4096), run.folder, resume=True).steps >= 4096
