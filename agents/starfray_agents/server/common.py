"""What the routes share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import Depends, Query, Request

from starfray.battle import Battle
from starfray.definition import Ruleset
from starfray.files.reading import check_format
from starfray.render.canvas import Point
from starfray.runtime.codec import as_table
from starfray.runtime.positions import FORMAT, ruleset_of
from starfray.runtime.setups import Setup
from starfray_agents.captains.loading import load_captain
from starfray_agents.captains.protocol import Captain
from starfray_agents.server.directory import CaptainDirectory
from starfray_agents.server.limits import MAX_ROUND_LIMIT
from starfray_agents.server.refusals import Refusal, blaming
from starfray_agents.server.store import BattleStore

Pixels = Annotated[
    int | None, Query(ge=200, le=4000, description="Give both, and frames have a picture.")
]


# These are coroutines so that FastAPI does not send each to a thread.
async def _directory(request: Request) -> CaptainDirectory:
    return request.app.state.directory


async def _store(request: Request) -> BattleStore:
    return request.app.state.store


async def _picture(width: Pixels = None, height: Pixels = None) -> Point | None:
    if (width is None) != (height is None):
        raise Refusal(422, "height" if width else "width", "A picture needs a width and a height.")
    return (width, height) if width and height else None


Captains = Annotated[CaptainDirectory, Depends(_directory)]
Battles = Annotated[BattleStore, Depends(_store)]
Picture = Annotated[Point | None, Depends(_picture)]


def ruleset_at(position: dict[str, Any]) -> Ruleset:
    with blaming("position"):
        head = as_table(position, "position")
    with blaming("position.format"):
        check_format(head, "position", FORMAT)
    with blaming("position.environment"):
        return ruleset_of(head, "position", FORMAT)


def battle_at(position: dict[str, Any], dice: list[int] | None, seed: int | None) -> Battle:
    ruleset_at(position)
    with blaming("position"):
        battle = Battle.from_dict(position, dice, seed)
    if battle.done:
        raise Refusal(422, "position", "The battle is over, so there is no order to give.")
    _check_round_limit(battle.state.round_limit, "position.round_limit")
    return battle


def captain_asked(directory: CaptainDirectory, ruleset: Ruleset, asked: Any, seed: Any) -> Captain:
    """By a request's `captain` and `forbid`."""
    with blaming("captain"):
        captain = directory.captain(ruleset, asked.captain, seed)
    with blaming("forbid"):
        return load_captain(ruleset.name, captain, forbid=asked.forbid)


def check_setup(ruleset: Ruleset, asked: Any, more_ships: Mapping[str, Any] = {}) -> None:
    """A request's `scenario`, ships and `rules` are tried alone, so that a refusal can name one."""
    with blaming("scenario"):
        ruleset.scenario(asked.scenario)
    for key, ships in {"red": asked.red, "blue": asked.blue, **more_ships}.items():
        for number, ship in enumerate(ships or ()):
            with blaming(f"{key}.{number}"):
                if ship != "any" or key in more_ships:
                    ruleset.ship(ship).craft(ruleset.units_a_side)
    with blaming("rules"):
        ruleset.house_rules.parse(asked.rules, "rules")
    with blaming("body"):
        rules = Setup(ruleset, asked.scenario, asked.red, asked.blue, asked.rules).rules
    _check_round_limit(rules.round_limit, "rules.round_limit")


def _check_round_limit(limit: int, field: str) -> None:
    if limit > MAX_ROUND_LIMIT:
        raise Refusal(422, field, f"On this server, the round limit is at most {MAX_ROUND_LIMIT}.")
