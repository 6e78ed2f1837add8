"""What a D6 captain sees. Of an enemy that sensors have yet to find, only that it is in play."""

import math
from typing import Any

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import Mission, has_objectives, see_mission
from starfray.core.outcomes import rounds_left
from starfray.core.records import Record, many, part, seen
from starfray.core.sides import ally_number, enemy_slots, number_in_side, side_slots
from starfray.core.state import MAX_SHIPS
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
    MAX_AIM,
    MAX_AMMUNITION,
    MAX_DECLARED,
    MAX_DICE,
    MAX_GUNS,
    MAX_IONIZED,
    MAX_MOVE,
    MAX_RANGE,
    MAX_SPACE,
    MAX_TOTAL,
    MAX_WEAPONS,
    MAX_ZONES,
    PIPS_A_DIE,
    UNLIMITED,
    Battle,
    Code,
    Ship,
)
from starfray.d6.tactics.odds import chance, dodged_shot_chance, move_chance, shot_chance
from starfray.d6.tactics.outlook import ACROSS, Outlook, see_outlook
from starfray.d6.vocabulary import (
    Arc,
    Decision,
    Dodge,
    Goal,
    Level,
    Mount,
    Skill,
    Speed,
    Station,
    WildDie,
)

FAR = 1 << 20
# The most that a field can hold.
CODE = MAX_DICE + 1
DAMAGE = CODE + SCALE_DICE
PENALTY = MAX_DECLARED + 6  # with a move, two reactions and slips


class Vessel(Record):
    """Codes are in dice, with a pip as a third of one."""

    present: float = seen(
        "1 if the ship is in play. Otherwise its whole slot is 0, as is the rest of an undetected"
        " enemy's."
    )
    capital: float = seen("1 at capital scale.")
    condition: float = seen("0 undamaged, 1 light, 2 heavy, 3 severe.", 2)
    speed: float = seen("0 stopped, 1 cautious, 2 cruising, 3 high, 4 all-out.", 2)
    helpless: float = seen("1 if it is spinning, frozen or held.")
    space: float = seen("Its Space score.", 8, MAX_SPACE)
    piloting: float = seen(
        "Piloting and maneuverability, before the pilot's penalties.", 6, 2 * CODE
    )
    hull: float = seen("Its hull code.", 4, CODE)
    shields: float = seen("The shields that it has left.", 2, CODE)


class Combatant(Vessel):
    covered: float = seen("Units covered by its latest move.", 8, MAX_MOVE)
    to_move: float = seen("1 if it has still to move this round.")
    dodge: float = seen("Its dodge total this round, or 0.", 20, MAX_TOTAL)
    full_dodge: float = seen("1 if that was a full dodge.")
    pilot_penalty: float = seen("Dice off its pilot's rolls.", 2, PENALTY)
    contact: float = seen("To its enemies: 0 undetected, 1 detected, 2 identified.", 2)
    dodged_fully: float = seen("1 if it made a full dodge last round, and so cannot in this one.")
    off_middle: float = seen("Its distance from the middle of the field.", 20, ACROSS / 2)


class Enemy(Combatant):
    range: float = seen("Its range.", 20, ACROSS)
    bearing: float = seen("The turn that would point this ship at it; clockwise if positive.", 90)
    off_nose: float = seen("The size of that turn.", 90)
    aspect: float = seen("The size of the turn that would point it at this ship.", 90)
    hit_chance: list[float] = many(
        seen("That each weapon would hit it now; 0 if out of arc or range."), MAX_WEAPONS
    )
    threat: float = seen(
        "The most damage dice that it has bearing on this ship, in range, if known.", 6, DAMAGE
    )
    involved: float = seen("1 if it makes, or is the target of, the attack being resolved.")


class Ally(Vessel):
    ahead: float = seen("Units ahead of this ship.", 20, ACROSS)
    right: float = seen("Units to the right of this ship.", 20, ACROSS)


class Gun(Record):
    guns: float = seen("Working guns; without ammunition, 0.", 6, MAX_GUNS)
    attack: float = seen("Gunnery and fire control, before penalties.", 6, 2 * CODE)
    damage: float = seen("Its damage code, and 6 more at capital scale.", 6, DAMAGE)
    long_range: float = seen("The end of its long range.", 25, MAX_RANGE)
    kind: float = seen("0 laser, 1 ion cannon, 2 missile, 3 tractor beam.", 2)
    all_round: float = seen("1 if it has guns that bear outside the front arc.")
    shots: float = seen("Ammunition left, or 0 if it needs none.", 8, MAX_AMMUNITION)


