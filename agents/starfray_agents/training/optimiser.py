"""Muon, in float32. torch's own works in bfloat16, which most CPUs only emulate."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM, SECOND_MOMENTUM = 0.9, 0.99
NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315  # Keller Jordan's coefficients
ITERATIONS = 4
HEAD_TENSORS = 4  # a policy's last parameters: the weights and biases of its logits and its value
SIZE_OF_ADAMS_STEP = 0.2  # root mean square, so that one learning rate serves both kinds of step


class Muon(torch.optim.Optimizer):
    """Steps a hidden layer by its momentum made orthogonal, and everything else as Adam does."""

    def __init__(self, parameters: Iterable[Tensor], lr: float) -> None:
        super().__init__(parameters, {"lr": lr})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            heads = group["params"][-HEAD_TENSORS:]
            for weights in group["params"]:
                hidden = weights.dim() == 2 and not any(weights is head for head in heads)
                direction = self._orthogonal(weights) if hidden else self._adam(weights)
                weights.sub_(direction, alpha=group["lr"])

    def _orthogonal(self, weights: Any) -> Tensor:
        momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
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

    def _adam(self, weights: Any) -> Tensor:
        state = self.state[weights]
        if not state:
            state.update(mean=torch.zeros_like(weights), square=torch.zeros_like(weights), steps=0)
        state["steps"] += 1
        mean = state["mean"].lerp_(weights.grad, 1 - MOMENTUM) / (1 - MOMENTUM ** state["steps"])
        square = state["square"].lerp_(weights.grad.square(), 1 - SECOND_MOMENTUM)
        return mean / ((square / (1 - SECOND_MOMENTUM ** state["steps"])).sqrt() + 1e-6)
