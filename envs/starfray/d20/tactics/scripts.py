"""The scripted captains. They share their gunnery and differ in how they fly."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.objectives import must_get_away, plays_safe
from starfray.core.orders import count_legal, is_legal, safe_action
from starfray.core.sides import enemy_slots, number_in_side
from starfray.d20.actions import Order
from starfray.d20.rules.cloaks import is_cloaked, is_hidden, known_range
from starfray.d20.rules.crew import full_hit_points, in_fight, speed
from starfray.d20.rules.defense import defense, in_sight
from starfray.d20.rules.grid import DX, DY
from starfray.d20.rules.hazards import is_dangerous
from starfray.d20.rules.holds import are_latched
from starfray.d20.rules.movement import SURGE_SPEED
from starfray.d20.rules.opportunity import is_threatened
from starfray.d20.rules.options import repairs_for_free
from starfray.d20.rules.wings import is_convoy
from starfray.d20.state import MINES_A_SIDE, Battle, Ship
from starfray.d20.tactics import odds
from starfray.d20.vocabulary import Decision, Direction, Goal, Manner, Tactic
from starfray.d20.vocabulary.equipment import MAX_MOUNTS, SYSTEMS, System


@rule
def tactic(battle: Battle, style: int, luck: int) -> int:
    task = battle.task
    decision, slot = task.decision, task.ship
    wish = NOBODY
    if decision == Decision.TURN:
        wish = _next_action(battle, style, slot)
    elif decision == Decision.TARGET:
        wish = Order.TARGET + number_in_side(battle, odds.quarry(battle, slot))
    elif decision == Decision.COURSE:
        wish = _next_leg(battle, slot)
    elif decision == Decision.OPPORTUNITY:
        wish = _hold(battle) if is_convoy(battle, task.other) else NOBODY
        wish = Order.POINT_DEFENSE if wish == NOBODY else wish
    elif decision == Decision.MEMBER:
        wish = _weakest_member(battle, battle.ships[slot], battle.ships[task.other])
    elif decision == Decision.STRIKE:
        wish = Order.SYSTEM + System.POINT_DEFENSE
    elif decision == Decision.COMMANDER:
        wish = Order.WINGMAN + _soundest_member(battle.ships[slot])
    elif decision == Decision.SORTIE:
        wish = Order.CRAFT + count_legal(battle) - 1
    return wish if wish != NOBODY and is_legal(battle, wish) else safe_action(battle)


@rule
def _either(battle: Battle, first: int, second: int = NOBODY) -> int:
    """The first of two actions that is legal, or NOBODY."""
    if is_legal(battle, first):
        return first
    return second if second != NOBODY and is_legal(battle, second) else NOBODY


@rule
def _hold(battle: Battle) -> int:
    return _either(battle, Order.TRACTOR, Order.GRAPPLE)


@rule
def _has_a_mark(battle: Battle, slot: int) -> bool:
    """A shot may be legal with only mines, hazards or wrecks to fire at."""
    for other in enemy_slots(battle, slot):
        target = battle.ships[other]
        exposed = in_fight(target) and not are_latched(battle, slot, other)
        if exposed and (is_hidden(battle, other) or in_sight(battle, battle.ships[slot], target)):
            return True
    return False


@rule
def _best_shot(battle: Battle, slot: int, other: int) -> int:
    if not _has_a_mark(battle, slot):
        return NOBODY
    ship = battle.ships[slot]
    apart, best, most = known_range(battle, slot, other), NOBODY, 0.0
    for index in range(ship.design.mount_count):
        if is_legal(battle, Order.FIRE + index):
            worth = odds.shot_worth(battle, slot, index, other, apart)
            if worth > most:
                best, most = Order.FIRE + index, worth
    return best


@rule
def _weakest_member(battle: Battle, ship: Ship, target: Ship) -> int:
    if is_legal(battle, Order.TARGET_DECOY) and ship.turn.shots > 0:
        return Order.TARGET_DECOY
    weakest = target.members - 1
    for member in range(target.members - 1):
        if target.hit_points[member] < target.hit_points[weakest]:
            weakest = member
    return Order.MEMBER + weakest


@rule
def _soundest_member(wing: Ship) -> int:
    soundest = 0
    for member in range(1, wing.members):
        if wing.hit_points[member] > wing.hit_points[soundest]:
            soundest = member
    return soundest


@rule
def _ramming_pays(battle: Battle, slot: int, other: int) -> bool:
    ship, target = battle.ships[slot], battle.ships[other]
    if ship.carrier != NOBODY or plays_safe(battle, slot):
        return False
    ram = odds.ram_odds(ship, target, defense(battle, slot), defense(battle, other))
    return odds.ram_margin(ship, target, ram) > 0


@rule
def _mining_pays(battle: Battle, slot: int, other: int) -> bool:
    ship, target = battle.ships[slot], battle.ships[other]
    if ship.mines == 0 or speed(battle, slot) == 0 or is_cloaked(target):
        return False
    toll = odds.point_defense_toll(target, ship, defense(battle, slot))
    return odds.mean_blast(ship, target) > toll + odds.volley_worth(battle, slot, other, 1)


@rule
def _on_own_mine(battle: Battle, slot: int) -> bool:
    for index in range(2 * MINES_A_SIDE if battle.mine_count else 0):
        if battle.mines[index].layer == slot and not battle.mines[index].armed:
            return True
    return False


@rule
def _housekeeping(battle: Battle, ship: Ship) -> int:
    """What costs nothing, and launching craft, which comes before all else."""
    if ship.scarred:
        for action in range(Order.SYSTEM, Order.SYSTEM + SYSTEMS + MAX_MOUNTS):
            if is_legal(battle, action):
                return action
    if ship.held_hazard != NOBODY and is_legal(battle, Order.RELEASE):
        return Order.RELEASE
    if repairs_for_free(ship) and is_legal(battle, Order.DAMAGE_CONTROL):
        return Order.DAMAGE_CONTROL
    return _either(battle, Order.LAUNCH)


@rule
def _run_for_the_edge(battle: Battle, slot: int, other: int) -> int:
    ship = battle.ships[slot]
    clear = True
    for step in range(1, SURGE_SPEED * speed(battle, slot) + 1):
        clear &= not is_dangerous(battle, ship, ship.x + step, ship.y)
    wish = _either(battle, Order.ESCAPE, Order.SURGE if clear else NOBODY)
    if wish == NOBODY:
        wish = _best_shot(battle, slot, other)
    return _either(battle, Order.MOVE, Order.DAMAGE_CONTROL) if wish == NOBODY else wish


@rule
def _look_after_itself(battle: Battle, slot: int) -> int:
    if must_get_away(battle, slot) and _either(battle, Order.ESCAPE, Order.JUMP) != NOBODY:
        return _either(battle, Order.ESCAPE, Order.JUMP)
    wish = _either(battle, Order.TOTAL_DEFENSE)
    if wish == NOBODY and not is_threatened(battle, slot):
        wish = _either(battle, Order.OPEN)
    return wish


@rule
def _keeps_its_distance(battle: Battle, style: int, slot: int, other: int) -> bool:
    """The tactician does so when two collisions would wreck it, unless it is a carrier's craft."""
    ship = battle.ships[slot]
    frail = 2 * odds.mean_collision(ship, battle.ships[other]) > ship.hit_points[0]
    wary = style == Tactic.TACTICIAN and frail and ship.carrier == NOBODY
    return wary or style == Tactic.SKIRMISHER


