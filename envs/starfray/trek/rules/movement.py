"""Pursue or Flee, and tractor beams."""

from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.events import emit
from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots
from starfray.trek.rules.power import beats_difficulty, commit, declare
from starfray.trek.rules.ranges import (
    drive,
    forward,
    nearest_enemy,
    on_the_line,
    out_of_reach,
    range_between,
    within,
)
from starfray.trek.state import EASY, EXTREME, HARD, Battle
from starfray.trek.vocabulary import Ability, Act, Event, Feature, Range, Roll


@rule
def can_move(battle: Battle, slot: int, direction: int) -> bool:
    ship = battle.ships[slot]
    free = ship.towed_by == NOBODY and drive(battle, slot) > 0
    return free and on_the_line(battle, ship.place + direction)


@rule
def move(battle: Battle, ship: int, direction: int) -> None:
    declare(battle, Act.MOVE, ship, NOBODY, drive(battle, ship), HARD)
    battle.attempt.direction = direction
    commit(battle)


@rule
def resolve_move(battle: Battle, slot: int) -> None:
    ship, direction = battle.ships[slot], battle.attempt.direction
    moves = beats_difficulty(battle, Roll.DRIVE)
    # A weak drive could otherwise fail on purpose, and keep away while it seemed to give chase.
    ship.pursued = direction == forward(battle, slot) and (moves or ship.auxiliary == 0)
    if not moves:
        emit(battle, Event.STUCK, slot)
        return
    _catch_those_in_reach(battle)  # a position may be set up with a count that is already broken
    _shift(battle, slot, direction)
    if ship.towing != NOBODY and on_the_line(battle, battle.ships[ship.towing].place + direction):
        _shift(battle, ship.towing, direction)
    nearest = nearest_enemy(battle, slot)
    emit(battle, Event.MOVES, slot, nearest, range_between(battle, slot, nearest))
    _catch_those_in_reach(battle)


@rule
def _shift(battle: Battle, slot: int, direction: int) -> None:
    ship = battle.ships[slot]
    ship.fled |= ship.side != Side.NEUTRAL and direction != forward(battle, slot)
    ship.place += direction


@rule
def _catch_those_in_reach(battle: Battle) -> None:
    """Coming into range breaks a count toward escape, whichever ship moved or was towed."""
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        if (ship.turns_far > 0 or ship.fled) and ship.in_play and not out_of_reach(battle, slot):
            ship.turns_far, ship.fled = 0, False


@rule
def has_free_tractor(battle: Battle, slot: int) -> bool:
    ship = battle.ships[slot]
    working = ship.design.features[Feature.TRACTOR_BEAMS] and ship.ratings[Ability.HULL] > 0
    return working and ship.towing == NOBODY and ship.towed_by == NOBODY


@rule
def sizes_larger(battle: Battle, ship: int, target: int) -> int:
    return battle.ships[target].design.size_class - battle.ships[ship].design.size_class


@rule
def can_be_towed(battle: Battle, ship: int, target: int) -> bool:
    return (
        within(battle, ship, target, Range.TRANSPORTER)
        and battle.ships[target].towed_by == NOBODY
        and sizes_larger(battle, ship, target) <= 1
    )


@rule
def tow(battle: Battle, ship: int, target: int) -> None:
    difficulty = EXTREME if sizes_larger(battle, ship, target) > 0 else EASY
    declare(battle, Act.TRACTOR, ship, target, battle.ships[ship].ratings[Ability.HULL], difficulty)
    commit(battle)


@rule
def resolve_tow(battle: Battle, ship: int, target: int) -> None:
    if beats_difficulty(battle, Roll.HULL):
        release(battle, target)  # tows do not form chains
        battle.ships[ship].towing, battle.ships[target].towed_by = target, ship
        emit(battle, Event.TOWS, ship, target)
    else:
        emit(battle, Event.TOW_FAILS, ship, target)


@rule
def release(battle: Battle, ship: int) -> None:
    """End the ship's tow, if it has one."""
    towed = battle.ships[ship].towing
    if towed != NOBODY:
        battle.ships[ship].towing = battle.ships[towed].towed_by = NOBODY
        emit(battle, Event.RELEASES, ship, towed)


@rule
def break_free(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    holding = battle.ships[ship.towed_by].ratings[Ability.HULL]
    declare(battle, Act.BREAK_FREE, slot, ship.towed_by, ship.ratings[Ability.HULL], holding)
    commit(battle)


@rule
def resolve_break_free(battle: Battle, ship: int, holder: int) -> None:
    total = roll(battle, Roll.HULL, ship, battle.attempt.dice)
    if total >= roll(battle, Roll.HULL, holder, battle.attempt.against):
        release(battle, holder)
    else:
        emit(battle, Event.HELD, ship, holder)
