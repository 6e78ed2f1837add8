"""Whatever gives orders in place of the caller, and the one loop that lets it move."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import Any

import numpy as np

from starfray.core.names import NOBODY, SIDES
from starfray.definition import Ruleset
from starfray.errors import StarfrayError
from starfray.runtime.engine import Engine, Index, checked_actions
from starfray.runtime.pilots import Pilot, pilot_named, pilot_names

# Captains live in the package above this one, which is imported only if one is named.
CAPTAIN_LOADER = "starfray_agents:load_captain"
THE_CALLER = NOBODY  # in place of a commander's number


class Commander(ABC):
    """All that an environment, a match or a league needs of a captain."""

    ruleset: Ruleset
    pilot: int = Pilot.CALLER  # any other flies inside the engine's step, and is seldom called

    @abstractmethod
    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        """An action for each of these rows, which are all waiting."""


class Piloted(Commander):
    """`random`, or one of a ruleset's tactics."""

    def __init__(self, ruleset: Ruleset, name: str) -> None:
        self.ruleset, self.pilot = ruleset, pilot_named(ruleset, name)

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        return engine.choose(self.pilot, rows)


def commander_of(ruleset: Ruleset, given: object) -> Commander:
    if isinstance(given, str) and given in pilot_names(ruleset):
        return Piloted(ruleset, given)
    if not isinstance(given, Commander):
        return resolve_name(CAPTAIN_LOADER)(ruleset.name, given)
    if given.ruleset is not ruleset:
        raise StarfrayError(f"That captain flies {given.ruleset}, not {ruleset}.")
    return given


def orders_from(commander: Commander, engine: Engine, rows: np.ndarray) -> np.ndarray:
    """Its actions for these rows, checked to be legal."""
    actions = checked_actions(commander.command(engine, rows), len(rows))
    for index in np.flatnonzero(~are_legal(engine.mask, rows, actions))[:1]:
        named = engine.ruleset.action_name(int(actions[index]))
        raise StarfrayError(f"{commander!r} chose the illegal action {named}.")
    return actions


def are_legal(mask: np.ndarray, rows: np.ndarray, actions: np.ndarray) -> np.ndarray:
    in_table = (actions >= 0) & (actions < mask.shape[1])
    return in_table & mask[rows, actions * in_table]


class Seats:
    """Which of these commanders flies each side of each row. At first the caller flies them all."""

    def __init__(self, engine: Engine, commanders: Sequence[object]) -> None:
        self.engine, self.rows = engine, np.arange(engine.n)
        self.commanders = [commander_of(engine.ruleset, given) for given in commanders]
        self._pilots = np.array([*(each.pilot for each in self.commanders), Pilot.CALLER])
        self._called = np.flatnonzero(self._pilots[:-1] == Pilot.CALLER).tolist()
        self._flown_by = np.full((engine.n, len(SIDES)), THE_CALLER)

    def assign(self, rows: Index, sides: Any, numbers: Any) -> None:
        self._flown_by[rows, sides] = numbers
        self.engine.set_pilots(self._pilots[numbers], rows, sides)

    def give_orders(self, actions: np.ndarray) -> np.ndarray:
        """Write an action for each row that waits for a commander, and return those rows' flags."""
        engine = self.engine
        deciding = np.where(engine.waiting, self._flown_by[self.rows, engine.side], THE_CALLER)
        for number in self._called:
            if len(rows := np.flatnonzero(deciding == number)):
                actions[rows] = orders_from(self.commanders[number], engine, rows)
        return deciding != THE_CALLER

    def play_on(self, after_step: Callable[[np.ndarray], object]) -> None:
        """Until each row is done or waits for the caller. `after_step` gets the rows that moved."""
        actions = np.zeros(self.engine.n, np.int64)
        while self._called and len(rows := np.flatnonzero(self.give_orders(actions))):
            self.engine.step(actions[rows], rows)
            after_step(rows)
