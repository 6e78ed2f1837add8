"""Disengaging, and the chase that follows."""

import pytest

from tests.drifters.bridge import (
    CRITICAL,
    EXTRA_LONG,
    FAILED,
    LONG,
    MEDIUM,
    PASSED,
    SHORT,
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


def tallies(battle):
    return tuple(chase["tally"] for chase in both(battle, "chase"))


def chase(runner=None, pursuer=None, state=None, **terms):
    """Red is running, from Long range, and is to act."""
    terms = {"goal": "escape", "starts_in_chase": True} | terms
    return position(at(0, runner, "aft", **state or {}), at(LONG, pursuer), terms=terms)


def test_disengaging_needs_long_range():
    assert "disengage" not in legal(duel(gap=MEDIUM))
    battle = duel(gap=LONG)
    turn(battle, "disengage", FAILED)
    idle(battle)
    assert (battle.round, gap(battle)) == (2, LONG)


@pytest.mark.parametrize(("own", "theirs", "trials"), [(1, 0, 2), (2, 0, 1), (-1, 1, 3), (3, 4, 2)])
def test_handling_sets_the_difficulty_and_adds_no_dice(own, theirs, trials):
    ships, roll = (ship(handling=own), ship(handling=theirs)), f"2M1A v {trials}T = 1S"
    assert "disengages" in kinds(turn(duel(*ships, LONG), "disengage", roll))
    battle = chase(*ships)
    turn(battle, "chase", roll)
    assert tallies(battle) == (1, 0)


def test_a_ship_leaves_at_the_end_of_the_round():
    battle = duel(gap=LONG)
    turn(battle, "disengage", PASSED)
    turn(battle, "advance_1 fire", PASSED)
    assert (battle.decision, sheet(battle)["hull_damage"]) == ("pursuit", 4)
    battle.apply("pass")
    assert (battle.ending, battle.reward("red")) == ("withdrew", -0.5)


@pytest.mark.parametrize(("net", "ending"), [(1, None), (0, "withdrew")])
def test_a_hidden_heading_must_be_found(net, ending):
    battle = duel(gap=LONG)
    turn(battle, "disengage spend_conceal", "2M1A v 2T = 1S BT")
    turn(battle, "pursue", f"2M1A v 3T = {net}S")
    assert battle.ending == ending


@pytest.mark.parametrize(
    ("pursuer", "pool"),
    [(ship(), "2M1A"), (ship(gun(arc="fixed_forward"), crew=["helm"]), "3A")],
    ids=["gunner", "pilot"],
)
def test_the_escape_path_can_cross_the_enemys_fire(pursuer, pool):
    battle = duel(blue=pursuer, gap=LONG)
    turn(battle, "disengage system_mount_0", "2M1A v 2T = 1S 2Ba", f"{pool} v 3T = 1S")
    assert sheet(battle)["hull_damage"] == 4
    assert "fire_fixed" not in legal(battle)
    assert offered(battle, "mount_0") == set()


def test_a_stowed_craft_takes_no_reaction_shot():
    carrier = at(3, ship(gun(max_range="short"), bays=[{}]))
    battle = position(at(0), [carrier, at(3, carrier="blue_0")])
    assert "spends" not in kinds(turn(battle, "disengage", "2M1A v 2T = 1S 2Ba"))


@pytest.mark.parametrize(("power", "may_fire"), [(3, False), (4, True)])
def test_a_reaction_shot_draws_power(power, may_fire):
    battle = duel(blue=ship(gun(power=2), gun(power=2), power=power), gap=LONG)
    turn(battle, "disengage system_mount_0", "2M1A v 2T = 1S 2Ba", "2M1A v 3T = 0S")
    assert ("fire" in offered(battle, "mount_1")) == may_fire
    starved = duel(blue=ship(gun(power=power + 1), power=power), gap=LONG)
    assert "spends" not in kinds(turn(starved, "disengage", "2M1A v 2T = 1S 2Ba"))


def test_a_pilot_fires_once_a_round_with_a_reaction_shot():
    fixed = gun(arc="fixed_forward")
    battle = duel(blue=ship(fixed, fixed, crew=["helm"]), gap=LONG)
    turn(battle, "disengage system_mount_0", "2M1A v 2T = 1S 2Ba", "3A v 3T = 0S")
    assert "fire_fixed" not in legal(battle)
    battle = duel(ship(fixed, fixed, crew=["helm"]), gap=LONG)
    turn(battle, "fire_fixed system_mount_0", "3A v 3T = 0S")
    assert "spends" not in kinds(turn(battle, "disengage", "2M1A v 2T = 0S 2Ba"))


def test_the_operators_lock_serves_a_reaction_shot():
    battle = duel(ship(gun(tags=["lock_on"])), gap=LONG)
    turn(battle, "target_lock", PASSED)
    turn(battle, "disengage system_mount_0", "2M1A v 2T = 0S 2Ba", "2M1A 1+d v 3T = 1S")
    assert both(battle, "hull_damage") == (0, 4)


@pytest.mark.parametrize("torn", [True, False])
def test_a_collared_ship_must_tear_free_to_disengage(torn):
    docked = [at(0, docked_with="red_1"), at(0, docked_with="red_0", fitted_collar=True)]
    battle = position(docked, at(LONG))
    turn(battle, "this_ship disengage", f"2M1A v 2P1T = {torn:d}S", *[PASSED] * torn)
    assert sheet(battle)["this_round"]["leaving"] == torn
    assert [sheet(battle, key)["hull_damage"] for key in ("red_0", "red_1")] == [torn, torn]


def test_the_pilot_must_make_the_chase_check():
    assert legal(chase()) == {"chase", "overburn"}


def test_suppressing_fire_can_deny_a_chase_check():
    battle = chase()
    turn(battle, "chase suppress forbid_chase", FAILED, PASSED, FAILED)
    assert (battle.side, offered(battle, "helm")) == ("blue", set())
    idle(battle)
    turn(battle, "chase", FAILED)
    assert legal(battle) == {"chase", "overburn"}


@pytest.mark.parametrize(("speed", "net", "tally"), [(4, 1, 2), (5, 0, 1), (6, 1, 3), (2, -1, 0)])
def test_the_faster_ship_adds_successes(speed, net, tally):
    battle = chase(ship(speed=speed))
    turn(battle, "chase", f"2M1A v 2T = {net}S")
    assert tallies(battle) == (tally, 0)


@pytest.mark.parametrize(
    ("runner", "pursuer", "band"), [(1, 0, LONG), (3, 1, EXTRA_LONG), (3, 2, LONG), (0, 4, MEDIUM)]
)
def test_the_tallies_set_the_range(runner, pursuer, band):
    battle = chase()
    for net in (runner, pursuer):
        turn(battle, "chase", f"2M1A v 2T = {net}S")
    assert gap(battle) == band


@pytest.mark.parametrize(("length", "checks"), [(3, 1), (5, 2), (8, 3)])
def test_the_runner_escapes_at_the_target(length, checks):
    battle = chase(chase_length=length)
    for _ in range(checks - 1):
        turn(battle, "chase", "2M1A v 2T = 3S")
        turn(battle, "chase", FAILED)
    turn(battle, "chase", "2M1A v 2T = 3S")
    assert (battle.ending, battle.reward("red")) == ("escaped", 1)


def test_a_pursuer_that_gets_there_first_closes_to_short():
    battle = chase()
    turn(battle, "chase", FAILED)
    turn(battle, "chase fire", "2M1A v 2T = 5S", "2M1A v 1T = 1S")
    assert (gap(battle), sheet(battle)["hull_damage"]) == (SHORT, 4)
    assert "evade" in legal(battle)


def test_a_plotted_course_shortens_the_run_to_a_seam():
    navigated = ship(crew=["helm", "astrogation"])
    assert offered(chase(navigated), "astrogation", "chase") == set()
    battle = chase(navigated, seam=True)
    turn(battle, "chase plot", "2M1A v 2T = 2S", PASSED)
    turn(battle, "chase", FAILED)
    turn(battle, "chase", PASSED)
    assert battle.ending == "escaped"


def test_a_course_plotted_late_ends_the_chase_at_once():
    battle = chase(ship(crew=["helm", "astrogation"]), seam=True)
    turn(battle, "chase plot", "2M1A v 2T = 3S", PASSED)
    assert battle.ending == "escaped"


def test_a_jammed_course_is_recalculated():
    pursuer = ship(ecm="military_suite")
    battle = chase(ship(crew=["helm", "astrogation"]), pursuer, {"course_plotted": True}, seam=True)
    turn(battle, "chase", FAILED)
    turn(battle, "chase jam function_navigation", FAILED, PASSED)
    assert not sheet(battle)["course_plotted"]
    turn(battle, "chase", "2M1A v 2T 1-d = 0S")
    turn(battle, "chase", FAILED)
    turn(battle, "chase plot", FAILED, "2M1A v 1T = 1S")
    assert sheet(battle)["course_plotted"]


def test_chase_boons():
    battle = chase()
    turn(battle, "chase spend_gain_ground spend_hinder", "2M1A v 2T = 1S 3Bo BT")
    assert tallies(battle) == (2, 0)
    turn(battle, "chase", "2M1A v 2T 1-d = 0S")
    turn(battle, "chase", "2M1A 1+d v 2T = 0S")


@pytest.mark.parametrize(
    ("banes", "spend", "after", "damage"),
    [(2, "scrape", (2, 0), 1), (2, "setback", (1, 0), 0), (3, "expose", (2, 1), 0)],
)
def test_chase_banes(banes, spend, after, damage):
    battle = chase(ship(armor=5))
    turn(battle, f"chase spend_{spend}", f"2M1A v 2T = 2S {banes}Ba")
    assert (tallies(battle), sheet(battle)["hull_damage"]) == (after, damage)


def test_chase_calamities():
    battle = chase(state=CRITICAL)
    turn(battle, "overburn spend_breakdown", "2M1A v 1P1T = 0S Cal")
    assert marks(battle) == {"engine": 1}
    battle = chase(state=CRITICAL)
    turn(battle, "chase spend_lose_control", "2M1A v 1P1T = 0S Cal")
    turn(battle, "chase", FAILED)
    assert legal(battle) == {"pass", "regain_control"}
