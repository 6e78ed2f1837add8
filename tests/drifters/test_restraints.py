"""No order does what a ship that is docked, held, adrift or without an engine cannot."""

import pytest

from tests.drifters.bridge import (
    LONG,
    PASSED,
    at,
    both,
    duel,
    gun,
    idle,
    offered,
    position,
    sheet,
    ship,
    turn,
)
from tests.support import kinds, legal

OPPOSED, THWARTED = "2M1A v 2P1T = 1S", "2M1A v 2P1T = 0S"
FLYING = {"ram", "dock", "take_position", "approach", "climb", "evade", "hard_turn", "break_1"}
DEAD_ENGINE = {"system_damage": 2, "marks": {"engine": 2}}
HELD = {"held_by": "blue_0", "held_since": 1}
SNARE = ship(gun(tags=["tractor"]))


def alongside(red, blue):
    rules = {"elevation": True}
    return position(at(0, **red), at(0, **blue), terms={"goal": "landing"}, rules=rules)


@pytest.mark.parametrize(
    ("red", "blue", "left"),
    [
        ({}, {}, FLYING),
        ({"docked_with": "blue_0"}, {"docked_with": "red_0", "fitted_collar": True}, {"break_1"}),
        ({"docked_with": "blue_0", "fitted_collar": True}, {"docked_with": "red_0"}, {"break_1"}),
        (HELD, {}, {"evade", "hard_turn"}),
        ({"drifting": True}, {}, {"evade"}),
        (DEAD_ENGINE, {}, {"hard_turn"}),
    ],
)
def test_a_ship_must_be_free_and_under_way_to_fly(red, blue, left):
    assert legal(alongside(red, blue)) & FLYING == left


@pytest.mark.parametrize("torn", [False, True])
def test_a_move_that_counts_on_tearing_free_is_lost_if_the_collar_holds(torn):
    battle = alongside({"docked_with": "blue_0"}, {"docked_with": "red_0", "fitted_collar": True})
    events = turn(battle, "break_1 evade", *([OPPOSED, PASSED] if torn else [THWARTED]))
    assert ("evades" in kinds(events), "order_lost" in kinds(events)) == (torn, not torn)


@pytest.mark.parametrize("state", [HELD, {"drifting": True}, DEAD_ENGINE])
def test_a_ship_that_cannot_break_cannot_disengage_or_make_a_chase_check(state):
    assert "disengage" not in legal(position(at(0, **state), at(LONG)))
    running = position(at(0, **state), at(LONG), terms={"starts_in_chase": True})
    assert not {"chase", "overburn"} & offered(running, "helm")
    assert "boost_drives" not in offered(running, "engineering")


@pytest.mark.parametrize(
    ("runner", "orders", "roll"),
    [
        ({}, "mount_1:fire", "2M1A v 3T = 1S"),
        ({"system_damage": 11}, "mount_0:target_system system_sensors", "2M1A v 3T = 1S"),
        (
            {"system_damage": 1, "marks": {"engine": 1}},
            "mount_0:target_system system_engine",
            "2M1A v 3T = 1S",
        ),
    ],
)
def test_a_ship_that_is_stopped_after_it_disengages_stays(runner, orders, roll):
    battle = position(at(0, **runner), at(LONG, ship(gun(), gun(tags=["tractor"]))))
    turn(battle, "disengage", PASSED)
    assert "stays" in kinds(turn(battle, orders, roll))
    assert (battle.round, battle.done) == (2, False)


@pytest.mark.parametrize(("roll", "decision"), [(OPPOSED, "pursuit"), (THWARTED, "order")])
def test_a_ship_that_is_collared_after_it_disengages_must_tear_free(roll, decision):
    battle = duel(blue=ship(speed=7), gap=LONG)
    turn(battle, "disengage", PASSED)
    turn(battle, "advance_3 dock", OPPOSED, roll)
    torn = int(roll == OPPOSED)
    assert (battle.decision, both(battle, "hull_damage")) == (decision, (torn, torn))


def test_a_tractor_lets_go_when_its_ship_is_out_of_control():
    battle = position(at(0, **HELD), at(1, SNARE, system_damage=11))
    turn(battle, "target_system system_sensors", "2M1A v 3T = 1S")
    assert sheet(battle)["held_by"] is None


def test_a_ship_that_cannot_run_gains_nothing_from_its_pursuers_banes():
    battle = position(at(0, **DEAD_ENGINE), at(LONG), terms={"starts_in_chase": True})
    idle(battle)
    turn(battle, "chase", "2M1A v 2T = -1S 3Ba")
    assert legal(battle) == {"pass", "spend_scrape", "spend_setback"}


def test_a_turn_that_is_suppressed_cannot_be_bought_with_a_boon():
    battle = position(at(0, forbidden=["change_facing"]), at(2))
    assert "spends" not in kinds(turn(battle, "evade", "2M1A v 2T = 1S 1Bo"))
    assert battle.side == "blue"


def test_a_ghost_needs_power_that_the_guns_have_left():
    battle = duel(ship(power=1))
    assert "order_lost" in kinds(turn(battle, "ghost fire", PASSED))
    assert not sheet(battle)["ghost"]
