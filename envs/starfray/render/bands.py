"""The picture of a game in which every ship has a place on one line of range bands."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from starfray.core.names import Names, Side
from starfray.core.sides import number_in_side, side_size
from starfray.render.canvas import DIM, FAINT, INK, SIDE_COLOURS, Canvas, Point, faded
from starfray.render.lettering import width_of

LEAST_COLUMNS, MOST_MARKED = 7, 40
HEADING = 34  # pixels, for the names of the bands
NARROWEST_NAMED = 44


class Bands:
    """A column for each place in view. Red's ships stack above the line, and blue's below."""

    def __init__(
        self, battle: Any, canvas: Canvas, places: Sequence[int], spare: float = 0
    ) -> None:
        """`spare` is the share of the picture to leave empty at its foot."""
        self.battle, self.canvas = battle, canvas
        count = max(max(places) - min(places) + 3, LEAST_COLUMNS)
        first = (min(places) + max(places) + 2 - count) // 2
        self.places = range(first, first + count)
        self.step = canvas.width / count
        self.bottom = canvas.height * (1 - spare)
        self.middle = (self.bottom + HEADING) / 2

    def x(self, place: float) -> float:
        return (place - self.places.start + 0.5) * self.step

    def lane(self, side: int) -> float:
        """The height that each of a side's ships has."""
        return min((self.middle - HEADING - 8) / max(side_size(self.battle, side), 1), 120)

    def size(self, side: int, share: float) -> float:
        """For a ship that is this share of the largest."""
        return max(min(self.lane(side) * 0.36, self.step * 0.42) * share, 7)

    def spot(self, slot: int, place: float) -> Point:
        side = self.battle.ships[slot].side
        out = (number_in_side(self.battle, slot) + 0.45) * self.lane(side)
        return self.x(place), self.middle + (-1, 1, 0)[side] * out

    def label_side(self, slot: int) -> int:
        return -1 if self.battle.ships[slot].side == Side.RED else 1

    def draw(self, here: int, bands: type[Names], reach: int, ends: range | None = None) -> None:
        """Name each column by its range from `here`, and shade those within `reach`."""
        canvas, half = self.canvas, self.step / 2
        tint = SIDE_COLOURS[self.battle.ships[canvas.focus].side]
        canvas.line([(0, self.middle), (canvas.width, self.middle)], faded(FAINT, 170))
        widest = max(width_of(word, 1) for band in bands for word in band.text.split())
        size = min(12, int(self.step / widest))
        near = range(here - MOST_MARKED, here + MOST_MARKED)
        for place in (place for place in near if place in self.places):
            x, away = self.x(place), abs(place - here)
            column = x - half + 1, 0, max(x + half - 1, x - half + 1), self.bottom
            if ends is not None and place not in ends:
                canvas.box(column, (0, 0, 0, 150), corner=0)
                continue
            shade = faded(tint, 8 + 22 * (reach - away) // reach) if away <= reach else None
            canvas.box(column, shade or faded(FAINT, 22), corner=0)
            canvas.circle((x, self.middle), 2.5, DIM)
            if away < len(bands) and self.step >= NARROWEST_NAMED:
                for row, word in enumerate(bands.at(away).text.split()):
                    canvas.text((x, 14 + 13 * row), word, INK if away <= reach else DIM, size, "mm")
