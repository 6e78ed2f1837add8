"""Positions, orders and dictated dice for the Void Drifters rule tests.

A roll is written as its pool and its net result: `2M1A 1+d v 1P1T 2-d = 2S 1Ba Cal`. M, A and +d
are Mastery, Ability and Boon Dice; P, T and -d are Peril, Trial and Bane Dice. S is net Successes,
Bo and Ba net Boons and Banes, BT a Breakthrough and Cal a Calamity. A numbered die is its face.
"""

import re
from functools import cache

import starfray
from starfray import Battle
from tests.support import legal

ROSTER = starfray.ruleset("drifters").roster
POSTS = ["captain", "helm", "engineering", "sensors", "astrogation", "medical"]
POSTS += [f"mount_{number}" for number in range(12)]
BANDS = ENGAGED, SHORT, MEDIUM, LONG, EXTRA_LONG, EXTREME = range(6)
PASSED, FAILED = "2M1A v 2T = 1S", "2M1A v 2T = 0S"  # a regular's Average check
CRITICAL = {"critical_count": 1, "criticals": {"spalled_plate": 1}}  # brings a Peril Die
LOCKED = [{"locked_on": "red_0", "lock_range": "medium"}]  # as a ship's mounts

# Successes, Boons, Breakthroughs and Calamities.
BLANK, S, SS, BO, BOBO, SBO, BT = (
    (0, 0, 0, 0), (1, 0, 0, 0), (2, 0, 0, 0), (0, 1, 0, 0), (0, 2, 0, 0), (1, 1, 0, 0), (1, 0, 1, 0)
)  # fmt: skip
F, FF, BA, BABA, FBA, CAL = (
    (-1, 0, 0, 0), (-2, 0, 0, 0), (0, -1, 0, 0), (0, -2, 0, 0), (-1, -1, 0, 0), (-1, 0, 0, 1)
)  # fmt: skip
FACES = {
    "M": (BLANK, S, S, SS, SS, BO, SBO, SBO, SBO, BOBO, BOBO, BT),
    "A": (BLANK, S, S, SS, BO, BO, SBO, BOBO),
    "+d": (BLANK, BLANK, S, SBO, BOBO, BO),
    "P": (BLANK, F, F, FF, FF, BA, BA, FBA, FBA, BABA, BABA, CAL),
    "T": (BLANK, F, FF, BA, BA, BA, BABA, FBA),
    "-d": (BLANK, BLANK, F, F, BA, BA),
}
KINDS = [*FACES, "numbered"]


def dice_in(pool):
    counts = {kind: int(count) for count, kind in re.findall(r"(\d+)([MAPT]|[+-]d)", pool)}
    return [kind for kind in FACES for _ in range(counts.get(kind, 0))]


@cache
def faces_for(roll):
    """Faces of the roll's pool that come to its result."""
    if isinstance(roll, int):
        return [roll]
    pool, result = roll.split("=")
    counts = {symbol: int(count) for count, symbol in re.findall(r"(-?\d+)(S|Bo|Ba)", result)}
    boons = counts.get("Bo", 0) - counts.get("Ba", 0)
    wanted = counts["S"], boons, int("BT" in result), int("Cal" in result)
    reached = {BLANK: []}
    for kind in dice_in(pool):
        reached = {
            tuple(a + b for a, b in zip(total, symbols, strict=True)): [*faces, face]
            for total, faces in reached.items()
            for face, symbols in enumerate(FACES[kind], 1)
        }
    assert wanted in reached, f"no faces give {roll}"
    return reached[wanted]


def assert_rolled(events, rolls):
    thrown = [event for event in events if event.kind == "roll"]
    pools = [[KINDS[die.kind] for die in event.dice] for event in thrown]
    expected = [["numbered"] if isinstance(r, int) else dice_in(r.split("=")[0]) for r in rolls]
    assert pools == expected, "\n".join(event.text for event in events)


def post(battle):
    return POSTS[battle.state.turn.post] if battle.state.turn.post >= 0 else None


def _is_declaring(battle):
    return battle.decision in ("order", "hangar")


def _moment(battle):
    return battle.round, battle.state.next_slot, battle.done


def _is_due(battle, order):
    seat, _, action = order.rpartition(":")
    if action == "pass" and "assist" in legal(battle):
        return False  # that call passes of itself
    return action in legal(battle) and seat in ("", post(battle))


def _as_usual(battle):
    """The answer to a choice that most tests do not care about: a lone spend, or the AI's help."""
    choices = legal(battle) - {"pass"}
    if battle.decision in ("boons", "banes") and len(choices) == 1:
        return choices.pop()
    return "assisted" if battle.decision == "assist" else None


