"""The directive AI, whose Active Channels go only where the crew sends them."""

from starfray.core.compiler import rule
from starfray.core.packing import has
from starfray.drifters.state import Battle, Modifiers, Ship
from starfray.drifters.vocabulary import Package

PACKAGES = len(Package)


@rule
def free_channels(ship: Ship, package: int) -> int:
    """A skill stands for its package."""
    if package >= PACKAGES or not has(ship.design.ai_packages, package):
        return 0
    return ship.design.ai_channels - ship.this_round.channels_used


@rule
def can_promise(battle: Battle, ship: Ship, package: int) -> bool:
    """Whether a channel is left over from the orders that have been declared."""
    spare = free_channels(ship, package)
    for post in range(len(battle.turn.assisted) if spare > 0 else 0):
        spare -= battle.turn.assisted[post]
    return spare > 0


@rule
def call_on_ai(battle: Battle, slot: int, post: int) -> None:
    """The check in hand takes the channel that was promised to this post's order."""
    turn = battle.turn
    if turn.ship == slot and turn.assisted[post]:
        battle.modifiers.assisted, turn.assisted[post] = True, False


@rule
def assists(ship: Ship, check: Modifiers) -> bool:
    """Use a channel, if the check was promised one or one is being kept for its package."""
    used = ship.this_round
    kept = ship.ai_reserved_for == check.skill and not used.reserve_used
    if not (check.assisted or kept) or free_channels(ship, check.skill) <= 0:
        return False
    used.channels_used += 1
    used.reserve_used = used.reserve_used or not check.assisted
    return True
