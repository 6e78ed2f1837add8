"""The picture of a d20 battle."""

from __future__ import annotations

import math
from itertools import product

from starfray.core.names import NOBODY, Side
from starfray.core.orders import is_legal
from starfray.core.sides import all_slots, opposing
from starfray.d20.actions import Order
from starfray.d20.guide import hazard_name, is_shown
from starfray.d20.rules.attacks import intercepts
from starfray.d20.rules.cloaks import is_unseen, known_middle
from starfray.d20.rules.crew import in_fight, nearest_enemy, speed
from starfray.d20.rules.grid import DX, DY, Body, forward, middle, on_board, sign, squares
from starfray.d20.rules.movement import has_room
from starfray.d20.state import MAX_WING, MINES_A_SIDE, Battle
from starfray.d20.vocabulary import (
    Decision,
    Direction,
    Goal,
    Manner,
)
from starfray.d20.vocabulary.equipment import Obstacle, System, Type
from starfray.render.canvas import (
    BEAM,
    CAPITAL,
    CRUISER,
    DIM,
    FAINT,
    GOLD,
    INK,
    SIDE_COLOURS,
    Box,
    Canvas,
    Point,
    faded,
)

MARGIN = 4
BORDER = 5  # squares round the ships, to move into
LEAST_SQUARES = 20  # across the picture
ROCKS = {
    Obstacle.ASTEROID: (128, 112, 96),
    Obstacle.DEBRIS_CLOUD: (150, 140, 120),
    Obstacle.ICEBALL: (170, 215, 235),
    Obstacle.SPACE_HULK: (96, 110, 118),
}


class Board:
    """The part of the grid that holds the ships in sight, as large as the picture allows."""

    def __init__(self, battle: Battle, canvas: Canvas) -> None:
        self.slots = [slot for slot in all_slots(battle) if is_shown(battle, slot, canvas.viewer)]
        ships = [battle.ships[slot] for slot in self.slots]
        across = [end for ship in ships for end in (ship.x, ship.x + ship.space)] or [0]
        down = [end for ship in ships for end in (ship.y, ship.y + ship.space)] or [0]
        if battle.goal == Goal.CONVOY:
            across.append(battle.width)
        room = canvas.width - 2 * MARGIN, canvas.height - 2 * MARGIN
        spans = (max(ends) - min(ends) + 2 * BORDER for ends in (across, down))
        wanted = max(next(spans), LEAST_SQUARES), next(spans)
        self.scale = min(
            room[0] / min(wanted[0], battle.width), room[1] / min(wanted[1], battle.height)
        )
        self.columns = self._window(across, room[0], battle.width)
        self.rows = self._window(down, room[1], battle.height)
        self.left = MARGIN + (room[0] - len(self.columns) * self.scale) / 2
        self.top = MARGIN + (room[1] - len(self.rows) * self.scale) / 2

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
    board = Board(battle, canvas)
    _draw_grid(battle, board, canvas)
    _draw_objects(battle, board, canvas)
    flying = board.slots
    for slot in flying:
        ship = battle.ships[slot]
        if intercepts(ship):
            shade = faded(SIDE_COLOURS[ship.side], 14 if ship.took_opportunity else 38)
            canvas.box(board.box(ship, 1), shade, corner=0)
    for slot in sorted(flying, key=lambda slot: -battle.ships[slot].space):
        _draw_ship(battle, board, canvas, slot)
    task = battle.task
    if task.ship in flying and task.other in flying:
        ends = battle.ships[task.ship], battle.ships[task.other]
        canvas.line([board.centre(ship) for ship in ends], GOLD, 1.5)
    if not canvas.commanding:
        return
    _mark_objects(battle, board, canvas)
    if task.decision == Decision.COURSE:
        _mark_legs(battle, board, canvas)
    if task.decision == Decision.COURSE or is_legal(battle, Order.MOVE):
        _mark_squares(battle, board, canvas)


def _mark_objects(battle: Battle, board: Board, canvas: Canvas) -> None:
    """Each hazard and mine that can be chosen, if it is in sight."""
    ship = battle.ships[battle.task.ship]
    mines = battle.mines[opposing(ship.side) * MINES_A_SIDE :][:MINES_A_SIDE]
    seen = ((n, mine) for n, mine in enumerate(mines, Order.TARGET_MINE) if mine.layer != NOBODY)
    bodies = [(action, mine) for action, mine in seen if not is_unseen(battle, mine)]
    for action, body in (*bodies, *enumerate(battle.hazards, Order.TARGET_HAZARD)):
        if is_legal(battle, action) and board.shows(body):
            canvas.course(action, [board.centre(ship), board.centre(body)])


