"""Running the enemy at a game master's table."""

import random
import re
import sys
import tomllib
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import starfray
from starfray import Batch, Battle, StarfrayError
from starfray_agents import act, advise, duel, load_captain

PAGE = (Path(__file__).parents[2] / "docs" / "table.md").read_text("utf-8")
INTERNALS = re.compile(r"agenda|\btask\b|\bsteps?\b|index|Error")
SHIP = {"trek": "constitution", "drifters": "quillback", "d6": "x_wing", "d20": "frigate"}
CLOSE = {"trek": "transporter", "drifters": "engaged", "d6": 6, "d20": 2}
# The rest fall in the deciding ship's own turn, where `to_act` and `after` reach them.
OUT_OF_TURN = {
    "trek": "defend boost divide starting_range",
    "d6": "dodge pay shields share initiative",
    "d20": "opportunity member divide strike turn",
    "drifters": "banes boons intercept chaff_hit stop_hit shift slew reaction reaction_mode pursuit"
    " offset next_ship knock_out stray_fire",
}


def examples(name):
    (section,) = (s for s in PAGE.split("\n### ")[1:] if f'environment = "{name}"' in s)
    base = tomllib.loads(re.search(r"```toml\n(.*?)```", section, re.DOTALL)[1])
    rows = [re.findall(r"`((?:ask|after) = .*?)`", line) for line in section.splitlines()]
    return [base | tomllib.loads("\n".join(row)) for row in rows if row]


def close_fight(name, **more):
    ships = dict.fromkeys(("red_0", "red_1", "blue_0", "blue_1"), SHIP[name])
    return {"environment": name, "to_act": "blue", "range": CLOSE[name], "ships": ships, **more}


def test_each_decision_out_of_turn_has_an_example_that_plays_on(name, ruleset):
    reached = set()
    for position in examples(name):
        battle = Battle.from_dict(position)
        assert battle.ship == position["ask"]["ship"]
        assert advise(position).order in {ruleset.actions[a].name for a in battle.legal_actions()}
        reached.add(battle.decision)
        for action in battle.legal_actions()[-3:]:
            future = Battle.from_dict(battle.to_dict() | {"round_limit": 2, "dice": "1" * 16})
            future.apply(action)
            while not future.done:
                ruleset.verify(future.state)
                future.apply(future.scripted_action())
    assert reached == set(OUT_OF_TURN[name].split())
    assert {each["ask"]["decision"] for each in examples(name)} == set(ruleset.shorthand.moments)


def test_a_careless_question_is_answered_or_refused_in_the_games_terms(name, ruleset):
    whims, refused = random.Random(0), 0
    values = [0, 1, 3, 99, -1, "red_0", "blue_0", "blue_1", "evade", "ram", "disengage", [2], None]
    for position in examples(name) * 12:
        keys = ["ship", "enemy", *ruleset.shorthand.moments[position["ask"]["decision"]].keys]
        careless = position | {"ask": position["ask"] | {whims.choice(keys): whims.choice(values)}}
        careless["ships"] = {
            key: whims.choice([ship, ship, *ruleset.roster]) if whims.random() < 0.3 else ship
            for key, ship in position["ships"].items()
        }
        try:
            battle = Battle.from_dict(careless, seed=0)
        except StarfrayError as error:
            assert str(error).startswith("position.") and not INTERNALS.search(str(error))
            refused += 1
            continue
        for _ in range(30):
            if not battle.done:
                ruleset.verify(battle.state)
                battle.apply(battle.scripted_action("random"))
    assert refused


def test_a_bare_decision_on_the_agenda_needs_no_steps_behind_it(name, ruleset):
    for decision in ruleset.decisions:
        position = close_fight(name, agenda=[{"decision": decision.key, "ship": "blue_0"}])
        del position["to_act"]
        try:
            Battle.from_dict(position)
        except StarfrayError as error:
            assert not INTERNALS.search(str(error))


def test_the_d6_shot_is_rolled_as_it_was_described():
    """An X-wing's 4D+2 with 3D of fire control, less 1D for a second action."""
    ships = {"red_0": {"base": "x_wing", "skills": {"gunnery": "4D+2"}}, "blue_0": "tie_ln"}
    asked = {"decision": "dodge", "ship": "blue_0", "actions": 2}
    battle = Battle.from_dict({"environment": "d6", "range": 10, "ships": ships, "ask": asked})
    with pytest.raises(starfray.DiceNeeded) as need:
        battle.apply("pass", dice=[])
    assert need.value.sides == [6] * 6


