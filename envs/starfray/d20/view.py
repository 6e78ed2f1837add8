"""d20 in pictures and words: the grid with its footprints, a sheet for each ship, and orders."""

from __future__ import annotations

import math

from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots, number_in_side
from starfray.d20.actions import ORDER_OF, Order
from starfray.d20.attacks import intercepts
from starfray.d20.crew import full_hit_points, in_fight, nearest_enemy
from starfray.d20.defense import defense
from starfray.d20.equipment import Obstacle, System, Type, Weapon
from starfray.d20.grid import Body
from starfray.d20.state import MAX_WING, Battle, Ship
from starfray.d20.vocabulary import Condition, Decision, Goal, Hold
from starfray.render.canvas import (
    DIM,
    FAINT,
    GOLD,
    HEIGHT,
    INK,
    SIDE_COLOURS,
    TOP,
    WIDTH,
    Box,
    Canvas,
    Point,
    faded,
)

SHEETS_LEFT = 716
MARGIN = 10
LEAST_SQUARES = 20  # across the picture
ROCKS = {
    Obstacle.ASTEROID: (128, 112, 96),
    Obstacle.DEBRIS_CLOUD: (150, 140, 120),
    Obstacle.ICEBALL: (170, 215, 235),
    Obstacle.SPACE_HULK: (96, 110, 118),
}
TETHER = (120, 255, 190, 170)
PASSING = {
    Decision.TURN: "End the turn",
    Decision.COURSE: "End the move",
    Decision.OPPORTUNITY: "Let it go by",
    Decision.SQUARE: "Lay the mine in the square nearest the enemy",
    Decision.DIVIDE: "Share the damage evenly",
}


def describe(battle: Battle, action: int) -> str | None:
    task, order = battle.task, Order.at(ORDER_OF[action])
    choice, striking = action - order, task.decision == Decision.STRIKE
    if order == Order.PASS:
        return PASSING[Decision.at(task.decision)]
    if order == Order.SYSTEM:
        return f"{'Strike its' if striking else 'Jury-rig the'} {System.at(choice).text}"
    if order == Order.WEAPON or action < Order.AID:
        owner = battle.ships[task.other if striking else task.ship]
        name = Weapon.at(owner.design.mounts[choice].weapon).text
        if order == Order.WEAPON:
            return f"{'Strike its' if striking else 'Jury-rig the'} {name}"
        return order.text.replace("weapon {}", f"the {name}")
    return None


