"""What a Void Drifters crew sees.

An enemy's Heat, marks, ammunition and Critical Hits are absent until it has been scanned, as are
the facing that a Hard Turn has concealed and all of a hidden ship but its presence.
"""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import has_objectives, see_mission
from starfray.core.outcomes import rounds_left
from starfray.core.sides import all_slots, ally_number, number_in_side, opposing
from starfray.drifters.actions import AIMED, DETAIL, HIT_CHOICES, MAX_LINE, Order
from starfray.drifters.observation.fields import (
    FIRE,
    HIT,
    KNEE,
    MARKS,
    PEOPLE,
    SYMBOLS,
    Contact,
    Own,
    Vessel,
    View,
    tapered,
)
from starfray.drifters.rules.boarding.deck import ZONES
from starfray.drifters.rules.chases import chase_target
from starfray.drifters.rules.combat.interception import nth_heaviest, weight_of_hit
from starfray.drifters.rules.crew import census, in_zone, is_up
from starfray.drifters.rules.endings import strength, strength_seen, toward_forfeit
from starfray.drifters.rules.space import (
    FACINGS,
    band_from,
    covers,
    is_exposed,
    nearest_to,
    shown_facing,
)
from starfray.drifters.rules.systems import (
    apparent_armor,
    armor,
    damage_on,
    dissipation,
    handling,
    is_unseen,
    power_capacity,
    speed,
)
from starfray.drifters.state import ORBIT, Battle, Pose, Ship
from starfray.drifters.tactics.odds import (
    BANDS,
    HIT_CHANCE,
    hit_chance,
    is_spent,
    ram_damage,
    weight_of,
)
from starfray.drifters.vocabulary import (
    GRID,
    Door,
    Function,
    Goal,
    Hazard,
    Post,
    Spread,
    System,
)
from starfray.drifters.vocabulary.agenda import Decision
from starfray.drifters.vocabulary.rolls import Roll

CORE_SYSTEMS = int(System.ECM) + 1
FUNCTIONS, HAZARDS = len(Function), len(Hazard)
HEAT_SPAN, MOST_SHARE = 6, 3.0  # the least Heat that counts as one threshold more; where shares end


@rule
def observe(battle: Battle, slot: int, view: View) -> None:
    if has_objectives(battle):
        see_mission(battle, slot, view.objective)
    ship, turn = battle.ships[slot], battle.turn
    declaring = turn.ship == slot and not turn.resolving
    pose = turn.pose if declaring else ship.pose
    nearest = nearest_to(battle, slot, pose) if ship.in_play else NOBODY
    _see_situation(battle, ship, view)
    if battle.task.ship != NOBODY and battle.ships[battle.task.ship].side == ship.side:
        _see_decision(battle, nearest, view)
    if ship.in_play:
        _see_own(battle, slot, view.own)
    if nearest != NOBODY:
        _see_nearest(battle, slot, pose, nearest, view)
    if declaring:
        _see_declaration(battle, slot, nearest, view)
    for other in all_slots(battle):
        found = battle.ships[other]
        if other == slot or not found.in_play:
            continue
        if found.side == ship.side:
            _see_contact(battle, slot, pose, other, view.ally[ally_number(battle, slot, other)])
        elif is_unseen(battle, other):
            view.enemy[number_in_side(battle, other)].status = -1
        else:
            enemy = view.enemy[number_in_side(battle, other)]
            _see_contact(battle, slot, pose, other, enemy)
            enemy.system_left = 1 - found.system_damage / found.design.system_points
            enemy.armor, enemy.nearest = apparent_armor(found), other == nearest


@rule
def _see_situation(battle: Battle, ship: Ship, view: View) -> None:
    as_red = 1 if ship.side == Side.RED else -1
    view.rounds_left = rounds_left(battle)
    view.lead = strength(battle, ship.side) - strength_seen(battle, opposing(ship.side), ship.side)
    view.hung_back = toward_forfeit(battle, ship.side)
    view.goal[battle.terms.goal] = 1 if battle.terms.goal == Goal.FIGHT else as_red
    view.own_line = battle.lines[ship.side].strength
    view.enemy_line = battle.lines[opposing(ship.side)].strength