def test_a_lost_ship_keeps_its_id(name):
    position = close_fight(name)
    position["ships"]["red_0"] = {"ship": SHIP[name], "in_play": False}
    battle = Battle.from_dict(position, seed=0)
    while not battle.done:
        assert battle.ship != "red_0"
        battle.apply(battle.scripted_action())


@pytest.mark.parametrize("units", [2, 12, 25])
def test_the_range_of_a_question_is_between_its_two_ships(units):
    ships = {"red_0": "x_wing", "red_1": "y_wing"} | {f"blue_{n}": "tie_ln" for n in range(3)}
    asked = {"decision": "dodge", "ship": "blue_0", "enemy": "red_0"}
    battle = Battle.from_dict({"environment": "d6", "range": units, "ships": ships, "ask": asked})
    battle.apply("pass")
    (shot, *_) = (event for event in battle.events() if event.kind == "fires")
    assert units in shot.values.values()


def test_a_position_and_its_faces_have_one_result(name, scenario):
    ships = Battle(name, scenario=scenario, seed=0).to_dict()["ships"]
    position = {
        "environment": name,
        "scenario": scenario,
        "ships": {key: {k: ship[k] for k in ("design", "carrier")} for key, ship in ships.items()},
    }

    def played():
        whims, script, asked = random.Random(0), load_captain(name, "scripted", seed=0), []

        def rolling(call):
            faces = []
            while True:
                try:
                    return call(dice=faces)
                except starfray.DiceNeeded as need:
                    asked.append(need.sides)
                    faces += [whims.randint(1, sides) for sides in need.sides]

        battle = rolling(partial(Battle.from_dict, position))
        for _ in range(40):
            if not battle.done:
                rolling(partial(battle.apply, script.act(battle)))
        return battle.to_dict() | {"asked": asked}

    first, second = played(), played()
    assert first.pop("dice") != second.pop("dice")
    assert first == second


@pytest.mark.parametrize("captain", ["cadet", "officer", "ace", "scripted", "random", "search:20"])
def test_advice_is_the_captains_own(name, captain):
    battle = Battle.from_dict(close_fight(name), seed=0)
    for seed in range(6):
        advice = load_captain(name, captain, seed).advise(battle)
        assert battle.ruleset.action(advice.order) == load_captain(name, captain, seed).act(battle)
        assert {o.name: o.preference for o in advice.orders}[advice.order] > 0


def test_a_cadets_preferences_are_how_often_it_gives_each_order():
    position = close_fight("d6")
    preferences = {o.name: o.preference for o in advise(position, "cadet").orders}
    batch = Batch.from_battles([Battle.from_dict(position)] * 3000)
    given = Counter(batch.ruleset.actions[a].name for a in load_captain("d6", "cadet", 0)(batch))
    assert {key: given[key] / 3000 for key in preferences} == pytest.approx(preferences, abs=0.03)
    assert preferences != {o.name: o.preference for o in advise(position, "ace").orders}


def test_a_bot_that_plays_the_cadets_top_order_is_as_weak_as_the_cadet():
    results, cadet = [], load_captain("trek", "cadet")
    for seed in range(40):
        battle = Battle("trek", red="galaxy", blue="galaxy", seed=seed)
        while not battle.done:
            if battle.side == "red":
                battle.apply(advise(battle.to_dict(), cadet).orders[0].name)
            else:
                battle.apply(battle.scripted_action())
        results.append((np.sign(battle.reward("red")) + 1) / 2)
    cadets = duel("trek", "cadet", battles=2000, red="galaxy", blue="galaxy", seed=0).score
    assert np.mean(results) == pytest.approx(cadets, abs=0.2)


def test_a_turn_is_the_same_whether_its_dice_come_at_once_or_roll_by_roll(name):
    position, whims, faces, orders, spare = close_fight(name), random.Random(1), [], [], []
    while True:
        turn = act(position, "cadet", side="blue", dice=spare)
        position, orders = turn.position, orders + turn.orders
        if not turn.dice_needed:
            break
        rolled = [whims.randint(1, sides) for sides in turn.dice_needed.sides]
        faces, spare = faces + rolled, turn.spare_dice + rolled
    whole = act(close_fight(name), "cadet", dice=faces)
    assert whole.orders == orders != [] and whole.side != "blue" and whole.spare_dice == []
    assert whole.position | {"dice": 0} == position | {"dice": 0}
    assert [die.face for event in whole.events for die in event.dice] == faces


