"""The network that a recipe asks for, and the weights that it starts from."""

from __future__ import annotations

from typing import Any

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
from starfray_agents.training.graphs import PARTS
from starfray_agents.training.network import Policy, rebound
from starfray_agents.training.own_network import OwnPolicy
from starfray_agents.training.recipe import Recipe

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
    stored, layout = _stored(recipe)
    usual = Recipe(ruleset=recipe.ruleset, **_shape_of(stored))
    was, now = untrained(usual, layout), untrained(usual)
    weights = rebound(stored, was, now)
    untried = [kind not in was.action_net.outputs for kind in now.action_net.outputs]
    weights["action_net.bias"][torch.tensor(untried)] = UNTRIED
    return weights


def shaped_by_init(recipe: Recipe) -> Recipe:
    """With the shape of its `init`, so that the run no longer needs that file."""
    shape = _shape_of(_stored(recipe)[0]) if recipe.init else {}
    for key, own in shape.items():
        if key in recipe.model_fields_set and getattr(recipe, key) != own:
            raise StarfrayError(f"{recipe.init} has the {key} {own}, so leave out `{key}`.")
    return recipe.changed(**shape) if shape else recipe


def _stored(recipe: Recipe) -> tuple[dict[str, Tensor], Layout]:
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
    return stored, captain.file.binding.own


def _shape_of(weights: dict[str, Tensor]) -> dict[str, Any]:
    biases = (v for k, v in weights.items() if k.startswith(PARTS["shared_"]) and v.ndim == 1)
    encoder = weights.get(PARTS["encoder"] + ".weight", ())
    return {"layers": [len(bias) for bias in biases], "encoder": len(encoder)}
