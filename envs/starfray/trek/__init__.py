"""Trek: dice-pool combat on a line of ranges, in which damage wears down a ship's abilities."""

from starfray.definition import Ruleset
from starfray.trek import drawing, guide, invariants, observation, shorthand
from starfray.trek import vocabulary as words
from starfray.trek.actions import Order
from starfray.trek.downtime import repair, sensor_scan
from starfray.trek.rules import endings, flow, rounds
from starfray.trek.scenarios import HouseRules, Scenario
from starfray.trek.ships import Officer, Ship
from starfray.trek.state import Battle
from starfray.trek.tactics import scripts

__all__ = ["RULESET", "HouseRules", "Officer", "Scenario", "Ship", "repair", "sensor_scan"]

RULESET = Ruleset(
    name="trek",
    title="Trek",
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
    tactic=scripts.tactic,
    ship_spec=Ship,
    scenario_spec=Scenario,
    house_rules=HouseRules,
    check=invariants.check,
    draw=drawing.draw,
    guide=guide.GUIDE,
    shorthand=shorthand.SHORTHAND,
    describe=guide.describe,
)
