"""The layers that lead from an observation to the logits, and that the value shares.

One encoder reads every enemy, ally and weapon, whatever its slot. The hidden layers get each
family's total, and an action that points at a slot takes part of its logit from that slot's own.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from starfray.core.names import NOBODY
from starfray_agents.training.choice import Legal
from starfray_agents.training.slots import Slots
from starfray_agents.training.sparse import Entries, dots, picked, times


class Reader(nn.Linear):
    """A layer whose inputs have names.

    A field whose scale leaves room for huge ships is tiny in most, and would be slow to learn
    from. So its weights count `boosts` times over, which an export multiplies out.
    """

    boosts: Tensor

    def __init__(self, slots: Slots, inputs: list[str], width: int, bias: bool = True) -> None:
        super().__init__(len(inputs), width, bias)
        self.inputs, self.usual_sizes = inputs, slots.usual_sizes(inputs)
        self.register_buffer("boosts", torch.tensor(slots.boosts(inputs)), persistent=False)

    def read(self, entries: Entries, height: int) -> Tensor:
        result = times(entries, (self.weight * self.boosts).T, height)
        return result if self.bias is None else result.add_(self.bias)


class Head(nn.Linear):
    """A layer whose outputs have names."""

    def __init__(self, width: int, outputs: list[str]) -> None:
        super().__init__(width, len(outputs))
        self.outputs = outputs

    def at(self, inputs: Tensor, rows: np.ndarray, outputs: np.ndarray) -> Tensor:
        biases = self.bias.gather(0, torch.from_numpy(outputs).to(inputs.device))
        return dots(inputs, rows, self.weight, outputs) + biases


class Reading(NamedTuple):
    shared: Tensor  # the last hidden layer
    embeddings: Tensor | None  # by occupant
    occupants: np.ndarray  # by row and slot


class Trunk(BaseFeaturesExtractor):
    def __init__(self, space: spaces.Box, slots: Slots, layers: list[int], encoder: int) -> None:
        super().__init__(space, layers[-1])
        self.slots = slots
        first = Reader(slots, slots.inputs, layers[0])
        linear = [first, *(nn.Linear(*shape) for shape in pairwise(layers))]
        self.layers = nn.Sequential(*(m for layer in linear for m in (layer, nn.ReLU(True))))
        if slots.families:
            self.encoder = Reader(slots, slots.features, encoder, bias=False)  # so empty gives 0
            units = [f"{family} {unit}" for family in slots.families for unit in range(encoder)]
            self.pool = Reader(slots, units, layers[0], bias=False)
        if slots.pointers:
            self.context = nn.Linear(layers[-1], encoder)
            self.pointer = Head(encoder, slots.pointers)

    def read(self, observations: Tensor) -> Reading:
        held, height = self.slots.contents(observations.cpu().numpy()), len(observations)
        first: Any
        first, *others = self.layers
        hidden, embeddings = first.read(held.inputs, height), None
        if families := len(self.slots.families):
            embeddings = self.encoder.read(held.features, len(held.pools)).relu_()
            pooling = Entries.ones(held.pools, np.arange(len(held.pools)))
            totals = times(pooling, embeddings, height * families).view(height, -1)
            hidden = hidden.addmm_(totals, self.pool.weight.T)
        for layer in others:
            hidden = layer(hidden)
        return Reading(hidden, embeddings, held.occupants)

    def forward(self, observations: Tensor) -> Tensor:
        return self.read(observations).shared

    def head(self) -> Head:
        """A new one, with a logit for each kind of action."""
        return Head(self.features_dim, self.slots.kinds)

    def logits(self, reading: Reading, head: Head, legal: Legal) -> Tensor:
        slots = self.slots
        logits = head.at(reading.shared, legal.rows, slots.kind_of[legal.actions])
        if reading.embeddings is None or not slots.pointers:
            return logits
        family, offer = np.nonzero((slots.aim != NOBODY)[:, legal.actions])
        rows, actions = legal.rows[offer], legal.actions[offer]
        meant = picked(reading.embeddings, reading.occupants[rows, slots.aim[family, actions]])
        meant = meant.add_(picked(self.context(reading.shared), rows)).relu_()
        said = self.pointer.at(meant, np.arange(len(rows)), slots.pointer_of[family, actions])
        return logits.scatter_add(0, torch.from_numpy(offer).to(said.device), said)


class Actor(nn.Sequential):
    """A trunk and a head, which lead from observations and masks to the logits."""

    def forward(self, observations: Tensor, masks: Any = None) -> Tensor:
        (trunk, head), legal = self, Legal.of(masks, observations)
        assert isinstance(trunk, Trunk) and isinstance(head, Head)
        return legal.in_full(trunk.logits(trunk.read(observations), head, legal))
