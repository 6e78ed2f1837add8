"""The HTTP API, against a real server on loopback."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import httpx
import pytest

from examples.http_battle import fight
from starfray import Battle, Replay, ruleset
from starfray_agents import advise
from starfray_agents.captains.loading import ace_file
from starfray_agents.server import limits
from starfray_agents.server.app import make_app, running
from tests.frontend.tools import ROOT, example_position, sample

TREK = example_position("trek")
FORT = ruleset("trek").ship("galaxy").model_dump(mode="json") | {"defenses": 20, "sensors": 20}
SHIP_FILE = str(ROOT / "configs" / "ships" / "trek_cutter.toml")


def refusal(response):
    return response.status_code, response.json()["field"]


def new_battle(client, **asked):
    """Unless a ruleset is named, a Trek duel that no captain can end before the player's turn."""
    standing = {} if "ruleset" in asked else {"ruleset": "trek", "red": [FORT], "blue": ["galaxy"]}
    response = client.post("battles", json={"seed": 0} | standing | asked)
    assert response.status_code == 201, response.text
    return response.json()


def first_order(client, view):
    order = view["prompt"] and view["prompt"]["orders"][0]["name"]
    response = client.post(
        f"battles/{view['id']}/orders", json={"order": order, "step": view["step"]}
    )
    assert response.status_code == 200, response.text
    return response.json()


def test_advice_is_that_of_python(client, name):
    position = example_position(name)
    assert client.post("advise", json={"position": position}).json() == asdict(advise(position))


def test_a_whole_battle_with_its_events_advice_and_replay(client, name):
    asked = {"side": "blue", "captain": "cadet", "scenario": "fleet", "rules": {"round_limit": 2}}
    view = new_battle(client, ruleset=name, **asked)
    path, told = f"battles/{view['id']}", []
    assert refusal(client.get(f"{path}/replay")) == (409, "battle")
    advised = client.get(f"{path}/advice").json()["advice"]["orders"]
    assert {o["name"] for o in advised} == {o["name"] for o in view["prompt"]["orders"]}
    while True:
        told += [event for frame in view["frames"] for event in frame["events"]]
        if view["result"]:
            break
        view = first_order(client, view)
    assert client.get(f"{path}/events").json() == {"events": told, "next": len(told)}
    assert (
        client.get(f"{path}/events", params={"since": len(told) - 1}).json()["events"] == told[-1:]
    )
    assert refusal(client.post(f"{path}/orders", json={"order": "pass"})) == (409, "order")
    file = client.get(f"{path}/replay").json()
    replay = Replay.read(file, "the reply")
    assert Battle.from_dict(replay.position(len(replay.moves))).winner == view["result"]["winner"]
    frames = client.post("replays", params={"side": "blue"}, json=file).json()["frames"]
    assert [event for frame in frames for event in frame["events"]] == told
    assert client.delete(path).status_code == 204
    assert refusal(client.get(path)) == (404, "battle")


def test_a_frontend_rolls_its_own_dice(client):
    position = client.post("step", json={"position": TREK, "order": "pursue"}).json()["position"]
    move = {"position": position, "order": "pass", "dice": [6] * 4}
    short = client.post("step", json=move)
    assert refusal(short) == (422, "dice")
    assert short.json()["dice_needed"] == {
        "purpose": "The table rolls the difficulty",
        "sides": [6] * 3,
    }
    moved = client.post("step", json=move | {"dice": [6] * 4 + [1] * 3}).json()
    assert moved["events"][-1]["values"] == {"range": "transporter"}
    assert "ram_enemy_0" in [order["name"] for order in moved["prompt"]["orders"]]


