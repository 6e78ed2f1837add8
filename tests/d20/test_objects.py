"""Hazards that move, and seizing or ramming what has no pilot."""

import numpy as np
import pytest

from starfray import Batch, Battle
from starfray.runtime.setups import Setup
from starfray.soak import out_of_range
from tests.d20.table import RULESET, at, boat, do, hazard, hp, hull, position, rolls, sheet, square
from tests.support import seen

TUG = hull(grapplers=True, tractor_beam=True)


def rock(x, y=10, size="gargantuan", drift=(0, 0)):
    return hazard("asteroid", x, y, size, 4500) | {"drift_x": drift[0], "drift_y": drift[1]}


def rock_of(battle):
    found = battle.state.hazards[0]
    return found.x, found.y, found.hit_points


def end_round(battle, dice=()):
    """Red passes, and then blue, whose pass brings the drift."""
    do(battle, "pass").apply("pass", dice=list(dice))
    return battle


def legal(battle, action):
    return bool(battle.action_mask()[RULESET.action(action)])


def test_a_hazard_drifts_at_the_end_of_each_round_until_it_leaves():
    battle = position(at(5), at(30), hazards=[rock(10, 3, drift=(4, -2))])
    assert (seen(battle, "hazard_0.drift_ahead"), seen(battle, "hazard_0.drift_right")) == (4, -2)
    assert rock_of(end_round(battle)) == (14, 1, 4500)
    assert rock_of(end_round(battle))[2] == 0 and "drifts out" in battle.narrate()


@pytest.mark.parametrize(("face", "damage"), [(16, 0), (15, 210)])
def test_a_hazard_that_enters_a_ships_space_must_be_avoided(face, damage):
    battle = end_round(position(at(5), at(30), hazards=[rock(8, drift=(-5, 0))]), [face])
    assert hp(battle, "red_0") == 800 - max(damage - 30, 0)
    assert rock_of(battle) == (3, 10, 4500 - max(damage - 8, 0))


def test_a_drifting_hazard_can_end_the_battle():
    battle = position(at(5, 10, boat()), at(30), hazards=[rock(6, drift=(-1, 0))])
    assert end_round(battle, [1]).done and battle.reward("blue") == 1


def test_a_scenario_sets_the_drift_and_is_even_only_if_that_is_mirrored():
    def field(drift):
        rocks = [
            {"kind": "iceball", "size": "huge", "x": 10, "y": 3, "drift_x": 2},
            {"kind": "iceball", "size": "huge", "x": 30, "y": 25, "drift_x": drift},
        ]
        return {"name": "Shower", "hazards": rocks, "mirror": True}

    assert RULESET.scenario(field(-2)).even and not RULESET.scenario(field(2)).even
    assert Battle("d20", scenario=field(-2), seed=0).state.hazards[1].drift_x == -2


@pytest.mark.parametrize(("size", "dc"), [("large", 24), ("huge", 18), ("gargantuan", 11)])
def test_grapplers_take_a_hazard_by_its_size_and_defense(size, dc):
    for face, held in ((dc - 4 - 1, False), (dc - 4, True)):
        battle = position(at(5, 10, TUG), at(30), hazards=[rock(6, size=size)])
        battle.apply("grapple_hazard", dice=[face])
        assert square(battle, "red_0") == ((6, 10) if held else (5, 10))
        assert legal(battle, "release") == held != legal(battle, "move")


def test_a_ship_that_has_latched_on_drifts_with_the_hazard_and_need_not_avoid_it():
    battle = position(at(5, 10, TUG), at(30), hazards=[rock(6, drift=(3, 0))])
    battle.apply("grapple_hazard", dice=[20])
    assert square(end_round(battle), "red_0") == (9, 10)
    assert end_round(do(battle, "release")).round == 3 and rock_of(battle)[:2] == (12, 10)
    assert square(battle, "red_0") == (9, 10)


