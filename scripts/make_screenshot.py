"""Write docs/images/page.webp: some orders of a seeded dogfight on the page."""

import io
import os
import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, Playwright, sync_playwright

from starfray_agents.server.app import running

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "page.webp"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
RULESET, SEED = "d6", 5
ORDERS, MILLISECONDS = 12, 1300  # that are shown, and for each
FLEETS = {
    "red": ("x_wing", "y_wing", "a_wing"),
    "blue": ("tie_interceptor", "tie_bomber", "tie_ln"),
}


def find_chromium() -> str | None:
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=find_chromium(), args=["--disable-gpu"])


def set_up(page: Page) -> None:
    page.check(f"#games [value={RULESET}]", force=True)
    page.check("#scenarios [value=fleet]", force=True)
    for button in (f"#{side}-{ship}" for side, ships in FLEETS.items() for ship in ships):
        page.click(button)
    page.fill("#seed", str(SEED))
    page.click("#engage")
    page.click("#advise")


def follow_advice(page: Page) -> Iterator[Image.Image]:
    """The page at each choice of a course."""
    while page.wait_for_selector(".order.best, #result:visible") and page.is_hidden("#result"):
        if page.locator("#map .end").count():
            page.focus(".order.best")
            yield Image.open(io.BytesIO(page.screenshot(animations="disabled")))
        page.keyboard.press("f")


if __name__ == "__main__":
    with running() as address, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1360, "height": 900})
        page.set_default_timeout(600_000)  # the ruleset may have to compile
        page.add_init_script("localStorage['starfray-pace'] = 'Instant'")
        page.goto(address)
        set_up(page)
        first, *others = islice(follow_advice(page), ORDERS)
        first.save(PICTURE, save_all=True, append_images=others, duration=MILLISECONDS, quality=75)
