"""The record of a D6 battle. Places and lengths are in Space units, and headings in degrees."""

from starfray.core.records import Record, flag, labels, many, named, number, part, real, slot
from starfray.core.state import MAX_ROUNDS, MAX_SHIPS, BattleState, Design, Unit
from starfray.d6.vocabulary import (
    Arc,
    Condition,
    Contact,
    Dodge,
    Feature,
    Goal,
    Kind,
    Level,
    Mode,
    Mount,
    Numbers,
    Scale,
    Skill,
    Speed,
    Station,
    WildDie,
)

SLOTS = 2 * MAX_SHIPS
ARCS, MOUNTS, LEVELS = len(Arc), len(Mount), len(Level)
WHOLE_MOUNTS = int(Mount.TURRET) + 1  # the rest are partial turrets
PIPS_A_DIE = 3
MAX_DICE = 15  # in one code
MAX_TOTAL = 500
MAX_SPACE = 20
MAX_MOVE = 4 * MAX_SPACE
MAX_WEAPONS = 8
MAX_GUNS = 1000  # of one weapon
MAX_AMMUNITION = 30_000
MAX_RANGE = 1000
MAX_SENSOR_RANGE = 10_000
MAX_CREW = 1_000_000
MAX_MODIFIER = 30
MAX_DECLARED = 5  # by one person, besides a move and reactions
MAX_IONIZED = 2 * MAX_DICE
MAX_FIELD = 400
MAX_ZONES = 8
MAX_GATES = 8
MAX_RADIUS = 100
MAX_LIGHTNESS = 10
SEATS = Station.GUNNER + MAX_WEAPONS  # each weapon's gunners have one
TRAIL = 6
FATAL_MOVES = 5
MAX_AIM = 7  # rounds, beyond which aiming adds no more
UNLIMITED = -1  # ammunition
SINGLY = -1  # for guns that do not combine their fire


class Code(Record):
    """A die code, such as 3D+2."""

    dice: int = number(0, MAX_DICE)
    pips: int = number(0, PIPS_A_DIE - 1)


class Point(Record):
    """From the middle of the field, to the right and down."""

    x: float = real(-MAX_FIELD / 2, MAX_FIELD / 2)
    y: float = real(-MAX_FIELD / 2, MAX_FIELD / 2)


class Circle(Point):
    """A radius of 0 means that there is none, and ends a list."""

    radius: int = number(0, MAX_RADIUS)


class Zone(Circle):
    terrain: int = named(Level)
    obstacles: bool = flag()  # whether it holds anything to hit
    scale: int = named(Scale)
    lightness: int = number(0, MAX_LIGHTNESS)  # dice off the damage that they do


class Weapon(Record):
    kind: int = named(Kind)
    scale: int = named(Scale)
    own_gunners: bool = flag()
    gunnery: Code = part(Code)
    fire_control: Code = part(Code)
    damage: Code = part(Code)
    mounts: int = number(WHOLE_MOUNTS, MOUNTS, default=WHOLE_MOUNTS)  # no later one has a gun
    minimum: int = number(0, MAX_RANGE)
    short: int = number(0, MAX_RANGE)
    medium: int = number(0, MAX_RANGE)
    long: int = number(0, MAX_RANGE)
    ammunition: int = number(UNLIMITED, MAX_AMMUNITION)
    guns: list[int] = many(number(0, MAX_GUNS), Mount)


class Sensor(Code):
    range: int = number(0, MAX_SENSOR_RANGE)


class ShipDesign(Design):
    scale: int = named(Scale)
    space: int = number(0, MAX_SPACE, default=1)  # a station has 0
    maneuverability: Code = part(Code)
    hull: Code = part(Code)
    shields: Code = part(Code)
    skills: list[Code] = many(part(Code), Skill)
    bridge_crew: int = number(1, Station.GUNNER, default=1)  # seats filled, gunners apart
    short_handed: int = number(0, MAX_MODIFIER)  # added to piloting and shield difficulties
    features: list[bool] = many(flag(), Feature)
    weapon_count: int = number(0, MAX_WEAPONS)
    weapons: list[Weapon] = many(part(Weapon), MAX_WEAPONS)
    sensors: list[Sensor] = many(part(Sensor), Mode)
    names: bytes = labels()  # of `weapons`, of the `crew` by seat, and of the `commander`


class Battery(Record):
    """What is left of one weapon."""

    ammunition: int = number(UNLIMITED, MAX_AMMUNITION)
    guns: list[int] = many(number(0, MAX_GUNS), Mount)


class Aim(Record):
    target: int = slot()
    rounds: int = number(0, MAX_AIM)
    held: bool = flag()  # through the present round


