"""What a Trek position's `range` and `to_act` stand for."""

from __future__ import annotations

from starfray.core.agenda import ask, then
from starfray.core.names import Side
from starfray.guide import Shorthand
from starfray.trek.state import Battle
from starfray.trek.vocabulary import Decision, Station, Step


def give_turn(battle: Battle, slot: int) -> None:
    """The ship keeps its `auxiliary` and `attempted`. Any `initiative` that is given holds."""
    ships, count = battle.ships, battle.first_slot[Side.NEUTRAL]
    if not any(ship.initiative for ship in ships):
        for other in range(count):
            ships[other].initiative = (other - slot) % count
    ask(battle, Decision.TURN, slot, Station.CAPTAIN)
    for other in sorted(range(count), key=lambda other: ships[other].initiative):
        if ships[other].initiative > ships[slot].initiative:
            then(battle, Step.BEGIN_TURN, other)
    then(battle, Step.ROUND)


SHORTHAND = Shorthand(
    range_keys=("starting_range",), under_way={"starting_range": "phaser"}, give_turn=give_turn
)
