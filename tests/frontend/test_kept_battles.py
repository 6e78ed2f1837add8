"""Battles outlive the server that began them."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

import httpx

from starfray import Replay
from starfray_agents.server.app import make_app, running
from tests.frontend.test_server import first_order, new_battle, refusal
from tests.frontend.tools import ROOT

STORED = ROOT / "tests" / "samples" / "format-1" / "battles.sqlite"


def client_of(address):
    return httpx.Client(base_url=f"{address}/v1", timeout=None, trust_env=False)


@contextmanager
def served(folder):
    with running(make_app(data=folder)) as address, client_of(address) as client:
        yield client


def state_of(client, view):
    return [client.get(f"battles/{view['id']}{part}").json() for part in ("", "/events", "/advice")]


def test_a_battle_goes_on_after_a_restart_with_the_same_dice(name, tmp_path):
    asked = {"ruleset": name, "scenario": "fleet", "captain": "scripted", "ships": ["red_0"]}
    with served(tmp_path) as client:
        left, twin = (first_order(client, new_battle(client, **asked)) for _ in range(2))
        before, twin = state_of(client, left), first_order(client, twin)
    with served(tmp_path) as client:
        assert state_of(client, left) == before
        # After the player's own frame come the captains' whims, which are drawn anew.
        assert first_order(client, left)["frames"][0] == twin["frames"][0]


def test_a_battle_outlives_a_killed_server(tmp_path):
    line = [
        sys.executable,
        "-u",
        "-m",
        "starfray_agents",
        "serve",
        "--port",
        "0",
        "--data",
        tmp_path,
    ]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(word for word in server.stdout.readline().split() if "://" in word)
            with client_of(address.rstrip(",")) as client:
                view = first_order(client, new_battle(client))
                before = state_of(client, view)
        finally:
            server.kill()
    with served(tmp_path) as client:
        assert state_of(client, view) == before


def test_battles_are_listed_until_they_are_deleted(tmp_path):
    with served(tmp_path) as client:
        first, second = (new_battle(client)["id"] for _ in range(2))
        client.post(f"battles/{first}/stop")
        listed = client.get("battles").json()
        assert [(each["id"], bool(each["result"])) for each in listed] == [(first, 1), (second, 0)]
        client.delete(f"battles/{first}")
    with served(tmp_path) as client:
        assert [each["id"] for each in client.get("battles").json()] == [second]
        assert refusal(client.get(f"battles/{first}")) == (404, "battle")


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    content = b"These are notes, and no database." * 9
    (file := tmp_path / "battles.sqlite").write_bytes(content)
    with served(tmp_path) as client:
        assert str(file) in client.post("battles", json={"ruleset": "trek"}).json()["error"]
    assert file.read_bytes() == content


def test_battles_of_format_1_still_open(tmp_path):
    shutil.copy(STORED, tmp_path)
    with served(tmp_path) as client:
        finished, begun = sorted(client.get("battles").json(), key=lambda each: not each["result"])
        assert Replay.read(client.get(f"battles/{finished['id']}/replay").json(), "it").moves
        view = client.get(f"battles/{begun['id']}").json()
        assert first_order(client, view)["step"] == view["step"] + 1
