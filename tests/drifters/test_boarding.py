"""Getting across, the fight inside, and taking the ship."""

import pytest

from tests.drifters.bridge import (
    ENGAGED,
    PASSED,
    SHORT,
    at,
    both,
    crew,
    duel,
    faces_for,
    gap,
    gun,
    idle,
    offered,
    position,
    sheet,
    ship,
    turn,
)
from tests.support import kinds, legal

RAIDER = ship(crew=["helm", "marine"])
OPEN = {"hatch": "open"}


def aboard(zones, target=None, doors=OPEN, **state):
    """Red's marines are in these zones of blue's ship, and the first of them is to act."""
    raider = ship(crew=["helm", *["marine"] * len(zones)])
    people = [{"post": "helm", "aboard": "red_0", "zone": "bridge"}]
    people += [{"aboard": "blue_0", "zone": zone} for zone in zones]
    red = at(0, raider, crew=people, sent_party=True, docked_with="blue_0", fitted_collar=True)
    blue = at(0, target, docked_with="red_0", doors=doors, **state)
    battle = position(red, blue, faces_for("3A = 3S") * 8, boarding_begun=True)
    battle.apply("crew_1")
    return battle


def wounds(battle):
    return crew(battle, "wounds", "blue_0")


def test_a_forced_collar_is_opposed_and_needs_engaged_range():
    assert "dock" not in legal(duel(gap=SHORT))
    battle = duel(gap=ENGAGED)
    turn(battle, "dock", "2M1A v 2P1T = 1S")
    assert both(battle, "docked_with") == ("blue_0", "red_0")
    assert sheet(battle, "blue_0")["doors"]["hatch"] == "shut"
    idle(battle)
    turn(battle, "release")
    assert both(battle, "docked_with") == (None, None)


def test_boarders_put_only_the_ship_that_they_are_aboard_on_alert():
    boarders = [{"post": "helm", "aboard": "blue_0"}, {"aboard": "red_1", "zone": "collar"}]
    blue = at(4, RAIDER, crew=boarders, sent_party=True)
    battle = position([at(0), at(0)], blue, faces_for("3A = 0S"), boarding_begun=True)
    other = battle.copy()
    battle.apply("this_ship")
    other.apply("choose_ally_0")
    assert {"surrender", "leave_station"} <= legal(other)
    assert not {"surrender", "leave_station"} & legal(battle)


def test_a_friend_docks_easily_and_finds_the_hatch_open():
    boarders = [{"post": "helm", "aboard": "blue_0"}, {"aboard": "red_1", "zone": "collar"}]
    blue = at(4, RAIDER, crew=boarders, sent_party=True)
    battle = position([at(0), at(0)], blue, faces_for("3A = 0S"), boarding_begun=True)
    turn(battle, "this_ship dock", "2M1A v 1T = 1S")
    assert (sheet(battle)["docked_with"], sheet(battle, "red_1")["doors"]["hatch"]) == (
        "red_1",
        "open",
    )


def test_leaving_a_station_empties_it_and_brings_a_slot():
    battle = duel(gap=ENGAGED)
    assert "leave_station" not in offered(battle, "mount_0")
    turn(battle, "dock mount_0:leave_station", "2M1A v 2P1T = 1S")
    turn(battle, "", "1M2A = 3S")
    assert (crew(battle, "post")[3], legal(battle)) == (None, {"this_ship", "crew_3"})
    turn(battle, "crew_3 cross return")
    assert crew(battle, "post")[3] == "mount_0"


@pytest.mark.parametrize(
    ("fittings", "state", "trials"),
    [
        ([], {}, 2),
        (["reinforced_airlocks"], {}, 3),
        (["internal_security"], {}, 3),
        (["reinforced_airlocks"], {"last_softened": 0}, 2),
    ],
)
def test_opening_the_hatch(fittings, state, trials):
    battle = aboard(["collar"], ship(fittings=fittings), {}, **state)
    assert "walk_hatch" not in legal(battle)
    turn(battle, "force_door walk_hatch", f"1M2A v {trials}T = 1S")
    assert crew(battle, "zone")[1] == "hatch"


def test_boarding_support_softens_the_hatch():
    battle = duel(ship(gun(tags=["boarding_support"])))
    turn(battle, "fire", PASSED)
    assert sheet(battle, "blue_0")["last_softened"] == 1


def test_tearing_the_collar_free_exposes_whoever_is_in_it():
    battle = aboard(["collar", "hatch"])
    idle(battle)
    turn(battle, "crew_2")
    idle(battle)
    turn(battle, "break_1", "2M1A v 2P1T = 1S")
    assert (both(battle, "hull_damage"), gap(battle)) == ((1, 1), SHORT)
    assert crew(battle, "wounds") == [0, 3, 0]


@pytest.mark.parametrize(("state", "trials"), [({}, 2), ({"last_move": 0}, 3)])
def test_a_spacewalk(state, trials):
    def walk(net):
        battle = position(at(0, RAIDER), at(0, **state), faces_for("3A = 3S"))
        turn(battle, "crew_1 spacewalk", f"1M2A v {trials}T = {net}S")
        return crew(battle, "aboard")[1], crew(battle, "strain")[1]

    assert (walk(1), walk(0)) == (("blue_0", 0), ("red_0", 2))


