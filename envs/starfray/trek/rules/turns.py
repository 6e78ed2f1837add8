"""A ship's turn: the actions that it may attempt, once each and in any order."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer, offer_giving_up
from starfray.core.sides import (
    ally,
    ally_number,
    count_in_play,
    enemy,
    enemy_slots,
    number_in_side,
    opposing,
    side_slots,
)
from starfray.jit.machine import reset
from starfray.trek.actions import TOW_ALLY, TOW_WRECK, Order
from starfray.trek.rules import attacks, boarding, defenses, movement, power, ramming
from starfray.trek.rules.endings import check_for_end, rejoin_the_fight
from starfray.trek.rules.ranges import forward, wreck
from starfray.trek.state import Battle
from starfray.trek.vocabulary import Ability, Act, Decision, Feature, Station, Step


@rule
def offer_actions(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    offer(battle, Order.PASS)
    if not ship.cloaked:  # the blast is an attack
        offer_giving_up(battle, Order.SELF_DESTRUCT)
    _offer_signals(battle, slot)
    _offer_moves(battle, slot)
    _offer_tractor(battle, slot)
    if ship.design.features[Feature.CLOAKING_DEVICE] and not ship.attempted[Act.CLOAK]:
        offer(battle, Order.UNCLOAK if ship.cloaked else Order.CLOAK)
    if boarding.can_beam(battle, slot):
        offer(battle, Order.BEAM)
    for target in enemy_slots(battle, slot):
        _offer_against(battle, slot, target)


@rule
def _offer_signals(battle: Battle, slot: int) -> None:
    """These bear only on sharing power, so they are offered only where a side has company."""
    ship = battle.ships[slot]
    if count_in_play(battle, ship.side) > 1:
        if not ship.attempted[Act.COORDINATE] and power.best_combat(ship) > 0:
            offer(battle, Order.COORDINATE)
        can_try = not ship.attempted[Act.BREAK_JAM] and ship.ratings[Ability.DATA_BANKS] > 0
        if can_try and power.is_jammed(battle, slot):
            offer(battle, Order.BREAK_JAM)
    can_jam = not ship.attempted[Act.JAM] and ship.ratings[Ability.SENSORS] > 0
    if can_jam and count_in_play(battle, opposing(ship.side)) > 1:
        offer(battle, Order.JAM)


@rule
def _offer_moves(battle: Battle, slot: int) -> None:
    if not battle.ships[slot].attempted[Act.MOVE]:
        ahead = forward(battle, slot)
        if movement.can_move(battle, slot, ahead):
            offer(battle, Order.PURSUE)
        if movement.can_move(battle, slot, -ahead):
            offer(battle, Order.FLEE)


@rule
def _offer_tractor(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if ship.towing != NOBODY:
        offer(battle, Order.RELEASE)
    can_strain = not ship.attempted[Act.BREAK_FREE] and ship.ratings[Ability.HULL] > 0
    if ship.towed_by != NOBODY and can_strain:
        offer(battle, Order.BREAK_FREE)
    if ship.attempted[Act.TRACTOR] or not movement.has_free_tractor(battle, slot):
        return
    for target in enemy_slots(battle, slot):
        if movement.can_be_towed(battle, slot, target):
            offer(battle, Order.TOW + number_in_side(battle, target))
    for target in side_slots(battle, ship.side):
        if target != slot and movement.can_be_towed(battle, slot, target):
            offer(battle, TOW_ALLY + ally_number(battle, slot, target))
    if wreck(battle) != NOBODY and movement.can_be_towed(battle, slot, wreck(battle)):
        offer(battle, TOW_WRECK)


@rule
def _offer_against(battle: Battle, slot: int, target: int) -> None:
    ship, number = battle.ships[slot], number_in_side(battle, target)
    if not ship.attempted[Act.SCAN] and defenses.can_scan_for(battle, slot, target):
        offer(battle, Order.SCAN + number)
    if ship.cloaked:  # a cloaked ship makes no attack of any kind
        return
    dice = attacks.attack_dice(battle, slot, target, ship.ratings[Ability.FIREPOWER])
    if not ship.attempted[Act.ATTACK] and dice > 0:
        offer(battle, Order.ATTACK + number)
    if not ship.attempted[Act.BOARD] and boarding.can_board(battle, slot, target):
        offer(battle, Order.BOARD + number)
    if not ship.attempted[Act.RAM] and ramming.can_ram(battle, slot, target):
        offer(battle, Order.RAM + number)


@rule
def take_action(battle: Battle, slot: int, order: int, choice: int) -> None:
    if order in (Order.ATTACK, Order.BOARD, Order.RAM):
        rejoin_the_fight(battle, slot)
    if order == Order.RELEASE:  # letting go is free
        movement.release(battle, slot)
    else:
        battle.ships[slot].attempted[_begin(battle, slot, order, choice)] = True
    then(battle, Step.RESUME, slot)


@rule
def _begin(battle: Battle, ship: int, order: int, choice: int) -> int:
    """Set an order going, and return the act that it uses up."""
    target = enemy(battle, ship, choice)
    if order == Order.ATTACK:
        attacks.open_volley(battle, ship)
        attacks.choose_target(battle, ship, target)
        return Act.ATTACK
    if order in (Order.PURSUE, Order.FLEE):
        movement.move(battle, ship, forward(battle, ship) * (1 if order == Order.PURSUE else -1))
        return Act.MOVE
    if order in (Order.CLOAK, Order.UNCLOAK):
        defenses.switch_cloak(battle, ship)
        return Act.CLOAK
    if order == Order.SCAN:
        defenses.scan(battle, ship, target)
        return Act.SCAN
    if order == Order.TOW:
        movement.tow(battle, ship, _tow_target(battle, ship, order + choice))
        return Act.TRACTOR
    if order == Order.BREAK_FREE:
        movement.break_free(battle, ship)
        return Act.BREAK_FREE
    if order == Order.BOARD:
        boarding.board(battle, ship, target)
        return Act.BOARD
    if order == Order.BEAM:
        boarding.beam_survivors(battle, ship)
        return Act.BEAM
    if order == Order.RAM:
        ramming.ram(battle, ship, target)
        return Act.RAM
    if order == Order.COORDINATE:
        power.coordinate_tactics(battle, ship)
        return Act.COORDINATE
    if order == Order.JAM:
        power.jam(battle, ship)
        return Act.JAM
    if order == Order.BREAK_JAM:
        power.break_jam(battle, ship)
        return Act.BREAK_JAM
    ramming.self_destruct(battle, ship)
    return Act.SELF_DESTRUCT


@rule
def _tow_target(battle: Battle, ship: int, action: int) -> int:
    if action == TOW_WRECK:
        return wreck(battle)
    if action >= TOW_ALLY:
        return ally(battle, ship, action - TOW_ALLY)
    return enemy(battle, ship, action - Order.TOW)


@rule
def resolve_attempt(battle: Battle) -> None:
    act, ship, target = battle.attempt.act, battle.attempt.ship, battle.attempt.target
    if act in (Act.ATTACK, Act.SELF_DESTRUCT):
        attacks.resolve_attack(battle, ship, target)
    elif act == Act.MOVE:
        movement.resolve_move(battle, ship)
    elif act == Act.SCAN:
        defenses.resolve_scan(battle, ship, target)
    elif act == Act.TRACTOR:
        movement.resolve_tow(battle, ship, target)
    elif act == Act.BREAK_FREE:
        movement.resolve_break_free(battle, ship, target)
    elif act == Act.BOARD:
        boarding.resolve_boarding(battle, ship, target)
    elif act == Act.RAM:
        ramming.resolve_ram(battle, ship, target)
    elif act == Act.JAM:
        power.resolve_jam(battle, ship)
    elif act == Act.BREAK_JAM:
        power.resolve_break_jam(battle, ship)


@rule
def resume_turn(battle: Battle, ship: int) -> None:
    """An action is over. Only now is the battle judged, once every ship has taken its damage."""
    reset(battle.attempt)
    battle.volley.firepower_left = 0
    check_for_end(battle, ship)
    if battle.ships[ship].in_play:
        ask(battle, Decision.TURN, ship, Station.CAPTAIN)
