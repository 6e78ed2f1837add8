"""The drawing surface that every ruleset's pictures share.

It only lists shapes, as JSON values. `raster.py` paints them, and the browser page makes them SVG.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from starfray.core.names import NOBODY
from starfray.core.sides import all_slots, flagship, ship_id
from starfray.definition import Ruleset
from starfray.render.lettering import spread_labels

Colour = tuple[int, ...]  # red, green, blue and, if it is to be see-through, alpha
Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom
Shape = dict[str, Any]

SPACE = (9, 12, 24)
PANEL = (20, 26, 46, 235)
FAINT = (58, 68, 98)
DIM = (140, 152, 184)
INK = (230, 235, 248)
GOLD = (255, 205, 96)
BEAM = (120, 255, 190)
HEAT = (255, 150, 60)
SIDE_COLOURS = ((255, 104, 96), (92, 170, 255), (170, 178, 190))

# The starboard half of each outline, from bow to stern, as hundredths of the ship's size.
FIGHTER, CRUISER, CAPITAL = range(3)
_HALVES = (
    "100,0 10,22 -35,80 -70,80 -50,25 -75,15 -60,0",
    "100,0 78,20 38,30 10,15 -25,16 -30,47 2,49 -4,65 -95,65 -90,48 -55,46 -55,17 -80,12 -80,0",
    "100,0 86,14 30,26 25,38 -35,48 -45,62 -85,62 -80,36 -100,30 -100,10 -85,8 -85,0",
)


def _outline(half: str) -> list[Point]:
    starboard = [(int(u) / 100, int(v) / 100) for u, v in (at.split(",") for at in half.split())]
    return starboard + [(u, -v) for u, v in starboard[-2:0:-1]]


OUTLINES = tuple(map(_outline, _HALVES))


def faded(colour: Colour, alpha: int) -> Colour:
    return (*colour[:3], alpha)


def css(colour: Colour | None) -> str | None:
    return None if colour is None else f"#{bytes(colour).hex()}"


def _rounded(numbers: Iterable[float]) -> list[float]:
    return [round(float(number), 1) for number in numbers]


class Canvas:
    """`width` by `height` pixels of space. Angles are in degrees, clockwise from the right.

    Draw nothing that `viewer` cannot know. That is a side's number, or NOBODY for a game master.
    """

    def __init__(
        self, ruleset: Ruleset, battle: Any, viewer: int, width: float, height: float
    ) -> None:
        self.viewer, self.width, self.height = viewer, width, height
        self.names = ruleset.guide.ship_names(battle, viewer)  # by slot
        self.ids = [ship_id(battle, slot) for slot in all_slots(battle)]
        self.shapes: list[Shape] = []
        self.courses: dict[int, list[list[float]]] = {}
        self.squares: list[tuple[list[float], list[int], list[list[float]]]] = []
        deciding = battle.task.ship
        # Whether the waiting decision is the viewer's to see, and the ship to measure ranges from.
        self.commanding = deciding != NOBODY and viewer in (NOBODY, battle.ships[deciding].side)
        self.focus = deciding if self.commanding else flagship(battle, max(viewer, 0))

    def _add(self, kind: str, fill: Colour | None, edge: Colour | None, **details: Any) -> None:
        self.shapes.append({"kind": kind, "fill": css(fill), "edge": css(edge), **details})

    def text(
        self, at: Point, words: str, colour: Colour = INK, size: int = 13, anchor: str = "lm"
    ) -> None:
        """The anchor is `l`, `m` or `r` and then `m`, for the middle of the line."""
        self._add("text", colour, None, at=_rounded(at), words=words, size=size, anchor=anchor)

    def line(self, points: Iterable[Point], colour: Colour = FAINT, width: float = 1) -> None:
        self._add("line", None, colour, points=[*map(_rounded, points)], width=width)

    def polygon(
        self, points: Iterable[Point], fill: Colour | None = None, edge: Colour | None = None
    ) -> None:
        self._add("polygon", fill, edge, points=[*map(_rounded, points)])

    def box(
        self, box: Box, fill: Colour | None = PANEL, edge: Colour | None = None, corner: float = 6
    ) -> None:
        self._add("box", fill, edge, box=_rounded(box), corner=corner)

    def circle(
        self, at: Point, radius: float, fill: Colour | None = None, edge: Colour | None = None
    ) -> None:
        self._add("circle", fill, edge, at=_rounded(at), radius=round(radius, 1))

    def wedge(self, at: Point, radius: float, start: float, end: float, fill: Colour) -> None:
        angles = _rounded((start, end))
        self._add("wedge", fill, None, at=_rounded(at), radius=round(radius, 1), angles=angles)

    def bar(self, box: Box, share: float, colour: Colour) -> None:
        """A gauge, filled from the left."""
        left, top, right, bottom = box
        self.box(box, FAINT, corner=1)
        if share > 0:
            self.box((left, top, left + (right - left) * min(share, 1), bottom), colour, corner=1)

    def ship(
        self,
        at: Point,
        heading: float,
        colour: Colour,
        size: float = 14,
        *,
        slot: int = NOBODY,
        build: int = FIGHTER,
        ring: Colour | None = None,
        label: str = "",
        label_side: int = 1,
    ) -> None:
        """Give its `slot`, and the page can glide it, point it out and show it being hit.

        If there is room, the label goes below it or, with a `label_side` of -1, above.
        """
        self._add(
            "ship",
            colour,
            ring,
            ship=None if slot == NOBODY else self.ids[slot],
            at=_rounded(at),
            heading=round(heading % 360),
            size=round(size, 1),
            outline=OUTLINES[build],
            label=label,
            label_at=_rounded((0, label_side * (size * 1.2 + 10))),
        )

    def short_name(self, slot: int) -> str:
        """Without its side, which the colour gives."""
        name = self.names[slot].removeprefix(f"{self.ids[slot].split('_')[0].capitalize()} ")
        return name if len(name) <= 22 else f"{name[:19]}..."

    def course(self, action: int, points: Iterable[Point]) -> None:
        """Where a legal action would take the deciding ship, to show while it is pointed at."""
        self.courses[action] = [*map(_rounded, points)]

    def square(self, box: Box, actions: list[int], points: Iterable[Point]) -> None:
        """A place that these actions, one after another, would take the deciding ship to."""
        self.squares.append((_rounded(box), actions, [*map(_rounded, points)]))


def drawn(ruleset: Ruleset, battle: Any, viewer: int, size: Point) -> Canvas:
    canvas = Canvas(ruleset, battle, viewer, *size)
    ruleset.draw(battle, canvas)
    canvas.shapes = spread_labels(canvas.shapes, size)
    return canvas
