"""Hull Damage, System Damage, Heat, Critical Hits, and the loss of a ship."""

import numpy as np

from starfray.core.compiler import rule
from starfray.core.dice import draw
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.sides import all_slots, opposing
from starfray.drifters.rules.combat.defenses import damage_reduction
from starfray.drifters.rules.crew import is_boarded, lose, wound
from starfray.drifters.rules.dice import plain_roll
from starfray.drifters.rules.systems import armor, confide, out_of_control, tell
from starfray.drifters.state import MAX_COUNT, MAX_HEAT, Battle, Ship
from starfray.drifters.vocabulary import (
    GRID,
    Berth,
    Critical,
    Door,
    Ending,
    Hazard,
    Severity,
    Spread,
    System,
    Zone,
)
from starfray.drifters.vocabulary.events import Event, weapon_number
from starfray.drifters.vocabulary.rolls import Roll
from starfray.jit.machine import reset

UP_TO = np.array([critical.up_to for critical in Critical], np.int64)
SEVERITY_OF = np.array([critical.severity for critical in Critical], np.int64)
CRITICALS = len(Critical)
PER_CRITICAL = 10  # added to the d100 for each that the ship has
BLOWOUT_WOUNDS = 12


@rule
def gain_heat(battle: Battle, slot: int, heat: int) -> None:
    """Or lose it, if negative."""
    ship = battle.ships[slot]
    now = max(min(ship.heat + heat, MAX_HEAT), 0)
    if now != ship.heat and ship.in_play:
        ship.heat = now
        confide(battle, Event.HEAT, slot, now)


@rule
def past_defenses(ship: Ship, kind: int, damage: int, pierce: int, bypass: bool) -> int:
    """The Hull Damage that is left after screens and Armor."""
    if bypass:
        return damage
    return max(damage - damage_reduction(ship, kind) - max(armor(ship) - pierce, 0), 0)


@rule
def harm_hull(battle: Battle, slot: int, damage: int, ending: int = Ending.DESTROYED) -> None:
    ship = battle.ships[slot]
    if damage <= 0 or not ship.in_play:
        return
    points = ship.design.hull_points
    ship.hull_damage = min(ship.hull_damage + damage, points)
    tell(battle, Event.HULL_DAMAGE, slot, NOBODY, damage, ship.hull_damage, points)
    if ship.hull_damage == points:
        take_out(battle, slot, ending)


@rule
def harm_system(battle: Battle, slot: int, system: int, damage: int) -> None:
    ship = battle.ships[slot]
    points = ship.design.system_points
    damage = min(damage, points - ship.system_damage)
    if damage <= 0 or not ship.in_play:
        return
    ship.system_damage += damage
    tell(battle, Event.SYSTEM_DAMAGE, slot, NOBODY, damage, ship.system_damage, points)
    if system != GRID:
        ship.marks[system] += damage
        confide(battle, Event.MARKED, slot, system)
    if out_of_control(ship):
        ship.drifting = ship.running_cold = ship.ghost = False
        tell(battle, Event.OUT_OF_CONTROL, slot)
        _let_go(battle, slot)
        _count_against_line(battle, slot)


@rule
def _let_go(battle: Battle, slot: int) -> None:
    """Of whatever the ship has in a tractor."""
    for other in all_slots(battle):
        if battle.ships[other].held_by == slot:
            battle.ships[other].held_by = NOBODY


@rule
def _count_against_line(battle: Battle, slot: int) -> None:
    """In a large battle, a ship that is destroyed or out of control costs its side Strength."""
    ship = battle.ships[slot]
    line = battle.lines[ship.side]
    if line.starting_strength == 0 or ship.written_off:
        return
    ship.written_off = True
    weaken_line(battle, ship.side, ship.design.scale)
    if slot == battle.first_slot[ship.side]:
        battle.lines[opposing(ship.side)].objective_met = True


@rule
def weaken_line(battle: Battle, side: int, loss: int) -> None:
    line = battle.lines[side]
    loss = min(loss, line.strength)
    line.strength -= loss
    line.unassigned = min(line.unassigned + loss, MAX_COUNT)
    emit(battle, Event.LINE_LOSES, battle.first_slot[side], NOBODY, loss, line.strength)


