"""Giving orders on the page: by pointing, never by a slip, and with a way back."""

import pytest
from playwright.sync_api import expect

from tests.frontend.browsing import (
    READY,
    REFITTED,
    TABLETS,
    engage,
    engage_as_set_up,
    log,
    middle,
    order_requests,
    take_up,
    visit,
)
from tests.frontend.tools import example_position

GALAXIES = {"red_0": {"ship": "galaxy"}, "blue_0": {"ship": "galaxy"}}
IN_RANGE = {"environment": "trek", "range": "phaser", "to_act": "red", "ships": GALAXIES}
PAST_A_DOUBLE = 600  # milliseconds


@pytest.fixture
def tablet(browser, address):
    with visit(browser, address, has_touch=True) as opened:
        yield opened


def play_until(page, selector):
    page.keyboard.press("a")
    for _ in range(200):
        page.wait_for_selector(".order.best")
        if page.locator(selector).count():
            return
        page.keyboard.press("f")
    pytest.fail(f"{selector} never came up")


def test_pointing_at_an_enemy_asks_which_weapon_and_gives_the_odds(page, name):
    engage(page, name)
    play_until(page, "#map .aim")
    sent = order_requests(page)
    page.mouse.click(*middle(page.locator("#map .aim").first))
    if not sent:
        expect(page.locator("#prompt strong")).to_contain_text("Blue")
        page.locator(".order").first.click()
    page.wait_for_selector(READY)
    assert sent


def test_pointing_at_a_square_moves_there(page):
    engage(page, "d20")
    play_until(page, "#map .square")
    where = middle(page.locator("#map .square").last)
    mover = page.locator("#map .ship.acting").first.get_attribute("data-ship")
    with page.expect_response("**/orders?*") as reply:
        page.mouse.click(*where)
    shapes = [shape for frame in reply.value.json()["frames"] for shape in frame["shapes"]]
    assert reply.value.request.post_data_json["then"]
    assert len({tuple(shape["at"]) for shape in shapes if shape.get("ship") == mover}) > 1


def test_pointing_at_a_course_flies_it(page, client):
    take_up(page, client, position=example_position("d6") | {"to_act": "red"})
    page.locator(".order", has_text="cruising speed").click()
    page.wait_for_timeout(PAST_A_DOUBLE)
    page.locator(".order").first.click()  # it declares no further actions
    page.wait_for_selector("#map .end")
    with page.expect_response("**/orders?*") as reply:
        page.mouse.click(*middle(page.locator("#map .end").last))
    assert reply.value.ok


def test_a_double_click_does_not_confirm_giving_up(page, client):
    take_up(page, client, position=IN_RANGE)
    sent = order_requests(page)
    page.dblclick(".gives-up", delay=30)
    page.wait_for_timeout(PAST_A_DOUBLE)
    assert sent == []


def test_a_double_tap_gives_one_order(tablet, client):
    take_up(tablet, client, ruleset="trek", scenario="fleet")
    sent, where = order_requests(tablet), middle(tablet.locator(".order").first)
    tablet.evaluate(
        """([clientX, clientY]) => new Promise((done) => {
          const tap = () => ["pointerdown", "pointerup", "click"].forEach((kind) =>
            document.elementFromPoint(clientX, clientY).dispatchEvent(new PointerEvent(kind,
              { clientX, clientY, bubbles: true, detail: 1, pointerType: "touch" })));
          tap();
          setTimeout(() => done(tap()), 200);
        })""",
        where,
    )
    tablet.wait_for_timeout(PAST_A_DOUBLE)
    assert len([each for each in sent if each["order"]]) == 1


def test_holding_an_order_explains_it_and_a_tap_gives_it(tablet, client):
    take_up(tablet, client, position=example_position("d6"), side="red")
    sent, order = order_requests(tablet), tablet.locator(".order:not(.menu)").first
    for kind in ("pointerenter", "pointerdown", "pointerup", "click"):
        order.dispatch_event(kind, {"pointerType": "touch", "detail": 1})
        tablet.wait_for_timeout(PAST_A_DOUBLE * (kind in ("pointerdown", "click")))
    assert sent == []
    expect(tablet.locator("#hint")).to_contain_text(order.locator("span").inner_text())
    with tablet.expect_request("**/orders?*"):
        order.tap()


def test_the_map_refits_when_a_tablet_turns_during_the_enemys_move(page):
    engage(page, "d6", "fleet")
    held = []
    page.route("**/orders?*", lambda asked: held.append(asked), times=1)
    with page.expect_request("**/orders?*"):
        page.keyboard.press("1")
    page.set_viewport_size(TABLETS[0])
    page.wait_for_timeout(PAST_A_DOUBLE)
    held[0].continue_()
    page.wait_for_function(REFITTED)


def test_undo_brings_back_the_question_and_the_log(page):
    engage(page, "d6", "fleet")
    while True:
        before = page.inner_text("#prompt"), page.inner_text("#orders"), log(page)
        page.keyboard.press("1")
        page.wait_for_selector(READY)
        if page.is_enabled("#undo"):
            break
    with page.expect_response("**/events?*"):
        page.keyboard.press("u")
    page.wait_for_selector(READY)
    assert (page.inner_text("#prompt"), page.inner_text("#orders"), log(page)) == before


def test_the_set_up_keeps_ships_across_missions_and_can_leave_some_to_the_ace(page):
    for ship in ("galaxy", "anvil"):
        page.click(f"#red-{ship}")
    page.check("#scenarios [value=fleet]", force=True)
    page.click("#posts summary")
    page.locator("#own-ships input").first.uncheck(force=True)
    with page.expect_request("**/battles?*") as sent:
        engage_as_set_up(page)
    asked = sent.value.post_data_json
    assert (asked["red"], asked["ships"]) == (["galaxy", "anvil"], ["red_1"])
    expect(page.locator("#prompt em")).to_contain_text("Anvil")


def test_the_set_up_finds_a_fair_fight(page):
    page.click("#find-fair")
    expect(page.locator("#fleet-blue")).to_contain_text("Choose your own ships first")
    page.click("#red-galaxy")
    page.select_option("#tactics", "scripted")
    page.click("#find-fair")
    expect(page.locator("#fleet-blue .berth").first).to_be_visible(timeout=600_000)
    expect(page.locator("#fleet-blue [role=status]")).to_contain_text("scores")
