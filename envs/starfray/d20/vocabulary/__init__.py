"""The words of the d20 rules, apart from the equipment."""

from typing import Any

from starfray.core.events import Aboard, Events
from starfray.core.labels import called, ordinal
from starfray.core.names import NOBODY, Names, Side
from starfray.d20.vocabulary.equipment import MAX_MOUNTS, Obstacle, System, Weapon


class Condition(Names):
    """The conditions that last for a number of the ship's turns."""

    BLINDED = "blinded"
    DAZED = "dazed"
    ENTANGLED = "entangled"
    SHAKEN = "shaken"
    STUNNED = "stunned"
    WEIGHTLESS = "without gravity"


CONDITIONS = len(Condition)


class Direction(Names):
    """As a side sees the board from its own edge: ahead is toward the enemy's."""

    AHEAD = "ahead"
    AHEAD_RIGHT = "ahead and right"
    RIGHT = "right"
    BACK_RIGHT = "back and right"
    BACK = "back"
    BACK_LEFT = "back and left"
    LEFT = "left"
    AHEAD_LEFT = "ahead and left"


class Manner(Names):
    MOVE = "moves"
    SHIFT = "shifts"
    SURGE = "surges"
    WITHDRAW = "withdraws"


class Leg(Names):
    STEP = "one square"
    RUN = "a straight run"
    CLOSE = "toward a ship"
    OPEN = "away from a ship"
    RAM = "into a ship"


class FullRound(Names):
    SURGE = "a surge"
    WITHDRAW = "a withdrawal"
    JUMP = "a jump to cruising speed"


class Readied(Names):
    ATTACK_ON_ATTACK = "an attack action, for when an enemy attacks"
    ATTACK_ON_MOVE = "an attack action, for when an enemy moves"
    MOVE_ON_ATTACK = "a move action, for when an enemy attacks"
    MOVE_ON_MOVE = "a move action, for when an enemy moves"


class Hold(Names):
    GRAPPLERS = "grapplers"
    TRACTOR_BEAM = "a tractor beam"


class Aid(Names):
    ATTACK = "attack"
    DEFENSE = "Defense"


class Goal(Names):
    FIGHT = "defeat the enemy"
    CONVOY = "red's first ship must reach the far edge"


class Station(Names):
    CAPTAIN = "Captain"
    PILOT = "Pilot"
    GUNNER = "Gunner"


class Decision(Names):
    TURN = "choose an action"
    TARGET = "choose a target"
    COURSE = "fly the next leg"
    OPPORTUNITY = "take an attack of opportunity"
    MEMBER = "choose which craft to attack"
    AREA = "place the autofire"
    SQUARE = "place the mine"
    ALLY = "choose the ally to aid"
    DIVIDE = "divide point-defense damage"
    STRIKE = "choose what the critical hit strikes"
    COMMANDER = "choose the wing's new commander"
    WINGMAN = "choose the wingman to detach"
    CHAFF = "place the chaff"
    SORTIE = "choose how many craft to launch"
    BERTH = "choose where the craft come out"


class Step(Names):
    OPEN = "check awareness and roll for initiative"
    NEXT_TURN = "begin the next ship's turn"
    RESUME = "go on with the turn"
    FLY = "go on with the move"
    RAM = "try to ram"
    JUMP = "jump to cruising speed"
    REACT = "take a readied action"
    COMMIT = "take the action that was interrupted"
    RAM_HAZARD = "try to ram a hazard"


class Roll(Names):
    AWARENESS = "to notice the enemy"
    INITIATIVE = "for initiative"
    TIE = "to break a tie"
    ATTACK = "to hit"
    CONFIRM = "to confirm a critical hit"
    GUESS = "to guess the square"
    MISS_CHANCE = "the miss chance"
    INTERCEPT = "to shoot the missile down"
    FORTIFICATION = "for its fortification"
    CRITICAL = "on the critical hit table"
    CASUALTIES = "for casualties"
    GRAVITY = "for the rounds without gravity"
    DAMAGE = "damage"
    TENFOLD = "damage, to be multiplied by 10"
    PILOT = "a Pilot check"
    GRAPPLE = "an opposed Pilot check"
    REPAIR = "a Repair check"
    MEND = "for the hit points restored"
    COMPUTER_USE = "a Computer Use check"
    BLUFF = "a Bluff check"
    SENSE_MOTIVE = "a Sense Motive check"
    AID = "to aid another"
    OVERLOOK = "to slip past a mine"
    SET_OFF = "to set the mine off"
    DECOY = "for its decoy drone, against the grapple"


