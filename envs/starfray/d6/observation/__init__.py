"""What a D6 captain sees. Of an enemy that sensors have yet to find, only that it is in play."""

import math
from typing import Any

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import has_objectives, see_mission
from starfray.core.outcomes import rounds_left
from starfray.core.sides import ally_number, enemy_slots, number_in_side, side_slots
from starfray.d6.observation.fields import Combatant, Enemy, Own, Vessel, View
from starfray.d6.rules.aiming import aim_dice
from starfray.d6.rules.combined_fire import command, expected_bonuses
from starfray.d6.rules.contacts import is_hidden, is_tracked, shows_weapons
from starfray.d6.rules.dice import SCALE_DICE
from starfray.d6.rules.endings import apparent_lead
from starfray.d6.rules.geometry import (
    COSINE,
    SINE,
    ahead_and_right,
    arc_at,
    bearing,
    distance,
    range_to,
    turn_toward,
    turned,
)
from starfray.d6.rules.gunnery import guns_bearing, may_target
from starfray.d6.rules.hyperspace import jump_difficulty
from starfray.d6.rules.piloting import planned_end, speeds_allowed
from starfray.d6.rules.reactions import shield_difficulty
from starfray.d6.rules.systems import (
    best_speed,
    full_move,
    gunner_of,
    ionization,
    is_doomed,
    maneuverability,
    must_move,
    needs_free_move,
    penalty,
    seat_for,
    shield_pips,
    skill_dice,
    working_guns,
)
from starfray.d6.rules.terrain import gate_count, has_gate_ahead, terrain_ahead
from starfray.d6.state import (
    ARCS,
    MAX_DECLARED,
    MAX_ZONES,
    PIPS_A_DIE,
    UNLIMITED,
    Battle,
    Code,
    Ship,
)
from starfray.d6.tactics.odds import (
    chance,
    dodged_shot_chance,
    harm,
    likely_hit,
    move_chance,
    shot_chance,
)
from starfray.d6.tactics.outlook import see_outlook
from starfray.d6.tactics.shots import danger_to, guns_in_volley, line_of_fire, shot_worth
from starfray.d6.vocabulary import (
    Decision,
    Dodge,
    Goal,
    Level,
    Mount,
    Skill,
    Station,
    WildDie,
)

FAR = 1 << 20
LEAST_WORTH = 1e-9  # in kills, of a shot that is shown


@rule
def observe(battle: Battle, slot: int, view: View) -> None:
    if has_objectives(battle):
        see_mission(battle, slot, view.objective)
    ship = battle.ships[slot]
    _see_situation(battle, ship, view)
    if ship.in_play:
        _see_own(ship, view.own)
    nearest, least = NOBODY, FAR
    for other in enemy_slots(battle, slot):
        view.enemy[number_in_side(battle, other)].present = battle.ships[other].in_play
        if is_tracked(battle.ships[other]):
            units = _see_enemy(battle, slot, other, view.enemy[number_in_side(battle, other)])
            if units < least:
                nearest, least = other, units
    for other in side_slots(battle, ship.side):
        if other != slot and battle.ships[other].in_play:
            ally = view.ally[ally_number(battle, slot, other)]
            _see_vessel(battle.ships[other], ally)
            ally.ahead, ally.right = ahead_and_right(ship, battle.ships[other])
    _see_course(battle, ship, view)
    if nearest != NOBODY:
        view.nearest_range = least
        view.nearest_in_front = view.enemy[number_in_side(battle, nearest)].off_nose <= 45
    if slot == battle.task.ship:
        _see_choice(battle, slot, nearest, view)


@rule
def _dice(code: Code) -> float:
    return code.dice + code.pips / PIPS_A_DIE


@rule
def _see_situation(battle: Battle, ship: Ship, view: View) -> None:
    if battle.task.decision != NOBODY:
        decider = battle.ships[battle.task.ship]
        view.decision[battle.task.decision] = decider.side == ship.side or not is_hidden(decider)
        view.station[battle.task.station] = decider.side == ship.side
    as_red = 1 if ship.side == Side.RED else -1
    view.easy, view.difficult = battle.difficulty[Level.EASY], battle.difficulty[Level.DIFFICULT]
    view.rounds_left = rounds_left(battle)
    view.lead = apparent_lead(battle, ship.side)
    view.escape = as_red * (battle.goal == Goal.ESCAPE)
    view.race = battle.goal == Goal.RACE
    view.gentle_dice = battle.rules.wild_die != WildDie.DROP
    if ship.plotting:
        skill = ship.design.skills[Skill.ASTROGATION]
        dice = skill_dice(ship, Skill.ASTROGATION, seat_for(ship, Station.NAVIGATOR))
        view.jump_chance = chance(dice, skill.pips, jump_difficulty(battle, ship))


