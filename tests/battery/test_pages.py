"""Each ruleset's docs page is current, and its coverage table names real tests."""

import re
from pathlib import Path

from scripts.make_docs import DOCS, pages, pages_of_figures, tables

TESTS = Path(__file__).parents[1]


def whole_text(name):
    return "".join(page.read_text("utf-8") for page in DOCS.glob(f"rulesets/{name}*.md"))


def test_generated_tables_are_current(name):
    """After a change, run `make docs`."""
    for page, text in pages(name).items():
        assert page.read_text("utf-8") == text, page.name


def test_the_page_has_its_picture_and_every_table(name, ruleset):
    text = whole_text(name)
    assert f"../images/{name}.png" in text
    assert (DOCS / "images" / f"{name}.png").exists()
    assert set(re.findall(r"<!-- generated: (\w+) -->", text)) == set(tables(ruleset))


def test_the_coverage_table_names_tests_that_exist(name):
    named = set(re.findall(r"`(test_\w+)`", whole_text(name)))
    source = "".join(file.read_text("utf-8") for file in (TESTS / name).glob("*.py"))
    assert len(named) > 20
    assert named - set(re.findall(r"def (test_\w+)", source)) == set()


def test_the_tables_of_figures_match_the_results():
    for page, text in pages_of_figures().items():
        assert page.read_text("utf-8") == text, page.name


def test_the_players_page_is_short(name):
    assert len((DOCS / "rulesets" / f"{name}.md").read_text("utf-8").split()) < 2000


def test_the_pages_stat_block_is_a_ship(name, ruleset):
    page = (DOCS / "rulesets" / f"{name}-ships.md").read_text("utf-8")
    assert ruleset.ship(re.findall(r"```text\n(.*?)```", page, re.DOTALL)[0]).armed
