"""Redrawing what one side cannot know of the other, for search.

No draw rests on the secret that it replaces, or a search could still tell the secret.
"""

from starfray.core.compiler import rule
from starfray.core.dice import draw
from starfray.core.names import NOBODY, Side
from starfray.core.packing import clear
from starfray.core.sides import fill, flagship, opposing, side_slots
from starfray.drifters.rules.combat.damage import UP_TO, critical_at
from starfray.drifters.rules.space import FACINGS, rotate
from starfray.drifters.rules.systems import has_system, is_unseen
from starfray.drifters.state import MAX_PLACE, NEVER, Battle, Ship
from starfray.drifters.vocabulary import SYSTEMS, Band, Critical, Hazard, Spread, System
from starfray.jit.machine import reset

HEAT_A_TURN = 3  # about the most that a ship gains
DAMAGE_A_CRITICAL = 6  # Hull and System Damage, for each Critical Hit that may have come with it
JAM_ODDS = 12  # one weapon in so many


@rule
def redraw_hidden(battle: Battle, side: int) -> None:
    """An enemy that has a decision to make is left as it is, since its choices rest on it."""
    for slot in side_slots(battle, opposing(side)):
        ship = battle.ships[slot]
        if not ship.in_play or slot == battle.task.ship:
            continue
        turns = battle.round - ship.waiting
        if is_unseen(battle, slot):
            _redraw_damage(battle, slot)
            turns = battle.round
        if not ship.scanned:
            _redraw_stores(battle, ship, turns + (ship.hull_damage + ship.system_damage > 0))
            _redraw_marks(battle, ship)
            _redraw_criticals(battle, ship)
        if ship.hidden and ship.chase.against == ship.docked_with == NOBODY:
            _redraw_place(battle, slot, side)
            _redraw_doings(battle, slot, side)
        elif ship.stance.hidden_turn:
            turned = 1 + draw(battle, FACINGS - 1)
            rotate(battle, ship.pose, turned - ship.stance.hidden_turn)
            ship.stance.hidden_turn = turned


@rule
def _redraw_damage(battle: Battle, slot: int) -> None:
    """A ship that nobody has found is much as the scenario left it."""
    ship = battle.ships[slot]
    crippled = battle.terms.crippled and slot == battle.first_slot[Side.BLUE]
    ship.hull_damage = draw(battle, min(2, ship.design.hull_points))
    ship.system_damage = ship.design.system_points * crippled
    ship.scanned = False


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
def _redraw_doings(battle: Battle, slot: int, side: int) -> None:
    """How a hidden ship lies, and what it has been about."""
    ship = battle.ships[slot]
    fill(ship.pose.bearings, draw(battle, FACINGS))
    ship.pose.elevation = draw(battle, 3) - 1 if battle.rules.elevation else 0
    for watcher in side_slots(battle, side):
        battle.ships[watcher].pose.bearings[slot] = draw(battle, FACINGS)
        if battle.turn.ship == watcher:
            battle.turn.pose.bearings[slot] = battle.ships[watcher].pose.bearings[slot]
    reset(ship.stance)
    reset(ship.this_round)
    ship.stance.evasion, ship.stance.silent = draw(battle, 2), draw(battle, 2) == 0
    ship.drifting = ship.running_cold = draw(battle, 4) == 0
    ship.ghost = draw(battle, 4) == 0 and not ship.stance.silent
    ship.heading = ship.overburns = 0
    ship.last_move = ship.last_evasion = ship.last_overburn = ship.last_vent = NEVER
    for mount in range(ship.design.mount_count):
        ship.mounts[mount].locked_on = NOBODY


@rule
def _redraw_stores(battle: Battle, ship: Ship, turns: int) -> None:
    """Heat, ammunition and stoppages, as so many turns could have left them."""
    ship.heat = draw(battle, min(ship.design.heat_threshold, HEAT_A_TURN * turns) + 1)
    for mount in range(ship.design.mount_count):
        weapon, state = ship.design.mounts[mount], ship.mounts[mount]
        state.ammo = weapon.ammo - draw(battle, min(weapon.ammo, weapon.salvo * turns) + 1)
        state.reloading = draw(battle, weapon.slow_firing * (turns > 0) + 1)
        state.jammed = draw(battle, JAM_ODDS) == 0 and turns > 0


@rule
def _redraw_marks(battle: Battle, ship: Ship) -> None:
    fill(ship.marks, 0)
    clear(ship.rerouted)
    for _ in range(ship.system_damage):
        system = draw(battle, SYSTEMS)  # one that it lacks stands for the grid
        ship.marks[system] += has_system(ship, system)


@rule
def _redraw_criticals(battle: Battle, ship: Ship) -> None:
    """None is Deadly. Half of those that start an ongoing effect have yet to be stopped."""
    damage = ship.hull_damage + ship.system_damage
    fill(ship.criticals, 0)
    fill(ship.hazards, Spread.NONE)
    ship.lurching, ship.cascade_at = False, System.REACTOR
    ship.critical_count = draw(battle, 1 + -(-damage // DAMAGE_A_CRITICAL))
    for _ in range(ship.critical_count):
        critical = critical_at(1 + draw(battle, UP_TO[Critical.MAGAZINE_ALIGHT]))
        ship.criticals[critical] += 1
        if draw(battle, 2) == 0:
            _linger(ship, critical)


@rule
def _linger(ship: Ship, critical: int) -> None:
    if critical == Critical.DECK_LURCH:
        ship.lurching = True
    elif critical == Critical.BURNING_CONDUIT:
        ship.hazards[Hazard.FIRE] = Spread.ACTIVE
    elif critical == Critical.HOLED_DECK:
        ship.hazards[Hazard.ATMOSPHERE_LOSS] = Spread.ACTIVE
    elif critical == Critical.BUS_ARC:
        ship.hazards[Hazard.CASCADE] = Spread.ACTIVE
    elif critical == Critical.MAGAZINE_ALIGHT:
        ship.hazards[Hazard.FIRE] = Spread.RAGING
        ship.hazards[Hazard.UNSTABLE_AMMUNITION] = Spread.ACTIVE
