"""The damage chart and its tables, ionization, tractor beams and repairs."""

import pytest

from starfray import StarfrayError, d6
from tests.d6.cockpit import (
    at,
    declare,
    faces,
    fire,
    fly,
    gun,
    idle_until,
    lined_up,
    position,
    sheet,
    ship,
    witnessed,
)
from tests.support import kinds, legal, play, pools

LIGHT, HEAVY, SEVERE = 4, 9, 13
TARGET = ship(
    gun(guns={"front": 3}), maneuverability="3D", shields="3D", features=["hyperdrive"], crew=2
)
BARE = ship(maneuverability="0D")
ION, BEAM = ship(gun(kind="ion")), ship(gun(kind="tractor"))


def beaten_by(margin):
    """5D of damage against 3D of hull."""
    return [*faces(5, 10 + margin), *faces(3, 10)]


def hit(margin, *tables, figures=TARGET, shooter=None, **state):
    battle = lined_up(at(10, 0, figures, **state), shooter)
    events = fire(battle, *faces(5, 29), *beaten_by(margin), *tables)
    return battle, sheet(battle, "blue_0"), events


@pytest.mark.parametrize(
    ("margins", "condition", "shields_lost", "tables"),
    [
        ((-1,), "undamaged", 0, []),
        ((0, 3), "undamaged", 1, []),
        ((4, 8), "light", 0, [4]),
        ((9, 12), "heavy", 0, [4]),
        ((13, 15), "severe", 0, [3]),
        ((16,), "destroyed", 0, []),
    ],
)
def test_the_damage_chart(margins, condition, shields_lost, tables):
    for margin in margins:
        _, after, _ = hit(margin, *tables)
        assert (after["condition"], after["shields_lost"]) == (condition, shields_lost)
        assert after["in_play"] == (condition != "destroyed")


def test_blown_shields_ionize_a_ship_that_has_none():
    assert hit(0, figures=ship())[1]["ionized"] == 1
    assert hit(0, shields_lost=3)[1]["ionized"] == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("light", ["light", "light", "heavy", "severe"]),
        ("heavy", ["heavy", "severe", "severe", "severe"]),
        ("severe", ["severe", "destroyed", "destroyed", "destroyed"]),
    ],
)
def test_damage_on_damage(before, after):
    for margin, expected in zip((3, LIGHT, HEAVY, SEVERE), after, strict=True):
        tables = [3] * (margin > 3 and expected != "destroyed")
        assert hit(margin, *tables, condition=before)[1]["condition"] == expected


def test_a_promoted_hit_rolls_on_the_table_that_it_ends_at():
    assert hit(LIGHT, 1, condition="heavy")[1]["drives_out"]


@pytest.mark.parametrize(("margin", "amount", "word"), [(LIGHT, 1, "light"), (HEAVY, 2, "heavy")])
def test_the_light_and_heavy_tables(margin, amount, word):
    assert hit(margin, 1)[1]["maneuverability_lost"] == amount
    assert hit(margin, 1, figures=BARE)[1]["moves_lost"] == amount
    assert hit(margin, 4)[1]["hyperdrive_hits"] == [word]
    assert hit(margin, 5)[1]["shields_lost"] == amount
    assert hit(margin, 5, figures=ship(maneuverability="3D"))[1]["ionized"] == amount
    assert hit(margin, 6)[1]["moves_lost"] == amount


@pytest.mark.parametrize(
    ("margin", "face", "event", "left"),
    [
        (LIGHT, 2, "guns_destroyed", 2),
        (LIGHT, 3, "guns_out", 2),
        (HEAVY, 2, "guns_out", 0),
        (HEAVY, 3, "guns_destroyed", 0),
    ],
)
def test_weapons_are_hit(margin, face, event, left):
    _, after, events = hit(margin, face)
    assert (kinds(events)[-1], after["batteries"][0]["guns"]["front"]) == (event, left)


def test_a_hit_on_a_missing_system_does_no_more():
    assert kinds(hit(LIGHT, 4, figures=ship())[2])[-1] == "damaged"
    assert kinds(hit(LIGHT, 2, figures=ship(weapons=[]))[2])[-1] == "damaged"


def test_the_severe_table():
    after = hit(SEVERE, 1)[1]
    assert (after["drives_out"], after["speed"], after["in_play"]) == (True, "stopped", True)
    assert hit(SEVERE, 3)[1]["hyperdrive_hits"] == ["severe"]
    for face, event in ((4, "all_guns_out"), (5, "all_guns_destroyed")):
        _, after, events = hit(SEVERE, 4, face)
        assert (kinds(events)[-1], after["batteries"][0]["guns"]["front"]) == (event, 0)
    assert not hit(SEVERE, 6)[1]["in_play"]


