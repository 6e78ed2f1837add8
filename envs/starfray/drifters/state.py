"""The record of a Void Drifters battle."""

from typing import Any

from starfray.core.names import NOBODY, Side
from starfray.core.packing import Packed, flags
from starfray.core.records import Record, flag, many, named, number, part, slot, unsaved
from starfray.core.state import MAX_ROUNDS, BattleState, Unit
from starfray.drifters import designs as limits
from starfray.drifters import vocabulary as words
from starfray.drifters.actions import MAX_LINE, Order
from starfray.drifters.designs import (
    MAX_BAYS,
    MAX_CREW,
    MAX_LINKED,
    MAX_MOUNTS,
    MAX_SALVO,
    SLOTS,
    ShipDesign,
)
from starfray.drifters.vocabulary import GRID, Band, Facing, Post, System, WeaponType, Zone
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import Spend

MAX_PLACE = 30_000
MAX_HEAT = 99
MAX_STRAIN = 10
MAX_COUNT = 99  # of dice, symbols, tallies and Critical Hits
MAX_FLIGHTS = 3  # salvos that one ship can have tracking at once
MAX_STRAGGLERS = 8  # in the whole battle
MAX_ORDERS = 3 * MAX_CREW + MAX_BAYS + 2  # in one turn: the last two are Quick Actions
MAX_TURNS = 64  # Initiative slots
ORBIT = 3  # the altitude of a ship that has not begun an approach
NEVER = -2  # in place of the round in which something last happened

EASY, AVERAGE, HARD, SEVERE, HARDEST = range(1, 6)


def a_round() -> Any:
    return number(NEVER, MAX_ROUNDS + 2, default=NEVER)


def one_of(count: int) -> Any:
    """A place in one of a ship's lists, or NOBODY."""
    return number(NOBODY, count - 1, default=NOBODY)


def count() -> Any:
    return number(0, MAX_COUNT)


class Pool(Record):
    mastery: int = count()
    ability: int = count()
    boon: int = count()
    peril: int = count()
    trial: int = count()
    bane: int = count()


class Modifiers(Record):
    """What is still to be done to the pool that is being built."""

    skill: int = named(words.Skill)
    steps: int = number(-MAX_COUNT, MAX_COUNT)  # harder
    upgrades: int = count()
    aid: int = count()  # Boon Dice that the Boon Limit applies to
    relief: int = count()  # Bane Dice to remove
    opposed: bool = flag()
    at_station: bool = flag()
    person: int = one_of(MAX_CREW)
    assisted: bool = flag()  # the crew has asked the AI for it


class Result(Record):
    successes: int = number(-MAX_COUNT, MAX_COUNT)
    boons: int = count()
    banes: int = count()
    breakthroughs: int = count()
    calamities: int = count()


class Check(Record):
    """The check whose symbols are being spent."""

    roll: int = named(Roll, optional=True)
    ship: int = slot()
    target: int = slot()
    result: Result = part(Result)
    extra_hits: int = count()
    bought: Packed = flags(Spend)


class Pose(Record):
    place: int = number(-MAX_PLACE, MAX_PLACE)
    elevation: int = number(-1, 1)
    bearings: list[int] = many(named(Facing), SLOTS)  # the facing in which each other ship lies


class Exertion(Record):
    """What one person has done, and been given, in this round."""

    acted: bool = flag()
    maneuvers: int = number(0, 2)
    doubled: bool = flag()  # has acted at a second station
    fired: bool = flag()
    help: int = count()  # Boon Dice for the next check


class Person(Record):
    post: int = named(Post, optional=True)
    aboard: int = slot()  # NOBODY for one who is gone for good
    zone: int = named(Zone)
    wounds: int = number(0, limits.MAX_WOUND_POINTS)
    strain: int = number(0, MAX_STRAIN)
    has_slot: bool = flag()  # in the Initiative order
    waiting: bool = flag()  # for a turn in this round
    in_cover: bool = flag()
    disoriented: bool = flag()
    exposed: bool = flag()  # to vacuum
    treated: bool = flag()
    has_gunned: bool = flag()
    has_overcharged: bool = flag()
    this_round: Exertion = part(Exertion)


