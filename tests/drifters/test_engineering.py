"""Repairs, boosts, rerouting, damage control, Heat Actions and Power."""

import pytest

from tests.drifters.bridge import (
    CRITICAL,
    FAILED,
    PASSED,
    at,
    both,
    duel,
    gap,
    gun,
    idle,
    marks,
    offered,
    position,
    sheet,
    ship,
    turn,
)
from tests.support import kinds, legal


def damaged(figures=None, grid=0, marked=None, **state):
    total = grid + sum((marked or {}).values())
    return position(at(0, figures, system_damage=total, marks=marked or {}, **state), at(2))


@pytest.mark.parametrize(
    ("count", "state", "pool"),
    [
        (1, {}, "1T"),
        (2, {}, "2T"),
        (1, {"under_fire": True}, "3T"),
        (1, {"critical_count": 1, "criticals": {"blackout": 1}}, "1P3T"),
    ],
)
def test_emergency_repair_by_difficulty(count, state, pool):
    battle = damaged(marked={"engine": count}, hull_damage=3, **state)
    turn(battle, "repair", f"2M1A v {pool} = 2S")
    assert (sheet(battle)["system_damage"], sheet(battle)["hull_damage"]) == (count - 1, 3)


@pytest.mark.parametrize(("boons", "left"), [(1, {"helm": 1}), (2, {}), (4, {})])
def test_boons_beyond_the_first_repair_adjacent_systems(boons, left):
    battle = damaged(marked={"engine": 1, "helm": 1, "mount_0": 1})
    turn(battle, "repair system_engine", f"2M1A v 1T = 1S {boons}Bo")
    assert marks(battle) == left | {"mount_0": 1}


def test_automatic_damage_control_mends_one_point_a_turn():
    battle = damaged(ship(fittings=["automatic_repair"]), grid=2, marked={"engine": 1, "helm": 2})
    assert (sheet(battle)["system_damage"], marks(battle)) == (4, {"engine": 1, "helm": 1})
    turn(battle, "repair system_grid", "2M1A v 1T = 1S")
    assert sheet(battle)["system_damage"] == 3


@pytest.mark.parametrize(
    ("critical", "pool"), [("coolant_mist", "1P"), ("holed_deck", "1P1T"), ("peeled_belt", "1P2T")]
)
def test_a_critical_hit_is_repaired_by_severity(critical, pool):
    battle = damaged(critical_count=1, criticals={critical: 1})
    turn(battle, "repair_critical", f"2M1A v {pool} = 1S")
    assert sheet(battle)["critical_count"] == 0
    deadly = damaged(critical_count=1, criticals={"blackout": 1})
    assert "repair_critical" not in offered(deadly, "engineering")


def test_boost_weapons_adds_damage_to_one_attack_once():
    battle = duel(ship(gun(), gun()))
    turn(battle, "boost_weapons system_mount_1 draw_from_engine fire fire", *[PASSED] * 3)
    assert (both(battle, "hull_damage"), sheet(battle)["heat"]) == ((0, 4 + 6), 2 + 2)
    idle(battle)
    assert "boost_weapons" not in offered(battle, "engineering")


def test_the_donor_system_takes_a_bane_die():
    battle = duel()
    turn(battle, "boost_weapons draw_from_sensors scan", PASSED, "2M1A v 2T 1-d = 1S")
    assert sheet(battle, "blue_0")["scanned"]


def test_boost_shields():
    battle = duel(ship(kinetic_screen="light"))
    turn(battle, "boost_screens draw_from_engine", PASSED)
    turn(battle, "fire", PASSED)
    assert both(battle, "hull_damage") == (2, 0)
    battle = duel(ship(point_defense_suite="light"), ship(gun(salvo=3, interceptable="missile")))
    turn(battle, "boost_point_defense draw_from_engine", PASSED)
    turn(battle, "fire use_suite", *[PASSED] * 3, "3A v 2T = 3S")
    assert both(battle, "hull_damage") == (4, 0)


def test_boost_drives_gives_an_extra_move():
    battle = duel(gap=4)
    turn(battle, "advance_1 boost_drives draw_from_sensors advance_1", PASSED)
    assert gap(battle) == 2


def test_boost_drives_moves_a_pilot_who_has_only_turned():
    battle = duel(gap=4)
    turn(battle, "change_facing_port boost_drives draw_from_sensors advance_1", PASSED)
    assert gap(battle) == 3


def test_boost_sensors_eases_one_check():
    battle = duel()
    turn(battle, "boost_sensors draw_from_engine scan", PASSED, "2M1A v 1T = 1S")
    assert sheet(battle, "blue_0")["scanned"]


@pytest.mark.parametrize("result", ["0S", "1S 3Ba"])
def test_a_failed_draw_still_makes_heat(result):
    battle = duel()
    turn(battle, "boost_weapons draw_from_engine fire", f"2M1A v 2T = {result}", PASSED)
    assert (both(battle, "hull_damage"), sheet(battle)["heat"]) == ((0, 4), 3)


