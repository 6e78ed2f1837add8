import json
import os
import sys
from pathlib import Path

import starfray

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests" / "samples" / "format-1"
TRAINED = STORED / "run" / "captain.onnx"  # a tiny network, trained on Trek's default mix
STARFRAY = [sys.executable, "-m", "starfray_agents"]
SOURCES = [ROOT / "envs", ROOT / "agents", ROOT / "examples", ROOT]
ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, SOURCES))}


def ship_file(folder, name, model, **figures):
    """A Trek roster ship under another name, with any figures changed."""
    table = starfray.ruleset("trek").roster[model].model_dump(mode="json")
    path = folder / f"ship-{len(list(folder.iterdir()))}.json"
    path.write_text(json.dumps(table | figures | {"name": name}), "utf-8")
    return path
