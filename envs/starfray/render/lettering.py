"""Moving a picture's words apart, so that none overprints another or leaves the picture."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

Box = tuple[float, float, float, float]

LABEL_SIZE = 12  # of a ship's
LINE = 1.08  # a line's height, by its size
RINGS = 5  # of places round a ship that its label may take


def width_of(words: str, size: float) -> float:
    """A little more than any usual font takes, since the picture does not know its own."""
    return size * sum(map(_breadth, words))


def _breadth(letter: str) -> float:
    if letter in "MWmw@%" or not letter.isascii():
        return 1.05
    return 0.36 if letter in " .,:;'!|iljI" else 0.76 if letter.isupper() else 0.63


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


class _Page:
    def __init__(self, size: Sequence[float]) -> None:
        self.size, self.taken = size, list[Box]()

    def place(
        self, words: str, size: float, middles: Iterable[Sequence[float]], avoided: list[Box]
    ) -> tuple[float, float] | None:
        """The first of these that is free, once it is moved inside the picture."""
        half, high = width_of(words, size) / 2, size * LINE / 2
        for across, down in middles if 2 * half <= self.size[0] else ():
            x = min(max(across, half), self.size[0] - half)
            y = min(max(down, high + 1), self.size[1] - high - 1)
            box = x - half, y - high, x + half, y + high
            if not any(_overlap(box, other) for other in (*self.taken, *avoided)):
                self.taken.append(box)
                return x, y
        return None


def _round_about(ship: dict[str, Any]) -> Iterator[tuple[float, float]]:
    (x, y), wanted = ship["at"], ship["label_at"][1]
    aside = ship["size"] * 1.2 + 4 + width_of(ship["label"], LABEL_SIZE) / 2
    for ring in range(RINGS):
        down = wanted + ring * LABEL_SIZE * 1.2 * (1 if wanted > 0 else -1)
        yield from ((x, y + down), (x, y - down))
        yield from (
            (x + way * aside, y + up * (down - wanted)) for up in (1, -1) for way in (1, -1)
        )


def spread_labels(shapes: list[dict[str, Any]], size: Sequence[float]) -> list[dict[str, Any]]:
    """Plain words move by a line at most, and ships' labels further. What finds no room is lost."""
    page, ships = _Page(size), [shape for shape in shapes if shape["kind"] == "ship"]
    for text in (shape for shape in shapes if shape["kind"] == "text"):
        (x, y), words, high = text["at"], text["words"], text["size"]
        ahead = width_of(words, high) / 2 * {"l": 1, "m": 0, "r": -1}[text["anchor"][0]]
        tried = ((x + ahead, y + lines * high * LINE) for lines in (0, 1, -1))
        found = page.place(words, high, tried, [])
        text["at"] = found and [round(found[0] - ahead, 1), round(found[1], 1)]
    hulls = [(x - r, y - r, x + r, y + r) for (x, y), r in ((s["at"], s["size"]) for s in ships)]
    for ship in (ship for ship in ships if ship["label"]):
        tries = (page.place(ship["label"], LABEL_SIZE, _round_about(ship), h) for h in (hulls, []))
        if found := next(filter(None, tries), None):
            ship["label_at"] = [round(to - at, 1) for to, at in zip(found, ship["at"], strict=True)]
        else:
            ship["label"] = ""
    return [shape for shape in shapes if shape["kind"] != "text" or shape["at"]]
