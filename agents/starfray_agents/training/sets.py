"""A set of training runs over recipes and seeds, on the same workers as a tournament's jobs."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import starfray
from starfray.errors import StarfrayError, refuse_repeats
from starfray.files.reading import FilePath, is_path, read_bytes, write_whole
from starfray_agents.captains.file import MAX_CAPTAIN_BYTES
from starfray_agents.captains.loading import is_captain_file
from starfray_agents.matches.contests import contest
from starfray_agents.matches.workers import Workers
from starfray_agents.training.curriculum import yardstick
from starfray_agents.training.policies import shaped_by_init
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.runs import Checkpoint, Run

MAX_RUNS = 1000


@dataclass(frozen=True)
class Training:
    """One run, with the files that its recipe names, since a worker may not share this disk."""

    folder: Path
    recipe: Recipe
    files: dict[str, bytes]


def train_set(
    recipes: Sequence[str],
    out: FilePath,
    seeds: Sequence[int] = (),
    *,
    workers: int | None = None,
    ray: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    **changes: Any,
) -> dict[Path, Checkpoint]:
    """Train each recipe with each seed, into `out`/NAME-SEED. A finished run is left as it is."""
    where, count = Workers(workers, ray), len(recipes) * max(len(seeds), 1)
    if not 1 <= count <= MAX_RUNS:
        raise StarfrayError(f"A set has 1 to {MAX_RUNS:,} runs, not {count:,}.")
    runs = list(_runs(recipes, Path(out).expanduser(), seeds, changes))
    refuse_repeats("runs", (run.folder.name for run in runs))
    waiting = [run for run in runs if not _is_finished(run)]
    for run in waiting:
        _claimed(run).close()
    held: dict[Path, ExitStack] = {}  # only those in hand, since each takes open files

    def handed_out() -> Iterator[Training]:
        for run in waiting:
            held[run.folder] = _claimed(run)
            yield run

    try:
        finished = where.run(train_elsewhere, handed_out(), lambda: _warm_up(waiting))
        for done, (run, files) in enumerate(finished, len(runs) - len(waiting) + 1):
            last = Run(run.folder).captain.name, Run(run.folder).index.name  # they mark it finished
            with held.pop(run.folder):
                for name in [*(name for name in files if name not in last), *last]:
                    write_whole(run.folder / name, files[name])
            if progress:
                progress(done, len(runs))
    finally:
        for claim in held.values():
            claim.close()
    return {run.folder: Run(run.folder).checkpoint() for run in runs}


def _runs(
    recipes: Sequence[str], out: Path, seeds: Sequence[int], changes: Mapping[str, Any]
) -> Iterator[Training]:
    for name in recipes:
        recipe = shaped_by_init(Recipe.find(name, **changes))
        files, stem = _files_of(recipe), Path(name).stem if is_path(name) else recipe.ruleset
        for seed in seeds or [recipe.seed]:
            yield Training(out / f"{stem}-{seed}", recipe.changed(seed=seed), files)


def _claimed(training: Training) -> ExitStack:
    run = Run(training.folder)
    with ExitStack() as claim:
        claim.enter_context(run.claim(training.recipe))
        if run.exists():
            raise _taken(run)
        return claim.pop_all()


def _taken(run: Run) -> StarfrayError:
    return StarfrayError(f"{run.folder} holds another run. Move it, or choose another folder.")


def _is_finished(training: Training) -> bool:
    run = Run(training.folder)
    if not run.index.exists():
        return False
    if run.checkpoint().recipe != training.recipe or not run.captain.exists():
        raise _taken(run)
    return True


def _warm_up(runs: Sequence[Training]) -> None:
    for recipe in {run.recipe.ruleset: run.recipe for run in runs}.values():
        contest([yardstick(recipe)], ("scripted", "scripted"), 1, 0)


def _files_of(recipe: Recipe) -> dict[str, bytes]:
    """By path, each ship and scenario as JSON that names no other file, and any captains."""
    ruleset = starfray.ruleset(recipe.ruleset)
    files: dict[str, Any] = {}
    yardstick(recipe)  # refuses a faulty set-up here, and not on a worker

    def table_of(ship: Any, folder: Path) -> Any:
        return ruleset.ship(ship, folder).model_dump(mode="json") if is_path(ship) else ship

    for berth in [*(recipe.red or []), *(recipe.blue or [])]:
        files |= {ship: table_of(ship, Path()) for ship in berth if is_path(ship)}
    if recipe.scenario and is_path(recipe.scenario):
        scenario = ruleset.scenario(recipe.scenario).model_dump(mode="json", exclude_unset=True)
        folder = Path(recipe.scenario).parent
        for side in {"red", "blue", "neutral"} & set(scenario):
            scenario[side] = [[table_of(ship, folder) for ship in b] for b in scenario[side]]
        files[recipe.scenario] = scenario
    packed = {path: json.dumps(table).encode() for path, table in files.items()}
    captains = filter(is_captain_file, recipe.captains)
    return packed | {path: read_bytes(path, MAX_CAPTAIN_BYTES) for path in captains}


def train_elsewhere(training: Training) -> dict[str, bytes]:
    """Train in a scratch folder, and return the run's files by name."""
    from starfray_agents.training.trainer import train

    with tempfile.TemporaryDirectory() as scratch:
        moved, run = {}, Run(Path(scratch, "run"))
        for number, (path, content) in enumerate(training.files.items()):
            suffix = ".onnx" if path in training.recipe.captains else ".json"
            moved[path] = str(Path(scratch, str(number), Path(path).stem + suffix))
            write_whole(moved[path], content)
        recipe = Recipe.parse(_with_paths(training.recipe.model_dump(), moved), "recipe")
        last = train(recipe, run.folder).model_copy(update={"recipe": training.recipe})
        write_whole(run.index, json.dumps(last.model_dump(), indent=2).encode())
        made = (path for path in run.folder.rglob("*") if path.is_file())
        return {path.relative_to(run.folder).as_posix(): path.read_bytes() for path in made}


def _with_paths(value: Any, moved: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _with_paths(item, moved) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_paths(item, moved) for item in value]
    return moved.get(value, value) if isinstance(value, str) else value