@rule
def _before_firing(battle: Battle, style: int, slot: int, other: int) -> int:
    """Get into place, and use the attack action on something better than guns if there is."""
    ship, target = battle.ships[slot], battle.ships[other]
    apart = known_range(battle, slot, other)
    hunting = is_convoy(battle, other) and target.holders == 0
    hunting &= ship.design.grapplers or ship.design.tractor_beam
    mining = style == Tactic.TACTICIAN and _mining_pays(battle, slot, other)
    if ship.turn.one_action:
        return NOBODY
    if apart <= 1 and hunting:
        return _hold(battle)
    if apart <= 1 and mining and ship.turn.moves_left > 0 and is_legal(battle, Order.OPEN):
        return _either(battle, Order.LAY_MINE)
    if is_threatened(battle, slot) or is_legal(battle, Order.SCAN):
        return _either(battle, Order.SCAN)
    if hunting or mining or style == Tactic.RAMMER:
        return _either(battle, Order.CLOSE) if apart > 1 else NOBODY
    if ship.turn.moves_left == 1 and _keeps_its_distance(battle, style, slot, other):
        return NOBODY
    gain = odds.volley_worth(battle, slot, other, 1) - odds.volley_worth(battle, slot, other, apart)
    return _either(battle, Order.ENGAGE) if gain > 0 else NOBODY


