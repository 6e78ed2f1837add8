"""The jump to hyperspace."""

import pytest

from tests.d6.cockpit import at, declare, faces, gun, position, sheet, ship, told
from tests.support import kinds, legal, play, pools

RUNNER = ship(features=["hyperdrive", "nav_computer"], maneuverability="3D")
PLOTTED = 13  # twelve whole rounds have gone by


def ready(figures=RUNNER, plotting=PLOTTED, terms=None, **state):
    red = at(0, 0, figures, speed="stopped", plotting=plotting, **state)
    return declare(position(red, at(-20, 10), round=28, **(terms or {})), "stopped", 1)


def difficulty(battle):
    battle.apply("jump", dice=[2] * 20)
    return told(battle.events(latest=True), "tries_jump")["difficulty"]


def test_a_jump_needs_a_hyperdrive_and_a_course():
    assert "plot_jump" not in legal(position())
    assert "plot_jump" not in legal(position(at(0, 0, RUNNER, hyperdrive_hits=["severe"])))
    assert "jump" not in legal(ready(plotting=0))
    battle = position(at(0, 0, RUNNER))
    play(battle, "plot_jump")
    assert "jump" in legal(declare(battle, "cautious", 1))


@pytest.mark.parametrize(
    ("changes", "number"),
    [
        ({}, 13),
        ({"plotting": 12}, 26),
        ({"figures": RUNNER | {"features": ["hyperdrive"]}}, 13 + 30),
        ({"condition": "light"}, 13 + 5),
        ({"condition": "heavy"}, 13 + 10),
        ({"condition": "severe"}, 13 + 10),
        ({"ionized": 1, "ionized_before": 1}, 13 + 10),
        ({"hyperdrive_hits": ["light"], "plotting": 24}, 26 + 10),
        ({"hyperdrive_hits": ["light"], "plotting": 25}, 13),
        ({"hyperdrive_hits": ["heavy"]}, 13 + 10),
        ({"terms": {"route": 7}}, 13 + 7),
    ],
)
def test_jump_difficulty(changes, number):
    assert difficulty(ready(**changes)) == number


def test_double_first_and_then_add():
    """The fan edition's example: 10 doubled, 10 for ionization and 33 for a beam make 63."""
    captive = at(10, 0, RUNNER, speed="stopped", plotting=1, ionized=2, held_by="blue_0")
    holder = at(0, 0, ship(gun(kind="tractor", damage="6D")))
    # Moderate is 11 at the least, so the route takes off the 2 that this adds.
    battle = position(captive, holder, {"moderate": 11}, route=-2)
    battle.apply("pass")
    battle.apply("declare_1")
    events = play(battle, "jump", *faces(6, 33), *faces(4, 20))
    assert told(events, "tries_jump") == {"difficulty": 63}


def test_a_captive_may_plot_a_jump_and_try_it():
    captive = at(20, 0, RUNNER, speed="stopped", held_by="blue_0")
    battle = position(captive, at(0, 0, ship(gun(kind="tractor"))))
    assert legal(battle) == {"speed_stopped", "plot_jump"}
    for action in ("plot_jump", "pass", "declare_1"):
        battle.apply(action)
    events = play(battle, "jump", *faces(5, 17), *faces(4, 20))
    assert told(events, "tries_jump") == {"difficulty": 2 * 13 + 17}


@pytest.mark.parametrize(
    ("units", "low", "high"),
    [(7, 30, 30), (13, 21, 29), (24, 11, 20), (25, 6, 10), (48, 1, 5), (49, 0, 0)],
)
def test_gravity_wells(units, low, high):
    def well(x):
        return ready(terms={"gravity_well": {"x": x, "radius": 6}})

    assert low <= difficulty(well(units)) - 13 <= high
    assert "jump" not in legal(well(6))


def test_a_clean_jump_leaves_the_fight():
    battle = ready()
    assert pools(play(battle, "jump", *faces(4, 13))) == [("astrogation", 4)]
    assert (battle.ending, battle.reward("red")) == ("withdrew", -0.5)


def test_ten_short_is_no_jump_until_next_round():
    battle = ready(plotting=1)
    assert kinds(play(battle, "jump", *faces(4, 16))) == ["tries_jump", "no_jump"]
    assert sheet(battle)["in_play"] and sheet(battle)["this_round"]["jump_tried"]


@pytest.mark.parametrize(
    ("totals", "mishap"),
    [
        ((2,), "drive_damaged"),
        ((3, 4), "radiation"),
        ((5, 6), "cut_out"),
        ((7, 8), "off_course"),
        ((9,), "delayed"),
        ((10,), "system_damaged"),
        ((11, 12), "collision"),
    ],
)
def test_mishaps(totals, mishap):
    for total in totals:
        battle = ready(plotting=1)
        events = play(battle, "jump", *faces(4, 17), total // 2, total - total // 2)
        assert told(events, "mishap") == {"mishap": mishap}
        assert battle.ending == ("crashed" if mishap == "collision" else "withdrew")
