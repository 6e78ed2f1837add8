"""Standing between a captain and its battles, to count its orders and to withhold some."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from starfray.adapters.versus import orders_from
from starfray.core import loops
from starfray.core.names import tidy_key
from starfray.core.state import MAX_ACTIONS
from starfray.definition import Ruleset
from starfray.engine import Engine
from starfray.errors import StarfrayError, unknown
from starfray.files.reading import read_table
from starfray_agents.captains import Captain


def usual_groups(ruleset: Ruleset) -> dict[str, list[str]]:
    return read_table(Path(__file__).with_name("groups.toml")).get(ruleset.name, {})


def actions_called(ruleset: Ruleset, names: Iterable[str]) -> tuple[int, ...]:
    """The numbers of these actions. An order's name, such as `board`, stands for all of its own."""
    orders = {order.key: range(order, order + len(order.actions())) for order in ruleset.orders}
    known = {name: [number] for name, number in ruleset.action_numbers.items()} | orders
    numbers: set[int] = set()
    for name in names:
        if tidy_key(name) not in known:
            raise unknown("order", name, known)
        numbers.update(known[tidy_key(name)])
    if 0 in numbers:
        raise StarfrayError("`pass` cannot be forbidden: it is what a captain falls back on.")
    return tuple(sorted(numbers))


class Bridge:
    """Flies as its captain does, less the `forbidden` actions, and counts the orders given.

    A forbidden action is allowed after all where the only other course is to give up.
    """

    def __init__(self, captain: Captain, forbidden: Iterable[int] = ()) -> None:
        self.captain, self.ruleset = captain, captain.ruleset
        self.given = np.zeros(len(self.ruleset.actions), np.int64)
        bits = np.isin(np.arange(MAX_ACTIONS), list(forbidden))
        self.forbidden = bits[: len(self.given)]
        self.forbidden_words = np.packbits(bits, bitorder="little").view("<i8")

    @property
    def orders(self) -> Counter[str]:
        """How often each order has been given, whatever its target or amount."""
        totals = np.bincount(self.ruleset.orders.by_action(), self.given)
        return +Counter({order.key: int(totals[order]) for order in self.ruleset.orders})

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        if self.captain.pilot == loops.CALLER:
            self._withhold(engine, rows)
            actions = orders_from(self.captain, engine, rows)
        else:
            actions = self._ask_pilot(engine, rows)
        self.given += np.bincount(actions, minlength=len(self.given))
        return actions

    def _ask_pilot(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        """A tactic that picks a forbidden action is asked again, with that no longer on offer."""
        chosen = engine.ask(self.captain.pilot, rows)
        for row in self._withhold(engine, rows[self.forbidden[chosen]]).tolist():
            chosen[rows == row] = engine.choose_again(row, self.captain.pilot)
        return chosen

    def _withhold(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        """Take the forbidden actions off offer in these rows. Returns those where it could."""
        if len(rows) == 0 or not self.forbidden.any():
            return rows[:0]
        offers = engine.battles["legal"]["words"]
        rows = rows[(offers[rows] & self.forbidden_words).any(axis=1)]
        others = offers[rows] & ~self.forbidden_words & ~engine.battles["giving_up"]["words"][rows]
        rows = rows[others.any(axis=1)]
        offers[rows] &= ~self.forbidden_words
        engine.mask[rows] &= ~self.forbidden
        return rows
