"""The deck plan that every ship shares, and who holds it.

Collar - hatch - corridor, with the bridge and engineering each off the corridor.
"""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.sides import all_slots, opposing
from starfray.drifters.crew import headcount
from starfray.drifters.damage import take_out
from starfray.drifters.events import Event
from starfray.drifters.state import Battle, Ship
from starfray.drifters.systems import tell
from starfray.drifters.vocabulary import Door, Ending, Zone

ZONES = len(Zone)
DEPTH = (0, 1, 2, 3, 3)
OUTWARD = tuple(map(int, (Zone.COLLAR, Zone.COLLAR, Zone.HATCH, Zone.CORRIDOR, Zone.CORRIDOR)))
BLOCKED = 9  # as a number of zones


@rule
def zones_between(ship: Ship, here: int, there: int) -> int:
    steps = 0
    while here != there:
        if DEPTH[here] < DEPTH[there]:
            here, there = there, here
        if ship.doors[here] != Door.OPEN:
            return BLOCKED
        here, steps = OUTWARD[here], steps + 1
    return steps


@rule
def distance_between(battle: Battle, slot: int, person: int, other: int, them: int) -> int:
    one, two = battle.ships[slot].crew[person], battle.ships[other].crew[them]
    if one.aboard != two.aboard or one.aboard == NOBODY:
        return BLOCKED
    return zones_between(battle.ships[one.aboard], one.zone, two.zone)


@rule
def put_aboard(battle: Battle, slot: int, person: int, vessel: int, zone: int) -> None:
    member = battle.ships[slot].crew[person]
    member.aboard, member.zone, member.post = vessel, zone, NOBODY
    member.in_cover = member.exposed = False
    battle.boarding_begun = battle.boarding_begun or vessel != slot
    tell(battle, Event.WALKS, slot, vessel, person, zone)


@rule
def _is_held(battle: Battle, slot: int, zone: int) -> bool:
    side = battle.ships[slot].side
    unopposed = headcount(battle, slot, side, zone) == 0
    return unopposed and headcount(battle, slot, opposing(side), zone) > 0


@rule
def claim_prizes(battle: Battle) -> None:
    """Boarders take a ship by holding its bridge and engineering, or by felling everyone."""
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        if ship.in_play and headcount(battle, slot, opposing(ship.side), NOBODY) > 0:
            holds = _is_held(battle, slot, Zone.BRIDGE) and _is_held(battle, slot, Zone.ENGINEERING)
            if holds or _is_held(battle, slot, NOBODY):
                take_out(battle, slot, Ending.CAPTURED)
