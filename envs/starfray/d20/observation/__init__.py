"""What a d20 captain sees. Each side sees the board from its own edge, but for what cloaks hide."""

from math import sqrt

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import has_objectives, see_mission
from starfray.core.outcomes import lead, rounds_left
from starfray.core.records import ROOMY
from starfray.core.sides import all_slots, ally_number, enemy_slots, number_in_side, side_slots
from starfray.d20.actions import Order
from starfray.d20.observation.fields import HORIZON, Ally, Enemy, Own, Spot, View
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
from starfray.d20.state import MINES_A_SIDE, Battle, Ship
from starfray.d20.tactics import odds
from starfray.d20.vocabulary import Decision, Goal, Manner
from starfray.d20.vocabulary.equipment import MAX_MOUNTS, System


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
def _bite(damage: float, ship: Ship) -> float:
    """As a root, since a shot takes a third of a fighter and a thousandth of a battleship."""
    return sqrt(min(max(damage, 0.0) / max(ship.hit_points[0], 1), 1.0))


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
    own.repair = min(odds.mean_repair(ship) / full_hit_points(battle, ship), 1.0)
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
    _see_rams(ship, target, int(own_defense), int(contact.defense), view)
    focus.shot_risk = _bite(odds.volley_worth(battle, other, slot, apart), ship)
    focus.repair = _bite(odds.mean_repair(target), target)
    if ship.mines:
        focus.mine_harm = _bite(odds.mean_blast(ship, target), target)
    focus.missiles = odds.has_missiles(target)
    focus.readied, focus.helpless = target.stance.readied != NOBODY, not can_act(target)
    focus.decoy, focus.mines = target.decoy > 0, target.mines > 0
    _see_weapons(battle, slot, other, apart, view)


@rule
def _see_rams(ship: Ship, target: Ship, own_defense: int, its_defense: int, view: View) -> None:
    focus, left, own_left = view.focus, max(target.hit_points[0], 1), max(ship.hit_points[0], 1)
    ram = odds.ram_odds(ship, target, own_defense, its_defense)
    its_ram = odds.ram_odds(target, ship, its_defense, own_defense)
    focus.ram_chance, harm, cost, toll = ram
    focus.ram_harm, focus.ram_cost = min(harm / left, ROOMY), min(cost / own_left, ROOMY)
    if not target.took_opportunity:
        focus.point_defense_risk = min(toll / own_left, 1.0)
    focus.ram_margin = odds.ram_margin(ship, target, ram)
    focus.its_ram_margin = odds.ram_margin(target, ship, its_ram)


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
    best, volley = 0.0, 0.0
    for index in range(ship.design.mount_count):
        guns = loaded_guns(ship, index)
        if guns > 0:
            gun, increment = view.weapon[index], ship.design.mounts[index].increment
            total = bonus + odds.shot_bonus(ship, index, guns, target, apart)
            gun.chance = clear * chance_to_hit(total, against)
            gun.damage = odds.mean_past_hardness(ship, index, guns, target)
            gun.increments = apart / increment if increment else -1
            gun.worth = gun.chance * gun.damage
            best, volley = max(best, gun.worth), volley + gun.worth
    view.focus.volley_harm = _bite(volley, target)
    for index in range(ship.design.mount_count if best else 0):
        view.weapon[index].worth /= best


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
