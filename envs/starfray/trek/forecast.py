"""The exact odds of a Trek attack, for the player who is about to make it or to meet it."""

from __future__ import annotations

import numpy as np

from starfray.core.names import NOBODY
from starfray.core.sides import enemy
from starfray.guide import attack_odds
from starfray.trek.actions import ORDER_OF, Order
from starfray.trek.rules.attacks import AIMING_HINDRANCE, attack_dice
from starfray.trek.rules.defenses import defenses_against
from starfray.trek.state import Battle
from starfray.trek.vocabulary import Ability, Act, Decision, Hindrance


def forecast(battle: Battle, action: int) -> str:
    """It leaves out any auxiliary dice that are still to be added."""
    task, attempt, order = battle.task, battle.attempt, ORDER_OF[action]
    if order == Order.ATTACK:
        target, whole = enemy(battle, task.ship, action - order), battle.ships[task.ship].ratings
        left = whole[Ability.FIREPOWER]
        left = battle.volley.firepower_left if task.decision == Decision.NEXT_TARGET else left
        dice = attack_dice(battle, task.ship, target, left)
        return _odds(battle, dice, defenses_against(battle, target, task.ship), False)
    if order == Order.FIREPOWER:
        dice = attack_dice(battle, task.ship, task.other, task.amount + action - order + 1)
        return _odds(battle, dice, attempt.against, False)
    if task.decision == Decision.AIM:
        return _odds(battle, attempt.dice, attempt.against, order == Order.AIM_AT)
    if attempt.act != Act.ATTACK or task.decision not in (Decision.BOOST, Decision.DEFEND):
        return ""
    added, aimed = action - order + 1 if order == Order.AUXILIARY else 0, attempt.aim != NOBODY
    if task.decision == Decision.BOOST:
        return _odds(battle, attempt.dice + added, attempt.against, aimed)
    return f"The enemy's shot: {_odds(battle, attempt.dice, attempt.against + added, aimed)}"


def _totals(dice: int) -> np.ndarray:
    return np.polynomial.polynomial.polypow([0, *[1 / 6] * 6], max(dice, 0), maxpower=None)


def _odds(battle: Battle, dice: int, against: int, aimed: bool) -> str:
    on_dice = battle.rules.hindrance == Hindrance.DICE
    hindrance, defenses = AIMING_HINDRANCE * aimed, _totals(against)
    chances = np.convolve(_totals(dice - hindrance * on_dice), defenses[::-1])
    margins = np.arange(len(chances)) - (len(defenses) - 1) - hindrance * (not on_dice)
    hit = chances[margins > 0].sum()
    return attack_odds(round(hit, 12), hit and (chances * margins.clip(0)).sum() / hit)
