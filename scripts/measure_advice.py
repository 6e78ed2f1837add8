"""Time POST /v1/advise from a client on loopback, and print a table of medians in milliseconds."""

import http.client
import json
import statistics
import time
from pathlib import Path
from typing import Any

import starfray
from starfray.files.reading import read_table
from starfray_agents.server.app import running

POSITIONS = Path(__file__).parents[1] / "configs" / "positions"
REQUESTS, WARM_UP = 200, 10


def played(name: str, scenario: str) -> list[dict[str, Any]]:
    """Whole positions, one for each decision in turn, as a frontend that keeps in step sends."""
    positions: list[dict[str, Any]] = []
    while len(positions) < WARM_UP + REQUESTS:
        battle = starfray.Battle(name, scenario=scenario, seed=len(positions))
        while not battle.done and len(positions) < WARM_UP + REQUESTS:
            positions.append(battle.to_dict())
            battle.apply(battle.scripted_action())
    return positions


def median(connection: http.client.HTTPConnection, positions: list[dict[str, Any]]) -> float:
    seconds = []
    for body in [json.dumps({"position": position}).encode() for position in positions]:
        began = time.perf_counter()
        connection.request("POST", "/v1/advise", body, {"Content-Type": "application/json"})
        if "orders" not in (reply := json.load(connection.getresponse())):
            raise RuntimeError(reply)
        seconds.append(time.perf_counter() - began)
    return 1000 * statistics.median(seconds[WARM_UP:])


if __name__ == "__main__":
    print("| Ruleset | A game master's position | A whole duel position | A whole fleet position |")
    print("| --- | --- | --- | --- |")
    with running() as address:
        for name in starfray.rulesets():
            brief = [read_table(POSITIONS / f"{name}.toml")] * (WARM_UP + REQUESTS)
            kinds = brief, played(name, "duel"), played(name, "fleet")
            connection = http.client.HTTPConnection(address.removeprefix("http://"))
            print(f"| {name} |", *(f"{median(connection, each):.1f} |" for each in kinds))
            connection.close()
