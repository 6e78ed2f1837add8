"""A game master's positions, and advice on them from Python and the command line."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest

from scripts.measure_chances import won_from
from starfray import Batch, Battle, DiceNeeded, StarfrayError
from starfray_agents import advise, load_captain
from starfray_agents.captains.loading import LEVELS
from starfray_agents.captains.prospects import told_apart
from tests.frontend.tools import POSITIONS, ROOT, example_position
from tests.support import legal, seen


def test_advice_ranks_every_legal_order_and_repeats(name):
    position = example_position(name)
    advice, battle = advise(position), Battle.from_dict(position)
    preferences = [order.preference for order in advice.orders]
    assert (advice.captain, advice.side, advice.ship) == ("ace", "blue", "blue_0")
    assert {order.name for order in advice.orders} == legal(battle)
    assert preferences == sorted(preferences, reverse=True)
    assert sum(preferences) == pytest.approx(1)
    assert advice.win + advice.draw + advice.loss == pytest.approx(1, abs=1e-5)
    assert advice == advise(POSITIONS / f"{name}.toml")


def test_any_ship_can_be_given_the_turn_and_the_battle_plays_on(name, ruleset):
    ship = next(iter(ruleset.armed_roster))
    ships = dict.fromkeys(("red_0", "red_1", "blue_0", "blue_1"), ship)
    for key in ships:
        position = {"environment": name, "to_act": key, "ships": ships, "dice": "5" * 16}
        battle, deciders = Battle.from_dict(position), set()
        assert (battle.ship, battle.round) == (key, 1)
        while battle.round == 1:
            deciders.add(battle.ship)
            battle.apply("pass" if "pass" in legal(battle) else battle.scripted_action())
        assert deciders == set(ships)
        assert Battle.from_dict(battle.to_dict()).to_dict() == battle.to_dict()
        while not battle.done:
            battle.apply(battle.scripted_action())


@pytest.mark.parametrize(
    ("game", "distance", "field", "value"),
    [
        ("trek", "Torpedo", "enemy_0.distance", 3),
        ("drifters", "extra long", "enemy_0.band", 4),
        ("d6", 17, "enemy_0.range", 17),
        ("d20", 9, "enemy_0.distance", 9),
        ("d20", 10, "enemy_0.distance", 10),
    ],
)
def test_range_sets_the_sides_apart(game, distance, field, value):
    ships = {key: ship["ship"] for key, ship in example_position(game)["ships"].items()}
    position = {"environment": game, "to_act": "red", "range": distance, "ships": ships}
    assert seen(Battle.from_dict(position), field) == value


@pytest.mark.parametrize("game", ["d6", "d20"])
def test_a_range_needs_a_field_wide_enough(game):
    position = {"environment": game, "range": 70, "ships": example_position(game)["ships"]}
    with pytest.raises(StarfrayError, match=r"position\.range: this width leaves room for"):
        advise(position)
    assert advise(position | {"width": 90}).orders


def test_damage_lowers_the_chance_of_winning():
    def chances(**ratings):
        ships = {"red_0": {"ship": "galaxy", "ratings": ratings}, "blue_0": "galaxy"}
        return advise({"environment": "trek", "to_act": "red", "ships": ships})

    whole, damaged = chances(), chances(defenses=1, firepower=2)
    assert damaged.win < whole.win / 2
    assert damaged.loss > max(whole.loss, 0.5)


def test_a_decision_out_of_turn_comes_before_the_turn():
    position = example_position("trek")
    position["agenda"] = [{"decision": "divide", "ship": "red_0", "amount": 1}]
    battle = Battle.from_dict(position)
    assert (battle.ship, battle.decision) == ("red_0", "divide")
    battle.apply("lose_one_hull")
    assert (battle.ship, battle.decision) == ("blue_0", "turn")


def test_a_table_that_rolls_its_own_dice_keeps_in_step():
    battle, faces = Battle.from_dict(example_position("trek")), []
    for order in ("attack_enemy_0", "general_hit"):
        battle.apply(order, dice=[])
    for wanted, rolled in (("5d6", [6] * 5), ("3d6", [6, 6, 6])):
        with pytest.raises(DiceNeeded, match=wanted):
            battle.apply("pass", dice=faces)
        faces += rolled
    battle.apply("pass", dice=faces)
    assert seen(battle, "damage_to_divide") == 30 - 18
    assert advise(battle.to_dict()).decision == "divide the damage"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"to_act": "blue_3"}, "position.to_act: Unknown ship 'blue_3'"),
        ({"range": "phasers"}, "position.range: .*Did you mean 'phaser'"),
        ({"ships": {"red_0": "galaxi", "blue_0": "galaxy"}}, "red_0.ship: .*mean 'galaxy'"),
        ({"ships": {"red_0": "galaxy", "blue_0": {"ship": "galaxy", "in_play": False}}}, "fight"),
    ],
)
def test_a_fault_in_a_position_is_named(change, message):
    with pytest.raises(StarfrayError, match=message):
        advise(example_position("trek") | change)


def test_a_position_file_may_be_typed_loosely(tmp_path):
    text = (POSITIONS / "trek.toml").read_text("utf-8")
    loose = re.sub(r'"\w+"', lambda word: word[0].title().replace("_", " "), text)
    loose = loose.replace("to_act", '"To Act"').replace("\n", "\r\n")
    (tmp_path / "loose.toml").write_bytes(loose.encode("utf-8-sig"))
    assert advise(tmp_path / "loose.toml") == advise(POSITIONS / "trek.toml")


def test_a_position_may_come_back_with_a_point_in_every_number(name):
    position = Battle.from_dict(example_position(name)).to_dict()
    pointed = json.loads(json.dumps(position), parse_int=float)
    assert Battle.from_dict(pointed).to_dict() == position
    with pytest.raises(StarfrayError, match=r"position\.round: 1\.5 is not a whole number"):
        Battle.from_dict(pointed | {"round": 1.5})


def test_the_base_install_advises_and_names_the_missing_extra():
    script = f"""
