"""The record of a d20 battle. Anything on the grid has `x` and `y`, its top left, and `space`."""

from typing import Any

from starfray.core.names import NOBODY, Combatant
from starfray.core.records import Record, flag, labels, many, named, number, part, slot
from starfray.core.state import MAX_ROUNDS, BattleState, Design, Unit
from starfray.d20.vocabulary import (
    Aid,
    Condition,
    FullRound,
    Goal,
    Hold,
    Leg,
    Manner,
    Readied,
)
from starfray.d20.vocabulary.equipment import (
    MAX_MOUNTS,
    Arrangement,
    Damage,
    Obstacle,
    Quality,
    Shot,
    Size,
    System,
    Type,
    Warhead,
    Weapon,
)

UNITS = 8  # a side
SLOTS = 2 * UNITS
MAX_BOARD = 120
MAX_SPACE = 6
MAX_SPEED = 30
MAX_HIT_DICE = 5000
HIT_POINTS_PER_DIE = 20
MAX_HIT_POINTS = MAX_HIT_DICE * HIT_POINTS_PER_DIE
MAX_PEOPLE = 1_000_000
MAX_GUNS = 16  # in one mount
MAX_STORES = 500  # missiles for one launcher, mines, chaff bundles, drones or craft
MAX_HARDNESS = 200
MAX_DICE, MAX_SIDES, MAX_MULTIPLE, MAX_ADDED = 100, 100, 10, 100  # of damage such as 3d6x10+5
MAX_DAMAGE = 2000  # of one shot, on average
MAX_TENS = 30  # dice of point defense, of a mine or of damage control
MAX_INCREMENT = 100
LEAST_BONUS, MAX_BONUS = -10, 30  # of a crew's figures, and of targeting
LEAST_TOTAL, MAX_TOTAL = -30, 80  # of Defense, initiative, grappling and an attack
MAX_WING = 4
MAX_HAZARDS = 6
MINES_A_SIDE = 6  # on the board at once
MAX_REPAIRS = 3
MAX_DURATION = 100
BREAKING_OFF = 20  # rounds of attack that a side may fall behind its enemy


def extra() -> Any:
    """What a ship's stated figure adds to the one that its parts give."""
    return number(-250, 250)


def hazard_number() -> Any:
    return number(NOBODY, MAX_HAZARDS - 1, default=NOBODY)


class Mount(Record):
    """One weapon, link or battery."""

    weapon: int = named(Weapon, optional=True)  # NOBODY: it is not in the table
    count: int = number(0, MAX_GUNS)
    arrangement: int = named(Arrangement)
    semiautomatic: bool = flag()
    automatic: bool = flag()
    missiles: int = number(0, MAX_STORES * MAX_GUNS)
    shot: int = named(Shot)
    damage: int = named(Damage)
    dice: int = number(0, MAX_DICE)  # of a link, with all its guns
    sides: int = number(0, MAX_SIDES)
    multiple: int = number(1, MAX_MULTIPLE, default=1)
    added: int = number(-MAX_ADDED, MAX_ADDED)
    increment: int = number(0, MAX_INCREMENT)  # 0 for a missile
    threat: int = number(2, 22, default=20)  # before a battery or Achilles widens it
    extra_attack: int = extra()


class ShipDesign(Design):
    type: int = named(Type)
    size: int = named(Size)
    space: int = number(1, MAX_SPACE, default=1)
    speed: int = number(0, MAX_SPEED)
    crew_quality: int = named(Quality)
    gunner_bonus: int = number(LEAST_BONUS, MAX_BONUS)
    class_bonus: int = number(LEAST_BONUS, MAX_BONUS)  # the pilot's, to Defense
    hardness: int = number(0, MAX_HARDNESS)
    ballistic_hardness: int = number(0, MAX_HARDNESS)
    initiative: int = number(LEAST_TOTAL, MAX_TOTAL)
    autopilot_bonus: int = number(LEAST_TOTAL - 10, MAX_TOTAL)
    targeting_bonus: int = number(0, MAX_BONUS)
    sensor_class: int = number(1, 9, default=1)
    repair_dice: int = number(0, MAX_TENS)
    fortification: int = number(0, 100)  # percent
    achilles: bool = flag()
    sails_only: bool = flag()
    grapplers: bool = flag()
    tractor_beam: bool = flag()
    wing: int = number(1, MAX_WING, default=1)
    hit_dice: int = number(1, MAX_HIT_DICE, default=1)
    crew: int = number(1, MAX_PEOPLE, default=1)
    passengers: int = number(0, MAX_PEOPLE)
    model: int = number(0, (1 << 31) - 1)  # the same for ships of one design
    mount_count: int = number(0, MAX_MOUNTS)
    mounts: list[Mount] = many(part(Mount), MAX_MOUNTS)
    systems: list[bool] = many(flag(), System)
    chaff: int = number(0, MAX_STORES)
    decoys: int = number(0, MAX_STORES)
    mines: int = number(0, MAX_STORES)
    warhead: int = named(Warhead)
    mine_defenses: list[bool] = many(flag(), System)
    craft: int = number(0, MAX_STORES)
    craft_hit_dice: int = number(0, MAX_HIT_DICE)
    launch_rate: int = number(0, 2 * MAX_WING)
    miss_chance: int = number(0, 50)  # percent, of a screen that is not in the table
    extra_hit_points: int = number(-MAX_HIT_POINTS, MAX_HIT_POINTS)
    extra_skill: int = extra()
    extra_dexterity: int = extra()
    extra_defense: int = extra()  # while it is piloted
    extra_grapple: int = extra()
    extra_shots: int = number(-1, 1)  # for each gunner, where only an ace has a second
    extra_point_defense: int = extra()
    extra_point_defense_dice: int = extra()
    extra_mine_dice: int = extra()
    names: bytes = labels()  # of its weapons


