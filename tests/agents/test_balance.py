"""Finding a fair fight."""

import json

import pytest

from starfray import StarfrayError
from starfray_agents import balance, duel
from starfray_agents.matches import balance as module
from tests.frontend.tools import ROOT
from tests.tournament.test_output import command


@pytest.fixture(autouse=True)
def less_work(monkeypatch):
    monkeypatch.setattr("starfray_agents.matches.balance.SCRIPTED_WORK", 250_000)


@pytest.mark.parametrize("score", [0.3, 0.75])
def test_the_forces_give_the_score_in_battles_of_our_own(name, ruleset, score):
    players = list(ruleset.armed_roster)[2:4]
    found = balance(name, players, score, seed=1)
    assert found.forces
    assert len({tuple(force.ships) for force in found.forces}) == len(found.forces)
    for force in found.forces:
        check = duel(name, battles=600, seed=2, red=players, blue=force.ships)
        low, high = force.tally.interval
        assert low - 0.07 < check.score < high + 0.07
        assert check.score == pytest.approx(score, abs=0.15)
        assert force.summary()["mean_rounds"] == pytest.approx(check.rounds / 600, rel=0.3)


def test_the_scores_are_from_battles_that_picked_nothing_and_few_go_to_the_hopeless(monkeypatch):
    calls, play = [], module._Arena.play

    def noting(arena, forces, battles):
        calls.append((forces, play(arena, forces, battles)))
        return calls[-1][1]

    monkeypatch.setattr(module._Arena, "play", noting)
    found = balance("trek", "galaxy", 0.5, seed=0)
    assert all(any(force.tally is fresh for fresh in calls[-1][1]) for force in found.forces)
    searched = [tally for _, tallies in calls[:-1] for tally in tallies]
    hopeless = sum(tally.battles for tally in searched if abs(tally.score - 0.5) > 0.35)
    assert hopeless < 0.25 * sum(tally.battles for tally in searched)
    assert found == balance("trek", "galaxy", 0.5, seed=0)


def test_it_says_so_when_no_force_comes_near(capsys):
    line = ["balance", "trek", "--red", "shuttlecraft", "--score", 0.9, "--seed", 0]
    assert command(capsys, *line).out.startswith("No force that was tried comes within")
    found = json.loads(command(capsys, *line, "--json").out)
    assert found["forces"] == []
    assert found["nearest"]["score"] < 0.5


def test_a_users_ship_can_be_the_answer(capsys, tmp_path):
    """No ship of the roster is weak enough to be fair, but its own twin is."""
    twin = tmp_path / "gnat.toml"
    twin.write_text('base = "shuttlecraft"\nname = "Gnat"\nfirepower = 2\n')
    line = ["balance", "trek", "--red", twin, "--ships", twin, "--seed", 0]
    forces = json.loads(command(capsys, *line, "--json").out)["forces"]
    assert [force["blue"] for force in forces] == [[str(twin)]]
    assert forces[0].keys() >= {"score", "interval", "mean_rounds"}
    assert "Gnat" in command(capsys, *line).out


def test_the_players_skill_and_seat_count():
    def enemy_hull(**terms):
        force = balance("trek", ["galaxy"] * 2, 0.5, seed=0, **terms).nearest
        return duel("trek", battles=400, seed=0, red=["galaxy"] * 2, blue=force.ships).score

    assert enemy_hull(captain="cadet") > 0.6  # a weaker enemy, which `scripted` would beat
    blue = balance("trek", "anvil", 0.5, side="blue", scenario="escape", seed=0).forces[0]
    check = duel("trek", battles=800, seed=1, scenario="escape", red=blue.ships, blue="anvil")
    assert 1 - check.score == pytest.approx(0.5, abs=0.13)


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ({"score": 70}, "from 0 to 1"),
        ({"score": float("nan")}, "from 0 to 1"),
        ({"players": "galaxie"}, "Did you mean 'galaxy'"),
        ({"players": ["galaxy"] * 5}, "at most 4 ships"),
        ({"ships": ["missing.toml"]}, "missing.toml"),
        ({"ships": [ROOT / "configs/ships/trek_cutter.toml"] * 25}, "At most 24"),
        ({"captain": "admiral"}, "Unknown captain"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(terms, reason):
    with pytest.raises(StarfrayError, match=reason):
        balance("trek", **{"players": "galaxy"} | terms)
