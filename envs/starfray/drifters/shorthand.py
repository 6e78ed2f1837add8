"""What a Void Drifters position's `range` and `to_act` stand for."""

from __future__ import annotations

from starfray.core.agenda import then
from starfray.core.names import NOBODY
from starfray.core.sides import all_slots
from starfray.drifters.rules.systems import is_flying
from starfray.drifters.rules.turn.initiative import begin_turn
from starfray.drifters.state import Battle
from starfray.drifters.vocabulary.agenda import Step
from starfray.guide import Shorthand


def give_turn(battle: Battle, slot: int) -> None:
    """Its side has the first Initiative slot, and the sides then take slots by turns."""
    side, ships = battle.ships[slot].side, battle.ships
    flying = [ships[other] for other in all_slots(battle) if is_flying(ships[other])]
    sides = [ship.side for ship in flying]
    turns = sorted((sides[:n].count(own), own != side, own) for n, own in enumerate(sides))
    for ship in flying:
        ship.has_slot = ship.waiting = True
    for number, (*_, own) in enumerate(turns):
        battle.slots[number].side = own
    battle.slot_count, battle.next_slot = len(turns), 1
    if battle.wins_ties == NOBODY:
        battle.wins_ties = side
    if is_flying(ships[slot]):
        begin_turn(battle, slot)
    then(battle, Step.NEXT_SLOT)
    then(battle, Step.ROUND)


SHORTHAND = Shorthand(range_keys=("terms", "starting_range"), give_turn=give_turn)
