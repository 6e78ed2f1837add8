"""Speeds, terrain, maneuvers and long runs."""

import pytest

from starfray import Battle, StarfrayError, d6
from tests.d6.cockpit import (
    at,
    declare,
    faces,
    fire,
    fly,
    next_turn,
    position,
    sheet,
    ship,
    steer,
    told,
    zone,
)
from tests.support import kinds, legal, play, pools

LEVELS = ("very_easy", "easy", "moderate", "difficult", "very_difficult", "heroic")
GOOD = faces(6, 35)


def difficulty(battle, speed, **plan):
    """Of red's move, or None if it needs no roll."""
    declare(battle, speed).apply(plan.get("course", "straight"))
    battle.apply("pass")
    battle.apply(plan.get("last", "pass"), dice=[5] * 30)
    found = [e.values["difficulty"] for e in battle.events(latest=True) if e.kind == "attempts"]
    return found[0] if found else None


def speeds(battle):
    return {name.removeprefix("speed_") for name in legal(battle) if name.startswith("speed")}


@pytest.mark.parametrize(
    ("speed", "units", "dice"),
    [("cautious", 5, []), ("cruising", 9, []), ("high", 18, GOOD), ("all_out", 36, GOOD)],
)
def test_the_four_speeds(speed, units, dice):
    battle = position(at(0, 0, ship(space=9), speed=speed))
    fly(battle, speed, *dice)
    assert (sheet(battle)["x"], sheet(battle)["y"]) == (units, 0)


@pytest.mark.parametrize(
    ("speed", "expected"),
    [
        ("cautious", [None, None, None, 13, 18, 25]),
        ("cruising", [None, None, None, 18, 25, 35]),
        ("high", [3, 8, 13, 25, 35, 45]),
        ("all_out", [8, 13, 18, 35, 45, 55]),
    ],
)
def test_difficulty_by_speed_and_terrain(speed, expected):
    found = [difficulty(position(at(0, speed=speed), terrain=level), speed) for level in LEVELS]
    assert found == expected


def test_numbers_lie_in_their_bands():
    def picked(seed, **rules):
        return list(Battle("d6", seed=seed, rules=rules).to_dict()["difficulty"].values())

    drawn = [set(column) for column in zip(*map(picked, range(100)), strict=True)]
    bands = [(1, 5), (6, 10), (11, 15), (16, 20), (21, 30), (31, 40)]
    assert drawn == [set(range(low, high + 1)) for low, high in bands]
    assert picked(0, difficulty_numbers="top") == [5, 10, 15, 20, 30, 40]
    assert picked(0, difficulty_numbers="middle") == [3, 8, 13, 18, 25, 35]


def test_a_scenario_picks_numbers_within_their_bands():
    battle = Battle("d6", scenario={"name": "Picked", "difficulty": {"Very Difficult": 24}})
    assert battle.to_dict()["difficulty"]["very_difficult"] == 24
    with pytest.raises(StarfrayError, match="easy runs from 6 to 10"):
        Battle("d6", scenario={"name": "Wrong", "difficulty": {"easy": 11}})


def test_a_ship_moves_once_a_round():
    battle = position(blue=at(20))
    assert "pass" not in legal(declare(battle, "cruising", 1))
    steer(battle)
    fly(battle, "cruising")
    assert legal(battle) == {"pass", "fire_0_enemy_0"}


def test_a_cautious_move_in_hard_space_is_an_action():
    battle = declare(position(blue=at(20), terrain="difficult"), "cautious", 1)
    assert pools(fire(battle, *faces(4, 5))) == [("gunnery", 4)]


def test_a_cautious_move_into_hard_space_adds_an_action():
    battle = position(blue=at(20), zones=[zone("difficult", x=6, radius=3)])
    assert pools(fly(battle, "cautious", *faces(5, 20), actions=1)) == [("piloting", 5)]
    assert battle.ship == "blue_0"


def test_an_all_out_pilot_does_nothing_else():
    battle = position(at(0, speed="high"), at(22, heading=0))
    battle.apply("speed_all_out")
    assert not any(name.startswith(("declare", "fire", "ram")) for name in legal(battle))
    steer(battle, *GOOD)
    declare(battle, "cautious", 1)
    assert "fires" in kinds(play(battle, "fire_0_enemy_0", *faces(5, 6)))  # no dodge is asked


def test_a_crash_does_not_free_an_all_out_pilot():
    battle = position(at(0, speed="high"), at(-5), zones=[zone("difficult", x=10, radius=2)])
    fly(battle, "all_out", *faces(6, 24), *faces(7, 8), *faces(3, 17))
    assert sheet(battle)["speed"] == "stopped"
    declare(battle, "cautious", 1)
    assert "fires" in kinds(play(battle, "fire_0_enemy_0", *faces(5, 6)))  # no dodge is asked


def test_a_pilot_who_has_dodged_cannot_go_all_out():
    battle = declare(position(blue=at(10, speed="high")), "cautious", 1)
    battle.apply("fire_0_enemy_0")
    play(battle, "dodge", *GOOD, *faces(5, 6))
    assert (battle.ship, speeds(battle)) == ("blue_0", {"cruising", "high"})


@pytest.mark.parametrize(
    ("speed", "expected"),
    [
        ("stopped", {"stopped", "cautious"}),
        ("cautious", {"stopped", "cautious", "cruising"}),
        ("cruising", {"cautious", "cruising", "high"}),
        ("all_out", {"high", "all_out"}),
    ],
)
def test_speed_changes_by_one_level(speed, expected):
    assert speeds(position(at(0, speed=speed))) == expected


