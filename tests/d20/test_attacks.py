"""Attack rolls and what modifies them."""

import pytest

from tests.d20.table import (
    PD,
    at,
    boat,
    cruiser,
    do,
    gun,
    hazard,
    hp,
    hull,
    position,
    rolls,
    sheet,
    shot,
)
from tests.support import kinds, legal, play, pools

MISSILES = hull(weapons=[gun("nuclear_missile")])


def armed(*weapons, **changes):
    return at(5, 10, cruiser(weapons=list(weapons), **changes))


def hits(battle, *dice, action="fire_0"):
    return "damaged" in kinds(play(battle.copy(), action, *dice))


def test_an_attack_hits_when_it_equals_defense():
    battle = position(at(5), at(7))  # -3 against 7
    assert (hits(battle, 9), hits(battle, 10)) == (False, True)


def test_a_natural_one_misses_and_a_twenty_hits():
    sure = position(at(5, 10, boat(crew_quality="ace")), at(7, hit_points=[0]))
    assert (hits(sure, 1), hits(sure, 2)) == (False, True)
    hopeless = position(at(0), at(40, 10, boat()))
    assert (hits(hopeless, 19), hits(hopeless, 20, 19)) == (False, True)


@pytest.mark.parametrize(
    ("size", "targeting", "bonus"),
    [
        ("huge", "none", 0),
        ("huge", "standard", 1),
        ("huge", "improved", 3),
        ("gargantuan", "improved", 2),
        ("colossal", "improved", -1),
    ],
)
def test_size_and_targeting(size, targeting, bonus):
    figures = boat(size=size, targeting=targeting, weapons=[gun("laser")])
    assert shot(position(at(5, 10, figures), at(7)))[0] == bonus


def test_each_full_increment_costs_two():
    assert [shot(position(at(0), at(x)))[0] for x in (5, 6, 11, 12, 30)] == [-3, -5, -5, -7, -13]
    assert shot(position(at(0, 10, MISSILES), at(40)))[0] == -3


def test_only_beams_have_a_maximum_range():
    def usable(x):
        guns = hull(weapons=[gun("laser"), gun("rail_cannon"), gun("che_missile")])
        return {"fire_0", "fire_1", "fire_2"} & legal(position(at(0, 10, guns), at(x), width=120))

    assert (len(usable(60)), usable(61)) == (3, {"fire_1", "fire_2"})


def test_later_weapons_fire_at_minus_five_and_at_any_target():
    battle = position(armed(*[gun("laser")] * 3), [at(9), at(8, 13)])
    for weapon, target, bonus in ((2, 0, -3), (0, 1, -8), (1, 0, -8)):
        events = play(do(battle, f"fire_{weapon}"), f"target_enemy_{target}", 1)
        assert rolls(events, "attack")[0].values["modifier"] == bonus
        assert f"fire_{weapon}" not in legal(battle)


def test_an_ace_fires_a_gun_twice_or_another_weapon():
    battle = position(armed(gun("laser"), gun("che_missile"), crew_quality="ace"), at(9))
    play(battle, "fire_0", 1)
    for second in ("fire_0", "fire_1"):
        twin = battle.copy()
        assert shot(twin, second)[0] == -2
        play(twin, second, 1)
        assert not {"fire_0", "fire_1"} & legal(twin)


def test_a_semiautomatic_gun_repeats_beside_the_others():
    battle = position(armed(gun("blacklaser"), gun("laser"), crew_quality="ace"), at(9))
    for action in ("fire_0", "fire_0", "fire_1"):
        play(battle, action, 1)
    assert not {"fire_0", "fire_1"} & legal(battle)


@pytest.mark.parametrize(("count", "dice"), [(2, 9), (3, 9), (4, 12), (8, 15)])
def test_each_doubling_of_a_link_adds_half(count, dice):
    linked = armed(gun("rail_cannon", count, "fire_linked"))
    battle = position(linked, at(9), {"average_damage": False})
    assert "fire_one_0" not in legal(battle)
    assert pools(play(battle, "fire_0", 15, *[1] * dice))[-1] == ("damage", dice)


def test_a_variable_link_fires_singly_or_in_pairs():
    battle = position(armed(gun("fusion_beam", 4, "variable_link")), at(9))
    play(battle, "fire_pair_0", 19)
    assert hp(battle, "blue_0") == 800 - (67 - 30)
    play(battle, "fire_one_0", 19)
    assert hp(battle, "blue_0") == 800 - 37 - 15
    assert {name for name in legal(battle) if "fire" in name} == {"fire_one_0"}


def test_a_battery_adds_to_hit_and_threat_but_not_damage():
    battle = position(armed(gun("fusion_beam", 5, "battery")), at(9))
    assert shot(battle)[0] == 1
    play(battle, "fire_0", 19, 1)
    assert hp(battle, "blue_0") == 785


