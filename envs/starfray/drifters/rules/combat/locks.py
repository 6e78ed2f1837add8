"""Target locks, and the ordnance that is still tracking."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.sides import enemy_slots
from starfray.drifters.rules.combat.defenses import ecm_dice, ecm_is_running
from starfray.drifters.rules.combat.weapons import is_guided
from starfray.drifters.rules.dice import man_station, throw, use_relay
from starfray.drifters.rules.space import band
from starfray.drifters.rules.systems import tell
from starfray.drifters.state import AVERAGE, Battle, Flight, Ship
from starfray.drifters.vocabulary import Function, Skill, System
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll


@rule
def is_jammed(ship: Ship, function: int) -> bool:
    return ship.jammed_by[function] != NOBODY


@rule
def has_lock(ship: Ship, mount: int, target: int) -> bool:
    return target in (ship.mounts[mount].locked_on, ship.this_round.target_lock)


@rule
def take_lock(battle: Battle, slot: int, person: int, post: int, mount: int, target: int) -> None:
    """A gunner's own lock, which needs a check only against ECM."""
    ship, quarry = battle.ships[slot], battle.ships[target]
    if is_jammed(ship, Function.TARGETING):
        return
    if ecm_is_running(quarry):
        man_station(battle, slot, person, post, Skill.GUNNERY, AVERAGE, System.MOUNT_0 + mount)
        battle.pool.bane += ecm_dice(quarry) + quarry.ghost
        use_relay(battle, ship)
        if not throw(battle, Roll.LOCK, slot):
            return
    ship.mounts[mount].locked_on = target
    ship.mounts[mount].lock_range = band(battle, slot, target)
    tell(battle, Event.LOCKS, slot, target)


@rule
def _is_homing(flight: Flight, mount: int, target: int) -> bool:
    tracking = flight.missiles > 0 and not flight.lost_lock
    return tracking and flight.mount == mount and flight.target == target


@rule
def threatens(ship: Ship, mount: int, target: int) -> bool:
    """Whether the target knows of a guided weapon's lock on it, or of ordnance tracking it."""
    if not is_guided(ship.design.mounts[mount]):
        return False
    for index in range(len(ship.flights)):
        if _is_homing(ship.flights[index], mount, target):
            return True
    return ship.in_play and not ship.hidden and ship.mounts[mount].locked_on == target


@rule
def is_locked_by(ship: Ship, target: int) -> bool:
    for mount in range(ship.design.mount_count):
        if threatens(ship, mount, target):
            return True
    return False


@rule
def is_locked_on(battle: Battle, target: int) -> bool:
    for other in enemy_slots(battle, target):
        if is_locked_by(battle.ships[other], target):
            return True
    return False


@rule
def break_lock(battle: Battle, slot: int, mount: int, target: int) -> None:
    """Ordnance in flight waits out this round, and must then reacquire."""
    ship = battle.ships[slot]
    if threatens(ship, mount, target):
        tell(battle, Event.LOCK_BROKEN, target, slot)
    if ship.mounts[mount].locked_on == target:
        ship.mounts[mount].locked_on = NOBODY
    for index in range(len(ship.flights)):
        flight = ship.flights[index]
        if _is_homing(flight, mount, target):
            flight.lost_lock, flight.due = True, battle.round + 1


@rule
def break_locks(battle: Battle, slot: int, target: int) -> None:
    """All that one ship has on the target."""
    ship = battle.ships[slot]
    for mount in range(ship.design.mount_count):
        break_lock(battle, slot, mount, target)
    if ship.this_round.target_lock == target:
        ship.this_round.target_lock = NOBODY
