"""How a d20 battle ends."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.outcomes import NARROW_WIN, finish, finish_if_beaten, finish_on_points, is_over
from starfray.core.sides import side_slots
from starfray.d20.crew import in_fight
from starfray.d20.state import Battle
from starfray.d20.vocabulary import Ending, Goal


@rule
def hit_points_left(battle: Battle, side: int) -> int:
    """Of the side's ships that are in the fight, and of the craft aboard them."""
    total = 0
    for slot in side_slots(battle, side):
        ship = battle.ships[slot]
        if in_fight(ship):
            total += ship.craft * ship.design.craft_hit_dice * battle.rules.hit_points_per_die
            for member in range(ship.members):
                total += max(ship.hit_points[member], 0)
    return total


@rule
def strength(battle: Battle, side: int) -> float:
    return min(hit_points_left(battle, side) / max(battle.starting_strength[side], 1), 1.0)


@rule
def fights_on(battle: Battle, side: int) -> bool:
    for slot in side_slots(battle, side):
        if in_fight(battle.ships[slot]):
            return True
    return False


@rule
def has_ended(battle: Battle) -> bool:
    """End the battle if it has been decided."""
    if battle.goal == Goal.CONVOY:
        convoy = battle.ships[0]
        if not in_fight(convoy):
            finish(battle, Side.BLUE, Ending.CONVOY_LOST)
        elif convoy.x + convoy.space == battle.width:
            finish(battle, Side.RED, Ending.CONVOY_THROUGH)
    red, blue = fights_on(battle, Side.RED), fights_on(battle, Side.BLUE)
    cause = Ending.SHOT_DOWN if battle.last_loss == NOBODY else battle.last_loss
    finish_if_beaten(battle, red, blue, cause, cause == Ending.WITHDREW)
    return is_over(battle)


@rule
def run_out_of_time(battle: Battle) -> None:
    if battle.goal == Goal.CONVOY:
        finish(battle, Side.BLUE, Ending.ROUND_LIMIT, NARROW_WIN)
    else:
        finish_on_points(battle)
