"""A run's folder: its recipe, and checkpoints that are written whole or not at all."""

from __future__ import annotations

import io
import json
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

FORMAT = 1
PACKAGES = ("starfray", "numba", "torch", "stable-baselines3", "sb3-contrib")


class Checkpoint(Spec):
    """`run.json`. The tensors are in a file that it names by `steps`."""

    format: int = FORMAT
    environment: str
    recipe: Recipe
    steps: int
    seconds: float
    versions: dict[str, str]


class Run:
    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(folder).expanduser()
        self.index = self.folder / "run.json"
        self.captain = self.folder / "captain.onnx"

    def exists(self) -> bool:
        return self.index.exists() or self.captain.exists()

    def _tensors(self, steps: int) -> Path:
        return self.folder / f"checkpoint-{steps}.pt"

    def save(self, recipe: Recipe, steps: int, seconds: float, policy: Any) -> Checkpoint:
        """The tensors go first and the index last, so the index never names a partial file."""
        tensors = io.BytesIO()
        torch.save(
            {"weights": policy.state_dict(), "optimiser": policy.optimizer.state_dict()}, tensors
        )
        write_whole(self._tensors(steps), tensors.getvalue())
        checkpoint = Checkpoint(
            environment=starfray.ruleset(recipe.ruleset).id,
            recipe=recipe,
            steps=steps,
            seconds=round(seconds, 1),
            versions={package: version(package) for package in PACKAGES},
        )
        write_whole(self.index, json.dumps(checkpoint.model_dump(), indent=2).encode())
        for older in set(self.folder.glob("checkpoint-[0-9]*.pt")) - {self._tensors(steps)}:
            older.unlink()
        return checkpoint

    def checkpoint(self) -> Checkpoint:
        if not self.index.exists():
            raise StarfrayError(f"{self.folder} holds no training run: it has no run.json.")
        table = read_table(self.index)
        ruleset_of(table, "run", FORMAT)
        return Checkpoint.parse(table, self.index)

    def restore(self, checkpoint: Checkpoint, policy: Any) -> None:
        path = self._tensors(checkpoint.steps)
        try:
            tensors = torch.load(path, map_location=policy.device, weights_only=True)
            policy.load_state_dict(tensors["weights"])
            policy.optimizer.load_state_dict(tensors["optimiser"])
        except Exception as error:  # torch raises a different kind for each way of being damaged
            reason = str(error).partition("\n")[0]
            raise StarfrayError(f"The checkpoint {path} cannot be read: {reason}") from None
