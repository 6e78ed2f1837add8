"""What a d20 captain sees. Each side sees the board from its own edge, but for what cloaks hide."""

from math import sqrt

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import Mission, has_objectives, see_mission
from starfray.core.outcomes import lead, rounds_left
from starfray.core.records import ROOMY, Record, many, part, seen
from starfray.core.sides import all_slots, ally_number, enemy_slots, number_in_side, side_slots
from starfray.d20 import state
from starfray.d20.actions import Order
from starfray.d20.rules.cloaks import is_hidden, is_holding, is_unseen, known_range
from starfray.d20.rules.crew import (
    can_act,
    full_hit_points,
    handicap,
    in_fight,
    is_blinded,
    skill,
    speed,
)
from starfray.d20.rules.defense import (
    GUESS_DIE,
    concealment,
    cover,
    defense,
    guarded_defense,
    miss_chance,
)
from starfray.d20.rules.grid import Body, forward, gap, gaps, squares
from starfray.d20.rules.weapons import chance_to_hit, edge, gunnery, loaded_guns, shortest_increment
from starfray.d20.rules.wings import is_convoy
from starfray.d20.state import MAX_HAZARDS, MAX_WING, MINES_A_SIDE, UNITS, Battle, Ship
from starfray.d20.tactics import odds
from starfray.d20.vocabulary import Decision, Goal, Manner, Station
from starfray.d20.vocabulary.equipment import MAX_MOUNTS, System

HORIZON = 29  # the last rounds matter most, so they have an input of their own

# The most that each kind of input can be, for any ship and board within the limits.
ACROSS = state.MAX_BOARD
APART = state.MAX_BOARD * 3 // 2
BULK = sqrt(MAX_WING * state.MAX_HIT_POINTS)
DEFENSE = state.MAX_TOTAL + 4  # in total defense


class Spot(Record):
    """All 0 if there is nothing in the slot, or a cloak hides its square."""

    ahead: float = seen("Squares toward the enemy's edge, between the nearest squares.", 12, ACROSS)
    right: float = seen("Squares to the right, between the nearest squares.", 12, ACROSS)


class Thing(Spot):
    danger: float = seen("A hazard's size, from 1 for Large; 2 for a mine, or 4 if it is armed.", 4)


class Hazard(Thing):
    drift_ahead: float = seen("Squares that it drifts in a round.", 6, state.MAX_SPEED)
    drift_right: float = seen("The same, to the right.", 6, state.MAX_SPEED)


class Ally(Spot):
    health: float = seen("The share of its hit points that it has; of a wing, its commander's.")
    bulk: float = seen("The square root of the hit points of all its craft.", 50, BULK)
    space: float = seen("The side of its fighting space.", 3)
    involved: float = seen("1 if the decision is about it; -1 if it is the convoy.")


class Enemy(Ally):
    distance: float = seen("Squares to it.", 12, APART)
    defense: float = seen("Its Defense.", 10, DEFENSE)
    hardness: float = seen("Its hardness against energy.", 30, state.MAX_HARDNESS)
    point_defense: float = seen("1 if it has point defense that it has not used this round.")
    miss_chance: float = seen("The miss chance of its screens, in percent.", 50)
    hidden: float = seen("1 if a cloak hides its square, and so its distance.")
    in_focus: float = seen(
        "1 if it is in focus: the decision is about it, or it is the quickest kill."
    )


class Gun(Record):
    """Against the ship in focus. All 0 if the weapon cannot fire."""

    chance: float = seen(
        "The chance to hit with its next shot, concealment and guess included.", 0.5
    )
    damage: float = seen("Its average damage, less the target's hardness.", 50, state.MAX_DAMAGE)
    increments: float = seen("Range increments to the target; -1 for a missile.", 2, APART)


class Focus(Spot):
    """The ship that the decision is about, or else the enemy that is quickest to finish."""

    distance: float = seen("Squares to it.", 12, APART)
    adjacent: float = seen("1 if it is adjacent, or shares a square.")
    in_increment: float = seen("1 if no gun has a range penalty against it.")
    within_its_move: float = seen("1 if it could ram this ship with one move.")
    health: float = seen("The share of its hit points that it has.")
    members: list[float] = many(seen("The share for each wingman."), MAX_WING - 1)
    speed: float = seen("Its speed.", 6, state.MAX_SPEED)
    gunnery: float = seen(
        "Its attack bonus, less this ship's Defense.", 10, DEFENSE + 2 * state.MAX_BONUS
    )
    ram_chance: float = seen("This ship's chance to ram it.")
    ram_harm: float = seen(
        f"An average collision's share of the hit points that it has left, up to {ROOMY}."
    )
    ram_cost: float = seen("The same share, for this ship.")
    point_defense_risk: float = seen(
        "This ship's expected loss, as a share, if it provokes.", 0.2, 1
    )
    readied: float = seen("1 if it has readied an action.")
    decoy: float = seen("1 if it has a decoy flying.")
    mines: float = seen("1 if it has mines aboard.")
    helpless: float = seen("1 if it cannot act.")
    hidden: float = seen("1 if a cloak hides its square, and so its distance.")
    last_seen: Spot = part(Spot)  # of a hidden ship