class Mount(Record):
    ammo: int = number(0, limits.MAX_AMMO)
    reloading: int = number(0, limits.MAX_FIGURE)
    jammed: bool = flag()
    fired: bool = flag()  # this round
    reacted: bool = flag()  # this round
    locked_on: int = slot()
    lock_range: int = named(Band)


class Flight(Record):
    """Ordnance that missed and is still tracking."""

    missiles: int = number(0, MAX_SALVO)
    mount: int = number(0, MAX_MOUNTS - 1)
    target: int = slot()
    lost_lock: bool = flag()
    due: int = a_round()
    pool: Pool = part(Pool)  # of its first missile


class Straggler(Record):
    """A later missile of a flight, whose pool is not that of the one before it."""

    ship: int = slot()
    flight: int = number(0, MAX_FLIGHTS - 1)
    missile: int = number(0, MAX_SALVO - 1)
    pool: Pool = part(Pool)


class ThisRound(Record):
    """What lapses when the round ends."""

    evaded: bool = flag()
    maneuvered: bool = flag()
    target_lock: int = slot()
    set_up_on: int = slot()
    coordinated_by: int = slot()  # the enemy that last Coordinated Fire on this ship
    openings: int = count()  # the Boon Dice from it that no attack has taken
    first_attacker: int = slot()  # of the smaller ships, for Massed Fire
    donor: int = named(words.Donor, optional=True)
    boosted_mount: int = one_of(MAX_MOUNTS)
    cooled_mount: int = one_of(MAX_MOUNTS)
    unloaded_mount: int = one_of(MAX_MOUNTS)
    boosted_sensors: bool = flag()
    overloaded: bool = flag()
    cascade_held: bool = flag()
    suite_used: bool = flag()
    chaff_used: bool = flag()
    scanning: bool = flag()
    leaving: bool = flag()
    head_start: bool = flag()
    heading_hidden: bool = flag()
    channels_used: int = number(0, limits.MAX_RATING)
    reserve_used: bool = flag()
    gun_load: int = count()


class Stance(Record):
    """What lasts until the ship's next turn begins."""

    evasion: int = number(0, 2)
    overburn: int = number(0, 2)
    hidden_turn: int = number(0, 3)  # quarter turns to starboard, unseen until the round ends
    denied_ship: int = slot()
    denied_facing: int = named(Facing)
    boosted_screens: bool = flag()
    boosted_point_defense: bool = flag()
    boosted_defense: int = one_of(GRID + 1)  # that weapon, as a system, or GRID for the suite
    braced: bool = flag()
    silent: bool = flag()
    jamming: bool = flag()
    ecm_off: bool = flag()
    screens_off: list[bool] = many(flag(), WeaponType)


class Chase(Record):
    against: int = slot()
    running: bool = flag()
    tally: int = count()
    starting_range: int = named(Band)
    boon: bool = flag()  # on its next chase check
    bane: bool = flag()


