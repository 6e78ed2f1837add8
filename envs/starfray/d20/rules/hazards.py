"""Hazards and mines."""

from starfray.core.compiler import rule
from starfray.core.events import EVERYONE, emit
from starfray.core.names import NOBODY
from starfray.core.outcomes import blame
from starfray.core.sides import all_slots, enemy_slots, number_in_side, opposing
from starfray.d20.rules.cloaks import give_away, is_cloaked, is_unseen
from starfray.d20.rules.crew import check
from starfray.d20.rules.damage import (
    catch_in_blast,
    drop_broken_holds,
    hurt_all,
    roll_tenfold,
    wreck_sails,
)
from starfray.d20.rules.defense import happens
from starfray.d20.rules.endings import press_attack
from starfray.d20.rules.grid import distance, distance_from, draw_into
from starfray.d20.state import MAX_BOARD, MINES_A_SIDE, Battle, Hazard, Mine, Ship
from starfray.d20.vocabulary import Ending, Event, Leg, Roll
from starfray.d20.vocabulary.equipment import (
    COLLISION_DICE,
    HAZARD_DC,
    MINE_DICE,
    OBJECT_HARDNESS,
    System,
    Warhead,
)
from starfray.jit.machine import reset

MINE_DEFENSE, MINE_HARDNESS, MINE_HIT_POINTS = 5, 10, 50
MINE_DC = 25
MINES_A_SQUARE = 4
BRUSH_DC = 5  # for each mine in a square that a cloaked ship enters
EVEN_CHANCE = 50
OFF_BOARD = -MAX_BOARD  # to come from, so that every shared hazard is met


@rule
def damage_hazard(battle: Battle, hazard: Hazard, damage: int) -> None:
    taken = max(damage - OBJECT_HARDNESS[hazard.kind], 0)
    hazard.hit_points = max(hazard.hit_points - taken, 0)
    emit(battle, Event.OBJECT_HIT, NOBODY, NOBODY, taken, hazard.hit_points)
    drop_broken_holds(battle)


@rule
def collide(battle: Battle, slot: int, hazard: Hazard) -> int:
    """Damage the hazard, and return what gets past the ship's hardness."""
    design = battle.ships[slot].design
    damage = roll_tenfold(battle, slot, COLLISION_DICE[min(design.size, hazard.size)], 6)
    damage_hazard(battle, hazard, damage)
    return damage - design.hardness


@rule
def _must_avoid(battle: Battle, slot: int, index: int) -> bool:
    """Whether the ship shares a square with a hazard that it neither holds nor means to ram."""
    ship, hazard, flight = battle.ships[slot], battle.hazards[index], battle.flight
    if hazard.hit_points == 0 or not ship.in_play or distance(ship, hazard) > 0:
        return False
    ramming = flight.ship == slot and flight.leg == Leg.RAM and flight.hazard == index
    return not ramming and ship.held_hazard != index


@rule
def _avoid(battle: Battle, slot: int, hazard: Hazard) -> None:
    give_away(battle, slot)
    emit(battle, Event.HAZARD, slot, NOBODY, hazard.kind, HAZARD_DC[hazard.size])
    if check(battle, slot, Roll.PILOT, HAZARD_DC[hazard.size]):
        emit(battle, Event.AVOIDS, slot)
    else:
        hurt_all(battle, slot, collide(battle, slot, hazard), Ending.COLLISION)


@rule
def meet_hazards(battle: Battle, slot: int, from_x: int, from_y: int) -> None:
    """Check for each hazard that the ship shares a square with, and did not at (from_x, from_y)."""
    for index in range(battle.hazard_count):
        hazard, space = battle.hazards[index], battle.ships[slot].space
        if _must_avoid(battle, slot, index) and distance_from(from_x, from_y, space, hazard) > 0:
            _avoid(battle, slot, hazard)


@rule
def meet_ships(battle: Battle, index: int, from_x: int, from_y: int) -> None:
    """The same check, for each ship whose space a hazard has just entered."""
    hazard = battle.hazards[index]
    for slot in all_slots(battle):
        entered = distance_from(from_x, from_y, hazard.space, battle.ships[slot]) > 0
        if entered and _must_avoid(battle, slot, index):
            _avoid(battle, slot, hazard)


@rule
def pull_hazard(battle: Battle, index: int, host: Ship) -> None:
    hazard = battle.hazards[index]
    from_x, from_y = hazard.x, hazard.y
    draw_into(hazard, host)
    meet_ships(battle, index, from_x, from_y)


@rule
def side_mines(side: int) -> range:
    return range(side * MINES_A_SIDE, (side + 1) * MINES_A_SIDE)


@rule
def is_dangerous(battle: Battle, ship: Ship, x: int, y: int) -> bool:
    """Whether the ship would meet a hazard there, or the blast of an enemy mine that it sees."""
    for index in range(battle.hazard_count):
        hazard = battle.hazards[index]
        loose = hazard.hit_points > 0 and ship.held_hazard != index
        if loose and distance_from(x, y, ship.space, hazard) == 0:
            return True
    if battle.mine_count > 0:
        for index in side_mines(opposing(ship.side)):
            mine = battle.mines[index]
            near = mine.layer != NOBODY and distance_from(x, y, ship.space, mine) <= 1
            if near and not is_unseen(battle, mine):
                return True
    return False


