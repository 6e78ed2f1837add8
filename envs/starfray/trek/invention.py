"""Invented ships, as the tables that a ship file would hold."""

from __future__ import annotations

from typing import Any

from starfray.core.inventor import Inventor
from starfray.trek import state
from starfray.trek.vocabulary import Ability, Feature


def invent(yard: Inventor) -> dict[str, Any]:
    ratings = {ability.key: yard.figure(1, 12, 0, state.MAX_RATING) for ability in Ability}
    ratings["hull"] = ratings["hull"] if any(ratings.values()) else 1
    return {
        "name": yard.name(),
        **ratings,
        "size_class": yard.figure(1, 2, 0, state.MAX_SIZE_CLASS),
        "features": yard.some(Feature, 0.5),
        "officers": [_officer(yard) for _ in range(yard.figure(2, 6, 0, state.MAX_OFFICERS))],
    }


def _officer(yard: Inventor) -> dict[str, int]:
    return {
        "rating": yard.figure(2, 5, 0, state.MAX_OFFICER_RATING),
        "combat": yard.figure(2, 4, 0, state.MAX_OFFICER_RATING),
        "hit_points": yard.figure(8, 16, 1, state.MAX_HIT_POINTS),
        "armor": yard.figure(0, 1, 0, 6),
    }