@pytest.mark.parametrize("face", [2, 5])
def test_an_overload_or_a_break_up_takes_its_rounds(face):
    battle = hit(SEVERE, face, 2)[0]
    assert sheet(idle_until(battle, 3), "blue_0")["in_play"]
    assert sheet(idle_until(battle, 4), "blue_0")["condition"] == "destroyed"


def test_shutting_down_saves_the_ship_but_not_the_fight():
    assert "shut_down" not in legal(position())
    battle = position(at(0, overload=2, condition="severe"))
    play(battle, "shut_down")
    assert (battle.winner, battle.ending, sheet(battle)["condition"]) == (
        "blue",
        "disabled",
        "severe",
    )


@pytest.mark.parametrize(
    ("lost", "best"), [(1, "high"), (2, "cruising"), (3, "cautious"), (4, "stopped")]
)
def test_lost_moves_cap_the_speed(lost, best):
    before = ("all_out", "high", "cruising", "cautious")[lost - 1]
    battle, after, _ = hit(LIGHT, 6, moves_lost=lost - 1, speed=before)
    assert after["speed"] == best
    while battle.ship != "blue_0":
        battle.apply(battle.legal_actions()[0])
    assert f"speed_{before}" not in legal(battle)


def test_a_fifth_lost_move_destroys_the_ship():
    assert hit(HEAVY, 6, moves_lost=3, speed="cautious")[1]["condition"] == "destroyed"


def test_a_ship_adrift_shoots_but_cannot_dodge():
    battle = lined_up(at(10, heading=180, drives_out=True, speed="stopped"))
    assert "fires" in kinds(play(battle, "fire_0_enemy_0", *faces(5, 6)))
    battle = position(at(0, drives_out=True, speed="stopped"), at(10))
    battle.apply("declare_1")
    assert "fire_0_enemy_0" in legal(battle)


def test_a_ship_adrift_and_unarmed_is_out():
    assert kinds(hit(SEVERE, 1, figures=ship(weapons=[]))[2])[-1] == "disabled"


@pytest.mark.parametrize(
    ("margins", "results", "frozen"),
    [
        ((-1,), 0, False),
        ((0, 3), 1, False),
        ((4, 8), 2, False),
        ((9, 12), 3, False),
        ((13, 15), 4, False),
        ((16,), 4, True),
    ],
)
def test_the_ion_chart(margins, results, frozen):
    cover = {"shields_tried": True, "cover": {"back": 9}}
    agile = TARGET | {"maneuverability": "5D"}
    for margin in margins:
        _, after, _ = hit(margin, figures=agile, shooter=ION, this_round=cover)
        assert (after["ionized"], after["frozen"] > 0) == (results, frozen)
        assert after["condition"] == "undamaged"


def test_ionization_weakens_the_ships_dice():
    cover = {"shields_tried": True, "cover": {"back": 9}}
    battle = lined_up(at(10, 0, TARGET, ionized=1, this_round=cover), state={"ionized": 1})
    battle.apply("fire_0_enemy_0")
    events = play(battle, "dodge", *[2] * 6, *[5] * 4, *[2] * 4, *[5] * 5)
    assert pools(events) == [("dodge", 4 + 2), ("gunnery", 4), ("damage", 4), ("hull", 3 + 2)]


def test_ionization_lasts_this_round_and_the_next():
    battle = hit(0, shooter=ION)[0]
    for later, results in ((2, 1), (3, 0)):
        after = sheet(idle_until(battle, later), "blue_0")
        assert after["ionized"] + after["ionized_before"] == results


@pytest.mark.parametrize(
    ("code", "before", "freezes"),
    [("0D", 0, True), ("1D", 0, True), ("2D+1", 0, False), ("2D+1", 1, True)],
)
def test_controls_freeze_at_the_maneuverability_dice(code, before, freezes):
    events = hit(0, figures=ship(maneuverability=code), shooter=ION, ionized_before=before)[2]
    assert ("frozen" in kinds(events)) == freezes


def test_a_frozen_ship_holds_its_course_for_two_more_rounds():
    battle = hit(0, figures=BARE, shooter=ION)[0]
    while battle.round < 4:
        assert battle.ship != "blue_0" or battle.decision == "initiative"
        battle.apply(battle.legal_actions()[0])
    after = sheet(battle, "blue_0")
    assert (after["x"], after["y"], after["frozen"]) == (10 + 3 * 8, 0, 0)


def test_a_frozen_pilot_still_rolls_the_move():
    battle = position(at(0, speed="stopped"), at(-60, frozen=2), terrain="difficult")
    assert "spin" in kinds(play(battle, "speed_stopped", *faces(6, 11), 1, 5, 5, 2, 2))