@rule
def _see_decision(battle: Battle, nearest: int, view: View) -> None:
    """Only the side that must decide sees what about."""
    task, order = battle.task, battle.order.order
    if task.decision == NOBODY:
        return
    view.decision[task.decision] = view.station[task.station] = 1
    if task.decision in (Decision.TARGET, Decision.DETAIL, Decision.DONOR, Decision.ASSIST):
        view.order_at_helm = order <= Order.CHASE
        view.order_advances = int(order == Order.ADVANCE) - int(order == Order.BREAK)
        view.order_attacks = order == Order.FIRE_FIXED or Order.FIRE <= order <= Order.SUPPRESS
        view.order_repairs = order in (Order.REPAIR, Order.REROUTE)
        if task.decision == Decision.DETAIL and DETAIL[order] == Order.CREW:
            _see_crew(battle, battle.order.target if AIMED[order] else task.ship, nearest, view)
        elif task.decision == Decision.DETAIL and order == Order.TARGET_SYSTEM:
            _see_mounts(battle.ships[battle.order.target], battle.ships[task.ship], view)
        elif task.decision == Decision.DETAIL and DETAIL[order] == Order.SYSTEM:
            _see_mounts(battle.ships[task.ship], _measure(battle, nearest), view)
    elif task.decision == Decision.PINPOINT:
        _see_mounts(battle.ships[battle.volley.target], battle.ships[task.ship], view)
    elif task.decision in (Decision.BOONS, Decision.BANES):
        result = battle.check.result
        view.successes = tapered(result.successes, SYMBOLS)
        view.symbols = tapered(result.boons - result.banes, SYMBOLS)
        view.wild_symbols = result.breakthroughs - result.calamities
        view.spending_on_attack = battle.check.roll == Roll.ATTACK
    elif task.decision == Decision.INTERCEPT:
        view.incoming = battle.volley.hit_count
    elif task.decision in (Decision.CHAFF_HIT, Decision.STOP_HIT):
        _see_hits(battle, view)
    elif task.decision == Decision.NEXT_ACTOR:
        _see_crew(battle, task.ship, nearest, view)
    elif task.decision == Decision.KNOCK_OUT:
        for index in range(MAX_LINE):
            view.line_guns[index] = battle.lines[task.amount].ships[index].damage


@rule
def _see_hits(battle: Battle, view: View) -> None:
    volley = battle.volley
    view.incoming = volley.hit_count
    for rank in range(min(volley.hit_count, HIT_CHOICES)):
        index = nth_heaviest(volley, rank)
        if index != NOBODY:
            view.hit_weight[rank] = tapered(weight_of_hit(volley.hits[index]), HIT)
            view.hit_critical[rank] = volley.hits[index].critical


@rule
def _measure(battle: Battle, nearest: int) -> Ship:
    """What the deciding ship's guns are weighed against: with no enemy in sight, itself."""
    return battle.ships[battle.task.ship if nearest == NOBODY else nearest]


@rule
def _see_crew(battle: Battle, slot: int, nearest: int, view: View) -> None:
    ship = battle.ships[slot]
    ours = ship.side == battle.ships[battle.task.ship].side
    for person in range(ship.design.crew_count):
        if not is_up(ship, person):
            continue
        view.crew[person] = ship.design.crew[person].wound_points - ship.crew[person].wounds
        post = ship.crew[person].post
        if ours and post >= Post.MOUNT_0:
            weight = weight_of(ship.design.mounts[post - Post.MOUNT_0], _measure(battle, nearest))
            view.crew_guns[person] = tapered(weight, FIRE)
        elif ours and post == Post.HELM:
            view.crew_guns[person] = -FIRE


@rule
def _see_mounts(ship: Ship, target: Ship, view: View) -> None:
    for mount in range(ship.design.mount_count):
        view.mount_weights[mount] = tapered(weight_of(ship.design.mounts[mount], target), FIRE)


@rule
def _see_declaration(battle: Battle, slot: int, nearest: int, view: View) -> None:
    ship, turn = battle.ships[slot], battle.turn
    view.can_fire = turn.can_fire
    view.own.spare_power -= turn.gun_load
    for mount in range(ship.design.mount_count if nearest != NOBODY else 0):
        if turn.bears[mount]:
            weight = weight_of(ship.design.mounts[mount], battle.ships[nearest])
            view.own.mount_bears[mount] = tapered(weight, FIRE)
    if turn.post >= Post.MOUNT_0:
        view.weapon_weight = view.own.mount_bears[turn.post - Post.MOUNT_0]
    if turn.person == NOBODY:
        return
    member = ship.crew[turn.person]
    view.maneuvers_used, view.action_used = member.this_round.maneuvers, member.this_round.acted
    view.strain, view.stand_in = member.strain, NOBODY < turn.post != member.post
    if (turn.personal or turn.on_alert) and member.aboard != NOBODY:
        deck = view.deck
        deck.abroad, deck.zone[member.zone] = member.aboard != slot, 1
        friends = census(battle, member.aboard, ship.side)
        foes = census(battle, member.aboard, opposing(ship.side))
        for zone in range(ZONES):
            deck.shut[zone] = battle.ships[member.aboard].doors[zone] != Door.OPEN
            deck.friends[zone] = tapered(in_zone(friends, zone), PEOPLE)
            deck.foes[zone] = tapered(in_zone(foes, zone), PEOPLE)


