"""Transporters and boarding actions."""

from starfray.core.agenda import then
from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.events import emit
from starfray.core.names import Side
from starfray.trek.rules.attacks import attack_margin
from starfray.trek.rules.damage import take_out
from starfray.trek.rules.defenses import defenses_against, shields
from starfray.trek.rules.power import commit, declare
from starfray.trek.rules.ranges import distance, within, wreck
from starfray.trek.state import Battle, Ship
from starfray.trek.vocabulary import (
    Ability,
    Act,
    Boarding,
    Ending,
    Event,
    Feature,
    Range,
    Roll,
    Step,
)

PEOPLE_PER_HULL = 3


@rule
def transporter_capacity(ship: Ship) -> int:
    """People, or tons of cargo, a turn."""
    fitted = ship.design.features[Feature.TRANSPORTERS]
    return PEOPLE_PER_HULL * ship.ratings[Ability.HULL] if fitted else 0


@rule
def _use_transporters(battle: Battle, slot: int) -> None:
    """They carry one load a turn, of survivors or of boarders, through gaps in the shields."""
    battle.ships[slot].attempted[Act.BEAM] = True
    if not battle.ships[slot].shields_open:
        battle.ships[slot].shields_open = True
        emit(battle, Event.SHIELDS_OPEN, slot)


@rule
def _transporters_ready(ship: Ship) -> bool:
    return transporter_capacity(ship) > 0 and not ship.attempted[Act.BEAM]


@rule
def can_beam(battle: Battle, ship: int) -> bool:
    return (
        battle.survivors > 0
        and battle.ships[ship].side == Side.RED
        and _transporters_ready(battle.ships[ship])
        and within(battle, ship, wreck(battle), Range.TRANSPORTER)
        and shields(battle.ships[wreck(battle)]) == 0
    )


@rule
def beam_survivors(battle: Battle, ship: int) -> None:
    people = min(battle.survivors, transporter_capacity(battle.ships[ship]))
    battle.survivors -= people
    _use_transporters(battle, ship)
    emit(battle, Event.BEAMS, ship, wreck(battle), people, battle.survivors)


@rule
def _needs_transporters(battle: Battle, ship: int, target: int) -> bool:
    """Boarders walk or take a shuttle if they can, since that leaves the shields whole."""
    has_shuttle = battle.ships[ship].design.features[Feature.SHUTTLECRAFT]
    return distance(battle, ship, target) > Range.DOCKING and not has_shuttle


@rule
def _lies_open(ship: Ship) -> bool:
    """Whether its shields were already down when the turn that is being played began."""
    return shields(ship) == 0 and not ship.was_shielded


@rule
def can_board(battle: Battle, slot: int, target: int) -> bool:
    ship = battle.ships[slot]
    return (
        within(battle, slot, target, Range.TRANSPORTER)
        and ship.ratings[Ability.CREW] > 0
        and ship.ratings[Ability.FIREPOWER] > 0
        and (battle.rules.boarding == Boarding.OPEN or _lies_open(battle.ships[target]))
        and (not _needs_transporters(battle, slot, target) or _transporters_ready(ship))
    )


@rule
def board(battle: Battle, ship: int, target: int) -> None:
    emit(battle, Event.BOARDS, ship, target)
    if _needs_transporters(battle, ship, target):
        _use_transporters(battle, ship)
    firepower = battle.ships[ship].ratings[Ability.FIREPOWER]
    declare(battle, Act.BOARD, ship, target, firepower, defenses_against(battle, target, ship))
    commit(battle, True)


@rule
def resolve_boarding(battle: Battle, ship: int, target: int) -> None:
    """First the run in, which deals no damage, and then Crew against Crew."""
    if battle.attempt.boarders_across:
        _fight_aboard(battle, ship, target)
    elif attack_margin(battle, ship, target) > 0:
        then(battle, Step.STORM, ship, target)
    else:
        emit(battle, Event.BOARDERS_REPELLED, ship, target)


@rule
def storm(battle: Battle, ship: int, target: int) -> None:
    boarders = battle.ships[ship].ratings[Ability.CREW]
    declare(battle, Act.BOARD, ship, target, boarders, battle.ships[target].ratings[Ability.CREW])
    battle.attempt.boarders_across = True
    commit(battle)


@rule
def _fight_aboard(battle: Battle, ship: int, target: int) -> None:
    boarders = roll(battle, Roll.CREW, ship, battle.attempt.dice)
    if boarders >= roll(battle, Roll.CREW, target, battle.attempt.against):
        emit(battle, Event.CAPTURED, ship, target)
        take_out(battle, target, Ending.CAPTURED)
    else:
        emit(battle, Event.BOARDERS_REPELLED, ship, target)
