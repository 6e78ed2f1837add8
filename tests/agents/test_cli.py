from collections import Counter
from pathlib import Path

import pytest

from starfray_agents import evaluate
from starfray_agents.cli import app
from starfray_agents.matches.tally import Tally

CONFIGS = Path(__file__).parents[2] / "configs"


def test_every_command_has_help_with_an_example(starfray):
    for command in app.registered_commands:
        name = command.name or command.callback.__name__
        assert f"Example: starfray {name}" in starfray(f"{name} --help")


def test_ships(starfray, name, ruleset):
    assert [ship["id"] for ship in starfray(f"ships {name} --json")["ships"]] == list(
        ruleset.roster
    )
    assert all(key in starfray(f"ships {name}") for key in list(ruleset.roster)[-2:])


def test_duel_counts_add_up_and_a_seed_repeats(starfray):
    line = "duel trek --red galaxy --blue bird_of_prey,oracle --rule boarding=open -n 5000 --seed 1"
    result = starfray(f"{line} --json")
    assert result == starfray(f"{line} --json")
    assert result["red_wins"] + result["blue_wins"] + result["draws"] == result["battles"] == 5000
    assert sum(result["endings"].values()) == 5000
    assert result["score"] == (result["red_wins"] + result["draws"] / 2) / 5000
    assert {"interval", "mean_reward", "mean_rounds"} <= set(result)
    assert "round_limit" in result["endings"]
    assert f"{result['score']:.3f}" in starfray(line)


def test_one_duel_is_narrated_and_replayed(starfray):
    story = starfray("duel trek --red galaxy --blue galaxy --seed 4 --record battle.json")
    assert "Red Galaxy rolls for initiative" in story
    assert starfray("replay battle.json") == story
    assert "> Red Galaxy, captain: Fire on Blue Galaxy" in starfray("replay battle.json --orders")


def test_the_main_job(starfray, tmp_path):
    trained = starfray(f"train {CONFIGS / 'trek_galaxy.toml'} --out run --steps 1 --json")
    assert trained["captain"] == "run/captain.onnx"
    assert 31 * 1024 <= trained["steps"] <= 32 * 1024  # one rollout, less at most one a row
    starfray("export run copy.onnx")
    assert (tmp_path / "copy.onnx").read_bytes() == (tmp_path / "run/captain.onnx").read_bytes()
    result = starfray("eval trek copy.onnx --against random -n 70 --seed 0 --json")
    assert [ship["battles"] for ship in result["by_ship"].values()] == [10] * 7
    assert "all ships" in starfray("eval trek copy.onnx --against random --against scripted -n 70")
    assert "already" in starfray("train trek --out run --steps 1", status=2)


def test_bench_reports_ratios_and_decisions_per_battle(starfray):
    figures = starfray("bench trek --quick --seconds 0.01 --json")["rulesets"]["trek"]
    assert figures["batch"]["against"] == figures["aec"]["against"] == "PettingZoo Connect Four"
    assert figures["decisions_per_battle"]["random"] > 10


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ships trak", "Did you mean 'trek'"),
        ("duel trek --red galxy", "Did you mean 'galaxy'"),
        ("duel trek --red-captain scripted:snipr", "Did you mean 'scripted:sniper'"),
        ("duel trek --red missing.toml", "missing.toml"),
        ("duel trek --rule boarding", "KEY=VALUE"),
        ("duel trek -n 0", "number of battles"),
        ("duel trek -n 2 --record x.json", "-n 1"),
        ("duel trek --seed -1", "seed"),
        ("eval trek missing.onnx", "missing.onnx"),
        ("train trek --minutes 0", "minutes"),
        ("train trek --device abacus", "abacus"),
        ("train trek --resume", "no training run"),
        ("export nowhere x.onnx", "no training run"),
        ("replay missing.json", "missing.json"),
    ],
)
def test_a_mistake_gets_a_message_and_leaves_no_file(starfray, tmp_path, line, message):
    assert message in starfray(line, status=2)
    assert list(tmp_path.iterdir()) == []


def test_the_interval_is_wilsons():
    """81 of 263 is the worked example in Newcombe (1998): 0.2553 to 0.3662."""
    assert Tally(Counter({"win destroyed": 81, "loss destroyed": 182})).interval == pytest.approx(
        (0.2553, 0.3662), abs=1e-4
    )


def test_scripted_beats_random_and_is_the_best_tactic(name, ruleset):
    assert evaluate(name, "scripted", "random", 1000, seed=0)[0].score >= 0.85
    assert len(ruleset.tactics) >= 3
    for tactic in list(ruleset.tactics)[1:]:
        assert evaluate(name, "scripted", tactic.key, 8000, seed=0)[0].score > 0.5, tactic.key


def test_exploit_trains_against_a_captain_and_scores_it(starfray):
    result = starfray("exploit trek random --steps 1 -n 200 --json")
    assert result["score"] + result["frozen_score"] == 1
    assert (result["battles"], result["captain"]) == (200, "runs/trek-exploit/captain.onnx")
    assert "holds a run already" in starfray("exploit trek random --steps 1", 2)
    assert "no run against scripted" in starfray("exploit trek scripted --resume", 2)


@pytest.mark.parametrize(
    ("captain", "message"),
    [("ase", "'ace'"), ("search:many", "number of playouts"), ("search:0", "1 to 1,000,000")],
)
def test_a_captains_name_is_checked(starfray, captain, message):
    assert message in starfray(f"eval trek {captain}", 2)
