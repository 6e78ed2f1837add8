import os

import pytest

import starfray

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")


def pytest_generate_tests(metafunc):
    """A test that takes `name`, or `name` and `scenario`, runs for every one that is registered."""
    if "scenario" in metafunc.fixturenames:
        pairs = [(name, s) for name in starfray.rulesets() for s in starfray.scenarios(name)]
        metafunc.parametrize(("name", "scenario"), pairs)
    elif "name" in metafunc.fixturenames:
        metafunc.parametrize("name", starfray.rulesets())


@pytest.fixture
def ruleset(name):
    return starfray.ruleset(name)
