"""Drawing the figures of invented ships."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

T = TypeVar("T")


@dataclass(frozen=True)
class Inventor:
    """It draws figures across the range that the books print or, if `wild`, out to the limits."""

    generator: np.random.Generator
    wild: bool

    def name(self) -> str:
        return f"Design {self.between(0, 9999)}"

    def between(self, low: int, high: int) -> int:
        return int(self.generator.integers(low, high + 1))

    def figure(self, low: int, high: int, least: int, limit: int) -> int:
        """From `low` to `high`. A wild one is as often one of the limits, or between them."""
        return self.extreme(least, limit) if self.maybe(0) else self.between(low, high)

    def extreme(self, least: int, limit: int) -> int:
        return self.pick([least, limit, self.between(least, limit)])

    def maybe(self, chance: float) -> bool:
        """In a wild ship, everything is an even chance."""
        return bool(self.generator.random() < (0.5 if self.wild else chance))

    def pick(self, choices: Iterable[T]) -> T:
        listed = list(choices)
        return listed[self.between(0, len(listed) - 1)]

    def some(self, choices: Iterable[T], chance: float) -> list[T]:
        return [choice for choice in choices if self.generator.random() < chance]
