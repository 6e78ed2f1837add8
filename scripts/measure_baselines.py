"""Run the gauntlet on each baseline: python -m scripts.measure_baselines [RULESET ...].

Pin it to a core of its own. It writes results/baselines/, and keeps each entry that is there.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from sb3_contrib import MaskablePPO

import starfray
from scripts.figures import RESULTS
from starfray.runtime.pilots import pilot_names
from starfray_agents import Recipe, export_captain, gauntlet, load_captain, make_vec_env, train
from starfray_agents.captains.optimal import exploitability
from starfray_agents.captains.solver import SOLVED

MINUTES, SEEDS = 2, range(3)
STOCK_ROWS = 8


def stock(name: str, seed: int, folder: Path) -> int:
    torch.set_num_threads(1)
    env = make_vec_env(name, STOCK_ROWS, seed=seed, side="random")
    model, end = MaskablePPO("MlpPolicy", env, seed=seed), time.monotonic() + 60 * MINUTES
    while time.monotonic() < end:
        model.learn(1, reset_num_timesteps=False)
    export_captain(model, name, folder / "captain.onnx")
    return model.num_timesteps


def default_recipe(name: str, seed: int, folder: Path) -> int:
    return train(Recipe(ruleset=name, minutes=MINUTES, seed=seed), folder).steps


def scored(name: str, captain: Any) -> dict[str, Any]:
    exact = exploitability(load_captain(name, captain, 0)) if name in SOLVED else {}
    return gauntlet(name, captain) | ({"drill": exact} if exact else {})


def trained(name: str, label: str, method: Callable[..., int], seed: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        steps = method(name, seed, Path(folder))
        return scored(name, Path(folder, "captain.onnx")) | {"captain": label, "steps": steps}


def entries(name: str) -> dict[str, Callable[[], dict[str, Any]]]:
    ruleset = starfray.ruleset(name)
    fixed = [p for p in pilot_names(ruleset) if p != f"scripted:{ruleset.tactics.at(0).key}"]
    made = {captain: partial(scored, name, captain) for captain in (*fixed, "ace")}
    for label, method in (("Stock MaskablePPO", stock), ("The default recipe", default_recipe)):
        made |= {f"{label}, {s}": partial(trained, name, label, method, s) for s in SEEDS}
    return dict(made)


if __name__ == "__main__":
    (RESULTS / "baselines").mkdir(exist_ok=True)
    for chosen in sys.argv[1:] or starfray.rulesets():
        file = RESULTS / "baselines" / f"{chosen}.json"
        results = json.loads(file.read_text("utf-8")) if file.exists() else {}
        for key, measure in entries(chosen).items():
            if key not in results:
                began, results[key] = time.monotonic(), measure()
                lines = (f"{json.dumps(k)}: {json.dumps(v)}" for k, v in results.items())
                file.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
                print(f"{chosen}, {key}: {time.monotonic() - began:.0f} s", flush=True)
