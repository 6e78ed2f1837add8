"""Tools for rule tests, which set a position, dictate the dice, act, and read the result."""

from starfray import Battle
from starfray.runtime.engine import Engine
from starfray.runtime.pilots import Pilot


def edited(battle, edit):
    """A copy of `battle` after `edit(state)`, checked and with its legal actions made anew."""
    twin = battle.copy()
    edit(twin.state)
    return Battle.from_dict(twin.to_dict())


def play(battle, action, *dice):
    """Take an action that must roll exactly these dice, and return its events."""
    battle.apply(action, dice=dice)
    events = battle.events(latest=True)
    rolled = [die.face for event in events for die in event.dice]
    assert rolled == list(dice), "some dictated dice were never rolled"
    return events


def legal(battle):
    """The names of the legal actions."""
    return {battle.ruleset.actions[action].name for action in battle.legal_actions()}


def kinds(events):
    """The kinds of these events, less the rolls."""
    return [event.kind for event in events if event.kind != "roll"]


def pools(events):
    """Each roll among these events, as its purpose and how many dice it had."""
    return [(event.values["purpose"], len(event.dice)) for event in events if event.kind == "roll"]


def seen(battle, field, viewer=None):
    """One input of an observation, in the game's units."""
    index = [known.name for known in battle.ruleset.fields].index(field)
    return round(float(battle.observation(viewer)[index]) * battle.ruleset.fields[index].scale, 3)


def futures(battle, action, count):
    """An engine of so many copies of `battle`, each after this action with dice of its own."""
    engine = Engine.at(battle.ruleset, battle.engine.records, count)
    engine.seed(0)
    engine.begin()
    engine.step(battle.ruleset.action(action))
    return engine


def flown(setup, count, red=Pilot.SCRIPTED, blue=Pilot.SCRIPTED, seed=0):
    """An engine of so many battles, which these pilots have flown to the end."""
    engine = Engine.of([setup], count)
    engine.seed(seed)
    engine.set_pilots((red, blue))
    engine.begin()
    return engine
