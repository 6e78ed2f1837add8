"""Damage resolution, named systems, Heat, Critical Hits and ongoing effects."""

import pytest

from tests.drifters.bridge import (
    at,
    both,
    crew,
    duel,
    gun,
    idle,
    marks,
    offered,
    position,
    sheet,
    ship,
    turn,
)
from tests.support import kinds, legal, seen

HIT, BREAKTHROUGH = "2M1A v 2T = 1S", "2M1A v 2T = 1S BT"


@pytest.mark.parametrize(
    ("mount", "target", "hull", "system"),
    [
        ({}, {}, 8, 0),
        ({"pierce": 1}, {"armor": 3}, 6, 0),
        ({"pierce": 5}, {"armor": 3}, 8, 0),
        ({}, {"armor": 10}, 0, 0),
        ({}, {"armor": 1, "kinetic_screen": "light"}, 6, 0),
        ({}, {"energy_screen": "heavy"}, 8, 0),
        ({"tags": ["armor_bypass"]}, {"armor": 3, "kinetic_screen": "light"}, 8, 0),
        ({"tags": ["ion"]}, {"armor": 5, "kinetic_screen": "light"}, 0, 6),
    ],
)
def test_damage_resolution(mount, target, hull, system):
    battle = duel(ship(gun(damage=6, **mount)), ship(**target))
    turn(battle, "fire", "2M1A v 2T = 3S")
    assert (both(battle, "hull_damage"), both(battle, "system_damage")) == ((0, hull), (0, system))


def test_a_heavy_screen_adds_a_bane_die():
    battle = duel(blue=ship(kinetic_screen="heavy"))
    turn(battle, "fire", "2M1A v 2T 1-d = 1S")
    assert both(battle, "hull_damage") == (0, 2)


@pytest.mark.parametrize(("damage", "ending"), [(25, None), (26, "destroyed")])
def test_a_ship_is_destroyed_at_its_hull_points(damage, ending):
    battle = position(at(0), at(2, hull_damage=damage))
    turn(battle, "fire", HIT)
    assert (battle.ending, battle.reward("red")) == (ending, 1 if ending else 0)


def test_out_of_control_leaves_only_the_engineer():
    battle = position(at(0, ship(gun(tags=["ion"]))), at(2, system_damage=10))
    assert "out_of_control" in kinds(turn(battle, "fire", HIT))
    assert (battle.station, legal(battle)) == ("engineering", {"pass", "repair", "abandon"})
    assert offered(battle, "mount_0") == offered(battle, "sensors") == set()
    turn(battle, "repair", "2M1A v 3T = 1S")
    idle(battle)
    assert (battle.station, sheet(battle, "blue_0")["system_damage"]) == ("helm", 11)


@pytest.mark.parametrize(("crit", "count"), [(4, 1), (0, 0)])
def test_any_hit_on_a_ship_out_of_control_is_critical(crit, count):
    battle = position(
        at(0, ship(gun(crit=crit))), at(2, ship(kinetic_screen="heavy"), system_damage=12)
    )
    turn(battle, "fire", HIT, *[1] * count)
    assert (both(battle, "hull_damage"), both(battle, "critical_count")) == ((0, 4), (0, count))


def test_an_extra_hit_is_critical_if_the_first_put_the_ship_out_of_control():
    battle = position(at(0, ship(gun(guns=2))), at(2, system_damage=11))
    turn(battle, "target_system system_helm spend_extra_hit", "2M1A v 3T = 1S 2Bo", 1)
    assert (both(battle, "hull_damage"), both(battle, "critical_count")) == ((0, 8), (0, 1))


@pytest.mark.parametrize(
    ("crit", "armor", "symbols", "count"),
    [(3, 0, "3Bo", 1), (4, 0, "3Bo", 0), (4, 0, "BT", 1), (0, 0, "BT", 0), (3, 9, "BT", 0)],
)
def test_a_critical_hit_needs_its_price_and_some_damage(crit, armor, symbols, count):
    battle = duel(ship(gun(crit=crit)), ship(armor=armor))
    turn(battle, "fire", f"2M1A v 2T = 1S {symbols}", *[1] * count)
    assert both(battle, "critical_count") == (0, count)


def test_system_damage_alone_allows_a_critical_hit():
    battle = duel(blue=ship(armor=9))
    turn(battle, "target_system system_helm", "2M1A v 3T = 1S BT", 1)
    assert (both(battle, "hull_damage"), both(battle, "critical_count")) == ((0, 0), (0, 1))


def struck(face, earlier=0):
    """Blue, with Armor 3, takes 1 Hull Damage and a Critical Hit."""
    state = {"critical_count": earlier, "criticals": {"deck_lurch": earlier}}
    battle = position(at(0), at(2, ship(armor=3, dissipation=2), **state))
    turn(battle, "fire spend_critical_hit", BREAKTHROUGH, face)
    return battle


TABLE = {
    "deck_lurch": 7, "coolant_mist": 14, "pitted_optics": 21, "feed_stoppage": 28,
    "spalled_plate": 35, "burning_conduit": 42, "holed_deck": 49, "torn_radiator": 56,
    "wrenched_mount": 63, "stuck_thruster": 70, "bus_arc": 76, "cracked_nozzle": 82,
    "peeled_belt": 88, "console_blowout": 94, "magazine_alight": 100, "buckled_frame": 112,
    "blackout": 124, "runaway_core": 139, "keel_parts": 150,
}  # fmt: skip


def critical(name, total=None):
    total = total or TABLE[name]
    return struck(total) if total <= 100 else struck(total - 50, earlier=5)


