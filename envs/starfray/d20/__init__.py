"""d20: fleets on a square grid, with attack rolls against Defense and damage against hardness."""

from starfray.d20 import drawing, guide, invariants, observation, shorthand, upgrades
from starfray.d20 import vocabulary as words
from starfray.d20.actions import Order
from starfray.d20.downtime import (
    crew_quality,
    evacuation_rounds,
    explosion_damage,
    purchase_dc,
    repair_system,
    scan_dc,
    scan_report,
)
from starfray.d20.parts import Bay, Minelayer, Mount
from starfray.d20.rules import cloaks, endings, flow, rounds
from starfray.d20.scenarios import Hazard, HouseRules, Scenario
from starfray.d20.ships import Ship
from starfray.d20.state import Battle
from starfray.d20.tactics import scripts
from starfray.definition import Ruleset

__all__ = [
    "RULESET",
    "Bay",
    "Hazard",
    "HouseRules",
    "Minelayer",
    "Mount",
    "Scenario",
    "Ship",
    "crew_quality",
    "evacuation_rounds",
    "explosion_damage",
    "purchase_dc",
    "repair_system",
    "scan_dc",
    "scan_report",
]

RULESET = Ruleset(
    name="d20",
    title="d20",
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
    redraw_hidden=cloaks.redraw_hidden,
    ship_spec=Ship,
    scenario_spec=Scenario,
    house_rules=HouseRules,
    check=invariants.check,
    upgrade=upgrades.upgrade,
    draw=drawing.draw,
    guide=guide.GUIDE,
    shorthand=shorthand.SHORTHAND,
    describe=guide.describe,
)