def with_red(ship):
    return {"position": TREK | {"ships": {"red_0": ship, "blue_0": "galaxy"}}}


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("advise", {}, "position"),
        ("advise", [], "body"),
        ("advise", {"position": TREK, "captian": "ace"}, "captian"),
        ("advise", {"position": TREK, "seed": -1}, "seed"),
        ("advise", {"position": TREK, "dice": [0]}, "dice.0"),
        ("advise", {"position": TREK, "captain": "search:1001"}, "captain"),
        ("advise", {"position": TREK, "captain": str(ace_file(ruleset("trek")))}, "captain"),
        ("advise", {"position": TREK | {"round_limit": 301}}, "position.round_limit"),
        ("advise", {"position": TREK | {"to_act": "\ud800"}}, "position.to_act"),
        ("advise", {"position": TREK | {"environment": "trek-v9"}}, "position.environment"),
        ("advise", with_red(SHIP_FILE), "position.ships.red_0.ship"),
        ("advise", with_red({"ship": "galaxy", "place": "far"}), "position.ships.red_0.place"),
        ("step", {"position": TREK, "order": "uncloak"}, "order"),
        ("battles", {"ruleset": "chess"}, "ruleset"),
        ("battles", {"ruleset": "trek", "scenario": "picnic"}, "scenario"),
        (
            "battles",
            {"ruleset": "trek", "scenario": "configs/scenarios/trek_blockade.toml"},
            "scenario",
        ),
        ("battles", {"ruleset": "trek", "red": ["galaxy", SHIP_FILE]}, "red.1"),
        ("battles", {"ruleset": "trek", "red": [[SHIP_FILE]]}, "red.0"),
        ("battles", {"ruleset": "trek", "blue": [{"name": "Hulk"}]}, "blue.0"),
        ("battles", {"ruleset": "trek", "blue": ["galaxy"] * 5}, "blue"),
        ("battles", {"ruleset": "trek", "rules": {"speed": "plaid"}}, "rules"),
        ("battles", {"ruleset": "trek", "rules": {"round_limit": 301}}, "rules.round_limit"),
        ("battles", {"ruleset": "trek", "side": "green"}, "side"),
        ("battles?width=10&height=300", {"ruleset": "trek"}, "width"),
        ("replays", TREK, "body"),
    ],
)
def test_bad_input_is_refused_by_field(client, route, body, field):
    response = client.post(
        route, content=json.dumps(body), headers={"Content-Type": "application/json"}
    )
    assert refusal(response) == (422, field)


def test_a_craft_cannot_name_a_file_either(client, tmp_path):
    for name in ("drifters", "d20"):
        ships = ruleset(name).roster.values()
        carrier = next(ship for ship in ships if ship.craft(2)).model_dump(mode="json")
        craft = next(ship for ship in ships if not ship.craft(2))
        (tmp_path / "craft.json").write_text(craft.model_dump_json())
        bay = carrier["bays"][0] if "bays" in carrier else carrier["bay"]
        path = str(tmp_path / "craft.json")
        bay["craft"] = [path] if isinstance(bay["craft"], list) else path
        assert refusal(client.post("battles", json={"ruleset": name, "red": [carrier]})) == (
            422,
            "red.0",
        )


def test_a_refused_order_changes_nothing(client):
    view = new_battle(client)
    path = f"battles/{view['id']}"
    before = client.get(path).json()
    assert refusal(client.post(f"{path}/orders", json={"order": "leave"})) == (422, "order")
    assert refusal(client.post(f"{path}/orders", json={"order": "pass", "step": 7})) == (
        409,
        "step",
    )
    assert client.get(path).json() == before


def test_a_body_must_be_json_within_the_limit(client):
    def send(content, kind="application/json"):
        return refusal(client.post("advise", content=content, headers={"Content-Type": kind}))

    large = b" " * (limits.MAX_BODY_BYTES + 1)
    assert send(large) == send(iter([large])) == (413, "body")
    assert send(b"{") == send(b"[" * 100_000) == send(b"\xff") == (400, "body")
    assert send(json.dumps({"position": TREK}), "text/plain") == (415, "Content-Type")


@pytest.mark.parametrize(
    ("header", "value", "field"),
    [
        ("Origin", "https://elsewhere.example", "Origin"),
        ("Origin", "null", "Origin"),
        ("Sec-Fetch-Site", "cross-site", "Origin"),
        ("Host", "elsewhere.example", "Host"),
    ],
)
def test_another_sites_page_is_refused(client, header, value, field):
    response = client.post("battles", json={"ruleset": "trek"}, headers={header: value})
    assert refusal(response) == (403, field)
    assert "access-control-allow-origin" not in response.headers


