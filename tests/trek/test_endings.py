import pytest

from starfray import Battle, DiceNeeded, trek
from tests.support import legal, play
from tests.trek.bridge import at, faces, position, sheet, ship


def last_round(red, blue):
    battle = position(red, blue, round=30)
    while not battle.done:
        play(battle, "pass")
    assert battle.ending == "round_limit"
    return battle.reward("red")


def test_the_round_limit_goes_by_share_of_strength():
    galaxy = at(4, ship("galaxy"), ratings={"warp_drive": 2})  # 49 of 56
    assert last_round(galaxy, at(6, ratings={"warp_drive": 4})) == -0.5  # 36 of 40
    assert last_round(galaxy, at(6, ratings={"warp_drive": 3})) == 0  # 35 of 40
    assert last_round(galaxy, at(6, ratings={"warp_drive": 2})) == 0.5


def test_the_third_shy_turn_forfeits_a_win_on_points():
    hurt = at(6, ratings={"hull": 1})
    assert last_round(at(2, turns_shy=1), hurt) == 0.5
    assert last_round(at(2, turns_shy=2), hurt) == 0
    assert last_round(at(2, turns_shy=2, pursued=True), hurt) == 0.5


def test_the_runner_wins_by_leaving():
    battle = position(at(2, turns_far=2), at(6), goal="escape")
    play(battle, "pass")
    play(battle, "leave")
    assert (battle.ending, battle.reward("red")) == ("escaped", 1)


def test_the_runner_wins_in_full_when_the_last_pursuer_leaves():
    battle = position(at(2), at(6, turns_far=2), goal="escape")
    play(battle, "pass")
    play(battle, "pass")
    play(battle, "leave")
    assert (battle.ending, battle.reward("red")) == ("escaped", 1)


@pytest.mark.parametrize(
    ("terms", "wreck", "haven"),
    [
        ({}, 6, 3),
        ({"room": 7, "starting_range": "phaser"}, 8, 5),
        ({"room": 1, "starting_range": "torpedo"}, 2, 0),
    ],
)
def test_the_haven_starts_three_places_from_the_wreck_on_reds_side(terms, wreck, haven):
    rescue = trek.RULESET.scenario("rescue").model_dump(mode="json") | terms
    battle = Battle("trek", scenario=rescue, seed=0)
    assert (sheet(battle, "neutral_0")["place"], battle.to_dict()["haven"]) == (wreck, haven)


def test_a_rescue_by_beam_or_by_tow():
    beamed = position(at(4), at(9), wreck=at(5), survivors=15)
    play(beamed, "beam")
    towed = position(at(4), at(9), wreck=at(5), haven=4)
    play(towed, "tow_neutral_0", *[6] * 6)
    assert not towed.done
    play(towed, "flee", *[6] * 8)
    for battle in (beamed, towed):
        assert (battle.ending, battle.reward("red")) == ("rescued", 1)


def test_losing_the_wreck_loses_the_rescue():
    battle = position(at(1), [at(6), at(9)], wreck=at(5))
    play(battle, "pass")
    assert "beam" not in legal(battle)
    play(battle, "self_destruct", *[1] * 15)
    assert (battle.ending, battle.reward("blue")) == ("wreck_lost", 1)


def test_repairs():
    assert trek.repair(3, dice=[6, 5, 6]) == 2
    assert trek.repair(2, spacedock=True, dice=[6, 1, 6, 6]) == 3
    assert trek.repair(60_000, seed=0) == pytest.approx(10_000, abs=320)
    with pytest.raises(DiceNeeded, match="2d6"):
        trek.repair(2, spacedock=True, dice=[6, 1])


@pytest.mark.parametrize(
    ("range_", "difficulty", "word"),
    [
        ("transporter", 1, "life"),
        ("torpedo", 1, "planets"),
        ("Short Sensors", 3, "ships"),
        ("long_sensors", 5, "fleets"),
    ],
)
def test_sensor_scans(range_, difficulty, word):
    found = trek.sensor_scan(2, range_, dice=[*faces(2, 7), *faces(difficulty, 6), 4])
    assert (found.success, found.minutes) == (True, 4)
    assert word in found.reveals
    tied = trek.sensor_scan(2, range_, dice=[*faces(2, 6), *faces(difficulty, 6)])
    assert (tied.success, tied.minutes) == (False, 10)
