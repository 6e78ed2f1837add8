"""Declaring a ship's turn, post by post, before any of it resolves."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.packing import has
from starfray.core.sides import all_slots, ally_number, enemy_slots, number_in_side
from starfray.drifters.actions import ACTION, AIMED, DETAIL, FREE, MANEUVER, PHASE, PRICE, Order
from starfray.drifters.rules.combat.locks import has_lock
from starfray.drifters.rules.combat.weapons import is_guided, is_loaded
from starfray.drifters.rules.crew import (
    SKILL_AT,
    can_maneuver,
    is_boarded,
    use_action,
    use_maneuver,
)
from starfray.drifters.rules.space import FACINGS, bring_to, glide, is_engaged, nearest_to
from starfray.drifters.rules.stations.ai import can_promise
from starfray.drifters.rules.stations.firing_modes import is_a_mode, set_mode
from starfray.drifters.rules.stations.gunnery import fires_a_weapon, mount_of
from starfray.drifters.rules.stations.helm import OVERBURN_HEAT, destination, room_to_move
from starfray.drifters.rules.systems import bands_at, out_of_control, overburn_speed, speed
from starfray.drifters.rules.turn.calls import free_hand
from starfray.drifters.rules.turn.targets import (
    affordable,
    can_hit,
    details_for,
    is_declared,
    is_detail,
    is_target,
    makes_a_check,
)
from starfray.drifters.state import Battle, Declared, Ship
from starfray.drifters.vocabulary import Donor, Facing, Move, Post, System, Tag
from starfray.drifters.vocabulary.agenda import Decision, Step
from starfray.jit.machine import copy_record, reset

DONORS = len(Donor)


@rule
def survey(battle: Battle, slot: int) -> None:
    """Note what the ship will be able to do from where its orders so far should leave it."""
    ship, turn = battle.ships[slot], battle.turn
    turn.can_fire = False
    for mount in range(ship.design.mount_count):
        bears = False
        if is_loaded(ship, mount) and not ship.mounts[mount].fired:
            for other in enemy_slots(battle, slot):
                bears = bears or can_hit(battle, slot, mount, other)
        turn.bears[mount] = bears
        turn.can_fire = turn.can_fire or bears
    turn.on_alert = _has_boarding_to_do(battle, slot)


@rule
def _has_boarding_to_do(battle: Battle, slot: int) -> bool:
    """A collar is locked or ordered, boarders are aboard, or a helpless enemy is alongside."""
    pose = battle.turn.pose
    if battle.ships[slot].docked_with != NOBODY or is_boarded(battle, slot):
        return True
    if not is_engaged(battle, slot, pose):
        return False
    alongside = battle.ships[nearest_to(battle, slot, pose)]
    helpless = out_of_control(alongside) or alongside.held_by != NOBODY
    return helpless or is_declared(battle, Order.DOCK)


@rule
def begin_order(battle: Battle, slot: int, order: int, choice: int) -> None:
    declared, turn, station = battle.order, battle.turn, battle.task.station
    if is_a_mode(order):
        set_mode(turn, order)
        ask(battle, Decision.ORDER, slot, station)
        return
    reset(declared)
    declared.order, declared.person, declared.post = order, turn.person, turn.post
    declared.choice = choice + 1 if order in (Order.ADVANCE, Order.BREAK) else choice
    if order in (Order.CHANGE_FACING, Order.HARD_TURN):
        declared.target = nearest_to(battle, slot, turn.pose)
    if AIMED[order]:
        ask(battle, Decision.TARGET, slot, station)
    if DETAIL[order] != NOBODY:
        declared.choice = NOBODY
        ask(battle, Decision.DETAIL, slot, station)
    if Order.BOOST_WEAPONS <= order <= Order.BOOST_SENSORS:
        ask(battle, Decision.DONOR, slot, station)
    if _could_be_assisted(battle, battle.ships[slot]):
        ask(battle, Decision.ASSIST, slot, station)
    then(battle, Step.DECLARED, slot, NOBODY, station)


@rule
def _could_be_assisted(battle: Battle, ship: Ship) -> bool:
    declared = battle.order
    at_station = declared.post != NOBODY and declared.order != Order.SHOOT
    if ship.design.ai_channels == 0 or not at_station or not makes_a_check(declared):
        return False
    post = Post.MOUNT_0 if declared.order == Order.FIRE_FIXED else declared.post
    return can_promise(battle, ship, SKILL_AT[post])


@rule
def offer_ship(battle: Battle, slot: int, other: int) -> None:
    if other == slot:
        offer(battle, Order.THIS_SHIP)
    elif battle.ships[other].side == battle.ships[slot].side:
        offer(battle, Order.CHOOSE + ally_number(battle, slot, other))
    else:
        offer(battle, Order.AGAINST + number_in_side(battle, other))


@rule
def offer_targets(battle: Battle, slot: int) -> None:
    declared = battle.order
    moving = declared.order in (Order.ADVANCE, Order.BREAK)
    for other in all_slots(battle):
        if is_target(battle, slot, declared.order, declared.post, other):
            advancing = declared.order == Order.ADVANCE
            room = room_to_move(battle.turn.pose, battle.ships[other], advancing)
            if not moving or room >= declared.choice:
                offer_ship(battle, slot, other)


@rule
def offer_details(battle: Battle, slot: int) -> None:
    order = battle.order.order
    if AIMED[order] and battle.order.target == NOBODY:
        return
    for choice in details_for(battle, slot, order, battle.order.target):
        if is_detail(battle, slot, order, battle.order.target, choice):
            offer(battle, DETAIL[order] + choice)


@rule
def name_detail(declared: Declared, action: int) -> None:
    if DETAIL[declared.order] == Order.SYSTEM:
        declared.system = action - Order.SYSTEM
    else:
        declared.choice = action - DETAIL[declared.order]


@rule
def detail_of(declared: Declared) -> int:
    return declared.system if DETAIL[declared.order] == Order.SYSTEM else declared.choice


@rule
def offer_donors(battle: Battle) -> None:
    order = battle.order.order
    boosted = (
        order == Order.BOOST_DRIVES,
        order == Order.BOOST_WEAPONS,
        order == Order.BOOST_SENSORS,
    )
    for donor in range(DONORS):
        if not boosted[donor]:
            offer(battle, Order.DRAW_FROM + donor)


@rule
def is_complete(battle: Battle) -> bool:
    declared = battle.order
    lacks_target = AIMED[declared.order] != 0 and declared.target == NOBODY
    return not lacks_target and detail_of(declared) != NOBODY


@rule
def pay_for_order(battle: Battle, slot: int) -> None:
    declared, ship = battle.order, battle.ships[slot]
    if declared.order == Order.TAKE_STATION:
        use_action(battle, slot, declared.choice)
        ship.crew[declared.choice].this_round.doubled = True
    elif PRICE[declared.order] != FREE:
        if PRICE[declared.order] == MANEUVER:
            use_maneuver(battle, slot, declared.person)
        else:
            use_action(battle, slot, declared.person)
        member = ship.crew[declared.person]
        member.this_round.doubled = member.this_round.doubled or member.post != declared.post


@rule
def note_order(battle: Battle, slot: int, station: int) -> None:
    """Add the order to the turn. An Action ends a post's declaration, unless more may follow."""
    declared, order = battle.order, battle.order.order
    if not is_complete(battle):
        return
    if order == Order.STAND_IN:
        battle.turn.person, battle.turn.relieved = declared.choice, True
        ask(battle, Decision.ORDER, slot, station)
        return
    pay_for_order(battle, slot)
    battle.turn.spoken = battle.turn.spoken or PRICE[order] in (ACTION, MANEUVER)
    if fires_a_weapon(order):
        _claim_gun(battle, slot)
    _file_order(battle)
    _look_ahead(battle, slot)
    if order in (Order.LAUNCH, Order.RECOVER):
        battle.turn.bays_used[battle.ships[declared.target].design.home_bay] = True
        ask(battle, Decision.HANGAR, slot, station)
    elif order == Order.ASSIST:
        battle.turn.person = free_hand(battle.ships[slot], slot)
        if battle.turn.person != NOBODY:
            ask(battle, Decision.ORDER, slot, station)
    elif _leaves_more_to_say(order):
        ask(battle, Decision.ORDER, slot, station)