class Ship(Unit):
    hull_damage: int = number(0, limits.MAX_HULL_POINTS)
    system_damage: int = number(0, limits.MAX_SYSTEM_POINTS)  # with the grid's, which is unmarked
    heat: int = number(0, MAX_HEAT)
    has_slot: bool = flag()
    waiting: bool = flag()  # for a turn in this round
    stowed: bool = flag()
    hidden: bool = flag()
    scanned: bool = flag()
    fate: int = named(words.Ending, optional=True)  # once it is out of play
    written_off: bool = flag()  # against its side's Battle Strength
    drifting: bool = flag()
    running_cold: bool = flag()
    heading: int = number(-1, 1)  # of its last move
    altitude: int = number(0, ORBIT, default=ORBIT)
    pose: Pose = part(Pose)
    chase: Chase = part(Chase)
    this_round: ThisRound = part(ThisRound)
    stance: Stance = part(Stance)
    held_by: int = slot()  # in a tractor
    docked_with: int = slot()
    fitted_collar: bool = flag()
    sent_party: bool = flag()  # any of its people have gone aboard another ship
    entangled: bool = flag()
    under_fire: bool = flag()  # hit since its last turn
    lurching: bool = flag()
    aim_spoiled: bool = flag()
    relayed: bool = flag()
    ghost: bool = flag()
    located: int = slot()  # a jammer
    course_plotted: bool = flag()
    course_lost: bool = flag()
    weapons_boosted: bool = flag()
    override_used: bool = flag()
    ai_reserved_for: int = named(words.Package, optional=True)
    chaff: int = number(0, limits.MAX_CHAFF)
    overburns: int = number(0, 3)  # in a row
    critical_count: int = count()
    cascade_at: int = named(System)
    weightless: int = named(Zone, optional=True)
    last_overburn: int = a_round()
    last_evasion: int = a_round()
    last_move: int = a_round()
    last_vent: int = a_round()
    last_comms_jam: int = a_round()
    last_softened: int = a_round()  # by a Boarding Support weapon
    held_since: int = a_round()
    ready_in: int = a_round()  # of a craft, to launch
    fouled_in: list[int] = many(a_round(), MAX_BAYS)
    jammed_by: list[int] = many(slot(), words.Function)
    forbidden: Packed = flags(words.Move)
    hazards: list[int] = many(named(words.Spread), words.Hazard)
    doors: list[int] = many(named(words.Door), Zone)
    marks: list[int] = many(number(0, limits.MAX_SYSTEM_POINTS), System)
    rerouted: Packed = flags(System)
    criticals: list[int] = many(count(), words.Critical)
    mounts: list[Mount] = many(part(Mount), MAX_MOUNTS)
    flights: list[Flight] = many(part(Flight), MAX_FLIGHTS)
    crew: list[Person] = many(part(Person), MAX_CREW)
    design: ShipDesign = part(ShipDesign)


class Declared(Record):
    """One order of a turn."""

    order: int = named(Order)
    person: int = one_of(MAX_CREW)
    post: int = named(Post, optional=True)
    target: int = slot()
    choice: int = one_of(GRID + 1)  # its number of bands, or any detail but a system
    system: int = one_of(GRID + 1)
    donor: int = named(words.Donor, optional=True)
    linked: int = number(0, MAX_LINKED)
    auto_fire: bool = flag()
    overcharge: bool = flag()
    held_back: int = number(0, MAX_SALVO - 1)  # missiles of a Salvo
    takes_lock: bool = flag()


class Turn(Record):
    """The turn that is being declared or resolved."""

    ship: int = slot()
    personal: bool = flag()  # of one person, away from the stations
    resolving: bool = flag()
    person: int = one_of(MAX_CREW)  # who is declaring
    post: int = named(Post, optional=True)
    spoken: bool = flag()  # this post has declared something already
    auto_fire: bool = flag()
    overcharge: bool = flag()
    held_back: int = number(0, MAX_SALVO - 1)
    guns_held: int = number(0, MAX_LINKED)  # steps of Linked
    relieved: bool = flag()  # the side has named who stands in at this post
    override: bool = flag()
    overridden: int = one_of(MAX_CREW)  # whose check it is for
    assisted: list[bool] = many(flag(), Post)  # by the AI
    bands_closed: int = number(-MAX_COUNT, MAX_COUNT)
    # Where the declared orders will leave the ship if their checks pass.
    pose: Pose = part(Pose)
    pilot: int = one_of(MAX_CREW)
    moved_against: int = slot()
    slack: int = count()  # bands that the dice could add either way
    may_turn: bool = flag()
    overloading: bool = flag()
    can_fire: bool = flag()
    on_alert: bool = flag()  # there is a reason to leave a station
    idle_hand: bool = flag()  # someone aboard has no post
    casualty: bool = flag()
    stoppage: bool = flag()  # a weapon is jammed or reloading
    holders: list[int] = many(one_of(MAX_CREW), Post)
    heat: int = count()
    gun_load: int = count()
    unloaded_mount: int = one_of(MAX_MOUNTS)
    bears: list[bool] = many(flag(), MAX_MOUNTS)
    claimed: list[bool] = many(flag(), MAX_MOUNTS)
    bays_used: list[bool] = many(flag(), MAX_BAYS)
    order_count: int = number(0, MAX_ORDERS)


