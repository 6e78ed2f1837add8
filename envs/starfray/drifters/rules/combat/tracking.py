"""Tracking: ordnance that misses attacks again, each missile with the pool that it had."""

from starfray.core.agenda import then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.drifters.rules.combat.defenses import ecm_dice
from starfray.drifters.rules.crew import holder
from starfray.drifters.rules.dice import bare_pool, man_station, throw, use_relay
from starfray.drifters.rules.systems import tell
from starfray.drifters.state import AVERAGE, MAX_STRAGGLERS, Battle, Pool, Ship
from starfray.drifters.vocabulary import Post, Skill, System
from starfray.drifters.vocabulary.agenda import Step
from starfray.drifters.vocabulary.events import Event, weapon_number
from starfray.drifters.vocabulary.rolls import Roll
from starfray.jit.machine import copy_record, reset


@rule
def keep_tracking(battle: Battle) -> None:
    """The missile that has just missed joins the rest of its launch."""
    volley = battle.volley
    flights, due = battle.ships[volley.ship].flights, battle.round + 1
    free = NOBODY
    for index in range(len(flights)):
        flight = flights[index]
        if flight.missiles == 0:
            free = index if free == NOBODY else free
        elif flight.mount == volley.mount and flight.due == due and not flight.lost_lock:
            _note_pool(battle, index, flight.missiles)
            flight.missiles += 1
            return
    if free != NOBODY:
        flight = flights[free]
        flight.missiles, flight.mount, flight.target = 1, volley.mount, volley.target
        flight.due = due
        copy_record(flight.pool, volley.pool)


@rule
def _straggler(battle: Battle, slot: int, flight: int, missile: int) -> int:
    """Its place in `battle.stragglers`, or NOBODY."""
    for index in range(MAX_STRAGGLERS):
        found = battle.stragglers[index]
        if found.ship == slot and found.flight == flight and found.missile == missile:
            return index
    return NOBODY


@rule
def _differ(one: Pool, other: Pool) -> bool:
    """Within a launch the gunner's own dice never do."""
    good, bad = one.boon != other.boon, one.bane != other.bane
    return good or bad or one.trial != other.trial or one.peril != other.peril


@rule
def _note_pool(battle: Battle, flight: int, missile: int) -> None:
    volley = battle.volley
    before = battle.ships[volley.ship].flights[flight].pool
    for earlier in range(1, missile):
        index = _straggler(battle, volley.ship, flight, earlier)
        if index != NOBODY:
            before = battle.stragglers[index].pool
    free = _straggler(battle, NOBODY, 0, 0)
    if free != NOBODY and _differ(before, volley.pool):
        noted = battle.stragglers[free]
        noted.ship, noted.flight, noted.missile = volley.ship, flight, missile
        copy_record(noted.pool, volley.pool)


@rule
def recall_pool(battle: Battle) -> None:
    """Take up the pool of the next missile of the flight that is attacking."""
    volley = battle.volley
    index = _straggler(battle, volley.ship, volley.flight, volley.rolled)
    if index != NOBODY:
        copy_record(volley.pool, battle.stragglers[index].pool)
        reset(battle.stragglers[index])
    bare_pool(battle, 0, 0, 0)
    copy_record(battle.pool, volley.pool)


@rule
def track(battle: Battle, slot: int, index: int) -> None:
    """Ordnance that missed last round attacks again, at 1 less damage, and burns out."""
    ship, volley = battle.ships[slot], battle.volley
    flight = ship.flights[index]
    target = battle.ships[flight.target]
    in_reach = target.in_play and not target.stowed
    if in_reach and (not flight.lost_lock or _reacquires(battle, slot, flight.mount, target)):
        reset(volley)
        volley.ship, volley.target, volley.mount = slot, flight.target, flight.mount
        volley.post, volley.shots = Post.MOUNT_0 + flight.mount, flight.missiles
        volley.in_flight, volley.flight, volley.bonus = True, index, -1
        copy_record(volley.pool, flight.pool)
        tell(battle, Event.TRACKS, slot, flight.target, weapon_number(ship.design, flight.mount))
        then(battle, Step.SHOT, slot)
    else:
        for missile in range(1, flight.missiles):
            place = _straggler(battle, slot, index, missile)
            if place != NOBODY:
                reset(battle.stragglers[place])
    reset(flight)


@rule
def _reacquires(battle: Battle, slot: int, mount: int, target: Ship) -> bool:
    post = Post.MOUNT_0 + mount
    gunner = holder(battle.ships[slot], post)
    if gunner == NOBODY:
        return False
    man_station(battle, slot, gunner, post, Skill.GUNNERY, AVERAGE, System.MOUNT_0 + mount)
    battle.pool.bane += ecm_dice(target)
    use_relay(battle, battle.ships[slot])
    return throw(battle, Roll.REACQUIRE, slot)
