"""A checkpoint, or a user's own network, as a captain file with its test vectors."""

from __future__ import annotations

import json
from contextlib import AbstractContextManager
from copy import deepcopy
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnx
import torch
from onnxruntime import InferenceSession
from sb3_contrib import MaskablePPO
from torch import Tensor, nn

import starfray
from starfray.batch import Batch
from starfray.errors import StarfrayError, within
from starfray.files.reading import FilePath, is_path, write_whole
from starfray_agents import outputs
from starfray_agents.captains import vectors
from starfray_agents.captains.binding import Binding, Layout
from starfray_agents.captains.file import (
    CHECKSUM_KEY,
    MANIFEST_KEY,
    CaptainFile,
    checksum,
    manifest,
)
from starfray_agents.training import outcome
from starfray_agents.training.crew_network import CrewPolicy
from starfray_agents.training.graphs import crew_graph, usual_graph
from starfray_agents.training.network import Policy
from starfray_agents.training.outcome import Reading
from starfray_agents.training.own_network import OwnNetwork, OwnPolicy
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.runs import Run
from starfray_agents.training.tracing import Traced

FITTING_BATTLES = 256, 16_384  # the least and the most, by the length of the run
STEPS_A_FITTING_BATTLE = 5000
TRACED_BATTLES = 2048

Module = TypeVar("Module", bound=nn.Module)


def export(folder: FilePath, path: FilePath, network: str | None = None) -> None:
    with _claim(path):
        write_captain(folder, path, network)


def _claim(path: FilePath) -> AbstractContextManager[None]:
    if Path(path).suffix.lower() != ".onnx":
        raise StarfrayError(f"A captain file's name ends in .onnx, and {path} does not.")
    return outputs.claim({Path(path): outputs.CAPTAIN, vectors.beside(path): outputs.VECTORS})