@rule
def start_drifting(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if ship.in_play and not (ship.drifting or ship.stowed or out_of_control(ship)):
        ship.drifting = True
        tell(battle, Event.DRIFTS, slot)


@rule
def start_hazard(battle: Battle, slot: int, hazard: int, spread: int = Spread.ACTIVE) -> None:
    ship = battle.ships[slot]
    if ship.in_play and ship.hazards[hazard] < spread:
        if hazard == Hazard.CASCADE and ship.hazards[hazard] == Spread.NONE:
            ship.cascade_at = System.REACTOR
        ship.hazards[hazard] = spread
        confide(battle, Event.HAZARD_STARTS, slot, hazard)


@rule
def jam_weapon(battle: Battle, slot: int, mount: int) -> None:
    battle.ships[slot].mounts[mount].jammed = True
    confide(battle, Event.JAMS_WEAPON, slot, weapon_number(battle.ships[slot].design, mount))


@rule
def critical_at(total: int) -> int:
    critical = 0
    while UP_TO[critical] < total:
        critical += 1
    return critical


@rule
def inflict_critical(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if not ship.in_play:
        return
    total = plain_roll(battle, Roll.CRITICAL, slot, 100, PER_CRITICAL * ship.critical_count)
    critical = critical_at(total)
    tell(battle, Event.CRITICAL_HIT, slot)
    confide(battle, Event.CRITICAL_EFFECT, slot, critical)
    if ship.critical_count < MAX_COUNT:
        ship.critical_count += 1
        ship.criticals[critical] += 1
    _suffer_critical(battle, slot, critical)
    if SEVERITY_OF[critical] >= Severity.MODERATE and ship.in_play and is_boarded(battle, slot):
        _shake_the_corridor(battle, slot)


@rule
def _suffer_critical(battle: Battle, slot: int, critical: int) -> None:
    """Those that last until they are repaired are read from `ship.criticals` where they tell."""
    ship = battle.ships[slot]
    if critical == Critical.DECK_LURCH:
        ship.lurching = True
    elif critical == Critical.COOLANT_MIST:
        gain_heat(battle, slot, 2)
    elif critical == Critical.PITTED_OPTICS:
        harm_system(battle, slot, System.SENSORS, 1)
    elif critical in (Critical.FEED_STOPPAGE, Critical.WRENCHED_MOUNT):
        if ship.design.mount_count == 0:
            harm_system(battle, slot, GRID, 1)
        elif critical == Critical.FEED_STOPPAGE:
            jam_weapon(battle, slot, draw(battle, ship.design.mount_count))
        else:
            harm_system(battle, slot, System.MOUNT_0 + draw(battle, ship.design.mount_count), 2)
    elif critical == Critical.SPALLED_PLATE:
        harm_hull(battle, slot, 2)
    elif critical == Critical.BURNING_CONDUIT:
        start_hazard(battle, slot, Hazard.FIRE)
    elif critical == Critical.HOLED_DECK:
        start_hazard(battle, slot, Hazard.ATMOSPHERE_LOSS)
    elif critical == Critical.STUCK_THRUSTER:
        start_drifting(battle, slot)
    elif critical == Critical.BUS_ARC:
        harm_system(battle, slot, System.REACTOR, 1)
        start_hazard(battle, slot, Hazard.CASCADE)
    elif critical == Critical.CRACKED_NOZZLE:
        harm_system(battle, slot, System.ENGINE, 1)
    elif critical == Critical.CONSOLE_BLOWOUT:
        _blow_out_a_console(battle, slot)
    elif critical == Critical.MAGAZINE_ALIGHT:
        start_hazard(battle, slot, Hazard.FIRE, Spread.RAGING)
        start_hazard(battle, slot, Hazard.UNSTABLE_AMMUNITION)
    elif critical == Critical.BUCKLED_FRAME:
        harm_hull(battle, slot, ship.design.hull_points // 4)
        start_hazard(battle, slot, Hazard.ATMOSPHERE_LOSS, Spread.RAGING)
    elif critical == Critical.BLACKOUT:
        harm_system(battle, slot, GRID, ship.design.system_points)
    elif critical == Critical.KEEL_PARTS:
        harm_hull(battle, slot, ship.design.hull_points - ship.hull_damage)


@rule
def _blow_out_a_console(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    seated = 0
    for person in range(ship.design.crew_count):
        seated += ship.crew[person].post != NOBODY
    if seated == 0:
        harm_system(battle, slot, GRID, 1)
        return
    unlucky = draw(battle, seated)
    for person in range(ship.design.crew_count):
        unlucky -= ship.crew[person].post != NOBODY
        if unlucky < 0:
            wounds = BLOWOUT_WOUNDS - ship.design.crew[person].resistance
            wound(battle, slot, person, wounds // 2 if ship.stance.braced else wounds)
            return


@rule
def _shake_the_corridor(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    face = plain_roll(battle, Roll.COMPARTMENT, slot, 6)
    if face == 1:
        ship.doors[Zone.CORRIDOR] = Door.SHUT
        tell(battle, Event.SEALS, slot, NOBODY, Zone.CORRIDOR)
    elif face == 2:
        ship.weightless = Zone.CORRIDOR
        tell(battle, Event.WEIGHTLESS, slot, NOBODY, Zone.CORRIDOR)
    elif face == 3:
        start_hazard(battle, slot, Hazard.VACUUM)


@rule
def undock(battle: Battle, slot: int) -> None:
    other = battle.ships[slot].docked_with
    if other != NOBODY:
        tell(battle, Event.UNDOCKS, slot, other)
        for end in (battle.ships[slot], battle.ships[other]):
            end.docked_with = NOBODY
            end.fitted_collar = end.entangled = False


@rule
def take_out(battle: Battle, slot: int, ending: int) -> None:
    """Remove a ship from play, with its stowed craft. A wreck's cradles let theirs go."""
    wrecked = ending in (Ending.DESTROYED, Ending.COLLISION)
    _remove(battle, slot, ending)
    if wrecked:
        _count_against_line(battle, slot)
    for other in all_slots(battle):
        craft = battle.ships[other]
        if craft.in_play and craft.stowed and craft.carrier == slot:
            if wrecked and battle.ships[slot].design.bays[craft.design.home_bay] == Berth.CRADLE:
                craft.stowed = False
            else:
                _remove(battle, other, ending)


@rule
def _remove(battle: Battle, slot: int, ending: int) -> None:
    ship = battle.ships[slot]
    ship.in_play = ship.waiting = ship.stowed = ship.hidden = False
    ship.fate = battle.last_loss = ending
    tell(battle, Event.LOST, slot, NOBODY, ending)
    undock(battle, slot)
    if ship.chase.against != NOBODY:
        reset(battle.ships[ship.chase.against].chase)
        reset(ship.chase)
    _let_go(battle, slot)
    for other in all_slots(battle):
        remaining = battle.ships[other]
        for person in range(remaining.design.crew_count):
            if other == slot or remaining.crew[person].aboard == slot:
                lose(remaining.crew[person])
