"""What the routes share."""

from __future__ import annotations

from typing import Annotated

from fastapi import Depends, Query, Request

from starfray.battle import Battle
from starfray.render.canvas import Point
from starfray_agents.server.directory import CaptainDirectory
from starfray_agents.server.limits import MAX_ROUND_LIMIT
from starfray_agents.server.refusals import Refusal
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


def check_round_limit(battle: Battle, field: str) -> None:
    if battle.state.round_limit > MAX_ROUND_LIMIT:
        raise Refusal(422, field, f"On this server, the round limit is at most {MAX_ROUND_LIMIT}.")
