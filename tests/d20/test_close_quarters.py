"""Grapplers, tractor beams, wings and carriers."""

import pytest

from starfray import Battle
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
    square,
)
from tests.support import kinds, legal, play, seen

GRAPPLER, TRACTOR = hull(grapplers=True), hull(tractor_beam=True)
CARRIER = cruiser(bay={"craft": boat(), "capacity": 10, "launch_rate": 8})


def members(battle, key):
    return sheet(battle, key)["hit_points"]


def berth():
    return {"ship": boat(), "carrier": "red_0"}


@pytest.mark.parametrize(
    ("target", "dc"), [(hull(), 7 + 5), (boat(), 11 + 10), (boat(size="huge", weapons=[]), 13 + 15)]
)
def test_grapplers_need_a_pilot_check(target, dc):
    battle = position(at(5, 10, GRAPPLER | {"crew_quality": "ace"}), at(6, 10, target))
    if dc > 13:
        assert "fails" in kinds(play(battle.copy(), "grapple", dc - 13))
    assert "seizes" in kinds(play(battle, "grapple", max(dc - 12, 1)))
    assert square(battle, "red_0") == (6, 10)
    assert "grapple" not in legal(position(at(4, 10, GRAPPLER), at(6)))


def test_grappled_ships_neither_move_nor_attack_each_other():
    battle = position(at(5, 10, GRAPPLER), at(6))
    play(battle, "grapple", 8)
    assert legal(battle) == {"pass", "release"}
    assert (seen(battle, "own.defense"), seen(battle, "enemy_0.defense")) == (5, 5)
    assert "move" in legal(do(battle.copy(), "release"))
    assert "escape" in legal(do(battle, "pass")) and not {"fire_0", "move"} & legal(battle)


def test_seizing_provokes():
    guard = at(6, 10, hull(defenses=PD))
    assert do(position(at(5, 10, TRACTOR), guard), "tractor").decision == "opportunity"


def test_a_hold_can_be_an_attack_of_opportunity():
    battle = do(position(at(5), at(6, 10, TRACTOR | {"defenses": PD})), "open")
    play(battle, "tractor", 10)
    assert square(battle, "red_0") == (6, 10) and "move" not in legal(battle)


def test_a_tractor_beam_pins_equals():
    battle = position(at(5, 10, TRACTOR), at(6))
    assert "miss" in kinds(play(battle.copy(), "tractor", 9))
    play(battle, "tractor", 10)
    assert square(battle, "blue_0") == (5, 10) and "move" not in legal(battle)
    assert (seen(battle, "own.defense"), seen(battle, "enemy_0.defense")) == (1, 1)


def test_a_larger_holder_tows_and_a_smaller_is_pulled_in():
    battle = position(at(5, 10, TRACTOR), at(6, 10, boat()))
    play(battle, "tractor", 14)
    do(battle, "move", "run_right")
    assert square(battle, "red_0") == square(battle, "blue_0") == (5, 16)
    assert seen(battle, "own.defense") == 7
    small = position(at(5, 10, boat(tractor_beam=True)), at(6))
    play(small, "tractor", 7)
    assert square(small, "red_0") == (6, 10) and "move" not in legal(small)


def test_a_ship_pulled_or_towed_into_a_hazard_must_avoid_it():
    def iceball(x):
        return [hazard("iceball", x, size="huge")]  # DC 15, and 3d6x10

    pulled = position(at(5, 10, TRACTOR), at(6), hazards=iceball(5))
    play(pulled, "tractor", 10, 10)
    assert hp(pulled, "blue_0") == 800 - (105 - 30)
    latching = position(at(5, 10, GRAPPLER), at(6), hazards=iceball(6))
    play(latching, "grapple", 8, 10)
    assert hp(latching, "red_0") == 800 - (105 - 30)
    towed = position(at(5, 10, TRACTOR), at(6, 10, boat()), hazards=iceball(4))
    play(towed, "tractor", 14)
    play(do(towed, "move"), "step_back", 10, 11)
    assert (hp(towed, "blue_0"), hp(towed, "red_0")) == (160 - (105 - 20), 800)


