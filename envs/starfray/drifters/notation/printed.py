"""What the readers of weapons, crew and equipment share. Blocks and ship files use them all."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from starfray.files.blocks import Phrase
from starfray.files.notation import plain, whole
from starfray.files.notes import ignore

NOTHING = ("", "none", "no", "n/a", "-", "--", "nil", "false", "unarmed")
LONGEST_ENTRY = 2000  # characters
N = r"(\d{1,6})(?!\d)"
IS = r" ?[:=]? ?"  # between a word and its figure
POWER = rf"(?:power load|power|load){IS}{N}|{N} power(?: load)?"
COUNTS = {"a": 1, "an": 1, "single": 1} | {
    word: number
    for number, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1
    )
}
LEADING_COUNT = re.compile(rf"(?i)(?:{N} ?x ?|({'|'.join(COUNTS)}|\d{{1,6}}) (?! ?[mc]m\b))(?=\S)")
TRAILING_COUNT = re.compile(rf"(?i) (?:x ?{N}|\(x? ?{N}\))$")
QUOTED = re.compile(r'"([^"]+)"')
BETWEEN_FIGURES = re.compile(r"(?i)(?:[\s/+&.:]|\b(?:and|plus|with|the)\b)*")
DEFLECTIONS = {
    1: ("deflection",),
    2: ("deflection", "aft_deflection"),
    3: ("deflection", "side_deflection", "aft_deflection"),
    4: ("deflection", "side_deflection", "side_deflection", "aft_deflection"),
}
FACINGS = {
    **dict.fromkeys(("fore", "forward", "front"), "deflection"),
    **dict.fromkeys(("port", "starboard", "side", "sides"), "side_deflection"),
    **dict.fromkeys(("aft", "rear"), "aft_deflection"),
}


@cache
def shipped(file: str) -> dict[str, Any]:
    """The roster, or the weapons' models."""
    return tomllib.loads((Path(__file__).parents[1] / file).read_text("utf-8"))


def tidy(typed: object) -> str:
    words = " ".join(plain(str(typed)).split())
    if len(words) > LONGEST_ENTRY:
        raise refusal(typed, f"An entry has at most {LONGEST_ENTRY:,} characters")
    return words


def is_nothing(typed: object) -> bool:
    return tidy(typed).lower().rstrip(".") in NOTHING


def like(source: object, words: str) -> str:
    """Other words from the same line, if `source` came from a block."""
    return source.saying(words) if isinstance(source, Phrase) else words


def is_from_a_block(words: object) -> bool:
    return isinstance(words, Phrase)


def refusal(source: object, reason: str) -> ValueError:
    return source.fault(f"{reason}.") if isinstance(source, Phrase) else ValueError(reason)


def set_aside(source: object, reason: str = "does not bear on combat") -> None:
    if isinstance(source, Phrase):
        source.ignore(reason)
    else:
        ignore(f'"{source}" {reason}.')


def items_of(words: str, marks: str = ",;") -> list[str]:
    """The items of a list in prose. Nothing in brackets or quotes parts them."""
    items, depth, quoted = [""], 0, False
    for letter in tidy(words):
        quoted ^= letter == '"'
        depth = max(depth + (not quoted) * ((letter == "(") - (letter == ")")), 0)
        if letter in marks and depth == 0 and not quoted:
            items.append("")
        else:
            items[-1] += letter
    trimmed = (re.sub(r"(?i)^(?:and|plus) ", "", item.strip(" .")) for item in items)
    return [like(words, item) for item in trimmed if item]


def pieces_of(words: str) -> list[str]:
    """The items of an entry, whatever their brackets."""
    return [piece for part in re.split(r"[,;()\[\]]| - ", words) if (piece := part.strip(" .:"))]


def counted(words: str) -> tuple[int | None, str]:
    """`2x railgun`, `two railguns` and `railgun x2`, as the count and the rest."""
    if found := LEADING_COUNT.match(words):
        count = (found[1] or found[2]).lower()
        return COUNTS.get(count) or int(count), words[found.end() :]
    if found := TRAILING_COUNT.search(words):
        return int(found[1] or found[2]), words[: found.start()]
    return None, words


class Grammar:
    """Patterns for the figures of an entry, each under its key. The first that fits is taken."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self.patterns = {k: re.compile(rf"(?:{p})(?!\w)", re.I) for k, p in patterns.items()}

    def read(self, piece: str) -> tuple[list[tuple[str, str]], str]:
        """The keys and values that a piece begins with, and the words that are left."""
        figures, rest = [], piece
        while rest := BETWEEN_FIGURES.sub("", rest, count=1):
            fits = ((key, pattern.match(rest)) for key, pattern in self.patterns.items())
            key, found = next((fit for fit in fits if fit[1]), ("", None))
            if found is None:
                break
            figures.append((key, _value(found)))
            rest = rest[found.end() :]
        return figures, rest

    def search(self, words: str) -> Iterator[tuple[str, str]]:
        """The keys and values that are anywhere in these words."""
        for key, pattern in self.patterns.items():
            if found := pattern.search(words):
                words = f"{words[: found.start()]},{words[found.end() :]}"
                yield key, _value(found)


def _value(found: re.Match[str]) -> str:
    return next(filter(None, found.groups()), "").lower()


def note(table: dict[str, Any], key: str, value: object) -> None:
    if table.setdefault(key, value) != value:
        raise ValueError(f"Its {key.replace('_', ' ')} is given twice, and differently")


def figure(given: object) -> object:
    """A whole number, or a dash for 0."""
    return 0 if isinstance(given, str) and given.strip() and is_nothing(given) else whole(given)


def deflections(given: str) -> dict[str, str]:
    """`1 / 0` is Fore and Aft, and four figures are Fore, Port, Starboard and Aft."""
    words = tidy(given).lower()
    numbers, sides = re.findall(r"-?\d+", words), re.findall(r"[a-z]+", words)
    keys = tuple(FACINGS.get(side, "") for side in sides) or DEFLECTIONS.get(len(numbers), ())
    table = {key: like(given, number) for key, number in zip(keys, numbers, strict=False)}
    if not numbers or len(keys) != len(numbers) or "" in table:
        raise refusal(given, 'Deflection is Fore and Aft, as in "1 / 0", or all four facings')
    if len(set(zip(keys, numbers, strict=True))) > len(table):
        raise refusal(given, "Port and Starboard have one Deflection between them")
    return table
