"""One person's part in a round: declaring actions, and then taking one in each pass."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.objectives import must_wait
from starfray.core.orders import offer
from starfray.core.sides import enemy, enemy_slots
from starfray.core.state import MAX_SHIPS
from starfray.d6.actions import LAST_FIRE, Order
from starfray.d6.rules import aiming, gunnery, hyperspace, piloting, sensors
from starfray.d6.rules.contacts import is_hidden, person, tell, tell_of_weapons
from starfray.d6.rules.damage import disable
from starfray.d6.rules.geometry import range_to
from starfray.d6.rules.reactions import roll_dodge
from starfray.d6.rules.systems import (
    best_speed,
    can_act,
    full_move,
    gunner_of,
    must_move,
    seat_for,
    station_of,
    working_guns,
)
from starfray.d6.rules.terrain import gate_count, is_running
from starfray.d6.state import MAX_DECLARED, MOUNTS, Battle, Ship
from starfray.d6.vocabulary import Decision, Dodge, Event, Station


@rule
def begin_turn(battle: Battle, slot: int, seat: int) -> bool:
    """Start this person's turn in the present pass. Returns whether there is one."""
    ship = battle.ships[slot]
    if seat == Station.PILOT and ship.frozen and must_move(ship):
        piloting.hurtle_on(battle, slot)
        return True
    if battle.pass_number > 1:
        return ask_for_action(battle, slot, seat)
    if seat == Station.PILOT:
        _open_for_pilot(battle, slot)
        return True
    if most_actions(battle, slot, seat) == 0:
        return False
    ask_to_declare(battle, slot, seat)
    return True


@rule
def _open_for_pilot(battle: Battle, slot: int) -> None:
    """A captive has only a stop to choose, but may plot a jump or shut down as it does so."""
    ship = battle.ships[slot]
    if can_act(ship, Station.PILOT):
        ask(battle, Decision.SPEED, slot, Station.PILOT)
    elif ship.held_by != NOBODY:
        ask(battle, Decision.STRUGGLE, slot, Station.PILOT)
    elif ship.this_round.dodge == Dodge.FULL:
        piloting.coast(battle, slot)


@rule
def offer_struggle(battle: Battle, slot: int) -> None:
    """Resisting is no action, so it needs only a ship that answers the helm."""
    offer(battle, Order.PASS)
    if not (battle.ships[slot].frozen or battle.ships[slot].spinning):
        offer(battle, Order.RESIST)


@rule
def open_round_with(battle: Battle, slot: int, order: int, choice: int) -> None:
    """Carry out the pilot's first choice of the round."""
    if order == Order.SPEED:
        piloting.set_speed(battle, slot, choice)
        if battle.ships[slot].held_by != NOBODY:
            ask(battle, Decision.STRUGGLE, slot, Station.PILOT)
        else:
            ask_to_declare(battle, slot, Station.PILOT)
    elif order == Order.FULL_DODGE:
        battle.ships[slot].this_round.actions[Station.PILOT] = 1
        roll_dodge(battle, slot, Dodge.FULL)
        piloting.coast(battle, slot)
    elif order == Order.PLOT_JUMP:
        hyperspace.start_plotting(battle, slot)
        ask(battle, Decision.SPEED, slot, Station.PILOT)
    else:
        battle.ships[slot].overload = 0
        tell(battle, Event.SHUTS_DOWN, slot)
        disable(battle, slot)


@rule
def _reach(ship: Ship) -> int:
    """The farthest that the ship could still move this round."""
    if ship.this_round.moved:
        return 0
    chosen = ship.this_round.speed_chosen or ship.frozen
    return full_move(ship, ship.speed if chosen else min(ship.speed + 1, best_speed(ship)))


@rule
def _closest_approach(battle: Battle, slot: int) -> int:
    """The least range that any enemy could be at before the round is out."""
    ship, closest = battle.ships[slot], 1 << 30
    for other in enemy_slots(battle, slot):
        there = battle.ships[other]
        if is_hidden(there):
            return 0
        if there.in_play:
            closest = min(closest, range_to(ship, there) - _reach(there))
    return closest - _reach(ship) - 1  # ranges are rounded


@rule
def _may_jump_this_round(battle: Battle, ship: Ship) -> bool:
    if not hyperspace.wants_to_jump(ship):
        return False
    if not is_running(battle, ship) or ship.gates_passed == gate_count(battle):
        return True
    gate = battle.gates[ship.gates_passed]
    return range_to(ship, gate) <= _reach(ship) + gate.radius


