"""What the rules leave to a player is asked of that player."""

import pytest

from tests.drifters.bridge import (
    LONG,
    PASSED,
    at,
    both,
    duel,
    faces_for,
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

HEAVY, LIGHT = "2M1A v 2T = 4S", PASSED  # hits of 7 and of 4
LAUNCHER = ship(gun(salvo=2, interceptable="missile"))


def fire_until_spending(battle, roll):
    while battle.decision == "order":
        battle.apply("fire" if "fire" in legal(battle) else "pass", dice=faces_for(roll))


@pytest.mark.parametrize("symbols", ["4Bo", "BT", "3Ba"])
def test_symbols_may_be_left_unspent(symbols):
    battle = duel(blue=ship(armor=2))
    fire_until_spending(battle, f"2M1A v 2T = 1S {symbols}")
    assert len(legal(battle)) > 1
    battle.apply("pass")
    assert "spends" not in kinds(battle.events())
    assert (both(battle, "hull_damage"), both(battle, "critical_count")) == ((0, 2), (0, 0))


def test_scripted_tactics_spare_the_prize():
    prize = at(1, ship(armor=2), hull_damage=27)
    battle = position(at(0), prize, terms={"goal": "capture"})
    fire_until_spending(battle, "2M1A v 1T = 1S 2Bo")
    battle.apply(battle.scripted_action())
    assert (battle.ending, sheet(battle, "blue_0")["hull_damage"]) == (None, 29)


@pytest.mark.parametrize("hits", [(HEAVY, LIGHT), (LIGHT, HEAVY)])
@pytest.mark.parametrize(("rank", "damage"), [(0, 4), (1, 7)])
def test_the_defender_picks_the_hit_that_is_stopped(hits, rank, damage):
    battle = duel(LAUNCHER, ship(gun(point_defense=1)))
    turn(battle, "fire system_mount_0", *hits, PASSED)
    assert [seen(battle, f"hit_weight_{place}") for place in range(3)] == [7, 4, 0]
    assert battle.ruleset.actions[battle.scripted_action()].name == "stop_hit_0"
    battle.apply(f"stop_hit_{rank}")
    assert both(battle, "hull_damage") == (0, damage)


@pytest.mark.parametrize("hits", [(HEAVY, LIGHT), (LIGHT, HEAVY)])
@pytest.mark.parametrize(("rank", "damage"), [(0, 7), (1, 4)])
def test_the_defender_picks_the_hit_that_faces_chaff(hits, rank, damage):
    battle = duel(LAUNCHER, ship(gun(point_defense=2), chaff=1))
    orders = f"fire use_chaff stop_hit_{rank} system_mount_0"
    turn(battle, orders, *hits, "3A v 2T = 0S", "2M1A v 2T = 2S")
    assert both(battle, "hull_damage") == (0, damage)


def test_the_engineer_picks_what_each_boon_repairs():
    hurt = {"reactor": 1, "engine": 2, "helm": 1, "mount_0": 1}
    battle = position(at(0, system_damage=6, marks=hurt), at(2))
    turn(battle, "repair system_engine", "2M1A v 2T = 1S 2Bo")
    assert legal(battle) == {f"system_{name}" for name in ("reactor", "engine", "helm", "grid")}
    battle.apply("system_helm")
    assert marks(battle) == {"reactor": 1, "engine": 1, "mount_0": 1}


@pytest.mark.parametrize(
    ("answer", "critical"),
    [("system_engine", "cracked_nozzle"), ("severity_severe", "peeled_belt")],
)
def test_the_engineer_picks_the_critical_hit_to_repair(answer, critical):
    criticals = {"cracked_nozzle": 1, "peeled_belt": 1}
    battle = position(at(0, critical_count=2, criticals=criticals), at(2))
    turn(battle, f"repair_critical {answer}", "2M1A v 1P2T = 1S")
    assert {key: sheet(battle)["criticals"][key] for key in criticals} == criticals | {critical: 0}


def test_a_battery_may_hold_guns_back_to_keep_a_screen_up():
    battle = duel(ship(gun(guns=2), power=2, kinetic_screen="light"))
    assert "shuts_down" in kinds(turn(battle.copy(), "fire", PASSED))
    events = turn(battle, "hold_gun fire", "2M1A v 2T = 1S 2Bo")
    assert ("shuts_down" in kinds(events), both(battle, "hull_damage")) == (False, (0, 4))
    assert "hold_gun" not in offered(duel(ship(gun(guns=2))), "mount_0")


def test_a_reaction_shot_is_set_like_any_other():
    battle = duel(blue=ship(gun(salvo=3, ammo=3, tags=["auto_fire"])), gap=LONG)
    orders = "disengage system_mount_0 hold_missile hold_missile auto_fire"
    turn(battle, orders, "2M1A v 2T = 0S 2Ba", "2M1A v 3T 1-d = 1S")
    assert (both(battle, "hull_damage"), battle.state.ships[1].mounts[0].ammo) == ((4, 0), 2)


def test_an_extra_move_is_made_against_any_enemy():
    battle = position(at(0), [at(1), at(-2)])
    turn(battle, "overburn", "2M1A v 2T = 1S 3Bo")
    battle.apply("advance_2")
    assert gap(battle, "red_0", "blue_1") == 0


@pytest.mark.parametrize(
    "seat", ["helm", "engineering", "sensors", "mount_1", "medical", "captain"]
)
@pytest.mark.parametrize("stoppage", [{"jammed": True}, {"reloading": 2}])
def test_anyone_aboard_may_reload_or_clear_a_jam(seat, stoppage):
    figures = ship(gun(slow_firing=2), gun(), crew=[seat, "mount_0"])
    battle = position(at(0, figures, mounts=[stoppage]), at(2))
    assert "reloads" in kinds(turn(battle, f"{seat}:reload"))
    idle(battle)
    assert "fire" in offered(battle, "mount_0")


def test_someone_with_no_station_may_clear_a_jam():
    crewed = ["helm", "engineering", "sensors", "mount_0", "marine"]
    battle = position(at(0, ship(crew=crewed), mounts=[{"jammed": True}]), at(2))
    assert offered(battle, "medical", "engineering:reload") == set()
    assert "reloads" in kinds(turn(battle, "medical:reload"))
