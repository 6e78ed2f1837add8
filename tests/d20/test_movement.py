"""The grid, movement, point defense, ramming, hazards and mines."""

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
from tests.support import kinds, legal, play, pools, seen

GUARD = hull(defenses=PD)


def layer(warhead="fusion", **more):
    return cruiser(minelayer={"warhead": warhead, "mines": 8, **more})


def test_fighting_spaces():
    types = ("ultralight", "light", "mediumweight", "heavy", "superheavy")
    spaces = [sheet(position(at(5, 10, hull(type=t)), at(30)), "red_0")["space"] for t in types]
    assert spaces == [1, 1, 2, 3, 4]


def test_range_runs_between_the_nearest_squares():
    battle = position(at(5, 10, hull(type="heavy")), at(14, 17, cruiser()))
    assert seen(battle, "focus.distance") == 7 + 5 // 2


def test_the_fleets_start_alike():
    battle = Battle("d20", red=["dreadnought", "fighter"], seed=0)
    assert seen(battle, "focus.distance", "red_1") == seen(battle, "focus.distance", "blue_1")
    assert seen(battle, "enemy_0.ahead", "red_0") == seen(battle, "enemy_0.ahead", "blue_0") == 12


def test_every_second_diagonal_costs_two():
    assert square(do(position(at(5), at(30)), "move", "run_ahead_right"), "red_0") == (9, 14)
    legs = "step_ahead_right", "step_left", "step_ahead_left", "run_back"
    assert square(do(position(at(5), at(30)), "move", *legs), "red_0") == (5, 9)


def test_closing_stops_when_adjacent_or_in_range():
    assert square(do(position(at(5), at(9)), "close"), "red_0") == (8, 10)
    assert square(do(position(at(5), at(13)), "engage"), "red_0") == (8, 10)
    assert square(do(position(at(5), at(30)), "close"), "red_0") == (11, 10)


def test_the_board_has_edges():
    battle = position(at(0, 0), at(5, 5))
    assert "open" not in legal(battle)
    steps = {name for name in legal(do(battle, "move")) if name.startswith("step")}
    assert steps == {"step_ahead", "step_ahead_right", "step_right"}


def test_ships_pass_through_but_do_not_stop_in_each_other():
    assert square(do(position(at(5), at(8)), "move", "run_ahead"), "red_0") == (11, 10)
    assert square(do(position(at(5), at(11)), "move", "run_ahead"), "red_0") == (10, 10)


@pytest.mark.parametrize(("already_there", "stops_at"), [(3, 11), (4, 10)])
def test_four_ultralights_share_a_square(already_there, stops_at):
    battle = position([at(5, 10, boat()), at(11, 10, boat(wing=already_there))], at(30))
    assert square(do(battle, "move", "run_ahead"), "red_0") == (stops_at, 10)


def test_a_surge_is_straight_and_costs_dexterity():
    battle = do(position(at(5), at(30, 20)), "surge", "step_ahead")
    assert legal(battle) == {"pass", "step_ahead", "run_ahead"}
    do(battle, "run_ahead")
    assert (square(battle, "red_0"), battle.ship) == ((29, 10), "blue_0")
    assert shot(battle)[1] == 5
    assert seen(do(battle, "pass"), "own.defense") == 7


def test_leaving_a_threatened_square_provokes_and_entering_does_not():
    battle = do(position(at(5), at(9, 10, GUARD)), "close")
    assert battle.ship == "red_0"
    play(battle, "fire_0", 1)
    assert (do(battle, "open").decision, square(battle, "red_0")) == ("opportunity", (8, 10))
    assert do(position(at(8), at(9)), "open").decision == "turn"


def test_point_defense_adds_only_targeting_and_never_scores_a_critical():
    battle = do(position(at(8), at(9, 10, GUARD)), "open")
    assert shot(battle, "point_defense") == (3, 7)
    play(battle, "point_defense", 20)
    assert (hp(battle, "red_0"), square(battle, "red_0")) == (800 - (130 - 30), (2, 10))


def test_one_opportunity_a_round_and_it_may_be_declined():
    battle = do(position(at(8), at(9, 10, GUARD)), "move", "step_left")
    declined = do(battle.copy(), "pass", "step_ahead", "pass", "open")
    assert declined.decision == "opportunity"
    play(battle, "point_defense", 1)
    assert do(battle, "pass", "open").decision == "turn"


def test_a_disabled_ship_threatens_nothing():
    assert do(position(at(8), at(9, 10, GUARD, hit_points=[0])), "open").decision == "turn"


def test_fields_and_decoys_hinder_point_defense():
    shielded = at(8, 10, hull(defenses=["magnetic_field"]), decoy=10)
    assert shot(position(shielded, at(9, 10, GUARD)), "open", "point_defense")[0] == -4