def test_one_escape_roll_must_beat_every_holder():
    holder = {"holding": "red_0", "hold": "tractor_beam"}
    holders = [at(5, 10, TRACTOR, **holder), at(5, 10, boat(tractor_beam=True), **holder)]
    battle = position(at(5, holders=2), holders)
    failed = battle.copy()
    events = play(failed, "escape", 10, 9, 15)
    assert [roll.values["modifier"] for roll in rolls(events, "grapple")] == [23, 23, 19]
    assert sheet(failed, "red_0")["holders"] == 2 and "escape" not in legal(failed)
    play(battle, "escape", 10, 9, 13)
    assert "move" in legal(battle)


def test_a_hold_ends_with_its_holder():
    holder = at(5, 10, TRACTOR, holding="red_0", hold="tractor_beam", hit_points=[5])
    battle = do(position(at(5, holders=1), [holder, at(30)]), "fire_0")
    assert "releases" in kinds(play(battle, "target_enemy_0", 15))


def test_wingmen_aid_the_commanders_attack():
    events = play(position(at(5, 10, boat(wing=4)), at(9)), "fire_0", 10, 9, 15, 1)
    assert rolls(events, "attack")[0].values["modifier"] == 4


def test_wingmen_aid_the_commanders_pilot_check():
    events = play(position(at(5, 10, boat(wing=3)), at(9)), "ram", 6, 5, 1)
    assert rolls(events, "pilot")[0].values["modifier"] == 4 + 2


def test_wingmen_aid_a_tractor_beam():
    events = play(position(at(5, 10, boat(wing=3, tractor_beam=True)), at(6)), "tractor", 10, 9, 1)
    assert rolls(events, "attack")[0].values["modifier"] == 0 + 2


def test_wingmen_aid_a_grapple_only_in_their_own_turn():
    wing = boat(wing=2, grapplers=True, defenses=PD)
    events = play(position(at(5, 10, wing), at(6)), "grapple", 6, 1)
    assert rolls(events, "pilot")[0].values["modifier"] == 4 + 2
    events = play(do(position(at(5), at(6, 10, wing)), "open"), "grapple", 1)
    assert rolls(events, "pilot")[0].values["modifier"] == 4


def test_a_wing_without_its_commander_does_not_attack():
    def after_the_loss(wing):
        fighters = at(
            8, 10, boat(wing=wing, tractor_beam=True), hit_points=[10] + [160] * (wing - 1)
        )
        battle = do(position(fighters, at(9, 10, hull(defenses=PD))), "move", "step_left")
        play(battle, "point_defense", 19)
        return do(battle, "member_0", "pass")

    battle = after_the_loss(3)
    assert "move" in legal(battle) and not {"fire_0", "tractor", "feint"} & legal(battle)
    assert "fire_0" in legal(do(battle, "pass", "pass"))
    assert "fire_0" in legal(after_the_loss(2))  # one craft is no wing
    guards = at(6, 10, boat(wing=2, defenses=PD), leaderless=True)
    assert do(position(at(5), guards), "open").decision == "turn"


def test_a_wing_shares_its_conditions_with_a_craft_that_leaves_it():
    blue = [at(6, 10, boat(wing=3)), at(0, 0, boat(), in_play=False, members=0)]
    red = [at(2, 10, hull(weapons=[gun("emp_cannon")])), at(6, 11, TRACTOR)]
    battle = do(position(red, blue, order=["red_0", "red_1", "blue_0"]), "fire_0")
    play(battle, "member_2", 19)
    play(do(battle, "pass", "tractor"), "member_1", 19)
    assert [sheet(battle, key)["conditions"]["dazed"] for key in ("blue_0", "blue_1")] == [1, 1]


