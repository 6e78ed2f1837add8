"""The start of a battle, initiative, the passes of a round, and what wears off at its end."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import has_objectives, is_runner
from starfray.core.orders import offer
from starfray.core.outcomes import begin_round, is_over, out_of_rounds
from starfray.core.sides import all_slots, ally_number, fill, flagship, opposing, side_slots
from starfray.d6.actions import Order
from starfray.d6.rules import terrain
from starfray.d6.rules.aiming import let_aims_lapse
from starfray.d6.rules.damage import destroy
from starfray.d6.rules.dice import pick_difficulty_numbers, roll_code
from starfray.d6.rules.endings import check_for_end, decide_at_limit
from starfray.d6.rules.movement import bear_strain
from starfray.d6.rules.systems import best_speed, full_move, seat_count
from starfray.d6.rules.tractors import check_holds
from starfray.d6.rules.turns import begin_turn
from starfray.d6.state import PIPS_A_DIE, SEATS, SLOTS, Battle, Ship
from starfray.d6.vocabulary import (
    Contact,
    Decision,
    Dodge,
    Ending,
    Event,
    Goal,
    Roll,
    Skill,
    Speed,
    Station,
    Step,
)
from starfray.jit.machine import reset


@rule
def prepare(battle: Battle) -> None:
    pick_difficulty_numbers(battle)
    terrain.lay_gates(battle)
    terrain.lay_asteroid_fields(battle)
    for slot in all_slots(battle):
        make_ready(battle, slot)
    then(battle, Step.ROUND)


@rule
def make_ready(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    terrain.take_place(battle, slot)
    ship.speed = min(battle.starting_speed, best_speed(ship))
    ship.covered = full_move(ship, ship.speed)
    ship.contact = Contact.UNDETECTED if battle.rules.sensors else Contact.IDENTIFIED
    red_runs = battle.goal == Goal.ESCAPE and ship.side == Side.RED
    ship.plotting = int(red_runs or is_runner(battle, slot))
    load_weapons(ship)


@rule
def load_weapons(ship: Ship) -> None:
    for weapon in range(ship.design.weapon_count):
        ship.batteries[weapon].ammunition = ship.design.weapons[weapon].ammunition
        for mount in range(ship.design.weapons[weapon].mounts):
            ship.batteries[weapon].guns[mount] = ship.design.weapons[weapon].guns[mount]


@rule
def _end_round(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if not ship.this_round.moved:
        ship.covered = 0
    ship.dodged_fully = ship.this_round.dodge == Dodge.FULL
    ship.emitting = ship.emitting and ship.this_round.sensors_used
    reset(ship.this_round)
    let_aims_lapse(ship)
    ship.this_round.slip, ship.slipped = int(ship.slipped), False
    ship.ionized_before, ship.ionized = ship.ionized, 0
    ship.spinning, ship.frozen = max(ship.spinning - 1, 0), max(ship.frozen - 1, 0)
    ship.resting = max(ship.resting - 1, 0)
    ship.plotting += ship.plotting > 0
    doomed = ship.overload == 1 or ship.breaking_up == 1
    ship.overload, ship.breaking_up = max(ship.overload - 1, 0), max(ship.breaking_up - 1, 0)
    if doomed:
        destroy(battle, slot, Ending.BROKE_UP)
    elif ship.speed >= Speed.HIGH or ship.rounds_fast:
        bear_strain(battle, slot)


@rule
def next_round(battle: Battle) -> None:
    causer = NOBODY
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        if ship.in_play and battle.round > 0:
            _end_round(battle, slot)
            if ship.doomed_by_crash and not ship.in_play:
                causer = battle.last_crash
    check_for_end(battle, causer)
    if out_of_rounds(battle) and not is_over(battle):
        decide_at_limit(battle)
    if is_over(battle):
        return
    begin_round(battle)
    battle.pass_number = 1
    if battle.ambush and battle.round == 1:
        set_order(battle, Side.RED)
    else:
        ask(battle, Decision.INITIATIVE, _win_initiative(battle), Station.CAPTAIN)
    then(battle, Step.NEXT)


@rule
def _perception(battle: Battle, slot: int) -> int:
    code = battle.ships[slot].design.skills[Skill.PERCEPTION]
    return PIPS_A_DIE * code.dice + code.pips


@rule
def _keenest(battle: Battle, side: int, taken: int) -> int:
    """The side's ship in play with the best Perception, of those not in the bits of `taken`."""
    best = NOBODY
    for slot in side_slots(battle, side):
        free = battle.ships[slot].in_play and not taken >> slot & 1
        if free and (best == NOBODY or _perception(battle, slot) > _perception(battle, best)):
            best = slot
    return best


