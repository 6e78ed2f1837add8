"""Trek's action table."""

from starfray.core.orders import Orders, ship_slots
from starfray.core.state import MAX_SHIPS
from starfray.trek.state import MAX_OFFICERS
from starfray.trek.vocabulary import Ability, Range

ENEMIES = ship_slots("enemy", MAX_SHIPS)
ALLIES = ship_slots("ally", MAX_SHIPS - 1)
WRECK = ship_slots("neutral", 1)
SHARE_STEP = 20  # the most Firepower that one action gives, which keeps the table short


class Order(Orders):
    PASS = (
        "Pass",
        "To end the turn or a split attack, add no auxiliary dice, or stay in the battle.",
    )
    START_AT = (
        "Open the battle at {} range",
        "The ship has won the roll for the starting range.",
        list(Range)[Range.TRANSPORTER :],
    )
    COORDINATE = "Coordinate tactics", "An officer is up, and an ally is in play."
    JAM = "Jam enemy signals", "Sensors above 0, and two or more enemies in play."
    BREAK_JAM = "Break through the jamming", "Jammed, with Data Banks above 0 and an ally in play."
    PURSUE = "Pursue the nearest enemy", "Drive above 0, not in tow, and room to move."
    FLEE = "Flee from the nearest enemy", "Drive above 0, not in tow, and room to move."
    CLOAK = "Cloak", "Uncloaked, with a cloaking device."
    UNCLOAK = "Uncloak", "Cloaked."
    SCAN = (
        "Scan for {}",
        "Sensors above 0; the target is cloaked and within Torpedo range.",
        ENEMIES,
    )
    ATTACK = (
        "Fire on {}",
        "Uncloaked, with Firepower 1 within Phaser range or 2 at Torpedo range.",
        ENEMIES,
    )
    GENERAL_HIT = "Fire at the whole ship", "A target has been chosen."
    AIM_AT = (
        "Aim for its {}",
        "The target has that ability, and the Hindrance could leave a die to roll.",
        Ability,
    )
    FIREPOWER = (
        "Put {} Firepower into this attack",
        "That much is left, and another target could take the rest.",
        range(1, SHARE_STEP + 1),
    )
    TOW = (
        "Take {} in tow",
        "Tractor beams and Hull above 0, and neither towing nor in tow; the target is within"
        " Transporter range, not in tow, and at most one size larger.",
        ENEMIES + ALLIES + WRECK,
    )
    RELEASE = "Release the tow", "Towing."
    BREAK_FREE = "Break free of the tractor beam", "In tow, with Hull above 0."
    BEAM = (
        "Beam survivors off the wreck",
        "Red, with Hull above 0 and transporters not yet used this turn, within Transporter range"
        " of the wreck.",
    )
    BOARD = (
        "Board {}",
        "Uncloaked, with Crew and Firepower above 0 and a way across; by default the target's"
        " Defenses must have been 0 when this turn began.",
        ENEMIES,
    )
    RAM = (
        "Ram {}",
        "Uncloaked and not in tow, with Maneuver Drive above 0, within Transporter range.",
        ENEMIES,
    )
    AUXILIARY = (
        "Add {}d6 of auxiliary power",
        "The ship has that many, and it or an ally that it may share with is about to roll.",
        range(1, MAX_OFFICERS + 1),
    )
    LOSE_ONE = "Take 1 damage on {}", "Dividing damage, with that ability above 0.", Ability
    LOSE_MOST = (
        "Take as much damage as possible on {}",
        "Dividing damage, when that comes to 2 or more.",
        Ability,
    )
    LEAVE = (
        "Leave the battle",
        "A third turn has ended beyond Torpedo range, with no enemy in range meanwhile; either"
        " drive above 0, and not in tow.",
    )
    SELF_DESTRUCT = "Self-destruct", "Uncloaked, on the ship's own turn."
    MORE_FIREPOWER = (
        f"Put {SHARE_STEP} Firepower into this attack, and then choose how much more",
        f"More than {SHARE_STEP} is left.",
    )


ORDER_OF = Order.by_action()
TOW_ALLY = Order.TOW + len(ENEMIES)
TOW_WRECK = TOW_ALLY + len(ALLIES)