def write_captain(folder: FilePath, path: FilePath, network: str | None = None) -> None:
    """From a run's latest checkpoint. `network` vouches for the class that it names, if any."""
    checkpoint = Run(folder).checkpoint()
    policy, recipe = Run(folder).policy(checkpoint, network), checkpoint.recipe
    binding = Binding(checkpoint.layout, starfray.ruleset(recipe.ruleset))
    battles = int(np.clip(checkpoint.steps // STEPS_A_FITTING_BATTLE, *FITTING_BATTLES))
    training = checkpoint.model_dump(
        include={"steps", "seconds", "cpu_seconds", "curve", "versions"}
    )
    training |= {
        "method": "MaskablePPO league self-play",
        "recipe": _without_folders(recipe.model_dump()),
    }
    if isinstance(policy, OwnPolicy):
        model = _traced(traceable(policy), recipe, binding, min(battles, TRACED_BATTLES))
    elif isinstance(policy, CrewPolicy):
        model = _crew(policy, recipe, binding, min(battles, TRACED_BATTLES))
    else:
        model = _usual(policy, recipe, binding, battles)
    _write(model, path, recipe, checkpoint.revision, checkpoint.layout, training)


def export_captain(
    module: nn.Module | MaskablePPO,
    ruleset: str,
    path: FilePath,
    *,
    temperature: float = 1.0,
    battles: int = TRACED_BATTLES,
) -> None:
    """`module(observation, action_mask)` gives logits, or (logits, value). It is left as it was.

    The captain samples at `temperature`. Its chances are fitted to so many battles with itself.
    """
    recipe = Recipe.parse({"ruleset": ruleset, "temperature": temperature}, "export_captain")
    game, battles = starfray.ruleset(ruleset), within("The number of battles", battles, 1, 1 << 16)
    layout, name = Layout.of(game), type(module).__name__
    if isinstance(module, MaskablePPO):
        module = _Stock(module, layout)
    if not isinstance(module, nn.Module):
        raise StarfrayError(f"export_captain takes a torch module or a MaskablePPO, not a {name}.")
    with _claim(path):
        traced = Traced(OwnNetwork(_copy_of(module), name, layout))
        model = _traced(traced, recipe, Binding(layout, game), battles)
        _write(model, path, recipe, game.revision, layout, {"method": f"{name}, exported"})


class _Stock(nn.Module):
    """A MaskablePPO's layers, behind any normalisation that it was trained with."""

    def __init__(self, model: MaskablePPO, layout: Layout) -> None:
        super().__init__()
        if model.observation_space.shape != (len(layout.fields),):
            raise StarfrayError(
                f"This model observes {model.observation_space}, and the ruleset gives a flat array"
                f" of {len(layout.fields)} fields."
            )
        policy: Any = model.policy
        self.actor = nn.Sequential(
            policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net
        )
        self.critic = nn.Sequential(
            policy.vf_features_extractor, policy.mlp_extractor.value_net, policy.value_net
        )
        self.mean, self.spread, self.limit = torch.zeros(1), torch.ones(1), torch.inf
        wrapper: Any = model.get_vec_normalize_env()
        if wrapper and wrapper.norm_obs:
            self.mean, self.limit = torch.tensor(wrapper.obs_rms.mean).float(), wrapper.clip_obs
            self.spread = torch.tensor(wrapper.obs_rms.var + wrapper.epsilon).sqrt().float()

    def forward(self, observation: Tensor, action_mask: Tensor) -> tuple[Tensor, Tensor]:
        seen = ((observation - self.mean) / self.spread).clamp(-self.limit, self.limit)
        return self.actor(seen), self.critic(seen)


def _copy_of(module: Module) -> Module:
    """For the CPU. Results that a module kept from its last pass cannot be copied as they are."""
    held = (value for part in module.modules() for value in vars(part).values())
    detached = {id(each): each.detach().cpu() for each in held if isinstance(each, Tensor)}
    return deepcopy(module, detached).cpu().float().eval()


def traceable(policy: OwnPolicy) -> Traced:
    return Traced(_copy_of(policy.own))


def _self_play(
    recipe: Recipe, logits: Reading, features: Reading, binding: Binding, battles: int
) -> outcome.Evidence:
    flying = outcome.Unexported(recipe, logits, binding)
    return outcome.evidence(recipe, flying, features, binding, battles)


def _usual(policy: Policy, recipe: Recipe, binding: Binding, battles: int) -> onnx.ModelProto:
    features, _, outcomes = _self_play(recipe, policy.actor(), policy.evidence, binding, battles)
    return usual_graph(binding.own, policy, outcome.fitted(features, outcomes))


def _crew(policy: CrewPolicy, recipe: Recipe, binding: Binding, battles: int) -> onnx.ModelProto:
    played = _self_play(recipe, policy.stations, lambda seen, _: seen, binding, battles)
    return crew_graph(binding.own, policy.stations, outcome.head_on_raw(played))


def _traced(traced: Traced, recipe: Recipe, binding: Binding, battles: int) -> onnx.ModelProto:
    def part(index: int) -> Reading:
        return lambda *seen: traced.read(*seen)[index]

    traced.outcome = outcome.head_on_raw(_self_play(recipe, part(0), part(1), binding, battles))
    model = traced.graph()
    _check_alike(traced, model, recipe, binding)
    return model


@torch.no_grad()
def _check_alike(traced: Traced, model: onnx.ModelProto, recipe: Recipe, binding: Binding) -> None:
    """A trace holds one pass, so it misses any branch, memory or dice in the module's Python."""
    batch, session = Batch(recipe.ruleset, 64, seed=0), InferenceSession(model.SerializeToString())
    for _ in range(20):
        seen = binding.observations(batch.obs), binding.masks(batch.mask)
        (stored,) = session.run(["logits"], {"observation": seen[0], "action_mask": seen[1]})
        own = traced.read(*map(torch.from_numpy, seen))[0]
        if not np.allclose(stored, own, vectors.TOLERANCE, vectors.TOLERANCE):
            raise StarfrayError(
                f"{traced.network.name} gives other logits once it is exported. They must follow"
                " from its inputs alone, with no memory or chance."
            )
        batch.step(batch.random_actions())


def _write(
    model: onnx.ModelProto,
    path: FilePath,
    recipe: Recipe,
    revision: int,
    layout: Layout,
    training: dict[str, Any],
) -> None:
    """The file is opened and run before it replaces any other."""
    ruleset = starfray.ruleset(recipe.ruleset)
    described = manifest(ruleset, revision, layout, recipe.temperature, training)
    described[CHECKSUM_KEY] = checksum(model.SerializeToString())
    onnx.helper.set_model_props(model, {MANIFEST_KEY: json.dumps(described)})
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
