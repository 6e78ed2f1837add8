"""How a battle ends: by the ships that leave play, or on points."""

from starfray.core import objectives
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY, Side
from starfray.core.outcomes import (
    NARROW_WIN,
    WIN,
    blame,
    finish,
    finish_if_beaten,
    finish_on_points,
    is_over,
)
from starfray.core.sides import count_in_play, opposing, side_slots
from starfray.core.state import Standing
from starfray.drifters.rules.space import band, nearest_enemy
from starfray.drifters.rules.systems import is_unseen, out_of_control
from starfray.drifters.state import Battle, Ship
from starfray.drifters.vocabulary import Band, Ending, Goal
from starfray.drifters.vocabulary.events import Event

POINTS_PER_STRENGTH = 8  # the Hull and System Points that 1 Battle Strength counts for
FORFEIT_SHARE = 5  # hanging back for one round in so many more than the enemy loses on points


@rule
def strength(battle: Battle, side: int) -> float:
    """The Hull and System Points left in the ships still in play, and any Battle Strength."""
    return strength_seen(battle, side, side)


@rule
def strength_seen(battle: Battle, side: int, viewer: int) -> float:
    """A ship that the viewer cannot see counts as whole."""
    left = POINTS_PER_STRENGTH * battle.lines[side].strength
    at_first = POINTS_PER_STRENGTH * battle.lines[side].starting_strength
    for slot in side_slots(battle, side):
        ship = battle.ships[slot]
        points = ship.design.hull_points + ship.design.system_points
        at_first += points
        if ship.in_play:
            seen = side == viewer or not is_unseen(battle, slot)
            left += points - seen * (ship.hull_damage + ship.system_damage)
    return left / max(at_first, 1)


@rule
def _is_firing(ship: Ship) -> bool:
    for mount in range(ship.design.mount_count):
        if ship.mounts[mount].fired or ship.mounts[mount].reloading > 0:
            return True
    return False


@rule
def note_pressure(battle: Battle, slot: int) -> None:
    """A ship hangs back if it ends its turn at Long range or more, neither firing nor closing."""
    ship = battle.ships[slot]
    if battle.pressed[ship.side] or not ship.in_play or ship.hidden:
        return
    pursuing = ship.chase.against != NOBODY and not ship.chase.running
    pinned = out_of_control(ship) or ship.held_by != NOBODY or ship.design.speed == 0
    if pursuing or pinned or battle.turn.bands_closed > 0 or _is_firing(ship):
        battle.pressed[ship.side] = True
    else:
        nearest = nearest_enemy(battle, slot)
        battle.pressed[ship.side] = nearest == NOBODY or band(battle, slot, nearest) < Band.LONG


@rule
def count_hanging_back(battle: Battle) -> None:
    """A side has hung back for the round if all its ships have."""
    for side in (Side.RED, Side.BLUE):
        if not battle.pressed[side]:
            battle.hung_back[side] = min(battle.hung_back[side] + 1, battle.round)
        battle.pressed[side] = False


@rule
def toward_forfeit(battle: Battle, side: int) -> float:
    """From 1 up, the side has hung back too much to win on points."""
    excess = battle.hung_back[side] - battle.hung_back[opposing(side)]
    return excess * FORFEIT_SHARE / battle.round_limit


@rule
def standing(battle: Battle, slot: int) -> int:
    if not battle.ships[slot].in_play:
        return Standing.LOST
    return Standing.DISABLED if out_of_control(battle.ships[slot]) else Standing.FIGHTING


@rule
def judge_at_the_limit(battle: Battle) -> None:
    objectives.judge_at_limit(battle, Ending.OBJECTIVE_MET, Ending.OBJECTIVE_FAILED)
    if is_over(battle):
        return
    if battle.terms.goal != Goal.FIGHT:
        finish(battle, Side.BLUE, Ending.ROUND_LIMIT, NARROW_WIN)
        return
    for side in (Side.RED, Side.BLUE):
        if toward_forfeit(battle, side) >= 1:
            emit(battle, Event.HUNG_BACK, NOBODY, NOBODY, battle.hung_back[side], side)
            finish(battle, opposing(side), Ending.ROUND_LIMIT, NARROW_WIN)
            return
    finish_on_points(battle)


@rule
def judge_losses(battle: Battle) -> None:
    """See whether the ships that have just left play settle the battle. Any blame then lapses."""
    ending, battle.last_loss = battle.last_loss, NOBODY
    if objectives.has_objectives(battle):
        objectives.judge(battle, battle.culprit, Ending.OBJECTIVE_MET, Ending.OBJECTIVE_FAILED)
    if ending != NOBODY:
        _judge(battle, ending)
    blame(battle, NOBODY)


@rule
def _judge(battle: Battle, ending: int) -> None:
    goal, own = battle.terms.goal, battle.ships[0]
    red, blue = count_in_play(battle, Side.RED), count_in_play(battle, Side.BLUE)
    if own.fate in (Ending.ESCAPED, Ending.LANDED):
        finish(battle, Side.RED, own.fate)
    elif red == blue == 0 and battle.culprit != NOBODY:
        emit(battle, Event.TO_BLAME, NOBODY, NOBODY, battle.culprit)
        finish_if_beaten(battle, red, blue, ending, False)
    elif goal in (Goal.ESCAPE, Goal.LANDING) and not own.in_play and blue > 0:
        finish(battle, Side.BLUE, own.fate, NARROW_WIN if own.fate == Ending.WITHDREW else WIN)
    elif goal == Goal.CAPTURE and not battle.ships[battle.first_slot[Side.BLUE]].in_play:
        _judge_the_prize(battle, battle.first_slot[Side.BLUE])
    else:
        finish_if_beaten(battle, red, blue, ending, ending == Ending.WITHDREW)


@rule
def _judge_the_prize(battle: Battle, slot: int) -> None:
    """Blue gains nothing by wrecking it. A drift is not of blue's choosing."""
    prize = battle.ships[slot]
    if prize.fate in (Ending.CAPTURED, Ending.SURRENDERED, Ending.ABANDONED):
        finish(battle, Side.RED, prize.fate)
    elif battle.culprit == Side.BLUE and not prize.drifting:
        emit(battle, Event.SCUTTLED, slot)
        finish(battle, Side.RED, prize.fate)
    else:
        finish(battle, Side.BLUE, Ending.PRIZE_LOST)
