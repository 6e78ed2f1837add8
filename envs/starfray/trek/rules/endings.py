"""How a Trek battle ends: in defeat, by escape, by rescue or on points."""

from starfray.core import objectives
from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY, Side
from starfray.core.orders import offer, offer_giving_up
from starfray.core.outcomes import NARROW_WIN, blame, finish, finish_if_beaten, lead, rounds_left
from starfray.core.sides import count_in_play, opposing, side_slots
from starfray.trek.actions import Order
from starfray.trek.rules.damage import take_out, total
from starfray.trek.rules.ranges import drive, out_of_reach, wreck
from starfray.trek.state import SHY_TURNS, TURNS_TO_ESCAPE, Battle, Ship
from starfray.trek.vocabulary import Ability, Act, Decision, Ending, Event, Goal, Station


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
def _wins_on_points(battle: Battle, side: int) -> bool:
    """It must lead without its ships that kept away; or be level, against a side with one."""
    share, enemy = _share_left(battle, side, False), opposing(side)
    return share >= strength(battle, enemy) and share > _share_left(battle, enemy, False)


@rule
def decide_at_limit(battle: Battle) -> None:
    objectives.judge_at_limit(battle, Ending.OBJECTIVE_MET, Ending.OBJECTIVE_FAILED)
    red, blue = _wins_on_points(battle, Side.RED), _wins_on_points(battle, Side.BLUE)
    winner = Side.RED if red else Side.BLUE if blue else NOBODY
    finish(battle, winner, Ending.ROUND_LIMIT, NARROW_WIN)


@rule
def check_for_end(battle: Battle, ship: int) -> None:
    """Judge the battle after an action of this ship's."""
    red, blue = count_in_play(battle, Side.RED), count_in_play(battle, Side.BLUE)
    if red + blue == 0:  # only its own ram or blast can cost a ship in its turn
        blame(battle, ship)
        emit(battle, Event.TO_BLAME, ship)
    elif battle.goal == Goal.RESCUE:
        _check_rescue(battle)
    if objectives.has_objectives(battle):
        objectives.judge(
            battle, battle.ships[ship].side, Ending.OBJECTIVE_MET, Ending.OBJECTIVE_FAILED
        )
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
    red_runs = battle.goal == Goal.ESCAPE and battle.ships[ship].side == Side.RED
    return red_runs or objectives.must_get_away(battle, ship)


@rule
def end_turn(battle: Battle, slot: int) -> None:
    """Count the turn toward escape, and toward having kept away."""
    ship, far = battle.ships[slot], out_of_reach(battle, slot)
    if not ship.kept_away and _avoided_the_fight(battle, slot, far):
        ship.turns_shy = min(ship.turns_shy + 1, SHY_TURNS)
        if ship.turns_shy == SHY_TURNS:
            ship.kept_away = True
            emit(battle, Event.KEEPS_AWAY, slot)
    ship.turns_far = min(ship.turns_far + 1, TURNS_TO_ESCAPE) if far else 0
    if ship.turns_far == TURNS_TO_ESCAPE and _can_leave(ship):
        ask(battle, Decision.LEAVE, slot, Station.HELM)


@rule
def _avoided_the_fight(battle: Battle, slot: int, far: bool) -> bool:
    """Whether it ends the turn out of range or cloaked, with no attack and no excuse."""
    ship = battle.ships[slot]
    if ship.attempted[Act.ATTACK] or ship.attempted[Act.BOARD] or ship.attempted[Act.RAM]:
        return False
    if not far:
        return ship.cloaked
    # One that fled could otherwise go to and fro out of range, or give chase on a hopeless drive.
    adrift = drive(battle, slot) == 0 and ship.towed_by == NOBODY
    return ship.fled or not (ship.pursued or adrift)


@rule
def rejoin_the_fight(battle: Battle, slot: int) -> None:
    """An attack wipes out shy turns, unless they guarded a lead or left no time for an answer."""
    ship = battle.ships[slot]
    if ship.turns_shy > 0 and rounds_left(battle) >= SHY_TURNS and lead(battle, ship.side) <= 0:
        if ship.kept_away:
            emit(battle, Event.REJOINS, slot)
        ship.turns_shy, ship.kept_away = 0, False


@rule
def _can_leave(ship: Ship) -> bool:
    has_drive = ship.ratings[Ability.MANEUVER_DRIVE] + ship.ratings[Ability.WARP_DRIVE] > 0
    return has_drive and ship.towed_by == NOBODY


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
    battle.ships[ship].left = True
    # A pursuer may not halve its loss by leaving a turn before the runner would.
    clear = battle.ships[ship].side == Side.RED or count_in_play(battle, Side.BLUE) == 0
    if battle.goal == Goal.ESCAPE and clear:
        finish(battle, Side.RED, Ending.ESCAPED)
    check_for_end(battle, ship)
