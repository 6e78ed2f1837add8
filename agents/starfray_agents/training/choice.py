"""The distribution over each row's legal actions, which spends no time on the others."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from starfray_agents.captains.binding import OUT_OF_REACH


class Legal(NamedTuple):
    """The legal actions of a batch, row after row."""

    rows: np.ndarray
    actions: np.ndarray
    masks: Tensor

    @classmethod
    def of(cls, masks: Any, observations: Tensor) -> Legal:
        masks = torch.as_tensor(masks, device=observations.device).bool()
        masks = masks.reshape(len(observations), -1)
        cells = np.flatnonzero(masks.cpu().numpy())
        rows = cells // masks.shape[1]
        return cls(rows, cells - rows * masks.shape[1], masks)

    def in_full(self, logits: Tensor) -> Tensor:
        return logits.new_full(self.masks.shape, OUT_OF_REACH).masked_scatter(self.masks, logits)


class Choice:
    """`logits` has one for each legal action."""

    def __init__(self, logits: Tensor, legal: Legal) -> None:
        self.rows = torch.from_numpy(legal.rows).to(logits.device)
        self.actions = torch.from_numpy(legal.actions).to(logits.device)
        self.zeros = logits.new_zeros(len(legal.masks))
        below = logits - self._each(self._highest(logits.detach()))
        self.log_chances = below - self._each(self._total(below.exp()).log())

    def _total(self, values: Tensor) -> Tensor:
        return self.zeros.scatter_add(0, self.rows, values)

    def _highest(self, values: Tensor) -> Tensor:
        zeros = self.zeros.to(values.dtype)
        return zeros.scatter_reduce(0, self.rows, values, "amax", include_self=False)

    def _each(self, by_row: Tensor) -> Tensor:
        return by_row.gather(0, self.rows)

    def log_prob(self, actions: Tensor) -> Tensor:
        return self._total(self.log_chances * (self.actions == self._each(actions)))

    def entropy(self) -> Tensor:
        return -self._total(self.log_chances.exp() * self.log_chances)

    def mode(self) -> Tensor:
        return self._best(self.log_chances)

    def sample(self) -> Tensor:
        gumbel = -(-torch.rand_like(self.log_chances).log()).log()
        return self._best(self.log_chances + gumbel)

    def _best(self, scores: Tensor) -> Tensor:
        return self._highest(self.actions * (scores == self._each(self._highest(scores))))
