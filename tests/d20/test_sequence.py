"""Awareness, initiative, the actions of a turn, and how battles end."""

import pytest

from starfray import Battle
from starfray.errors import StarfrayError
from tests.d20.table import PD, at, boat, do, hp, hull, position, sheet, shot, square
from tests.support import edited, kinds, legal, play, seen

AMBUSH = {"name": "Trap", "ambusher": "red", "awareness_dc": 20}


def opening(dice, red=None, blue=None, scenario="duel"):
    return Battle("d20", scenario=scenario, red=red or [hull()], blue=blue or [hull()], dice=dice)


def order(battle):
    return battle.to_dict()["order"]


def test_initiative_is_rolled_once_and_the_highest_goes_first():
    quick = hull(sensor_class=3, improved_initiative=True)
    battle = opening([15, 10], blue=[quick])  # 15 + 2 against 10 + 2 + 2 + 4
    assert (battle.ship, sheet(battle, "blue_0")["initiative"]) == ("blue_0", 18)
    do(battle, "pass", "pass")
    assert (battle.round, battle.ship) == (2, "blue_0")


def test_a_tie_goes_to_the_modifier_and_then_to_a_die():
    assert opening([12, 10], blue=[hull(sensor_class=3)]).ship == "blue_0"
    assert [opening([10, 10, face]).ship for face in (1, 2)] == ["red_0", "blue_0"]


def test_a_ship_is_flat_footed_until_its_first_turn():
    battle = opening([20, 1])
    assert shot(battle)[1] == 5
    assert shot(do(battle, "pass", "pass"))[1] == 7


def test_the_surprise_round_gives_the_aware_one_action():
    battle = opening([15, 16, 5, 1], blue=[hull(), hull()], scenario=AMBUSH)
    assert (battle.round, order(battle)) == (0, ["red_0", "blue_1"])
    assert "surge" not in legal(battle)
    moved = do(battle.copy(), "open")
    assert moved.ship == "blue_1"
    battle.apply("fire_0", dice=[])
    play(battle, "target_enemy_0", 1)
    assert legal(battle) == {"pass", "shift"}
    do(battle, "pass")
    play(battle, "pass", 20)  # the ship that was unaware now rolls for initiative
    assert (battle.round, battle.ship) == (1, "blue_0")


def test_no_surprise_if_all_or_none_are_aware():
    assert opening([16, 10, 5], scenario=AMBUSH).round == 1
    cloaked = [hull(defenses=["cloaking_screen"])]
    assert opening([1, 1, 10, 5], red=cloaked, blue=cloaked).round == 1
    assert opening([1, 10], red=cloaked).round == 0


def test_two_moves_and_an_attack_in_any_order():
    battle = do(position(at(5), at(35)), "close")
    play(battle, "fire_0", 1)
    assert "close" in legal(battle) and "fire_0" not in legal(battle)
    assert do(battle, "close").ship == "blue_0"
    no_third = do(position(at(5), at(35)), "close", "close")
    assert "fire_0" in legal(no_third) and not {"close", "move"} & legal(no_third)


def test_a_move_closes_the_attack_action():
    two_guns = hull(weapons=[{"weapon": "laser"}] * 2)
    battle = position(at(5, 10, two_guns), at(35))
    play(battle, "fire_0", 1)
    assert "fire_1" in legal(battle)
    assert "fire_1" not in legal(do(battle, "close"))


def test_fighting_defensively():
    battle = do(position(at(5), at(7)), "fight_defensively")
    assert shot(battle)[0] == -7
    assert shot(do(battle, "pass"))[1] == 9
    assert seen(do(battle, "pass"), "own.defense") == 7


def test_total_defense_covers_later_moves():
    battle = do(position(at(5), at(6, 10, hull(defenses=PD))), "total_defense")
    assert "fire_0" not in legal(battle)
    assert shot(battle, "open", "point_defense")[1] == 11


def test_a_full_round_action_can_span_two_turns():
    battle = position(at(5), at(5, 25))
    assert "begin_surge" not in legal(battle)
    do(battle, "total_defense", "begin_surge", "pass")
    dropped = do(battle.copy(), "pass", "pass", "total_defense")
    assert "surge" not in legal(dropped)
    do(battle, "surge", "run_ahead")
    assert square(battle, "red_0") == (29, 10)
    assert {"fire_0", "move"} <= legal(battle)


def test_delaying_keeps_the_lower_count():
    battle = do(position(at(5), at(9)), "delay")
    assert battle.ship == "blue_0" and "delay" not in legal(battle)
    assert (do(battle, "pass").ship, battle.round) == ("red_0", 1)
    assert "delay" not in legal(battle)
    assert (do(battle, "pass").ship, battle.round) == ("blue_0", 2)


def test_the_higher_modifier_outwaits_another():
    battle = do(position(at(5), at(9, 10, hull(sensor_class=3))), "delay", "delay")
    assert battle.ship == "red_0" and "delay" not in legal(battle)


