"""A position's `ask`: a decision out of turn, in a game master's words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from starfray.core.names import NOBODY, Side, tidy_key
from starfray.core.sides import flagship, opposing
from starfray.errors import StarfrayError, unknown, within
from starfray.guide import Moment
from starfray.runtime.codec import as_table

PATH = "position.ask"


class Asked:
    """The table under `ask`. `ship` decides, and `enemy` is the other ship in the matter."""

    def __init__(
        self, given: Any, moments: Mapping[str, Moment], battle: Any, ids: Sequence[str]
    ) -> None:
        self._table, self._battle, self._ids = as_table(given, PATH), battle, list(ids)
        if not moments:
            raise StarfrayError(f"{PATH}: this ruleset has no short forms.")
        self.key = list(moments)[self.choice("decision", list(moments))]
        self.moment = moments[self.key]
        for key in self._table:
            if key not in (known := ("decision", "ship", "enemy", *self.moment.keys)):
                raise StarfrayError(f"{PATH}: {unknown('key', key, known)}")
        self.ship = self._slot("ship", None, (Side.RED, Side.BLUE))
        other_side = opposing(battle.ships[self.ship].side)
        self.enemy = self._slot("enemy", flagship(battle, other_side), [other_side])

    def _given(self, key: str, default: Any) -> Any:
        if self._table.get(key, default) is None:
            raise StarfrayError(f"{PATH} needs `{key}`.")
        return self._table.get(key, default)

    def _slot(self, key: str, default: int | None, sides: Sequence[int]) -> int:
        ships = self._battle.ships
        fit = [n for n in range(len(self._ids)) if ships[n].in_play and ships[n].side in sides]
        if default is not None and key not in self._table:
            return default
        return fit[self.choice(key, [self._ids[slot] for slot in fit])]

    def friend(self, key: str) -> int:
        """A ship of the deciding side: left out, the deciding one."""
        return self._slot(key, self.ship, [self._battle.ships[self.ship].side])

    def number(self, key: str, low: int, high: int, default: int | None = None) -> int:
        return within(f"{PATH}.{key}", self._given(key, default), low, high)

    def numbers(self, key: str, high: int, most: int, default: list[int]) -> list[int]:
        given = self._given(key, default)
        if not (isinstance(given, list) and 1 <= len(given) <= most):
            raise StarfrayError(f"{PATH}.{key} must be a list of 1 to {most} numbers.")
        return [within(f"{PATH}.{key}", each, 0, high) for each in given]

    def choice(self, key: str, names: Sequence[str], default: int | None = None) -> int:
        """Its place among these names."""
        if default is not None and key not in self._table:
            return default
        wanted, known = tidy_key(str(self._given(key, None))), [*map(tidy_key, names)]
        if wanted not in known:
            raise StarfrayError(f"{PATH}.{key}: {unknown(key, self._table[key], known)}")
        return known.index(wanted)

    def weapon(self, names: Sequence[str], default: int = 0) -> int:
        """By its name, or by its place in the ship's list, from 0."""
        if not names:
            raise StarfrayError(f"{PATH}.weapon: that ship has no weapons.")
        if isinstance(self._table.get("weapon"), str):
            return self.choice("weapon", names)
        return self.number("weapon", 0, len(names) - 1, default)

    def insist(self, holds: object) -> None:
        if not holds:
            raise StarfrayError(
                f"{PATH}: the rules give {self._ids[self.ship]} no such choice here. It needs "
                f"{self.moment.needs}."
            )

    def whose_turn(self) -> int:
        """The ship whose turn goes on afterwards, unless the position says. NOBODY for none."""
        if self.moment.turn_of in (None, "enemy"):
            return self.enemy if self.moment.turn_of else NOBODY
        return self.friend(self.moment.turn_of)
