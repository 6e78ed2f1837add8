"""The worked examples of the movement text, in its order, with dictated dice."""

import pytest

import starfray
from tests.d6.cockpit import at, faces, fire, fly, gun, position, sheet, ship, told, zone
from tests.support import kinds, legal, pools

# The examples' pilot has 5D in both skills. She fires the gun herself, and without fire control.
FREIGHTER = starfray.ruleset("d6").roster["ghtroc_720"].model_dump(mode="json") | {
    "skills": {"piloting": "5D", "gunnery": "5D"},
    "weapons": [gun(fire_control="0D", damage="4D")],
}


def freighter(speed, terrain="easy", number=None, level=None, **terms):
    numbers = {level or terrain: number} if number else None
    red = at(0, 0, FREIGHTER, speed=speed)
    return position(red, at(15, 5, ship()), numbers, terrain=terrain, **terms)


def test_example_cautious_in_open_space():
    battle = freighter("cautious")
    assert pools(fly(battle, "cautious", actions=1)) == []
    assert sheet(battle)["x"] == 2
    assert pools(fire(battle, *faces(5, 6))) == [("gunnery", 5)]


def test_example_cautious_in_a_dense_field():
    battle = freighter("cautious", "very_difficult", 17, "difficult")
    events = fly(battle, "cautious", *faces(6, 19))
    assert told(events, "attempts")["difficulty"] == 17
    assert kinds(events) == ["attempts", "flies"]


def test_example_cruising_and_firing():
    battle = freighter("cruising")
    assert pools(fly(battle, "cruising", actions=1)) == []
    assert sheet(battle)["x"] == 3
    fly(battle, "cruising")  # the fighter's first action comes before her second
    assert pools(fire(battle, *faces(4, 5), 5, 5, 2, 2))[0] == ("gunnery", 4)


def test_example_cruising_through_a_belt():
    battle = freighter("cruising", "difficult", 19)
    events = fly(battle, "cruising", *faces(6, 19))
    assert told(events, "attempts")["difficulty"] == 19
    assert kinds(events) == ["attempts", "flies"]


def test_example_high_speed_in_open_space():
    battle = freighter("cruising", "easy", 8)
    events = fly(battle, "high", *faces(6, 11))
    assert told(events, "attempts")["difficulty"] == 8
    assert (kinds(events), sheet(battle)["x"]) == (["attempts", "flies"], 6)


def test_example_high_speed_through_girders():
    battle = freighter("high", "difficult", 24, "very_difficult")
    events = fly(battle, "high", *faces(6, 23))
    assert told(events, "attempts")["difficulty"] == 24
    assert told(events, "slight_slip") == {"margin": 1}


def test_example_all_out_in_open_space():
    battle = freighter("high", "easy", 12, "moderate")
    events = fly(battle, "all_out", *faces(6, 15))
    assert told(events, "attempts")["difficulty"] == 12
    assert (kinds(events), sheet(battle)["x"]) == (["attempts", "flies"], 12)


@pytest.mark.parametrize(
    ("obstacles", "dice", "outcome", "rolls"),
    [
        (False, [3], "spin", [("spin", 1)]),
        (True, [*faces(7, 8), *faces(3, 17)], "crash", [("collision", 7), ("hull", 3)]),
    ],
)
def test_example_all_out_in_traffic(obstacles, dice, outcome, rolls):
    """The text has her spin. By its table, that holds only if there is nothing to hit."""
    traffic = zone("difficult", obstacles=obstacles)
    battle = freighter("all_out", "easy", 38, "heroic", zones=[traffic])
    events = fly(battle, "all_out", *faces(6, 27), *dice)
    assert told(events, "attempts")["difficulty"] == 38
    assert told(events, outcome) == {"margin": 11}
    assert pools(events)[1:] == rolls


def test_example_one_speed_level_a_round():
    speeds = {name for name in legal(freighter("high")) if name.startswith("speed")}
    assert speeds == {"speed_cruising", "speed_high", "speed_all_out"}


def test_example_partial_move():
    battle = position(at(0, 0, ship(space=6)))
    for action in ("speed_high", "pass", "straight"):
        battle.apply(action)
    ends = []
    for action in battle.legal_actions():
        twin = battle.copy()
        twin.apply(action)
        twin.apply("pass", dice=faces(6, 20))
        ends.append(sheet(twin)["x"])
    assert sorted(ends) == [6, 7, 8, 9, 10, 11, 12]
