"""Grapplers and tractor beams."""

from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.outcomes import blame
from starfray.core.sides import enemy_slots
from starfray.d20.actions import Order
from starfray.d20.rules.attacks import lands
from starfray.d20.rules.cloaks import give_away, is_holding
from starfray.d20.rules.crew import beats, can_act, check, has_gunners, is_piloted, skill, speed
from starfray.d20.rules.damage import drop_broken_holds, release
from starfray.d20.rules.defense import concealment, eludes, guarded_defense
from starfray.d20.rules.grid import Body, distance, draw_into
from starfray.d20.rules.hazards import meet_hazards, trip_mines
from starfray.d20.rules.weapons import edge, gunnery
from starfray.d20.rules.wings import aid_attack, aid_piloting, detach, spare_slot
from starfray.d20.state import Battle, Ship
from starfray.d20.vocabulary import Event, Hold, Roll
from starfray.d20.vocabulary.equipment import GRAPPLE_MODIFIER, GRAPPLER_DC


@rule
def are_latched(battle: Battle, slot: int, other: int) -> bool:
    """Two ships joined by grapplers cannot attack each other."""
    ship, target = battle.ships[slot], battle.ships[other]
    return (ship.holding == other and ship.hold == Hold.GRAPPLERS) or (
        target.holding == slot and target.hold == Hold.GRAPPLERS
    )


@rule
def holds_ready(battle: Battle, slot: int) -> int:
    """The actions, as bits, by which the ship could seize an adjacent enemy."""
    ship, ready = battle.ships[slot], 0
    if not is_holding(ship) and has_gunners(ship):
        if ship.design.grapplers and is_piloted(ship) and speed(battle, slot) > 0:
            ready |= 1 << Order.GRAPPLE
        if ship.design.tractor_beam:
            ready |= 1 << Order.TRACTOR
    return ready


@rule
def aid_seizure(battle: Battle, slot: int, action: int) -> None:
    """Aid is the wingmen's attack action, so a hold taken as an opportunity gets none."""
    ship = battle.ships[slot]
    if action == Order.GRAPPLE:
        ship.turn.wing_bonus = aid_piloting(battle, slot)
    else:
        ship.turn.wing_bonus = aid_attack(battle, slot, gunnery(ship))


@rule
def _takes_hold(battle: Battle, slot: int, other: int, member: int, hold: int) -> bool:
    ship, target = battle.ships[slot], battle.ships[other]
    defense = guarded_defense(battle, other, slot, member, 0)
    ship.feinted = NOBODY
    if hold == Hold.TRACTOR_BEAM:
        bonus = gunnery(ship) + edge(battle, slot, other) + ship.turn.wing_bonus
        return lands(battle, slot, bonus, defense, concealment(battle, slot, other)) > 0
    dc = defense + GRAPPLER_DC[target.design.size]
    latched = check(battle, slot, Roll.PILOT, dc, ship.turn.wing_bonus)
    latched = latched and not eludes(battle, slot, other)
    if not latched:
        emit(battle, Event.FAILS, slot)
    return latched


@rule
def pull_in(battle: Battle, slot: int, host: Body) -> None:
    """Bring a ship into another body's space, and into any hazard that lies there."""
    ship = battle.ships[slot]
    from_x, from_y = ship.x, ship.y
    draw_into(ship, host)
    drop_broken_holds(battle)
    meet_hazards(battle, slot, from_x, from_y)


@rule
def can_still_seize(battle: Battle, slot: int, other: int, action: int) -> bool:
    """An attack of opportunity may have come first, so the attempt is checked again."""
    ship = battle.ships[slot]
    able = can_act(ship) and holds_ready(battle, slot) >> action & 1 == 1
    return able and distance(ship, battle.ships[other]) <= 1


@rule
def seize(battle: Battle, slot: int, other: int, member: int, action: int) -> None:
    ship = battle.ships[slot]
    hold = Hold.GRAPPLERS if action == Order.GRAPPLE else Hold.TRACTOR_BEAM
    give_away(battle, slot)
    if not _takes_hold(battle, slot, other, member, hold):
        return
    if spare_slot(battle, other) != NOBODY:  # without one, the wing stays with its held craft
        other = detach(battle, other, member)
    held = battle.ships[other]
    ship.holding, ship.hold = other, hold
    held.holders += 1
    emit(battle, Event.SEIZES, slot, other, hold)
    blame(battle, slot)
    if hold == Hold.GRAPPLERS or ship.design.size < held.design.size:
        pull_in(battle, slot, held)
    else:
        pull_in(battle, other, ship)
    trip_mines(battle)


@rule
def grapple_modifier(ship: Ship) -> int:
    design = ship.design
    return skill(ship) + GRAPPLE_MODIFIER[design.size] + design.extra_grapple + design.class_bonus


@rule
def escape(battle: Battle, slot: int) -> None:
    """One roll must beat every holder."""
    modifier = grapple_modifier(battle.ships[slot]) + aid_piloting(battle, slot)
    total = roll(battle, Roll.GRAPPLE, slot, 1, 20, modifier)
    for other in enemy_slots(battle, slot):
        holder = battle.ships[other]
        if holder.holding != slot:
            continue
        against = grapple_modifier(holder)
        if not beats(battle, slot, Roll.GRAPPLE, modifier, total, other, Roll.GRAPPLE, against):
            emit(battle, Event.FAILS, slot)
            return
    for other in enemy_slots(battle, slot):
        if battle.ships[other].holding == slot:
            release(battle, other)