class Own(Combatant):
    best_speed: float = seen("The highest speed that damage and strain allow.", 4)
    ionized: float = seen("Controls ionized results in force.", 2, 2 * MAX_IONIZED)
    doomed: float = seen("1 if it is overloading or breaking up.")
    shields_set: float = seen("1 if it has tried to set its shields this round.")
    cover: list[float] = many(seen("Pips of shields on each arc.", 3, PIPS_A_DIE * CODE), Arc)
    free_move_only: float = seen("1 if its pilot has no action left for a move that needs a roll.")
    room_ahead: float = seen("How far it heads toward the middle of the field.", 30)
    middle_right: float = seen("How far to its right the middle of the field lies.", 30)
    weapon: list[Gun] = many(part(Gun), MAX_WEAPONS)


class Hazard(Record):
    terrain: float = seen("The zone's level, from 0 for Very Easy. All 0 if there is none.", 4)
    radius: float = seen("Its radius.", 8)
    ahead: float = seen("Units from this ship to its middle, ahead.", 30, ACROSS)
    right: float = seen("The same, to the right.", 30, ACROSS)


class View(Record):
    decision: list[float] = many(seen("1 for the decision that the battle waits for."), Decision)
    station: list[float] = many(seen("1 for this side's station that makes it."), Station)
    gunners: float = seen("1 + the weapon whose gunners decide, or 0.", 2, MAX_WEAPONS)
    unused_actions: float = seen("Declared actions that the deciding person has left.", 2)
    penalty: float = seen("Dice off that person's rolls.", 2, PENALTY)
    aimed: float = seen("Rounds for which that person has aimed.", 2, MAX_AIM)
    volley: float = seen("The guns in the attack that this ship makes or faces.", 6, MAX_GUNS)
    command: float = seen("Choosing whether to combine fire: the leader's code.", 4, CODE)
    nearest_range: float = seen("The range of the nearest detected enemy, or 0.", 20, ACROSS)
    nearest_in_front: float = seen("1 if that enemy is in the front arc.")
    speed_chance: list[float] = many(
        seen("Choosing a speed: the chance of a clean move straight ahead at each."), Speed
    )
    course_terrain: float = seen("With a move to make: the terrain toward the mark.", 4)
    course_chance: float = seen("The chance of a clean move toward it, or of the planned one.")
    end_range: float = seen("From the end of the planned move to the mark.", 20, ACROSS)
    end_off_nose: float = seen("The size of the last turn that would face the mark.", 90)
    facing_chance: float = seen("The chance of a clean move with that last turn.")
    hit_undodged: float = seen("Under fire: the chance that a gun hits as things stand.")
    hit_dodged: float = seen("Roughly the same, after a normal dodge.")
    incoming_damage: float = seen("That gun's damage code, with any bonus.", 6, DAMAGE + CODE / 3)
    shield_chance: float = seen("The chance of setting the shields on one arc.")
    jump_chance: float = seen("Plotting a jump: the chance of a clean one now.")
    gates_left: float = seen(
        "Gates still to pass. The mark is the next, or the nearest detected enemy, or else the"
        " ship's own place.",
        4,
    )
    gate_ahead: float = seen("Units to the next gate, ahead.", 30, ACROSS)
    gate_right: float = seen("The same, to the right.", 30, ACROSS)
    easy: float = seen("The battle's Easy difficulty number.", 10)
    difficult: float = seen("Its Difficult one.", 20)
    rounds_left: float = seen("Rounds after this one, before the limit.", 30)
    lead: float = seen("This side's share of its starting strength, less what the enemy's seems.")
    escape: float = seen("1 if this side must escape, -1 if it must stop an escape.")
    race: float = seen("1 in a race.")
    gentle_dice: float = seen("1 if a house rule keeps the Wild Die from dropping dice.")
    outlook: Outlook = part(Outlook)
    own: Own = part(Own)
    enemy: list[Enemy] = many(part(Enemy), MAX_SHIPS)
    ally: list[Ally] = many(part(Ally), MAX_SHIPS - 1)
    zone: list[Hazard] = many(part(Hazard), MAX_ZONES)
    objective: Mission = part(Mission)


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
    dice = skill_dice(ship, Skill.SHIELDS, seat_for(ship, Station.SHIELDS), 1)
    pips = ship.design.skills[Skill.SHIELDS].pips
    view.shield_chance = chance(dice, pips, shield_difficulty(battle, ship, 1))
