"""Which rule answers each step, decision and order."""

from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.sides import enemy
from starfray.trek.actions import ORDER_OF, Order
from starfray.trek.rules import attacks, boarding, damage, endings, power, ramming, rounds, turns
from starfray.trek.state import Battle
from starfray.trek.vocabulary import Decision, Event, Range, Step


@rule
def perform(battle: Battle) -> None:
    step, ship, other = battle.task.step, battle.task.ship, battle.task.other
    if step == Step.RESUME:
        turns.resume_turn(battle, ship)
    elif step == Step.RESOLVE:
        turns.resolve_attempt(battle)
    elif step == Step.BEGIN_TURN:
        rounds.begin_turn(battle, ship)
    elif step == Step.ROUND:
        rounds.next_round(battle)
    elif step == Step.OPEN:
        rounds.open_battle(battle)
    elif step == Step.INITIATIVE:
        rounds.order_turns(battle)
    elif step == Step.SUFFER:
        emit(battle, Event.HIT, NOBODY, ship, battle.task.amount)
        damage.suffer(battle, ship, battle.task.amount)
    elif step == Step.STORM:
        boarding.storm(battle, ship, other)
    elif step == Step.BLAST:
        ramming.blast(battle, ship, other)
    elif step == Step.EXPLODE:
        ramming.explode(battle, ship)


@rule
def offer_orders(battle: Battle) -> None:
    decision, ship, other = battle.task.decision, battle.task.ship, battle.task.other
    if decision == Decision.TURN:
        turns.offer_actions(battle, ship)
    elif decision in (Decision.BOOST, Decision.DEFEND):
        power.offer_power(battle, ship)
    elif decision == Decision.DIVIDE:
        damage.offer_division(battle, ship, battle.task.amount)
    elif decision == Decision.SHARE:
        attacks.offer_shares(battle, ship, other, battle.task.amount)
    elif decision == Decision.AIM:
        attacks.offer_aims(battle, ship, other)
    elif decision == Decision.NEXT_TARGET:
        attacks.offer_next_targets(battle, ship)
    elif decision == Decision.LEAVE:
        endings.offer_leaving(battle, ship)
    elif decision == Decision.STARTING_RANGE:
        for choice in range(Range.LONG_SENSORS):
            offer(battle, Order.START_AT + choice)


@rule
def obey(battle: Battle, action: int) -> None:
    decision, ship, other = battle.task.decision, battle.task.ship, battle.task.other
    order = ORDER_OF[action]
    choice = action - order
    if order == Order.PASS:
        if decision == Decision.TURN:
            endings.end_turn(battle, ship)
    elif decision == Decision.TURN:
        turns.take_action(battle, ship, order, choice)
    elif order == Order.AUXILIARY:
        power.add_power(battle, ship, choice + 1)
    elif order == Order.LOSE_ONE:
        damage.take_damage_on(battle, ship, choice, 1)
    elif order == Order.LOSE_MOST:
        damage.take_damage_on(battle, ship, choice, battle.task.amount)
    elif order == Order.FIREPOWER:
        attacks.choose_share(battle, ship, other, battle.task.amount + choice + 1)
    elif order == Order.MORE_FIREPOWER:
        attacks.raise_share(battle, ship, other, battle.task.amount)
    elif order in (Order.GENERAL_HIT, Order.AIM_AT):
        attacks.fire(battle, ship, other, choice if order == Order.AIM_AT else NOBODY)
    elif order == Order.ATTACK:
        attacks.choose_target(battle, ship, enemy(battle, ship, choice))
    elif order == Order.START_AT:
        rounds.set_starting_range(battle, Range.TRANSPORTER + choice)
    elif order == Order.LEAVE:
        endings.leave(battle, ship)
