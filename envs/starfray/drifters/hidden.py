"""Redrawing what one side cannot know of the other, for search."""

from starfray.core.compiler import rule
from starfray.core.dice import draw
from starfray.core.names import NOBODY
from starfray.core.sides import flagship, opposing, side_slots
from starfray.drifters.damage import CRITICALS
from starfray.drifters.space import FACINGS, rotate
from starfray.drifters.state import MAX_PLACE, Battle, Ship
from starfray.drifters.systems import has_system
from starfray.drifters.vocabulary import SYSTEMS, Band, Critical, System


@rule
def redraw_hidden(battle: Battle, side: int) -> None:
    """An enemy that has a decision to make is left as it is, since its choices rest on it."""
    for slot in side_slots(battle, opposing(side)):
        ship = battle.ships[slot]
        if not ship.in_play or slot == battle.task.ship:
            continue
        if not ship.scanned:
            _redraw_condition(battle, ship)
        if ship.stance.hidden_turn:
            turned = 1 + draw(battle, FACINGS - 1)
            rotate(battle, ship.pose, turned - ship.stance.hidden_turn)
            ship.stance.hidden_turn = turned
        if ship.hidden and ship.chase.against == ship.docked_with == NOBODY:
            _redraw_place(battle, slot, side)


@rule
def _redraw_place(battle: Battle, slot: int, side: int) -> None:
    """Somewhere beyond the whole of the watching side, on the hidden ship's own end."""
    way = 1 - 2 * side
    edge = battle.ships[flagship(battle, side)].pose.place * way
    for watcher in side_slots(battle, side):
        edge = max(edge, battle.ships[watcher].pose.place * way)
    place = max(min(way * (edge + Band.SHORT + draw(battle, Band.EXTREME)), MAX_PLACE), -MAX_PLACE)
    for other in side_slots(battle, opposing(side)):
        ship = battle.ships[other]
        if other == slot or (ship.stowed and ship.carrier == slot):
            ship.pose.place = place


@rule
def _shows(system: int) -> bool:
    """Damage to screens and ECM shows in the attacker's own dice and results."""
    return System.ECM <= system < System.MOUNT_0


@rule
def _redraw_condition(battle: Battle, ship: Ship) -> None:
    if battle.round <= 1 and ship.waiting and ship.system_damage + ship.hull_damage == 0:
        return
    ship.heat = draw(battle, ship.design.heat_threshold)
    for mount in range(ship.design.mount_count):
        full = ship.design.mounts[mount].ammo
        ship.mounts[mount].ammo = full - draw(battle, min(full, battle.round) + 1)
    unplaced = ship.system_damage
    for system in range(SYSTEMS):
        if _shows(system):
            unplaced -= ship.marks[system]
        else:
            ship.marks[system], ship.rerouted[system] = 0, False
    for _ in range(unplaced):
        system = draw(battle, SYSTEMS)  # one that it lacks stands for the grid
        if has_system(ship, system) and not _shows(system):
            ship.marks[system] += 1
    unplaced = 0
    for critical in range(CRITICALS):
        if critical not in (Critical.PEELED_BELT, Critical.CRACKED_NOZZLE):
            unplaced += ship.criticals[critical]
            ship.criticals[critical] = 0
    for _ in range(unplaced):
        ship.criticals[draw(battle, Critical.CRACKED_NOZZLE)] += 1
