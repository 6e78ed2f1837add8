"""The rules against exact odds, and the scripted tactics against random play."""

import numpy as np
import pytest
from icepool import Die, d

from starfray import Batch
from starfray.runtime.pilots import Pilot
from starfray.runtime.setups import Setup
from tests.d20.table import RULESET, at, cruiser, position
from tests.support import flown, legal, seen

TRIALS = 8000

# Attacker, target, squares between, weapon; then, worked out from the printed figures: the bonus,
# Defense, lowest threat, damage, hardness, and the chances in percent that each hit is foiled.
CASES = [
    ("launch", "courier", 3, 0, 1, 11, 20, 6 @ d(8), 20, []),
    ("fighter", "fighter", 7, 0, 6 - 2, 19, 20, 15 @ d(8), 20, []),
    ("fighter", "assault_fighter", 2, 0, 6, 19, 20, 15 @ d(8), 40, [20]),
    ("corvette", "escort", 20, 1, -3 - 4, 7, 19, 9 @ d(12), 30, [20]),
    ("destroyer", "bulk_freighter", 9, 1, -1, 7, 19, 24 @ d(8), 20, [20, 20]),
    ("strike_cruiser", "battle_cruiser", 12, 0, 4 - 2 - 4, 11, 19, 10 @ d(8), 30, []),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]}-{case[1]}")
def test_exact_odds(case):
    attacker, target, apart, weapon, bonus, defense, threat, damage, hardness, foils = case

    def is_hit(natural):
        return natural == 20 or (natural > 1 and natural + bonus >= defense)

    def multiplier(natural):
        if not is_hit(natural):
            return 0
        return d(20).map(lambda again: 1 + is_hit(again)) if natural >= threat else 1

    times = d(20).map(multiplier)
    for percent in foils:
        times = times * Die({0: percent, 1: 100 - percent})
    exact = (times * damage - hardness).map(lambda points: max(points, 0))

    space = position(at(0, 10, attacker), at(30)).state.ships[0].space
    blue = at(space - 1 + apart, 10, target)
    battle = position(at(0, 10, attacker), blue, {"average_damage": False})
    full = battle.state.ships[1].hit_points[0]
    landing = sum(map(is_hit, range(1, 21)))
    rolled = 0
    for natural in range(1, 21):
        twin = battle.copy()
        twin.apply(
            f"fire_{weapon}", dice=[natural, *[100] * len(foils) * is_hit(natural), *[1] * 40]
        )
        rolled += any(event.kind == "damaged" for event in twin.events(latest=True))
    assert rolled == landing
    if not foils:
        assert seen(battle, f"weapon_{weapon}.chance") == landing / 20

    batch = Batch.from_battles([battle] * TRIALS, seed=0)
    batch.step(np.full(TRIALS, RULESET.action(f"fire_{weapon}")))
    dealt = np.where(batch.done, full, full - batch.engine.records["ships"]["hit_points"][:, 1, 0])
    capped = exact.map(lambda points: min(points, full))
    assert abs(dealt.mean() - float(capped.mean())) < 4 * capped.sd() / TRIALS**0.5


def score(blue_pilot, battles, **setup):
    engine = flown(Setup(RULESET, **setup), battles, Pilot.SCRIPTED, blue_pilot)
    return (np.sign(engine.reward[:, 0]) / 2 + 0.5).mean()


def test_scripted_beats_random_and_every_other_tactic():
    assert score(Pilot.RANDOM, 1000, red=["any"]) >= 0.85
    for other in list(RULESET.tactics)[1:]:
        assert score(Pilot.SCRIPTED + other, 1000, red=["any"]) > 0.55


def test_a_grappled_tactician_escapes_rather_than_fire_at_a_mine():
    layer = cruiser(grapplers=True, minelayer={"warhead": "fusion", "mines": 8})
    holder = at(5, 10, layer, holding="red_0", hold="grapplers")
    battle = position(at(5, holders=1), holder, mines=[(20, 10)])
    assert "fire_0" in legal(battle)
    assert battle.scripted_action() == RULESET.action("escape")


def test_both_sides_can_win_the_one_sided_scenarios():
    for scenario in ("ambush", "convoy"):
        assert 0.15 < score(Pilot.SCRIPTED, 300, scenario=scenario) < 0.85
