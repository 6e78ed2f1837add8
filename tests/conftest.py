import os
import re

import pytest

import starfray

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))


def pytest_generate_tests(metafunc):
    """A test that takes `name`, or `name` and `scenario`, runs for every one that is registered."""
    if "scenario" in metafunc.fixturenames:
        pairs = [(name, s) for name in starfray.rulesets() for s in starfray.scenarios(name)]
        metafunc.parametrize(("name", "scenario"), pairs)
    elif "name" in metafunc.fixturenames:
        metafunc.parametrize("name", starfray.rulesets())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep each ruleset's tests in one worker, so that it is compiled only once.

    The rest use Trek. They go by folder, to keep both workers busy to the end.
    """
    for item in items:
        words = re.split(r"\W", item.nodeid)
        rest = item.path.parent.name.replace("kit", "trek")  # which has built Trek's kit
        group = next((name for name in starfray.rulesets() if name in words), rest)
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture
def ruleset(name):
    return starfray.ruleset(name)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    from scripts.make_screenshot import find_chromium, launch
    from tests.frontend.tools import need

    need(find_chromium(), "This needs Chromium or Chrome on the PATH, or its path in $CHROMIUM.")
    with sync_playwright() as playwright:
        yield launch(playwright)
