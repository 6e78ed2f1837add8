import httpx
import pytest

from starfray_agents.server.app import running
from tests.frontend.browsing import visit


@pytest.fixture(scope="session")
def address():
    """Of a real server, on a free loopback port."""
    with running() as found:
        yield found


@pytest.fixture(scope="session")
def client(address):
    # The first request for a ruleset may have to compile it.
    with httpx.Client(base_url=f"{address}/v1", timeout=None, trust_env=False) as session:
        yield session


@pytest.fixture
def page(browser, address):
    with visit(browser, address) as opened:
        yield opened