@pytest.mark.parametrize(("net", "place"), [(1, "blue_0"), (0, None)])
def test_a_boarding_torpedo_carries_four(net, place):
    battle = duel(ship("boarding_torpedo", crew=["mount_0", *["marine"] * 5]))
    turn(battle, "fire", f"2M1A v 2T = {net}S")
    assert crew(battle, "aboard")[1:] == [place] * 4 + ["red_0"]


@pytest.mark.parametrize(
    ("zone", "pool"), [("bridge", "1T 1-d"), ("corridor", "1T"), ("hatch", "2T"), ("collar", None)]
)
def test_shooting_by_distance(zone, pool):
    battle = aboard([zone], ship(crew=["helm"]))
    if pool is None:
        assert "shoot" not in legal(battle)
    else:
        turn(battle, "shoot", f"2M1A v {pool} = 2S")
        assert wounds(battle) == [6 + 1 - 2]


def test_a_grievous_wound_and_a_disoriented_victim():
    battle = aboard(["corridor"], ship(crew=["helm"]))
    turn(battle, "shoot spend_critical_hit", "2M1A v 1T = 1S 2Bo BT")
    assert wounds(battle) == [4 + 3]
    idle(battle)
    turn(battle, "shoot", "3A v 1T 1-d = 0S")
    assert crew(battle, "disoriented", "blue_0") == [False]


def test_cover_lasts_until_a_move():
    battle = aboard(["corridor"], ship(crew=["helm"]))
    turn(battle, "take_cover")
    idle(battle)
    turn(battle, "shoot", "3A v 1T 1-d = 0S")
    turn(battle, "crew_1 walk_hatch")
    assert crew(battle, "in_cover")[1] is False


@pytest.mark.parametrize("net", [1, 0])
def test_a_bulkhead_takes_a_check_or_a_round(net):
    battle = aboard(["hatch"], ship(fittings=["bulkheads"]))
    idle(battle, 2)
    turn(battle, "seal zone_corridor")
    turn(battle, "crew_1 force_door", f"1M2A v 2T = {net}S")
    assert sheet(battle, "blue_0")["doors"]["corridor"] == ("open" if net else "giving_way")
    idle(battle, 2)
    assert sheet(battle, "blue_0")["doors"]["corridor"] == "open"


def test_zone_gravity_and_internal_security():
    battle = aboard(["corridor"], ship(fittings=["gravity_control", "internal_security"]))
    idle(battle, 2)
    turn(battle, "set_gravity zone_corridor")
    turn(battle, "crew_1 shoot crew_0", "2M1A v 1T 1-d = 0S")
    idle(battle)
    turn(battle, "security", "3A v 1T = 2S")
    assert crew(battle, "wounds")[1] == 5 + 1 - 2


@pytest.mark.parametrize(
    ("face", "field", "value"),
    [(1, "doors", "shut"), (2, "weightless", "corridor"), (3, "hazards", "active")],
)
def test_a_critical_hit_can_reach_the_fight(face, field, value):
    battle = aboard(["hatch"])
    idle(battle)
    turn(battle, "fire", "3A 0+d v 1T 1-d = 1S 4Bo", 50, face)
    found = sheet(battle, "blue_0")[field]
    assert value in (found.values() if isinstance(found, dict) else [found])
    assert sheet(battle, "blue_0")["doors"]["corridor"] == ("shut" if face == 1 else "open")


def test_holding_bridge_and_engineering_takes_the_ship():
    battle = aboard(["corridor", "bridge"], ship(crew=["marine"]))
    assert not battle.done
    turn(battle, "walk_engineering")
    assert (battle.ending, battle.reward("red")) == ("captured", 1)


def test_felling_every_defender_takes_the_ship():
    battle = aboard(["corridor"], ship(crew=[{"post": "helm", "wound_points": 4}]))
    assert "down" in kinds(turn(battle, "shoot", "2M1A v 1T = 1S"))
    assert battle.ending == "captured"


def test_a_boarded_ship_may_surrender():
    assert "surrender" not in legal(duel())
    battle = aboard(["hatch"])
    idle(battle, 2)
    turn(battle, "surrender")
    assert (battle.ending, battle.reward("blue")) == ("surrendered", -1)


def test_boarders_are_lost_with_their_own_ship():
    people = [{"post": "helm", "aboard": "red_0"}, {"aboard": "blue_0", "zone": "collar"}]
    raider = at(0, RAIDER, crew=people, sent_party=True, hull_damage=29)
    battle = position([raider, at(5)], at(2), faces_for("3A = 3S"), boarding_begun=True)
    turn(battle, "choose_ally_0")
    turn(battle, "this_ship")
    idle(battle)
    turn(battle, "fire against_enemy_0", PASSED)
    assert (battle.done, battle.state.ships[0].crew[1].aboard) == (False, -1)