class MountState(Record):
    working: int = number(0, MAX_GUNS)
    damaged: int = number(0, MAX_GUNS)
    missiles: int = number(0, MAX_STORES * MAX_GUNS)


class Turn(Record):
    """What a ship has done, and may still do, in its turn or its readied action."""

    moves_left: int = number(0, 2)
    attack_left: bool = flag()
    one_action: bool = flag()  # a move or an attack, not both
    fresh: bool = flag()  # no action has been spent
    reaction: bool = flag()
    reacting_to: int = slot()
    readied: int = named(Readied, optional=True)  # what a reaction that is declined goes back to
    moved: bool = flag()
    shifted: bool = flag()
    firing: bool = flag()  # the attack action is under way
    shots: int = number(0, 2 * MAX_MOUNTS * MAX_GUNS)
    first_mount: int = number(0, MAX_MOUNTS - 1)
    fired: list[int] = many(number(0, 2 * MAX_GUNS), MAX_MOUNTS)  # guns of each mount
    wing_aided: bool = flag()
    aid_withheld: bool = flag()  # from the next roll that the wingmen could aid
    wing_bonus: int = number(0, 2 * (MAX_WING - 1))  # on this attack action's rolls
    repairs: int = number(0, MAX_REPAIRS)
    jury_rigged: bool = flag()
    switched_pilot: bool = flag()
    detached: bool = flag()
    strained: bool = flag()  # it has exerted itself while disabled


class Stance(Record):
    """What lasts until the ship's next turn begins."""

    dodge: int = number(0, 4)
    defensive: bool = flag()
    surging: bool = flag()
    opened_fire: bool = flag()  # since it last moved, which gives a cloaked ship's square away
    readied: int = named(Readied, optional=True)
    repairs: int = number(0, MAX_REPAIRS)  # attempted in the turn in which it readied
    aid: int = named(Aid)
    aiding: int = slot()
    aiding_against: int = slot()
    chaff: bool = flag()
    chaff_x: int = number(0, MAX_BOARD - 1)
    chaff_y: int = number(0, MAX_BOARD - 1)
    transmitting: bool = flag()
    jamming: int = slot()
    scanned_mines: bool = flag()
    scanned: list[bool] = many(flag(), UNITS)  # by the enemy's number


class Sighting(Record):
    """Where the enemy last saw a cloaked ship. If it never has, the middle of the board."""

    x: int = number(0, MAX_BOARD - 1)
    y: int = number(0, MAX_BOARD - 1)
    round: int = number(0, MAX_ROUNDS)


