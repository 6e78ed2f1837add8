"""Positions for the D6 rule tests."""

from starfray import Battle
from tests.support import play

# The middle of each band, unless a test picks another number.
NUMBERS = {
    "very_easy": 3,
    "easy": 8,
    "moderate": 13,
    "difficult": 18,
    "very_difficult": 25,
    "heroic": 35,
}


def gun(**changes):
    return {"fire_control": "1D", "damage": "5D", "ranges": [1, 3, 12, 25]} | changes


def ship(*weapons, **changes):
    """Every skill is 4D, so it flies and dodges with 6D, and shoots with 5D."""
    figures = {"name": "Trainer", "space": 8, "maneuverability": "2D", "hull": "3D", "crew": 1}
    return figures | {"skills": {"mechanical": "4D"}, "weapons": list(weapons or [gun()])} | changes


def at(x, y=0, figures=None, **state):
    return {"ship": figures or ship(), "x": x, "y": y, "heading": 0, **state}


def zone(terrain, x=0, radius=50, **changes):
    return {"x": x, "y": 0, "radius": radius, "terrain": terrain, "obstacles": True} | changes


def position(red=None, blue=None, numbers=None, **terms):
    """Round 1 on an empty field of Easy space, with red to act first. Ships start at cruising."""
    fleets = {"red": red or at(0), "blue": blue or at(-20, 10)}
    ships = {
        f"{side}_{number}": state
        for side, fleet in fleets.items()
        for number, state in enumerate(fleet if isinstance(fleet, list) else [fleet])
    }
    base = {
        "environment": "d6",
        "dice": "0123456789abcdef",  # for the rolls that a test idles through
        "round": 1,
        "pass_number": 1,
        "width": 300,
        "height": 200,
        "asteroid_fields": 0,
        "difficulty": NUMBERS | (numbers or {}),
        "ships": ships,
        "order": list(ships),
        "agenda": [{"step": "next"}],
    }
    return Battle.from_dict(base | terms)


def witnessed(red, target, **terms):
    """With a far-off second blue ship to act next, so that play stops whatever befalls blue_0."""
    return position(red, [target, at(140, 90)], order=["red_0", "blue_1", "blue_0"], **terms)


def sheet(battle, key="red_0"):
    return battle.to_dict()["ships"][key]


def faces(count, total):
    """`count` faces that come to `total`, with neither a 1 nor a 6 on the Wild Die."""
    assert count < total < 6 * count
    wild = min(max(total // count, 2), 5)
    each, over = divmod(total - wild, max(count - 1, 1))
    return [wild] + [each + 1] * over + [each] * (count - 1 - over)


def declare(battle, speed, actions=0):
    """The pilot's speed, and so many actions besides the move."""
    battle.apply(f"speed_{speed}", dice=[])
    if battle.decision == "declare" and battle.station == "pilot":
        battle.apply(f"declare_{actions}" if actions else "pass")
    return battle


def steer(battle, *dice, course="straight", cut=0, last="pass"):
    battle.apply(course)
    if battle.decision == "length":
        battle.apply(f"shorten_{cut}" if cut else "pass")
    return play(battle, last, *dice)


def fly(battle, speed, *dice, actions=0, **plan):
    return steer(declare(battle, speed, actions), *dice, **plan)


def unopposed(battle, action, *dice):
    """An attack, gun by gun, to which the target makes no reaction."""
    while True:
        trial = battle.copy()
        trial.apply(action)
        if trial.decision not in ("combine", "dodge", "shields"):
            return play(battle, action, *dice)
        battle.apply(action)
        action = "pass"


def fire(battle, *dice, weapon=0, target=0):
    return unopposed(battle, f"fire_{weapon}_enemy_{target}", *dice)


def lined_up(target, shooter=None, shots=1, state=None, **terms):
    """red_0 lies still at the origin, with its shots declared."""
    red = at(0, 0, shooter, speed="cautious", **(state or {}))
    return declare(witnessed(red, target, **terms), "stopped", shots)


def told(events, kind):
    """The values of the one event of this kind."""
    (event,) = (event for event in events if event.kind == kind)
    return event.values


def idle_until(battle, last_round):
    """Take the first legal action until that round's first decision."""
    while battle.round < last_round and not battle.done:
        battle.apply(battle.legal_actions()[0])
    return battle


def next_turn(battle, key="red_0"):
    """Idle on to this ship's first decision of the next round."""
    idle_until(battle, battle.round + 1)
    while battle.ship != key or battle.decision == "initiative":
        battle.apply(battle.legal_actions()[0])
    return battle
