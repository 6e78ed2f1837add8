"""Rows in which a learner flies one side and an opponent the other, inside each step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from gymnasium import spaces

from starfray import registry
from starfray.adapters.common import PASS, IllegalActions, observation_space, one_of
from starfray.battle import Battle
from starfray.core.names import SIDES
from starfray.errors import StarfrayError, within
from starfray.runtime import loops
from starfray.runtime.engine import Engine, checked_actions
from starfray.runtime.opponents import THE_CALLER, Seats, are_legal
from starfray.runtime.pilots import Pilot
from starfray.runtime.seeds import generator_for, words_from
from starfray.runtime.setups import Setup

OPPONENT = 0  # its number in the seats

Columns = dict[str, np.ndarray]  # entries of `info`, with a value for each row


class Outcome(NamedTuple):
    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    illegal: np.ndarray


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
        max_episode_steps: int | None = None,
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
        self.steps = np.zeros(self.engine.n, np.int64)  # the learner's, in the battle under way
        self.limit = max_episode_steps and within(
            "max_episode_steps", max_episode_steps, 1, 1 << 40
        )
        self.engine.seed(None)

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

    def seed(self, seeds: Sequence[int | None]) -> None:
        """Each decides all that is left to chance in its own row. None leaves a row as it is."""
        rows = [row for row, seed in enumerate(seeds) if seed is not None]
        words = np.array([words_from(generator_for(seeds[row]), 2) for row in rows], np.uint64)
        dice, randomness = words.reshape(-1, 2).T
        self.engine.set_streams(dice, randomness, rows)

    def masks(self) -> np.ndarray:
        """A new array of masks. A battle that is over can only pass, so that none is empty."""
        masks = self.engine.mask.copy()
        masks[:, PASS] |= ~self.engine.waiting
        return masks

    def showing(self) -> Columns:
        """What every `info` has."""
        sides = np.array(SIDES, object)[self.learner]
        return {"action_mask": self.masks().view(np.int8), "side": sides}

    def endings(self) -> np.ndarray:
        return np.array(self.ruleset.endings.keys(), object)[self.engine.ending]

    def restart(self, chosen: np.ndarray) -> None:
        """Bring the rows with these flags to the learner's first decision in a new battle."""
        rows, self.steps[chosen] = np.flatnonzero(chosen), 0
        for _ in range(loops.MAX_RESTARTS):
            if len(rows) == 0:
                return
            sides: Any = (
                (self.engine.draw(rows) & 1).astype(int)
                if self.side == "random"
                else SIDES.index(self.side)
            )
            self.learner[rows] = sides
            self.engine.set_watchers(sides, rows)
            self.seats.assign(rows, sides, THE_CALLER)
            self.seats.assign(rows, 1 - sides, OPPONENT)
            self.engine.restart(rows)
            self.seats.play_on(lambda moved: None)
            rows = rows[self.done[rows]]
        raise StarfrayError("These ships' battles end before the learner has anything to decide.")

    def step(self, actions: Any) -> Outcome:
        """Step the unfinished rows."""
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
        self.steps += playing
        terminated, truncated = (
            playing & self.done,
            playing & (self.steps >= (self.limit or np.inf)),
        )
        if self.limit:
            engine.abandon(truncated)
        return Outcome(rewards, terminated, truncated, illegal)


class RowView:
    """One row, as the vector environments' `get_attr`, `set_attr` and calls by name reach it."""

    def __init__(self, versus: Versus, row: int, **attributes: Any) -> None:
        self._versus, self._row = versus, row
        vars(self).update(attributes)

    @classmethod
    def each_of(cls, versus: Versus, render_mode: str | None) -> list[RowView]:
        shared = {
            "ruleset": versus.ruleset,
            "render_mode": render_mode,
            "observation_space": observation_space(versus.ruleset),
            "action_space": spaces.Discrete(len(versus.ruleset.actions)),
        }
        return [cls(versus, row, **shared) for row in range(versus.engine.n)]

    @property
    def battle(self) -> Battle:
        return Battle.from_row(self._versus.engine, self._row)

    def action_masks(self) -> np.ndarray:
        mask = self._versus.engine.mask[self._row].copy()
        mask[PASS] |= not mask.any()
        return mask

    def render(self) -> np.ndarray | None:
        return self.battle.picture() if vars(self)["render_mode"] else None
