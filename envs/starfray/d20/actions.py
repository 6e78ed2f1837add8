"""The d20 action table.

The orders that need an enemy come first, so that a set of them fits in the bits of one number.
"""

from starfray.core.orders import Orders, ship_slots
from starfray.d20.state import MAX_HAZARDS, MAX_WING, MINES_A_SIDE, UNITS
from starfray.d20.vocabulary import Aid, Direction, FullRound, Readied
from starfray.d20.vocabulary.equipment import MAX_MOUNTS, System

MOUNTS = range(MAX_MOUNTS)


class Order(Orders):
    PASS = (
        "Pass",
        "To end a turn or a move, decline an opportunity, share damage evenly, or choose the"
        " ship's square nearest the enemy.",
    )
    FIRE = (
        "Fire weapon {}",
        "In an attack action; it works, is loaded, has a shot left and can reach a target.",
        MOUNTS,
    )
    FIRE_ONE = "Fire one gun of weapon {}", "As for firing, with a variable link.", MOUNTS
    FIRE_PAIR = (
        "Fire two guns of weapon {}",
        "As for firing, with a variable link of four or more.",
        MOUNTS,
    )
    AUTOFIRE = "Spray an area with weapon {}", "As for firing, with an automatic weapon.", MOUNTS
    AID = (
        "Aid an ally's {} against an enemy",
        "Attack action; an ally is in the fight, and a weapon can reach an enemy.",
        Aid,
    )
    FEINT = "Feint", "Attack action; both ships are piloted, and the enemy is located."
    GRAPPLE = (
        "Latch on with grapplers",
        "Attack action or opportunity; piloted, free to move, holding nothing, and adjacent.",
    )
    TRACTOR = (
        "Use the tractor beam",
        "Attack action or opportunity; holding nothing, and adjacent.",
    )
    CLOSE = "Close until adjacent to an enemy", "Move action or leg; an enemy is not adjacent."
    ENGAGE = (
        "Close until no gun has a range penalty",
        "Move action or leg; an enemy lies at or beyond the ship's shortest range increment.",
    )
    RAM = "Ram", "Move action or leg; piloted, with a located enemy in reach, once a round each."
    SCAN = (
        "Get a sensor fix on an enemy",
        "Move action; Class VI sensors against a cloak, or Class VIII against any screen.",
    )
    JAM = (
        "Jam an enemy's transmissions",
        "Move action; working comms, and an enemy has Class VIII sensors and an ally.",
    )
    OPEN = "Open the range from the nearest enemy", "Move action or leg; there is room to."
    MOVE = "Move by a course of your own", "Move action; free to move, and has not shifted."
    SHIFT = "Shift one square", "Once, in a turn with no other movement."
    SURGE = "Surge in a straight line", "Full-round action; free to move, and not entangled."
    WITHDRAW = "Withdraw", "Full-round action; free to move, and in a threatened square."
    JUMP = "Jump to cruising speed", "Full-round action; free to move. It leaves the fight."
    BEGIN = (
        "Start {}, to finish next turn",
        "Move action, which ends the turn, when a whole round is no longer to be had. The next"
        " turn must open with the rest, or be passed.",
        FullRound,
    )
    FIGHT_DEFENSIVELY = "Fight defensively", "To open an attack action; piloted, with a shot."
    TOTAL_DEFENSE = "Fly for total defense", "Attack action; the pilot adds Dexterity to Defense."
    ESCAPE = "Escape the hold", "Attack action; piloted, and held."
    RELEASE = "Release the hold", "Free; holding a ship or a hazard."
    LAY_MINE = "Lay a mine", "Attack action; a mine is aboard, and there is room for it."
    DECOY = "Launch a decoy drone", "Attack action; a drone is aboard, and none is flying."
    CHAFF = "Deploy chaff", "Move action; a bundle is aboard, and the ship has no cloud out."
    LAUNCH = "Launch craft", "Move action; craft are aboard, and one of their slots is free."
    DAMAGE_CONTROL = "Attempt damage control", "Move action, or free with drones; hurt."
    SCAN_MINES = (
        "Get a sensor fix on the enemy's mines",
        "Move action; as for a ship, with a screened mine on the board.",
    )
    TRANSMIT = (
        "Send sensor fixes to allies",
        "Move action; Class VIII sensors, working comms and an ally, and not jammed.",
    )
    AUTOPILOT = (
        "Engage or disengage the autopilot",
        "Free, once a turn; engaged, or its bonus is more than the pilot's class bonus.",
    )
    DELAY = "Delay until the next ship has acted", "Before acting, with a ship still to act."
    READY = (
        "Ready {}",
        "Attack action, which ends the turn; a move only with one left, and not after a shift.",
        Readied,
    )
    JOIN = "Join an ally's wing", "Sharing a square with its own design, with no action to repeat."
    DETACH = "Detach a wingman", "Free, once a turn; a slot of the wing's design is empty."
    SELF_DESTRUCT = "Self-destruct", "Attack action; the system works."
    POINT_DEFENSE = "Fire point defense", "An enemy has provoked an attack of opportunity."
    TARGET = "Choose {}", "The order just given can apply to it.", ship_slots("enemy", UNITS)
    CHOOSE = "Choose {}", "It can be aided or joined.", ship_slots("ally", UNITS - 1)
    TARGET_MINE = "Fire at enemy mine {}", "The weapon can reach it.", range(MINES_A_SIDE)
    TARGET_HAZARD = "Choose hazard {}", "The order just given can apply to it.", range(MAX_HAZARDS)
    MEMBER = (
        "Choose craft {} of the wing",
        "To attack or ram it, or to put point-defense damage on it. Craft 0 commands.",
        range(MAX_WING),
    )
    TARGET_DECOY = "Choose the decoy drone", "To shoot or capture it; the target has one flying."
    STEP = "One square {}", "As a leg of a move, or to place something.", Direction
    RUN = "Run {} as far as possible", "As a leg of a move, with room for two squares.", Direction
    SYSTEM = (
        "Choose the {}",
        "To strike it with a critical hit, or on the ship's turn to jury-rig it.",
        System,
    )
    WEAPON = (
        "Choose weapon {}",
        "To strike it with a critical hit, or on the ship's turn to jury-rig it.",
        MOUNTS,
    )
    PLACE_CHAFF = "Deploy chaff in a square of your choice", "As for chaff, on a ship of several."
    SORTIE = "Launch craft, choosing how many and where", "As for launching."
    CRAFT = "Launch {} craft", "In a sortie; no more than the bay can.", range(1, 2 * MAX_WING + 1)
    WINGMAN = (
        "Pick craft {} of your own wing",
        "To take command, or to be detached.",
        range(MAX_WING),
    )
    ABSORB = (
        "Put on craft {} all that it can bear, and divide the rest",
        "Point-defense damage would destroy it, and it has more than one hit point.",
        range(MAX_WING),
    )
    WITHHOLD_AID = (
        "Keep the wingmen's aid back from the next attack, ram, hold or escape",
        "Free; the wingmen have not yet aided, and more than one such action is left.",
    )
    GRAPPLE_HAZARD = (
        "Latch on to a hazard with grapplers",
        "Attack action; as for a ship, with a solid hazard adjacent that no one holds.",
    )
    TRACTOR_HAZARD = "Use the tractor beam on a hazard", "As for latching on to one."
    RAM_HAZARD = "Ram a hazard", "Leg; piloted, with a hazard in reach, once a round each."
    RECOVER_DECOY = (
        "Recover the decoy drone",
        "Attack action; one is flying, and grapplers or a tractor beam could be used.",
    )


def _bits(*orders: Order) -> int:
    return sum(1 << order + choice for order in orders for choice in range(len(order.actions())))


ORDER_OF = Order.by_action()
SHOTS = _bits(Order.FIRE, Order.FIRE_ONE, Order.FIRE_PAIR, Order.AUTOFIRE)
SPRAYS = _bits(Order.AUTOFIRE)
FIRST_MOUNT = sum(
    1 << order for order in (Order.FIRE, Order.FIRE_ONE, Order.FIRE_PAIR, Order.AUTOFIRE)
)
AIDS = _bits(Order.AID)
HOLDS = _bits(Order.GRAPPLE, Order.TRACTOR)
APPROACHES = _bits(Order.CLOSE, Order.ENGAGE, Order.RAM)
SIGNALS = _bits(Order.SCAN, Order.JAM)

# What sets off a readied action.
ATTACKS = SHOTS | HOLDS
MOVEMENTS = APPROACHES | _bits(
    Order.OPEN, Order.MOVE, Order.SHIFT, Order.SURGE, Order.WITHDRAW, Order.JUMP
)
