"""The orders that each station may declare. One that could have no effect is not offered."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import count_legal, offer, offer_giving_up
from starfray.core.sides import all_slots, enemy_slots, side_size, side_slots
from starfray.drifters.actions import Order
from starfray.drifters.boarding import is_at_collar, old_seat
from starfray.drifters.chases import must_escape
from starfray.drifters.crew import (
    can_act,
    can_maneuver,
    can_push,
    is_boarded,
    is_seated_elsewhere,
    is_up,
)
from starfray.drifters.deck import ZONES, zones_between
from starfray.drifters.dice import PACKAGES
from starfray.drifters.helm import may, room_to_move
from starfray.drifters.locks import is_jammed, is_locked_on
from starfray.drifters.sensors import jamming_reach
from starfray.drifters.space import FACINGS, band_from, is_contact, is_engaged, nearest_to
from starfray.drifters.state import Battle, Person, Ship
from starfray.drifters.systems import (
    SEARING,
    WEAPON_TYPES,
    bands_at,
    dissipation,
    full_salvo,
    heat_tier,
    is_guided,
    is_serviceable,
    linked_rating,
    out_of_control,
    overburn_speed,
    power_capacity,
    screen_grade,
    speed,
    standing_load,
    works,
)
from starfray.drifters.targets import (
    affordable,
    has_detail,
    has_target,
    is_declared,
    is_pilots_gun,
    is_target,
    makes_a_check,
)
from starfray.drifters.vocabulary import (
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
    Tag,
    Talent,
    Zone,
)


@rule
def _offer_if(battle: Battle, order: int, possible: bool) -> None:
    if possible:
        offer(battle, order)


@rule
def _offer_aimed(battle: Battle, slot: int, order: int, possible: bool = True) -> None:
    if possible and has_target(battle, slot, order):
        offer(battle, order)


@rule
def _offer_detailed(battle: Battle, slot: int, order: int, possible: bool = True) -> None:
    if possible and has_detail(battle, slot, order):
        offer(battle, order)


@rule
def has_action(battle: Battle, member: Person) -> bool:
    """Someone seated elsewhere has one more Action, for a second station."""
    if is_seated_elsewhere(member, battle.turn.post):
        return not member.this_round.doubled
    return can_act(member)


@rule
def offer_orders_at_post(battle: Battle, slot: int) -> None:
    ship, turn = battle.ships[slot], battle.turn
    member, post = ship.crew[turn.person], turn.post
    acts, moves = has_action(battle, member), can_maneuver(member)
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
    in_earnest = count_legal(battle) > 0
    if member.post == post:
        if turn.on_alert:
            _offer_aimed(battle, slot, Order.SHOOT, acts and battle.boarding_begun)
            _offer_if(battle, Order.LEAVE_STATION, moves and not _is_leaving(battle))
    elif acts and not turn.spoken:
        idle_hand = member.post == NOBODY and (post == Post.HELM or post >= Post.MOUNT_0)
        _offer_detailed(battle, slot, Order.TAKE_STATION, in_earnest or idle_hand)
    if turn.order_count == 0 and count_legal(battle) > 0:
        _offer_for_the_ship(battle, slot)
    if not (post == Post.HELM and acts and _must_chase(ship)):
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
    return may(ship, Move.CHASE) and works(ship, System.HELM)


@rule
def _offer_for_the_ship(battle: Battle, slot: int) -> None:
    ship, design = battle.ships[slot], battle.ships[slot].design
    if design.ai_channels > 0:
        packages = 0
        for package in range(PACKAGES):
            packages += design.ai_packages[package]
        _offer_detailed(battle, slot, Order.REDIRECT_AI, packages > design.ai_channels)
    if out_of_control(ship) or 2 * ship.hull_damage >= design.hull_points:
        offer_giving_up(battle, Order.ABANDON)
    if is_boarded(battle, slot):
        offer_giving_up(battle, Order.SURRENDER)


@rule
def _offer_helm(battle: Battle, slot: int, acts: bool, moves: bool) -> None:
    ship = battle.ships[slot]
    if ship.chase.against != NOBODY:
        _offer_if(battle, Order.CHASE, acts and may(ship, Move.CHASE))
    else:
        nearest = nearest_to(battle, slot, battle.turn.pose)
        if moves:
            _offer_maneuvers(battle, slot, nearest)
        if acts:
            _offer_helm_actions(battle, slot, nearest)
    if acts:
        _offer_if(battle, Order.OVERBURN, may(ship, Move.OVERBURN))
        _offer_if(battle, Order.REGAIN_CONTROL, ship.drifting and may(ship, Move.REGAIN_CONTROL))


@rule
def _offer_maneuvers(battle: Battle, slot: int, nearest: int) -> None:
    ship, pose = battle.ships[slot], battle.turn.pose
    burning = overburn_speed(ship) if is_declared(battle, Order.OVERBURN) else 0
    pace = bands_at(speed(ship) + burning)
    for order, move in ((Order.ADVANCE, Move.ADVANCE), (Order.BREAK, Move.BREAK)):
        room = 0
        for other in all_slots(battle):
            if may(ship, move) and is_target(battle, slot, order, Post.HELM, other):
                room = max(room, room_to_move(pose, battle.ships[other], order == Order.ADVANCE))
        for bands in range(min(pace, room)):
            offer(battle, order + bands)
    if nearest != NOBODY and may(ship, Move.CHANGE_FACING):
        offer(battle, Order.CHANGE_FACING + (pose.bearings[nearest] + 1) % FACINGS)
        offer(battle, Order.CHANGE_FACING + (pose.bearings[nearest] - 1) % FACINGS)
    if battle.rules.elevation and may(ship, Move.SHIFT_ELEVATION):
        _offer_if(battle, Order.CLIMB, pose.elevation < 1)
        _offer_if(battle, Order.DIVE, pose.elevation > -1)
    _offer_if(battle, Order.CUT_THRUST, ship.hidden and not ship.drifting)
    if ship.fitted_collar and not ship.entangled:
        _offer_if(battle, Order.RELEASE, not is_declared(battle, Order.RELEASE))


@rule
def _offer_helm_actions(battle: Battle, slot: int, nearest: int) -> None:
    ship = battle.ships[slot]
    gap = Band.EXTREME if nearest == NOBODY else band_from(battle.turn.pose, battle.ships[nearest])
    _offer_if(battle, Order.EVADE, may(ship, Move.EVADE))
    _offer_if(battle, Order.HARD_TURN, nearest != NOBODY and may(ship, Move.HARD_TURN))
    _offer_if(battle, Order.TAKE_POSITION, nearest != NOBODY and may(ship, Move.TAKE_POSITION))
    _offer_if(battle, Order.RAM, gap == Band.ENGAGED and may(ship, Move.RAM))
    close = gap == Band.ENGAGED or battle.boarding_begun
    _offer_aimed(battle, slot, Order.DOCK, close and may(ship, Move.DOCK))
    _offer_if(battle, Order.PULL_FREE, ship.entangled and may(ship, Move.PULL_FREE))
    if battle.terms.goal == Goal.LANDING and slot == 0:
        free = not ship.drifting and ship.docked_with == NOBODY and ship.held_by == NOBODY
        _offer_if(battle, Order.APPROACH, free and may(ship, Move.APPROACH))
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
def _offer_firing_modes(battle: Battle, ship: Ship, mount: int) -> None:
    turn = battle.turn
    automatic = ship.design.mounts[mount].tags[Tag.AUTO_FIRE] != 0
    _offer_if(battle, Order.AUTO_FIRE, automatic and not turn.auto_fire)
    _offer_if(battle, Order.HOLD_MISSILE, full_salvo(ship, mount) - turn.held_back > 1)
    if ship.design.crew[turn.person].talents[Talent.OVERCHARGE]:
        spent = turn.overcharge or ship.crew[turn.person].has_overcharged
        _offer_if(battle, Order.OVERCHARGE, not spent)


@rule
def _has_ally_to_come(battle: Battle, slot: int) -> bool:
    for other in side_slots(battle, battle.ships[slot].side):
        if battle.ships[other].waiting and is_contact(battle, slot, other):
            return True
    return False


@rule
def _offer_gunnery(battle: Battle, slot: int, mount: int, acts: bool, moves: bool) -> None:
    ship, turn = battle.ships[slot], battle.turn
    state = ship.mounts[mount]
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
        _offer_aimed(battle, slot, Order.TARGET_SYSTEM)
        heard = not is_jammed(ship, Function.COMMS)
        _offer_if(battle, Order.COORDINATE_FIRE, heard and _has_ally_to_come(battle, slot))
        _offer_firing_modes(battle, ship, mount)
    elif moves and is_guided(ship.design.mounts[mount]) and not turn.spoken:
        _offer_aimed(battle, slot, Order.LOCK_ON, not is_jammed(ship, Function.TARGETING))
    _offer_if(battle, Order.RELOAD, acts and (state.jammed or state.reloading > 0))


@rule
def _faces_ordnance(battle: Battle, slot: int) -> bool:
    ship = battle.ships[slot]
    defended = ship.design.point_defense_suite != Grade.NONE
    for mount in range(ship.design.mount_count):
        defended = defended or ship.design.mounts[mount].point_defense > 0
    for other in enemy_slots(battle, slot):
        enemy = battle.ships[other]
        for mount in range(enemy.design.mount_count if defended and enemy.in_play else 0):
            if enemy.design.mounts[mount].interceptable != NOBODY:
                return True
    return False


@rule
def _could_move_again(battle: Battle, ship: Ship) -> bool:
    """A pilot who has made no Maneuver had a move to spare, and needs no boost for one."""
    pilot = battle.turn.pilot
    if pilot == NOBODY or ship.crew[pilot].this_round.maneuvers == 0:
        return False
    return speed(ship) > 0 and (may(ship, Move.ADVANCE) or may(ship, Move.BREAK))


@rule
def _offer_boosts(battle: Battle, slot: int, gun_load: int) -> None:
    ship, turn = battle.ships[slot], battle.turn
    _offer_if(battle, Order.BOOST_WEAPONS, turn.can_fire and not ship.weapons_boosted)
    for kind in range(WEAPON_TYPES):
        _offer_if(battle, Order.BOOST_SCREENS, screen_grade(ship, kind) != Grade.NONE)
    _offer_if(battle, Order.BOOST_POINT_DEFENSE, _faces_ordnance(battle, slot))
    _offer_if(battle, Order.BOOST_DRIVES, _must_chase(ship) or _could_move_again(battle, ship))
    manned = turn.holders[Post.SENSORS] != NOBODY
    _offer_if(battle, Order.BOOST_SENSORS, manned and works(ship, System.SENSORS))
    if gun_load > 0 and gun_load + standing_load(ship) > power_capacity(ship):
        offer(battle, Order.OVERLOAD)
        offer(battle, Order.REROUTE_POWER)


@rule
def _offer_engineering(battle: Battle, slot: int) -> None:
    ship, turn = battle.ships[slot], battle.turn
    heat, gun_load = ship.heat + turn.heat, 0
    for mount in range(ship.design.mount_count):
        if turn.bears[mount]:
            weapon, guns = ship.design.mounts[mount], 1 + linked_rating(ship, mount)
            heat, gun_load = heat + weapon.heat * guns, gun_load + weapon.power * guns
    if heat_tier(ship) < SEARING and not out_of_control(ship):
        _offer_boosts(battle, slot, gun_load)
    if heat > dissipation(ship):
        offer(battle, Order.MANAGE_HEAT)
        _offer_if(battle, Order.VENT_HEAT, dissipation(ship) > 0)
        _offer_if(battle, Order.REROUTE_COOLING, turn.can_fire)
    if ship.system_damage > 0:
        offer(battle, Order.REPAIR)
        _offer_detailed(battle, slot, Order.REROUTE)
    _offer_detailed(battle, slot, Order.REPAIR_CRITICAL, ship.critical_count > 0)
    for spread in ship.hazards:
        _offer_if(battle, Order.DAMAGE_CONTROL, spread != Spread.NONE)
    _offer_if(battle, Order.HOLD_CASCADE, ship.hazards[Hazard.CASCADE] != Spread.NONE)
    if is_boarded(battle, slot):
        fittings = ship.design.fittings
        _offer_detailed(battle, slot, Order.SEAL, fittings[Fitting.BULKHEADS] != 0)
        _offer_if(battle, Order.SET_GRAVITY, fittings[Fitting.GRAVITY_CONTROL] != 0)
        _offer_if(battle, Order.SECURITY, fittings[Fitting.INTERNAL_SECURITY] != 0)


@rule
def _offer_sensors(battle: Battle, slot: int) -> None:
    ship, turn = battle.ships[slot], battle.turn
    if not works(ship, System.SENSORS):
        return
    _offer_aimed(battle, slot, Order.LISTEN, battle.terms.hidden != NOBODY)
    _offer_if(battle, Order.BREAK_LOCK, is_locked_on(battle, slot))
    for friend in side_slots(battle, ship.side):
        for jammer in battle.ships[friend].jammed_by:
            _offer_aimed(battle, slot, Order.COUNTER_JAM, jammer != NOBODY)
    if ship.hidden and is_declared(battle, Order.SILENCE):
        return
    _offer_if(battle, Order.SILENCE, ship.hidden)
    _offer_aimed(battle, slot, Order.SCAN)
    _offer_if(battle, Order.TARGET_LOCK, turn.can_fire and not is_jammed(ship, Function.TARGETING))
    _offer_aimed(battle, slot, Order.JAM, jamming_reach(ship) != NOBODY)
    in_company = side_size(battle, ship.side) > 1
    _offer_aimed(battle, slot, Order.RELAY, in_company and not is_jammed(ship, Function.COMMS))
    _offer_if(battle, Order.GHOST, not ship.ghost and standing_load(ship) < power_capacity(ship))


@rule
def _offer_support(battle: Battle, slot: int, seated: bool) -> None:
    ship = battle.ships[slot]
    if battle.turn.post == Post.ASTROGATION:
        lost = ship.course_plotted or is_jammed(ship, Function.NAVIGATION)
        running = must_escape(battle, slot) or ship.chase.running
        _offer_if(battle, Order.PLOT, battle.terms.seam and running and not lost)
        return
    _offer_detailed(battle, slot, Order.TREAT)
    _offer_detailed(battle, slot, Order.TRIAGE)
    if seated or count_legal(battle) > 0:
        _offer_detailed(battle, slot, Order.COORDINATE)
        offer(battle, Order.BRACE)


@rule
def _offer_command(battle: Battle, slot: int, acts: bool, moves: bool) -> None:
    ship = battle.ships[slot]
    _offer_detailed(battle, slot, Order.DIRECT_FOCUS, moves)
    if acts and can_push(ship.crew[battle.turn.person]) and not ship.override_used:
        for index in range(battle.turn.order_count):
            _offer_if(battle, Order.OVERRIDE, makes_a_check(battle.orders[index]))


@rule
def offer_hangar_orders(battle: Battle, slot: int) -> None:
    offer(battle, Order.PASS)
    _offer_aimed(battle, slot, Order.LAUNCH)
    _offer_aimed(battle, slot, Order.RECOVER)


@rule
def offer_personal_orders(battle: Battle, slot: int) -> None:
    ship, person = battle.ships[slot], battle.turn.person
    member = ship.crew[person]
    offer(battle, Order.PASS)
    if not is_up(ship, person) or member.post != NOBODY:
        return
    vessel, home = battle.ships[member.aboard], member.aboard == slot
    contested = vessel.side != ship.side or is_boarded(battle, member.aboard)
    roaming = contested or vessel.docked_with != NOBODY or member.zone == Zone.COLLAR
    if can_maneuver(member):
        for zone in range(ZONES):
            to_the_hatch = Zone.HATCH <= zone < member.zone
            if (roaming or to_the_hatch) and zones_between(vessel, member.zone, zone) == 1:
                offer(battle, Order.WALK + zone)
        _offer_if(battle, Order.CROSS, is_at_collar(battle, member))
        _offer_if(battle, Order.TAKE_COVER, contested and not member.in_cover)
    if can_act(member):
        _offer_aimed(battle, slot, Order.SHOOT, contested)
        _offer_aimed(battle, slot, Order.HELP, contested)
        _offer_detailed(battle, slot, Order.FORCE_DOOR, roaming)
        outside = home and member.zone == Zone.HATCH
        _offer_if(battle, Order.SPACEWALK, outside and is_engaged(battle, slot, ship.pose))
        _offer_if(battle, Order.RETURN, home and old_seat(ship, person) != NOBODY)
