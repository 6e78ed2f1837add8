"""Many battles stepped together."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from starfray import registry
from starfray.battle import Battle
from starfray.errors import StarfrayError, within
from starfray.runtime.engine import Engine, checked_actions
from starfray.runtime.pilots import Pilot, pilot_named
from starfray.runtime.seeds import generator_for, words_from
from starfray.runtime.setups import Setup
from starfray.runtime.states import whole_state


class Batch:
    """`n` battles, each at its next decision. A row whose battle ends starts another.

    The arrays are overwritten by each step, so copy what you keep. A row's battles depend on the
    seed, its number and its actions, and not on `n` or `threads`. With `shaping`, each step also
    pays that multiple of the change in a side's lead in strength.
    """

    def __init__(
        self,
        ruleset: str,
        n: int = 1024,
        *,
        scenario: Any = "duel",
        red: Any = None,
        blue: Any = None,
        rules: Mapping[str, Any] | None = None,
        seed: int | None = None,
        threads: int = 1,
        shaping: float = 0.0,
    ) -> None:
        setup = Setup(registry.ruleset(ruleset), scenario, red, blue, rules)
        self._launch(Engine.of([setup], n, threads, restarts=True), seed, shaping)

    @classmethod
    def from_setups(
        cls,
        setups: Sequence[Setup],
        n: int,
        *,
        seed: int | None = None,
        threads: int = 1,
        shaping: float = 0.0,
    ) -> Self:
        """A batch whose rows take these set-ups in turn."""
        batch = cls.__new__(cls)
        batch._launch(Engine.of(setups, n, threads, restarts=True), seed, shaping)
        return batch

    @classmethod
    def from_battles(
        cls, battles: Sequence[Battle], seed: int | None = None, threads: int = 1
    ) -> Self:
        """A row for each battle, which goes back to that position whenever it ends.

        With a seed each row has fresh dice; without, it has its battle's own.
        """
        battles = list(battles)
        if len({battle.ruleset for battle in battles}) != 1 or any(b.done for b in battles):
            raise StarfrayError("A batch needs one or more unfinished battles of one ruleset.")
        ruleset = battles[0].ruleset
        records = np.frombuffer(b"".join(bytes(b.state) for b in battles), ruleset.battle.dtype)
        batch = cls.__new__(cls)
        batch._launch(Engine.at(ruleset, records, len(battles), threads, restarts=True), seed)
        if seed is None:
            batch.engine.set_streams(records["dice"], words_from(generator_for(0), batch.n))
        return batch

    def _launch(self, engine: Engine, seed: int | None, shaping: float = 0.0) -> None:
        self.engine, self.ruleset, self.n = engine, engine.ruleset, engine.n
        self._results: Any = engine
        engine.set_shaping(shaping)
        self.reset(seed)

    def __len__(self) -> int:
        return self.n

    @property
    def obs(self) -> np.ndarray:
        return self.engine.obs

    @property
    def mask(self) -> np.ndarray:
        return self.engine.mask

    @property
    def state(self) -> np.ndarray:
        """Each row's true state, secrets included. `starfray.state_fields` names its columns."""
        return whole_state(self.ruleset).read(self.engine.records)

    @property
    def side(self) -> np.ndarray:
        """0 where red decides, and 1 where blue does."""
        return self.engine.side

    @property
    def ship(self) -> np.ndarray:
        """The deciding ship's number within its side."""
        return self.engine.ship

    @property
    def station(self) -> np.ndarray:
        """An index into `ruleset.stations`."""
        return self.engine.station

    @property
    def done(self) -> np.ndarray:
        return self._results.done

    @property
    def reward(self) -> np.ndarray:
        """Red's and blue's reward for the last step."""
        return self._results.reward

    @property
    def final_obs(self) -> np.ndarray:
        """Where `done`, the end of the battle as the ship that acted saw it."""
        return self._results.final_obs

    @property
    def ending(self) -> np.ndarray:
        """Where `done`, an index into `ruleset.endings`."""
        return self._results.ending

    @property
    def rounds(self) -> np.ndarray:
        """Where `done`, how many rounds the battle took."""
        return self._results.rounds

    def reset(self, seed: int | None = None) -> None:
        """Start every row afresh."""
        self.engine.seed(seed)
        self.engine.restart()

    def step(self, actions: Any) -> None:
        """Take one action in each row. If any is illegal, no row changes."""
        actions = checked_actions(actions, self.n)
        row = self.engine.first_illegal(actions)
        if row >= 0:
            named = self.ruleset.action_name(int(actions[row]))
            raise StarfrayError(f"Action {named} is illegal in row {row}.")
        self.engine.step(actions)

    def random_actions(self, quit: bool = False) -> np.ndarray:
        """A legal action for each row, drawn evenly; one that gives up only with `quit`."""
        return self.engine.choose(Pilot.RECKLESS if quit else Pilot.RANDOM)

    def scripted_actions(self, tactic: str = "scripted") -> np.ndarray:
        return self.engine.choose(pilot_named(self.ruleset, tactic))

    def battle(self, row: int) -> Battle:
        """A copy of one row's battle, with the same dice to come."""
        return Battle.from_row(self.engine, within("row", row, 0, self.n - 1))
