"""The optional table of critical hits, and jury-rigging what it breaks."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.d20.actions import Order
from starfray.d20.rules.crew import check, in_fight, skill
from starfray.d20.rules.damage import drop_broken_holds
from starfray.d20.rules.weapons import weapon_number
from starfray.d20.state import Battle, Ship
from starfray.d20.vocabulary import Condition, Decision, Ending, Event, Roll, Station
from starfray.d20.vocabulary.equipment import DEFENSE_SYSTEMS, SYSTEMS, System, column

(
    NORMAL,
    CASUALTIES,
    SEVERE_GRAVITY,
    SEVERE_CASUALTIES,
    COMMS,
    DEFENSE_DAMAGED,
    ENGINES,
    SENSORS,
    TARGETING,
    WEAPON_DAMAGED,
    DEFENSE_DESTROYED,
    WEAPON_DESTROYED,
) = range(12)
HIGHEST_ROLL = column((35, 50, 55, 60, 65, 70, 75, 80, 85, 90, 95, 100))
MULTIPLIER = column((2, 2, 10, 10, 1, 1, 1, 1, 1, 1, 1, 1))
ENGINE_HIT = 2  # squares of speed
JURY_RIG_DC = 25


@rule
def _choices(ship: Ship, result: int) -> int:
    """The systems or weapons that a result could strike, as bits. Damaged ones can be destroyed."""
    choices = 0
    if result in (DEFENSE_DAMAGED, DEFENSE_DESTROYED):
        for system in range(DEFENSE_SYSTEMS):
            if ship.working[system] or (result == DEFENSE_DESTROYED and ship.damaged[system]):
                choices |= 1 << system
    else:
        for index in range(ship.design.mount_count):
            mount = ship.mounts[index]
            if mount.working or (result == WEAPON_DESTROYED and mount.damaged):
                choices |= 1 << index
    return choices


@rule
def _system_of(result: int) -> int:
    if result == COMMS:
        return System.COMMS
    return System.SENSORS if result == SENSORS else System.TARGETING


@rule
def _can_apply(ship: Ship, result: int) -> bool:
    if result in (NORMAL, SEVERE_GRAVITY):
        return True
    if result in (CASUALTIES, SEVERE_CASUALTIES):
        return ship.crew + ship.passengers > 0
    if result == ENGINES:
        return ship.speed_lost < ship.design.speed
    if result in (COMMS, SENSORS, TARGETING):
        return ship.working[_system_of(result)] > 0
    return _choices(ship, result) != 0


@rule
def roll_result(battle: Battle, attacker: int, slot: int) -> int:
    """A wing has too many ships for the table, and takes a normal critical hit."""
    ship = battle.ships[slot]
    while battle.rules.critical_table and ship.members == 1:
        rolled, result = roll(battle, Roll.CRITICAL, attacker, 1, 100), NORMAL
        while rolled > HIGHEST_ROLL[result]:
            result += 1
        if _can_apply(ship, result):
            return result
    return NORMAL


@rule
def afflict(battle: Battle, slot: int, condition: int, rounds: int) -> None:
    ship = battle.ships[slot]
    ship.conditions[condition] = max(ship.conditions[condition], rounds)
    emit(battle, Event.SUFFERS, slot, NOBODY, condition)


@rule
def _take_casualties(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    crew = min(roll(battle, Roll.CASUALTIES, slot, 1, 10), ship.crew)
    passengers = min(roll(battle, Roll.CASUALTIES, slot, 1, 10), ship.passengers)
    ship.crew -= crew
    ship.passengers -= passengers
    emit(battle, Event.CASUALTIES, slot, NOBODY, crew, passengers)
    if crew > 0 and ship.crew == 0:
        battle.last_loss = Ending.CREW_LOST
        drop_broken_holds(battle)


@rule
def apply_result(battle: Battle, attacker: int, slot: int, result: int) -> None:
    """All of a result but its damage."""
    ship = battle.ships[slot]
    if result == NORMAL or not ship.in_play:
        return
    ship.scarred = True
    if result in (SEVERE_GRAVITY, SEVERE_CASUALTIES):
        afflict(battle, slot, Condition.SHAKEN, 1)
    if result in (CASUALTIES, SEVERE_CASUALTIES):
        _take_casualties(battle, slot)
    elif result == SEVERE_GRAVITY:
        if ship.conditions[Condition.WEIGHTLESS] == 0:
            afflict(battle, slot, Condition.WEIGHTLESS, roll(battle, Roll.GRAVITY, slot, 1, 10))
    elif result == ENGINES:
        ship.speed_lost += ENGINE_HIT
        strike_system(battle, slot, System.ENGINES, result)
    elif result in (COMMS, SENSORS, TARGETING):
        strike_system(battle, slot, _system_of(result), result)
    else:
        ask(battle, Decision.STRIKE, attacker, Station.GUNNER, slot, result)


@rule
def offer_strikes(battle: Battle, slot: int, result: int) -> None:
    first = Order.SYSTEM if result in (DEFENSE_DAMAGED, DEFENSE_DESTROYED) else Order.WEAPON
    choices = _choices(battle.ships[slot], result)
    for choice in range(DEFENSE_SYSTEMS):
        if choices >> choice & 1:
            offer(battle, first + choice)


@rule
def strike_system(battle: Battle, slot: int, system: int, result: int) -> None:
    ship, destroyed = battle.ships[slot], result == DEFENSE_DESTROYED
    ship.working[system], ship.damaged[system] = False, not destroyed
    ship.on_autopilot &= system != System.AUTOPILOT
    emit(
        battle, Event.SYSTEM_DESTROYED if destroyed else Event.SYSTEM_DAMAGED, slot, NOBODY, system
    )
    if not in_fight(ship):  # below 0 hit points, and now without its nanites
        battle.last_loss = Ending.SHOT_DOWN
        drop_broken_holds(battle)


@rule
def strike_weapon(battle: Battle, slot: int, index: int, result: int) -> None:
    ship, destroyed = battle.ships[slot], result == WEAPON_DESTROYED
    mount = ship.mounts[index]
    if mount.working:
        mount.working -= 1
        mount.damaged += not destroyed
    else:
        mount.damaged -= 1
    event = Event.WEAPON_DESTROYED if destroyed else Event.WEAPON_DAMAGED
    emit(battle, event, slot, NOBODY, weapon_number(ship, index))


@rule
def offer_jury_rigs(battle: Battle, ship: Ship) -> None:
    """The engineer is someone other than the pilot, and spends none of the ship's actions."""
    if not ship.scarred or ship.turn.jury_rigged or ship.crew < 2 or skill(ship) + 20 < JURY_RIG_DC:
        return
    for system in range(SYSTEMS):
        if ship.damaged[system]:
            offer(battle, Order.SYSTEM + system)
    for index in range(ship.design.mount_count):
        if ship.mounts[index].damaged:
            offer(battle, Order.WEAPON + index)


@rule
def jury_rig(battle: Battle, slot: int, order: int, choice: int) -> None:
    ship = battle.ships[slot]
    ship.turn.jury_rigged = True
    if not check(battle, slot, Roll.REPAIR, JURY_RIG_DC):
        emit(battle, Event.FAILS, slot)
    elif order == Order.WEAPON:
        ship.mounts[choice].damaged -= 1
        ship.mounts[choice].working += 1
        emit(battle, Event.JURY_RIGS_WEAPON, slot, NOBODY, weapon_number(ship, choice))
    else:
        if choice == System.ENGINES:
            ship.speed_lost = max(ship.speed_lost - ENGINE_HIT, 0)
        mended = bool(choice != System.ENGINES or ship.speed_lost == 0)
        ship.working[choice], ship.damaged[choice] = mended, not mended
        emit(battle, Event.JURY_RIGS, slot, NOBODY, choice)
