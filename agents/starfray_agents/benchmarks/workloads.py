"""What is timed. A workload does a small piece of work at each call, and returns how much."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import pettingzoo

import starfray
from starfray.runtime.engine import Engine
from starfray.runtime.pilots import Pilot
from starfray.runtime.setups import Setup

Workload = Callable[[], int]
ROWS = 4096
WARM_UP_STEPS = 150  # so that rows are at all stages of their battles, as in a long run


def _play_aec(env: Any, giving_up: np.ndarray | None = None) -> Workload:
    """One driver for every AEC environment: observe, draw a legal action from the mask, step."""
    chance = random.Random(0).random
    env.reset(seed=0)

    def play_a_game() -> int:
        decisions = 0
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
                continue
            legal = observation["action_mask"].nonzero()[0].tolist()
            action = legal[int(chance() * len(legal))]
            while giving_up is not None and giving_up[action] and not giving_up[legal].all():
                action = legal[int(chance() * len(legal))]
            env.step(action)
            decisions += 1
        return decisions

    return play_a_game


def connect_four() -> Workload:
    return _play_aec(pettingzoo.make("aec", "classic/connect_four-v3"))


def _giving_up(name: str) -> np.ndarray:
    """The actions that random play is seen to leave alone in a duel, though they are legal."""
    batch = starfray.Batch(name, 256, seed=0)
    quits = np.zeros(batch.mask.shape[1], bool)
    for _ in range(WARM_UP_STEPS):
        quits |= batch.engine.giving_up().any(axis=0)
        batch.step(batch.random_actions())
    return quits


def aec(name: str) -> Workload:
    return _play_aec(starfray.env(name), _giving_up(name))


def batch(name: str, rows: int = ROWS, threads: int = 1) -> Workload:
    battles = starfray.Batch(name, rows, seed=0, threads=threads)

    def step() -> int:
        battles.step(battles.random_actions())
        return rows

    for _ in range(WARM_UP_STEPS):
        step()
    return step


def vector(name: str) -> Workload:
    """Counts only the learner's decisions, though each step plays a random opponent's too."""
    envs: Any = gymnasium.make_vec(starfray.ruleset(name).gymnasium_id, ROWS, opponent="random")
    envs.reset(seed=0)

    def step() -> int:
        _, _, terminated, _, _ = envs.step(envs.random_actions())
        return ROWS - int(terminated.sum())  # a finished row spends the next step on its reset

    return step


def _whole_battles(name: str, pilot: int, rows: int) -> Engine:
    engine = Engine.of([Setup(starfray.ruleset(name))], rows)
    engine.seed(0)
    engine.set_pilots(pilot)
    return engine


def scripted_battles(name: str) -> Workload:
    engine = _whole_battles(name, Pilot.SCRIPTED, 256)

    def play() -> int:
        engine.begin()
        return engine.n

    return play


def decisions_per_battle(name: str, pilot: int) -> float:
    engine = _whole_battles(name, pilot, 2000)
    engine.begin()
    return float(engine.decisions.mean())


def copying(name: str) -> Workload:
    """The floor under any batched engine: one copy of the observations that a step produces."""
    source = np.ones((ROWS, len(starfray.ruleset(name).fields)), np.float32)
    target = np.empty_like(source)

    def copy() -> int:
        np.copyto(target, source)
        return ROWS

    return copy
