"""Advice on a position that a game master has described. It needs no torch."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from starfray.battle import Battle
from starfray.files.reading import FilePath, read_table
from starfray.runtime.codec import as_table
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
) -> PositionAdvice:
    """The legal orders in a position or a position file, ranked by a captain: `ace` if left out.

    `dice` dictates any rolls on the way to the decision. The seed settles all else that is left
    to chance, so the same question gets the same answer.
    """
    table = position if isinstance(position, Mapping) else read_table(position)
    battle = battle_at(table, dice, seed)
    ruleset = battle.ruleset
    return advice_on(battle, load_captain(ruleset.name, captain or best_captain(ruleset), seed))


def battle_at(position: Mapping[str, Any], dice: Iterable[int] | None, seed: int | None) -> Battle:
    """The seed gives the random stream, unless the position has its own."""
    stream = f"{seed_for(seed):016x}"
    return Battle.from_dict({"dice": stream, **as_table(position, "position")}, dice)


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
