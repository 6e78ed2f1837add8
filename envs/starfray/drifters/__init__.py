"""Void Drifters: narrative dice and a crew at stations, with chases, boarding and carried craft."""

from starfray.definition import Ruleset
from starfray.drifters import drawing, guide, invariants, observation, shorthand, upgrades
from starfray.drifters import vocabulary as words
from starfray.drifters.actions import Order
from starfray.drifters.parts import Crew, Weapon
from starfray.drifters.rules import endings, flow, hidden, rounds
from starfray.drifters.scenarios import Dice, HouseRules, Scenario
from starfray.drifters.ships import Bay, Ship
from starfray.drifters.state import Battle
from starfray.drifters.tactics import scripts
from starfray.drifters.vocabulary import agenda, events, rolls

__all__ = ["RULESET", "Bay", "Crew", "Dice", "HouseRules", "Scenario", "Ship", "Weapon"]

RULESET = Ruleset(
    name="drifters",
    title="Void Drifters",
    revision=2,
    battle=Battle,
    view=observation.View,
    steps=agenda.Step,
    decisions=agenda.Decision,
    stations=words.Station,
    orders=Order,
    rolls=rolls.Roll,
    events=events.Event,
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
    show_dice=guide.show_dice,
    describe=guide.describe,
    upgrade=upgrades.upgrade,
)
