"""The Gymnasium environment: one side of one battle, against an opponent."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from starfray.adapters import common
from starfray.adapters.versus import Versus
from starfray.battle import Battle
from starfray.core.names import SIDES
from starfray.errors import StarfrayError


class SingleEnv(gymnasium.Env[np.ndarray, Any]):
    """Takes `scenario`, `red`, `blue`, `rules`, `opponent`, `side`, `illegal` and `shaping`."""

    metadata = {"render_modes": common.RENDER_MODES, "render_fps": common.RENDER_FPS}

    def __init__(self, ruleset: str, *, render_mode: str | None = None, **options: Any) -> None:
        self._versus = Versus.of(ruleset, 1, **options)
        self._renderer = common.Renderer(self._versus.engine, render_mode)
        self._started = False
        self.ruleset = self._versus.ruleset
        self.render_mode = render_mode
        self.observation_space = common.observation_space(self.ruleset)
        self.action_space = spaces.Discrete(len(self.ruleset.actions))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        self._versus.seed([seed])
        self._versus.restart(np.ones(1, bool))
        self._started, self._renderer.told = True, 0
        return self._show()

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        status = self._versus.engine.first_status
        if not self._started or status.done:
            raise StarfrayError("No battle is in progress. Call reset() first.")
        rewards, terminated, truncated, illegal = self._versus.step([self.ruleset.action(action)])
        observation, info = self._show()
        info["illegal_action"] = bool(illegal[0])
        if terminated[0]:
            info["ending"] = self.ruleset.endings.at(status.ending).key
        return observation, float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def _show(self) -> tuple[np.ndarray, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        mask, side = self.action_masks().view(np.int8), SIDES[self._versus.learner[0]]
        return self._versus.engine.obs[0].copy(), {"action_mask": mask, "side": side}

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now, as MaskablePPO asks for it."""
        return self._versus.masks()[0]

    @property
    def battle(self) -> Battle:
        """A copy of the battle in progress, to ask a captain about, save or search."""
        self._require_reset()
        return Battle.from_row(self._versus.engine)

    def render(self) -> Any:
        self._require_reset()
        return self._renderer.render()

    def _require_reset(self) -> None:
        if not self._started:
            raise StarfrayError(common.NOT_RESET)

    def close(self) -> None:
        self._renderer.close()
