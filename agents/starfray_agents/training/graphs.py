"""Our own networks as ONNX graphs, built node by node so that `init` finds each weight by name.

A graph is dense where training is sparse. What depends on the weights alone is worked out once,
when a runtime loads it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from starfray.core.names import NOBODY
from starfray_agents.captains.binding import OUT_OF_REACH, Layout
from starfray_agents.training.crew_network import Stations
from starfray_agents.training.network import Policy
from starfray_agents.training.outcome import LOSS
from starfray_agents.training.slots import Slots
from starfray_agents.training.trunk import Reader

OPSET, IR_VERSION = 18, 10  # both load in onnxruntime-web
PRODUCER = "starfray"
# How the weights of the usual network begin their names: in a captain file, and in a policy.
PARTS = {
    "shared_": "features_extractor.layers.",
    **{key: f"features_extractor.{key}" for key in ("encoder", "pool", "context", "pointer")},
    "preferences": "action_net",
    "judgement_": "mlp_extractor.value_net.",
    "value": "value_net",
}


class _Graph:
    """Each method adds to it, and returns the name of what it has made."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []

    def stored(self, values: Any, name: str = "") -> str:
        array = np.asarray(values.detach() if isinstance(values, Tensor) else values)
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        self.weights.append(numpy_helper.from_array(array, name or f"table {len(self.weights)}"))
        return self.weights[-1].name

    def __call__(self, operator: str, *inputs: Any, to: str = "", **options: Any) -> str:
        """An input is a name, or else a constant."""
        named = [each if isinstance(each, str) else self.stored(each) for each in inputs]
        result = to or f"step {len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, named, [result], **options))
        return result

    def matrix(self, layer: nn.Linear, name: str) -> str:
        boosts = layer.boosts if isinstance(layer, Reader) else 1
        return self.stored(layer.weight * boosts, f"{name}.weight")

    def biases(self, layer: nn.Linear, name: str) -> str:
        return self.stored(layer.bias, f"{name}.bias")

    def linear(self, source: str, layer: nn.Linear, name: str, to: str = "") -> str:
        weights = self.matrix(layer, name), self.biases(layer, name)
        return self("Gemm", source, *weights, to=to, transB=1)

    def chain(self, source: str, layers: Iterable[nn.Module], name: str, first: int = 0) -> str:
        for index, layer in enumerate(layers, first):
            if isinstance(layer, nn.Linear):
                source = self.linear(source, layer, f"{name}_{index}")
            else:
                source = self("Relu", source)
        return source

    def actor(self, seen: str, actor: Any, prefix: str = "") -> tuple[str, str]:
        """The logits, unmasked, and the last hidden layer."""
        trunk, head = actor
        slots, (first, *others) = trunk.slots, trunk.layers
        weights = self("Gather", self.matrix(first, f"{prefix}shared_0"), slots.input_of, axis=1)
        hidden = self("Gemm", seen, weights, self.biases(first, f"{prefix}shared_0"), transB=1)
        if slots.families:
            across, encoder = (
                self("Transpose", seen),
                self.matrix(trunk.encoder, f"{prefix}encoder"),
            )
            families = range(len(slots.families))
            embeddings = [self._embeddings(across, slots, family, encoder) for family in families]
            totals = self(
                "Concat", *(self("ReduceSum", e, [0], keepdims=0) for e in embeddings), axis=0
            )
            pool = self.matrix(trunk.pool, f"{prefix}pool")
            hidden = self("Gemm", totals, pool, hidden, transA=1, transB=1)
        shared, name = self.chain(hidden, others, f"{prefix}shared", 1), f"{prefix}preferences"
        by_kind = self.matrix(head, name), self.biases(head, name)
        logits = self(
            "Gemm", shared, *(self("Gather", w, slots.kind_of) for w in by_kind), transB=1
        )
        if slots.pointers:
            logits = self("Add", logits, self._pointers(embeddings, shared, trunk, prefix))
        return logits, shared

    # Slots are worked on with the batch last, since a runtime gathers whole rows far faster.

    def _embeddings(self, across: str, slots: Slots, family: int, encoder: str) -> str:
        """By slot, unit and row."""
        own = np.flatnonzero(slots.family_of == family)
        fields = np.flatnonzero(np.isin(slots.slot_of, own))
        features, columns = np.unique(slots.feature_of[fields], return_inverse=True)
        table = np.full((len(own), len(features)), NOBODY)
        table[slots.slot_of[fields] - own[0], columns] = fields
        held = (table != NOBODY)[:, None] * 1.0
        weights = self("Mul", self("Gather", encoder, features, axis=1), held)
        return self("Relu", self("MatMul", weights, self("Gather", across, table.clip(0))))

    def _pointers(self, embeddings: list[str], shared: str, trunk: Any, prefix: str) -> str:
        """What the slots add to the logits."""
        slots, name = trunk.slots, f"{prefix}pointer"
        context = self("Transpose", self.linear(shared, trunk.context, f"{prefix}context"))
        weights, biases = self.matrix(trunk.pointer, name), self.biases(trunk.pointer, name)
        parts = []
        for family, (aim, pointer) in enumerate(zip(slots.aim, slots.pointer_of, strict=True)):
            if not len(actions := np.flatnonzero(aim != NOBODY)):
                continue
            own, columns = np.unique(pointer[actions], return_inverse=True)
            numbers = np.flatnonzero(slots.family_of == family)
            places = np.zeros((len(numbers), len(own), len(aim)))
            places[aim[actions] - numbers[0], columns, actions] = 1
            meant = self("Relu", self("Add", embeddings[family], context))
            said = self("MatMul", self("Gather", weights, own), meant)
            said = self("Flatten", self("Add", said, self("Gather", biases, own[:, None])), axis=2)
            parts.append(self("Gemm", said, places.reshape(-1, len(aim)), transA=1))
        return self("Sum", *parts)

    def conclude(self, logits: str, evidence: str, outcome: nn.Linear) -> None:
        self("Where", "action_mask", logits, OUT_OF_REACH, to="logits")
        self("Softmax", self.linear(evidence, outcome, "outcome_0"), to="outcome", axis=1)

    def model(self, layout: Layout) -> onnx.ModelProto:
        fields, actions = len(layout.fields), len(layout.actions)
        inputs = [_port("observation", fields), _port("action_mask", actions, TensorProto.BOOL)]
        results = [_port("logits", actions), _port("value", 1), _port("outcome", LOSS + 1)]
        return helper.make_model(
            helper.make_graph(self.nodes, "captain", inputs, results, self.weights),
            opset_imports=[helper.make_opsetid("", OPSET)],
            ir_version=IR_VERSION,
            producer_name=PRODUCER,
        )


