"""Scans, locks, jamming, ghosts and hiding, and what each side may know."""

import numpy as np
import pytest

from tests.drifters.bridge import (
    EXTRA_LONG,
    LOCKED,
    LONG,
    MEDIUM,
    PASSED,
    at,
    both,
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
from tests.support import kinds, seen

OPPOSED = "2M1A v 2P1T = 1S"
JAMMER = ship(ecm="basic")
GUIDED = gun(tags=["lock_on", "tracking"], interceptable="missile")
HIDING = {"hidden": "blue"}


@pytest.mark.parametrize(("band", "trials"), list(enumerate([2, 2, 2, 3, 4, 4])))
def test_an_active_scan_by_range(band, trials):
    battle = duel(gap=band)
    turn(battle, "scan", f"2M1A v {trials}T = 1S")
    assert seen(battle, "own.scanned", "blue_0") == 1


def test_a_faint_signature_hinders_a_scan():
    battle = position(at(0), at(2, drifting=True, running_cold=True))
    turn(battle, "scan", "2M1A v 2T 1-d = 1S")
    assert sheet(battle, "blue_0")["scanned"]


def test_an_enemys_condition_is_absent_until_it_is_scanned():
    def enemy(**state):
        return position(at(0), at(2, ship(gun(ammo=2)), system_damage=2, **state))

    worn = {"heat": 5, "marks": {"helm": 2}, "mounts": [{"ammo": 0}]}
    battle = enemy(critical_count=1, criticals={"deck_lurch": 1}, **worn)
    assert np.array_equal(battle.observation(), enemy().observation())
    turn(battle, "scan", PASSED)
    fields = ("heat", "marks", "empty_mounts", "criticals")
    assert [seen(battle, f"nearest.{field}", "red_0") for field in fields] == [0.5, 2, 1, 1]


def test_narration_keeps_the_same_secrets():
    battle = duel()
    turn(battle, "fire", PASSED)
    assert "heat" in kinds(battle.events("red"))
    assert "heat" not in kinds(battle.events("blue"))


def test_a_hidden_ship_is_absent_and_cannot_be_fired_on():
    near, far = (position(at(0), at(place), terms=HIDING) for place in (1, 4))
    assert np.array_equal(near.observation(), far.observation())
    assert offered(near, "mount_0") == set()
    idle(near)
    assert "revealed" in kinds(turn(near, "fire", "2M1A v 1T = 0S"))
    assert "fire" in offered(near, "mount_0")


@pytest.mark.parametrize(("order", "boons"), [("listen", 0), ("scan", 1)])
def test_detection_is_opposed_and_a_scan_adds_a_boon_die(order, boons):
    battle = duel(terms=HIDING)
    turn(battle, order, f"2M1A {boons}+d v 2P1T = 1S")
    assert not sheet(battle, "blue_0")["hidden"]


@pytest.mark.parametrize(
    ("orders", "rolls", "boons", "banes"),
    [
        ("scan", [PASSED], 0, 0),  # its round has ended
        ("vent_heat", [], 2, 0),
        ("jam function_comms", ["2M1A v 2P1T = 0S"], 1, 0),
        ("silence", [], 0, 1),
        ("cut_thrust", [], 0, 1),
    ],
)
def test_signature(orders, rolls, boons, banes):
    battle = position(at(0), at(2, JAMMER | {"dissipation": 1}, heat=5), terms=HIDING)
    idle(battle)
    turn(battle, orders, *rolls)
    turn(battle, "listen", f"2M1A {boons}+d v 2P1T {banes}-d = 0S")
    assert sheet(battle, "blue_0")["hidden"]


def test_scanning_gives_a_hidden_ship_away_in_that_round():
    battle = duel(terms={"hidden": "red"})
    turn(battle, "scan", PASSED)
    assert "revealed" in kinds(turn(battle, "listen", "2M1A 1+d v 2P1T = 1S"))


def test_point_defense_gives_a_hidden_ship_away():
    escort = at(2, ship(gun(point_defense=1)), hidden=True)
    battle = position(at(0, ship(GUIDED)), [at(2), escort])
    assert "revealed" in kinds(turn(battle, "fire system_mount_0", PASSED, PASSED))


def test_electronic_silence_is_quick_and_bars_emissions():
    battle = duel(JAMMER, terms={"hidden": "red"})
    assert {"scan", "jam", "target_lock", "ghost"} <= offered(battle, "sensors")
    assert offered(battle, "sensors", "silence") == set()


def test_target_lock_adds_a_die_to_each_gunners_attack():
    battle = duel(ship(gun(), gun()))
    turn(battle, "target_lock fire fire", PASSED, *["2M1A 1+d v 2T = 1S"] * 2)
    idle(battle)
    turn(battle, "fire", PASSED)
    assert both(battle, "hull_damage") == (0, 12)


def test_target_lock_is_hard_against_recent_evasion():
    battle = duel()
    turn(battle, "evade", PASSED)
    for trials in (3, 3, 2):
        assert "locks" in kinds(turn(battle, "target_lock", f"2M1A v {trials}T = 1S"))
        idle(battle)


@pytest.mark.parametrize(
    ("ecm", "band", "possible"),
    [
        ("none", MEDIUM, False),
        ("basic", MEDIUM, True),
        ("basic", LONG, False),
        ("military_suite", LONG, True),
        ("military_suite", EXTRA_LONG, False),
    ],
)
def test_jamming_needs_ecm_and_range(ecm, band, possible):
    assert ("jam" in offered(duel(ship(ecm=ecm), gap=band), "sensors")) == possible


def test_jammed_targeting_lasts_through_the_targets_next_turn():
    battle = position(at(0, JAMMER), at(2, ship(GUIDED, gun()), mounts=LOCKED))
    turn(battle, "jam function_targeting", OPPOSED)
    assert "target_lock" not in offered(battle, "sensors")
    assert offered(battle, "mount_0") == set()
    turn(battle, "fire", "2M1A v 2T 1-d = 0S")
    idle(battle)
    turn(battle, "mount_1:fire", PASSED)


def test_jammed_sensors_comms_and_navigation():
    def jammed(function, blue):
        battle = position(at(0, JAMMER | {"ecm": "military_suite"}), blue)
        target = " against_enemy_0" * isinstance(blue, list)
        turn(battle, f"jam{target} function_{function}", OPPOSED)
        return battle

    turn(jammed("sensors", at(2)), "scan", "2M1A v 3T = 0S")
    turn(jammed("navigation", at(3)), "disengage", "2M1A v 2T 1-d = 0S")
    battle = jammed("comms", [at(2), at(2)])
    battle.apply("this_ship")
    assert "relay" not in offered(battle, "sensors")
    assert "coordinate_fire" not in offered(battle, "mount_0")


def test_an_empty_station_is_jammed_unopposed_and_feedback_hurts():
    battle = duel(JAMMER, ship(crew=["helm"]))
    assert "jams" in kinds(turn(battle, "jam function_comms", "2M1A v 2T = 1S 3Ba"))
    assert marks(battle) == {"ecm": 1}


def test_counter_jam_ends_a_jam_and_can_locate_the_jammer():
    battle = duel(JAMMER)
    turn(battle, "jam function_sensors", OPPOSED)
    assert "unjams" in kinds(turn(battle, "counter_jam", "2M1A v 2P1T = 1S 2Bo"))
    idle(battle)
    turn(battle, "target_lock", "2M1A v 1T = 1S")


@pytest.mark.parametrize(
    ("ecm", "ordnance", "trials"),
    [
        ("basic", "missile", 3),
        ("signal_scrambler", "missile", 2),
        ("military_suite", "missile", 2),
        ("military_suite", "torpedo", 3),
    ],
)
def test_break_lock(ecm, ordnance, trials):
    launcher = at(2, ship(GUIDED | {"interceptable": ordnance}), mounts=LOCKED)
    battle = position(at(0, ship(ecm=ecm)), launcher)
    turn(battle, "break_lock", f"2M1A v {trials}T = 1S")
    assert battle.state.ships[1].mounts[0].locked_on == -1


def test_ordnance_that_loses_its_lock_waits_and_must_reacquire():
    battle = duel(ship(GUIDED))
    turn(battle, "fire", "2M1A v 2T = 0S")
    idle(battle, 2)
    turn(battle, "break_lock", "2M1A v 3T = 1S")
    idle(battle)
    turn(battle, "", PASSED, PASSED)
    assert both(battle, "hull_damage") == (0, 3)


def test_ordnance_cannot_lose_its_lock_twice():
    battle = duel(ship(GUIDED), JAMMER)
    turn(battle, "target_lock fire", PASSED, "2M1A 1+d v 2T 1-d = 0S")
    turn(battle, "break_lock", "2M1A v 3T = 1S")
    idle(battle)
    reacquired = "2M1A v 2T 1-d = 1S", "2M1A 1+d v 2T 1-d = 1S"
    turn(battle, "jam function_targeting", OPPOSED, *reacquired)
    assert both(battle, "hull_damage") == (0, 3)


def test_relay_contact_removes_one_bane_die():
    battle = position([at(0), at(0, ship(gun(), gun()))], at(2, ship(deflection=2)))
    turn(battle, "this_ship relay", PASSED)
    turn(battle, "fire fire", "2M1A v 2T 1-d = 1S", "2M1A v 2T 2-d = 1S")
    assert sheet(battle, "blue_0")["hull_damage"] == 8


def test_a_relayed_contact_serves_a_gunners_lock():
    battle = position(at(0, ship(GUIDED), relayed=True), at(2, JAMMER))
    turn(battle, "fire", PASSED, "2M1A v 2T 1-d = 1S")
    assert both(battle, "hull_damage") == (0, 4)


def test_a_ghost_hinders_attacks_until_it_is_scanned():
    battle = duel()
    turn(battle, "ghost", "2M1A v 3T = 1S")
    turn(battle, "target_lock fire", *["2M1A v 2T 1-d = 0S"] * 2)
    idle(battle)
    turn(battle, "scan", PASSED)
    assert not sheet(battle)["ghost"]


def test_a_ghost_draws_power():
    battle = position(at(0, ship(power=1), ghost=True), at(2))
    assert "shuts_down" in kinds(turn(battle, "fire", PASSED))
    assert not sheet(battle)["ghost"]


def test_a_drone_is_idle_while_its_link_is_jammed():
    def after(jammed):
        carrier = at(0, ship(bays=[{}]), jammed_by=jammed)
        drone = at(0, ship(fittings=["remote_control"]), carrier="red_0", stowed=False)
        battle = position([carrier, drone], at(2))
        battle.apply("choose_ally_0")
        return battle

    assert (after({}).ship, after({"comms": "blue_0"}).ship) == ("red_1", "red_0")