@rule
def mines_at(battle: Battle, side: int, x: int, y: int) -> int:
    count = 0
    for index in side_mines(side):
        mine = battle.mines[index]
        count += mine.layer != NOBODY and mine.x == x and mine.y == y
    return count


@rule
def free_mine(battle: Battle, side: int) -> int:
    for index in side_mines(side):
        if battle.mines[index].layer == NOBODY:
            return index
    return NOBODY


@rule
def lay_mine(battle: Battle, slot: int, x: int, y: int) -> None:
    ship = battle.ships[slot]
    mine = battle.mines[free_mine(battle, ship.side)]
    mine.layer, mine.x, mine.y, mine.hit_points = slot, x, y, MINE_HIT_POINTS
    mine.layer_x, mine.layer_y, mine.located = ship.x, ship.y, not is_unseen(battle, mine)
    ship.mines -= 1
    battle.mine_count += 1
    give_away(battle, slot)
    press_attack(battle, slot)
    emit(battle, Event.LAYS_MINE, slot, NOBODY, x, y, 0, EVERYONE if mine.located else ship.side)


@rule
def _remove(battle: Battle, mine: Mine) -> None:
    reset(mine)
    battle.mine_count -= 1


@rule
def mine_dice(layer: Ship) -> int:
    return MINE_DICE[layer.design.warhead] + layer.design.extra_mine_dice


@rule
def _explode(battle: Battle, mine: Mine) -> None:
    """The blast fills three squares by three, and spares neither side."""
    layer, x, y = mine.layer, mine.x, mine.y
    warhead = battle.ships[layer].design.warhead
    _remove(battle, mine)
    emit(battle, Event.MINE_EXPLODES, NOBODY, NOBODY, x, y)
    damage = roll_tenfold(battle, layer, mine_dice(battle.ships[layer]), 10)
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        if ship.in_play and distance_from(x, y, 1, ship) <= 1:
            resisted = 0 if warhead == Warhead.NULL else ship.design.hardness
            catch_in_blast(battle, slot, damage, MINE_DC, resisted, Ending.MINED)
            wreck_sails(battle, slot)


@rule
def damage_mine(battle: Battle, slot: int, mine: Mine, damage: int) -> None:
    taken = max(damage - MINE_HARDNESS, 0)
    mine.hit_points = max(mine.hit_points - taken, 0)
    emit(battle, Event.OBJECT_HIT, NOBODY, NOBODY, taken, mine.hit_points)
    if taken > 0 and happens(battle, Roll.SET_OFF, slot, EVEN_CHANCE):
        blame(battle, slot)
        _explode(battle, mine)
    elif mine.hit_points == 0:
        _remove(battle, mine)


@rule
def _sets_off(battle: Battle, mine: Mine, slot: int) -> bool:
    """A ship that the mine has overlooked is safe until it leaves the area, or the square."""
    ship, number = battle.ships[slot], number_in_side(battle, slot)
    cloaked = is_cloaked(ship)
    if not ship.in_play or distance(ship, mine) > (0 if cloaked else 1):
        mine.overlooked[number] = False
        return False
    if mine.overlooked[number]:
        return False
    if cloaked:
        give_away(battle, slot)
        count = mines_at(battle, opposing(ship.side), mine.x, mine.y)
        passed = check(battle, slot, Roll.PILOT, BRUSH_DC * count)
    else:
        stealthy = ship.working[System.STEALTH_SCREEN] > 0
        passed = stealthy and happens(battle, Roll.OVERLOOK, slot, EVEN_CHANCE)
    if not passed and is_unseen(battle, mine):  # no ship answers for a mine that it cannot see
        blame(battle, mine.layer)
    for index in side_mines(opposing(ship.side)):  # mines in one square go off together
        other = battle.mines[index]
        if other.armed and other.x == mine.x and other.y == mine.y:
            other.overlooked[number], other.located = passed, True
    return not passed


@rule
def _explode_square(battle: Battle, side: int, x: int, y: int) -> None:
    for index in side_mines(side):
        mine = battle.mines[index]
        if mine.armed and mine.x == x and mine.y == y:
            _explode(battle, mine)


@rule
def trip_mines(battle: Battle) -> None:
    """A mine arms once its layer is clear, and is set for any enemy within its blast area."""
    if battle.mine_count == 0:
        return
    for index in range(2 * MINES_A_SIDE):
        mine = battle.mines[index]
        if mine.layer != NOBODY and not mine.armed:
            layer = battle.ships[mine.layer]
            mine.armed = not layer.in_play or distance(layer, mine) > 1
    for index in range(2 * MINES_A_SIDE):
        mine = battle.mines[index]
        if not mine.armed:
            continue
        for slot in enemy_slots(battle, mine.layer):
            if _sets_off(battle, mine, slot):
                _explode_square(battle, battle.ships[mine.layer].side, mine.x, mine.y)
                break
