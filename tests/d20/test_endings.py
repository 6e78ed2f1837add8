"""Mutual destruction, breaking off and the round limit."""

import pytest

from starfray_agents import duel
from tests.d20.table import RULESET, at, boat, cruiser, do, hazard, hull, position
from tests.support import kinds, play, seen

LAYER = cruiser(minelayer={"warhead": "fusion", "mines": 8})
NANITES = boat(hit_dice=10, damage_control="standard", defenses=["nanite_repair_array"])


def result(battle):
    return battle.ending, battle.reward("red")


@pytest.mark.parametrize("left", [160, 185])  # the rammer explodes, or only breaks apart
def test_a_ram_that_leaves_no_ship_loses(left):
    battle = position(at(5, 10, boat(hit_dice=10), hit_points=[left]), at(7, 10, boat()))
    assert "blamed" in kinds(play(battle, "ram", 20))
    assert result(battle) == ("collision", -1)


def test_a_ram_on_the_convoy_that_leaves_no_ship_loses():
    battle = do(position(at(5, 10, boat()), at(7, 10, boat()), goal="convoy"), "pass")
    play(battle, "ram", 20)
    assert result(battle) == ("collision", 1)


def test_a_self_destruct_that_leaves_no_ship_loses():
    battle = position(at(5, 10, cruiser(defenses=["self_destruct"])), at(7, hit_points=[5]))
    play(battle, "self_destruct", 1)
    assert result(battle) == ("self_destruct", -1)


def test_whoever_sets_off_a_mine_that_leaves_no_ship_loses():
    def beside_the_mine(x, layer=LAYER):
        red, blue = at(x, hit_points=[5]), at(10, 11, layer, hit_points=[5])
        return position(red, blue, mines=[(9, 10)])

    flown = do(beside_the_mine(7), "move")
    play(flown, "step_ahead", 1, 1)
    assert result(flown) == ("mined", -1)
    shot = do(beside_the_mine(8), "fire_0")
    play(shot, "target_mine_0", 15, 1, 1, 1)
    assert result(shot) == ("mined", -1)
    cloaked = cruiser(minelayer={"warhead": "fusion", "mines": 8, "defenses": ["cloaking_screen"]})
    unseen = do(beside_the_mine(7, cloaked), "move")
    play(unseen, "step_ahead", 1, 1)
    assert result(unseen) == ("mined", 1)


def test_a_mine_that_arms_as_its_layer_leaves_is_the_layers_doing():
    battle = do(position(at(5, 10, LAYER), at(7, hit_points=[5])), "lay_mine", "pass")
    play(do(battle, "pass", "pass"), "jump", 1)
    assert result(battle) == ("mined", -1)


def test_towing_both_ships_into_a_hazard_loses():
    tug = at(5, hit_points=[5], holding="blue_0", hold="tractor_beam")
    towed = at(5, 10, boat(), hit_points=[5], holders=1)
    battle = do(position(tug, towed, hazards=[hazard("asteroid", 6, hit_points=9000)]), "move")
    play(battle, "step_ahead", 1, 1)
    assert result(battle) == ("collision", -1)


def test_a_move_stops_when_the_battle_is_won():
    rock = [hazard("asteroid", 0, hit_points=9000)]
    battle = position(at(5, 10, LAYER), at(7, hit_points=[5]), hazards=rock)
    play(do(battle, "lay_mine", "pass", "move"), "run_back", 1)
    assert result(battle) == ("mined", 1) and "hazard" not in kinds(battle.events())


def test_blame_lapses_when_the_battle_goes_on():
    battle = position(at(5), at(7))
    play(battle, "ram", 20)
    assert battle.to_dict()["culprit"] is None


def test_of_two_wrecks_that_nanites_hold_together_the_first_to_explode_loses():
    red, blue = at(5, 10, NANITES, hit_points=[185]), at(7, 10, NANITES, hit_points=[171])
    battle = position(red, blue)
    play(battle, "ram", 20)  # 190 each, and blue's next point is its last
    assert result(battle) == ("collision", 1)


def pass_turn(battle, fire):
    if fire:
        play(battle, "fire_0", 1)
    do(battle, "pass")


@pytest.mark.parametrize(("fires_every", "last_round"), [(100, 20), (2, 39)])
def test_a_side_that_falls_twenty_rounds_of_attack_behind_forfeits(fires_every, last_round):
    battle = position(at(5), at(30, hit_points=[100]))  # red is far ahead on points
    while not battle.done:
        warned = seen(battle, "pressure")
        pass_turn(battle, battle.round % fires_every == 0)
        pass_turn(battle, True)
    assert (result(battle), battle.round, warned) == (("broke_off", -1), last_round, -19)


def test_no_side_breaks_off_if_neither_attacks_or_in_a_convoy():
    for goal, blue_fires in (("fight", False), ("convoy", True)):
        battle = position(at(5), at(30), goal=goal, round_limit=25)
        while not battle.done:
            pass_turn(battle, False)
            pass_turn(battle, blue_fires)
        assert battle.ending == "round_limit"


def test_rams_and_mines_count_as_attacks():
    rammed = position(at(5), at(7, 10, hull()))
    play(rammed, "ram", 20)
    mined = do(position(at(5, 10, LAYER), at(30)), "lay_mine", "pass")
    for battle in (rammed, mined):
        assert seen(do(battle, "pass", "pass"), "pressure") == 1


@pytest.mark.parametrize("key", RULESET.scenario("duel").red[0])
def test_the_default_pairings_end(key):
    tally = duel("d20", battles=20, red=[key], blue=[key], seed=0)
    assert tally.draws == 0 and tally.endings["round_limit"] <= 1


def test_between_sides_that_are_level_at_the_limit_the_less_battered_wins():
    battle = position(at(5), at(9, 10, hull(damage_control="improved")), round_limit=1)
    assert do(battle.copy(), "pass", "pass").reward("red") == 0
    play(battle, "fire_0", 15)
    play(do(battle, "pass"), "damage_control", 20, 10, 10, 10)
    assert seen(battle, "lead") == 0
    assert result(do(battle, "pass")) == ("round_limit", 0.5)


@pytest.mark.parametrize(("limit", "near", "beyond"), [(10, 9, 0), (300, 29, 270)])
def test_the_last_rounds_are_seen_apart_from_the_rest(limit, near, beyond):
    battle = position(at(5), at(9), round_limit=limit)
    assert (seen(battle, "rounds_left"), seen(battle, "long_run")) == (near, beyond)