def test_wingmen_cover_only_the_commander():
    battle = do(position(at(5), at(9, 10, boat(wing=4))), "fire_0")
    assert (shot(battle, "member_0")[1], shot(battle, "member_2")[1]) == (14, 11)


def test_a_lost_commander_is_replaced_on_the_wings_turn():
    wing = at(9, 10, boat(wing=3), hit_points=[25, 150, 140])
    battle = do(position(at(5), wing), "fire_0")
    play(battle, "member_0", 19)
    assert members(battle, "blue_0") == [150, 140] and sheet(battle, "blue_0")["leaderless"]
    assert do(battle, "pass").decision == "commander"
    assert members(do(battle, "wingman_1"), "blue_0") == [140, 150]
    assert shot(do(battle, "pass"), "fire_0", "member_0")[1] == 12


def test_the_pilot_picks_the_craft_that_she_rams():
    battle = do(position(at(5), at(9, 10, boat(wing=2, hit_dice=20))), "ram")
    assert (battle.decision, battle.station) == ("member", "pilot")
    play(battle, "member_1", 20)
    assert members(battle, "blue_0") == [400, 400 - (210 - 20)]


def test_wingmen_can_keep_their_aid_for_a_ram():
    battle = do(position(at(5, 10, boat(wing=2)), at(9)), "withhold_aid")
    assert not rolls(play(battle, "fire_0", 1), "aid")
    assert rolls(play(battle, "ram", 20, 1), "pilot")[0].values["modifier"] == 4 + 2


def test_the_captain_picks_the_wingman_to_detach():
    wing = at(5, 10, boat(wing=3), hit_points=[160, 50, 90])
    red = [wing, at(0, 0, boat(), in_play=False, members=0)]
    battle = do(position(red, at(20), order=["red_0", "blue_0"]), "detach", "wingman_1")
    assert (members(battle, "red_0"), members(battle, "red_1")) == ([160, 90], [50])


def test_joining_a_wing_buys_no_second_turn_and_no_missiles():
    armed = boat(weapons=[gun("che_missile")])
    for acted in (False, True):
        red = [at(4, 10, armed, mounts=[{"missiles": 2}]), at(5, 10, armed, acted=acted)]
        battle = do(position(red, at(20)), "move", "step_ahead", "pass")
        assert ("join" in legal(battle)) == acted
    assert do(battle, "join").state.ships[1].mounts[0].missiles == 2


def test_a_wing_without_its_commander_does_not_ram():
    wing = at(5, 10, boat(wing=3), hit_points=[10, 160, 160])
    battle = do(position(wing, at(9, 10, hull(defenses=PD))), "ram")
    play(battle, "point_defense", 19)
    assert "rams" not in kinds(do(battle, "member_0").events())


def test_point_defense_damage_can_be_spread_to_save_every_craft():
    wing = at(8, 10, boat(wing=2), hit_points=[30, 70])
    battle = do(position(wing, at(9, 10, hull(defenses=PD))), "open")
    play(battle, "point_defense", 19)  # 90 to divide
    assert members(do(battle, "absorb_1", "member_0"), "red_0") == [9, 1]


def test_a_sortie_picks_how_many_craft_and_where():
    battle = do(position([at(5, 10, CARRIER), berth(), berth()], at(30)), "sortie", "craft_3")
    play(battle, "step_back_right", 1)
    assert (members(battle, "red_1"), square(battle, "red_1")) == ([160] * 3, (5, 11))
    assert (sheet(battle, "red_0")["craft"], seen(battle, "own.moves_left")) == (7, 1)


def test_chaff_can_be_placed_in_any_direction():
    battle = do(position(at(5, 10, cruiser(chaff=1)), at(30)), "place_chaff", "step_back_right")
    stance = sheet(battle, "red_0")["stance"]
    assert (stance["chaff_x"], stance["chaff_y"], seen(battle, "own.moves_left")) == (5, 11, 1)


