"""Void Drifters in pictures and words: the line of bands, the ships' sheets, dice and orders."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots, number_in_side, opposing, side_size, side_slots
from starfray.drifters.actions import ORDER_OF, Order
from starfray.drifters.agenda import Decision
from starfray.drifters.chases import chase_target
from starfray.drifters.crew import census, holder, in_zone
from starfray.drifters.dice import NUMBERED
from starfray.drifters.space import covers, toward
from starfray.drifters.spend_table import Spend
from starfray.drifters.state import ORBIT, Battle, Ship
from starfray.drifters.systems import is_flying, is_loaded, out_of_control
from starfray.drifters.vocabulary import Band, Die, Facing, Hazard, Model, Post, System, Zone
from starfray.render import narration
from starfray.render.canvas import DIM, FAINT, GOLD, INK, SIDE_COLOURS, WIDTH, Canvas, Point, faded

MARGIN = 90
LINE_Y = 176
LABEL_ROOM = 18  # under the line, for the names of the bands
SHEETS_TOP, SHEETS_HEIGHT = 334, 302
HEAT_COLOUR = (255, 150, 60)
SYSTEM_COLOUR = (150, 220, 170)
POST_LABELS = ("Capt", "Helm", "Eng", "Sens", "Astro", "Med")
PASSING = {
    Decision.ORDER: "Declare nothing more",
    Decision.HANGAR: "Launch and recover nothing more",
    Decision.BOONS: "Leave the rest unspent",
    Decision.BANES: "Leave the rest unspent",
    Decision.INTERCEPT: "Let it through",
    Decision.EXTRA_MOVE: "Stay put",
    Decision.REACTION: "Hold fire",
    Decision.PURSUIT: "Let it go",
    Decision.OFFSET: "Come out where planned",
    Decision.KNOCK_OUT: "Save the loss for a larger ship",
}


def show_dice(purpose: int, dice: Sequence[narration.Die], modifier: int) -> str:
    """`Mastery 4 12, Ability 7 against Trial 3 3`. The net result is an event of its own."""
    if dice and dice[0].kind == NUMBERED:
        return narration.add_up(purpose, dice, modifier)
    sides: tuple[list[str], list[str]] = [], []
    for kind, group in groupby(dice, lambda die: die.kind):
        faces = " ".join(str(die.face) for die in group)
        sides[kind >= Die.PERIL].append(f"{Die.at(kind).text} {faces}")
    good, bad = (", ".join(side) for side in sides)
    return (good or "no dice") + (f" against {bad}" if bad else "")


def describe(battle: Battle, action: int) -> str | None:
    task, order = battle.task, ORDER_OF[action]
    choice, ship = action - order, battle.ships[task.ship]
    if order == Order.PASS:
        at_helm = task.decision == Decision.ORDER and battle.turn.post == Post.HELM
        return "Hold Position" if at_helm else PASSING.get(Decision.at(task.decision))
    if order == Order.SPEND:
        return next(s.text for s in Spend if (s.check, s.effect) == (battle.check.roll, choice))
    if order in (Order.FIRE, Order.RELOAD):
        verb = "Fire" if order == Order.FIRE else "Work on"
        return f"{verb} the {_weapon(ship, battle.turn.post - Post.MOUNT_0)}"
    named = task.other if task.decision == Decision.PINPOINT else battle.order.target
    aimed = task.decision == Decision.PINPOINT or (
        task.decision == Decision.DETAIL and battle.order.order != Order.FIRE_FIXED
    )
    owner = battle.ships[named] if aimed and named != NOBODY else ship
    if order == Order.SYSTEM and System.MOUNT_0 <= choice < System.BAY_0:
        mount = choice - System.MOUNT_0
        return f"Choose mount {mount}, the {_weapon(owner, mount)}"
    if order == Order.CREW and owner.crew[choice].post != NOBODY:
        return f"Choose crew member {choice}, at {Post.at(owner.crew[choice].post).text}"
    return None


def _weapon(ship: Ship, mount: int) -> str:
    return Model.at(ship.design.mounts[mount].model).text


def draw(battle: Battle, canvas: Canvas) -> None:
    flying = [slot for slot in all_slots(battle) if is_flying(battle.ships[slot])]
    places = [battle.ships[slot].pose.place for slot in flying] or [0]
    spare = max(Band.EXTREME + 1 - (max(places) - min(places)), 0)
    span = min(places) - spare // 2, max(places) + (spare + 1) // 2
    _draw_bands(battle, canvas, span)
    for slot in flying:
        ship = battle.ships[slot]
        for other, colour in ((ship.docked_with, SYSTEM_COLOUR), (ship.held_by, HEAT_COLOUR)):
            if other != NOBODY:
                canvas.line([_spot(battle, slot, span), _spot(battle, other, span)], colour, 3)
    volley = battle.volley
    if volley.ship != NOBODY and volley.target != NOBODY:
        canvas.line(
            [_spot(battle, volley.ship, span), _spot(battle, volley.target, span)], GOLD, 1.5
        )
    for slot in flying:
        _draw_ship(battle, canvas, slot, _spot(battle, slot, span))
    for slot in all_slots(battle):
        _draw_sheet(battle, canvas, slot)
    for side in (Side.RED, Side.BLUE):
        line = battle.lines[side]
        if line.starting_strength:
            words = f"Battle Strength {line.strength} of {line.starting_strength}"
            canvas.text((22 + 474 * side, SHEETS_TOP - 12), words, SIDE_COLOURS[side], 12)


def _x(place: int, span: tuple[int, int]) -> float:
    return MARGIN + (WIDTH - 2 * MARGIN) * (place - span[0]) / (span[1] - span[0])


def _spot(battle: Battle, slot: int, span: tuple[int, int]) -> Point:
    """Red's ships stack above the line, and blue's below."""
    ship = battle.ships[slot]
    size = side_size(battle, ship.side)
    lane = 46 if size == 1 else 24 + 96 * number_in_side(battle, slot) / max(size - 1, 2)
    return _x(ship.pose.place, span), LINE_Y + (
        lane + LABEL_ROOM if ship.side == Side.BLUE else -lane
    )


def _draw_bands(battle: Battle, canvas: Canvas, span: tuple[int, int]) -> None:
    """The places, named by their range from the ship that decides."""
    canvas.line([(MARGIN, LINE_Y), (WIDTH - MARGIN, LINE_Y)])
    here = battle.ships[max(battle.task.ship, 0)].pose.place
    for place in range(max(span[0], here - 40), min(span[1], here + 40) + 1):
        canvas.circle((_x(place, span), LINE_Y), 2.5, DIM)
        if abs(place - here) <= Band.EXTREME and span[1] - span[0] <= 12:
            canvas.text(
                (_x(place, span), LINE_Y + 11), Band.at(abs(place - here)).text, DIM, 10, "mm"
            )


def _heading(battle: Battle, slot: int) -> float:
    """The bow's direction, given the facing in which the ship has its nearest enemy."""
    ship = battle.ships[slot]
    enemies = [o for o in side_slots(battle, opposing(ship.side)) if is_flying(battle.ships[o])]
    if not enemies:
        return 180.0 * ship.side
    other = min(enemies, key=lambda o: abs(battle.ships[o].pose.place - ship.pose.place))
    bearing = 0 if toward(battle, slot, ship.pose, other) > 0 else 180
    return bearing - 90 * ship.pose.bearings[other]


