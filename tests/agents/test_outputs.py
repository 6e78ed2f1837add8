"""No command destroys a user's file, and none trusts a damaged one."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from starfray import StarfrayError
from starfray_agents import outputs, run_tournament
from starfray_agents.tournament.results import NOT_READ_AS_TEXT
from starfray_agents.training.export import export
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.runs import Run
from starfray_agents.training.trainer import train
from tests.tournament.support import ROOT, STORED
from tests.tournament.test_output import command

TINY = {"ruleset": "trek", "steps": 1, "rows": 64, "layers": [4]}
TOURNAMENT = "tournament trek -n 2 --study ships --ships anvil,galaxy --workers 1 --out out"
# Each command, with the files that it writes.
COMMANDS = {
    "duel trek --seed 0 --record out/b.json": ["b.json"],
    f"replay {STORED}/trek/replay.json --gif out/b.gif": ["b.gif"],
    "vectors trek out/v.json -n 1": ["v.json"],
    f"export {STORED}/run out/c.onnx": ["c.onnx", "c.vectors.json"],
    "train tiny.json --out out --overwrite": [
        "run.json",
        "captain.onnx",
        "captain.vectors.json",
        "curve.png",
    ],
    TOURNAMENT: ["report.html", "results.json", "matchups.csv", "journal.sqlite"],
}
FILES = [(line, Path("out", file)) for line, files in COMMANDS.items() for file in files]
FILES += [
    ("play trek --record out/b.json", Path("out/b.json")),
    ("train tiny.json --out out", Path("out/checkpoint-2048.pt")),
    ("exploit trek random --out out", Path("out/curve.png")),
    ("train-set tiny.json --out . --workers 1", Path("tiny-0/curve.png")),
    ("train-set tiny.json --out . --workers 1", Path("tiny-0/captain.onnx")),
]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tiny.json").write_text(json.dumps(TINY))


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refusal(capsys, line):
    """The message of a command that must change nothing."""
    before = contents()
    message = command(capsys, *line.split(), status=2).err
    assert contents() == before
    return message


@pytest.mark.parametrize(("line", "file"), FILES, ids=lambda given: str(given).split()[0])
def test_a_file_of_the_users_is_never_replaced(capsys, line, file):
    file.parent.mkdir()
    file.write_text('{"name": "Mine", "hull": 3}' * 9)
    assert "hoose another" in refusal(capsys, line)


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: line.split()[0])
def test_a_command_replaces_its_own_output_unless_that_is_read_only_or_in_use(capsys, line):
    command(capsys, *line.split())
    command(capsys, *line.split())
    assert not list(Path("out").glob(".*"))
    file = Path("out", COMMANDS[line][0])
    with outputs.claim({file: outputs.SELF_CHECKING}):
        assert "in use" in refusal(capsys, line)
    for place in (file, file.parent):
        mode = place.stat().st_mode
        place.chmod(0o555)
        assert "read-only" in refusal(capsys, line)
        place.chmod(mode)


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: line.split()[0])
def test_a_place_that_cannot_be_written_is_refused(capsys, line):
    Path("out").write_text("mine")
    assert "it is a file" in refusal(capsys, line)


def test_an_input_is_refused_as_an_output_under_any_name(capsys):
    shutil.copy(ROOT / "configs/ships/trek_cutter.toml", "ship.toml")
    Path("link.json").symlink_to("ship.toml")
    shutil.copytree(STORED / "run", "run")
    for line in (
        "duel trek --red ship.toml --record link.json",
        "vectors run/captain.onnx ./run/../run/captain.onnx",
        "exploit trek run/captain.onnx --out run --overwrite",
    ):
        assert "one of this command's inputs" in refusal(capsys, line)


def test_only_a_plain_file_is_replaced(capsys):
    os.mkfifo("pipe.json")
    assert "not a plain file" in refusal(capsys, "duel trek --record pipe.json")
    assert "a folder" in refusal(capsys, "duel trek --record .")


def test_a_command_that_fails_leaves_no_folder(capsys):
    assert "Unknown ship" in refusal(capsys, "duel trek --red nonesuch --record a/b/c.json")


def test_training_deletes_only_what_it_wrote():
    run, recipe = Run("out"), Recipe(**TINY)
    first = train(recipe, "out")
    (log,), (tensors,) = run.logs.iterdir(), run.folder.glob("*.pt")
    kept = [
        shutil.copy(log, run.logs / "events.out.tfevents.1.mine"),
        shutil.copy(tensors, run.folder / f"checkpoint-{first.steps}-best.pt"),
        shutil.copy(tensors, run.folder / "checkpoint-7.pt"),
    ]
    last = train(recipe.changed(steps=4096), "out", overwrite=True)
    own = [run.folder / f"checkpoint-{last.steps}.pt", run.logs / last.logs[0]]
    assert {*run.folder.glob("*.pt"), *run.logs.iterdir()} == {*kept, *own}


def test_a_second_training_in_one_folder_is_refused():
    refused = []

    def intrude(*progress):
        with pytest.raises(StarfrayError, match="in use") as raised:
            train(Recipe(**TINY), "out", resume=True)
        refused.append(raised)

    train(Recipe(**TINY), "out", report=intrude)
    assert refused


def test_a_checkpoint_with_any_block_damaged_is_refused():
    (path,) = shutil.copytree(STORED / "run", Path("run")).glob("*.pt")
    whole = path.read_bytes()
    for start in range(0, len(whole) - 512, 1024):
        damaged = bytes(byte ^ 1 for byte in whole[start : start + 512])
        path.write_bytes(whole[:start] + damaged + whole[start + 512 :])
        with pytest.raises(StarfrayError, match=r"cannot be read.*train again"):
            export("run", "x.onnx")
    assert not Path("x.onnx").exists()


def test_a_damaged_journal_says_how_to_go_on(capsys):
    command(capsys, *TOURNAMENT.split())
    journal, results = Path("out/journal.sqlite"), Path("out/results.json").read_text()
    whole = journal.read_bytes()
    rounds = whole.index(b'"rounds": {"') + len(b'"rounds": {"')
    for damaged in (
        whole[:rounds] + bytes([whole[rounds] ^ 1]) + whole[rounds + 1 :],
        whole.replace(b"CREATE TABLE", b"CREATE \xff\xfeBLE"),
        whole[:4096] + bytes(len(whole) - 4096),
        whole[:5000],
    ):
        journal.write_bytes(damaged)
        assert "move that file away" in refusal(capsys, TOURNAMENT)
    journal.unlink()
    command(capsys, *TOURNAMENT.split())
    assert Path("out/results.json").read_text() == results


def test_another_programs_database_is_no_journal():
    with closing(sqlite3.connect("journal.sqlite")) as database:
        database.execute("CREATE TABLE diary (entry TEXT)")
    before = contents()
    with pytest.raises(StarfrayError, match="some other database"):
        run_tournament("trek", ".", workers=1)
    assert contents() == before


def test_a_terminal_escape_in_a_file_is_spelt_out_in_errors(capsys):
    Path("s.toml").write_text('name="x"\nred=["\\u001b[2J.toml"]')
    Path("n.toml").write_text('name="x"\nred=["a\\u0000.toml"]')
    Path("t.toml").write_text('ruleset="trek"\n[fleets]\n"\\u001b[2J"=["galaxy"]')
    for line in ("duel trek --scenario s.toml", "duel trek --scenario n.toml", "tournament t.toml"):
        message = refusal(capsys, line)
        assert "\\x" in message
        assert message.rstrip("\n").isprintable()


def test_the_table_marks_just_the_names_that_a_spreadsheet_would_change():
    changed = "Mar 1|MARCH-2|SEPT2|1 Jan|2 May 2020|Dec-25|3/4|1E5|TRUE|#N/A|(5)|$5|3 PM|12%| =1"
    kept = "May|Marauder 2|X-1|E4|Galaxy|4 Fighters|Decker 9|Mayfly 2|z_95|scripted:tactician"
    assert all(map(NOT_READ_AS_TEXT.fullmatch, changed.split("|")))
    assert not any(map(NOT_READ_AS_TEXT.fullmatch, kept.split("|")))