@rule
def _see_course(battle: Battle, ship: Ship, view: View) -> None:
    for index in range(MAX_ZONES):
        zone, hazard = battle.zones[index], view.zone[index]
        if zone.radius == 0:
            break
        hazard.terrain, hazard.radius = zone.terrain, zone.radius
        hazard.ahead, hazard.right = ahead_and_right(ship, zone)
    if has_gate_ahead(battle, ship):
        view.gates_left = gate_count(battle) - ship.gates_passed
        view.gate_ahead, view.gate_right = ahead_and_right(ship, battle.gates[ship.gates_passed])


@rule
def _see_vessel(ship: Ship, vessel: Vessel) -> None:
    vessel.present, vessel.capital = 1, ship.design.scale
    vessel.condition, vessel.speed = ship.condition, ship.speed
    vessel.helpless = ship.spinning > 0 or ship.frozen > 0 or ship.held_by != NOBODY
    dice, pips = maneuverability(ship)
    vessel.piloting = _dice(ship.design.skills[Skill.PILOTING]) + dice + pips / PIPS_A_DIE
    vessel.space, vessel.hull = ship.design.space, _dice(ship.design.hull)
    vessel.shields = shield_pips(ship) / PIPS_A_DIE


@rule
def _see_combatant(ship: Ship, combatant: Combatant) -> None:
    _see_vessel(ship, combatant)
    combatant.covered, combatant.to_move = ship.covered, must_move(ship)
    combatant.dodge = ship.this_round.dodge_total
    combatant.full_dodge = ship.this_round.dodge == Dodge.FULL
    combatant.pilot_penalty, combatant.contact = penalty(ship, Station.PILOT), ship.contact
    combatant.dodged_fully = ship.dodged_fully
    combatant.off_middle = math.sqrt(ship.x * ship.x + ship.y * ship.y)


@rule
def _see_own(ship: Ship, own: Own) -> None:
    _see_combatant(ship, own)
    own.best_speed, own.ionized = best_speed(ship), ionization(ship)
    own.doomed = is_doomed(ship)
    own.shields_set = ship.this_round.shields_tried
    for arc in range(ARCS):
        own.cover[arc] = ship.this_round.cover[arc]
    own.free_move_only = needs_free_move(ship) and must_move(ship)
    cos, sin = COSINE[ship.heading], SINE[ship.heading]
    own.room_ahead, own.middle_right = -ship.x * cos - ship.y * sin, ship.x * sin - ship.y * cos
    for weapon in range(ship.design.weapon_count):
        design, battery = ship.design.weapons[weapon], ship.batteries[weapon]
        gun, guns = own.weapon[weapon], working_guns(ship, weapon)
        gun.guns, gun.all_round = guns, guns > battery.guns[Mount.FRONT]
        gun.attack = _dice(design.gunnery) + _dice(design.fire_control)
        gun.damage = _dice(design.damage) + SCALE_DICE * design.scale
        gun.long_range, gun.kind = design.long, design.kind
        gun.shots = 0 if battery.ammunition == UNLIMITED else battery.ammunition


@rule
def _see_enemy(battle: Battle, slot: int, target: int, enemy: Enemy) -> int:
    """Returns its range."""
    ship, other = battle.ships[slot], battle.ships[target]
    _see_combatant(other, enemy)
    units, turn, aspect = range_to(ship, other), turn_toward(ship, other), turn_toward(other, ship)
    enemy.range, enemy.bearing, enemy.off_nose, enemy.aspect = units, turn, abs(turn), abs(aspect)
    enemy.involved = target in (battle.attack.ship, battle.attack.target)
    for weapon in range(ship.design.weapon_count):
        bears = guns_bearing(ship, weapon, ship.batteries[weapon].guns, arc_at(turn), units) > 0
        if bears and may_target(ship.design.weapons[weapon], other):
            aim = PIPS_A_DIE * aim_dice(ship, gunner_of(ship, weapon), target)
            enemy.hit_chance[weapon] = shot_chance(battle, ship, weapon, other, units, 0, aim)
    for weapon in range(other.design.weapon_count * shows_weapons(other)):
        gun = other.design.weapons[weapon]
        if guns_bearing(other, weapon, other.batteries[weapon].guns, arc_at(aspect), units) > 0:
            enemy.threat = max(enemy.threat, gun.damage.dice + SCALE_DICE * gun.scale)
    return units


