"""Attacks: their pools, spends and tags, guided weapons, and the other Gunnery Actions."""

import pytest

from tests.drifters.bridge import (
    BANDS,
    CRITICAL,
    EXTRA_LONG,
    LOCKED,
    LONG,
    MEDIUM,
    SHORT,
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
from tests.support import kinds, legal

HIT, MISS = "2M1A v 2T = 1S", "2M1A v 2T = 0S"
GUIDED = gun(type="ordnance", tags=["lock_on", "tracking"], interceptable="missile")


def dealt(battle, key="blue_0"):
    return sheet(battle, key)["hull_damage"]


def weapon(battle, key="red_0"):
    return battle.state.ships[list(battle.ships).index(key)].mounts[0]


@pytest.mark.parametrize(
    ("figures", "bands"),
    [({"max_range": "medium"}, {0, 1, 2}), ({"min_range": "long"}, {3, 4, 5})],
)
def test_a_weapon_reaches_its_listed_bands(figures, bands):
    battles = [duel(ship(gun(**figures)), gap=band) for band in BANDS]
    assert {band for band in BANDS if "fire" in offered(battles[band], "mount_0")} == bands


@pytest.mark.parametrize(
    ("band", "dice"), list(enumerate(["1T", "1T", "2T", "3T", "4T", "4T 1-d"]))
)
def test_difficulty_by_range(band, dice):
    battle = duel(gap=band)
    turn(battle, "fire", f"2M1A v {dice} = 1S")
    assert dealt(battle) == 4


@pytest.mark.parametrize(("facing", "banes"), [("fore", 2), ("port", 2), ("aft", 1)])
def test_deflection_by_facing(facing, banes):
    battle = position(at(0), at(2, ship(deflection=2, aft_deflection=1), facing))
    turn(battle, "fire", f"2M1A v 2T {banes}-d = 1S")
    assert dealt(battle) == 4


@pytest.mark.parametrize(
    ("mount", "scale", "banes"),
    [
        (gun(), 3, 3),
        (gun(), 2, 3 + 2),
        (gun(), 1, 3 + 3),
        (gun(point_defense=1), 1, 3 + 1),
        (gun(tags=["anti_fighter"]), 1, 3 + 1),
        (gun(), 5, 3),
        (gun(), 6, 3 - 2),
        (gun(), 9, 0),
    ],
)
def test_scale(mount, scale, banes):
    battle = duel(ship(mount), ship(scale=scale, deflection=3))
    turn(battle, "fire", f"2M1A v 2T {banes}-d = 1S")
    assert dealt(battle) == 4


@pytest.mark.parametrize(
    ("mount", "handling", "pool"),
    [
        ("fixed_forward", 1, "2M1A 1+d v 2T"),
        ("fixed_forward", -2, "2M1A v 2T 2-d"),
        ("broadside_port", 1, "2M1A 1+d v 2T"),
        ("broadside_starboard", -1, "2M1A v 2T 1-d"),
        ("forward", -2, "2M1A v 2T"),
        ("turret", -2, "2M1A v 2T"),
    ],
)
def test_handling_tells_on_fixed_weapons(mount, handling, pool):
    facing = mount.removeprefix("broadside_") if "broadside" in mount else "fore"
    battle = position(at(0, ship(gun(arc=mount), handling=handling), facing), at(2))
    turn(battle, "fire", f"{pool} = 1S")
    assert dealt(battle) == 4


@pytest.mark.parametrize(
    ("tags", "fittings", "boons"),
    [
        (["accurate"], [], 1),
        (["advanced"], [], 1),
        ([], ["fire_control"], 1),
        (["accurate", "advanced"], ["fire_control"], 2),
    ],
)
def test_the_boon_limit_spares_only_talents(tags, fittings, boons):
    gunner = {"post": "mount_0", "grade": "regular", "talents": ["fire_control"]}
    battle = duel(ship(gun(tags=tags), crew=[gunner], fittings=fittings))
    turn(battle, "fire", f"2M1A {boons + 1}+d v 2T = 1S")
    idle(battle)
    turn(battle, "fire", f"2M1A {boons}+d v 2T = 1S")
    assert dealt(battle) == 8


@pytest.mark.parametrize(("guns", "linked"), [(1, 0), (2, 1), (3, 2), (4, 2), (5, 3), (8, 3)])
def test_a_battery_is_linked_by_its_size(guns, linked):
    ace = {"post": "mount_0", "agility": 6, "gunnery": 6}
    battle = duel(ship(gun(guns=guns, crit=0, pierce=0), crew=[ace]), ship(kinetic_screen="light"))
    turn(battle, "fire" + " spend_extra_hit" * linked, "6M v 2T = 1S 8Bo")
    assert (battle.ship, dealt(battle), sheet(battle)["heat"]) == (
        "blue_0",
        3 * (1 + linked),
        1 + linked,
    )


@pytest.mark.parametrize(
    ("power", "state"), [(2, {}), (10, {"system_damage": 1, "marks": {"mount_0": 1}})]
)
def test_a_battery_shrinks_for_lack_of_power_or_guns(power, state):
    battle = position(at(0, ship(gun(guns=3, crit=0), power=power), **state), at(2))
    turn(battle, "fire spend_extra_hit", "2M1A v 2T = 1S 4Bo")
    assert (battle.ship, dealt(battle)) == ("blue_0", 8)
    assert sheet(battle)["this_round"]["gun_load"] == 2


def test_a_boon_sets_up_the_next_attack():
    battle = duel(ship(gun(), gun(), gun()))
    turn(battle, "fire fire fire", "2M1A v 2T = 0S 1Bo", "2M1A 1+d v 2T = 1S", HIT)
    assert dealt(battle) == 8


def test_two_boons_ignore_armor_and_add_no_damage():
    for armor, damage in ((2, 3), (0, 4)):
        battle = duel(blue=ship(armor=armor))
        turn(battle, "fire", "2M1A v 2T = 1S 2Bo")
        assert dealt(battle) == damage


def test_slow_firing_and_the_ways_to_hurry_it():
    def waits(*rolls, orders=""):
        battle, rounds = duel(ship(gun(slow_firing=2))), 0
        turn(battle, "fire", *rolls)
        idle(battle)
        while "fire" not in offered(battle, "mount_0"):
            turn(battle, orders)
            idle(battle)
            rounds += 1
        return rounds

    assert (waits(MISS), waits("2M1A v 2T = 0S 3Bo"), waits(MISS, orders="reload")) == (2, 1, 1)


def test_banes_add_heat_or_spoil_the_next_attack():
    battle = duel()
    turn(battle, "fire spend_heat", "2M1A v 2T = 0S 2Ba")
    assert sheet(battle)["heat"] == 2
    turn(battle, "fire spend_setback", "2M1A v 2T = 0S 2Ba")
    idle(battle)
    turn(battle, "fire", "2M1A v 2T 1-d = 0S")


def test_a_jam_lasts_until_it_is_cleared():
    battle = duel()
    turn(battle, "fire spend_jam", "2M1A v 2T = 1S 3Ba")
    idle(battle)
    assert (dealt(battle), offered(battle, "mount_0")) == (4, {"reload"})
    turn(battle, "reload")
    idle(battle)
    assert "fire" in offered(battle, "mount_0")


@pytest.mark.parametrize(("face", "damage", "ammunition"), [(2, 3, "active"), (3, 0, "none")])
def test_a_calamity_damages_the_weapon_and_tests_a_volatile_one(face, damage, ammunition):
    battle = position(at(0, ship(gun(damage=7, tags=["volatile"]), armor=5), **CRITICAL), at(2))
    turn(battle, "fire spend_breakdown", "2M1A v 1P1T = 0S Cal", face)
    assert (weapon(battle).jammed, marks(battle)) == (True, {"mount_0": 1})
    assert dealt(battle, "red_0") == damage
    assert sheet(battle)["hazards"]["unstable_ammunition"] == ammunition


def test_limited_ammo_runs_out_or_runs_dry():
    battle = duel(ship(gun(ammo=1)))
    turn(battle, "fire", MISS)
    idle(battle)
    assert offered(battle, "mount_0") == set()
    battle = position(at(0, ship(gun(ammo=9)), **CRITICAL), at(2))
    turn(battle, "fire spend_run_dry", "2M1A v 1P1T = 0S Cal")
    assert (weapon(battle).ammo, weapon(battle).jammed) == (0, False)


def test_auto_fire():
    ace = {"post": "mount_0", "agility": 6, "gunnery": 6}
    battle = duel(ship(gun(tags=["auto_fire"], crit=0, heat=3), crew=[ace]))
    turn(battle, "auto_fire fire spend_extra_hit spend_extra_hit", "6M v 2T 1-d = 1S 6Bo")
    assert (battle.ship, dealt(battle), sheet(battle)["heat"]) == ("blue_0", 12, 5)


def test_blast():
    battle = position(at(0, ship(gun(blast=3))), [at(2), at(2, ship(armor=1)), at(3)])
    turn(battle, "fire against_enemy_0 spend_blast", "2M1A v 2T = 1S 2Bo")
    assert [dealt(battle, f"blue_{number}") for number in range(3)] == [4, 2, 0]


def test_scorch():
    battle = duel(ship(gun(tags=["scorch"])))
    turn(battle, "fire", "2M1A v 2T = 1S 2Bo")
    assert both(battle, "heat") == (1, 2)


def test_scatter():
    battle = duel(ship(gun(damage=7, tags=["scatter"])), ship(armor=1))
    turn(battle, "fire spend_extra_hit", "2M1A v 2T = 0S 2Bo")
    assert dealt(battle) == 2


@pytest.mark.parametrize(
    ("tag", "band", "scale", "damage"),
    [
        ("close_range", SHORT, 4, 6),
        ("close_range", MEDIUM, 4, 4),
        ("capital_killer", MEDIUM, 6, 7),
        ("capital_killer", MEDIUM, 5, 4),
    ],
)
def test_tags_that_add_damage(tag, band, scale, damage):
    battle = duel(ship(gun(tags=[tag])), ship(scale=scale), band)
    turn(battle, "fire", f"2M1A v {band}T = 1S")
    assert dealt(battle) == damage


def test_precision_and_disable_mark_a_system():
    battle = duel(ship(gun(tags=["precision"])))
    turn(battle.copy(), "fire", "2M1A v 2T = 2S")
    turn(battle, "fire system_helm", "2M1A v 2T = 3S")
    assert (dealt(battle), marks(battle, "blue_0")) == (6, {"helm": 1})
    battle = duel(ship(gun(tags=["ion", "disable"])))
    turn(battle, "fire system_engine", HIT)
    assert (both(battle, "system_damage"), marks(battle, "blue_0")) == ((0, 4), {"engine": 1})


def test_recoil():
    kicking = ship(gun(tags=["recoil"]))
    turn(duel(kicking), "fire", HIT)
    turn(duel(kicking), "evade fire", HIT, "2M1A v 2T 2-d = 1S")
    battle = position(at(0, kicking, drifting=True), at(2))
    turn(battle, "fire", "2M1A v 2T 1-d = 1S")
    assert dealt(battle) == 4


@pytest.mark.parametrize(("scale", "caught"), [(4, True), (5, False)])
def test_tractors_and_forced_drift_need_a_target_no_larger(scale, caught):
    battle = duel(ship(gun(tags=["tractor"])), ship(scale=scale))
    turn(battle, "fire", "2M1A v 2T = 3S")
    assert (dealt(battle), "break_1" not in legal(battle)) == (0, caught)
    idle(battle, 2)
    assert "break_1" in legal(battle)
    battle = duel(ship(gun(tags=["forced_drift"])), ship(scale=scale))
    turn(battle, "fire" + " spend_forced_drift" * caught, "2M1A v 2T = 1S 2Bo")
    assert both(battle, "drifting") == (False, caught)


def test_overcharge_works_once_and_never_with_a_boost():
    gunner = {"post": "mount_0", "grade": "regular", "talents": ["overcharge"]}
    battle = duel(ship(crew=[gunner, "engineering"]))
    turn(battle, "boost_weapons draw_from_engine overcharge fire", HIT, HIT)
    assert (dealt(battle), sheet(battle)["heat"]) == (6, 2 + 2 + 1)
    idle(battle)
    assert "overcharge" not in offered(battle, "mount_0")


def test_a_gunners_lock_is_automatic_without_ecm():
    battle = duel(ship(GUIDED))
    assert "locks" in kinds(turn(battle, "fire", HIT))
    assert (dealt(battle), weapon(battle).locked_on) == (4, -1)


@pytest.mark.parametrize(("ecm", "banes"), [("basic", 1), ("military_suite", 2)])
def test_ecm_hinders_the_lock_and_the_attack(ecm, banes):
    battle, pool = duel(ship(GUIDED), ship(ecm=ecm)), f"2M1A v 2T {banes}-d"
    assert "order_lost" in kinds(turn(battle.copy(), "fire", f"{pool} = 0S"))
    turn(battle, "fire", f"{pool} = 1S", f"{pool} = 1S")
    assert dealt(battle) == 4


def test_the_operators_lock_serves_guided_weapons():
    battle = duel(ship(GUIDED), ship(ecm="basic"))
    turn(battle, "target_lock fire", HIT, "2M1A 1+d v 2T 1-d = 1S")
    assert dealt(battle) == 4


def test_a_lock_lasts_until_the_band_changes():
    battle = duel(ship(GUIDED | {"max_range": "short"}), ship(ecm="basic"))
    turn(battle, "lock_on", "2M1A v 2T 1-d = 1S")
    idle(battle, 2)
    assert weapon(battle).locked_on == 1
    turn(battle, "break_1")
    assert weapon(battle).locked_on == -1


def test_an_evasion_can_shed_locks():
    battle = position(at(0), at(2, ship(GUIDED), mounts=LOCKED))
    turn(battle, "evade spend_shed_locks", "2M1A v 2T = 1S 3Bo")
    assert weapon(battle, "blue_0").locked_on == -1


@pytest.mark.parametrize(("second", "damage"), [(HIT, 3), (MISS, 0)])
def test_tracking_attacks_once_more_at_the_end_of_the_next_round(second, damage):
    battle = duel(ship(GUIDED))
    turn(battle, "fire", MISS)
    idle(battle, 2)
    turn(battle, "break_1", second)
    idle(battle, 2)
    assert (dealt(battle), sheet(battle)["heat"]) == (damage, 1)


def test_a_salvo_rolls_each_missile():
    battle = duel(ship(GUIDED | {"salvo": 3, "ammo": 4}))
    turn(battle, "fire", HIT, "2M1A v 2T = 2S", HIT)
    assert (dealt(battle), weapon(battle).ammo, sheet(battle)["heat"]) == (13, 1, 1)
    idle(battle)
    turn(battle, "fire", HIT)


def test_each_missile_tracks_with_its_own_pool():
    battle = duel(ship(GUIDED | {"salvo": 4}))
    pools = "2M1A 1+d v 2T", "2M1A v 2T", "2M1A v 2T", "2M1A v 2T 1-d"
    misses = [f"{pool} = 0S" for pool in pools]
    spoiled = *misses[:2], f"{misses[2]} 2Ba", misses[3]
    turn(battle, "target_lock fire spend_setback", HIT, *spoiled)
    idle(battle, 2)
    turn(battle, "", *misses)
    assert [each.ship for each in battle.state.stragglers] == [-1] * len(battle.state.stragglers)


@pytest.mark.parametrize("missiles", [1, 2])
def test_a_salvo_may_send_fewer_missiles(missiles):
    battle, orders = duel(ship(GUIDED | {"salvo": 3, "ammo": 4})), "hold_missile " * (3 - missiles)
    assert ("hold_missile" in offered(battle, "mount_0", orders)) == (missiles > 1)
    turn(battle, f"{orders} fire", *[HIT] * missiles)
    assert (dealt(battle), weapon(battle).ammo) == (4 * missiles, 4 - missiles)


@pytest.mark.parametrize(("kind", "trials"), [("torpedo", 1), ("missile", 2), ("rocket", 3)])
def test_point_defense_stops_a_hit_for_each_success(kind, trials):
    launcher = ship(gun(salvo=3, interceptable=kind), gun(interceptable=kind))
    battle = duel(launcher, ship(gun(point_defense=2, ammo=5)))
    turn(battle, "fire fire system_mount_0", HIT, HIT, HIT, f"2M1A v {trials}T = 3S", HIT)
    assert (dealt(battle), weapon(battle, "blue_0").ammo, both(battle, "heat")) == (8, 4, (2, 1))
    assert "fire" in offered(battle, "mount_0")


@pytest.mark.parametrize(("place", "covers"), [(3, True), (4, False)])
def test_point_defense_covers_friends_within_short_range(place, covers):
    battle = position(at(0, ship(GUIDED)), [at(2), at(place, ship(gun(point_defense=1)))])
    turn(battle, "fire against_enemy_0" + " system_mount_0" * covers, HIT, *[HIT] * covers)
    assert dealt(battle) == (0 if covers else 4)


@pytest.mark.parametrize(("grade", "pool", "stopped"), [("light", "3A", 1), ("heavy", "2M2A", 3)])
def test_a_point_defense_suite_needs_no_gunner(grade, pool, stopped):
    battle = duel(ship(GUIDED | {"salvo": 4}), ship(point_defense_suite=grade, crew=["helm"]))
    turn(battle, "fire use_suite", *[HIT] * 4, f"{pool} v 2T = 4S")
    assert (dealt(battle), both(battle, "heat")) == (4 * (4 - stopped), (1, 0))


def test_unmanned_point_defense_needs_the_ai():
    unmanned = ship(gun(point_defense=1), crew=["helm"])
    battle = duel(ship(GUIDED), unmanned)
    turn(battle, "fire", HIT)
    assert dealt(battle) == 4
    battle = duel(ship(GUIDED), unmanned | {"ai_channels": 1, "ai_packages": ["fire_control"]})
    turn(battle, "fire system_mount_0", HIT, "3A v 2T = 1S")
    assert (dealt(battle), sheet(battle, "blue_0")["this_round"]["channels_used"]) == (0, 1)


@pytest.mark.parametrize(("net", "damage"), [(1, 0), (0, 4)])
def test_a_hit_faces_chaff_or_point_defense(net, damage):
    battle = duel(ship(GUIDED), ship(gun(point_defense=1), chaff=2))
    turn(battle, "fire use_chaff", HIT, f"3A v 2T = {net}S")
    assert (battle.decision, dealt(battle), both(battle, "chaff")) == ("order", damage, (0, 1))


def test_target_systems():
    assert "target_system" not in offered(duel(gap=EXTRA_LONG), "mount_0")
    battle = duel(blue=ship(armor=9), gap=SHORT)
    turn(battle, "target_system system_sensors", "2M1A v 3T = 1S")
    assert (dealt(battle), marks(battle, "blue_0")) == (0, {"sensors": 1})
    battle = duel(gap=LONG)
    turn(battle, "target_system system_mount_0", "2M1A v 3T = 2S")
    assert (dealt(battle), marks(battle, "blue_0")) == (5, {"mount_0": 1})


def test_coordinate_fire_helps_one_allied_attack():
    battle = position([at(0), at(0, ship(gun(), gun()))], at(3))
    turn(battle, "this_ship coordinate_fire", HIT)
    assert (dealt(battle), sheet(battle)["heat"]) == (0, 1)
    turn(battle, "fire fire", "2M1A 1+d v 3T = 0S", "2M1A v 3T = 0S")


def test_each_coordinate_fire_gives_its_own_die():
    twin, aided = at(0, ship(gun(), gun())), "2M1A 1+d v 2T = 1S"
    battle = position([twin, twin, twin], at(2))
    turn(battle, "this_ship coordinate_fire coordinate_fire", HIT, HIT)
    turn(battle, "this_ship coordinate_fire fire", aided, HIT)
    turn(battle, "fire fire", aided, aided)
    assert dealt(battle) == 12


@pytest.mark.parametrize(
    ("shot", "nerve", "barred"),
    [("2S", "2T = 0S", True), ("3S", "3T = 0S", True), ("1S", "2T = 1S", False)],
)
def test_suppressing_fire(shot, nerve, barred):
    battle = duel(gap=LONG)
    turn(battle, "suppress forbid_evade", f"2M1A v 2T = {shot}", f"2M1A v {nerve}")
    assert (dealt(battle), "evade" not in legal(battle)) == (0, barred)
    idle(battle, 2)
    assert "evade" in legal(battle)


def test_suppressing_fire_can_graze():
    battle = duel(blue=ship(armor=5))
    turn(battle, "suppress forbid_break", "2M1A v 2T = 1S BT", HIT)
    assert dealt(battle) == 1


@pytest.mark.parametrize(("scale", "boons"), [(5, 1), (4, 0)])
def test_massed_fire_on_a_larger_ship(scale, boons):
    battle = position([at(0, ship(gun(), gun())), at(0)], at(2, ship(scale=scale)))
    turn(battle, "this_ship fire fire", HIT, HIT)
    turn(battle, "fire", f"2M1A {boons}+d v 2T = 1S")
    assert dealt(battle) == 12
