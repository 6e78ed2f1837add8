"""Damage, critical hits, conditions and repair."""

import pytest

from tests.d20.table import PD, at, boat, cruiser, do, gun, hp, hull, position, sheet, shot, square
from tests.support import kinds, legal, play, pools, seen

TABLE = {"critical_table": True}
MENDER = hull(damage_control="standard")


def critical(percent, *dice, target=None, **state):
    """Blue after a confirmed critical hit of 45 damage, with this roll on the table."""
    battle = position(at(5), at(9, 10, target or hull(crew_quality="expert"), **state), TABLE)
    play(battle, "fire_0", 20, 20, percent, *dice)
    return battle


def test_damage_is_rolled_and_hardness_comes_off_each_hit():
    battle = position(at(5), at(9), {"average_damage": False})
    for face, left in ((2, 800), (8, 750)):
        twin = battle.copy()
        play(twin, "fire_0", 15, *[face] * 10)
        assert hp(twin, "blue_0") == left


@pytest.mark.parametrize(
    ("weapon", "damage"),
    [("fusion_beam", 45 - 40), ("rail_cannon", 39 - 20), ("nova_burst_missile", 54 - 20)],
)
def test_deflective_armor(weapon, damage):
    battle = position(at(5, 10, hull(weapons=[gun(weapon)])), at(9, 10, hull(armor="deflective")))
    play(battle, "fire_0", 15)
    assert hp(battle, "blue_0") == 800 - damage


def test_a_confirmed_critical_doubles_before_hardness():
    for confirmation, left in ((9, 785), (10, 740)):
        battle = position(at(5), at(9))
        play(battle, "fire_0", 20, confirmation)
        assert hp(battle, "blue_0") == left


def test_threat_ranges_stack_but_do_not_hit_by_themselves():
    keen = cruiser(weapons=[gun("che_missile", 2, "battery")], achilles=True)
    battle = position(at(5, 10, keen), at(9))
    assert pools(play(battle.copy(), "fire_0", 17, 1))[1] == ("confirm", 1)
    assert pools(play(battle, "fire_0", 16)) == [("attack", 1)]
    nimble = position(at(5, 10, keen), at(9, 10, boat(crew_quality="ace")))
    assert "miss" in kinds(play(nimble, "fire_0", 19))


@pytest.mark.parametrize(
    ("grade", "dice", "left"),
    [("light", [25], 785), ("light", [26], 740), ("medium", [75], 785), ("heavy", [], 785)],
)
def test_fortification(grade, dice, left):
    battle = position(at(5), at(9, 10, hull(fortification=grade)))
    play(battle, "fire_0", 20, 20, *dice)
    assert hp(battle, "blue_0") == left


def test_normal_and_severe_criticals():
    assert hp(critical(35), "blue_0") == hp(critical(36, 1, 1), "blue_0") == 800 - 60
    for severe in (critical(51, 3), critical(60, 1, 1)):
        assert hp(severe, "blue_0") == 800 - 420
        assert shot(do(severe, "pass"))[0] == -1 - 2
        assert shot(do(severe, "pass", "pass"))[0] == -1


@pytest.mark.parametrize(("crew", "penalty"), [(20, 0), (19, -2), (15, -2), (14, -4)])
def test_casualties(crew, penalty):
    battle = critical(50, 10, 4, target=hull(passengers=9), crew=crew)
    assert (sheet(battle, "blue_0")["crew"], sheet(battle, "blue_0")["passengers"]) == (
        crew - 10,
        5,
    )
    assert shot(do(battle, "pass"))[0] == -3 + penalty
    assert seen(battle, "own.skill") == 4 + penalty


def test_a_ship_without_crew_only_flies_on_autopilot():
    assert critical(50, 5, 1, crew=5).ending == "crew_lost"
    battle = position([at(5, crew=0), at(5, 20)], at(9))
    assert "close" in legal(battle) and "fire_0" not in legal(battle)
    assert seen(battle, "own.defense") == 5
    assert position([at(5, crew=0, working=[]), at(5, 20)], at(9)).ship == "red_1"


def test_lost_gravity_troubles_only_untrained_crews():
    for quality, bonus in (("untrained", -9 - 4), ("trained", -3)):
        battle = critical(55, 2, target=hull(crew_quality=quality))
        assert shot(do(battle, "pass", "pass", "pass"))[0] == bonus
    again = critical(55, conditions={"weightless": 2})
    assert sheet(again, "blue_0")["conditions"]["weightless"] == 2


def test_damaged_comms_engines_sensors_and_targeting():
    battle = critical(61)
    assert (sheet(battle, "blue_0")["damaged"], hp(battle, "blue_0")) == (["comms"], 785)
    assert seen(critical(71, speed_lost=2), "focus.speed") == 2
    assert "miss" in kinds(play(do(critical(76), "pass"), "fire_0", 15, 50))
    assert shot(do(critical(81), "pass"))[0] == -4


