"""Training workloads: one rollout and one update at each call, on one torch thread."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import pettingzoo

from starfray_agents.benchmarks.workloads import Workload
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.selfplay import build_model


def _learning(model: Any) -> Workload:
    import torch

    def learn() -> int:
        torch.set_num_threads(1)
        before = model.num_timesteps
        model.learn(1, reset_num_timesteps=False)
        return model.num_timesteps - before

    return learn


def self_play(name: str) -> Workload:
    return _learning(build_model(Recipe(ruleset=name), seed=0))


def share_outside_libraries(name: str) -> float:
    """The share of training time spent in the environment: its steps and its masks."""
    model: Any = build_model(Recipe(ruleset=name), seed=0)
    learn, inside = _learning(model), [0.0]

    def timed(method: Callable[[], Any]) -> Callable[[], Any]:
        def call() -> Any:
            began = time.perf_counter()
            result = method()
            inside[0] += time.perf_counter() - began
            return result

        return call

    learn()
    model.env.step_wait, model.env.action_masks = map(
        timed, (model.env.step_wait, model.env.action_masks)
    )
    began = time.perf_counter()
    for _ in range(3):
        learn()
    return inside[0] / (time.perf_counter() - began)


class _ConnectFour(gymnasium.Env[np.ndarray, int]):
    """PettingZoo's game with the learner in both seats, so that no opponent costs it time."""

    def __init__(self) -> None:
        self.game = pettingzoo.make("aec", "classic/connect_four-v3")
        first = self.game.possible_agents[0]
        self.observation_space = self.game.observation_space(first)["observation"]
        self.action_space = self.game.action_space(first)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, Any]:
        self.game.reset(seed=seed)
        self.seen = self.game.last()[0]
        return self.seen["observation"], {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, Any]:
        self.game.step(action)
        self.seen, next_movers_reward, terminated, truncated, _ = self.game.last()
        return self.seen["observation"], -next_movers_reward, terminated, truncated, {}

    def action_masks(self) -> np.ndarray:
        return self.seen["action_mask"]


def connect_four_defaults() -> Workload:
    from sb3_contrib import MaskablePPO

    return _learning(MaskablePPO("MlpPolicy", _ConnectFour(), seed=0, device="cpu"))
