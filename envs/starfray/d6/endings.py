"""How ships leave a D6 battle, and how it ends."""

from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY, Side
from starfray.core.outcomes import NARROW_WIN, finish, finish_if_beaten, finish_on_points
from starfray.core.sides import all_slots, count_in_play, side_slots
from starfray.d6.geometry import distance
from starfray.d6.state import MAX_FIELD, Battle, Ship
from starfray.d6.terrain import gate_count
from starfray.d6.vocabulary import Ending, Event, Goal, Speed

WORTH = (4, 3, 2, 1, 0)  # of a ship in each condition
FULL_WORTH = WORTH[0]
WEIGHT = (1, 4)  # of a ship of each scale


@rule
def strength(battle: Battle, side: int) -> float:
    left = at_first = 0
    for slot in side_slots(battle, side):
        ship = battle.ships[slot]
        at_first += WEIGHT[ship.design.scale] * FULL_WORTH
        left += WEIGHT[ship.design.scale] * WORTH[ship.condition] * ship.in_play
    return left / max(at_first, 1)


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
def check_for_end(battle: Battle) -> None:
    red, blue = count_in_play(battle, Side.RED), count_in_play(battle, Side.BLUE)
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
def decide_at_limit(battle: Battle) -> None:
    if battle.goal == Goal.FIGHT:
        finish_on_points(battle)
    elif battle.goal == Goal.ESCAPE:
        finish(battle, Side.BLUE, Ending.ROUND_LIMIT, NARROW_WIN)
    else:
        red, blue = _best_placed(battle, Side.RED), _best_placed(battle, Side.BLUE)
        winner = NOBODY if red == blue else Side.RED if red < blue else Side.BLUE
        finish(battle, winner, Ending.ROUND_LIMIT, NARROW_WIN)
