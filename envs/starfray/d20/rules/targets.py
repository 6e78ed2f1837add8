"""Which orders can be given against which enemy, and carrying them out once one is chosen."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.sides import ally_number, enemy_slots, number_in_side, opposing, side_slots
from starfray.d20.actions import (
    AIDS,
    APPROACHES,
    HOLDS,
    ORDER_OF,
    SHOTS,
    SIGNALS,
    SPRAYS,
    Order,
)
from starfray.d20.rules import support
from starfray.d20.rules.attacks import shots_at, take_aim
from starfray.d20.rules.cloaks import is_hidden, is_unseen
from starfray.d20.rules.crew import exert, in_fight, is_piloted, speed
from starfray.d20.rules.grid import distance
from starfray.d20.rules.hazards import side_mines
from starfray.d20.rules.holds import aid_seizure, are_latched
from starfray.d20.rules.movement import approaches, can_open, offer_legs, set_course
from starfray.d20.rules.objects import can_seize
from starfray.d20.rules.opportunity import provoke
from starfray.d20.rules.ramming import can_ram_hazard
from starfray.d20.rules.weapons import shots_reaching
from starfray.d20.rules.wings import can_join
from starfray.d20.state import MINES_A_SIDE, Battle, Mine, Ship
from starfray.d20.vocabulary import Decision, Manner, Station
from starfray.d20.vocabulary.equipment import System


@rule
def offer_each(battle: Battle, actions: int) -> None:
    """Offer a set of actions, given as bits: they all lie in the first word of the legal set."""
    battle.legal.words[0] |= actions


@rule
def _shots_at_mine(battle: Battle, ship: Ship, mine: Mine) -> int:
    if mine.layer == NOBODY:
        return 0
    return shots_reaching(ship, 0) if is_unseen(battle, mine) else shots_at(battle, ship, mine)


@rule
def _orders_against(battle: Battle, slot: int, other: int, wanted: int) -> int:
    """Those of the `wanted` actions, as bits, that can apply to one enemy."""
    ship, target, flight = battle.ships[slot], battle.ships[other], battle.flight
    if not target.in_play:
        return 0
    fitting, hidden = 0, is_hidden(battle, other)
    if hidden:  # any weapon may try a guess
        fitting |= shots_reaching(ship, 0)
    elif wanted & (SHOTS | AIDS | HOLDS) and not are_latched(battle, slot, other):
        fitting |= shots_at(battle, ship, target)
        if fitting:
            fitting |= AIDS
        if distance(ship, target) <= 1:
            fitting |= HOLDS
    if wanted >> Order.FEINT & 1 and ship.feinted != other and is_piloted(target):
        fitting |= 1 << Order.FEINT if in_fight(target) and not hidden else 0
    if wanted & APPROACHES:
        reach = flight.squares_left if flight.ship == slot else speed(battle, slot)
        fitting |= approaches(battle, slot, other, reach, flight.diagonals)
    if wanted & SIGNALS:
        unscanned = not ship.stance.scanned[number_in_side(battle, other)]
        if unscanned and support.worth_scanning(ship, target.working, target.design.miss_chance):
            fitting |= 1 << Order.SCAN
        can_jam = ship.working[System.COMMS] > 0 and ship.stance.jamming == NOBODY
        if can_jam and support.could_transmit(battle, other):
            fitting |= 1 << Order.JAM
    return fitting & wanted


@rule
def _objects_in_reach(battle: Battle, ship: Ship, wanted: int, offering: bool) -> int:
    """The `wanted` shots that can reach a mine or a hazard. `offering` offers each as a target."""
    wanted &= SHOTS & ~SPRAYS
    fitting = 0
    if wanted and battle.mine_count > 0:
        for index in side_mines(opposing(ship.side)):
            shots = _shots_at_mine(battle, ship, battle.mines[index]) & wanted
            fitting |= shots
            if offering and shots:
                offer(battle, Order.TARGET_MINE + index % MINES_A_SIDE)
    for index in range(battle.hazard_count if wanted else 0):
        hazard = battle.hazards[index]
        shots = shots_at(battle, ship, hazard) & wanted if hazard.hit_points > 0 else 0
        fitting |= shots
        if offering and shots:
            offer(battle, Order.TARGET_HAZARD + index)
    return fitting


@rule
def with_a_target(battle: Battle, slot: int, wanted: int) -> int:
    """Those of the `wanted` actions, as bits, that can apply to something."""
    fitting = 0
    for other in enemy_slots(battle, slot):
        fitting |= _orders_against(battle, slot, other, wanted & ~fitting)
    return fitting | _objects_in_reach(battle, battle.ships[slot], wanted & ~fitting, False)


@rule
def _offer_hazards(battle: Battle, slot: int, to_ram: bool) -> None:
    for index in range(battle.hazard_count):
        if can_ram_hazard(battle, slot, index) if to_ram else can_seize(battle, slot, index):
            offer(battle, Order.TARGET_HAZARD + index)


@rule
def offer_targets(battle: Battle, slot: int, action: int) -> None:
    if action == Order.JOIN:
        for other in side_slots(battle, battle.ships[slot].side):
            if can_join(battle, slot, other):
                offer(battle, Order.CHOOSE + ally_number(battle, slot, other))
        return
    if action >= Order.GRAPPLE_HAZARD:
        _offer_hazards(battle, slot, action == Order.RAM_HAZARD)
        return
    for other in enemy_slots(battle, slot):
        if _orders_against(battle, slot, other, 1 << action):
            offer(battle, Order.TARGET + number_in_side(battle, other))
    _objects_in_reach(battle, battle.ships[slot], 1 << action, True)


@rule
def offer_allies(battle: Battle, slot: int) -> None:
    for other in side_slots(battle, battle.ships[slot].side):
        if other != slot and in_fight(battle.ships[other]):
            offer(battle, Order.CHOOSE + ally_number(battle, slot, other))


@rule
def offer_course(battle: Battle, slot: int) -> None:
    offer_legs(battle, slot)
    if battle.flight.manner in (Manner.MOVE, Manner.WITHDRAW):
        wanted = (
            APPROACHES if battle.flight.manner == Manner.MOVE else APPROACHES & ~(1 << Order.RAM)
        )
        offer_each(battle, with_a_target(battle, slot, wanted))
        if can_open(battle, slot):
            offer(battle, Order.OPEN)
    for index in range(battle.hazard_count if battle.flight.manner == Manner.MOVE else 0):
        if can_ram_hazard(battle, slot, index):
            offer(battle, Order.RAM_HAZARD)


@rule
def ask_for_target(battle: Battle, slot: int, action: int) -> None:
    station = Station.CAPTAIN
    if action < Order.AID:
        station = Station.GUNNER
    elif action in (Order.CLOSE, Order.ENGAGE, Order.RAM, Order.RAM_HAZARD):
        station = Station.PILOT
    ask(battle, Decision.TARGET, slot, station, NOBODY, action)


@rule
def use_on(battle: Battle, slot: int, action: int, other: int) -> None:
    order = ORDER_OF[action]
    if action < Order.AID:
        take_aim(battle, slot, action, other)
    elif order in (Order.CLOSE, Order.ENGAGE, Order.RAM):
        set_course(battle, order, other)
    elif order == Order.AID:
        support.aid_another(battle, slot, other, action - order)
    elif order == Order.FEINT:
        support.feint(battle, slot, other)
    elif order == Order.SCAN:
        support.scan(battle, slot, other)
    elif order == Order.JAM:
        support.jam(battle, slot, other)
    else:
        exert(battle.ships[slot])
        aid_seizure(battle, slot, action)
        provoke(battle, slot)
        ask(battle, Decision.MEMBER, slot, Station.GUNNER, other, action)
