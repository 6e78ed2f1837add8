"""Offering an order, if it is possible and has something to be aimed at."""

from starfray.core.compiler import rule
from starfray.core.orders import offer
from starfray.drifters.rules.turn.targets import has_detail, has_target
from starfray.drifters.state import Battle


@rule
def offer_if(battle: Battle, order: int, possible: bool) -> None:
    if possible:
        offer(battle, order)


@rule
def offer_aimed(battle: Battle, slot: int, order: int, possible: bool = True) -> None:
    if possible and has_target(battle, slot, order):
        offer(battle, order)


@rule
def offer_detailed(battle: Battle, slot: int, order: int, possible: bool = True) -> None:
    if possible and has_detail(battle, slot, order):
        offer(battle, order)
