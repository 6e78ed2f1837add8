"""The odds of a d20 shot at a ship, for the player who is about to take it."""

from __future__ import annotations

import numpy as np

from starfray.core.sides import enemy
from starfray.d20.actions import ORDER_OF, Order
from starfray.d20.rules import attacks
from starfray.d20.rules.cloaks import is_hidden
from starfray.d20.rules.damage import hardness
from starfray.d20.rules.defense import (
    concealment,
    countermeasures,
    cover,
    defense,
    guarded_defense,
    haze,
)
from starfray.d20.rules.grid import distance
from starfray.d20.rules.opportunity import point_defense_bonus
from starfray.d20.rules.weapons import chance_to_hit, edge, field_penalty
from starfray.d20.state import Battle, Mount
from starfray.d20.tactics.odds import point_defense_toll
from starfray.d20.vocabulary import Decision
from starfray.d20.vocabulary.equipment import Shot
from starfray.guide import attack_odds, percent

TRIES = 24  # of the rolls by which wingmen aid a shot, or guard against it


def forecast(battle: Battle, action: int) -> str:
    """The damage leaves out critical hits."""
    task, ship = battle.task, battle.ships[battle.task.ship]
    if action == Order.POINT_DEFENSE:
        target, against = battle.ships[task.other], defense(battle, task.other)
        hit = chance_to_hit(point_defense_bonus(ship, target), against)
        return attack_odds(hit, point_defense_toll(ship, target, against) / hit)
    if task.decision != Decision.TARGET or task.amount >= Order.AID:
        return ""
    if ORDER_OF[action] != Order.TARGET:
        return ""
    other, mount = (
        enemy(battle, task.ship, action - Order.TARGET),
        attacks.mount_of(ship, task.amount),
    )
    if is_hidden(battle, other):
        return "A blind shot, which must first guess the square."
    target = battle.ships[other]
    tries = TRIES if max(ship.members, target.members) > 1 else 1
    shots = [_shot(_with_dice(battle, stream), other) for stream in range(tries)]
    hit = float(np.mean([chance for chance, _ in shots]))
    damage = _mean_damage(battle, mount, shots[0][1], hardness(target, mount.damage))
    if ORDER_OF[task.amount] == Order.AUTOFIRE:
        return (
            f"{percent(hit)} to hit the area, for about {damage:,.0f} on each ship that is caught."
        )
    return attack_odds(hit, damage)


def _with_dice(battle: Battle, stream: int) -> Battle:
    copy = Battle.from_buffer_copy(battle)
    copy.dice = stream << 32
    return copy


def _shot(battle: Battle, other: int) -> tuple[float, int]:
    """Its chance to hit, and its dice of damage."""
    slot, action = battle.task.ship, battle.task.amount
    ship, target = battle.ships[slot], battle.ships[other]
    mount, against = attacks.mount_of(ship, action), cover(battle, ship, target)
    against = guarded_defense(battle, other, slot, 0, against)
    bonus, dice, _ = attacks.discharge(battle, slot, action, distance(ship, target))
    if ORDER_OF[action] == Order.AUTOFIRE:
        clear = 1 - haze(battle, ship, target) / 100
        return clear * chance_to_hit(bonus, attacks.AREA_DEFENSE), dice
    bonus += edge(battle, slot, other) + field_penalty(mount, target.working)
    lost, stopped = concealment(battle, slot, other), 0
    if mount.shot == Shot.MISSILE:
        lost = max(lost, countermeasures(battle, ship, target))
        stopped = attacks.INTERCEPTION * attacks.intercepts(target)
    return chance_to_hit(bonus, against) * (1 - lost / 100) * (1 - stopped / 100), dice


def _mean_damage(battle: Battle, mount: Mount, dice: int, stopped: int) -> float:
    if battle.rules.average_damage:
        return max(mount.multiple * dice * (mount.sides + 1) // 2 + mount.added - stopped, 0)
    die = [0, *[1 / mount.sides] * mount.sides]
    chances = np.polynomial.polynomial.polypow(die, dice, maxpower=None)
    return chances @ (mount.multiple * np.arange(len(chances)) + mount.added - stopped).clip(0)
