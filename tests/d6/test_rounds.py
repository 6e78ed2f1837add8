"""The Wild Die, initiative, passes and multiple actions."""

import pytest

from starfray import Battle, StarfrayError
from tests.d6.cockpit import (
    at,
    declare,
    faces,
    fire,
    fly,
    gun,
    lined_up,
    position,
    sheet,
    ship,
    steer,
    told,
)
from tests.support import kinds, legal, play, pools

MISS = faces(5, 6)


def keen(perception):
    return ship(skills={"perception": perception})


def dodge_total(*dice, figures=None, **rules):
    battle = lined_up(at(10, 0, figures), rules=rules)
    battle.apply("fire_0_enemy_0")
    battle.apply("dodge", dice=[*dice, *MISS, *[2] * 20])
    events = battle.events(latest=True)
    assert pools(events)[0] == ("dodge", len(dice))
    return told(events, "dodges")["total"]


@pytest.mark.parametrize(
    ("dice", "rule", "total"),
    [
        ([3, 6, 6, 1, 1, 2], "drop", 19),
        ([6, 1, 2, 3, 4, 5, 6, 1], "drop", 28),
        ([1, 2, 6, 3, 4, 5], "drop", 14),
        ([1, 2, 6, 3, 4, 5], "count", 21),
        ([6, 1, 2, 3, 4, 5, 2], "count", 23),
        ([6, 1, 2, 3, 4, 5], "off", 21),
    ],
)
def test_the_wild_die(dice, rule, total):
    assert dodge_total(*dice, wild_die=rule) == total


def test_codes_add_part_by_part():
    figures = ship(maneuverability="1D+2", skills={"piloting": "4D+2"})
    assert dodge_total(*[3] * 5, figures=figures) == 15 + 4


@pytest.mark.parametrize(("lost", "dice", "pips"), [(1, 4, 2), (2, 4, 0)])
def test_penalties_take_whole_dice(lost, dice, pips):
    battle = lined_up(at(10, 0, ship(maneuverability="1D+2"), maneuverability_lost=lost))
    battle.apply("fire_0_enemy_0")
    assert told(play(battle, "dodge", *[3] * dice, *MISS), "dodges")["total"] == 3 * dice + pips


def test_die_codes_are_read_in_any_case_and_spacing():
    assert sheet(position(at(0, 0, ship(hull=" 3d + 2"))))["design"]["hull"] == {
        "dice": 3,
        "pips": 2,
    }
    with pytest.raises(StarfrayError, match="not a die code"):
        position(at(0, 0, ship(hull="3D+3")))


def test_initiative_goes_by_the_best_perception_and_ties_roll_again():
    fleets = {"red": [keen("1D"), keen("3D")], "blue": [keen("2D")]}
    battle = Battle("d6", **fleets, dice=[2, 2, 2, 3, 3, 2, 2, 2, 3, 4])
    assert pools(battle.events()) == [("initiative", 3), ("initiative", 2)] * 2
    assert (battle.ship, battle.decision) == ("blue_0", "initiative")
    first = battle.copy()
    first.apply("pass")
    battle.apply("go_second")
    assert first.to_dict()["order"] == ["blue_0", "red_1", "red_0"]
    assert battle.to_dict()["order"] == ["red_1", "red_0", "blue_0"]


def test_initiative_is_rolled_every_round():
    battle = position()
    fly(battle, "cruising")
    events = fly(battle, "cruising", 2, 2, 5, 5)
    assert (battle.round, battle.side) == (2, "blue")
    assert pools(events) == [("initiative", 2)] * 2


def test_actions_alternate_in_passes():
    battle = position(at(0, speed="stopped"), at(20, heading=180, speed="stopped"))
    declare(battle, "stopped", 3)
    fire(battle, *faces(3, 4))
    declare(battle, "stopped", 2)
    fire(battle, *faces(4, 5))
    turns = []
    while battle.round == 1:
        turns.append(battle.side)
        battle.apply("pass")
    assert turns == ["red", "blue", "red"]


@pytest.mark.parametrize("shots", [1, 2, 3, 4])
def test_each_further_action_costs_a_die(shots):
    events = fire(lined_up(at(20), shots=shots), *[2] * (6 - shots))
    assert pools(events) == [("gunnery", 6 - shots)]


def test_a_skill_cut_to_nothing_cannot_be_used():
    battle = position(blue=at(20))
    battle.apply("speed_cruising")
    assert legal(battle) == {"pass", "declare_1", "declare_2", "declare_3"}


def test_a_pilot_with_no_skill_left_flies_on_the_ships_dice():
    battle = position(at(0, 0, ship(skills={"piloting": "1D"})), at(30))
    assert pools(fly(battle, "high", 5, 5, actions=1)) == [("piloting", 2)]


def test_damage_and_hull_take_no_penalty():
    busy = at(2, this_round={"actions": [3]})
    events = fire(lined_up(busy, shots=3), *faces(3, 15), *faces(5, 6), *faces(3, 17))
    assert pools(events) == [("gunnery", 3), ("damage", 5), ("hull", 3)]


def test_each_person_counts_actions_apart():
    battle = position(at(0, 0, ship(gun(own_gunners=True)), speed="high"), at(50))
    fly(battle, "all_out", *faces(6, 30))
    assert battle.station == "gunner"
    battle.apply("declare_1")
    assert pools(fire(battle, *MISS)) == [("gunnery", 5)]


def test_a_free_move_leaves_the_pass_for_an_action():
    battle = declare(position(blue=at(20)), "cautious", 1)
    steer(battle)
    assert (battle.ship, legal(battle)) == ("red_0", {"pass", "fire_0_enemy_0"})


def test_an_ambush_gives_red_one_pass_without_dodges():
    trap = {"name": "Trap", "ambush": True, "separation": 20, "starting_speed": "stopped"}
    battle = Battle("d6", scenario=trap, red=[ship()], blue=[ship()], dice=[])
    declare(battle, "stopped", 2)
    assert "fires" in kinds(play(battle, "fire_0_enemy_0", *faces(4, 5)))
    declare(battle, "stopped")
    battle.apply("fire_0_enemy_0")
    assert battle.decision == "dodge"