class Own(Record):
    health: float = seen("The share of its hit points that it has; of a wing, its commander's.")
    members: list[float] = many(seen("The share for each wingman."), MAX_WING - 1)
    bulk: float = seen("The square root of the hit points of all its craft.", 50, BULK)
    moves_left: float = seen("Move actions left in this turn.")
    attack_left: float = seen("1 if its attack action is unspent.")
    firing: float = seen("1 if its attack action is under way.")
    one_action: float = seen("1 if it has a move or an attack, but not both.")
    reaction: float = seen("1 if it is taking a readied action.")
    speed: float = seen("Its speed.", 6, state.MAX_SPEED)
    space: float = seen("The side of its fighting space.", 3)
    defense: float = seen("Its Defense.", 10, DEFENSE)
    hardness: float = seen("Its hardness against energy.", 30, state.MAX_HARDNESS)
    skill: float = seen("Its crew's modifier on checks.", 8, state.MAX_BONUS)
    repair: float = seen("An average repair's share of its full hit points.", 0.05, 1)
    point_defense: float = seen("1 if it has point defense that it has not used this round.")
    miss_chance: float = seen("The miss chance of its screens, in percent.", 50)
    impaired: float = seen("Its penalty for casualties and conditions, and 4 if blinded.", 4)
    hidden: float = seen("1 if its cloak hides its square from the enemy.")
    aid_withheld: float = seen("1 if its wingmen are keeping their aid back.")
    on_autopilot: float = seen("1 if the autopilot is engaged.")
    held: float = seen("1 if it is held.")
    holding: float = seen("1 if it holds a ship or a hazard.")
    begun: float = seen("1 if it has started a full-round action.")
    decoy: float = seen("1 if it has a decoy flying.")
    mines: float = seen("Mines aboard.", 30, state.MAX_STORES)
    craft: float = seen("Craft aboard.", 24, state.MAX_STORES)
    room_ahead: float = seen("Squares to the enemy's edge.", 24, ACROSS)
    room_behind: float = seen("Squares to its own edge.", 24, ACROSS)
    room_right: float = seen("Squares to the edge on its right.", 24, ACROSS)
    room_left: float = seen("Squares to the edge on its left.", 24, ACROSS)


class View(Record):
    decision: list[float] = many(seen("1 for the decision that the battle waits for."), Decision)
    station: list[float] = many(seen("1 for this side's station that makes it."), Station)
    ended: float = seen("1 if the battle is over.")
    lead: float = seen("This side's share of its starting strength, less the enemy's.", 0.25, 1)
    leading: float = seen("1 if that is above 0, and -1 if it is below.")
    rounds_left: float = seen(f"Rounds after this one before the limit, up to {HORIZON}.", 30)
    long_run: float = seen("The rounds that are left beyond those.", 300)
    pressure: float = seen("The rounds in which this side has attacked, less the enemy's.", 10)
    squares_left: float = seen("Of the move under way.", 6, 4 * state.MAX_SPEED)
    surging: float = seen("1 if that move is a surge.")
    aiming: float = seen("The number of the weapon that needs a target, counted from 1.", 3)
    closing: float = seen("1 if a target is wanted to close with, and -1 to ram.")
    damage_to_divide: float = seen(
        "Point-defense damage that is past all hardness.", 100, 120 * state.MAX_TENS
    )
    convoy: float = seen("1 if this ship is the convoy, 0.5 if it escorts it, -1 if it hunts it.")
    critical_table: float = seen("1 under the house rule critical_table.")
    focus: Focus = part(Focus)
    weapon: list[Gun] = many(part(Gun), MAX_MOUNTS)
    own: Own = part(Own)
    enemy: list[Enemy] = many(part(Enemy), UNITS)
    ally: list[Ally] = many(part(Ally), UNITS - 1)
    mine: list[Thing] = many(part(Thing), MINES_A_SIDE)  # the enemy's
    laid: list[Thing] = many(part(Thing), MINES_A_SIDE)  # this side's
    hazard: list[Hazard] = many(part(Hazard), MAX_HAZARDS)
    objective: Mission = part(Mission)


