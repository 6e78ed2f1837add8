"""The names of a ship's weapons and people.

No rule reads them, and a batch would copy them thousands of times, so a design holds only their
key: give it the field `names: bytes = labels()`. An engine keeps the names that its ships use.
"""

from __future__ import annotations

import base64
import hashlib
import json
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any
from weakref import WeakValueDictionary

KEY_BYTES = 8
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
MOST_AWAITING = 8192  # sets of names that are kept though no engine uses them


class Labels:
    """Lists of names, by what they name. An empty name leaves a thing with its usual one."""

    def __init__(self, lists: dict[str, list[str]]) -> None:
        self.lists = lists
        digest = hashlib.sha256(json.dumps(lists, sort_keys=True).encode()).digest()
        self.key = base64.b64encode(digest)[:KEY_BYTES]

    def __reduce__(self) -> tuple[Any, ...]:
        return _kept, (self.lists,)


_KNOWN: WeakValueDictionary[bytes, Labels] = WeakValueDictionary()
_AWAITING: deque[Labels] = deque(maxlen=MOST_AWAITING)


def _kept(lists: dict[str, list[str]]) -> Labels:
    made = Labels(lists)
    _AWAITING.append(kept := _KNOWN.setdefault(made.key, made))
    return kept


def key_of(lists: Mapping[str, Sequence[str | None]]) -> bytes:
    """What to put in `design.names`, for lists such as `{"weapons": ["Bow gun", None]}`."""
    named = {kind: [name or "" for name in names] for kind, names in lists.items() if any(names)}
    return _kept(named).key if named else b""


def labels_at(key: bytes) -> Labels | None:
    return _KNOWN.get(key)


def called(design: Any, kind: str, number: int, usually: str) -> str:
    """The name of a ship's weapon or person with this number, if it was given one."""
    found = labels_at(design.names)
    names = found.lists.get(kind, []) if found else []
    return (0 <= number < len(names) and names[number]) or usually


def ordinal(index: int) -> str:
    """`first` for 0."""
    return ORDINALS[index] if index < len(ORDINALS) else f"{index + 1}th"


def told_apart(names: list[str], index: int) -> str:
    """One of these names, with `first` or `second` before it if it has a twin."""
    name = names[index]
    return f"{ordinal(names[:index].count(name))} {name}" if names.count(name) > 1 else name
