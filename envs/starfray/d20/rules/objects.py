"""Hazards that drift, and seizing what has no pilot: a hazard or a decoy drone."""

from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.outcomes import blame
from starfray.core.sides import all_slots
from starfray.d20.actions import Order
from starfray.d20.rules.attacks import lands
from starfray.d20.rules.cloaks import give_away
from starfray.d20.rules.crew import check, exert
from starfray.d20.rules.damage import drop_broken_holds
from starfray.d20.rules.defense import haze
from starfray.d20.rules.grid import distance, on_board, sign
from starfray.d20.rules.hazards import meet_ships, pull_hazard, trip_mines
from starfray.d20.rules.holds import aid_seizure, grapple_modifier, holds_ready, pull_in
from starfray.d20.rules.weapons import gunnery
from starfray.d20.state import Battle
from starfray.d20.vocabulary import Event, Hold, Roll
from starfray.d20.vocabulary.equipment import GRAPPLER_DC, OBJECT_DEFENSE, Obstacle

DECOY_GRAPPLE = 4


@rule
def _holder_of(battle: Battle, index: int) -> int:
    for slot in all_slots(battle):
        if battle.ships[slot].held_hazard == index:
            return slot
    return NOBODY


@rule
def _part_way(whole: int, step: int, steps: int) -> int:
    """The nearest whole square, rounded alike in either direction."""
    return sign(whole) * ((abs(whole) * step + steps // 2) // steps)


@rule
def _drift(battle: Battle, index: int) -> None:
    """A square at a time, with any ship that has latched on. A tractor beam holds it still."""
    hazard, holder = battle.hazards[index], _holder_of(battle, index)
    if holder != NOBODY and battle.ships[holder].hold == Hold.TRACTOR_BEAM:
        return
    start_x, start_y, steps = hazard.x, hazard.y, max(abs(hazard.drift_x), abs(hazard.drift_y))
    for step in range(1, steps + 1):
        x = start_x + _part_way(hazard.drift_x, step, steps)
        y = start_y + _part_way(hazard.drift_y, step, steps)
        if not on_board(battle, x, y, hazard.space):
            hazard.hit_points = 0
            emit(battle, Event.DRIFTS_AWAY, NOBODY, NOBODY, hazard.kind)
            drop_broken_holds(battle)
            return
        from_x, from_y = hazard.x, hazard.y
        hazard.x, hazard.y = x, y
        if holder != NOBODY and battle.ships[holder].held_hazard == index:
            pull_in(battle, holder, hazard)
        meet_ships(battle, index, from_x, from_y)
        trip_mines(battle)
        if hazard.hit_points == 0:
            return
    emit(battle, Event.DRIFTS, NOBODY, NOBODY, hazard.kind, hazard.x, hazard.y)


@rule
def drift_hazards(battle: Battle) -> None:
    """Once every ship has had its turn."""
    for index in range(battle.hazard_count):
        hazard = battle.hazards[index]
        if hazard.hit_points > 0 and (hazard.drift_x != 0 or hazard.drift_y != 0):
            _drift(battle, index)


@rule
def can_seize(battle: Battle, slot: int, index: int) -> bool:
    """A cloud gives nothing to take hold of."""
    hazard = battle.hazards[index]
    solid = hazard.hit_points > 0 and hazard.kind != Obstacle.DEBRIS_CLOUD
    near = solid and distance(battle.ships[slot], hazard) <= 1
    return near and _holder_of(battle, index) == NOBODY


@rule
def offer_seizures(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if battle.hazard_count == 0 and ship.decoy == 0:
        return
    ready = holds_ready(battle, slot)
    if ready and ship.decoy:
        offer(battle, Order.RECOVER_DECOY)
    for index in range(battle.hazard_count if ready else 0):
        if can_seize(battle, slot, index):
            if ready >> Order.GRAPPLE & 1:
                offer(battle, Order.GRAPPLE_HAZARD)
            if ready >> Order.TRACTOR & 1:
                offer(battle, Order.TRACTOR_HAZARD)


@rule
def seize_hazard(battle: Battle, slot: int, action: int, index: int) -> None:
    """As for a ship, but nothing is provoked, and what is held is no danger to its holder."""
    ship, hazard = battle.ships[slot], battle.hazards[index]
    latching, defense = action == Order.GRAPPLE_HAZARD, OBJECT_DEFENSE[hazard.size]
    exert(ship)
    give_away(battle, slot)
    aid_seizure(battle, slot, Order.GRAPPLE if latching else Order.TRACTOR)
    aid = ship.turn.wing_bonus
    if latching and not check(battle, slot, Roll.PILOT, defense + GRAPPLER_DC[hazard.size], aid):
        emit(battle, Event.FAILS, slot)
        return
    if not (
        latching or lands(battle, slot, gunnery(ship) + aid, defense, haze(battle, ship, hazard))
    ):
        return
    ship.held_hazard, ship.hold = index, Hold.GRAPPLERS if latching else Hold.TRACTOR_BEAM
    emit(battle, Event.SEIZES_HAZARD, slot, NOBODY, hazard.kind, ship.hold)
    blame(battle, slot)
    if latching or ship.design.size < hazard.size:
        pull_in(battle, slot, hazard)
    else:
        pull_hazard(battle, index, ship)
    trip_mines(battle)


@rule
def seize_decoy(battle: Battle, slot: int, owner: int) -> None:
    """An opposed check recovers a ship's own drone, or captures an enemy's. A tie is the ship's."""
    ship, other = battle.ships[slot], battle.ships[owner]
    give_away(battle, slot)
    total = roll(battle, Roll.GRAPPLE, slot, 1, 20, grapple_modifier(ship) + ship.turn.wing_bonus)
    if total < roll(battle, Roll.DECOY, owner, 1, 20, DECOY_GRAPPLE):
        emit(battle, Event.FAILS, slot)
        return
    other.decoy = 0
    if owner == slot:
        ship.decoys = min(ship.decoys + 1, ship.design.decoys)
        emit(battle, Event.RECOVERS_DECOY, slot)
    else:
        emit(battle, Event.CAPTURES_DECOY, slot, owner)


@rule
def recover_decoy(battle: Battle, slot: int) -> None:
    exert(battle.ships[slot])
    aid_seizure(battle, slot, Order.GRAPPLE)
    seize_decoy(battle, slot, slot)
