"""The policy and value network."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from starfray_agents.captains.binding import Layout, shared_places
from starfray_agents.training.choice import Choice, Legal
from starfray_agents.training.optimiser import Muon
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.slots import Slots
from starfray_agents.training.trunk import Actor, Head, Reader, Trunk

VALUE_WIDTH = 64
DOUBT = 0.25  # the entropy bonus that goes with a lesson, which leaves PPO something to explore
FIRST_LOGITS = 0.01  # their size, so that every order is tried


class Coaching(NamedTuple):
    """What a minibatch carries in place of its masks, which MaskablePPO hands on unread."""

    masks: Tensor
    lessons: Tensor  # what `scripted` would have done
    guidance: Tensor  # the weight of each lesson
    entropy: float


class Policy(MaskableActorCriticPolicy):
    """Our usual network. Other kinds add layers to it, and may keep its value as their critic."""

    features_extractor: Trunk
    action_net: Head

    def __init__(self, *args: Any, recipe: Recipe, layout: Layout, **kwargs: Any) -> None:
        slots = Slots(layout, recipe.encoder > 0)
        trunk = {"slots": slots, "layers": recipe.layers, "encoder": recipe.encoder}
        kwargs |= {"features_extractor_class": Trunk, "features_extractor_kwargs": trunk}
        kwargs |= {"net_arch": {"pi": [], "vf": [VALUE_WIDTH]}, "activation_fn": nn.ReLU}
        super().__init__(*args, **kwargs)
        self.action_net = self.features_extractor.head()
        heads = [self.value_net, *self._add_layers(recipe, layout)]
        for head in (each for each in self.modules() if isinstance(each, Head)):
            self.init_weights(head, FIRST_LOGITS)
            heads.append(head)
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
        self.load_state_dict(weights, strict=False)

    def judge(self, inputs: Tensor, legal: Legal) -> tuple[Tensor, Tensor]:
        """The legal actions' logits, and the values."""
        trunk = self.features_extractor
        reading = trunk.read(inputs)
        return trunk.logits(reading, self.action_net, legal), self._value(reading.shared)

    def _value(self, shared: Tensor) -> Tensor:
        return self.value_net(self.mlp_extractor.value_net(shared))

    def evidence(self, observations: Tensor, masks: Tensor) -> Tensor:
        """What the chances are read from. A value alone would hide the draws."""
        shared = self.features_extractor(observations)
        return torch.cat([shared, self.mlp_extractor.value_net(shared)], dim=1)

    def _choice(self, inputs: Any, masks: Any) -> tuple[Choice, Tensor]:
        legal = Legal.of(masks, inputs)
        logits, values = self.judge(inputs, legal)
        return Choice(logits, legal), values

    def forward(self, obs: Any, deterministic: bool = False, action_masks: Any = None) -> Any:
        choice, values = self._choice(obs, action_masks)
        actions = choice.mode() if deterministic else choice.sample()
        return actions, values, choice.log_prob(actions)

    def _predict(
        self, observation: Any, deterministic: bool = False, action_masks: Any = None
    ) -> Any:
        return self(observation, deterministic, action_masks)[0]

    def evaluate_actions(self, obs: Any, actions: Tensor, action_masks: Any = None) -> Any:
        """In place of the entropy comes all that PPO should raise besides the reward."""
        masks, lessons, guidance, entropy = action_masks
        choice, values = self._choice(obs, masks)
        bonus = (
            guidance * choice.log_prob(lessons) + (entropy + DOUBT * guidance) * choice.entropy()
        )
        return values, choice.log_prob(actions), bonus

    def predict_values(self, obs: Any) -> Tensor:
        return self._value(self.features_extractor(obs))


def rebound(weights: dict[str, Tensor], was: nn.Module, now: nn.Module) -> dict[str, Tensor]:
    """The weights of `was`, for its like in another layout. New fields and actions get 0."""
    moved, earlier = dict(weights), dict(was.named_modules(remove_duplicate=False))
    for path, layer in now.named_modules(remove_duplicate=False):
        old: Any = earlier.get(path)
        weight, bias = f"{path}.weight", f"{path}.bias"
        if isinstance(layer, Reader) and weight in weights:
            own, present = shared_places(old.inputs, layer.inputs)
            gains = torch.from_numpy(layer.usual_sizes[present] / old.usual_sizes[own]).float()
            moved[weight] = torch.zeros(layer.weight.shape)
            moved[weight][:, present] = weights[weight][:, own] * gains
        elif isinstance(layer, Head) and weight in weights:
            own, present = shared_places(old.outputs, layer.outputs)
            for key in (weight, bias):
                moved[key] = torch.zeros(len(layer.outputs), *weights[key].shape[1:])
                moved[key][present] = weights[key][own]
    return moved