@rule
def _see_choice(battle: Battle, slot: int, nearest: int, view: View) -> None:
    ship, decision = battle.ships[slot], battle.task.decision
    shielding = decision in (Decision.SHIELDS, Decision.SHARE)
    seat = seat_for(ship, Station.SHIELDS) if shielding else battle.task.detail
    rival = ship if nearest == NOBODY else battle.ships[nearest]  # its own bearing is dead ahead
    view.gunners = max(seat - Station.GUNNER + 1, 0)
    view.unused_actions, view.penalty = ship.this_round.unused[seat], penalty(ship, seat)
    view.aimed, view.volley = ship.aims[seat].rounds, battle.attack.guns
    if decision == Decision.COMBINE:
        view.gunners, view.command = battle.attack.weapon + 1, _dice(command(ship))
    if seat == Station.PILOT and has_gate_ahead(battle, ship):
        see_outlook(battle, slot, rival, view.outlook)
    if decision in (Decision.DECLARE, Decision.ACT):
        _see_shots(battle, slot, seat, False, view)
        if view.best_shot == 0 and must_move(ship):
            _see_shots(battle, slot, seat, True, view)
    if decision == Decision.DECLARE and seat == Station.PILOT:
        view.danger = math.sqrt(min(danger_to(battle, slot), 1.0))
    if decision == Decision.SPEED:
        for speed in speeds_allowed(ship):
            terrain = terrain_ahead(battle, slot, ship.heading, full_move(ship, speed))
            view.speed_chance[speed] = move_chance(battle, ship, terrain, speed, 0, 0, 0)
    elif battle.attack.target == slot:
        _see_attack(battle, ship, view)
    elif seat == Station.PILOT and must_move(ship) and decision != Decision.INITIATIVE:
        if has_gate_ahead(battle, ship):
            _see_move(battle, slot, battle.gates[ship.gates_passed], view)
        else:
            _see_move(battle, slot, rival, view)


@rule
def _see_shots(battle: Battle, slot: int, seat: int, moving: bool, view: View) -> None:
    ship, declaring = battle.ships[slot], battle.task.decision == Decision.DECLARE
    added = 1 if declaring else 0
    best, best_weapon, best_target, best_units = 0.0, 0, 0, 0
    for target in enemy_slots(battle, slot):
        other, enemy = battle.ships[target], view.enemy[number_in_side(battle, target)]
        units, arc = line_of_fire(ship, other, moving)
        for weapon in range(ship.design.weapon_count):
            guns = guns_in_volley(ship, seat, weapon, other, units, arc)
            if guns:
                worth = guns * shot_worth(battle, ship, weapon, other, units, added)
                gun = view.own.weapon[weapon]
                gun.worth, enemy.worth = max(gun.worth, worth), max(enemy.worth, worth)
                if worth > best:
                    best, best_weapon, best_target, best_units = worth, weapon, target, units
    if best < LEAST_WORTH:
        return
    view.best_shot, view.must_close = math.sqrt(min(best, 1.0)), moving
    for weapon in range(ship.design.weapon_count):
        view.own.weapon[weapon].worth /= best
    for number in range(len(enemy_slots(battle, slot))):
        view.enemy[number].worth /= best
    if declaring:
        _see_declarations(battle, ship, best_weapon, battle.ships[best_target], best_units, view)


@rule
def _see_declarations(
    battle: Battle, ship: Ship, weapon: int, other: Ship, units: int, view: View
) -> None:
    """Each action more takes a die from them all."""
    best = 0.0
    for count in range(1, MAX_DECLARED + 1):
        hits = count * likely_hit(battle, ship, weapon, other, units, count)
        view.declared_worth[count - 1], best = hits, max(best, hits)
    for index in range(MAX_DECLARED):
        view.declared_worth[index] /= best


@rule
def _see_move(battle: Battle, slot: int, mark: Any, view: View) -> None:
    ship, move = battle.ships[slot], battle.move
    planned = battle.task.decision in (Decision.LENGTH, Decision.FINAL_TURN)
    turn = move.turn if planned else turn_toward(ship, mark)
    length = move.length if planned else full_move(ship, ship.speed)
    terrain = terrain_ahead(battle, slot, turned(ship.heading, turn), length)
    view.course_terrain = terrain
    view.course_chance = move_chance(battle, ship, terrain, ship.speed, abs(turn), 0, 0)
    if planned:
        x, y, heading = planned_end(battle, ship)
        last = abs(bearing(x, y, heading, mark))
        view.end_range, view.end_off_nose = distance(x, y, mark), last
        view.facing_chance = move_chance(battle, ship, terrain, ship.speed, abs(turn) + last, 0, 0)


@rule
def _see_attack(battle: Battle, ship: Ship, view: View) -> None:
    attacker, weapon = battle.ships[battle.attack.ship], battle.attack.weapon
    if weapon == NOBODY:
        return
    gun = attacker.design.weapons[weapon]
    units, (to_hit, to_damage) = range_to(attacker, ship), expected_bonuses(battle)
    view.hit_undodged = shot_chance(battle, attacker, weapon, ship, units, 0, to_hit)
    view.hit_dodged = dodged_shot_chance(attacker, weapon, ship, 0, to_hit)
    view.incoming_damage = _dice(gun.damage) + SCALE_DICE * gun.scale + to_damage / PIPS_A_DIE
    view.incoming_harm = harm(attacker, weapon, ship, to_damage)
    dice = skill_dice(ship, Skill.SHIELDS, seat_for(ship, Station.SHIELDS), 1)
    pips = ship.design.skills[Skill.SHIELDS].pips
    view.shield_chance = chance(dice, pips, shield_difficulty(battle, ship, 1))
