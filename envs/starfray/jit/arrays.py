"""Compiling a loop over plain arrays, which is no rule and needs none of our pipeline."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numba import njit


def array_loop(function: Callable[..., Any]) -> Callable[..., Any]:
    """Its indices go unchecked, and its sums may be taken in any order. It frees the GIL."""
    return njit(nogil=True, fastmath={"contract", "reassoc"})(function)
