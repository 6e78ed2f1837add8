"""The words of the D6 rules."""

from typing import Any

from starfray.core.events import Aboard, Events
from starfray.core.labels import called, told_apart
from starfray.core.names import Names


class Level(Names):
    VERY_EASY = "Very Easy"
    EASY = "Easy"
    MODERATE = "Moderate"
    DIFFICULT = "Difficult"
    VERY_DIFFICULT = "Very Difficult"
    HEROIC = "Heroic"


class Speed(Names):
    STOPPED = "a stop"
    CAUTIOUS = "cautious speed"
    CRUISING = "cruising speed"
    HIGH = "high speed"
    ALL_OUT = "all-out speed"


class Turn(Names):
    LEFT_20 = "20 degrees left"
    RIGHT_20 = "20 degrees right"
    LEFT_45 = "45 degrees left"
    RIGHT_45 = "45 degrees right"
    LEFT_90 = "90 degrees left"
    RIGHT_90 = "90 degrees right"
    LEFT_135 = "135 degrees left"
    RIGHT_135 = "135 degrees right"
    ABOUT = "right round"


class Arc(Names):
    """In clockwise order."""

    FRONT = "front"
    RIGHT = "right"
    BACK = "back"
    LEFT = "left"


class Mount(Names):
    """Where a gun sits: on an arc, which keeps its number, in a turret, or in a partial turret."""

    FRONT = "front"
    RIGHT = "right"
    BACK = "back"
    LEFT = "left"
    TURRET = "turret"
    FRONT_RIGHT = "front/right"
    FRONT_LEFT = "front/left"
    BACK_RIGHT = "back/right"
    BACK_LEFT = "back/left"
    FRONT_BACK = "front/back"
    LEFT_RIGHT = "left/right"
    FRONT_LEFT_RIGHT = "front/left/right"
    BACK_LEFT_RIGHT = "back/left/right"
    FRONT_BACK_RIGHT = "front/back/right"
    FRONT_BACK_LEFT = "front/back/left"

    @property
    def arcs(self) -> frozenset[Arc]:
        return frozenset(Arc if self == Mount.TURRET else map(Arc.named, self.text.split("/")))


class Cover(Names):
    """The arcs that share the shields, besides the one under attack. Each bit is one more arc."""

    THREAT = "the arc under attack"
    CLOCKWISE = "the arc under attack and the next clockwise"
    OPPOSITE = "the arc under attack and its opposite"
    BUT_ANTICLOCKWISE = "every arc but the one anticlockwise of the attack"
    ANTICLOCKWISE = "the arc under attack and the next anticlockwise"
    BUT_OPPOSITE = "every arc but the one opposite the attack"
    BUT_CLOCKWISE = "every arc but the one clockwise of the attack"
    ALL = "all four arcs"


class Scale(Names):
    STARFIGHTER = "starfighter"
    CAPITAL = "capital"


class Kind(Names):
    LASER = "laser"
    ION = "ion cannon"
    MISSILE = "missile"
    TRACTOR = "tractor beam"


class Skill(Names):
    PILOTING = "piloting"
    SHIELDS = "shields"
    SENSORS = "sensors"
    ASTROGATION = "astrogation"
    PERCEPTION = "Perception"
    COMMAND = "command"  # with no dice, Perception serves


class Feature(Names):
    HYPERDRIVE = "hyperdrive"
    NAV_COMPUTER = "nav computer or astromech"
    SENSOR_MASK = "sensor mask"
    DECOYS = "sensor decoys"
    JAMMER = "sensor jammer"


class Mode(Names):
    PASSIVE = "passive"
    SCAN = "scan"
    SEARCH = "search"
    FOCUS = "focus"


class Contact(Names):
    UNDETECTED = "undetected"
    DETECTED = "detected"
    IDENTIFIED = "identified"


class Dodge(Names):
    NONE = "no dodge"
    NORMAL = "dodge"
    FULL = "full dodge"


class Condition(Names):
    UNDAMAGED = "undamaged"
    LIGHT = "lightly damaged"
    HEAVY = "heavily damaged"
    SEVERE = "severely damaged"
    DESTROYED = "destroyed"


class Crash(Names):
    T_BONE = "side-on"
    HEAD_ON = "head-on"
    GLANCING = "with a glancing blow"


class Goal(Names):
    FIGHT = "defeat the enemy"
    ESCAPE = "red must reach the jump point and jump"
    RACE = "be first through the gates"


class WildDie(Names):
    DROP = "a 1 takes away itself and the highest other die"
    COUNT = "a 1 counts as rolled"
    OFF = "no Wild Die"


class Numbers(Names):
    DRAWN = "drawn from each band at the start of a battle"
    MIDDLE = "the middle of each band"
    TOP = "the top of each band"


