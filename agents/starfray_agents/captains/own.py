"""Captains that a user puts together: from a Python callable, or from other captains."""

from __future__ import annotations

import inspect
import secrets
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from starfray.battle import Battle
from starfray.definition import Ruleset
from starfray.errors import StarfrayError
from starfray.runtime.engine import Engine
from starfray.runtime.opponents import are_legal
from starfray.runtime.pilots import Pilot
from starfray_agents.captains.importing import blaming
from starfray_agents.captains.playouts import guesses_at
from starfray_agents.captains.protocol import Captain


class PythonCaptain(Captain):
    """A user's callable. Its chances are those of `scripted` flying on after its order."""

    def __init__(
        self, ruleset: Ruleset, function: Callable[..., Any], name: str, seed: int | None
    ) -> None:
        super().__init__(ruleset, name, seed)
        self.function = function
        self.edition = secrets.token_hex(8)  # nothing tells whether it is as it was last time

    @staticmethod
    def of(
        ruleset: Ruleset, function: Callable[..., Any], name: str, seed: int | None
    ) -> PythonCaptain:
        """Its parameters say which kind it is."""
        if hasattr(function, "state_dict"):
            raise StarfrayError(f"{name} is a torch module: export_captain makes a captain of it.")
        for kind, count in ((Policy, 2), (Tactic, 1)):
            if takes(function, count):
                return kind(ruleset, function, name, seed)
        raise StarfrayError(f"{name} must take (observations, masks), or else (battle).")

    def _check_legal(self, actions: np.ndarray, masks: np.ndarray) -> np.ndarray:
        for row in np.flatnonzero(~are_legal(masks, np.arange(len(masks)), actions))[:1]:
            legal = ", ".join(self.ruleset.actions[a].name for a in np.flatnonzero(masks[row]))
            named = self.ruleset.action_name(int(actions[row]))
            raise StarfrayError(f"{self.name} chose the illegal action {named}. Legal: {legal}.")
        return actions.astype(np.int64)


class Policy(PythonCaptain):
    """`act(observations, masks)` gives an action for each row."""

    def _choose(self, engine: Engine, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
        return self._from_observations(engine.obs[rows], engine.mask[rows])

    def _from_observations(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        masks = np.asarray(masks, bool)
        with blaming(self.name):
            actions = np.asarray(self.function(observations, masks.copy()))
        if actions.shape != (len(masks),) or actions.dtype.kind not in "iu":
            hint = " For a network that gives logits, see export_captain." * (actions.ndim == 2)
            raise StarfrayError(
                f"{self.name} gave {actions.dtype} shaped {actions.shape}, where {len(masks)} whole"
                f" numbers were wanted: an action for each row.{hint}"
            )
        return self._check_legal(actions, masks)


class Tactic(PythonCaptain):
    """`act(battle)` gives an action's name or number, or None to leave it to `scripted`.

    The battle is a copy with fresh dice, in which all that its side cannot know is drawn anew.
    """

    def _choose(self, engine: Engine, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
        guesses = guesses_at(self.ruleset, engine.records[rows], words)
        guesses.obs[:] = engine.obs[rows]
        actions = [self._order(Battle.from_row(guesses, row)) for row in range(len(rows))]
        chosen = np.array([0 if action is None else action for action in actions], np.int64)
        if left := [row for row, action in enumerate(actions) if action is None]:
            chosen[left] = engine.choose(Pilot.SCRIPTED, rows[left], words[left])
        return self._check_legal(chosen, engine.mask[rows])

    def _order(self, battle: Battle) -> int | None:
        with blaming(self.name):
            given = self.function(battle)
        try:
            return None if given is None else min(max(self.ruleset.action(given), -1), 1 << 62)
        except StarfrayError as error:
            raise StarfrayError(f"{self.name} gave no action: {error}") from None


def takes(function: Callable[..., Any], count: int) -> bool:
    """Two, unless a second is only an option."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # as some compiled functions have none
        return True
    try:
        signature.bind(*range(count))
    except TypeError:
        return False
    second = list(signature.parameters.values())[1:2]
    optional = any(each.default is not each.empty and "mask" not in each.name for each in second)
    return count == 1 or not optional


class MixedCrew(Captain):
    """A captain for some stations, by their numbers, and `rest` for the others and the chances."""

    def __init__(self, rest: Captain, stations: Mapping[int, Captain], seed: int | None) -> None:
        keys = rest.ruleset.stations.keys()
        posts = (f"{keys[station]}={captain.name}" for station, captain in stations.items())
        super().__init__(rest.ruleset, f"crew:{','.join([rest.name, *posts])}", seed)
        self.rest, self.members = rest, [stations.get(number, rest) for number in range(len(keys))]
        self.plays_out = rest.plays_out
        self.edition = "".join(member.edition for member in self.members)

    def _choose(self, engine: Engine, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
        actions = np.zeros(len(rows), np.int64)
        for member in dict.fromkeys(self.members):
            its = np.array([each is member for each in self.members])[engine.station[rows]]
            if its.any():
                actions[its] = member._choose(engine, rows[its], words[its])
        return actions

    def odds(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        odds = np.zeros(engine.mask[rows].shape)
        for station, member in enumerate(self.members):
            if (its := engine.station[rows] == station).any():
                odds[its] = member.odds(engine, rows[its])
        return odds

    def chances(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        return self.rest.chances(engine, rows)
