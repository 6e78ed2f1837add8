"""Sensors and Comms."""

from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.packing import has
from starfray.core.sides import enemy_slots
from starfray.drifters.rules.combat.damage import harm_system
from starfray.drifters.rules.combat.defenses import ecm_is_running
from starfray.drifters.rules.combat.locks import break_lock, break_locks, is_jammed
from starfray.drifters.rules.dice import as_ordered, oppose, throw, use_relay
from starfray.drifters.rules.space import band, reveal
from starfray.drifters.rules.spends.spending import bought, open_spends, passed
from starfray.drifters.rules.systems import tell
from starfray.drifters.state import AVERAGE, HARD, SEVERE, Battle, Ship
from starfray.drifters.vocabulary import Band, Ecm, Function, Ordnance, Post, Skill, System, Tag
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import Spend

SCAN_DIFFICULTY = (AVERAGE, AVERAGE, AVERAGE, HARD, SEVERE, SEVERE)  # by Band
VENT_BLOOM = 2


@rule
def _electronics(battle: Battle, slot: int, difficulty: int, through_jam: bool = False) -> None:
    ship = battle.ships[slot]
    as_ordered(battle, slot, Skill.ELECTRONICS, difficulty, System.SENSORS)
    battle.modifiers.steps += is_jammed(ship, Function.SENSORS) and not through_jam
    battle.modifiers.steps -= ship.this_round.boosted_sensors
    ship.this_round.boosted_sensors = False


@rule
def _faintness(ship: Ship) -> int:
    """The Bane Dice that a low signature adds to a search or a scan."""
    return int(ship.running_cold) + ship.stance.silent


@rule
def detect(battle: Battle, slot: int, other: int, scanning: bool) -> None:
    quarry = battle.ships[other]
    _electronics(battle, slot, AVERAGE)
    oppose(battle, other, Post.SENSORS, Skill.ELECTRONICS)
    signature = int(quarry.this_round.scanning) + quarry.stance.jamming
    signature += VENT_BLOOM * (quarry.last_vent >= battle.round - 1)
    battle.pool.boon += signature + scanning
    battle.pool.bane += _faintness(quarry)
    use_relay(battle, battle.ships[slot])
    if throw(battle, Roll.DETECT, slot):
        reveal(battle, other)


@rule
def active_scan(battle: Battle, slot: int, other: int) -> None:
    target = battle.ships[other]
    battle.ships[slot].this_round.scanning = True
    if target.hidden:
        detect(battle, slot, other, True)
        return
    _electronics(battle, slot, SCAN_DIFFICULTY[band(battle, slot, other)])
    battle.pool.bane += _faintness(target)
    use_relay(battle, battle.ships[slot])
    if throw(battle, Roll.SCAN, slot):
        target.scanned, target.ghost = True, False
        emit(battle, Event.SCANS, slot, other)


@rule
def target_lock(battle: Battle, slot: int, other: int) -> None:
    ship, target = battle.ships[slot], battle.ships[other]
    _electronics(battle, slot, HARD if target.last_evasion >= battle.round - 1 else AVERAGE)
    battle.pool.bane += target.ghost
    use_relay(battle, ship)
    if ship.located == other:
        battle.modifiers.steps -= 1
        ship.located = NOBODY
    if throw(battle, Roll.TARGET_LOCK, slot):
        ship.this_round.target_lock = other
        tell(battle, Event.LOCKS, slot, other)


@rule
def jamming_reach(ship: Ship) -> int:
    """The farthest band, or NOBODY with no ECM running."""
    if not ecm_is_running(ship):
        return NOBODY
    return Band.LONG if ship.design.ecm == Ecm.MILITARY_SUITE else Band.MEDIUM


@rule
def jam(battle: Battle, slot: int, other: int) -> None:
    battle.ships[slot].stance.jamming = True
    _electronics(battle, slot, AVERAGE)
    battle.pool.bane += has(battle.ships[slot].rerouted, System.ECM)
    oppose(battle, other, Post.SENSORS, Skill.ELECTRONICS)
    throw(battle, Roll.JAM, slot)
    open_spends(battle, Roll.JAM, slot, other)


@rule
def conclude_jam(battle: Battle, slot: int, other: int) -> None:
    target, function = battle.ships[other], battle.order.choice
    if passed(battle):
        target.jammed_by[function] = slot
        emit(battle, Event.JAMS, slot, other, function)
        if function == Function.TARGETING:
            for quarry in enemy_slots(battle, other):
                break_locks(battle, other, quarry)
        elif function == Function.NAVIGATION and target.course_plotted:
            target.course_plotted, target.course_lost = False, True
    harm_system(battle, slot, System.ECM, int(bought(battle, Spend.FEEDBACK)))


@rule
def counter_jam(battle: Battle, slot: int, friend: int, function: int) -> None:
    jammer = battle.ships[friend].jammed_by[function]
    _electronics(battle, slot, AVERAGE, True)
    oppose(battle, jammer, Post.SENSORS, Skill.ELECTRONICS)
    if throw(battle, Roll.COUNTER_JAM, slot):
        battle.ships[friend].jammed_by[function] = NOBODY
        tell(battle, Event.UNJAMS, slot, friend, function)
    open_spends(battle, Roll.COUNTER_JAM, slot, jammer)


@rule
def conclude_counter_jam(battle: Battle, slot: int, jammer: int) -> None:
    if bought(battle, Spend.LOCATE_JAMMER):
        battle.ships[slot].located = jammer


@rule
def shake_lock(battle: Battle, slot: int, other: int, mount: int) -> None:
    ship = battle.ships[slot]
    scrambling = ship.design.ecm >= Ecm.SIGNAL_SCRAMBLER and ecm_is_running(ship)
    weapon = battle.ships[other].design.mounts[mount]
    capital = weapon.interceptable == Ordnance.TORPEDO and not has(
        weapon.tags, Tag.CARRIES_BOARDERS
    )
    _electronics(battle, slot, AVERAGE if scrambling and not capital else HARD)
    if throw(battle, Roll.BREAK_LOCK, slot):
        break_lock(battle, other, mount, slot)


@rule
def relay(battle: Battle, slot: int, friend: int) -> None:
    _electronics(battle, slot, AVERAGE)
    if throw(battle, Roll.RELAY, slot):
        battle.ships[friend].relayed = True
        tell(battle, Event.RELAYS, slot, friend)


@rule
def raise_ghost(battle: Battle, slot: int) -> None:
    _electronics(battle, slot, HARD)
    if throw(battle, Roll.GHOST, slot):
        battle.ships[slot].ghost = True
        tell(battle, Event.GHOST, slot)


@rule
def keep_silence(battle: Battle, slot: int) -> None:
    battle.ships[slot].stance.silent, battle.ships[slot].ghost = True, False
    tell(battle, Event.SILENCE, slot)
