"""A ship's turn: two moves and an attack, or one full-round action. Also readied actions."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.orders import is_legal, withdraw_offers
from starfray.core.outcomes import blame
from starfray.core.sides import enemy_slots
from starfray.d20.actions import ATTACKS, MOVEMENTS, ORDER_OF, Order
from starfray.d20.rules import support
from starfray.d20.rules.cloaks import is_hidden, keep_watch
from starfray.d20.rules.crew import can_act, exert, mends_itself, nearest_enemy, speed
from starfray.d20.rules.criticals import jury_rig
from starfray.d20.rules.damage import damage_control, hurt, release, take_out
from starfray.d20.rules.endings import has_ended
from starfray.d20.rules.hazards import OFF_BOARD, meet_hazards, trip_mines
from starfray.d20.rules.holds import escape
from starfray.d20.rules.initiative import delay, move_beside
from starfray.d20.rules.movement import begin_move, set_course
from starfray.d20.rules.objects import recover_decoy
from starfray.d20.rules.opportunity import provoke
from starfray.d20.rules.options import offer_actions, repairs_for_free
from starfray.d20.rules.targets import ask_for_target
from starfray.d20.state import Battle, Ship
from starfray.d20.vocabulary import (
    CONDITIONS,
    Decision,
    Ending,
    Event,
    FullRound,
    Manner,
    Readied,
    Station,
    Step,
)
from starfray.jit.machine import reset

DEFENSIVE_DODGE, TOTAL_DODGE = 2, 4


@rule
def _upkeep(battle: Battle, slot: int) -> None:
    """What happens once a round, at the ship's own count."""
    ship = battle.ships[slot]
    keep_watch(battle)
    reset(ship.stance)
    if ship.leaderless:
        ask(battle, Decision.COMMANDER, slot, Station.CAPTAIN)
    ship.flat_footed = ship.leaderless = False
    if ship.hit_points[0] < 0:
        hurt(battle, slot, 0, 1, battle.last_loss)
        if ship.in_play and mends_itself(ship):
            damage_control(battle, slot)
    meet_hazards(battle, slot, OFF_BOARD, OFF_BOARD)


