"""A user's callable as a captain, and mixed crews."""

import json
import sys

import numpy as np
import onnx
import pytest

from starfray import Batch, Battle, StarfrayError
from starfray_agents import duel, evaluate, load_captain, run_tournament
from starfray_agents.captains.loading import ace_file
from starfray_agents.training.best_response import best_response

BOTS = """
    def first(observations, masks):
        return masks.argmax(axis=1)

    def idle(battle):
        return None

    def broken(observations, masks):
        return 1 / 0
"""
SMALL = {"ships": ["galaxy"], "studies": ["tactics"], "battles": 8}


def first(observations, masks):
    return masks.argmax(axis=1)


def test_a_callable_flies_by_its_name_as_it_does_in_person(starfray, module):
    module("bots", BOTS)
    named = starfray("eval trek py:bots:first -n 140 --seed 0 --json")
    assert named["endings"] == evaluate("trek", first, battles=140, seed=0)[0].endings
    assert starfray("duel trek --red-captain py:bots:first --seed 0 --json")["battles"] == 1


def test_a_tactic_that_leaves_all_to_the_script_is_the_script(name):
    battle, captain = Battle(name, seed=3), load_captain(name, lambda battle: None, seed=5)
    script = load_captain(name, "scripted", seed=5)
    for _ in range(40):
        if not battle.done:
            action = captain.act(battle)
            assert action == script.act(battle)
            battle.apply(action)


def test_a_tactic_sees_neither_secrets_nor_the_dice_to_come():
    battle, shown = Battle("d6", scenario="hunt", seed=0), []
    captain = load_captain("d6", lambda seen: shown.append(seen), seed=0)
    for _ in range(6):
        captain.act(battle)
    assert len({json.dumps(each.to_dict()["ships"]) for each in shown}) > 1
    assert battle.to_dict()["dice"] not in {each.to_dict()["dice"] for each in shown}
    for each in shown:
        assert (each.observation() == battle.observation()).all()
        assert each.legal_actions() == battle.legal_actions()


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (lambda seen, masks: (~masks).argmax(axis=1), "illegal action .* Legal: "),
        (lambda seen, masks: np.full(len(masks), 9999), "illegal action"),
        (lambda seen, masks: np.zeros(masks.shape), "see export_captain"),
        (lambda seen, masks: [0] * 99, "an action for each row"),
        (lambda seen, masks: {}["key"], r"raised KeyError.*test_own_captains.py, line"),
        (lambda battle: "warp_ten", "gave no action.*warp_ten"),
        (lambda: 0, r"must take \(observations, masks\)"),
        ("py:no_such_module:act", "No module named 'no_such_module'"),
        ("py:json", "not of the form py:MODULE:NAME"),
        ("py:math:pi", "cannot be called"),
    ],
)
def test_a_faulty_callable_is_told_its_fault(code, cause):
    with pytest.raises(StarfrayError, match=cause):
        duel("trek", code, battles=8, seed=0)


def test_a_fault_on_the_command_line_names_its_line(starfray, module):
    module("bots", BOTS)
    assert "bots.py, line 9" in starfray("eval trek py:bots:broken -n 14", 2)


@pytest.mark.parametrize("workers", [1, 2])
def test_callables_enter_a_tournament(module, tmp_path, workers):
    module("bots", BOTS)
    entrants = ["py:bots:idle", lambda seen, masks: masks.argmax(axis=1), "random"]
    results = run_tournament("trek", tmp_path / "out", tactics=entrants, workers=workers, **SMALL)
    assert len(results.ranking("tactics")) == 3


def test_a_callable_is_never_given_old_results_since_it_may_have_been_edited(tmp_path):
    calls = []

    def counted(observations, masks):
        calls.append(len(masks))
        return masks.argmax(axis=1)

    for _ in range(2):
        calls.clear()
        run_tournament("trek", tmp_path, tactics=[counted, "random"], workers=1, **SMALL)
        assert calls


def test_any_scenario_is_scored_from_both_sides(starfray):
    result = starfray("eval trek scripted --scenario escape -n 4000 --seed 0 --json")
    assert result["score"] == pytest.approx(0.5, abs=0.03)
    assert result["endings"]["escaped"] > 0


def test_a_mixed_crew_asks_each_member_at_its_own_station():
    batch = Batch("trek", 512, seed=0)
    for _ in range(9):
        batch.step(batch.random_actions())
    at_helm = batch.station == batch.ruleset.stations.named("helm")
    assert 0 < at_helm.sum() < 512
    rest = load_captain("trek", "ace", temperature=0)(batch)
    crew = load_captain("trek", {"helm": first}, temperature=0)
    assert (crew(batch) == np.where(at_helm, first(None, batch.mask), rest)).all()


def test_a_crew_on_the_command_line(starfray):
    crippled = starfray("eval trek crew:scripted,tactical=random -n 1400 --seed 0 --json")
    assert crippled["interval"][1] < 0.5
    assert "tactical" in starfray("eval trek crew:ace,guns=random", 2)


def test_a_captain_file_causes_no_import(module, tmp_path):
    module("trap", "")
    model = onnx.load(ace_file(Battle("trek").ruleset))
    manifest = json.loads(model.metadata_props[0].value)
    manifest["training"]["recipe"] |= {"network": "py:trap:Net", "opponents": ["py:trap:act"]}
    model.metadata_props[0].value = json.dumps(manifest)
    onnx.save(model, tmp_path / "gift.onnx")
    assert best_response("trek", str(tmp_path / "gift.onnx")).code == set()
    assert "trap" not in sys.modules
