"""A user's own network as an ONNX graph, by torch's tracer."""

from __future__ import annotations

import logging
import warnings
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from starfray.errors import StarfrayError
from starfray_agents.captains.binding import OUT_OF_REACH
from starfray_agents.training.graphs import IR_VERSION, OPSET, PRODUCER
from starfray_agents.training.outcome import LOSS, WIN
from starfray_agents.training.own_network import OwnNetwork


class Traced(nn.Module):
    """Its chances are read from the observation, and any value that it gives."""

    def __init__(self, network: OwnNetwork) -> None:
        super().__init__()
        self.network, self.outcome = network, nn.Linear(network.fields + 1, LOSS + 1)

    def read(self, observation: Tensor, action_mask: Tensor) -> tuple[Tensor, Tensor]:
        logits, value = self.network.judge(observation, action_mask)
        value = observation[:, :1] * 0 if value is None else value
        return torch.where(action_mask, logits, OUT_OF_REACH), torch.cat([observation, value], 1)

    def forward(self, observation: Tensor, action_mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        logits, evidence = self.read(observation, action_mask)
        chances = self.outcome(evidence).softmax(dim=1)
        return logits, (chances[:, WIN] - chances[:, LOSS])[:, None], chances

    def graph(self) -> onnx.ModelProto:
        network, batch = self.network, {0: torch.export.Dim("batch")}
        example = torch.zeros(2, network.fields), torch.ones(2, network.actions, dtype=torch.bool)
        with torch.no_grad():
            self.eval()(*example)  # which names any fault that is not the tracer's
        logging.disable(logging.CRITICAL)
        try:
            with warnings.catch_warnings(action="ignore"):
                program = torch.onnx.export(
                    self,
                    example,
                    input_names=["observation", "action_mask"],
                    output_names=["logits", "value", "outcome"],
                    dynamic_shapes=(batch, batch),
                    opset_version=OPSET,
                    dynamo=True,
                    verbose=False,
                )
        except torch.onnx.OnnxExporterError as error:
            reason = str(error.__cause__ or error).strip().partition("\n")[0]
            raise StarfrayError(f"torch cannot export {network.name} to ONNX: {reason}") from error
        finally:
            logging.disable(logging.NOTSET)
        assert program is not None
        model = program.model_proto
        model.producer_name, model.ir_version = PRODUCER, IR_VERSION
        _forget_sources(model)
        return model


def _forget_sources(message: Any) -> None:
    """The tracer notes the path and the line behind each node."""
    for field, value in message.ListFields():
        if field.name in ("metadata_props", "doc_string"):
            message.ClearField(field.name)
        elif field.message_type:
            for inner in [value] if hasattr(value, "ListFields") else value:
                _forget_sources(inner)
