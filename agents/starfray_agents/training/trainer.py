"""Running a recipe from its first step to its captain file."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback

from starfray.errors import StarfrayError
from starfray.files.reading import FilePath
from starfray_agents.recipe import Recipe
from starfray_agents.training.export import export
from starfray_agents.training.runs import Checkpoint, Run
from starfray_agents.training.selfplay import build_model

SECONDS_BETWEEN_CHECKPOINTS = 30
SCORE_MEMORY = 0.999  # of the running score, for each battle that ends
FOREVER = 1 << 62

Report = Callable[[float, int, float | None], None]  # progress, steps, score against `scripted`


class _Coach(BaseCallback):
    """Winds the schedules down, keeps score, saves checkpoints and calls time."""

    model: Any

    def __init__(self, recipe: Recipe, run: Run, spent: float, report: Report | None) -> None:
        super().__init__()
        self.recipe, self.run, self.report = recipe, run, report
        self.began = time.monotonic() - spent
        self.saved_at = spent
        self.progress = self.points = self.battles = 0.0
        self.steps = 0  # that have been learned from

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def save(self) -> Checkpoint:
        self.saved_at = self.seconds
        return self.run.save(self.recipe, self.steps, self.seconds, self.model.policy)

    def _on_training_start(self) -> None:
        self.steps = self.model.num_timesteps
        self.status = self.model.env.engine.status
        self.versus_scripted = np.flatnonzero((self.status["pilot"] == 0).any(axis=1))
        self.save()

    def _on_rollout_start(self) -> None:
        recipe, self.steps = self.recipe, self.model.num_timesteps
        self.progress = recipe.progress(self.steps, self.seconds)
        left = 1 - self.progress
        self.model.lr_schedule = lambda _: recipe.learning_rate * left
        self.model.ent_coef = recipe.entropy * left
        self.status["shaping"] = recipe.shaping * left
        if self.seconds - self.saved_at > SECONDS_BETWEEN_CHECKPOINTS:
            self.save()
        if self.report:
            score = self.points / self.battles if self.battles else None
            self.report(self.progress, self.steps, score)

    def _on_step(self) -> bool:
        rows = self.versus_scripted[self.status["done"][self.versus_scripted]]
        winner, scripts_side = (
            self.status["winner"][rows],
            self.status["pilot"][rows].argmax(axis=1),
        )
        fading = SCORE_MEMORY ** len(rows)
        self.points = self.points * fading + np.where(winner < 0, 0.5, winner != scripts_side).sum()
        self.battles = self.battles * fading + len(rows)
        return self.progress < 1


def train(
    recipe: Recipe,
    folder: FilePath,
    *,
    device: str = "cpu",
    resume: bool = False,
    overwrite: bool = False,
    report: Report | None = None,
) -> Checkpoint:
    """Train by self-play, and leave a checkpoint and `captain.onnx` in `folder`."""
    run = Run(folder)
    earlier = run.checkpoint() if resume else None
    if run.exists() and not (resume or overwrite):
        raise StarfrayError(f"{folder} holds a run already. Give --resume, or --overwrite.")
    _check_device(device)
    torch.set_num_threads(1)  # a second thread is slower at these sizes, and varies the result
    seeds = np.random.SeedSequence([recipe.seed, earlier.steps if earlier else 0])
    model = build_model(recipe, int(seeds.generate_state(1)[0]), device)
    if earlier:
        run.restore(earlier, model.policy)
        model.num_timesteps = earlier.steps
    coach = _Coach(recipe, run, earlier.seconds if earlier else 0.0, report)
    model.learn(FOREVER, coach, log_interval=FOREVER, reset_num_timesteps=False)
    checkpoint = coach.save()
    export(run.folder, run.captain)
    return checkpoint


def _check_device(device: str) -> None:
    try:
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0][:200]
        raise StarfrayError(f"torch cannot use the device {device!r}: {reason}") from None
