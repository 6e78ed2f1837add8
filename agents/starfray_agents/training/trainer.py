"""Running a recipe from its first step to its captain file."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from starfray.errors import StarfrayError
from starfray.files.reading import FilePath, write_whole
from starfray.runtime.seeds import generator_for, seed_for, words_from
from starfray_agents.captains.kinds import sample
from starfray_agents.matches.contests import contest
from starfray_agents.training import curve
from starfray_agents.training.curriculum import yardstick
from starfray_agents.training.export import traceable, write_captain
from starfray_agents.training.own_network import OwnPolicy
from starfray_agents.training.policies import initial_weights, shaped_by_init
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.runs import Checkpoint, Run
from starfray_agents.training.selfplay import SelfPlayPPO, build_model

SECONDS_BETWEEN_CHECKPOINTS = 30
REVIEWS = 25  # in a run, at most. Each scores the learner and enrols it in the league
REVIEW_BATTLES = 400
LEAST_STEPS_BETWEEN_REVIEWS = 1_000_000  # which keeps them to a small share of the time
FOREVER = 1 << 62

Report = Callable[[float, int, float | None], None]  # progress, steps, and the latest score


class _Coach(BaseCallback):
    """Winds the schedules down, reviews the learner, saves checkpoints and calls time."""

    model: SelfPlayPPO

    def __init__(self, recipe: Recipe, run: Run, start: Checkpoint, report: Report | None) -> None:
        super().__init__()
        self.recipe, self.run, self.report = recipe, run, report
        self.yardstick = yardstick(recipe)
        self.steps, self.curve, self.saved_at = start.steps, list(start.curve), start.seconds
        self.began = time.monotonic() - start.seconds
        self.cpu_began = time.process_time() - start.cpu_seconds
        self.progress, self.logs = 0.0, list(start.logs)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def save(self) -> Checkpoint:
        self.saved_at = self.seconds
        checkpoint = Checkpoint.of(
            self.recipe,
            steps=self.steps,
            seconds=round(self.seconds, 1),
            cpu_seconds=round(time.process_time() - self.cpu_began, 1),
            curve=self.curve,
            logs=self.logs,
        )
        self.run.save(checkpoint, self.model)
        return checkpoint

    def _on_training_start(self) -> None:
        others = set(self.run.logs.iterdir())
        self.model.set_logger(Logger(None, [TensorBoardOutputFormat(str(self.run.logs))]))
        self.logs += [log.name for log in set(self.run.logs.iterdir()) - others]
        self.save()

    def _on_rollout_start(self) -> None:
        self.steps = self.model.num_timesteps
        self.progress = self.recipe.progress(self.steps, self.seconds)
        self._wind_down()
        if self._review_is_due():
            self._review()
        self.model.logger.dump(self.steps)
        if self.seconds - self.saved_at > SECONDS_BETWEEN_CHECKPOINTS:
            self.save()
        if self.report:
            self.report(self.progress, self.steps, self.curve[-1].score if self.curve else None)

    def _on_step(self) -> bool:
        return self.progress < 1

    def _wind_down(self) -> None:
        recipe, model, left = self.recipe, self.model, 1 - self.progress
        model.lr_schedule = lambda _: recipe.learning_rate * left
        model.env.wound_down = self.progress
        model.env.imitating = self.progress < recipe.imitation

    def _review_is_due(self) -> bool:
        last = self.curve[-1] if self.curve else curve.Point(steps=0, seconds=0, score=0)
        if self.progress == 1:
            return self.steps > last.steps
        gained = self.progress - self.recipe.progress(last.steps, last.seconds)
        return gained >= 1 / REVIEWS and self.steps - last.steps >= LEAST_STEPS_BETWEEN_REVIEWS

    def _review(self) -> None:
        recipe, model = self.recipe, self.model
        seed = seed_for(recipe.seed, "review", self.steps)
        actor, generator = model.student.actor().eval(), generator_for(seed)

        @torch.no_grad()
        def learner(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
            seen = (torch.from_numpy(each).to(model.device) for each in (observations, masks))
            logits = actor(*seen).cpu().numpy()
            return sample(logits, masks, recipe.temperature, words_from(generator, len(masks)))

        captains = learner, recipe.rival or "scripted"
        score = contest([self.yardstick], captains, REVIEW_BATTLES, seed)[0].score
        self.curve.append(
            curve.Point(steps=self.steps, seconds=round(self.seconds, 1), score=score)
        )
        model.logger.record("review/score", score)
        model.env.league.enrol(actor, self.steps)
        opponent = Path(captains[1]).name
        write_whole(self.run.picture, curve.picture(self.curve, recipe.ruleset, opponent))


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
    with run.claim(recipe):
        start = run.checkpoint() if resume else Checkpoint.of(recipe := shaped_by_init(recipe))
        if recipe.init:
            recipe = recipe.changed(layers=start.recipe.layers, encoder=start.recipe.encoder)
        if run.exists() and not (resume or overwrite):
            raise StarfrayError(f"{folder} holds a run already. Give --resume, or --overwrite.")
        _check_device(device)
        spent = resume and recipe.progress(start.steps, start.seconds) == 1
        last = start if spent else _learn(recipe, run, start, resume, device, report)
        write_captain(run.folder, run.captain, recipe.network)
    return last


def _learn(
    recipe: Recipe, run: Run, start: Checkpoint, resume: bool, device: str, report: Report | None
) -> Checkpoint:
    torch.set_num_threads(1)  # for playing and for learning. More is slower, and varies the result
    seed = seed_for(recipe.seed, "learner", start.steps) >> 32  # stable-baselines3 takes 32 bits
    model = build_model(recipe, seed, device)
    if isinstance(
        model.policy, OwnPolicy
    ):  # so that no training is spent on one that cannot be exported
        traceable(model.policy).graph()
    if recipe.init and not resume:
        model.student.start_from(initial_weights(recipe))
    if resume:
        model.env.league.snapshots = run.restore(start, model.student)
        model.num_timesteps = start.steps
    elif run.exists():
        run.clear()
    coach = _Coach(recipe, run, start, report)
    model.set_logger(Logger(None, []))  # or stable-baselines3 makes a folder of its own for one
    precision = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("medium")  # twice as fast where the CPU has bfloat16
    try:
        model.learn(FOREVER, coach, log_interval=FOREVER, reset_num_timesteps=False)
    except StarfrayError as error:  # such as a fault in an opponent of the user's
        if all(weights.isfinite().all() for weights in model.student.parameters()):
            coach.save()
        raise StarfrayError(f"{error} The run is saved: --resume goes on from there.") from error
    finally:
        torch.set_float32_matmul_precision(precision)
        model.logger.close()
    return coach.save()


def _check_device(device: str) -> None:
    try:
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0][:200]
        raise StarfrayError(f"torch cannot use the device {device!r}: {reason}") from None
