"""Launching, recovering and losing carried craft."""

import pytest

from starfray import Battle
from tests.drifters.bridge import (
    CRITICAL,
    PASSED,
    at,
    gap,
    idle,
    position,
    sheet,
    ship,
    turn,
)
from tests.support import kinds, legal

CRAFT = ship(crew=["helm"])


def carrier(kind="bay", count=1, craft=None, **state):
    parent = at(0, ship(bays=[{"kind": kind}]), **state)
    return position([parent, *[at(0, CRAFT, carrier="red_0", **craft or {})] * count], at(3))


def stowed(battle):
    return [bool(craft.stowed) for craft in battle.state.ships[1 : battle.state.first_slot[1]]]


def to_the_hangar(battle):
    while battle.decision == "order" and battle.side == "red":
        battle.apply("pass")
    return legal(battle) & {"launch", "recover"}


def test_a_bay_launches_one_craft_a_round_which_acts_from_the_next():
    battle = carrier(count=2)
    turn(battle, "advance_1 launch choose_ally_1")
    assert (battle.ship, stowed(battle), gap(battle, other="red_2")) == ("blue_0", [True, False], 0)
    turn(battle, "", "1M2A = 3S")
    assert legal(battle) == {"this_ship", "choose_ally_1"}


@pytest.mark.parametrize(
    ("kind", "heat", "helm", "checked"),
    [("cradle", 0, "", False), ("cradle", 0, "advance_1", True), ("bay", 10, "", True)],
)
def test_a_launch_needs_a_check_from_a_moving_cradle_or_a_hot_ship(kind, heat, helm, checked):
    battle = carrier(kind, heat=heat)
    turn(battle, f"{helm} launch", *["2M1A v 2T = 0S"] * checked)
    assert stowed(battle) == [checked]


def test_a_rerouted_bay_launches_with_a_bane_die():
    battle = carrier(heat=10, system_damage=1, marks={"bay_0": 1}, rerouted=["bay_0"])
    turn(battle, "launch", "2M1A v 2T 1-d = 1S")
    assert stowed(battle) == [False]


def test_no_craft_is_launched_in_a_chase():
    battle = carrier()
    chase = {"goal": "escape", "starts_in_chase": True}
    fleet = [at(0, ship(bays=[{}])), at(0, CRAFT, carrier="red_0")]
    running = position(fleet, at(3), terms=chase)
    running.apply("chase")
    assert (to_the_hangar(battle), to_the_hangar(running)) == ({"launch"}, set())


def test_launch_boons():
    battle = carrier(heat=10)
    turn(battle, "launch spend_gain_ground closer", "2M1A v 2T = 1S 2Bo")
    assert gap(battle, "red_1") == 2
    battle = carrier(count=2, heat=10)
    turn(battle, "launch choose_ally_0 spend_follow_up", "2M1A v 2T = 1S BT")
    assert stowed(battle) == [False, False]


def test_a_fouled_bay_launches_nothing_next_round():
    battle = carrier(heat=10)
    turn(battle, "launch", "2M1A v 2T = 0S 2Ba")
    idle(battle)
    assert to_the_hangar(battle) == set()
    idle(battle)
    assert to_the_hangar(battle) == {"launch"}


@pytest.mark.parametrize(("kind", "stuck", "damage"), [("bay", False, 1), ("cradle", True, 0)])
def test_a_calamity_at_launch(kind, stuck, damage):
    battle = carrier(kind, craft=CRITICAL, heat=10)
    turn(battle, "launch spend_scrape", "2M1A v 1P1T = 1S Cal")
    assert (stowed(battle), sheet(battle, "red_1")["hull_damage"]) == ([stuck], damage)


def returning(place=0, craft=None, **state):
    parent = at(0, ship(bays=[{}]), **state)
    return position([parent, at(place, CRAFT, carrier="red_0", stowed=False, **craft or {})], at(3))


def test_recovery_needs_a_craft_that_is_engaged_and_has_not_acted():
    for place, first, possible in (
        (0, "this_ship", True),
        (1, "this_ship", False),
        (0, "choose_ally_0", False),
    ):
        battle = returning(place)
        battle.apply(first)
        assert to_the_hangar(battle) == ({"recover"} if possible else set())


@pytest.mark.parametrize(
    ("state", "helm", "trials"),
    [({}, "", 2), ({"under_fire": True}, "", 3), ({}, "change_facing_port", 3)],
)
def test_recovery_is_hard_under_fire_or_while_maneuvering(state, helm, trials):
    battle = returning(**state)
    turn(battle, f"this_ship {helm} recover", f"2M1A v {trials}T = 1S")
    assert (stowed(battle), battle.ship) == ([True], "blue_0")


@pytest.mark.parametrize(("symbols", "ready", "damage"), [("2Bo", True, 0), ("2Ba", False, 1)])
def test_recovery_spends(symbols, ready, damage):
    battle = returning()
    turn(battle, "this_ship recover", f"{PASSED} {symbols}")
    idle(battle)
    assert (to_the_hangar(battle) == {"launch"}, sheet(battle, "red_1")["hull_damage"]) == (
        ready,
        damage,
    )


def test_a_missed_approach_damages_the_bay():
    battle = returning(craft=CRITICAL)
    turn(battle, "this_ship recover spend_breakdown", "2M1A v 1P1T = 1S Cal")
    assert (stowed(battle), sheet(battle)["marks"]["bay_0"]) == ([False], 1)


def test_only_a_craft_on_a_cradle_can_be_attacked():
    for kind, target, damage in (("cradle", " against_enemy_1", 4), ("bay", "", 0)):
        battle = carrier(kind)
        idle(battle)
        turn(battle, f"fire{target}", "2M1A v 3T = 1S")
        assert sheet(battle, "red_1")["hull_damage"] == damage


def test_the_bays_of_a_wreck_are_lost_with_it():
    battle = carrier(hull_damage=29)
    idle(battle)
    turn(battle, "fire", "2M1A v 3T = 1S")
    assert (battle.ending, sheet(battle, "red_1")["fate"]) == ("destroyed", "destroyed")


def test_a_parent_that_leaves_abandons_its_craft():
    battle = returning()
    turn(battle, "this_ship disengage", PASSED)
    idle(battle, 2)
    assert "lost" in kinds(turn(battle, "pass"))
    assert (battle.done, sheet(battle)["fate"], sheet(battle, "red_1")["in_play"]) == (
        False,
        "withdrew",
        True,
    )


def test_craft_fly_as_wings_when_a_side_is_short_of_room():
    battle = Battle("drifters", red=["rookery", "cm_440", "cm_440", "cm_440"], seed=0)
    wing = sheet(battle, "red_4")["design"]
    assert (wing["name"], wing["hull_points"], wing["mounts"][0]["guns"]) == ("Sandfly wing", 40, 4)
    assert battle.ships["red_5"] == "Red Limpet"
