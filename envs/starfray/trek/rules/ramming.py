"""The last resorts: ramming and self-destruction."""

from starfray.core.agenda import then
from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.events import emit
from starfray.core.names import NOBODY, Side
from starfray.core.sides import opposing, side_slots
from starfray.trek.rules.damage import take_out
from starfray.trek.rules.defenses import defenses_against, shields
from starfray.trek.rules.power import commit, declare
from starfray.trek.rules.ranges import within
from starfray.trek.state import Battle, Ship
from starfray.trek.vocabulary import Ability, Act, Ending, Event, Range, Roll, Step

BLAST_PER_HULL = 3


@rule
def agility(ship: Ship) -> int:
    """The Maneuver Drive dice for a ram, of which a ship in tow has none."""
    return ship.ratings[Ability.MANEUVER_DRIVE] if ship.towed_by == NOBODY else 0


@rule
def can_ram(battle: Battle, ship: int, target: int) -> bool:
    return within(battle, ship, target, Range.TRANSPORTER) and agility(battle.ships[ship]) > 0


@rule
def ram(battle: Battle, ship: int, target: int) -> None:
    emit(battle, Event.RAMS, ship, target)
    evasion = agility(battle.ships[target])
    declare(battle, Act.RAM, ship, target, agility(battle.ships[ship]), evasion)
    if evasion == 0:
        _collide(battle, ship, target)
    else:
        commit(battle)


@rule
def resolve_ram(battle: Battle, ship: int, target: int) -> None:
    total = roll(battle, Roll.DRIVE, ship, battle.attempt.dice)
    if total > roll(battle, Roll.DRIVE, target, battle.attempt.against):
        _collide(battle, ship, target)
    else:
        emit(battle, Event.EVADES, ship, target)


@rule
def collision_force(ship: Ship, other: Ship) -> int:
    return ship.ratings[Ability.HULL] + other.ratings[Ability.HULL]


@rule
def _collide(battle: Battle, ship: int, target: int) -> None:
    """Both ships' damage is reckoned before either takes it."""
    force = collision_force(battle.ships[ship], battle.ships[target])
    emit(battle, Event.COLLIDES, ship, target, force)
    for victim in (target, ship):
        damage = force - shields(battle.ships[victim])
        if damage > 0:
            then(battle, Step.SUFFER, victim, NOBODY, damage)


@rule
def self_destruct(battle: Battle, ship: int) -> None:
    emit(battle, Event.SELF_DESTRUCTS, ship)
    own = battle.ships[ship].side
    # Auxiliary dice go on the first blast that is rolled, so the enemy's comes first.
    _threaten(battle, ship, opposing(own))
    _threaten(battle, ship, own)
    _threaten(battle, ship, Side.NEUTRAL)
    then(battle, Step.EXPLODE, ship)


@rule
def _threaten(battle: Battle, ship: int, side: int) -> None:
    for victim in side_slots(battle, side):
        if victim != ship and within(battle, ship, victim, Range.TRANSPORTER):
            then(battle, Step.BLAST, ship, victim)


@rule
def blast(battle: Battle, ship: int, victim: int) -> None:
    dice = BLAST_PER_HULL * battle.ships[ship].ratings[Ability.HULL]
    if dice > 0:
        defenses = defenses_against(battle, victim, ship)
        declare(battle, Act.SELF_DESTRUCT, ship, victim, dice, defenses)
        commit(battle, True)


@rule
def explode(battle: Battle, ship: int) -> None:
    emit(battle, Event.DESTROYED, ship)
    take_out(battle, ship, Ending.SELF_DESTRUCT)
