"""Defense, cover and concealment."""

from typing import Any

from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.sides import all_slots, enemy_slots, number_in_side, side_slots
from starfray.d20.rules.cloaks import is_cloaked, is_hidden
from starfray.d20.rules.crew import dexterity, is_blinded, is_immobilized, is_piloted, is_pinned
from starfray.d20.rules.grid import Body, crosses, distance, distance_from, middle
from starfray.d20.state import Battle, Ship
from starfray.d20.vocabulary import Aid, Condition, Roll
from starfray.d20.vocabulary.equipment import SIZE_MODIFIER, Obstacle, System, Type, column

AID_BONUS = 2
COVER_BONUS = column((0, 2, 4, 7, 10))  # by how many of the target's corners are hidden
ALL_LINES = 0b11111  # of sight: to the target's four corners, and to its middle

# Miss chances, in percent.
TOTAL_CONCEALMENT, DISPLACER, STEALTH, DEBRIS, CHAFF, JAMMER = 50, 30, 20, 20, 30, 20
GUESS_DIE = 4  # a guess at a hidden ship's square is right on the highest face

# The least class of sensors that can do each thing.
BEATS_JAMMERS, LOCATES_CLOAKS, CANCELS_SCREENS = 3, 6, 8


@rule
def adds_dexterity(battle: Battle, slot: int) -> bool:
    ship = battle.ships[slot]
    if ship.flat_footed or ship.stance.surging or ship.hit_points[0] <= 0:
        return False
    return is_piloted(ship) and not is_pinned(battle, slot)


@rule
def defense(battle: Battle, slot: int, caught_out: bool = False) -> int:
    ship = battle.ships[slot]
    size = SIZE_MODIFIER[ship.design.size]
    if ship.hit_points[0] <= 0:
        return 5 + size
    total = 10 + size
    if is_piloted(ship):
        total += ship.design.class_bonus + ship.design.extra_defense
    elif ship.working[System.AUTOPILOT]:
        total += ship.design.autopilot_bonus
    if adds_dexterity(battle, slot) and not caught_out:
        total += dexterity(ship) + ship.stance.dodge
    if ship.conditions[Condition.ENTANGLED]:
        total -= 2
    return total - 4 if is_pinned(battle, slot) and is_immobilized(battle, slot) else total


@rule
def aid_bonus(battle: Battle, slot: int, against: int, aid: int) -> int:
    bonus = 0
    for other in side_slots(battle, battle.ships[slot].side):
        stance = battle.ships[other].stance
        if stance.aiding == slot and stance.aiding_against == against and stance.aid == aid:
            bonus += AID_BONUS
    return bonus


@rule
def guarded_defense(battle: Battle, slot: int, attacker: int, member: int, cover: int) -> int:
    """Defense against one attacker. A commander's wingmen are cover, which does not stack."""
    ship = battle.ships[slot]
    if member == 0 and not ship.leaderless:
        cover = max(cover, ship.members - 1)
    own = defense(battle, slot, battle.ships[attacker].feinted == slot)
    return own + cover + aid_bonus(battle, slot, attacker, Aid.DEFENSE)


@rule
def _lines_blocked(ship: Ship, target: Body, body: Body) -> int:
    """The lines of sight that a body blocks, as bits."""
    aside = body.x >= max(ship.x + ship.space, target.x + target.space)
    aside |= body.y >= max(ship.y + ship.space, target.y + target.space)
    aside |= body.x + body.space <= min(ship.x, target.x)
    aside |= body.y + body.space <= min(ship.y, target.y)
    if aside or distance(ship, body) == 0 or distance(target, body) == 0:
        return 0
    eye = middle(ship)
    blocked = 16 if crosses(eye, middle(target), body.x, body.y, body.space) else 0
    for corner in range(4):
        x, y = target.x + corner % 2 * target.space, target.y + corner // 2 * target.space
        if crosses(eye, (2 * x, 2 * y), body.x, body.y, body.space):
            blocked |= 1 << corner
    return blocked


@rule
def _hidden_by_hazards(battle: Battle, ship: Ship, target: Body) -> int:
    blocked = 0
    for index in range(battle.hazard_count):
        hazard = battle.hazards[index]
        if hazard.hit_points > 0 and hazard.kind != Obstacle.DEBRIS_CLOUD:
            blocked |= _lines_blocked(ship, target, hazard)
    return blocked


@rule
def in_sight(battle: Battle, ship: Ship, target: Body) -> bool:
    """Only hazards give total cover: ships are never still enough."""
    return battle.hazard_count == 0 or _hidden_by_hazards(battle, ship, target) != ALL_LINES