def test_a_readied_action_comes_just_before_its_trigger():
    battle = do(position([at(5), at(5, 20)], at(9)), "ready_attack_on_move", "pass", "open")
    assert battle.ship == "red_0" and square(battle, "blue_0") == (9, 10)
    assert "move" not in legal(battle)
    play(battle, "fire_0", 15)
    assert (hp(battle, "blue_0"), square(battle, "blue_0")) == (785, (15, 10))
    assert order(battle) == ["red_1", "red_0", "blue_0"]


def test_readiness_waits_for_its_own_trigger_and_lapses():
    battle = do(position(at(5), at(9)), "ready_move_on_attack", "open", "pass")
    assert (battle.round, sheet(battle, "red_0")["stance"]["readied"]) == (2, None)


def test_reacting_before_its_turn_costs_that_turn():
    readied = at(9, stance={"readied": "move_on_attack"})
    battle = do(position(at(5), readied), "fire_0")
    events = play(battle, "open", 1)
    assert next(e for e in events if e.kind == "fires").values["range"] == 10
    assert (do(battle, "pass").round, battle.ship) == (2, "blue_0")


def test_an_action_that_a_reaction_forestalls_is_not_spent():
    readied = at(6, stance={"readied": "move_on_attack"})
    battle = do(position(at(5, 10, hull(grapplers=True)), readied), "grapple", "open")
    assert battle.ship == "red_0" and "fire_0" in legal(battle)


def test_jumping_provokes_and_gives_up_the_fight():
    battle = do(position(at(5), at(6, 10, hull(defenses=PD))), "jump")
    assert battle.decision == "opportunity"
    assert (do(battle, "pass").ending, battle.reward("blue")) == ("withdrew", 0.5)
    assert "jump" not in legal(position(at(5, hit_points=[0]), at(9)))


def test_random_play_never_gives_up():
    battle = position(at(5, 10, hull(defenses=["self_destruct"])), at(9))
    chosen = {battle.ruleset.actions[battle.scripted_action("random")].name for _ in range(400)}
    assert legal(battle) - chosen == {"jump", "self_destruct"}


def test_the_round_limit_goes_by_share_of_hit_points():
    battle = position(at(5, hit_points=[500]), at(9, 10, boat(), hit_points=[120]), round_limit=1)
    do(battle, "pass", "pass")
    assert (battle.ending, battle.reward("blue")) == ("round_limit", 0.5)


def test_the_convoy_must_reach_the_far_edge():
    def convoy(**state):
        return position([at(34, **state), at(2)], at(30), goal="convoy", round_limit=1)

    through = do(convoy(), "move", "run_ahead")
    assert (through.ending, through.reward("red")) == ("convoy_through", 1)
    late = do(convoy(), "pass", "pass", "pass")
    assert (late.ending, late.reward("blue")) == ("round_limit", 0.5)
    lost = do(convoy(hit_points=[5]), "pass", "pass", "fire_0")
    assert "breaking_apart" in kinds(play(lost, "target_enemy_0", 15))
    assert (lost.ending, lost.reward("blue")) == ("convoy_lost", 1)


def test_fewer_hit_points_by_house_rule():
    assert hp(Battle("d20", red=["corvette"], rules={"hit_points_per_die": 5}), "blue_0") == 200


@pytest.mark.parametrize(
    ("field", "value", "fault"),
    [("x", 41, "off the board"), ("holders", 1, "hold it"), ("members", 2, "no ultralight")],
)
def test_an_impossible_position_is_refused(field, value, fault):
    with pytest.raises(StarfrayError, match=fault):
        edited(position(at(5), at(9)), lambda state: setattr(state.ships[0], field, value))


def test_a_readied_move_is_one_of_the_two():
    battle = do(position(at(5), at(35)), "close")
    assert "ready_move_on_attack" in legal(battle)
    readies = {order for order in legal(do(battle, "close")) if order.startswith("ready")}
    assert readies == {"ready_attack_on_attack", "ready_attack_on_move"}


def test_a_readied_move_gives_no_second_repair():
    battle = position(at(5, 10, hull(damage_control="standard"), hit_points=[500]), at(20))
    rested = do(battle.copy(), "ready_move_on_move", "open")
    play(battle, "damage_control", 1)
    do(battle, "ready_move_on_move", "open")
    assert battle.ship == rested.ship == "red_0"
    assert legal(rested) - legal(battle) == {"damage_control"}


def test_a_trigger_that_is_let_go_by_leaves_the_ship_ready():
    battle = do(position(at(5), at(20)), "ready_attack_on_move", "close", "pass", "close")
    assert battle.ship == "red_0" and "fire_0" in legal(battle)


def test_a_delay_does_not_renew_what_is_done_once_a_turn():
    battle = position(at(5, 10, hull(autopilot="improved")), at(20))
    assert "delay" in legal(battle) and "delay" not in legal(do(battle, "autopilot"))


def test_an_unaware_ship_takes_no_opportunity():
    close = AMBUSH | {"starting_range": 2}
    battle = opening([1, 10], blue=[hull(defenses=PD)], scenario=close)
    assert "collides" in kinds(play(battle, "ram", 20, *[1] * 12, 5))


def test_a_full_round_action_that_is_started_comes_before_any_other():
    battle = do(position(at(5), at(35)), "close", "begin_surge", "pass")
    assert legal(battle) == {"surge", "pass"}
    assert "fire_0" in legal(do(battle, "pass", "pass"))
