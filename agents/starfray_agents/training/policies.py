"""The network that a recipe asks for, and the weights that it starts from."""

from __future__ import annotations

import onnx
import torch
from gymnasium import spaces
from torch import Tensor

import starfray
from starfray.errors import StarfrayError
from starfray.jit.machine import OBSERVATION_LIMIT
from starfray_agents.captains.binding import Layout
from starfray_agents.captains.kinds import NetworkCaptain
from starfray_agents.captains.loading import load_captain
from starfray_agents.training.crew_network import STATE_WIDTH, CrewPolicy
from starfray_agents.training.network import Policy, rebound
from starfray_agents.training.own_network import OwnPolicy
from starfray_agents.training.recipe import Recipe

# How the weights of the usual network begin their names: in a captain file, and in a policy.
PARTS = {
    "shared_": "features_extractor.layers.",
    "preferences": "action_net",
    "judgement_": "mlp_extractor.value_net.",
    "value": "value_net",
}
UNTRIED = -4.0  # the logit of an action that is newer than the captain, so it is tried now and then


def kind_of(recipe: Recipe) -> type[Policy]:
    return OwnPolicy if recipe.network else CrewPolicy if recipe.control == "station" else Policy


def input_space(recipe: Recipe, layout: Layout) -> spaces.Box:
    width = len(layout.fields) + (STATE_WIDTH + 1 if recipe.control == "station" else 0)
    return spaces.Box(-OBSERVATION_LIMIT, OBSERVATION_LIMIT, (width,))


def untrained(recipe: Recipe, layout: Layout | None = None) -> Policy:
    """By default in its ruleset's layout. It imports the recipe's `network`."""
    layout = layout or Layout.of(starfray.ruleset(recipe.ruleset))
    shapes = input_space(recipe, layout), spaces.Discrete(len(layout.actions))
    return kind_of(recipe)(*shapes, lambda _: 0.0, recipe=recipe, layout=layout)


def initial_weights(recipe: Recipe) -> dict[str, Tensor]:
    """Those of the recipe's `init`, in the ruleset's layout."""
    captain = load_captain(recipe.ruleset, recipe.init)
    if not isinstance(captain, NetworkCaptain) or captain.tolerance:
        raise StarfrayError(f"init takes `ace` or a captain file, and {recipe.init} is neither.")
    stored = {
        ours + each.name.removeprefix(theirs): torch.tensor(onnx.numpy_helper.to_array(each))
        for each in onnx.load_from_string(captain.file.content).graph.initializer
        for theirs, ours in PARTS.items()
        if each.name.startswith(theirs)
    }
    if "features_extractor.layers.0.weight" not in stored:
        raise StarfrayError(
            f"{recipe.init} is a crew or a network of your own, and init takes only the usual kind."
            " To train such a run further, give --resume and a larger budget."
        )
    binding = captain.file.binding
    weights = rebound(stored, binding)
    untried = torch.ones(len(binding.present.actions), dtype=torch.bool)
    untried[binding.ruleset_actions] = False
    weights["action_net.bias"][untried] = UNTRIED
    return weights


def shaped_by_init(recipe: Recipe) -> Recipe:
    """With the layers of its `init`, so that the run no longer needs that file."""
    if not recipe.init:
        return recipe
    trunk = PARTS["shared_"]
    biases = (v for k, v in initial_weights(recipe).items() if k.startswith(trunk) and v.ndim == 1)
    layers = [len(bias) for bias in biases]
    if "layers" in recipe.model_fields_set and recipe.layers != layers:
        raise StarfrayError(f"{recipe.init} has the layers {layers}, so leave out `layers`.")
    return recipe.changed(layers=layers)
