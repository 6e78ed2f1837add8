"""Launching and recovering carried craft."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.packing import has
from starfray.core.sides import all_slots, ally_number, side_slots
from starfray.drifters.actions import Order
from starfray.drifters.rules.combat.damage import harm_hull, harm_system
from starfray.drifters.rules.dice import pilot_passes
from starfray.drifters.rules.space import band, is_contact
from starfray.drifters.rules.spends.spending import bought, open_spends, passed
from starfray.drifters.rules.spends.uses import is_bay_mate
from starfray.drifters.rules.systems import UNUSABLE, heat_tier, impairment, is_under_way, tell
from starfray.drifters.state import AVERAGE, HARD, Battle
from starfray.drifters.vocabulary import Band, Berth, Ending, Station, System
from starfray.drifters.vocabulary.agenda import Decision
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import Spend
from starfray.jit.machine import copy_record


@rule
def _bay_is_free(battle: Battle, slot: int, craft: int) -> bool:
    ship, carried = battle.ships[slot], battle.ships[craft]
    bay = carried.design.home_bay
    if carried.carrier != slot or not carried.in_play or ship.chase.against != NOBODY:
        return False
    claimed = battle.turn.bays_used[bay] != 0 and not battle.turn.resolving
    return not claimed and impairment(ship, System.BAY_0 + bay) < UNUSABLE


@rule
def can_launch(battle: Battle, slot: int, craft: int) -> bool:
    carried = battle.ships[craft]
    if (
        not carried.stowed
        or carried.ready_in > battle.round
        or not _bay_is_free(battle, slot, craft)
    ):
        return False
    return battle.ships[slot].fouled_in[carried.design.home_bay] != battle.round


@rule
def can_recover(battle: Battle, slot: int, craft: int) -> bool:
    carried = battle.ships[craft]
    free = carried.docked_with == NOBODY and carried.held_by == NOBODY and is_under_way(carried)
    if not (carried.waiting and free and is_contact(battle, slot, craft)):
        return False
    return _bay_is_free(battle, slot, craft) and band(battle, slot, craft) == Band.ENGAGED


@rule
def _is_maneuvering(battle: Battle, slot: int) -> bool:
    return battle.ships[slot].last_move == battle.round or battle.ships[slot].this_round.maneuvered


@rule
def _dock_check(battle: Battle, roll: int, slot: int, craft: int, difficulty: int) -> None:
    ship, bay = battle.ships[slot], System.BAY_0 + battle.ships[craft].design.home_bay
    pilot_passes(battle, roll, craft, difficulty + impairment(ship, bay), has(ship.rerouted, bay))
    open_spends(battle, roll, slot, craft)


@rule
def launch(battle: Battle, slot: int, craft: int) -> None:
    ship = battle.ships[slot]
    on_cradle = ship.design.bays[battle.ships[craft].design.home_bay] == Berth.CRADLE
    if heat_tier(ship) > 0 or (on_cradle and _is_maneuvering(battle, slot)):
        _dock_check(battle, Roll.LAUNCH, slot, craft, AVERAGE)
    else:
        release(battle, slot, craft)


@rule
def release(battle: Battle, slot: int, craft: int) -> None:
    """The craft takes its parent's place and facings, and rolls Initiative next round."""
    ship, carried = battle.ships[slot], battle.ships[craft]
    carried.stowed, carried.hidden = False, ship.hidden
    copy_record(carried.pose, ship.pose)
    for other in all_slots(battle):
        bearings = battle.ships[other].pose.bearings
        bearings[craft] = bearings[slot]
    tell(battle, Event.LAUNCHES, slot, craft)


@rule
def conclude_launch(battle: Battle, slot: int, craft: int) -> None:
    ship, bay = battle.ships[slot], battle.ships[craft].design.home_bay
    if bought(battle, Spend.FOULED_BAY):
        ship.fouled_in[bay] = battle.round + 1
        tell(battle, Event.FOULS, slot, NOBODY, System.BAY_0 + bay)
    mishap = bought(battle, Spend.BAD_RELEASE)
    if not passed(battle) or (mishap and ship.design.bays[bay] == Berth.CRADLE):
        return
    release(battle, slot, craft)
    harm_hull(battle, craft, int(mishap), Ending.COLLISION)
    if bought(battle, Spend.FLYING_START) and battle.ships[craft].in_play:
        ask(battle, Decision.SHIFT, craft, Station.HELM, craft)
    if bought(battle, Spend.SECOND_CRAFT):
        ask(battle, Decision.SECOND_CRAFT, slot, Station.COMMAND, craft)


@rule
def offer_second_craft(battle: Battle, slot: int, first: int) -> None:
    for other in side_slots(battle, battle.ships[slot].side):
        if is_bay_mate(battle, first, other):
            offer(battle, Order.CHOOSE + ally_number(battle, slot, other))


@rule
def recover(battle: Battle, slot: int, craft: int) -> None:
    troubled = battle.ships[slot].under_fire or battle.ships[craft].under_fire
    hard = troubled or _is_maneuvering(battle, slot)
    _dock_check(battle, Roll.RECOVER, slot, craft, HARD if hard else AVERAGE)


@rule
def conclude_recovery(battle: Battle, slot: int, craft: int) -> None:
    carried = battle.ships[craft]
    if bought(battle, Spend.MISSED_APPROACH):
        harm_system(battle, slot, System.BAY_0 + carried.design.home_bay, 1)
    elif passed(battle):
        carried.stowed, carried.waiting, carried.hidden = True, False, False
        carried.ready_in = battle.round + (1 if bought(battle, Spend.QUICK_TURNAROUND) else 2)
        tell(battle, Event.RECOVERS, slot, craft)
        harm_hull(battle, craft, int(bought(battle, Spend.HARD_DOCK)), Ending.COLLISION)
