"""Hit points: losing them, getting them back, and what becomes of a ship without them."""

from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.sides import all_slots
from starfray.d20.rules.cloaks import give_away
from starfray.d20.rules.crew import check, full_hit_points, in_fight
from starfray.d20.rules.grid import distance
from starfray.d20.rules.initiative import leave_order
from starfray.d20.state import Battle, Mount, Ship
from starfray.d20.vocabulary import Event, Roll
from starfray.d20.vocabulary.equipment import DESTROYED_AT, Damage
from starfray.jit.machine import reset

DAMAGE_CONTROL_DC = 15


@rule
def roll_damage(battle: Battle, slot: int, dice: int, mount: Mount) -> int:
    if battle.rules.average_damage:
        return max(mount.multiple * dice * (mount.sides + 1) // 2 + mount.added, 0)
    return max(mount.multiple * roll(battle, Roll.DAMAGE, slot, dice, mount.sides) + mount.added, 0)


@rule
def roll_tenfold(battle: Battle, slot: int, dice: int, sides: int) -> int:
    """Damage such as 3d6x10."""
    if battle.rules.average_damage:
        return 5 * dice * (sides + 1)
    return 10 * roll(battle, Roll.TENFOLD, slot, dice, sides)


@rule
def hardness(ship: Ship, damage_type: int) -> int:
    """Mixed damage meets the lower of the two."""
    design = ship.design
    if damage_type == Damage.MIXED:
        return min(design.hardness, design.ballistic_hardness)
    return design.hardness if damage_type == Damage.ENERGY else design.ballistic_hardness


@rule
def release(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if ship.held_hazard != NOBODY:
        emit(battle, Event.RELEASES_HAZARD, slot, NOBODY, battle.hazards[ship.held_hazard].kind)
        ship.held_hazard = NOBODY
        return
    emit(battle, Event.RELEASES, slot, ship.holding)
    battle.ships[ship.holding].holders -= 1
    ship.holding = NOBODY


@rule
def drop_broken_holds(battle: Battle) -> None:
    """A hold ends when its user is out of the fight, or the two no longer share a space."""
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        if ship.holding != NOBODY:
            held = battle.ships[ship.holding]
            if not (in_fight(ship) and held.in_play and distance(ship, held) == 0):
                release(battle, slot)
        elif ship.held_hazard != NOBODY:
            hazard = battle.hazards[ship.held_hazard]
            if not (in_fight(ship) and hazard.hit_points > 0 and distance(ship, hazard) == 0):
                release(battle, slot)


@rule
def take_out(battle: Battle, slot: int) -> None:
    """Take a ship off the board."""
    ship = battle.ships[slot]
    ship.in_play, ship.members, ship.decoy = False, 0, 0
    reset(ship.stance)
    leave_order(battle, slot)
    drop_broken_holds(battle)


@rule
def drop_member(ship: Ship, member: int) -> None:
    ship.members -= 1
    for later in range(member, ship.members):
        ship.hit_points[later] = ship.hit_points[later + 1]
    ship.hit_points[ship.members] = 0
    ship.leaderless = (ship.leaderless or member == 0) and ship.members > 1


@rule
def hurt(battle: Battle, slot: int, member: int, damage: int, cause: int) -> None:
    """Take damage from which hardness has been subtracted. `cause` is an Ending."""
    ship = battle.ships[slot]
    threshold = DESTROYED_AT[ship.design.type]
    left = max(ship.hit_points[member] - max(damage, 0), threshold)
    emit(battle, Event.DAMAGED, slot, NOBODY, max(damage, 0), left)
    battle.damage_taken[ship.side] += ship.hit_points[member] - left
    ship.hit_points[member] = left
    if left > 0 or damage <= 0:
        return
    if ship.members > 1:  # the wing flies on without a craft that cannot keep up
        drop_member(ship, member)
        emit(battle, Event.CRAFT_LOST, slot, NOBODY, ship.members)
    elif left == 0:
        emit(battle, Event.DISABLED, slot)
    elif left > threshold:
        battle.last_loss = cause
        emit(battle, Event.BREAKING_APART, slot, NOBODY, left)
        drop_broken_holds(battle)
    else:
        battle.last_loss = cause
        emit(battle, Event.DESTROYED, slot)
        take_out(battle, slot)


@rule
def hurt_all(battle: Battle, slot: int, damage: int, cause: int) -> None:
    """Damage to a whole square, which every craft of a wing takes."""
    for member in range(battle.ships[slot].members - 1, -1, -1):
        hurt(battle, slot, member, damage, cause)


@rule
def wreck_sails(battle: Battle, slot: int) -> None:
    """Any weapon's hit does, but only a ship with no other engine is the worse for it."""
    ship = battle.ships[slot]
    if ship.in_play and ship.design.sails_only and not ship.sails_wrecked:
        ship.sails_wrecked = True
        emit(battle, Event.SAILS_WRECKED, slot)


@rule
def catch_in_blast(
    battle: Battle, slot: int, damage: int, dc: int, resisted: int, cause: int
) -> None:
    """A Pilot check halves a blast, and then hardness is taken off."""
    give_away(battle, slot)
    halved = check(battle, slot, Roll.PILOT, dc)
    hurt_all(battle, slot, (damage // 2 if halved else damage) - resisted, cause)


@rule
def needs_repair(battle: Battle, ship: Ship) -> bool:
    for member in range(ship.members):
        if ship.hit_points[member] < full_hit_points(battle, ship):
            return True
    return False


@rule
def damage_control(battle: Battle, slot: int) -> None:
    """Each hurt craft of a wing makes its own check."""
    ship = battle.ships[slot]
    for member in range(ship.members):
        missing = full_hit_points(battle, ship) - ship.hit_points[member]
        if missing <= 0:
            continue
        if check(battle, slot, Roll.REPAIR, DAMAGE_CONTROL_DC):
            points = min(roll(battle, Roll.MEND, slot, ship.design.repair_dice, 10), missing)
            ship.hit_points[member] += points
            emit(battle, Event.REPAIRS, slot, NOBODY, points, ship.hit_points[member])
        else:
            emit(battle, Event.FAILS, slot)
