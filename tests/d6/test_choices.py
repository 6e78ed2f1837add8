"""What a pilot may still order after each kind of action, and choices that are the players'."""

import pytest

from starfray_agents import duel
from tests.d6.cockpit import (
    at,
    declare,
    faces,
    fire,
    fly,
    gun,
    lined_up,
    next_turn,
    position,
    sheet,
    ship,
    steer,
    told,
    unopposed,
    zone,
)
from tests.support import kinds, legal, play, pools, seen

FIRE, MISS = "fire_0_enemy_0", faces(5, 6)


def reactions(target):
    battle = lined_up(target)
    battle.apply(FIRE)
    return legal(battle)


@pytest.mark.parametrize(
    ("speed", "allowed"),
    [("stopped", False), ("cautious", True), ("cruising", True), ("high", False)],
)
def test_a_full_dodge_needs_a_cautious_move(speed, allowed):
    assert ("full_dodge" in legal(position(at(0, speed=speed)))) == allowed
    assert ("full_dodge" in reactions(at(20, speed=speed))) == allowed


def test_no_full_dodge_after_a_move():
    assert reactions(at(20, speed="cautious", this_round={"moved": True})) == {"pass", "dodge"}


def test_a_full_dodge_under_fire_slows_the_ship_and_leaves_it_only_the_coast():
    battle = position(at(0, speed="stopped"), at(20))
    declare(battle, "stopped", 1).apply(FIRE)
    play(battle, "full_dodge", *faces(6, 20), *MISS, 2, 2, 5, 5)
    blue = sheet(battle, "blue_0")
    assert (battle.round, blue["x"], blue["speed"]) == (2, 22, "cautious")


def test_no_full_dodge_two_rounds_running():
    battle = position(blue=at(-90))
    play(battle, "full_dodge", *faces(6, 20))
    assert "full_dodge" not in legal(next_turn(battle))
    declare(battle, "cautious")
    assert "full_dodge" in legal(next_turn(battle))


def test_no_full_dodge_against_the_edge():
    assert "full_dodge" in legal(position(at(148)))
    assert "full_dodge" not in legal(position(at(149)))


def fired_first(actions=1, blue=None, **terms):
    """Red has taken a shot at cautious speed, and is next to act again."""
    battle = declare(position(blue=blue or at(20, speed="stopped"), **terms), "cautious", actions)
    fire(battle, *[2] * (6 - actions))
    return declare(battle, "stopped")


def test_a_pilot_who_acts_first_pays_for_hard_space_ahead():
    def heading_in():
        battle = position(blue=at(20), zones=[zone("difficult", x=4, radius=3)])
        return declare(battle, "cautious", 1)

    assert pools(fire(heading_in(), *faces(4, 5))) == [("gunnery", 4)]
    turning_aside = heading_in()
    steer(turning_aside, course="turn_left_90", cut=2, last="pass")
    assert sheet(turning_aside)["this_round"]["actions"] == [1]


def test_a_pilot_who_acts_first_keeps_to_a_free_move():
    battle = fired_first(zones=[zone("difficult", x=6, radius=3), zone("heroic", radius=1, y=2)])
    turns = {name for name in legal(battle) if name.startswith("turn")}
    assert turns == {
        "turn_left_20",
        "turn_left_45",
        "turn_left_90",
        "turn_right_20",
        "turn_right_45",
    }
    battle.apply("straight")
    assert battle.decision == "final_turn"  # only the shortest move stops short of the rocks
    assert told(play(battle, "pass", 2, 2, 5, 5), "flies")["units"] == 2
    battle = fired_first()
    battle.apply("turn_left_45")
    battle.apply("pass")
    assert legal(battle) == {"pass", "turn_left_45", "turn_right_45"}


def test_a_pilot_who_acts_first_may_spend_a_declared_action_on_the_move():
    battle = fired_first(actions=2)
    events = steer(battle, *faces(5, 25), 2, 2, 5, 5, course="turn_about")
    assert (pools(events)[0], battle.round) == (("piloting", 5), 2)