def test_the_commander_divides_point_defense_damage():
    battle = do(position(at(8, 10, boat(wing=2)), at(9, 10, hull(defenses=PD))), "open")
    play(battle, "point_defense", 19)  # 130, less the hardness of both
    assert members(do(battle.copy(), "pass"), "red_0") == [115, 115]
    assert members(do(battle, "member_1"), "red_0") == [160, 70]


def test_ultralights_of_one_design_join_and_part():
    assert "join" not in legal(position([at(5, 10, boat()), at(5, 10, boat(crew=2))], at(9)))
    assert "join" not in legal(position([at(5, 10, boat()), at(6, 10, boat())], at(9)))
    battle = do(position([at(5, 10, boat(), hit_points=[99]), at(5, 10, boat())], at(9)), "join")
    assert (battle.ship, members(battle, "red_1")) == ("red_1", [160, 99])
    do(battle, "detach")
    assert (members(battle, "red_0"), members(battle, "red_1")) == ([99], [160])
    assert do(battle, "pass").ship == "blue_0"


def test_a_held_craft_leaves_its_wing():
    empty = at(0, 0, boat(), in_play=False, members=0)
    blue = [at(6, 10, boat(wing=3)), empty]
    battle = do(position(at(5, 10, TRACTOR), blue, order=["red_0", "blue_0"]), "tractor")
    play(battle, "member_1", 19)
    assert (sheet(battle, "red_0")["holding"], sheet(battle, "blue_0")["members"]) == ("blue_1", 2)
    assert square(battle, "blue_0") == (6, 10)


def test_a_wing_takes_only_normal_criticals():
    battle = do(position(at(5), at(9, 10, boat(wing=2)), {"critical_table": True}), "fire_0")
    play(battle, "member_0", 20, 20)
    assert hp(battle, "blue_0") == 160 - 70


def test_launched_craft_roll_initiative_and_join_the_order():
    red = [at(5, 10, CARRIER, initiative=15), berth(), berth(), berth()]
    battle = position(red, at(30, initiative=5))
    play(battle, "launch", 20, 8)
    assert battle.to_dict()["order"] == ["red_1", "red_0", "red_2", "blue_0"]
    assert (sheet(battle, "red_1")["members"], sheet(battle, "red_0")["craft"]) == (4, 2)
    assert sheet(battle, "red_1")["flat_footed"] and square(battle, "red_1") == (6, 10)
    assert do(battle, "pass").ship == "red_2"


def test_launched_craft_keep_to_four_a_square():
    battle = position([at(5, 10, CARRIER), berth(), berth(), berth()], at(30))
    play(battle, "launch", 1, 2)
    play(battle, "launch", 3)
    assert [square(battle, f"red_{k}") for k in (1, 2, 3)] == [(6, 10), (6, 11), (5, 10)]


def test_craft_launched_into_a_hazard_must_avoid_it():
    rock = hazard("iceball", 6, size="huge")  # DC 15, and 3d6x10
    battle = position([at(5, 10, CARRIER), berth()], at(30), hazards=[rock])
    play(battle, "launch", 1, 10)
    assert members(battle, "red_1") == [160 - (105 - 20)] * 4


def test_a_lost_wings_slot_takes_more_craft():
    battle = position([at(5, 10, CARRIER), berth()], at(30))
    play(battle, "launch", 1)
    assert "launch" not in legal(battle)
    lost = battle.to_dict()
    lost["ships"]["red_1"] |= {"in_play": False, "members": 0}
    assert "launch" in legal(Battle.from_dict(lost | {"order": ["red_0", "blue_0"]}))


def test_the_printed_carriers():
    for key, wings, launched, left in (("fleet_carrier", 4, 4, 12), ("star_carrier", 7, 8, 64)):
        battle = Battle("d20", red=[key], blue=["launch"], dice=[20, 1])
        battle.apply("launch")
        flying = sum(sheet(battle, f"red_{k}")["members"] for k in range(1, wings + 1))
        assert (len(battle.ships), flying) == (wings + 2, launched)
        assert (sheet(battle, "red_0")["craft"], seen(battle, "lead")) == (left, 0)
