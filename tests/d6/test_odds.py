"""The compiled rules, sampled, against exact odds; and whether the tactics can play."""

import numpy as np
import pytest
from icepool import d6

import starfray
from starfray import Batch
from starfray.d6.tactics.odds import chance
from starfray.runtime.pilots import Pilot
from starfray.runtime.setups import Setup
from starfray_agents import evaluate
from tests.d6.cockpit import at, declare, position, ship
from tests.support import flown, seen

N = 20_000
# Dice, difficulty number and its level; and the exact chance with the Wild Die and without.
EXACT = [
    (6, 17, "difficult", 0.7613, 0.8554),
    (6, 19, "difficult", 0.6559, 0.7206),
    (6, 24, "very_difficult", 0.3135, 0.2794),
    (6, 38, "heroic", 0.0059, 0),
    (4, 10, "easy", 0.7886, 0.9028),
]
TACTICS = list(starfray.ruleset("d6").tactics)


def about_to_roll(dice, number, level, rule):
    red = at(0, 0, ship(maneuverability=f"{dice - 4}D"))
    battle = position(red, None, {level: number}, terrain=level, rules={"wild_die": rule})
    declare(battle, "high" if level == "easy" else "cruising").apply("straight")
    battle.apply("pass")
    return battle


@pytest.mark.parametrize(("dice", "number", "level", "wild", "plain"), EXACT)
def test_exact_odds(dice, number, level, wild, plain):
    for rule, exact in (("drop", wild), ("off", plain)):
        batch = Batch.from_battles([about_to_roll(dice, number, level, rule)] * N, seed=0)
        batch.step(np.zeros(N, int))
        red = batch.engine.records["ships"][:, 0]
        clean = (red["this_round"]["slip"] == 0) & (red["spinning"] == 0)
        error = 4 * (exact * (1 - exact) / N) ** 0.5
        assert clean.mean() == pytest.approx(exact, abs=error)


@pytest.mark.parametrize(("dice", "number", "level", "wild", "plain"), EXACT)
def test_the_observation_gives_the_exact_chance(dice, number, level, wild, plain):
    found = seen(about_to_roll(dice, number, level, "drop"), "course_chance")
    assert found == pytest.approx(wild, abs=6e-4)


@pytest.mark.parametrize("dice", [1, 2, 5, 9])
def test_the_table_of_chances(dice):
    def total(wild):
        if wild == 1:
            return d6.pool(dice - 1).lowest(dice - 2).sum() if dice > 2 else 0
        return (dice - 1) @ d6 + (6 + d6.explode(depth=12) if wild == 6 else wild)

    exact = d6.map(total)
    for number in range(1, 50):
        assert chance(dice, 0, number) == pytest.approx(float((exact >= number).mean()), abs=1e-6)


def played(scenario, red, blue, n=400):
    return flown(Setup(starfray.ruleset("d6"), scenario), n, red, blue)


def test_scripted_beats_random():
    overall, _ = evaluate("d6", "scripted", "random", 1400, seed=0)
    assert overall.score >= 0.85
    assert overall.endings["round_limit"] < 0.05 * overall.battles


@pytest.mark.parametrize("tactic", TACTICS[1:], ids=lambda tactic: tactic.key)
def test_scripted_is_the_best_tactic(tactic):
    overall, _ = evaluate("d6", "scripted", f"scripted:{tactic.key}", 2800, seed=0)
    assert overall.score > 0.5


@pytest.mark.parametrize("tactic", TACTICS, ids=lambda tactic: tactic.key)
def test_every_tactic_can_race(tactic):
    engine = played("race", Pilot.SCRIPTED + tactic, Pilot.RANDOM)
    finished = engine.ending == starfray.ruleset("d6").endings.FINISHED
    assert (engine.winner == 0).mean() > 0.85
    assert finished.mean() > 0.5


def test_an_escape_can_go_either_way():
    assert 0.25 < (played("escape", Pilot.SCRIPTED, Pilot.SCRIPTED).winner == 0).mean() < 0.75
