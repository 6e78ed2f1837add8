"""The scripted D6 crews: how many actions they take, what they fire, and when they react."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.objectives import is_named, is_runner, must_wait, plays_safe
from starfray.core.orders import is_legal, safe_action
from starfray.core.sides import enemy_slots, number_in_side
from starfray.core.state import MAX_SHIPS
from starfray.d6.actions import Order
from starfray.d6.rules.combined_fire import COMMAND_LEVEL, command, expected_bonuses, largest_group
from starfray.d6.rules.dice import number_for
from starfray.d6.rules.geometry import arc_toward, range_to
from starfray.d6.rules.reactions import can_dodge, shield_difficulty
from starfray.d6.rules.sensors import wants_to_sense
from starfray.d6.rules.systems import (
    full_move,
    gunner_of,
    is_armed,
    is_doomed,
    must_move,
    seat_for,
    shield_pips,
    shortest_move,
    skill_dice,
)
from starfray.d6.rules.terrain import has_gate_ahead, is_running, terrain_ahead
from starfray.d6.rules.turns import most_actions
from starfray.d6.state import ARCS, PIPS_A_DIE, Battle
from starfray.d6.tactics import flight_plans
from starfray.d6.tactics.odds import (
    chance,
    dodged_shot_chance,
    harm,
    likely_hit,
    move_chance,
    shot_chance,
)
from starfray.d6.tactics.shots import danger_to, firepower, shot_worth, threat
from starfray.d6.vocabulary import (
    Arc,
    Contact,
    Decision,
    Goal,
    Scale,
    Skill,
    Speed,
    Station,
    Tactic,
)

# For each tactic.
PRUDENCE = (0.03, 0.0, 0.6, 0.05)  # the share of the enemy's fire that a die off its dodge costs
LEAST_DODGE_GAIN = (0.02, 0.2, 0.005, 0.05)  # in kills averted
# In a capital ship, whose pilot has nothing better to do than to dodge fully, every other round.
BRACES = (True, False, False, True)  # whether it does so before it has been shot at
WAITS_OUT = (True, False, True, False)  # whether it acts second, to draw the enemy's fire on it

NAMED_WORTH = 10  # of a shot at a ship that an objective names
LEAST_DANGER = 0.05  # in kills, that is worth a full dodge


@rule
def tactic(battle: Battle, style: int, luck: int) -> int:
    decision, slot, seat = battle.task.decision, battle.task.ship, battle.task.detail
    if decision == Decision.INITIATIVE:
        return Order.GO_SECOND if _lets_them_come(battle, slot, style) else Order.PASS
    if decision == Decision.SPEED:
        if is_runner(battle, slot) and is_legal(battle, Order.PLOT_JUMP):
            return Order.PLOT_JUMP
        if (
            BRACES[style]
            and is_legal(battle, Order.FULL_DODGE)
            and _trades_broadsides(battle, slot)
        ):
            return Order.FULL_DODGE
        return flight_plans.choose_speed(battle, slot, style)
    if decision == Decision.DECLARE:
        return _declare(battle, slot, seat, style)
    if decision == Decision.ACT:
        return _act(battle, slot, style)
    if decision == Decision.LENGTH:
        return flight_plans.choose_length(battle, slot, style)
    if decision == Decision.FINAL_TURN:
        return flight_plans.choose_final_turn(battle, slot, style)
    if decision == Decision.DODGE:
        return _dodge(battle, slot, style)
    if decision == Decision.SHIELDS:
        return _shields(battle, slot)
    if decision == Decision.SHARE:
        return Order.PIP + arc_toward(battle.ships[slot], battle.ships[battle.attack.ship])
    if decision == Decision.COMBINE:
        return _combine(battle, slot)
    if decision == Decision.STRUGGLE:
        return Order.RESIST
    return safe_action(battle)


@rule
def _trades_broadsides(battle: Battle, slot: int) -> bool:
    """Whether it is a capital ship that is under an enemy's guns, and has no need to move."""
    ship = battle.ships[slot]
    if ship.design.scale != Scale.CAPITAL or flight_plans.is_pressed(battle, slot):
        return False
    in_reach = firepower(battle, slot, NOBODY, 0, False) > 0
    return in_reach and not is_runner(battle, slot) and danger_to(battle, slot) > LEAST_DANGER


@rule
def _lets_them_come(battle: Battle, slot: int, style: int) -> bool:
    """Whoever closes the range spends the first pass on it, and is shot at first."""
    if style == Tactic.BRAWLER or is_running(battle, battle.ships[slot]):
        return False
    if WAITS_OUT[style] and _trades_broadsides(battle, slot):
        return not battle.ships[slot].dodged_fully
    target = flight_plans.quarry(battle, slot)
    quiet = firepower(battle, slot, NOBODY, 0, False) == 0
    return quiet and target != NOBODY and threat(battle, target, 0, False) == 0


