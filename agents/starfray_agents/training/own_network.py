"""A user's torch module, as a captain's network."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn

from starfray.errors import StarfrayError
from starfray_agents.captains.binding import Layout
from starfray_agents.captains.importing import blaming, imported
from starfray_agents.captains.own import takes
from starfray_agents.training.choice import Legal
from starfray_agents.training.network import Policy
from starfray_agents.training.recipe import Recipe


class OwnNetwork(nn.Module):
    """Checks a module that gives logits, or logits and a value. It need not take the masks."""

    def __init__(self, module: nn.Module, name: str, layout: Layout) -> None:
        super().__init__()
        self.module, self.name = module, name
        self.takes_masks = takes(module.forward, 2)
        self.fields, self.actions = len(layout.fields), len(layout.actions)

    def forward(self, observations: Tensor, masks: Tensor) -> Tensor:
        return self.judge(observations, masks)[0]

    def judge(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor | None]:
        if torch.compiler.is_exporting():
            return _parted(self.module(*(observations, masks)[: 1 + self.takes_masks]))
        with blaming(f"Given {self.fields} fields and a mask of {self.actions}, {self.name}"):
            given = self.module(*(observations.clone(), masks.clone())[: 1 + self.takes_masks])
        self._check_shapes(given, len(masks))
        logits, values = _parted(given)
        sound = (logits.isfinite() | ~masks).all() and (values is None or values.isfinite().all())
        if not sound:
            raise StarfrayError(f"{self.name} gave NaN or infinity for a legal action or a value.")
        return logits, values

    def _check_shapes(self, given: Any, rows: int) -> None:
        parts = given if isinstance(given, tuple | list) else [given]
        if len(parts) not in (1, 2) or not all(isinstance(part, Tensor) for part in parts):
            raise StarfrayError(f"{self.name} must give a tensor of logits, or (logits, value).")
        if parts[0].shape != (rows, self.actions) or not parts[0].is_floating_point():
            raise StarfrayError(
                f"{self.name} gave {parts[0].dtype} shaped {tuple(parts[0].shape)} for {rows} rows."
                f" The output width must be {self.actions}: a logit for each action."
            )
        if len(parts) == 2 and parts[1].numel() != rows:
            shape = tuple(parts[1].shape)
            raise StarfrayError(f"{self.name} gave values shaped {shape}, not one for each row.")


def _parted(given: Any) -> tuple[Tensor, Tensor | None]:
    logits, *values = given if isinstance(given, tuple | list) else [given]
    return logits.float(), values[0].float().reshape(-1, 1) if values else None


class OwnPolicy(Policy):
    """The recipe's `network`. If that gives no value, the usual network is its critic."""

    def _add_layers(self, recipe: Recipe, layout: Layout) -> list[nn.Module]:
        name, widths = str(recipe.network), (len(layout.fields), len(layout.actions))
        kind = imported(name)
        with blaming(f"{name}{widths}"):
            module = kind(*widths)
        if not isinstance(module, nn.Module):
            raise StarfrayError(f"{name} makes a {type(module).__name__}, not a torch module.")
        self.own = OwnNetwork(module, name, layout)
        layers = (each for each in module.modules() if isinstance(each, nn.Linear))
        return [layer for layer in layers if layer.out_features in (1, len(layout.actions))]

    def actor(self) -> OwnNetwork:
        return self.own

    def judge(self, inputs: Tensor, legal: Legal) -> tuple[Tensor, Tensor]:
        logits, values = self.own.judge(inputs, legal.masks)
        return logits[legal.masks], super().predict_values(inputs) if values is None else values

    def predict_values(self, obs: Any) -> Tensor:
        """Unknown, since they are asked for without masks. The buffer does without them."""
        return torch.full((len(obs), 1), torch.nan)
