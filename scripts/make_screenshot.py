"""Write docs/images/page.png: a seeded dogfight on the page, some rounds in."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

from starfray_agents.server.app import running

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "page.png"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
RULESET, SEED, ROUND = "d6", 5, 4
FLEETS = {
    "red": ("x_wing", "y_wing", "a_wing"),
    "blue": ("tie_interceptor", "tie_bomber", "tie_ln"),
}


def find_chromium() -> str | None:
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=find_chromium(), args=["--disable-gpu"])


if __name__ == "__main__":
    with running() as address, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1440, "height": 960})
        page.set_default_timeout(600_000)  # the ruleset may have to compile
        page.add_init_script("localStorage['starfray-pace'] = 'Instant'")
        page.goto(address)
        page.check(f"#games [value={RULESET}]", force=True)
        page.check("#scenarios [value=fleet]", force=True)
        for button in (f"#{side}-{ship}" for side, ships in FLEETS.items() for ship in ships):
            page.click(button)
        page.fill("#seed", str(SEED))
        page.click("#engage")
        page.click("#advise")
        while True:
            page.wait_for_selector(".order.best, #result:visible")
            if page.is_visible("#result"):
                raise SystemExit("The battle ended too soon for a picture. Try another seed.")
            late = int(page.inner_text("#round").split()[1]) >= ROUND
            if late and page.is_visible(".station + [aria-label=Gunner]"):
                break
            page.keyboard.press("f")
        page.hover(".order.best")
        page.keyboard.press("p")
        page.screenshot(path=PICTURE, animations="disabled")
