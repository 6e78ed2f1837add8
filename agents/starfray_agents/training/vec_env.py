"""A stable-baselines3 vector environment that steps all its rows in one compiled call."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env import VecEnv

from starfray.adapters.common import observation_space, one_of
from starfray.adapters.versus import RowView, Versus
from starfray.errors import StarfrayError
from starfray.runtime.engine import Engine
from starfray.runtime.seeds import seed_for

Step = tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]


class NativeVecEnv(VecEnv):
    """The part of the interface that assumes a separate environment behind each row."""

    def __init__(self, engine: Engine, rows: Sequence[object]) -> None:
        """`rows` stand for those environments."""
        self.engine, self.ruleset, self._rows = engine, engine.ruleset, rows
        actions: spaces.Discrete[Any] = spaces.Discrete(len(self.ruleset.actions))
        super().__init__(engine.n, observation_space(self.ruleset), actions)

    def action_masks(self) -> np.ndarray:
        return self.engine.mask.copy()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        if method_name == "action_masks" and indices is None:  # MaskablePPO asks at every step
            return list(self.action_masks())
        return [method(*args, **kwargs) for method in self.get_attr(method_name, indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self._rows[row], attr_name) for row in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        for row in self._get_indices(indices):
            setattr(self._rows[row], attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        pass


class VersusVecEnv(NativeVecEnv):
    """Plays as `DummyVecEnv` does over the single environment in a `Monitor`."""

    def __init__(self, versus: Versus, render_mode: str | None) -> None:
        self.versus = versus
        self._returns = np.zeros(versus.engine.n)
        self._began = time.monotonic()
        super().__init__(versus.engine, RowView.each_of(versus, render_mode))

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def reset(self) -> np.ndarray:
        self.versus.seed(self._seeds)
        self._reset_seeds()
        self._reset_options()
        self._restart(np.ones(self.num_envs, bool))
        return self.engine.obs.copy()

    def step_wait(self) -> Step:
        versus = self.versus
        rewards, terminated, truncated, illegal = versus.step(self._actions)
        self._returns += rewards
        done, endings = terminated | truncated, versus.endings()
        cut_short = truncated & ~terminated  # the round limit is a rule of the game, and no cut
        flags = {"illegal_action": illegal.tolist(), "TimeLimit.truncated": cut_short.tolist()}
        infos = _by_row(versus.showing() | flags)
        for row in np.flatnonzero(done):
            elapsed = time.monotonic() - self._began
            infos[row] |= {"ending": endings[row]} if terminated[row] else {}
            infos[row] |= {
                "terminal_observation": self.engine.obs[row].copy(),
                "episode": {"r": self._returns[row], "l": int(versus.steps[row]), "t": elapsed},
            }
        if done.any():
            self._restart(done)
        return self.engine.obs.copy(), rewards.astype(np.float32), done, infos

    def get_images(self) -> list[np.ndarray | None]:
        return self.env_method("render")

    def _restart(self, chosen: np.ndarray) -> None:
        self._returns[chosen] = 0
        self.versus.restart(chosen)
        rows = np.flatnonzero(chosen)
        shown = {key: column[rows] for key, column in self.versus.showing().items()}
        for row, info in zip(rows, _by_row(shown), strict=True):
            self.reset_infos[row] = info


def _by_row(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def make_vec_env(
    ruleset: str,
    n_envs: int = 64,
    *,
    seed: int | None = None,
    render_mode: str | None = None,
    **options: Any,
) -> VecEnv:
    """A `VecEnv` against an opponent. The options are those of the Gymnasium environments."""
    if AutoresetMode(options.pop("autoreset_mode", "SameStep")) != AutoresetMode.SAME_STEP:
        raise StarfrayError("A VecEnv always resets in the same step: leave out autoreset_mode.")
    shown_as = one_of("render mode", render_mode, ["rgb_array", None])
    env = VersusVecEnv(Versus.of(ruleset, n_envs, **options), shown_as)
    if seed is not None:  # rows take the seeds that follow it, so runs 1 and 2 would share most
        env.seed(seed_for(seed, "rows") >> 1)
    return env