def test_the_critical_table_adds_ten_for_each_earlier_hit():
    lowest = 1
    for name, highest in TABLE.items():
        for total in (lowest, highest):
            assert sheet(critical(name, total), "blue_0")["criticals"][name] == 1
        lowest = highest + 1


def hazards(battle, key="blue_0"):
    return {
        name: spread for name, spread in sheet(battle, key)["hazards"].items() if spread != "none"
    }


@pytest.mark.parametrize(
    ("hit", "field", "value"),
    [
        ("coolant_mist", "heat", 2),
        ("spalled_plate", "hull_damage", 1 + 2),
        ("stuck_thruster", "drifting", True),
        ("buckled_frame", "hull_damage", 1 + 30 // 4),
        ("blackout", "system_damage", 12),
        ("runaway_core", "heat", 4),
        ("keel_parts", "fate", "destroyed"),
    ],
)
def test_critical_hits_on_the_whole_ship(hit, field, value):
    assert sheet(critical(hit), "blue_0")[field] == value


@pytest.mark.parametrize(
    ("hit", "marked", "started"),
    [
        ("pitted_optics", {"sensors": 1}, {}),
        ("wrenched_mount", {"mount_0": 2}, {}),
        ("cracked_nozzle", {"engine": 1}, {}),
        ("bus_arc", {"reactor": 1}, {"cascade": "active"}),
        ("burning_conduit", {}, {"fire": "active"}),
        ("holed_deck", {}, {"atmosphere_loss": "active"}),
        ("magazine_alight", {}, {"fire": "raging", "unstable_ammunition": "active"}),
        ("buckled_frame", {}, {"atmosphere_loss": "raging"}),
    ],
)
def test_critical_hits_on_systems(hit, marked, started):
    battle = critical(hit)
    assert (marks(battle, "blue_0"), hazards(battle)) == (marked, started)


def test_critical_hits_that_linger():
    assert seen(critical("torn_radiator"), "own.dissipation") == 1
    assert seen(critical("cracked_nozzle"), "own.handling") == -1
    assert seen(critical("peeled_belt"), "own.armor") == 1
    assert offered(critical("feed_stoppage"), "mount_0") == {"reload"}
    assert sorted(crew(critical("console_blowout"), "wounds", "blue_0")) == [0, 0, 0, 10]
    turn(critical("deck_lurch"), "scan fire", "2M1A v 1P1T 1-d = 0S", "2M1A v 1P1T = 0S")


def test_ongoing_effects_tick_at_the_end_of_the_round():
    effects = dict.fromkeys(("fire", "atmosphere_loss", "cascade", "unstable_ammunition"), "active")
    battle = position(at(0, ship(armor=5), hazards=effects), at(2))
    idle(battle)
    turn(battle, "", 2)
    assert (sheet(battle)["hull_damage"], sheet(battle)["heat"]) == (1, 1)
    assert (crew(battle, "wounds"), marks(battle)) == ([1] * 4, {"engine": 1})
    idle(battle)
    turn(battle, "", 1)
    assert (sheet(battle)["hull_damage"], marks(battle)) == (2 + 4, {"engine": 1, "helm": 1})
    assert "unstable_ammunition" not in hazards(battle, "red_0")


def marked(system, count, figures=None):
    return position(at(0, figures, system_damage=count, marks={system: count}), at(2))


@pytest.mark.parametrize(
    ("system", "post", "order"),
    [("helm", "helm", "evade"), ("sensors", "sensors", "scan"), ("mount_0", "mount_0", "fire")],
)
def test_one_mark_hinders_a_system_and_two_stop_it(system, post, order):
    turn(marked(system, 1), order, "2M1A v 3T = 1S")
    assert order not in offered(marked(system, 2), post)


def test_marks_on_the_engine_reactor_screens_and_ecm():
    assert [seen(marked("engine", count), "own.speed") for count in (1, 2)] == [2, 0]
    assert [seen(marked("reactor", count), "own.spare_power") for count in (1, 2)] == [8, 5]
    battle = marked("kinetic_screen", 1, ship(kinetic_screen="heavy"))
    idle(battle)
    turn(battle, "fire", "2M1A v 2T 1-d = 1S")
    assert both(battle, "hull_damage") == (3, 0)
    target = at(2, ship(ecm="military_suite"), system_damage=1, marks={"ecm": 1})
    turn(position(at(0, ship(gun(tags=["lock_on"]))), target), "fire", "2M1A v 2T 1-d = 0S")


def test_heat_dissipates_at_the_end_of_the_round():
    battle = position(at(0, ship(dissipation=2), heat=5), at(2, ship(dissipation=2), heat=1))
    idle(battle)
    assert both(battle, "heat") == (5, 1)
    idle(battle)
    assert both(battle, "heat") == (3, 0)


@pytest.mark.parametrize(
    ("heat", "pool", "speed", "damage"),
    [
        (9, "2T", 3, 0),
        (12, "1P1T 1-d", 3, 0),
        (13, "1P1T 2-d", 2, 1),
        (15, "1P1T 2-d", 2, 1),
        (16, "1P1T 2-d", 2, 2),
    ],
)
def test_heat_over_the_threshold(heat, pool, speed, damage):
    battle = position(at(0, heat=heat), at(2))
    assert seen(battle, "own.speed") == speed
    assert ("fire" in offered(battle, "mount_0")) == ("overburn" in legal(battle)) == (heat < 16)
    turn(battle, "scan", f"2M1A v {pool} = 0S")
    idle(battle)
    assert sheet(battle)["system_damage"] == damage