@rule
def _leaves_more_to_say(order: int) -> bool:
    if PRICE[order] == ACTION:
        return order in (Order.OVERBURN, Order.OVERRIDE)
    return order not in (Order.DIRECT_FOCUS, Order.TAKE_STATION)


@rule
def _file_order(battle: Battle) -> None:
    """`battle.orders` runs from the last to resolve to the first."""
    place = battle.turn.order_count
    battle.turn.order_count += 1
    phase = PHASE[battle.order.order]
    while place > 0 and PHASE[battle.orders[place - 1].order] <= phase:
        copy_record(battle.orders[place], battle.orders[place - 1])
        place -= 1
    copy_record(battle.orders[place], battle.order)


@rule
def _claim_gun(battle: Battle, slot: int) -> None:
    ship, declared, turn = battle.ships[slot], battle.order, battle.turn
    mount, member = mount_of(declared), ship.crew[declared.person]
    weapon = ship.design.mounts[mount]
    harassing = declared.order in (Order.SUPPRESS, Order.COORDINATE_FIRE)
    declared.linked = 0 if harassing else max(affordable(battle, ship, mount) - turn.guns_held, 0)
    declared.auto_fire = turn.auto_fire and has(weapon.tags, Tag.AUTO_FIRE)
    declared.overcharge, declared.held_back = turn.overcharge, turn.held_back
    if turn.unloaded_mount != mount:
        turn.gun_load += weapon.power * (1 + declared.linked)
    turn.claimed[mount] = member.this_round.fired = True
    if is_guided(weapon) and can_maneuver(member):
        locked = has_lock(ship, mount, declared.target) and turn.pose.place == ship.pose.place
        # A lock in case the operator's fails is not worth Strain that nobody asked to pay.
        spare = member.this_round.maneuvers > 0 and is_declared(battle, Order.TARGET_LOCK)
        if not (locked or spare):
            declared.takes_lock = True
            use_maneuver(battle, slot, declared.person)


