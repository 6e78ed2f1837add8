"""Time POST /v1/advise on loopback: medians in milliseconds, and then many clients at once."""

import http.client
import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

import starfray
from starfray.files.reading import read_table
from starfray_agents.server.app import running

POSITIONS = Path(__file__).parents[1] / "configs" / "positions"
REQUESTS, WARM_UP, CLIENTS = 30, 3, 50


def played(name: str, scenario: str) -> list[dict[str, Any]]:
    """Whole positions, one for each decision in turn, as a frontend that keeps in step sends."""
    positions: list[dict[str, Any]] = []
    while len(positions) < WARM_UP + REQUESTS:
        battle = starfray.Battle(name, scenario=scenario, seed=len(positions))
        while not battle.done and len(positions) < WARM_UP + REQUESTS:
            positions.append(battle.to_dict())
            battle.apply(battle.scripted_action())
    return positions


def visit(address: str, positions: list[dict[str, Any]]) -> tuple[list[Any], list[float]]:
    """One client's replies, and the seconds that each took."""
    replies, seconds = [], []
    with closing(http.client.HTTPConnection(address.removeprefix("http://"))) as connection:
        for body in [json.dumps({"position": position}).encode() for position in positions]:
            began = time.perf_counter()
            connection.request("POST", "/v1/advise", body, {"Content-Type": "application/json"})
            replies.append(json.load(connection.getresponse()))
            seconds.append(time.perf_counter() - began)
            if "orders" not in replies[-1]:
                raise RuntimeError(replies[-1])
    return replies, seconds


def crowd(address: str, positions: list[dict[str, Any]], alone: list[Any]) -> str:
    """Share the positions out, and compare each reply with the one that a lone client got."""
    began = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        shares = list(pool.map(lambda n: visit(address, positions[n::CLIENTS])[0], range(CLIENTS)))
    rate = len(positions) / (time.perf_counter() - began)
    same = sum(shares[n % CLIENTS][n // CLIENTS] == reply for n, reply in enumerate(alone))
    return f"{CLIENTS} clients: {same} of {len(alone)} replies as if alone, {rate:.0f} a second."


if __name__ == "__main__":
    print("| Ruleset | A game master's position | A whole duel position | A whole fleet position |")
    print("| --- | --- | --- | --- |")
    asked, answered = [], []
    with running() as address:
        for name in starfray.rulesets():
            brief = [read_table(POSITIONS / f"{name}.toml")] * (WARM_UP + REQUESTS)
            kinds = brief, played(name, "duel"), played(name, "fleet")
            visits = [visit(address, positions) for positions in kinds]
            medians = (1000 * statistics.median(seconds[WARM_UP:]) for _, seconds in visits)
            print(f"| {name} |", *(f"{median:.1f} |" for median in medians))
            asked += kinds[1]
            answered += visits[1][0]
        print(crowd(address, asked, answered))
