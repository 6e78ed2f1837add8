"""The policy and value network."""

from __future__ import annotations

from copy import deepcopy
from itertools import pairwise
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

import starfray
from starfray.jit.machine import OBSERVATION_LIMIT
from starfray_agents.captains.binding import OUT_OF_REACH, Binding, Layout
from starfray_agents.training.optimiser import Muon
from starfray_agents.training.recipe import Recipe

VALUE_WIDTH = 64


class Trunk(BaseFeaturesExtractor):
    """The layers that the policy and the value share.

    A field whose scale leaves room for huge ships is tiny in most, and would be slow to learn
    from. So its weights count `boosts` times over, which an export multiplies out.
    """

    boosts: Tensor

    def __init__(self, space: spaces.Box, layers: list[int], boosts: list[float]) -> None:
        super().__init__(space, layers[-1])
        shapes = pairwise([space.shape[0], *layers])
        self.layers = nn.Sequential(*(m for s in shapes for m in (nn.Linear(*s), nn.ReLU(True))))
        self.register_buffer("boosts", torch.tensor(boosts), persistent=False)

    def forward(self, observations: Tensor) -> Tensor:
        first: Any
        first, *others = self.layers
        result = nn.functional.linear(observations, first.weight * self.boosts, first.bias)
        for layer in others:
            result = layer(result)
        return result

    def plain(self) -> nn.Sequential:
        """The same function, as layers alone."""
        layers: Any = deepcopy(self.layers)
        layers[0].weight.data *= self.boosts
        return layers


class MaskedChoice(MaskableCategoricalDistribution):
    """The stock distribution, less its second normalisation and its checks of our own masks."""

    def proba_distribution(self, action_logits: Tensor) -> MaskedChoice:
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
    features_extractor: Trunk

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.action_dist = MaskedChoice(len(self.action_net.state_dict()["bias"]))
        layers = *self.features_extractor.layers, *self.mlp_extractor.value_net
        hidden = [layer.weight for layer in layers if isinstance(layer, nn.Linear)]
        rest = [each for each in self.parameters() if not any(each is one for one in hidden)]
        groups = {"name": "hidden", "params": hidden}, {"name": "heads and biases", "params": rest}
        self.optimizer = Muon(groups, self.optimizer.defaults["lr"])

    @classmethod
    def of(cls, recipe: Recipe, layout: Layout | None = None) -> Policy:
        """An untrained network of the recipe's shape, by default in its ruleset's layout."""
        layout = layout or Layout.of(starfray.ruleset(recipe.ruleset))
        inputs = spaces.Box(-OBSERVATION_LIMIT, OBSERVATION_LIMIT, (len(layout.fields),))
        shapes = inputs, spaces.Discrete(len(layout.actions))
        return cls(*shapes, lambda _: 0.0, **policy_options(recipe, layout))

    def actor(self) -> nn.Sequential:
        """The layers that lead from an observation to the logits, unmasked."""
        return nn.Sequential(self.features_extractor, self.action_net)


def rebound(weights: dict[str, Tensor], binding: Binding) -> dict[str, Tensor]:
    """A policy's or an actor's weights in the ruleset's layout. New fields and actions get 0."""
    present, moved = binding.present, dict(weights)
    for key, own in weights.items():
        if key.endswith(".layers.0.weight"):
            moved[key] = own.new_zeros(len(own), len(present.fields))
            was = torch.tensor(binding.own.boost_of_each())[binding.own_fields]
            now = torch.tensor(present.boost_of_each())[binding.ruleset_fields]
            gains = torch.from_numpy(binding.gains) * (was / now)
            moved[key][:, binding.ruleset_fields] = own[:, binding.own_fields] * gains
        elif key.partition(".")[0] in ("action_net", "1"):  # its name in a policy, and in an actor
            moved[key] = own.new_zeros(len(present.actions), *own.shape[1:])
            moved[key][binding.ruleset_actions] = own[binding.own_actions]
    return moved


def policy_options(recipe: Recipe, layout: Layout) -> dict[str, Any]:
    return {
        "features_extractor_class": Trunk,
        "features_extractor_kwargs": {"layers": recipe.layers, "boosts": layout.boost_of_each()},
        "net_arch": {"pi": [], "vf": [VALUE_WIDTH]},
        "activation_fn": nn.ReLU,
    }
