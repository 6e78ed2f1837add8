"""The policy and value network."""

from __future__ import annotations

from copy import deepcopy
from itertools import pairwise
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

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
        shapes = pairwise([len(boosts), *layers])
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


class Actor(nn.Sequential):
    """A trunk and a head, which lead from an observation to the logits, unmasked."""

    def forward(self, observations: Tensor, masks: Tensor | None = None) -> Tensor:
        return super().forward(observations)


class MaskedChoice:
    """The stock distribution, less its second normalisation and its checks of our own masks."""

    def __init__(self, logits: Tensor, legal: Tensor) -> None:
        self.log_chances = torch.where(legal, logits, OUT_OF_REACH).log_softmax(dim=1)

    def log_prob(self, actions: Tensor) -> Tensor:
        return self.log_chances.gather(1, actions.long().unsqueeze(1)).squeeze(1)

    def entropy(self) -> Tensor:
        return -(self.log_chances.softmax(dim=1) * self.log_chances).sum(dim=1)

    def sample(self) -> Tensor:
        running = self.log_chances.softmax(dim=1).cumsum(dim=1)
        # A point in (0, total] falls in a step of the running sum, and illegal actions make none.
        point = (1 - torch.rand_like(running[:, -1:])) * running[:, -1:]
        return torch.searchsorted(running, point).squeeze(1)


class Policy(MaskableActorCriticPolicy):
    """Our usual network. Other kinds add layers to it, and may keep its value as their critic."""

    features_extractor: Trunk

    def __init__(self, *args: Any, recipe: Recipe, layout: Layout, **kwargs: Any) -> None:
        trunk = {"layers": recipe.layers, "boosts": layout.boost_of_each()}
        kwargs |= {"features_extractor_class": Trunk, "features_extractor_kwargs": trunk}
        kwargs |= {"net_arch": {"pi": [], "vf": [VALUE_WIDTH]}, "activation_fn": nn.ReLU}
        super().__init__(*args, **kwargs)
        heads = [self.action_net, self.value_net, *self._add_layers(recipe, layout)]
        layers = (each for each in self.modules() if isinstance(each, nn.Linear))
        matrices = {id(layer.weight) for layer in layers if layer not in heads}
        hidden = [each for each in self.parameters() if id(each) in matrices]
        rest = [each for each in self.parameters() if id(each) not in matrices]
        groups = {"name": "hidden", "params": hidden}, {"name": "heads and biases", "params": rest}
        self.optimizer = Muon(groups, self.optimizer.defaults["lr"])

    def _add_layers(self, recipe: Recipe, layout: Layout) -> list[nn.Module]:
        """Returns the heads among them."""
        return []

    def actor(self) -> nn.Module:
        """All that flying needs: it gives logits for observations and masks."""
        return Actor(self.features_extractor, self.action_net)

    def start_from(self, weights: dict[str, Tensor]) -> None:
        """Those of the usual network's trunk and heads."""
        own = self.state_dict()
        for key, tensor in weights.items():
            own[key].copy_(tensor)

    def judge(self, inputs: Tensor, masks: Any) -> tuple[Tensor, Tensor]:
        """The logits and the values."""
        shared = self.features_extractor(inputs)
        return self.action_net(shared), self._value(shared)

    def _value(self, shared: Tensor) -> Tensor:
        return self.value_net(self.mlp_extractor.value_net(shared))

    def _choice(self, inputs: Any, masks: Any) -> tuple[MaskedChoice, Tensor]:
        legal = torch.as_tensor(masks, device=inputs.device).bool()
        logits, values = self.judge(inputs, legal)
        return MaskedChoice(logits, legal), values

    def forward(self, obs: Any, deterministic: bool = False, action_masks: Any = None) -> Any:
        choice, values = self._choice(obs, action_masks)
        actions = choice.sample()
        return actions, values, choice.log_prob(actions)

    def evaluate_actions(self, obs: Any, actions: Tensor, action_masks: Any = None) -> Any:
        choice, values = self._choice(obs, action_masks)
        return values, choice.log_prob(actions), choice.entropy()

    def predict_values(self, obs: Any) -> Tensor:
        return self.judge(obs, None)[1]


def rebound(weights: dict[str, Tensor], binding: Binding) -> dict[str, Tensor]:
    """A policy's or an actor's weights in the ruleset's layout. New fields and actions get 0."""
    if binding.own == binding.present:
        return weights
    present, moved = binding.present, dict(weights)
    for key, own in weights.items():
        if key.endswith(".layers.0.weight"):
            moved[key] = own.new_zeros(len(own), len(present.fields))
            was = torch.tensor(binding.own.boost_of_each())[binding.own_fields]
            now = torch.tensor(present.boost_of_each())[binding.ruleset_fields]
            gains = torch.from_numpy(binding.gains) * (was / now)
            moved[key][:, binding.ruleset_fields] = own[:, binding.own_fields] * gains
        elif key.split(".")[-2] in ("action_net", "1"):  # its name in a policy, and in an `Actor`
            moved[key] = own.new_zeros(len(present.actions), *own.shape[1:])
            moved[key][binding.ruleset_actions] = own[binding.own_actions]
    return moved