def _mark_squares(battle: Battle, board: Board, canvas: Canvas) -> None:
    """Each that the move can end in, by diagonal steps and then straight ones."""
    slot, flight, ship = battle.task.ship, battle.flight, battle.ships[battle.task.ship]
    flying = battle.task.decision == Decision.COURSE
    left, diagonals = (
        (flight.squares_left, flight.diagonals) if flying else (speed(battle, slot), 0)
    )
    in_line = flying and flight.manner in (Manner.SURGE, Manner.SHIFT)
    legs = {(DX[d] * forward(ship), DY[d] * forward(ship)): Order.STEP + d for d in Direction}
    inner = ship.space // 2  # the square of the ship that the player points for
    for x, y in product(board.columns, board.rows):
        across, down = x - inner - ship.x, y - inner - ship.y
        to = ship.x + across, ship.y + down
        cost = squares(across, down, diagonals)
        if not (0 < cost <= left and on_board(battle, *to, ship.space)):
            continue
        steps = [
            (sign(across) * (n < abs(across)), sign(down) * (n < abs(down)))
            for n in range(max(abs(across), abs(down)))
        ]
        actions = [legs[step] for step in steps]
        barred = flying and not is_legal(battle, actions[0])
        if barred or (in_line and len(set(steps)) > 1) or not has_room(battle, slot, *to, True):
            continue
        bend = min(abs(across), abs(down))
        path = (0, 0), (sign(across) * bend, sign(down) * bend), (across, down)
        canvas.square(
            (*board.point(x, y), *board.point(x + 1, y + 1)),
            [*[Order.MOVE] * (not flying), *actions, Order.PASS],
            [
                board.point(ship.x + ship.space / 2 + u, ship.y + ship.space / 2 + v)
                for u, v in path
            ],
        )


def _mark_legs(battle: Battle, board: Board, canvas: Canvas) -> None:
    ship, flight = battle.ships[battle.task.ship], battle.flight
    x, y = ship.x + ship.space / 2, ship.y + ship.space / 2
    for direction in Direction:
        dx, dy = DX[direction] * forward(ship), DY[direction] * forward(ship)
        costs = (
            squares(n * dx, n * dy, flight.diagonals) for n in range(1, flight.squares_left + 1)
        )
        run = sum(cost <= flight.squares_left for cost in costs)
        for action, count in ((Order.STEP + direction, 1), (Order.RUN + direction, run)):
            if is_legal(battle, action):
                end = board.point(x + count * dx, y + count * dy)
                canvas.course(action, [board.centre(ship), end])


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
        canvas.text((x, y + radius + 7), hazard_name(battle, index), DIM, 10, "mm")
        if hazard.drift_x or hazard.drift_y:
            end = x + hazard.drift_x * board.scale, y + hazard.drift_y * board.scale
            canvas.line([(x, y), end], faded(colour, 170), 1.5)
    for mine in battle.mines:
        if mine.layer == NOBODY or not board.shows(mine):
            continue
        side = battle.ships[mine.layer].side
        if canvas.viewer in (NOBODY, side) or not is_unseen(battle, mine):
            colour = SIDE_COLOURS[side]
            canvas.box(board.box(mine, 1), None, faded(colour, 150 if mine.armed else 50), 0)
            canvas.circle(board.centre(mine), board.scale / 5, colour, INK)
    for slot in all_slots(battle):
        stance = battle.ships[slot].stance
        for speck in range(12 * stance.chaff):
            at = board.point(
                stance.chaff_x + speck * 0.618 % 1, stance.chaff_y + (speck + 0.5) / 12
            )
            canvas.circle(at, 1.2, INK)


def _heading(battle: Battle, slot: int) -> float:
    """Facing has no effect, so each ship is drawn facing its nearest enemy."""
    ship, other = battle.ships[slot], nearest_enemy(battle, slot)
    if other == NOBODY:
        return 0 if ship.side == Side.RED else 180
    (x, y), (to_x, to_y) = middle(ship), known_middle(battle, other)
    return math.degrees(math.atan2(to_y - y, to_x - x))


def _draw_ship(battle: Battle, board: Board, canvas: Canvas, slot: int) -> None:
    ship = battle.ships[slot]
    colour = SIDE_COLOURS[ship.side] if in_fight(ship) else DIM
    hull = faded(colour, 110 if ship.working[System.CLOAKING_SCREEN] else 255)
    edge = GOLD if slot == battle.task.ship else faded(colour, 170)
    left, top, right, _ = box = board.box(ship)
    canvas.box(box, faded(colour, 40), edge, 2)
    heading, label, side = _heading(battle, slot), canvas.short_name(slot), 2 * ship.side - 1
    if ship.design.type == Type.ULTRALIGHT:
        earlier = (battle.ships[other] for other in board.slots if other < slot)
        taken = sum(other.members for other in earlier if (other.x, other.y) == (ship.x, ship.y))
        for quarter in range(taken, taken + ship.members):
            across, down = divmod(quarter % MAX_WING, 2)
            at = board.point(ship.x + 0.27 + across * 0.46, ship.y + 0.27 + down * 0.46)
            alone = taken + ship.members == 1
            at, size = (board.centre(ship), 0.42) if alone else (at, 0.25)
            named = label if quarter == 0 else ""
            canvas.ship(
                at, heading, hull, board.scale * size, slot=slot, label=named, label_side=-1
            )
    else:
        at, size = board.centre(ship), (right - left) * 0.45
        build = CAPITAL if ship.design.type >= Type.HEAVY else CRUISER
        canvas.ship(at, heading, hull, size, slot=slot, build=build, label=label, label_side=side)
    if ship.decoy:
        canvas.circle((right - 4, top + 4), 2.5, edge=INK)
    if ship.holders:
        canvas.circle(board.centre(ship), (right - left) * 0.7, edge=faded(BEAM, 170))
