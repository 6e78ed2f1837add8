import os
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
POSITIONS = ROOT / "configs" / "positions"


def example_position(name):
    return tomllib.loads((POSITIONS / f"{name}.toml").read_text("utf-8"))


def need(found, reason):
    """Skip for want of a program, except in CI, which installs them all."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return found
