"""The page in WebKitGTK, through its WebDriver. Debian's is `webkit2gtk-driver`, with `xvfb`."""

import os
import shutil
import signal
import subprocess
import time

import httpx
import pytest

from starfray_agents.server.app import LOOPBACK, listen
from tests.frontend.browsing import READY

pytestmark = pytest.mark.skipif(
    not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")),
    reason="This needs WebKitWebDriver and xvfb-run.",
)
PATIENCE = 300  # seconds, since a ruleset may have to compile


def until(work):
    for _ in range(10 * PATIENCE):
        if found := work():
            return found
        time.sleep(0.1)
    pytest.fail("WebKit never got there")


class WebKit:
    def __init__(self, client):
        self.client = client
        options = {"webkitgtk:browserOptions": {"args": ["--automation"]}}
        self.path = "session"
        self.path += "/" + self.ask("", capabilities={"alwaysMatch": options})["sessionId"]

    def ask(self, route, **body):
        reply = self.client.post(f"{self.path}/{route}".rstrip("/"), json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def run(self, expression, *given):
        return self.ask("execute/sync", script=f"return {expression}", args=given)

    def find(self, selector):
        return until(lambda: self.run("document.querySelector(arguments[0])", selector))

    def click(self, selector):
        """With the mouse, late enough not to be half of a double click."""
        move = {"type": "pointerMove", "origin": self.find(selector), "x": 0, "y": 0}
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        steps = [{"type": "pause", "duration": 500}, move, *press]
        self.ask("actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def text(self, selector):
        return self.run("arguments[0].textContent", self.find(selector))


@pytest.fixture(scope="module")
def webkit():
    with listen(LOOPBACK, 0) as spare:
        port = spare.getsockname()[1]
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24"]
    line = [*screen, "WebKitWebDriver", f"--host={LOOPBACK}", f"--port={port}"]
    transport = httpx.HTTPTransport(retries=8)
    with (
        subprocess.Popen(line, start_new_session=True) as driver,
        httpx.Client(
            base_url=f"http://{LOOPBACK}:{port}", transport=transport, timeout=60
        ) as client,
    ):
        try:
            browser = WebKit(client)
            browser.ask("window/rect", width=1200, height=900)
            yield browser
            client.delete(browser.path)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


def test_an_order_is_given_and_outlives_a_reload(webkit, address, client, name):
    asked = {"ruleset": name, "scenario": "fleet", "captain": "scripted", "seed": 1}
    battle = client.post("battles", json=asked).json()["id"]
    webkit.ask("url", url=address)
    webkit.run("localStorage['starfray-pace'] = 'Instant'")
    webkit.ask("url", url=f"{address}/?#{battle}")
    webkit.click(f"{READY} .order:not(.menu)")
    until(lambda: client.get(f"battles/{battle}").json()["step"])
    webkit.find(f"{READY} #map [data-ship=red_0]")
    told = webkit.text("#log")
    webkit.ask("refresh")
    webkit.find(READY)
    assert webkit.text("#log") == told
    assert webkit.text("#trouble") == ""
    assert webkit.run("document.documentElement.scrollWidth <= innerWidth")
