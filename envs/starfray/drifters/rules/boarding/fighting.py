"""The fight inside: what people do away from their stations, and what defenders do about it."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.packing import has
from starfray.drifters.rules.boarding.deck import OUTWARD, distance_between, put_aboard
from starfray.drifters.rules.crew import aptitude, holder, is_boarded, is_up, push, seat, wound
from starfray.drifters.rules.dice import bare_pool, gather, throw
from starfray.drifters.rules.space import is_engaged
from starfray.drifters.rules.spends.spending import bought, open_spends, passed
from starfray.drifters.rules.stations.engineering import VACUUM_WOUNDS
from starfray.drifters.rules.systems import tell
from starfray.drifters.state import AVERAGE, EASY, HARD, Battle, Person, Ship
from starfray.drifters.vocabulary import Band, Door, Fitting, Skill, Zone
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import Spend

SIDEARM_DAMAGE, SECURITY_DAMAGE = 6, 5
SECURITY_DICE = 3
GRIEVOUS_WOUNDS = 3


@rule
def is_on_alert(battle: Battle, slot: int) -> bool:
    """Whether anyone aboard could board, or be boarded."""
    ship = battle.ships[slot]
    return (
        ship.docked_with != NOBODY
        or is_engaged(battle, slot, ship.pose)
        or is_boarded(battle, slot)
    )


@rule
def old_seat(ship: Ship, person: int) -> int:
    """The post that this person began at, if it stands empty."""
    post = ship.design.crew[person].post
    return post if post != NOBODY and holder(ship, post) == NOBODY else NOBODY


@rule
def has_own_turn(battle: Battle, slot: int, person: int) -> bool:
    """People off station take turns only while there is something for them to do."""
    ship = battle.ships[slot]
    member = ship.crew[person]
    if member.post != NOBODY or not is_up(ship, person):
        return False
    if member.aboard != slot or member.exposed:
        return True
    return not ship.stowed and (old_seat(ship, person) != NOBODY or is_on_alert(battle, slot))


@rule
def leave_station(battle: Battle, slot: int, person: int) -> None:
    ship = battle.ships[slot]
    if ship.fitted_collar:
        put_aboard(battle, slot, person, ship.docked_with, Zone.COLLAR)
    else:
        put_aboard(battle, slot, person, slot, Zone.HATCH)


@rule
def take_station(battle: Battle, slot: int, person: int, post: int) -> None:
    ship = battle.ships[slot]
    if is_up(ship, person) and holder(ship, post) == NOBODY:
        seat(ship.crew[person], post)
        tell(battle, Event.TAKES_STATION, slot, NOBODY, person, post)


@rule
def is_at_collar(battle: Battle, member: Person) -> bool:
    """The collar runs from the hatch of the ship that fitted it to the other's collar zone."""
    vessel = battle.ships[member.aboard]
    end = Zone.HATCH if vessel.fitted_collar else Zone.COLLAR
    return vessel.docked_with != NOBODY and member.zone == end


@rule
def cross(battle: Battle, slot: int, person: int) -> None:
    vessel = battle.ships[battle.ships[slot].crew[person].aboard]
    far_end = Zone.COLLAR if vessel.fitted_collar else Zone.HATCH
    put_aboard(battle, slot, person, vessel.docked_with, far_end)


@rule
def spacewalk(battle: Battle, slot: int, person: int, other: int) -> None:
    target = battle.ships[other]
    lively = max(target.last_move, target.last_evasion) >= battle.round - target.waiting
    gather(battle, slot, person, Skill.ATHLETICS, HARD if lively else AVERAGE)
    if throw(battle, Roll.SPACEWALK, slot):
        put_aboard(battle, slot, person, other, Zone.COLLAR)
    else:
        push(battle, slot, person)


@rule
def is_at_door(battle: Battle, member: Person, zone: int) -> bool:
    """Whether a person stands at the shut way into this zone, on either side."""
    shut = battle.ships[member.aboard].doors[zone] == Door.SHUT
    return shut and member.zone in (zone, OUTWARD[zone])


