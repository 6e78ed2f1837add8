"""How ships leave a D6 battle, and how it ends."""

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
)
from starfray.core.sides import all_slots, count_in_play, opposing, side_slots
from starfray.core.state import Standing
from starfray.d6.rules.contacts import is_hidden, shows_weapons
from starfray.d6.rules.geometry import distance
from starfray.d6.rules.systems import is_adrift, is_armed, is_doomed
from starfray.d6.rules.terrain import gate_count
from starfray.d6.state import MAX_FIELD, Battle, Ship
from starfray.d6.vocabulary import Ending, Event, Goal, Speed

WORTH = (4, 3, 2, 1, 0)  # of a ship in each condition
FULL_WORTH = WORTH[0]
WEIGHT = (1, 4)  # of a ship of each scale
ARMED = 5  # times the worth of a ship that has lost its guns, so that any armed ship outweighs it
# The enemy takes all that is hidden to be sound. On points it counts for nothing, or the side that
# is ahead would win by hiding a ship.
AS_IT_IS, AS_SEEN, ON_POINTS = range(3)


@rule
def _strength(battle: Battle, side: int, reckoning: int) -> float:
    left, at_first, as_seen = 0, 0, reckoning == AS_SEEN
    for slot in side_slots(battle, side):
        ship = battle.ships[slot]
        unseen = as_seen and is_hidden(ship)
        weight = 1 if unseen else WEIGHT[ship.design.scale]
        at_first += weight * FULL_WORTH * ARMED
        if unseen:
            left += FULL_WORTH * ARMED
        elif reckoning == ON_POINTS and is_hidden(ship):
            continue
        elif ship.in_play and not is_doomed(ship):
            whole = is_armed(ship) or ship.design.weapon_count == 0
            whole = whole or (as_seen and not shows_weapons(ship))
            left += weight * WORTH[ship.condition] * (ARMED if whole else 1)
    return left / max(at_first, 1)


@rule
def strength(battle: Battle, side: int) -> float:
    return _strength(battle, side, AS_IT_IS)


@rule
def apparent_lead(battle: Battle, side: int) -> float:
    return _strength(battle, side, AS_IT_IS) - _strength(battle, opposing(side), AS_SEEN)


@rule
def take_out(battle: Battle, slot: int, how: int) -> None:
    ship = battle.ships[slot]
    ship.in_play, ship.speed, ship.held_by = False, Speed.STOPPED, NOBODY
    battle.last_loss = how
    for other in all_slots(battle):
        if battle.ships[other].held_by == slot:
            battle.ships[other].held_by = NOBODY
            emit(battle, Event.FREE, other)


@rule
def standing(battle: Battle, slot: int) -> int:
    """A ship is disabled once it is dead in space. A station never had drives to lose."""
    ship = battle.ships[slot]
    if not ship.in_play:
        return Standing.LOST
    return Standing.DISABLED if is_adrift(ship) and ship.design.space else Standing.FIGHTING


@rule
def check_for_end(battle: Battle, causer: int = NOBODY) -> None:
    """`causer` is the ship whose collision, if any, brought about the latest losses."""
    if objectives.has_objectives(battle):
        culprit = NOBODY if causer == NOBODY else battle.ships[causer].side
        objectives.judge(battle, culprit, Ending.OBJECTIVE_MET, Ending.OBJECTIVE_FAILED)
    red, blue = count_in_play(battle, Side.RED), count_in_play(battle, Side.BLUE)
    if is_over(battle) or (red > 0 and blue > 0):
        return
    if red == blue and causer != NOBODY:
        blame(battle, causer)
        emit(battle, Event.BLAMED, causer)
    finish_if_beaten(battle, red, blue, battle.last_loss, battle.last_loss == Ending.WITHDREW)


@rule
def course_left(battle: Battle, x: float, y: float, gates_passed: int) -> float:
    """The length of the rest of the course, from gate to gate."""
    left = 0.0
    for index in range(gates_passed, gate_count(battle)):
        left += distance(x, y, battle.gates[index])
        x, y = battle.gates[index].x, battle.gates[index].y
    return left


@rule
def still_to_run(battle: Battle, ship: Ship) -> float:
    return course_left(battle, ship.x, ship.y, ship.gates_passed)


@rule
def _best_placed(battle: Battle, side: int) -> float:
    least = float(MAX_FIELD * MAX_FIELD)
    for slot in side_slots(battle, side):
        if battle.ships[slot].in_play:
            least = min(least, still_to_run(battle, battle.ships[slot]))
    return least


@rule
def _innermost(battle: Battle, side: int) -> tuple[int, float]:
    """The side's ship that is nearest the middle of the field, and the square of its distance."""
    found, least = NOBODY, float(MAX_FIELD * MAX_FIELD)
    for slot in side_slots(battle, side):
        ship = battle.ships[slot]
        if ship.in_play and ship.x * ship.x + ship.y * ship.y < least:
            found, least = slot, ship.x * ship.x + ship.y * ship.y
    return found, least


@rule
def _decide_fight(battle: Battle) -> None:
    """Level points go to the side that holds the field, so that no stand-off suits both."""
    for slot in all_slots(battle):
        if is_hidden(battle.ships[slot]):
            emit(battle, Event.KEPT_HIDDEN, slot)
    red, red_out = _innermost(battle, Side.RED)
    blue, blue_out = _innermost(battle, Side.BLUE)
    lead = _strength(battle, Side.RED, ON_POINTS) - _strength(battle, Side.BLUE, ON_POINTS)
    if lead != 0:
        finish(battle, Side.RED if lead > 0 else Side.BLUE, Ending.ROUND_LIMIT, NARROW_WIN)
    elif red_out == blue_out:
        finish(battle, NOBODY, Ending.ROUND_LIMIT, NARROW_WIN)
    else:
        holder = red if red_out < blue_out else blue
        emit(battle, Event.HOLDS_FIELD, holder)
        finish(battle, battle.ships[holder].side, Ending.ROUND_LIMIT, NARROW_WIN)


@rule
def decide_at_limit(battle: Battle) -> None:
    objectives.judge_at_limit(battle, Ending.OBJECTIVE_MET, Ending.OBJECTIVE_FAILED)
    if is_over(battle):
        return
    if battle.goal == Goal.FIGHT:
        _decide_fight(battle)
    elif battle.goal == Goal.ESCAPE:
        finish(battle, Side.BLUE, Ending.ROUND_LIMIT, NARROW_WIN)
    else:
        red, blue = _best_placed(battle, Side.RED), _best_placed(battle, Side.BLUE)
        winner = NOBODY if red == blue else Side.RED if red < blue else Side.BLUE
        finish(battle, winner, Ending.ROUND_LIMIT, NARROW_WIN)
