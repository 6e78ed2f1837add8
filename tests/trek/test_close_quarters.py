"""Transporters, boarding, ramming and self-destruction."""

import pytest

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


def test_no_ship_left_is_a_draw():
    blown = position(at(4), at(5))
    play(blown, "self_destruct", *[6] * 15, *[1] * 6)
    rammed = position(at(4, ratings=only(hull=5, maneuver_drive=1)), at(5, ratings=only(hull=5)))
    play(rammed, "ram_enemy_0")
    assert (blown.ending, rammed.ending) == ("self_destruct", "rammed")
    assert blown.winner is rammed.winner is None
