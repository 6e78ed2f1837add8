"""Calling on each post in turn, and at last on Engineering if the orders need too much Power."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.drifters.actions import Order
from starfray.drifters.designs import MAX_MOUNTS
from starfray.drifters.rules.combat.defenses import (
    WEAPON_TYPES,
    ecm_load,
    screen_load,
    standing_load,
)
from starfray.drifters.rules.combat.weapons import is_guided, needs_work
from starfray.drifters.rules.crew import (
    SKILL_AT,
    STATION_AT,
    aptitude,
    can_act,
    can_stand_in,
    is_up,
)
from starfray.drifters.rules.stations.firing_modes import clear_modes
from starfray.drifters.rules.systems import tell
from starfray.drifters.rules.turn.targets import makes_a_check, planned_capacity
from starfray.drifters.state import Battle, Ship
from starfray.drifters.vocabulary import Post, Station, System
from starfray.drifters.vocabulary.agenda import Decision, Step
from starfray.drifters.vocabulary.events import Event

_GUNS = range(Post.MOUNT_0, Post.MOUNT_0 + MAX_MOUNTS)
# Each post is called twice. Its holder answers the first call, and a stand-in the second. Gunners
# follow those who can widen their choices, and have the first pick of the stand-ins.
_CALLS = (
    (Post.HELM, False),
    (Post.HELM, True),
    *((post, False) for post in (Post.ENGINEERING, Post.SENSORS, *_GUNS)),
    *((post, True) for post in (*_GUNS, Post.ENGINEERING, Post.SENSORS)),
    *((post, empty) for post in (Post.ASTROGATION, Post.MEDICAL) for empty in (False, True)),
    (Post.CAPTAIN, False),
    (NOBODY, False),  # whoever has an Action left, to assist
)
# Saved agendas hold a call's number, so those that the first revision lacked are numbered last.
_NUMBERED = sorted(_CALLS, key=lambda call: not Post.CAPTAIN <= call[0] <= Post.MOUNT_5)
CALL_NUMBER = tuple(1 + _NUMBERED.index(call) for call in _CALLS)
CALL_AFTER = (0, *(1 + _CALLS.index(call) for call in _NUMBERED))  # by number, or 0 to begin
CALLED_POST = tuple(int(post) for post, _ in _CALLS)
CALLS_STAND_IN = tuple(empty for _, empty in _CALLS)
CALLS = len(_CALLS)


@rule
def take_roll_call(battle: Battle, slot: int) -> None:
    """No post changes hands while a turn is declared."""
    ship, turn = battle.ships[slot], battle.turn
    for person in range(ship.design.crew_count):
        member = ship.crew[person]
        turn.casualty = turn.casualty or member.wounds > 0
        if member.post != NOBODY:
            turn.holders[member.post] = person
        else:
            turn.idle_hand = True
    for mount in range(ship.design.mount_count):
        turn.stoppage = turn.stoppage or needs_work(ship, mount) > 0


@rule
def _stand_in(battle: Battle, slot: int, post: int) -> int:
    """The ablest person who is free to act at an empty post. The side may name another."""
    ship, best, most = battle.ships[slot], NOBODY, -1
    for person in range(ship.design.crew_count):
        if can_stand_in(ship, slot, person, post):
            rank = 2 * aptitude(ship, person, SKILL_AT[post]) + (ship.crew[person].post == NOBODY)
            if rank > most:
                best, most = person, rank
    return best


@rule
def _is_worth_a_call(battle: Battle, ship: Ship, post: int, empty: bool) -> bool:
    """A quick test that spares most posts with nothing to declare a look at their orders."""
    turn, mount = battle.turn, post - Post.MOUNT_0
    if (turn.holders[post] == NOBODY) != empty:
        return False
    if (turn.on_alert or turn.stoppage) and not empty:
        return True
    if mount >= 0:
        state = ship.mounts[mount]
        busy = turn.bears[mount] != 0 or state.jammed or state.reloading > 0
        return busy or is_guided(ship.design.mounts[mount]) or (empty and turn.idle_hand)
    if post == Post.ASTROGATION:
        return battle.terms.seam
    return post != Post.MEDICAL or not empty or turn.casualty or (turn.stoppage and turn.idle_hand)


@rule
def free_hand(ship: Ship, slot: int) -> int:
    """Someone aboard with an Action left. Any will do as well, unless it costs them Strain."""
    found = NOBODY
    for person in range(ship.design.crew_count):
        member = ship.crew[person]
        at_hand = member.aboard == slot and not member.has_slot
        if can_act(member) and at_hand and is_up(ship, person):
            if member.this_round.maneuvers < 2:
                return person
            found = person
    return found


@rule
def _has_a_check_to_make(battle: Battle) -> bool:
    for index in range(battle.turn.order_count):
        if makes_a_check(battle.orders[index]):
            return True
    return False


@rule
def _who_answers(battle: Battle, slot: int, post: int, empty: bool) -> int:
    ship, turn = battle.ships[slot], battle.turn
    if post == NOBODY:
        return free_hand(ship, slot) if _has_a_check_to_make(battle) else NOBODY
    if not _is_worth_a_call(battle, ship, post, empty):
        return NOBODY
    return _stand_in(battle, slot, post) if empty else turn.holders[post]


@rule
def call_next_post(battle: Battle, slot: int, last_call: int) -> None:
    ship, turn = battle.ships[slot], battle.turn
    if not ship.in_play:
        return
    call, mounts = CALL_AFTER[last_call], ship.design.mount_count
    while call < CALLS:
        post = CALLED_POST[call]
        if post >= Post.MOUNT_0 + mounts:
            call += Post.MOUNT_0 + MAX_MOUNTS - post  # past the mounts that it lacks
            continue
        person = _who_answers(battle, slot, post, CALLS_STAND_IN[call])
        if person != NOBODY:
            turn.person, turn.post = person, post
            turn.spoken = turn.relieved = False
            clear_modes(turn)
            ask(battle, Decision.ORDER, slot, Station.COMMAND if post < 0 else STATION_AT[post])
            then(battle, Step.NEXT_POST, slot, NOBODY, CALL_NUMBER[call])
            return
        call += 1
    turn.person = turn.post = NOBODY
    if ship.design.bay_count > 0:
        ask(battle, Decision.HANGAR, slot, Station.COMMAND)
    if _is_overdrawn(battle, ship):
        ask(battle, Decision.SHUT_DOWN, slot, Station.ENGINEERING)


@rule
def _is_overdrawn(battle: Battle, ship: Ship) -> bool:
    load = standing_load(ship)
    return load > 0 and load + battle.turn.gun_load > planned_capacity(battle, ship)


@rule
def offer_shutdowns(battle: Battle, slot: int) -> None:
    """The sensors stand for the ghost that they hold up."""
    ship = battle.ships[slot]
    for kind in range(WEAPON_TYPES):
        if screen_load(ship, kind) > 0:
            offer(battle, Order.SYSTEM + System.KINETIC_SCREEN + kind)
    if ecm_load(ship) > 0:
        offer(battle, Order.SYSTEM + System.ECM)
    if ship.ghost:
        offer(battle, Order.SYSTEM + System.SENSORS)


@rule
def shut_down(battle: Battle, slot: int, system: int) -> None:
    ship = battle.ships[slot]
    if system == System.SENSORS:
        ship.ghost = False
    elif system == System.ECM:
        ship.stance.ecm_off = True
    else:
        ship.stance.screens_off[system - System.KINETIC_SCREEN] = True
    tell(battle, Event.SHUTS_DOWN, slot, NOBODY, system)
    if _is_overdrawn(battle, ship):
        ask(battle, Decision.SHUT_DOWN, slot, Station.ENGINEERING)