@rule
def most_actions(battle: Battle, slot: int, seat: int) -> int:
    """The most actions, besides a move, that could be of any use to this person."""
    ship, most = battle.ships[slot], 0
    if not (ship.in_play and can_act(ship, seat)):
        return 0
    if seat == seat_for(ship, Station.SENSORS):
        most += sensors.wants_to_sense(battle, slot)
    if seat == seat_for(ship, Station.NAVIGATOR) and not must_wait(battle, slot):
        most += _may_jump_this_round(battle, ship)
    if battle.ceasefire or Station.PILOT < seat < Station.GUNNER:
        return most
    if seat != Station.PILOT and gunner_of(ship, seat - Station.GUNNER) != seat:
        return 0
    closest = _closest_approach(battle, slot)
    most += seat == Station.PILOT and must_move(ship) and closest <= 0  # to ram
    for weapon in range(ship.design.weapon_count):
        in_reach = closest <= ship.design.weapons[weapon].long
        if gunner_of(ship, weapon) == seat and in_reach and working_guns(ship, weapon) > 0:
            taken = ship.this_round.actions[seat]
            most = max(most, gunnery.gunnery_dice(ship, weapon) - (taken > 0))
    return min(most, MAX_DECLARED)


@rule
def ask_to_declare(battle: Battle, slot: int, seat: int) -> None:
    ask(battle, Decision.DECLARE, slot, station_of(seat), NOBODY, 0, seat)


@rule
def offer_declarations(battle: Battle, slot: int, seat: int) -> None:
    """Declaring nothing helps only someone who may yet have to fly or to react."""
    if seat <= Station.SHIELDS:
        offer(battle, Order.PASS)
    for count in range(most_actions(battle, slot, seat)):
        offer(battle, Order.DECLARE + count)
    gunnery.offer_aims(battle, slot, seat)


@rule
def declare_aim(battle: Battle, slot: int, seat: int, number: int) -> None:
    aiming.take_aim(battle, slot, seat, enemy(battle, slot, number))
    ask_for_action(battle, slot, seat)  # a pilot may have a free move to make


@rule
def declare(battle: Battle, slot: int, seat: int, count: int) -> None:
    now = battle.ships[slot].this_round
    now.actions[seat] += count
    now.unused[seat], who = count, person(battle.ships[slot], seat)
    if now.actions[seat] > 1 and seat >= Station.GUNNER:
        tell_of_weapons(battle, Event.DECLARES, slot, who, now.actions[seat])
    elif now.actions[seat] > 1:
        tell(battle, Event.DECLARES, slot, NOBODY, who, now.actions[seat])
    ask_for_action(battle, slot, seat)


@rule
def ask_for_action(battle: Battle, slot: int, seat: int) -> bool:
    """Returns whether this person has an action left to take."""
    ship = battle.ships[slot]
    flying = seat == Station.PILOT and must_move(ship)
    if not (flying or (ship.this_round.unused[seat] and can_act(ship, seat) and ship.in_play)):
        return False
    if seat >= Station.GUNNER:
        for mount in range(MOUNTS):
            battle.unfired[mount] = ship.batteries[seat - Station.GUNNER].guns[mount]
    ask(battle, Decision.ACT, slot, station_of(seat), NOBODY, 0, seat)
    return True


@rule
def offer_actions(battle: Battle, slot: int, seat: int, going_on: bool) -> None:
    """With `going_on`, gunners look for another target within the same action."""
    ship = battle.ships[slot]
    if seat == Station.PILOT and must_move(ship):
        piloting.offer_courses(battle, slot)
    else:
        offer(battle, Order.PASS)
    if not (ship.in_play and (going_on or ship.this_round.unused[seat])):
        return
    if not battle.ceasefire:
        gunnery.offer_shots(battle, slot, seat)
    if seat == seat_for(ship, Station.SENSORS) and sensors.wants_to_sense(battle, slot):
        sensors.offer_sensor_modes(battle, slot)
    navigating = seat == seat_for(ship, Station.NAVIGATOR) and not must_wait(battle, slot)
    if navigating and hyperspace.can_jump(battle, ship):
        offer(battle, Order.JUMP)


@rule
def take_action(battle: Battle, slot: int, seat: int, order: int, choice: int) -> None:
    if Order.STRAIGHT <= order <= Order.TO_GATE:
        piloting.set_course(battle, slot, order + choice)
        return
    ship = battle.ships[slot]
    if not battle.task.amount:
        ship.this_round.unused[seat] -= 1
    if seat == Station.PILOT and order != Order.RAM and must_move(ship):
        ship.this_round.acted_first = True
    if Order.FIRE_0 <= order <= LAST_FIRE:
        gunnery.open_fire(
            battle, slot, (order - Order.FIRE_0) // MAX_SHIPS, enemy(battle, slot, choice)
        )
        return
    aiming.lose_aim(ship, seat)
    if order == Order.RAM:
        piloting.start_ram(battle, slot, enemy(battle, slot, choice))
    elif order == Order.JUMP:
        hyperspace.try_jump(battle, slot)
    elif order != Order.PASS:
        sensors.use_sensors(battle, slot, order, choice)