@rule
def _look_ahead(battle: Battle, slot: int) -> None:
    ship, turn, pose = battle.ships[slot], battle.turn, battle.turn.pose
    order, other, choice = battle.order.order, battle.order.target, battle.order.choice
    if order in (Order.ADVANCE, Order.BREAK):
        place = destination(battle, slot, pose, other, choice, order == Order.ADVANCE)
        glide(battle, slot, pose, place)
        turn.moved_against = other
        if order == Order.BREAK:
            bring_to(battle, pose, other, Facing.AFT)
    elif order in (Order.CHANGE_FACING, Order.HARD_TURN):
        bring_to(battle, pose, other, choice)
    elif order == Order.TAKE_POSITION and choice < FACINGS:
        pose.bearings[other] = choice
    elif order in (Order.CLIMB, Order.DIVE):
        pose.elevation += 1 if order == Order.CLIMB else -1
    elif order == Order.EVADE:
        turn.may_turn = not (ship.drifting or has(ship.forbidden, Move.CHANGE_FACING))
    elif order in (Order.CHASE, Order.OVERBURN, Order.BOOST_DRIVES):
        turn.heat += OVERBURN_HEAT * (order == Order.OVERBURN)
        if ship.chase.against != NOBODY:
            turn.slack = 1
        else:
            turn.slack += bands_at(speed(ship) + overburn_speed(ship) * (order == Order.OVERBURN))
    elif order == Order.OVERLOAD:
        turn.overloading = True
    elif order == Order.REROUTE_POWER:
        turn.unloaded_mount = battle.order.system - System.MOUNT_0
    if battle.order.post == Post.HELM and order <= Order.CHASE:
        turn.pilot = battle.order.person
    if (order <= Order.CHASE and order != Order.FIRE_FIXED) or order == Order.BOOST_DRIVES:
        survey(battle, slot)
