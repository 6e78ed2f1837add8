"""One MaskablePPO that flies both sides, and so learns from every decision that it makes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from torch import Tensor

from starfray.batch import Batch
from starfray_agents.curriculum import curriculum, deal_rows
from starfray_agents.recipe import Recipe
from starfray_agents.training.league import League
from starfray_agents.training.network import Policy, policy_options
from starfray_agents.training.vec_env import NativeVecEnv, Step

DOUBT = 0.25  # the entropy bonus while imitating, which leaves PPO something to explore


class SelfPlayVecEnv(NativeVecEnv):
    """Each step is one decision in every row, by either side, and pays the side that made it.

    It needs `SelfPlayBuffer`, which reads what the last step left in the attributes below.
    """

    def __init__(self, recipe: Recipe, seed: int) -> None:
        mix = curriculum(recipe)
        self.batch = Batch.from_setups(list(mix), recipe.rows, seed=seed)
        super().__init__(self.batch.engine)
        self.engine.status["setup"] = deal_rows(mix, recipe.rows)
        self.league = League(recipe, self.engine, seed)
        self.imitating = False
        self.same_side = np.ones(recipe.rows, bool)  # whether the next decision is the last actor's
        self.own = np.ones(recipe.rows, bool)  # whether the learner acted, and not an opponent
        self.lesson = np.zeros(recipe.rows, np.int64)  # while imitating, what `scripted` would do
        self._rows = np.arange(recipe.rows)
        self._no_infos: list[dict[str, Any]] = [{} for _ in self._rows]

    def reset(self) -> np.ndarray:
        self.batch.reset(self._take_seed())
        return self.batch.obs.copy()

    def step_wait(self) -> Step:
        batch, actor, actions = self.batch, self.batch.side.copy(), self._actions.copy()
        if self.imitating:
            self.lesson = batch.scripted_actions()
        self.own = ~self.league.take_over(actions)
        batch.step(actions)
        self.league.keep_score()
        self.same_side = batch.side == actor
        rewards = batch.reward[self._rows, actor].astype(np.float32)
        return batch.obs.copy(), rewards, batch.done.copy(), self._no_infos


class SelfPlayBuffer(MaskableRolloutBuffer):
    """Values are the decider's, so a value and its advantage change sign with the side.

    An opponent's decisions only pass their rewards back: nothing is learned from them.
    """

    def __init__(self, *args: Any, env: SelfPlayVecEnv, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        super().reset()
        self.env = env
        self.action_masks = self.action_masks.astype(bool)
        self.signs = np.ones((self.buffer_size, self.n_envs), np.float32)
        self.own = np.ones(self.signs.shape, bool)

    def reset(self) -> None:
        """The arrays are kept, since mapping new ones costs as much as filling them."""
        self.pos, self.full = 0, False

    def add(self, observations: Any, actions: Any, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        env = self.env
        self.signs[self.pos], self.own[self.pos] = np.where(env.same_side, 1, -1), env.own
        super().add(observations, env.lesson if env.imitating else actions, *args, **kwargs)

    def compute_returns_and_advantage(self, last_values: Tensor, dones: np.ndarray) -> None:
        later, ended = last_values.cpu().numpy().flatten(), dones.astype(np.float32)
        self.returns = np.empty_like(self.values)
        for step in reversed(range(self.buffer_size)):
            carried = self.gamma * self.signs[step] * (1 - ended)
            worth = self.returns[step] = self.rewards[step] + carried * later
            trust_in_value = (1 - self.gae_lambda) * self.own[step]
            later = worth + trust_in_value * (self.values[step] - worth)
            ended = self.episode_starts[step]
        self.advantages = self.returns - self.values

    def get(self, batch_size: int | None = None) -> Iterator[MaskableRolloutBufferSamples]:  # type: ignore[override]
        own = np.random.permutation(np.flatnonzero(self.own))
        columns = (
            *(self.observations, self.actions, self.values, self.log_probs),
            *(self.advantages, self.returns, self.action_masks),
        )
        flat = [torch.from_numpy(column).flatten(0, 1) for column in columns]
        for part in np.array_split(own, max(round(len(own) / (batch_size or len(own))), 1)):
            chosen = torch.from_numpy(part)
            yield MaskableRolloutBufferSamples(
                *(c.index_select(0, chosen).to(self.device) for c in flat)
            )


class SelfPlayPPO(MaskablePPO):
    """Counts only the learner's own decisions, and can start by imitating `scripted`."""

    env: SelfPlayVecEnv
    policy: Policy
    batch_size: int
    rollout_buffer: SelfPlayBuffer

    def train(self) -> None:
        own = int(self.rollout_buffer.own.sum())
        self.num_timesteps -= self.rollout_buffer.own.size - own
        if self.env.imitating:
            self._imitate()
        elif own > 1:  # advantages cannot be normalised over less
            super().train()

    def _imitate(self) -> None:
        """The learner flies, so that it is corrected in the positions that its own errors reach."""
        self._update_learning_rate(self.policy.optimizer)
        for part in self.rollout_buffer.get(self.batch_size // 2):
            values, likelihood, entropy = self.policy.evaluate_actions(
                part.observations, part.actions.flatten(), part.action_masks
            )
            assert entropy is not None
            misjudged = (values.flatten() - part.returns).square()
            self.policy.optimizer.zero_grad()
            (misjudged - likelihood - DOUBT * entropy).mean().backward()
            self.policy.optimizer.step()


def build_model(recipe: Recipe, seed: int, device: str = "cpu") -> SelfPlayPPO:
    env = SelfPlayVecEnv(recipe, seed)
    return SelfPlayPPO(
        Policy,
        env,
        learning_rate=recipe.learning_rate,
        n_steps=recipe.rollout,
        batch_size=recipe.minibatch,
        n_epochs=recipe.epochs,
        gamma=recipe.gamma,
        gae_lambda=recipe.gae_lambda,
        ent_coef=recipe.entropy,
        rollout_buffer_class=SelfPlayBuffer,
        rollout_buffer_kwargs={"env": env},
        policy_kwargs=policy_options(recipe),
        seed=seed,
        device=device,
    )
