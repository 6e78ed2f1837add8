"""Range, facing, arcs, the Helm's Maneuvers and Actions, drift, descent and ramming."""

import pytest

from tests.drifters.bridge import (
    ENGAGED,
    EXTRA_LONG,
    EXTREME,
    LONG,
    MEDIUM,
    PASSED,
    SHORT,
    arc,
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
from tests.support import kinds, legal, seen

FACINGS = {"fore", "starboard", "aft", "port"}
LANDING = {"goal": "landing"}


@pytest.mark.parametrize(("speed", "bands"), [(0, 0), (1, 1), (3, 1), (4, 2), (6, 2), (7, 3)])
def test_speed_sets_the_bands_of_a_move(speed, bands):
    moves = {order for order in legal(duel(ship(speed=speed), gap=5)) if "advance" in order}
    assert moves == {f"advance_{count}" for count in range(1, bands + 1)}


def test_moves_stop_at_engaged_and_extreme():
    assert "advance_2" not in legal(duel(ship(speed=6), gap=SHORT))
    assert "break_1" not in legal(duel(gap=EXTREME))


def test_break_turns_the_ship_away():
    battle = duel()
    turn(battle, "break_1")
    assert (gap(battle), arc(battle), arc(battle, 1, 0)) == (LONG, "aft", "fore")


def test_a_move_changes_the_range_to_every_ship():
    battle = position(at(0, ship(speed=6)), [at(1), at(4)])
    turn(battle, "advance_2")
    assert (gap(battle), gap(battle, other="blue_1")) == (SHORT, MEDIUM)
    assert (arc(battle), arc(battle, 1, 0), arc(battle, 0, 2)) == ("aft", "aft", "fore")


def test_change_facing_is_a_quarter_turn():
    battle = duel()
    assert {"change_facing_aft", "change_facing_fore"}.isdisjoint(legal(battle))
    turn(battle, "change_facing_port")
    idle(battle, 2)
    assert arc(battle) == "port"


@pytest.mark.parametrize(
    ("mount", "facings"),
    [
        ("fixed_forward", {"fore"}),
        ("broadside_port", {"port"}),
        ("broadside_starboard", {"starboard"}),
        ("forward", FACINGS - {"aft"}),
        ("aft", {"aft"}),
        *((mount, FACINGS) for mount in ("turret", "dorsal", "ventral")),
    ],
)
def test_a_weapon_fires_only_into_its_arc(mount, facings):
    battles = {side: position(at(0, ship(gun(arc=mount)), side), at(2)) for side in FACINGS}
    assert {side for side in FACINGS if "fire" in offered(battles[side], "mount_0")} == facings


@pytest.mark.parametrize(
    ("mounts", "levels"),
    [
        (["fixed_forward", "dorsal"], {0}),
        (["dorsal"], {0, 1}),
        (["ventral"], {-1, 0}),
        (["turret"], {-1, 0, 1}),
        (["forward"], {0}),
        (["forward", "dorsal"], {0, 1}),
    ],
)
def test_elevation_limits_the_arcs(mounts, levels):
    def can_fire(level):
        attacker = at(0, ship(*(gun(arc=mount) for mount in mounts)))
        battle = position(attacker, at(2, elevation=level), rules={"elevation": True})
        return "fire" in offered(battle, "mount_0")

    assert set(filter(can_fire, (-1, 0, 1))) == levels


def test_shift_elevation_is_optional_and_one_step():
    assert "climb" not in legal(duel())
    battle = duel(rules={"elevation": True})
    assert "climb" not in offered(battle, "helm", "climb")
    turn(battle, "dive")
    assert sheet(battle)["pose"]["elevation"] == -1


@pytest.mark.parametrize(("handling", "pool"), [(2, "2M1A 2+d v 2T"), (-2, "2M1A v 2T 2-d")])
def test_handling_adds_dice_to_pilot_checks(handling, pool):
    battle = duel(ship(handling=handling))
    turn(battle, "hard_turn bring_aft", f"{pool} = 1S")
    assert arc(battle) == "aft"


def test_a_hard_turn_can_fail_or_strain_the_drive():
    battle = duel()
    turn(battle, "hard_turn bring_aft", "2M1A v 2T = 0S 2Ba")
    assert (arc(battle), sheet(battle)["heat"]) == ("fore", 1)


def test_a_hidden_facing_is_attacked_as_the_old_one_for_that_round():
    plated = ship(deflection=2)
    battle = duel(plated)
    turn(battle, "hard_turn bring_aft spend_conceal", "2M1A v 2T = 1S 2Bo")
    assert (arc(battle), seen(battle, "nearest.facing.fore", "blue_0")) == ("aft", 1)
    turn(battle, "fire", "2M1A v 2T 2-d = 0S")

    battle = duel(blue=plated)
    idle(battle)
    turn(battle, "hard_turn bring_aft spend_conceal", "2M1A v 2T = 1S 2Bo")
    turn(battle, "fire", PASSED)
    assert both(battle, "hull_damage") == (0, 4)


def test_evading_hinders_both_sides_until_the_next_turn():
    battle = duel()
    turn(battle, "evade fire", PASSED, "2M1A v 2T 1-d = 1S")
    turn(battle, "fire", "2M1A v 2T 1-d = 1S")
    turn(battle, "fire", PASSED)
    turn(battle, "fire", PASSED)
    assert both(battle, "hull_damage") == (8, 8)


@pytest.mark.parametrize(("way", "band"), [("closer", SHORT), ("farther", LONG)])
def test_a_failed_evasion_slides_where_the_enemy_chooses(way, band):
    battle = duel()
    turn(battle, "evade", "2M1A v 2T = 0S")
    assert (battle.side, sheet(battle)["stance"]["evasion"]) == ("blue", 1)
    battle.apply(way)
    assert gap(battle) == band


def test_evasion_spends():
    battle = duel()
    turn(battle, "evade spend_hinder spend_turn_starboard", "2M1A v 2T = 1S 4Bo")
    assert arc(battle) == "port"
    turn(battle, "fire", "2M1A v 2T 2-d = 0S")
    turn(battle, "evade", "2M1A v 2T = 1S 2Ba")
    assert sheet(battle)["heat"] == 2
    battle = position(at(0, heat=10), at(2))
    turn(battle, "evade spend_lose_control", "2M1A v 1P1T 1-d = 1S Cal")
    assert sheet(battle)["drifting"]


def test_take_position():
    battle = duel()
    turn(battle, "take_position bring_port", PASSED)
    turn(battle, "take_position flank_aft", PASSED)
    assert (arc(battle), arc(battle, 1, 0)) == ("aft", "fore")
    turn(battle, "take_position deny_fore", PASSED)
    assert "fire" not in offered(battle, "mount_0")
    assert "fire" in offered(battle, "mount_0", "change_facing_port")
    assert seen(battle, "own.broadside.fore") == 0 < seen(battle, "own.broadside.port")


def test_a_tactic_turns_out_of_a_denied_arc():
    battle = duel(blue=ship(speed=0))
    turn(battle, "take_position deny_fore", PASSED)
    assert battle.describe(battle.scripted_action()).startswith("Turn to put")


@pytest.mark.parametrize(("speed", "banes"), [(4, 1), (6, 2)])
def test_missing_a_position_against_a_faster_ship(speed, banes):
    battle = duel(blue=ship(speed=speed))
    turn(battle, "take_position flank_aft slew_starboard", f"2M1A v 2T {banes}-d = 0S")
    assert (arc(battle), arc(battle, 1, 0), gap(battle)) == ("port", "fore", MEDIUM)


@pytest.mark.parametrize(
    ("fittings", "net", "speed"),
    [([], 1, 4), ([], 0, 3), (["restricted_engine"], 1, 5), (["military_engine"], 1, 5)],
)
def test_overburn(fittings, net, speed):
    battle = duel(ship(fittings=fittings), gap=EXTREME)
    turn(battle, "overburn advance_2", f"2M1A v 2T = {net}S")
    assert (seen(battle, "own.speed", "red_0"), sheet(battle)["heat"]) == (speed, 2)
    assert gap(battle) == (LONG if net else EXTRA_LONG)
    idle(battle)
    assert seen(battle, "own.speed", "red_0") == 3


def test_a_sustained_overburn_risks_the_engine():
    battle = duel(ship(dissipation=2))
    for rolls in ([PASSED], [PASSED], [PASSED, PASSED], ["2M1A v 2T = 0S", PASSED]):
        assert marks(battle) == {}
        turn(battle, "overburn", *rolls)
        idle(battle)
    assert marks(battle) == {"engine": 1}


def test_overburn_spends():
    battle = duel(gap=EXTREME)
    turn(battle, "overburn advance_2", "2M1A v 2T = 1S 3Bo")
    turn(battle, "advance_1")
    assert gap(battle) == MEDIUM
    battle = position(at(0, heat=10), at(2))
    turn(battle, "overburn", "2M1A v 1P1T 1-d = 1S Cal")
    assert marks(battle) == {"engine": 1}


def test_combat_thrusters_defend_while_overburning():
    battle = duel(ship(fittings=["combat_thrusters"]))
    turn(battle, "overburn", PASSED)
    assert "misses" in kinds(turn(battle, "fire", "2M1A v 2T 1-d = 0S"))


@pytest.mark.parametrize(
    ("mount", "facing"),
    [("fixed_forward", "fore"), ("broadside_port", "port"), ("broadside_starboard", "starboard")],
)
def test_the_pilot_fires_a_fixed_weapon(mount, facing):
    pilot = {"post": "helm", "agility": 4, "gunnery": 1}
    assert "fire_fixed" not in legal(duel(ship(crew=[pilot])))
    battle = position(at(0, ship(gun(arc=mount), crew=[pilot]), facing), at(2))
    turn(battle, "fire_fixed", "1M3A v 2T = 1S")
    assert both(battle, "hull_damage") == (0, 4)


def test_drift_bars_moves_and_carries_the_ship_on():
    battle = position(at(0, drifting=True, heading=-1), at(2))
    assert legal(battle) == {"pass", "evade", "regain_control"}
    turn(battle, "regain_control fire", "2M1A v 3T = 0S", PASSED)
    idle(battle)
    assert gap(battle) == LONG
    turn(battle, "regain_control", "2M1A v 3T = 1S")
    idle(battle)
    assert (gap(battle), sheet(battle)["drifting"]) == (LONG, False)


def test_a_drifting_ship_cannot_turn_as_it_evades():
    battle = position(at(0, ship(gun(arc="broadside_port")), drifting=True), at(3))
    assert "fire" not in offered(battle, "mount_0", "evade")
    turn(battle, "evade", "2M1A v 3T = 1S 1Bo")
    assert (battle.ship, battle.decision) == ("blue_0", "order")


@pytest.mark.parametrize(("net", "damage"), [(1, (0, 0)), (0, (6, 5))])
def test_a_drifting_ship_collides_unless_its_pilot_passes(net, damage):
    battle = position(at(0, ship(armor=1), drifting=True), at(1, ship(armor=2)))
    idle(battle)
    turn(battle, "", f"2M1A v 3T = {net}S")
    assert (both(battle, "hull_damage"), sheet(battle, "blue_0")["drifting"]) == (damage, not net)


def test_a_planetary_approach_lands_in_three_checks():
    battle = duel(terms=LANDING)
    for _ in range(2):
        turn(battle, "approach", PASSED)
        turn(battle, "fire", PASSED)
    turn(battle, "approach", PASSED)
    assert (battle.ending, battle.reward("red"), sheet(battle)["hull_damage"]) == ("landed", 1, 8)


def test_an_uncontrolled_descent_ends_in_a_crash():
    battle = position(at(0, ship(armor=3), heat=10), at(2), terms=LANDING)
    turn(battle, "approach", "2M1A v 1P1T 1-d = 1S Cal")
    idle(battle, 2)
    assert (sheet(battle)["altitude"], gap(battle)) == (1, MEDIUM)
    assert "crashes" in kinds(turn(battle, "", 1))
    assert (sheet(battle)["hull_damage"], sheet(battle)["critical_count"]) == (2 * 4 + 3, 1)


@pytest.mark.parametrize(
    ("rammer", "target", "damage"),
    [
        ({"armor": 5}, {"armor": 2}, (2, 5)),
        ({}, {"armor": 9}, (1, 0)),
        ({"ram": 10}, {"armor": 2}, (2, 11)),
        ({}, {"fittings": ["crown_meridian_hull"]}, (3, 6)),
        ({}, {"fittings": ["gravitic_field"]}, (2, 5)),
    ],
)
def test_ram_damage(rammer, target, damage):
    assert "ram" not in legal(duel(gap=SHORT))
    battle = duel(ship(**rammer), ship(**target), ENGAGED)
    turn(battle, "ram", "2M1A v 2P1T = 3S")
    assert both(battle, "hull_damage") == damage


def test_scale_applies_to_a_ram_and_a_miss_harms_nobody():
    battle = duel(blue=ship(scale=1), gap=ENGAGED)
    turn(battle, "ram", "2M1A v 2P1T 3-d = 0S")
    assert both(battle, "hull_damage") == (0, 0)


@pytest.mark.parametrize(
    "target",
    [at(0, held_by="red_0"), at(0, ship(crew=["mount_0"])), at(0, system_damage=12)],
    ids=["held", "unpiloted", "out of control"],
)
def test_a_helpless_ship_is_rammed_unopposed(target):
    battle = position(at(0), target)
    turn(battle, "ram", PASSED, *[1] * ("system_damage" in target))
    assert both(battle, "hull_damage") == (3, 7)


def test_ram_spends():
    battle = duel(gap=ENGAGED)
    turn(battle, "ram", "2M1A v 2P1T = 1S 3Bo", 1)
    assert both(battle, "critical_count") == (0, 1)
    battle = duel(gap=ENGAGED)
    turn(battle, "ram", "2M1A v 2P1T = 1S 3Ba")
    assert both(battle, "hull_damage") == (7, 7)


def test_rammed_ships_lock_together_until_one_pulls_free():
    battle = duel(gap=ENGAGED)
    turn(battle, "ram spend_lose_control", "2M1A v 2P1T = 1S Cal")
    assert "break_1" not in legal(battle)
    assert "leave_station" in legal(battle)
    turn(battle, "pull_free", "2M1A v 3T = 1S")
    assert "break_1" in legal(battle)


def test_suppressing_fire_can_deny_pulling_free():
    locked = at(0, docked_with="blue_0", fitted_collar=True, entangled=True)
    battle = position(locked, at(0, docked_with="red_0", entangled=True))
    turn(battle, "suppress forbid_pull_free", PASSED, "2M1A v 2T = 0S")
    assert "pull_free" not in legal(battle)
    assert "overburn" in legal(battle)


def test_evading_does_not_hinder_a_ram():
    battle = duel(gap=ENGAGED)
    turn(battle, "evade", PASSED)
    turn(battle, "ram", "2M1A v 2P1T = 1S")
    assert both(battle, "hull_damage") == (7, 3)
