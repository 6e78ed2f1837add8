"""A stable-baselines3 vector environment that steps all its rows in one compiled call."""

from __future__ import annotations

import time
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv

from starfray.adapters.common import observation_space
from starfray.adapters.versus import Versus
from starfray.runtime.engine import Engine

Step = tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]


class NativeVecEnv(VecEnv):
    """The part of the interface that assumes a separate environment behind each row."""

    render_mode = None

    def __init__(self, engine: Engine) -> None:
        self.engine, self.ruleset = engine, engine.ruleset
        actions: spaces.Discrete[Any] = spaces.Discrete(len(self.ruleset.actions))
        super().__init__(engine.n, observation_space(self.ruleset), actions)

    def _take_seed(self) -> int | None:
        """The queued seed, once. The engine makes unrelated streams of it for the rows."""
        seed = self._seeds[0]
        self._reset_seeds()
        return seed

    def action_masks(self) -> np.ndarray:
        return self.engine.mask.copy()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        if method_name != "action_masks":
            raise AttributeError(f"The rows have no method {method_name!r}.")
        masks = self.action_masks()
        return masks if indices is None else masks[list(self._get_indices(indices))]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        pass


class VersusVecEnv(NativeVecEnv):
    """The learner flies one side of each row. It reports episodes as `VecMonitor` would."""

    def __init__(self, versus: Versus) -> None:
        self.versus = versus
        self._returns = np.zeros(versus.engine.n)
        self._lengths = np.zeros(versus.engine.n, np.int64)
        self._began = time.monotonic()
        super().__init__(versus.engine)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def reset(self) -> np.ndarray:
        if (seed := self._take_seed()) is not None:
            self.versus.seed(seed)
        self._restart(self.versus.rows)
        return self.engine.obs.copy()

    def step_wait(self) -> Step:
        rewards, illegal = self.versus.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        done = self.versus.done.copy()
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(illegal):
            infos[row]["illegal_action"] = True
        for row in (ended := np.flatnonzero(done)):
            elapsed = time.monotonic() - self._began
            infos[row] |= {
                "terminal_observation": self.engine.obs[row].copy(),
                "TimeLimit.truncated": False,  # the round limit is a rule of the game
                "episode": {"r": self._returns[row], "l": self._lengths[row], "t": elapsed},
            }
        self._restart(ended)
        return self.engine.obs.copy(), rewards.astype(np.float32), done, infos

    def _restart(self, rows: np.ndarray) -> None:
        self._returns[rows] = self._lengths[rows] = 0
        self.versus.restart(rows)


def make_vec_env(
    ruleset: str, n_envs: int = 64, *, seed: int | None = None, **options: Any
) -> VecEnv:
    """A `VecEnv` against an opponent. The options are those of the Gymnasium environments."""
    env = VersusVecEnv(Versus.of(ruleset, n_envs, **options))
    if seed is not None:
        env.seed(seed)
    return env
