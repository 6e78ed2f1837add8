"""Cloaking screens: which squares a side does not know, and what gives them away.

Whatever a side is shown or offered goes by `known_square`, and never by a hidden ship's own.
"""

from starfray.core.compiler import rule
from starfray.core.dice import draw
from starfray.core.events import EVERYONE, emit
from starfray.core.names import NOBODY
from starfray.core.sides import all_slots, enemy_slots, number_in_side, opposing, side_slots
from starfray.d20.rules.grid import distance, distance_from
from starfray.d20.state import Battle, Mine, Ship
from starfray.d20.vocabulary import Decision, Event
from starfray.d20.vocabulary.equipment import System

REDRAWS = 32  # tries at a square that is clear of other ships


@rule
def is_cloaked(ship: Ship) -> bool:
    return ship.working[System.CLOAKING_SCREEN] > 0


@rule
def is_holding(ship: Ship) -> bool:
    return ship.holding != NOBODY or ship.held_hazard != NOBODY


@rule
def _under_way(ship: Ship) -> bool:
    return ship.turn.moved or ship.turn.shifted


@rule
def _is_watched(battle: Battle, slot: int) -> bool:
    """By an enemy with a sensor fix, or one beside it that has had time to look."""
    ship = battle.ships[slot]
    for other in enemy_slots(battle, slot):
        watcher = battle.ships[other]
        if watcher.stance.scanned[number_in_side(battle, slot)]:
            return True
        # Two cloaks find each other at one moment, so that each side knows when it is seen.
        hurried = _under_way(watcher) or (is_cloaked(watcher) and _under_way(ship))
        if watcher.in_play and not hurried and distance(watcher, ship) <= 1:
            return True
    return False


@rule
def is_hidden(battle: Battle, slot: int) -> bool:
    """Whether the enemy does not know the ship's square. What one ship knows, its side knows."""
    ship = battle.ships[slot]
    if not is_cloaked(ship) or not ship.in_play or ship.located or ship.stance.opened_fire:
        return False
    marked = ship.decoy > 0 or ship.holders > 0 or is_holding(ship)
    return not (marked or _is_watched(battle, slot))


@rule
def known_square(battle: Battle, slot: int) -> tuple[int, int]:
    """Where its enemy takes a ship to be: for a hidden one, where it was last seen."""
    ship = battle.ships[slot]
    if is_hidden(battle, slot):
        return ship.last_seen.x, ship.last_seen.y
    return ship.x, ship.y


@rule
def known_middle(battle: Battle, slot: int) -> tuple[int, int]:
    (x, y), space = known_square(battle, slot), battle.ships[slot].space
    return 2 * x + space, 2 * y + space


@rule
def known_range(battle: Battle, slot: int, other: int) -> int:
    x, y = known_square(battle, other)
    return distance_from(x, y, battle.ships[other].space, battle.ships[slot])


@rule
def audience_of(battle: Battle, slot: int) -> int:
    """Who may hear of the ship's square."""
    return battle.ships[slot].side if is_hidden(battle, slot) else EVERYONE


@rule
def give_away(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if is_hidden(battle, slot):
        emit(battle, Event.LOCATED, slot, NOBODY, ship.x, ship.y)
    ship.located = True


@rule
def keep_watch(battle: Battle) -> None:
    """A square that is known stays known until the ship leaves it."""
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        if is_cloaked(ship) or ship.damaged[System.CLOAKING_SCREEN]:
            ship.located = not is_hidden(battle, slot)


@rule
def slip_away(battle: Battle, slot: int) -> None:
    """The ship is about to leave its square."""
    ship = battle.ships[slot]
    if is_cloaked(ship) and not is_hidden(battle, slot):
        ship.last_seen.x, ship.last_seen.y, ship.last_seen.round = ship.x, ship.y, battle.round
    ship.located = ship.stance.opened_fire = False


@rule
def is_unseen(battle: Battle, mine: Mine) -> bool:
    """Whether the enemy does not know the square of a mine that is on the board."""
    layer = battle.ships[mine.layer]
    if mine.located or not layer.design.mine_defenses[System.CLOAKING_SCREEN]:
        return False
    for other in enemy_slots(battle, mine.layer):
        if battle.ships[other].stance.scanned_mines:
            return False
    return True


@rule
def _somewhere_near(battle: Battle, seen: int, spread: int, last: int) -> int:
    low, high = max(min(seen, last) - spread, 0), min(seen + spread, last)
    return low + draw(battle, high - low + 1)


@rule
def _is_clear(battle: Battle, slot: int, x: int, y: int) -> bool:
    for other in all_slots(battle):
        near = distance_from(x, y, battle.ships[slot].space, battle.ships[other]) <= 1
        if near and other != slot and battle.ships[other].in_play:
            return False
    return True


@rule
def _suppose_at(battle: Battle, slot: int, x: int, y: int) -> None:
    ship, flight = battle.ships[slot], battle.flight
    ship.x, ship.y = min(x, battle.width - ship.space), min(y, battle.height - ship.space)
    if flight.ship == slot:
        flight.clear_x, flight.clear_y = ship.x, ship.y


@rule
def _redraw_ship(battle: Battle, slot: int) -> None:
    """Within two moves a round of where it was last seen, or further out if that is crowded."""
    ship = battle.ships[slot]
    rounds = max(battle.round - ship.last_seen.round, 0) + 1
    spread = 2 * max(ship.design.speed, 1) * rounds
    for tries in range(2 * REDRAWS):
        spread += int(tries >= REDRAWS)
        x = _somewhere_near(battle, ship.last_seen.x, spread, battle.width - ship.space)
        y = _somewhere_near(battle, ship.last_seen.y, spread, battle.height - ship.space)
        if _is_clear(battle, slot, x, y):
            _suppose_at(battle, slot, x, y)
            return


@rule
def _is_open_to_doubt(battle: Battle, slot: int) -> bool:
    """An order half given, or an opportunity, would make no sense from another square."""
    committed = battle.task.ship == slot and battle.task.decision != Decision.TURN
    return is_hidden(battle, slot) and not committed


@rule
def redraw_hidden(battle: Battle, side: int) -> None:
    doubted = 0  # a bit for each slot
    for slot in side_slots(battle, opposing(side)):
        doubted |= int(_is_open_to_doubt(battle, slot)) << slot
    # First to where each was last seen, so that no true square sways any draw.
    for slot in side_slots(battle, opposing(side)):
        if doubted >> slot & 1:
            seen = battle.ships[slot].last_seen
            _suppose_at(battle, slot, seen.x, seen.y)
    for slot in side_slots(battle, opposing(side)):
        if doubted >> slot & 1:
            _redraw_ship(battle, slot)
    for index in range(len(battle.mines)):
        mine = battle.mines[index]
        if mine.layer in side_slots(battle, opposing(side)) and is_unseen(battle, mine):
            space = battle.ships[mine.layer].design.space
            mine.x = min(mine.layer_x + draw(battle, space), battle.width - 1)
            mine.y = min(mine.layer_y + draw(battle, space), battle.height - 1)
