"""Firing on ships, decoys, objects and areas."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.sides import all_slots
from starfray.d20.actions import ORDER_OF, Order
from starfray.d20.rules.cloaks import give_away, is_hidden, is_unseen
from starfray.d20.rules.crew import can_act, check, exert
from starfray.d20.rules.criticals import MULTIPLIER, NORMAL, afflict, apply_result, roll_result
from starfray.d20.rules.damage import hardness, hurt, hurt_all, roll_damage, wreck_sails
from starfray.d20.rules.defense import (
    CANCELS_SCREENS,
    CHAFF,
    best_fix,
    chaff_between,
    concealment,
    countermeasures,
    cover,
    guarded_defense,
    guesses_wrong,
    happens,
    haze,
    in_sight,
    screening,
)
from starfray.d20.rules.endings import press_attack
from starfray.d20.rules.grid import (
    DIRECTIONS,
    DX,
    DY,
    Body,
    distance,
    distance_from,
    forward,
    middle,
    nearest_square,
)
from starfray.d20.rules.hazards import MINE_DEFENSE, damage_hazard, damage_mine
from starfray.d20.rules.weapons import (
    attack_roll,
    damage_dice,
    edge,
    field_penalty,
    gunnery,
    guns_for,
    lowest_threat,
    shots_reaching,
    weapon_bonus,
    weapon_number,
)
from starfray.d20.rules.wings import aid_attack
from starfray.d20.state import Battle, Hazard, Mine, Mount, Ship
from starfray.d20.vocabulary import Condition, Decision, Direction, Ending, Event, Roll, Station
from starfray.d20.vocabulary.equipment import (
    OBJECT_DEFENSE,
    SIZE_MODIFIER,
    Arrangement,
    Shot,
    System,
    Weapon,
)

INTERCEPTION = 20  # percent
DECOY_DEFENSE = 12
AREA_DEFENSE, AUTOFIRE_DC = 10, 15
MISSED = -1


@rule
def mount_of(ship: Ship, action: int) -> Mount:
    return ship.design.mounts[action - ORDER_OF[action]]


@rule
def weapon_of(ship: Ship, action: int) -> int:
    return weapon_number(ship, action - ORDER_OF[action])


@rule
def discharge(battle: Battle, slot: int, action: int, apart: int) -> tuple[int, int, int]:
    """Spend a shot. Returns its attack bonus, its damage dice and its lowest threat."""
    ship, index = battle.ships[slot], action - ORDER_OF[action]
    turn, guns = ship.turn, guns_for(ship, action)
    bonus = gunnery(ship) + weapon_bonus(ship, index, guns, apart)
    if turn.shots == 0:
        turn.first_mount, turn.wing_bonus = index, aid_attack(battle, slot, bonus)
        bonus += turn.wing_bonus
    turn.shots += 1
    whole = ORDER_OF[action] in (Order.FIRE, Order.AUTOFIRE)
    whole &= ship.design.mounts[index].arrangement != Arrangement.UNLINKED
    turn.fired[index] += ship.mounts[index].working if whole else guns
    give_away(battle, slot)
    ship.stance.opened_fire, ship.feinted = True, NOBODY
    exert(ship)
    if ship.design.mounts[index].shot == Shot.MISSILE:
        ship.mounts[index].missiles -= guns
    return bonus, damage_dice(ship, index, guns), lowest_threat(ship, index, guns)


@rule
def lands(battle: Battle, slot: int, bonus: int, defense: int, percent: int) -> int:
    """The natural roll of an attack that hits and gets past concealment, or 0."""
    natural = attack_roll(battle, Roll.ATTACK, slot, bonus, defense)
    if natural == 0 or happens(battle, Roll.MISS_CHANCE, slot, percent):
        emit(battle, Event.MISS, slot)
        return 0
    return natural


@rule
def intercepts(ship: Ship) -> bool:
    """Whether its point defense is watching."""
    return ship.working[System.POINT_DEFENSE] > 0 and ship.hit_points[0] > 0 and can_act(ship)


@rule
def feel_weapon(battle: Battle, slot: int, weapon: int) -> None:
    """What a hit does apart from its damage."""
    wreck_sails(battle, slot)
    if battle.ships[slot].in_play and weapon == Weapon.EMP_CANNON:
        afflict(battle, slot, Condition.DAZED, 1)


@rule
def _is_critical(battle: Battle, slot: int, other: int, bonus: int, defense: int) -> bool:
    if not attack_roll(battle, Roll.CONFIRM, slot, bonus, defense):
        return False
    target = battle.ships[other]
    fortified = target.design.fortification if target.working[System.FORTIFICATION] else 0
    if happens(battle, Roll.FORTIFICATION, other, fortified):
        emit(battle, Event.FORTIFIED, other)
        return False
    emit(battle, Event.CRITICAL, slot, other)
    return True


@rule
def fire_at_ship(battle: Battle, slot: int, action: int, other: int, member: int) -> None:
    ship, target = battle.ships[slot], battle.ships[other]
    mount, apart = mount_of(ship, action), distance(ship, target)
    defense = guarded_defense(battle, other, slot, member, cover(battle, ship, target))
    emit(battle, Event.FIRES, slot, other, weapon_of(ship, action), apart, defense)
    bonus, dice, threat = discharge(battle, slot, action, apart)
    bonus += edge(battle, slot, other) + field_penalty(mount, target.working)
    missile, percent = mount.shot == Shot.MISSILE, concealment(battle, slot, other)
    if missile:
        percent = max(percent, countermeasures(battle, ship, target))
    natural = lands(battle, slot, bonus, defense, percent)
    if natural == 0:
        return
    if missile and intercepts(target) and happens(battle, Roll.INTERCEPT, other, INTERCEPTION):
        emit(battle, Event.SHOT_DOWN, other)
        return
    result, multiplier = NORMAL, 1
    if natural >= threat and _is_critical(battle, slot, other, bonus, defense):
        result = roll_result(battle, slot, other)
        multiplier = MULTIPLIER[result]
    damage = multiplier * roll_damage(battle, slot, dice, mount)
    hurt(battle, other, member, damage - hardness(target, mount.damage), Ending.SHOT_DOWN)
    feel_weapon(battle, other, mount.weapon)
    apply_result(battle, slot, other, result)


@rule
def _shoot_object(
    battle: Battle,
    slot: int,
    action: int,
    body: Body,
    defense: int,
    penalty: int,
    percent: int,
) -> int:
    """The damage of a shot at something that ignores critical hits, or MISSED."""
    ship = battle.ships[slot]
    mount = mount_of(ship, action)
    bonus, dice, _ = discharge(battle, slot, action, distance(ship, body))
    percent = max(percent, haze(battle, ship, body))
    if mount.shot == Shot.MISSILE and chaff_between(battle, ship, body):
        percent = max(percent, CHAFF)
    if lands(battle, slot, bonus + penalty, defense + cover(battle, ship, body), percent):
        return roll_damage(battle, slot, dice, mount)
    return MISSED


@rule
def fire_at_decoy(battle: Battle, slot: int, action: int, other: int) -> None:
    target = battle.ships[other]
    emit(battle, Event.FIRES_AT_DECOY, slot, other, weapon_of(battle.ships[slot], action))
    damage = _shoot_object(battle, slot, action, target, DECOY_DEFENSE, 0, 0)
    if damage != MISSED:
        target.decoy = max(target.decoy - damage, 0)
        if target.decoy == 0:
            emit(battle, Event.DECOY_LOST, other)


@rule
def fire_at_hazard(battle: Battle, slot: int, action: int, hazard: Hazard) -> None:
    weapon = weapon_of(battle.ships[slot], action)
    emit(battle, Event.FIRES_AT_OBJECT, slot, NOBODY, weapon, hazard.x, hazard.y)
    damage = _shoot_object(battle, slot, action, hazard, OBJECT_DEFENSE[hazard.size], 0, 0)
    if damage != MISSED:
        damage_hazard(battle, hazard, damage)


@rule
def shots_at(battle: Battle, ship: Ship, body: Body) -> int:
    """The firing actions, as bits, that can reach something whose square is known."""
    return shots_reaching(ship, distance(ship, body)) if in_sight(battle, ship, body) else 0


@rule
def _goes_astray(battle: Battle, slot: int, action: int, body: Body, found: bool) -> bool:
    """A blind shot is wasted if the guess was wrong, or if the weapon cannot reach the square."""
    if found and shots_at(battle, battle.ships[slot], body) >> action & 1:
        return False
    discharge(battle, slot, action, 0)
    emit(battle, Event.MISS, slot)
    return True


@rule
def fire_at_mine(battle: Battle, slot: int, action: int, mine: Mine) -> None:
    weapon = weapon_of(battle.ships[slot], action)
    if is_unseen(battle, mine):
        emit(battle, Event.FIRES_AT_UNSEEN_MINE, slot, NOBODY, weapon)
        mine.located = not guesses_wrong(battle, slot)
        if _goes_astray(battle, slot, action, mine, mine.located):
            return
    emit(battle, Event.FIRES_AT_OBJECT, slot, NOBODY, weapon, mine.x, mine.y)
    systems, fix = battle.ships[mine.layer].design.mine_defenses, best_fix(battle, slot, NOBODY)
    percent = screening(systems) if fix < CANCELS_SCREENS else 0
    penalty = field_penalty(mount_of(battle.ships[slot], action), systems)
    damage = _shoot_object(battle, slot, action, mine, MINE_DEFENSE, penalty, percent)
    if damage != MISSED:
        damage_mine(battle, slot, mine, damage)


@rule
def _has_neighbours(battle: Battle, slot: int, other: int) -> bool:
    """Whether the placing of autofire could matter."""
    x, y = nearest_square(battle.ships[other], middle(battle.ships[slot]))
    for index in all_slots(battle):
        ship = battle.ships[index]
        known = ship.side == battle.ships[slot].side or not is_hidden(battle, index)
        near = ship.in_play and known and distance_from(x, y, 1, ship) <= 1
        if near and index not in (slot, other):
            return True
    return False


@rule
def offer_areas(battle: Battle, slot: int, other: int) -> None:
    """The area takes in the target's nearest square, and spreads diagonally from it."""
    offer(battle, Order.STEP + Direction.AHEAD_RIGHT)
    if _has_neighbours(battle, slot, other):
        for direction in range(Direction.BACK_RIGHT, DIRECTIONS, 2):
            offer(battle, Order.STEP + direction)


