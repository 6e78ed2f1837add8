"""Write docs/images/page.png: a seeded battle on the page, some orders in."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

from starfray_agents.server.app import running

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "page.png"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
RULESET, SCENARIO, SEED, ORDERS = "d6", "fleet", 3, 40


def find_chromium() -> str | None:
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=find_chromium(), args=["--disable-gpu"])


if __name__ == "__main__":
    with running() as address, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1440, "height": 860})
        page.set_default_timeout(600_000)  # the ruleset may have to compile
        page.add_init_script("localStorage['starfray-pace'] = 'Instant'")
        page.goto(address)
        for group, value in (("games", RULESET), ("scenarios", SCENARIO)):
            page.check(f"#{group} [value={value}]", force=True)
        page.fill("#seed", str(SEED))
        page.click("#engage")
        page.click("#advise")
        for _ in range(ORDERS):
            page.click(".order.best")
        page.hover(".order.best")
        page.keyboard.press("p")
        page.screenshot(path=PICTURE, animations="disabled")
