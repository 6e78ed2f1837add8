"""A captain's whole turn in one call, for a frontend that keeps its own state and dice."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from starfray.battle import Battle, side_number
from starfray.errors import DiceNeeded
from starfray.files.reading import FilePath
from starfray.runtime.codec import as_table
from starfray.runtime.dictation import read_faces
from starfray.runtime.narration import Event, transcript
from starfray.runtime.positions import FORMAT, ruleset_of
from starfray_agents.captains.advice import captain_for, settled, table_of
from starfray_agents.captains.protocol import Captain

MOST_ORDERS = 10_000


@dataclass
class Turn:
    """What a captain did, and where that leaves the battle."""

    position: dict[str, Any]
    orders: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # each order, with its ship
    events: list[Event] = field(default_factory=list)  # as a game master sees them
    battle: Battle | None = None  # at `position`, unless the dice ran out before its first decision
    dice_needed: DiceNeeded | None = None
    spare_dice: list[int] = field(default_factory=list)  # the faces that `position` has not used

    @property
    def side(self) -> str | None:
        """Who decides next. None at the end."""
        return self.battle.side if self.battle else None

    @property
    def narration(self) -> str:
        return transcript(self.events)

    def note(self, events: list[Event]) -> None:
        self.events += events
        del self.spare_dice[: sum(len(event.dice) for event in events)]


def act(
    position: Mapping[str, Any] | FilePath,
    captain: Any = None,
    *,
    side: str | None = None,
    dice: Iterable[int] | None = None,
    seed: int | None = None,
    forbid: str | Iterable[str] = (),
) -> Turn:
    """Let a captain fly `side`, by default the one to decide, until the other must.

    If dictated `dice` run out, it stops before the order that needs more. Call it again on the
    position that it gives, with its `spare_dice` and then the new faces, and it goes on from there.
    """
    table = as_table(table_of(position), "position")
    flying = captain_for(ruleset_of(table, "position", FORMAT), captain, forbid)
    faces = None if dice is None else read_faces(dice)
    try:
        battle = Battle.from_dict(table, faces, seed)
    except DiceNeeded as need:
        return Turn(table, dice_needed=need, spare_dice=faces or [])
    return play_turn(battle, flying, side, faces, seed)


def play_turn(
    battle: Battle,
    captain: Captain,
    side: str | None,
    faces: list[int] | None,
    seed: int | None,
    most_orders: int = MOST_ORDERS,
) -> Turn:
    """`battle` has just been opened with these faces."""
    turn = Turn({}, battle=battle, spare_dice=list(faces or ()))
    turn.note(battle.events())
    if side is not None:
        side_number(side)
    side = side or battle.side
    while not battle.done and battle.side == side and len(turn.orders) < most_orders:
        action = settled(captain, battle, seed or 0).act(battle)
        words = f"{battle.ships[str(battle.ship)]}: {battle.describe(action)}"
        try:
            battle.apply(action, None if faces is None else turn.spare_dice)
        except DiceNeeded as need:
            turn.dice_needed = need
            break
        turn.orders.append(battle.ruleset.actions[action].name)
        turn.words.append(words)
        turn.note(battle.events(latest=True))
    turn.position = battle.to_dict()
    return turn
