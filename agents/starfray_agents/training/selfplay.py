"""One MaskablePPO that flies both sides, and so learns from every decision that it makes."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from stable_baselines3.common.logger import Logger
from torch import Tensor

from starfray.batch import Batch
from starfray.core.names import NOBODY
from starfray.runtime.pilots import Pilot
from starfray_agents.captains.binding import Layout
from starfray_agents.training.crew_network import CriticsView
from starfray_agents.training.curriculum import curriculum
from starfray_agents.training.form import Form
from starfray_agents.training.league import League
from starfray_agents.training.network import Coaching, Policy
from starfray_agents.training.policies import input_space, kind_of
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.vec_env import NativeVecEnv, Step

TAME = ("round_limit", "withdrew")  # were the second not, it would be a cheap way out of the first
GIVING_UP = 0.1  # what such an order costs, or one that is never seen through would be free
IMITATING = 4.0  # the weight of a lesson while the learner copies `scripted`
LESSON_SHARE = 0.35  # of the decisions, after that: a tactic can take as long as the network
# A long fight is one of attrition. Its result says next to nothing about any one order, and the
# exchanges that follow say much. So between these decisions, shaping and discount rise to these.
ATTRITION_SETS_IN, ATTRITION_SHAPING, ATTRITION_DISCOUNT = (40, 240), 5.0, 0.98


class SelfPlayVecEnv(NativeVecEnv):
    """Each step is one decision in every row, by either side.

    It needs `SelfPlayBuffer`, which reads what the last step left in the attributes below.
    """

    def __init__(self, recipe: Recipe, seed: int) -> None:
        mix = curriculum(recipe)
        self.batch = Batch.from_setups(list(mix), recipe.rows, seed=seed)
        row = SimpleNamespace(render_mode=None, action_masks=self.action_masks)
        super().__init__(self.batch.engine, [row] * recipe.rows)
        self.observation_space = input_space(recipe, Layout.of(self.ruleset))
        self._view = CriticsView(recipe) if recipe.control == "station" else None
        self.league = League(recipe, self.engine, seed)
        self.form = Form(self.engine, list(mix.values()), self.league.tested, seed)
        self._tame = np.isin(self.ruleset.endings.keys(), TAME)
        self._fights = np.array([setup.scenario.even for setup in mix])  # with no other goal
        self.recipe, self.imitating = recipe, False
        self.wound_down = 0.0  # the share of the budget that is spent
        self.ages = np.zeros(recipe.rows, np.int64)  # the decisions in each battle so far
        self.actor = np.zeros(recipe.rows, np.int64)  # the side that decided
        self.pay = np.zeros((recipe.rows, 2), np.float32)  # red's and blue's
        self.discount = np.ones(recipe.rows, np.float32)
        self.own = np.ones(recipe.rows, bool)  # whether the learner acted, and not an opponent
        self.lesson = np.zeros(recipe.rows, np.int64)  # what `scripted` would do
        self.heed = np.zeros(recipe.rows, np.float32)  # the weight of that, or 0
        self._numbers = np.arange(recipe.rows)
        self._no_infos: list[dict[str, Any]] = [{} for _ in self._numbers]

    def reset(self) -> np.ndarray:
        self.batch.reset(self._seeds[0])
        self._reset_seeds()
        self.ages[:] = 0
        return self._inputs()

    def _inputs(self) -> np.ndarray:
        return self._view.inputs(self.engine) if self._view else self.batch.obs.copy()

    def env_method(self, method_name: str, *args: Any, **kwargs: Any) -> Any:
        """Only the masks are ever asked for, and are wanted as one array."""
        return [self.action_masks()]

    def step_wait(self) -> Step:
        batch, actions = self.batch, self._actions.copy()
        self.actor[:] = batch.side
        self._set_horizons()
        self._set_lessons()
        self.own = ~self.league.seats.give_orders(actions)
        gives_up = self.engine.giving_up()[self._numbers, actions]
        batch.step(actions)
        self.league.keep_score()
        self.form.note_step()
        self.ages = np.where(batch.done, 0, self.ages + 1)
        tame = self._tame[batch.ending] | (self.engine.winner == NOBODY)
        # What a short horizon cuts off counts as tame too, or it would hide the cost of stalling.
        tameness = np.where(batch.done, tame, self._cut_off)
        self.pay[:] = batch.reward - self.recipe.contempt * tameness[:, None]
        self.pay[self._numbers, self.actor] -= GIVING_UP * gives_up
        return (
            self._inputs(),
            self.pay[self._numbers, self.actor],
            batch.done.copy(),
            self._no_infos,
        )

    def _set_horizons(self) -> None:
        is_fight = self._fights[self.form.playing]
        attrition = np.interp(self.ages, ATTRITION_SETS_IN, (0, self.recipe.attrition)) * is_fight
        shaping = self.recipe.shaping * (1 - self.wound_down + attrition * ATTRITION_SHAPING)
        self.engine.set_each_shaping(shaping)
        self._cut_off = 1 - ATTRITION_DISCOUNT**attrition
        self.discount[:] = self.recipe.gamma * (1 - self._cut_off)

    def _set_lessons(self) -> None:
        """Guidance grows with the crowd, in which the result says little about any one order."""
        if self.imitating:
            self.heed[:] = IMITATING
        else:
            crowd = np.maximum(self.engine.ships_in_play() - 1, 1)
            drawn = self.form.generator.random(self.num_envs) < LESSON_SHARE
            need = self.form.guidance(self.wound_down) * crowd
            self.heed[:] = drawn * need * self.recipe.guidance / LESSON_SHARE
        if len(rows := np.flatnonzero(self.heed)):
            self.lesson[rows] = self.engine.choose(Pilot.SCRIPTED, rows)


class SelfPlayBuffer(MaskableRolloutBuffer):
    """Keeps a row's two sides apart: a decision leads on to the same side's next one.

    Nothing is learned from an opponent's decisions, or from one whose sequel is past the end.
    """

    def __init__(self, *args: Any, env: SelfPlayVecEnv, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        super().reset()
        self.env = env
        self.action_masks = self.action_masks.astype(bool)
        self.actors = np.zeros(self.values.shape, np.int64)
        self.pay = np.zeros((*self.values.shape, 2), np.float32)
        self.own = np.ones(self.values.shape, bool)
        self.lessons, self.heed = np.zeros_like(self.actors), np.zeros_like(self.values)
        self.setups, self.discounts = np.zeros_like(self.actors), np.ones_like(self.values)
        self.entropy = 0.0

    def reset(self) -> None:
        """The arrays are kept, since mapping new ones costs as much as filling them."""
        self.pos, self.full = 0, False

    def add(self, *args: Any, **kwargs: Any) -> None:
        env, step = self.env, self.pos
        self.actors[step], self.pay[step], self.own[step] = env.actor, env.pay, env.own
        self.lessons[step], self.heed[step] = env.lesson, env.heed
        self.setups[step], self.discounts[step] = env.form.played, env.discount
        super().add(*args, **kwargs)

    def compute_returns_and_advantage(self, last_values: Tensor, dones: np.ndarray) -> None:
        env, rows, ended = self.env, np.arange(self.n_envs), dones.astype(bool)
        later = np.full((self.n_envs, 2), np.nan, np.float32)  # each side's return from here on
        later[rows, env.batch.side] = last_values.cpu().numpy().flatten()
        for step in reversed(range(self.buffer_size)):
            later = np.where(ended[:, None], 0, self.discounts[step, :, None] * later)
            later += self.pay[step]
            value, worth = self.values[step], later[rows, self.actors[step]]
            self.own[step] &= ~np.isnan(worth)
            worth = self.returns[step] = np.where(np.isnan(worth), value, worth)
            later[rows, self.actors[step]] = value + self.gae_lambda * (worth - value)
            ended = self.episode_starts[step].astype(bool)
        self.advantages = env.form.evened(self.returns - self.values, self.setups)
        self.entropy = env.recipe.entropy * (1 - env.wound_down)

    def get(self, batch_size: int | None = None) -> Iterator[MaskableRolloutBufferSamples]:  # type: ignore[override]
        own = np.random.permutation(np.flatnonzero(self.own))
        columns = (
            *(self.observations, self.actions, self.values, self.log_probs),
            *(self.advantages, self.returns, self.action_masks, self.lessons, self.heed),
        )
        flat = [torch.from_numpy(column).flatten(0, 1) for column in columns]
        for part in np.array_split(own, max(round(len(own) / (batch_size or len(own))), 1)):
            chosen = torch.from_numpy(part)
            *usual, masks, lessons, heed = (c.index_select(0, chosen).to(self.device) for c in flat)
            yield MaskableRolloutBufferSamples._make(
                [*usual, Coaching(masks, lessons, heed, self.entropy)]
            )


class SelfPlayPPO(MaskablePPO):
    """Counts only the learner's own decisions.

    It learns from one rollout on a second thread while it plays the next. So `policy`, which plays,
    is one update behind `student`. That is so on any number of cores, and a seed still fixes a run.
    """

    env: SelfPlayVecEnv
    policy: Policy
    batch_size: int
    rollout_buffer: SelfPlayBuffer

    def _setup_model(self) -> None:
        super()._setup_model()
        shapes = self.observation_space, self.action_space
        self._student = type(self.policy)(*shapes, self.lr_schedule, **self.policy_kwargs)
        self._student.to(self.device)
        self._student.load_state_dict(self.policy.state_dict())
        self._spare_buffer = copy.deepcopy(self.rollout_buffer, {id(self.env): self.env})
        self._thread = ThreadPoolExecutor(1, "starfray-learner")
        self._update: Future[Logger] | None = None

    @property
    def student(self) -> Policy:
        """The network that learns, once it has finished the rollout in hand."""
        if update := self._update:
            self._update = None
            self.logger.name_to_value.update(update.result().name_to_value)
            self.logger.name_to_excluded.update(update.result().name_to_excluded)
        return self._student

    def learn(self, *args: Any, **kwargs: Any) -> Self:
        self.policy.load_state_dict(self.student.state_dict())
        try:
            return super().learn(*args, **kwargs)
        finally:
            self.policy.load_state_dict(self.student.state_dict())

    def collect_rollouts(self, env: Any, callback: Any, _: Any, *args: Any, **kwargs: Any) -> bool:  # type: ignore[override]
        self.rollout_buffer, self._spare_buffer = self._spare_buffer, self.rollout_buffer
        return super().collect_rollouts(env, callback, self.rollout_buffer, *args, **kwargs)

    def _update_info_buffer(self, *args: Any, **kwargs: Any) -> None:
        """The rows have no infos."""

    def train(self) -> None:
        self.num_timesteps -= int((~self.rollout_buffer.own).sum())
        self.policy.load_state_dict(self.student.state_dict())
        learner = copy.copy(self)  # with the schedules and the buffer as they are now
        learner.policy = self._student
        learner.set_logger(Logger(None, []))
        self._update = self._thread.submit(learner._update_policy)

    def _update_policy(self) -> Logger:
        if self.rollout_buffer.own.sum() > 1:  # advantages cannot be normalised over less
            super().train()
        return self.logger


def build_model(recipe: Recipe, seed: int, device: str = "cpu") -> SelfPlayPPO:
    env = SelfPlayVecEnv(recipe, seed)
    return SelfPlayPPO(
        kind_of(recipe),
        env,
        learning_rate=recipe.learning_rate,
        n_steps=recipe.rollout,
        batch_size=recipe.minibatch,
        n_epochs=recipe.epochs,
        gamma=recipe.gamma,
        gae_lambda=recipe.gae_lambda,
        ent_coef=1,  # the buffer carries the weights
        rollout_buffer_class=SelfPlayBuffer,
        rollout_buffer_kwargs={"env": env},
        policy_kwargs={"recipe": recipe, "layout": Layout.of(env.ruleset)},
        seed=seed,
        device=device,
    )
