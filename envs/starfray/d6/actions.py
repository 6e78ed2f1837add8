"""The D6 action table."""

from starfray.core.orders import Orders, ship_slots
from starfray.core.state import MAX_SHIPS
from starfray.d6.state import MAX_DECLARED, MAX_DICE, MAX_MOVE
from starfray.d6.vocabulary import Arc, Cover, Speed, Turn

ENEMIES = ship_slots("enemy", MAX_SHIPS)
ALLIES = ship_slots("ally", MAX_SHIPS - 1)
_MOVING = "The ship has still to move this round, and the move is free or has an action for it."
_STEERING = f"{_MOVING} It may also end a move."
_DETECTED = "The enemy has been detected."
_FIRING = "An action to spend, ammunition, and a working gun with the target in arc and in range."
_SENSING = "Under the house rule `sensors`, once a round, if an unidentified enemy may be in reach."


class Order(Orders):
    PASS = (
        "Pass",
        "To act first, declare nothing, waste an action, fly the whole move, hold the heading,"
        " fire every gun, fire them singly, make no reaction, add an action to pay for one, or"
        " submit to a beam.",
    )
    GO_SECOND = "Let the other side act first", "The side has won the initiative."
    SPEED = (
        "Fly at {}",
        "Within one level of the last round's speed, and no more than damage allows. All-out"
        " needs a pilot who has done nothing this round.",
        Speed,
    )
    DECLARE = (
        "Declare actions, besides any move: {}",
        "That many could be of use, and would leave a die of skill.",
        range(1, MAX_DECLARED + 1),
    )
    STRAIGHT = "Fly straight ahead", _MOVING
    TURN = "Turn {}", f"{_MOVING} A move may also end with a turn of 45 or 90 degrees.", Turn
    TOWARD = "Turn toward {}", f"{_STEERING} {_DETECTED}", ENEMIES
    AWAY = "Turn away from {}", f"{_MOVING} {_DETECTED}", ENEMIES
    TO_GATE = "Turn toward the next gate", f"{_STEERING} It has a gate still to pass."
    RAM = "Ram {}", f"{_MOVING} It has an action to spend, and the move reaches.", ENEMIES
    SHORTEN = (
        "Cut the move short by {}",
        "That leaves at least half of the move.",
        range(1, MAX_MOVE // 2 + 1),
    )
    FIRE_0 = "Fire weapon 0 at {}", _FIRING, ENEMIES
    FIRE_1 = "Fire weapon 1 at {}", _FIRING, ENEMIES
    FIRE_2 = "Fire weapon 2 at {}", _FIRING, ENEMIES
    FIRE_3 = "Fire weapon 3 at {}", _FIRING, ENEMIES
    FIRE_4 = "Fire weapon 4 at {}", _FIRING, ENEMIES
    FIRE_5 = "Fire weapon 5 at {}", _FIRING, ENEMIES
    FIRE_6 = "Fire weapon 6 at {}", _FIRING, ENEMIES
    FIRE_7 = "Fire weapon 7 at {}", _FIRING, ENEMIES
    ONE_GUN = "Fire one gun", "Several guns bear, with another target or ammunition to save."
    HALF_GUNS = (
        "Fire half of the guns",
        "Four guns bear, with another target or ammunition to save.",
    )
    DODGE = "Dodge", "Under attack, with a pilot who is in control and has not yet dodged."
    FULL_DODGE = (
        "Make a full dodge",
        "Under attack or choosing a speed, if the pilot has no other action this round and made no"
        " full dodge in the last, and the ship has still to move and can coast at cautious speed"
        " without a roll.",
    )
    SHIELDS = (
        "Set the shields on {}",
        "Under attack by a laser or missile, once a round, with a pip of shields for each arc.",
        Cover,
    )
    GIVE_UP_ACTION = "Give up a declared action for the reaction", "One is still unused."
    RESIST = "Resist the tractor beam", "Held by one, with working controls."
    PASSIVE = "Listen with passive sensors", _SENSING
    SCAN = "Scan all round", _SENSING
    SEARCH = "Search the {} arc", _SENSING, Arc
    FOCUS = "Focus the sensors on {}", f"{_SENSING} {_DETECTED}", ENEMIES
    JUMP = (
        "Try the jump to hyperspace",
        "Plotting, with a working hyperdrive, past every gate, clear of a gravity well, and neither"
        " overloading nor breaking up.",
    )
    PLOT_JUMP = "Start to plot a jump out of the fight", "Choosing a speed, with a hyperdrive."
    SHUT_DOWN = "Shut the generator down", "Choosing a speed, with the generator overloading."
    DIVIDE_SHIELDS = "Divide the shields pip by pip", "Whenever the shields may be set."
    PIP = "Put a pip of shields on the {} arc", "Dividing the shields.", Arc
    CALL_ON = (
        "Let {} act first",
        "Choosing a speed, if that ally has the same Perception and has yet to act.",
        ALLIES,
    )
    AIM = (
        "Spend the round aiming at {}",
        "Declaring actions, with no other action this round, in a ship that has not been attacked"
        " in it, and with the target in a gun's arc and range.",
        ENEMIES,
    )
    COMBINE = (
        "Combine fire, with the bonus on damage but for these pips to hit: {}",
        "Gunners with one action and several guns firing, for as many pips as a group has guns.",
        range(MAX_DICE + 1),
    )


ORDER_OF = Order.by_action()
LAST_FIRE = int(Order.FIRE_7)
