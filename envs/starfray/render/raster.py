"""A battle as pixels: its picture, with a heading above and the ships' sheets beside it."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from starfray.core.names import NOBODY
from starfray.core.sides import all_slots
from starfray.guide import Gauge, Sheet
from starfray.render import canvas as colours
from starfray.render.canvas import DIM, FAINT, GOLD, INK, PANEL, Box, Canvas, Shape, drawn, faded

if TYPE_CHECKING:
    from starfray.definition import Ruleset

WIDTH, HEIGHT = 960, 640
TOP = 36  # the heading takes the rows above this
SHEETS_LEFT = 680
CAPTION_LINE = 19  # pixels
FINE = 2  # drawn this much larger and then shrunk, for smooth edges
GAUGES_A_ROW = 4


@cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size * FINE)


@cache
def _stars() -> Image.Image:
    image = Image.new("RGB", (WIDTH * FINE, HEIGHT * FINE), colours.SPACE)
    pen = ImageDraw.Draw(image, "RGBA")
    for across, down, glow in np.random.default_rng(0).random((260, 3)):
        x, y, radius = across * image.width, down * image.height, 0.6 + 1.4 * glow**3
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), faded(INK, int(160 * glow)))
    return image


def _fitted(words: str, size: int, room: float) -> str:
    while len(words) > 4 and _font(size).getlength(words) > room * FINE:
        words = words[:-4] + "..."
    return words


class Painter:
    """Paints shapes, each by the method of its kind, this far down an image."""

    def __init__(self, image: Image.Image, down: float = 0) -> None:
        self.pen, self.down = ImageDraw.Draw(image, "RGBA"), down

    def paint(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            getattr(self, shape["kind"])(**{k: v for k, v in shape.items() if k != "kind"})

    def _fine(self, points: Iterable[Sequence[float]]) -> list[tuple[float, float]]:
        return [(x * FINE, (y + self.down) * FINE) for x, y in points]

    def _around(self, at: Sequence[float], radius: float) -> list[tuple[float, float]]:
        return self._fine([(at[0] + way * radius, at[1] + way * radius) for way in (-1, 1)])

    def text(self, fill: str, edge: None, at: Any, words: str, size: int, anchor: str) -> None:
        self.pen.text(self._fine([at])[0], words, fill, _font(size), anchor)

    def line(self, fill: None, edge: str, points: Any, width: float) -> None:
        self.pen.line(self._fine(points), edge, round(width * FINE), joint="curve")

    def polygon(self, fill: str | None, edge: str | None, points: Any) -> None:
        self.pen.polygon(self._fine(points), fill, edge)

    def box(self, fill: str | None, edge: str | None, box: Box, corner: float) -> None:
        self.pen.rounded_rectangle(self._fine([box[:2], box[2:]]), corner * FINE, fill, edge, FINE)

    def circle(self, fill: str | None, edge: str | None, at: Any, radius: float) -> None:
        self.pen.ellipse(self._around(at, radius), fill, edge, FINE)

    def wedge(self, fill: str, edge: None, at: Any, radius: float, angles: Any) -> None:
        self.pen.pieslice(self._around(at, radius), angles[0], angles[1], fill)

    def ship(self, fill: str, edge: str | None, at: Any, size: float, **rest: Any) -> None:
        middle, bow = complex(*at), cmath.rect(size, math.radians(rest["heading"]))
        corners = (middle + bow * complex(*corner) for corner in rest["outline"])
        self.polygon(fill, None, [(corner.real, corner.imag) for corner in corners])
        if edge:
            self.circle(None, edge, at, size * 1.2)
        self.text(fill, None, np.add(at, rest["label_at"]), rest["label"], 11, "mm")


def paint(
    ruleset: Ruleset, battle: Any, viewer: int = NOBODY, caption: Sequence[str] | None = None
) -> np.ndarray:
    """Rows of RGB pixels, of what `viewer` may know. A `caption` takes room from the picture."""
    image, foot = _stars().copy(), HEIGHT - (len(caption) * CAPTION_LINE + 12 if caption else 0)
    Painter(image, TOP).paint(drawn(ruleset, battle, viewer, (SHEETS_LEFT, foot - TOP)).shapes)
    frame = Canvas(ruleset, battle, viewer, WIDTH, HEIGHT)
    frame.box((SHEETS_LEFT, 0, WIDTH, HEIGHT), colours.SPACE, corner=0)
    _draw_heading(ruleset, battle, frame)
    if caption:
        frame.box((0, foot, SHEETS_LEFT, HEIGHT), faded(PANEL, 255), corner=0)
        for row, line in enumerate(caption):
            frame.text((14, foot + 15 + row * CAPTION_LINE), _fitted(line, 13, SHEETS_LEFT - 28))
    ships = battle.ships
    shown = [slot for slot in all_slots(battle) if ships[slot].in_play or ships[slot].carrier < 0]
    pitch = min((HEIGHT - TOP - 6) / max(len(shown), 1), 130)
    for row, slot in enumerate(shown):
        box = SHEETS_LEFT + 6, TOP + 6 + row * pitch, WIDTH - 6, TOP + 2 + (row + 1) * pitch
        _draw_sheet(battle, frame, slot, ruleset.guide.whole_sheet(battle, slot, viewer), box)
    Painter(image).paint(frame.shapes)
    return np.array(image.reduce(FINE))


def _draw_heading(ruleset: Ruleset, battle: Any, frame: Canvas) -> None:
    frame.box((0, 0, WIDTH, TOP), faded(PANEL, 255), corner=0)
    heading = f"{battle.scenario.decode()}, round {battle.round} of {battle.round_limit}"
    frame.text((14, 18), _fitted(f"{ruleset.title}: {heading}", 15, WIDTH * 0.45), size=15)
    now = ""
    if battle.ending != NOBODY:
        result = {1: "Red wins", 0: "A draw", -1: "Blue wins"}[int(np.sign(battle.red_reward))]
        now = f"{result}: {ruleset.endings.at(battle.ending).text}"
    elif frame.commanding and battle.task.decision != NOBODY:
        now = f"{frame.names[battle.task.ship]}: {ruleset.decisions.at(battle.task.decision).text}"
    frame.text((WIDTH - 14, 18), _fitted(now, 15, WIDTH * 0.5), GOLD, 15, "rm")


def _draw_sheet(battle: Any, frame: Canvas, slot: int, sheet: Sheet, box: Box) -> None:
    """The name, as many rows of gauges as fit, and then as many lines of words."""
    ship, (left, top, right, bottom) = battle.ships[slot], box
    colour = colours.SIDE_COLOURS[ship.side] if ship.in_play else FAINT
    frame.box(box, edge=GOLD if frame.commanding and slot == battle.task.ship else FAINT)
    left, right, y = left + 8, right - 8, top + 10
    name = _fitted(frame.names[slot], 12, 150)
    frame.text((left, y), name, colour, 12)
    room = right - left - _font(12).getlength(name) / FINE - 8
    frame.text((right, y), _fitted(", ".join(sheet.notes), 10, room), DIM, 10, "rm")
    for first in range(0, len(sheet.gauges), GAUGES_A_ROW):
        if y + 22 <= bottom:
            y += 22
            _draw_gauges(
                frame, sheet.gauges[first:][:GAUGES_A_ROW], (left, y - 9, right, y), colour
            )
    figures = ", ".join(f"{label} {value}" for label, value in sheet.figures.items())
    for line in (figures, *sheet.weapons):
        if (y := y + 13) + 7 <= bottom:
            frame.text((left, y), _fitted(line, 10, right - left), DIM, 10)


def _draw_gauges(frame: Canvas, gauges: list[Gauge], box: Box, colour: colours.Colour) -> None:
    left, top, right, bottom = box
    pitch = (right - left + 5) / len(gauges)
    for column, gauge in enumerate(gauges):
        x, now = left + column * pitch, "?" if gauge.now is None else f"{gauge.now:,}"
        frame.text((x, top), f"{gauge.label} {now}", size=10)
        share, tint = (gauge.now or 0) / max(gauge.full, 1), colours.HEAT if gauge.rises else colour
        frame.bar((x, bottom - 3, x + pitch - 5, bottom), share, tint)
