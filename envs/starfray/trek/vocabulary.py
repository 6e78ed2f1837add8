"""The words of the Trek rules."""

from typing import Any

from starfray.core.events import Aboard, Events
from starfray.core.labels import called
from starfray.core.names import Names


class Ability(Names):
    CREW = "Crew"
    DATA_BANKS = "Data Banks"
    DEFENSES = "Defenses"
    FIREPOWER = "Firepower"
    HULL = "Hull"
    MANEUVER_DRIVE = "Maneuver Drive"
    SENSORS = "Sensors"
    WARP_DRIVE = "Warp Drive"


class Feature(Names):
    TRANSPORTERS = "transporters"
    TRACTOR_BEAMS = "tractor beams"
    SHUTTLECRAFT = "shuttlecraft"
    CLOAKING_DEVICE = "cloaking device"


class Range(Names):
    DOCKING = "Docking"
    TRANSPORTER = "Transporter"
    PHASER = "Phaser"
    TORPEDO = "Torpedo"
    SHORT_SENSORS = "Short Sensors"
    LONG_SENSORS = "Long Sensors"


class Act(Names):
    """What a ship may attempt once a turn: the eleven actions, and two rolls that answer them."""

    COORDINATE = "Coordinate Tactics"
    JAM = "Signal Jamming"
    MOVE = "Pursue or Flee"
    CLOAK = "Cloak or Uncloak"
    SCAN = "Scan for Cloaked Targets"
    ATTACK = "Attack"
    TRACTOR = "Use Tractor Beams"
    BEAM = "Use Transporters"
    BOARD = "Board"
    RAM = "Ram"
    SELF_DESTRUCT = "Self-Destruct"
    BREAK_JAM = "Break Jamming"
    BREAK_FREE = "Break a Tow"


class Goal(Names):
    FIGHT = "defeat the enemy"
    ESCAPE = "red must get away"
    RESCUE = "red must save the wreck's survivors"


class Speed(Names):
    SUBLIGHT = "sublight"
    WARP = "warp"


class Hindrance(Names):
    DICE = "dice off the pool"
    TOTAL = "points off the total"


class Boarding(Names):
    SHIELDS_DOWN = "only with the target's Defenses at 0 as the turn begins"
    OPEN = "through any Defenses"


class Station(Names):
    CAPTAIN = "Captain"
    HELM = "Helm"
    TACTICAL = "Tactical"
    ENGINEERING = "Engineering"


class Decision(Names):
    STARTING_RANGE = "choose the starting range"
    TURN = "choose an action"
    AIM = "choose where to aim"
    SHARE = "choose how much Firepower to use"
    NEXT_TARGET = "choose the next target"
    BOOST = "add auxiliary dice to a roll"
    DEFEND = "add auxiliary dice to Defenses"
    DIVIDE = "divide the damage"
    LEAVE = "stay or leave"


class Step(Names):
    OPEN = "roll for the starting range"
    ROUND = "begin a round"
    BEGIN_TURN = "begin a ship's turn"
    RESUME = "go on with the turn"
    RESOLVE = "roll the attempt"
    STORM = "send the boarders across"
    SUFFER = "take damage"
    BLAST = "catch a ship in the blast"
    EXPLODE = "lose the ship that self-destructed"
    INITIATIVE = "roll for initiative"


class Roll(Names):
    INITIATIVE = "for initiative"
    STARTING_RANGE = "for the starting range"
    AUXILIARY = "for an officer's auxiliary die"
    COMBAT = "Combat, to coordinate tactics"
    DIFFICULTY = "the difficulty"
    CREW = "Crew"
    DATA_BANKS = "Data Banks"
    DEFENSES = "Defenses"
    FIREPOWER = "Firepower"
    HULL = "Hull"
    DRIVE = "its drive"
    SENSORS = "Sensors"
    WOUND = "for an officer's wounds"


def officer_name(design: Any, number: int) -> str:
    """Officers are numbered from 1."""
    return called(design, "officers", number - 1, f"Officer {number}")


