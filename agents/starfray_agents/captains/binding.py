"""Binding a stored network to a later revision of its ruleset, by name."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from pydantic import PositiveFloat

from starfray.definition import Ruleset
from starfray.files.specs import Spec
from starfray.jit.machine import OBSERVATION_LIMIT
from starfray.runtime.engine import Engine
from starfray.runtime.pilots import Pilot

OUT_OF_REACH = -1e9  # the logit of an action that is illegal, or that the network does not know
RUNNER = "objective.ours.escape", "objective.this_ship"


class Layout(Spec):
    """A network's inputs, each with its scale, and its actions, in its own order."""

    fields: dict[str, PositiveFloat]
    actions: list[str]
    boosts: dict[str, PositiveFloat] = {}  # in training, what brings a field to its usual size

    @classmethod
    def of(cls, ruleset: Ruleset) -> Layout:
        scales = {field.name: field.scale for field in ruleset.fields}
        boosts = {f.name: f.scale / f.usual for f in ruleset.fields if f.scale != f.usual}
        return cls(fields=scales, actions=list(ruleset.action_numbers), boosts=boosts)

    def names(self) -> tuple[list[str], list[str]]:
        return list(self.fields), self.actions


class Binding:
    """Each pair of `own_` and `ruleset_` arrays holds the places of the names that both have."""

    def __init__(self, own: Layout, ruleset: Ruleset, escapes: bool = True) -> None:
        """`escapes` is whether a network that can see such an objective has learned to meet it."""
        self.own, self.present = own, (present := Layout.of(ruleset))
        self.unchanged = own.fields == present.fields and own.names() == present.names()
        self.own_fields, self.ruleset_fields = shared_places(own.fields, present.fields)
        self.own_actions, self.ruleset_actions = shared_places(own.actions, present.actions)
        gains = [
            present.fields[k] / scale for k, scale in own.fields.items() if k in present.fields
        ]
        self.gains = np.array(gains, np.float32)
        unseen = (
            key for key in RUNNER if key in present.fields and not (escapes and key in own.fields)
        )
        self.unseen_escape = [list(present.fields).index(key) for key in unseen]
        self._may_need_script = bool(self.unseen_escape) or not self.unchanged

    def observations(self, observations: np.ndarray) -> np.ndarray:
        """The ruleset's, as the network takes them. A field that is gone reads 0."""
        if self.unchanged:
            return observations
        own = np.zeros((len(observations), len(self.own.fields)), np.float32)
        own[:, self.own_fields] = observations[:, self.ruleset_fields] * self.gains
        return own.clip(-OBSERVATION_LIMIT, OBSERVATION_LIMIT, out=own)

    def masks(self, masks: np.ndarray) -> np.ndarray:
        if self.unchanged:
            return masks
        own = np.zeros((len(masks), len(self.own.actions)), bool)
        own[:, self.own_actions] = masks[:, self.ruleset_actions]
        return own

    def logits(self, own: np.ndarray) -> np.ndarray:
        """The network's, as the ruleset numbers its actions."""
        if self.unchanged:
            return own
        logits = np.full((len(own), len(self.present.actions)), OUT_OF_REACH, np.float32)
        logits[:, self.ruleset_actions] = own[:, self.own_actions]
        return logits

    def at_a_loss(self, masks: np.ndarray) -> np.ndarray:
        """The rows in which the network knows none of the legal actions."""
        return np.count_nonzero(self.masks(masks), axis=1) == 0

    def needs_script(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        """Where it is at a loss, or flies a ship that must get away and does not know how."""
        lost = self.at_a_loss(engine.mask[rows])
        if self.unseen_escape:
            lost |= engine.obs[rows[:, None], self.unseen_escape].all(axis=1)
        return lost

    def with_script(
        self, actions: np.ndarray, engine: Engine, rows: np.ndarray, words: np.ndarray
    ) -> np.ndarray:
        """The network's actions for these rows, with `scripted`'s wherever it needs that."""
        if self._may_need_script and (lost := self.needs_script(engine, rows)).any():
            actions[lost] = engine.choose(Pilot.SCRIPTED, rows[lost], words[lost])
        return actions


def shared_places(own: Iterable[str], present: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    places = {name: place for place, name in enumerate(present)}
    pairs = [(place, places[name]) for place, name in enumerate(own) if name in places]
    first, second = np.array(pairs, np.int64).reshape(-1, 2).T
    return first, second
