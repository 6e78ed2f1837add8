"""A run's folder: its recipe, and checkpoints that are written whole or not at all."""

from __future__ import annotations

import io
import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import deepcopy
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import torch

import starfray
from starfray.errors import StarfrayError
from starfray.files.reading import FilePath, read_table, write_whole
from starfray.files.specs import Spec
from starfray.runtime.positions import ruleset_of
from starfray_agents import outputs
from starfray_agents.captains import vectors
from starfray_agents.captains.binding import Binding, Layout
from starfray_agents.training.curve import Point
from starfray_agents.training.league import Snapshot
from starfray_agents.training.network import Policy, rebound
from starfray_agents.training.policies import untrained
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.selfplay import SelfPlayPPO

FORMAT = 1
FIRST_LAYOUTS = Path(__file__).with_name("first_layouts.json")
PACKAGES = ("starfray", "numba", "torch", "stable-baselines3", "sb3-contrib")


class Checkpoint(Spec):
    """`run.json`. The tensors are in a file that it names by `steps`."""

    format: int = FORMAT
    environment: str
    revision: int = 1
    recipe: Recipe
    steps: int = 0  # decisions that have been learned from
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    versions: dict[str, str]
    curve: list[Point] = []
    logs: list[str] = []  # the files in tensorboard/ that this run wrote
    layout: Layout

    @classmethod
    def of(cls, recipe: Recipe, **progress: Any) -> Checkpoint:
        versions = {package: version(package) for package in PACKAGES}
        ruleset = starfray.ruleset(recipe.ruleset)
        terms = {"environment": ruleset.id, "revision": ruleset.revision}
        return cls(**terms, recipe=recipe, versions=versions, layout=Layout.of(ruleset), **progress)


class Run:
    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(folder).expanduser()
        self.index = self.folder / "run.json"
        self.captain = self.folder / "captain.onnx"
        self.vectors = vectors.beside(self.captain)
        self.picture = self.folder / "curve.png"
        self.logs = self.folder / "tensorboard"

    def exists(self) -> bool:
        return self.index.exists() or self.captain.exists()

    def _tensors(self, steps: int) -> Path:
        return self.folder / f"checkpoint-{steps}.pt"

    def _saved(self) -> Checkpoint | None:
        try:
            return self.checkpoint()
        except StarfrayError:
            return None

    def claim(self, recipe: Recipe) -> AbstractContextManager[None]:
        """For a run of this recipe, whose checkpoints may come to have any number."""
        files = {
            self.index: outputs.RUN,
            self.captain: outputs.CAPTAIN,
            self.vectors: outputs.VECTORS,
            self.picture: outputs.CURVE,
        }
        for path in self.folder.glob("checkpoint-*.pt"):
            if path.stem.removeprefix("checkpoint-").isdecimal():
                files[path] = outputs.CHECKPOINT
        if saved := self._saved():
            files[self._tensors(saved.steps)] = outputs.SELF_CHECKING
        return outputs.claim(files, recipe.captains, [self.logs])

    def clear(self) -> None:
        """Remove what the run in this claimed folder wrote, and nothing else."""
        written = [self.captain, self.vectors, self.picture]
        if saved := self._saved():
            written += [log for log in self.logs.iterdir() if log.name in saved.logs]
            written.append(self._tensors(saved.steps))
        for path in (self.index, *written):
            path.unlink(missing_ok=True)

    def save(self, checkpoint: Checkpoint, model: SelfPlayPPO) -> None:
        """The tensors go first and the index last, so the index never names a partial file."""
        league = [
            {"steps": past.steps, "score": past.score, "weights": past.actor.state_dict()}
            for past in model.env.league.snapshots
        ]
        weights, optimiser = model.student.state_dict(), model.student.optimizer.state_dict()
        tensors = io.BytesIO()
        torch.save({"weights": weights, "optimiser": optimiser, "league": league}, tensors)
        older = self._saved()
        write_whole(self._tensors(checkpoint.steps), tensors.getvalue())
        write_whole(self.index, json.dumps(checkpoint.model_dump(), indent=2).encode())
        if older and older.steps != checkpoint.steps:
            self._tensors(older.steps).unlink(missing_ok=True)

    def checkpoint(self) -> Checkpoint:
        if not self.index.exists():
            raise StarfrayError(f"{self.folder} holds no training run: it has no run.json.")
        table = read_table(self.index)
        ruleset = ruleset_of(table, "run", FORMAT)
        if "layout" not in table:  # the first release did not write it down
            table["layout"] = read_table(FIRST_LAYOUTS).get(ruleset.name) or Layout.of(ruleset)
        if isinstance(table.get("recipe"), dict):
            table["recipe"].setdefault("encoder", 0)  # and its networks had none
        return Checkpoint.parse(table, self.index)

    def check_named(self, code: set[str], named: set[str], how: str) -> None:
        """A run's folder may come from anyone, so it never decides what is imported."""
        if unnamed := sorted(code - named):
            raise StarfrayError(
                f"The run in {self.folder} used {' and '.join(unnamed)}. Code is imported only "
                f"when you name it: if you trust it, {how}."
            )

    def policy(self, checkpoint: Checkpoint, network: str | None = None) -> Policy:
        """The learner, in the layout that it was trained in. `network` is the user's own word."""
        if own := checkpoint.recipe.network:
            self.check_named({own}, {str(network)}, "give that as --network")
        policy = untrained(checkpoint.recipe, checkpoint.layout)
        with self._reading(checkpoint) as tensors:
            policy.load_state_dict(tensors["weights"])
        return policy

    def restore(self, checkpoint: Checkpoint, policy: Policy) -> list[Snapshot]:
        """Load the learner into `policy`, which has the ruleset's layout, and return its league."""
        binding = Binding(checkpoint.layout, starfray.ruleset(checkpoint.recipe.ruleset))
        if checkpoint.recipe.network and not binding.unchanged:
            raise StarfrayError(
                f"The fields or actions have changed since {self.folder} was trained, and a network"
                " of your own cannot be fitted to them. Export it, or train it again."
            )
        was = policy if binding.unchanged else untrained(checkpoint.recipe, checkpoint.layout)
        with self._reading(checkpoint) as tensors:
            policy.load_state_dict(rebound(tensors["weights"], was, policy))
            # Momentum is soon built up again, where it was kept for other weights or groups.
            if binding.unchanged and "name" in tensors["optimiser"]["param_groups"][0]:
                policy.optimizer.load_state_dict(tensors["optimiser"])
            league = []
            for saved in tensors["league"]:
                actor = deepcopy(policy.actor()).cpu().eval()
                actor.load_state_dict(rebound(saved["weights"], was.actor(), actor))
                league.append(Snapshot(saved["steps"], actor, saved["score"]))
            return league

    @contextmanager
    def _reading(self, checkpoint: Checkpoint) -> Iterator[dict[str, Any]]:
        path = self._tensors(checkpoint.steps)
        try:
            content = path.read_bytes()
            if ZipFile(io.BytesIO(content)).testzip():  # torch writes checksums, but reads none
                raise ValueError("it fails its checksum")
            yield torch.load(io.BytesIO(content), map_location="cpu", weights_only=True)
        except Exception as error:  # torch raises a different kind for each way of being damaged
            reason = str(error).partition("\n")[0]
            raise StarfrayError(
                f"The checkpoint {path} cannot be read: {reason}. Put back a copy of it, or "
                "train again in another folder or with --overwrite."
            ) from None
