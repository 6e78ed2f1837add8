"""The page, in headless Chromium."""

import json
import re

from fastapi import FastAPI
from playwright.sync_api import expect
from starlette.staticfiles import StaticFiles

from starfray import Replay
from starfray_agents.server.app import running
from tests.frontend.browsing import READY, REFITTED, TABLETS, engage, engage_as_set_up, log
from tests.frontend.tools import ROOT, need_node

MARKUP = "<img src=x onerror=alert(1)>&amp;"


def fits(page):
    return page.evaluate(
        """() => [...document.querySelectorAll("#battle > *, #battle > * > *, nav button")]
          .filter((each) => !each.matches(".sheet"))
          .map((each) => each.getBoundingClientRect())
          .every(({ right, bottom }) => right <= innerWidth && bottom <= innerHeight)
          && orders.scrollWidth <= orders.clientWidth
          && orders.scrollHeight <= orders.clientHeight + 1"""
    )


# Presses F each time that advice comes up. A round trip to the test for each would be far slower.
FOLLOW_ADVICE = """() => new Promise((finish) => {
  const press = () => {
    if (!document.querySelector("#trouble").hidden || !document.querySelector("#result").hidden) {
      clearInterval(pressing);
      finish();
    } else if (document.querySelector(".order.best")) {
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "f", bubbles: true }));
    }
  };
  const pressing = setInterval(press, 5);
})"""


def test_a_whole_battle_then_its_replay(page, name, tmp_path):
    # The captain stays the officer. d20's larger ships take hundreds of orders to finish.
    engage(page, name, captain="", ship={"d20": "fighter"}.get(name))
    expect(page.locator("#map [data-ship=red_0]").first).to_be_visible()
    expect(page.locator("#odds")).to_be_hidden()
    page.keyboard.press("a")
    page.evaluate(FOLLOW_ADVICE)
    expect(page.locator("#prompt strong")).to_have_text(re.compile("Victory|Defeat|Draw"))
    expect(page.locator("#chance")).to_have_text(re.compile("^(100|0)%"))
    expect(page.locator("#dice .die").first).to_be_attached()
    story = log(page)
    with page.expect_download() as saving:
        page.keyboard.press("s")
    saving.value.save_as(file := tmp_path / "replay.json")
    events = Replay.load(file).events()
    assert story == [event.text for event in events if event.secret_to != "blue"]

    page.keyboard.press("n")
    page.set_input_files("#file", file)
    page.wait_for_selector("#transport")
    opening = log(page)
    page.keyboard.press("ArrowRight")
    assert len(log(page)) > len(opening)
    page.keyboard.press("End")
    assert log(page) == [event.text for event in events]
    page.keyboard.press("Home")
    assert log(page) == opening


def test_a_fleet_battle_fits_a_tablet(page, name):
    engage(page, name, "fleet")
    page.keyboard.press("a")
    page.wait_for_selector(".order.best")
    for size in TABLETS:
        page.set_viewport_size(size)
        page.wait_for_function(REFITTED)
        assert fits(page)


def test_it_works_by_keyboard_alone_and_survives_a_reload(page):
    page.keyboard.press("ArrowRight")
    expect(page.locator("#games :checked")).not_to_have_value("trek")
    page.keyboard.press("ArrowLeft")
    for control, keys in (("tactics", "scripted"), ("seed", "1\n")):
        while page.evaluate("document.activeElement.id") != control:
            page.keyboard.press("Tab")
        page.keyboard.type(keys)
    page.wait_for_selector(READY)
    expect(page.locator(".order").first).to_be_focused()
    page.keyboard.press("ArrowRight")
    chosen = page.locator(".order:focus").get_attribute("data-order")
    assert chosen != page.locator(".order").first.get_attribute("data-order")
    for key, order in (("Enter", chosen), ("2", None)):
        order = order or page.locator(".order").nth(1).get_attribute("data-order")
        with page.expect_request("**/orders?*") as sent:
            page.keyboard.press(key)
        assert sent.value.post_data_json["order"] == order
        page.wait_for_selector(READY)
    story = log(page)
    page.reload()
    page.wait_for_selector(READY)
    assert log(page) == story


