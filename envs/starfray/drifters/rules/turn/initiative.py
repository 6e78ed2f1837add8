"""Initiative slots, who fills them, and the start and end of a turn."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.packing import clear, has
from starfray.core.sides import all_slots, enemy_slots, fill, side_slots
from starfray.drifters.actions import Order
from starfray.drifters.designs import SLOTS
from starfray.drifters.rules.boarding.fighting import has_own_turn
from starfray.drifters.rules.combat.damage import gain_heat
from starfray.drifters.rules.combat.locks import is_jammed
from starfray.drifters.rules.crew import commander, holder
from starfray.drifters.rules.dice import gather, throw
from starfray.drifters.rules.endings import note_pressure
from starfray.drifters.rules.stations.engineering import repair_automatically
from starfray.drifters.rules.systems import is_flying, tell
from starfray.drifters.rules.turn.calls import take_roll_call
from starfray.drifters.rules.turn.declaring import offer_ship, survey
from starfray.drifters.state import MAX_TURNS, Battle, Ship
from starfray.drifters.vocabulary import Critical, Fitting, Function, Post, Skill, Station
from starfray.drifters.vocabulary.agenda import Decision, Step
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.jit.machine import copy_record, reset

RUNAWAY_HEAT = 4


@rule
def _roll_slot(battle: Battle, roll: int, slot: int, person: int) -> None:
    side, successes = battle.ships[slot].side, -1
    if person != NOBODY:
        skill = Skill.READINESS if battle.terms.surprised == side else Skill.PERCEPTION
        gather(battle, slot, person, skill, 0)
        battle.pool.bane = 0
        throw(battle, roll, slot)
        successes = max(battle.result.successes, 0)
    place = battle.slot_count
    battle.slot_count += 1
    while place > 0:
        ahead = battle.slots[place - 1]
        loses_tie = ahead.successes == successes and ahead.side != battle.wins_ties
        if ahead.successes >= successes and not (loses_tie and side == battle.wins_ties):
            break
        copy_record(battle.slots[place], ahead)
        place -= 1
    battle.slots[place].side, battle.slots[place].successes = side, successes


@rule
def _drop_last_slot(battle: Battle, side: int) -> None:
    place = battle.slot_count - 1
    while place > 0 and battle.slots[place].side != side:
        place -= 1
    battle.slot_count = max(battle.slot_count - 1, 0)
    for later in range(place, battle.slot_count):
        copy_record(battle.slots[later], battle.slots[later + 1])
    reset(battle.slots[battle.slot_count])


@rule
def muster(battle: Battle) -> None:
    """As a round begins, newcomers roll for a slot, and a side drops its last for each loss."""
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        ship.waiting = is_flying(ship)
        if ship.has_slot and not ship.waiting:
            _drop_last_slot(battle, ship.side)
        elif ship.waiting and not ship.has_slot:
            pilot = holder(ship, Post.HELM)
            _roll_slot(battle, Roll.INITIATIVE, slot, commander(ship, slot) if pilot < 0 else pilot)
        ship.has_slot = ship.waiting
        for person in range(ship.design.crew_count):
            member = ship.crew[person]
            reset(member.this_round)
            room = member.has_slot or battle.slot_count < MAX_TURNS - SLOTS
            member.waiting = member.post == NOBODY and room and has_own_turn(battle, slot, person)
            if member.has_slot and not member.waiting:
                _drop_last_slot(battle, ship.side)
            elif member.waiting and not member.has_slot:
                _roll_slot(battle, Roll.PERSONAL_INITIATIVE, slot, person)
            member.has_slot = member.waiting
    battle.next_slot = 0


@rule
def _people_waiting(ship: Ship) -> bool:
    for person in range(ship.design.crew_count):
        if ship.crew[person].waiting:
            return True
    return False


@rule
def fill_next_slot(battle: Battle) -> None:
    """The side chooses only if it has a choice."""
    while battle.next_slot < battle.slot_count:
        side = battle.slots[battle.next_slot].side
        battle.next_slot += 1
        first, ships = NOBODY, 0
        for slot in side_slots(battle, side):
            if battle.ships[slot].waiting or _people_waiting(battle.ships[slot]):
                first, ships = slot if ships == 0 else first, ships + 1
        if ships > 1:
            ask(battle, Decision.NEXT_SHIP, first, Station.COMMAND)
        elif ships == 1:
            choose_ship(battle, first)
        if ships > 0:
            then(battle, Step.NEXT_SLOT)
            return
    then(battle, Step.END_ROUND)


@rule
def offer_ships(battle: Battle, slot: int) -> None:
    for other in side_slots(battle, battle.ships[slot].side):
        if battle.ships[other].waiting or _people_waiting(battle.ships[other]):
            offer_ship(battle, slot, other)


@rule
def choose_ship(battle: Battle, slot: int) -> None:
    if _people_waiting(battle.ships[slot]):
        ask(battle, Decision.NEXT_ACTOR, slot, Station.COMMAND)
    else:
        begin_turn(battle, slot)


@rule
def offer_actors(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if ship.waiting:
        offer(battle, Order.THIS_SHIP)
    for person in range(ship.design.crew_count):
        if ship.crew[person].waiting:
            offer(battle, Order.CREW + person)


@rule
def _is_cut_off(battle: Battle, ship: Ship) -> bool:
    """A drone does nothing without a clear link to its carrier."""
    if not has(ship.design.fittings, Fitting.REMOTE_CONTROL) or ship.carrier == NOBODY:
        return False
    parent = battle.ships[ship.carrier]
    return (
        not parent.in_play or is_jammed(ship, Function.COMMS) or is_jammed(parent, Function.COMMS)
    )


@rule
def begin_turn(battle: Battle, slot: int) -> None:
    ship, turn = battle.ships[slot], battle.turn
    ship.waiting = False
    tell(battle, Event.TURN, slot)
    reset(ship.stance)
    ship.ai_reserved_for = NOBODY
    gain_heat(battle, slot, RUNAWAY_HEAT * ship.criticals[Critical.RUNAWAY_CORE])
    if has(ship.design.fittings, Fitting.AUTOMATIC_REPAIR) and ship.system_damage > 0:
        repair_automatically(battle, slot)
    turn.ship, turn.gun_load = slot, ship.this_round.gun_load  # of a reaction shot
    copy_record(turn.pose, ship.pose)
    take_roll_call(battle, slot)
    survey(battle, slot)
    if not _is_cut_off(battle, ship):
        then(battle, Step.NEXT_POST, slot)
    then(battle, Step.NEXT_ORDER, slot)


@rule
def begin_personal_turn(battle: Battle, slot: int, person: int) -> None:
    turn = battle.turn
    battle.ships[slot].crew[person].waiting = False
    turn.ship, turn.personal, turn.person = slot, True, person
    copy_record(turn.pose, battle.ships[slot].pose)
    ask(battle, Decision.ORDER, slot, Station.BOARDERS)
    then(battle, Step.NEXT_ORDER, slot)


@rule
def end_turn(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if battle.turn.personal:
        ship.crew[battle.turn.person].disoriented = False
    else:
        if is_jammed(ship, Function.COMMS):
            ship.last_comms_jam = battle.round
        note_pressure(battle, slot)
        ship.under_fire = False
        fill(ship.jammed_by, NOBODY)
        clear(ship.forbidden)
        for person in range(ship.design.crew_count if battle.boarding_begun else 0):
            ship.crew[person].disoriented &= ship.crew[person].has_slot
        for other in enemy_slots(battle, slot):
            if (
                battle.ships[other].held_by == slot
                and battle.ships[other].held_since < battle.round
            ):
                battle.ships[other].held_by = NOBODY
    reset(battle.turn)
    reset(battle.order)