def _draw_ship(battle: Battle, canvas: Canvas, slot: int, at: Point) -> None:
    ship, heading = battle.ships[slot], _heading(battle, slot)
    colour = faded(SIDE_COLOURS[ship.side], 80 if ship.hidden else 255)
    lone = side_size(battle, ship.side) == 1
    size = (11 if lone else 6) + min(ship.design.scale, 7)
    for mount in range(ship.design.mount_count):
        for facing in Facing:
            if covers(ship.design.mounts[mount], facing) and is_loaded(ship, mount):
                middle = heading + 90 * facing
                canvas.wedge(
                    at, size * (2.1 if lone else 1.7), middle - 44, middle + 44, faded(colour, 34)
                )
    canvas.ship(at, heading, colour, size)
    level = ("", " (above)", " (below)")[ship.pose.elevation]
    left = at[0] > WIDTH - 200
    beside = at[0] + (-2.3 if left else 2.3) * size, at[1]
    canvas.text(beside, ship.design.name.decode() + level, DIM, 11, "rm" if left else "lm", 130)


def _status(battle: Battle, slot: int) -> str:
    ship = battle.ships[slot]
    if not ship.in_play:
        return "out of the fight"
    boarders = sum(in_zone(census(battle, slot, opposing(ship.side)), zone) for zone in Zone)
    notes = (
        (ship.stowed, "stowed"),
        (out_of_control(ship), "out of control"),
        (ship.hidden, "hidden"),
        (ship.drifting, "drifting"),
        (ship.stance.evasion, "evading"),
        (ship.this_round.leaving, "leaving"),
        (ship.altitude < ORBIT, f"altitude {ship.altitude}"),
        (ship.chase.against != NOBODY, f"chase {ship.chase.tally}/{chase_target(battle, slot)}"),
        (boarders, f"boarders {boarders}"),
        (ship.critical_count, f"criticals {ship.critical_count}"),
        *((ship.hazards[hazard], hazard.text) for hazard in Hazard),
    )
    return ", ".join(words for holds, words in notes if holds)


