"""Counting a captain's orders, and forbidding some."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np

from starfray.battle import Battle
from starfray.core.names import tidy_key
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, unknown
from starfray.files.reading import read_table
from starfray.runtime.engine import ALL, Engine
from starfray.runtime.pilots import Pilot
from starfray_agents.captains.protocol import ONLY_ROW, Captain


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


def standing_orders(ruleset: Ruleset, forbid: str | Iterable[str]) -> tuple[int, ...]:
    """The actions behind kinds of order such as `flee`, a tournament's groups, and plain names."""
    kinds = read_table(Path(__file__).with_name("standing_orders.toml")).get(ruleset.name, {})
    kinds |= {tidy_key(name): group for name, group in usual_groups(ruleset).items()}
    typed = (
        tidy_key(str(name)) for name in (forbid.split(",") if isinstance(forbid, str) else forbid)
    )
    names = [re.sub("^(never|do_not|no)_", "", name) for name in typed if name]
    known = [*kinds, *ruleset.orders.keys(), *ruleset.action_numbers]
    for name in names:
        if name not in known:
            raise unknown("order to forbid", name, known)
    return actions_called(ruleset, (order for name in names for order in kinds.get(name, [name])))


class RestrictedCaptain(Captain):
    """Flies as its captain does, less the `forbidden` actions, and counts the orders given.

    A forbidden action is allowed after all where the only other course is to give up.
    """

    def __init__(self, captain: Captain, forbidden: Iterable[int] = ()) -> None:
        self.captain, self.ruleset, self.name = captain, captain.ruleset, captain.name
        self.generator, self.edition = captain.generator, captain.edition
        self.plays_out, self.glances = captain.plays_out, captain.glances
        self.given = np.zeros(len(self.ruleset.actions), np.int64)
        self.forbidden = np.isin(np.arange(len(self.given)), list(forbidden))

    def reseeded(self, seed: int | None) -> Self:
        return type(self)(self.captain.reseeded(seed), np.flatnonzero(self.forbidden))

    @property
    def orders(self) -> Counter[str]:
        """How often each order has been given, whatever its target or amount."""
        totals = np.bincount(self.ruleset.orders.by_action(), self.given)
        return +Counter({order.key: int(totals[order]) for order in self.ruleset.orders})

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        actions = self._obeying(engine, rows, lambda its: self.captain.command(engine, rows[its]))
        self.given += np.bincount(actions, minlength=len(self.given))
        return actions

    def _choose(self, engine: Engine, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
        return self._obeying(
            engine, rows, lambda its: self.captain._choose(engine, rows[its], words[its])
        )

    def _obeying(
        self, engine: Engine, rows: np.ndarray, ask: Callable[[Any], np.ndarray]
    ) -> np.ndarray:
        """A tactic first sees all its offers, so that a ban changes only the orders it bans."""
        if not self.forbidden.any():
            return ask(ALL)
        if self.captain.pilot == Pilot.CALLER:
            with engine.withholding(self.forbidden, rows):
                return ask(ALL)
        actions = ask(ALL)
        if (banned := self.forbidden[actions]).any():
            with engine.withholding(self.forbidden, rows[banned]):
                actions[banned] = ask(banned)
        return actions

    def _from_observations(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        masks = np.asarray(masks, bool)
        allowed = masks & ~self.forbidden
        return self.captain(observations, allowed | (masks & ~allowed.any(axis=1, keepdims=True)))

    def odds(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        if self.captain.pilot != Pilot.CALLER:
            return super().odds(engine, rows)
        with engine.withholding(self.forbidden, rows):
            return self.captain.odds(engine, rows)

    def chances(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        return self.captain.chances(engine, rows)

    def _weigh(self, battle: Battle) -> tuple[int, np.ndarray]:
        if self.captain.pilot != Pilot.CALLER:
            return super()._weigh(battle)
        with battle.engine.withholding(self.forbidden, ONLY_ROW):
            return self.captain._weigh(battle)