def test_a_shift_is_safe_and_excludes_other_movement():
    battle = do(position(at(8), at(9, 10, GUARD)), "shift")
    assert "step_ahead" not in legal(battle)
    do(battle, "step_back")
    assert "fire_0" in legal(battle) and not {"shift", "move", "surge"} & legal(battle)
    readied = {name for name in legal(battle) if name.startswith("ready")}
    assert readied == {"ready_attack_on_attack", "ready_attack_on_move"}
    assert "jump" not in legal(battle)
    assert "shift" not in legal(do(position(at(5), at(30)), "close"))


def test_a_withdrawal_is_safe_from_its_first_square_only():
    battle = do(position(at(20), at(21, 10, GUARD)), "withdraw")
    assert square(do(battle.copy(), "open"), "red_0") == (8, 10)
    assert do(battle, "run_right").decision == "opportunity"


def test_a_ram_is_a_pilot_check_and_hurts_both():
    battle = position(at(5), at(9, 10, boat(hit_dice=20)))  # DC 5 + 11, at +4
    missed = battle.copy()
    assert "avoids" in kinds(play(missed, "ram", 11))
    assert missed.decision == "course" and "ram" not in legal(missed)
    assert "ram" not in legal(do(missed, "run_ahead"))
    play(battle, "ram", 12)
    assert (hp(battle, "red_0"), hp(battle, "blue_0")) == (800 - 180, 400 - 190)
    assert square(battle, "red_0") == (8, 10)


def test_a_ram_needs_reach_and_provokes():
    assert "ram" not in legal(position(at(5), at(12)))
    assert do(position(at(5), at(11, 10, GUARD)), "ram").decision == "opportunity"


def test_a_missed_ram_may_go_on_to_another_target():
    battle = do(position(at(5), [at(7), at(9)]), "ram")
    play(battle, "target_enemy_0", 1)
    play(battle, "ram", 20)
    assert (hp(battle, "blue_0"), hp(battle, "blue_1")) == (800, 800 - 390)


@pytest.mark.parametrize(
    ("size", "dc", "damage"),
    [("large", 10, 35), ("huge", 15, 105), ("gargantuan", 20, 210), ("colossal", 25, 420)],
)
def test_hazards(size, dc, damage):
    rock = hazard("asteroid", 6, size=size, hit_points=1000)
    battle = do(position(at(5, 10, hull(crew_quality="expert")), at(30), hazards=[rock]), "move")
    assert "avoids" in kinds(play(battle.copy(), "run_ahead", dc - 8))
    play(battle, "run_ahead", dc - 9)
    assert hp(battle, "red_0") == 800 - (damage - 30)
    assert battle.state.hazards[0].hit_points == 1000 - (damage - 8)


def test_a_shared_hazard_is_checked_each_round():
    battle = position(at(5), at(30), hazards=[hazard("iceball", 30)])
    assert pools(play(battle, "pass", 20)) == [("pilot", 1)]


def test_closing_steers_round_hazards():
    battle = do(position(at(5), at(30), hazards=[hazard("asteroid", 7)]), "close")
    assert (hp(battle, "red_0"), square(battle, "red_0")[0] > 7) == (800, True)


def test_a_broad_ship_steers_round_a_broad_hazard():
    rock = hazard("asteroid", 7, size="colossal")
    battle = do(position(at(5, 10, cruiser()), at(30), hazards=[rock]), "close", "close")
    assert (hp(battle, "red_0"), square(battle, "red_0")[0] > 8) == (4000, True)


def test_closing_stops_short_of_a_hazard_that_it_cannot_pass():
    wall = [hazard("asteroid", 6, y, size="colossal") for y in range(4, 16, 2)]
    battle = do(position(at(5), at(30), hazards=wall), "close")
    assert (hp(battle, "red_0"), square(battle, "red_0")[0]) == (800, 5)


def test_a_mine_arms_when_its_layer_is_clear():
    battle = do(position(at(10, 10, layer()), at(12)), "lay_mine", "pass")
    assert (battle.state.mines[0].x, sheet(battle, "red_0")["mines"]) == (11, 7)
    assert "fire_0" not in legal(battle)
    do(battle, "move", "step_back")
    assert "mine_explodes" in kinds(play(battle, "step_back", 20))
    assert (hp(battle, "blue_0"), hp(battle, "red_0")) == (800 - (275 - 30), 4000)