@rule
def set_door(battle: Battle, slot: int, zone: int, door: int) -> None:
    battle.ships[slot].doors[zone] = door
    tell(battle, Event.OPENS if door == Door.OPEN else Event.SEALS, slot, NOBODY, zone)


@rule
def force_door(battle: Battle, slot: int, person: int, zone: int) -> None:
    """A ship's own side needs no check. A bulkhead that holds gives way when the round ends."""
    ship, aboard = battle.ships[slot], battle.ships[slot].crew[person].aboard
    vessel = battle.ships[aboard]
    if vessel.side != ship.side:
        if zone == Zone.HATCH:
            _face_the_hatch(battle, slot, person, vessel)
        else:
            gather(battle, slot, person, Skill.CRAFT, AVERAGE)
        if not throw(battle, Roll.FORCE_DOOR, slot):
            if zone != Zone.HATCH:
                vessel.doors[zone] = Door.GIVING_WAY
            return
    set_door(battle, aboard, zone, Door.OPEN)


@rule
def _face_the_hatch(battle: Battle, slot: int, person: int, vessel: Ship) -> None:
    ship, fittings = battle.ships[slot], vessel.design.fittings
    hard = has(fittings, Fitting.REINFORCED_AIRLOCKS) or has(fittings, Fitting.INTERNAL_SECURITY)
    hacks = aptitude(ship, person, Skill.ELECTRONICS) > aptitude(ship, person, Skill.CRAFT)
    gather(
        battle, slot, person, Skill.ELECTRONICS if hacks else Skill.CRAFT, HARD if hard else AVERAGE
    )
    battle.modifiers.steps -= vessel.last_softened >= battle.round - 1


@rule
def shoot(battle: Battle, slot: int, person: int, other: int, victim: int) -> None:
    member = battle.ships[slot].crew[person]
    gap = distance_between(battle, slot, person, other, victim)
    tell(battle, Event.SHOOTS, slot, other, person, victim)
    gather(battle, slot, person, Skill.RANGED, AVERAGE if gap == Band.MEDIUM else EASY)
    battle.pool.bane += int(gap == Band.ENGAGED) + battle.ships[other].crew[victim].in_cover
    battle.pool.bane += battle.ships[member.aboard].weightless == member.zone
    throw(battle, Roll.SHOOT, slot)
    open_spends(battle, Roll.SHOOT, slot, other)


@rule
def _hit_person(battle: Battle, slot: int, person: int, damage: int, bonus: int) -> None:
    resistance = battle.ships[slot].design.crew[person].resistance
    wound(battle, slot, person, max(damage - resistance, 0) + bonus)


@rule
def conclude_shot(battle: Battle, slot: int, other: int) -> None:
    victim = battle.order.choice
    if not passed(battle):
        tell(battle, Event.SHOT_WIDE, slot, NOBODY, battle.order.person)
        return
    damage = SIDEARM_DAMAGE + battle.check.result.successes - 1
    _hit_person(
        battle, other, victim, damage, GRIEVOUS_WOUNDS * bought(battle, Spend.GRIEVOUS_WOUND)
    )
    if bought(battle, Spend.DISORIENT):
        battle.ships[other].crew[victim].disoriented = True
        tell(battle, Event.DISORIENTED, other, NOBODY, victim)


@rule
def use_security(battle: Battle, slot: int, other: int, victim: int) -> None:
    bare_pool(battle, 0, SECURITY_DICE, EASY)
    if throw(battle, Roll.SECURITY, slot):
        _hit_person(battle, other, victim, SECURITY_DAMAGE + battle.result.successes - 1, 0)


@rule
def end_round_inside(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    for zone in range(len(ship.doors)):
        if ship.doors[zone] == Door.GIVING_WAY:
            set_door(battle, slot, zone, Door.OPEN)
    for person in range(ship.design.crew_count):
        if ship.crew[person].exposed:
            wound(battle, slot, person, VACUUM_WOUNDS)
