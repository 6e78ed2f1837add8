"""The Gymnasium vector environment, which steps all its rows in one compiled call."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces, vector
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from starfray.adapters import common
from starfray.adapters.versus import Versus
from starfray.battle import Battle
from starfray.errors import StarfrayError, within
from starfray.runtime.pilots import Pilot

Info = dict[str, Any]


class VectorEnv(vector.VectorEnv[np.ndarray, np.ndarray, np.ndarray]):
    """Takes the single environment's options, and `threads`."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": common.RENDER_FPS}

    def __init__(
        self,
        ruleset: str,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._versus = Versus.of(ruleset, num_envs, **options)
        self._mode = AutoresetMode(autoreset_mode)
        self._limit = max_episode_steps and within(
            "max_episode_steps", max_episode_steps, 1, 1 << 40
        )
        self._steps = np.zeros(num_envs, np.int64)
        self._started = False
        self.ruleset, self.num_envs = self._versus.ruleset, num_envs
        self.metadata = self.metadata | {"autoreset_mode": self._mode}
        self.render_mode = common.one_of("render mode", render_mode, ["rgb_array", None])
        self.single_observation_space = common.observation_space(self.ruleset)
        self.single_action_space = spaces.Discrete(len(self.ruleset.actions))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        chosen = (options or {}).get("reset_mask")
        if chosen is None or not self._started:
            if isinstance(seed, list | tuple):
                seed = int(np.random.SeedSequence(seed).generate_state(1)[0])
            super().reset(seed=seed)
            self._versus.seed(int(self.np_random.integers(1 << 63)))
            chosen, self._started = np.ones(self.num_envs, bool), True
        elif np.shape(chosen) != (self.num_envs,):
            raise StarfrayError(f"reset_mask needs one flag for each of {self.num_envs} rows.")
        self._restart(chosen)
        return self._versus.engine.obs.copy(), self._info()

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        versus = self._versus
        spent = versus.done.copy()
        if not self._started or (self._mode == AutoresetMode.DISABLED and spent.any()):
            raise StarfrayError("A row has no battle in progress. Call reset() first.")
        rewards, illegal = versus.step(actions)
        self._steps += 1
        terminated = versus.done & ~spent
        truncated = (self._steps >= (self._limit or np.inf)) & ~versus.done
        versus.engine.abandon(truncated)
        info = _with_flags("illegal_action", illegal, illegal.copy())
        if self._mode == AutoresetMode.SAME_STEP and versus.done.any():
            info |= self._final_info(versus.done.copy())
            self._restart(versus.done)
        elif self._mode == AutoresetMode.NEXT_STEP:
            self._restart(spent)
        return versus.engine.obs.copy(), rewards, terminated, truncated, info | self._info()

    def _restart(self, chosen: np.ndarray) -> None:
        rows = np.flatnonzero(chosen)
        self._steps[rows] = 0
        self._versus.restart(rows)

    def _info(self) -> Info:
        masks = self.action_masks().view(np.int8)
        return _with_flags("action_mask", masks, np.ones(self.num_envs, bool))

    def _final_info(self, ended: np.ndarray) -> Info:
        last_seen = np.full(self.num_envs, None, object)
        for row in np.flatnonzero(ended):
            last_seen[row] = self._versus.engine.obs[row].copy()
        final_info = _with_flags("final_info", self._info(), ended.copy())
        return _with_flags("final_obs", last_seen, ended) | final_info

    def action_masks(self) -> np.ndarray:
        """Which actions are legal in each row."""
        return self._versus.masks()

    def random_actions(self) -> np.ndarray:
        """A legal action for each row, as the `random` captain would choose."""
        return self._versus.engine.choose(Pilot.RANDOM)

    def render(self) -> Any:
        if self.render_mode is None or not self._started:
            return None
        engine = self._versus.engine
        return tuple(Battle.from_row(engine, row).picture() for row in range(self.num_envs))


def _with_flags(key: str, values: Any, present: np.ndarray) -> Info:
    """An entry of a vector info, with the flags that say which rows have it."""
    return {key: values, f"_{key}": present}
