"""Aiming: whole rounds spent on one target, for a die more at each doubling of the time."""

from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.d6.rules.contacts import person, weapons_audience
from starfray.d6.rules.systems import can_act, seat_count
from starfray.d6.state import MAX_AIM, Battle, Ship
from starfray.d6.vocabulary import Event
from starfray.jit.machine import reset

DOUBLINGS = (1, 3, MAX_AIM)  # rounds of aiming that make a shot take 2, 4 and 8 times as long


@rule
def aim_dice(ship: Ship, seat: int, target: int) -> int:
    aim, dice = ship.aims[seat], 0
    if aim.target == target:
        for rounds in DOUBLINGS:
            dice += aim.rounds >= rounds
    return dice


@rule
def is_free_to_aim(ship: Ship, seat: int) -> bool:
    now = ship.this_round
    return ship.in_play and now.actions[seat] == 0 and not now.attacked and can_act(ship, seat)


@rule
def take_aim(battle: Battle, slot: int, seat: int, target: int) -> None:
    """It is this person's one action of the round."""
    ship = battle.ships[slot]
    aim, ship.this_round.actions[seat] = ship.aims[seat], 1
    aim.rounds = min(aim.rounds + 1, MAX_AIM) if aim.target == target else 1
    aim.target, aim.held = target, True
    who, dice = person(ship, seat), aim_dice(ship, seat, target)
    emit(battle, Event.TAKES_AIM, slot, target, who, dice, 0, weapons_audience(ship))


@rule
def lose_aim(ship: Ship, seat: int) -> None:
    reset(ship.aims[seat])


@rule
def spoil_aims(ship: Ship) -> None:
    """An attack disturbs everyone aboard, whether or not it hits."""
    ship.this_round.attacked = True
    for seat in range(seat_count(ship)):
        lose_aim(ship, seat)


@rule
def let_aims_lapse(ship: Ship) -> None:
    """At the end of a round, only those who spent it aiming keep their aim."""
    for seat in range(seat_count(ship)):
        if ship.aims[seat].held:
            ship.aims[seat].held = False
        else:
            lose_aim(ship, seat)
