"""D6: flying and dogfights on a plane, where every move trades speed against control."""

from starfray.d6 import drawing, guide, invariants, observation, shorthand
from starfray.d6 import vocabulary as words
from starfray.d6.actions import Order
from starfray.d6.downtime import long_run, repair
from starfray.d6.rules import endings, flow, hidden, rounds
from starfray.d6.rules.dice import WILD_AGAIN
from starfray.d6.scenarios import HouseRules, Scenario
from starfray.d6.ships import Ship, Weapon
from starfray.d6.state import Battle
from starfray.d6.tactics import scripts
from starfray.definition import Ruleset

__all__ = ["RULESET", "HouseRules", "Scenario", "Ship", "Weapon", "long_run", "repair"]

RULESET = Ruleset(
    name="d6",
    title="D6",
    revision=2,
    battle=Battle,
    view=observation.View,
    steps=words.Step,
    decisions=words.Decision,
    stations=words.Station,
    orders=Order,
    rolls=words.Roll,
    events=words.Event,
    endings=words.Ending,
    tactics=words.Tactic,
    prepare=rounds.prepare,
    perform=flow.perform,
    offer_orders=flow.offer_orders,
    obey=flow.obey,
    observe=observation.observe,
    strength=endings.strength,
    standing=endings.standing,
    tactic=scripts.tactic,
    redraw_hidden=hidden.redraw_hidden,
    ship_spec=Ship,
    scenario_spec=Scenario,
    house_rules=HouseRules,
    check=invariants.check,
    draw=drawing.draw,
    guide=guide.GUIDE,
    shorthand=shorthand.SHORTHAND,
    further_die=WILD_AGAIN,
    show_dice=guide.show_dice,
    describe=guide.describe,
)
