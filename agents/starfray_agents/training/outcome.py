"""The head that states a captain's chances, fitted to battles that it plays against itself."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

import starfray
from starfray.runtime.engine import Engine
from starfray.runtime.opponents import Commander
from starfray.runtime.seeds import generator_for
from starfray_agents.captains.binding import Binding
from starfray_agents.captains.kinds import sample
from starfray_agents.matches.contests import play_out
from starfray_agents.training.curriculum import curriculum, deal_rows
from starfray_agents.training.recipe import Recipe

WIN, DRAW, LOSS = range(3)
KEPT_SHARE = 0.05  # of the positions, since neighbouring ones say much the same
RAW_RESTRAINT = 4.0

Reading = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]  # of the logits, and of the evidence


class Evidence(NamedTuple):
    """What a network read in some positions, the battle that each was in, and how that ended."""

    features: Tensor
    battles: Tensor
    outcomes: Tensor


class _Collector(Commander):
    """Flies both sides, and keeps the evidence of some positions."""

    def __init__(self, recipe: Recipe, read: Reading, binding: Binding) -> None:
        self.ruleset, self.temperature = starfray.ruleset(recipe.ruleset), recipe.temperature
        self.read, self.binding = read, binding
        self.generator = generator_for(0, "outcome")
        self.entries: list[tuple[Tensor, np.ndarray, np.ndarray]] = []  # features, rows, sides

    @torch.no_grad()
    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        seen = self.binding.observations(engine.obs[rows]), self.binding.masks(engine.mask[rows])
        own, features = self.read(*map(torch.from_numpy, seen))
        kept = self.generator.random(len(rows)) < (KEPT_SHARE if self.entries else 1)
        self.entries.append((features[torch.from_numpy(kept)], rows[kept], engine.side[rows[kept]]))
        logits = self.binding.logits(own.numpy())
        actions = sample(logits, engine.mask[rows], self.temperature, words := engine.draw(rows))
        return self.binding.with_script(actions, engine, rows, words)


def self_play(recipe: Recipe, read: Reading, binding: Binding, battles: int) -> Evidence:
    mix, collector = curriculum(recipe), _Collector(recipe, read, binding)
    engine = Engine.of(list(mix), battles)
    engine.seed(0)
    engine.set_setups(deal_rows(mix, battles))
    play_out(engine, (collector, collector), np.zeros(battles, np.int64))
    features, *where = zip(*collector.entries, strict=True)
    rows, sides = map(np.concatenate, where)
    outcomes = torch.from_numpy(DRAW - np.sign(engine.reward[rows, sides])).long()
    return Evidence(torch.cat(features), torch.from_numpy(rows), outcomes)


def head_on_raw(evidence: Evidence) -> nn.Linear:
    """For features of any size and little meaning, which are soon over-read.

    So they are standardised, each battle counts once, and the head is held back harder.
    """
    features, battles, outcomes = evidence
    mean, spread = features.mean(dim=0), features.std(dim=0, correction=0) + 1e-3
    weights = 1 / battles.bincount()[battles]
    head = fitted((features - mean) / (spread * RAW_RESTRAINT), outcomes, weights)
    head.weight.data /= spread * RAW_RESTRAINT
    head.bias.data -= head.weight.data @ mean
    return head


def fitted(features: Tensor, outcomes: Tensor, weights: Tensor | float = 1.0) -> nn.Linear:
    """Logistic regression, held back a little so that an outcome never seen keeps some chance."""
    head = nn.Linear(features.shape[1], LOSS + 1)
    for parameter in head.parameters():
        nn.init.zeros_(parameter)
    optimiser = torch.optim.LBFGS(head.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        errors = nn.functional.cross_entropy(head(features), outcomes, reduction="none")
        total = (errors * weights).sum() + head.weight.square().sum() + head.bias.square().sum()
        mean = total / max(len(outcomes), 1)
        mean.backward()
        return mean

    optimiser.step(loss)
    return head
