import json
import os
import subprocess
import sys
from pathlib import Path

from tests.frontend.tools import ROOT

HERE = Path(__file__).parent


def with_joust(code, *arguments):
    """In a process of its own, since a ruleset stays registered."""
    paths = os.pathsep.join(str(ROOT / part) for part in (".", "envs", "agents", "examples"))
    command = [sys.executable, "-c", f"import joust, joust.game; {code}", *arguments]
    return subprocess.check_output(command, env=os.environ | {"PYTHONPATH": paths})


class Kit:
    def __init__(self, folder):
        self.folder = folder

    def run(self, code, given=None):
        """What a script prints as JSON. It has `kit`, `given`, and `refusal` for an error."""
        source = (HERE / "preamble.mjs").read_text("utf-8") + code
        done = subprocess.run(
            ["node", "--input-type=module", "--eval", source],
            input=json.dumps(given),
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr[-3000:]
        return json.loads(done.stdout)
