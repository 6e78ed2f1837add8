"""The duel that is solved exactly."""

import json
from functools import partial

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.exploitability import nash_conv
from open_spiel.python.algorithms.minimax import expectiminimax
from open_spiel.python.policy import UniformRandomPolicy

import starfray.openspiel
from starfray import Battle, StarfrayError
from starfray_agents import duel, evaluate, load_captain
from starfray_agents.captains.optimal import exploitability
from starfray_agents.captains.solver import Duel, drill

TREK = starfray.ruleset("trek")


class Scored(starfray.openspiel.State):
    """A win on points is a win, as it is in a score."""

    def returns(self):
        return np.sign(super().returns()).tolist()


@pytest.fixture(scope="module")
def endings(tmp_path_factory):
    """Late positions that are still open, each solved and as a game. OpenSpiel walks every die."""
    found, folder = {}, tmp_path_factory.mktemp("endings")
    for seed in range(200):
        battle, late = Battle("trek", scenario="drill", seed=seed), []
        while not battle.done:
            late.append(battle.copy())
            battle.apply(battle.scripted_action("random"))
        for position in (each for each in late[-2:] if each.round == 3):
            solved = Duel(TREK, position.engine.records.copy(), np.ones(1))
            value = round(float(solved.start @ solved.values()), 9)
            if len(solved.side) < 30 and value % 0.5:
                (path := folder / f"{value}.json").write_text(json.dumps(position.to_dict()))
                game = pyspiel.load_game("starfray_trek", {"position": str(path)})
                game.new_initial_state, found[value] = partial(Scored, game), (game, solved)
        if len(found) >= 2:
            return found
    pytest.fail("no small ending was found")


def test_the_solver_agrees_with_openspiels(endings):
    for value, (game, _) in endings.items():
        assert (1 + expectiminimax(Scored(game), 99, None, 0)[0]) / 2 == pytest.approx(value)


def test_its_best_responses_agree_with_openspiels(endings):
    game, solved = next(iter(endings.values()))
    even = 1 / np.bincount(solved.position)[solved.position]
    as_red, as_blue = (solved.start @ solved.values(side, even) for side in (0, 1))
    theirs = nash_conv(game, UniformRandomPolicy(game))
    assert theirs == pytest.approx(2 * (as_blue - as_red))


@pytest.mark.parametrize("captain", ["optimal", "scripted", "random"])
def test_played_battles_bear_out_the_exact_scores(captain):
    """Perfect play never scores under a half, nor more than a perfect reply would."""
    solved, flying = drill(TREK), load_captain("trek", captain, 0)
    bound = 1 - exploitability(flying)["score"]
    tally = evaluate("trek", "optimal", flying, 20_000, scenario="drill", seed=0)[0]
    assert 0.5 - 0.012 < tally.score < bound + 0.012
    if captain == "optimal":
        as_red = duel("trek", flying, flying, 40_000, scenario="drill", seed=0).score
        assert as_red == pytest.approx(solved.start @ solved.values(), abs=0.008)


def test_every_order_leads_somewhere_for_certain():
    assert np.allclose(drill(TREK).leads_to.sum(axis=1), 1)
    assert drill(TREK).start.sum() == pytest.approx(1)


def test_exploitability_on_the_command_line(starfray):
    perfect = starfray("exploit trek optimal --exact --json")
    assert perfect == pytest.approx({"optimal": 0.5, "score": 0.5, "exploitability": 0})
    script, dice = (starfray(f"exploit trek {c} --exact --json") for c in ("scripted", "random"))
    assert 0.03 < script["exploitability"] < dice["exploitability"]
    assert script["exploitability"] == pytest.approx(script["optimal"] - script["score"])
    assert "Only trek" in starfray("exploit d6 ace --exact", 2)


def test_optimal_flies_nothing_else():
    with pytest.raises(StarfrayError, match="only the scenario drill"):
        load_captain("trek", "optimal").act(Battle("trek", seed=0))