class ThisRound(Record):
    """All that a ship forgets when the round ends."""

    actions: list[int] = many(number(0, MAX_DECLARED + 3), SEATS)  # declared or added
    unused: list[int] = many(number(0, MAX_DECLARED), SEATS)  # of those, the move apart
    called_on: bool = flag()  # by an ally, to act in its place
    speed_chosen: bool = flag()
    all_out: bool = flag()  # which binds the pilot even if the ship is then slowed
    move_counted: bool = flag()  # among the pilot's actions
    acted_first: bool = flag()  # the pilot has taken an action with the move still to come
    moved: bool = flag()
    slip: int = number(0, 4)  # dice off the pilot's rolls
    dodge: int = named(Dodge)
    dodge_total: int = number(0, MAX_TOTAL)
    dodge_scale: int = number(0, 36)  # 0 until a larger weapon calls for the roll
    shields_tried: bool = flag()
    cover: list[int] = many(number(0, PIPS_A_DIE * (MAX_DICE + 1)), Arc)  # in pips
    particle_shields_down: bool = flag()
    sensors_used: bool = flag()
    jump_tried: bool = flag()
    attacked: bool = flag()


class Ship(Unit):
    heading: int = number(0, 359)  # clockwise from the right
    speed: int = named(Speed)
    covered: int = number(0, MAX_MOVE)  # by its latest move
    x: float = real(-MAX_FIELD / 2, MAX_FIELD / 2)
    y: float = real(-MAX_FIELD / 2, MAX_FIELD / 2)
    this_round: ThisRound = part(ThisRound)
    slipped: bool = flag()  # which costs a die next round too
    dodged_fully: bool = flag()  # last round
    # Rounds still to run, this one included.
    spinning: int = number(0, 2)
    frozen: int = number(0, 3)
    resting: int = number(0, 2 * MAX_ROUNDS + 1)
    overload: int = number(0, 7)
    breaking_up: int = number(0, 7)
    ionized: int = number(0, MAX_IONIZED)  # results from this round
    ionized_before: int = number(0, MAX_IONIZED)  # and from the last
    doomed_by_crash: bool = flag()  # a collision began its overload or break-up
    condition: int = named(Condition)
    maneuverability_lost: int = number(0, MAX_DICE + 1)
    shields_lost: int = number(0, MAX_DICE + 1)
    moves_lost: int = number(0, FATAL_MOVES)
    drives_out: bool = flag()
    hyperdrive_hits: list[bool] = many(flag(), Condition)
    held_by: int = slot()
    held_with: int = number(0, MAX_WEAPONS - 1)
    contact: int = named(Contact)  # what the enemy's sensors have made of it
    emitting: bool = flag()  # it has used active sensors this round or the last
    has_fired: bool = flag()
    plotting: int = number(0, MAX_ROUNDS + 1)  # rounds begun since it started, plus 1
    gates_passed: int = number(0, MAX_GATES)
    rounds_all_out: int = number(0, MAX_ROUNDS)  # without a break
    rounds_fast: int = number(0, MAX_ROUNDS)  # the same, at high speed or more
    aims: list[Aim] = many(part(Aim), SEATS)
    trail_length: int = number(0, TRAIL)
    trail: list[Point] = many(part(Point), TRAIL)  # where its moves began, the latest first
    batteries: list[Battery] = many(part(Battery), MAX_WEAPONS)
    design: ShipDesign = part(ShipDesign)


class Move(Record):
    """The move that is being planned: a turn, a straight run and a last turn."""

    turn: int = number(-180, 180)  # clockwise
    length: int = number(0, MAX_MOVE)
    final_turn: int = number(-180, 180)


class Attack(Record):
    """The shot or ram that is waiting for its target's reactions."""

    ship: int = slot()
    target: int = slot()
    weapon: int = number(-1, MAX_WEAPONS - 1, default=-1)  # -1 is a ram
    guns: int = number(0, MAX_GUNS)
    aim: int = number(0, 3)  # in dice
    combined: int = number(SINGLY, MAX_DICE, default=SINGLY)  # the pips of bonus meant for hitting


class Rules(Record):
    wild_die: int = named(WildDie)
    difficulty_numbers: int = named(Numbers)
    sensors: bool = flag()
    strain_rounds: int = number(1, MAX_ROUNDS, default=120)


class Battle(BattleState):
    rules: Rules = part(Rules)
    goal: int = named(Goal)
    ceasefire: bool = flag()
    ambush: bool = flag()
    terrain: int = named(Level)  # outside the zones
    difficulty: list[int] = many(number(0, 40), Level)  # 0 until it is picked
    width: int = number(20, MAX_FIELD, default=20)
    height: int = number(20, MAX_FIELD, default=20)
    separation: int = number(0, MAX_FIELD)
    starting_speed: int = named(Speed)
    asteroid_fields: int = number(0, MAX_ZONES)  # to be drawn at the start
    drawn_gates: int = number(0, MAX_GATES)
    route: int = number(-MAX_MODIFIER, MAX_MODIFIER)
    pass_number: int = number(0, MAX_DECLARED + 3)
    order: list[int] = many(slot(), SLOTS)
    last_crash: int = slot()  # the ship that caused the latest collision to doom one
    move: Move = part(Move)
    attack: Attack = part(Attack)
    unfired: list[int] = many(number(0, MAX_GUNS), Mount)  # in the gunners' present action
    zones: list[Zone] = many(part(Zone), MAX_ZONES)
    gates: list[Circle] = many(part(Circle), MAX_GATES)
    gravity_well: Circle = part(Circle)  # no ship can jump within its radius
    ships: list[Ship] = many(part(Ship), SLOTS)
