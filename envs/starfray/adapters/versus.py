"""Rows in which a learner flies one side and an opponent the other, inside each step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from starfray import registry
from starfray.adapters.common import PASS, IllegalActions, one_of
from starfray.core.names import SIDES
from starfray.errors import StarfrayError
from starfray.runtime import loops
from starfray.runtime.engine import Engine, checked_actions
from starfray.runtime.opponents import THE_CALLER, Seats, are_legal
from starfray.runtime.pilots import Pilot
from starfray.runtime.seeds import generator_for
from starfray.runtime.setups import Setup

OPPONENT = 0  # its number in the seats


class Versus:
    """`side` is the learner's: `red`, `blue`, or `random` for a new draw in each battle."""

    def __init__(
        self,
        setups: Sequence[Setup],
        n: int,
        opponent: Any = "scripted",
        side: str = "red",
        illegal: str = "replace",
        shaping: float = 0.0,
        threads: int = 1,
    ) -> None:
        self.ruleset = ruleset = setups[0].ruleset
        self.engine = Engine.of(setups, n, threads)
        self.engine.set_shaping(shaping)
        self.illegal = IllegalActions(ruleset, illegal)
        self.side = one_of("side", side, [*SIDES, "random"])
        self.seats = Seats(self.engine, [opponent])
        self.rows = np.arange(self.engine.n)
        self.learner = np.zeros(self.engine.n, np.int64)
        self.seed(None)

    @classmethod
    def of(
        cls,
        ruleset: str,
        n: int,
        *,
        scenario: Any = "duel",
        red: Any = None,
        blue: Any = None,
        rules: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> Self:
        return cls([Setup(registry.ruleset(ruleset), scenario, red, blue, rules)], n, **options)

    @property
    def done(self) -> np.ndarray:
        return self.engine.done

    def seed(self, seed: int | None) -> None:
        self.engine.seed(seed)
        self.seating = generator_for(seed, "sides")

    def masks(self) -> np.ndarray:
        """A new array of masks. A finished row can only pass, so that none is empty."""
        masks = self.engine.mask.copy()
        masks[:, PASS] |= self.done
        return masks

    def restart(self, rows: np.ndarray) -> None:
        """Bring these rows, given by number, to the learner's first decision in a new battle."""
        for _ in range(loops.MAX_RESTARTS):
            if len(rows) == 0:
                return
            drawn = self.side == "random"
            sides = self.seating.integers(2, size=len(rows)) if drawn else SIDES.index(self.side)
            self.learner[rows] = sides
            self.engine.set_watchers(sides, rows)
            self.seats.assign(rows, sides, THE_CALLER)
            self.seats.assign(rows, 1 - sides, OPPONENT)
            self.engine.restart(rows)
            self.seats.play_on(lambda moved: None)
            rows = rows[self.done[rows]]
        raise StarfrayError("These ships' battles end before the learner has anything to decide.")

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray]:
        """Step the unfinished rows. Returns their rewards, and which actions were illegal."""
        engine, playing = self.engine, ~self.done
        actions = checked_actions(actions, engine.n)
        illegal = playing & ~are_legal(engine.mask, self.rows, actions)
        if illegal.any():
            row = int(illegal.argmax())
            self.illegal.report(int(actions[row]), f"in row {row}" if engine.n > 1 else "now")
            actions = np.where(illegal, engine.choose(Pilot.SAFE), actions.astype(np.int64))
        rewards = np.zeros(engine.n)

        def pay(rows: np.ndarray) -> None:
            rewards[rows] += engine.reward[rows, self.learner[rows]]

        rows = np.flatnonzero(playing)
        engine.step(actions[rows], rows)
        pay(rows)
        self.seats.play_on(pay)
        return rewards, illegal
