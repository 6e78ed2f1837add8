"""The odds of a Void Drifters shot, for the player who is about to declare it."""

from __future__ import annotations

import numpy as np

from starfray.core.names import NOBODY
from starfray.core.sides import enemy
from starfray.drifters.actions import ORDER_OF, Order
from starfray.drifters.rules.combat.hits import base_damage, damage_foreseen
from starfray.drifters.rules.combat.weapons import full_salvo
from starfray.drifters.rules.dice import SIDES, SUCCESSES_ON, finish_pool
from starfray.drifters.rules.stations.gunnery import discharge, gather_attack, mount_of
from starfray.drifters.state import Battle
from starfray.drifters.vocabulary import Die, System
from starfray.drifters.vocabulary.agenda import Decision
from starfray.drifters.vocabulary.rolls import Roll
from starfray.guide import attack_odds

MOST_ON_A_FACE = int(np.abs(SUCCESSES_ON).max())


def forecast(battle: Battle, action: int) -> str:
    """From where the declared moves should leave the ship, before locks, boosts and spends."""
    slot, declared, order = battle.task.ship, battle.order, ORDER_OF[action]
    if battle.task.decision == Decision.TARGET and order == Order.AGAINST:
        declared.target = enemy(battle, slot, action - order)
        is_shot = declared.order in (Order.FIRE, Order.TARGET_SYSTEM)
    else:
        is_shot = battle.task.decision == Decision.DETAIL and declared.order == Order.FIRE_FIXED
        declared.system = action - order if is_shot else NOBODY
    if not is_shot:
        return ""
    ship, volley, mount = battle.ships[slot], battle.volley, mount_of(declared)
    ship.pose, shots = battle.turn.pose, max(full_salvo(ship, mount) - battle.turn.held_back, 1)
    discharge(battle, slot, declared.person, declared.post, mount, declared.target, shots, 0)
    volley.auto_fire = battle.turn.auto_fire
    volley.aimed_at = System.REACTOR if declared.order == Order.TARGET_SYSTEM else NOBODY
    gather_attack(battle)
    finish_pool(battle, Roll.ATTACK, ship)
    chances = _net_successes(battle)
    hit, damage = sum(chances), 0.0
    for successes, chance in enumerate(chances, 1):
        battle.check.result.successes = successes
        damage += chance * damage_foreseen(battle, base_damage(battle), 0)
    return f"Each of {shots}: " * (shots > 1) + attack_odds(hit, hit and damage / hit)


def _net_successes(battle: Battle) -> list[float]:
    """The chance of each number of them, from 1 up."""
    chances, pool = np.ones(1), battle.pool
    for kind in Die:
        faces = SUCCESSES_ON[battle.die_faces[kind].faces[: SIDES[kind]]] + MOST_ON_A_FACE
        die = np.bincount(faces, minlength=2 * MOST_ON_A_FACE + 1) / SIDES[kind]
        for _ in range(getattr(pool, kind.key)):
            chances = np.convolve(chances, die)
    return np.trim_zeros(chances[len(chances) // 2 + 1 :], "b").tolist()