def test_a_surge():
    battle = damaged(**CRITICAL)
    turn(battle, "boost_sensors draw_from_engine", "2M1A v 1P1T = 0S Cal")
    assert (marks(battle), sheet(battle)["heat"]) == ({"sensors": 1}, 5)


def test_a_rerouted_system_works_with_a_bane_die():
    battle = damaged(marked={"mount_0": 2})
    turn(battle, "reroute", "2M1A v 3T = 1S")
    idle(battle)
    turn(battle, "fire", "2M1A v 3T 1-d = 1S")
    assert (both(battle, "hull_damage"), marks(battle)) == ((0, 4), {"mount_0": 2})


def test_rerouted_ecm_jams_with_a_bane_die():
    battle = damaged(ship(ecm="basic"), marked={"ecm": 2}, rerouted=["ecm"])
    assert "jams" in kinds(turn(battle, "jam function_comms", "2M1A v 2P1T 1-d = 1S"))


def test_reroute_spends():
    battle = damaged(marked={"engine": 1})
    turn(battle, "reroute", "2M1A v 3T = 1S 2Ba")
    assert marks(battle) == {"engine": 1, "helm": 1}
    battle = damaged(marked={"engine": 1}, **CRITICAL)
    turn(battle, "reroute", "2M1A v 1P2T = 0S Cal")
    assert marks(battle) == {"engine": 2}


def test_a_cascade_can_be_held_for_a_round():
    battle = damaged(hazards={"cascade": "active"})
    turn(battle, "hold_cascade", "2M1A v 3T = 1S")
    idle(battle)
    assert marks(battle) == {}
    idle(battle, 2)
    assert marks(battle) == {"engine": 1}


def test_power_limits_the_guns_unless_it_is_found():
    hungry = ship(gun(power=2), gun(power=2), power=2)
    assert offered(duel(hungry), "mount_1", "fire") == set()
    battle = duel(hungry)
    turn(battle, "overload fire fire", PASSED, PASSED)
    assert (both(battle, "hull_damage"), sheet(battle)["heat"]) == ((0, 8), 3 + 2)
    battle = duel(hungry)
    turn(battle, "reroute_power system_mount_1 fire fire", "2M1A v 3T = 1S", PASSED, PASSED)
    assert both(battle, "hull_damage") == (0, 8)


def test_shutting_a_system_down_is_free():
    battle = duel(ship(kinetic_screen="light", ecm="basic", power=2))
    turn(battle, "fire")
    assert legal(battle) == {"system_kinetic_screen", "system_ecm"}
    turn(battle, "system_kinetic_screen", PASSED)
    turn(battle, "fire", PASSED)
    assert both(battle, "hull_damage") == (4, 4)


@pytest.mark.parametrize(("spread", "pool"), [("active", "2T"), ("raging", "3T")])
def test_damage_control_stops_an_effect(spread, pool):
    battle = damaged(hazards={"fire": spread})
    turn(battle, "damage_control", f"2M1A v {pool} = 1S")
    idle(battle)
    assert (sheet(battle)["hazards"]["fire"], sheet(battle)["hull_damage"]) == ("none", 0)


def test_damage_control_spends():
    battle = damaged(hazards={"fire": "active", "cascade": "active"})
    turn(battle, "damage_control hazard_fire", "2M1A v 2T = 1S 2Bo")
    assert set(sheet(battle)["hazards"].values()) == {"none"}
    battle = damaged(hazards={"fire": "active"})
    turn(battle, "damage_control", "2M1A v 2T = 1S 3Ba")
    idle(battle, 5)
    assert sheet(battle)["hull_damage"] == 2


@pytest.mark.parametrize(("result", "heat"), [("0S 1Bo", 6), ("3S", 5), ("1S 2Bo", 3)])
def test_manage_heat(result, heat):
    battle = damaged(heat=6)
    turn(battle, "manage_heat", f"2M1A v 2T = {result}")
    assert sheet(battle)["heat"] == heat


def test_vent_heat():
    battle = damaged(ship(dissipation=3), heat=7)
    assert "heat" in kinds(turn(battle, "vent_heat"))
    assert sheet(battle)["heat"] == 4


@pytest.mark.parametrize(("roll", "heat"), [(PASSED, 0), (FAILED, 3)])
def test_reroute_cooling(roll, heat):
    battle = duel(ship(gun(heat=3)))
    turn(battle, "reroute_cooling fire", roll, PASSED)
    assert sheet(battle)["heat"] == heat


def test_a_cooled_weapon_makes_no_heat_for_banes():
    battle = duel()
    turn(battle, "reroute_cooling fire", PASSED, "2M1A v 2T = 1S 2Ba")
    assert (sheet(battle)["heat"], sheet(battle)["aim_spoiled"]) == (0, True)


@pytest.mark.parametrize(("shots", "heat"), [(0, 0), (1, 1)])
def test_cooling_serves_the_next_use_even_in_point_defense(shots, heat):
    battle = duel(ship(gun(point_defense=1)), ship(gun(interceptable="missile")))
    turn(battle, "reroute_cooling" + " fire" * shots, PASSED, *[FAILED] * shots)
    turn(battle, "fire system_mount_0", PASSED, PASSED)
    assert sheet(battle)["heat"] == heat
