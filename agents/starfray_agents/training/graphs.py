"""A network as an ONNX graph with a captain's inputs and outputs."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from starfray.errors import StarfrayError
from starfray_agents.captains.binding import OUT_OF_REACH, Layout
from starfray_agents.training.network import Policy
from starfray_agents.training.outcome import LOSS, WIN
from starfray_agents.training.own_network import OwnNetwork

OPSET, IR_VERSION = 18, 10  # both load in onnxruntime-web
PRODUCER = "starfray"
OPERATORS: dict[type, tuple[str, dict[str, Any]]] = {
    nn.Linear: ("Gemm", {"transB": 1}),
    nn.ReLU: ("Relu", {}),
    nn.Softmax: ("Softmax", {"axis": 1}),
}


def usual_graph(layout: Layout, policy: Policy, outcome: nn.Linear) -> onnx.ModelProto:
    """Built node by node, so that `init` finds each weight by its name."""
    nodes: list[onnx.NodeProto] = []
    weights = [numpy_helper.from_array(np.array(OUT_OF_REACH, np.float32), "out_of_reach")]

    def chain(source: str, layers: Iterable[nn.Module], result: str) -> None:
        for index, layer in enumerate(modules := list(layers)):
            name = result if index == len(modules) - 1 else f"{result}_{index}"
            inputs = [source]
            for key, tensor in layer.state_dict().items():
                inputs.append(f"{name}.{key}")
                weights.append(numpy_helper.from_array(tensor.numpy(), inputs[-1]))
            operator, options = OPERATORS[type(layer)]
            nodes.append(helper.make_node(operator, inputs, [name], **options))
            source = name

    chain("observation", policy.features_extractor.plain(), "shared")
    chain("shared", [policy.action_net], "preferences")
    nodes.append(
        helper.make_node("Where", ["action_mask", "preferences", "out_of_reach"], ["logits"])
    )
    chain("shared", policy.mlp_extractor.value_net, "judgement")
    chain("judgement", [policy.value_net], "value")
    nodes.append(helper.make_node("Concat", ["shared", "judgement"], ["evidence"], axis=1))
    chain("evidence", [outcome, nn.Softmax()], "outcome")

    def port(name: str, width: int, kind: int = TensorProto.FLOAT) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, kind, ["batch", width])

    actions = len(layout.actions)
    inputs = [
        port("observation", len(layout.fields)),
        port("action_mask", actions, TensorProto.BOOL),
    ]
    results = [port("logits", actions), port("value", 1), port("outcome", LOSS + 1)]
    return helper.make_model(
        helper.make_graph(nodes, "captain", inputs, results, weights),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name=PRODUCER,
    )


class Traced(nn.Module):
    """Any other network. Its chances are read from the observation, and any value that it gives."""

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
