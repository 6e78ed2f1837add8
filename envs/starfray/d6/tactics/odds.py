"""The odds that observations show and tactics reason from. They assume the standard Wild Die."""

import math

import numpy as np

from starfray.core.compiler import rule
from starfray.d6.rules.contacts import shows_weapons
from starfray.d6.rules.dice import SCALE_DICE, size_advantage
from starfray.d6.rules.difficulty import move_difficulty, needs_roll
from starfray.d6.rules.gunnery import attack_code, damage_code, range_difficulty, speed_modifier
from starfray.d6.rules.reactions import (
    can_dodge,
    can_set_shields,
    cover_on,
    dodged,
    is_fit_to_dodge_fully,
)
from starfray.d6.rules.systems import hull, pilot_has_guns, piloting, shield_pips
from starfray.d6.state import PIPS_A_DIE, Battle, Ship
from starfray.d6.vocabulary import Arc, Condition, Kind, Speed

LARGEST_POOL = 20  # larger pools are judged as this size
TOTALS = 128
DIE_MEAN = 3.5


def _sums(dice: int, highest: int) -> np.ndarray:
    """The chance of each total of plain dice, with none above `highest`."""
    chances = np.eye(1, 2 * TOTALS)[0]
    for _ in range(dice):
        chances = np.convolve(chances, [0, *[1 / 6] * highest])[: 2 * TOTALS]
    return chances


def _chances_to_reach() -> np.ndarray:
    wild = np.array([6.0 ** -(total // 6 + 1) * (total % 6 > 0) for total in range(2 * TOTALS)])
    wild[1] = 0
    table = np.zeros((LARGEST_POOL + 1, 2 * TOTALS))
    table[0, 0], table[1, 0] = 1, 1 / 6
    for others in range(LARGEST_POOL):
        table[others + 1] += np.convolve(_sums(others, 6), wild)[: 2 * TOTALS]
        for highest in range(1, 7 if others else 1):
            dropped = (_sums(others, highest) - _sums(others, highest - 1)) / 6
            table[others + 1, :-highest] += dropped[highest:]
    reach = table[:, ::-1].cumsum(axis=1)[:, ::-1][:, :TOTALS]
    return np.ascontiguousarray(reach.round(7))  # rounded, so that every machine agrees


_REACH = _chances_to_reach()


@rule
def chance(dice: int, pips: int, difficulty: int) -> float:
    """That a code reaches a difficulty number."""
    return _REACH[min(max(dice, 0), LARGEST_POOL), min(max(difficulty - pips, 0), TOTALS - 1)]


@rule
def chance_of_lead(mean_lead: float, dice: int) -> float:
    """Roughly, that a contest of so many dice in all comes out at 0 or better."""
    z = (mean_lead + 0.5) / math.sqrt(3.0 * dice + 30.0)
    steep = z * (0.85 + 0.25 * z * z)
    return 0.5 + 0.5 * steep / math.sqrt(1.0 + steep * steep)


@rule
def move_chance(
    battle: Battle, ship: Ship, terrain: int, speed: int, degrees: int, added: int, slack: int
) -> float:
    """That a move fails by no more than `slack`, after `added` more actions are declared."""
    if speed == Speed.STOPPED or not needs_roll(terrain, speed, degrees):
        return 1.0
    dice, pips = piloting(ship, added + 1 - ship.this_round.move_counted)
    return chance(dice, pips, move_difficulty(battle, ship, terrain, speed, degrees) - slack)


@rule
def shot_chance(
    battle: Battle, ship: Ship, weapon: int, target: Ship, units: int, added: int, bonus: int = 0
) -> float:
    """That one gun hits, with `bonus` pips, if the target dodges no more than it has."""
    gun = ship.design.weapons[weapon]
    dice, pips = attack_code(ship, weapon, target, added, bonus)
    difficulty = dodged(target, gun.scale, range_difficulty(battle, gun, units))
    return chance(dice, pips, difficulty + speed_modifier(gun, target))


@rule
def dodged_shot_chance(
    ship: Ship, weapon: int, target: Ship, added: int, bonus: int = 0, base: int = 0
) -> float:
    """That one gun hits, if the target now dodges. A full dodge adds to the range's `base`."""
    gun = ship.design.weapons[weapon]
    dice, pips = attack_code(ship, weapon, target, added, bonus)
    against, against_pips = piloting(target, 1)
    against += SCALE_DICE if size_advantage(gun.scale, target.design.scale) else 0
    lead = DIE_MEAN * (dice - against) + pips - against_pips - speed_modifier(gun, target)
    return chance_of_lead(lead - base, dice + against)


@rule
def likely_hit(
    battle: Battle, ship: Ship, weapon: int, target: Ship, units: int, added: int, bonus: int = 0
) -> float:
    """That one gun hits a target that dodges if that would help, and fully if its pilot is idle."""
    plain = shot_chance(battle, ship, weapon, target, units, added, bonus)
    if not can_dodge(target):
        return plain
    idle = is_fit_to_dodge_fully(target) and shows_weapons(target) and not pilot_has_guns(target)
    base = range_difficulty(battle, ship.design.weapons[weapon], units) if idle else 0
    return min(plain, dodged_shot_chance(ship, weapon, target, added, bonus, base))


@rule
def harm(ship: Ship, weapon: int, target: Ship, bonus: int = 0) -> float:
    """What a hit is worth, where a kill is 1."""
    gun = ship.design.weapons[weapon]
    dice, pips = damage_code(ship, weapon, target, bonus)
    against, against_pips = hull(target)
    against += size_advantage(target.design.scale, gun.scale)
    lead, pool = DIE_MEAN * (dice - against) + pips - against_pips, dice + against
    if gun.kind == Kind.TRACTOR:
        return 0.5 * chance_of_lead(lead, pool)
    if gun.kind == Kind.ION:
        needed = target.design.maneuverability.dice - target.ionized - target.ionized_before
        freezing = chance_of_lead(lead - 4 * min(max(needed - 1, 0), 4), pool)
        return (0.02 if target.frozen > 1 else 0.4) * freezing + 0.02 * chance_of_lead(lead, pool)
    cover = shield_pips(target) // 2 if can_set_shields(target) else cover_on(target, Arc.FRONT)
    lead -= DIE_MEAN * cover / PIPS_A_DIE
    hurt = 0.5 if target.condition >= Condition.HEAVY else 0.15
    worth = 0.1 * chance_of_lead(lead, pool) + hurt * chance_of_lead(lead - 4, pool)
    return worth + (0.9 - hurt) * chance_of_lead(lead - 12, pool)
