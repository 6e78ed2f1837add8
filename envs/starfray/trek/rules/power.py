"""Task rolls and auxiliary power: earning it, spending it, sharing it and jamming the sharing."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.sides import enemy_slots, side_slots
from starfray.jit.machine import reset
from starfray.trek.actions import Order
from starfray.trek.rules.ranges import within
from starfray.trek.state import HARD, Battle, Ship
from starfray.trek.vocabulary import Ability, Act, Decision, Event, Range, Roll, Station, Step

AUXILIARY_TARGET = 10


@rule
def roll_for_auxiliary_power(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    ship.auxiliary = 0
    for officer in range(ship.design.officer_count):
        if ship.hit_points[officer] > 0:
            rating = ship.design.officers[officer].rating
            ship.auxiliary += roll(battle, Roll.AUXILIARY, slot, rating) >= AUXILIARY_TARGET
    if ship.auxiliary:
        emit(battle, Event.POWER, slot, NOBODY, ship.auxiliary)


@rule
def declare(battle: Battle, act: int, ship: int, target: int, dice: int, against: int) -> None:
    """Begin a task roll of `dice` against `against`."""
    attempt = battle.attempt
    reset(attempt)
    attempt.act, attempt.ship, attempt.target = act, ship, target
    attempt.dice, attempt.against = dice, against


@rule
def commit(battle: Battle, against_defenses: bool = False) -> None:
    """Let auxiliary dice be added to the declared roll, and then make it."""
    attempt = battle.attempt
    if attempt.dice > 0:  # a rating of 0 cannot be used, with or without help
        _ask_for_power(battle, Decision.BOOST, attempt.ship)
    if against_defenses and attempt.against > 0:
        _ask_for_power(battle, Decision.DEFEND, attempt.target)
    then(battle, Step.RESOLVE)


@rule
def _ask_for_power(battle: Battle, decision: int, roller: int) -> None:
    if battle.ships[roller].auxiliary:
        ask(battle, decision, roller, Station.ENGINEERING, roller)
    for lender in side_slots(battle, battle.ships[roller].side):
        if lender != roller and may_share(battle, lender, roller):
            ask(battle, decision, lender, Station.ENGINEERING, roller)


@rule
def may_share(battle: Battle, lender: int, receiver: int) -> bool:
    return (
        battle.ships[lender].coordinated
        and within(battle, receiver, lender, Range.TORPEDO)
        and not is_jammed(battle, lender)
        and not is_jammed(battle, receiver)
    )


@rule
def power_within_reach(battle: Battle, ship: int) -> int:
    """The most auxiliary dice that one of the ship's rolls could be given now."""
    dice = 0
    for lender in side_slots(battle, battle.ships[ship].side):
        if lender == ship or may_share(battle, lender, ship):
            dice += battle.ships[lender].auxiliary
    return dice


@rule
def offer_power(battle: Battle, ship: int) -> None:
    offer(battle, Order.PASS)
    for extra in range(battle.ships[ship].auxiliary):
        offer(battle, Order.AUXILIARY + extra)


@rule
def add_power(battle: Battle, ship: int, dice: int) -> None:
    battle.ships[ship].auxiliary -= dice
    if battle.task.decision == Decision.DEFEND:
        battle.attempt.against += dice
    else:
        battle.attempt.dice += dice
    roller = battle.task.other
    emit(battle, Event.BOOST if roller == ship else Event.LEND, ship, roller, dice)


@rule
def beats_difficulty(battle: Battle, purpose: int) -> bool:
    """Roll the attempt against difficulty dice, which win ties."""
    attempt = battle.attempt
    total = roll(battle, purpose, attempt.ship, attempt.dice)
    return total > roll(battle, Roll.DIFFICULTY, NOBODY, attempt.against)


@rule
def best_combat(ship: Ship) -> int:
    """The captain may hand the roll to anyone, so it goes to the best officer who is up."""
    best = 0
    for officer in range(ship.design.officer_count):
        if ship.hit_points[officer] > 0:
            best = max(best, ship.design.officers[officer].combat)
    return best


@rule
def coordinate_tactics(battle: Battle, slot: int) -> None:
    """A personal roll, not the ship's, so it takes no auxiliary dice."""
    ship = battle.ships[slot]
    declare(battle, Act.COORDINATE, slot, NOBODY, best_combat(ship), HARD)
    ship.coordinated = beats_difficulty(battle, Roll.COMBAT)
    emit(battle, Event.COORDINATED if ship.coordinated else Event.UNCOORDINATED, slot)


@rule
def jamming_against(battle: Battle, ship: int) -> int:
    """Only the highest enemy jamming counts."""
    highest = 0
    for other in enemy_slots(battle, ship):
        if battle.ships[other].in_play:
            highest = max(highest, battle.ships[other].jamming)
    return highest


@rule
def is_jammed(battle: Battle, ship: int) -> bool:
    return battle.ships[ship].signal < jamming_against(battle, ship)


@rule
def jam(battle: Battle, ship: int) -> None:
    declare(battle, Act.JAM, ship, NOBODY, battle.ships[ship].ratings[Ability.SENSORS], 0)
    commit(battle)


@rule
def resolve_jam(battle: Battle, ship: int) -> None:
    battle.ships[ship].jamming = roll(battle, Roll.SENSORS, ship, battle.attempt.dice)
    emit(battle, Event.JAMS, ship, NOBODY, battle.ships[ship].jamming)


@rule
def break_jam(battle: Battle, ship: int) -> None:
    declare(battle, Act.BREAK_JAM, ship, NOBODY, battle.ships[ship].ratings[Ability.DATA_BANKS], 0)
    commit(battle)


@rule
def resolve_break_jam(battle: Battle, ship: int) -> None:
    battle.ships[ship].signal = roll(battle, Roll.DATA_BANKS, ship, battle.attempt.dice)
    emit(battle, Event.STILL_JAMMED if is_jammed(battle, ship) else Event.JAM_BROKEN, ship)
