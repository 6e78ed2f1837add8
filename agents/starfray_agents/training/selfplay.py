"""One MaskablePPO that flies both sides, and so learns from every decision in every battle."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

import starfray
from starfray.batch import Batch
from starfray.setups import Setup
from starfray_agents.recipe import Recipe
from starfray_agents.training.vec_env import SelfPlayVecEnv

OUT_OF_REACH = -1e9  # the logit of an illegal action
VALUE_WIDTH = 64
SETUPS = 256  # about as many as the mix is cut into


class SelfPlayBuffer(MaskableRolloutBuffer):
    """Values are the decider's, so a value and its advantage change sign with the side."""

    def __init__(self, *args: Any, env: SelfPlayVecEnv, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.env = env
        self.signs = np.ones((self.buffer_size, self.n_envs), np.float32)

    def add(self, *args: Any, **kwargs: Any) -> None:
        self.signs[self.pos] = np.where(self.env.same_side, 1, -1)
        super().add(*args, **kwargs)

    def compute_returns_and_advantage(self, last_values: Tensor, dones: np.ndarray) -> None:
        next_value, ended = last_values.cpu().numpy().flatten(), dones.astype(np.float32)
        advantage = np.zeros(self.n_envs, np.float32)
        for step in reversed(range(self.buffer_size)):
            carried = self.gamma * self.signs[step] * (1 - ended)
            surprise = self.rewards[step] + carried * next_value - self.values[step]
            advantage = self.advantages[step] = surprise + carried * self.gae_lambda * advantage
            next_value, ended = self.values[step], self.episode_starts[step]
        self.returns = self.advantages + self.values


class Trunk(BaseFeaturesExtractor):
    """The layers that the policy and the value share."""

    def __init__(self, space: spaces.Box, layers: list[int]) -> None:
        super().__init__(space, layers[-1])
        shapes = pairwise([space.shape[0], *layers])
        self.layers = nn.Sequential(*(m for s in shapes for m in (nn.Linear(*s), nn.ReLU())))

    def forward(self, observations: Tensor) -> Tensor:
        return self.layers(observations)


class _MaskedChoice(MaskableCategoricalDistribution):
    """The stock distribution, less its second normalisation and its checks of our own masks."""

    def proba_distribution(self, action_logits: Tensor) -> _MaskedChoice:
        self.logits = action_logits
        return self

    def apply_masking(self, masks: Any) -> None:
        legal = torch.as_tensor(masks, device=self.logits.device).bool()
        self.log_chances = torch.where(legal, self.logits, OUT_OF_REACH).log_softmax(dim=1)

    def log_prob(self, actions: Tensor) -> Tensor:
        return self.log_chances.gather(1, actions.long().unsqueeze(1)).squeeze(1)

    def entropy(self) -> Tensor:
        return -(self.log_chances.softmax(dim=1) * self.log_chances).sum(dim=1)

    def sample(self) -> Tensor:
        running = self.log_chances.softmax(dim=1).cumsum(dim=1)
        # A point in (0, total] falls in a step of the running sum, and illegal actions make none.
        point = (1 - torch.rand_like(running[:, -1:])) * running[:, -1:]
        return torch.searchsorted(running, point).squeeze(1)

    def mode(self) -> Tensor:
        return self.log_chances.argmax(dim=1)


class Policy(MaskableActorCriticPolicy):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.action_dist = _MaskedChoice(len(self.action_net.state_dict()["bias"]))


def training_setups(recipe: Recipe) -> list[Setup]:
    """The recipe's one set-up, or its mix: mirror duels, drawn duels and the other scenarios."""
    ruleset = starfray.ruleset(recipe.ruleset)
    if recipe.scenario or recipe.red or recipe.blue:
        return [Setup(ruleset, recipe.scenario or "duel", recipe.red, recipe.blue, recipe.rules)]
    mirror = ruleset.scenario("duel").model_copy(update={"mirror": True})
    duels = [Setup(ruleset, mirror, list(mirror.red), rules=recipe.rules)] * 3
    duels.append(Setup(ruleset, "duel", rules=recipe.rules))
    others = [Setup(ruleset, key, rules=recipe.rules) for key in ruleset.scenarios if key != "duel"]
    duel_count = round(SETUPS * recipe.duel_share) if others else SETUPS
    mix = [duels[k % len(duels)] for k in range(duel_count)]
    return mix + [others[k % len(others)] for k in range(SETUPS - duel_count)]


def training_batch(recipe: Recipe, seed: int) -> Batch:
    """Self-play rows, and a share in which a tactic flies one side: half of those, `scripted`."""
    generator = np.random.default_rng(seed)
    mix = training_setups(recipe)
    distinct = list(dict.fromkeys(mix))
    batch = Batch.from_setups(distinct, recipe.rows, seed=seed)
    status = batch.engine.status
    status["setup"] = generator.choice([distinct.index(setup) for setup in mix], recipe.rows)
    rows = np.flatnonzero(generator.random(recipe.rows) < recipe.scripted_share)
    tactics = generator.integers(len(batch.ruleset.tactics), size=len(rows))
    status["pilot"][rows, rows % 2] = tactics * generator.integers(2, size=len(rows))
    batch.reset(seed)
    return batch


def build_model(recipe: Recipe, seed: int, device: str = "cpu") -> MaskablePPO:
    env = SelfPlayVecEnv(training_batch(recipe, seed))
    return MaskablePPO(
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


def policy_options(recipe: Recipe) -> dict[str, Any]:
    return {
        "features_extractor_class": Trunk,
        "features_extractor_kwargs": {"layers": recipe.layers},
        "net_arch": {"pi": [], "vf": [VALUE_WIDTH]},
        "activation_fn": nn.ReLU,
    }
