"""Dice, the set of legal actions, `Battle` and `Batch`."""

import copy
import pickle

import numpy as np
import pytest

import starfray
from starfray import Batch, Battle, DiceNeeded, StarfrayError
from starfray.core import dice, orders
from starfray.core.state import MAX_ACTIONS, BattleState
from tests.trek.bridge import at, position

SPLITMIX_FROM_ZERO = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]


def test_the_generator_is_splitmix64():
    stream, words = 0, []
    for _ in SPLITMIX_FROM_ZERO:
        stream = dice.advanced(stream)
        words.append(dice.mixed(stream))
    assert words == SPLITMIX_FROM_ZERO


def test_compiled_dice_are_the_same_generator():
    battle = position(at(4), at(7), dice="0" * 16)
    battle.apply("pursue")
    expected = [(word >> 32) * 6 // 2**32 + 1 for word in SPLITMIX_FROM_ZERO]
    assert [die.face for die in battle.events(latest=True)[0].dice[:3]] == expected


def test_any_set_of_actions_is_counted_and_indexed():
    generator = np.random.default_rng(0)
    for size in (1, 2, 5, 60, MAX_ACTIONS):
        battle, chosen = (
            BattleState.blank(),
            sorted(generator.permutation(MAX_ACTIONS)[:size].tolist()),
        )
        for index, action in enumerate(chosen):
            (orders.offer_giving_up if index % 3 == 1 else orders.offer)(battle, action)
        fighting = [action for index, action in enumerate(chosen) if index % 3 != 1]
        for giving_up, wanted in ((True, chosen), (False, fighting)):
            count = orders.count_legal(battle, giving_up)
            assert [orders.nth_legal(battle, index, giving_up) for index in range(count)] == wanted


def test_random_play_is_even_and_gives_up_only_when_told():
    battle = position(at(4), at(6))
    batch = Batch.from_battles([battle] * 8000, seed=0)
    quit_action = battle.ruleset.action("self_destruct")
    for quit in (False, True):
        wanted = [action for action in battle.legal_actions() if quit or action != quit_action]
        actions, counts = np.unique(batch.random_actions(quit=quit), return_counts=True)
        assert actions.tolist() == wanted
        assert counts / 8000 == pytest.approx(1 / len(wanted), abs=0.02)


def test_short_dice_say_what_is_needed_and_change_nothing():
    battle = position(at(4), at(7))
    before = (
        battle.to_dict(),
        battle.narrate(),
        battle.legal_actions(),
        battle.observation().tolist(),
    )
    with pytest.raises(DiceNeeded, match="3d6, as Red Constitution rolls its drive") as caught:
        battle.apply("pursue", dice=[4, 4])
    assert pickle.loads(pickle.dumps(caught.value)).sides == [6, 6, 6]
    with pytest.raises(DiceNeeded, match="rolls the difficulty"):
        battle.apply("pursue", dice=[4] * 5)
    for bad in ([7] * 8, [0] * 8, [1.5] * 8, ["6"] * 8, 6, [1] * 5000):
        with pytest.raises(StarfrayError):
            battle.apply("pursue", dice=bad)
    after = (
        battle.to_dict(),
        battle.narrate(),
        battle.legal_actions(),
        battle.observation().tolist(),
    )
    assert after == before


def test_a_copy_keeps_the_dice_unless_seeded():
    def rolls(battle):
        battle.apply("pursue")
        return [event.dice for event in battle.events(latest=True)]

    battle = position(at(4), at(7))
    assert rolls(battle.copy(seed=1)) == rolls(battle.copy(seed=1)) != rolls(battle.copy(seed=2))
    assert rolls(copy.copy(battle)) == rolls(battle)


def test_an_illegal_action_changes_no_row():
    batch = Batch("trek", 6, seed=0)
    before = batch.engine.records.tobytes(), batch.obs.tobytes()
    for bad, named in ((batch.ruleset.action("leave"), "leave"), (-1, "-1"), (999, "999")):
        actions = batch.random_actions()
        actions[4] = bad
        with pytest.raises(ValueError, match=f"{named}.*row 4"):
            batch.step(actions)
    for bad in (np.zeros(6), np.zeros(5, int), None):
        with pytest.raises(ValueError, match="6 whole numbers"):
            batch.step(bad)
    assert (batch.engine.records.tobytes(), batch.obs.tobytes()) == before


def test_a_row_plays_as_its_battle_does_and_then_restarts():
    batch = Batch("trek", 3, seed=1)
    battle = batch.battle(1)
    while not battle.done:
        assert np.array_equal(batch.obs[1], battle.observation())
        assert (("red", "blue")[batch.side[1]], batch.ship[1]) == (battle.side, 0)
        actions = batch.scripted_actions()
        battle.apply(actions[1])
        batch.step(actions)
        assert batch.done[1] == battle.done
    assert batch.reward[1].tolist() == [battle.reward("red"), battle.reward("blue")]
    assert np.array_equal(batch.final_obs[1], battle.observation())
    assert batch.battle(1).round == 0


def test_battles_go_into_a_batch_with_their_dice_or_fresh_ones():
    battle = Battle("trek", seed=0)
    same, fresh = Batch.from_battles([battle] * 2), Batch.from_battles([battle] * 2, seed=1)
    assert same.battle(1).to_dict() == battle.to_dict()
    assert len({b.to_dict()["dice"] for b in (battle, fresh.battle(0), fresh.battle(1))}) == 3
    assert np.array_equal(fresh.obs[0], battle.observation())


def test_a_batch_survives_pickling():
    batch = Batch("trek", 8, seed=0, threads=2)
    twin = pickle.loads(pickle.dumps(batch))
    for each in (batch, twin) * 50:
        each.step(each.random_actions())
    assert np.array_equal(batch.obs, twin.obs)


def test_shaping_is_zero_sum_and_adds_up_to_the_change_in_lead():
    battle = position(at(4), at(6, ratings={"defenses": 0}))
    batch = Batch.from_battles([battle], seed=0)
    batch.engine.set_shaping(2)
    batch.reset(0)
    paid = 0
    while paid == 0:
        batch.step(batch.scripted_actions())
        paid, blue = batch.reward[0]
    ships = batch.battle(0).to_dict()["ships"]
    assert blue == -paid
    assert paid == pytest.approx(2 * (34 - sum(ships["blue_0"]["ratings"].values())) / 40)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ruleset": "trec"}, "Did you mean 'trek'"),
        ({"red": ["galaxi"]}, "Did you mean 'galaxy'"),
        ({"scenario": "flet"}, "Did you mean 'fleet'"),
        ({"rules": {"bording": "open"}}, "Did you mean 'boarding'"),
        ({"rules": {"boarding": "opn"}}, "Did you mean 'open'"),
        ({"rules": {"round_limit": 0}}, "round_limit"),
        ({"red": ["galaxy"] * 5}, "at most 4 ships"),
        ({"red": [["galaxy"] * 5000]}, "at most 4096"),
        ({"blue": []}, "at least one ship"),
        ({"red": [7]}, "an id, a path"),
        ({"n": 0}, "from 1 to"),
        ({"n": 10**9}, "from 1 to"),
        ({"threads": 0}, "threads"),
        ({"seed": -1}, "seed"),
        ({"shaping": float("nan")}, "shaping"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(StarfrayError, match=message):
        Batch(**{"ruleset": "trek", "n": 2} | options)


def test_the_registry_lists_ids():
    assert {"shuttlecraft", "galaxy"} <= set(starfray.ships("trek"))
    assert list(starfray.scenarios("trek")) == [
        "duel",
        "fleet",
        "escape",
        "rescue",
        "drill",
        "escort",
    ]


def test_shaping_pays_nothing_back_for_taking_both_sides_down():
    beaten = {"ship": "constitution", "ratings": {"firepower": 0, "defenses": 0, "sensors": 0}}
    ships = {"red_0": beaten, "blue_0": "bird_of_prey"}
    position = {"environment": "trek", "to_act": "red", "range": "transporter", "ships": ships}
    battle = Battle.from_dict(position)
    battle.engine.set_shaping(1)
    battle.apply("self_destruct", dice=[6] * 200)
    assert not any(ship.in_play for ship in battle.state.ships)
    assert battle.engine.reward[0, 0] < battle.reward("red") == -1
