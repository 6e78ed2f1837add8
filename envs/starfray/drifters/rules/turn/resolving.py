"""Carrying out a turn's orders, and concluding their checks once the symbols are spent."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.drifters.actions import AIMED, DETAIL, MOVE_OF, Order
from starfray.drifters.rules import chases, craft
from starfray.drifters.rules.boarding import docking, fighting
from starfray.drifters.rules.boarding.deck import put_aboard
from starfray.drifters.rules.combat.damage import start_drifting, undock
from starfray.drifters.rules.combat.defenses import standing_load
from starfray.drifters.rules.combat.locks import take_lock
from starfray.drifters.rules.crew import is_up
from starfray.drifters.rules.space import band, nearest_enemy
from starfray.drifters.rules.stations import engineering, gunnery, helm, sensors, support
from starfray.drifters.rules.systems import SEARING, heat_tier, power_capacity, tell, works
from starfray.drifters.rules.turn.declaring import detail_of, is_complete, pay_for_order
from starfray.drifters.rules.turn.targets import is_detail, is_target
from starfray.drifters.state import Battle
from starfray.drifters.vocabulary import Band, Door, Post, Station, System, Zone
from starfray.drifters.vocabulary.agenda import Decision, Step
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.jit.machine import copy_record, reset


@rule
def take_next_order(battle: Battle, slot: int) -> bool:
    """False when the turn has no more."""
    turn, ship = battle.turn, battle.ships[slot]
    if turn.order_count == 0:
        return False
    turn.order_count -= 1
    copy_record(battle.order, battle.orders[turn.order_count])
    reset(battle.orders[turn.order_count])
    copy_record(turn.pose, ship.pose)
    turn.resolving, turn.slack, turn.may_turn = True, 0, False
    turn.person, turn.post = battle.order.person, battle.order.post
    if ship.in_play and not (_is_still_legal(battle, slot) and _carry_out(battle, slot)):
        tell(battle, Event.ORDER_LOST, slot, NOBODY, max(battle.order.post, Post.CAPTAIN))
    then(battle, Step.NEXT_ORDER, slot)
    return True


@rule
def _is_still_legal(battle: Battle, slot: int) -> bool:
    ship, declared = battle.ships[slot], battle.order
    order = declared.order
    if declared.person != NOBODY and not is_up(ship, declared.person):
        return False
    if AIMED[order] and not is_target(battle, slot, order, declared.post, declared.target):
        return False
    if DETAIL[order] != NOBODY and not is_detail(
        battle, slot, order, declared.target, detail_of(declared)
    ):
        return False
    if order <= Order.CHASE:
        return works(ship, System.HELM) and (
            MOVE_OF[order] == NOBODY or helm.may(ship, MOVE_OF[order])
        )
    if order == Order.GHOST and standing_load(ship) + ship.this_round.gun_load >= power_capacity(
        ship
    ):
        return False
    if Order.SCAN <= order <= Order.GHOST:
        return works(ship, System.SENSORS)
    return not (Order.BOOST_WEAPONS <= order <= Order.BOOST_SENSORS and heat_tier(ship) == SEARING)


@rule
def _carry_out(battle: Battle, slot: int) -> bool:
    order = battle.order.order
    if gunnery.fires_a_weapon(order):
        return gunnery.open_fire(battle, slot)
    if order <= Order.CHASE:
        battle.ships[slot].this_round.maneuvered = True
        return _steer(battle, slot)
    if order <= Order.SECURITY:
        _engineer(battle, slot)
    elif order <= Order.SILENCE:
        _operate_sensors(battle, slot)
    elif order <= Order.RECOVER:
        _support(battle, slot)
    else:
        _act_in_person(battle, slot)
    return True


@rule
def _steer(battle: Battle, slot: int) -> bool:
    ship, order = battle.ships[slot], battle.order.order
    other, choice = battle.order.target, battle.order.choice
    if order in (Order.ADVANCE, Order.BREAK):
        return helm.move(battle, slot, other, choice, order == Order.ADVANCE)
    if order == Order.CHANGE_FACING:
        quarters = ship.pose.bearings[other] - choice
        if quarters % 2 == 0:
            return False
        helm.turn_by(battle, slot, quarters)
    elif order in (Order.CLIMB, Order.DIVE):
        helm.shift_elevation(battle, slot, 1 if order == Order.CLIMB else -1)
    elif order == Order.CUT_THRUST:
        start_drifting(battle, slot)
        ship.running_cold = True
    elif order == Order.RELEASE:
        undock(battle, slot)
    elif order == Order.HARD_TURN:
        helm.check_and_spend(battle, Roll.HARD_TURN, slot)
    elif order == Order.EVADE:
        helm.check_and_spend(battle, Roll.EVADE, slot)
    elif order == Order.APPROACH:
        helm.check_and_spend(battle, Roll.APPROACH, slot)
    elif order == Order.TAKE_POSITION:
        helm.take_position(battle, slot)
    elif order in (Order.CHASE, Order.OVERBURN) and ship.chase.against != NOBODY:
        chases.chase_check(battle, slot, order == Order.OVERBURN)
    elif order == Order.OVERBURN:
        helm.overburn(battle, slot)
    elif order == Order.DISENGAGE:
        nearest = nearest_enemy(battle, slot)
        if nearest != NOBODY and band(battle, slot, nearest) < Band.LONG:
            return False
        if docking.tears_free(battle, slot) and ship.in_play:
            helm.disengage(battle, slot)
    elif order == Order.REGAIN_CONTROL:
        helm.regain_control(battle, slot)
    elif order == Order.RAM:
        docking.ram(battle, slot, other)
    elif order == Order.DOCK:
        docking.dock(battle, slot, other)
    elif order == Order.PULL_FREE:
        docking.pull_free(battle, slot)
    return True


@rule
def begin_extra_move(battle: Battle, slot: int, order: int, bands: int) -> None:
    battle.order.order, battle.order.choice, battle.order.target = order, bands, NOBODY
    ask(battle, Decision.TARGET, slot, Station.HELM)
    then(battle, Step.EXTRA_MOVE, slot)


@rule
def make_extra_move(battle: Battle, slot: int) -> None:
    order = battle.order
    if order.target != NOBODY:
        battle.ships[slot].this_round.maneuvered = True
        helm.move(battle, slot, order.target, order.choice, order.order == Order.ADVANCE)


@rule
def _engineer(battle: Battle, slot: int) -> None:
    """With the two Gunnery orders that fire nothing."""
    declared = battle.order
    order, choice = declared.order, detail_of(declared)
    if order == Order.LOCK_ON:
        mount = gunnery.mount_of(declared)
        take_lock(battle, slot, declared.person, declared.post, mount, declared.target)
    elif order == Order.RELOAD:
        gunnery.reload(battle, slot, gunnery.mount_of(declared))
    elif order == Order.REPAIR:
        engineering.emergency_repair(battle, slot, choice)
    elif order == Order.REPAIR_CRITICAL:
        engineering.repair_critical(battle, slot, choice)
    elif order <= Order.BOOST_SENSORS:
        engineering.boost(battle, slot)
    elif order <= Order.HOLD_CASCADE:
        engineering.reroute(battle, slot)
    elif order == Order.DAMAGE_CONTROL:
        engineering.damage_control(battle, slot, choice)
    elif order == Order.MANAGE_HEAT:
        engineering.manage_heat(battle, slot)
    elif order == Order.VENT_HEAT:
        engineering.vent_heat(battle, slot)
    elif order == Order.REROUTE_COOLING:
        engineering.reroute_cooling(battle, slot, choice)
    elif order == Order.OVERLOAD:
        engineering.overload(battle, slot)
    elif order == Order.SEAL:
        fighting.set_door(battle, slot, Zone.HATCH + choice, Door.SHUT)
    elif order == Order.SET_GRAVITY:
        battle.ships[slot].weightless = Zone.HATCH + choice
        tell(battle, Event.WEIGHTLESS, slot, NOBODY, Zone.HATCH + choice)
    else:
        fighting.use_security(battle, slot, declared.target, choice)


@rule
def _operate_sensors(battle: Battle, slot: int) -> None:
    order, other, choice = battle.order.order, battle.order.target, battle.order.choice
    if order == Order.SCAN:
        sensors.active_scan(battle, slot, other)
    elif order == Order.LISTEN:
        sensors.detect(battle, slot, other, False)
    elif order == Order.TARGET_LOCK:
        sensors.target_lock(battle, slot, other)
    elif order == Order.JAM:
        sensors.jam(battle, slot, other)
    elif order == Order.COUNTER_JAM:
        sensors.counter_jam(battle, slot, other, choice)
    elif order == Order.BREAK_LOCK:
        sensors.shake_lock(battle, slot, other, battle.order.system - System.MOUNT_0)
    elif order == Order.RELAY:
        sensors.relay(battle, slot, other)
    elif order == Order.GHOST:
        sensors.raise_ghost(battle, slot)
    else:
        sensors.keep_silence(battle, slot)


@rule
def _support(battle: Battle, slot: int) -> None:
    ship, declared = battle.ships[slot], battle.order
    order, choice = declared.order, declared.choice
    if order == Order.DIRECT_FOCUS:
        support.lend_a_die(battle, Event.FOCUS, slot, choice)
    elif order in (Order.COORDINATE, Order.ASSIST):
        support.lend_a_die(battle, Event.HELPS, slot, choice)
    elif order == Order.PLOT:
        support.plot_course(battle, slot)
    elif order == Order.BRACE:
        ship.stance.braced = True
        tell(battle, Event.BRACES, slot)
    elif order == Order.TREAT:
        support.treat(battle, slot, choice)
    elif order == Order.TRIAGE:
        support.triage(battle, slot, choice)
    elif order == Order.OVERRIDE:
        support.override(battle, slot)
    elif order == Order.REDIRECT_AI:
        ship.ai_reserved_for = choice
        tell(battle, Event.REDIRECTS, slot, NOBODY, choice)
    elif order == Order.TAKE_STATION:
        fighting.take_station(battle, slot, choice, declared.post)
    elif order == Order.LEAVE_STATION:
        fighting.leave_station(battle, slot, declared.person)
    elif order == Order.LAUNCH:
        craft.launch(battle, slot, declared.target)
    else:
        craft.recover(battle, slot, declared.target)


@rule
def carry_out_at_once(battle: Battle, slot: int) -> None:
    """People away from the stations declare nothing in advance."""
    if is_complete(battle):
        pay_for_order(battle, slot)
        _act_in_person(battle, slot)
        ask(battle, Decision.ORDER, slot, Station.BOARDERS)


@rule
def _act_in_person(battle: Battle, slot: int) -> None:
    ship, declared = battle.ships[slot], battle.order
    order, person, choice = declared.order, declared.person, declared.choice
    if order == Order.WALK:
        put_aboard(battle, slot, person, ship.crew[person].aboard, choice)
    elif order == Order.CROSS:
        fighting.cross(battle, slot, person)
    elif order == Order.TAKE_COVER:
        ship.crew[person].in_cover = True
        tell(battle, Event.COVER, slot, NOBODY, person)
    elif order == Order.SHOOT:
        fighting.shoot(battle, slot, person, declared.target, choice)
    elif order == Order.HELP:
        support.lend_a_die(battle, Event.HELPS, declared.target, choice)
    elif order == Order.FORCE_DOOR:
        fighting.force_door(battle, slot, person, Zone.HATCH + choice)
    elif order == Order.RELOAD:
        gunnery.reload(battle, slot, gunnery.mount_of(declared))
    elif order == Order.SPACEWALK:
        fighting.spacewalk(battle, slot, person, declared.target)
    else:
        fighting.take_station(battle, slot, person, ship.design.crew[person].post)


@rule
def conclude(battle: Battle, slot: int, other: int) -> None:
    roll = battle.check.roll
    if roll == Roll.ATTACK:
        gunnery.conclude_attack(battle)
    elif roll == Roll.EVADE:
        helm.conclude_evasion(battle, slot)
    elif roll == Roll.HARD_TURN:
        helm.conclude_hard_turn(battle, slot)
    elif roll == Roll.OVERBURN:
        helm.conclude_overburn(battle, slot)
    elif roll == Roll.DISENGAGE:
        helm.conclude_disengage(battle, slot)
    elif roll == Roll.APPROACH:
        helm.conclude_approach(battle, slot)
    elif roll == Roll.RAM:
        docking.conclude_ram(battle, slot, other)
    elif roll == Roll.CHASE:
        chases.conclude_chase_check(battle, slot, other)
    elif roll == Roll.SUPPRESS:
        gunnery.conclude_suppression(battle, slot, other)
    elif roll == Roll.BOOST:
        engineering.conclude_boost(battle, slot)
    elif roll == Roll.REROUTE:
        engineering.conclude_reroute(battle, slot)
    elif roll == Roll.DAMAGE_CONTROL:
        engineering.conclude_damage_control(battle, slot)
    elif roll == Roll.JAM:
        sensors.conclude_jam(battle, slot, other)
    elif roll == Roll.COUNTER_JAM:
        sensors.conclude_counter_jam(battle, slot, other)
    elif roll == Roll.LAUNCH:
        craft.conclude_launch(battle, slot, other)
    elif roll == Roll.RECOVER:
        craft.conclude_recovery(battle, slot, other)
    elif roll == Roll.SHOOT:
        fighting.conclude_shot(battle, slot, other)