class Station(Names):
    """The first five are also the seats, in the order in which they act."""

    PILOT = "Pilot"
    SHIELDS = "Shields"
    SENSORS = "Sensors"
    NAVIGATOR = "Navigator"
    GUNNER = "Gunner"
    CAPTAIN = "Captain"


class Decision(Names):
    INITIATIVE = "act first or second"
    SPEED = "choose a speed"
    DECLARE = "declare actions"
    ACT = "choose an action"
    LENGTH = "choose how far to fly"
    FINAL_TURN = "choose a last turn"
    GUNS = "choose how many guns fire"
    DODGE = "dodge or not"
    SHIELDS = "set shields or not"
    PAY = "pay for the reaction"
    STRUGGLE = "submit or resist"
    SHARE = "place a pip of shields"
    COMBINE = "combine fire or not"


class Step(Names):
    ROUND = "begin a round"
    NEXT = "find who acts next"
    FLY = "roll the move"
    SHOOT = "roll the shots"
    DODGE = "roll the dodge"
    SHIELDS = "roll to set the shields"
    DIVIDED = "roll to set the shields as they were divided"


class Roll(Names):
    INITIATIVE = "Perception for initiative"
    PILOTING = "piloting"
    SPIN = "for the way that the spin leaves it facing"
    DODGE = "to dodge"
    DODGE_SCALE = "its scale's bonus to the dodge"
    SHIELDS = "to set shields"
    GUNNERY = "gunnery"
    DAMAGE = "damage"
    COLLISION = "the collision damage that it takes"
    HULL = "hull"
    BEAM = "the tractor beam's strength"
    DAMAGE_TABLE = "on the damage table"
    ROUNDS_LEFT = "for the rounds that it has left"
    WEAPONS = "for the fate of its weapons"
    SENSORS = "sensors"
    ASTROGATION = "astrogation"
    MISHAP = "on the mishap table"
    COMMAND = "command"


class Mishap(Names):
    DRIVE_DAMAGED = "drops out early, with a damaged hyperdrive"
    RADIATION = "finds that the trip's length has changed"
    CUT_OUT = "drops out early, and must plot again"
    OFF_COURSE = "arrives in the wrong system"
    DELAYED = "arrives days late"
    SYSTEM_DAMAGED = "arrives with a system damaged"
    COLLISION = "hits something, and must be abandoned"


# An event has room for three numbers, so one of them may hold two things.
KINDS, STATIONS = len(Kind), len(Station)


def weapon_name(design: Any, weapon: int) -> str:
    return called(design, "weapons", weapon, f"weapon {weapon}")


def _own_weapon(design: Any, weapon: int) -> str:
    guns = design.weapons[: max(design.weapon_count, weapon + 1)]
    usually = told_apart([Kind.at(gun.kind).text for gun in guns], weapon)
    return called(design, "weapons", weapon, f"its {usually}")


def _weapon_fired(design: Any, number: int) -> str:
    weapon, kind = divmod(number, KINDS)
    return called(design, "weapons", weapon, Kind.at(kind).text)


def _person(design: Any, number: int) -> str:
    """The number holds a station and, if the person may be named, 1 more than the seat."""
    seat, station = divmod(number, STATIONS)
    return called(design, "crew", seat - 1, Station.at(station).text)


def _commander(design: Any, named: int) -> str:
    return called(design, "commander", named - 1, "A gun captain")


PERSON = Aboard(_person, lambda number: Station.at(number % STATIONS))


