"""The drawing surface that every ruleset's pictures share."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from starfray.core.names import NOBODY
from starfray.render.narration import ship_names

if TYPE_CHECKING:
    from starfray.definition import Ruleset

Colour = tuple[int, ...]  # red, green, blue and, if it is to be see-through, alpha
Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom

WIDTH, HEIGHT = 960, 640
TOP = 44  # the heading takes the rows above this
FINE = 2  # drawn this much larger and then shrunk, for smooth edges

SPACE = (9, 12, 24)
PANEL = (20, 26, 46, 235)
FAINT = (58, 68, 98)
DIM = (140, 152, 184)
INK = (230, 235, 248)
GOLD = (255, 205, 96)
SIDE_COLOURS = ((255, 104, 96), (92, 170, 255), (170, 178, 190))
HULL = ((1, 0), (-0.75, 0.7), (-0.4, 0), (-0.75, -0.7))  # a dart that points right


def faded(colour: Colour, alpha: int) -> Colour:
    return (*colour[:3], alpha)


@cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size * FINE)


@cache
def _stars() -> Image.Image:
    image = Image.new("RGB", (WIDTH * FINE, HEIGHT * FINE), SPACE)
    pen = ImageDraw.Draw(image, "RGBA")
    for across, down, glow in np.random.default_rng(0).random((260, 3)):
        x, y, radius = across * image.width, down * image.height, 0.6 + 1.4 * glow**3
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), faded(INK, int(160 * glow)))
    return image


def _fine(points: Sequence[Point]) -> list[Point]:
    return [(x * FINE, y * FINE) for x, y in points]


class Canvas:
    """WIDTH by HEIGHT pixels of space. Angles are in degrees, clockwise from the right."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names  # of the ships, by slot
        self.image = _stars().copy()
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def text(
        self,
        at: Point,
        words: str,
        colour: Colour = INK,
        size: int = 13,
        anchor: str = "lm",
        room: float = WIDTH,
    ) -> None:
        """Words, cut short if they are wider than `room`. The anchors are Pillow's."""
        font = _font(size)
        while len(words) > 4 and font.getlength(words) > room * FINE:
            words = words[:-4] + "..."
        self.pen.text(_fine([at])[0], words, colour, font, anchor)

    def line(self, points: Sequence[Point], colour: Colour = FAINT, width: float = 1) -> None:
        self.pen.line(_fine(points), colour, round(width * FINE), joint="curve")

    def polygon(
        self, points: Sequence[Point], fill: Colour | None = None, edge: Colour | None = None
    ) -> None:
        self.pen.polygon(_fine(points), fill, edge)

    def box(
        self, box: Box, fill: Colour | None = PANEL, edge: Colour | None = None, corner: float = 6
    ) -> None:
        self.pen.rounded_rectangle(_fine([box[:2], box[2:]]), corner * FINE, fill, edge, FINE)

    def circle(
        self, at: Point, radius: float, fill: Colour | None = None, edge: Colour | None = None
    ) -> None:
        self.pen.ellipse(self._around(at, radius), fill, edge, FINE)

    def wedge(self, at: Point, radius: float, start: float, end: float, fill: Colour) -> None:
        self.pen.pieslice(self._around(at, radius), start, end, fill)

    def bar(self, box: Box, share: float, colour: Colour) -> None:
        """A gauge, filled from the left."""
        left, top, right, bottom = box
        self.box(box, FAINT, corner=1)
        if share > 0:
            self.box((left, top, left + (right - left) * min(share, 1), bottom), colour, corner=1)

    def ship(self, at: Point, heading: float, colour: Colour, size: float = 14) -> None:
        cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
        x, y = at
        hull = [(x + size * (u * cos - v * sin), y + size * (u * sin + v * cos)) for u, v in HULL]
        self.polygon(hull, colour)

    @staticmethod
    def _around(at: Point, radius: float) -> list[Point]:
        return _fine([(at[0] - radius, at[1] - radius), (at[0] + radius, at[1] + radius)])


def paint(ruleset: Ruleset, battle: Any) -> np.ndarray:
    """A battle under its heading, as rows of RGB pixels."""
    canvas = Canvas(ship_names(battle))
    ruleset.draw(battle, canvas)
    canvas.box((0, 0, WIDTH, TOP - 8), faded(PANEL, 255), corner=0)
    heading = f"{battle.scenario.decode()}, round {battle.round} of {battle.round_limit}"
    canvas.text((14, 18), f"{ruleset.title}: {heading}", size=15, room=WIDTH * 0.45)
    if battle.ending == NOBODY:
        now = f"{canvas.names[battle.task.ship]}: {ruleset.decisions.at(battle.task.decision).text}"
    else:
        result = {1: "Red wins", 0: "A draw", -1: "Blue wins"}[int(np.sign(battle.red_reward))]
        now = f"{result}: {ruleset.endings.at(battle.ending).text}"
    canvas.text((WIDTH - 14, 18), now, GOLD, 15, "rm", room=WIDTH * 0.5)
    return np.array(canvas.image.reduce(FINE))
