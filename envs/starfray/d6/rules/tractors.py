"""Tractor beams: taking hold of a ship and drawing it in."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.sides import all_slots
from starfray.d6.rules.contacts import tell
from starfray.d6.rules.damage import chart_row, lose_moves, resist, take_stock
from starfray.d6.rules.dice import less, raised, roll_code, size_advantage
from starfray.d6.rules.endings import take_out
from starfray.d6.rules.geometry import arc_toward, displace, range_to, turn_toward, turned
from starfray.d6.rules.mounts import guns_in_arc
from starfray.d6.rules.systems import ionization
from starfray.d6.state import FATAL_MOVES, Battle, Ship
from starfray.d6.vocabulary import Ending, Event, Roll, Speed

UNRESISTED_PULL = 5


@rule
def roll_beam(battle: Battle, holder: int, weapon: int, captive: int, bonus: int = 0) -> int:
    ship = battle.ships[holder]
    beam = ship.design.weapons[weapon]
    dice, pips = less(beam.damage, ionization(ship))
    dice += size_advantage(beam.scale, battle.ships[captive].design.scale)
    dice, pips = raised(dice, pips, bonus)
    return roll_code(battle, Roll.BEAM, holder, dice, pips)


@rule
def _contest(battle: Battle, holder: int, weapon: int, captive: int, bonus: int = 0) -> int:
    pull = roll_beam(battle, holder, weapon, captive, bonus)
    return pull - resist(battle, captive, battle.ships[holder].design.weapons[weapon].scale)


@rule
def try_to_seize(battle: Battle, holder: int, weapon: int, target: int, bonus: int) -> None:
    if _contest(battle, holder, weapon, target, bonus) < 0:
        tell(battle, Event.UNHARMED, target)
        return
    ship = battle.ships[target]
    ship.held_by, ship.held_with, ship.speed, ship.covered = holder, weapon, Speed.STOPPED, 0
    tell(battle, Event.SEIZES, holder, target)


@rule
def _let_go(battle: Battle, slot: int) -> None:
    battle.ships[slot].held_by = NOBODY
    tell(battle, Event.FREE, slot)


@rule
def _beam_bears(holder: Ship, captive: Ship) -> bool:
    beam, guns = holder.design.weapons[captive.held_with], holder.batteries[captive.held_with].guns
    in_arc = guns_in_arc(beam, guns, arc_toward(holder, captive)) > 0
    return in_arc and range_to(holder, captive) <= beam.long


@rule
def check_holds(battle: Battle) -> None:
    """A hold lasts while a working projector has the captive in its arc and range."""
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        if ship.held_by != NOBODY and not _beam_bears(battle.ships[ship.held_by], ship):
            _let_go(battle, slot)


@rule
def submit(battle: Battle, slot: int) -> None:
    _draw_in(battle, slot, UNRESISTED_PULL)


@rule
def struggle(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    margin = _contest(battle, ship.held_by, ship.held_with, slot)
    if margin < 0:
        _let_go(battle, slot)
        return
    row = chart_row(margin)
    moves = min(row, FATAL_MOVES - 1 - ship.moves_lost)
    if moves > 0:
        lose_moves(battle, slot, moves, Ending.CAPTURED)
    _draw_in(battle, slot, row)
    take_stock(battle, slot)


@rule
def _draw_in(battle: Battle, slot: int, units: int) -> None:
    ship, holder = battle.ships[slot], battle.ships[slot].held_by
    gap = range_to(ship, battle.ships[holder])
    units = min(units, gap)
    displace(battle, ship, turned(ship.heading, turn_toward(ship, battle.ships[holder])), units)
    tell(battle, Event.DRAWN_IN, slot, holder, units)
    if units == gap:
        tell(battle, Event.CAPTURED, holder, slot)
        take_out(battle, slot, Ending.CAPTURED)
