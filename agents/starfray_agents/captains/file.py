"""The captain file: one ONNX network, with a manifest that describes its inputs and outputs."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import onnxruntime

from starfray.core.orders import Action
from starfray.definition import Ruleset
from starfray.errors import StarfrayError
from starfray.files.reading import FilePath, read_bytes
from starfray.jit.machine import OBSERVATION_LIMIT
from starfray.runtime.positions import revision_of, ruleset_of
from starfray_agents.captains.binding import Binding, Layout

FORMAT = 1
MANIFEST_KEY = "starfray"
MAX_CAPTAIN_BYTES = 256 << 20
CHECKSUM_KEY = "graph_crc32"
GRAPH_TAG = 7 << 3 | 2  # of the graph, in ONNX's ModelProto


def manifest(
    ruleset: Ruleset, revision: int, layout: Layout, temperature: float, training: dict[str, Any]
) -> dict[str, Any]:
    """For a network that was trained under this revision. The ruleset supplies the descriptions."""
    meanings = {field.name: field.meaning for field in ruleset.fields}
    actions = {action.name: action for action in ruleset.actions}
    return {
        "format": FORMAT,
        "environment": ruleset.id,
        "revision": revision,
        "temperature": temperature,
        "observation_limit": float(OBSERVATION_LIMIT),
        "fields": [
            {"name": name, "meaning": meanings.get(name, "Always 0"), "scale": scale}
            for name, scale in layout.fields.items()
        ],
        "actions": [asdict(actions.get(k) or Action(k, k, "Never", None)) for k in layout.actions],
        "outcome": ["win", "draw", "loss"],
        "training": training,
    }


def checksum(model: bytes) -> int:
    """The CRC-32 of an ONNX file's graph, which an edit to the manifest leaves as it was."""
    at = 0

    def varint() -> int:
        nonlocal at
        value = shift = 0
        while True:
            value |= (model[at] & 127) << shift
            at, shift = at + 1, shift + 7
            if model[at - 1] < 128:
                return value

    while True:
        tag, length = varint(), varint()
        if tag == GRAPH_TAG:
            return zlib.crc32(model[at : at + length])
        at += length if tag & 7 else 0  # a plain number has no bytes after it


class CaptainFile:
    """A captain file, opened and checked against the ruleset that it is to fly, or else its own.

    `weights` stand in for those of the same names in the file.
    """

    def __init__(
        self,
        path: FilePath,
        ruleset: Ruleset | None = None,
        content: bytes | None = None,
        weights: Mapping[str, Any] | None = None,
    ) -> None:
        self.path, self.weights = path, weights or {}
        self.content = content or read_bytes(path, MAX_CAPTAIN_BYTES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._lent = {  # to the session, which does not keep them alive
            name: onnxruntime.OrtValue.ortvalue_from_numpy(np.array(values, np.float32))
            for name, values in self.weights.items()
        }
        for name, values in self._lent.items():
            options.add_initializer(name, values)
        try:
            self.session = onnxruntime.InferenceSession(self.content, options)
            self.manifest = json.loads(
                self.session.get_modelmeta().custom_metadata_map[MANIFEST_KEY]
            )
            layout = Layout.parse(
                {
                    "fields": {row["name"]: row["scale"] for row in self.manifest["fields"]},
                    "actions": [row["name"] for row in self.manifest["actions"]],
                },
                "its manifest",
            )
            self.temperature = float(self.manifest["temperature"])
            if self.manifest.get(CHECKSUM_KEY) not in (None, checksum(self.content)):
                raise ValueError("its network fails its checksum")
        except Exception as error:  # onnxruntime's errors have no narrower base
            reason = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise StarfrayError(f"{path} is damaged, or is no Starfray captain: {reason}") from None
        flown = ruleset_of(self.manifest, "captain", FORMAT)
        self.ruleset = ruleset = ruleset or flown
        if flown is not ruleset:
            raise StarfrayError(f"{path} is a captain for {flown.id}, not for {ruleset.id}.")
        self.revision = revision_of(self.manifest)
        self.binding = Binding(layout, ruleset, self.manifest.get("escapes", True))
        if self.revision == ruleset.revision and layout.names() != self.binding.present.names():
            raise StarfrayError(f"{path} does not have the fields and actions of {ruleset.id}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return CaptainFile, (self.path, self.ruleset, self.content, self.weights)

    def run(self, output: str, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """The inputs, and any logits, are in the ruleset's layout, whatever the network's own."""
        binding = self.binding
        observations, masks = np.asarray(observations, np.float32), np.asarray(masks, bool)
        widths = (len(binding.present.fields),), (len(binding.present.actions),)
        if (observations.shape[1:], masks.shape[1:]) != widths:
            wanted = f"rows of {widths[0][0]} fields, and of {widths[1][0]} actions"
            raise StarfrayError(f"{self.path} cannot be run on that input: it takes {wanted}.")
        result = self.run_as_stored(
            output, binding.observations(observations), binding.masks(masks)
        )
        return binding.logits(result) if output == "logits" else result

    def run_as_stored(self, output: str, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        try:
            result = self.session.run(
                [output], {"observation": observations, "action_mask": masks}
            )[0]
        except Exception as error:
            raise StarfrayError(f"{self.path} cannot be run on that input: {error}") from None
        if not np.isfinite(result).all():
            raise StarfrayError(f"{self.path} is damaged: its {output} are not numbers.")
        return result