class Event(Events):
    INITIATIVE = "{ship} acts in place {place}."
    RANGE = "The battle opens at {range} range.", {"range": Range.at}
    TURN = "{ship} takes its turn."
    POWER = "{ship} has auxiliary power: {dice}d6."
    BOOST = "{ship} adds {dice}d6 of auxiliary power."
    LEND = "{ship} sends {dice}d6 of auxiliary power to {other}."
    COORDINATED = "{ship} coordinates tactics, and may share its auxiliary power."
    UNCOORDINATED = "{ship} fails to coordinate tactics."
    JAMS = "{ship} jams enemy signals, at strength {total}."
    JAM_BROKEN = "{ship} breaks through the jamming."
    STILL_JAMMED = "{ship} cannot break through the jamming."
    MOVES = "{ship} moves, and is at {range} range from {other}.", {"range": Range.at}
    STUCK = "{ship} fails to change the range."
    CLOAKS = "{ship} cloaks."
    UNCLOAKS = "{ship} uncloaks."
    DETECTS = "{ship} finds {other} through its cloak."
    FINDS_NOTHING = "{ship} cannot find {other}."
    FIRES = "{ship} fires on {other} at {range} range.", {"range": Range.at}
    AIMS = (
        "{ship} fires on {other} at {range} range, aiming for its {ability}.",
        {"range": Range.at, "ability": Ability.at},
    )
    HIT = "{other} is hit for {damage} damage."
    MISS = "{other} is unharmed."
    LOSES = "{ship} loses {points} {ability}, and has {left} left.", {"ability": Ability.at}
    WOUNDED = (
        "{officer} of {ship} is wounded for {wounds}; Hit Points left: {left}.",
        {"officer": Aboard(officer_name)},
    )
    DOWN = "{officer} of {ship} is down.", {"officer": Aboard(officer_name)}
    DISABLED = "{ship} is disabled."
    DESTROYED = "{ship} is destroyed."
    TOWS = "{ship} takes {other} in tow."
    TOW_FAILS = "{ship} cannot get a tractor beam to hold {other}."
    RELEASES = "{ship} no longer tows {other}."
    HELD = "{ship} strains against the tractor beam of {other}, which holds."
    BEAMS = "{ship} beams {people} off {other}, leaving {left}."
    SHIELDS_OPEN = "{ship} opens gaps in its shields, which halves its Defenses."
    BOARDS = "{ship} tries to board {other}."
    BOARDERS_REPELLED = "{other} keeps the boarders off."
    CAPTURED = "{ship} seizes {other}."
    RAMS = "{ship} sets a collision course for {other}."
    COLLIDES = "{ship} rams {other}, with a force of {force}."
    EVADES = "{other} gets out of the way."
    SELF_DESTRUCTS = "{ship} breaches its own warp core."
    KEEPS_AWAY = "{ship} has kept out of the fight, and cannot win on points."
    LEAVES = "{ship} escapes from the battle."
    REJOINS = "{ship} rejoins the fight, and may win on points again."
    TO_BLAME = "No ship is left, so the battle goes against {ship}, which brought that about."


class Ending(Names):
    ROUND_LIMIT = "the round limit is reached"
    DESTROYED = "a side's last ship is destroyed"
    DISABLED = "a side's last ship is disabled"
    CAPTURED = "a side's last ship is captured"
    RAMMED = "a side's last ship is lost in a collision"
    SELF_DESTRUCT = "a side's last ship is lost to a warp core breach"
    WITHDREW = "a side's last ship leaves the fight"
    ESCAPED = "red gets away"
    RESCUED = "the survivors are saved"
    WRECK_LOST = "the wreck is destroyed"
    OBJECTIVE_MET = "the winner meets its objective"
    OBJECTIVE_FAILED = "the loser fails in its objective"


class Tactic(Names):
    TACTICIAN = "weighs each shot, boarding and ram by its odds"
    BRAWLER = "closes in, fires at the whole ship, and rams when it is the heavier"
    SNIPER = "holds Phaser range, shoots out the enemy's weapons, and keeps power for Defenses"
    BOARDER = "shoots down the enemy's Defenses, closes in and boards"
