"""What the enemy knows of a ship, and so who is told of its doings.

An undetected ship is not on the enemy's table at all. A detected one shows all but its name and
its weapons, and an identified one shows everything.
"""

from starfray.core.compiler import rare_rule, rule
from starfray.core.events import EVERYONE, emit
from starfray.core.names import NOBODY
from starfray.core.sides import opposing
from starfray.d6.state import Battle, Ship
from starfray.d6.vocabulary import STATIONS, Contact, Event, Station


@rule
def is_tracked(ship: Ship) -> bool:
    """Whether it is in play, and the enemy knows where."""
    return ship.in_play and ship.contact != Contact.UNDETECTED


@rule
def is_hidden(ship: Ship) -> bool:
    """No ship is lost, or leaves, unseen."""
    return ship.in_play and ship.contact == Contact.UNDETECTED


@rule
def shows_weapons(ship: Ship) -> bool:
    if ship.contact == Contact.IDENTIFIED or not ship.in_play:
        return True
    return ship.contact == Contact.DETECTED and ship.has_fired


@rule
def person(ship: Ship, seat: int) -> int:
    """Someone aboard, for an event. A name would tell of a ship that has yet to be identified."""
    named = ship.contact == Contact.IDENTIFIED
    return STATIONS * (seat + 1) * named + min(seat, Station.GUNNER)


@rule
def commander(ship: Ship) -> int:
    """For an event: 1 if the commander may be named."""
    return int(ship.contact == Contact.IDENTIFIED)


@rule
def weapons_audience(ship: Ship) -> int:
    return EVERYONE if shows_weapons(ship) else ship.side


@rare_rule
def audience_of(battle: Battle, slot: int) -> int:
    return battle.ships[slot].side if is_hidden(battle.ships[slot]) else EVERYONE


@rule
def tell(
    battle: Battle, event: int, slot: int, other: int = NOBODY, a: int = 0, b: int = 0, c: int = 0
) -> None:
    """Report what a ship does or suffers, to all who can see it."""
    if battle.table:
        emit(battle, event, slot, other, a, b, c, audience_of(battle, slot))


@rule
def tell_of_weapons(
    battle: Battle, event: int, slot: int, a: int = 0, b: int = 0, c: int = 0
) -> None:
    emit(battle, event, slot, NOBODY, a, b, c, weapons_audience(battle.ships[slot]))


@rule
def _raise_contact(ship: Ship, contact: int) -> None:
    if ship.contact == Contact.UNDETECTED:
        ship.trail_length = 0  # the enemy never saw those moves
    ship.contact = contact


@rule
def make_contact(battle: Battle, finder: int, slot: int, contact: int) -> None:
    """A crew knows when it has been found, but not always by whom."""
    if contact > battle.ships[slot].contact:
        _raise_contact(battle.ships[slot], contact)
        tell(battle, Event.SENSES, finder, slot, contact)
        if is_hidden(battle.ships[finder]):
            side = opposing(battle.ships[finder].side)
            emit(battle, Event.FOUND, slot, NOBODY, contact, 0, 0, side)


@rule
def give_away(battle: Battle, slot: int) -> None:
    if is_hidden(battle.ships[slot]):
        _raise_contact(battle.ships[slot], Contact.DETECTED)
        emit(battle, Event.FOUND, slot, NOBODY, Contact.DETECTED)
