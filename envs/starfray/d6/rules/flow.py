"""Which rule answers each step, decision and order."""

from starfray.core.compiler import rule
from starfray.core.orders import offer
from starfray.core.sides import ally, opposing
from starfray.d6.actions import ORDER_OF, Order
from starfray.d6.rules import (
    combined_fire,
    gunnery,
    movement,
    piloting,
    reactions,
    rounds,
    tractors,
    turns,
)
from starfray.d6.state import Battle
from starfray.d6.vocabulary import Decision, Dodge, Station, Step


@rule
def perform(battle: Battle) -> None:
    task = battle.task
    step, ship = task.step, task.ship
    if step == Step.NEXT:
        rounds.next_turn(battle, task.amount)
    elif step == Step.FLY:
        if movement.fly(battle, ship):  # a free move does not use up the pass
            tractors.check_holds(battle)
            turns.ask_for_action(battle, ship, Station.PILOT)
    elif step == Step.ROUND:
        rounds.next_round(battle)
    elif step == Step.SHOOT:
        gunnery.shoot(battle, ship, task.other)
    elif step == Step.DODGE:
        reactions.roll_dodge(battle, ship, task.amount)
    elif step == Step.SHIELDS:
        reactions.roll_shields(battle, ship, task.other, task.amount)
    elif step == Step.DIVIDED:
        reactions.roll_divided_shields(battle, ship)


@rule
def offer_orders(battle: Battle) -> None:
    task = battle.task
    decision, ship, seat = task.decision, task.ship, task.detail
    if decision == Decision.ACT:
        turns.offer_actions(battle, ship, seat, task.amount != 0)
    elif decision == Decision.SPEED:
        piloting.offer_speeds(battle, ship)
        rounds.offer_allies(battle, ship)
    elif decision == Decision.DECLARE:
        turns.offer_declarations(battle, ship, seat)
    elif decision == Decision.LENGTH:
        piloting.offer_lengths(battle, ship)
    elif decision == Decision.FINAL_TURN:
        piloting.offer_final_turns(battle, ship)
    elif decision == Decision.INITIATIVE:
        offer(battle, Order.PASS)
        offer(battle, Order.GO_SECOND)
    elif decision == Decision.DODGE:
        reactions.offer_dodges(battle, ship)
    elif decision == Decision.SHIELDS:
        reactions.offer_covers(battle, ship)
    elif decision == Decision.PAY:
        reactions.offer_payments(battle, ship, task.amount, seat)
    elif decision == Decision.GUNS:
        gunnery.offer_gun_counts(battle)
    elif decision == Decision.STRUGGLE:
        turns.offer_struggle(battle, ship)
    elif decision == Decision.SHARE:
        reactions.offer_pips(battle)
    elif decision == Decision.COMBINE:
        combined_fire.offer_combining(battle, ship)


@rule
def obey(battle: Battle, action: int) -> None:
    task = battle.task
    decision, ship, seat = task.decision, task.ship, task.detail
    order = int(ORDER_OF[action])
    choice = action - order
    if decision == Decision.ACT:
        turns.take_action(battle, ship, seat, order, choice)
    elif order == Order.CALL_ON:
        rounds.call_on(battle, ship, ally(battle, ship, choice))
    elif decision == Decision.SPEED:
        turns.open_round_with(battle, ship, order, choice)
    elif order == Order.AIM:
        turns.declare_aim(battle, ship, seat, choice)
    elif decision == Decision.DECLARE:
        turns.declare(battle, ship, seat, 0 if order == Order.PASS else choice + 1)
    elif decision == Decision.FINAL_TURN:
        piloting.set_final_turn(battle, ship, action)
    elif decision == Decision.INITIATIVE:
        side = battle.ships[ship].side
        rounds.set_order(battle, side if order == Order.PASS else opposing(side))
    elif decision == Decision.PAY:
        reactions.pay(battle, ship, seat, order)
    elif decision == Decision.STRUGGLE:
        if order == Order.RESIST:
            tractors.struggle(battle, ship)
        else:
            tractors.submit(battle, ship)
        turns.ask_to_declare(battle, ship, Station.PILOT)
    elif order == Order.SHORTEN:
        battle.move.length -= choice + 1
    elif order in (Order.DODGE, Order.FULL_DODGE):
        reactions.start_dodge(battle, ship, Dodge.NORMAL if order == Order.DODGE else Dodge.FULL)
    elif order == Order.SHIELDS:
        reactions.start_shields(battle, ship, task.other, choice)
    elif order == Order.DIVIDE_SHIELDS:
        reactions.ask_for_pip(battle, ship, task.other)
    elif order == Order.PIP:
        reactions.place_pip(battle, ship, task.other, choice)
    elif order == Order.COMBINE:
        battle.attack.combined = choice
    elif order in (Order.ONE_GUN, Order.HALF_GUNS):
        battle.attack.guns = 1 if order == Order.ONE_GUN else battle.attack.guns // 2
