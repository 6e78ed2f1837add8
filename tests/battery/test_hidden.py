"""Redraw all that a side may not know, and nothing that this side is given changes."""

import numpy as np
import pytest

from starfray import Battle
from starfray.core import hooks
from starfray.core.names import SIDES
from starfray_agents import load_captain
from starfray_agents.play.frames import Lens
from starfray_agents.play.prompts import prompt_for
from tests.battery.test_play import positions

PICTURE = 960, 640


def redrawn(ruleset, count=24):
    """A side, a battle, and a twin of it with other secrets and the same dice to come."""
    for seed, battle in enumerate(positions(ruleset, count)):
        for number, side in enumerate(SIDES):
            twin = battle.copy(seed=seed)
            hooks.redraw_hidden(twin.state, number)
            twin.state.dice = battle.state.dice
            if twin.to_dict() != battle.to_dict():
                yield side, battle, twin


@pytest.fixture
def pairs(ruleset):
    found = list(redrawn(ruleset))
    assert bool(found) == (ruleset.redraw_hidden is not hooks.nothing_hidden)
    return found


def observations(battle, side):
    return [battle.observation(ship) for ship in battle.ships if ship.startswith(side)]


def at_own_decisions(pairs):
    """Each twin is opened as a position, so that its legal actions are worked out anew."""
    for side, battle, twin in pairs:
        if side == battle.side:
            yield side, Battle.from_dict(battle.to_dict()), Battle.from_dict(twin.to_dict())


def test_observations_sheets_and_pictures_keep_the_secrets(ruleset, pairs):
    for side, battle, twin in pairs:
        np.testing.assert_array_equal(observations(twin, side), observations(battle, side))
        lens = Lens(ruleset, SIDES.index(side), PICTURE)
        assert lens.frame(twin.state) == lens.frame(battle.state)


def test_masks_and_prompts_keep_the_secrets(pairs):
    for _, battle, twin in at_own_decisions(pairs):
        assert twin.legal_actions() == battle.legal_actions()
        assert prompt_for(twin, PICTURE) == prompt_for(battle, PICTURE)


def test_no_tactic_or_adviser_reads_the_secrets(name, ruleset, pairs):
    ace = load_captain(name, "ace")
    for _, battle, twin in at_own_decisions(pairs):
        for tactic in ruleset.tactics:
            assert twin.scripted_action(tactic.key) == battle.scripted_action(tactic.key), tactic
        advice = []
        for each in (battle, twin):
            ace.generator = np.random.default_rng(0)
            advice.append(ace.advise(each))
        assert advice[0] == advice[1]


def test_an_order_given_in_secret_is_not_narrated_to_the_other_side(pairs):
    """While the side sees no difference in the battle itself, it is told of none."""
    for side, battle, twin in pairs:
        battle, twin = Battle.from_dict(battle.to_dict()), Battle.from_dict(twin.to_dict())
        if battle.side == side or battle.decision != twin.decision:
            continue
        for action in sorted(set(battle.legal_actions()) & set(twin.legal_actions()))[:6]:
            one, other = battle.copy(), twin.copy()
            one.apply(action)
            other.apply(action)
            alike = np.array_equal(observations(one, side), observations(other, side))
            if alike and one.state.dice == other.state.dice == battle.state.dice:
                assert one.events(side, latest=True) == other.events(side, latest=True)
