"""The multi-agent baseline: a network for each station, and one critic that sees the true state."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

import starfray
from starfray.batch import Batch
from starfray.errors import StarfrayError
from starfray.runtime.engine import Engine
from starfray.runtime.states import StateReader
from starfray_agents.captains.binding import Layout
from starfray_agents.training.choice import Legal
from starfray_agents.training.curriculum import curriculum, deal_rows
from starfray_agents.training.network import Policy
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.slots import Slots
from starfray_agents.training.trunk import Actor, Trunk

STATE_WIDTH = 512  # a whole state has thousands of columns, and few of them move in a given mix
SURVEY_ROWS, SURVEY_STEPS = 256, 40


class CriticsView:
    """The columns of the true state that vary most in a recipe's battles."""

    def __init__(self, recipe: Recipe) -> None:
        mix = curriculum(recipe)
        batch = Batch.from_setups(list(mix), SURVEY_ROWS, seed=0)
        batch.engine.set_setups(deal_rows(mix.values(), SURVEY_ROWS))
        batch.reset(0)
        first = batch.state
        for _ in range(SURVEY_STEPS):
            batch.step(batch.scripted_actions())
        change = np.abs(batch.state - first).mean(axis=0)
        chosen = np.resize(np.argsort(-change, kind="stable"), STATE_WIDTH)
        self.reader = StateReader(batch.ruleset, np.sort(chosen).tolist())

    def inputs(self, engine: Engine) -> np.ndarray:
        """The observation, the state and the deciding side."""
        columns = engine.obs, self.reader.read(engine.records), engine.side[:, None]
        return np.concatenate(columns, axis=1, dtype=np.float32)


class Stations(nn.Module):
    """Each row goes to the network of the station that its observation says is deciding."""

    panels: Tensor
    flags: Tensor

    def __init__(self, recipe: Recipe, layout: Layout, space: Any) -> None:
        super().__init__()
        ruleset, names = starfray.ruleset(recipe.ruleset), list(layout.fields)
        flags = [f"station.{station.key}" for station in ruleset.stations]
        if missing := set(flags) - set(names):
            raise StarfrayError(f"A crew needs the field {min(missing)}, which {ruleset} lacks.")
        panels = np.ones((len(flags), len(names)), np.float32)
        if recipe.instruments == "own":
            for panel, own in zip(panels, ruleset.instruments, strict=True):
                panel[:] = np.isin(names, np.array([f.name for f in ruleset.fields])[own])
        self.register_buffer("panels", torch.from_numpy(panels), persistent=False)
        self.register_buffer("flags", torch.tensor([*map(names.index, flags)]), persistent=False)
        self.actors, slots = nn.ModuleDict(), Slots(layout, recipe.encoder > 0)
        for station in ruleset.stations:
            trunk = Trunk(space, slots, recipe.layers, recipe.encoder)
            self.actors[f"at_{station.key}"] = Actor(trunk, trunk.head())

    def forward(self, observations: Tensor, masks: Tensor) -> Tensor:
        deciding = observations.index_select(1, self.flags).argmax(dim=1)
        logits = observations.new_zeros(masks.shape)
        for station, (actor, panel) in enumerate(
            zip(self.actors.values(), self.panels, strict=True)
        ):
            if (its := deciding == station).any():
                logits[its] = actor(observations[its] * panel, masks[its])
        return logits


class CrewPolicy(Policy):
    """Its inputs are those of `CriticsView`, of which the stations see the observation alone."""

    def _add_layers(self, recipe: Recipe, layout: Layout) -> list[nn.Module]:
        self.stations = Stations(recipe, layout, self.observation_space)
        self.stations.apply(lambda layer: self.init_weights(layer, np.sqrt(2)))
        # The state is not turned to face the decider, so each side reads it by weights of its own.
        self.state_net = nn.Linear(STATE_WIDTH, 2 * recipe.layers[-1])
        self.init_weights(self.state_net, 0.1)
        return []

    def actor(self) -> Stations:
        return self.stations

    def start_from(self, weights: dict[str, Tensor]) -> None:
        super().start_from(weights)
        for actor in self.stations.actors.values():
            actor.load_state_dict(super().actor().state_dict())

    def judge(self, inputs: Tensor, legal: Legal) -> tuple[Tensor, Tensor]:
        logits = self.stations(inputs[:, : -STATE_WIDTH - 1], legal.masks)
        return logits[legal.masks], self.predict_values(inputs)

    def predict_values(self, obs: Any) -> Tensor:
        seen, state, blue = obs.tensor_split((-STATE_WIDTH - 1, -1), dim=1)
        as_red, as_blue = self.state_net(state).chunk(2, dim=1)
        return self._value(self.features_extractor(seen) + torch.where(blue > 0, as_blue, as_red))
