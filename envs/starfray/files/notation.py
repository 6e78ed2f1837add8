"""Figures and names as books print them and people type them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TypeVar

from starfray.core.names import Names

N = TypeVar("N", bound=Names)

DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
APOSTROPHES = "\u2018\u2019\u02bc"
QUOTES = "\u201c\u201d\u201e"
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
PLAIN = str.maketrans(
    dict.fromkeys(DASHES, "-")
    | dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys(QUOTES, '"')
    | dict.fromkeys(INVISIBLE, "")
    | {"\u00d7": "x", "\u2044": "/"}
)
# Commas part the thousands. Any other comma is no part of a number.
NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)"
NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")


def plain(text: str) -> str:
    """Without the typesetter's dashes, quotes, spaces and ligatures."""
    return unicodedata.normalize("NFKC", text).translate(PLAIN)


def whole(given: object) -> object:
    """`"+2"` and `"20,141"` as numbers. Anything else is left for its field to take or refuse."""
    if isinstance(given, bool):
        raise ValueError("Input should be a whole number")
    found = isinstance(given, str) and re.fullmatch(rf"\s*([+-]?)\s*({NUMBER})\s*", plain(given))
    return int(found[1] + found[2].replace(",", "")) if found else given


def roman(given: object) -> object:
    """`"II"` as 2, up to ten."""
    numeral = given.strip().lower() if isinstance(given, str) else None
    return NUMERALS.index(numeral) + 1 if numeral in NUMERALS else given


def as_key(typed: object) -> str:
    """`Pilot's Dex Modifier` as `pilots_dex_modifier`."""
    return "_".join(re.sub(r"[-_]", " ", plain(str(typed)).lower().replace("'", "")).split())


def singulars(key: str) -> Iterator[str]:
    """A key, and then whatever it may be the plural of."""
    yield key
    for plural, singular in (("s", ""), ("es", ""), ("ies", "y")):
        if key.endswith(plural):
            yield key.removesuffix(plural) + singular


def find_name(names: type[N], typed: object, aliases: Mapping[str, N] = {}) -> N | None:
    """The member with this key, words or alias, in the singular or the plural."""
    known, key = _spellings(names), as_key(typed)
    for spelling in singulars(key):
        for table in (known, aliases):
            if spelling in table:
                return table[spelling]  # type: ignore[return-value]
    return None


@cache
def _spellings(names: type[Names]) -> dict[str, Names]:
    return {as_key(member.text): member for member in names} | {m.key: m for m in names}
