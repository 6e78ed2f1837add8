"""Redrawing what one side cannot know of the other, for search.

The watching side's own designs stand in for those that it has not made out.
"""

from starfray.core.compiler import rule
from starfray.core.dice import draw
from starfray.core.names import NOBODY
from starfray.core.sides import opposing, side_size, side_slots
from starfray.d6.rules.aiming import lose_aim
from starfray.d6.rules.contacts import is_hidden, shows_weapons
from starfray.d6.rules.geometry import distance
from starfray.d6.rules.rounds import load_weapons, make_ready, place_in_order
from starfray.d6.rules.systems import best_speed, full_move
from starfray.d6.rules.terrain import NEARBY, take_place
from starfray.d6.state import MAX_WEAPONS, SEATS, Battle, Ship
from starfray.d6.vocabulary import Condition, Contact, Speed, Station
from starfray.jit.machine import copy_record, reset

STRAY = 8  # units a round that an unseen ship may have gone from its starting place, each way
TRIES = 8  # for a place that is out of sight
SCRAPED = 8  # one unseen ship in so many has hit something


@rule
def redraw_hidden(battle: Battle, side: int) -> None:
    for slot in side_slots(battle, opposing(side)):
        ship = battle.ships[slot]
        if shows_weapons(ship) or _is_busy(battle, slot):
            continue
        model = battle.ships[battle.first_slot[side] + draw(battle, side_size(battle, side))]
        if is_hidden(ship):
            _redraw_ship(battle, slot, model)
        else:
            _redraw_weapons(ship, model)


@rule
def _is_busy(battle: Battle, slot: int) -> bool:
    """Whether a waiting decision, an attack or a tractor beam rests on the ship as it is."""
    for other in side_slots(battle, opposing(battle.ships[slot].side)):
        if battle.ships[other].held_by == slot:
            return True
    return slot in (battle.task.ship, battle.attack.ship) or battle.ships[slot].held_by != NOBODY


@rule
def _redraw_weapons(ship: Ship, model: Ship) -> None:
    ship.design.name, ship.design.weapon_count = model.design.name, model.design.weapon_count
    ship.design.names = model.design.names
    for weapon in range(MAX_WEAPONS):
        copy_record(ship.design.weapons[weapon], model.design.weapons[weapon])
        reset(ship.batteries[weapon])
    load_weapons(ship)
    for seat in range(Station.GUNNER, SEATS):
        ship.this_round.actions[seat] = ship.this_round.unused[seat] = 0
    for seat in range(SEATS):
        lose_aim(ship, seat)


@rule
def _redraw_ship(battle: Battle, slot: int, model: Ship) -> None:
    ship = battle.ships[slot]
    reset(ship)
    ship.side, ship.in_play, ship.entry = opposing(model.side), True, model.entry
    copy_record(ship.design, model.design)
    make_ready(battle, slot)
    ship.contact, ship.plotting = Contact.UNDETECTED, ship.plotting * max(battle.round, 1)
    _redraw_place(battle, slot)
    ship.heading, ship.speed = draw(battle, 360), min(draw(battle, Speed.ALL_OUT), best_speed(ship))
    ship.covered, ship.emitting = full_move(ship, ship.speed), draw(battle, 2) == 1
    ship.condition = Condition.LIGHT if draw(battle, SCRAPED) == 0 else Condition.UNDAMAGED
    ship.this_round.moved = ship.this_round.speed_chosen = _has_had_its_turn(battle, slot)


@rule
def _redraw_place(battle: Battle, slot: int) -> None:
    ship, reach = battle.ships[slot], STRAY * max(battle.round, 1)
    for _ in range(TRIES):
        take_place(battle, slot)
        ship.x = _somewhere(battle, ship.x, reach, battle.width / 2)
        ship.y = _somewhere(battle, ship.y, reach, battle.height / 2)
        if not _is_in_sight(battle, ship):
            return


@rule
def _somewhere(battle: Battle, start: float, reach: int, edge: float) -> float:
    low, high = max(start - reach, -edge), min(start + reach, edge)
    return low + draw(battle, int(high - low) + 1)


@rule
def _is_in_sight(battle: Battle, ship: Ship) -> bool:
    for other in side_slots(battle, opposing(ship.side)):
        if battle.ships[other].in_play and distance(ship.x, ship.y, battle.ships[other]) <= NEARBY:
            return True
    return False


@rule
def _has_had_its_turn(battle: Battle, slot: int) -> bool:
    if battle.pass_number > 1:
        return True
    acting = battle.task.ship if battle.attack.ship == NOBODY else battle.attack.ship
    ordered = battle.task.station != Station.CAPTAIN
    return ordered and place_in_order(battle, slot) < place_in_order(battle, acting)