def _port(name: str, width: int, kind: int = TensorProto.FLOAT) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, ["batch", width])


def usual_graph(layout: Layout, policy: Policy, outcome: nn.Linear) -> onnx.ModelProto:
    graph = _Graph()
    logits, shared = graph.actor("observation", policy.actor())
    judgement = graph.chain(shared, policy.mlp_extractor.value_net, "judgement")
    graph.linear(judgement, policy.value_net, "value", to="value")
    graph.conclude(logits, graph("Concat", shared, judgement, axis=1), outcome)
    return graph.model(layout)


def crew_graph(layout: Layout, crew: Stations, outcome: nn.Linear) -> onnx.ModelProto:
    """Its critic sees the true state, so its chances are read from the observation."""
    graph, logits = _Graph(), ""
    deciding = graph("ArgMax", graph("Gather", "observation", crew.flags, axis=1), axis=1)
    for station, (name, actor) in enumerate(crew.actors.items()):
        own = graph.actor(graph("Mul", "observation", crew.panels[station]), actor, f"{name}.")[0]
        logits = graph("Where", graph("Equal", deciding, station), own, logits) if logits else own
    graph.conclude(logits, "observation", outcome)
    graph("MatMul", "outcome", [[1.0], [0.0], [-1.0]], to="value")  # a win's chance less a loss's
    return graph.model(layout)