class Board:
    """The part of the grid that holds the ships, as large as the picture allows."""

    def __init__(self, battle: Battle) -> None:
        ships = [battle.ships[slot] for slot in all_slots(battle) if battle.ships[slot].in_play]
        across = [end for ship in ships for end in (ship.x, ship.x + ship.space)] or [0]
        down = [end for ship in ships for end in (ship.y, ship.y + ship.space)] or [0]
        if battle.goal == Goal.CONVOY:
            across.append(battle.width)
        room = SHEETS_LEFT - 2 * MARGIN, HEIGHT - TOP - MARGIN
        wanted = max(max(across) - min(across) + 6, LEAST_SQUARES), max(down) - min(down) + 6
        self.scale = min(
            room[0] / min(wanted[0], battle.width), room[1] / min(wanted[1], battle.height)
        )
        self.columns = self._window(across, room[0], battle.width)
        self.rows = self._window(down, room[1], battle.height)
        self.left = MARGIN + (room[0] - len(self.columns) * self.scale) / 2
        self.top = TOP + (room[1] - len(self.rows) * self.scale) / 2

    def _window(self, ends: list[int], pixels: float, squares: int) -> range:
        count = min(int(pixels / self.scale + 1e-6), squares)
        first = min(max((min(ends) + max(ends) - count) // 2, 0), squares - count)
        return range(first, first + count)

    def point(self, x: float, y: float) -> Point:
        """A place on the grid, kept within the window."""
        x = min(max(x, self.columns.start), self.columns.stop) - self.columns.start
        y = min(max(y, self.rows.start), self.rows.stop) - self.rows.start
        return self.left + x * self.scale, self.top + y * self.scale

    def box(self, body: Body, border: int = 0) -> Box:
        far = body.space + border
        return *self.point(body.x - border, body.y - border), *self.point(
            body.x + far, body.y + far
        )

    def centre(self, body: Body) -> Point:
        return self.point(body.x + body.space / 2, body.y + body.space / 2)

    def shows(self, body: Body) -> bool:
        corners = (0, body.space - 1)
        return all(body.x + k in self.columns and body.y + k in self.rows for k in corners)


def draw(battle: Battle, canvas: Canvas) -> None:
    board = Board(battle)
    _draw_grid(battle, board, canvas)
    _draw_objects(battle, board, canvas)
    flying = [slot for slot in all_slots(battle) if battle.ships[slot].in_play]
    for slot in flying:
        ship = battle.ships[slot]
        if intercepts(ship):
            shade = faded(SIDE_COLOURS[ship.side], 14 if ship.took_opportunity else 38)
            canvas.box(board.box(ship, 1), shade, corner=0)
    for slot in sorted(flying, key=lambda slot: -battle.ships[slot].space):
        _draw_ship(battle, board, canvas, slot)
    task = battle.task
    if task.ship != NOBODY and task.other in flying:
        ends = battle.ships[task.ship], battle.ships[task.other]
        canvas.line([board.centre(ship) for ship in ends], GOLD, 1.5)
    shown = [slot for slot in all_slots(battle) if slot in flying or battle.ships[slot].carrier < 0]
    pitch = min((HEIGHT - TOP - 4) / len(shown), 74)
    for row, slot in enumerate(shown):
        _draw_sheet(battle, canvas, slot, TOP + row * pitch, pitch - 4)


def _draw_grid(battle: Battle, board: Board, canvas: Canvas) -> None:
    columns, rows = board.columns, board.rows
    for x in range(columns.start, columns.stop + 1):
        goal = battle.goal == Goal.CONVOY and x == battle.width
        colour = GOLD if goal else DIM if x in (0, battle.width) else faded(FAINT, 110)
        canvas.line([board.point(x, rows.start), board.point(x, rows.stop)], colour, 1 + goal)
        if x % 5 == 0 and x < columns.stop:
            canvas.text(board.point(x + 0.5, rows.start + 0.5), str(x), DIM, 9, "mm")
    for y in range(rows.start, rows.stop + 1):
        colour = DIM if y in (0, battle.height) else faded(FAINT, 110)
        canvas.line([board.point(columns.start, y), board.point(columns.stop, y)], colour)
        if y % 5 == 0 and rows.start < y < rows.stop:
            canvas.text(board.point(columns.start + 0.5, y + 0.5), str(y), DIM, 9, "mm")


def _draw_objects(battle: Battle, board: Board, canvas: Canvas) -> None:
    for index, hazard in enumerate(battle.hazards[: battle.hazard_count]):
        if hazard.hit_points == 0 or not board.shows(hazard):
            continue
        (x, y), radius = board.centre(hazard), hazard.space * board.scale / 2
        colour = ROCKS[Obstacle.at(hazard.kind)]
        reaches = [(k * math.tau / 11, 0.85 + 0.15 * math.sin(k * k + index)) for k in range(11)]
        outline = [(x + radius * r * math.cos(a), y + radius * r * math.sin(a)) for a, r in reaches]
        canvas.polygon(outline, faded(colour, 60 if hazard.kind == Obstacle.DEBRIS_CLOUD else 255))
    for mine in battle.mines:
        if mine.layer != NOBODY and board.shows(mine):
            colour = SIDE_COLOURS[battle.ships[mine.layer].side]
            canvas.box(board.box(mine, 1), None, faded(colour, 150 if mine.armed else 50), 0)
            canvas.circle(board.centre(mine), board.scale / 5, colour, INK)
    for slot in all_slots(battle):
        stance = battle.ships[slot].stance
        for speck in range(12 * stance.chaff):
            at = board.point(
                stance.chaff_x + speck * 0.618 % 1, stance.chaff_y + (speck + 0.5) / 12
            )
            canvas.circle(at, 1.2, INK)


def _heading(battle: Battle, board: Board, slot: int) -> float:
    """Facing has no effect, so each ship is drawn facing its nearest enemy."""
    ship, other = battle.ships[slot], nearest_enemy(battle, slot)
    if other == NOBODY:
        return 0 if ship.side == Side.RED else 180
    (x, y), (to_x, to_y) = board.centre(ship), board.centre(battle.ships[other])
    return math.degrees(math.atan2(to_y - y, to_x - x))


def _draw_ship(battle: Battle, board: Board, canvas: Canvas, slot: int) -> None:
    ship = battle.ships[slot]
    colour = SIDE_COLOURS[ship.side] if in_fight(ship) else DIM
    hull = faded(colour, 110 if ship.working[System.CLOAKING_SCREEN] else 255)
    edge = GOLD if slot == battle.task.ship else faded(colour, 170)
    left, top, right, _ = box = board.box(ship)
    canvas.box(box, faded(colour, 40), edge, 2)
    heading = _heading(battle, board, slot)
    if ship.design.type == Type.ULTRALIGHT:
        earlier = (battle.ships[other] for other in range(slot))
        taken = sum(other.members for other in earlier if (other.x, other.y) == (ship.x, ship.y))
        for quarter in range(taken, taken + ship.members):
            across, down = divmod(quarter % MAX_WING, 2)
            at = board.point(ship.x + 0.27 + across * 0.46, ship.y + 0.27 + down * 0.46)
            canvas.ship(at, heading, hull, board.scale * 0.25)
    else:
        canvas.ship(board.centre(ship), heading, hull, (right - left) * 0.42)
    if ship.decoy:
        canvas.circle((right - 4, top + 4), 2.5, edge=INK)
    if ship.holders:
        canvas.circle(board.centre(ship), (right - left) * 0.7, edge=TETHER)
    canvas.text((left - 1, top - 1), str(number_in_side(battle, slot)), colour, 10, "rb")


def _status(battle: Battle, slot: int) -> str:
    ship: Ship = battle.ships[slot]
    if not ship.in_play:
        return "off the board"
    notes = (
        (True, f"Defense {defense(battle, slot)}"),
        (ship.hit_points[0] == 0, "disabled"),
        (ship.hit_points[0] < 0, "breaking apart"),
        (ship.flat_footed, "flat-footed"),
        (ship.holders, "held"),
        (ship.holding != NOBODY, f"holds with {Hold.at(ship.hold).text}"),
        *((ship.conditions[condition], condition.text) for condition in Condition),
        (sum(ship.damaged), f"{sum(ship.damaged)} damaged"),
        (ship.stance.readied != NOBODY, "readied"),
        (ship.craft, f"{ship.craft} craft"),
        (ship.mines, f"{ship.mines} mines"),
    )
    return ", ".join(words for holds, words in notes if holds)


def _draw_sheet(battle: Battle, canvas: Canvas, slot: int, top: float, height: float) -> None:
    ship = battle.ships[slot]
    colour = SIDE_COLOURS[ship.side] if ship.in_play else FAINT
    left, right, bottom = SHEETS_LEFT + 8, WIDTH - 16, top + height
    edge = GOLD if slot == battle.task.ship else FAINT
    canvas.box((SHEETS_LEFT, top, WIDTH - 8, bottom), edge=edge)
    title = f"{number_in_side(battle, slot)}  {canvas.names[slot]}"
    canvas.text((left, top + min(12, height * 0.3)), title, colour, 12, room=160)
    if ship.in_play:
        left_in_all = f"{sum(ship.hit_points):,} hp"
        canvas.text((right, top + min(12, height * 0.3)), left_in_all, INK, 11, "rm")
    if height > 42:
        canvas.text(
            (left, (top + bottom) / 2 + 2), _status(battle, slot), DIM, 10, room=right - left
        )
    pitch = (right - left + 3) / max(ship.members, 1)
    for member in range(ship.members):
        share, x = ship.hit_points[member] / full_hit_points(battle, ship), left + member * pitch
        canvas.bar((x, bottom - 11, x + pitch - 3, bottom - 6), share, colour)
