"""The one way in which a user's seed becomes random streams.

A `use`, such as `"captain", 1`, names one of a seed's streams. Different uses are unrelated, and
with no seed every stream is fresh.
"""

from __future__ import annotations

import numpy as np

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