@rule
def begin_turn(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    emit(battle, Event.TURN, slot)
    ship.acted = True
    if not ship.delayed:
        _upkeep(battle, slot)
    turn = ship.turn
    reset(turn)
    turn.moves_left, turn.attack_left, turn.fresh = 2, True, True
    turn.one_action = battle.surprise_round or ship.hit_points[0] == 0
    resume_turn(battle, slot)


@rule
def resume_turn(battle: Battle, slot: int) -> None:
    if has_ended(battle):
        return
    ship = battle.ships[slot]
    if ship.hit_points[0] == 0 and not ship.turn.one_action:  # disabled in the course of its turn
        ship.turn.one_action = True
        if not ship.turn.fresh:
            _spend(ship, 2, True)
    if can_act(ship):
        ask(battle, Decision.TURN, slot, Station.CAPTAIN)
    else:
        end_turn(battle, slot)


@rule
def end_turn(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if ship.turn.strained and ship.in_play and ship.hit_points[0] == 0:
        hurt(battle, slot, 0, 1, Ending.STRAIN)
    if not ship.turn.reaction:
        for condition in range(CONDITIONS):
            ship.conditions[condition] = max(ship.conditions[condition] - 1, 0)
        if ship.turn.fresh:
            ship.begun = NOBODY
    elif ship.turn.reacting_to != NOBODY and ship.in_play:  # it let this trigger go by
        ship.stance.readied = ship.turn.readied
    reset(ship.turn)


@rule
def _spend(ship: Ship, moves: int, attack: bool) -> None:
    """Any action closes an attack that was under way, and drops a full-round action half done."""
    turn = ship.turn
    turn.moves_left = 0 if turn.one_action else max(turn.moves_left - moves, 0)
    turn.attack_left &= not (attack or turn.one_action)
    turn.fresh = turn.firing = False
    ship.begun = NOBODY


@rule
def _interrupted(battle: Battle, slot: int, action: int) -> bool:
    """Let enemies that have readied for this action go first."""
    if action > Order.JUMP or (action < Order.AID and battle.ships[slot].turn.shots > 0):
        return False
    if MOVEMENTS >> action & 1 and is_hidden(battle, slot):
        return False
    interrupted = False
    for other in enemy_slots(battle, slot):
        stance = battle.ships[other].stance
        if stance.readied == NOBODY:
            continue
        on_attack = stance.readied in (Readied.ATTACK_ON_ATTACK, Readied.MOVE_ON_ATTACK)
        if (ATTACKS if on_attack else MOVEMENTS) >> action & 1:
            then(battle, Step.REACT, other, slot, stance.readied)
            stance.readied, interrupted = NOBODY, True
    return interrupted


@rule
def react(battle: Battle, slot: int, other: int, readied: int) -> None:
    turn = battle.ships[slot].turn
    reset(turn)
    turn.reaction, turn.one_action, turn.reacting_to = True, True, other
    turn.readied, turn.repairs = readied, battle.ships[slot].stance.repairs
    turn.attack_left = readied in (Readied.ATTACK_ON_ATTACK, Readied.ATTACK_ON_MOVE)
    turn.moves_left = 0 if turn.attack_left else 1
    resume_turn(battle, slot)


@rule
def declare(battle: Battle, slot: int, action: int) -> None:
    ship = battle.ships[slot]
    keep_watch(battle)
    other = ship.turn.reacting_to
    if other != NOBODY:  # it takes a new place in the order, and loses any turn still to come
        emit(battle, Event.REACTS, slot, other)
        ship.turn.reacting_to, ship.acted = NOBODY, True
        if battle.ships[other].in_play:
            move_beside(battle, slot, other, False)
    if _interrupted(battle, slot, action):
        then(battle, Step.COMMIT, slot, NOBODY, action)
    else:
        _take_action(battle, slot, action)


@rule
def commit(battle: Battle, slot: int, action: int) -> None:
    """Take an interrupted action, if it is still possible. If not, the ship chooses again."""
    possible = not has_ended(battle) and can_act(battle.ships[slot])
    if possible:
        offer_actions(battle, slot)
        possible = is_legal(battle, action)
        withdraw_offers(battle)
    if possible:
        _take_action(battle, slot, action)
    else:
        resume_turn(battle, slot)


@rule
def _take_action(battle: Battle, slot: int, action: int) -> None:
    ship, order = battle.ships[slot], ORDER_OF[action]
    if order == Order.DELAY:
        delay(battle, slot)
        reset(ship.turn)
        return
    if order in (Order.READY, Order.BEGIN):
        _look_ahead(battle, slot, order, action - order)
        return
    if order <= Order.TRACTOR:
        if not (action < Order.AID and ship.turn.firing):
            _spend(ship, 0, True)
        ship.turn.firing = action < Order.AID
        ask_for_target(battle, slot, action)
    elif order in (Order.SCAN, Order.JAM):
        _spend(ship, 1, False)
        ask_for_target(battle, slot, action)
    elif order <= Order.JUMP:
        _take_movement(battle, slot, order)
    elif not _take_free_action(battle, slot, order, action - order):
        _take_other_action(battle, slot, order)
    then(battle, Step.RESUME, slot)


@rule
def _look_ahead(battle: Battle, slot: int, order: int, choice: int) -> None:
    """Readying, or starting a full-round action, is the last thing that a ship does."""
    ship = battle.ships[slot]
    _spend(ship, 1, True)
    ship.stance.repairs = ship.turn.repairs
    end_turn(battle, slot)
    if order == Order.READY:
        emit(battle, Event.READIES, slot, NOBODY, choice)
        ship.stance.readied = choice
        return
    emit(battle, Event.BEGINS, slot, NOBODY, choice)
    ship.begun = choice
    if choice != FullRound.WITHDRAW:
        provoke(battle, slot)


@rule
def _take_movement(battle: Battle, slot: int, order: int) -> None:
    ship = battle.ships[slot]
    manner = Manner.MOVE
    if order == Order.SHIFT:  # it may come between two shots
        manner = Manner.SHIFT
    elif order >= Order.SURGE:
        finishing = ship.begun == order - Order.SURGE
        _spend(ship, 1 if finishing else 2, not finishing)
        manner = Manner.SURGE if order == Order.SURGE else Manner.WITHDRAW
    else:
        _spend(ship, 1, False)
    if order == Order.JUMP:
        provoke(battle, slot)
        then(battle, Step.JUMP, slot)
        return
    begin_move(battle, slot, manner)
    if order == Order.OPEN:
        set_course(battle, order, nearest_enemy(battle, slot))
    elif order <= Order.RAM:
        ask_for_target(battle, slot, order)
    else:
        ask(battle, Decision.COURSE, slot, Station.PILOT)


@rule
def jump(battle: Battle, slot: int) -> None:
    if speed(battle, slot) > 0 and battle.ships[slot].hit_points[0] > 0:
        emit(battle, Event.JUMPS, slot)
        blame(battle, slot)
        take_out(battle, slot)
        battle.last_loss, battle.ships[slot].left = Ending.WITHDREW, True
        trip_mines(battle)


@rule
def _take_free_action(battle: Battle, slot: int, order: int, choice: int) -> bool:
    """False if the order is not one."""
    ship = battle.ships[slot]
    if order == Order.RELEASE:
        release(battle, slot)
    elif order == Order.AUTOPILOT:
        ship.on_autopilot, ship.turn.switched_pilot = not ship.on_autopilot, True
        emit(battle, Event.AUTOPILOT_ON if ship.on_autopilot else Event.AUTOPILOT_OFF, slot)
    elif order in (Order.SYSTEM, Order.WEAPON):
        ship.turn.firing = False
        jury_rig(battle, slot, order, choice)
    elif order == Order.DETACH:
        ship.turn.detached = True
        ask(battle, Decision.WINGMAN, slot, Station.CAPTAIN)
    elif order == Order.WITHHOLD_AID:
        ship.turn.aid_withheld = True
    elif order == Order.JOIN:
        ask_for_target(battle, slot, order)
    elif order == Order.DAMAGE_CONTROL and repairs_for_free(ship):
        ship.turn.repairs += 1
        damage_control(battle, slot)
        if ship.turn.fresh and ship.hit_points[0] > 0:  # no longer disabled, it has its whole turn
            ship.turn.one_action = battle.surprise_round
    else:
        return False
    return True


@rule
def _take_other_action(battle: Battle, slot: int, order: int) -> None:
    ship = battle.ships[slot]
    is_move = Order.CHAFF <= order <= Order.TRANSMIT or order in (Order.PLACE_CHAFF, Order.SORTIE)
    _spend(ship, 1 if is_move else 0, not is_move)
    if order in (Order.FIGHT_DEFENSIVELY, Order.TOTAL_DEFENSE):
        ship.stance.defensive = ship.turn.firing = order == Order.FIGHT_DEFENSIVELY
        ship.stance.dodge = DEFENSIVE_DODGE if ship.stance.defensive else TOTAL_DODGE
        emit(battle, Event.DODGES, slot, NOBODY, ship.stance.dodge)
    elif order == Order.DAMAGE_CONTROL:
        ship.turn.repairs += 1
        damage_control(battle, slot)
    elif order == Order.ESCAPE:
        exert(ship)
        escape(battle, slot)
    elif order in (Order.GRAPPLE_HAZARD, Order.TRACTOR_HAZARD):
        ask_for_target(battle, slot, order)
    elif order == Order.RECOVER_DECOY:
        recover_decoy(battle, slot)
    elif order == Order.LAY_MINE:
        exert(ship)
        ask(battle, Decision.SQUARE, slot, Station.GUNNER)
    elif order == Order.DECOY:
        support.launch_decoy(battle, slot)
    elif order == Order.CHAFF:
        support.deploy_chaff(battle, slot, NOBODY)
    elif order == Order.PLACE_CHAFF:
        ask(battle, Decision.CHAFF, slot, Station.GUNNER)
    elif order == Order.LAUNCH:
        support.launch_craft(battle, slot, ship.design.launch_rate, NOBODY)
    elif order == Order.SORTIE:
        ask(battle, Decision.SORTIE, slot, Station.CAPTAIN)
    elif order == Order.SCAN_MINES:
        support.scan_mines(battle, slot)
    elif order == Order.TRANSMIT:
        support.transmit(battle, slot)
    else:
        support.self_destruct(battle, slot)
