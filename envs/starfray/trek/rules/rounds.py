"""The starting range, initiative, and the start of each round and turn."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.dice import draw, roll
from starfray.core.events import emit
from starfray.core.names import NOBODY, Side
from starfray.core.outcomes import begin_round, out_of_rounds
from starfray.core.sides import all_slots, fill
from starfray.jit.machine import count_bits, lowest_bit
from starfray.trek.rules.endings import decide_at_limit
from starfray.trek.rules.power import roll_for_auxiliary_power
from starfray.trek.rules.ranges import drive, take_places
from starfray.trek.state import ABILITIES, Battle
from starfray.trek.vocabulary import Decision, Event, Range, Roll, Station, Step


@rule
def prepare(battle: Battle) -> None:
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        if ship.side != Side.NEUTRAL:  # a wreck is disabled, with every rating at 0
            for ability in range(ABILITIES):
                ship.ratings[ability] = ship.design.ratings[ability]
                battle.starting_strength[ship.side] += ship.ratings[ability]
            for officer in range(ship.design.officer_count):
                ship.hit_points[officer] = ship.design.officers[officer].hit_points
    take_places(battle, Range.PHASER if battle.starting_range == NOBODY else battle.starting_range)
    then(battle, Step.OPEN)
    then(battle, Step.ROUND)


@rule
def _combatants(battle: Battle) -> int:
    return battle.first_slot[Side.NEUTRAL]


@rule
def open_battle(battle: Battle) -> None:
    """The range comes first: a ship that knew it was to act last would call a stand-off."""
    if battle.starting_range == NOBODY:
        ask(battle, Decision.STARTING_RANGE, _win_starting_range(battle), Station.HELM)
    else:
        emit(battle, Event.RANGE, NOBODY, NOBODY, battle.starting_range)
    then(battle, Step.INITIATIVE)


@rule
def order_turns(battle: Battle) -> None:
    _roll_initiative(battle)
    for place in range(_combatants(battle)):
        emit(battle, Event.INITIATIVE, _ranked(battle, place), NOBODY, place + 1)


@rule
def _roll_drives(battle: Battle, purpose: int, rolling: int) -> None:
    """Roll for each ship whose bit is set in `rolling`. If none has a drive, they draw lots."""
    any_drive = False
    for slot in range(_combatants(battle)):
        if rolling >> slot & 1:
            battle.drive_rolls[slot] = roll(battle, purpose, slot, drive(battle, slot))
            any_drive |= drive(battle, slot) > 0
    if not any_drive:
        for _ in range(draw(battle, count_bits(rolling))):
            rolling &= rolling - 1
        battle.drive_rolls[lowest_bit(rolling)] = 1


@rule
def _beaten_by(battle: Battle, ship: int, rolling: int) -> int:
    rivals = 0
    for slot in range(_combatants(battle)):
        if rolling >> slot & 1:
            rivals += battle.drive_rolls[slot] > battle.drive_rolls[ship]
    return rivals


@rule
def _roll_initiative(battle: Battle) -> None:
    """Ships that share a place, as all do at first, roll and fall behind those that beat them."""
    for slot in range(_combatants(battle)):
        battle.ships[slot].initiative = 0
    place = 0
    while place < _combatants(battle):
        level = 0
        for slot in range(_combatants(battle)):
            level |= (battle.ships[slot].initiative == place) << slot
        if count_bits(level) == 1:
            place += 1
            continue
        _roll_drives(battle, Roll.INITIATIVE, level)
        for slot in range(_combatants(battle)):
            if level >> slot & 1:
                battle.ships[slot].initiative += _beaten_by(battle, slot, level)


@rule
def _win_starting_range(battle: Battle) -> int:
    leading = (1 << _combatants(battle)) - 1
    while count_bits(leading) > 1:
        rolling = leading
        _roll_drives(battle, Roll.STARTING_RANGE, rolling)
        for slot in range(_combatants(battle)):
            if _beaten_by(battle, slot, rolling) > 0:
                leading &= ~(1 << slot)
    return lowest_bit(leading)


@rule
def _ranked(battle: Battle, place: int) -> int:
    for slot in range(_combatants(battle)):
        if battle.ships[slot].initiative == place:
            return slot
    return NOBODY


@rule
def set_starting_range(battle: Battle, starting_range: int) -> None:
    battle.starting_range = starting_range
    take_places(battle, starting_range)
    emit(battle, Event.RANGE, NOBODY, NOBODY, starting_range)


@rule
def next_round(battle: Battle) -> None:
    if out_of_rounds(battle):
        decide_at_limit(battle)
        return
    begin_round(battle)
    for place in range(_combatants(battle)):
        then(battle, Step.BEGIN_TURN, _ranked(battle, place))
    then(battle, Step.ROUND)


@rule
def begin_turn(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if not ship.in_play:
        return
    emit(battle, Event.TURN, slot)
    for other in all_slots(battle):
        battle.ships[other].was_shielded = False
    fill(ship.attempted, False)
    fill(ship.detected_by, False)
    ship.pursued = ship.coordinated = ship.shields_open = False
    ship.jamming = ship.signal = 0
    roll_for_auxiliary_power(battle, slot)
    ask(battle, Decision.TURN, slot, Station.CAPTAIN)