def turn(battle, orders="", *rolls):
    """Play a turn with these orders, in which exactly these rolls must be made.

    `mount_1:fire` is an order for one post. A post that has none passes, and so does a decision
    that makes itself: the orders name only real choices. Unless they say otherwise, a lone spend
    is bought and the AI assists. Returns the events.
    """
    faces = [face for roll in rolls for face in faces_for(roll)] + [1] * 40
    waiting, events, began = orders.split(), [], _moment(battle)
    while waiting or _as_usual(battle) or (_moment(battle) == began and _is_declaring(battle)):
        if waiting and _is_due(battle, waiting[0]):
            action = waiting.pop(0).rpartition(":")[2]
        elif not (action := _as_usual(battle)):
            stuck = f"{waiting} cannot be played: {battle} offers {sorted(legal(battle))}"
            assert _moment(battle) == began and _is_declaring(battle), stuck
            action = "pass"
        battle.apply(action, dice=faces)
        latest = battle.events(latest=True)
        faces = faces[sum(len(event.dice) for event in latest) :]
        events += latest
    assert_rolled(events, rolls)
    return events


def idle(battle, turns=1):
    """Turns in which nothing is declared and nothing is rolled."""
    for _ in range(turns):
        turn(battle)


def offered(battle, seat, orders=""):
    """What a post could declare in this turn, after these orders. Nothing, if it is not asked."""
    battle, waiting, began = battle.copy(), orders.split(), _moment(battle)
    while _moment(battle) == began and (
        waiting or _as_usual(battle) or (_is_declaring(battle) and post(battle) != seat)
    ):
        due = waiting and _is_due(battle, waiting[0])
        battle.apply(waiting.pop(0).rpartition(":")[2] if due else _as_usual(battle) or "pass")
    assert not waiting
    asked = _moment(battle) == began and _is_declaring(battle)
    return legal(battle) - {"pass"} if asked else set()


def gun(**changes):
    """A turret that reaches every band, with no tags."""
    return {"damage": 4, "max_range": "extreme", "crit": 4, "heat": 1, "power": 1} | changes


def ship(*mounts, crew=None, **changes):
    """A plain ship whose regular crew, who all roll 2M1A, fill the main posts and every mount.

    They are numbered: Helm 0, Engineering 1, Sensors 2, and then the gunners.
    """
    mounts = mounts or (gun(),)
    seats = ["helm", "engineering", "sensors", *(f"mount_{n}" for n in range(len(mounts)))]
    figures = {"name": "Plain", "scale": 4, "speed": 3, "hull_points": 30, "system_points": 12}
    figures |= {"dissipation": 0, "heat_threshold": 10, "power": 10}
    return figures | {"mounts": list(mounts), "crew": crew or seats} | changes


def at(place, figures=None, facing=None, elevation=0, **state):
    """A ship and its state. `facing` is the one in which it has every other ship."""
    pose = {"place": place, "elevation": elevation, "bearings": [facing or "fore"] * 12}
    return {"ship": figures or ship(), "pose": pose, **state}


def position(red, blue, dice=None, **rest):
    """The start of round 1, with Initiative rolled and all red's slots before blue's."""
    ships, slots = {}, []
    for side, fleet in (("red", red), ("blue", blue)):
        for number, state in enumerate(fleet if isinstance(fleet, list) else [fleet]):
            flying = "carrier" not in state or not state.get("stowed", True)
            ships[f"{side}_{number}"] = state | {"has_slot": flying}
            slots += [{"side": side, "successes": 2 if side == "red" else 1}] * flying
    base = {"environment": "drifters", "wins_ties": "red", "slots": slots, "slot_count": len(slots)}
    base["dice"] = "0" * 16
    return Battle.from_dict(base | {"ships": ships, "agenda": [{"step": "round"}]} | rest, dice)


def duel(red=None, blue=None, gap=MEDIUM, **rest):
    """Two ships, given as figures, with red to act."""
    return position(at(0, red), at(gap, blue), **rest)


def sheet(battle, key="red_0"):
    return battle.to_dict()["ships"][key]


def both(battle, field):
    """One figure of red's first ship and of blue's."""
    return sheet(battle)[field], sheet(battle, "blue_0")[field]


def gap(battle, key="red_0", other="blue_0"):
    return abs(sheet(battle, key)["pose"]["place"] - sheet(battle, other)["pose"]["place"])


def arc(battle, slot=0, other=1):
    """The facing in which the ship in one slot has the ship in another."""
    return ("fore", "starboard", "aft", "port")[battle.state.ships[slot].pose.bearings[other]]


def marks(battle, key="red_0"):
    return {system: count for system, count in sheet(battle, key)["marks"].items() if count}


def crew(battle, field, key="red_0"):
    return [person[field] for person in sheet(battle, key)["crew"]]
