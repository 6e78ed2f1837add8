"""The order of initiative, and the ways in which ships change their place in it."""

from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.d20.state import SLOTS, Battle
from starfray.d20.vocabulary import Event, Roll


@rule
def place_of(battle: Battle, slot: int) -> int:
    """A ship's place in the order or, if it has none, the place after the last."""
    place = 0
    while battle.order[place] != slot and battle.order[place] != NOBODY:
        place += 1
    return place


@rule
def is_unaware(battle: Battle, slot: int) -> bool:
    """Only those that act in a surprise round have rolled for initiative."""
    return battle.surprise_round and battle.order[place_of(battle, slot)] == NOBODY


@rule
def leave_order(battle: Battle, slot: int) -> None:
    for place in range(place_of(battle, slot), SLOTS):
        battle.order[place] = battle.order[place + 1]


@rule
def take_place(battle: Battle, slot: int, place: int) -> None:
    for later in range(place_of(battle, NOBODY), place, -1):
        battle.order[later] = battle.order[later - 1]
    battle.order[place] = slot


@rule
def roll_initiative(battle: Battle, slot: int) -> None:
    """A tie goes to the higher modifier, and then one die picks a place among the equals."""
    ship = battle.ships[slot]
    modifier = ship.design.initiative
    ship.initiative = roll(battle, Roll.INITIATIVE, slot, 1, 20, modifier)
    place = equals = 0
    for index in range(place_of(battle, NOBODY)):
        other = battle.ships[battle.order[index]]
        ahead = other.initiative - ship.initiative or other.design.initiative - modifier
        place += ahead > 0
        equals += ahead == 0
    if equals:
        place += equals + 1 - roll(battle, Roll.TIE, slot, 1, equals + 1)
    take_place(battle, slot, place)


@rule
def join_battle(battle: Battle, slot: int) -> None:
    """A late arrival acts this round only if its count has not gone by."""
    roll_initiative(battle, slot)
    ship = battle.ships[slot]
    ship.acted = False
    for place in range(place_of(battle, slot) + 1, place_of(battle, NOBODY)):
        ship.acted |= battle.ships[battle.order[place]].acted


@rule
def next_to_act(battle: Battle) -> int:
    for slot in battle.order:
        if slot == NOBODY or not battle.ships[slot].acted:
            return slot
    return NOBODY


@rule
def may_delay(battle: Battle, slot: int) -> bool:
    """Of two ships that both want to wait, the higher modifier has its way, or else the first."""
    waiting = next_to_act(battle)
    if waiting == NOBODY:
        return False
    other = battle.ships[waiting]
    return not other.delayed or battle.ships[slot].design.initiative > other.design.initiative


@rule
def move_beside(battle: Battle, slot: int, other: int, after: bool) -> None:
    leave_order(battle, slot)
    take_place(battle, slot, min(place_of(battle, other) + after, place_of(battle, NOBODY)))
    battle.ships[slot].initiative = battle.ships[other].initiative


@rule
def delay(battle: Battle, slot: int) -> None:
    other, ship = next_to_act(battle), battle.ships[slot]
    emit(battle, Event.DELAYS, slot, other)
    move_beside(battle, slot, other, True)
    ship.acted, ship.delayed = False, True
