"""What an order can be aimed at, and the details that it can be given.

While a turn is declared, ranges and arcs are those that its earlier orders should lead to. While
it resolves they are the true ones, so the same rules say whether an order is still legal.
"""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.packing import has
from starfray.core.sides import all_slots
from starfray.drifters.actions import ACTION, DETAIL, DETAIL_COUNT, FIRST_DETAIL, PRICE, Order
from starfray.drifters.designs import MAX_MOUNTS
from starfray.drifters.rules.boarding.deck import distance_between
from starfray.drifters.rules.boarding.fighting import is_at_door
from starfray.drifters.rules.combat.locks import has_lock, is_jammed, is_locked_by, threatens
from starfray.drifters.rules.combat.weapons import (
    is_fixed,
    is_guided,
    is_loaded,
    linked_rating,
    needs_work,
)
from starfray.drifters.rules.craft import can_launch, can_recover
from starfray.drifters.rules.crew import can_act, can_maneuver, can_stand_in, is_boarded, is_up
from starfray.drifters.rules.space import (
    FACINGS,
    band_from,
    bears_on,
    covers,
    is_contact,
    share_the_sky,
    shown_facing,
)
from starfray.drifters.rules.stations.engineering import critical_of
from starfray.drifters.rules.stations.helm import room_to_move
from starfray.drifters.rules.stations.sensors import jamming_reach
from starfray.drifters.rules.systems import OVERLOAD_POWER, damage_on, has_system, power_capacity
from starfray.drifters.state import Battle, Declared, Ship
from starfray.drifters.vocabulary import (
    GRID,
    Band,
    Door,
    Ecm,
    Function,
    Goal,
    Grade,
    Move,
    Post,
    Spread,
    System,
    Zone,
)


@rule
def can_hit(battle: Battle, slot: int, mount: int, other: int) -> bool:
    turn = battle.turn
    return bears_on(battle, slot, turn.pose, mount, other, turn.slack, turn.may_turn)


@rule
def _can_fire_at(battle: Battle, slot: int, mount: int, other: int) -> bool:
    """As `can_hit`, for whoever is declaring, who must also be able to come by any lock."""
    ship, turn = battle.ships[slot], battle.turn
    if not can_hit(battle, slot, mount, other):
        return False
    if turn.resolving:
        return is_loaded(ship, mount) and not ship.mounts[mount].fired
    if not is_guided(ship.design.mounts[mount]) or has_lock(ship, mount, other):
        return True
    by_sensors = is_declared(battle, Order.TARGET_LOCK)
    can_lock = by_sensors or can_maneuver(ship.crew[turn.person])
    return can_lock and not is_jammed(ship, Function.TARGETING)


@rule
def is_declared(battle: Battle, order: int) -> bool:
    for index in range(battle.turn.order_count):
        if battle.orders[index].order == order:
            return True
    return False


@rule
def is_target(battle: Battle, slot: int, order: int, post: int, other: int) -> bool:
    target, hostile = battle.ships[other], battle.ships[other].side != battle.ships[slot].side
    if order in (Order.SHOOT, Order.HELP, Order.SECURITY, Order.FIRE_FIXED, Order.COUNTER_JAM):
        friendly = order in (Order.HELP, Order.COUNTER_JAM)
        return hostile != friendly and has_detail(battle, slot, order, other)
    if order == Order.BREAK_LOCK:
        return is_locked_by(target, slot)
    if other == slot or not target.in_play:
        return False
    if order in (Order.ADVANCE, Order.BREAK):
        room = room_to_move(battle.turn.pose, target, order == Order.ADVANCE)
        own_carrier = battle.ships[slot].carrier == other and order == Order.ADVANCE
        wanted = hostile or own_carrier or is_boarded(battle, other)
        return wanted and room > 0 and is_contact(battle, slot, other)
    if order == Order.LAUNCH:
        return can_launch(battle, slot, other)
    if order == Order.RECOVER:
        return can_recover(battle, slot, other)
    if Order.FIRE <= order <= Order.COORDINATE_FIRE:
        gap = band_from(battle.turn.pose, target) - battle.turn.slack
        too_far = order == Order.TARGET_SYSTEM and gap > Band.LONG
        return hostile and not too_far and _can_fire_at(battle, slot, post - Post.MOUNT_0, other)
    if order in (Order.SCAN, Order.LISTEN) and hostile and target.hidden:
        return share_the_sky(battle, slot, other)
    return is_contact(battle, slot, other) and _suits(battle, slot, order, post, other)


