"""The one way in which a user's seed becomes random streams.

A `use`, such as `"captain", 1`, names one of a seed's streams. Different uses are unrelated, and
with no seed every stream is fresh.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from starfray.core.dice import FIRST_MIXER, SECOND_MIXER, STRIDE
from starfray.errors import within

MAX_SEED = (1 << 64) - 1


def generator_for(seed: int | None, *use: str | int) -> np.random.Generator:
    entropy = None if seed is None else within("seed", seed, 0, MAX_SEED)
    key = [int.from_bytes(part.encode()) if isinstance(part, str) else part for part in use]
    return np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=key))


def words_from(generator: np.random.Generator, count: int) -> np.ndarray:
    """Each can start a stream of the compiled rules."""
    return generator.bit_generator.random_raw(count)


def seed_for(seed: int | None, *use: str | int) -> int:
    return int(words_from(generator_for(seed, *use), 1)[0])


def branches(words: np.ndarray, numbers: Any) -> np.ndarray:
    """The word that lies so many steps along each of these streams, scrambled to start another."""
    with np.errstate(over="ignore"):
        word = words + (np.asarray(numbers, np.uint64) + np.uint64(1)) * np.uint64(STRIDE)
        word = (word ^ (word >> 30)) * np.uint64(FIRST_MIXER)
        word = (word ^ (word >> 27)) * np.uint64(SECOND_MIXER)
    return word ^ (word >> 31)


def fractions(words: np.ndarray) -> np.ndarray:
    """Each scrambled word as a number between 0 and 1."""
    return ((words >> 12) + 0.5) / (1 << 52)