def test_a_tractor_beam_tows_a_smaller_hazard_into_other_ships():
    battle = position(at(5, 10, TUG), at(7), hazards=[rock(4)])
    battle.apply("tractor_hazard", dice=[4])  # -3, against Defense 1
    assert rock_of(battle)[:2] == (5, 10)
    do(battle, "move").apply("run_ahead", dice=[1])
    assert rock_of(battle)[:2] == square(battle, "red_0") == (11, 10)
    assert (hp(battle, "red_0"), hp(battle, "blue_0")) == (800, 800 - 180)


def test_a_tractor_beam_and_a_hazard_as_large_hold_each_other_still():
    battle = position(at(5, 10, TUG), at(30), hazards=[rock(6, size="colossal", drift=(3, 0))])
    battle.apply("tractor_hazard", dice=[2])
    assert not legal(battle, "move") and seen(battle, "own.defense") == 7 - 2 - 4
    assert rock_of(end_round(battle))[:2] == (5, 10)


def test_only_a_solid_hazard_that_is_adjacent_can_be_seized():
    for thing in (rock(7), hazard("debris_cloud", 6)):
        battle = position(at(5, 10, TUG), at(30), hazards=[thing])
        assert not (legal(battle, "grapple_hazard") or legal(battle, "tractor_hazard"))


def test_a_hold_ends_with_its_hazard():
    held = at(5, 10, TUG, held_hazard=0, hold="grapplers")
    battle = position(held, at(30), hazards=[hazard("iceball", 5, hit_points=40)])
    do(battle, "fire_0").apply("target_hazard_0", dice=[15])
    assert sheet(battle, "red_0")["held_hazard"] == -1 and legal(battle, "move")


def test_an_opposed_check_captures_a_decoy():
    for left in (0, 10):
        tug = TUG if left == 0 else boat(size="huge", weapons=[], grapplers=True)
        battle = do(position(at(5, 10, tug), at(6, 10, hull(decoys=1), decoy=10)), "grapple")
        battle.apply("target_decoy", dice=[1, 20])  # 24 or 16, against 24
        assert sheet(battle, "blue_0")["decoy"] == left
        assert rolls(battle.events(latest=True), "decoy")[0].values["modifier"] == 4


def test_a_ship_recovers_its_own_decoy():
    battle = position(at(5, 10, TUG | {"decoys": 2}, decoy=10, decoys=1), at(30))
    battle.apply("recover_decoy", dice=[10, 10])
    assert (sheet(battle, "red_0")["decoy"], sheet(battle, "red_0")["decoys"]) == (0, 2)
    assert not legal(battle, "fire_0")


def test_ramming_a_hazard_is_a_check_to_hit_it():
    for face, damage in ((3, 0), (4, 105)):  # +4, against 5 and a Huge object's Defense of 3
        battle = do(position(at(5), at(30), hazards=[rock(8, size="huge")]), "move")
        battle.apply("ram_hazard", dice=[face])
        assert hp(battle, "red_0") == 800 - max(damage - 30, 0)
        assert rock_of(battle)[2] == 4500 - max(damage - 8, 0)
        assert legal(battle, "step_ahead") == (damage == 0) and not legal(battle, "ram_hazard")


def test_random_play_among_drifting_hazards_keeps_every_invariant():
    sizes = ("large", "huge", "gargantuan", "colossal", "huge", "colossal")
    rocks = [
        {"kind": "iceball", "size": size, "x": 15 + 2 * k, "y": 10 + k, "drift_x": k % 3 - 1}
        for k, size in enumerate(sizes)
    ]
    fleet = [TUG | {"decoys": 3}, boat(grapplers=True, tractor_beam=True, wing=2), "strike_cruiser"]
    scenario = {"name": "Shower", "hazards": rocks, "starting_range": 6}
    batch = Batch.from_setups([Setup(RULESET, scenario, fleet, fleet)], 32, seed=0)
    offered = np.zeros(len(RULESET.actions), bool)
    for step in range(800):
        batch.step(batch.random_actions())
        offered |= batch.mask.any(axis=0)
        RULESET.verify(RULESET.battle.over(batch.engine.records.copy())[step % batch.n])
    assert list(out_of_range(RULESET, batch.engine.records)) == []
    assert offered[RULESET.action("grapple_hazard") :].all()