@rule
def autofire(battle: Battle, slot: int, action: int, other: int, direction: int) -> None:
    ship = battle.ships[slot]
    mount = mount_of(ship, action)
    x, y = nearest_square(battle.ships[other], middle(ship))
    x, y = x + min(DX[direction] * forward(ship), 0), y + min(DY[direction] * forward(ship), 0)
    emit(battle, Event.SPRAYS, slot, other, weapon_of(ship, action))
    bonus, dice, _ = discharge(battle, slot, action, distance(ship, battle.ships[other]))
    percent = haze(battle, ship, battle.ships[other])
    if not lands(battle, slot, bonus, AREA_DEFENSE, percent):
        return
    for index in all_slots(battle):
        caught = battle.ships[index]
        if index == slot or not caught.in_play or distance_from(x, y, 2, caught) > 0:
            continue
        give_away(battle, index)
        if check(battle, index, Roll.PILOT, AUTOFIRE_DC, SIZE_MODIFIER[caught.design.size]):
            emit(battle, Event.AVOIDS, index)
        else:
            damage = roll_damage(battle, slot, dice, mount)
            hurt_all(battle, index, damage - hardness(caught, mount.damage), Ending.SHOT_DOWN)
            feel_weapon(battle, index, mount.weapon)


@rule
def take_aim(battle: Battle, slot: int, action: int, other: int) -> None:
    target = battle.ships[other]
    press_attack(battle, slot)
    if is_hidden(battle, other):
        emit(battle, Event.FIRES_BLIND, slot, other, weapon_of(battle.ships[slot], action))
        found = not guesses_wrong(battle, slot)
        if found:
            give_away(battle, other)
        if _goes_astray(battle, slot, action, target, found):
            return
    if ORDER_OF[action] == Order.AUTOFIRE:
        ask(battle, Decision.AREA, slot, Station.GUNNER, other, action)
    elif target.members > 1 or target.decoy:
        ask(battle, Decision.MEMBER, slot, Station.GUNNER, other, action)
    else:
        fire_at_ship(battle, slot, action, other, 0)


@rule
def offer_members(battle: Battle, target: Ship, with_decoy: bool) -> None:
    for member in range(target.members):
        offer(battle, Order.MEMBER + member)
    if with_decoy and target.decoy:
        offer(battle, Order.TARGET_DECOY)
