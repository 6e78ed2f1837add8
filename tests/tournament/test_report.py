"""A whole roster's report in a real browser, the commands in its cells, and the journal."""

import html
import re
import shlex
import sqlite3
from contextlib import closing

import pytest

import starfray
from starfray import Replay
from starfray_agents import run_tournament
from starfray_agents.tournament.results import Results
from tests.tournament.support import ship_file
from tests.tournament.test_output import command

CUT_OFF = """() => [...document.querySelectorAll("table, td, th")].filter((each) =>
  each.getBoundingClientRect().right > innerWidth ||
  each.scrollWidth > each.clientWidth + 1).length"""


@pytest.fixture(scope="module")
def d20(tmp_path_factory):
    folder = tmp_path_factory.mktemp("d20")
    tactics = ["scripted", "rammer"]
    run_tournament("d20", folder, workers=1, battles=2, tactics=tactics, rules={"round_limit": 3})
    return folder


def test_the_whole_d20_roster_fits_a_screen_and_a_sheet_of_paper(browser, d20):
    with browser.new_page(viewport={"width": 1280, "height": 500}) as page:
        page.goto((d20 / "report.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        assert page.evaluate(CUT_OFF) == 0
        assert re.findall(r"\w+_\w+|scripted:", page.inner_text("body")) == []
        table = page.locator("table").first
        table.locator("tr").last.scroll_into_view_if_needed()
        assert table.bounding_box()["y"] < 0 <= table.locator("thead").bounding_box()["y"]
        table.locator("td[tabindex]").last.click()
        assert table.locator("code:visible").inner_text().startswith("starfray duel d20 ")
        page.emulate_media(media="print")
        for width in (1040, 720):  # an A4 sheet either way up
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate(CUT_OFF) == 0


def test_the_d20_roster_is_grouped_by_type(d20):
    results, roster = Results.load(d20), starfray.ruleset("d20").roster
    assert results.members["superheavy ships"] == ["dreadnought", "star_carrier"]
    assert sorted(ship for ships in results.members.values() for ship in ships) == sorted(roster)
    assert len(results.classes) == 5 * 5 * 2
    assert "classes" not in set(results.matchups.study)


def test_every_ruleset_has_classes(ruleset):
    assert len({ship.ship_class for ship in ruleset.armed_roster.values()}) > 1


def test_a_class_is_flown_by_each_tactic_against_the_captain(trek, hulk):
    tactics = ["scripted", "random"]
    results = trek(ships=["galaxy", "anvil", hulk], tactics=tactics, studies="classes", battles=100)
    assert results.members == {"cruisers": ["galaxy", "anvil"], "subcraft": ["Hulk"]}
    scores = results.classes.set_index(["ship_class", "enemy_class", "captain"]).score
    assert scores["cruisers", "subcraft", "scripted:tactician"] == 1
    assert scores["cruisers", "cruisers", "scripted:tactician"] == 0.5
    assert scores["cruisers", "cruisers", "random"] < 0.1


def test_each_cells_command_records_a_battle_of_that_cell(trek, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    weakling = ship_file(tmp_path, "It's $HOME", "shuttlecraft")
    weakling = weakling.rename(weakling.with_name("-my 'ship'; x.json"))
    trek(
        "out",
        ships=["galaxy", str(weakling), {"base": "oracle", "name": "Seer", "hull": 2}],
        studies=["ships", "classes", "worth", "house_rules"],
        tactics=["scripted"],
        forbid={"spite": ["self_destruct", "ram"]},
        house_rules={"short": {"round_limit": 9, "boarding": "open"}},
        battles=2,
    )
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert str(tmp_path) not in page
    lines = list(
        dict.fromkeys(map(html.unescape, re.findall("<code>(.*?)</code>", page, re.DOTALL)))
    )
    assert len(lines) >= 12
    for line in lines:
        command(capsys, *shlex.split(line)[1:], "--seed", 0)
        replay = Replay.load("battle.json")
        assert replay.start["round_limit"] == (9 if "--rule" in line else 30)
        names = [name.split(" ", 1)[1] for name in replay.ships.values()]
        if "It's $HOME" in names and "Galaxy" in names:
            assert replay.events()[-1].values["winner"] == ("red", "blue")[names.index("Galaxy")]


def test_a_typical_battle_has_the_usual_result_and_a_middling_length(capsys, tmp_path):
    from starfray_agents import duel

    sample = duel("trek", battles=2000, seed=0, red="galaxy", blue="anvil")
    lengths = sorted(map(int, sample.lengths.elements()))
    assert 0.6 < sample.score < 0.98
    for seed in range(8):
        line = f"duel trek --red galaxy --blue anvil --typical --seed {seed} --record"
        command(capsys, *line.split(), file := tmp_path / "battle.json")
        events = Replay.load(file).events()
        assert events[-1].values["winner"] == "red"
        assert lengths[200] <= sum(event.kind == "round" for event in events) <= lengths[-200]


def test_a_folder_may_be_called_file_colon(trek, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trek("file:results?mode=ro", ships=["galaxy", "anvil"], battles=2, studies="ships")
    assert (tmp_path / "file:results?mode=ro" / "journal.sqlite").stat().st_size
    assert len(list(tmp_path.iterdir())) == 1


def test_a_reader_of_the_journal_holds_up_no_tournament(trek, tmp_path):
    terms = {"ships": ["galaxy", "anvil", "oracle"], "studies": "ships"}
    trek(tmp_path, battles=2, **terms)
    with closing(sqlite3.connect(tmp_path / "journal.sqlite")) as reader:
        reading = reader.execute("SELECT * FROM jobs")
        assert reading.fetchone()
        assert set(trek(tmp_path, battles=4, **terms).matchups.battles) == {4}
        reading.close()
        assert reader.execute("SELECT count(*) FROM jobs").fetchone() == (6,)
