"""What a D6 position's `range` and `to_act` stand for."""

from __future__ import annotations

from starfray.core.agenda import then
from starfray.core.sides import all_slots, fill
from starfray.d6.rules.terrain import MARGIN
from starfray.d6.state import Battle
from starfray.d6.vocabulary import (
    Step,
)
from starfray.errors import StarfrayError
from starfray.guide import Shorthand


def keep_range(battle: Battle) -> None:
    most = battle.width - 2 * MARGIN
    if battle.separation > most:
        raise StarfrayError(f"position.range: this width leaves room for {most:g} at most.")


def give_turn(battle: Battle, slot: int) -> None:
    """Its side has the initiative, and it is that side's first to act."""
    side = battle.ships[slot].side
    flying = [other for other in all_slots(battle) if battle.ships[other].in_play]
    flying.sort(key=lambda other: (other != slot, battle.ships[other].side != side))
    fill(battle.order)
    battle.order[: len(flying)], battle.pass_number = flying, 1
    then(battle, Step.NEXT)


SHORTHAND = Shorthand(
    range_keys=("separation",),
    under_way={"asteroid_fields": 0},
    keep_range=keep_range,
    give_turn=give_turn,
)
