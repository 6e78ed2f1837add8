"""Transporters, boarding, ramming and self-destruction."""

import pytest

from starfray import Battle
from tests.support import kinds, legal, play, pools, seen
from tests.trek.bridge import at, faces, only, position, sheet, ship

OPEN = {"boarding": "open"}
BARE = {"defenses": 0}


def test_beaming_takes_three_times_hull():
    assert "beam" not in legal(position(at(4), at(9), wreck=at(6)))
    assert "beam" not in legal(position(at(4, ship(features=[])), at(9), wreck=at(5)))
    battle = position(at(4, ratings={"hull": 4}), at(9), wreck=at(5))
    play(battle, "beam")
    assert battle.to_dict()["survivors"] == 40 - 12
    assert "beam" not in legal(battle)


def test_shields_block_transporters():
    assert "beam" not in legal(position(at(4), at(9), wreck=at(5, ratings={"defenses": 1})))


def test_beaming_halves_defenses_until_the_next_turn():
    battle = position(at(4, ship(defenses=7)), at(6), wreck=at(5))
    play(battle, "beam")
    play(battle, "pass")
    play(battle, "attack_enemy_0")
    assert pools(play(battle, "general_hit", *[1] * 6, *[6] * 3))[1] == ("defenses", 3)
    play(battle, "pass")
    assert seen(battle, "own.defenses") == 7


@pytest.mark.parametrize(
    ("features", "reach"), [([], 0), (["transporters"], 1), (["shuttlecraft"], 1)]
)
def test_boarders_need_a_way_across(features, reach):
    for gap in range(3):
        battle = position(at(4, ship(features=features)), at(4 + gap, ratings=BARE))
        assert ("board_enemy_0" in legal(battle)) is (gap <= reach)


def test_boarding_needs_shields_down_unless_open():
    shielded = at(5, ratings={"defenses": 1})
    assert "board_enemy_0" not in legal(position(at(4), shielded))
    assert "board_enemy_0" in legal(position(at(4), shielded, rules=OPEN))


@pytest.mark.parametrize("aim", ["aim_at_defenses", "general_hit"])
def test_shields_must_be_down_as_the_turn_begins(aim):
    battle = position(at(4), at(5, ratings={"defenses": 1}))
    play(battle, "attack_enemy_0")
    if aim == "general_hit":
        play(battle, aim, *[1] * 6, 5)
        play(battle, "lose_one_defenses")
    else:
        play(battle, aim, *[1] * 4, 3)
    assert sheet(battle, "blue_0")["ratings"]["defenses"] == 0
    assert "board_enemy_0" not in legal(battle)
    assert "board_enemy_0" not in legal(Battle.from_dict(battle.to_dict()))
    play(battle, "pass")
    play(battle, "pass")
    assert "board_enemy_0" in legal(battle)


def test_shields_that_a_ram_brings_down_open_the_way_for_the_next_ship():
    battle = position([at(4), at(4)], at(5, ratings=only(defenses=1, warp_drive=8, sensors=6)))
    play(battle, "ram_enemy_0")
    play(battle, "lose_one_defenses")
    play(battle, "lose_most_sensors")
    assert (battle.ship, "board_enemy_0" in legal(battle)) == ("red_0", False)
    play(battle, "pass")
    assert (battle.ship, "board_enemy_0" in legal(battle)) == ("red_1", True)


def test_a_ship_with_no_shields_may_be_shot_and_boarded_in_one_turn():
    battle = position(at(4), at(5, ratings=BARE))
    play(battle, "attack_enemy_0")
    play(battle, "aim_at_sensors", *[1] * 4)
    assert "board_enemy_0" in legal(battle)


@pytest.mark.parametrize("shuttle", [False, True])
def test_transporters_carry_one_load_a_turn(shuttle):
    fitted = ship(features=["transporters"] + ["shuttlecraft"] * shuttle)
    beamed = position(at(4, fitted), at(5, ratings=BARE), wreck=at(5))
    boarded = beamed.copy()
    play(beamed, "beam")
    play(boarded, "board_enemy_0", *[1] * 8, 6, 6)
    assert ("board_enemy_0" in legal(beamed), "beam" in legal(boarded)) == (shuttle, shuttle)


def test_a_prize_leaves_play():
    battle = position(at(4), [at(5, ratings=BARE), at(9)])
    play(battle, "board_enemy_0", *[1] * 10)
    assert not sheet(battle, "blue_0")["in_play"]
    assert (seen(battle, "enemy_0.present"), seen(battle, "ally_0.present")) == (0, 0)
    play(battle, "pass")
    assert battle.ship == "blue_1"


def test_boarding_is_two_rolls():
    battle = position(at(4, ship("galaxy")), at(5), rules=OPEN)
    events = play(battle, "board_enemy_0", *[6] * 8, *[1] * 6, *faces(4, 9), *faces(2, 9))
    assert pools(events) == [("firepower", 8), ("defenses", 6), ("crew", 4), ("crew", 2)]
    assert (battle.ending, battle.reward("red")) == ("captured", 1)
    assert sum(sheet(battle, "blue_0")["ratings"].values()) == 40


def test_a_failed_run_in_ends_the_attempt():
    battle = position(at(4), at(5), rules=OPEN)
    assert kinds(play(battle, "board_enemy_0", *[3] * 12))[-1] == "boarders_repelled"