@rule
def cover(battle: Battle, ship: Ship, target: Body) -> int:
    """The target's bonus for solid hazards, and mediumweight or larger ships, in the way."""
    blocked = _hidden_by_hazards(battle, ship, target)
    for index in all_slots(battle):
        other = battle.ships[index]
        bulky = other.in_play and other.design.type >= Type.MEDIUMWEIGHT
        if bulky and not is_hidden(battle, index):
            blocked |= _lines_blocked(ship, target, other)
    corners = (blocked & 1) + (blocked >> 1 & 1) + (blocked >> 2 & 1) + (blocked >> 3 & 1)
    return COVER_BONUS[max(corners, min(blocked, 1))]


@rule
def is_jammed(battle: Battle, slot: int) -> bool:
    for other in enemy_slots(battle, slot):
        if battle.ships[other].stance.jamming == slot:
            return True
    return False


@rule
def best_fix(battle: Battle, slot: int, number: int) -> int:
    """The best class of sensors that gives this ship a fix on an enemy or, for -1, its mines."""
    best = 0
    for index in side_slots(battle, battle.ships[slot].side):
        other = battle.ships[index]
        fixed = other.stance.scanned_mines if number < 0 else other.stance.scanned[number] > 0
        if fixed and (
            index == slot or (other.stance.transmitting and not is_jammed(battle, index))
        ):
            best = max(best, other.design.sensor_class)
    return best


@rule
def screening(systems: Any) -> int:
    """The miss chance that a ship's or a mine's screens give."""
    if systems[System.CLOAKING_SCREEN]:
        return TOTAL_CONCEALMENT
    if systems[System.DISPLACER]:
        return DISPLACER
    return STEALTH if systems[System.STEALTH_SCREEN] else 0


@rule
def miss_chance(ship: Ship) -> int:
    return max(screening(ship.working), ship.design.miss_chance)


@rule
def chaff_between(battle: Battle, ship: Ship, target: Body) -> int:
    """2 if the target lies in chaff, 1 if the line to it crosses some, and otherwise 0."""
    worst = 0
    for index in all_slots(battle):
        stance = battle.ships[index].stance
        if not stance.chaff:
            continue
        if distance_from(stance.chaff_x, stance.chaff_y, 1, target) == 0:
            return 2
        if crosses(middle(ship), middle(target), stance.chaff_x, stance.chaff_y, 1):
            worst = 1
    return worst


@rule
def haze(battle: Battle, ship: Ship, target: Body) -> int:
    """The miss chance that comes from the attacker's blindness, or from debris in the way."""
    if is_blinded(ship):
        return TOTAL_CONCEALMENT
    for index in range(battle.hazard_count):
        cloud = battle.hazards[index]
        if cloud.kind != Obstacle.DEBRIS_CLOUD or cloud.hit_points == 0:
            continue
        is_target = (cloud.x, cloud.y, cloud.space) == (target.x, target.y, target.space)
        if not is_target and crosses(middle(ship), middle(target), cloud.x, cloud.y, cloud.space):
            return DEBRIS
    return 0


@rule
def concealment(battle: Battle, slot: int, other: int) -> int:
    """The miss chance of any attack on a ship. Only the largest source counts."""
    screens = miss_chance(battle.ships[other])
    if screens and best_fix(battle, slot, number_in_side(battle, other)) >= CANCELS_SCREENS:
        screens = 0
    return max(screens, haze(battle, battle.ships[slot], battle.ships[other]))


@rule
def countermeasures(battle: Battle, ship: Ship, target: Ship) -> int:
    """The miss chance of a missile."""
    if chaff_between(battle, ship, target):
        return CHAFF
    jammed = target.working[System.SENSOR_JAMMER] > 0 and ship.design.sensor_class < BEATS_JAMMERS
    return JAMMER if jammed else 0


@rule
def eludes(battle: Battle, slot: int, other: int) -> bool:
    """Roll a cloak's miss chance against a ram or grapplers, which no lesser screen troubles."""
    if not is_cloaked(battle.ships[other]):
        return False
    cancelled = best_fix(battle, slot, number_in_side(battle, other)) >= CANCELS_SCREENS
    return not cancelled and happens(battle, Roll.MISS_CHANCE, slot, TOTAL_CONCEALMENT)


@rule
def guesses_wrong(battle: Battle, slot: int) -> bool:
    return roll(battle, Roll.GUESS, slot, 1, GUESS_DIE) < GUESS_DIE


@rule
def happens(battle: Battle, purpose: int, slot: int, percent: int) -> bool:
    """Roll d% for a chance, unless it is nil or certain."""
    return percent >= 100 or (percent > 0 and roll(battle, purpose, slot, 1, 100) <= percent)
