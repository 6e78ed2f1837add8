"""What the reading of a ship assumed and what it ignored, for whoever wants to be told."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass
class Notes:
    """Each is a sentence."""

    assumed: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)


_TAKING: ContextVar[Notes | None] = ContextVar("notes", default=None)


@contextmanager
def taking_notes() -> Iterator[Notes]:
    """Notes go only to the innermost, so this also hushes the reading of some other ship."""
    token = _TAKING.set(notes := Notes())
    try:
        yield notes
    finally:
        _TAKING.reset(token)


def assume(sentence: str) -> None:
    """Say what was inferred, or taken as usual, where the ship's figures were silent."""
    if (notes := _TAKING.get()) and sentence not in notes.assumed:
        notes.assumed.append(sentence)


def ignore(sentence: str) -> None:
    """Say what was given and has no effect on a battle."""
    if (notes := _TAKING.get()) and sentence not in notes.ignored:
        notes.ignored.append(sentence)
