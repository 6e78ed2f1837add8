"""What positions of the first revision lack."""

from starfray.core.names import NOBODY
from starfray.core.sides import all_slots
from starfray.drifters.actions import DETAIL, Order
from starfray.drifters.state import Battle, Declared, Ship
from starfray.drifters.vocabulary import GRID, System

FIRST_BAY = System.MOUNT_5 + 1  # as it numbered the systems, with six mounts


def upgrade(battle: Battle, revision: int) -> None:
    """Its orders named a system by `choice`, and its boosts named no point defense."""
    if battle.turn.ship != NOBODY:
        for declared in (battle.order, *battle.orders[: battle.turn.order_count]):
            _name_its_system(battle.ships[battle.turn.ship], declared)
    for slot in all_slots(battle):
        stance = battle.ships[slot].stance
        if stance.boosted_point_defense and stance.boosted_defense == NOBODY:
            stance.boosted_defense = _first_point_defense(battle.ships[slot])


def _name_its_system(ship: Ship, declared: Declared) -> None:
    if DETAIL[declared.order] != Order.SYSTEM or declared.system != NOBODY:
        return
    if declared.choice >= FIRST_BAY:
        declared.system = min(System.BAY_0 + declared.choice - FIRST_BAY, GRID)
    elif declared.order == Order.BOOST_POINT_DEFENSE and declared.choice != NOBODY:
        declared.system = _first_point_defense(ship)
    else:
        declared.system = declared.choice


def _first_point_defense(ship: Ship) -> int:
    mounts = enumerate(ship.design.mounts, System.MOUNT_0)
    return next((system for system, weapon in mounts if weapon.point_defense), GRID)
