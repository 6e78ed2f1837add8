"""The head that states a captain's chances, fitted to battles that it plays against itself."""

from __future__ import annotations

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
from starfray_agents.training.network import Policy
from starfray_agents.training.recipe import Recipe

WIN, DRAW, LOSS = range(3)
KEPT_SHARE = 0.05  # of the positions, since neighbouring ones say much the same


class _FeatureCollector(Commander):
    """Flies both sides, and keeps the hidden layers' outputs in some positions."""

    def __init__(self, recipe: Recipe, policy: Policy, binding: Binding) -> None:
        self.ruleset, self.temperature = starfray.ruleset(recipe.ruleset), recipe.temperature
        self.policy, self.binding = policy, binding
        self.generator = generator_for(0, "outcome")
        self.entries: list[tuple[Tensor, np.ndarray, np.ndarray]] = []  # features, rows, sides

    @torch.no_grad()
    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        seen = self.binding.observations(engine.obs[rows])
        shared = self.policy.features_extractor(torch.from_numpy(seen))
        kept = self.generator.random(len(rows)) < KEPT_SHARE
        judgement = self.policy.mlp_extractor.value_net(shared[kept])
        features = torch.cat([shared[kept], judgement], dim=1)  # a value alone hides the draws
        self.entries.append((features, rows[kept], engine.side[rows[kept]]))
        logits = self.binding.logits(self.policy.action_net(shared).numpy())
        actions = sample(logits, engine.mask[rows], self.temperature, words := engine.draw(rows))
        return self.binding.with_script(actions, engine, rows, words)


def outcome_head(recipe: Recipe, policy: Policy, binding: Binding, battles: int) -> nn.Linear:
    mix, collector = curriculum(recipe), _FeatureCollector(recipe, policy, binding)
    engine = Engine.of(list(mix), battles)
    engine.seed(0)
    engine.set_setups(deal_rows(mix, battles))
    play_out(engine, (collector, collector), np.zeros(battles, np.int64))
    features, rows, sides = zip(*collector.entries, strict=True)
    fared = np.sign(engine.reward[np.concatenate(rows), np.concatenate(sides)])
    return _fit(torch.cat(features), torch.from_numpy(DRAW - fared).long())


def _fit(features: Tensor, outcomes: Tensor) -> nn.Linear:
    """Logistic regression, held back a little so that an outcome never seen keeps some chance."""
    head = nn.Linear(features.shape[1], LOSS + 1)
    for parameter in head.parameters():
        nn.init.zeros_(parameter)
    optimiser = torch.optim.LBFGS(head.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        total = nn.functional.cross_entropy(head(features), outcomes, reduction="sum")
        total = total + head.weight.square().sum() + head.bias.square().sum()
        mean = total / max(len(outcomes), 1)
        mean.backward()
        return mean

    optimiser.step(loss)
    return head
