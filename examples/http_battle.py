"""Fight a cadet over HTTP, by the ace's advice: http_battle.py [ADDRESS] [RULESET].

Start `starfray serve` first. This file needs only the standard library.
"""

import json
import sys
from typing import Any
from urllib.request import Request, urlopen


def call(url: str, body: dict[str, Any] | None = None) -> Any:
    content = None if body is None else json.dumps(body).encode()
    with urlopen(Request(url, content, {"Content-Type": "application/json"})) as reply:
        return json.load(reply)


def fight(address: str = "http://127.0.0.1:8000", ruleset: str = "trek") -> None:
    view = call(f"{address}/v1/battles", {"ruleset": ruleset, "captain": "cadet"})
    battle = f"{address}/v1/battles/{view['id']}"
    while not view["result"]:
        advice = call(f"{battle}/advice")["advice"]  # None while the captain is to move
        order = advice and advice["orders"][0]["name"]
        view = call(f"{battle}/orders", {"order": order, "step": view["step"]})
    for event in call(f"{battle}/events")["events"]:
        print(event["text"])


if __name__ == "__main__":
    fight(*sys.argv[1:3])