@pytest.mark.parametrize(("actions", "allowed"), [(2, False), (3, True)])
def test_a_ram_after_a_shot_needs_an_action_for_its_move(actions, allowed):
    battle = fired_first(actions, at(4, speed="stopped"))
    assert ("ram_enemy_0" in legal(battle)) == allowed


def test_shields_may_be_divided_pip_by_pip():
    def divided(total):
        battle = lined_up(at(10, 0, ship(shields="2D", crew=2), heading=180))
        for order in (FIRE, "pass", "divide_shields", *["pip_front"] * 5):
            battle.apply(order, dice=[])
        assert seen(battle, "own.cover.front") == 5
        play(battle, "pip_left", *faces(4, total), *MISS)
        return list(sheet(battle, "blue_0")["this_round"]["cover"].values())

    assert (divided(13), divided(12)) == ([5, 0, 0, 1], [0] * 4)


def test_ships_of_equal_perception_act_in_the_order_that_their_side_likes():
    dull = ship(skills={"perception": "1D"})
    battle = position([at(0), at(0, 20), at(0, 40), at(0, 60, dull)], at(-90))
    acted = []
    for offered, called in (({0, 1}, 1), ({0}, 0), (set(), None), (set(), None)):
        assert {int(name[-1]) for name in legal(battle) if name.startswith("call")} == offered
        if called is not None:
            battle.apply(f"call_on_ally_{called}")
            assert not any(name.startswith("call") for name in legal(battle))
        acted.append(battle.ship)
        fly(battle, "cruising")
    assert (acted, battle.ship) == (["red_2", "red_0", "red_1", "red_3"], "blue_0")


def test_gunners_may_save_ammunition():
    rack = ship(gun(own_gunners=True, guns={"front": 3}, ammunition=3))
    battle = declare(position(at(0, 0, rack, speed="stopped"), at(10)), "stopped")
    battle.apply("declare_1")
    battle.apply(FIRE)
    unopposed(battle, "one_gun", *MISS)
    battle.apply("pass")
    assert sheet(battle)["batteries"][0]["ammunition"] == 2


def test_a_pilot_seized_during_a_full_dodge_may_resist():
    state = {"held_by": "blue_0", "this_round": {"dodge": "full", "actions": [1]}}
    battle = position(at(10, speed="stopped", **state), at(0, 0, ship(gun(kind="tractor"))))
    assert (battle.ship, legal(battle)) == ("red_0", {"pass", "resist"})


@pytest.mark.parametrize("doom", ["overload", "breaking_up"])
def test_a_ship_that_is_about_to_blow_cannot_jump(doom):
    runner = ship(features=["hyperdrive", "nav_computer"])
    assert "plot_jump" not in legal(position(at(0, 0, runner, **{doom: 3})))
    assert "jump" not in legal(
        declare(position(at(0, 0, runner, plotting=1, **{doom: 3})), "cautious", 1)
    )


@pytest.mark.parametrize(("x", "covered", "speed"), [(145, 5, "cruising"), (147, 3, "stopped")])
def test_a_run_ends_at_the_edge(x, covered, speed):
    battle = position(at(x))
    events = fly(battle, "cruising")
    assert [sheet(battle)[key] for key in ("x", "covered", "speed")] == [150, covered, speed]
    assert ("at_edge" in kinds(events)) == (speed == "stopped")


def test_no_ship_slides_along_the_edge():
    battle = position(at(0, -100, heading=315), zones=[zone("heroic", x=6, y=-100, radius=2)])
    fly(battle, "cruising")
    assert [sheet(battle)[key] for key in ("x", "y", "covered")] == [0, -100, 0]


@pytest.mark.parametrize("ship", ["nebulon_b", "imperial_star_destroyer"])
def test_a_capital_ship_that_uses_its_full_dodge_beats_one_that_only_fires(ship):
    tally = duel("d6", "scripted", "scripted:brawler", 400, red=[ship], blue=[ship], seed=0)
    assert tally.interval[0] > 0.5
