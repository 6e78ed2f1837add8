"""The head that states a captain's chances, fitted to battles that it plays against itself."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

import starfray
from starfray.core.names import NOBODY
from starfray.runtime.engine import Engine
from starfray.runtime.opponents import Commander
from starfray.runtime.seeds import generator_for
from starfray_agents.captains.binding import Binding
from starfray_agents.captains.kinds import sample
from starfray_agents.matches.contests import play_out
from starfray_agents.training.curriculum import curriculum, deal_rows
from starfray_agents.training.recipe import Recipe

WIN, DRAW, LOSS = range(3)
KEPT = 8  # of a battle's positions, since neighbouring ones say much the same
# With fewer of the roster's twin duels, the head is too sure of whoever leads in one.
AS_TABLES_PLAY = {"duel_share": 0.55, "mirror_share": 0.7, "uneven_share": 0.7}
MOST_INVENTED = 0.25
RAW_RESTRAINT = 4.0

Reading = Callable[[Tensor, Tensor], Tensor]  # of observations and masks, in a network's own layout


class Evidence(NamedTuple):
    """What a network read in some positions, the battle that each was in, and how that ended."""

    features: Tensor
    battles: Tensor
    outcomes: Tensor


class Unexported(Commander):
    """Flies by a network's logits, as its captain file will."""

    def __init__(self, recipe: Recipe, logits: Reading, binding: Binding) -> None:
        self.ruleset, self.temperature = starfray.ruleset(recipe.ruleset), recipe.temperature
        self.logits, self.binding = logits, binding

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        logits = self.binding.logits(_read(self.logits, self.binding, engine, rows).numpy())
        actions = sample(logits, engine.mask[rows], self.temperature, words := engine.draw(rows))
        return self.binding.with_script(actions, engine, rows, words)


@torch.no_grad()
def _read(reading: Reading, binding: Binding, engine: Engine, rows: np.ndarray) -> Tensor:
    seen = binding.observations(engine.obs[rows]), binding.masks(engine.mask[rows])
    return reading(*map(torch.from_numpy, seen))


class _Witness(Commander):
    """Keeps the features of each battle's start, and of a few later moments, drawn evenly."""

    def __init__(self, captain: Commander, features: Reading, binding: Binding, n: int) -> None:
        self.ruleset, self.captain = captain.ruleset, captain
        self.reading, self.binding = features, binding
        self.generator, self.decisions = generator_for(0, "outcome"), np.zeros(n, np.int64)
        self.sides, self.features = np.full((n, KEPT), NOBODY), torch.empty(0)

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        before = self.decisions[rows]
        self.decisions[rows] += 1
        places = np.where(before < KEPT, before, 1 + self.generator.integers(before.clip(1)))
        kept, places = rows[places < KEPT], places[places < KEPT]
        if len(kept):
            features = _read(self.reading, self.binding, engine, kept)
            if not len(self.features):
                self.features = torch.zeros(*self.sides.shape, features.shape[1])
            self.sides[kept, places], self.features[kept, places] = engine.side[kept], features
        return self.captain.command(engine, rows)


def evidence(
    recipe: Recipe, captain: Commander, features: Reading, binding: Binding, battles: int
) -> Evidence:
    """From the captain's battles with itself. If the recipe has any uneven ones, many are."""
    if recipe.duel_share < 1 and recipe.uneven_share:
        recipe = recipe.changed(
            **AS_TABLES_PLAY, invented_share=min(recipe.invented_share, MOST_INVENTED)
        )
    mix, witness = curriculum(recipe), _Witness(captain, features, binding, battles)
    engine = Engine.of(list(mix), battles)
    engine.seed(0)
    engine.set_setups(deal_rows(mix.values(), battles))
    play_out(engine, (witness, witness), np.zeros(battles, np.int64))
    rows, _ = kept = np.nonzero(witness.sides != NOBODY)
    outcomes = torch.from_numpy(DRAW - np.sign(engine.reward[rows, witness.sides[kept]])).long()
    return Evidence(witness.features[kept], torch.from_numpy(rows), outcomes)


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


def fitted(
    features: Tensor, outcomes: Tensor, weights: Tensor | float = 1.0, prior: Tensor | float = 0.0
) -> nn.Linear:
    """Logistic regression, held back a little so that an outcome never seen keeps some chance.

    With a `prior` logit for each position and outcome, it fits only what is to be added to that.
    """
    head = nn.Linear(features.shape[1], LOSS + 1)
    for parameter in head.parameters():
        nn.init.zeros_(parameter)
    optimiser = torch.optim.LBFGS(head.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        errors = nn.functional.cross_entropy(head(features) + prior, outcomes, reduction="none")
        total = (errors * weights).sum() + head.weight.square().sum() + head.bias.square().sum()
        mean = total / max(len(outcomes), 1)
        mean.backward()
        return mean

    optimiser.step(loss)
    return head
