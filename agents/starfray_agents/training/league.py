"""The learner's opponents: itself, the scripted tactics, and its own past."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from starfray.adapters.versus import orders_from, pilot_of
from starfray.core.loops import CALLER, RANDOM
from starfray.core.names import NOBODY
from starfray.engine import Engine
from starfray_agents.captains import load_captain, sample
from starfray_agents.recipe import Recipe

MOST_SNAPSHOTS = 8
MEMORY = 0.998  # of the score against a snapshot, for each battle with it


@dataclass
class Snapshot:
    steps: int
    actor: nn.Module
    score: float = 0.5  # the learner's against it, lately


class League:
    """Gives some of `engine`'s rows an opponent. In the rest, the learner flies both sides."""

    def __init__(self, recipe: Recipe, engine: Engine, seed: int) -> None:
        self.engine, self.generator = engine, np.random.default_rng([seed, 1])
        self.snapshots: list[Snapshot] = []
        self.rival: Callable[..., Any] | None = None  # a frozen captain, in place of the snapshots
        self.seat = np.full(engine.n, NOBODY)  # the side that a snapshot or the rival flies
        self.facing = np.full(engine.n, NOBODY)  # which snapshot, in the battle under way
        rows, pilots = np.arange(engine.n), engine.status["pilot"]
        if recipe.rival:
            self.rival = load_captain(recipe.ruleset, recipe.rival, seed)
            pilots[rows, rows % 2] = pilot = pilot_of(engine.ruleset, self.rival)
            self.seat[:] = rows % 2 if pilot == CALLER else NOBODY
            return
        lot = self.generator.random(engine.n)
        scripted, past = rows[lot < recipe.scripted_share], rows[lot > 1 - recipe.snapshot_share]
        others = [RANDOM, *range(1, len(engine.ruleset.tactics))]
        scripts = self.generator.choice([0] * len(others) + others, len(scripted))
        pilots[scripted, scripted % 2] = scripts
        self.seat[past] = past % 2

    def take_over(self, actions: np.ndarray) -> np.ndarray:
        """Replace the learner's actions wherever an opponent decides, and say where that is."""
        engine = self.engine
        theirs = engine.status["side"] == self.seat
        if self.rival is None:
            theirs &= self.facing != NOBODY
        if len(rows := np.flatnonzero(theirs)):
            if self.rival is None:
                rows = rows[np.argsort(self.facing[rows], kind="stable")]
                actions[rows] = sample(self._logits(rows), engine.mask[rows], 1, self.generator)
            else:
                actions[rows] = orders_from(self.rival, engine, rows)
        return theirs

    @torch.no_grad()
    def _logits(self, rows: np.ndarray) -> np.ndarray:
        """The rows must be in the order of their snapshots."""
        counts = np.bincount(self.facing[rows], minlength=len(self.snapshots)).tolist()
        parts = zip(
            self.snapshots, torch.from_numpy(self.engine.obs[rows]).split(counts), strict=True
        )
        return torch.cat([past.actor(seen) for past, seen in parts if len(seen)]).numpy()

    def keep_score(self) -> None:
        """Note the battles that the last step ended, and draw the snapshots for the next."""
        status = self.engine.status
        ended = np.flatnonzero(status["done"] & (self.seat != NOBODY))
        if not (self.snapshots and len(ended)):
            return
        for row in ended[self.facing[ended] != NOBODY].tolist():
            past, winner = self.snapshots[self.facing[row]], status["winner"][row]
            points = 0.5 if winner == NOBODY else float(winner != self.seat[row])
            past.score = MEMORY * past.score + (1 - MEMORY) * points
        self.facing[ended] = self.generator.choice(len(self.snapshots), len(ended), p=self.odds())

    def odds(self) -> np.ndarray:
        """Each snapshot's chance of being drawn goes by the square of its score."""
        trouble = np.array([(1 - past.score) ** 2 + 1e-6 for past in self.snapshots])
        return trouble / trouble.sum()

    def enrol(self, actor: nn.Module, steps: int) -> None:
        """Add a snapshot, in place of the least troublesome if the league is full."""
        if self.rival is not None:
            return
        newcomer = Snapshot(steps, deepcopy(actor).cpu())
        if len(self.snapshots) < MOST_SNAPSHOTS:
            self.snapshots.append(newcomer)
            return
        easiest = int(self.odds().argmin())
        self.snapshots[easiest] = newcomer
        self.facing[self.facing == easiest] = NOBODY