def test_autofire_sprays_four_squares():
    blue = [at(9), at(10, 11, boat()), at(11, 10, boat())]
    battle = do(position(armed(gun("needle_driver")), blue), "autofire_0", "target_enemy_0")
    assert "miss" in kinds(play(battle.copy(), "step_ahead_right", 12))  # Defense 10
    play(battle, "step_ahead_right", 13, 18, 15)  # DC 15, at 4 - 8 and at 4 - 4
    assert [hp(battle, f"blue_{k}") for k in range(3)] == [800 - 22, 160, 160]
    assert "autofire_0" not in legal(position(at(5), at(9)))


def test_missiles_run_out_one_from_each_launcher():
    battle = position(armed(gun("che_missile", 2, "fire_linked", missiles=2)), at(9))
    for left in (2, 0):
        play(battle, "fire_0", 1)
        assert battle.state.ships[0].mounts[0].missiles == left
        do(battle, "pass", "pass")
    assert "fire_0" not in legal(battle)


def test_point_defense_shoots_down_a_fifth_of_missiles():
    battle = position(at(5, 10, MISSILES), at(9, 10, hull(defenses=PD)))
    assert (hits(battle, 15, 20), hits(battle, 15, 21)) == (False, True)
    play(battle, "fire_0", 15, 20)
    assert not sheet(battle, "blue_0")["took_opportunity"]


def test_a_jammer_fools_missiles_below_class_three():
    jammer = at(9, 10, hull(defenses=["sensor_jammer"]))
    battle = position(at(5, 10, MISSILES), jammer)
    assert (hits(battle, 15, 20), hits(battle, 15, 21)) == (False, True)
    assert hits(position(at(5, 10, MISSILES | {"sensor_class": 3}), jammer), 15)


def test_chaff_fools_missiles_for_a_round():
    battle = do(position(at(5, 10, hull(chaff=1)), at(9, 10, MISSILES)), "chaff", "pass")
    assert (hits(battle, 15, 30), hits(battle, 15, 31)) == (False, True)
    assert "chaff" not in legal(do(battle, "pass"))
    assert hits(do(battle, "pass"), 15)


@pytest.mark.parametrize(
    ("weapon", "magnetic", "particle"),
    [
        ("laser", 0, -4),
        ("rail_cannon", -4, 0),
        ("che_missile", -4, 0),
        ("plasma_missile", -4, -4),
        ("nova_burst_missile", -4, -4),
    ],
)
def test_fields(weapon, magnetic, particle):
    for field, penalty in (("magnetic_field", magnetic), ("particle_field", particle)):
        battle = position(armed(gun(weapon)), at(9, 10, hull(defenses=[field])))
        assert shot(battle)[0] == -3 + penalty


@pytest.mark.parametrize(
    ("screens", "percent"),
    [(["stealth_screen"], 20), (["stealth_screen", "displacer"], 30), (["cloaking_screen"], 50)],
)
def test_only_the_largest_concealment_counts(screens, percent):
    battle = position(at(5), at(6, 10, hull(defenses=screens)))
    assert (hits(battle, 15, percent), hits(battle, 15, percent + 1)) == (False, True)


def test_a_cloaked_ships_square_must_be_guessed_until_it_fires():
    battle = position(at(5, 10, hull(defenses=["cloaking_screen"])), at(9))
    quiet = do(battle.copy(), "pass")
    assert (hits(quiet, 3), hits(quiet, 4, 15, 51)) == (False, True)
    play(battle, "fire_0", 1)
    assert hits(do(battle, "pass"), 15, 51)


def test_sensors_locate_a_cloak_or_cancel_it():
    cloaked = at(9, 10, hull(defenses=["cloaking_screen"]))
    assert "scan" not in legal(position(at(5, 10, hull(sensor_class=5)), cloaked))
    for sensors, dice in ((6, [15, 51]), (8, [15])):
        battle = position(at(5, 10, hull(sensor_class=sensors)), cloaked)
        assert "fails" in kinds(play(battle, "scan", 10))  # DC 15, at +4
        play(battle, "scan", 11)
        assert hits(battle, *dice)


def test_stealth_and_chaff_hinder_a_scan():
    chaff = {"chaff": True, "chaff_x": 9, "chaff_y": 10}
    target = at(9, 10, hull(defenses=["stealth_screen"]), stance=chaff)
    events = play(position(at(5, 10, hull(sensor_class=8)), target), "scan", 1)
    assert rolls(events, "computer_use")[0].values["modifier"] == 4 - 10 - 10


