"""Rules of thumb about firepower, for observations and tactics. They use only open figures."""

import numpy as np

from starfray.core.compiler import rule
from starfray.core.packing import has
from starfray.drifters.designs import Weapon
from starfray.drifters.rules.boarding.docking import collision_padding
from starfray.drifters.rules.combat.defenses import listed_reduction
from starfray.drifters.rules.combat.weapons import (
    added_system_damage,
    deals_only_system_damage,
    listed_damage,
)
from starfray.drifters.rules.space import covers
from starfray.drifters.rules.systems import apparent_armor
from starfray.drifters.state import Ship
from starfray.drifters.vocabulary import Band, Tag

ANY_FACING = -1
BANDS = len(Band)
# About what a trained gunner manages at each band.
HIT_CHANCE = np.array([0.8, 0.8, 0.7, 0.55, 0.45, 0.35])
EXTRA_SUCCESSES = 1


@rule
def weight_of(weapon: Weapon, target: Ship) -> float:
    """The damage that a round of this weapon's fire should do if it hits."""
    if has(weapon.tags, Tag.TRACTOR):
        return 0.0
    plating = 0 if has(weapon.tags, Tag.ARMOR_BYPASS) else apparent_armor(target)
    grounded = plating // 2 if has(weapon.tags, Tag.ION) else 0
    damage = listed_damage(weapon) + EXTRA_SUCCESSES + 2 * has(weapon.tags, Tag.CLOSE_RANGE)
    if deals_only_system_damage(weapon):
        damage -= grounded
    elif not has(weapon.tags, Tag.ARMOR_BYPASS):
        damage -= max(plating - weapon.pierce, 0) + listed_reduction(target.design, weapon.type)
    weight = max(damage, 0.25) + max(added_system_damage(weapon) - grounded, 0)
    return weight * weapon.salvo / (1 + weapon.slow_firing / 2)


@rule
def hit_chance(weapon: Weapon, gap: int) -> float:
    return HIT_CHANCE[gap] * ((weapon.min_range <= gap) & (gap <= weapon.max_range))


@rule
def ram_damage(ship: Ship, target: Ship) -> int:
    design = ship.design
    return max(
        (design.ram or design.scale)
        + design.speed
        - apparent_armor(target)
        - collision_padding(target),
        0,
    )


@rule
def is_spent(ship: Ship, mount: int) -> bool:
    """Known only to the ship's own side."""
    return ship.design.mounts[mount].ammo > 0 and ship.mounts[mount].ammo == 0


@rule
def firepower(ship: Ship, target: Ship, gap: int, facing: int, own: bool) -> float:
    """The damage a round at one band, into one facing or any."""
    total = 0.0
    for mount in range(ship.design.mount_count):
        weapon = ship.design.mounts[mount]
        bears = facing == ANY_FACING or covers(weapon, facing)
        if bears and not (own and is_spent(ship, mount)):
            total += weight_of(weapon, target) * hit_chance(weapon, gap)
    return total