def test_half_of_an_odd_move_rounds_up():
    battle = declare(position(at(0, 0, ship(space=7))), "cruising")
    battle.apply("straight")
    assert {battle.describe(action) for action in battle.legal_actions()} == {
        f"Fly {units} units" for units in (4, 5, 6, 7)
    }


@pytest.mark.parametrize(
    ("course", "last", "expected"),
    [
        ("turn_left_45", "turn_right_45", None),
        ("turn_right_90", "pass", None),
        ("turn_right_90", "turn_left_45", 8 + 5),
        ("turn_about", "pass", 8 + 10),
        ("turn_about", "turn_right_90", 8 + 15),
        ("turn_about", "toward_enemy_0", 8 + 20),
    ],
)
def test_harder_maneuvers(course, last, expected):
    assert difficulty(position(blue=at(40)), "cruising", course=course, last=last) == expected


def test_a_move_is_a_turn_a_run_and_a_turn():
    battle = position()
    fly(battle, "cruising", *GOOD, course="turn_right_90", cut=2, last="turn_left_45")
    assert [sheet(battle)[key] for key in ("x", "y", "heading")] == [0, 6, 45]


def test_the_hardest_zone_on_the_run_counts():
    zones = [zone("difficult", 3, 1), zone("very_difficult", 7, 1), zone("heroic", 10, 1)]
    assert difficulty(position(zones=zones), "cruising") == 25
    assert difficulty(position(zones=zones), "cruising", course="turn_left_90") is None


def test_other_ships_are_terrain():
    def among(count):
        blue = [at(4 + 3 * index, 3) for index in range(count)] + [at(90)]
        return difficulty(position(blue=blue, terrain="very_easy"), "high")

    assert [among(count) for count in range(4)] == [3, 8, 8, 25]


def test_a_skeleton_crew_flies_worse():
    crewed = ship(crew=10, skeleton={"minimum": 4, "penalty": 10})
    assert difficulty(position(at(0, 0, crewed)), "high") == 8
    assert difficulty(position(at(0, 0, crewed | {"aboard": 4})), "high") == 18
    with pytest.raises(StarfrayError, match="at least 4 aboard"):
        position(at(0, 0, crewed | {"aboard": 3}))


def end_of_spell(speed, rounds, hull_total):
    """The end of red's `rounds`th round at this speed, where ten minutes are two rounds."""
    flown = {"rounds_fast": rounds - 1, "rounds_all_out": (rounds - 1) * (speed == "all_out")}
    red, blue = at(0, speed=speed, **flown), at(-90, speed="stopped")
    battle = position(red, blue, round=rounds, rules={"strain_rounds": 2})
    fly(battle, speed, *GOOD)
    hull = faces(3, hull_total) if hull_total else []
    return battle, play(battle, "speed_stopped", *hull, 5, 5, 2, 2)


@pytest.mark.parametrize(
    ("speed", "rounds", "number"),
    [("all_out", 2, 3), ("all_out", 4, 8), ("all_out", 6, 13), ("high", 12, 3), ("high", 24, 8)],
)
def test_long_runs_roll_hull_at_rising_difficulty(speed, rounds, number):
    _, events = end_of_spell(speed, rounds, max(number, 4))
    assert told(events, "hull_holds") == {"difficulty": number}


@pytest.mark.parametrize(("speed", "rounds"), [("all_out", 3), ("high", 2), ("high", 11)])
def test_no_hull_roll_between_spells(speed, rounds):
    assert "hull" not in dict(pools(end_of_spell(speed, rounds, None)[1]))


def test_an_hour_all_out_ends_in_one_hull_roll():
    """The sixth roll is Heroic. The hourly roll is for high speed."""
    red = at(0, 0, ship(hull="7D"), speed="all_out", rounds_fast=11, rounds_all_out=11)
    battle = position(red, at(-90, speed="stopped"), round=12, rules={"strain_rounds": 2})
    fly(battle, "all_out", *GOOD)
    events = play(battle, "speed_stopped", *faces(7, 35), 5, 5, 2, 2)
    assert told(events, "hull_holds") == {"difficulty": 35}


def test_strain_forces_a_rest_of_twice_the_run():
    battle, events = end_of_spell("all_out", 8, 18 - 10)
    assert told(events, "strained") == {"rounds": 16}
    battle.apply("pass")
    assert speeds(battle) == {"stopped", "cautious"}
    while battle.round < 8 + 16:
        assert "cruising" not in speeds(next_turn(battle))
    assert sheet(next_turn(battle))["resting"] == 0


def test_a_mechanical_failure_leaves_the_ship_adrift():
    battle, events = end_of_spell("all_out", 8, 18 - 11)
    assert "breaks_down" in kinds(events)
    assert (sheet(battle)["drives_out"], sheet(battle)["speed"]) == (True, "stopped")


@pytest.mark.parametrize(
    ("speed", "minutes", "totals", "expected"),
    [
        ("all_out", 29, [4, 8], ("completed", 29, 0)),
        ("all_out", 60, [4, 8, 12], ("strain", 30, 60)),
        ("all_out", 60, [4, 8, 13, 8], ("strain", 40, 80)),
        ("All-Out", 60, [4, 8, 13, 7], ("mechanical_failure", 40, 0)),
        ("high", 59, [], ("completed", 59, 0)),
        ("high", 180, [4, 7], ("strain", 120, 240)),
    ],
)
def test_long_runs_out_of_combat(speed, minutes, totals, expected):
    dice = [face for total in totals for face in faces(3, total)]
    run = d6.long_run("3D", speed, minutes, dice=dice)
    assert (run.outcome, run.minutes, run.rest_minutes) == expected