def _draw_sheet(battle: Battle, canvas: Canvas, slot: int) -> None:
    ship, design = battle.ships[slot], battle.ships[slot].design
    pitch = min(SHEETS_HEIGHT / side_size(battle, ship.side), 100)
    left, top = 12 + ship.side * 474, SHEETS_TOP + pitch * number_in_side(battle, slot)
    colour = SIDE_COLOURS[ship.side] if ship.in_play else FAINT
    row = (pitch - 4) / 3
    canvas.box(
        (left, top, left + 462, top + pitch - 4), edge=GOLD if slot == battle.task.ship else FAINT
    )
    canvas.text(
        (left + 10, top + row * 0.55), canvas.names[slot], colour, 14 if row > 20 else 11, room=190
    )
    canvas.text((left + 452, top + row * 0.55), _status(battle, slot), DIM, 11, "rm", 245)
    gauges = (
        ("Hull", design.hull_points - ship.hull_damage, design.hull_points, colour),
        ("System", design.system_points - ship.system_damage, design.system_points, SYSTEM_COLOUR),
        ("Heat", ship.heat, design.heat_threshold, HEAT_COLOUR),
    )
    for index, (label, now, full, tint) in enumerate(gauges):
        x, y = left + 10 + 150 * index, top + row * 1.5
        canvas.text((x, y), f"{label} {now}/{full}", size=11)
        canvas.bar((x + 78, y - 3, x + 140, y + 3), now / full, tint if ship.in_play else DIM)
    _draw_posts(battle, canvas, slot, (left + 10, top + row * 2.42))


def _draw_posts(battle: Battle, canvas: Canvas, slot: int, at: Point) -> None:
    """A lamp for each seat: lit if it is held, and gold if it is declaring."""
    ship = battle.ships[slot]
    labels = [*POST_LABELS, *(f"G{mount}" for mount in range(ship.design.mount_count))]
    x, y = at
    for post, label in enumerate(labels):
        held = holder(ship, post) != NOBODY
        speaking = battle.turn.ship == slot and battle.turn.post == post
        tint = GOLD if speaking else INK if held else FAINT
        canvas.circle((x + 3, y), 3, tint if held else None, tint)
        canvas.text((x + 9, y), label, tint, 10)
        x += 44 if post < Post.MOUNT_0 else 30
