"""Engineering: repairs, boosts, rerouting, Heat, and the ongoing effects that it must stop."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.packing import has, put
from starfray.drifters.actions import Order
from starfray.drifters.rules.chases import gain_ground
from starfray.drifters.rules.combat.damage import (
    CRITICALS,
    SEVERITY_OF,
    gain_heat,
    harm_hull,
    harm_system,
)
from starfray.drifters.rules.combat.defenses import WEAPON_TYPES, screen_is_up
from starfray.drifters.rules.crew import wound_all_in
from starfray.drifters.rules.dice import as_ordered, plain_roll, throw
from starfray.drifters.rules.spends.spending import bought, open_spends, passed
from starfray.drifters.rules.spends.uses import HAZARDS
from starfray.drifters.rules.stations.helm import may
from starfray.drifters.rules.systems import (
    HOT,
    confide,
    damage_on,
    dissipation,
    heat_tier,
    neighbour,
    tell,
    works,
)
from starfray.drifters.state import AVERAGE, EASY, HARD, SEVERE, Battle, Ship
from starfray.drifters.vocabulary import (
    GRID,
    SYSTEMS,
    Critical,
    Hazard,
    Move,
    Post,
    Severity,
    Skill,
    Spread,
    Station,
    System,
    Zone,
)
from starfray.drifters.vocabulary.agenda import Decision
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import Spend

BOOST_HEAT = 2
SURGE_HEAT = OVERLOAD_HEAT = 3
VACUUM_WOUNDS = 3
COOK_OFF_DAMAGE = 4
LASTING = tuple(map(int, (Critical.PEELED_BELT, Critical.CRACKED_NOZZLE, Critical.TORN_RADIATOR)))


@rule
def _craft(battle: Battle, roll: int, slot: int, difficulty: int) -> bool:
    as_ordered(battle, slot, Skill.CRAFT, difficulty)
    return throw(battle, roll, slot)


@rule
def critical_of(ship: Ship, severity: int) -> int:
    """One of the ship's Critical Hits of this severity, by choice one whose effect lasts."""
    for critical in LASTING:
        if ship.criticals[critical] > 0 and SEVERITY_OF[critical] == severity:
            return critical
    for critical in range(CRITICALS):
        if ship.criticals[critical] > 0 and SEVERITY_OF[critical] == severity:
            return critical
    return NOBODY


@rule
def mend(battle: Battle, slot: int, system: int) -> None:
    ship = battle.ships[slot]
    if damage_on(ship, system) > 0:
        ship.system_damage -= 1
        if system != GRID:
            ship.marks[system] -= 1
            put(ship.rerouted, system, has(ship.rerouted, system) and ship.marks[system] > 0)
        confide(battle, Event.REPAIRS, slot, system)


@rule
def offer_mends(battle: Battle, slot: int, system: int) -> None:
    """The system that was repaired, or one adjacent to it. The grid adjoins them all."""
    ship = battle.ships[slot]
    for other in range(GRID + 1):
        if damage_on(ship, other) > 0:
            same = GRID in (system, other) or system == other
            if same or system in (neighbour(ship, other, 1), neighbour(ship, other, -1)):
                offer(battle, Order.SYSTEM + other)


@rule
def repair_automatically(battle: Battle, slot: int) -> None:
    """It works on its own: on the most marked system, and on the grid last."""
    marks, worst, most = battle.ships[slot].marks, GRID, 0
    for system in range(SYSTEMS):
        if marks[system] > most:
            worst, most = system, marks[system]
    mend(battle, slot, worst)


@rule
def emergency_repair(battle: Battle, slot: int, system: int) -> None:
    ship = battle.ships[slot]
    difficulty = HARD if ship.under_fire else EASY if works(ship, system) else AVERAGE
    if critical_of(ship, Severity.DEADLY) != NOBODY:
        difficulty = SEVERE
    if _craft(battle, Roll.REPAIR, slot, difficulty):
        mend(battle, slot, system)
        mend_more(battle, slot, system, battle.result.boons - 1)


@rule
def mend_more(battle: Battle, slot: int, system: int, boons: int) -> None:
    if boons > 0:
        ask(battle, Decision.MEND, slot, Station.ENGINEERING, NOBODY, boons, system)