@rule
def _see_vessel(battle: Battle, slot: int, known: bool, vessel: Vessel) -> None:
    ship = battle.ships[slot]
    design = ship.design
    vessel.hull_points_left = design.hull_points - ship.hull_damage
    vessel.hull_left = 1 - ship.hull_damage / design.hull_points
    vessel.system_left = 1 - ship.system_damage / design.system_points
    vessel.scale, vessel.speed = design.scale, design.speed
    vessel.handling, vessel.armor = design.handling, design.armor
    vessel.scanned = ship.scanned
    vessel.evasion, vessel.drifting = ship.stance.evasion + ship.ghost, ship.drifting
    vessel.held = ship.docked_with != NOBODY or ship.held_by != NOBODY
    if ship.chase.against != NOBODY:
        vessel.tally = min(ship.chase.tally / chase_target(battle, slot), MOST_SHARE)
    if known:
        vessel.handling, vessel.armor = handling(ship), armor(ship)
        vessel.heat, vessel.criticals = _heat_share(ship), ship.critical_count


@rule
def _heat_share(ship: Ship) -> float:
    """However low the threshold, every tier of Heat above it can be told apart."""
    threshold = ship.design.heat_threshold
    if ship.heat <= threshold:
        return ship.heat / threshold
    return min(1 + (ship.heat - threshold) / max(threshold, HEAT_SPAN), MOST_SHARE)


@rule
def _see_own(battle: Battle, slot: int, own: Own) -> None:
    ship = battle.ships[slot]
    _see_vessel(battle, slot, True, own)
    own.speed, own.dissipation = speed(ship), dissipation(ship)
    own.spare_power = power_capacity(ship)
    own.boost_left, own.chaff, own.hidden = not ship.weapons_boosted, ship.chaff, ship.hidden
    own.running = 1 if ship.chase.running else -1 if ship.chase.against != NOBODY else 0
    own.altitude_lost, own.course_plotted = ORBIT - ship.altitude, ship.course_plotted
    for system in range(CORE_SYSTEMS if ship.system_damage > 0 else 0):
        own.marks[system] = tapered(ship.marks[system], MARKS)
    for hazard in range(HAZARDS):
        own.hazards[hazard] = ship.hazards[hazard] != Spread.NONE
    for function in range(FUNCTIONS):
        own.jammed[function] = ship.jammed_by[function] != NOBODY
    for mount in range(ship.design.mount_count):
        own.mount_marks[mount] = tapered(ship.marks[System.MOUNT_0 + mount], MARKS)
        if ship.mounts[mount].jammed or ship.mounts[mount].reloading > 1:
            own.needs_reloading = 1
        if ship.design.mounts[mount].ammo > 0:
            own.mount_ammo[mount] = 1 - ship.mounts[mount].ammo / ship.design.mounts[mount].ammo


@rule
def _see_guns(ship: Ship, target: Ship, gap: int, known: bool, vessel: Vessel) -> None:
    total = 0.0
    for mount in range(ship.design.mount_count):
        if known and is_spent(ship, mount):
            continue
        weapon = ship.design.mounts[mount]
        weight = weight_of(weapon, target)
        total += weight
        for reach in range(weapon.min_range, weapon.max_range + 1):
            vessel.firepower[reach] += weight * HIT_CHANCE[reach]
        now = weight * hit_chance(weapon, gap)
        for facing in range(FACINGS if now else 0):
            vessel.broadside[facing] += now * covers(weapon, facing)
    if total > KNEE * FIRE:
        for reach in range(BANDS):
            vessel.firepower[reach] = tapered(vessel.firepower[reach], FIRE)
        for facing in range(FACINGS):
            vessel.broadside[facing] = tapered(vessel.broadside[facing], FIRE)
    vessel.ram = ram_damage(ship, target)


@rule
def _see_nearest(battle: Battle, slot: int, pose: Pose, other: int, view: View) -> None:
    ship, enemy, nearest = battle.ships[slot], battle.ships[other], view.nearest
    gap = band_from(pose, enemy)
    view.range[gap] = view.own.facing[pose.bearings[other]] = 1
    nearest.facing[shown_facing(enemy, slot)] = 1
    _see_vessel(battle, other, enemy.scanned, nearest)
    _see_guns(ship, enemy, gap, True, view.own)
    _see_guns(enemy, ship, gap, enemy.scanned, nearest)
    if enemy.stance.denied_ship == slot:
        view.own.broadside[enemy.stance.denied_facing] = 0
    if ship.stance.denied_ship == other:
        nearest.broadside[ship.stance.denied_facing] = 0
    nearest.yet_to_act = enemy.waiting
    nearest.rise = enemy.pose.elevation - pose.elevation
    for mount in range(enemy.design.mount_count):
        nearest.locked_on += enemy.mounts[mount].locked_on == slot
        nearest.empty_mounts += enemy.scanned and is_spent(enemy, mount)
    if enemy.scanned:
        nearest.marks = tapered(enemy.system_damage - damage_on(enemy, GRID), MARKS + 1)


@rule
def _see_contact(battle: Battle, slot: int, pose: Pose, other: int, contact: Contact) -> None:
    found = battle.ships[other]
    in_sight = is_exposed(battle, slot, other)
    contact.status = 1 if in_sight and not found.stowed else -1
    contact.band = band_from(pose, found) if in_sight else 0
    contact.hull_left = 1 - found.hull_damage / found.design.hull_points
    contact.scale, contact.yet_to_act = found.design.scale, found.waiting
