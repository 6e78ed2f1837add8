"""How a Trek battle ends: in defeat, by escape, by rescue or on points."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY, Side
from starfray.core.orders import offer, offer_giving_up
from starfray.core.outcomes import NARROW_WIN, finish, finish_if_beaten, leader
from starfray.core.sides import count_in_play, opposing, side_slots
from starfray.trek.actions import Order
from starfray.trek.damage import take_out, total
from starfray.trek.movement import can_move
from starfray.trek.ranges import distance, forward, nearest_enemy, wreck
from starfray.trek.state import TURNS_TO_ESCAPE, Battle
from starfray.trek.vocabulary import Decision, Ending, Event, Goal, Range, Station


@rule
def _share_left(battle: Battle, side: int, with_the_shy: bool) -> float:
    left = 0
    for slot in side_slots(battle, side):
        ship = battle.ships[slot]
        if ship.in_play and (with_the_shy or not ship.kept_away):
            left += total(ship.ratings)
    return left / max(battle.starting_strength[side], 1)


@rule
def strength(battle: Battle, side: int) -> float:
    """Strength is the sum of the ratings of the ships still in play."""
    return _share_left(battle, side, True)


@rule
def decide_on_points(battle: Battle) -> None:
    """The leader must still lead without its ships that kept away, or it is a draw."""
    winner = leader(battle)
    if winner != NOBODY and _share_left(battle, winner, False) <= strength(
        battle, opposing(winner)
    ):
        winner = NOBODY
    finish(battle, winner, Ending.ROUND_LIMIT, NARROW_WIN)


@rule
def check_for_end(battle: Battle) -> None:
    red, blue = count_in_play(battle, Side.RED), count_in_play(battle, Side.BLUE)
    if battle.goal == Goal.RESCUE and red + blue > 0:
        _check_rescue(battle)
    finish_if_beaten(battle, red, blue, battle.last_loss, battle.last_loss == Ending.WITHDREW)


@rule
def _check_rescue(battle: Battle) -> None:
    hulk = battle.ships[wreck(battle)]
    if not hulk.in_play:
        # The blast that takes the wreck takes its ship too, and losing every ship comes first.
        if count_in_play(battle, Side.BLUE) > 0:
            finish(battle, Side.BLUE, Ending.WRECK_LOST)
    elif battle.survivors == 0 or hulk.place <= battle.haven:
        finish(battle, Side.RED, Ending.RESCUED)


@rule
def is_running(battle: Battle, ship: int) -> bool:
    """Whether getting away is this ship's task."""
    return battle.goal == Goal.ESCAPE and battle.ships[ship].side == Side.RED


@rule
def count_turn_toward_escape(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    far = distance(battle, slot, nearest_enemy(battle, slot)) >= Range.SHORT_SENSORS
    could_close = can_move(battle, slot, forward(battle, slot))
    shy = far and could_close and not ship.pursued
    ship.turns_far = min(ship.turns_far + 1, TURNS_TO_ESCAPE) if far else 0
    ship.turns_shy = min(ship.turns_shy + 1, TURNS_TO_ESCAPE) if shy else 0
    if ship.turns_shy == TURNS_TO_ESCAPE and not ship.kept_away:
        ship.kept_away = True
        emit(battle, Event.KEEPS_AWAY, slot)
    if ship.turns_far == TURNS_TO_ESCAPE:
        ask(battle, Decision.LEAVE, slot, Station.HELM)


@rule
def offer_leaving(battle: Battle, ship: int) -> None:
    offer(battle, Order.PASS)
    if is_running(battle, ship):
        offer(battle, Order.LEAVE)
    else:
        offer_giving_up(battle, Order.LEAVE)


@rule
def leave(battle: Battle, ship: int) -> None:
    emit(battle, Event.LEAVES, ship)
    take_out(battle, ship, Ending.WITHDREW)
    if is_running(battle, ship):
        finish(battle, Side.RED, Ending.ESCAPED)
    check_for_end(battle)