@pytest.mark.parametrize(
    ("warhead", "damage"), [("fusion", 245), ("gravitic", 520), ("zero_point", 795), ("null", 550)]
)
def test_a_mine_blasts_everything_in_nine_squares(warhead, damage):
    blue = [at(30, 10, layer(warhead)), at(9, 11, hull(crew_quality="ace"))]
    battle = do(position(at(6), blue, mines=[(8, 10)]), "move")
    play(battle, "step_ahead", 20, 13)  # only the ace makes DC 25
    hardness = 0 if warhead == "null" else 30
    assert hp(battle, "red_0") == 800 - damage
    assert hp(battle, "blue_1") == 800 - ((damage + hardness) // 2 - hardness)


def test_mines_in_a_square_go_off_together_and_four_is_the_most():
    battle = do(position(at(6), at(30, 10, layer()), mines=[(8, 10)] * 2), "move")
    assert kinds(play(battle, "step_ahead", 1, 1)).count("mine_explodes") == 2
    quiet = {"layer": "red_0", "x": 11, "y": 10, "hit_points": 50}
    full = position(at(10, 10, layer()), at(30)).to_dict() | {"mines": [quiet] * 4, "mine_count": 4}
    squares = legal(do(Battle.from_dict(full), "lay_mine"))
    assert "step_back" in squares and "step_ahead_left" not in squares


def test_a_side_has_at_most_six_mines_out():
    for out in (5, 6):
        field = [(20, row) for row in range(out)]
        battle = do(position(at(5), at(30, 10, layer()), mines=field), "pass")
        assert ("lay_mine" in legal(battle)) == (out == 5)


def test_mines_overlook_stealth_half_the_time():
    stealthy = at(6, 10, hull(defenses=["stealth_screen"]))
    battle = do(position(stealthy, at(30, 10, layer()), mines=[(8, 10)]), "move")
    assert "mine_explodes" not in kinds(play(battle.copy(), "run_ahead", 50))
    assert "mine_explodes" in kinds(play(battle, "run_ahead", 51, 1))


def test_a_cloaked_ship_sets_off_only_mines_that_it_brushes():
    cloaked = at(6, 10, hull(defenses=["cloaking_screen"]))
    battle = do(position(cloaked, at(30, 10, layer()), mines=[(8, 10)] * 2), "move", "step_ahead")
    assert "mine_explodes" not in kinds(play(battle.copy(), "step_ahead", 6))  # DC 10
    assert "mine_explodes" in kinds(play(battle, "step_ahead", 5, 1, 1))


def test_shooting_a_mine():
    battle = do(position(at(5), at(30, 10, layer()), mines=[(9, 10)]), "fire_0")
    assert "miss" in kinds(play(battle.copy(), "target_mine_0", 7))  # Defense 5, at -3
    assert "mine_explodes" in kinds(play(battle.copy(), "target_mine_0", 8, 50))
    play(battle, "target_mine_0", 8, 51)
    assert battle.state.mines[6].hit_points == 50 - (45 - 10)


def test_mines_carry_fields_and_screens():
    screened = at(30, 10, layer(defenses=["particle_field", "displacer"]))
    battle = do(position(at(5), screened, mines=[(9, 10)]), "fire_0")
    assert "miss" in kinds(play(battle.copy(), "target_mine_0", 11))
    assert "miss" in kinds(play(battle.copy(), "target_mine_0", 12, 30))
    assert "object_hit" in kinds(play(battle, "target_mine_0", 12, 31, 99))


def test_scanning_for_cloaked_mines():
    hidden = at(30, 10, layer(defenses=["cloaking_screen"]))
    battle = position(at(5, 10, hull(sensor_class=8)), hidden, mines=[(9, 10)])
    assert pools(play(do(battle.copy(), "fire_0"), "target_mine_0", 1)) == [("guess", 1)]
    play(battle, "scan_mines", 11)
    assert "object_hit" in kinds(play(do(battle, "fire_0"), "target_mine_0", 8, 99))


def test_stealth_and_chaff_hinder_a_scan_for_mines():
    chaff = {"chaff": True, "chaff_x": 7, "chaff_y": 10}
    hidden = at(30, 10, layer(defenses=["stealth_screen"]), stance=chaff)
    battle = position(at(5, 10, hull(sensor_class=8)), hidden, mines=[(9, 10)])
    events = play(battle, "scan_mines", 1)
    assert rolls(events, "computer_use")[0].values["modifier"] == 4 - 10 - 5


def test_objects_have_their_own_defense_and_ignore_criticals():
    rock = hazard("space_hulk", 8, 12, size="huge", hit_points=450)  # Defense 3, hardness 10
    armed = at(5, 10, hull(weapons=[gun("fusion_beam")]))
    battle = do(position(armed, at(30), hazards=[rock]), "fire_0")
    assert "miss" in kinds(play(battle.copy(), "target_hazard_0", 5))
    play(battle, "target_hazard_0", 20)
    assert battle.state.hazards[0].hit_points == 450 - 35