import sys
sys.path[:0] = {[str(ROOT / "envs"), str(ROOT / "agents")]}
sys.modules.update(dict.fromkeys(["torch", "onnx", "fastapi", "uvicorn", "starlette"]))
from starfray_agents.cli import main
try:
    main(["advise", {str(POSITIONS / "trek.toml")!r}, "--json"])
finally:
    main(["serve"])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (
        json.loads(done.stdout)["orders"][0]["name"]
        == advise(example_position("trek")).orders[0].name
    )
    assert done.returncode == 2
    assert done.stderr.endswith("pip install '.[serve]'\n")


def test_an_order_that_throws_the_fight_away_has_its_own_chance():
    advice = advise(POSITIONS / "trek.toml")
    chances = {order.name: order.win for order in advice.orders}
    assert chances[advice.order] == advice.win > 0.5
    assert chances["self_destruct"] == 0


def test_only_orders_that_differ_by_more_than_the_noise_are_told_apart():
    luck, jitter = np.random.default_rng(0).normal(0, 0.15, (2, 24))
    first = 0.5 + luck
    assert (
        told_apart(np.array([first, first + 0.01, first + jitter - jitter.mean()]), 0.6)
        == [None] * 3
    )
    assert told_apart(np.array([first, first, first - 0.2]), 0.6) == [0.6, None, pytest.approx(0.4)]


@pytest.mark.parametrize("level", ["cadet", "ace"])
def test_the_chance_stated_in_an_uneven_fight_is_what_that_level_then_scores(level):
    forces = {"red": ["galaxy", "anvil"], "blue": ["corsair", "longbow", "constitution"]}
    captain, battle = load_captain("trek", level, 0), Battle("trek", seed=0, **forces)
    assert captain.advise(battle).win == pytest.approx(won_from(captain, battle, 1), abs=0.12)


def test_each_level_has_chances_of_its_own(name):
    batch = Batch(name, 50, seed=0)
    stated = [load_captain(name, each).chances(batch.engine, np.arange(50)) for each in LEVELS]
    assert not np.allclose(stated[0], stated[2], atol=0.01)
    assert not np.allclose(stated[1], stated[2], atol=0.001)