def test_giving_up_takes_two_presses_and_the_action_can_be_skipped(page):
    engage(page)
    while not page.locator(".gives-up").count():
        page.keyboard.press("1")
        page.wait_for_selector(READY)
    page.keyboard.press("p")
    expect(page.locator("#pace")).to_contain_text("Steady")
    page.click(".gives-up")
    expect(page.locator(".gives-up")).to_contain_text("Press again")
    with page.expect_response("**/orders?*"):
        page.click(".gives-up")
    page.keyboard.press("Escape")
    page.wait_for_selector(READY)
    assert any("breaches its own warp core" in line for line in log(page))


def test_a_ships_name_stays_text(page):
    page.click("#red-galaxy")
    page.fill("#red-name-0", MARKUP)
    page.click("#engage")
    page.wait_for_selector(READY)
    for _ in ("the fight", "its replay"):
        expect(page.locator(".sheet.red strong")).to_have_text(f"Red {MARKUP}")
        expect(page.locator("#map [data-ship=red_0]")).to_contain_text(MARKUP[:15])
        assert any(MARKUP in line for line in log(page))
        assert page.locator("img").count() == 0
        if page.is_visible("#stop"):
            page.click("#stop")
            page.click("#watch")
            page.wait_for_selector("#transport")


def test_a_hidden_ship_is_not_on_the_page(page):
    engage(page, "drifters", "ambush", seed=0)
    expect(page.locator(".sheet.blue")).to_contain_text("hidden")
    assert page.locator("#map [data-ship=blue_0]").count() == 0


def test_a_file_that_is_no_replay_gets_a_message(page, tmp_path):
    (file := tmp_path / "ship.json").write_text(json.dumps({"name": "Ark"}))
    page.set_input_files("#file", file)
    expect(page.locator("#trouble")).to_contain_text(re.compile("ship.json .* not a replay"))
    expect(page.locator("#setup")).to_be_visible()


def test_the_api_docs_can_try_a_route(page):
    page.click("a[href=docs]")
    route = page.locator("section.panel", has_text="POST /v1/advise")
    route.get_by_text("Try it").click()
    with page.expect_response("**/advise"):
        route.get_by_text("Send", exact=True).click()
    expect(route.locator("pre")).to_contain_text('"preference"')
    page.route("**/advise", lambda asked: asked.abort())
    route.get_by_text("Send", exact=True).click()
    expect(route.locator("pre")).to_have_text(re.compile("^There is no reply"))
    expect(page.locator("#TrekPosition")).to_contain_text("to_act")


def test_the_javascript_captain_flies_in_a_browser(browser):
    need_node()
    files = FastAPI()
    for folder in ("js", "agents/starfray_agents/aces"):
        files.mount(f"/{folder}", StaticFiles(directory=ROOT / folder))
    with running(files) as address, browser.new_page() as page:
        page.goto(f"{address}/js/examples/play-trek.html")
        expect(page.locator("#log")).to_contain_text(re.compile("wins|draw"), timeout=120_000)
        page.route("**/*.onnx", lambda asked: asked.abort())
        page.reload()
        expect(page.locator("body")).to_contain_text(re.compile("cannot|could not"))


def test_a_pasted_stat_block_joins_the_fleet(page):
    block = "Resolute\nCrew 4\nData Banks 6\nDefenses 8\nFirepower 8\nHull 7\nManeuver Drive 7\n"
    page.click("#red-paste")
    page.fill("#red-block", f"{block}Sensors 7\nWarp Drive 9000")
    page.click("#red-read")
    expect(page.locator("#fleet-red .refusal")).to_contain_text("line 9")
    page.fill("#red-block", f"{block}Sensors 7\nWarp Drive 9")
    page.click("#red-read")
    expect(page.locator("#fleet-red .berth")).to_contain_text("Assumed")
    engage_as_set_up(page)
    expect(page.locator("#battle")).to_contain_text("Red Resolute")
