"""Nothing on the page is lost: to a reload, a lost reply or a failed request."""

import re

from playwright.sync_api import expect

from tests.frontend.browsing import READY, TABLETS, engage, log


def give_orders(page, count):
    for _ in range(count):
        page.keyboard.press("1")
        page.wait_for_selector(READY)


def watch_a_broken_off_battle(page):
    engage(page, "drifters", "fleet")
    give_orders(page, 12)
    page.click("#stop")
    page.click("#watch")
    page.wait_for_selector("#transport")


def test_a_battle_is_listed_to_resume_to_watch_and_to_delete(page):
    engage(page, scenario="fleet")
    story, row = log(page), page.locator(f"[data-battle='{page.url.partition('#')[2]}']")
    page.keyboard.press("n")
    row.get_by_text("Resume").click()
    page.wait_for_selector(f"{READY}:visible")
    assert log(page) == story
    page.click("#stop")
    page.wait_for_selector("#result")
    page.keyboard.press("n")
    row.get_by_text("Watch").click()
    page.wait_for_selector("#transport")
    page.keyboard.press("n")
    row.get_by_text("Delete").click()
    expect(row).to_have_count(0)


def test_advice_and_fight_again_survive_a_reload(page):
    engage(page, "d20")
    ships = page.locator(".sheet strong").all_text_contents()
    page.keyboard.press("a")
    page.click("#stop")
    page.wait_for_selector("#result")
    page.reload()
    ended = page.url
    page.click("#again")
    page.wait_for_selector(".order.best")
    assert page.url != ended
    assert page.locator(".sheet strong").all_text_contents() == ships


def test_the_log_catches_up_after_a_lost_reply(page, client):
    def lose(asked):
        asked.fetch()
        asked.abort()

    engage(page, scenario="fleet")
    path, before = f"battles/{page.url.partition('#')[2]}", log(page)
    page.route("**/orders?*", lose, times=4)
    give_orders(page, 4)
    assert log(page) == [event["text"] for event in client.get(f"{path}/events").json()["events"]]
    assert len(log(page)) > len(before)


def test_a_replay_keeps_its_side_and_its_place(page):
    watch_a_broken_off_battle(page)
    page.focus("#viewer")
    page.select_option("#viewer", "red")
    page.wait_for_selector("#loading", state="hidden")
    for key in ("End", "Home", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    for _ in ("before a reload", "and after"):
        expect(page.locator("#prompt")).to_contain_text("Step 2 of")
        expect(page.locator("#viewer")).to_have_value("red")
        page.reload()
    page.wait_for_selector("#transport")
    page.keyboard.press("End")
    expect(page.locator("#prompt")).to_contain_text("broken off")


def test_a_change_of_side_shows_that_it_loads_and_is_undone_if_it_fails(page):
    watch_a_broken_off_battle(page)
    held = []
    page.route("**/replays?*", lambda asked: held.append(asked))
    with page.expect_request("**/replays?*"):
        page.select_option("#viewer", "blue")
    expect(page.locator("#loading")).to_be_visible()
    held[0].abort()
    expect(page.locator("#viewer")).to_have_value("")
    expect(page.locator("#trouble")).to_be_visible()


def test_a_replay_plays_on_through_a_resize_and_a_file_outlives_a_reload(page, tmp_path):
    watch_a_broken_off_battle(page)
    with page.expect_download() as saving:
        page.keyboard.press("s")
    saving.value.save_as(file := tmp_path / "replay.json")
    page.keyboard.press("n")
    page.set_input_files("#file", file)
    expect(page).to_have_url(re.compile("#replay/file"))
    page.reload()
    page.wait_for_selector("#transport")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    page.keyboard.press("p")
    page.click("#play")
    with page.expect_response("**/replays?*"):
        page.set_viewport_size(TABLETS[0])
        page.wait_for_timeout(200)
        page.clock.run_for(300)
    page.wait_for_selector("#loading", state="hidden")
    expect(page.locator("#play")).to_have_text("Pause")
