"""A run's folder: its recipe, and checkpoints that are written whole or not at all."""

from __future__ import annotations

import io
import json
from copy import deepcopy
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

import starfray
from starfray.errors import StarfrayError
from starfray.files.positions import ruleset_of
from starfray.files.reading import FilePath, read_table, write_whole
from starfray.files.specs import Spec
from starfray_agents.recipe import Recipe
from starfray_agents.training.curve import Point
from starfray_agents.training.league import Snapshot
from starfray_agents.training.network import Policy
from starfray_agents.training.selfplay import SelfPlayPPO

FORMAT = 1
PACKAGES = ("starfray", "numba", "torch", "stable-baselines3", "sb3-contrib")


class Checkpoint(Spec):
    """`run.json`. The tensors are in a file that it names by `steps`."""

    format: int = FORMAT
    environment: str
    recipe: Recipe
    steps: int = 0  # decisions that have been learned from
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    versions: dict[str, str]
    curve: list[Point] = []

    @classmethod
    def of(cls, recipe: Recipe, **progress: Any) -> Checkpoint:
        versions = {package: version(package) for package in PACKAGES}
        environment = starfray.ruleset(recipe.ruleset).id
        return cls(environment=environment, recipe=recipe, versions=versions, **progress)


class Run:
    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(folder).expanduser()
        self.index = self.folder / "run.json"
        self.captain = self.folder / "captain.onnx"
        self.picture = self.folder / "curve.png"
        self.logs = self.folder / "tensorboard"

    def exists(self) -> bool:
        return self.index.exists() or self.captain.exists()

    def _tensors(self, steps: int) -> Path:
        return self.folder / f"checkpoint-{steps}.pt"

    def clear(self) -> None:
        """Remove what an earlier run wrote, and nothing else."""
        for path in (self.index, self.captain, self.picture, *self.logs.glob("events.out.*")):
            if path.is_file():
                path.unlink()

    def save(self, checkpoint: Checkpoint, model: SelfPlayPPO) -> None:
        """The tensors go first and the index last, so the index never names a partial file."""
        league = [
            {"steps": past.steps, "score": past.score, "weights": past.actor.state_dict()}
            for past in model.env.league.snapshots
        ]
        weights, optimiser = model.policy.state_dict(), model.policy.optimizer.state_dict()
        tensors = io.BytesIO()
        torch.save({"weights": weights, "optimiser": optimiser, "league": league}, tensors)
        write_whole(latest := self._tensors(checkpoint.steps), tensors.getvalue())
        write_whole(self.index, json.dumps(checkpoint.model_dump(), indent=2).encode())
        for older in set(self.folder.glob("checkpoint-[0-9]*.pt")) - {latest}:
            older.unlink()

    def checkpoint(self) -> Checkpoint:
        if not self.index.exists():
            raise StarfrayError(f"{self.folder} holds no training run: it has no run.json.")
        table = read_table(self.index)
        ruleset_of(table, "run", FORMAT)
        return Checkpoint.parse(table, self.index)

    def restore(self, checkpoint: Checkpoint, policy: Policy) -> list[Snapshot]:
        """Load the learner into `policy`, and return its league."""
        path = self._tensors(checkpoint.steps)
        try:
            tensors = torch.load(path, map_location=policy.device, weights_only=True)
            policy.load_state_dict(tensors["weights"])
            policy.optimizer.load_state_dict(tensors["optimiser"])
            league = []
            for saved in tensors["league"]:
                league.append(
                    Snapshot(saved["steps"], deepcopy(policy.actor()).cpu(), saved["score"])
                )
                league[-1].actor.load_state_dict(saved["weights"])
            return league
        except Exception as error:  # torch raises a different kind for each way of being damaged
            reason = str(error).partition("\n")[0]
            raise StarfrayError(f"The checkpoint {path} cannot be read: {reason}") from None
