"""Tools for tests of the page."""

from contextlib import contextmanager

TABLETS = ({"width": 768, "height": 1024}, {"width": 1024, "height": 768})
READY = "#battle[aria-busy=false]"
REFITTED = """() => {
  const map = document.querySelector("#battle[aria-busy=false] #map");
  return Math.abs(map?.viewBox.baseVal.width - map?.getBoundingClientRect().width) < 1;
}"""


@contextmanager
def visit(browser, address, **device):
    """It fails the test on a script error, or on any request to another site."""
    context = browser.new_context(viewport=TABLETS[1], reduced_motion="reduce", **device)
    context.set_default_timeout(60_000)
    context.add_init_script("localStorage['starfray-pace'] ??= 'Instant'")
    opened, faults = context.new_page(), []
    opened.on("pageerror", faults.append)
    opened.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    opened.on("request", lambda asked: address in asked.url or faults.append(asked.url))
    opened.on("dialog", lambda dialog: dialog.accept())
    opened.goto(address)
    opened.wait_for_selector("#setup")
    yield opened
    context.close()
    assert faults == []


def engage(page, name="trek", scenario="duel", seed=1, captain="scripted", ship=None):
    """A scripted captain plays the same after the aces are trained again."""
    page.check(f"#games [value={name}]", force=True)
    page.check(f"#scenarios [value={scenario}]", force=True)
    if ship:
        page.click(f"#red-{ship}")
    engage_as_set_up(page, seed, captain)


def engage_as_set_up(page, seed=1, captain="scripted"):
    page.select_option("#tactics", captain)
    page.fill("#seed", str(seed))
    page.keyboard.press("Enter")
    page.wait_for_selector(READY, timeout=600_000)  # the ruleset may have to compile


def log(page):
    return page.locator("#log p").all_text_contents()


def order_requests(page):
    """A list that gains the body of each order that the page sends."""
    sent = []
    page.on("request", lambda asked: "/orders?" in asked.url and sent.append(asked.post_data_json))
    return sent


def take_up(page, client, **asked):
    """Show a battle that is set up through the API."""
    view = client.post("battles", json={"seed": 1, "captain": "scripted"} | asked).json()
    page.goto(f"{page.url.partition('#')[0]}#{view['id']}")
    page.reload()
    page.wait_for_selector(READY)
    return view


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
