"""The errors that Starfray raises for its users' mistakes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")  # could drive a terminal
NO_SEQUEL = "nothing says what happens next. Leave out `agenda`, and give `to_act` or `ask`"


def printable(text: str) -> str:
    """`text` with each control character spelt out."""
    return CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


class StarfrayError(ValueError):
    """Bad input. The message names the cause, and nothing has been changed."""

    def __str__(self) -> str:
        return printable(super().__str__())  # since it may quote a stranger's file


class MissingExtra(StarfrayError, ImportError):
    """A part of Starfray was asked for whose packages are not installed."""


class DiceNeeded(StarfrayError):
    """The dictated dice ran out. `sides` lists the dice still wanted for the roll `purpose`."""

    def __init__(self, purpose: str, sides: list[int], wanted: str) -> None:
        super().__init__(purpose, sides, wanted)
        self.purpose = purpose
        self.sides = sides
        self.wanted = wanted

    def __str__(self) -> str:
        return f"More dice are needed: {self.wanted}, as {self.purpose}"


def unknown(kind: str, name: object, known: Iterable[str], most: int = 24) -> StarfrayError:
    """The error for a name that is not one of `known`, with the nearest, and up to `most` all."""
    choices = list(known)
    shown = str(name)[:80]
    nearest = get_close_matches(shown.lower(), choices, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    listing = f" Choose from: {', '.join(choices)}." if 0 < len(choices) <= most else ""
    return StarfrayError(f"Unknown {kind} {shown!r}.{hint}{listing}")


def within(name: str, value: int, low: int, high: int) -> int:
    """`value`, if it is a whole number in the stated limits."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or not low <= value <= high:
        raise StarfrayError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}.")
    return int(value)


def require(holds: object, otherwise: str) -> None:
    """Refuse a position in which something that the rules keep true does not hold."""
    if not holds:
        raise StarfrayError(f"position: {otherwise}.")


def refuse_repeats(kind: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise StarfrayError(f"Two {kind} are called {name!r}. Each needs a name of its own.")
