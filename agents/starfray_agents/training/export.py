"""A checkpoint as a captain file, with its test vectors."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import nn

import starfray
from starfray.files.reading import FilePath, is_path, write_whole
from starfray_agents import outputs
from starfray_agents.captains import vectors
from starfray_agents.captains.binding import OUT_OF_REACH, Binding, Layout
from starfray_agents.captains.file import (
    CHECKSUM_KEY,
    MANIFEST_KEY,
    CaptainFile,
    checksum,
    manifest,
)
from starfray_agents.training.network import Policy
from starfray_agents.training.outcome import LOSS, outcome_head
from starfray_agents.training.runs import Checkpoint, Run

OPSET, IR_VERSION = 18, 10  # both load in onnxruntime-web
FITTING_BATTLES = 256, 16_384  # the least and the most, by the length of the run
STEPS_A_FITTING_BATTLE = 2000
OPERATORS: dict[type, tuple[str, dict[str, Any]]] = {
    nn.Linear: ("Gemm", {"transB": 1}),
    nn.ReLU: ("Relu", {}),
    nn.Softmax: ("Softmax", {"axis": 1}),
}


def load_policy(folder: FilePath) -> tuple[Checkpoint, Policy]:
    """A run's latest checkpoint, and its network as it was trained."""
    run = Run(folder)
    checkpoint = run.checkpoint()
    return checkpoint, run.policy(checkpoint)


def export(folder: FilePath, path: FilePath) -> None:
    with outputs.claim({Path(path): outputs.CAPTAIN, vectors.beside(path): outputs.VECTORS}):
        write_captain(folder, path)


def write_captain(folder: FilePath, path: FilePath) -> None:
    """The file is opened and run before it replaces any other."""
    checkpoint, policy = load_policy(folder)
    recipe = checkpoint.recipe
    ruleset = starfray.ruleset(recipe.ruleset)
    battles = int(np.clip(checkpoint.steps // STEPS_A_FITTING_BATTLE, *FITTING_BATTLES))
    layout = checkpoint.layout
    model = _network(
        layout, policy, outcome_head(recipe, policy, Binding(layout, ruleset), battles)
    )
    training = checkpoint.model_dump(
        include={"steps", "seconds", "cpu_seconds", "curve", "versions"}
    )
    training |= {
        "method": "MaskablePPO league self-play",
        "recipe": _without_folders(recipe.model_dump()),
    }
    described = manifest(ruleset, checkpoint.revision, layout, recipe.temperature, training)
    described[CHECKSUM_KEY] = checksum(model.SerializeToString())
    helper.set_model_props(model, {MANIFEST_KEY: json.dumps(described)})
    onnx.checker.check_model(model)
    file = CaptainFile(path, ruleset, model.SerializeToString())
    vectors.write_vectors(file, vectors.beside(path))
    write_whole(path, file.content)


def _without_folders(value: Any) -> Any:
    """A captain gets passed around, and where its trainer kept files is nobody's business."""
    if isinstance(value, dict):
        return {key: _without_folders(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_folders(item) for item in value]
    return value.replace("\\", "/").rpartition("/")[2] if is_path(value) else value


def _network(layout: Layout, policy: Policy, outcome: nn.Linear) -> onnx.ModelProto:
    """Built node by node, which needs no tracer and leaves no source paths in the file."""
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
        producer_name="starfray",
    )
