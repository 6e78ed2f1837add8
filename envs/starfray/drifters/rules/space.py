"""Range, facing and arcs. Ships have places on one line, and a band is a distance along it."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots, enemy_slots, side_slots
from starfray.drifters.designs import Weapon
from starfray.drifters.rules.systems import is_flying, tell
from starfray.drifters.state import MAX_PLACE, Battle, Pose, Ship
from starfray.drifters.vocabulary import Arc, Band, Berth, Facing
from starfray.drifters.vocabulary.events import Event

FACINGS = len(Facing)
# The facings that each Arc covers, a bit for each.
COVERAGE = (0b0001, 0b1010, 0b1000, 0b0010, 0b1011, 0b0100, 0b1111, 0b1111, 0b1111)


@rule
def band_from(pose: Pose, other: Ship) -> int:
    return min(abs(other.pose.place - pose.place), Band.EXTREME)


@rule
def band(battle: Battle, slot: int, other: int) -> int:
    return band_from(battle.ships[slot].pose, battle.ships[other])


@rule
def in_tie_order(battle: Battle, first: int, turn: int) -> int:
    """The slots, beginning with a side that the coin picked, so that neither colour is favoured."""
    return (turn + battle.first_slot[first]) % battle.first_slot[Side.NEUTRAL]


@rule
def share_the_sky(battle: Battle, slot: int, other: int) -> bool:
    """A runner and its pursuer have left everyone else behind."""
    against = battle.ships[slot].chase.against
    return against == other or against == battle.ships[other].chase.against == NOBODY


@rule
def is_contact(battle: Battle, slot: int, other: int) -> bool:
    """Whether `other` is flying where `slot` can see it."""
    found = battle.ships[other]
    unseen = found.hidden and found.side != battle.ships[slot].side
    return is_flying(found) and not unseen and share_the_sky(battle, slot, other)


@rule
def is_exposed(battle: Battle, slot: int, other: int) -> bool:
    """Whether `other` can be fired on: a contact, or a craft on a contact's cradle."""
    craft = battle.ships[other]
    if not (craft.in_play and craft.stowed):
        return is_contact(battle, slot, other)
    on_cradle = battle.ships[craft.carrier].design.bays[craft.design.home_bay] == Berth.CRADLE
    return on_cradle and is_contact(battle, slot, craft.carrier)


@rule
def nearest_to(battle: Battle, slot: int, pose: Pose) -> int:
    nearest, least = NOBODY, 2 * MAX_PLACE + 1
    for other in enemy_slots(battle, slot):
        gap = abs(battle.ships[other].pose.place - pose.place)
        if gap < least and is_contact(battle, slot, other):
            nearest, least = other, gap
    return nearest


@rule
def nearest_enemy(battle: Battle, slot: int) -> int:
    return nearest_to(battle, slot, battle.ships[slot].pose)


@rule
def toward(battle: Battle, slot: int, pose: Pose, other: int) -> int:
    """The way to `other`. From Engaged, or with no other, it leads from the ship's starting end."""
    gap = 0 if other == NOBODY else battle.ships[other].pose.place - pose.place
    if gap == 0:
        return 1 if battle.ships[slot].side == Side.RED else -1
    return 1 if gap > 0 else -1


@rule
def shown_facing(ship: Ship, other: int) -> int:
    """The facing that `other` believes itself to be in, and attacks."""
    return (ship.pose.bearings[other] + ship.stance.hidden_turn) % FACINGS


@rule
def rotate(battle: Battle, pose: Pose, quarters: int) -> None:
    """Turn to starboard."""
    for other in all_slots(battle):
        pose.bearings[other] = (pose.bearings[other] - quarters) % FACINGS


@rule
def bring_to(battle: Battle, pose: Pose, other: int, facing: int) -> None:
    rotate(battle, pose, pose.bearings[other] - facing)


@rule
def _end_for_end(facing: int) -> int:
    return Facing.AFT - facing if facing in (Facing.FORE, Facing.AFT) else facing


