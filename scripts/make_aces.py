"""Train the shipped captains from configs/aces/: make_aces.py [RULESET ...].

Where there is a RULESET-start.toml it is trained first, and RULESET.toml goes on from its captain.
Each run lies in runs/aces/, and goes on from its checkpoint if it was stopped.
"""

import json
import sys
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch

import starfray
from starfray_agents.captains.file import MANIFEST_KEY, CaptainFile
from starfray_agents.captains.kinds import NetworkCaptain
from starfray_agents.captains.loading import ace_file
from starfray_agents.captains.restricted import standing_orders
from starfray_agents.matches.contests import evaluate
from starfray_agents.training import outcome
from starfray_agents.training.policies import shaped_by_init
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.runs import Run
from starfray_agents.training.trainer import train

ROOT = Path(__file__).parents[1]
RECIPES, RUNS = ROOT / "configs" / "aces", ROOT / "runs" / "aces"
LEVEL_SCORES = {"officer": 0.5, "cadet": 0.3}  # against `scripted`
TOLERANCES = 0.5, 2, 4, 6, 9, 13, 20
SPENT = "steps", "seconds", "cpu_seconds"  # which the manifest gives for both stages together
BATTLES, SEED = 1500, 1
FITTING_BATTLES, HEAD = 3000, ("outcome_0.weight", "outcome_0.bias")
# Besides giving up and ramming: orders that look absurd unless they are the best.
RASH = {
    "drifters": ["cross", "spacewalk", "leave_station", "cut_thrust", "set_gravity", "overload"],
    "d6": ["give_up_action"],
    "d20": ["target_mine", "target_hazard", "grapple_hazard", "tractor_hazard", "autopilot"],
}


def finish(recipe: Recipe, folder: Path) -> Run:
    """Train what is left of a run."""
    run = Run(folder)
    if run.exists() and run.checkpoint().recipe != shaped_by_init(recipe):
        sys.exit(f"{folder} holds a run of another recipe. Remove it to start again.")
    if not run.captain.exists():
        train(recipe, folder, resume=run.exists())
    return run


def last_resorts(name: str) -> list[str]:
    """The orders that random battles of any scenario offer as ways of giving up, and rash ones."""
    ruleset = starfray.ruleset(name)
    offered = np.zeros(len(ruleset.actions), bool)
    offered[list(standing_orders(ruleset, ["ram", *RASH.get(name, [])]))] = True
    for scenario in ruleset.scenarios:
        batch = starfray.Batch(name, 128, scenario=scenario, seed=SEED)
        for _ in range(500):
            batch.step(batch.random_actions())
            offered |= batch.engine.giving_up().any(axis=0)
    return [ruleset.actions[number].name for number in np.flatnonzero(offered)]


def tolerances(name: str, file: Path) -> dict[str, float]:
    """Each level's, read off the captain's scores at a few."""
    scores = []
    for tried in TOLERANCES:
        captain = NetworkCaptain(starfray.ruleset(name), file, SEED, None)
        captain.tolerance = tried
        scores.append(evaluate(name, captain, "scripted", BATTLES, seed=SEED)[0].score)
        if scores[-1] < min(LEVEL_SCORES.values()):
            break
    falling = -np.minimum.accumulate(scores), TOLERANCES[: len(scores)]
    return {key: round(np.interp(-score, *falling), 2) for key, score in LEVEL_SCORES.items()}


def outcome_weights(run: Run, file: Path, tolerance: float) -> dict[str, Any]:
    """The ace's head, corrected by a weaker level's battles with itself."""
    checkpoint = run.checkpoint()
    ruleset, policy = starfray.ruleset(checkpoint.recipe.ruleset), run.policy(checkpoint)
    level = NetworkCaptain(ruleset, file, SEED, None)
    level.tolerance = tolerance
    stored = {each.name: each for each in onnx.load(file).graph.initializer}
    weight, bias = (torch.tensor(onnx.numpy_helper.to_array(stored[key])) for key in HEAD)
    features, _, outcomes = outcome.evidence(
        checkpoint.recipe, level, policy.evidence, level.file.binding, FITTING_BATTLES
    )
    added = outcome.fitted(features, outcomes, prior=features @ weight.T + bias)
    head = (
        each.detach().double().round(decimals=5)
        for each in (weight + added.weight, bias + added.bias)
    )
    return {key: each.tolist() for key, each in zip(HEAD, head, strict=True)}


def make_ace(name: str) -> None:
    recipes = (RECIPES / f"{name}{stage}.toml" for stage in ("-start", ""))
    *start, run = (finish(Recipe.find(str(r)), RUNS / r.stem) for r in recipes if r.exists())
    model = onnx.load(run.captain)
    manifest = json.loads(model.metadata_props[0].value)
    file = ace_file(starfray.ruleset(name))

    def ship(**entries: object) -> None:
        manifest.update(entries)
        onnx.helper.set_model_props(model, {MANIFEST_KEY: json.dumps(manifest)})
        onnx.save(model, file)

    for earlier, key in product(start, SPENT):
        manifest["training"][key] += CaptainFile(earlier.captain).manifest["training"][key]
    ship(last_resorts=last_resorts(name), escapes=False)  # it learns to fight on, not to leave
    levels = tolerances(name, file)
    outcomes = {level: outcome_weights(run, file, each) for level, each in levels.items()}
    ship(tolerances=levels, outcomes=outcomes)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or starfray.rulesets():
        make_ace(chosen)
