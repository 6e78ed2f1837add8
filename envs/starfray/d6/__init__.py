"""D6: flying and dogfights on a plane, where every move trades speed against control."""

from starfray.d6 import checks, endings, flow, hidden, observation, rounds, tactics, view
from starfray.d6 import vocabulary as words
from starfray.d6.actions import Order
from starfray.d6.downtime import long_run, repair
from starfray.d6.scenarios import HouseRules, Scenario
from starfray.d6.ships import Ship, Weapon
from starfray.d6.state import Battle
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
    tactic=tactics.tactic,
    redraw_hidden=hidden.redraw_hidden,
    ship_spec=Ship,
    scenario_spec=Scenario,
    house_rules=HouseRules,
    check=checks.check,
    draw=view.draw,
    show_dice=view.show_dice,
    describe=view.describe,
)