@rule
def _would_ram(battle: Battle, slot: int, style: int) -> bool:
    target = flight_plans.quarry(battle, slot)
    if target == NOBODY:
        return False
    ship, other = battle.ships[slot], battle.ships[target]
    wary = is_running(battle, ship) or plays_safe(battle, slot)
    if battle.ceasefire or wary or ship.design.scale < other.design.scale:
        return False
    if not must_move(ship) or range_to(ship, other) > full_move(ship, ship.speed):
        return False
    heavier = (
        ship.design.scale > other.design.scale or ship.design.hull.dice > other.design.hull.dice
    )
    desperate = is_doomed(ship) or not is_armed(ship)
    return desperate or (style == Tactic.BRAWLER and heavier and ship.speed >= Speed.CRUISING)


@rule
def _would_sense(battle: Battle, slot: int, seat: int) -> bool:
    """A lone pilot with a target that it has made out has better uses for the die."""
    if seat != seat_for(battle.ships[slot], Station.SENSORS) or not wants_to_sense(battle, slot):
        return False
    target = flight_plans.quarry(battle, slot)
    busy = target != NOBODY and battle.ships[target].contact == Contact.IDENTIFIED
    return seat != Station.PILOT or not busy


@rule
def _sensor_mode(battle: Battle, slot: int) -> int:
    """Focus on a contact, or else scan and search by turns: ahead at first, and then all round."""
    for number in range(MAX_SHIPS):
        if is_legal(battle, Order.FOCUS + number):
            return Order.FOCUS + number
    sweep = battle.round + number_in_side(battle, slot)
    search = Order.SEARCH + (
        Arc.FRONT if battle.round <= flight_plans.ROUNDS_A_LEG else sweep // 2 % ARCS
    )
    action = search if sweep % 2 else int(Order.SCAN)
    return action if is_legal(battle, action) else NOBODY


@rule
def _declare(battle: Battle, slot: int, seat: int, style: int) -> int:
    if style == Tactic.SNIPER:
        for target in enemy_slots(battle, slot):
            aim = Order.AIM + number_in_side(battle, target)
            if is_legal(battle, aim) and _is_worth_aiming(battle, slot, seat, target):
                return aim
    count = _actions_to_declare(battle, slot, seat, style)
    return Order.DECLARE + count - 1 if count else safe_action(battle)


@rule
def _is_worth_aiming(battle: Battle, slot: int, seat: int, target: int) -> bool:
    """When one shot with a die more beats two without, and no one is likely to spoil it."""
    ship, other = battle.ships[slot], battle.ships[target]
    if ship.aims[seat].rounds or danger_to(battle, slot) > 0:
        return False
    weapon, units = max(seat - Station.GUNNER, 0), range_to(ship, other)
    aimed = likely_hit(battle, ship, weapon, other, units, 0, PIPS_A_DIE)
    return aimed > 2 * likely_hit(battle, ship, weapon, other, units, 0)


@rule
def _combine(battle: Battle, slot: int) -> int:
    """A group's one shot, with all of its bonus on hitting or on damage, against its many."""
    ship, attack = battle.ships[slot], battle.attack
    other, weapon = battle.ships[attack.target], attack.weapon
    units, group, aim = (
        range_to(ship, other),
        largest_group(ship, attack.guns),
        PIPS_A_DIE * attack.aim,
    )
    led = chance(command(ship).dice, command(ship).pips, number_for(battle, COMMAND_LEVEL))
    best = int(Order.PASS)
    most = (
        group * likely_hit(battle, ship, weapon, other, units, 0, aim) * harm(ship, weapon, other)
    )
    for to_hit in (0, group):
        worth = led * likely_hit(battle, ship, weapon, other, units, 0, aim + to_hit)
        worth *= harm(ship, weapon, other, group - to_hit)
        if worth > most:
            best, most = Order.COMBINE + to_hit, worth
    return best


