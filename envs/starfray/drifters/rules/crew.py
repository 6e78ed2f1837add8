"""The people aboard: who is where, what they roll, and their Wounds."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.packing import rating_of
from starfray.core.sides import all_slots, opposing, side_slots
from starfray.drifters.rules.systems import tell
from starfray.drifters.state import MAX_STRAIN, Battle, Person, Ship
from starfray.drifters.vocabulary import Characteristic, Post, Skill, Station, Zone
from starfray.drifters.vocabulary.events import Event

PUSH = 2  # Strain for a second Maneuver, an Override or a failed spacewalk

_AGILITY, _INTELLECT = int(Characteristic.AGILITY), int(Characteristic.INTELLECT)
CHARACTERISTIC_OF = (
    *(_AGILITY, _AGILITY, _INTELLECT, _INTELLECT, _INTELLECT, _INTELLECT),
    *map(int, (Characteristic.CHARISMA, Characteristic.SAVVY, Characteristic.WILLPOWER)),
    *(_AGILITY, _AGILITY),
)
_SEATS = (
    (Station.COMMAND, Skill.LEADERSHIP),
    (Station.HELM, Skill.PILOT),
    (Station.ENGINEERING, Skill.CRAFT),
    (Station.SENSORS, Skill.ELECTRONICS),
    (Station.ASTROGATION, Skill.ASTROGATION),
    (Station.MEDICAL, Skill.MEDICINE),
    *[(Station.GUNNERY, Skill.GUNNERY)] * (len(Post) - Post.MOUNT_0),
)
STATION_AT = tuple(int(station) for station, _ in _SEATS)
SKILL_AT = tuple(int(skill) for _, skill in _SEATS)


@rule
def is_up(ship: Ship, person: int) -> bool:
    member = ship.crew[person]
    return member.aboard != NOBODY and member.wounds < ship.design.crew[person].wound_points


@rule
def holder(ship: Ship, post: int) -> int:
    """Who sits at this post. Anyone who goes down or leaves has given theirs up."""
    for person in range(ship.design.crew_count):
        if ship.crew[person].post == post:
            return person
    return NOBODY


@rule
def zone_of(post: int) -> int:
    if post == NOBODY:
        return Zone.HATCH
    return Zone.ENGINEERING if post == Post.ENGINEERING else Zone.BRIDGE


@rule
def seat(member: Person, post: int) -> None:
    member.post, member.zone = post, zone_of(post)
    member.in_cover = member.exposed = member.waiting = False


@rule
def training(ship: Ship, person: int, skill: int) -> tuple[int, int]:
    """Someone's ranks in a skill, and its characteristic."""
    character = ship.design.crew[person]
    gift = rating_of(character.characteristics, CHARACTERISTIC_OF[skill])
    return rating_of(character.skills, skill), gift


@rule
def aptitude(ship: Ship, person: int, skill: int) -> int:
    """A rank of pools, in which a Mastery Die is worth four thirds of an Ability Die."""
    ranks, gift = training(ship, person, skill)
    return 3 * max(ranks, gift) + min(ranks, gift)


@rule
def commander(ship: Ship, slot: int) -> int:
    """The captain or, failing that, the best leader aboard."""
    best = holder(ship, Post.CAPTAIN)
    if best != NOBODY:
        return best
    most = -1
    for person in range(ship.design.crew_count):
        rank = aptitude(ship, person, Skill.LEADERSHIP)
        if is_up(ship, person) and ship.crew[person].aboard == slot and rank > most:
            best, most = person, rank
    return best


@rule
def is_short_handed(ship: Ship, slot: int) -> bool:
    missing = ship.design.minimum_crew
    for person in range(ship.design.crew_count):
        missing -= is_up(ship, person) and ship.crew[person].aboard == slot
        if missing <= 0:
            return False
    return missing > 0


@rule
def can_push(member: Person) -> bool:
    return member.strain + PUSH <= MAX_STRAIN


@rule
def push(battle: Battle, slot: int, person: int) -> None:
    member = battle.ships[slot].crew[person]
    member.strain = min(member.strain + PUSH, MAX_STRAIN)
    tell(battle, Event.STRAIN, slot, NOBODY, person, member.strain)


@rule
def can_maneuver(member: Person) -> bool:
    """A second Maneuver takes the place of the Action, or costs Strain."""
    spent = member.this_round
    return spent.maneuvers == 0 or (spent.maneuvers == 1 and (not spent.acted or can_push(member)))


@rule
def can_stand_in(ship: Ship, slot: int, person: int, post: int) -> bool:
    """Whether someone has an Action left for an empty post, which is their second at most."""
    member = ship.crew[person]
    if member.this_round.doubled or member.has_slot or member.aboard != slot:
        return False
    if post >= Post.MOUNT_0 and member.this_round.fired:
        return False
    return can_act(member) and is_up(ship, person)


@rule
def can_act(member: Person) -> bool:
    return not member.this_round.acted and (member.this_round.maneuvers < 2 or can_push(member))


@rule
def use_maneuver(battle: Battle, slot: int, person: int) -> None:
    spent = battle.ships[slot].crew[person].this_round
    spent.maneuvers += 1
    if spent.maneuvers == 2 and spent.acted:
        push(battle, slot, person)


@rule
def use_action(battle: Battle, slot: int, person: int) -> None:
    spent = battle.ships[slot].crew[person].this_round
    spent.acted = True
    if spent.maneuvers == 2:
        push(battle, slot, person)


@rule
def wound(battle: Battle, slot: int, person: int, wounds: int) -> None:
    ship = battle.ships[slot]
    if wounds <= 0 or not is_up(ship, person):
        return
    member = ship.crew[person]
    member.wounds = min(member.wounds + wounds, ship.design.crew[person].wound_points)
    tell(battle, Event.WOUNDS, slot, NOBODY, person, wounds, member.wounds)
    if not is_up(ship, person):
        member.post, member.waiting = NOBODY, False
        tell(battle, Event.DOWN, slot, NOBODY, person)


@rule
def lose(member: Person) -> None:
    member.aboard, member.post, member.waiting = NOBODY, NOBODY, False


@rule
def wound_all_in(battle: Battle, slot: int, zone: int, wounds: int) -> None:
    """Everyone in one zone of this ship or, for NOBODY, anywhere aboard."""
    for owner in all_slots(battle):
        for person in range(battle.ships[owner].design.crew_count):
            member = battle.ships[owner].crew[person]
            if member.aboard == slot and (zone < 0 or member.zone == zone):
                wound(battle, owner, person, wounds)


@rule
def census(battle: Battle, slot: int, side: int) -> int:
    """A side's conscious people aboard this ship, as a byte for each zone. 0 if there are none."""
    found = 0
    for owner in side_slots(battle, side):
        ship = battle.ships[owner]
        for person in range(ship.design.crew_count if owner == slot or ship.sent_party else 0):
            member = ship.crew[person]
            if member.aboard == slot and is_up(ship, person):
                found += 1 << 8 * member.zone
    return found


@rule
def in_zone(counts: int, zone: int) -> int:
    """One zone's share of a census."""
    return counts >> 8 * zone & 0xFF


@rule
def is_boarded(battle: Battle, slot: int) -> bool:
    return battle.boarding_begun and census(battle, slot, opposing(battle.ships[slot].side)) != 0
