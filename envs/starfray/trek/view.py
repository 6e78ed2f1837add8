"""Trek in pictures and words: the line of ranges, a sheet for each ship, and orders in context."""

from __future__ import annotations

from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots, number_in_side, side_size
from starfray.render.canvas import DIM, FAINT, GOLD, SIDE_COLOURS, WIDTH, Canvas, Point, faded
from starfray.render.narration import ship_names
from starfray.trek.actions import ORDER_OF, Order
from starfray.trek.state import Battle, Ship
from starfray.trek.vocabulary import Ability, Decision, Goal, Range

MARGIN = 60
LINE_Y = 200
SHEETS_TOP = 340
SHORT_NAMES = ("Crew", "Data", "Def", "Fire", "Hull", "Man", "Sens", "Warp")
PASSING = {
    Decision.TURN: "End the turn",
    Decision.NEXT_TARGET: "Hold the rest of the Firepower",
    Decision.BOOST: "Add no auxiliary dice",
    Decision.DEFEND: "Add no auxiliary dice",
    Decision.LEAVE: "Stay in the battle",
}


def describe(battle: Battle, action: int) -> str | None:
    task = battle.task
    if action == Order.PASS:
        return PASSING[Decision.at(task.decision)]
    if ORDER_OF[action] == Order.AUXILIARY and task.other != task.ship:
        dice = action - Order.AUXILIARY + 1
        return f"Send {dice}d6 of auxiliary power to {ship_names(battle)[task.other]}"
    return None


def draw(battle: Battle, canvas: Canvas) -> None:
    _draw_line(battle, canvas)
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        if ship.towing != NOBODY:
            canvas.line([_spot(battle, slot), _spot(battle, ship.towing)], (120, 255, 190, 150), 4)
    attempt = battle.attempt
    if attempt.target != NOBODY:
        canvas.line([_spot(battle, attempt.ship), _spot(battle, attempt.target)], GOLD, 1.5)
    for slot in all_slots(battle):
        if battle.ships[slot].in_play:
            _draw_ship(battle, canvas, slot)
        if battle.ships[slot].side != Side.NEUTRAL:
            _draw_sheet(battle, canvas, slot)


def _x(battle: Battle, place: float) -> float:
    return MARGIN + (WIDTH - 2 * MARGIN) * place / max(battle.last_place, 1)


def _spot(battle: Battle, slot: int) -> Point:
    """Red's ships stack above the line, and blue's below."""
    ship = battle.ships[slot]
    lane = (-1, 1, 0)[ship.side] * (30 + 28 * number_in_side(battle, slot))
    return _x(battle, ship.place), LINE_Y + lane


def _draw_line(battle: Battle, canvas: Canvas) -> None:
    """The places, shaded by their range from the ship that decides."""
    if battle.task.ship != NOBODY:
        here = battle.ships[battle.task.ship]
        for depth, reach in enumerate((Range.TORPEDO, Range.PHASER, Range.TRANSPORTER)):
            left = max(_x(battle, here.place - reach - 0.4), 8)
            right = min(_x(battle, here.place + reach + 0.4), WIDTH - 8)
            top = 42 + 3 * depth
            canvas.box((left, top, right, 330), faded(SIDE_COLOURS[here.side], 14))
            canvas.text((left + 6, top + 12), reach.text, DIM, 10)
    canvas.line([(MARGIN, LINE_Y), (WIDTH - MARGIN, LINE_Y)])
    for place in range(battle.last_place + 1):
        canvas.circle((_x(battle, place), LINE_Y), 2.5, DIM)
    if battle.goal == Goal.RESCUE:
        canvas.circle((_x(battle, battle.haven), LINE_Y), 9, edge=GOLD)
        canvas.text((_x(battle, battle.haven), LINE_Y + 18), "safety", GOLD, 11, "mm")


def _draw_ship(battle: Battle, canvas: Canvas, slot: int) -> None:
    ship, (x, y) = battle.ships[slot], _spot(battle, slot)
    colour = faded(SIDE_COLOURS[ship.side], 90 if ship.cloaked else 255)
    size = 9 + 2 * min(ship.design.size_class, 3)
    canvas.ship((x, y), (0, 180, 130)[ship.side], colour, size)
    if ship.ratings[Ability.DEFENSES]:
        canvas.circle((x, y), size + 4, edge=faded(colour, 110))
    label = f"{battle.survivors} aboard" if ship.side == Side.NEUTRAL else ship.design.name.decode()
    flip = x > WIDTH - 150
    canvas.text((x + (-22 if flip else 22), y - 8), label, DIM, 11, "rm" if flip else "lm", 120)


def _status(ship: Ship) -> str:
    if not ship.in_play:
        return "out of the fight"
    up = sum(left > 0 for left in ship.hit_points)
    notes = (
        (ship.cloaked, "cloaked"),
        (ship.towed_by != NOBODY, "in tow"),
        (ship.jamming, "jamming"),
        (ship.shields_open, "shields open"),
        (True, f"officers {up}/{ship.design.officer_count}"),
        (True, f"power {ship.auxiliary}"),
    )
    return ", ".join(words for holds, words in notes if holds)


def _draw_sheet(battle: Battle, canvas: Canvas, slot: int) -> None:
    ship = battle.ships[slot]
    pitch = 74 if side_size(battle, ship.side) > 2 else 100
    left, top = 12 + ship.side * 474, SHEETS_TOP + pitch * number_in_side(battle, slot)
    bottom = top + pitch - 6
    colour = SIDE_COLOURS[ship.side] if ship.in_play else FAINT
    canvas.box((left, top, left + 462, bottom), edge=GOLD if slot == battle.task.ship else FAINT)
    canvas.text((left + 10, top + 15), canvas.names[slot], colour, 14, room=170)
    canvas.text((left + 452, top + 15), _status(ship), DIM, 11, "rm", 265)
    for ability in Ability:
        x, now, full = left + 10 + 56 * ability, ship.ratings[ability], ship.design.ratings[ability]
        canvas.text((x, bottom - 27), f"{SHORT_NAMES[ability]} {now}", size=12)
        canvas.bar((x, bottom - 16, x + 49, bottom - 10), now / max(full, 1), colour)