@rule
def _passes(pose: Pose, place: int, other: Ship) -> bool:
    return (pose.place - other.pose.place) * (place - other.pose.place) < 0


@rule
def glide(battle: Battle, slot: int, pose: Pose, place: int) -> None:
    """Move a pose. A ship that it passes goes from Fore to Aft, or from Aft to Fore."""
    for other in all_slots(battle):
        if other != slot and _passes(pose, place, battle.ships[other]):
            pose.bearings[other] = _end_for_end(pose.bearings[other])
    pose.place = max(min(place, MAX_PLACE), -MAX_PLACE)


@rule
def relocate(battle: Battle, slot: int, place: int) -> None:
    """Move a ship, with its stowed craft. Locks do not survive a change of band."""
    ship = battle.ships[slot]
    if place == ship.pose.place:
        return
    for other in all_slots(battle):
        seen = battle.ships[other].pose
        if other != slot and _passes(ship.pose, place, battle.ships[other]):
            seen.bearings[slot] = _end_for_end(seen.bearings[slot])
    ship.heading = 1 if place > ship.pose.place else -1
    glide(battle, slot, ship.pose, place)
    for craft in side_slots(battle, ship.side):
        if battle.ships[craft].stowed and battle.ships[craft].carrier == slot:
            battle.ships[craft].pose.place = ship.pose.place
    for other in all_slots(battle):
        for mount in range(battle.ships[other].design.mount_count):
            state = battle.ships[other].mounts[mount]
            if (
                state.locked_on != NOBODY
                and band(battle, other, state.locked_on) != state.lock_range
            ):
                state.locked_on = NOBODY
    if ship.hidden and is_engaged(battle, slot, ship.pose):
        reveal(battle, slot)


@rule
def is_engaged(battle: Battle, slot: int, pose: Pose) -> bool:
    nearest = nearest_to(battle, slot, pose)
    return nearest != NOBODY and band_from(pose, battle.ships[nearest]) == Band.ENGAGED


@rule
def reveal(battle: Battle, slot: int) -> None:
    if battle.ships[slot].hidden:
        battle.ships[slot].hidden = False
        tell(battle, Event.REVEALED, slot)


@rule
def covers(weapon: Weapon, facing: int) -> bool:
    return COVERAGE[weapon.arc] >> facing & 1 == 1


@rule
def denies(ship: Ship, attacker: int, facing: int) -> bool:
    """Whether the ship has Taken Position against this facing of the attacker's."""
    return ship.stance.denied_ship == attacker and ship.stance.denied_facing == facing


@rule
def reaches_level(ship: Ship, weapon: Weapon, rise: int) -> bool:
    """Whether a weapon can fire at a target that is `rise` steps above its ship."""
    if rise == 0 or weapon.arc == Arc.TURRET:
        return True
    covering = Arc.DORSAL if rise > 0 else Arc.VENTRAL
    if weapon.arc in (Arc.FIXED_FORWARD, Arc.DORSAL, Arc.VENTRAL):
        return weapon.arc == covering
    for mount in range(ship.design.mount_count):
        if ship.design.mounts[mount].arc == covering:
            return True
    return False


@rule
def bears_on(
    battle: Battle, slot: int, pose: Pose, mount: int, other: int, slack: int, may_turn: bool
) -> bool:
    """Whether a target is in a weapon's range and arc, give or take moves yet to be rolled."""
    ship, target = battle.ships[slot], battle.ships[other]
    weapon, gap = ship.design.mounts[mount], band_from(pose, target)
    if gap + slack < weapon.min_range or gap - slack > weapon.max_range:
        return False
    facing = pose.bearings[other]
    if not may_turn and (denies(target, slot, facing) or not covers(weapon, facing)):
        return False
    rise = target.pose.elevation - pose.elevation
    return is_exposed(battle, slot, other) and reaches_level(ship, weapon, rise)