def weapon_name(design: Any, index: int) -> str:
    kind = design.mounts[index].weapon
    usually = "weapon" if kind == NOBODY else Weapon.at(kind).text
    return called(design, "weapons", index, usually)


def craft_name(member: int) -> str:
    return f"{ordinal(member - 1)} wingman" if member else "leader"


def _kind_of_weapon(number: int) -> Weapon | None:
    """`number` is a `weapon_number`."""
    return None if number < 0 else Weapon.at(number // MAX_MOUNTS)


WEAPON = {"weapon": Aboard(lambda design, n: weapon_name(design, n % MAX_MOUNTS), _kind_of_weapon)}
SYSTEM, OBSTACLE = {"system": System.at}, {"hazard": Obstacle.at}


class Event(Events):
    UNAWARE = "{ship} is caught unaware."
    SURPRISE = "A surprise round begins."
    TURN = "{ship} takes its turn."
    DELAYS = "{ship} waits for {other} to act."
    READIES = "{ship} readies {action}.", {"action": Readied.at}
    REACTS = "{ship} acts just before {other}."
    BEGINS = "{ship} starts {action}.", {"action": FullRound.at}
    MOVES = "{ship} {manner} to ({x}, {y}).", {"manner": Manner.at}
    JUMPS = "{ship} jumps to cruising speed, and leaves the battle."
    AUTOPILOT_ON = "{ship} engages its autopilot."
    AUTOPILOT_OFF = "{ship} is flown by its pilot again."
    DODGES = "{ship} flies defensively, for +{bonus} to Defense."
    FIRES = "{ship} fires its {weapon} at {other}: range {range}, Defense {defense}.", WEAPON
    FIRES_AT_OBJECT = "{ship} fires its {weapon} at ({x}, {y}).", WEAPON
    FIRES_AT_DECOY = "{ship} fires its {weapon} at the decoy of {other}.", WEAPON
    SPRAYS = "{ship} sprays the area around {other} with its {weapon}.", WEAPON
    POINT_DEFENSE = "{ship} turns its point defense on {other}, against Defense {defense}."
    MISS = "{ship} misses."
    SHOT_DOWN = "{ship} shoots the missile down."
    AVOIDS = "{ship} gets clear."
    CRITICAL = "{ship} scores a critical hit on {other}."
    FORTIFIED = "The fortification of {ship} makes it a normal hit."
    DAMAGED = "{ship} takes {damage} damage past its hardness, and has {left} hit points."
    SUFFERS = "{ship} is {condition}.", {"condition": Condition.at}
    CASUALTIES = "{ship} loses {crew} crew and {passengers} passengers."
    SYSTEM_DAMAGED = "{ship} has damage to its {system}.", SYSTEM
    SYSTEM_DESTROYED = "{ship} loses its {system}.", SYSTEM
    WEAPON_DAMAGED = "{ship} has damage to one {weapon}.", WEAPON
    WEAPON_DESTROYED = "{ship} loses one {weapon}.", WEAPON
    SAILS_WRECKED = "The photon sails of {ship} are wrecked."
    DISABLED = "{ship} is disabled."
    BREAKING_APART = "{ship} is breaking apart, at {left} hit points."
    DESTROYED = "{ship} is destroyed."
    CRAFT_LOST = "{ship} loses a craft, and has {left} in the wing."
    OBJECT_HIT = "The object takes {damage} damage, and has {left} hit points."
    DECOY_LOST = "The decoy of {ship} is destroyed."
    REPAIRS = "{ship} restores {points} hit points, and has {left}."
    JURY_RIGS = "{ship} jury-rigs its {system}.", SYSTEM
    JURY_RIGS_WEAPON = "{ship} jury-rigs one {weapon}.", WEAPON
    FAILS = "{ship} fails."
    RAMS = "{ship} tries to ram {other}, at DC {dc}."
    COLLIDES = "{ship} collides with {other}."
    HAZARD = "{ship} is in the path of the {hazard}, at DC {dc}.", OBSTACLE
    SEIZES = "{ship} takes hold of {other} with {hold}.", {"hold": Hold.at}
    RELEASES = "{ship} no longer holds {other}."
    LAYS_MINE = "{ship} lays a mine at ({x}, {y})."
    MINE_EXPLODES = "The mine at ({x}, {y}) explodes."
    CHAFF = "{ship} fills ({x}, {y}) with chaff."
    DECOY = "{ship} launches a decoy drone."
    LAUNCHES = "{ship} launches {other}: {craft} craft."
    JOINS = "{ship} joins the wing of {other}."
    DETACHES = "{other} leaves the wing of {ship}."
    AIDS = "{ship} gives {other} +2 to {aid}.", {"aid": Aid.at}
    FEINTS = "{ship} catches {other} out with a feint."
    SCANS = "{ship} gets a sensor fix on {other}."
    SCANS_MINES = "{ship} gets a sensor fix on the enemy's mines."
    TRANSMITS = "{ship} sends its sensor fixes to its allies."
    JAMS = "{ship} jams the transmissions of {other}."
    SELF_DESTRUCTS = "{ship} self-destructs."
    FIRES_BLIND = "{ship} fires its {weapon} blind, at where {other} may be.", WEAPON
    FIRES_AT_UNSEEN_MINE = "{ship} fires its {weapon} blind, at where a mine may be.", WEAPON
    LOCATED = "{ship} is located at ({x}, {y}), in spite of its cloak."
    TAKES_COMMAND = (
        "The {craft} takes command of {ship}.",
        {"craft": Aboard(lambda design, member: craft_name(member))},
    )
    BLAMED = "Neither side has a ship left, and that is {side}'s doing.", {"side": Side.at}
    DRIFTS = "The {hazard} drifts to ({x}, {y}).", OBSTACLE
    DRIFTS_AWAY = "The {hazard} drifts out of the battle.", OBSTACLE
    SEIZES_HAZARD = "{ship} takes hold of the {hazard} with {hold}.", OBSTACLE | {"hold": Hold.at}
    RELEASES_HAZARD = "{ship} no longer holds the {hazard}.", OBSTACLE
    RAMS_HAZARD = "{ship} tries to ram the {hazard}, at DC {dc}.", OBSTACLE
    RECOVERS_DECOY = "{ship} takes its decoy drone back aboard."
    CAPTURES_DECOY = "{ship} captures the decoy of {other}."


class Ending(Names):
    ROUND_LIMIT = "the round limit is reached"
    SHOT_DOWN = "a side's last ship is wrecked by gunfire"
    POINT_DEFENSE = "a side's last ship is wrecked by point defense"
    COLLISION = "a side's last ship is wrecked in a collision"
    MINED = "a side's last ship is wrecked by a mine"
    STRAIN = "a side's last ship breaks up under the strain of fighting on"
    CREW_LOST = "a side's last ship loses its crew"
    SELF_DESTRUCT = "a side's last ship is lost to a self-destruct"
    WITHDREW = "a side's last ship leaves the fight"
    CONVOY_THROUGH = "the convoy reaches the far edge"
    CONVOY_LOST = "the convoy is lost"
    BROKE_OFF = "a side has stopped fighting, and forfeits"
    OBJECTIVE_MET = "the winner meets its objective"
    OBJECTIVE_FAILED = "the loser fails in its objective"


class Tactic(Names):
    TACTICIAN = "weighs guns, mines, rams and defense by their odds"
    GUNNER = "comes within one range increment, fires everything and keeps up its repairs"
    SKIRMISHER = "closes, fires and opens the range again"
    RAMMER = "closes, fires and rams whenever it can"
