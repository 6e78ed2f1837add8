"""Which rule answers each step, decision and order."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.sides import ally, enemy, opposing
from starfray.d20.actions import ORDER_OF, Order
from starfray.d20.rules import (
    attacks,
    criticals,
    hazards,
    holds,
    movement,
    objects,
    opportunity,
    options,
    ramming,
    rounds,
    support,
    targets,
    turns,
    wings,
)
from starfray.d20.rules.crew import nearest_enemy
from starfray.d20.rules.damage import hurt
from starfray.d20.state import MINES_A_SIDE, Battle
from starfray.d20.vocabulary import Decision, Ending, Leg, Station, Step


@rule
def perform(battle: Battle) -> None:
    task = battle.task
    step, ship, other = task.step, task.ship, task.other
    if step == Step.RESUME:
        turns.resume_turn(battle, ship)
    elif step == Step.NEXT_TURN:
        rounds.next_turn(battle)
    elif step == Step.FLY:
        movement.fly(battle)
    elif step == Step.RAM:
        ramming.ram(battle, ship, other)
    elif step == Step.RAM_HAZARD:
        ramming.ram_hazard(battle, ship)
    elif step == Step.REACT:
        turns.react(battle, ship, other, task.amount)
    elif step == Step.COMMIT:
        turns.commit(battle, ship, task.amount)
    elif step == Step.JUMP:
        turns.jump(battle, ship)
    elif step == Step.OPEN:
        rounds.open_battle(battle)


@rule
def offer_orders(battle: Battle) -> None:
    task = battle.task
    decision, ship, other = task.decision, task.ship, task.other
    if decision == Decision.TURN:
        options.offer_actions(battle, ship)
    elif decision == Decision.TARGET:
        targets.offer_targets(battle, ship, task.amount)
    elif decision == Decision.COURSE:
        targets.offer_course(battle, ship)
    elif decision == Decision.OPPORTUNITY:
        opportunity.offer_opportunity(battle, ship, other)
    elif decision == Decision.MEMBER:
        if battle.ships[ship].in_play:  # point defense may have answered a grapple
            attacks.offer_members(battle, battle.ships[other], task.amount != Order.RAM)
    elif decision == Decision.AREA:
        attacks.offer_areas(battle, ship, other)
    elif decision in (Decision.SQUARE, Decision.CHAFF, Decision.BERTH):
        support.offer_squares(battle, ship, decision == Decision.SQUARE)
    elif decision == Decision.SORTIE:
        support.offer_sorties(battle, battle.ships[ship])
    elif decision in (Decision.COMMANDER, Decision.WINGMAN):
        wings.offer_wingmen(battle, battle.ships[ship], 1 if decision == Decision.WINGMAN else 0)
    elif decision == Decision.ALLY:
        targets.offer_allies(battle, ship)
    elif decision == Decision.DIVIDE:
        opportunity.offer_division(battle, ship, task.amount)
    elif decision == Decision.STRIKE:
        criticals.offer_strikes(battle, other, task.amount)


@rule
def obey(battle: Battle, action: int) -> None:
    task = battle.task
    decision, ship, other, amount = task.decision, task.ship, task.other, task.amount
    order = ORDER_OF[action]
    choice = action - order
    if decision == Decision.TURN:
        if order == Order.PASS:
            turns.end_turn(battle, ship)
        else:
            turns.declare(battle, ship, action)
    elif decision == Decision.TARGET:
        _choose_target(battle, ship, amount, order, choice)
    elif decision == Decision.COURSE:
        _choose_leg(battle, ship, order, choice)
    elif decision == Decision.OPPORTUNITY:
        _take_opportunity(battle, ship, other, order)
    elif decision == Decision.MEMBER:
        _choose_member(battle, ship, other, amount, order, choice)
    elif decision == Decision.AREA:
        attacks.autofire(battle, ship, amount, other, choice)
    elif decision in (Decision.SQUARE, Decision.CHAFF, Decision.BERTH):
        _choose_square(battle, ship, decision, amount, NOBODY if order == Order.PASS else choice)
    elif decision == Decision.SORTIE:
        ask(battle, Decision.BERTH, ship, Station.CAPTAIN, NOBODY, choice + 1)
    elif decision == Decision.COMMANDER:
        wings.take_command(battle, ship, choice)
    elif decision == Decision.WINGMAN:
        wings.detach(battle, ship, choice)
    elif decision == Decision.ALLY:
        support.give_aid(battle, ship, ally(battle, ship, choice), other, amount)
    elif order == Order.PASS:
        opportunity.share_evenly(battle, ship, amount)
    elif order == Order.MEMBER:
        hurt(battle, ship, choice, amount, Ending.POINT_DEFENSE)
    elif order == Order.ABSORB:
        opportunity.absorb(battle, ship, other, choice, amount)
    elif order == Order.SYSTEM:
        criticals.strike_system(battle, other, choice, amount)
    else:
        criticals.strike_weapon(battle, other, choice, amount)


@rule
def _choose_target(battle: Battle, ship: int, action: int, order: int, choice: int) -> None:
    if order == Order.TARGET:
        targets.use_on(battle, ship, action, enemy(battle, ship, choice))
    elif order == Order.CHOOSE:
        wings.join(battle, ship, ally(battle, ship, choice))
    elif action == Order.RAM_HAZARD:
        ramming.fly_at_hazard(battle, choice)
    elif action in (Order.GRAPPLE_HAZARD, Order.TRACTOR_HAZARD):
        objects.seize_hazard(battle, ship, action, choice)
    elif order == Order.TARGET_HAZARD:
        attacks.fire_at_hazard(battle, ship, action, battle.hazards[choice])
    else:
        first = opposing(battle.ships[ship].side) * MINES_A_SIDE
        attacks.fire_at_mine(battle, ship, action, battle.mines[first + choice])


@rule
def _choose_leg(battle: Battle, ship: int, order: int, choice: int) -> None:
    if order == Order.PASS:
        movement.end_move(battle)
    elif order in (Order.STEP, Order.RUN):
        movement.set_heading(battle, Leg.STEP if order == Order.STEP else Leg.RUN, choice)
    elif order == Order.OPEN:
        movement.set_course(battle, order, nearest_enemy(battle, ship))
    else:
        targets.ask_for_target(battle, ship, order)


@rule
def _choose_square(battle: Battle, ship: int, decision: int, craft: int, direction: int) -> None:
    if decision == Decision.CHAFF:
        support.deploy_chaff(battle, ship, direction)
    elif decision == Decision.BERTH:
        support.launch_craft(battle, ship, craft, direction)
    else:
        x, y = support.own_square(battle, ship, direction)
        hazards.lay_mine(battle, ship, x, y)


@rule
def _take_opportunity(battle: Battle, ship: int, other: int, order: int) -> None:
    if order == Order.PASS:
        return
    battle.ships[ship].took_opportunity = True
    if order == Order.POINT_DEFENSE:
        opportunity.fire_point_defense(battle, ship, other)
    else:
        ask(battle, Decision.MEMBER, ship, Station.GUNNER, other, order)


@rule
def _choose_member(
    battle: Battle, ship: int, other: int, action: int, order: int, member: int
) -> None:
    if order == Order.TARGET_DECOY and action < Order.AID:
        attacks.fire_at_decoy(battle, ship, action, other)
    elif action < Order.AID:
        attacks.fire_at_ship(battle, ship, action, other, member)
    elif action == Order.RAM:
        ramming.ram_craft(battle, ship, other, member)
    elif holds.can_still_seize(battle, ship, other, action):
        if order == Order.TARGET_DECOY:
            objects.seize_decoy(battle, ship, other)
        else:
            holds.seize(battle, ship, other, member, action)