@rule
def _actions_to_declare(battle: Battle, slot: int, seat: int, style: int) -> int:
    ship, most = battle.ships[slot], most_actions(battle, slot, seat)
    chores = int(_would_sense(battle, slot, seat))
    if seat == seat_for(ship, Station.NAVIGATOR) and ship.plotting and not must_wait(battle, slot):
        if not has_gate_ahead(battle, ship):
            return min(1, most)
        chores += range_to(ship, battle.gates[ship.gates_passed]) <= full_move(ship, ship.speed)
    flying = seat == Station.PILOT and must_move(ship)
    chores = min(chores + (flying and _would_ram(battle, slot, style)), most)
    cost = 0.0
    pursuing = battle.goal == Goal.ESCAPE and not is_running(battle, ship)  # so waiting loses
    pursuing |= flight_plans.is_hunting(battle, slot)
    if seat == Station.PILOT and can_dodge(ship) and not pursuing:
        wary = plays_safe(battle, slot, flight_plans.ROUNDS_TO_RUN)
        cost = PRUDENCE[Tactic.SNIPER if wary else style] * danger_to(battle, slot)
    terrain = terrain_ahead(battle, slot, ship.heading, shortest_move(ship, ship.speed))
    best, highest = chores, -1.0
    for count in range(chores, most + 1):
        shot = firepower(battle, slot, seat, count, False)
        shot = max(shot, 0.7 * firepower(battle, slot, seat, count, must_move(ship)))
        worth = (count - chores) * shot - count * (cost + 0.001)
        if flying:
            worth += 0.5 * move_chance(battle, ship, terrain, ship.speed, 0, count, 3)
        if worth > highest:
            best, highest = count, worth
    return best


@rule
def _best_shot(battle: Battle, slot: int) -> int:
    ship, best, most = battle.ships[slot], NOBODY, 0.0
    for target in enemy_slots(battle, slot):
        other = battle.ships[target]
        for weapon in range(ship.design.weapon_count):
            action = Order.FIRE_0 + MAX_SHIPS * weapon + number_in_side(battle, target)
            if is_legal(battle, action):
                worth = shot_worth(battle, ship, weapon, other, range_to(ship, other), 0)
                worth *= NAMED_WORTH if is_named(battle, target) else 1
                if worth > most:
                    best, most = action, worth
    return best


@rule
def _act(battle: Battle, slot: int, style: int) -> int:
    if is_legal(battle, Order.JUMP):
        return Order.JUMP
    if _would_ram(battle, slot, style):
        ram = Order.RAM + number_in_side(battle, flight_plans.quarry(battle, slot))
        if is_legal(battle, ram):
            return ram
    if _would_sense(battle, slot, battle.task.detail) and _sensor_mode(battle, slot) != NOBODY:
        return _sensor_mode(battle, slot)
    shot = _best_shot(battle, slot)
    if shot != NOBODY:
        return shot
    if is_legal(battle, Order.STRAIGHT):
        return flight_plans.choose_course(battle, slot, style)
    return Order.PASS


@rule
def _dodge(battle: Battle, slot: int, style: int) -> int:
    ship, attack = battle.ships[slot], battle.attack
    attacker, weapon = battle.ships[attack.ship], attack.weapon
    if weapon == NOBODY:
        return Order.DODGE
    toothless = firepower(battle, slot, Station.PILOT, 1, must_move(ship)) < 0.02
    lone = ship.design.bridge_crew == 1 and ship.plotting > 0 and not has_gate_ahead(battle, ship)
    shots = attack.guns * (1 + attacker.this_round.unused[gunner_of(attacker, weapon)])
    to_hit, to_damage = expected_bonuses(battle)
    plain = shot_chance(battle, attacker, weapon, ship, range_to(ship, attacker), 0, to_hit)
    stake = shots * harm(attacker, weapon, ship, to_damage)
    if is_legal(battle, Order.FULL_DODGE) and toothless and not lone:
        hurried = is_running(battle, ship) or not is_armed(ship)
        if plain * stake > (0.4 if hurried else 0.05):
            return Order.FULL_DODGE
    gain = stake * (plain - dodged_shot_chance(attacker, weapon, ship, 0, to_hit))
    return Order.DODGE if gain > LEAST_DODGE_GAIN[style] else Order.PASS


@rule
def _shields(battle: Battle, slot: int) -> int:
    """Everything on the arc under attack, unless that would cost a pilot too much."""
    ship = battle.ships[slot]
    seat = seat_for(ship, Station.SHIELDS)
    if seat != Station.PILOT:
        return Order.SHIELDS
    dice = skill_dice(ship, Skill.SHIELDS, seat, 1)
    likely = chance(
        dice, ship.design.skills[Skill.SHIELDS].pips, shield_difficulty(battle, ship, 1)
    )
    attacker = battle.ships[battle.attack.ship]
    hit = shot_chance(battle, attacker, battle.attack.weapon, ship, range_to(ship, attacker), 0)
    idle = ship.this_round.moved and ship.this_round.unused[seat] == 0
    return Order.SHIELDS if idle or likely * hit * shield_pips(ship) > 1.2 else Order.PASS