@pytest.mark.parametrize("captain", ["random", "scripted", "cadet", "search:8"])
def test_standing_orders_hold_and_leave_the_battle_as_it_was(name, ruleset, captain):
    batch = Batch.from_battles([Battle.from_dict(close_fight(name))] * 16, seed=0)
    free = load_captain(name, captain, 0)
    banned = Counter(ruleset.actions[a].name for a in free(batch) if a).most_common(1)[0][0]
    bound = load_captain(name, captain, 0, forbid=["Never ram", "do not board", "flee", banned])
    for _ in range(25):
        masks, actions = batch.mask.copy(), bound(batch)
        assert (batch.mask == masks).all()
        for row, action in enumerate(actions):
            if (given := ruleset.actions[action].name) == banned or given.startswith("ram"):
                others = masks[row] & ~bound.forbidden & ~batch.engine.giving_up()[row]
                assert not others.any()
        batch.step(actions)
    advice = advise(close_fight(name), captain, forbid=banned)
    assert advice.order != banned and {o.name: o.preference for o in advice.orders}[banned] == 0
    with pytest.raises(StarfrayError, match="Did you mean 'ram'"):
        load_captain(name, captain, forbid="rams")


def test_an_escort_fight_takes_a_request_for_each_turn_and_each_roll(client):
    ships = {"red_0": "yt_1300", "red_1": "x_wing"} | {f"blue_{n}": "tie_ln" for n in range(3)}
    objectives = {"red": {"kind": "protect", "ship": "red_0", "rounds": 6}}
    position = {"environment": "d6", "range": 20, "ships": ships, "objectives": objectives}
    whims, requests, turns, rolls = random.Random(0), 0, 0, 0
    side, faces = "blue", []
    while side:
        body = {"position": position, "captain": "officer", "side": side, "dice": faces}
        reply, requests = client.post("/act", json=body).raise_for_status().json(), requests + 1
        position, faces = reply["position"], reply["spare_dice"]
        if reply["dice_needed"]:
            faces += [whims.randint(1, sides) for sides in reply["dice_needed"]["sides"]]
            rolls += 1
        else:
            assert reply["side"] != side and faces == []
            side, turns = reply["side"], turns + 1
    assert requests == turns + rolls and turns > 4
    assert reply["events"][-1]["kind"] == "end" and Battle.from_dict(position).done


def test_the_server_takes_standing_orders_positions_and_scenarios(client):
    position = close_fight("trek")
    free = client.post("/advise", json={"position": position, "captain": "scripted"}).json()
    asked = {"position": position, "captain": "scripted", "forbid": [free["order"]]}
    assert client.post("/advise", json=asked).json()["order"] != free["order"]
    assert free["order"] not in client.post("/act", json=asked).json()["orders"]
    assert client.post("/act", json=asked | {"forbid": ["x"]}).json()["field"] == "forbid"

    taken_up = client.post("/battles", json={"position": position, "side": "blue"}).json()
    assert taken_up["prompt"]["ship"] == "blue_0"
    mission = {"name": "Mine", "red": ["galaxy"], "objectives": {"red": {"kind": "protect"}}}
    view = client.post("/battles", json={"ruleset": "trek", "scenario": mission}).json()
    assert "red must protect it" in view["frames"][-1]["ships"][0]["notes"]
    for body, field in (
        ({"ruleset": "trek", "scenario": mission | {"Blue": [["anvil", "a.toml"]]}}, "scenario"),
        ({"position": position, "red": ["galaxy"]}, "red"),
        ({"position": position, "ruleset": "d6"}, "ruleset"),
        ({}, "ruleset"),
    ):
        assert client.post("/battles", json=body).json()["field"] == field


@pytest.mark.parametrize("captain", ["py:this:s", "crew:ace,helm=py:this:s"])
def test_a_request_causes_no_import(client, captain):
    for route in ("/advise", "/act", "/battles"):
        reply = client.post(route, json={"position": close_fight("trek"), "captain": captain})
        assert reply.json()["field"] == "captain"
    assert "this" not in sys.modules
