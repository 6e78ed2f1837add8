"""How the scripted tactics fly: each move is judged by the range and facing that it leads to."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import is_named, plays_safe
from starfray.core.packing import rating_of
from starfray.core.state import MAX_ROUNDS
from starfray.drifters.actions import ORDER_OF, Order
from starfray.drifters.rules.chases import must_escape
from starfray.drifters.rules.combat.defenses import is_ram_protected
from starfray.drifters.rules.crew import can_stand_in, is_boarded, is_up
from starfray.drifters.rules.space import FACINGS, band_from, denies, nearest_to, shown_facing
from starfray.drifters.rules.systems import out_of_control
from starfray.drifters.state import Battle, Ship
from starfray.drifters.tactics.odds import ANY_FACING, BANDS, firepower, ram_damage
from starfray.drifters.vocabulary import Band, Facing, Goal, Post, Skill, Tactic
from starfray.drifters.vocabulary.agenda import Decision

ROUNDS_TO_RUN = 2
HARD_TURN_ODDS = 0.6  # that a gun out of arc can still be brought to bear in this turn
# By Tactic: the weight of the enemy's fire against one's own, and of a ram.
CAUTION = (0.0, 0.0, 0.8, 0.0)
BOLDNESS = (2.0, 1.0, 1.0, 1.0)
FOOTWORK = 0.65  # the weight of slipping the enemy's arcs


@rule
def _fighters(ship: Ship) -> int:
    found = 0
    for person in range(ship.design.crew_count):
        found += is_up(ship, person) * (
            1 + rating_of(ship.design.crew[person].skills, Skill.RANGED)
        )
    return found


@rule
def wants_to_board(battle: Battle, which: int, slot: int, other: int) -> bool:
    if other == NOBODY:
        return False
    ship, target = battle.ships[slot], battle.ships[other]
    if which == Tactic.BOARDER or (battle.terms.goal == Goal.CAPTURE and ship.side == Side.RED):
        return ship.design.crew_count > 1
    return _fighters(ship) > (1 if out_of_control(target) else 2) * _fighters(target)


@rule
def _lies_low(battle: Battle, slot: int) -> bool:
    """With nobody to cover it, a ship cannot keep out of the fight for long."""
    return plays_safe(battle, slot, MAX_ROUNDS if is_named(battle, slot) else ROUNDS_TO_RUN)


@rule
def _ram_value(ship: Ship, target: Ship) -> float:
    """The damage that a ram should deal, less that which it should cost, in like terms."""
    dealt = ram_damage(ship, target)
    taken = max(dealt // (4 if is_ram_protected(ship.design) else 2), 1)
    left, their_left = ship.design.hull_points - ship.hull_damage, target.design.hull_points
    if taken >= left:
        return -1.0
    chance = 0.7 if out_of_control(target) else 0.42 + 0.05 * ship.design.handling
    return chance * (dealt - 0.8 * taken * (their_left - target.hull_damage) / left)


@rule
def _fire_into(battle: Battle, slot: int, other: int, gap: int, facing: int) -> float:
    """The ship's firepower in one facing or in its best, less any that it is denied."""
    ship, target, best = battle.ships[slot], battle.ships[other], 0.0
    for side in range(FACINGS):
        if (facing < 0 or facing == side) and not denies(target, slot, side):
            best = max(best, firepower(ship, target, gap, side, True))
    return best


@rule
def _worth(battle: Battle, which: int, slot: int, other: int, gap: int, facing: int) -> float:
    """Of having the enemy at this band and in this facing, now and in the rounds to come."""
    ship, target = battle.ships[slot], battle.ships[other]
    if must_escape(battle, slot):
        return 5.0 * min(gap, Band.LONG)
    if _lies_low(battle, slot):
        return gap - 2.0 * firepower(target, ship, gap, ANY_FACING, False)
    after_a_turn = HARD_TURN_ODDS * _fire_into(battle, slot, other, gap, ANY_FACING)
    now = max(_fire_into(battle, slot, other, gap, facing), after_a_turn)
    if gap == Band.ENGAGED and which != Tactic.SKIRMISHER:
        now += max(_ram_value(ship, target), 0.0)
    now -= CAUTION[which] * firepower(target, ship, gap, ANY_FACING, False)
    bow_on = 0.3 if facing == Facing.FORE else 0.0
    return now + bow_on - abs(gap - _best_band(battle, which, slot, other))


@rule
def _best_band(battle: Battle, which: int, slot: int, other: int) -> int:
    ship, target = battle.ships[slot], battle.ships[other]
    if wants_to_board(battle, which, slot, other):
        return Band.ENGAGED
    best, most = 0, -1e9
    for gap in range(BANDS):
        own = firepower(ship, target, gap, ANY_FACING, True)
        if gap == Band.ENGAGED and which != Tactic.SKIRMISHER:
            own += max(_ram_value(ship, target), 0.0)
        value = own - CAUTION[which] * firepower(target, ship, gap, ANY_FACING, False)
        value += 0.4 * gap if which == Tactic.SKIRMISHER else 0.0
        if own > 0 and value > most:
            best, most = gap, value
    return best


