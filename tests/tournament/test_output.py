"""The command, the files that it leaves, and the recipes that it reads."""

import csv
import json
import re
import shutil
from html.parser import HTMLParser

import pandas as pd
import pytest

from scripts.make_results import make
from starfray.errors import StarfrayError
from starfray_agents import run_tournament
from starfray_agents.cli import main
from starfray_agents.tournament.journal import open_journal
from starfray_agents.tournament.report.page import report
from starfray_agents.tournament.results import Results
from tests.tournament.support import ROOT, STORED, ship_file

DESIGN = ROOT / "configs" / "tournaments" / "trek_design.toml"
ODD_NAMES = ["<script>alert(1)</script>", '=1+1,"x"', "@A1 $x^$ [b]", "3-4", "大和 & </svg>"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for key, value in attributes if key.endswith(("src", "href"))]

    def handle_data(self, data):
        self.texts.append((self.tags[-1] if self.tags else "", data))


def command(capsys, *words, status=0):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, words)))
    printed = capsys.readouterr()
    assert stopped.value.code == status, printed.err
    return printed


def test_the_command_leaves_a_report_a_table_and_json(capsys, tmp_path):
    line = "tournament", DESIGN, "--out", tmp_path, "-n", 20, "--workers", 1
    printed = command(capsys, *line)
    assert "Wolf pack" in printed.out
    assert "Customs Cutter against bird_of_prey" in printed.out
    assert "100%  1,320 of 1,320 battles" in printed.err

    as_json = json.loads(command(capsys, *line, "--json").out)
    saved = json.loads((tmp_path / "results.json").read_text("utf-8"))
    assert as_json == saved | {key: as_json[key] for key in ("report", "csv")}
    table = pd.read_csv(as_json["csv"])
    assert len(table) == 10 + 15 + 10 + 11 + 20
    assert list(table.score) == [row["score"] for row in saved["matchups"]]

    page = Page(tmp_path / "report.html")
    assert page.tags.count("svg") == 5
    assert all(link.startswith("#") for link in page.links)
    assert {"What a tactic is worth", "House rules"} < {text for tag, text in page.texts}


def test_options_change_the_recipe(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = "--study tactics --tactic random --tactic sniper --rule Round-Limit=2 --seed 7"
    line = f"tournament TREK -n 4 --scenario escape {options} --workers 1 --json"
    result = json.loads(command(capsys, *line.split(), "--ships", "Galaxy, bird of prey").out)
    assert [row["ship"] for row in result["matchups"]] == ["galaxy", "bird_of_prey"]
    assert (result["seed"], result["rules"]["round_limit"], result["scenario"]) == (7, 2, "Escape")
    assert (tmp_path / "runs" / "trek-tournament" / "report.html").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tournament trec", "Did you mean 'trek'"),
        ("tournament missing.toml", "Cannot read missing.toml"),
        ("tournament trek -n 0", "battles"),
        ("tournament trek --ray nowhere", "HOST:PORT"),
        ("tournament trek --ray auto --workers 2", "its own workers"),
        ("train-set trek --seeds 1,x", "whole numbers"),
        ("train-set trek --seeds 1,1", "Two runs are called 'trek-1'"),
    ],
)
def test_a_mistake_exits_with_its_cause(capsys, tmp_path, monkeypatch, line, message):
    monkeypatch.chdir(tmp_path)
    assert message in command(capsys, *line.split(), status=2).err


def test_names_stay_text_in_the_page_the_table_and_the_terminal(capsys, tmp_path, recipe_file):
    ships = [str(ship_file(tmp_path, name, "anvil")) for name in ODD_NAMES]
    recipe = recipe_file(
        ships=ships,
        battles=2,
        tactics=["scripted", "random"],
        forbid={ODD_NAMES[0]: "ram"},
        house_rules={ODD_NAMES[1]: {"round_limit": 2}},
        sweeps={"ship": ships[0], "figure": "hull", "values": [1, 2], "against": ships[2]},
    )
    printed = command(capsys, "tournament", recipe, "--out", tmp_path, "--workers", 1).out
    page = Page(tmp_path / "report.html")
    assert "script" not in page.tags
    for name in ODD_NAMES:
        assert name in printed
        assert {("th", name), ("text", name)} < set(page.texts)  # in a table, and in a plot
    with (tmp_path / "matchups.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    shown = [ODD_NAMES[0], *(f"'{name}" for name in ODD_NAMES[1:4]), ODD_NAMES[4]]
    assert {row["ship"] for row in rows} == set(shown)
    assert {row["variant"] for row in rows} == {"", "hull", *shown[:2]}
    assert {row["value"] for row in rows} == {"", "1", "2"}


def test_a_recipe_as_windows_saves_it_gives_the_same_results(tmp_path):
    clean = 'ruleset = "trek"\nships = ["bird_of_prey", "anvil"]\n[forbid]\nx = ["aim_at"]\n'
    typed = (
        'Ruleset = " Trek"\r\nSHIPS = ["Bird of Prey ", "ANVIL"]\r\n[Forbid]\r\nx = "Aim at"\r\n'
    )
    (tmp_path / "clean.toml").write_text(clean, "utf-8")
    (tmp_path / "typed.TOML").write_bytes(typed.encode("utf-8-sig"))
    one, other = (run_tournament(path, workers=1, battles=10) for path in tmp_path.iterdir())
    assert one.to_dict() == other.to_dict()


def test_a_folder_with_someone_elses_report_is_left_alone(trek, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(StarfrayError, match="Choose another folder"):
        trek(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_stored_tournament_opens_whole_and_can_be_added_to(tmp_path):
    folder = shutil.copytree(STORED / "tournament", tmp_path / "tournament")
    results = Results.load(folder)
    assert results.to_dict() == json.loads((folder / "results.json").read_text("utf-8"))
    assert "one round" in report(results)
    with open_journal(folder) as journal:
        stored = [key for (key,) in journal.database.execute("SELECT key FROM jobs")]
        assert [journal.counts(key).battles for key in stored] == [20] * len(results.matchups)
    assert len(run_tournament(folder / "recipe.json", folder, workers=1, battles=30).matchups) == 8


def test_results_of_a_later_format_or_with_a_table_missing_are_refused(tmp_path):
    saved = json.loads((STORED / "tournament" / "results.json").read_text("utf-8"))
    for change, message in (({"format": 2}, "format 1, not 2"), ({"orders": 3}, "is damaged")):
        (tmp_path / "results.json").write_text(json.dumps(saved | change), "utf-8")
        with pytest.raises(StarfrayError, match=message):
            Results.load(tmp_path)


def test_a_page_of_findings_follows_from_the_battles(tmp_path, hulk):
    folder = tmp_path / "trek"
    make("trek", folder, tmp_path / "scratch", ships=["galaxy", hulk], battles=20, workers=1)
    page = (folder / "README.md").read_text("utf-8")
    assert "take Galaxy: it beats every other" in page
    assert set(re.findall(r"\]\((\w+\.\w+)\)", page)) | {"README.md"} == {
        file.name for file in folder.iterdir()
    }
    assert set(pd.read_csv(folder / "matchups.csv").query("study == 'ships'").captain) == {
        "ace",
        "scripted:tactician",
    }


def test_the_manual_has_every_table_and_column():
    text = (ROOT / "docs" / "tournaments.md").read_text("utf-8")
    for name, table in vars(Results.load(STORED / "tournament")).items():
        columns = getattr(table, "columns", ())
        for word in (name, *(column for column in columns if not column.startswith("ended_"))):
            assert f"`{word}`" in text
