import os
import re
import shutil
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
POSITIONS = ROOT / "configs" / "positions"


def example_position(name):
    return tomllib.loads((POSITIONS / f"{name}.toml").read_text("utf-8"))


def sample(page, pattern):
    """The part of a docs page that the pattern's group matches."""
    return re.search(pattern, (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[1]


def need_node():
    installed = shutil.which("node") and (ROOT / "js/node_modules/onnxruntime-web").exists()
    need(installed, "This needs Node 20 or later, and `npm ci` in js/.")


def need(found, reason):
    """Skip for want of a program, except in CI, which installs them all."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return found
