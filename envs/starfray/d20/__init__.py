"""d20: fleets on a square grid, with attack rolls against Defense and damage against hardness."""

from starfray.d20 import checks, cloaks, endings, flow, observation, rounds, tactics, view
from starfray.d20 import vocabulary as words
from starfray.d20.actions import Order
from starfray.d20.armament import Bay, Minelayer, Mount
from starfray.d20.downtime import (
    crew_quality,
    evacuation_rounds,
    explosion_damage,
    purchase_dc,
    repair_system,
    scan_dc,
    scan_report,
)
from starfray.d20.scenarios import Hazard, HouseRules, Scenario
from starfray.d20.ships import Ship
from starfray.d20.state import Battle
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
    tactic=tactics.tactic,
    redraw_hidden=cloaks.redraw_hidden,
    ship_spec=Ship,
    scenario_spec=Scenario,
    house_rules=HouseRules,
    check=checks.check,
    upgrade=checks.upgrade,
    draw=view.draw,
    describe=view.describe,
)
