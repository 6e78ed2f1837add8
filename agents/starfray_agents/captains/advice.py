"""Advice on a position that a game master has described. It needs no torch."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

from starfray.battle import Battle
from starfray.definition import Ruleset
from starfray.files.reading import FilePath, read_table
from starfray.runtime.seeds import seed_for
from starfray_agents.captains.loading import best_captain, load_captain
from starfray_agents.captains.protocol import Advice, Captain


@dataclass(frozen=True)
class PositionAdvice(Advice):
    """Advice, with the decision that it answers. The chances are those of the deciding side."""

    environment: str
    captain: str
    side: str
    ship: str
    ship_name: str
    station: str
    decision: str


def advise(
    position: Mapping[str, Any] | FilePath,
    captain: Any = None,
    *,
    dice: Iterable[int] | None = None,
    seed: int = 0,
    forbid: str | Iterable[str] = (),
) -> PositionAdvice:
    """The order that a captain gives in a position or its file, and the legal ones ranked.

    The captain is `ace` if left out. `dice` dictates any rolls on the way to the decision. The seed
    settles all else that is left to chance, so the same question gets the same answer.
    """
    battle = Battle.from_dict(table_of(position), dice, seed)
    flying = captain_for(battle.ruleset, captain, forbid)
    return advice_on(battle, settled(flying, battle, seed))


def table_of(position: Mapping[str, Any] | FilePath) -> Mapping[str, Any]:
    return read_table(position) if isinstance(position, str | PathLike) else position


def captain_for(ruleset: Ruleset, captain: Any, forbid: str | Iterable[str]) -> Captain:
    return load_captain(ruleset.name, captain or best_captain(ruleset), forbid=forbid)


def settled(captain: Captain, battle: Battle, seed: int) -> Captain:
    """Its whims follow from the seed and what it sees. By the seed alone it would have but one."""
    sight = zlib.crc32(battle.engine.mask.tobytes(), zlib.crc32(battle.engine.obs.tobytes()))
    return captain.reseeded(seed_for(seed, sight, battle.round))


def advice_on(battle: Battle, captain: Captain) -> PositionAdvice:
    advice, ship = captain.advise(battle), str(battle.ship)
    return PositionAdvice(
        **vars(advice),
        environment=battle.ruleset.id,
        captain=captain.name,
        side=str(battle.side),
        ship=ship,
        ship_name=battle.ships[ship],
        station=str(battle.station),
        decision=battle.ruleset.decisions.at(battle.state.task.decision).text,
    )
