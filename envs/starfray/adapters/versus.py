"""Rows in which a learner flies one side and an opponent the other, inside each step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from starfray import registry
from starfray.adapters.common import PASS, IllegalActions, one_of
from starfray.batch import checked_actions, checked_shaping
from starfray.core import loops
from starfray.core.names import SIDES
from starfray.definition import Ruleset
from starfray.engine import Engine, pilot_named
from starfray.errors import StarfrayError
from starfray.setups import Setup, plan_of


def pilot_of(ruleset: Ruleset, captain: Any) -> int:
    """The compiled pilot that `captain` is, or CALLER if it has to be called from Python."""
    if isinstance(captain, str):
        return pilot_named(ruleset, captain)
    if not (callable(captain) or hasattr(captain, "command")):
        raise StarfrayError(f"An opponent is a tactic's name or a callable, not {captain!r}.")
    if getattr(captain, "ruleset", ruleset) is not ruleset:
        raise StarfrayError(f"That captain flies {captain.ruleset}, not {ruleset}.")
    return getattr(captain, "pilot", loops.CALLER)


def orders_from(policy: Any, engine: Engine, rows: np.ndarray) -> np.ndarray:
    """The policy's actions for these rows, all legal. One that has `command` reads the battles."""
    if hasattr(policy, "command"):
        given = policy.command(engine, rows)
    else:
        given = policy(engine.obs[rows], engine.mask[rows])
    actions = checked_actions(given, len(rows))
    for index in np.flatnonzero(~are_legal(engine.mask, rows, actions))[:1]:
        named = engine.ruleset.action_name(int(actions[index]))
        raise StarfrayError(f"{policy!r} chose the illegal action {named}.")
    return actions


def are_legal(mask: np.ndarray, rows: np.ndarray, actions: np.ndarray) -> np.ndarray:
    in_table = (actions >= 0) & (actions < mask.shape[1])
    return in_table & mask[rows, actions * in_table]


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
        self.engine = Engine(ruleset, plan_of(setups), n, threads)
        self.engine.status["shaping"] = checked_shaping(shaping)
        self.illegal = IllegalActions(ruleset, illegal)
        self.side = one_of("side", side, [*SIDES, "random"])
        self.pilot = pilot_of(ruleset, opponent)
        self.policy = opponent if self.pilot == loops.CALLER else None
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
        return self.engine.status["done"]

    def seed(self, seed: int | None) -> None:
        self.engine.seed(seed)
        self.seating = np.random.default_rng(seed)

    def masks(self) -> np.ndarray:
        """A new array of masks. A finished row can only pass, so that none is empty."""
        masks = self.engine.mask.copy()
        masks[:, PASS] |= self.done
        return masks

    def restart(self, rows: np.ndarray) -> None:
        """Bring these rows, given by number, to the learner's first decision in a new battle."""
        status = self.engine.status
        for _ in range(loops.MAX_RESTARTS):
            if len(rows) == 0:
                return
            drawn = self.side == "random"
            sides = self.seating.integers(2, size=len(rows)) if drawn else SIDES.index(self.side)
            self.learner[rows] = status["watcher"][rows] = sides
            status["pilot"][rows, sides] = loops.CALLER
            status["pilot"][rows, 1 - sides] = self.pilot
            self.engine.command(loops.RESTART, rows)
            self._let_opponent_play(np.zeros(self.engine.n))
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
            actions = np.where(illegal, engine.choose(loops.SAFE), actions.astype(np.int64))
        engine.actions[:] = actions
        engine.actions[~playing] = loops.HOLD
        engine.step()
        rewards = np.where(playing, engine.status["reward"][self.rows, self.learner], 0.0)
        self._let_opponent_play(rewards)
        return rewards, illegal

    def _let_opponent_play(self, rewards: np.ndarray) -> None:
        """A compiled opponent has played already. A callable one plays here."""
        engine = self.engine
        while self.policy is not None:
            waiting = engine.mask.any(axis=1) & ~self.done
            rows = np.flatnonzero((engine.status["side"] != self.learner) & waiting)
            if len(rows) == 0:
                return
            engine.actions[:] = loops.HOLD
            engine.actions[rows] = orders_from(self.policy, engine, rows)
            engine.step()
            rewards[rows] += engine.status["reward"][rows, self.learner[rows]]