@rule
def _after_firing(battle: Battle, style: int, slot: int, other: int) -> int:
    ship, apart = battle.ships[slot], known_range(battle, slot, other)
    rams = style == Tactic.RAMMER or (
        style == Tactic.TACTICIAN and _ramming_pays(battle, slot, other)
    )
    if _on_own_mine(battle, slot) and is_legal(battle, Order.OPEN):
        return Order.OPEN
    if rams and apart <= speed(battle, slot) and is_legal(battle, Order.RAM):
        return Order.RAM
    missing = full_hit_points(battle, ship) - ship.hit_points[0]
    shy = not rams and _keeps_its_distance(battle, style, slot, other)
    if shy and apart <= speed(battle, other) and not is_threatened(battle, slot):
        return _either(battle, Order.OPEN, Order.DAMAGE_CONTROL)
    if missing > 0 and is_legal(battle, Order.DAMAGE_CONTROL):
        return Order.DAMAGE_CONTROL
    if odds.has_missiles(battle.ships[other]) and is_legal(battle, Order.CHAFF):
        return Order.CHAFF
    if rams and apart > 1:
        return _either(battle, Order.CLOSE)
    return _either(battle, Order.OPEN) if shy and not is_threatened(battle, slot) else NOBODY


@rule
def _next_action(battle: Battle, style: int, slot: int) -> int:
    ship, other = battle.ships[slot], odds.quarry(battle, slot)
    wish = _housekeeping(battle, ship)
    if wish == NOBODY and is_convoy(battle, slot):
        return _run_for_the_edge(battle, slot, other)
    if wish == NOBODY and plays_safe(battle, slot):
        wish = _look_after_itself(battle, slot)
    if wish == NOBODY and ship.hit_points[0] == 0:
        return _either(battle, Order.DAMAGE_CONTROL)
    if wish == NOBODY and ship.turn.attack_left:
        wish = _before_firing(battle, style, slot, other)
    if wish == NOBODY:
        wish = _best_shot(battle, slot, other)
    if wish == NOBODY and ship.turn.attack_left:
        wish = _either(battle, Order.ESCAPE, Order.TOTAL_DEFENSE)
    if wish == NOBODY and not (battle.goal == Goal.CONVOY and ship.holding != NOBODY):
        wish = _after_firing(battle, style, slot, other)
    return wish


@rule
def _next_leg(battle: Battle, slot: int) -> int:
    """Only the convoy plots its own course: for the far edge, round anything dangerous."""
    ship = battle.ships[slot]
    if not is_convoy(battle, slot):
        return Order.PASS
    if battle.flight.manner == Manner.SURGE:
        return _either(battle, Order.RUN + Direction.AHEAD, Order.STEP + Direction.AHEAD)
    for direction in (Direction.AHEAD, Direction.AHEAD_RIGHT, Direction.AHEAD_LEFT):
        x, y = ship.x + DX[direction], ship.y + DY[direction]
        if is_legal(battle, Order.STEP + direction) and not is_dangerous(battle, ship, x, y):
            return Order.STEP + direction
    return _either(battle, Order.STEP + Direction.AHEAD)
