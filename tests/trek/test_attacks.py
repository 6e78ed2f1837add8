import pytest

from tests.support import kinds, legal, play, pools, seen
from tests.trek.bridge import at, faces, only, position, sheet, ship

RAIDER = ship("bird_of_prey")


def shoot(battle, *dice, aim="general_hit"):
    play(battle, "attack_enemy_0")
    return play(battle, aim, *dice)


@pytest.mark.parametrize(("gap", "dice"), [(0, 7), (1, 7), (2, 7), (3, 3)])
def test_firepower_by_range(gap, dice):
    battle = position(at(4, ship(firepower=7)), at(4 + gap))
    assert pools(shoot(battle, *[1] * dice, *[6] * 6)) == [("firepower", dice), ("defenses", 6)]


def test_no_scan_or_shot_at_short_sensors():
    orders = {"scan_enemy_0", "attack_enemy_0"}
    assert orders <= legal(position(at(4), at(7, RAIDER, cloaked=True)))
    assert orders.isdisjoint(legal(position(at(4), at(8, RAIDER, cloaked=True))))
    assert "attack_enemy_0" not in legal(position(at(4, ship(firepower=1)), at(7)))


def test_a_tie_does_no_damage():
    assert kinds(shoot(position(at(4), at(6)), *[3] * 12)) == ["fires", "miss"]


def test_the_target_divides_a_general_hit():
    battle = position(at(4), at(6))
    shoot(battle, *faces(6, 25), *faces(6, 20))
    assert (battle.ship, battle.decision, seen(battle, "damage_to_divide")) == (
        "blue_0",
        "divide",
        5,
    )
    play(battle, "lose_most_data_banks")
    assert "lose_one_data_banks" not in legal(battle)
    play(battle, "lose_one_hull")
    play(battle, "lose_most_warp_drive")
    assert list(sheet(battle, "blue_0")["ratings"].values()) == [2, 0, 6, 6, 4, 5, 6, 6]
    assert battle.ship == "red_0"


def test_one_possible_division_is_not_asked():
    battle = position(at(4), at(6, ratings=only(warp_drive=8)))
    shoot(battle, *[1] * 6)
    assert (battle.ship, sheet(battle, "blue_0")["ratings"]["warp_drive"]) == ("red_0", 2)


def test_aimed_fire_and_its_excess():
    battle = position(at(4), at(6))
    events = shoot(battle, *faces(4, 14), *faces(6, 6), aim="aim_at_firepower")
    assert pools(events) == [("firepower", 4), ("defenses", 6)]
    assert sheet(battle, "blue_0")["ratings"]["firepower"] == 0
    assert (battle.ship, seen(battle, "damage_to_divide")) == ("blue_0", 2)


def test_halve_then_boost_then_hinder():
    battle = position(at(4, ship(firepower=7), auxiliary=3), at(7))
    shoot(battle, aim="aim_at_hull")
    assert pools(play(battle, "auxiliary_3", *[1] * 10))[0] == ("firepower", 7 // 2 + 3 - 2)


def test_hindrance_off_the_total():
    battle = position(at(4), at(6), rules={"hindrance": "total"})
    shoot(battle, *faces(6, 23), *faces(6, 20), aim="aim_at_hull")
    assert sheet(battle, "blue_0")["ratings"]["hull"] == 4


@pytest.mark.parametrize(("damage", "ending"), [(8, None), (9, "disabled"), (10, "destroyed")])
def test_exact_damage_disables_and_more_destroys(damage, ending):
    battle = position(at(4), at(6, ratings=only(hull=5, sensors=4)))
    shoot(battle, *faces(6, damage))
    assert (battle.ending, battle.reward("red")) == (ending, 1 if ending else 0)


def test_split_fire():
    """The text's own example: Firepower 7 as attacks of 4 and 3."""
    battle = position(at(4, ship(firepower=7)), [at(6), at(6)])
    play(battle, "attack_enemy_0")
    assert legal(battle) == {f"firepower_{n}" for n in range(1, 8)}
    play(battle, "firepower_4")
    assert pools(play(battle, "aim_at_hull", *[1] * 8))[0] == ("firepower", 2)
    assert legal(battle) == {"pass", "attack_enemy_1"}
    play(battle, "attack_enemy_1")
    assert pools(play(battle, "aim_at_hull", *[1] * 7))[0] == ("firepower", 1)
    assert battle.decision == "turn"
    assert not any(name.startswith("attack") for name in legal(battle))


def test_losing_crew_wounds_every_officer_once():
    battle = position(at(4), at(6, ship(officers=[{}, {"armor": 2}, {"armor": 6}])))
    shoot(battle, *faces(6, 23), *faces(6, 20))
    play(battle, "lose_one_crew")
    play(battle, "lose_one_crew")
    play(battle, "lose_one_hull", 5, 5, 5)
    assert sheet(battle, "blue_0")["hit_points"] == [7, 9, 12]


def test_a_downed_officer_rolls_nothing():
    battle = position(at(4), at(6, ship(officers=2), hit_points=[3, 12]))
    assert "down" in kinds(shoot(battle, *faces(4, 7), *[1] * 6, 3, 1, aim="aim_at_crew"))
    assert pools(play(battle, "pass", 1, 1, 1)) == [("auxiliary", 3)]


def test_a_cloak_adds_firepower_to_defenses():
    battle = position(at(4), at(6, RAIDER, cloaked=True))
    play(battle, "pass")
    play(battle, "pass")
    assert pools(shoot(battle, *[1] * 15))[1] == ("defenses", 4 + 5)


def test_a_cloaked_ship_makes_no_attack():
    attacks = {"attack_enemy_0", "board_enemy_0", "ram_enemy_0", "self_destruct"}
    battle = position(at(4, RAIDER, cloaked=True), at(5, ratings={"defenses": 0}))
    assert attacks.isdisjoint(legal(battle))
    play(battle, "uncloak")
    assert attacks <= legal(battle)


def test_a_cloak_hides_nothing():
    battle = position(at(0), at(6, RAIDER, cloaked=True, ratings={"hull": 2}))
    assert (seen(battle, "enemy_0.distance"), seen(battle, "enemy_0.ratings.hull")) == (6, 2)
    play(battle, "pass")
    play(battle, "pursue", *[6] * 7)
    assert "moves" in kinds(battle.events("red"))


def test_the_cloak_switches_once_a_turn():
    assert "cloak" not in legal(position(at(4), at(6)))
    battle = position(at(4, RAIDER), at(6))
    shoot(battle, *[1] * 11)
    play(battle, "cloak")
    assert "uncloak" not in legal(battle)
    play(battle, "pass")
    play(battle, "pass")
    play(battle, "uncloak")
    assert "cloak" not in legal(battle)


def test_a_scan_strips_the_cloak_for_the_scanner():
    battle = position([at(4), at(4)], at(6, RAIDER, cloaked=True))
    assert kinds(play(battle.copy(), "scan_enemy_0", *faces(6, 20), *faces(5, 20))) == [
        "finds_nothing"
    ]
    play(battle, "scan_enemy_0", *faces(6, 21), *faces(5, 20))
    assert pools(shoot(battle, *[1] * 6, *[6] * 4))[1] == ("defenses", 4)
    play(battle, "pass")
    assert pools(shoot(battle, *[1] * 15))[1] == ("defenses", 9)
    play(battle, "pass")
    play(battle, "pass")
    assert pools(shoot(battle, *[1] * 15))[1] == ("defenses", 9)