@rule
def observe(battle: Battle, slot: int, view: View) -> None:
    if has_objectives(battle):
        see_mission(battle, slot, view.objective)
    ship = battle.ships[slot]
    _see_situation(battle, slot, view)
    if not ship.in_play:
        return
    _see_own(battle, slot, view.own)
    for other in enemy_slots(battle, slot):
        if battle.ships[other].in_play:
            _see_enemy(battle, ship, other, view.enemy[number_in_side(battle, other)])
    focus = battle.task.other
    if not (focus in enemy_slots(battle, slot) and in_fight(battle.ships[focus])):
        focus = odds.quarry(battle, slot)
    if in_fight(battle.ships[focus]):
        _see_focus(battle, slot, focus, view)
    for other in side_slots(battle, ship.side):
        if other != slot and battle.ships[other].in_play:
            contact = view.ally[ally_number(battle, slot, other)]
            _see_ship(battle, other, contact)
            _see_spot(ship, battle.ships[other], contact)
    if battle.mine_count + battle.hazard_count > 0:
        _see_things(battle, ship, view)


@rule
def _see_situation(battle: Battle, slot: int, view: View) -> None:
    task, red = battle.task, battle.ships[slot].side == Side.RED
    if task.decision != NOBODY:
        view.decision[task.decision] = 1
        view.station[task.station] = battle.ships[task.ship].side == battle.ships[slot].side
    else:
        view.ended = 1
    ahead = lead(battle, battle.ships[slot].side)
    view.lead, view.leading = ahead, 1 if ahead > 0 else -1 if ahead < 0 else 0
    left = rounds_left(battle)
    view.rounds_left, view.long_run = min(left, HORIZON), max(left - HORIZON, 0)
    view.pressure = battle.pressure if red else -battle.pressure
    flight = battle.flight
    if not (flight.ship in enemy_slots(battle, slot) and is_hidden(battle, flight.ship)):
        view.squares_left, view.surging = flight.squares_left, flight.manner == Manner.SURGE
    if task.decision == Decision.DIVIDE:
        view.damage_to_divide = task.amount
    elif task.decision in (Decision.TARGET, Decision.MEMBER, Decision.AREA):
        if task.amount < Order.AID:
            view.aiming = (task.amount - Order.FIRE) % MAX_MOUNTS + 1
        elif Order.CLOSE <= task.amount <= Order.RAM:
            view.closing = -1 if task.amount == Order.RAM else 1
    if battle.goal == Goal.CONVOY:
        view.convoy = 1 if is_convoy(battle, slot) else 0.5 if red else -1
    view.critical_table = battle.rules.critical_table


@rule
def _see_spot(ship: Ship, body: Body, spot: Spot) -> int:
    """Returns the distance."""
    across, down = gaps(ship, body)
    spot.ahead, spot.right = across * forward(ship), down * forward(ship)
    return squares(across, down)


@rule
def _health(battle: Battle, ship: Ship, member: int) -> float:
    return max(ship.hit_points[member] / full_hit_points(battle, ship), -ROOMY)


@rule
def _bulk(ship: Ship) -> float:
    total = 0
    for member in range(ship.members):
        total += ship.hit_points[member]
    return sqrt(max(total, 0))


@rule
def _on_guard(ship: Ship) -> bool:
    return ship.working[System.POINT_DEFENSE] > 0 and not ship.took_opportunity


@rule
def _see_ship(battle: Battle, slot: int, contact: Ally) -> None:
    other = battle.ships[slot]
    contact.health = _health(battle, other, 0) if in_fight(other) else 0
    contact.bulk, contact.space = _bulk(other), other.space
    contact.involved = 1 if slot == battle.task.other else -1 if is_convoy(battle, slot) else 0


@rule
def _see_enemy(battle: Battle, ship: Ship, slot: int, contact: Enemy) -> None:
    other = battle.ships[slot]
    _see_ship(battle, slot, contact)
    if is_hidden(battle, slot):
        contact.hidden = 1
    else:
        contact.distance = _see_spot(ship, other, contact)
    contact.defense, contact.hardness = defense(battle, slot), other.design.hardness
    contact.point_defense, contact.miss_chance = _on_guard(other), miss_chance(other)