class Hit(Record):
    damage: int = count()
    repeats: int = count()  # extra hits
    repeat_damage: int = count()
    pierce: int = count()
    glancing: bool = flag()
    critical: bool = flag()
    precise: bool = flag()
    blast: bool = flag()
    scorch: bool = flag()
    forced_drift: bool = flag()


class Volley(Record):
    """One weapon's attacks, from the first roll to the last hit."""

    ship: int = slot()
    target: int = slot()
    mount: int = number(0, MAX_MOUNTS - 1)
    person: int = one_of(MAX_CREW)
    post: int = named(Post, optional=True)
    aimed_at: int = named(System, optional=True)
    pinpoint: int = named(System, optional=True)  # for Precision and Disable
    linked: int = number(0, MAX_LINKED)
    auto_fire: bool = flag()
    bonus: int = number(-1, 2)  # damage, for the next attack
    overcharged: bool = flag()
    cooled: bool = flag()
    in_flight: bool = flag()
    flight: int = number(0, MAX_FLIGHTS - 1)
    shots: int = number(0, MAX_SALVO)
    rolled: int = number(0, MAX_SALVO)
    hit_count: int = number(0, MAX_SALVO)
    past_chaff: bool = flag()  # one hit has been through it
    chaffed: int = number(0, MAX_SALVO - 1)  # that hit
    past_point_defense: bool = flag()
    pool: Pool = part(Pool)
    hits: list[Hit] = many(part(Hit), MAX_SALVO)


class Slot(Record):
    side: int = named(Side)
    successes: int = number(-1, MAX_COUNT)  # -1 for a ship that nobody directs


class LineShip(Record):
    """A ship, or four small craft, with its best unguided gun."""

    scale: int = number(0, limits.MAX_SCALE)  # 0 once it is knocked out
    type: int = named(WeaponType)
    damage: int = number(0, limits.MAX_DAMAGE)
    pierce: int = number(0, limits.MAX_FIGURE)
    armor_bypass: bool = flag()
    no_crit: bool = flag()  # a dash for Crit


class Line(Record):
    """The ships of a large battle that do not act for themselves."""

    starting_strength: int = count()
    strength: int = count()
    unassigned: int = count()  # Strength lost that has yet to knock a ship out
    objective_met: bool = flag()
    ships: list[LineShip] = many(part(LineShip), MAX_LINE)


class DieFaces(Record):
    faces: list[int] = many(named(words.Face), 12)


class Rules(Record):
    spends: int = named(words.Spending)
    elevation: bool = flag()


class Terms(Record):
    """What the scenario lays down."""

    goal: int = named(words.Goal)
    starting_range: int = named(Band)
    chase_length: int = number(1, MAX_COUNT, default=5)
    seam: bool = flag()
    starts_in_chase: bool = flag()
    crippled: bool = flag()
    arrival: int = named(words.Arrival)
    surprised: int = named(Side, optional=True)
    hidden: int = named(Side, optional=True)
    facings: list[int] = many(named(Facing), 2)  # that red and blue show each other


class Battle(BattleState):
    rules: Rules = part(Rules)
    terms: Terms = part(Terms)
    wins_ties: int = named(Side, optional=True)  # in Initiative
    boarding_begun: bool = flag()
    pressed: list[bool] = many(flag(), 2)  # by side: it has not hung back in this round
    hung_back: list[int] = many(number(0, MAX_ROUNDS), 2)  # rounds, by side
    slot_count: int = number(0, MAX_TURNS)
    next_slot: int = number(0, MAX_TURNS)
    pool: Pool = unsaved(part(Pool))
    modifiers: Modifiers = unsaved(part(Modifiers))
    result: Result = unsaved(part(Result))
    die_faces: list[DieFaces] = many(part(DieFaces), words.Die)
    turn: Turn = part(Turn)
    order: Declared = part(Declared)  # the one being declared or carried out
    orders: list[Declared] = many(part(Declared), MAX_ORDERS)  # the turn's, the next one last
    check: Check = part(Check)
    volley: Volley = part(Volley)
    slots: list[Slot] = many(part(Slot), MAX_TURNS)
    stragglers: list[Straggler] = many(part(Straggler), MAX_STRAGGLERS)
    lines: list[Line] = many(part(Line), 2)
    ships: list[Ship] = many(part(Ship), SLOTS)
