"""Ramming a ship or a hazard, at the end of a leg."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.outcomes import blame
from starfray.core.sides import number_in_side
from starfray.d20.actions import Order
from starfray.d20.rules.cloaks import give_away
from starfray.d20.rules.crew import check, exert, speed
from starfray.d20.rules.damage import hurt, roll_tenfold
from starfray.d20.rules.defense import defense, eludes
from starfray.d20.rules.endings import press_attack
from starfray.d20.rules.grid import distance, gaps, squares
from starfray.d20.rules.hazards import collide
from starfray.d20.rules.movement import can_ram, end_move, fly, fly_on
from starfray.d20.rules.wings import aid_piloting
from starfray.d20.state import Battle, Ship
from starfray.d20.vocabulary import Decision, Ending, Event, Leg, Roll, Station
from starfray.d20.vocabulary.equipment import COLLISION_DICE, OBJECT_DEFENSE

RAM_DC = 5  # added to the target's Defense


@rule
def collision_dice(ship: Ship, other: Ship) -> int:
    return COLLISION_DICE[min(ship.design.size, other.design.size)]


@rule
def ram(battle: Battle, slot: int, other: int) -> None:
    """Point defense may have come first, so the attempt is checked again."""
    ship, target = battle.ships[slot], battle.ships[other]
    able = speed(battle, slot) > 0 and can_ram(ship)
    if not able or not target.in_play or distance(ship, target) > 0:
        end_move(battle)
    elif target.members > 1:
        ask(battle, Decision.MEMBER, slot, Station.PILOT, other, Order.RAM)
    else:
        ram_craft(battle, slot, other, 0)


@rule
def ram_craft(battle: Battle, slot: int, other: int, member: int) -> None:
    """A collision ends the move. After a miss it may go on."""
    ship, target = battle.ships[slot], battle.ships[other]
    give_away(battle, slot)
    press_attack(battle, slot)
    ship.rammed[number_in_side(battle, other)] = True
    exert(ship)
    dc = RAM_DC + defense(battle, other)
    emit(battle, Event.RAMS, slot, other, dc)
    on_course = check(battle, slot, Roll.PILOT, dc, aid_piloting(battle, slot))
    if on_course and not eludes(battle, slot, other):
        blame(battle, slot)
        emit(battle, Event.COLLIDES, slot, other)
        damage = roll_tenfold(battle, slot, collision_dice(ship, target), 6)
        hurt(battle, other, member, damage - target.design.hardness, Ending.COLLISION)
        hurt(battle, slot, 0, damage - ship.design.hardness, Ending.COLLISION)
        end_move(battle)
    else:
        emit(battle, Event.AVOIDS, other)
        fly_on(battle, slot)


@rule
def can_ram_hazard(battle: Battle, slot: int, index: int) -> bool:
    ship, hazard, flight = battle.ships[slot], battle.hazards[index], battle.flight
    across, down = gaps(ship, hazard)
    in_reach = (
        hazard.hit_points > 0 and squares(across, down, flight.diagonals) <= flight.squares_left
    )
    untried = not ship.rammed_hazards[index] and ship.held_hazard != index
    return in_reach and untried and can_ram(ship)


@rule
def fly_at_hazard(battle: Battle, index: int) -> None:
    flight = battle.flight
    flight.leg, flight.hazard, flight.target, flight.stop_at = Leg.RAM, index, NOBODY, 0
    fly(battle)


@rule
def ram_hazard(battle: Battle, slot: int) -> None:
    """The pilot's one check is to hit it, and not to avoid it."""
    ship, hazard = battle.ships[slot], battle.hazards[battle.flight.hazard]
    able = speed(battle, slot) > 0 and can_ram(ship)
    if not able or hazard.hit_points == 0 or distance(ship, hazard) > 0:
        end_move(battle)
        return
    give_away(battle, slot)
    exert(ship)
    ship.rammed_hazards[battle.flight.hazard] = True
    dc = RAM_DC + OBJECT_DEFENSE[hazard.size]
    emit(battle, Event.RAMS_HAZARD, slot, NOBODY, hazard.kind, dc)
    if check(battle, slot, Roll.PILOT, dc, aid_piloting(battle, slot)):
        hurt(battle, slot, 0, collide(battle, slot, hazard), Ending.COLLISION)
        end_move(battle)
    else:
        emit(battle, Event.MISS, slot)
        fly_on(battle, slot)
