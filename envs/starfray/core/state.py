"""The fields that every ruleset's battle, ship and design begin with."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from starfray.core.names import Combatant, Names, Side
from starfray.core.records import (
    MAX_SLOTS,
    Record,
    flag,
    many,
    named,
    number,
    part,
    real,
    slot,
    stream,
    text,
    unsaved,
)

MAX_SHIPS = 4  # a side, at the start
MAX_ACTIONS = 256
MAX_ROUNDS = 1000
NAME_BYTES = 64
AGENDA_DEPTH = 96
WORD_BITS = 64
WORDS = MAX_ACTIONS // WORD_BITS


class Design(Record):
    """A ship's figures, which no battle changes."""

    name: bytes = text(NAME_BYTES)


class Unit(Record):
    """A ship in a battle. A ruleset's subclass adds its state, and `design` as the last field."""

    side: int = unsaved(named(Side))
    in_play: bool = flag()
    left: bool = flag()  # it went out of play by leaving the fight
    carrier: int = slot()  # of a carried craft
    entry: int = unsaved(number(0, 1 << 20))  # which of the line-up's entries was drawn


class Task(Record):
    """One thing on the agenda: a step that the rules take or a decision that a player makes."""

    step: int = named("steps", optional=True)
    decision: int = named("decisions", optional=True)
    station: int = named("stations")
    ship: int = slot()
    other: int = slot()
    amount: int = number(-30_000, 30_000)
    detail: int = number(-30_000, 30_000)


class Purpose(Names):
    DESTROY = "destroy {ship}"
    DISABLE = "disable {ship}"
    PROTECT = "protect {ship}"
    SURVIVE = "survive"
    ESCAPE = "get {ship} away"


class Standing(Names):
    FIGHTING = "in the fight"
    DISABLED = "in the fight, but disabled"
    LOST = "out of the fight"


class Objective(Record):
    """See core/objectives.py."""

    kind: int = named(Purpose, optional=True)
    ship: int = slot()
    berth: int = unsaved(number(0, MAX_SHIPS - 1))  # stands for the ship until the deal
    rounds: int = number(0, MAX_ROUNDS)  # to hold out for or to do it in. With 0, the round limit
    from_round: int = number(1, MAX_ROUNDS, default=1)  # in which a ship may get away


class ActionSet(Record):
    words: list[int] = many(number(-(1 << 63), (1 << 63) - 1), WORDS)


class BattleState(Record):
    """A whole battle. A ruleset's subclass adds `rules`, its own state and, last, `ships`.

    Ships fill the first slots of `ships`: red's, then blue's, then any neutral.
    """

    dice: int = stream()
    table: int = unsaved(number(0, (1 << 63) - 1))  # address of a Table, while one is in use
    lots: int = stream()  # if not 0, what `draw` follows while the battle is played at a table
    round: int = number(0, MAX_ROUNDS)
    round_limit: int = number(1, MAX_ROUNDS, default=30)
    ending: int = named("endings", optional=True)
    last_loss: int = named("endings", optional=True)  # how the latest ship to go was lost
    culprit: int = named(Side, optional=True)  # whose blast or ram is being worked out
    withheld: bool = unsaved(flag())  # some legal actions are off offer at this decision
    red_reward: float = real(-1, 1)
    objectives: list[Objective] = many(part(Objective), Combatant)
    first_slot: list[int] = unsaved(many(number(0, MAX_SLOTS), len(Side) + 1))
    task: Task = part(Task)  # the step being taken, or the decision being waited for
    agenda_size: int = unsaved(number(0, AGENDA_DEPTH))
    legal: ActionSet = unsaved(part(ActionSet))
    giving_up: ActionSet = unsaved(part(ActionSet))
    agenda: list[Task] = unsaved(many(part(Task), AGENDA_DEPTH))  # a stack: the last is next
    scenario: bytes = text(NAME_BYTES)

    if TYPE_CHECKING:
        rules: Any
        ships: Any