@rule
def _roll_perception(battle: Battle, slot: int) -> int:
    code = battle.ships[slot].design.skills[Skill.PERCEPTION]
    return roll_code(battle, Roll.INITIATIVE, slot, code.dice, code.pips)


@rule
def _win_initiative(battle: Battle) -> int:
    red, blue = _keenest(battle, Side.RED, 0), _keenest(battle, Side.BLUE, 0)
    lead = 0
    while lead == 0:
        lead = _roll_perception(battle, red)
        lead -= _roll_perception(battle, blue)
    return red if lead > 0 else blue


@rule
def set_order(battle: Battle, first: int) -> None:
    fill(battle.order)
    place = taken = 0
    for side in (first, opposing(first)):
        slot = _keenest(battle, side, taken)
        while slot != NOBODY:
            battle.order[place] = slot
            place, taken = place + 1, taken | 1 << slot
            slot = _keenest(battle, side, taken)
    emit(battle, Event.FIRST, flagship(battle, first))


@rule
def place_in_order(battle: Battle, slot: int) -> int:
    """SLOTS for a ship that has none."""
    for place in range(SLOTS):
        if battle.order[place] == slot:
            return place
    return SLOTS


@rule
def offer_allies(battle: Battle, slot: int) -> None:
    """Ships of equal Perception act in any order that their side likes."""
    ship = battle.ships[slot]
    if ship.this_round.called_on:
        return
    for place in range(place_in_order(battle, slot) + 1, SLOTS):
        other = battle.order[place]
        if other == NOBODY or battle.ships[other].side != ship.side:
            return
        if battle.ships[other].in_play and _perception(battle, other) == _perception(battle, slot):
            offer(battle, Order.CALL_ON + ally_number(battle, slot, other))


@rule
def call_on(battle: Battle, slot: int, other: int) -> None:
    """The two change places for the round, and the ally takes the turn that had begun."""
    mine, theirs = place_in_order(battle, slot), place_in_order(battle, other)
    battle.order[mine], battle.order[theirs] = other, slot
    battle.ships[other].this_round.called_on = True
    begin_turn(battle, other, Station.PILOT)


@rule
def next_turn(battle: Battle, start: int) -> None:
    """Go on from place `start` in the pass, which has SEATS places for each ship in the order."""
    if battle.last_loss != NOBODY or has_objectives(battle):
        check_for_end(battle)
    if is_over(battle):
        return
    check_holds(battle)
    if _find_turn(battle, start):
        return
    battle.pass_number += 1
    if not _find_turn(battle, 0):
        then(battle, Step.ROUND)


@rule
def _find_turn(battle: Battle, start: int) -> bool:
    first_seat = start % SEATS
    for place in range(start // SEATS, SLOTS):
        slot = battle.order[place]
        if slot == NOBODY:
            break
        ship = battle.ships[slot]
        for seat in range(first_seat, seat_count(ship) * ship.in_play):
            if ship.design.bridge_crew <= seat < Station.GUNNER:
                continue
            busy = seat == Station.PILOT or battle.pass_number == 1 or ship.this_round.unused[seat]
            if busy and begin_turn(battle, slot, seat):
                then(battle, Step.NEXT, NOBODY, NOBODY, place * SEATS + seat + 1)
                return True
        first_seat = 0
    return False
