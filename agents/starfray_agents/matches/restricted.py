"""Counting a captain's orders, and forbidding some."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from starfray.core.names import tidy_key
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, unknown
from starfray.files.reading import read_table
from starfray.runtime.engine import Engine
from starfray.runtime.opponents import Commander, orders_from
from starfray.runtime.pilots import Pilot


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


class RestrictedCaptain(Commander):
    """Flies as its captain does, less the `forbidden` actions, and counts the orders given.

    A forbidden action is allowed after all where the only other course is to give up.
    """

    def __init__(self, captain: Commander, forbidden: Iterable[int] = ()) -> None:
        self.captain, self.ruleset = captain, captain.ruleset
        self.given = np.zeros(len(self.ruleset.actions), np.int64)
        self.forbidden = np.isin(np.arange(len(self.given)), list(forbidden))

    @property
    def orders(self) -> Counter[str]:
        """How often each order has been given, whatever its target or amount."""
        totals = np.bincount(self.ruleset.orders.by_action(), self.given)
        return +Counter({order.key: int(totals[order]) for order in self.ruleset.orders})

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        """A tactic first sees all its offers, so that a ban changes only the orders it bans."""
        if self.captain.pilot == Pilot.CALLER and self.forbidden.any():
            engine.withhold(self.forbidden, rows)
        actions = orders_from(self.captain, engine, rows)
        banned = rows[self.forbidden[actions]]
        if len(banned) and len(again := engine.withhold(self.forbidden, banned)):
            actions[np.isin(rows, again)] = orders_from(self.captain, engine, again)
        self.given += np.bincount(actions, minlength=len(self.given))
        return actions