@pytest.mark.parametrize(("margin", "holder"), [(-1, None), (0, "red_0")])
def test_a_beam_that_equals_the_hull_takes_hold(margin, holder):
    assert hit(margin, shooter=BEAM)[1]["held_by"] == holder


def test_a_capital_beam_adds_its_scale():
    battle = lined_up(at(10), BEAM | {"scale": "capital"})
    assert pools(fire(battle, *faces(5, 29), *[2] * 14))[1:] == [("beam", 11), ("hull", 3)]


def held(x=20, holder=None, **state):
    captive = at(x, heading=180, held_by="blue_0", speed="stopped", **state)
    return position(captive, holder or at(0, 0, BEAM))


def test_a_captive_that_submits_is_drawn_in_and_taken():
    battle = held()
    play(battle, "pass")
    assert sheet(battle)["x"] == 15
    battle = held(5)
    play(battle, "pass")
    assert (battle.winner, battle.ending) == ("blue", "captured")


@pytest.mark.parametrize(("margin", "row"), [(0, 0), (3, 0), (4, 1), (9, 2), (13, 3), (16, 4)])
def test_resisting_a_beam(margin, row):
    battle = held()
    play(battle, "resist", *beaten_by(margin))
    assert (sheet(battle)["x"], sheet(battle)["moves_lost"]) == (20 - row, row)


def test_a_higher_hull_roll_breaks_free():
    assert kinds(play(held(), "resist", *beaten_by(-1))) == ["free"]


def test_a_beam_takes_four_moves_at_most():
    battle = held(moves_lost=3)
    play(battle, "resist", *beaten_by(16))
    assert (sheet(battle)["moves_lost"], sheet(battle)["in_play"]) == (4, True)


def test_a_hold_ends_outside_the_beams_arc():
    battle = held(holder=at(0, 0, BEAM, heading=90))
    assert (sheet(battle)["held_by"], battle.decision) == (None, "speed")


@pytest.mark.parametrize("speed", ["cautious", "cruising"])
def test_a_hold_ends_as_soon_as_the_holder_turns_away(speed):
    """A cautious move is free, so the holder's turn is not yet over."""
    captive = at(10, held_by="red_0", speed="stopped")
    battle = witnessed(at(0, 0, BEAM), captive)
    assert kinds(fly(battle, speed, actions=1, course="turn_left_90")) == ["flies", "free"]


def test_a_hold_ends_as_soon_as_the_projector_is_lost():
    ally = at(30, 0, held_by="blue_0", speed="stopped")
    fleets = [at(0, speed="stopped"), ally], [at(10, 0, BEAM), at(140, 90)]
    battle = position(*fleets, order=["red_0", "blue_1", "blue_0", "red_1"])
    events = fire(declare(battle, "stopped", 1), *faces(5, 29), *beaten_by(LIGHT), 2)
    assert kinds(events)[-2:] == ["guns_destroyed", "free"]


def test_a_captive_may_shut_its_generator_down():
    battle = held(overload=2, condition="severe")
    assert legal(battle) == {"speed_stopped", "shut_down"}
    assert kinds(play(battle, "shut_down"))[0] == "shuts_down"


def test_a_captive_shoots_but_neither_moves_nor_dodges():
    battle = held(holder=at(0, 0, ship(gun(kind="tractor"), gun())))
    battle.apply("pass")
    battle.apply("declare_1")
    assert legal(battle) == {"pass", "fire_0_enemy_0"}
    battle.apply("pass")
    declare(battle, "cautious", 1)
    assert "fires" in kinds(play(battle, "fire_1_enemy_0", *faces(5, 6)))


@pytest.mark.parametrize(
    ("system", "numbers", "minutes"),
    [
        ("maneuverability", [8, 13, 18, 18], 15),
        ("moves", [8, 13, 18, 25], 15),
        ("shields", [8, 13, 18, 25, 25], 15),
        ("weapon", [8, 13, 25], 15),
        ("hyperdrive", [13], 60),
        ("drive", [18], 15),
        ("Mechanical Failure", [13], 60),
    ],
)
def test_repairs(system, numbers, minutes):
    for lost, number in enumerate(numbers, 1):
        done = d6.repair("5D+1", system, lost, dice=faces(5, number - 1))
        assert (done.success, done.difficulty, done.minutes) == (True, number, minutes)
        assert not d6.repair("5D", system, lost, dice=faces(5, number - 1)).success


def test_repairs_use_the_wild_die_and_refuse_nonsense():
    assert d6.repair("1D", "hyperdrive", dice=[6, 6, 1]).success
    assert not d6.repair("3D", "moves", dice=[1, 6, 6]).success
    for arguments in (("3D", "galley"), ("0D", "moves"), ("3D", "moves", 5), ("three", "moves")):
        with pytest.raises(StarfrayError):
            d6.repair(*arguments)
