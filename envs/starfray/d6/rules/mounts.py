"""Which of a weapon's guns bear on an arc. `guns` is always a count for each mount."""

from typing import Any

from starfray.core.compiler import rule
from starfray.d6.state import WHOLE_MOUNTS, Weapon
from starfray.d6.vocabulary import Mount

ARC_BITS = tuple(sum(1 << arc for arc in mount.arcs) for mount in Mount)


@rule
def _covers(mount: int, arc: int) -> bool:
    return ARC_BITS[mount] >> arc & 1 == 1


@rule
def guns_in_arc(weapon: Weapon, guns: Any, arc: int) -> int:
    count = guns[arc] + guns[Mount.TURRET]
    for mount in range(WHOLE_MOUNTS, weapon.mounts):
        count += guns[mount] * _covers(mount, arc)
    return count


@rule
def all_guns(weapon: Weapon, guns: Any) -> int:
    count = 0
    for mount in range(WHOLE_MOUNTS):
        count += guns[mount]
    for mount in range(WHOLE_MOUNTS, weapon.mounts):
        count += guns[mount]
    return count


@rule
def next_to_fire(weapon: Weapon, guns: Any, arc: int) -> int:
    """The mount with the fewest arcs goes first, which leaves the freest guns for other targets."""
    if guns[arc]:
        return arc
    for mount in range(WHOLE_MOUNTS, weapon.mounts):
        if guns[mount] and _covers(mount, arc):
            return mount
    return Mount.TURRET
