"""The Void Drifters action table, and how each order is declared.

An order that needs a target or a detail is followed by a decision for each, which makes itself
when there is one answer.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from starfray.core.names import NOBODY
from starfray.core.orders import Orders, ship_slots
from starfray.drifters.designs import MAX_CREW, MAX_MOUNTS, UNITS
from starfray.drifters.vocabulary import (
    Donor,
    Facing,
    Function,
    Hazard,
    Move,
    Package,
    Severity,
    System,
    Zone,
)
from starfray.drifters.vocabulary.events import Grid
from starfray.drifters.vocabulary.spends import Effect

MAX_LINE = 8  # ships, and groups of small craft, in a large battle's line
HIT_CHOICES = 4  # the heaviest hits of a Salvo, which the defender chooses among
MAX_BANDS = 3  # in one move
BANDS = range(1, MAX_BANDS + 1)
STEERING = "At the Helm of a ship that is under control and in no chase"
UNDER_WAY = "At the Helm of a ship that is under way and free"
BEARING = "At a ready weapon with an enemy in its range and arc after the declared moves"


class Order(Orders):
    PASS = "Pass", "To Hold Position, declare no more, or decline an offer."

    ADVANCE = "Advance {} band(s)", f"{STEERING}, with the Speed and the room.", BANDS
    BREAK = "Break {} band(s)", f"{STEERING}, with the Speed and the room.", BANDS
    CHANGE_FACING = "Turn to put the nearest enemy {}", f"{STEERING}; a quarter turn.", Facing
    CLIMB = "Shift Elevation up", "At the Helm, under the house rule elevation."
    DIVE = "Shift Elevation down", "At the Helm, under the house rule elevation."
    CUT_THRUST = "Cut thrust and drift", "At the Helm of a hidden ship."
    RELEASE = "Release the docking collar", "At the Helm of the ship that fitted it."
    HARD_TURN = "Make a Hard Turn", f"{STEERING}."
    EVADE = "Make an Evasive Maneuver", "At the Helm, in no chase, with Speed and not docked."
    TAKE_POSITION = "Take Position", f"{UNDER_WAY}, in no chase."
    OVERBURN = "Overburn", "At the Helm, with a working engine; in a chase, with the chase check."
    DISENGAGE = "Disengage", f"{UNDER_WAY}, at Long range or more from every enemy."
    REGAIN_CONTROL = "Regain Control", "At the Helm, in Uncontrolled Drift or Descent."
    FIRE_FIXED = "Fire a Fixed weapon", "At the Helm, when one that has no gunner bears."
    RAM = "Ram", f"{UNDER_WAY}, Engaged with an enemy."
    DOCK = "Lock a docking collar", f"{UNDER_WAY}, Engaged with an enemy or boarded ally."
    PULL_FREE = "Pull free", "At the Helm, locked to a ship after a ram."
    APPROACH = "Make a Planetary Approach", "At the Helm of the ship that must land."
    CHASE = "Make the chase check", "At the Helm, in a chase."

    FIRE = "Fire", f"{BEARING}."
    TARGET_SYSTEM = "Fire at a named system", f"{BEARING}, within Long range."
    SUPPRESS = "Lay Suppressing Fire", f"{BEARING}."
    COORDINATE_FIRE = "Coordinate Fire", f"{BEARING}, and an ally yet to act."
    AUTO_FIRE = "Switch to Auto-Fire", "Before an attack with a weapon that has the tag."
    OVERCHARGE = "Overcharge", "Before an attack by a gunner with the talent, once a battle."
    HOLD_MISSILE = "Launch one missile fewer", "Before a Salvo of more than one."
    LOCK_ON = "Take a lock for later", "At a guided weapon that cannot fire, against ECM."
    RELOAD = "Reload, or clear a jam", "Anyone aboard, when a weapon is jammed or Slow-Firing."

    REPAIR = "Make an Emergency Repair", "At Engineering, with System Damage."
    REPAIR_CRITICAL = "Repair a Critical Hit", "At Engineering, with one that is not Deadly."
    BOOST_WEAPONS = "Boost Weapons", "At Engineering, once a battle, when a weapon bears."
    BOOST_SCREENS = "Boost the screens", "At Engineering, with a screen."
    BOOST_POINT_DEFENSE = "Boost point defense", "At Engineering, against enemy ordnance."
    BOOST_DRIVES = "Boost Drives", "At Engineering, in a chase or after a Helm Maneuver."
    BOOST_SENSORS = "Boost Sensors", "At Engineering, when Sensors and Comms may roll."
    REROUTE = "Reroute a damaged system", "At Engineering, with one not yet rerouted."
    REROUTE_POWER = "Move a weapon's Power Load", "At Engineering, when short of Power."
    HOLD_CASCADE = "Hold a cascade for the round", "At Engineering, during a cascade."
    DAMAGE_CONTROL = "Stop an ongoing effect", "At Engineering, when there is one."
    MANAGE_HEAT = "Manage Heat", "At Engineering, when Heat could outlast the round."
    VENT_HEAT = "Vent Heat", "At Engineering, when Heat could outlast the round."
    REROUTE_COOLING = "Reroute Cooling", "At Engineering, when a weapon bears and Heat could last."
    OVERLOAD = "Overload the reactor", "At Engineering, when short of Power."
    SEAL = "Seal a bulkhead", "At Engineering, with bulkheads and boarders aboard."
    SET_GRAVITY = "Cut a zone's gravity", "At Engineering, with the controls and boarders aboard."
    SECURITY = "Use internal security", "At Engineering, with the fitting and boarders aboard."

    SCAN = "Make an Active Scan", "At Sensors, against a ship that is new, hidden or ghosting."
    LISTEN = "Make a Passive Listen", "At Sensors, against a hidden ship."
    TARGET_LOCK = "Take a Target Lock", "At Sensors, when a weapon bears."
    JAM = "Jam", "At Sensors, with ECM running and an enemy within its reach."
    COUNTER_JAM = "Counter-Jam", "At Sensors, when this ship or an ally is jammed."
    BREAK_LOCK = "Break Lock", "At Sensors, when a guided weapon is locked on or tracking."
    RELAY = "Relay Contact", "At Sensors, with an ally, and the comms of both working."
    GHOST = "Put up a Sensor Ghost", "At Sensors, with none up."
    SILENCE = "Declare Electronic Silence", "At Sensors, on a hidden ship."

    PLOT = "Plot Course, or Recalculate", "At Astrogation, with a seam to run for."
    COORDINATE = "Coordinate a crew member", "At Medical, when someone has a check to make."
    BRACE = "Brace the crew", "At Medical."
    TREAT = "Give Emergency Treatment", "At Medical, with a wounded patient not yet treated."
    TRIAGE = "Perform Triage", "At Medical, when someone aboard is down."
    DIRECT_FOCUS = "Direct Focus", "The captain, once a round, when someone has a check to make."
    ASSIST = "Assist a check", "After the posts, when someone has an Action left."
    OVERRIDE = "Override someone's failed check", "The captain, once a battle, for 2 Strain."
    REDIRECT_AI = "Keep an AI channel", "As a turn's first order, for a check that no order names."
    STAND_IN = "Have someone else stand in", "At an empty station, before its first order."
    TAKE_STATION = "Seat someone at this station", "At an empty station, for that person's Action."
    LEAVE_STATION = "Leave for the airlock", "Docking, boarded, or alongside a helpless enemy."
    LAUNCH = "Launch a craft", "A craft is ready in a bay that has not been used this round."
    RECOVER = "Recover a craft", "A craft is Engaged, has not acted, and its bay is free."

    WALK = "Move to {}", "Off station, with an open way and a reason to go there.", Zone
    CROSS = "Cross between the docked ships", "Off station, at either end of a collar."
    TAKE_COVER = "Take cover", "Off station, with an enemy aboard the same ship."
    SHOOT = "Shoot", "An enemy is within two zones, with the way open."
    HELP = "Help a friend", "Off station, with a friend within one zone who has yet to act."
    FORCE_DOOR = "Open a hatch or bulkhead", "Off station, next to one that is shut."
    SPACEWALK = "Spacewalk", "Off station at the own ship's hatch, Engaged with an enemy."
    RETURN = "Go back to the station", "Off station aboard the own ship, with the old seat empty."

    ABANDON = "Abandon ship", "As a turn's first order, out of control or with half the Hull gone."
    SURRENDER = "Surrender", "As a turn's first order, with boarders aboard."

    AGAINST = "Choose {}", "It can be the order's target.", ship_slots("enemy", UNITS)
    CHOOSE = "Choose {}", "It can be the target, or can act next.", ship_slots("ally", UNITS - 1)
    THIS_SHIP = "Choose this ship", "It can be the target, or can act next."
    SYSTEM = "Choose {}", "The order, hit or reaction can use that system.", [*System, *Grid]
    CREW = "Choose crew member {}", "That person can be named, or act next.", range(MAX_CREW)
    BRING = "Put the target in this ship's {} arc", "For a Hard Turn or to Take Position.", Facing
    FLANK = "Move into the target's {} arc", "To Take Position.", Facing
    DENY = "Deny the target its {} arc", "To Take Position, if it has a gun there.", Facing
    FORBID = "Deny the target its {}", "For Suppressing Fire.", Move
    FUNCTION = "Choose its {}", "To Jam or Counter-Jam.", Function
    HAZARD = "Stop {}", "For Damage Control.", Hazard
    SEVERITY = "Repair a {} Critical Hit", "The ship has one.", list(Severity)[: Severity.DEADLY]
    ZONE = "Choose {}", "For a door or for gravity.", list(Zone)[Zone.HATCH :]
    PACKAGE = "Keep the channel for {}", "The AI has that package.", Package
    DRAW_FROM = "Draw the power from {}", "For a boost of another system.", Donor
    SPEND = "Spend on {}", "The check has that spend, it is affordable, and it has effect.", Effect
    CLOSER = "One band toward the nearest enemy", "A ship slides, launches or plans its exit."
    FARTHER = "One band away from the nearest enemy", "A ship slides, launches or plans its exit."
    SLEW_PORT = "Turn it to port", "The enemy has failed to Take Position."
    SLEW_STARBOARD = "Turn it to starboard", "The enemy has failed to Take Position."
    USE_SUITE = "Use the point defense suite", "Hit by Interceptable ordnance, once a round."
    USE_CHAFF = "Use chaff", "Hit by Interceptable ordnance, once a round, with a charge left."
    PURSUE = "Pursue", "An enemy is leaving the fight, and this ship can follow."
    KNOCK_OUT = "Knock out line ship {}", "The Strength lost covers its Scale.", range(MAX_LINE)
    UNASSISTED = "Make the check without the AI", "The AI has the package and a channel to spare."
    ASSISTED = "Have the AI assist the check", "The AI has the package and a channel to spare."
    HOLD_GUN = "Fire with one step less of Linked", "Before a battery fires, when short of Power."
    STOP_HIT = "Choose hit {}", "For point defense or chaff; 0 is heaviest.", range(HIT_CHOICES)


ORDER_OF = Order.by_action()


def _table(groups: Mapping[int, Iterable[Order]], otherwise: int) -> np.ndarray:
    table = np.full(len(ORDER_OF), otherwise, np.int64)
    for value, orders in groups.items():
        table[list(orders)] = value
    return table


def _orders(names: str) -> list[Order]:
    return [Order[name] for name in names.split()]


# What an order takes from the person who gives it.
ACTION, MANEUVER, FREE = range(3)
PRICE = _table(
    {
        MANEUVER: _orders(
            "ADVANCE BREAK CHANGE_FACING CLIMB DIVE CUT_THRUST RELEASE LOCK_ON DIRECT_FOCUS"
            " LEAVE_STATION WALK CROSS TAKE_COVER"
        ),
        FREE: _orders(
            "AUTO_FIRE OVERCHARGE HOLD_MISSILE SILENCE REDIRECT_AI TAKE_STATION LAUNCH RECOVER"
            " STAND_IN HOLD_GUN"
        ),
    },
    ACTION,
)

AIMED = _table(
    {
        True: _orders(
            "ADVANCE BREAK TAKE_POSITION FIRE_FIXED RAM DOCK FIRE TARGET_SYSTEM SUPPRESS"
            " COORDINATE_FIRE LOCK_ON SECURITY SCAN LISTEN TARGET_LOCK JAM COUNTER_JAM BREAK_LOCK"
            " RELAY LAUNCH RECOVER SHOOT HELP SPACEWALK"
        )
    },
    False,
)

_NAME_A_MOUNT = _orders("FIRE_FIXED RELOAD BOOST_WEAPONS REROUTE_POWER REROUTE_COOLING BREAK_LOCK")

# The first of the actions that give an order its detail.
DETAIL = _table(
    {
        Order.SYSTEM: [
            *_NAME_A_MOUNT,
            *_orders("TARGET_SYSTEM REPAIR REROUTE BOOST_POINT_DEFENSE"),
        ],
        Order.CREW: _orders(
            "SECURITY COORDINATE TREAT TRIAGE DIRECT_FOCUS OVERRIDE TAKE_STATION SHOOT HELP"
            " STAND_IN ASSIST"
        ),
        Order.BRING: _orders("HARD_TURN TAKE_POSITION"),
        Order.FORBID: _orders("SUPPRESS"),
        Order.FUNCTION: _orders("JAM COUNTER_JAM"),
        Order.HAZARD: _orders("DAMAGE_CONTROL"),
        Order.SEVERITY: _orders("REPAIR_CRITICAL"),
        Order.ZONE: _orders("SEAL SET_GRAVITY FORCE_DOOR"),
        Order.PACKAGE: _orders("REDIRECT_AI"),
    },
    NOBODY,
)

# The run of that kind's choices that each order can take.
FIRST_DETAIL = _table({System.MOUNT_0: _NAME_A_MOUNT}, 0)
DETAIL_COUNT = np.array([0 if k == NOBODY else len(Order.at(k).choices) for k in DETAIL], np.int64)
DETAIL_COUNT[_NAME_A_MOUNT] = MAX_MOUNTS
DETAIL_COUNT[Order.TAKE_POSITION] = Order.FORBID - Order.BRING  # BRING, FLANK and DENY

# The move that each Helm order needs to be free to make.
MOVE_OF = _table(
    {
        **{move: [Order[move.name]] for move in Move if move.name in Order.__members__},
        Move.SHIFT_ELEVATION: _orders("CLIMB DIVE"),
        Move.FIRE: _orders("FIRE_FIXED"),
    },
    NOBODY,
)

# A turn's orders resolve by phase, and within a phase as they were declared.
_PHASES = (
    "SILENCE REDIRECT_AI DIRECT_FOCUS ASSIST OVERRIDE COORDINATE BRACE OVERLOAD",
    "TREAT TRIAGE BOOST_SENSORS",
    "OVERBURN",
    "ADVANCE BREAK CHANGE_FACING CLIMB DIVE CUT_THRUST RELEASE",
    "HARD_TURN EVADE TAKE_POSITION DISENGAGE REGAIN_CONTROL DOCK PULL_FREE APPROACH CHASE",
    "TARGET_LOCK RELAY",
    "BOOST_WEAPONS BOOST_SCREENS BOOST_POINT_DEFENSE BOOST_DRIVES REROUTE REROUTE_POWER"
    " HOLD_CASCADE REROUTE_COOLING",
    "LOCK_ON RAM FIRE_FIXED",
    "FIRE TARGET_SYSTEM SUPPRESS",
    "COORDINATE_FIRE",
    "",  # all the rest
    "TAKE_STATION LEAVE_STATION",
)
PHASE = _table({phase: _orders(names) for phase, names in enumerate(_PHASES)}, _PHASES.index(""))