def test_a_transmission_shares_a_fix_unless_it_is_jammed():
    red = [at(5, 10, hull(sensor_class=8)), at(9, 14)]
    blue = at(9, 10, hull(defenses=["displacer"]))
    battle = position(red, blue, order=["red_0", "blue_0", "red_1"])
    play(battle, "scan", 11)
    play(battle, "transmit", 6)  # DC 10
    do(battle, "pass")
    assert hits(do(battle.copy(), "pass"), 15)
    play(battle, "jam", 12, 11)
    assert not hits(do(battle, "pass"), 15, 30)


def test_a_decoy_cancels_targeting_until_it_is_shot():
    battle = do(position(at(5, 10, hull(decoys=2)), at(9)), "decoy", "pass", "fire_0")
    assert shot(battle, "member_0")[0] == -6
    assert "miss" in kinds(play(battle.copy(), "target_decoy", 14))  # Defense 12
    assert "decoy_lost" in kinds(play(battle, "target_decoy", 15))


def test_firing_past_an_ally_and_crossfire():
    assert shot(position([at(5), at(9, 11)], at(9)))[0] == -3 - 4
    assert shot(position([at(7), at(11)], at(9)))[0] == -3 + 2
    assert shot(position([at(7), at(12)], at(9)))[0] == -3
    assert shot(position([at(7), at(9, 12)], at(9)))[0] == -3


def test_cover_goes_by_the_corners_hidden():
    def defense(*hazards, red=()):
        battle = position([at(5), *red], at(15), hazards=hazards)
        return shot(battle, *(["fire_0", "target_enemy_0"] if hazards else ["fire_0"]))[1]

    assert defense(hazard("asteroid", 10, 13)) == 7
    assert defense(red=[at(10, 10, cruiser())]) == 7 + 10
    assert defense(red=[at(10)]) == 7
    big = position(at(5), at(15, 10, hull(type="heavy")), hazards=[hazard("asteroid", 13, 10)])
    assert shot(big, "fire_0", "target_enemy_0")[1] == 7 + 4


def test_total_cover_forbids_the_attack():
    battle = position(at(5), at(15), hazards=[hazard("asteroid", 10)])
    assert "fires_at_object" in kinds(play(battle, "fire_0", 1))


def test_debris_conceals():
    battle = do(position(at(5), at(9), hazards=[hazard("debris_cloud", 7)]), "fire_0")
    outcomes = [hits(battle, 15, face, action="target_enemy_0") for face in (20, 21)]
    assert outcomes == [False, True]


@pytest.mark.parametrize(("aid", "expected"), [("attack", (-1, 7)), ("defense", (-3, 9))])
def test_aid_another(aid, expected):
    battle = position([at(5), at(9, 14)], at(9))
    assert "fails" in kinds(play(battle.copy(), f"aid_{aid}", 12))  # Defense 10, at -3
    play(battle, f"aid_{aid}", 13)
    bonus = shot(do(battle, "pass"))[0]
    assert (bonus, shot(do(battle, "pass"), "fire_0", "target_enemy_1")[1]) == expected
    assert shot(do(battle, "pass", "pass"))[0] == -3


def test_a_feint_denies_dexterity_to_the_next_attack():
    battle = position(at(5), at(9))
    assert "fails" in kinds(play(battle.copy(), "feint", 9, 10))
    play(battle, "feint", 10, 10, 11, 10)  # equals roll again
    assert shot(do(battle, "pass", "pass"))[1] == 5
    play(battle, "fire_0", 1)
    assert shot(do(battle, "pass", "pass"))[1] == 7
    assert "feint" not in legal(position(at(5), at(9, on_autopilot=True)))


def test_a_feint_may_be_made_before_the_target_has_its_dexterity():
    battle = position(at(5), at(9, flat_footed=True))
    play(battle, "feint", 11, 10)
    assert shot(do(battle, "pass", "pass"))[1] == 5


def test_autofire_is_the_next_attack_after_a_feint():
    feinted = armed(gun("needle_driver"), gun("laser")) | {"feinted": "blue_0"}
    battle = position(feinted, at(9))
    assert shot(battle, "fire_1")[1] == 5
    play(battle, "autofire_0", 1)
    assert shot(battle, "fire_1")[1] == 7


def test_a_tied_contest_goes_to_the_abler_crew():
    battle = position(at(5, 10, hull(crew_quality="expert")), at(9))
    assert "feints" in kinds(play(battle, "feint", 6, 10))


def test_the_autopilot_replaces_the_pilot():
    green = hull(crew_quality="untrained", autopilot="improved")
    battle = do(position(at(5, 10, green), at(9)), "autopilot")
    assert not {"ram", "total_defense", "autopilot"} & legal(battle)
    assert shot(do(battle, "pass"))[1] == 10 - 8 + 5