@rule
def repair_critical(battle: Battle, slot: int, severity: int) -> None:
    ship = battle.ships[slot]
    critical = critical_of(ship, severity)
    if critical != NOBODY and _craft(battle, Roll.REPAIR_CRITICAL, slot, EASY + severity):
        if critical == Critical.PEELED_BELT and ship.criticals[Critical.CRACKED_NOZZLE] > 0:
            ask(battle, Decision.RESTORE, slot, Station.ENGINEERING)
        else:
            restore(battle, slot, critical)


@rule
def offer_restorations(battle: Battle) -> None:
    """Two Severe hits have effects that last. The engine stands for its cracked nozzle."""
    offer(battle, Order.SYSTEM + System.ENGINE)
    offer(battle, Order.SEVERITY + Severity.SEVERE)


@rule
def critical_named(order: int) -> int:
    return Critical.CRACKED_NOZZLE if order == Order.SYSTEM else Critical.PEELED_BELT


@rule
def restore(battle: Battle, slot: int, critical: int) -> None:
    ship = battle.ships[slot]
    ship.criticals[critical] -= 1
    ship.critical_count -= 1
    confide(battle, Event.REPAIRS_CRITICAL, slot, critical)


@rule
def boost(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    ship.weapons_boosted = ship.weapons_boosted or battle.order.order == Order.BOOST_WEAPONS
    _craft(battle, Roll.BOOST, slot, AVERAGE)
    ship.this_round.donor = battle.order.donor
    open_spends(battle, Roll.BOOST, slot)


@rule
def _boosted_system(battle: Battle, ship: Ship) -> int:
    order = battle.order.order
    if order in (Order.BOOST_WEAPONS, Order.BOOST_POINT_DEFENSE):
        return battle.order.system
    if order in (Order.BOOST_DRIVES, Order.BOOST_SENSORS):
        return System.ENGINE if order == Order.BOOST_DRIVES else System.SENSORS
    for kind in range(WEAPON_TYPES):
        if screen_is_up(ship, kind):
            return System.KINETIC_SCREEN + kind
    return GRID


@rule
def conclude_boost(battle: Battle, slot: int) -> None:
    ship, order = battle.ships[slot], battle.order.order
    system = _boosted_system(battle, ship)
    gain_heat(battle, slot, BOOST_HEAT + SURGE_HEAT * bought(battle, Spend.SURGE))
    harm_system(battle, slot, system, int(bought(battle, Spend.SURGE)))
    if not passed(battle) or bought(battle, Spend.FAILED_DRAW):
        return
    suite = order == Order.BOOST_POINT_DEFENSE and system == GRID
    tell(battle, Event.BOOSTS_SUITE if suite else Event.BOOSTS, slot, NOBODY, system)
    if order == Order.BOOST_WEAPONS:
        ship.this_round.boosted_mount = system - System.MOUNT_0
    elif order == Order.BOOST_SCREENS:
        ship.stance.boosted_screens = True
    elif order == Order.BOOST_POINT_DEFENSE:
        ship.stance.boosted_point_defense, ship.stance.boosted_defense = True, system
    elif order == Order.BOOST_SENSORS:
        ship.this_round.boosted_sensors = True
    elif ship.chase.against != NOBODY:
        if may(ship, Move.CHASE):
            gain_ground(battle, slot, 1)
    elif battle.turn.pilot != NOBODY:
        battle.order.person, battle.order.post = battle.turn.pilot, Post.HELM
        ask(battle, Decision.EXTRA_MOVE, slot, Station.HELM)


@rule
def reroute(battle: Battle, slot: int) -> None:
    _craft(battle, Roll.REROUTE, slot, HARD)
    open_spends(battle, Roll.REROUTE, slot)


@rule
def conclude_reroute(battle: Battle, slot: int) -> None:
    ship, order = battle.ships[slot], battle.order.order
    system = ship.cascade_at if order == Order.HOLD_CASCADE else battle.order.system
    if passed(battle):
        confide(battle, Event.REROUTES, slot, system)
        if order == Order.REROUTE:
            put(ship.rerouted, system, ship.marks[system] > 0)
        elif order == Order.REROUTE_POWER:
            ship.this_round.unloaded_mount = system - System.MOUNT_0
        else:
            ship.this_round.cascade_held = True
    harm_system(battle, slot, neighbour(ship, system, 1), int(bought(battle, Spend.KNOCK_ON)))
    harm_system(battle, slot, system, int(bought(battle, Spend.BURN_OUT)))


@rule
def damage_control(battle: Battle, slot: int, hazard: int) -> None:
    raging = battle.ships[slot].hazards[hazard] == Spread.RAGING
    _craft(battle, Roll.DAMAGE_CONTROL, slot, HARD if raging else AVERAGE)
    open_spends(battle, Roll.DAMAGE_CONTROL, slot)


@rule
def stop_hazard(battle: Battle, slot: int, hazard: int) -> None:
    battle.ships[slot].hazards[hazard] = Spread.NONE
    confide(battle, Event.HAZARD_ENDS, slot, hazard)


@rule
def conclude_damage_control(battle: Battle, slot: int) -> None:
    hazards, hazard = battle.ships[slot].hazards, battle.order.choice
    if bought(battle, Spend.ONLY_REDUCED):
        hazards[hazard] = min(hazards[hazard], Spread.REDUCED)
        confide(battle, Event.HAZARD_REDUCED, slot, hazard)
    elif passed(battle):
        stop_hazard(battle, slot, hazard)
    if bought(battle, Spend.SECOND_HAZARD):
        ask(battle, Decision.SECOND_HAZARD, slot, Station.ENGINEERING, NOBODY, hazard)


@rule
def manage_heat(battle: Battle, slot: int) -> None:
    if _craft(battle, Roll.MANAGE_HEAT, slot, AVERAGE):
        gain_heat(battle, slot, -1 - battle.result.boons)


@rule
def vent_heat(battle: Battle, slot: int) -> None:
    battle.ships[slot].last_vent = battle.round
    gain_heat(battle, slot, -dissipation(battle.ships[slot]))


@rule
def reroute_cooling(battle: Battle, slot: int, system: int) -> None:
    if _craft(battle, Roll.REROUTE_COOLING, slot, AVERAGE):
        battle.ships[slot].this_round.cooled_mount = system - System.MOUNT_0


@rule
def overload(battle: Battle, slot: int) -> None:
    battle.ships[slot].this_round.overloaded = True
    tell(battle, Event.OVERLOADS, slot)
    gain_heat(battle, slot, OVERLOAD_HEAT)


@rule
def dissipate(battle: Battle, slot: int) -> None:
    """At the end of a round. Heat that is still far over the threshold does damage."""
    ship = battle.ships[slot]
    gain_heat(battle, slot, -dissipation(ship))
    harm_system(battle, slot, GRID, heat_tier(ship) - HOT + 1)


@rule
def tick_hazards(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    for hazard in range(HAZARDS):
        spread = ship.hazards[hazard]
        if spread != Spread.NONE and ship.in_play:
            if spread <= Spread.REDUCED:
                ship.hazards[hazard] = spread - 1
            _tick(battle, slot, hazard)


@rule
def _tick(battle: Battle, slot: int, hazard: int) -> None:
    ship = battle.ships[slot]
    if hazard == Hazard.FIRE:
        harm_hull(battle, slot, 1)
        gain_heat(battle, slot, 1)
    elif hazard == Hazard.ATMOSPHERE_LOSS:
        wound_all_in(battle, slot, NOBODY, 0 if ship.stance.braced else 1)
    elif hazard == Hazard.VACUUM:
        wounds = VACUUM_WOUNDS // 2 if ship.stance.braced else VACUUM_WOUNDS
        wound_all_in(battle, slot, Zone.CORRIDOR, wounds)
    elif hazard == Hazard.CASCADE:
        if not ship.this_round.cascade_held:
            ship.cascade_at = neighbour(ship, ship.cascade_at, 1)
            harm_system(battle, slot, ship.cascade_at, 1)
    elif plain_roll(battle, Roll.AMMUNITION, slot, 6) == 1:
        stop_hazard(battle, slot, hazard)
        harm_hull(battle, slot, COOK_OFF_DAMAGE)
