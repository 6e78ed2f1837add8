"""The gauntlet."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from starfray import scenarios
from starfray_agents import gauntlet, load_captain
from starfray_agents.matches.gauntlet import STRANGERS, VERSION, calibration
from starfray_agents.matches.ships import TESTING, TRAINING, invented_ships

# A change to the generated ships makes a new set, and so a new version of the gauntlet.
DIGESTS = {
    2: {
        "trek": "f6bb1bff4385",
        "drifters": "578b12bb1189",
        "d6": "77ec361abde5",
        "d20": "4c124d4bac91",
    }
}


def test_it_covers_each_opponent_ship_and_scenario(starfray, name, ruleset):
    result = starfray(f"gauntlet {name} scripted -n 4 --out paper --json")
    assert result == json.loads(Path("paper/gauntlet.json").read_text())
    assert result["revision"] == ruleset.revision
    assert {"random", "scripted", "cadet", "officer", "ace"} <= set(result["by_opponent"])
    assert len(result["by_opponent"]) == len(ruleset.tactics) + 4
    assert list(result["by_ship"]) == list(ruleset.armed_roster)
    assert list(result["by_scenario"]) == list(scenarios(name))
    cells = [c for key in ("by_opponent", "by_ship", "by_scenario") for c in result[key].values()]
    for cell in (*cells, result["unseen_ships"]):
        assert cell["interval"][0] <= cell["score"] <= cell["interval"][1]
    assert Path("paper/gauntlet.md").read_text().count("\n| ") == len(cells) + 3


def test_it_repeats_and_keeps_a_users_files(starfray):
    table = starfray("gauntlet trek cadet -n 20 --out paper")
    assert starfray("gauntlet trek cadet -n 20 --out paper") == table
    assert starfray("gauntlet trek cadet -n 20 --seed 1") != table
    Path("paper/gauntlet.md").write_text("My notes")
    assert "no gauntlet table" in starfray("gauntlet trek cadet -n 20 --out paper", 2)


def test_common_dice_narrow_the_interval_between_equals():
    low, high = gauntlet("trek", "scripted", 400)["by_scenario"]["duel"]["interval"]
    assert high - low < 1.96 / np.sqrt(400)  # which is half the width of 400 separate battles'


def test_the_unseen_ships_are_a_fixed_set_that_training_never_draws(name, ruleset):
    strangers = [ship.model_dump_json() for ship in invented_ships(ruleset, STRANGERS, TESTING)]
    assert hashlib.sha256("".join(strangers).encode()).hexdigest()[:12] == DIGESTS[VERSION][name]
    met = {ship.model_dump_json() for ship in invented_ships(ruleset, 512, TRAINING)}
    assert not met & set(strangers)


def test_a_captain_that_always_expects_to_win_or_to_lose_is_out_by_a_half():
    boaster = load_captain("trek", "ace", 0)
    assert calibration(boaster, 1000, 0)["calibration_error"] < 0.2
    errors = []
    for stated in ([1.0, 0, 0], [0, 0, 1.0]):  # a side that is losing may have more decisions
        boaster.chances = lambda engine, rows, stated=stated: np.tile(stated, (len(rows), 1))
        errors.append(calibration(boaster, 1000, 0)["calibration_error"])
    assert np.mean(errors) == pytest.approx(0.5)
    assert min(errors) > 0.25
    boaster = load_captain("trek", "random", 0)
    boaster.plays_out = False
    boaster.chances = lambda engine, rows: np.tile([1.0, 0, 0], (len(rows), 1))
    assert calibration(boaster, 1000, 0)["calibration_error"] == pytest.approx(0.5, abs=0.06)
