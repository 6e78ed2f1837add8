"""The orders that each station may declare. One that could have no effect is not offered."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import count_legal, offer, offer_giving_up
from starfray.core.packing import has
from starfray.core.sides import all_slots, enemy_slots, side_size, side_slots
from starfray.drifters.actions import Order
from starfray.drifters.rules.chases import must_escape
from starfray.drifters.rules.combat.defenses import WEAPON_TYPES, screen_is_up, standing_load
from starfray.drifters.rules.combat.locks import is_jammed, is_locked_on
from starfray.drifters.rules.combat.weapons import is_guided, is_serviceable, linked_rating
from starfray.drifters.rules.crew import can_act, can_maneuver, can_push, is_boarded
from starfray.drifters.rules.space import FACINGS, band_from, is_contact, nearest_to
from starfray.drifters.rules.stations.firing_modes import offer_modes
from starfray.drifters.rules.stations.helm import may, room_to_move
from starfray.drifters.rules.stations.sensors import jamming_reach
from starfray.drifters.rules.systems import (
    SEARING,
    bands_at,
    damage_on,
    dissipation,
    heat_tier,
    is_unseen,
    out_of_control,
    overburn_speed,
    power_capacity,
    speed,
    works,
)
from starfray.drifters.rules.turn.offering import offer_aimed, offer_detailed, offer_if
from starfray.drifters.rules.turn.targets import (
    affordable,
    has_target,
    is_declared,
    is_pilots_gun,
    is_target,
)
from starfray.drifters.state import Battle, Ship
from starfray.drifters.vocabulary import (
    GRID,
    Band,
    Fitting,
    Function,
    Goal,
    Grade,
    Hazard,
    Move,
    Post,
    Spread,
    System,
)


@rule
def offer_orders_at_post(battle: Battle, slot: int) -> None:
    ship, turn = battle.ships[slot], battle.turn
    member, post = ship.crew[turn.person], turn.post
    if post == NOBODY:
        offer(battle, Order.PASS)
        offer_detailed(battle, slot, Order.ASSIST)
        return
    acts, moves = can_act(member), can_maneuver(member)
    if post == Post.HELM:
        if works(ship, System.HELM):
            _offer_helm(battle, slot, acts, moves)
    elif post >= Post.MOUNT_0:
        _offer_gunnery(battle, slot, post - Post.MOUNT_0, acts, moves)
    elif post == Post.CAPTAIN:
        _offer_command(battle, slot, acts, moves)
    elif acts:
        if post == Post.ENGINEERING:
            _offer_engineering(battle, slot)
        elif post == Post.SENSORS:
            _offer_sensors(battle, slot)
        else:
            _offer_support(battle, slot, member.post == post)
    duty_bound = post == Post.HELM and acts and _must_chase(ship)
    if turn.stoppage and acts and not duty_bound:
        seated, idle = member.post == post, member.post == NOBODY
        offer_detailed(battle, slot, Order.RELOAD, seated or idle or post >= Post.MOUNT_0)
    in_earnest = count_legal(battle) > 0
    if member.post == post:
        if turn.on_alert:
            offer_aimed(battle, slot, Order.SHOOT, acts and battle.boarding_begun)
            offer_if(battle, Order.LEAVE_STATION, moves and not _is_leaving(battle))
    elif acts and not turn.spoken:
        idle_hand = member.post == NOBODY and (post == Post.HELM or post >= Post.MOUNT_0)
        offer_detailed(battle, slot, Order.TAKE_STATION, in_earnest or idle_hand)
        offer_detailed(battle, slot, Order.STAND_IN, in_earnest and not turn.relieved)
    if turn.order_count == 0 and count_legal(battle) > 0:
        _offer_for_the_ship(battle, slot)
    if not duty_bound:
        offer(battle, Order.PASS)


@rule
def _is_leaving(battle: Battle) -> bool:
    for index in range(battle.turn.order_count):
        declared = battle.orders[index]
        if declared.order == Order.LEAVE_STATION and declared.person == battle.turn.person:
            return True
    return False


@rule
def _must_chase(ship: Ship) -> bool:
    return ship.chase.against != NOBODY and may(ship, Move.CHASE)


@rule
def _offer_for_the_ship(battle: Battle, slot: int) -> None:
    ship, design = battle.ships[slot], battle.ships[slot].design
    offer_detailed(battle, slot, Order.REDIRECT_AI, design.ai_channels > 0)
    if out_of_control(ship) or 2 * ship.hull_damage >= design.hull_points:
        offer_giving_up(battle, Order.ABANDON)
    if is_boarded(battle, slot):
        offer_giving_up(battle, Order.SURRENDER)


@rule
def _offer_helm(battle: Battle, slot: int, acts: bool, moves: bool) -> None:
    ship = battle.ships[slot]
    if ship.chase.against != NOBODY:
        offer_if(battle, Order.CHASE, acts and may(ship, Move.CHASE))
    else:
        nearest = nearest_to(battle, slot, battle.turn.pose)
        if moves:
            _offer_maneuvers(battle, slot, nearest)
        if acts:
            _offer_helm_actions(battle, slot, nearest)
    if acts:
        offer_if(battle, Order.OVERBURN, may(ship, Move.OVERBURN))
        offer_if(battle, Order.REGAIN_CONTROL, ship.drifting and may(ship, Move.REGAIN_CONTROL))


@rule
def _offer_moves(battle: Battle, slot: int, pace: int) -> None:
    ship, pose = battle.ships[slot], battle.turn.pose
    for order, move in ((Order.ADVANCE, Move.ADVANCE), (Order.BREAK, Move.BREAK)):
        room = 0
        for other in all_slots(battle):
            if may(ship, move) and is_target(battle, slot, order, Post.HELM, other):
                room = max(room, room_to_move(pose, battle.ships[other], order == Order.ADVANCE))
        for bands in range(min(bands_at(pace), room)):
            offer(battle, order + bands)


@rule
def offer_extra_move(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    offer(battle, Order.PASS)
    if ship.in_play and works(ship, System.HELM):
        _offer_moves(battle, slot, speed(ship))


@rule
def _is_casting_off(battle: Battle, ship: Ship) -> bool:
    if ship.docked_with == NOBODY:
        return False
    return battle.turn.moved_against != NOBODY or is_declared(battle, Order.RELEASE)


@rule
def _offer_maneuvers(battle: Battle, slot: int, nearest: int) -> None:
    ship, pose = battle.ships[slot], battle.turn.pose
    loose = _is_casting_off(battle, ship)
    burning = overburn_speed(ship) if is_declared(battle, Order.OVERBURN) else 0
    _offer_moves(battle, slot, speed(ship) + burning)
    if nearest != NOBODY and may(ship, Move.CHANGE_FACING, loose):
        offer(battle, Order.CHANGE_FACING + (pose.bearings[nearest] + 1) % FACINGS)
        offer(battle, Order.CHANGE_FACING + (pose.bearings[nearest] - 1) % FACINGS)
    if battle.rules.elevation and may(ship, Move.SHIFT_ELEVATION, loose):
        offer_if(battle, Order.CLIMB, pose.elevation < 1)
        offer_if(battle, Order.DIVE, pose.elevation > -1)
    offer_if(battle, Order.CUT_THRUST, ship.hidden and not ship.drifting)
    if ship.fitted_collar and not ship.entangled:
        offer_if(battle, Order.RELEASE, not is_declared(battle, Order.RELEASE))


@rule
def _offer_helm_actions(battle: Battle, slot: int, nearest: int) -> None:
    ship = battle.ships[slot]
    gap = Band.EXTREME if nearest == NOBODY else band_from(battle.turn.pose, battle.ships[nearest])
    loose = _is_casting_off(battle, ship)
    offer_if(battle, Order.EVADE, may(ship, Move.EVADE, loose))
    if nearest != NOBODY:
        offer_if(battle, Order.HARD_TURN, may(ship, Move.HARD_TURN, loose))
        offer_if(battle, Order.TAKE_POSITION, may(ship, Move.TAKE_POSITION, loose))
    offer_if(battle, Order.RAM, gap == Band.ENGAGED and may(ship, Move.RAM, loose))
    close = gap == Band.ENGAGED or battle.boarding_begun
    offer_aimed(battle, slot, Order.DOCK, close and may(ship, Move.DOCK))
    offer_if(battle, Order.PULL_FREE, ship.entangled and may(ship, Move.PULL_FREE))
    if battle.terms.goal == Goal.LANDING and slot == 0:
        offer_if(battle, Order.APPROACH, may(ship, Move.APPROACH, loose))
    if gap >= Band.LONG and may(ship, Move.DISENGAGE):
        if must_escape(battle, slot):
            offer(battle, Order.DISENGAGE)
        else:
            offer_giving_up(battle, Order.DISENGAGE)
    for mount in range(ship.design.mount_count if may(ship, Move.FIRE) else 0):
        if is_pilots_gun(battle, ship, mount) and has_target(battle, slot, Order.FIRE_FIXED):
            offer(battle, Order.FIRE_FIXED)
            _offer_firing_modes(battle, ship, mount)


@rule
def _gun_load(battle: Battle, ship: Ship) -> int:
    """The Power that all the weapons that bear would draw."""
    load = 0
    for mount in range(ship.design.mount_count):
        if battle.turn.bears[mount]:
            load += ship.design.mounts[mount].power * (1 + linked_rating(ship, mount))
    return load


@rule
def _offer_firing_modes(battle: Battle, ship: Ship, mount: int) -> None:
    linked = affordable(battle, ship, mount) if linked_rating(ship, mount) > 0 else 0
    if linked > 0:
        wanted = _gun_load(battle, ship) + standing_load(ship) + is_declared(battle, Order.GHOST)
        linked *= wanted + ship.this_round.gun_load > power_capacity(ship)
    offer_modes(battle, ship, mount, battle.turn.person, linked)


@rule
def _has_ally_to_come(battle: Battle, slot: int) -> bool:
    for other in side_slots(battle, battle.ships[slot].side):
        if battle.ships[other].waiting and is_contact(battle, slot, other):
            return True
    return False


@rule
def _offer_gunnery(battle: Battle, slot: int, mount: int, acts: bool, moves: bool) -> None:
    ship, turn = battle.ships[slot], battle.turn
    if not is_serviceable(ship, mount) or turn.claimed[mount]:
        return
    ready = turn.bears[mount] != 0 and not ship.crew[turn.person].this_round.fired
    if (
        acts
        and ready
        and affordable(battle, ship, mount) >= 0
        and has_target(battle, slot, Order.FIRE)
    ):
        offer(battle, Order.FIRE)
        offer(battle, Order.SUPPRESS)
        offer_aimed(battle, slot, Order.TARGET_SYSTEM)
        heard = not is_jammed(ship, Function.COMMS)
        offer_if(battle, Order.COORDINATE_FIRE, heard and _has_ally_to_come(battle, slot))
        _offer_firing_modes(battle, ship, mount)
    elif moves and is_guided(ship.design.mounts[mount]) and not turn.spoken:
        offer_aimed(battle, slot, Order.LOCK_ON, not is_jammed(ship, Function.TARGETING))


@rule
def _faces_ordnance(battle: Battle, slot: int) -> bool:
    ship = battle.ships[slot]
    defended = ship.design.point_defense_suite != Grade.NONE
    for mount in range(ship.design.mount_count):
        defended = defended or ship.design.mounts[mount].point_defense > 0
    for other in enemy_slots(battle, slot):
        enemy = battle.ships[other]
        seen = defended and enemy.in_play and not is_unseen(battle, other)
        for mount in range(enemy.design.mount_count if seen else 0):
            if enemy.design.mounts[mount].interceptable != NOBODY:
                return True
    return False


@rule
def _could_move_again(battle: Battle, ship: Ship) -> bool:
    """A pilot who has made no Maneuver had a move to spare, and needs no boost for one."""
    pilot = battle.turn.pilot
    if pilot == NOBODY or ship.chase.against != NOBODY:
        return pilot != NOBODY and _must_chase(ship)
    if ship.crew[pilot].this_round.maneuvers == 0:
        return False
    return speed(ship) > 0 and (may(ship, Move.ADVANCE) or may(ship, Move.BREAK))


@rule
def _offer_boosts(battle: Battle, slot: int, gun_load: int) -> None:
    ship, turn = battle.ships[slot], battle.turn
    offer_if(battle, Order.BOOST_WEAPONS, turn.can_fire and not ship.weapons_boosted)
    for kind in range(WEAPON_TYPES):
        offer_if(battle, Order.BOOST_SCREENS, screen_is_up(ship, kind))
    offer_if(battle, Order.BOOST_POINT_DEFENSE, _faces_ordnance(battle, slot))
    offer_if(battle, Order.BOOST_DRIVES, _could_move_again(battle, ship))
    manned = turn.holders[Post.SENSORS] != NOBODY
    offer_if(battle, Order.BOOST_SENSORS, manned and works(ship, System.SENSORS))
    if gun_load > 0 and gun_load + standing_load(ship) > power_capacity(ship):
        offer(battle, Order.OVERLOAD)
        offer(battle, Order.REROUTE_POWER)


@rule
def _offer_engineering(battle: Battle, slot: int) -> None:
    ship, turn = battle.ships[slot], battle.turn
    heat = ship.heat + turn.heat
    for mount in range(ship.design.mount_count):
        if turn.bears[mount]:
            heat += ship.design.mounts[mount].heat * (1 + linked_rating(ship, mount))
    if heat_tier(ship) < SEARING and not out_of_control(ship):
        _offer_boosts(battle, slot, _gun_load(battle, ship))
    if heat > dissipation(ship):
        offer(battle, Order.MANAGE_HEAT)
        offer_if(battle, Order.VENT_HEAT, dissipation(ship) > 0)
        offer_if(battle, Order.REROUTE_COOLING, turn.can_fire)
    if ship.system_damage > 0:
        offer(battle, Order.REPAIR)
        offer_detailed(battle, slot, Order.REROUTE, damage_on(ship, GRID) < ship.system_damage)
    offer_detailed(battle, slot, Order.REPAIR_CRITICAL, ship.critical_count > 0)
    for spread in ship.hazards:
        offer_if(battle, Order.DAMAGE_CONTROL, spread != Spread.NONE)
    offer_if(battle, Order.HOLD_CASCADE, ship.hazards[Hazard.CASCADE] != Spread.NONE)
    if is_boarded(battle, slot):
        fittings = ship.design.fittings
        offer_detailed(battle, slot, Order.SEAL, has(fittings, Fitting.BULKHEADS))
        offer_if(battle, Order.SET_GRAVITY, has(fittings, Fitting.GRAVITY_CONTROL))
        offer_if(battle, Order.SECURITY, has(fittings, Fitting.INTERNAL_SECURITY))


@rule
def _offer_sensors(battle: Battle, slot: int) -> None:
    ship, turn = battle.ships[slot], battle.turn
    if not works(ship, System.SENSORS):
        return
    offer_aimed(battle, slot, Order.LISTEN, battle.terms.hidden != NOBODY)
    offer_if(battle, Order.BREAK_LOCK, is_locked_on(battle, slot))
    for friend in side_slots(battle, ship.side):
        for jammer in battle.ships[friend].jammed_by:
            offer_aimed(battle, slot, Order.COUNTER_JAM, jammer != NOBODY)
    if ship.hidden and is_declared(battle, Order.SILENCE):
        return
    offer_if(battle, Order.SILENCE, ship.hidden)
    offer_aimed(battle, slot, Order.SCAN)
    offer_if(battle, Order.TARGET_LOCK, turn.can_fire and not is_jammed(ship, Function.TARGETING))
    offer_aimed(battle, slot, Order.JAM, jamming_reach(ship) != NOBODY)
    in_company = side_size(battle, ship.side) > 1
    offer_aimed(battle, slot, Order.RELAY, in_company and not is_jammed(ship, Function.COMMS))
    offer_if(battle, Order.GHOST, not ship.ghost and standing_load(ship) < power_capacity(ship))


@rule
def _offer_support(battle: Battle, slot: int, seated: bool) -> None:
    ship = battle.ships[slot]
    if battle.turn.post == Post.ASTROGATION:
        lost = ship.course_plotted or is_jammed(ship, Function.NAVIGATION)
        running = must_escape(battle, slot) or ship.chase.running
        offer_if(battle, Order.PLOT, battle.terms.seam and running and not lost)
        return
    offer_detailed(battle, slot, Order.TREAT)
    offer_detailed(battle, slot, Order.TRIAGE)
    if seated or count_legal(battle) > 0:
        offer_detailed(battle, slot, Order.COORDINATE)
        offer(battle, Order.BRACE)


@rule
def _offer_command(battle: Battle, slot: int, acts: bool, moves: bool) -> None:
    ship = battle.ships[slot]
    offer_detailed(battle, slot, Order.DIRECT_FOCUS, moves)
    able = acts and can_push(ship.crew[battle.turn.person])
    offer_detailed(battle, slot, Order.OVERRIDE, able and not ship.override_used)


@rule
def offer_hangar_orders(battle: Battle, slot: int) -> None:
    offer(battle, Order.PASS)
    offer_aimed(battle, slot, Order.LAUNCH)
    offer_aimed(battle, slot, Order.RECOVER)