@rule
def _see_own(battle: Battle, slot: int, own: Own) -> None:
    ship = battle.ships[slot]
    turn = ship.turn
    own.health, own.bulk = _health(battle, ship, 0), _bulk(ship)
    for member in range(1, ship.members):
        own.members[member - 1] = _health(battle, ship, member)
    own.moves_left, own.attack_left, own.firing = turn.moves_left, turn.attack_left, turn.firing
    own.one_action, own.reaction = turn.one_action, turn.reaction
    own.speed, own.space, own.skill = speed(battle, slot), ship.space, skill(ship)
    own.defense, own.hardness = defense(battle, slot), ship.design.hardness
    own.repair = min(5.5 * ship.design.repair_dice / full_hit_points(battle, ship), 1.0)
    own.point_defense, own.miss_chance = _on_guard(ship), miss_chance(ship)
    own.impaired = (4 if is_blinded(ship) else 0) - handicap(ship)
    own.hidden, own.aid_withheld = is_hidden(battle, slot), turn.aid_withheld
    own.on_autopilot, own.begun = ship.on_autopilot, ship.begun != NOBODY
    own.held, own.holding = ship.holders > 0, is_holding(ship)
    own.decoy, own.mines, own.craft = ship.decoy > 0, ship.mines, ship.craft
    across, down = battle.width - ship.space - ship.x, battle.height - ship.space - ship.y
    if ship.side == Side.RED:
        own.room_ahead, own.room_behind, own.room_right, own.room_left = (
            across,
            ship.x,
            down,
            ship.y,
        )
    else:
        own.room_ahead, own.room_behind, own.room_right, own.room_left = (
            ship.x,
            across,
            ship.y,
            down,
        )


@rule
def _see_focus(battle: Battle, slot: int, other: int, view: View) -> None:
    ship, target, focus = battle.ships[slot], battle.ships[other], view.focus
    contact = view.enemy[number_in_side(battle, other)]
    contact.in_focus = 1
    focus.ahead, focus.right, focus.health = contact.ahead, contact.right, contact.health
    apart, pace, own_defense = int(contact.distance), speed(battle, other), view.own.defense
    focus.speed, focus.hidden = pace, contact.hidden
    if contact.hidden:
        apart, last = known_range(battle, slot, other), target.last_seen
        focus.last_seen.ahead = gap(ship.x, ship.space, last.x, target.space) * forward(ship)
        focus.last_seen.right = gap(ship.y, ship.space, last.y, target.space) * forward(ship)
    else:
        focus.distance, focus.adjacent = apart, apart <= 1
        focus.in_increment, focus.within_its_move = apart < shortest_increment(ship), apart <= pace
    for member in range(1, target.members):
        focus.members[member - 1] = _health(battle, target, member)
    focus.gunnery = gunnery(target) - own_defense
    left, own_left = max(target.hit_points[0], 1), max(ship.hit_points[0], 1)
    focus.ram_chance = odds.chance_to_ram(ship, int(contact.defense))
    focus.ram_harm = min(odds.mean_collision(target, ship) / left, ROOMY)
    focus.ram_cost = min(odds.mean_collision(ship, target) / own_left, ROOMY)
    if not target.took_opportunity:
        toll = odds.point_defense_toll(target, ship, int(own_defense))
        focus.point_defense_risk = min(toll / own_left, 1.0)
    focus.readied, focus.helpless = target.stance.readied != NOBODY, not can_act(target)
    focus.decoy, focus.mines = target.decoy > 0, target.mines > 0
    _see_weapons(battle, slot, other, apart, view)


@rule
def _see_weapons(battle: Battle, slot: int, other: int, apart: int, view: View) -> None:
    ship, target = battle.ships[slot], battle.ships[other]
    against, bonus = int(view.enemy[number_in_side(battle, other)].defense), gunnery(ship)
    alone = len(all_slots(battle)) == 2 and battle.hazard_count == 0 and target.members == 1
    if view.focus.hidden:  # what lies between them is not known
        clear = (1 - miss_chance(target) * 0.01) / GUESS_DIE
    else:
        clear = 1 - concealment(battle, slot, other) * 0.01
        if not alone or ship.feinted == other or target.decoy:  # or else none of this can count
            against = guarded_defense(battle, other, slot, 0, cover(battle, ship, target))
            bonus += edge(battle, slot, other)
    for index in range(ship.design.mount_count):
        guns = loaded_guns(ship, index)
        if guns > 0:
            gun, increment = view.weapon[index], ship.design.mounts[index].increment
            total = bonus + odds.shot_bonus(ship, index, guns, target, apart)
            gun.chance = clear * chance_to_hit(total, against)
            gun.damage = odds.mean_past_hardness(ship, index, guns, target)
            gun.increments = apart / increment if increment else -1


@rule
def _see_things(battle: Battle, ship: Ship, view: View) -> None:
    for index in range(battle.hazard_count):
        hazard = battle.hazards[index]
        if hazard.hit_points > 0:
            shown = view.hazard[index]
            _see_spot(ship, hazard, shown)
            shown.danger = hazard.size + 1
            shown.drift_ahead = hazard.drift_x * forward(ship)
            shown.drift_right = hazard.drift_y * forward(ship)
    for index in range(2 * MINES_A_SIDE):
        mine, number = battle.mines[index], index % MINES_A_SIDE
        own = index // MINES_A_SIDE == ship.side
        if mine.layer != NOBODY and (own or not is_unseen(battle, mine)):
            thing = view.laid[number] if own else view.mine[number]
            _see_spot(ship, mine, thing)
            thing.danger = 4 if mine.armed else 2