def test_the_attacker_picks_the_defense_system():
    guarded = hull(defenses=[*PD, "displacer"], crew_quality="expert")
    for percent, damaged in ((66, ["point_defense"]), (91, [])):
        battle = position(at(5), at(9, 10, guarded), TABLE)
        play(battle, "fire_0", 20, 99, 20, percent)
        assert legal(battle) == {"system_autopilot", "system_point_defense", "system_displacer"}
        blue = sheet(do(battle, "system_point_defense"), "blue_0")
        assert "point_defense" not in blue["working"] and blue["damaged"] == damaged


def test_the_rest_of_a_link_keeps_working():
    battle = critical(96, target=hull(weapons=[gun("fusion_beam", 2, "fire_linked")]))
    play(do(battle, "pass"), "fire_0", 15)
    assert hp(battle, "red_0") == 785


def test_a_result_with_nothing_to_strike_is_rolled_again():
    assert hp(critical(86, 1, target=hull(weapons=[])), "blue_0") == 740


def test_an_engine_critical_at_no_speed_is_rolled_again():
    assert seen(critical(71, speed_lost=5), "focus.speed") == 0
    battle = critical(71, 1, speed_lost=6)
    assert (sheet(battle, "blue_0")["speed_lost"], hp(battle, "blue_0")) == (6, 740)


def test_jury_rigging_is_free_of_the_ships_actions():
    battle = do(critical(86), "pass")
    assert "fire_0" not in legal(battle)
    failed = battle.copy()
    play(failed, "weapon_0", 16)  # DC 25, at +8
    assert not {"fire_0", "weapon_0"} & legal(failed)
    play(battle, "weapon_0", 17)
    assert {"fire_0", "surge"} <= legal(battle)
    engines = do(critical(71), "pass")
    play(engines, "system_engines", 17)
    assert seen(engines, "own.speed") == 6


def test_a_disabled_ship_is_helpless_and_has_one_action():
    battle = position(at(5), at(9, hit_points=[15]))
    assert "disabled" in kinds(play(battle, "fire_0", 15))
    assert seen(battle, "enemy_0.defense") == -3
    assert not {"surge", "begin_surge"} & legal(do(battle, "pass"))
    moved = do(battle.copy(), "open")
    assert (moved.ship, hp(moved, "blue_0")) == ("red_0", 0)
    play(battle, "fire_0", 1)
    assert (battle.ending, hp(battle, "blue_0")) == ("strain", -1)


def test_a_disabled_ship_fires_everything_and_then_can_do_no_more():
    drones = MENDER | {"defenses": ["repair_drones"], "weapons": [gun("laser")] * 2}
    battle = do(position(at(5), at(9, 10, drones, hit_points=[0])), "pass")
    play(battle, "fire_0", 1)
    assert legal(battle) == {"pass", "fire_1"}
    assert hp(do(battle, "pass"), "blue_0") == -1


def test_a_ship_disabled_by_its_own_ram_is_not_strained():
    readied = at(9, hit_points=[420 - 30], stance={"readied": "move_on_move"})
    battle = do(position(at(5), readied), "open")
    play(battle, "ram", 20)
    assert hp(battle, "blue_0") == 0


def test_mining_and_aiding_strain_a_disabled_ship():
    layer = at(9, 10, cruiser(minelayer={"warhead": "fusion", "mines": 1}), hit_points=[0])
    battle = do(position(at(5), [layer, at(20)]), "pass")
    assert hp(do(battle.copy(), "lay_mine", "pass"), "blue_0") == -1
    play(battle, "aid_attack", 1)
    assert hp(battle, "blue_0") == -1


def test_a_ship_disabled_in_its_turn_loses_the_rest_of_it():
    battle = do(position(at(8, hit_points=[100]), at(9, 10, hull(defenses=PD))), "open")
    play(battle, "point_defense", 15)
    assert (battle.ship, hp(battle, "red_0")) == ("blue_0", 0)


def test_a_ship_breaking_apart_does_nothing_and_loses_a_point_a_round():
    battle = do(position(at(5), [at(9, 10, MENDER, hit_points=[-38]), at(20)]), "pass")
    assert (battle.ship, hp(battle, "blue_0")) == ("blue_1", -39)
    assert not sheet(do(battle, "pass", "pass"), "blue_0")["in_play"]


@pytest.mark.parametrize(
    ("kind", "threshold"),
    [("ultralight", 20), ("light", 40), ("mediumweight", 60), ("heavy", 80), ("superheavy", 100)],
)
def test_each_type_is_destroyed_at_its_threshold(kind, threshold):
    for spare, event in ((1, "breaking_apart"), (0, "destroyed")):
        wreck = at(9, 10, hull(type=kind), hit_points=[15 - threshold + spare])
        battle = do(position(at(5), [wreck, at(30, 25)]), "fire_0")
        assert event in kinds(play(battle, "target_enemy_0", 15))


