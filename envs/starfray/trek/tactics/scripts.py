"""Trek's scripted captains. They share their seamanship and differ in how they seek the kill."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import has_objectives, is_named, plays_safe
from starfray.core.orders import is_legal, safe_action
from starfray.core.sides import count_in_play, enemy_slots, number_in_side, side_slots
from starfray.trek.actions import SHARE_STEP, TOW_WRECK, Order
from starfray.trek.rules.attacks import AIMING_HINDRANCE, attack_dice
from starfray.trek.rules.damage import total
from starfray.trek.rules.defenses import defenses_against, shields
from starfray.trek.rules.endings import is_running
from starfray.trek.rules.ramming import BLAST_PER_HULL, collision_force
from starfray.trek.rules.ranges import (
    distance,
    drive,
    forward,
    nearest_enemy,
    out_of_reach,
    within,
    wreck,
)
from starfray.trek.state import Battle
from starfray.trek.tactics.odds import chance_to_beat, mean_damage
from starfray.trek.vocabulary import Ability, Act, Decision, Goal, Range, Speed, Tactic

# The order in which a ship gives up its abilities.
SACRIFICES = (
    Ability.WARP_DRIVE,
    Ability.DATA_BANKS,
    Ability.SENSORS,
    Ability.HULL,
    Ability.MANEUVER_DRIVE,
    Ability.CREW,
    Ability.DEFENSES,
    Ability.FIREPOWER,
)
NAMED_WORTH = 10  # of damage to a ship that an objective names
AIMED_WORTH = 4.0  # of a point of damage on Firepower or Defenses, against one the target places


@rule
def tactic(battle: Battle, style: int, randomness: int) -> int:
    decision, ship = battle.task.decision, battle.task.ship
    if decision == Decision.TURN:
        return _next_action(battle, style, ship)
    if decision == Decision.STARTING_RANGE:
        return Order.START_AT + _favourite_range(battle, style, ship) - Range.TRANSPORTER
    if decision == Decision.SHARE:
        left = battle.volley.firepower_left - battle.task.amount
        return Order.MORE_FIREPOWER if left > SHARE_STEP else Order.FIREPOWER + left - 1
    if decision == Decision.AIM:
        return _aim(battle, style, ship, battle.task.other)
    if decision in (Decision.BOOST, Decision.DEFEND):
        dice = _power_to_spend(battle, style, ship)
        return Order.AUXILIARY + dice - 1 if dice else Order.PASS
    if decision == Decision.DIVIDE:
        return _sacrifice(battle, ship)
    if decision == Decision.LEAVE and is_running(battle, ship):
        return Order.LEAVE
    return safe_action(battle)


@rule
def _drive_ability(battle: Battle) -> int:
    return Ability.WARP_DRIVE if battle.rules.speed == Speed.WARP else Ability.MANEUVER_DRIVE


@rule
def _evades(battle: Battle, slot: int) -> bool:
    return is_running(battle, slot) or plays_safe(battle, slot)


@rule
def _is_a_race(battle: Battle) -> bool:
    return battle.goal != Goal.FIGHT or has_objectives(battle)


@rule
def _favourite_range(battle: Battle, style: int, slot: int) -> int:
    if _evades(battle, slot):
        return Range.LONG_SENSORS
    if style == Tactic.SNIPER:
        return Range.PHASER
    if style == Tactic.TACTICIAN and battle.round == 0:
        # Whoever acts first closes and fires first, unless the range opens too wide for that.
        edge = drive(battle, slot) - drive(battle, nearest_enemy(battle, slot))
        if edge == 0:  # stake as little as possible on one even roll
            return Range.LONG_SENSORS
        return Range.PHASER if edge > 0 else Range.SHORT_SENSORS
    return Range.TRANSPORTER


@rule
def _best_target(battle: Battle, ship: int) -> int:
    """The enemy that a full attack would cost the largest share of what it has left."""
    best, best_share = nearest_enemy(battle, ship), 0.0
    firepower = battle.ships[ship].ratings[Ability.FIREPOWER]
    for target in enemy_slots(battle, ship):
        dice = attack_dice(battle, ship, target, firepower)
        if dice > 0:
            dice += battle.ships[ship].auxiliary
            damage = mean_damage(dice, defenses_against(battle, target, ship))
            share = damage / max(total(battle.ships[target].ratings), 1)
            share *= NAMED_WORTH if is_named(battle, target) else 1
            if share > best_share:
                best, best_share = target, share
    return best


@rule
def _next_action(battle: Battle, style: int, ship: int) -> int:
    target = _best_target(battle, ship)
    number = number_in_side(battle, target)
    in_reach = within(battle, ship, target, Range.TORPEDO)
    move = _move(battle, style, ship, target)
    # Close before firing, and fire before opening the range.
    wishes = (
        (Order.BREAK_FREE, True),
        (Order.BEAM, True),
        (TOW_WRECK, battle.ships[ship].side == Side.RED),
        (Order.BREAK_JAM, True),
        (Order.COORDINATE, True),
        (Order.JAM, True),
        (Order.PURSUE, move == Order.PURSUE),
        (Order.UNCLOAK, in_reach and not _evades(battle, ship)),
        (Order.SCAN + number, not battle.ships[ship].attempted[Act.ATTACK]),
        (Order.ATTACK + number, True),
        (Order.BOARD + number, style != Tactic.SNIPER),
        (Order.TOW + number, is_running(battle, target)),
        (Order.RAM + number, _should_ram(battle, style, ship, target)),
        (Order.SELF_DESTRUCT, style == Tactic.TACTICIAN and _should_self_destruct(battle, ship)),
        (Order.FLEE, move == Order.FLEE),
        (Order.CLOAK, True),
    )
    for action, wanted in wishes:
        if wanted and is_legal(battle, action):
            return action
    return Order.PASS


@rule
def _move(battle: Battle, style: int, slot: int, target: int) -> int:
    ship = battle.ships[slot]
    if _evades(battle, slot):
        return Order.FLEE
    for other in enemy_slots(battle, slot):
        if is_named(battle, other) and battle.ships[other].in_play:
            target = other
    if battle.goal == Goal.RESCUE and ship.side == Side.RED:
        if ship.towing == wreck(battle):
            return _toward(battle, slot, 0)
        if not within(battle, slot, wreck(battle), Range.TRANSPORTER):
            return _toward(battle, slot, battle.ships[wreck(battle)].place)
        return Order.PASS
    gap, wanted = distance(battle, slot, target), _favourite_range(battle, style, slot)
    if gap > wanted or is_running(battle, target):
        return _toward(battle, slot, battle.ships[target].place)
    return Order.FLEE if gap < wanted and style == Tactic.SNIPER else Order.PASS


@rule
def _toward(battle: Battle, ship: int, place: int) -> int:
    offset = (place - battle.ships[ship].place) * forward(battle, ship)
    return Order.PURSUE if offset > 0 else Order.FLEE if offset < 0 else Order.PASS


@rule
def _should_ram(battle: Battle, style: int, slot: int, target: int) -> bool:
    ship, other = battle.ships[slot], battle.ships[target]
    force = collision_force(ship, other)
    dealt, taken = force - shields(other), max(force - shields(ship), 0)
    survives = taken < total(ship.ratings) and not plays_safe(battle, slot)
    if style == Tactic.BRAWLER:
        return survives and dealt > 0 and dealt >= taken
    cheaper = dealt * total(ship.ratings) > 1.5 * taken * total(other.ratings)
    return style == Tactic.TACTICIAN and survives and (dealt >= total(other.ratings) or cheaper)


@rule
def _spares_its_side(battle: Battle, slot: int) -> bool:
    """Whether it has allies, and its blast would reach none, nor a wreck that it must save."""
    side = battle.ships[slot].side
    for other in side_slots(battle, side):
        if other != slot and within(battle, slot, other, Range.TRANSPORTER):
            return False
    saving = battle.goal == Goal.RESCUE and side == Side.RED
    if saving and within(battle, slot, wreck(battle), Range.TRANSPORTER):
        return False
    return count_in_play(battle, side) > 1 and not plays_safe(battle, slot)


@rule
def _should_self_destruct(battle: Battle, slot: int) -> bool:
    """Only a ship that can no longer shoot, to take an enemy with it and leave an ally to win."""
    ship = battle.ships[slot]
    if ship.ratings[Ability.FIREPOWER] > 0 or not _spares_its_side(battle, slot):
        return False
    target = nearest_enemy(battle, slot)
    if not within(battle, slot, target, Range.TRANSPORTER):
        return False
    dice = BLAST_PER_HULL * ship.ratings[Ability.HULL] + ship.auxiliary
    damage = mean_damage(dice, defenses_against(battle, target, slot))
    return ship.ratings[Ability.HULL] > 0 and damage > 0.8 * total(battle.ships[target].ratings)


@rule
def _aim(battle: Battle, style: int, ship: int, target: int) -> int:
    other = battle.ships[target]
    ability = NOBODY
    if _evades(battle, ship) or is_running(battle, target):
        ability = _drive_ability(battle)
    elif style == Tactic.SNIPER:
        ability = Ability.FIREPOWER
    elif style == Tactic.BOARDER:
        ability = Ability.DEFENSES if other.ratings[Ability.DEFENSES] else Ability.CREW
    elif style == Tactic.TACTICIAN:
        ability = Ability.FIREPOWER if other.ratings[Ability.FIREPOWER] else Ability.DEFENSES
    if ability == NOBODY or not is_legal(battle, Order.AIM_AT + ability):
        return Order.GENERAL_HIT
    dice, against = battle.attempt.dice + battle.ships[ship].auxiliary, battle.attempt.against
    aimed, general = mean_damage(dice - AIMING_HINDRANCE, against), mean_damage(dice, against)
    worth = aimed + (AIMED_WORTH - 1) * min(aimed, other.ratings[ability])
    if style == Tactic.TACTICIAN and (general >= total(other.ratings) or general > worth):
        return Order.GENERAL_HIT
    return Order.AIM_AT + ability


@rule
def _power_to_spend(battle: Battle, style: int, ship: int) -> int:
    attempt, in_hand = battle.attempt, battle.ships[ship].auxiliary
    if battle.task.decision == Decision.DEFEND:
        return in_hand if mean_damage(attempt.dice, attempt.against) > 0.1 else 0
    if battle.task.other != ship and attempt.act != Act.ATTACK:
        return 0
    if attempt.act in (Act.ATTACK, Act.SELF_DESTRUCT):
        return in_hand // 2 if style == Tactic.SNIPER else in_hand
    racing = attempt.act == Act.MOVE and (_is_a_race(battle) or out_of_reach(battle, ship))
    vital = attempt.boarders_across or racing
    dice = 0
    while vital and dice < in_hand and chance_to_beat(attempt.dice + dice, attempt.against) < 0.95:
        dice += 1
    return dice


@rule
def _sacrifice(battle: Battle, ship: int) -> int:
    needed = _drive_ability(battle) if _is_a_race(battle) else NOBODY
    for ability in SACRIFICES:
        if ability != needed and battle.ships[ship].ratings[ability] > 0:
            most = Order.LOSE_MOST + ability
            return most if is_legal(battle, most) else Order.LOSE_ONE + ability
    return safe_action(battle)
