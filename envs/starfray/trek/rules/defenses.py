"""Defenses, cloaking devices and scans for cloaked ships."""

from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.trek.rules.power import beats_difficulty, commit, declare
from starfray.trek.rules.ranges import within
from starfray.trek.state import EXTREME, Battle, Ship
from starfray.trek.vocabulary import Ability, Act, Event, Range, Roll


@rule
def shields(ship: Ship) -> int:
    """The current Defenses rating, which using transporters halves."""
    rating = ship.ratings[Ability.DEFENSES]
    return rating // 2 if ship.shields_open else rating


@rule
def defenses_against(battle: Battle, target: int, attacker: int) -> int:
    ship = battle.ships[target]
    hidden = ship.cloaked and not ship.detected_by[attacker]
    return shields(ship) + (ship.ratings[Ability.FIREPOWER] if hidden else 0)


@rule
def switch_cloak(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    ship.cloaked = not ship.cloaked
    emit(battle, Event.CLOAKS if ship.cloaked else Event.UNCLOAKS, slot)


@rule
def can_scan_for(battle: Battle, ship: int, target: int) -> bool:
    return (
        battle.ships[target].cloaked
        and battle.ships[ship].ratings[Ability.SENSORS] > 0
        and within(battle, ship, target, Range.TORPEDO)
    )


@rule
def scan(battle: Battle, ship: int, target: int) -> None:
    declare(battle, Act.SCAN, ship, target, battle.ships[ship].ratings[Ability.SENSORS], EXTREME)
    commit(battle)


@rule
def resolve_scan(battle: Battle, ship: int, target: int) -> None:
    found = beats_difficulty(battle, Roll.SENSORS)
    battle.ships[target].detected_by[ship] = found
    emit(battle, Event.DETECTS if found else Event.FINDS_NOTHING, ship, target)
