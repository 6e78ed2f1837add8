"""A checkpoint as a captain file."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import onnx
import torch
from gymnasium import spaces
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

import starfray
from starfray.adapters.common import observation_space
from starfray.definition import Ruleset
from starfray.files.reading import FilePath, is_path, write_whole
from starfray_agents import captain_file
from starfray_agents.captains import sample
from starfray_agents.recipe import Recipe
from starfray_agents.training.runs import Checkpoint, Run
from starfray_agents.training.selfplay import OUT_OF_REACH, Policy, policy_options, training_batch

OPSET, IR_VERSION = 18, 10  # both load in onnxruntime-web
FITTING_ROWS = 1024
FITTING_STEPS = 600  # at most, and fewer for a run too short to deserve them
KEEP_EVERY = 5  # steps, since neighbouring positions say much the same
WIN, DRAW, LOSS = range(3)
OPERATORS: dict[type, tuple[str, dict[str, Any]]] = {
    nn.Linear: ("Gemm", {"transB": 1}),
    nn.ReLU: ("Relu", {}),
    nn.Softmax: ("Softmax", {"axis": 1}),
}


def load_policy(folder: FilePath) -> tuple[Checkpoint, Policy]:
    """A run's latest checkpoint, and its network."""
    run = Run(folder)
    checkpoint = run.checkpoint()
    ruleset = starfray.ruleset(checkpoint.recipe.ruleset)
    shapes = observation_space(ruleset), spaces.Discrete(len(ruleset.actions))
    policy = Policy(*shapes, lambda _: 0.0, **policy_options(checkpoint.recipe))
    run.restore(checkpoint, policy)
    return checkpoint, policy


def export(folder: FilePath, path: FilePath) -> None:
    checkpoint, policy = load_policy(folder)
    recipe = checkpoint.recipe
    ruleset = starfray.ruleset(recipe.ruleset)
    steps = int(np.clip(checkpoint.steps // (4 * FITTING_ROWS), 50, FITTING_STEPS))
    model = _network(ruleset, policy, _fit_outcome(*_play_for_outcomes(recipe, policy, steps)))
    training = checkpoint.model_dump(include={"steps", "seconds", "versions"})
    training |= {"method": "MaskablePPO self-play", "recipe": _without_folders(recipe.model_dump())}
    described = captain_file.manifest(ruleset, recipe.temperature, training)
    helper.set_model_props(model, {captain_file.MANIFEST_KEY: json.dumps(described)})
    onnx.checker.check_model(model)
    write_whole(path, model.SerializeToString())


def _without_folders(value: Any) -> Any:
    """A captain gets passed around, and where its trainer kept files is nobody's business."""
    if isinstance(value, dict):
        return {key: _without_folders(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_folders(item) for item in value]
    return value.replace("\\", "/").rpartition("/")[2] if is_path(value) else value


@torch.no_grad()
def _play_for_outcomes(recipe: Recipe, policy: Policy, steps: int) -> tuple[Tensor, Tensor]:
    """Self-play at the captain's temperature: the value's features, and how the decider fared."""
    batch = training_batch(recipe.changed(rows=FITTING_ROWS, minibatch=2, scripted_share=0), 0)
    generator = np.random.default_rng(0)
    features, sides, results = [], [], []
    for step in range(steps):
        shared = policy.features_extractor(torch.from_numpy(batch.obs))
        if step % KEEP_EVERY == 0:
            features.append(policy.mlp_extractor.value_net(shared))
        sides.append(batch.side.copy())
        batch.step(
            sample(policy.action_net(shared).numpy(), batch.mask, recipe.temperature, generator)
        )
        results.append(np.where(batch.done, np.sign(batch.reward[:, 0]), np.nan))
    for step in reversed(range(steps - 1)):  # hand each of red's results back through its battle
        results[step] = np.where(np.isnan(results[step]), results[step + 1], results[step])
    fared = (np.array(results) * (1 - 2 * np.array(sides)))[::KEEP_EVERY].ravel()
    known = ~np.isnan(fared)
    return torch.cat(features)[known], torch.from_numpy(DRAW - fared[known]).long()


def _fit_outcome(features: Tensor, outcomes: Tensor) -> nn.Linear:
    """Logistic regression, held back a little so that an outcome never seen keeps some chance."""
    head = nn.Linear(features.shape[1], LOSS + 1)
    for parameter in head.parameters():
        nn.init.zeros_(parameter)
    optimiser = torch.optim.LBFGS(head.parameters(), max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        total = nn.functional.cross_entropy(head(features), outcomes, reduction="sum")
        total = total + head.weight.square().sum() + head.bias.square().sum()
        mean = total / max(len(outcomes), 1)
        mean.backward()
        return mean

    optimiser.step(loss)
    return head


def _network(ruleset: Ruleset, policy: Policy, outcome: nn.Linear) -> onnx.ModelProto:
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

    chain("observation", policy.features_extractor.layers, "shared")  # type: ignore[arg-type]
    chain("shared", [policy.action_net], "preferences")
    nodes.append(
        helper.make_node("Where", ["action_mask", "preferences", "out_of_reach"], ["logits"])
    )
    chain("shared", policy.mlp_extractor.value_net, "judgement")
    chain("judgement", [policy.value_net], "value")
    chain("judgement", [outcome, nn.Softmax()], "outcome")

    def port(name: str, width: int, kind: int = TensorProto.FLOAT) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, kind, ["batch", width])

    actions = len(ruleset.actions)
    inputs = [
        port("observation", len(ruleset.fields)),
        port("action_mask", actions, TensorProto.BOOL),
    ]
    outputs = [port("logits", actions), port("value", 1), port("outcome", LOSS + 1)]
    return helper.make_model(
        helper.make_graph(nodes, "captain", inputs, outputs, weights),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="starfray",
    )
