"""The Gymnasium vector environment, which steps all its rows in one compiled call."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces, vector
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from starfray.adapters import common
from starfray.adapters.versus import Columns, RowView, Versus
from starfray.errors import StarfrayError
from starfray.runtime.pilots import Pilot

Info = dict[str, Any]


class VectorEnv(vector.VectorEnv[np.ndarray, np.ndarray, np.ndarray]):
    """Plays as `SyncVectorEnv` does over the single environment. It also takes `threads`."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": common.RENDER_FPS}

    def __init__(
        self,
        ruleset: str,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._versus = Versus.of(ruleset, num_envs, **options)
        self._mode = AutoresetMode(autoreset_mode)
        self._started = False
        self.ruleset, self.num_envs = self._versus.ruleset, num_envs
        self.metadata = self.metadata | {"autoreset_mode": self._mode}
        self.render_mode = common.one_of("render mode", render_mode, ["rgb_array", None])
        self.single_observation_space = common.observation_space(self.ruleset)
        self.single_action_space = spaces.Discrete(len(self.ruleset.actions))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._views = RowView.each_of(self._versus, render_mode)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise StarfrayError(f"reset_mask needs one flag for each of {self.num_envs} rows.")
        if not (self._started or chosen.all()):
            raise StarfrayError("The first reset must be of every row.")
        if seed is not None:
            seeds = list(seed) if np.ndim(seed) else [int(seed) + n for n in range(self.num_envs)]
            if len(seeds) != self.num_envs:
                raise StarfrayError(f"A list of seeds needs one for each of {self.num_envs} rows.")
            self._versus.seed(
                [s if wanted else None for s, wanted in zip(seeds, chosen, strict=True)]
            )
            super().reset(seed=None if seeds[0] is None else int(seeds[0]))
        self._versus.restart(chosen)
        self._started = True
        return self._versus.engine.obs.copy(), _flagged(self._versus.showing(), chosen)

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        versus, spent = self._versus, self._versus.done.copy()
        if not self._started or (self._mode == AutoresetMode.DISABLED and spent.any()):
            raise StarfrayError("A row has no battle in progress. Call reset() first.")
        rewards, terminated, truncated, illegal = versus.step(actions)
        ended = terminated | truncated
        after: Info = _flagged({"illegal_action": illegal}, ~spent)
        after |= _flagged({"ending": versus.endings()}, terminated)
        if self._mode == AutoresetMode.SAME_STEP and ended.any():
            after = self._final_info(ended, terminated, illegal)
            spent = ended
        versus.restart(spent)
        info = after | _flagged(versus.showing(), np.ones(self.num_envs, bool))
        return versus.engine.obs.copy(), rewards, terminated, truncated, info

    def _final_info(self, ended: np.ndarray, terminated: np.ndarray, illegal: np.ndarray) -> Info:
        versus, last_seen = self._versus, np.full(self.num_envs, None, object)
        for row in np.flatnonzero(ended):
            last_seen[row] = versus.engine.obs[row].copy()
        final = _flagged(versus.showing() | {"illegal_action": illegal.copy()}, ended)
        final |= _flagged({"ending": versus.endings()}, terminated)
        info = {"final_info": final, "_final_info": ended.copy()}
        return (
            info
            | _flagged({"final_obs": last_seen}, ended)
            | _flagged({"illegal_action": illegal}, ~ended)
        )

    def action_masks(self) -> np.ndarray:
        """Which actions are legal in each row."""
        return self._versus.masks()

    def random_actions(self) -> np.ndarray:
        """A legal action for each row, as the `random` captain would choose."""
        return self._versus.engine.choose(Pilot.RANDOM)

    def render(self) -> Any:
        return self.call("render") if self.render_mode and self._started else None

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each row's attribute of this name or, if that is a method, what it returns."""
        found = (getattr(view, name) for view in self._views)
        return tuple(each(*args, **kwargs) if callable(each) else each for each in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        values = values if isinstance(values, list | tuple) else [values] * self.num_envs
        if len(values) != self.num_envs:
            raise StarfrayError(f"A list of values needs one for each of {self.num_envs} rows.")
        for view, value in zip(self._views, values, strict=True):
            setattr(view, name, value)


def _flagged(columns: Columns, present: np.ndarray) -> Info:
    """Entries of a vector info: blank in the other rows, and with flags to say which have them."""
    if not present.any():
        return {}
    for column in columns.values():
        column[~present] = None if column.dtype == object else 0
    return columns | {f"_{key}": present.copy() for key in columns}
