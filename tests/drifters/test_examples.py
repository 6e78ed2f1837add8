"""The chapter's three worked examples, played through the rules with their dice dictated."""

from starfray import Battle
from tests.drifters.bridge import (
    ENGAGED,
    EXTRA_LONG,
    LONG,
    MEDIUM,
    arc,
    assert_rolled,
    both,
    crew,
    faces_for,
    gap,
    offered,
    sheet,
    turn,
)
from tests.support import kinds

YESSICA, DAVAN, THIEF_A, THIEF_B = 1, 2, 2, 3


def opening(enemy, **scenario):
    """The Ember Drift wins Initiative by 2 Successes to 1."""
    rolls = "1M2A = 2S", "1M2A = 1S"
    battle = Battle(
        "drifters",
        scenario={"name": "Example", "wins_ties": "red", **scenario},
        red=["ember_drift"],
        blue=[enemy],
        dice=[face for roll in rolls for face in faces_for(roll)],
    )
    assert_rolled(battle.events(), rolls)
    assert battle.ship == "red_0"
    return battle


def told(events, kind, field, ship="red_0"):
    return [event.values[field] for event in events if (event.kind, event.ship) == (kind, ship)]


def state(battle):
    return both(battle, "hull_damage"), both(battle, "heat"), gap(battle)


def tallies(battle):
    return tuple(chase["tally"] for chase in both(battle, "chase"))


def fight():
    battle = opening("cm_440", starting_range="medium")
    events = turn(
        battle,
        "evade boost_weapons draw_from_sensors target_lock fire direct_focus crew_1 pass",
        "2M2A v 2T = 2S 1Bo",  # the Boon buys a turn that the bow does not need
        "4A v 2T = 1S",
        "2M2A 1+d v 2T = 1S",
        "2M2A 3+d v 2T 1-d = 2S 2Bo",
    )
    assert told(events, "heat", "heat") == [2, 3]
    assert (arc(battle), sheet(battle)["stance"]["evasion"]) == ("fore", 1)
    assert state(battle) == ((0, 6), (3, 0), MEDIUM)

    events = turn(battle, "fire spend_setback", "2M1A v 2T 1-d = 1S 2Ba")
    assert told(events, "heat", "heat", "blue_0") == [1, 0]
    assert state(battle) == ((5, 6), (1, 0), MEDIUM)

    assert "boost_weapons" not in offered(battle, "engineering")
    assert "fire" not in offered(battle, "mount_0", "break_1 disengage")
    turn(battle, "break_1 disengage", "2M2A v 2T = 1S 1Bo")
    assert (arc(battle), sheet(battle)["stance"]["evasion"]) == ("aft", 0)
    assert state(battle) == ((5, 6), (1, 0), LONG)

    events = turn(battle, "fire pursue", "2M1A v 3T 1-d = 0S")
    assert told(events, "heat", "heat", "blue_0") == [1, 0]
    assert not sheet(battle, "blue_0")["aim_spoiled"]
    return battle


def test_the_example_round():
    battle = fight()
    assert (state(battle), tallies(battle)) == (((5, 6), (0, 0), LONG), (1, 0))


def test_the_example_chase():
    battle = fight()
    events = turn(
        battle,
        "overburn boost_drives draw_from_weapons",
        "2M2A v 2T = 2S",
        "2M2A 1+d v 2T = 1S",
    )
    assert told(events, "heat", "heat") == [2, 4]
    assert told(events, "tally", "runner") == [3, 4]
    assert told(events, "tally", "band") == ["extra_long"] * 2
    assert "fire" not in offered(battle, "mount_1", "chase")
    turn(battle, "chase", "2M1A v 2T = 1S")
    assert (state(battle), tallies(battle)) == (((5, 6), (2, 0), EXTRA_LONG), (4, 1))

    events = turn(
        battle, "overburn manage_heat spend_scrape", "2M2A v 2T = 0S 2Ba", "2M2A 1+d v 2T = 1S"
    )
    assert told(events, "heat", "heat") == [4, 3]
    assert (state(battle), tallies(battle)) == (((6, 6), (3, 0), EXTRA_LONG), (4, 1))
    events = turn(battle, "chase fire", "2M1A v 2T = 1S", "2M1A v 3T = 1S")
    assert told(events, "heat", "heat", "blue_0") == [1, 0]
    assert (state(battle), tallies(battle)) == (((11, 6), (1, 0), LONG), (4, 3))

    events = turn(battle, "overburn", "2M2A 1+d v 2T = 1S", "2M2A v 2T = 2S")
    assert told(events, "tally", "runner") == [6]
    assert told(events, "heat", "heat") == [3, 1]
    assert "turn" not in kinds(events)
    assert (sheet(battle)["system_damage"], sheet(battle)["hull_damage"]) == (0, 11)
    assert (battle.done, sheet(battle)["fate"]) == (True, "withdrew")


def wounds(battle):
    ours, theirs = crew(battle, "wounds"), crew(battle, "wounds", "blue_0")
    return ours[YESSICA], ours[DAVAN], theirs[THIEF_A], theirs[THIEF_B]


def test_the_example_boarding():
    battle = opening("kr_41", starting_range="short", crippled=True, goal="capture")
    assert sheet(battle, "blue_0")["system_damage"] == 13
    turn(
        battle,
        "advance_1 dock engineering:leave_station mount_0:leave_station",
        "2M2A v 2T = 1S",
    )
    assert (gap(battle), sheet(battle)["docked_with"]) == (ENGAGED, "blue_0")
    assert crew(battle, "zone")[YESSICA : DAVAN + 1] == ["collar"] * 2
    assert crew(battle, "post")[YESSICA : DAVAN + 1] == [None] * 2

    initiative = [f"3A = {successes}S" for successes in (2, 1, 1, 0)]
    turn(battle, "repair system_reactor", "2M1A v 2T = 1S", *initiative)
    assert sheet(battle, "blue_0")["system_damage"] == 12
    assert [slot["side"] for slot in battle.to_dict()["slots"]] == ["red"] * 3 + ["blue"] * 3

    turn(battle, "this_ship")
    turn(battle, "crew_2 force_door walk_hatch", "2M2A 1+d v 2T = 2S")
    assert sheet(battle, "blue_0")["doors"]["hatch"] == "open"
    turn(battle, "take_cover shoot crew_2", "2M2A v 1T = 2S 1Bo")
    assert wounds(battle) == (0, 0, 5, 0)
    turn(battle, "this_ship break_1", "2M1A v 2P2T 1-d = 0S")
    assert (gap(battle), sheet(battle)["docked_with"]) == (ENGAGED, "blue_0")
    turn(battle, "crew_2 shoot crew_1", "2M1A v 1T 1-d = 1S")
    assert wounds(battle) == (4, 0, 5, 0)
    turn(battle, "shoot crew_2", "2M1A v 1T 1-d = 1S")
    assert wounds(battle) == (4, 5, 5, 0)

    turn(battle, "this_ship direct_focus crew_1")
    turn(battle, "crew_2 take_cover help")
    turn(battle, "shoot crew_2", "2M2A 2+d v 1T = 2S 2Bo")
    assert wounds(battle) == (4, 5, 10, 0)
    assert crew(battle, "disoriented", "blue_0")[THIEF_A]
    assert state(battle) == ((0, 0), (0, 0), ENGAGED)
