"""Sensors, under the house rule that makes a side find its targets."""

import pytest

from tests.d6.cockpit import at, declare, faces, gun, position, sheet, ship, zone
from tests.support import legal, play, pools

# Sensors 8D, to which passive, scan, search and focus add 0D, 1D, 2D and 3D.
SCOUT = ship(gun(), gun(kind="missile"), skills={"sensors": "8D"})
MODES = {"passive": 8, "scan": 9, "search_front": 10}


def hunting(blue, actions=1, **terms):
    red = at(0, 0, SCOUT, speed="stopped")
    return declare(position(red, blue, rules={"sensors": True}, **terms), "stopped", actions)


def contact(mode, total, target, **terms):
    battle = hunting(target, **terms)
    assert pools(play(battle, mode, *faces(MODES[mode], total))) == [("sensors", MODES[mode])]
    return sheet(battle, "blue_0")["contact"]


def assert_needs(mode, to_detect, to_identify, target, **terms):
    totals = (to_detect - 1, to_detect, to_identify - 1, to_identify)
    found = [contact(mode, total, target, **terms) for total in totals]
    assert found == ["undetected", "detected", "detected", "identified"]


@pytest.mark.parametrize(
    ("mode", "to_detect", "to_identify"),
    [("passive", 13, 25), ("scan", 8, 13), ("search_front", 8, 18)],
)
def test_sensor_modes(mode, to_detect, to_identify):
    masked = at(10, 0, ship(features=["sensor_mask"]), emitting=True)
    assert_needs(mode, to_detect + 10, to_identify + 10, masked)


def test_focus_on_a_contact_meets_its_neighbours():
    def found(total):
        masked = at(10, 0, ship(features=["sensor_mask"]), emitting=True)
        battle = hunting([masked, at(10, 2, contact="detected")])
        play(battle, "focus_enemy_1", *faces(11, total))
        return sheet(battle, "blue_0")["contact"]

    totals = (3 + 9, 3 + 10, 8 + 9, 8 + 10)
    assert [*map(found, totals)] == ["undetected", "detected", "detected", "identified"]


@pytest.mark.parametrize(
    ("target", "terms", "to_detect", "to_identify"),
    [
        (at(10, emitting=True), {}, 13, 25),
        (at(10), {}, 13 + 5, 25 + 5),
        (at(10, speed="stopped"), {}, 13 + 15, 25 + 15),
        (at(10, speed="stopped", has_fired=True), {}, 13 + 5, 25 + 5),
        (at(10, emitting=True), {"zones": [zone("moderate", 10, 2)]}, 13 + 20, 25 + 20),
        (at(10, 0, ship(features=["decoys"]), emitting=True), {}, 13, 25 + 5),
        (
            at(10, 0, ship(features=["jammer"]), has_fired=True),
            {"numbers": {"moderate": 15}},
            10,
            40,
        ),
        (at(10, 0, ship(scale="capital"), speed="stopped"), {}, 13 + 15 - 10, 25 + 15 - 10),
    ],
)
def test_sensor_modifiers(target, terms, to_detect, to_identify):
    assert_needs("passive", to_detect, to_identify, target, **terms)


@pytest.mark.parametrize(
    ("mode", "found"),
    [
        ("passive", [True, False, False, False]),
        ("scan", [True, True, False, False]),
        ("search_front", [False, False, True, True]),
    ],
)
def test_one_roll_meets_all_that_the_mode_covers(mode, found):
    battle = hunting([at(-15), at(0, 30), at(47), at(50)])
    battle.apply(mode, dice=[5] * 11)
    assert [sheet(battle, f"blue_{n}")["contact"] != "undetected" for n in range(4)] == found


def test_focus_covers_only_its_patch():
    battle = hunting([at(47, contact="detected"), at(49), at(50), at(0, 30)])
    battle.apply("focus_enemy_0", dice=[5] * 11)
    found = [sheet(battle, f"blue_{n}")["contact"] for n in range(4)]
    assert found == ["identified", "identified", "undetected", "undetected"]


def test_one_sensor_roll_a_round():
    battle = hunting(at(10), actions=2)
    battle.apply("passive", dice=[2] * 7)
    while battle.ship != "red_0":
        battle.apply(battle.legal_actions()[0])
    assert battle.round == 2


@pytest.mark.parametrize(
    ("known", "shots"),
    [("undetected", set()), ("detected", {"fire_0"}), ("identified", {"fire_0", "fire_1"})],
)
def test_guns_need_a_contact_and_missiles_an_identity(known, shots):
    assert {a[:6] for a in legal(hunting(at(10, contact=known))) if a.startswith("fire")} == shots


@pytest.mark.parametrize("known", ["undetected", "detected"])
def test_a_ram_needs_a_contact(known):
    battle = position(blue=at(6, contact=known), rules={"sensors": True})
    assert ("ram_enemy_0" in legal(declare(battle, "cruising", 1))) == (known == "detected")
