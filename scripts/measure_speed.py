"""Write results/speed.json: `starfray bench`, and the time to a first step. Run it alone."""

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


def first_step(name: str, cache: str) -> float:
    """Seconds from starting Python to the end of one step."""
    code = f"import starfray; b = starfray.Batch({name!r}); b.step(b.random_actions())"
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True
    )
    return round(time.perf_counter() - began, 1)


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
    RESULT.parent.mkdir(exist_ok=True)
    RESULT.write_text(json.dumps({"machine": machine(), **result}, indent=1) + "\n", "utf-8")
