"""The actions open to a ship on its turn."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.objectives import must_get_away
from starfray.core.orders import offer, offer_giving_up
from starfray.core.sides import side_slots
from starfray.d20.actions import AIDS, APPROACHES, SHOTS, SIGNALS, Order
from starfray.d20.rules import support
from starfray.d20.rules.cloaks import is_holding
from starfray.d20.rules.crew import has_ally, has_gunners, is_piloted, speed
from starfray.d20.rules.criticals import offer_jury_rigs
from starfray.d20.rules.damage import needs_repair
from starfray.d20.rules.defense import adds_dexterity
from starfray.d20.rules.grid import DIRECTIONS
from starfray.d20.rules.hazards import free_mine
from starfray.d20.rules.holds import holds_ready
from starfray.d20.rules.initiative import may_delay
from starfray.d20.rules.movement import can_open, can_shift
from starfray.d20.rules.objects import offer_seizures
from starfray.d20.rules.opportunity import is_threatened
from starfray.d20.rules.targets import offer_each, with_a_target
from starfray.d20.rules.weapons import shots_ready
from starfray.d20.rules.wings import can_join, free_berth, spare_slot
from starfray.d20.state import Battle, Ship
from starfray.d20.vocabulary import Condition, FullRound, Readied
from starfray.d20.vocabulary.equipment import System, Type

READIED, FULL_ROUNDS = len(Readied), len(FullRound)


@rule
def repairs_for_free(ship: Ship) -> bool:
    return ship.working[System.REPAIR_DRONES] > 0


@rule
def offer_actions(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    turn, manned = ship.turn, ship.crew > 0
    mobile = speed(battle, slot) > 0 and not turn.shifted
    offer(battle, Order.PASS)
    if mobile and turn.fresh and _offer_to_finish(battle, ship):
        return
    wanted = shots_ready(ship) if turn.firing or turn.attack_left else 0
    if turn.attack_left and has_gunners(ship):
        wanted |= holds_ready(battle, slot) | (AIDS if has_ally(battle, slot) else 0)
        wanted |= 1 << Order.FEINT if is_piloted(ship) else 0
    if turn.moves_left > 0:
        wanted |= (APPROACHES if mobile else 0) | (SIGNALS if manned else 0)
    aimed = with_a_target(battle, slot, wanted)
    offer_each(battle, aimed)
    if turn.strained:  # it starts to break apart as soon as this action is over
        return
    if mobile:
        _offer_movement(battle, slot)
    if not manned:
        return
    can_save = turn.moves_left + turn.attack_left > 1 and not (turn.one_action or ship.leaderless)
    if ship.members > 1 and can_save and not (turn.wing_aided or turn.aid_withheld):
        offer(battle, Order.WITHHOLD_AID)
    if turn.attack_left:
        _offer_attack_actions(battle, slot, aimed & SHOTS != 0)
    if turn.moves_left > 0:
        _offer_move_actions(battle, slot)
    can_try = turn.moves_left > 0 or (repairs_for_free(ship) and not turn.reaction)
    can_try &= (
        ship.working[System.DAMAGE_CONTROL] > 0 and turn.repairs < battle.rules.repairs_a_turn
    )
    if can_try and needs_repair(battle, ship):
        offer(battle, Order.DAMAGE_CONTROL)
    if not turn.reaction:
        _offer_free_actions(battle, slot)


@rule
def _offer_to_finish(battle: Battle, ship: Ship) -> bool:
    """A ship that has started a full-round action, and can finish it, does nothing else first."""
    if ship.begun == NOBODY or not _is_able(ship, ship.begun):
        return False
    _offer_full_round(battle, ship.begun, Order.SURGE)
    return True


@rule
def _is_able(ship: Ship, kind: int) -> bool:
    entangled = kind == FullRound.SURGE and ship.conditions[Condition.ENTANGLED] > 0
    return ship.hit_points[0] > 0 and not entangled


@rule
def _offer_full_round(battle: Battle, kind: int, first: int) -> None:
    if kind == FullRound.JUMP and not must_get_away(battle, battle.task.ship):
        offer_giving_up(battle, first + kind)
    else:
        offer(battle, first + kind)


@rule
def _offer_movement(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    turn = ship.turn
    if turn.moves_left > 0:
        offer(battle, Order.MOVE)
        if can_open(battle, slot):
            offer(battle, Order.OPEN)
    if turn.reaction:
        return
    for direction in range(0 if turn.moved else DIRECTIONS):
        if can_shift(battle, slot, direction):
            offer(battle, Order.SHIFT)
            break
    if turn.moves_left > 0:
        _offer_full_round_actions(battle, slot)


@rule
def _offer_full_round_actions(battle: Battle, slot: int) -> None:
    """Each can be taken whole or, late in a turn, started."""
    ship = battle.ships[slot]
    for kind in range(FULL_ROUNDS):
        if _is_able(ship, kind) and (kind != FullRound.WITHDRAW or is_threatened(battle, slot)):
            at_once = ship.turn.fresh and not ship.turn.one_action
            _offer_full_round(battle, kind, Order.SURGE if at_once else Order.BEGIN)


@rule
def _offer_attack_actions(battle: Battle, slot: int, has_shot: bool) -> None:
    ship = battle.ships[slot]
    if adds_dexterity(battle, slot):
        offer(battle, Order.TOTAL_DEFENSE)
        if has_shot:
            offer(battle, Order.FIGHT_DEFENSIVELY)
    if ship.holders > 0 and is_piloted(ship):
        offer(battle, Order.ESCAPE)
    offer_seizures(battle, slot)
    if ship.mines > 0 and free_mine(battle, ship.side) != NOBODY:
        offer(battle, Order.LAY_MINE)
    if ship.decoys > 0 and ship.decoy == 0 and ship.working[System.DECOY_LAUNCHER]:
        offer(battle, Order.DECOY)
    if ship.working[System.SELF_DESTRUCT]:
        offer_giving_up(battle, Order.SELF_DESTRUCT)
    if not ship.turn.reaction:
        # A readied move is one of the round's two, and a shift rules out any other movement.
        may_move = ship.turn.moves_left > 0 and not ship.turn.shifted
        for readied in range(READIED if may_move else Readied.MOVE_ON_ATTACK):
            offer(battle, Order.READY + readied)


@rule
def _offer_move_actions(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if ship.chaff > 0 and not ship.stance.chaff and ship.working[System.CHAFF_LAUNCHER]:
        offer(battle, Order.CHAFF)
        if ship.space > 1:
            offer(battle, Order.PLACE_CHAFF)
    if ship.craft > 0 and free_berth(battle, slot) != NOBODY:
        offer(battle, Order.LAUNCH)
        offer(battle, Order.SORTIE)
    if support.can_scan_mines(battle, ship):
        offer(battle, Order.SCAN_MINES)
    if not ship.stance.transmitting and support.could_transmit(battle, slot):
        offer(battle, Order.TRANSMIT)


@rule
def _offer_free_actions(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    turn, design = ship.turn, ship.design
    untouched = turn.fresh and not (turn.shifted or turn.jury_rigged or turn.repairs > 0)
    untouched &= not (turn.switched_pilot or turn.detached or turn.aid_withheld)
    if untouched and may_delay(battle, slot):
        offer(battle, Order.DELAY)
    if is_holding(ship):
        offer(battle, Order.RELEASE)
    can_help = design.autopilot_bonus > design.class_bonus
    if (
        (ship.on_autopilot or can_help)
        and ship.working[System.AUTOPILOT]
        and not turn.switched_pilot
    ):
        offer(battle, Order.AUTOPILOT)
    offer_jury_rigs(battle, ship)
    if design.type != Type.ULTRALIGHT:
        return
    if not turn.detached and ship.holders == 0 and spare_slot(battle, slot) != NOBODY:
        offer(battle, Order.DETACH)
    if turn.attack_left and not turn.detached:
        for other in side_slots(battle, ship.side):
            if can_join(battle, slot, other):
                offer(battle, Order.JOIN)
