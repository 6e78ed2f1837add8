"""The odds of a D6 shot, for the player who is about to take it. They assume the usual Wild Die."""

from __future__ import annotations

from starfray.core.sides import enemy
from starfray.core.state import MAX_SHIPS
from starfray.d6.actions import LAST_FIRE, ORDER_OF, Order
from starfray.d6.rules.aiming import aim_dice
from starfray.d6.rules.damage import chart_row
from starfray.d6.rules.dice import raised, size_advantage
from starfray.d6.rules.geometry import arc_toward, range_to
from starfray.d6.rules.gunnery import attack_code, damage_code, guns_ready, speed_modifier
from starfray.d6.rules.reactions import can_dodge, cover_on
from starfray.d6.rules.systems import gunner_of, hull, piloting
from starfray.d6.state import PIPS_A_DIE, Battle, Ship
from starfray.d6.tactics.odds import TOTALS, chance, shot_chance
from starfray.d6.vocabulary import Condition, Kind
from starfray.guide import percent

Code = tuple[int, int]  # dice and pips

LEAST_MARGIN = {row: next(n for n in range(TOTALS) if chart_row(n) == row) for row in Condition}


def forecast(battle: Battle, action: int) -> str:
    order, slot = ORDER_OF[action], battle.task.ship
    if not Order.FIRE_0 <= order <= LAST_FIRE:
        return ""
    weapon, other = (order - Order.FIRE_0) // MAX_SHIPS, enemy(battle, slot, action - order)
    ship, target = battle.ships[slot], battle.ships[other]
    gun, bonus = ship.design.weapons[weapon], aim_dice(ship, gunner_of(ship, weapon), other)
    hit = shot_chance(battle, ship, weapon, target, range_to(ship, target), 0, PIPS_A_DIE * bonus)
    guns = guns_ready(battle, slot, weapon, other)
    words = f"{percent(hit)} to hit" + f" for each of {guns} guns" * (guns > 1)
    if can_dodge(target):
        dice, pips = piloting(target, 1)
        dodge = dice + size_advantage(gun.scale, target.design.scale), pips
        shot = attack_code(ship, weapon, target, 0, PIPS_A_DIE * bonus)
        words += (
            f", or about {percent(_leads(shot, dodge, speed_modifier(gun, target)))} if it dodges"
        )
    return f"{words}. {_harm(ship, weapon, target)}"


def _harm(ship: Ship, weapon: int, target: Ship) -> str:
    """With the shields as they are now."""
    gun, damage, (dice, pips) = (
        ship.design.weapons[weapon],
        damage_code(ship, weapon, target, 0),
        hull(target),
    )
    dice += size_advantage(target.design.scale, gun.scale)
    if gun.kind in (Kind.ION, Kind.TRACTOR):
        effect = "ionizes" if gun.kind == Kind.ION else "holds"
        return f"A hit {effect} it {percent(_leads(damage, (dice, pips), 0))} of the time."
    armor = raised(dice, pips, cover_on(target, arc_toward(target, ship)))
    light, lost = (
        percent(_leads(damage, armor, LEAST_MARGIN[row]))
        for row in (Condition.LIGHT, Condition.DESTROYED)
    )
    return f"A hit does damage {light} of the time, and destroys it outright {lost}."


def _leads(code: Code, other: Code, margin: int) -> float:
    """The chance that one code beats another by at least so much."""
    exactly = (chance(*other, total) - chance(*other, total + 1) for total in range(TOTALS))
    return sum(share * chance(*code, total + margin) for total, share in enumerate(exactly))
