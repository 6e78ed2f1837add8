"""Numbered vocabularies: small integers in the rules, words everywhere else."""

from __future__ import annotations

from enum import IntEnum
from typing import Any, Self

from starfray.errors import unknown


class Names(IntEnum):
    """Members are numbered from 0 in order. Each is assigned the words that it is shown with."""

    text: str

    def __new__(cls, text: str, *details: Any) -> Self:
        number = cls._next_number()
        member = int.__new__(cls, number)
        member._value_ = number
        member.text = text
        return member

    @classmethod
    def _next_number(cls) -> int:
        return len(cls.__members__)

    @classmethod
    def at(cls, number: int) -> Self:
        """The member with this number."""
        return cls(number)  # type: ignore[arg-type]

    @classmethod
    def named(cls, key: object) -> Self:
        """The member that files call `key`."""
        wanted = tidy_key(str(key))
        for member in cls:
            if member.key == wanted:
                return member
        raise unknown(cls.__name__.lower(), key, cls.keys())

    @classmethod
    def keys(cls) -> list[str]:
        return [member.key for member in cls]

    @property
    def key(self) -> str:
        """The member's name in files."""
        return self.name.lower()


def tidy_key(typed: str) -> str:
    """A name as users type it (`Bird of Prey`, `data-banks`) in the form that code uses."""
    return "_".join(typed.lower().replace("-", " ").split())


class Side(Names):
    RED = "Red"
    BLUE = "Blue"
    NEUTRAL = "Neutral"


class Combatant(Names):
    RED = "red"
    BLUE = "blue"


SIDES = ("red", "blue")
NOBODY = -1  # in place of a ship's slot, or of a side