def test_a_failed_boarding_waits_a_turn():
    battle = position(at(4), at(5, ratings=BARE))
    play(battle, "board_enemy_0", *[1] * 6, *faces(2, 8), *faces(2, 9))
    assert not battle.done
    assert "board_enemy_0" not in legal(battle)
    play(battle, "pass")
    play(battle, "pass")
    assert "board_enemy_0" in legal(battle)


@pytest.mark.parametrize(
    ("features", "gap", "defenses"),
    [(["transporters"], 1, 3), (["transporters"], 0, 6), (["transporters", "shuttlecraft"], 1, 6)],
)
def test_only_boarding_by_transporter_opens_the_shields(features, gap, defenses):
    battle = position(at(4, ship(features=features)), at(4 + gap, ratings=BARE))
    play(battle, "board_enemy_0", *[1] * 8, 6, 6)
    assert seen(battle, "own.defenses") == defenses


def test_a_ram_must_outfly_its_target():
    assert "ram_enemy_0" not in legal(position(at(4), at(6)))
    battle = position(at(4), at(5, ship("galaxy")), rules={"speed": "warp"})
    events = play(battle, "ram_enemy_0", *faces(5, 20), *faces(7, 20))
    assert kinds(events) == ["rams", "evades"]


def test_ram_damage():
    battle = position(at(4, ship("galaxy")), at(5, ship("bird_of_prey"), cloaked=True))
    play(battle, "ram_enemy_0", *faces(7, 21), *faces(4, 20))
    assert (battle.ship, seen(battle, "damage_to_divide")) == ("blue_0", 7 + 3 - 4)
    play(battle, "lose_most_hull")
    play(battle, "lose_most_warp_drive")
    assert (battle.ship, seen(battle, "damage_to_divide")) == ("red_0", 7 + 3 - 8)


def test_an_immobile_target_is_rammed_at_once():
    for battle in (
        position(at(4), at(5, ratings={"maneuver_drive": 0})),
        position(at(4, towing="blue_0"), at(5, towed_by="red_0")),
    ):
        assert kinds(play(battle, "ram_enemy_0")) == ["rams", "collides", "hit"]


def test_self_destruct_hits_friend_and_foe():
    battle = position([at(4), at(3)], [at(5, ship("galaxy")), at(6)])
    events = play(battle, "self_destruct", *[1] * 15, *[6] * 8, *[1] * 15, *[6] * 6)
    assert pools(events) == [("firepower", 15), ("defenses", 8), ("firepower", 15), ("defenses", 6)]
    assert not sheet(battle, "red_0")["in_play"]
    assert battle.ship == "red_1"


def test_docked_ships_are_hindered_against_the_blast():
    battle = position(at(4), at(4))
    assert pools(play(battle, "self_destruct", *[1] * 15, *[6] * 3))[1] == ("defenses", 3)
    assert (battle.ending, battle.reward("blue")) == ("self_destruct", 1)


@pytest.mark.parametrize("goal", ["fight", "escape", "rescue"])
@pytest.mark.parametrize("side", ["red", "blue"])
@pytest.mark.parametrize(
    ("order", "dice", "ending"),
    [("self_destruct", [6] * 15, "self_destruct"), ("ram_enemy_0", [], "rammed")],
)
def test_the_side_that_leaves_no_ship_loses(goal, side, order, dice, ending):
    mobile, adrift = only(hull=5, maneuver_drive=1), only(hull=5)
    red, blue = (mobile, adrift) if side == "red" else (adrift, mobile)
    wreck = at(9) if goal == "rescue" else None
    battle = position(at(4, ratings=red), at(5, ratings=blue), wreck, goal=goal)
    if side == "blue":
        play(battle, "pass")
    events = play(battle, order, *dice)
    assert (battle.ending, battle.reward(side)) == (ending, -1)
    assert (events[-2].kind, events[-2].ship) == ("to_blame", f"{side}_0")


def test_a_blast_that_takes_the_wreck_and_every_ship_loses():
    battle = position(at(4, ratings=only(hull=1)), at(5), wreck=at(5))
    play(battle, "pass")
    play(battle, "self_destruct", *[1] * 30)
    assert (battle.ending, battle.reward("blue")) == ("self_destruct", -1)


def test_only_the_last_blast_is_to_blame():
    battle = position([at(4), at(8, ratings=only(hull=1))], [at(5, ratings=only(hull=1)), at(9)])
    play(battle, "self_destruct", *[1] * 15)
    play(battle, "pass")
    play(battle, "self_destruct", *[1] * 15)
    assert battle.reward("red") == 1


def test_a_blast_that_leaves_an_ally_wins():
    battle = position([at(4), at(0)], at(5))
    play(battle, "self_destruct", *[6] * 15, *[1] * 6)
    assert (battle.ending, battle.reward("red")) == ("self_destruct", 1)


@pytest.mark.parametrize(("ally", "blows_up"), [(None, False), (3, False), (0, True)])
def test_the_tactician_blows_up_only_to_its_sides_gain(ally, blows_up):
    hulk = at(4, ship(features=[]), ratings=only(hull=5))
    battle = position([hulk] + ([] if ally is None else [at(ally)]), at(5, ratings=only(hull=5)))
    assert (battle.scripted_action() == battle.ruleset.action("self_destruct")) is blows_up
