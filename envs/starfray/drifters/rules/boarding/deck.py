"""The deck plan that every ship shares, and who holds it.

Collar - hatch - corridor, with the bridge and engineering each off the corridor.
"""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.sides import all_slots, opposing
from starfray.drifters.rules.combat.damage import take_out
from starfray.drifters.rules.crew import census, in_zone
from starfray.drifters.rules.space import in_tie_order
from starfray.drifters.rules.systems import tell
from starfray.drifters.state import Battle, Ship
from starfray.drifters.vocabulary import Door, Ending, Zone
from starfray.drifters.vocabulary.events import Event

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
    if vessel != slot:
        battle.boarding_begun = battle.ships[slot].sent_party = True
    tell(battle, Event.WALKS, slot, vessel, person, zone)


@rule
def claim_prizes(battle: Battle) -> None:
    """Boarders take a ship by holding its bridge and engineering, or by felling everyone."""
    for turn in all_slots(battle):
        slot = in_tie_order(battle, opposing(battle.wins_ties), turn)
        ship = battle.ships[slot]
        boarders = census(battle, slot, opposing(ship.side)) if ship.in_play else 0
        if boarders != 0:
            defenders, held = census(battle, slot, ship.side), True
            for zone in (Zone.BRIDGE, Zone.ENGINEERING):
                held = held and in_zone(boarders, zone) > 0 and in_zone(defenders, zone) == 0
            if held or defenders == 0:
                take_out(battle, slot, Ending.CAPTURED)
