"""The page that comes in a kit, in headless Chromium, from a plain file server."""

import re

from fastapi import FastAPI
from playwright.sync_api import expect
from starlette.staticfiles import StaticFiles

from starfray_agents.server.app import running

PLAY = """() => new Promise((finish) => {
  const pressing = setInterval(() => {
    document.querySelector("#orders button:not(.red)")?.click();
    if (/wins|draw/.test(document.querySelector("#status").textContent)) {
      finish(clearInterval(pressing));
    }
  }, 1);
})"""


def test_one_fights_the_ace_with_only_a_file_server(browser, make_kit):
    folder, files, faults = make_kit("trek").folder, FastAPI(), []
    assert len((folder / "index.html").read_text("utf-8").splitlines()) < 200
    files.mount("/", StaticFiles(directory=folder, html=True, follow_symlink=True))
    with running(files) as address, browser.new_page() as page:
        page.on("pageerror", faults.append)
        page.on("request", lambda asked: address in asked.url or faults.append(asked.url))
        page.goto(address)
        page.select_option("[name=red]", "galaxy")
        page.select_option("[name=captain]", "ace")
        page.get_by_role("button", name="Fight").click()
        expect(page.locator("article.red h3")).to_have_text("Red Galaxy", timeout=120_000)
        page.evaluate(PLAY)
        expect(page.locator("#log")).to_contain_text(re.compile("Round 1.*(wins|draw)", re.DOTALL))
    assert faults == []
