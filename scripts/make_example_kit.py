"""Renew js/examples/trek-kit/: the parts of a Trek kit that js/kit/ does not hold."""

import shutil
import tempfile
from pathlib import Path

import starfray
from starfray_agents.kit.building import write_kit

EXAMPLE = Path(__file__).parents[1] / "js" / "examples" / "trek-kit"
MADE = "kit.json", "rules.wasm", "words.js"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_kit(starfray.ruleset("trek"), Path(folder))
        for name in MADE:
            shutil.copy(Path(folder, name), EXAMPLE)
