"""Muon, in float32. torch's own works in bfloat16, and is ten times slower on a CPU without it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM, SECOND_MOMENTUM = 0.9, 0.99
NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315  # Keller Jordan's coefficients
ITERATIONS = 4
SIZE_OF_ADAMS_STEP = 0.2  # root mean square, so that one learning rate serves both kinds of step


class Muon(torch.optim.Adam):
    """Steps the group named `hidden` by its momentum made orthogonal, and the rest as Adam does."""

    def __init__(self, groups: Iterable[Any], lr: float) -> None:
        super().__init__(groups, lr, betas=(MOMENTUM, SECOND_MOMENTUM), eps=1e-6)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (hidden,) = (group for group in self.param_groups if group["name"] == "hidden")
        for weights in hidden["params"]:
            if weights.grad is not None:
                weights.sub_(self._orthogonal(weights), alpha=hidden["lr"])
            weights.grad = None  # so that Adam leaves it be
        super().step()

    def _orthogonal(self, weights: Any) -> Tensor:
        state = self.state[weights]
        if not state:  # Adam will load no state without a count of steps
            state.update(momentum=torch.zeros_like(weights), step=torch.tensor(0.0))
        momentum = state["momentum"]
        momentum.lerp_(weights.grad, 1 - MOMENTUM)
        ahead = weights.grad.lerp(momentum, MOMENTUM)
        tall = ahead.shape[0] > ahead.shape[1]
        wide = (ahead.T if tall else ahead) / (ahead.norm() + 1e-12)
        first, third, fifth = NEWTON_SCHULZ
        for _ in range(ITERATIONS):
            gram = wide @ wide.T
            wide = torch.addmm(
                wide, gram.addmm(gram, gram, beta=third, alpha=fifth), wide, beta=first
            )
        return (wide.T if tall else wide) * SIZE_OF_ADAMS_STEP * max(weights.shape) ** 0.5
