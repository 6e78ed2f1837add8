"""The learner's opponents: itself, the scripted tactics, its own past, and any guests."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from starfray.core.names import NOBODY
from starfray.runtime.engine import Engine
from starfray.runtime.opponents import THE_CALLER, Commander, Seats
from starfray.runtime.seeds import generator_for
from starfray_agents.captains.kinds import sample
from starfray_agents.captains.loading import load_captain
from starfray_agents.training.recipe import Recipe

MOST_SNAPSHOTS = 8
WATCH = 512  # steps in which new battles all face one snapshot, since each in play costs a call
MEMORY = 0.998  # of the score against a snapshot, for each battle with it


@dataclass
class Snapshot:
    steps: int
    actor: nn.Module
    score: float = 0.5  # the learner's against it, lately


class League(Commander):
    """Gives some of `engine`'s rows an opponent. In the rest, the learner flies both sides.

    As a commander, it flies each row with the snapshot that the row is facing.
    """

    def __init__(self, recipe: Recipe, engine: Engine, seed: int) -> None:
        self.engine, self.ruleset = engine, engine.ruleset
        self.generator, self.has_rival = generator_for(seed, "league"), bool(recipe.rival)
        self.snapshots: list[Snapshot] = []
        self.seat = np.full(engine.n, NOBODY)  # the side that a snapshot flies
        self.facing = np.full(engine.n, NOBODY)  # which snapshot, in the battle under way
        self.tested = np.zeros(engine.n, bool)  # whether `scripted` flies a side
        self._steps, self._on_duty = 0, NOBODY
        rows = np.arange(engine.n)
        if recipe.rival:
            self.seats = Seats(engine, [load_captain(recipe.ruleset, recipe.rival, seed)])
            self.seats.assign(rows, rows % 2, 0)
            return
        best, *others = [*engine.ruleset.tactics.keys(), "random"]
        scripts = [*[best] * len(others), *others]
        guests = [load_captain(recipe.ruleset, name, seed) for name in recipe.opponents]
        self.seats = Seats(engine, [self, *scripts, *guests])
        lot = self.generator.random(engine.n)
        scripted, past = rows[lot < recipe.scripted_share], rows[lot > 1 - recipe.snapshot_share]
        drawn = self.generator.integers(len(scripts), size=len(scripted))
        self.seats.assign(scripted, scripted % 2, 1 + drawn)
        self.tested[scripted] = drawn < len(others)
        if guests:
            beyond = lot - recipe.scripted_share
            visited = rows[(beyond >= 0) & (beyond < recipe.opponent_share)]
            drawn = self.generator.integers(len(guests), size=len(visited))
            self.seats.assign(visited, visited % 2, 1 + len(scripts) + drawn)
        self.seat[past] = past % 2

    @torch.no_grad()
    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        logits = np.empty(engine.mask[rows].shape, np.float32)
        for number, past in enumerate(self.snapshots):
            if (its := self.facing[rows] == number).any():
                seen = engine.obs[rows[its]], engine.mask[rows[its]]
                logits[its] = past.actor(*map(torch.from_numpy, seen)).numpy()
        return sample(logits, engine.mask[rows], 1, engine.draw(rows))

    def _face(self, rows: np.ndarray, snapshots: Any) -> None:
        self.facing[rows] = snapshots
        self.seats.assign(rows, self.seat[rows], np.where(snapshots == NOBODY, THE_CALLER, 0))

    def keep_score(self) -> None:
        """Note the battles that the last step ended, and draw the snapshots for the next."""
        if not self.snapshots:
            return
        if self._steps % WATCH == 0:
            self._on_duty = int(self.generator.choice(len(self.snapshots), p=self.odds()))
        self._steps += 1
        ended = np.flatnonzero(self.engine.done & (self.seat != NOBODY))
        for row in ended[self.facing[ended] != NOBODY].tolist():
            past, winner = self.snapshots[self.facing[row]], self.engine.winner[row]
            points = 0.5 if winner == NOBODY else float(winner != self.seat[row])
            past.score = MEMORY * past.score + (1 - MEMORY) * points
        self._face(ended, self._on_duty)

    def odds(self) -> np.ndarray:
        """Each snapshot's chance of being drawn goes by the square of its score."""
        trouble = np.array([(1 - past.score) ** 2 + 1e-6 for past in self.snapshots])
        return trouble / trouble.sum()

    def enrol(self, actor: nn.Module, steps: int) -> None:
        """Add a snapshot, in place of the least troublesome if the league is full."""
        if self.has_rival:
            return
        newcomer = Snapshot(steps, deepcopy(actor).cpu().eval())
        if len(self.snapshots) < MOST_SNAPSHOTS:
            self.snapshots.append(newcomer)
            return
        easiest = int(self.odds().argmin())
        self.snapshots[easiest] = newcomer
        self._face(np.flatnonzero(self.facing == easiest), NOBODY)