@rule
def helm_appeal(battle: Battle, which: int, action: int) -> float:
    slot, turn, order = battle.task.ship, battle.turn, ORDER_OF[action]
    ship, choice = battle.ships[slot], action - ORDER_OF[action]
    pose = turn.pose if turn.ship == slot and not turn.resolving else ship.pose
    other = nearest_to(battle, slot, pose)
    if order in (Order.REGAIN_CONTROL, Order.APPROACH, Order.DISENGAGE, Order.CHASE):
        return 20.0
    if order == Order.OVERBURN:
        cool = ship.heat + 2 < ship.design.heat_threshold
        return 21.0 if ship.chase.against != NOBODY and cool else -1.0
    if other == NOBODY:
        return 0.5 if order == Order.EVADE else -1.0
    gap, facing = band_from(pose, battle.ships[other]), pose.bearings[other]
    after_gap, after_facing = gap, facing
    if order in (Order.ADVANCE, Order.CLOSER):
        after_gap = max(gap - choice - 1, 0)
    elif order in (Order.BREAK, Order.FARTHER):
        after_gap = min(gap + choice + 1, Band.EXTREME)
        after_facing = Facing.AFT if order == Order.BREAK else facing
    elif order in (Order.CHANGE_FACING, Order.BRING):
        after_facing = choice
    elif order in (Order.SLEW_PORT, Order.SLEW_STARBOARD):
        after_facing = (facing + (1 if order == Order.SLEW_PORT else -1)) % FACINGS
    elif order in (Order.CLIMB, Order.DIVE):
        rise = battle.ships[other].pose.elevation - pose.elevation
        return 3.0 if rise * (1 if order == Order.CLIMB else -1) > 0 else -1.0
    else:
        return _action_appeal(battle, which, slot, other, gap, facing, action)
    gain = _worth(battle, which, slot, other, after_gap, after_facing)
    gain -= _worth(battle, which, slot, other, gap, facing)
    if battle.task.decision != Decision.ORDER:
        return gain
    if ship.docked_with != NOBODY and order in (Order.ADVANCE, Order.BREAK):
        return 12.0 if is_boarded(battle, slot) or not ship.fitted_collar else -1.0
    first = ship.crew[turn.person].this_round.maneuvers == 0
    return (10.0 + gain if first else gain) if gain > 0.05 else -1.0


@rule
def _action_appeal(
    battle: Battle, which: int, slot: int, other: int, gap: int, facing: int, action: int
) -> float:
    ship, target, order = battle.ships[slot], battle.ships[other], ORDER_OF[action]
    own = _fire_into(battle, slot, other, gap, facing)
    threat = firepower(target, ship, gap, shown_facing(target, slot), False)
    best_own = _fire_into(battle, slot, other, gap, ANY_FACING)
    if order == Order.FLANK:
        return (threat - firepower(target, ship, gap, action - order, False)) * 0.6 + (
            0.2 if action - order == Facing.AFT else 0.0
        )
    if order == Order.DENY:
        return 0.5 * threat if action - order == shown_facing(target, slot) else -1.0
    if order == Order.HARD_TURN:
        return 0.7 * (best_own - own) - 0.05
    if order == Order.TAKE_POSITION:
        odds = min(0.7 + 0.1 * ship.design.handling, 0.9)
        at_risk = best_own - _least_firepower(ship, target, gap)
        return FOOTWORK * odds * threat - (1 - odds) * at_risk - 0.05
    if order == Order.EVADE:
        if _lies_low(battle, slot):
            return 0.4 * threat - 0.2 * own
        return 0.2 * (threat - own) + (0.5 if which == Tactic.SKIRMISHER else -0.05)
    if order == Order.FIRE_FIXED:
        return 0.5 * own + 0.1 if _has_a_spare_hand(battle, slot) else own + 0.1
    if order == Order.RAM:
        prize = battle.terms.goal == Goal.CAPTURE and ship.side == Side.RED
        spared = prize or which == Tactic.SKIRMISHER or is_boarded(battle, other)
        return (
            -1.0
            if spared or plays_safe(battle, slot)
            else BOLDNESS[which] * _ram_value(ship, target)
        )
    if order == Order.DOCK:
        return 9.0 if wants_to_board(battle, which, slot, other) else -1.0
    return -1.0


@rule
def _has_a_spare_hand(battle: Battle, slot: int) -> bool:
    """Whether someone with no station could fire the pilot's gun instead."""
    ship = battle.ships[slot]
    for person in range(ship.design.crew_count):
        if ship.crew[person].post == NOBODY and can_stand_in(ship, slot, person, Post.MOUNT_0):
            return True
    return False


@rule
def _least_firepower(ship: Ship, target: Ship, gap: int) -> float:
    """After the quarter turn that failing to Take Position would cost."""
    port = firepower(ship, target, gap, Facing.PORT, True)
    return min(port, firepower(ship, target, gap, Facing.STARBOARD, True))