class Ship(Unit):
    """One ship, or a wing of ultralights, whose commander comes first in `hit_points`."""

    x: int = number(0, MAX_BOARD - 1)
    y: int = number(0, MAX_BOARD - 1)
    space: int = number(1, MAX_SPACE, default=1)
    members: int = number(0, MAX_WING)
    hit_points: list[int] = many(number(-100, MAX_HIT_POINTS), MAX_WING)
    crew: int = number(0, MAX_PEOPLE)
    passengers: int = number(0, MAX_PEOPLE)
    initiative: int = number(LEAST_TOTAL, MAX_TOTAL + 20)
    acted: bool = flag()  # this round, as are the next four
    delayed: bool = flag()
    took_opportunity: bool = flag()
    rammed: list[bool] = many(flag(), UNITS)  # by the enemy's number
    rammed_hazards: list[bool] = many(flag(), MAX_HAZARDS)
    flat_footed: bool = flag()
    on_autopilot: bool = flag()
    leaderless: bool = flag()
    located: bool = flag()  # since it last moved, in spite of any cloak
    last_seen: Sighting = part(Sighting)
    scarred: bool = flag()  # by the critical hit table, so that it no longer matches its design
    begun: int = named(FullRound, optional=True)
    feinted: int = slot()
    holding: int = slot()
    held_hazard: int = hazard_number()  # in place of a ship
    hold: int = named(Hold)
    holders: int = number(0, UNITS)
    speed_lost: int = number(0, MAX_SPEED + 1)
    sails_wrecked: bool = flag()
    decoy: int = number(0, 10)  # the hit points of the drone that flies with it
    chaff: int = number(0, MAX_STORES)
    decoys: int = number(0, MAX_STORES)
    mines: int = number(0, MAX_STORES)
    craft: int = number(0, MAX_STORES)
    conditions: list[int] = many(number(0, MAX_DURATION), Condition)
    working: list[bool] = many(flag(), System)
    damaged: list[bool] = many(flag(), System)
    mounts: list[MountState] = many(part(MountState), MAX_MOUNTS)
    turn: Turn = part(Turn)
    stance: Stance = part(Stance)
    design: ShipDesign = part(ShipDesign)


class Hazard(Record):
    kind: int = named(Obstacle)
    size: int = named(Size)
    x: int = number(0, MAX_BOARD - 1)
    y: int = number(0, MAX_BOARD - 1)
    space: int = number(1, 2, default=1)
    hit_points: int = number(0, 36_000)  # gone at 0
    drift_x: int = number(-MAX_SPEED, MAX_SPEED)  # squares a round
    drift_y: int = number(-MAX_SPEED, MAX_SPEED)


class Mine(Record):
    layer: int = slot()  # NOBODY: there is no mine
    x: int = number(0, MAX_BOARD - 1)
    y: int = number(0, MAX_BOARD - 1)
    space: int = number(1, 1, default=1)
    hit_points: int = number(0, 50)
    armed: bool = flag()
    located: bool = flag()  # in spite of any cloak
    layer_x: int = number(0, MAX_BOARD - 1)  # where its layer was seen to lay it
    layer_y: int = number(0, MAX_BOARD - 1)
    overlooked: list[bool] = many(flag(), UNITS)  # by the enemy's number


class Flight(Record):
    """The move under way."""

    ship: int = slot()
    manner: int = named(Manner)
    squares_left: int = number(0, 4 * MAX_SPEED)
    travelled: int = number(0, 4 * MAX_SPEED)
    diagonals: int = number(0, 4 * MAX_SPEED)
    leg: int = named(Leg, optional=True)
    dx: int = number(-1, 1)
    dy: int = number(-1, 1)
    target: int = slot()
    hazard: int = hazard_number()  # to ram, in place of a target
    stop_at: int = number(0, MAX_BOARD)  # this far from the target
    clear_x: int = number(0, MAX_BOARD - 1)  # the last place where the move could have ended
    clear_y: int = number(0, MAX_BOARD - 1)
    provoked: list[bool] = many(flag(), UNITS)  # by the enemy's number


class Rules(Record):
    critical_table: bool = flag()
    average_damage: bool = flag()
    repairs_a_turn: int = number(1, MAX_REPAIRS, default=1)
    hit_points_per_die: int = number(1, HIT_POINTS_PER_DIE, default=HIT_POINTS_PER_DIE)


class Battle(BattleState):
    rules: Rules = part(Rules)
    goal: int = named(Goal)
    width: int = number(1, MAX_BOARD, default=1)
    height: int = number(1, MAX_BOARD, default=1)
    starting_range: int = number(1, MAX_BOARD, default=1)
    ambusher: int = named(Combatant, optional=True)
    awareness_dc: int = number(0, 40)
    surprise_round: bool = flag()
    attacked: list[bool] = many(flag(), 2)  # by each side, in this round
    pressure: int = number(-BREAKING_OFF, BREAKING_OFF)  # red's rounds of attack, less blue's
    starting_strength: list[int] = many(number(0, 1 << 30), 2)
    damage_taken: list[int] = many(number(0, 1 << 30), 2)  # by each side, repaired or not
    order: list[int] = many(slot(), SLOTS + 1)  # of initiative, up to the first NOBODY
    flight: Flight = part(Flight)
    hazard_count: int = number(0, MAX_HAZARDS)
    mine_count: int = number(0, 2 * MINES_A_SIDE)
    hazards: list[Hazard] = many(part(Hazard), MAX_HAZARDS)
    mines: list[Mine] = many(part(Mine), 2 * MINES_A_SIDE)  # red's, then blue's
    ships: list[Ship] = many(part(Ship), SLOTS)