def test_the_operator_can_allow_a_site_and_offer_a_captain(tmp_path):
    site, file = (
        "http://localhost:5173",
        shutil.copy(ace_file(ruleset("trek")), tmp_path / "Mine.onnx"),
    )
    with running(make_app(origins=[site], captains=[file])) as address:
        asked = {"json": {"position": TREK, "captain": "mine"}, "trust_env": False, "timeout": None}
        response = httpx.post(f"{address}/v1/advise", headers={"Origin": site}, **asked)
        assert response.json()["captain"] == "mine"
        assert response.headers["access-control-allow-origin"] == site
        other = httpx.post(f"{address}/v1/advise", headers={"Origin": f"{site}0"}, **asked)
        assert refusal(other) == (403, "Origin")


def test_open_battles_are_limited_and_none_is_thrown_away(monkeypatch):
    monkeypatch.setattr(limits, "MAX_OPEN_BATTLES", 2)
    with (
        running() as address,
        httpx.Client(base_url=f"{address}/v1", timeout=None, trust_env=False) as own,
    ):
        first, second = (f"battles/{new_battle(own)['id']}" for _ in range(2))
        assert refusal(own.post("battles", json={"ruleset": "trek"})) == (429, "battles")
        own.post(f"{second}/stop")
        new_battle(own)
        assert [own.get(path).status_code for path in (first, second)] == [200, 200]


def test_fifty_clients_at_once_get_what_each_would_alone(client):
    def visit(number):
        position = TREK | {"round": 1 + number % 30, "range": ["phaser", "torpedo"][number // 30]}
        view = new_battle(client, seed=number, captain="officer")
        replies = [client.post("advise", json={"position": position}).json()]
        for _ in range(3):
            view = view if view["result"] else first_order(client, view)
            replies.append(view | {"id": None})
        client.delete(f"battles/{view['id']}")
        return json.dumps(replies)

    with ThreadPoolExecutor(50) as pool:
        together = list(pool.map(visit, range(50)))
    assert together == [visit(number) for number in range(50)]
    assert len(set(together)) == 50


def test_one_order_sent_many_times_at_once_is_taken_once(client):
    view = new_battle(client)
    order = {"order": view["prompt"]["orders"][0]["name"], "step": 0}
    with ThreadPoolExecutor(10) as pool:
        sent = pool.map(
            lambda _: client.post(f"battles/{view['id']}/orders", json=order), range(10)
        )
    assert sorted(response.status_code for response in sent) == [200] + [409] * 9


def test_the_examples_in_the_api_docs_work(client, address):
    schemas = client.get(f"{address}/openapi.json").json()["components"]["schemas"]
    for route, model in (("advise", "Question"), ("step", "Move"), ("battles", "NewBattle")):
        assert client.post(route, json=schemas[model]["examples"][0]).is_success


def test_the_guides_examples_work(client, address, capsys, monkeypatch):
    body = json.loads(sample("http-api.md", r"-d '(.*?)'"))
    assert client.post("advise", json=body).json()["ship"] == "blue_0"
    body["position"]["to_act"] = "green"
    refused = json.loads(sample("http-api.md", r"```json\n(.*?)```"))
    assert client.post("advise", json=body).json() == refused
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    fight(address)
    assert re.search("wins|draw", capsys.readouterr().out.splitlines()[-1])


def test_each_rulesets_position_has_a_schema_with_its_true_keys(client, address, name):
    schemas = httpx.get(f"{address}/openapi.json", trust_env=False).json()["components"]["schemas"]
    schema = schemas[f"{name.title()}Position"]
    (example,) = schema["examples"]
    assert client.post("advise", json={"position": example}).status_code == 200
    assert set(example_position(name)) <= set(schema["properties"])
    assert set(Battle(name, seed=0).to_dict()) <= set(schema["properties"])
    told = client.post("advise", json={"position": example | {"zzz": 1}}).json()["error"]
    assert [key for key in example_position(name) if key not in told] == []


def test_an_order_is_taken_back_only_at_the_step_that_was_seen(client):
    view = new_battle(client, ruleset="d6", captain="scripted", scenario="fleet")
    while not (after := first_order(client, view))["can_undo"]:
        view = after
    path = f"battles/{view['id']}/undo"
    assert refusal(client.post(path, json={"step": view["step"]})) == (409, "step")
    assert client.post(path, json={"step": after["step"]}).json()["prompt"] == view["prompt"]
