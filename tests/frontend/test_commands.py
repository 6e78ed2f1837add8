"""`advise`, `play`, `replay --gif`, `vectors` and `serve`, as a user runs them."""

import io
import json
import logging
import socket
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image, ImageSequence

from starfray import Battle, Replay
from starfray_agents import advise, load_captain
from starfray_agents.play import terminal
from tests.agents.conftest import starfray  # noqa: F401 (a fixture)
from tests.frontend.tools import POSITIONS, ROOT


@pytest.fixture
def command(starfray, monkeypatch):  # noqa: F811
    def run(line, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return starfray(line, status)

    return run


def test_advise_prints_the_orders_in_words(command):
    file = POSITIONS / "trek.toml"
    printed, advice = command(f"advise {file}"), advise(file)
    assert "Blue Bird of Prey must choose an action" in printed
    assert all(order.words in printed for order in advice.orders)
    assert f"win {advice.win:.0%}" in printed


def test_a_whole_battle_in_the_terminal(command, name):
    line = f"play {name} --side Blue --captain cadet --seed 1 --rule round_limit=2 --record b.json"
    printed = command(line, "nonsense\n?\ns\n" + "1\n" * 500)
    replay = Replay.load("b.json")
    assert replay.events()[-1].kind == "end"
    assert printed.rstrip().endswith(replay.events()[-1].text)
    assert "Your chance of winning" in printed
    assert printed.count("Type an order's number") == 2


def test_play_stops_at_the_end_of_input_and_names_stay_text(command, tmp_path):
    ship = (ROOT / "configs/ships/trek_cutter.toml").read_text("utf-8")
    named = "".join(line for line in ship.splitlines(True) if not line.startswith("name"))
    (tmp_path / "ship.toml").write_text(f'name = "[/b]Ark[red]"\n{named}', "utf-8")
    printed = command("play trek --red ship.toml --seed 0 --record b.json")
    assert "Red [/b]Ark[red]" in printed
    assert printed.endswith("The battle is broken off.\n")
    assert Replay.load("b.json").ships["red_0"] == "Red [/b]Ark[red]"


def test_a_replay_as_a_gif(command, name):
    battle = Battle(name, seed=0)
    replay = Replay.of(battle)
    while sum(bool(move.events) for move in replay.moves) < 2:
        replay.apply(battle, battle.scripted_action())
    replay.save("b.json")
    assert command("replay b.json --gif b.gif --json") == {"gif": "b.gif", "frames": 3}
    with Image.open("b.gif") as gif:
        assert gif.size == (960, 640)
        assert len({each.convert("RGB").tobytes() for each in ImageSequence.Iterator(gif)}) == 3


def test_vectors_follow_from_their_positions(command, name, ruleset):
    command(f"vectors {name} v.json -n 5")
    written = json.loads(Path("v.json").read_text("utf-8"))
    assert (written["format"], written["environment"], len(written["cases"])) == (1, ruleset.id, 5)
    binding = load_captain(name, "ace").file.binding  # vectors are in the file's own layout
    for case in written["cases"]:
        battle = Battle.from_dict(case["position"])
        observation = binding.observations(battle.observation()[None])[0]
        assert case["observation"] == pytest.approx(observation.tolist(), abs=1e-6)
        assert case["mask"] == binding.masks(battle.action_mask()[None])[0].tolist()
        assert ruleset.action(case["order"]) == load_captain(name, "ace", temperature=0).act(battle)


def test_serve_says_when_its_port_is_taken_and_leaves_other_logs_open(command):
    log = logging.FileHandler("mine.log")
    with closing(log), socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in command(f"serve --port {taken.getsockname()[1]}", status=2)
        assert log.stream is not None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("advise missing.toml", "missing.toml"),
        (f"advise {ROOT}/configs/ships/trek_cutter.toml", "environment"),
        ("play trek --side green", "Unknown side"),
        ("play trek --captain admiral", "Unknown captain"),
        ("replay b.json --side red", "--gif"),
        (f"replay {ROOT}/tests/samples/format-1/trek/replay.json --gif b.png", ".gif"),
        ("serve --allow-origin *", "An origin looks like"),
        ("serve --captain missing.onnx", "missing.onnx"),
        ("vectors trek v.json -n 0", "number of cases"),
    ],
)
def test_a_mistake_gets_a_message(command, tmp_path, line, message):
    assert message in command(line, status=2)
    assert list(tmp_path.iterdir()) == []


def test_the_terminals_map_keeps_neighbours_labels_apart():
    ships = [
        {"kind": "ship", "ship": ship, "at": [x, 100], "heading": 0, "label": label}
        for ship, x, label in (("red_0", 300, "Destroyer"), ("blue_0", 315, "Frigate"))
    ]
    drawn = terminal._map(SimpleNamespace(shapes=ships)).plain
    assert [drawn.count(word) for word in ("Destroyer", "Frigate", ">")] == [1, 1, 2]
