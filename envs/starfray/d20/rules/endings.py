"""How a d20 battle ends."""

from starfray.core import objectives
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY, Side
from starfray.core.outcomes import (
    NARROW_WIN,
    blame,
    finish,
    finish_if_beaten,
    is_over,
    leader,
)
from starfray.core.sides import fill, side_slots
from starfray.core.state import Standing
from starfray.d20.rules.crew import in_fight
from starfray.d20.state import BREAKING_OFF, Battle
from starfray.d20.vocabulary import Ending, Event, Goal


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
def standing(battle: Battle, slot: int) -> int:
    ship = battle.ships[slot]
    if not in_fight(ship):
        return Standing.LOST
    return Standing.DISABLED if ship.hit_points[0] <= 0 else Standing.FIGHTING


@rule
def has_ended(battle: Battle) -> bool:
    """End the battle if it has been decided. If it goes on, no one is left to blame."""
    red, blue = fights_on(battle, Side.RED), fights_on(battle, Side.BLUE)
    if not (red or blue) and battle.culprit != NOBODY:
        emit(battle, Event.BLAMED, NOBODY, NOBODY, battle.culprit)
    elif battle.goal == Goal.CONVOY:
        convoy = battle.ships[0]
        if not in_fight(convoy):
            finish(battle, Side.BLUE, Ending.CONVOY_LOST)
        elif convoy.x + convoy.space == battle.width:
            finish(battle, Side.RED, Ending.CONVOY_THROUGH)
    if (red or blue) and objectives.has_objectives(battle):
        objectives.judge(battle, battle.culprit, Ending.OBJECTIVE_MET, Ending.OBJECTIVE_FAILED)
    cause = Ending.SHOT_DOWN if battle.last_loss == NOBODY else battle.last_loss
    finish_if_beaten(battle, red, blue, cause, cause == Ending.WITHDREW)
    if not is_over(battle):
        blame(battle, NOBODY)
    return is_over(battle)


@rule
def press_attack(battle: Battle, slot: int) -> None:
    """The ship fires on an enemy, rams one or lays a mine."""
    battle.attacked[battle.ships[slot].side] = True


@rule
def breaks_off(battle: Battle) -> bool:
    """At the end of a round, a side forfeits if it has attacked in far fewer than its enemy.

    Otherwise running, or total defense and repairs, could keep a beaten ship alive for ever.
    """
    if battle.goal == Goal.FIGHT and not objectives.has_objectives(battle):
        battle.pressure += battle.attacked[Side.RED] - battle.attacked[Side.BLUE]
    fill(battle.attacked, False)
    if abs(battle.pressure) >= BREAKING_OFF:
        finish(battle, Side.RED if battle.pressure > 0 else Side.BLUE, Ending.BROKE_OFF)
    return is_over(battle)


@rule
def _less_battered(battle: Battle) -> int:
    """Repairs often leave both sides whole. Then the share of damage that each took decides."""
    red = battle.damage_taken[Side.RED] / max(battle.starting_strength[Side.RED], 1)
    blue = battle.damage_taken[Side.BLUE] / max(battle.starting_strength[Side.BLUE], 1)
    return NOBODY if red == blue else Side.RED if red < blue else Side.BLUE


@rule
def run_out_of_time(battle: Battle) -> None:
    objectives.judge_at_limit(battle, Ending.OBJECTIVE_MET, Ending.OBJECTIVE_FAILED)
    winner = Side.BLUE if battle.goal == Goal.CONVOY else leader(battle)
    if winner == NOBODY:
        winner = _less_battered(battle)
    finish(battle, winner, Ending.ROUND_LIMIT, NARROW_WIN)
