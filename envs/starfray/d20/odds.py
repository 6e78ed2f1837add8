"""The odds that a captain reasons from."""

from starfray.core.compiler import rule
from starfray.d20.crew import skill
from starfray.d20.damage import hardness
from starfray.d20.defense import defense
from starfray.d20.equipment import DAMAGE, SIDES, System
from starfray.d20.movement import RAM_DC, collision_dice
from starfray.d20.opportunity import point_defense_bonus
from starfray.d20.state import Battle, Ship
from starfray.d20.weapons import (
    chance_to_hit,
    damage_dice,
    field_penalty,
    gunnery,
    loaded_guns,
    weapon_bonus,
)


@rule
def shot_bonus(ship: Ship, index: int, guns: int, target: Ship, apart: int) -> int:
    """A shot's bonus beyond `gunnery`, leaving out what other ships add."""
    weapon = ship.design.mounts[index].weapon
    return weapon_bonus(ship, index, guns, apart) + field_penalty(weapon, target.working)


@rule
def mean_past_hardness(ship: Ship, index: int, guns: int, target: Ship) -> float:
    """The average roll less hardness: at least 1, since high rolls get through."""
    weapon = ship.design.mounts[index].weapon
    dice = damage_dice(ship, index, guns)
    return max(dice * (SIDES[weapon] + 1) * 0.5 - hardness(target, DAMAGE[weapon]), 1.0)


@rule
def shot_worth(battle: Battle, slot: int, index: int, other: int, apart: int) -> float:
    ship, target = battle.ships[slot], battle.ships[other]
    guns = loaded_guns(ship, index)
    bonus = gunnery(ship) + shot_bonus(ship, index, guns, target, apart)
    damage = mean_past_hardness(ship, index, guns, target)
    return chance_to_hit(bonus, defense(battle, other)) * damage


@rule
def chance_to_ram(ship: Ship, against: int) -> float:
    return min(max(21 + skill(ship) - RAM_DC - against, 0), 20) * 0.05


@rule
def mean_collision(ship: Ship, other: Ship) -> int:
    """What a collision costs `ship`."""
    return max(35 * collision_dice(ship, other) - ship.design.hardness, 0)


@rule
def point_defense_toll(ship: Ship, target: Ship, against: int) -> float:
    """What the ship's point defense can expect to do to a target whose Defense is `against`."""
    if not ship.working[System.POINT_DEFENSE]:
        return 0.0
    damage = 65 * (ship.design.type + 1) - target.design.ballistic_hardness
    return chance_to_hit(point_defense_bonus(ship, target), against) * damage
