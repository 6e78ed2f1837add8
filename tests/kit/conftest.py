import json
from functools import cache

import pytest

from tests.frontend.tools import ROOT, need_node
from tests.kit.support import Kit, with_joust

COMMAND = "from starfray_agents.cli import main; main()"


@pytest.fixture(scope="session")
def make_kit(tmp_path_factory):
    """Each has the example ships, and borrows the ONNX runtime that `js/` has installed."""

    @cache
    def made(name):
        need_node()
        folder = tmp_path_factory.mktemp(name) / "kit"
        ships = ",".join(map(str, sorted((ROOT / "configs" / "ships").glob(f"{name}_*"))))
        options = ["--ships", ships] if ships else []
        if name == "trek":
            options += ["--captain", ROOT / "tests/samples/format-1/run/captain.onnx"]
            options += ["--scenarios", ROOT / "tests/samples/format-1/trek/scenario.json"]
        printed = with_joust(COMMAND, "kit", name, "--out", folder, "--json", *options)
        assert json.loads(printed) == {"kit": str(folder)}
        (folder / "node_modules").symlink_to(ROOT / "js" / "node_modules")
        return Kit(folder)

    return made


@pytest.fixture
def kit(make_kit, name):
    return make_kit(name)
