"""d20 figures as the book prints them: `16d20`, `3,500 ft.`, `+8/+3`, `9d12/19-20`."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import NamedTuple

from starfray.files.blocks import Phrase
from starfray.files.notation import NUMBER, plain, roman
from starfray.files.notes import ignore

FEET_A_SQUARE = 500
FEET_A_METRE = 1 / 0.3  # as translations of the game round it
FIGURE = rf"(?<![\d,.]){NUMBER}(?![\d]|[.,]\d)"
SIGNED = rf"[+-]?\s?{FIGURE}"
REMARK = r"\s*(?:\(.*\)?)?\s*[.,;*]?"  # what may follow a figure
DICE = re.compile(rf"(?i)({FIGURE})\s?d(\d+)(?:\s?[x*]\s?(\d+))?(?:\s?([+-])\s?(\d+)(?![\d-]))?")
NOTHING = re.compile(r"(?i)\s*(?:none|nil|no|n/?a|unarmed|not applicable|-*)\.?\s*")


def insist(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def fault(given: object, reason: str) -> ValueError:
    """A refusal that names a block's line, or else quotes the words."""
    if isinstance(given, Phrase):
        return given.fault(reason)
    return ValueError(f'"{str(given)[:80]}": {reason}')


def pass_over(given: object, reason: str, called: str = "") -> None:
    if isinstance(given, Phrase):
        given.ignore(reason)
    else:
        ignore(f"{called or repr(given)} {reason}.")


def part_of(given: str, words: str) -> str:
    """Some of these words, which keep their place in a block."""
    return given.saying(words) if isinstance(given, Phrase) else words


def number(digits: str) -> int:
    """A figure of any length, as a number that its field can refuse."""
    return int(re.sub(r"[,\s]", "", digits)[:12])


def is_nothing(given: object) -> bool:
    return isinstance(given, str) and NOTHING.fullmatch(plain(given)) is not None


def figure(given: object) -> object:
    """`+3`, `2,000` or `7 (-8 size, +3 class, +2 Dex)`. Its field refuses anything else."""
    if isinstance(given, bool):
        raise ValueError("Input should be a whole number")
    found = isinstance(given, str) and re.fullmatch(
        rf"(?i)\s*({SIGNED})\s*(?:%|hp|hit points)?{REMARK}", plain(given)
    )
    return number(found[1]) if found else given


def dice_of(sides: int, multiple: int = 1) -> Callable[[object], object]:
    """A reader of the number of dice in `3d10`, or with a multiple in `2d12x10`."""
    usual = f"2d{sides}" + f"x{multiple}" * (multiple > 1)

    def count(given: object) -> object:
        if not (isinstance(given, str) and DICE.search(plain(given))):
            return figure(given)
        dice = Dice.read(given)
        insist(dice[1:] == (sides, multiple, 0), f"These dice are rolled as in {usual}")
        return dice.number

    return count


def feet(words: str) -> float | None:
    """The first length in these words."""
    found = re.search(
        rf"(?i)((?<![\d,.]){NUMBER}(?:\.\d+)?)[\s-]*(f(?:t|eet|oot)\b|'|m(?:et(?:er|re)s?)?\b|km\b|miles?\b)",
        plain(words),
    )
    if not found:
        return None
    unit = found[2].lower()
    per_unit = {"km": 1000 * FEET_A_METRE, "mi": 5280}.get(unit[:2], 1)
    metric = unit == "m" or unit.startswith("me")
    return float(found[1].replace(",", "")[:12]) * (FEET_A_METRE if metric else per_unit)


def squares(given: object) -> object:
    """`3,500 ft. (7 sq.)`, either half of that, or a number: of feet, if it is 500 or more."""
    if isinstance(given, str):
        counted = re.search(rf"(?i)({FIGURE})[\s-]*sq", plain(given))
        length = feet(given)
        if length is None:
            given = number(counted[1]) if counted else figure(given)
        else:
            whole = math.floor(length / FEET_A_SQUARE + 1e-6)
            insist(whole or not length, f"It is less than one square, of {FEET_A_SQUARE} feet")
            agreed = not counted or number(counted[1]) == whole
            insist(agreed, f"Its feet and squares disagree: a square is {FEET_A_SQUARE} feet")
            return whole
    if type(given) is int and given >= FEET_A_SQUARE and given % FEET_A_SQUARE == 0:
        return given // FEET_A_SQUARE
    return figure(given)


def in_feet(count: int) -> str:
    return f"{count * FEET_A_SQUARE:,} ft."


def sensor_class(given: object) -> object:
    """`II`, `2` or `Class II sensor array`."""
    found = isinstance(given, str) and re.search(r"(?i)\b([ivx]+|\d{1,3})\b", given)
    return figure(roman(found[1])) if found else figure(given)


def threat(given: object) -> object:
    """`19-20` as 19."""
    found = isinstance(given, str) and re.fullmatch(r"\s*(\d\d?)\s*-\s*20\s*", plain(given))
    return int(found[1]) if found else figure(given)


class Dice(NamedTuple):
    """Damage such as `3d6x10+5`."""

    number: int
    sides: int
    multiple: int = 1
    added: int = 0

    @classmethod
    def read(cls, words: str) -> Dice:
        found = DICE.search(plain(words))
        if found is None:
            raise ValueError("Damage is given as dice, such as 12d8")
        added = number(found[4] + found[5]) if found[4] else 0
        return cls(number(found[1]), number(found[2]), number(found[3] or "1"), added)

    @property
    def average(self) -> float:
        return self.number * (self.sides + 1) / 2 * self.multiple + self.added

    def __str__(self) -> str:
        tail = f"x{self.multiple}" * (self.multiple != 1) + f"{self.added:+}" * (self.added != 0)
        return f"{self.number}d{self.sides}{tail}"


def items_of(given: str) -> list[str]:
    """The parts of a list. Commas inside brackets, quotes and numbers part nothing."""
    words, items, depth, start = plain(given), [], 0, 0
    marks = r'"[^"]*"|[(\[]|[)\]](?:\s+(?=\d+ [a-z]|battery))?|;|\sand\s'
    marks += (
        r"|,(?!\d{3}\b|\s*(?:heavy|CHE|nuclear|improved|advanced)\s*(?:[(,;]|$))"  # laser, heavy
    )
    for mark in re.finditer(marks, words, re.IGNORECASE):
        depth = max(depth + (mark[0] in "([") - (mark[0][0] in ")]"), 0)
        closes = mark[0][0] in ")]"
        if depth == 0 and mark[0][0] != '"' and (len(mark[0]) > 1 or not closes):
            items.append(words[start : mark.start() + closes])
            start = mark.end()
    tidied = (item.strip(" .") for item in [*items, words[start:]])
    return [part_of(given, item) for item in tidied if not is_nothing(item)]


def listed(given: object) -> list[object] | None:
    """A line of text or a list, as a list. Anything else is for its field to refuse."""
    if isinstance(given, str):
        return list(items_of(given))
    return list(given) if isinstance(given, list | tuple) else None


def split_remark(item: str) -> tuple[str, str]:
    """`1 laser (range incr. 3,000 ft.)` as what stands outside the brackets, and what inside."""
    words = plain(item)
    outside = re.sub(r"[(\[].*[)\]]|[(\[].*", " ", words)
    inside = re.search(r"[(\[](.*)[)\]]|[(\[](.*)", words)
    return " ".join(outside.split()), (inside[1] or inside[2] or "") if inside else ""