@rule
def _suits(battle: Battle, slot: int, order: int, post: int, other: int) -> bool:
    """The orders that can be aimed only at a contact."""
    ship, target = battle.ships[slot], battle.ships[other]
    hostile, gap = target.side != ship.side, band_from(battle.turn.pose, target)
    if order == Order.DOCK:
        free = ship.docked_with == NOBODY and target.docked_with == NOBODY
        return gap == Band.ENGAGED and free and (hostile or is_boarded(battle, other))
    if order == Order.RELAY:
        return not (hostile or target.relayed or is_jammed(target, Function.COMMS))
    if not hostile or order == Order.LISTEN:
        return False
    if order in (Order.RAM, Order.SPACEWALK):
        return gap == Band.ENGAGED
    if order == Order.SCAN:
        return not target.scanned or target.ghost
    if order == Order.JAM:
        return gap <= jamming_reach(ship)
    if order == Order.LOCK_ON:
        return target.design.ecm != Ecm.NONE and ship.mounts[post - Post.MOUNT_0].locked_on != other
    if order == Order.TARGET_LOCK:
        for mount in range(ship.design.mount_count):
            if battle.turn.bears[mount] and can_hit(battle, slot, mount, other):
                return True
        return battle.turn.resolving
    return True


@rule
def has_target(battle: Battle, slot: int, order: int) -> bool:
    for other in all_slots(battle):
        if is_target(battle, slot, order, battle.turn.post, other):
            return True
    return False


@rule
def details_for(battle: Battle, slot: int, order: int, other: int) -> range:
    """The choices among which an order's detail may lie."""
    first, count = FIRST_DETAIL[order], DETAIL_COUNT[order]
    if DETAIL[order] == Order.CREW:
        count = battle.ships[slot if other == NOBODY else other].design.crew_count
    elif first == System.MOUNT_0:
        count = battle.ships[other if order == Order.BREAK_LOCK else slot].design.mount_count
    return range(first, first + count)


@rule
def has_detail(battle: Battle, slot: int, order: int, other: int = NOBODY) -> bool:
    for choice in details_for(battle, slot, order, other):
        if is_detail(battle, slot, order, other, choice):
            return True
    return False


@rule
def is_detail(battle: Battle, slot: int, order: int, other: int, choice: int) -> bool:
    ship, first = battle.ships[slot], DETAIL[order]
    if first == Order.SYSTEM:
        return _is_system(battle, slot, order, other, choice)
    if first == Order.CREW:
        owner = slot if other == NOBODY else other
        aboard = choice < battle.ships[owner].design.crew_count
        return aboard and _is_person(battle, slot, order, owner, choice)
    if first == Order.BRING:
        return _is_position(battle, slot, other, choice)
    if first == Order.FORBID:
        return _could_be_tried(battle, other, choice)
    if first == Order.FUNCTION:
        jammed = is_jammed(battle.ships[other], choice)
        if order == Order.JAM:
            return not jammed
        return jammed and (other == slot or is_contact(battle, slot, other))
    if first == Order.HAZARD:
        return ship.hazards[choice] != Spread.NONE
    if first == Order.SEVERITY:
        return critical_of(ship, choice) != NOBODY
    if first == Order.PACKAGE:
        return has(ship.design.ai_packages, choice)
    zone = Zone.HATCH + choice
    if order == Order.FORCE_DOOR:
        return is_at_door(battle, ship.crew[battle.turn.person], zone)
    if order == Order.SEAL:
        return zone != Zone.HATCH and ship.doors[zone] == Door.OPEN
    return zone != ship.weightless


@rule
def _could_be_tried(battle: Battle, slot: int, move: int) -> bool:
    """Some moves are open to a pilot only in certain battles, or certain straits."""
    if move == Move.APPROACH:
        return battle.terms.goal == Goal.LANDING and slot == 0
    if move == Move.PULL_FREE:
        return battle.ships[slot].entangled
    if move == Move.CHASE:
        return battle.ships[slot].chase.against != NOBODY
    return move != Move.SHIFT_ELEVATION or battle.rules.elevation


@rule
def _is_system(battle: Battle, slot: int, order: int, other: int, system: int) -> bool:
    ship, turn = battle.ships[slot], battle.turn
    if order == Order.RELOAD and turn.resolving:
        return True
    if order == Order.REPAIR:
        return damage_on(ship, system) > 0
    if system == GRID:  # which stands for a point defense suite too
        return order == Order.BOOST_POINT_DEFENSE and ship.design.point_defense_suite != Grade.NONE
    if order == Order.TARGET_SYSTEM:
        return has_system(battle.ships[other], system)
    if order == Order.REROUTE:
        return ship.marks[system] > 0 and not has(ship.rerouted, system)
    mount = system - System.MOUNT_0
    if not 0 <= mount < MAX_MOUNTS:
        return False
    if order == Order.RELOAD:
        return mount < ship.design.mount_count and _work_left(battle, ship, mount) > 0
    if order == Order.BOOST_POINT_DEFENSE:
        return ship.design.mounts[mount].point_defense > 0
    if order == Order.BREAK_LOCK:
        return threatens(battle.ships[other], mount, slot)
    if order == Order.FIRE_FIXED:
        return is_pilots_gun(battle, ship, mount) and _can_fire_at(battle, slot, mount, other)
    return turn.bears[mount] != 0


