"""The compiled rules, sampled, against exact odds; and whether the game is worth learning."""

import numpy as np
import pytest
from icepool import d6

from starfray import Batch
from starfray.runtime.setups import Setup
from starfray.trek.tactics.odds import chance_to_beat, mean_damage
from starfray.trek.vocabulary import Ability
from starfray_agents import evaluate
from tests.support import flown, futures
from tests.trek.bridge import at, position, ship

N = 20_000
GALAXY, RAIDER = ship("galaxy"), ship("bird_of_prey")


def after(battle, *actions):
    """N rows after the same actions."""
    for action in actions[:-1]:
        battle.apply(action)
    return futures(battle, actions[-1], N).records


def assert_mean(samples, exact):
    assert samples.mean() == pytest.approx(exact, abs=4 * samples.std() / N**0.5 + 5e-4)


def tough(base):
    """The same Defenses and Firepower on a ship that no hit destroys, to read damage from."""
    return base | dict.fromkeys(("crew", "data_banks", "sensors", "warp_drive"), 20)


@pytest.mark.parametrize(
    ("red", "blue", "actions", "chance", "mean"),
    [
        (GALAXY, at(5, tough(RAIDER)), ["general_hit"], 0.9895, 14.014),
        (GALAXY, at(5, tough(RAIDER), cloaked=True), ["general_hit"], 0.2865, 1.401),
        (GALAXY, at(7, tough(ship())), ["general_hit"], 0.0834, 0.242),
        (GALAXY, at(5, tough(ship())), ["aim_at_sensors"], 0.4667, 2.365),
        (ship(), at(5, tough(GALAXY)), ["general_hit"], 0.1215, 0.438),
        (ship(), at(5, tough(GALAXY)), [], 0.9985, 24.503),
    ],
)
def test_exact_odds_of_damage(red, blue, actions, chance, mean):
    battles = after(
        position(at(4, red), blue),
        *(["attack_enemy_0", *actions] if actions else ["self_destruct"]),
    )
    aimed = 20 - battles["ships"]["ratings"][:, 1, Ability.SENSORS]
    damage = battles["task"]["amount"] + aimed
    assert_mean(damage > 0, chance)
    assert_mean(damage, mean)


def test_exact_odds():
    ships = after(position(at(4), at(7)), "pursue")["ships"]
    assert_mean(ships["place"][:, 0] == 5, 0.9093)
    ships = after(position(at(4, GALAXY), at(6, RAIDER, cloaked=True)), "scan_enemy_0")["ships"]
    assert_mean(ships["detected_by"][:, 1, 0], 0.8624)
    ships = after(position(at(4, GALAXY), at(5, ratings={"defenses": 0})), "board_enemy_0")["ships"]
    assert_mean(~ships["in_play"][:, 1], 0.9641)
    battle = position([at(4, RAIDER)], [at(9), at(9)])
    jammed = Batch.from_battles([battle] * N, seed=0)
    for action in ("jam", "pass", "break_jam"):
        jammed.step(np.full(N, battle.ruleset.action(action)))
    ships = jammed.engine.records["ships"]
    assert_mean(ships["signal"][:, 1] >= ships["jamming"][:, 0], 0.0608)


@pytest.mark.parametrize(("rating", "chance"), [(2, 0.1667), (3, 0.6250), (4, 0.9028)])
def test_exact_odds_of_auxiliary_power(rating, chance):
    battles = after(position(at(4), at(6, ship(officers=[{"rating": rating}]))), "pass")
    assert_mean(battles["ships"]["auxiliary"][:, 1], chance)


@pytest.mark.parametrize(("dice", "against"), [(1, 1), (8, 4), (4, 9), (15, 8)])
def test_the_tactics_know_the_odds(dice, against):
    margin = dice @ d6 - against @ d6
    assert chance_to_beat(dice, against) == pytest.approx(
        float(margin.probability(">", 0)), abs=1e-8
    )
    assert mean_damage(dice, against) == pytest.approx(
        float(margin.map(lambda m: max(m, 0)).mean()), abs=1e-8
    )


def test_scripted_mirror_duels_are_a_game():
    ruleset = position(at(0), at(1)).ruleset
    overall, _ = evaluate("trek", "scripted", "scripted", 4000, seed=0)
    assert overall.rounds / overall.battles >= 4
    assert sum(count > 0.02 * overall.battles for count in overall.endings.values()) >= 4
    points = []
    for key in ruleset.armed_roster:
        engine = flown(Setup(ruleset, red=key, blue=key), 600)
        first = engine.records["ships"]["initiative"][:, :2].argmin(axis=1)
        points.append(np.sign(engine.reward[np.arange(600), first]).mean() / 2 + 0.5)
    assert np.mean(points) < 0.65, points
