"""Wings of ultralights, and the carriers that launch them."""

from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import is_named
from starfray.core.orders import offer
from starfray.core.sides import all_slots, fill, side_slots
from starfray.d20.actions import Order
from starfray.d20.rules.cloaks import give_away, is_hidden, is_holding
from starfray.d20.rules.crew import check, full_hit_points
from starfray.d20.rules.damage import drop_member, take_out
from starfray.d20.rules.defense import AID_BONUS
from starfray.d20.rules.grid import forward
from starfray.d20.rules.hazards import OFF_BOARD, meet_hazards
from starfray.d20.rules.initiative import join_battle, move_beside
from starfray.d20.rules.weapons import attack_roll
from starfray.d20.state import MAX_WING, Battle, Ship
from starfray.d20.vocabulary import CONDITIONS, Event, Goal, Roll
from starfray.d20.vocabulary.equipment import MAX_MOUNTS, SYSTEMS, Type
from starfray.jit.machine import copy_record, reset

AID_DC = 10


@rule
def fit_out(battle: Battle, ship: Ship, members: int) -> None:
    """Make a slot's ship as new. It carries no craft until they are put aboard."""
    design = ship.design
    ship.in_play, ship.members, ship.space = True, members, design.space
    for member in range(MAX_WING):
        ship.hit_points[member] = full_hit_points(battle, ship) if member < members else 0
    ship.crew, ship.passengers = design.crew, design.passengers
    ship.chaff, ship.decoys, ship.mines = design.chaff, design.decoys, design.mines
    for system in range(SYSTEMS):
        ship.working[system], ship.damaged[system] = design.systems[system], False
    for index in range(MAX_MOUNTS):
        mount = ship.mounts[index]
        mount.working, mount.missiles = design.mounts[index].count, design.mounts[index].missiles
        mount.damaged = 0
    ship.flat_footed = True
    ship.on_autopilot = ship.leaderless = ship.scarred = ship.sails_wrecked = ship.delayed = False
    ship.took_opportunity = ship.located = False
    fill(ship.rammed, False)
    fill(ship.rammed_hazards, False)
    ship.begun = ship.feinted = NOBODY
    ship.speed_lost = 0
    fill(ship.conditions, 0)
    reset(ship.turn)
    reset(ship.stance)


@rule
def free_berth(battle: Battle, carrier: int) -> int:
    """A slot for the carrier's craft that none of them is flying in, or NOBODY."""
    for slot in side_slots(battle, battle.ships[carrier].side):
        if battle.ships[slot].carrier == carrier and not battle.ships[slot].in_play:
            return slot
    return NOBODY


@rule
def _craft_at(battle: Battle, x: int, y: int) -> int:
    count = 0
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        if ship.design.type == Type.ULTRALIGHT and ship.x == x and ship.y == y:
            count += ship.members
    return count


