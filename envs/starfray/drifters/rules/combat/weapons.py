"""What a weapon deals, and whether it is ready and powered to fire."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.packing import has
from starfray.drifters.designs import Weapon
from starfray.drifters.rules.combat.defenses import standing_load
from starfray.drifters.rules.systems import SEARING, heat_tier, power_capacity, works
from starfray.drifters.state import Battle, Ship
from starfray.drifters.vocabulary import Arc, System, Tag


@rule
def deals_only_system_damage(weapon: Weapon) -> bool:
    """An Ion weapon's `damage` is System Damage, unless it lists some besides."""
    if weapon.system_damage > 0:
        return weapon.damage == 0
    return has(weapon.tags, Tag.ION)


@rule
def listed_damage(weapon: Weapon) -> int:
    """The figure that Successes add to."""
    return weapon.damage if weapon.damage > 0 else weapon.system_damage


@rule
def added_system_damage(weapon: Weapon) -> int:
    """What each hit deals on top of its Hull Damage."""
    return weapon.system_damage if weapon.damage > 0 else 0


@rule
def disables(weapon: Weapon) -> bool:
    """Whether its System Damage is aimed at a named system."""
    deals_some = weapon.system_damage > 0 or has(weapon.tags, Tag.ION)
    return deals_some and has(weapon.tags, Tag.DISABLE)


@rule
def linked_by_size(guns: int) -> int:
    return 0 if guns <= 1 else 1 if guns == 2 else 2 if guns <= 4 else 3


@rule
def linked_rating(ship: Ship, mount: int) -> int:
    """A stated rating drops by as many rows as the battery does, and ends with its second gun."""
    system, weapon = System.MOUNT_0 + mount, ship.design.mounts[mount]
    lost = max(ship.marks[system] - has(ship.rerouted, system), 0)
    row = linked_by_size(weapon.guns - lost)
    if weapon.linked == NOBODY or (row == 0 and weapon.guns > 1):
        return row
    return max(weapon.linked - linked_by_size(weapon.guns) + row, 0)


@rule
def full_salvo(ship: Ship, mount: int) -> int:
    """The most attacks that one launch can make."""
    weapon = ship.design.mounts[mount]
    return min(weapon.salvo, ship.mounts[mount].ammo) if weapon.ammo > 0 else weapon.salvo


@rule
def load_of(ship: Ship, mount: int, linked: int) -> int:
    unloaded = ship.this_round.unloaded_mount == mount
    return 0 if unloaded else ship.design.mounts[mount].power * (1 + linked)


@rule
def powered_rating(ship: Ship, mount: int, wanted: int) -> int:
    """The Linked rating, up to the one wanted, that the Power left allows; -1 for no shot."""
    spare = max(power_capacity(ship) - standing_load(ship) - ship.this_round.gun_load, 0)
    linked = min(wanted, linked_rating(ship, mount))
    while linked >= 0 and load_of(ship, mount, linked) > spare:
        linked -= 1
    return linked


@rule
def use_cooling(ship: Ship, mount: int) -> bool:
    """Whether Reroute Cooling spares this use of a weapon its Heat. It spares only one."""
    if ship.this_round.cooled_mount != mount:
        return False
    ship.this_round.cooled_mount = NOBODY
    return True


@rule
def weapon_fired(battle: Battle) -> Weapon:
    return battle.ships[battle.volley.ship].design.mounts[battle.volley.mount]


@rule
def is_fixed(weapon: Weapon) -> bool:
    return weapon.arc <= Arc.BROADSIDE_STARBOARD


@rule
def is_guided(weapon: Weapon) -> bool:
    return has(weapon.tags, Tag.LOCK_ON)


@rule
def is_serviceable(ship: Ship, mount: int) -> bool:
    """Whether a weapon could be fired once it was loaded and clear."""
    dry = ship.design.mounts[mount].ammo > 0 and ship.mounts[mount].ammo == 0
    return not dry and works(ship, System.MOUNT_0 + mount)


@rule
def is_loaded(ship: Ship, mount: int) -> bool:
    state = ship.mounts[mount]
    if state.jammed or state.reloading > 0:
        return False
    return is_serviceable(ship, mount) and heat_tier(ship) < SEARING


@rule
def needs_work(ship: Ship, mount: int) -> int:
    """The Reload Actions that a weapon could use."""
    work = ship.mounts[mount].jammed + ship.mounts[mount].reloading
    return work if work > 0 and is_serviceable(ship, mount) else 0
