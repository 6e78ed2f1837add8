"""Figures that a ship states, in place of those that its parts give, as they count in a battle."""

import pytest

from tests.d20.table import PD, at, cruiser, do, gun, hp, hull, position, rolls, shot
from tests.support import seen


def duel(red, blue=None, **rules):
    return position(at(5, 10, red), at(7, 10, blue), rules)


@pytest.mark.parametrize(
    ("damage", "average"), [("7d10", 38), ("3d6x10", 105), ("8d8+5", 41), ("2d100", 101)]
)
def test_a_weapons_own_dice(damage, average):
    battle = duel(hull(weapons=[gun("lance", damage=damage)]), hull(hardness=13))
    battle.apply("fire_0", dice=[15])
    assert hp(battle, "blue_0") == 800 - (average - 13)


def test_rolled_damage_is_multiplied_and_then_added_to():
    battle = duel(hull(weapons=[gun("lance", damage="2d6x10+5")]), average_damage=False)
    battle.apply("fire_0", dice=[15, 3, 4])
    assert hp(battle, "blue_0") == 800 - (75 - 30)


def test_a_weapons_own_attack_threat_and_range():
    lance = gun("lance", damage="10d8/17-20", attack="+4", range_increment="1,000 ft.")
    battle = duel(hull(weapons=[lance]))
    assert shot(battle) == (4 - 2, 7)
    battle.apply("fire_0", dice=[17, 20])
    assert hp(battle, "blue_0") == 800 - (90 - 30)


def test_a_link_of_its_own_loses_dice_with_its_guns():
    link = gun("lance", 4, "variable_link", damage="24d8")
    for action, dice in (("fire_0", 24), ("fire_pair_0", 18), ("fire_one_0", 12)):
        battle = duel(hull(weapons=[link]))
        battle.apply(action, dice=[15])
        assert hp(battle, "blue_0") == 800 - (dice * 9 // 2 - 30)


def test_unlinked_weapons_each_make_an_attack():
    battle = duel(hull(weapons=[gun("che_missile", 3, "unlinked")]))
    for bonus in (-3, -8, -8):
        assert shot(battle)[0] == bonus
        battle.apply("fire_0", dice=[18])
    assert hp(battle, "blue_0") == 800 - 3 * (39 - 30)
    assert battle.state.ships[0].mounts[0].missiles == 3 * 8 - 3
    assert not battle.action_mask()[battle.ruleset.action("fire_0")]


def test_mixed_damage_meets_the_lower_of_a_ships_own_hardnesses():
    for weapon, taken in (("nova_burst_missile", 54 - 10), ("rail_cannon", 39 - 25)):
        battle = duel(hull(weapons=[gun(weapon)]), hull(hardness=10, ballistic_hardness=25))
        battle.apply("fire_0", dice=[15])
        assert hp(battle, "blue_0") == 800 - taken


def test_a_ships_own_defenses():
    figures = hull(defense=14, flat_footed_defense=9, autopilot_defense=3, hit_points=777)
    states = ({}, {"flat_footed": True}, {"on_autopilot": True})
    found = [shot(position(at(5), at(7, 10, figures, **state)))[1] for state in states]
    assert found == [14, 9, 3]
    assert hp(duel(figures), "red_0") == 777


def test_a_crews_own_figures():
    battle = duel(hull(skill=11, gunner_attack="+9/+4", targeting_bonus=6))
    assert seen(battle, "own.skill") == 11
    assert shot(battle)[0] == 9 - 8 + 6
    battle.apply("fire_0", dice=[1])
    assert shot(battle)[0] == 4 - 8 + 6
    lone = duel(hull(crew_quality="ace", second_shot=False))
    lone.apply("fire_0", dice=[1])
    assert not lone.action_mask()[lone.ruleset.action("fire_0")]


def test_a_screen_of_its_own_has_its_miss_chance():
    for rolled, left in ((15, 800), (16, 800 - 15)):
        battle = duel(hull(), hull(miss_chance=15))
        battle.apply("fire_0", dice=[15, rolled])
        assert hp(battle, "blue_0") == left


def test_point_defense_of_its_own():
    guard = hull(defenses=PD, point_defense_attack=9, point_defense_damage="4d12x10")
    battle = do(position(at(9), at(10, 10, guard)), "open")
    battle.apply("point_defense", dice=[10])
    assert rolls(battle.events(latest=True), "attack")[0].values["modifier"] == 9
    assert hp(battle, "red_0") == 800 - (260 - 30)


def test_mines_of_its_own():
    layer = cruiser(minelayer={"warhead": "fusion", "mines": 1, "damage": "8d10x10"})
    battle = do(position(at(5), at(30, 10, layer), mines=[(7, 10)]), "shift")
    battle.apply("step_ahead", dice=[1])
    assert hp(battle, "red_0") == 800 - (440 - 30)
