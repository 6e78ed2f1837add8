import json
from functools import partial

import pytest

from starfray_agents import run_tournament
from tests.tournament.support import ship_file


@pytest.fixture
def trek():
    """Runs a Trek tournament in this process."""
    return partial(run_tournament, "trek", workers=1)


@pytest.fixture
def hulk(tmp_path):
    """A ship that can neither shoot, move nor defend itself."""
    figures = dict.fromkeys(("firepower", "defenses", "maneuver_drive", "warp_drive"), 0)
    return ship_file(tmp_path, "Hulk", "shuttlecraft", **figures)


@pytest.fixture
def recipe_file(tmp_path):
    def write(**keys):
        (tmp_path / "recipe.json").write_text(json.dumps({"ruleset": "trek"} | keys), "utf-8")
        return tmp_path / "recipe.json"

    return write