@rule
def _work_left(battle: Battle, ship: Ship, mount: int) -> int:
    """The Reloads that a weapon could use, beyond those that have been declared."""
    work = needs_work(ship, mount)
    for index in range(battle.turn.order_count if work > 0 else 0):
        declared = battle.orders[index]
        work -= declared.order == Order.RELOAD and declared.system == System.MOUNT_0 + mount
    return work


@rule
def is_pilots_gun(battle: Battle, ship: Ship, mount: int) -> bool:
    if not battle.turn.bears[mount] or not is_fixed(ship.design.mounts[mount]):
        return False
    if battle.turn.resolving:
        return True
    unmanned = battle.turn.holders[Post.MOUNT_0 + mount] == NOBODY
    ready = unmanned and not ship.crew[battle.turn.person].this_round.fired
    return ready and affordable(battle, ship, mount) >= 0


@rule
def affordable(battle: Battle, ship: Ship, mount: int) -> int:
    """The Linked rating that there is Power for, with the defenses shut down; -1 for no shot."""
    turn, power = battle.turn, ship.design.mounts[mount].power
    linked = linked_rating(ship, mount)
    if power == 0 or turn.unloaded_mount == mount:
        return linked
    return min(linked, max(planned_capacity(battle, ship) - turn.gun_load, 0) // power - 1)


@rule
def planned_capacity(battle: Battle, ship: Ship) -> int:
    return power_capacity(ship) + OVERLOAD_POWER * battle.turn.overloading


@rule
def makes_a_check(declared: Declared) -> bool:
    order = declared.order
    if order in (Order.RELOAD, Order.VENT_HEAT, Order.OVERLOAD, Order.SEAL, Order.SET_GRAVITY):
        return False
    rolls = PRICE[order] == ACTION and order not in (Order.SECURITY, Order.COORDINATE, Order.BRACE)
    return rolls and order not in (Order.OVERRIDE, Order.ASSIST)


@rule
def _has_a_check_declared(battle: Battle, person: int) -> bool:
    for index in range(battle.turn.order_count):
        if battle.orders[index].person == person and makes_a_check(battle.orders[index]):
            return True
    return False


@rule
def _has_an_assistant(battle: Battle, person: int) -> bool:
    for index in range(battle.turn.order_count):
        if battle.orders[index].order == Order.ASSIST and battle.orders[index].choice == person:
            return True
    return False


@rule
def will_roll(battle: Battle, slot: int, person: int) -> bool:
    """Whether someone has a check to make this round: one declared, or in a turn of their own."""
    return _has_a_check_declared(battle, person) or battle.ships[slot].crew[person].waiting


@rule
def _is_person(battle: Battle, slot: int, order: int, owner: int, person: int) -> bool:
    ship, actor = battle.ships[owner], battle.turn.person
    member = ship.crew[person]
    if order == Order.TRIAGE:
        return member.aboard == slot and not is_up(ship, person)
    if not is_up(ship, person):
        return False
    if order == Order.SHOOT:
        return distance_between(battle, slot, actor, owner, person) <= Band.MEDIUM
    if order == Order.HELP:
        near = distance_between(battle, slot, actor, owner, person) <= Band.SHORT
        return near and (member.waiting or (member.post != NOBODY and ship.waiting))
    if order == Order.STAND_IN:
        return person != actor and can_stand_in(ship, slot, person, battle.turn.post)
    if order == Order.ASSIST:
        wanted = _has_a_check_declared(battle, person) and not _has_an_assistant(battle, person)
        return battle.turn.resolving or wanted
    if order == Order.OVERRIDE:
        return battle.turn.resolving or _has_a_check_declared(battle, person)
    if order in (Order.DIRECT_FOCUS, Order.COORDINATE):
        return battle.turn.resolving or will_roll(battle, slot, person)
    if member.aboard != slot:
        return False
    if order == Order.TREAT:
        return member.wounds > 0 and not member.treated
    if order == Order.TAKE_STATION:
        idle = can_act(member) and not (member.has_slot or member.this_round.doubled)
        return battle.turn.resolving or idle
    return True


@rule
def _is_position(battle: Battle, slot: int, other: int, choice: int) -> bool:
    target, facing = battle.ships[other], choice % FACINGS
    if Order.BRING + choice < Order.FLANK:
        return facing != battle.turn.pose.bearings[other]
    if Order.BRING + choice < Order.DENY:
        return facing != shown_facing(target, slot)
    for mount in range(target.design.mount_count):
        if covers(target.design.mounts[mount], facing):
            return True
    return False