@pytest.mark.parametrize(("grade", "dice"), [("standard", 2), ("improved", 3), ("advanced", 4)])
def test_damage_control(grade, dice):
    battle = position(at(5, 10, hull(damage_control=grade), hit_points=[700]), at(9))
    assert "fails" in kinds(play(battle.copy(), "damage_control", 10))  # DC 15, at +4
    play(battle, "damage_control", 11, *[10] * dice)
    assert (hp(battle, "red_0"), seen(battle, "own.moves_left")) == (700 + 10 * dice, 1)
    assert "damage_control" not in legal(position(at(5, hit_points=[700]), at(9)))


def test_damage_control_once_a_turn_and_no_further_than_full():
    for allowed in (1, 2):
        battle = position(at(5, 10, MENDER, hit_points=[795]), at(9), {"repairs_a_turn": allowed})
        play(battle, "damage_control", 1)
        assert ("damage_control" in legal(battle)) == (allowed == 2)
    play(battle, "damage_control", 20, 9, 9)
    assert hp(battle, "red_0") == 800


def test_repair_restores_a_disabled_ship():
    battle = do(position(at(5), at(9, 10, MENDER, hit_points=[0])), "pass")
    play(battle, "damage_control", 20, 1, 1)
    assert shot(do(battle, "pass"))[1] == 7


def test_repair_drones_make_it_free():
    drones = MENDER | {"defenses": ["repair_drones"]}
    battle = position(at(5, 10, drones, hit_points=[700]), at(9), {"repairs_a_turn": 2})
    for left in (710, 720):
        play(battle, "damage_control", 20, 5, 5)
        assert (hp(battle, "red_0"), seen(battle, "own.moves_left")) == (left, 2)


def test_a_free_repair_gives_a_disabled_ship_its_whole_turn():
    drones = MENDER | {"defenses": ["repair_drones"]}
    battle = do(position(at(5), at(9, 10, drones, hit_points=[0])), "pass")
    play(battle, "damage_control", 20, 1, 1)
    assert "surge" in legal(battle)
    assert (do(battle, "open", "open").ship, "fire_0" in legal(battle)) == ("blue_0", True)


def test_nanites_repair_below_zero():
    nanites = MENDER | {"defenses": ["nanite_repair_array"]}
    battle = position(at(5), at(9, 10, nanites, hit_points=[-10]))
    play(battle, "pass", 20, 10, 10)
    assert (battle.ship, hp(battle, "blue_0")) == ("blue_0", 9)


def test_an_emp_hit_dazes_for_a_round():
    battle = position(at(5, 10, hull(weapons=[gun("emp_cannon")])), at(9))
    play(battle, "fire_0", 15)
    assert seen(battle, "enemy_0.defense") == 7
    assert (do(battle, "pass").ship, battle.round) == ("red_0", 2)
    assert do(battle, "pass").ship == "blue_0"


def test_entangled():
    battle = position(at(5, conditions={"entangled": 1}), at(9))
    assert (shot(battle)[0], seen(battle, "own.defense")) == (-5, 5)
    assert "surge" not in legal(battle)
    assert square(do(battle, "open"), "red_0") == (2, 10)


def test_stunned():
    battle = position(at(5), at(9, 10, hull(crew_quality="ace"), conditions={"stunned": 1}))
    assert shot(battle)[1] == 5
    assert do(battle, "pass").ship == "red_0"


def test_any_hit_wrecks_photon_sails():
    for engines, speed in ((["photon_sails"], 0), (["photon_sails", "thrusters"], 6)):
        battle = position(at(5), at(9, 10, hull(engines=engines)))
        play(battle, "fire_0", 15)
        assert seen(battle, "focus.speed") == speed


def test_a_mine_wrecks_photon_sails():
    layer = at(30, 10, cruiser(minelayer={"warhead": "fusion", "mines": 1}))
    battle = position(at(6, 10, hull(engines=["photon_sails"])), layer, mines=[(8, 10)])
    play(do(battle, "move"), "run_ahead", 1)
    assert (square(battle, "red_0"), seen(battle, "own.speed")) == ((7, 10), 0)


def test_self_destruct():
    bomb = {"defenses": ["self_destruct"]}
    battle = position([at(5, 10, cruiser(**bomb)), at(4)], [at(7), at(8)])
    play(battle, "self_destruct", 10, 11)  # 3d6x10, halved at DC 15
    assert [hp(battle, key) for key in ("red_1", "blue_0", "blue_1")] == [725, 778, 800]
    small = position(at(5, 10, hull(**bomb)), at(6))
    play(small, "self_destruct")
    assert (small.ending, small.winner, hp(small, "blue_0")) == ("self_destruct", "blue", 800)
