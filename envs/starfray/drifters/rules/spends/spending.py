"""Spending a check's symbols: first the roller's side, then its enemy.

Spends are only noted here. The rule that rolled the check reads them in its `conclude`.
"""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.packing import has, put
from starfray.core.sides import flagship, opposing
from starfray.drifters.actions import Order
from starfray.drifters.rules.combat.weapons import weapon_fired
from starfray.drifters.rules.crew import STATION_AT
from starfray.drifters.rules.spends.uses import is_a_gamble, is_of_use
from starfray.drifters.rules.systems import confide, tell
from starfray.drifters.state import Battle
from starfray.drifters.vocabulary import Spending, Station
from starfray.drifters.vocabulary.agenda import Decision, Step
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import (
    COST,
    CRIT,
    EFFECT_OF,
    FIRST_SPEND,
    ON_PASS,
    SPEND_COUNT,
    Effect,
    Spend,
)
from starfray.jit.machine import copy_record, reset


@rule
def open_spends(battle: Battle, roll: int, slot: int, target: int = NOBODY) -> None:
    """Put the check that has just been thrown up for spending, and then conclude it."""
    check = battle.check
    reset(check)
    copy_record(check.result, battle.result)
    check.roll, check.ship, check.target = roll, slot, target
    for banes in (False, True):
        if _symbols(battle, banes) + _wild(battle, banes) > 0:
            _call_for(battle, banes)
    then(battle, Step.CONCLUDE, slot, target)


@rule
def _call_for(battle: Battle, banes: bool) -> None:
    """Nobody is asked about the Banes of a ship that they cannot see."""
    check = battle.check
    if battle.rules.spends == Spending.AUTOMATIC or (banes and battle.ships[check.ship].hidden):
        then(battle, Step.SPEND, check.ship, NOBODY, banes)
    elif banes:
        ask(battle, Decision.BANES, foe_of(battle, check.ship, check.target), Station.COMMAND)
    else:
        post = battle.volley.post if check.roll == Roll.ATTACK else battle.order.post
        station = Station.BOARDERS if battle.turn.personal else Station.COMMAND
        ask(battle, Decision.BOONS, check.ship, station if post == NOBODY else STATION_AT[post])


@rule
def foe_of(battle: Battle, slot: int, involved: int) -> int:
    """The enemy that makes a game master's choice against this ship."""
    side = opposing(battle.ships[slot].side)
    if (
        involved != NOBODY
        and battle.ships[involved].side == side
        and battle.ships[involved].in_play
    ):
        return involved
    return flagship(battle, side)


@rule
def _symbols(battle: Battle, banes: bool) -> int:
    return battle.check.result.banes if banes else battle.check.result.boons


@rule
def _wild(battle: Battle, banes: bool) -> int:
    """Breakthroughs or Calamities, each of which buys any one spend."""
    return battle.check.result.calamities if banes else battle.check.result.breakthroughs


@rule
def spends_of(roll: int) -> range:
    return range(FIRST_SPEND[roll], FIRST_SPEND[roll] + SPEND_COUNT[roll])


@rule
def cost_of(battle: Battle, spend: int) -> int:
    if COST[spend] != CRIT:
        return COST[spend]
    return weapon_fired(battle).crit


@rule
def _is_on_offer(battle: Battle, spend: int, banes: bool) -> bool:
    check = battle.check
    if (EFFECT_OF[spend] >= Effect.HEAT) != banes or (ON_PASS[spend] and not passed(battle)):
        return False
    if _wild(battle, banes) == 0 and cost_of(battle, spend) > _symbols(battle, banes):
        return False
    return (not has(check.bought, spend) or spend == Spend.EXTRA_HIT) and is_of_use(battle, spend)


@rule
def offer_spends(battle: Battle, banes: bool) -> None:
    offer(battle, Order.PASS)
    for spend in spends_of(battle.check.roll):
        if _is_on_offer(battle, spend, banes):
            offer(battle, Order.SPEND + EFFECT_OF[spend])


@rule
def _buy(battle: Battle, spend: int, banes: bool) -> None:
    check, result = battle.check, battle.check.result
    cost = cost_of(battle, spend)
    wild_first = EFFECT_OF[spend] == Effect.CRITICAL_HIT and _wild(battle, banes) > 0
    by_wild = wild_first or cost > _symbols(battle, banes)
    if banes:
        result.calamities -= by_wild
        result.banes -= 0 if by_wild else cost
    else:
        result.breakthroughs -= by_wild
        result.boons -= 0 if by_wild else cost
    put(check.bought, spend, True)
    if spend == Spend.SECOND_HAZARD:
        confide(battle, Event.SPENDS, check.ship, spend)
    else:
        tell(battle, Event.SPENDS, check.ship, NOBODY, spend)
    check.extra_hits += spend == Spend.EXTRA_HIT


@rule
def spend_on(battle: Battle, effect: int) -> None:
    banes = effect >= Effect.HEAT
    for spend in spends_of(battle.check.roll):
        if EFFECT_OF[spend] == effect:
            _buy(battle, spend, banes)
    if _symbols(battle, banes) + _wild(battle, banes) > 0:
        _call_for(battle, banes)


@rule
def default_spend(battle: Battle, banes: bool) -> int:
    """A Critical Hit, or else the dearest spend. Neither a turn nor a gamble is a default."""
    best, dearest = NOBODY, 0
    for spend in spends_of(battle.check.roll):
        turns = spend in (Spend.TURN_PORT, Spend.TURN_STARBOARD)
        if not turns and _is_on_offer(battle, spend, banes) and not is_a_gamble(battle, spend):
            if EFFECT_OF[spend] == Effect.CRITICAL_HIT:
                return spend
            if COST[spend] > dearest:
                best, dearest = spend, COST[spend]
    return best


@rule
def spend_by_default(battle: Battle, banes: bool) -> None:
    spend = default_spend(battle, banes)
    while spend != NOBODY:
        _buy(battle, spend, banes)
        spend = default_spend(battle, banes)


@rule
def bought(battle: Battle, spend: int) -> bool:
    return has(battle.check.bought, spend)


@rule
def passed(battle: Battle) -> bool:
    return battle.check.result.successes >= 1
