"""Write results/speed.json: `starfray bench`, first steps, and training's cores. Run it alone."""

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import starfray
from starfray_agents.benchmarks.measure import measure

RESULT = Path(__file__).parents[1] / "results" / "speed.json"
SECONDS = 2.0  # for each measure
TRAINING_STEPS = 200_000


def first_step(name: str, cache: str) -> float:
    """Seconds from starting Python to the end of one step."""
    code = f"import starfray; b = starfray.Batch({name!r}); b.step(b.random_actions())"
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True
    )
    return round(time.perf_counter() - began, 1)


def training_rate(name: str, cores: set[int]) -> float:
    """Decisions a second over a few rollouts of the default recipe, on these cores alone."""
    code = (
        f"import os, time; os.sched_setaffinity(0, {cores}); import torch\n"
        "torch.set_num_threads(1)\n"
        "from starfray_agents import Recipe\n"
        "from starfray_agents.training.selfplay import build_model\n"
        f"model = build_model(Recipe(ruleset={name!r}), 0).learn(1); began = time.perf_counter()\n"
        f"print(model.learn({TRAINING_STEPS}).num_timesteps / (time.perf_counter() - began))"
    )
    return float(subprocess.check_output([sys.executable, "-c", code]))


def machine() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = named[1] if named else platform.processor()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"


if __name__ == "__main__":
    result = measure(starfray.rulesets(), SECONDS, True, lambda done: None)
    for ruleset, figures in result["rulesets"].items():
        with tempfile.TemporaryDirectory() as folder:
            figures["first_step"] = {
                kind: first_step(ruleset, folder) for kind in ("ever", "cached")
            }
        first, second = sorted(os.sched_getaffinity(0))[:2]
        one, two = training_rate(ruleset, {first}), training_rate(ruleset, {first, second})
        figures["training_on_two_cores"] = two / one
    RESULT.parent.mkdir(exist_ok=True)
    RESULT.write_text(json.dumps({"machine": machine(), **result}, indent=1) + "\n", "utf-8")
