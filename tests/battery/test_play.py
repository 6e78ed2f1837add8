"""What must hold in any battle of any ruleset."""

import copy
import json
import pickle

import numpy as np
import pytest

from starfray import Batch, Battle, DiceNeeded
from starfray.runtime.pilots import Pilot
from starfray.runtime.setups import Setup
from starfray.soak import soak, varied_setups
from tests.support import flown

MAX_RECORD_BYTES = 16 * 1024


def random_action(battle):
    return battle.scripted_action("random")


def played(battle, decisions=10**6, pilot="random"):
    for _ in range(decisions):
        if battle.done:
            break
        battle.apply(battle.scripted_action(pilot))
    return battle


def positions(ruleset, count):
    """Battles in progress, from every kind of set-up and every stage of play."""
    generator = np.random.default_rng(0)
    batch = Batch.from_setups(varied_setups(ruleset, generator, count), count, seed=0)
    for step in range(400):
        batch.step(batch.scripted_actions() if step % 3 else batch.random_actions())
        if step in (0, 7, 30, 120, 399):
            yield from (batch.battle(row) for row in range(count))


def test_the_record_and_tables_are_small(ruleset):
    assert ruleset.battle.dtype.itemsize <= MAX_RECORD_BYTES
    assert len(ruleset.actions) <= 256
    assert len(ruleset.fields) <= 512


def test_every_action_and_field_has_its_own_name(ruleset):
    assert len({action.name for action in ruleset.actions}) == len(ruleset.actions)
    assert len({field.name for field in ruleset.fields}) == len(ruleset.fields)
    assert ruleset.slots["enemy_0"]["fields"] and ruleset.slots["enemy_0"]["actions"]
    assert ruleset.endings.at(0).key == "round_limit"


def test_a_short_soak_finds_no_fault_and_meets_every_action(ruleset):
    result = soak(ruleset, seed=0, steps=2500, rows=512, setups=256, audit=25)
    never = [a.name for a, met in zip(ruleset.actions, result.offered, strict=True) if not met]
    assert never == []
    assert result.battles > 100


@pytest.mark.parametrize("pilot", ["random", "scripted"])
def test_invariants_hold_until_the_battle_ends(name, scenario, pilot):
    battle = Battle(name, scenario=scenario, seed=1, rules={"round_limit": 8})
    while not battle.done:
        battle.ruleset.verify(battle.state)
        battle.apply(battle.scripted_action(pilot))
    battle.ruleset.verify(battle.state)
    assert battle.reward("red") == -battle.reward("blue")
    assert battle.legal_actions() == []
    assert battle.events()[-1].kind == "end"
    assert "{" not in battle.narrate()
    assert battle.picture().shape == (640, 960, 3)


def test_an_action_is_accepted_exactly_when_its_mask_says_so(name, scenario):
    battle = Battle(name, scenario=scenario, seed=2)
    for _ in range(6):
        if battle.done:
            break
        before, mask = bytes(battle.state), battle.action_mask()
        for action in range(-1, len(mask) + 1):
            if 0 <= action < len(mask) and mask[action]:
                assert "{" not in battle.describe(action)
                battle.copy().apply(action)
            else:
                with pytest.raises(ValueError, match="illegal"):
                    battle.apply(action)
        assert bytes(battle.state) == before
        played(battle, 9)


def test_a_seed_replays(name, scenario):
    first, again, other = (played(Battle(name, scenario=scenario, seed=s), 300) for s in (5, 5, 6))
    assert first.narrate() == again.narrate() != other.narrate()


def test_copies_play_on_identically(name, scenario):
    battle = played(Battle(name, scenario=scenario, seed=3), 12)
    twins = [
        battle.copy(),
        copy.deepcopy(battle),
        pickle.loads(pickle.dumps(battle)),
        Battle.from_dict(json.loads(json.dumps(battle.to_dict()))),
    ]
    for _ in range(300):
        if battle.done:
            break
        assert all(np.array_equal(twin.observation(), battle.observation()) for twin in twins)
        action = random_action(battle)
        for each in (battle, *twins):
            each.apply(action)
    assert all(twin.to_dict() == battle.to_dict() for twin in twins)


def test_any_position_survives_json(ruleset):
    for battle in positions(ruleset, 24):
        twin = Battle.from_dict(json.loads(json.dumps(battle.to_dict())))
        assert twin.legal_actions() == battle.legal_actions()
        for _ in range(20):
            if not battle.done:
                assert np.array_equal(twin.observation(), battle.observation())
                action = random_action(battle)
                battle.apply(action)
                twin.apply(action)
        assert twin.to_dict() == battle.to_dict()
        assert "{" not in battle.narrate()


def test_a_position_needs_only_its_ships(ruleset):
    ship = next(iter(ruleset.armed_roster))
    position = {"environment": ruleset.name, "ships": {"red_0": ship, "blue_0": ship}}
    assert played(Battle.from_dict(position), pilot="scripted").done


def test_dictated_dice_replace_the_stream(name, scenario):
    rolled, dictated = Battle(name, scenario=scenario, seed=4), None
    for _ in range(60):
        if rolled.done:
            break
        dictated, action = rolled.copy(), random_action(rolled)
        rolled.apply(action)
        faces = [die.face for event in rolled.events(latest=True) for die in event.dice]
        if faces:
            before = dictated.to_dict()
            with pytest.raises(DiceNeeded, match="1d"):
                dictated.apply(action, dice=faces[:-1])
            assert dictated.to_dict() == before
        dictated.apply(action, dice=faces)
        assert dictated.to_dict() == rolled.to_dict()


def test_plain_python_plays_as_the_compiled_rules_do(name, scenario, monkeypatch):
    def play():
        battle = Battle(name, scenario=scenario, seed=7)
        played(played(battle, 60), 90, "scripted")
        return battle.to_dict(), battle.narrate(), battle.observation()

    compiled = play()
    monkeypatch.setenv("STARFRAY_JIT", "0")
    plain = play()
    assert plain[:2] == compiled[:2]
    np.testing.assert_allclose(plain[2], compiled[2], atol=1e-6)


def test_rows_do_not_depend_on_threads_or_batch_size(name):
    batches = [Batch(name, n, seed=9, threads=threads) for n, threads in ((8, 1), (8, 3), (50, 2))]
    for _ in range(300):
        for batch in batches:
            batch.step(batch.random_actions())
    for batch in batches[1:]:
        assert np.array_equal(batch.obs[:8], batches[0].obs)
        assert np.array_equal(batch.engine.records["dice"][:8], batches[0].engine.records["dice"])


@pytest.mark.parametrize("pilot", [Pilot.RANDOM, Pilot.SCRIPTED], ids=["random", "scripted"])
def test_equal_sides_score_a_half(ruleset, pilot):
    for key, scenario in ruleset.scenarios.items():
        if scenario.even:
            n = 2000 if key == "duel" else 400
            engine = flown(Setup(ruleset, key), n, pilot, pilot, seed=11)
            points = np.sign(engine.reward[:, 0]) / 2 + 0.5
            # Three and a half standard errors, since the battery makes some twenty such checks.
            assert abs(points.mean() - 0.5) < 3.5 * max(points.std(), 0.1) / n**0.5, key
