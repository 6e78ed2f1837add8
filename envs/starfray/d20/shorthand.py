"""What a d20 position's `range` and `to_act` stand for."""

from __future__ import annotations

from starfray.core.agenda import then
from starfray.core.names import Side
from starfray.core.sides import all_slots, fill, side_slots
from starfray.d20.state import Battle
from starfray.d20.vocabulary import (
    Step,
)
from starfray.errors import StarfrayError
from starfray.guide import Shorthand


def keep_range(battle: Battle) -> None:
    """The opening adds a square where that centres the lines. Blue gives it back."""
    red, blue = (
        [battle.ships[slot] for slot in side_slots(battle, side) if battle.ships[slot].in_play]
        for side in (Side.RED, Side.BLUE)
    )
    gap = min(ship.x for ship in blue) - max(ship.x + ship.space - 1 for ship in red)
    if gap < battle.starting_range:
        raise StarfrayError(f"position.range: this width leaves room for {gap} at most.")
    for ship in blue:
        ship.x -= gap - battle.starting_range


def give_turn(battle: Battle, slot: int) -> None:
    """The others follow by their `initiative`, highest first."""
    ships = battle.ships
    flying = [other for other in all_slots(battle) if ships[other].in_play]
    flying.sort(key=lambda other: (other != slot, -ships[other].initiative))
    fill(battle.order)
    battle.order[: len(flying)] = flying
    then(battle, Step.NEXT_TURN)


SHORTHAND = Shorthand(
    range_keys=("starting_range",),
    ship_under_way={"flat_footed": False},
    keep_range=keep_range,
    give_turn=give_turn,
)