@rule
def _launching_square(battle: Battle, slot: int, members: int, x: int, y: int) -> tuple[int, int]:
    """This square of the carrier's or, if that is full, the next that has room."""
    carrier = battle.ships[slot]
    space, ahead = carrier.space, forward(carrier)
    for place in range(space * space):
        column = carrier.x + (x - carrier.x - place // space * ahead) % space
        row = carrier.y + (y - carrier.y + place * ahead) % space
        if _craft_at(battle, column, row) + members <= MAX_WING:
            return column, row
    return x, y


@rule
def launch(battle: Battle, slot: int, count: int, x: int, y: int) -> None:
    """Craft come out in wings, within the carrier's own space."""
    carrier = battle.ships[slot]
    left = min(count, carrier.craft)
    while left > 0 and free_berth(battle, slot) != NOBODY:
        berth = free_berth(battle, slot)
        wing, members = battle.ships[berth], min(left, MAX_WING)
        wing.x, wing.y = _launching_square(battle, slot, members, x, y)
        fit_out(battle, wing, members)
        wing.located = True
        carrier.craft -= members
        left -= members
        emit(battle, Event.LAUNCHES, slot, berth, members)
        join_battle(battle, berth)
        meet_hazards(battle, berth, OFF_BOARD, OFF_BOARD)


@rule
def is_convoy(battle: Battle, slot: int) -> bool:
    return battle.goal == Goal.CONVOY and slot == battle.first_slot[Side.RED]


@rule
def is_at_stake(battle: Battle, slot: int) -> bool:
    """Whether the battle turns on this very ship."""
    return is_convoy(battle, slot) or is_named(battle, slot)


@rule
def _fit_for_a_wing(battle: Battle, slot: int) -> bool:
    ship = battle.ships[slot]
    if not ship.in_play or ship.design.type != Type.ULTRALIGHT or is_at_stake(battle, slot):
        return False
    whole = ship.hit_points[0] > 0 and not ship.scarred and not ship.sails_wrecked
    return whole and ship.holders == 0 and not is_holding(ship)


@rule
def can_join(battle: Battle, slot: int, other: int) -> bool:
    ship, host = battle.ships[slot], battle.ships[other]
    if other == slot or (ship.x, ship.y, ship.design.model) != (host.x, host.y, host.design.model):
        return False
    # A craft that has acted would act again with a wing whose turn is still to come.
    idle = ship.turn.fresh and not ship.turn.shifted and ship.turn.repairs == 0
    fits = ship.members + host.members <= MAX_WING and (host.acted or idle)
    return fits and _fit_for_a_wing(battle, slot) and _fit_for_a_wing(battle, other)


@rule
def join(battle: Battle, slot: int, other: int) -> None:
    """The wing goes on with its commander's place in the order, and the lesser of the stores."""
    ship, host = battle.ships[slot], battle.ships[other]
    emit(battle, Event.JOINS, slot, other)
    if not is_hidden(battle, slot):
        give_away(battle, other)
    host.chaff, host.decoys = min(host.chaff, ship.chaff), min(host.decoys, ship.decoys)
    for index in range(ship.design.mount_count):
        host.mounts[index].missiles = min(host.mounts[index].missiles, ship.mounts[index].missiles)
    for member in range(ship.members):
        host.hit_points[host.members] = ship.hit_points[member]
        host.members += 1
    take_out(battle, slot)


@rule
def spare_slot(battle: Battle, slot: int) -> int:
    """An empty slot of the wing's design, in which one of its craft could fly alone."""
    wing = battle.ships[slot]
    if wing.members > 1:
        for other in side_slots(battle, wing.side):
            spare = battle.ships[other]
            if not spare.in_play and spare.design.model == wing.design.model:
                return other
    return NOBODY


@rule
def offer_wingmen(battle: Battle, wing: Ship, first: int) -> None:
    """The craft from `first` on, and only one of those that are alike."""
    for member in range(first, wing.members):
        alike = False
        for earlier in range(first, member):
            alike |= wing.hit_points[earlier] == wing.hit_points[member]
        if not alike:
            offer(battle, Order.WINGMAN + member)


@rule
def take_command(battle: Battle, slot: int, member: int) -> None:
    points = battle.ships[slot].hit_points
    points[0], points[member] = points[member], points[0]
    emit(battle, Event.TAKES_COMMAND, slot, NOBODY, member)


@rule
def detach(battle: Battle, slot: int, member: int) -> int:
    """Give one craft a slot of its own, and return it."""
    other = spare_slot(battle, slot)
    wing, craft = battle.ships[slot], battle.ships[other]
    fit_out(battle, craft, 1)
    craft.x, craft.y, craft.hit_points[0] = wing.x, wing.y, wing.hit_points[member]
    craft.acted, craft.flat_footed = wing.acted, wing.flat_footed
    craft.took_opportunity, craft.located = wing.took_opportunity, not is_hidden(battle, slot)
    copy_record(craft.last_seen, wing.last_seen)
    craft.chaff, craft.decoys, craft.sails_wrecked = wing.chaff, wing.decoys, wing.sails_wrecked
    for index in range(wing.design.mount_count):
        copy_record(craft.mounts[index], wing.mounts[index])
    for condition in range(CONDITIONS):
        craft.conditions[condition] = wing.conditions[condition]
    drop_member(wing, member)
    move_beside(battle, other, slot, True)
    emit(battle, Event.DETACHES, slot, other)
    return other


@rule
def _wingmen_free(ship: Ship) -> int:
    """How many wingmen can aid the commander now. They do so once a turn."""
    if ship.turn.aid_withheld:
        ship.turn.aid_withheld = False
        return 0
    free = 0 if ship.turn.wing_aided or ship.leaderless else ship.members - 1
    ship.turn.wing_aided = True
    return free


@rule
def aid_attack(battle: Battle, slot: int, bonus: int) -> int:
    """Each wingman attacks Defense 10, for +2 to the commander's attack rolls."""
    gained = 0
    for _ in range(_wingmen_free(battle.ships[slot])):
        if attack_roll(battle, Roll.AID, slot, bonus, AID_DC):
            gained += AID_BONUS
    return gained


@rule
def aid_piloting(battle: Battle, slot: int) -> int:
    gained = 0
    for _ in range(_wingmen_free(battle.ships[slot])):
        if check(battle, slot, Roll.AID, AID_DC):
            gained += AID_BONUS
    return gained