class Event(Events):
    FIRST = "The side of {ship} acts first."
    DECLARES = "{ship}, {station}: actions this round, {actions}.", {"station": PERSON}
    STOPS = "{ship} comes to a stop."
    ATTEMPTS = (
        "{ship} takes {terrain} space at {speed}, against difficulty {difficulty}.",
        {"terrain": Level.at, "speed": Speed.at},
    )
    FLIES = (
        "{ship} covers a distance of {units} at {speed}, and heads {heading} degrees.",
        {"speed": Speed.at},
    )
    SLIGHT_SLIP = "{ship} falls short by {margin}, and slips a little."
    SLIP = "{ship} falls short by {margin}, and slips badly."
    SPIN = "{ship} falls short by {margin}, and spins out of control."
    CRASH = "{ship} falls short by {margin}, and cannot avoid a collision."
    HITS_OBSTACLE = "{ship} hits an obstacle."
    COLLIDES = "{ship} hits {other} {angle}.", {"angle": Crash.at}
    RAMS = "{ship} sets a course to ram {other}."
    RAM_MISSES = "{ship} needed {difficulty} to ram {other}, and flies past."
    HULL_HOLDS = "{ship} bears the long run, against difficulty {difficulty}."
    STRAINED = "{ship} is strained, and must rest for {rounds} rounds."
    BREAKS_DOWN = "{ship} has a mechanical failure."
    GATE = "{ship} passes gate {gate}."
    DODGES = "{ship} makes a {dodge} of {total}.", {"dodge": Dodge.at}
    SHIELDS_SET = "{ship} has its shields up; arcs covered: {arcs}."
    SHIELDS_FAIL = "{ship} needed {difficulty} to set its shields, and has no cover."
    FIRES = (
        "{ship} fires its {kind} at {other}, at range {range} and difficulty {difficulty}.",
        {"kind": Aboard(_weapon_fired, lambda number: Kind.at(number % KINDS))},
    )
    MISS = "The shot misses {other}."
    UNHARMED = "{ship} is unharmed."
    DAMAGED = (
        "{ship} takes a hit by a margin of {margin}, and is {condition}.",
        {"condition": Condition.at},
    )
    SHIELDS_LOST = "{ship} loses {dice}D of shields."
    MANEUVER_LOST = "{ship} loses {dice}D of maneuverability."
    MOVES_LOST = "{ship} loses speed; Moves lost so far: {moves}."
    IONIZED = "{ship} has its controls ionized, and is at -{dice}D."
    FROZEN = "{ship} has its controls frozen."
    GUNS_OUT = (
        "{ship} has {weapon} put out of action; {mount} guns lost: {guns}.",
        {"weapon": Aboard(_own_weapon), "mount": Mount.at},
    )
    GUNS_DESTROYED = (
        "{ship} has {weapon} destroyed; {mount} guns lost: {guns}.",
        {"weapon": Aboard(_own_weapon), "mount": Mount.at},
    )
    ALL_GUNS_OUT = "{ship} has every weapon put out of action."
    ALL_GUNS_DESTROYED = "{ship} has every weapon destroyed."
    HYPERDRIVE_HIT = "The hyperdrive of {ship} is {condition}.", {"condition": Condition.at}
    ADRIFT = "{ship} has its drives wrecked."
    OVERLOAD = "The generator of {ship} overloads; rounds until it explodes: {rounds}."
    BREAKING_UP = "{ship} is breaking up; rounds left: {rounds}."
    SHUTS_DOWN = "{ship} shuts its generator down."
    DISABLED = "{ship} is out of the fight."
    DESTROYED = "{ship} is lost."
    SEIZES = "{ship} has {other} in a tractor beam."
    FREE = "{ship} is free of the tractor beam."
    DRAWN_IN = "{ship} is drawn a distance of {units} toward {other}."
    CAPTURED = "{ship} takes {other} aboard."
    SENSES = "{ship} has {contact} {other}.", {"contact": Contact.at}
    PLOTS = "{ship} starts to plot a jump."
    TRIES_JUMP = "{ship} tries the jump to hyperspace, against difficulty {difficulty}."
    NO_JUMP = "{ship} fails to jump."
    MISHAP = "{ship} jumps badly: it {mishap}.", {"mishap": Mishap.at}
    JUMPS = "{ship} gets away into hyperspace."
    AT_EDGE = "{ship} runs out of room at the edge of the field, and stops."
    FOUND = "{ship} has been {contact}.", {"contact": Contact.at}
    BLAMED = "Neither side has a ship left, and {ship} caused the collision."
    HOLDS_FIELD = "The sides are level on points, and {ship} is nearest the middle of the field."
    TAKES_AIM = "{ship}, {station}: aiming at {other}, for +{dice}D.", {"station": PERSON}
    COMBINES = (
        "{leader} of {ship} combines {guns} guns; pips of bonus: {pips}.",
        {"leader": Aboard(_commander)},
    )
    KEPT_HIDDEN = "{ship} was never found, and counts for nothing on points."


class Ending(Names):
    ROUND_LIMIT = "the round limit is reached"
    DESTROYED = "a side's last ship is shot down"
    CRASHED = "a side's last ship is lost in a collision"
    BROKE_UP = "a side's last ship explodes or breaks up"
    DISABLED = "a side's last ship is left helpless"
    CAPTURED = "a side's last ship is captured"
    WITHDREW = "a side's last ship jumps out of the fight"
    ESCAPED = "red jumps to hyperspace"
    FINISHED = "a ship passes the last gate"
    OBJECTIVE_MET = "the winner meets its objective"
    OBJECTIVE_FAILED = "the loser fails in its objective"


class Tactic(Names):
    VETERAN = "weighs every move, shot and dodge by its odds, and eases into range to fire first"
    BRAWLER = "closes in fast, fires all that it can, seldom dodges, and rams lighter ships"
    SNIPER = "keeps to long range, takes few and careful shots, and flies safely"
    FLANKER = "takes risks to get out of the enemy's sights and onto its tail"
