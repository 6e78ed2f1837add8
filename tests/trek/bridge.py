"""Positions for the Trek rule tests."""

import starfray
from starfray import Battle

ROSTER = starfray.ruleset("trek").roster


def ship(base="constitution", **changes):
    """A roster ship's figures, with no officers unless given, so that no turn opens with rolls."""
    return ROSTER[base].model_dump(mode="json") | {"officers": 0} | changes


def at(place, figures=None, **state):
    return {"ship": figures or ship(), "place": place, **state}


def position(red, blue, wreck=None, **terms):
    """Round 1, with red_0 to choose an action, and the others to follow in the order given."""
    fleets = {"red": red, "blue": blue}
    ships = {
        f"{side}_{number}": state
        for side, fleet in fleets.items()
        for number, state in enumerate(fleet if isinstance(fleet, list) else [fleet])
    }
    ships = {key: state | {"initiative": rank} for rank, (key, state) in enumerate(ships.items())}
    agenda = [{"decision": "turn", "ship": "red_0", "station": "captain"}]
    agenda += [{"step": "begin_turn", "ship": key} for key in list(ships)[1:]]
    agenda.append({"step": "round"})
    if wreck:
        ships["neutral_0"] = wreck
        terms = {"goal": "rescue", "survivors": 40, "haven": 0} | terms
    base = {"environment": "trek", "round": 1, "last_place": 12, "ships": ships, "agenda": agenda}
    return Battle.from_dict(base | terms)


def sheet(battle, key):
    return battle.to_dict()["ships"][key]


def faces(count, total):
    """`count` faces that come to `total`."""
    each, over = divmod(total, count)
    assert count <= total <= 6 * count
    return [each + 1] * over + [each] * (count - over)


def only(**ratings):
    """A ship's current ratings, all 0 but these."""
    return dict.fromkeys(sheet(position(at(0), at(1)), "red_0")["ratings"], 0) | ratings
