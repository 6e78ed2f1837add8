"""What a player is asked and told: in words, with true odds, on a map that can be read."""

import re
from itertools import combinations, islice

import numpy as np
import pytest

from starfray import Battle
from starfray.core import hooks
from starfray.render.lettering import LABEL_SIZE, width_of
from starfray_agents.play.frames import Lens
from starfray_agents.play.prompts import prompt_for
from starfray_agents.play.results import result_of
from tests.support import kinds, legal

SIZE = 700, 420
RAW = re.compile(
    r"\b[a-z]+_[a-z0-9]+\b|\b(hazard|crew member|mount|weapon|craft|slot) \d|[{}]", re.I
)
ODDS = re.compile(r"^(\d+)% to hit(?! the area)")


def moments(name, scenario, every, seed=1, most=200):
    """A battle at some of its decisions, which are made by script and by chance in turn."""
    battle = Battle(name, scenario=scenario, seed=seed)
    for step in range(most):
        if battle.done:
            break
        if step % every == 0:
            yield battle
        battle.apply(battle.scripted_action(*["random"][: step % 3 == 0]))


def test_every_order_is_offered_in_words_that_tell_no_secret(name, scenario):
    for battle in moments(name, scenario, 5):
        prompt = prompt_for(battle, SIZE)
        assert sorted(order.name for order in prompt.orders) == sorted(legal(battle))
        assert not prompt.orders[0].gives_up
        told = [text for order in prompt.orders for text in (order.words, order.help)]
        told += [prompt.question, prompt.briefing]
        told += [event.text for event in battle.events(latest=True)]
        assert [text for text in told if RAW.search(text)] == []
        twin = battle.copy(seed=7)
        hooks.redraw_hidden(twin.state, battle.side == "blue")
        assert prompt_for(twin, SIZE) == prompt


def test_every_decision_has_a_question(ruleset):
    assert set(ruleset.help.questions) == set(ruleset.decisions.keys())


def label_boxes(shapes):
    for shape in shapes:
        if shape["kind"] == "text":
            (x, y), size = shape["at"], shape["size"]
            wide = width_of(shape["words"], size)
            x -= wide * "lmr".index(shape["anchor"][0]) / 2
        elif shape.get("label"):
            (x, y), size = np.add(shape["at"], shape["label_at"]), LABEL_SIZE
            wide = width_of(shape["label"], size)
            x -= wide / 2
        else:
            continue
        yield x + 0.5, y - size / 2, x + wide - 0.5, y + size / 2


def test_labels_neither_overprint_nor_leave_the_map(name, scenario):
    for battle in moments(name, scenario, 25):
        shapes = Lens(battle.ruleset, 0, SIZE).frame(battle.state).shapes
        boxes = np.array(list(label_boxes(shapes)))
        assert boxes.min() >= 0
        assert (boxes[:, 2:] <= SIZE).all()
        for one, other in combinations(boxes, 2):
            assert (one[:2] >= other[2:]).any() or (other[:2] >= one[2:]).any()


def forecasts(name):
    """Battles with an order that shows a chance to hit, and that order."""
    for seed in range(40):
        for battle in moments(name, "duel", 1, seed, 80):
            shots = [order for order in prompt_for(battle).orders if ODDS.match(order.forecast)]
            if shots:
                yield battle, shots[seed % len(shots)]
                break


def test_an_attack_shows_its_chance_and_its_damage(name):
    told = [order.forecast for _, order in islice(forecasts(name), 5)]
    assert len([text for text in told if "damage" in text or "of the time" in text]) == 5


def test_a_trek_forecast_is_borne_out_by_the_dice():
    ships = {"red_0": {"ship": "galaxy"}, "blue_0": {"ship": "galaxy"}}
    position = {"environment": "trek", "range": "phaser", "to_act": "red", "ships": ships}
    battle = Battle.from_dict(position)
    (attack,) = (order for order in prompt_for(battle).orders if order.name.startswith("attack"))
    hits = 0
    for seed in range(600):
        twin = battle.copy(seed=seed)
        twin.apply(attack.name)
        while not {"hit", "miss"} & set(kinds(twin.events())):
            twin.apply(twin.legal_actions()[0])
        hits += "hit" in kinds(twin.events())
    assert hits / 600 == pytest.approx(int(ODDS.match(attack.forecast)[1]) / 100, abs=0.06)


def test_the_result_names_the_ships_and_gives_the_points(name, ruleset):
    endings = set()
    for seed, limit in enumerate([1, 1, 1, 30, 30, 30]):
        battle = Battle(name, seed=seed, rules={"round_limit": limit})
        assert "broken off" in result_of(ruleset, battle.state, 0)
        while not battle.done:
            battle.apply(battle.scripted_action())
        told = result_of(ruleset, battle.state, 0)
        names = [ship.design.name.decode() for ship in battle.state.ships[:1]]
        assert names[0] in told
        assert not re.search("the loser|the winner|a side", told)
        assert told.startswith((battle.winner or "red").title())
        assert (battle.ending == "round_limit") == ("% of its strength left" in told)
        endings.add(battle.ending == "round_limit")
    assert endings == {True, False}


@pytest.mark.parametrize("game", ["d6", "d20"])
def test_a_forecast_is_borne_out_by_the_dice(game):
    for battle, order in islice(forecasts(game), 3):
        misses = 0
        for seed in range(400):
            twin, plan = battle.copy(seed=seed), [order.name, *order.aims[0].then]
            told = []
            while "fires" not in told[:-1]:
                wanted = plan.pop(0) if plan else "pass"
                twin.apply(wanted if wanted in legal(twin) else twin.legal_actions()[0])
                told += kinds(twin.events(latest=True))
            misses += told[told.index("fires") + 1] in ("miss", "shot_down")
        stated = int(ODDS.match(order.forecast)[1]) / 100
        assert 1 - misses / 400 == pytest.approx(stated, abs=0.07)
