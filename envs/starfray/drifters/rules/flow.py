"""Which rule answers each step, decision and order."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.sides import ally, enemy
from starfray.drifters.actions import ORDER_OF, Order
from starfray.drifters.rules import chases, craft, endings, lines, rounds
from starfray.drifters.rules.boarding.deck import claim_prizes
from starfray.drifters.rules.combat import hits, interception, tracking
from starfray.drifters.rules.combat.damage import take_out
from starfray.drifters.rules.spends import spending
from starfray.drifters.rules.spends.uses import HAZARDS
from starfray.drifters.rules.stations import engineering, firing_modes, gunnery, helm, support
from starfray.drifters.rules.systems import has_system
from starfray.drifters.rules.turn import (
    calls,
    declaring,
    initiative,
    offers,
    personal_offers,
    resolving,
)
from starfray.drifters.state import Battle
from starfray.drifters.vocabulary import SYSTEMS, Ending, Spread, Station, System
from starfray.drifters.vocabulary.agenda import Decision, Step


@rule
def perform(battle: Battle) -> None:
    step, slot, amount = battle.task.step, battle.task.ship, battle.task.amount
    if step == Step.NEXT_POST:
        calls.call_next_post(battle, slot, amount)
    elif step == Step.NEXT_ORDER:
        if not resolving.take_next_order(battle, slot):
            initiative.end_turn(battle, slot)
    elif step == Step.DECLARED:
        if battle.turn.personal:
            resolving.carry_out_at_once(battle, slot)
        else:
            declaring.note_order(battle, slot, amount)
    elif step == Step.CONCLUDE:
        resolving.conclude(battle, slot, battle.task.other)
    elif step == Step.SPEND:
        spending.spend_by_default(battle, amount != 0)
    elif step == Step.SHOT:
        gunnery.roll_shot(battle)
    elif step == Step.LAND:
        hits.land_hits(battle)
    elif step == Step.NEXT_SLOT:
        initiative.fill_next_slot(battle)
    elif step == Step.ROUND:
        rounds.next_round(battle)
    elif step == Step.END_ROUND:
        rounds.end_round(battle)
    elif step == Step.COOL:
        rounds.cool(battle)
    elif step == Step.UPKEEP:
        rounds.upkeep(battle)
    elif step == Step.TRACK:
        tracking.track(battle, slot, amount)
    elif step == Step.STRAY_FIRE:
        lines.take_stray_fire(battle, slot)
    elif step == Step.EXTRA_MOVE:
        resolving.make_extra_move(battle, slot)
    elif step == Step.REACT:
        firing_modes.react(battle, slot, amount, battle.task.other)
    elif step == Step.GET_AWAY:
        chases.get_away(battle, slot)
    elif step == Step.DEPART:
        chases.depart(battle, slot)
    elif step == Step.OPEN:
        rounds.open_battle(battle)
    if battle.boarding_begun and (battle.turn.personal or battle.turn.ship == NOBODY):
        claim_prizes(battle)  # not while a ship declares or resolves its turn
    endings.judge_losses(battle)


@rule
def offer_orders(battle: Battle) -> None:
    decision, slot, other = battle.task.decision, battle.task.ship, battle.task.other
    if decision == Decision.ORDER:
        if battle.turn.personal:
            personal_offers.offer_personal_orders(battle, slot)
        else:
            offers.offer_orders_at_post(battle, slot)
    elif decision == Decision.TARGET:
        declaring.offer_targets(battle, slot)
    elif decision == Decision.DETAIL:
        declaring.offer_details(battle, slot)
    elif decision in (Decision.BOONS, Decision.BANES):
        spending.offer_spends(battle, decision == Decision.BANES)
    elif decision == Decision.DONOR:
        declaring.offer_donors(battle)
    elif decision == Decision.ASSIST:
        offer(battle, Order.UNASSISTED)
        offer(battle, Order.ASSISTED)
    elif decision == Decision.SHUT_DOWN:
        calls.offer_shutdowns(battle, slot)
    elif decision == Decision.HANGAR:
        offers.offer_hangar_orders(battle, slot)
    elif decision == Decision.NEXT_SHIP:
        initiative.offer_ships(battle, slot)
    elif decision == Decision.NEXT_ACTOR:
        initiative.offer_actors(battle, slot)
    else:
        _offer_answers(battle, decision, slot, other)


@rule
def _offer_answers(battle: Battle, decision: int, slot: int, other: int) -> None:
    """The decisions that come up while something resolves."""
    if decision == Decision.INTERCEPT:
        interception.offer_interception(battle, slot)
    elif decision in (Decision.CHAFF_HIT, Decision.STOP_HIT):
        interception.offer_hits(battle)
    elif decision == Decision.MEND:
        engineering.offer_mends(battle, slot, battle.task.detail)
    elif decision == Decision.RESTORE:
        engineering.offer_restorations(battle)
    elif decision == Decision.PINPOINT:
        for system in range(SYSTEMS if gunnery.needs_pinpoint(battle) else 0):
            if has_system(battle.ships[other], system):
                offer(battle, Order.SYSTEM + system)
    elif decision == Decision.EXTRA_MOVE:
        offers.offer_extra_move(battle, slot)
    elif decision in (Decision.SHIFT, Decision.OFFSET):
        offer(battle, Order.CLOSER)
        offer(battle, Order.FARTHER)
        if decision == Decision.OFFSET:
            offer(battle, Order.PASS)
    elif decision == Decision.SLEW:
        offer(battle, Order.SLEW_PORT)
        offer(battle, Order.SLEW_STARBOARD)
    elif decision == Decision.SECOND_HAZARD:
        for hazard in range(HAZARDS):
            if hazard != battle.task.amount and battle.ships[slot].hazards[hazard] != Spread.NONE:
                offer(battle, Order.HAZARD + hazard)
    elif decision == Decision.SECOND_CRAFT:
        craft.offer_second_craft(battle, slot, other)
    elif decision == Decision.REACTION:
        firing_modes.offer_reactions(battle, slot, other)
    elif decision == Decision.REACTION_MODE:
        firing_modes.offer_reaction_modes(battle, slot, battle.task.amount)
    elif decision == Decision.STRAY_FIRE:
        lines.offer_stray_fire(battle, slot)
    elif decision == Decision.PURSUIT:
        chases.offer_pursuit(battle, slot, other)
    elif decision == Decision.KNOCK_OUT:
        lines.offer_knock_outs(battle, battle.task.amount)


@rule
def ship_named(battle: Battle, slot: int, action: int) -> int:
    if action >= Order.THIS_SHIP:
        return slot
    if action >= Order.CHOOSE:
        return ally(battle, slot, action - Order.CHOOSE)
    return enemy(battle, slot, action - Order.AGAINST)


@rule
def obey(battle: Battle, action: int) -> None:
    decision, slot = battle.task.decision, battle.task.ship
    order = ORDER_OF[action]
    choice = action - order
    if order == Order.PASS:
        return
    if order in (Order.ABANDON, Order.SURRENDER):
        take_out(battle, slot, Ending.ABANDONED if order == Order.ABANDON else Ending.SURRENDERED)
    elif decision in (Decision.ORDER, Decision.HANGAR):
        declaring.begin_order(battle, slot, order, choice)
    elif decision == Decision.TARGET:
        battle.order.target = ship_named(battle, slot, action)
    elif decision == Decision.DETAIL:
        declaring.name_detail(battle.order, action)
    elif order == Order.SPEND:
        spending.spend_on(battle, choice)
    elif decision == Decision.DONOR:
        battle.order.donor = choice
    elif decision == Decision.ASSIST:
        battle.turn.assisted[battle.order.post] = bool(order == Order.ASSISTED)
    elif decision == Decision.SHUT_DOWN:
        calls.shut_down(battle, slot, choice)
    elif decision == Decision.NEXT_SHIP:
        initiative.choose_ship(battle, ship_named(battle, slot, action))
    elif order == Order.THIS_SHIP:
        initiative.begin_turn(battle, slot)
    elif order == Order.CREW:
        initiative.begin_personal_turn(battle, slot, choice)
    else:
        _answer(battle, order, choice)
    endings.judge_losses(battle)


@rule
def _answer(battle: Battle, order: int, choice: int) -> None:
    decision, slot, other = battle.task.decision, battle.task.ship, battle.task.other
    amount = battle.task.amount
    if order == Order.USE_CHAFF:
        ask(battle, Decision.CHAFF_HIT, slot, Station.GUNNERY)
    elif decision == Decision.CHAFF_HIT:
        interception.use_chaff(battle, slot, choice)
    elif decision == Decision.STOP_HIT:
        interception.stop_hit(battle.volley, choice)
    elif decision == Decision.MEND:
        engineering.mend(battle, slot, choice)
        engineering.mend_more(battle, slot, battle.task.detail, amount - 1)
    elif decision == Decision.RESTORE:
        engineering.restore(battle, slot, engineering.critical_named(order))
    elif decision == Decision.INTERCEPT:
        interception.point_defend(
            battle, slot, NOBODY if order == Order.USE_SUITE else choice - System.MOUNT_0
        )
    elif decision == Decision.PINPOINT:
        battle.volley.pinpoint = choice
    elif decision == Decision.EXTRA_MOVE:
        resolving.begin_extra_move(battle, slot, order, choice + 1)
    elif decision == Decision.SHIFT:
        helm.slide(battle, other, order == Order.CLOSER)
    elif decision == Decision.OFFSET:
        support.offset_exit(battle, slot, order == Order.CLOSER)
    elif decision == Decision.SLEW:
        helm.turn_by(battle, other, 1 if order == Order.SLEW_STARBOARD else -1)
    elif decision == Decision.SECOND_HAZARD:
        engineering.stop_hazard(battle, slot, choice)
    elif decision == Decision.SECOND_CRAFT:
        craft.release(battle, slot, ally(battle, slot, choice))
    elif decision == Decision.REACTION:
        firing_modes.ready_reaction(battle, slot, choice - System.MOUNT_0, other)
    elif decision == Decision.REACTION_MODE:
        firing_modes.set_mode(battle.turn, order)
        ask(battle, Decision.REACTION_MODE, slot, Station.GUNNERY, other, amount)
    elif decision == Decision.STRAY_FIRE:
        then(battle, Step.STRAY_FIRE, enemy(battle, slot, choice))
    elif decision == Decision.PURSUIT:
        chases.pursue(battle, slot, other)
    elif decision == Decision.KNOCK_OUT:
        lines.knock_out(battle, slot, amount, choice)
