"""Train the shipped captains from configs/aces/: make_aces.py [RULESET ...].

Each run lies in runs/aces/, and goes on from its checkpoint if it was stopped.
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx

import starfray
from starfray_agents.captains.file import MANIFEST_KEY
from starfray_agents.captains.kinds import NetworkCaptain
from starfray_agents.captains.loading import ace_file
from starfray_agents.matches.contests import evaluate
from starfray_agents.training.export import export
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.runs import Run
from starfray_agents.training.trainer import train

ROOT = Path(__file__).parents[1]
RUNS = ROOT / "runs" / "aces"
LEVEL_SCORES = {"officer": 0.5, "cadet": 0.3}  # against `scripted`
WIDEST_TOLERANCE = 32.0
HALVINGS, BATTLES, SEED = 9, 4000, 1


def finish(recipe: Recipe, folder: Path) -> Run:
    """Train what is left of a run."""
    run = Run(folder)
    if run.exists() and run.checkpoint().recipe != recipe:
        sys.exit(f"{folder} holds a run of another recipe. Remove it to start again.")
    if not run.captain.exists():
        train(recipe, folder, resume=run.exists())
    return run


def last_resorts(name: str) -> list[str]:
    """The orders that random battles of any scenario offer as ways of giving up."""
    ruleset = starfray.ruleset(name)
    offered = np.zeros(len(ruleset.actions), bool)
    for scenario in ruleset.scenarios:
        batch = starfray.Batch(name, 256, scenario=scenario, seed=SEED)
        for _ in range(2000):
            batch.step(batch.random_actions())
            offered |= batch.engine.giving_up().any(axis=0)
    return [ruleset.actions[number].name for number in np.flatnonzero(offered)]


def tolerance(name: str, file: Path, score: float) -> float:
    """The narrowest that brings the captain down to this score, by bisection."""
    low, high = 0.0, WIDEST_TOLERANCE
    for _ in range(HALVINGS):
        captain = NetworkCaptain(starfray.ruleset(name), file, SEED, None)
        captain.tolerance = middle = (low + high) / 2
        too_strong = evaluate(name, captain, "scripted", BATTLES, seed=SEED)[0].score > score
        low, high = (middle, high) if too_strong else (low, middle)
    return round((low + high) / 2, 2)


def make_ace(name: str) -> None:
    run = finish(Recipe.find(str(ROOT / "configs" / "aces" / f"{name}.toml")), RUNS / name)
    export(run.folder, run.captain)  # again, in case the manifest's descriptions have changed
    model = onnx.load(run.captain)
    manifest = json.loads(model.metadata_props[0].value)
    file = ace_file(starfray.ruleset(name))

    def ship(**entries: object) -> None:
        manifest.update(entries)
        onnx.helper.set_model_props(model, {MANIFEST_KEY: json.dumps(manifest)})
        onnx.save(model, file)

    ship(last_resorts=last_resorts(name))
    ship(tolerances={level: tolerance(name, file, score) for level, score in LEVEL_SCORES.items()})


if __name__ == "__main__":
    for chosen in sys.argv[1:] or starfray.rulesets():
        make_ace(chosen)
