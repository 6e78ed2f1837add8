"""The narrative dice, and how a pool is built."""

from collections import Counter

import pytest

from starfray import Battle, StarfrayError
from starfray.drifters import Dice
from starfray.drifters.rules import dice as rules
from starfray.drifters.vocabulary.rolls import Roll
from tests.drifters.bridge import (
    FACES,
    at,
    both,
    dice_in,
    duel,
    faces_for,
    position,
    sheet,
    ship,
    turn,
)

NAMES = dict(zip(FACES, ("mastery", "ability", "boon", "peril", "trial", "bane"), strict=True))
# The chance of a pass, and the mean net Successes and Boons, worked out by exact enumeration.
EXACT = [
    ("2M2A v 2T", 0.7987, 1.9167, 1.0833),
    ("4A v 2T", 0.7205, 1.5000, 1.0000),
    ("2M2A 3+d v 2T 1-d", 0.8585, 2.5833, 2.7500),
    ("2M1A v 3T", 0.5787, 0.7917, -0.2917),
    ("2M1A v 2P2T 1-d", 0.2988, -0.5417, -1.2083),
]


@pytest.mark.parametrize(("pool", "chance", "successes", "boons"), EXACT)
def test_exact_odds(pool, chance, successes, boons):
    odds, mean_boons = Counter({0: 1.0}), 0.0
    for kind in dice_in(pool):
        faces, before, odds = getattr(Dice(), NAMES[kind]), odds, Counter()
        mean_boons += sum(face.boons for face in faces) / len(faces)
        for net, share in before.items():
            for face in faces:
                odds[net + face.successes] += share / len(faces)
    passing = sum(share for net, share in odds.items() if net >= 1)
    mean = sum(net * share for net, share in odds.items())
    assert (passing, mean, mean_boons) == pytest.approx((chance, successes, boons), abs=5e-5)


def test_rolled_dice_meet_the_exact_odds():
    state, throws, passes = duel().copy(seed=0).state, 4000, 0
    for _ in range(throws):
        rules.bare_pool(state, 2, 1, 3)
        passes += rules.throw(state, Roll.ATTACK, 0)
    assert passes / throws == pytest.approx(0.5787, abs=3.5 * 0.5 / throws**0.5)


@pytest.mark.parametrize(
    ("agility", "ranks", "pool"), [(4, 2, "2M2A"), (4, 0, "4A"), (2, 5, "2M3A"), (3, 3, "3M")]
)
def test_a_pool_is_a_characteristic_and_a_skill(agility, ranks, pool):
    battle = duel(ship(crew=[{"post": "mount_0", "agility": agility, "gunnery": ranks}]))
    turn(battle, "fire", f"{pool} v 2T = 1S")
    assert both(battle, "hull_damage") == (0, 4)


def test_symbols_cancel_but_rare_ones_keep_their_effect():
    battle = position(at(0, heat=10), at(2))
    events = turn(battle, "fire spend_breakdown", "2M1A v 1P1T 1-d = 1S BT Cal", 1)
    result = next(event for event in events if event.kind == "result")
    assert result.values == {"successes": 1, "boons": 0, "extra": "both"}
    assert result.text == "That leaves 1 Success and no Boons, with a Breakthrough and a Calamity."
    assert both(battle, "critical_count") == (0, 1)
    assert sheet(battle)["mounts"][0]["jammed"]


@pytest.mark.parametrize(
    ("state", "pool"),
    [
        ({"critical_count": 1, "criticals": {"spalled_plate": 1}}, "1P1T"),
        ({"heat": 10}, "1P1T 1-d"),
        ({"heat": 10, "critical_count": 1, "criticals": {"spalled_plate": 1}}, "2P 1-d"),
    ],
)
def test_heat_and_critical_hits_upgrade_checks(state, pool):
    battle = position(at(0, **state), at(2))
    turn(battle, "fire", f"2M1A v {pool} = 1S")
    assert both(battle, "hull_damage") == (0, 4)


def test_the_faces_can_be_replaced():
    scenario = {"name": "Loaded", "dice": {"ability": ["Two Successes"] * 8}}
    battle = Battle(
        "drifters", scenario=scenario, red=[ship()], blue=[ship()], dice=faces_for("1M2A = 0S") * 2
    )
    first = next(event for event in battle.events() if event.kind == "result")
    assert first.values["successes"] == 4
    with pytest.raises(StarfrayError, match="The Boon Die has 6 faces"):
        Battle("drifters", scenario={"name": "Short", "dice": {"boon": ["blank"]}})


def test_each_side_spends_what_is_its_own():
    battle = duel(blue=ship(armor=2))
    turn(battle, "fire", "2M1A v 2T = 1S 4Bo")
    assert (battle.ship, battle.station, battle.decision) == ("red_0", "gunnery", "boons")
    battle = duel()
    turn(battle, "fire", "2M1A v 2T = 1S 2Ba")
    assert (battle.ship, battle.station, battle.decision) == ("blue_0", "command", "banes")


def test_default_spends_ask_nobody():
    battle = duel(blue=ship(armor=2), rules={"spends": "automatic"})
    turn(battle, "fire", "2M1A v 2T = 1S 4Bo", 1)
    assert both(battle, "critical_count") == (0, 1)
    turn(battle, "fire", "2M1A v 1P1T 1-d = 1S 3Ba")
    assert sheet(battle, "blue_0")["mounts"][0]["jammed"]
    assert (battle.round, battle.decision) == (2, "order")
