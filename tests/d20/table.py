"""Positions for the d20 rule tests."""

import starfray
from starfray import Battle

RULESET = starfray.ruleset("d20")
FRESH_TURN = {"moves_left": 2, "attack_left": True, "fresh": True}
PD = ["point_defense"]


def hull(**changes):
    """A plain light ship: 800 hit points, Defense 7, hardness 30, speed 6, a 10d8 beam at -3."""
    figures = {"name": "Hull", "type": "light", "hit_dice": 40, "crew": 20, "armor": "vanadium"}
    return figures | {"weapons": [gun("fusion_beam")]} | changes


def boat(**changes):
    """A Gargantuan ultralight: 160 hit points, Defense 11, hardness 20, a 10d8 beam at +0."""
    small = {"name": "Boat", "type": "ultralight", "size": "gargantuan", "armor": "polymeric"}
    return hull(**(small | {"hit_dice": 8, "crew": 1} | changes))


def cruiser(**changes):
    """The plain ship as a mediumweight, two squares on a side."""
    return hull(**({"type": "mediumweight", "hit_dice": 200} | changes))


def gun(weapon, count=1, arrangement="single", **more):
    return {"weapon": weapon, "count": count, "arrangement": arrangement, **more}


def at(x, y=10, figures=None, **state):
    return {"ship": figures or hull(), "x": x, "y": y, "flat_footed": False, **state}


def hazard(kind, x, y=10, size="gargantuan", hit_points=400):
    space = 2 if size == "colossal" else 1
    return {"kind": kind, "size": size, "x": x, "y": y, "space": space, "hit_points": hit_points}


def position(red, blue, rules=None, hazards=(), mines=(), **terms):
    """Round 1, with red_0 to act and the others to follow as given. Damage is the average.

    `mines` are blue's, as (x, y), and blue_0 has laid and armed them.
    """
    ships = {
        f"{side}_{number}": state
        for side, fleet in (("red", red), ("blue", blue))
        for number, state in enumerate(fleet if isinstance(fleet, list) else [fleet])
    }
    ships["red_0"] = {"acted": True, "turn": FRESH_TURN} | ships["red_0"]
    laid = [{"layer": "blue_0", "x": x, "y": y, "hit_points": 50, "armed": True} for x, y in mines]
    base = {
        "environment": "d20",
        "round": 1,
        "rules": {"average_damage": True} | (rules or {}),
        "order": [key for key, ship in ships.items() if "carrier" not in ship],
        "hazards": list(hazards),
        "hazard_count": len(hazards),
        "mines": [{}] * 6 + laid,
        "mine_count": len(laid),
        "ships": ships,
        "agenda": [{"decision": "turn", "ship": "red_0"}, {"step": "next_turn"}],
    }
    return Battle.from_dict(base | terms)


def sheet(battle, key):
    return battle.to_dict()["ships"][key]


def hp(battle, key):
    """The hit points of a lone ship, or of a wing's commander."""
    return battle.state.ships[list(battle.ships).index(key)].hit_points[0]


def square(battle, key):
    return sheet(battle, key)["x"], sheet(battle, key)["y"]


def do(battle, *actions):
    """Take actions that roll no dice."""
    for action in actions:
        battle.apply(action, dice=[])
    return battle


def rolls(events, purpose):
    return [e for e in events if e.kind == "roll" and e.values["purpose"] == purpose]


def shot(battle, *actions):
    """The bonus and Defense of the attack that these actions make, tried on a copy."""
    twin = battle.copy()
    for action in actions or ["fire_0"]:
        twin.apply(action, dice=[1] * 8)
    events = twin.events(latest=True)
    fired = next(event for event in events if "defense" in event.values)
    return rolls(events, "attack")[0].values["modifier"], fired.values["defense"]
