"""Replays: a battle written down so that it can be watched without running its rules."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PrivateAttr

from starfray.errors import StarfrayError, within
from starfray.files.reading import FilePath, check_format, read_table, write_whole
from starfray.files.specs import Spec, is_one_line
from starfray.runtime import positions
from starfray.runtime.narration import transcript

if TYPE_CHECKING:
    from starfray.battle import Battle
    from starfray.definition import Ruleset

FORMAT = 1
MAX_REPLAY_BYTES = 64 << 20

Change = tuple[Annotated[list[str], Field(min_length=1)], Any]  # keys into a position; a new value


def _printable(text: str) -> str:
    if not is_one_line(text):
        raise ValueError("Text may not hold control characters")
    return text


Line = Annotated[str, AfterValidator(_printable)]


class Happening(Spec):
    """An event, as `Battle.events` gives it."""

    kind: Line
    text: Line
    ship: Line | None = None
    other: Line | None = None
    values: dict[str, Any] = {}
    dice: list[tuple[int, int, int]] = []
    secret_to: Literal["red", "blue"] | None = None


class Move(Spec):
    ship: Line
    station: Line
    action: Line
    order: Line  # the action in words
    dice: list[int]
    events: list[Happening]
    changes: list[Change]


class Replay(Spec):
    """Start one with `Replay.of(battle)`, and then take each action through `apply`."""

    format: int
    environment: Line
    revision: int = 1
    ships: dict[Line, Line]  # each id's name
    start: dict[str, Any]
    opening: list[Happening]
    moves: list[Move]

    # The latest position and its record's bytes, so that a move writes out only what it changed.
    _latest: tuple[bytes, dict[str, Any]] = PrivateAttr((b"", {}))

    @classmethod
    def of(cls, battle: Battle) -> Self:
        return cls(
            format=FORMAT,
            environment=battle.ruleset.id,
            revision=battle.ruleset.revision,
            ships=battle.ships,
            start=battle.to_dict(),
            opening=_happenings(battle.events()),
            moves=[],
        )

    def apply(self, battle: Battle, action: int | str, dice: Iterable[int] | None = None) -> None:
        """Apply an action to the battle that this replay follows, and write it down."""
        record, before = self._latest
        before = before if record == bytes(battle.state) else battle.to_dict()
        ship, station = battle.ship, battle.station
        order, ships = battle.describe(action), [bytes(each) for each in battle.state.ships]
        battle.apply(action, dice)
        now = zip(before["ships"].items(), ships, battle.state.ships, strict=False)
        unchanged = dict(written for written, was, each in now if was == bytes(each))
        events = battle.events(latest=True)
        after = positions.write(battle.ruleset, battle.state, unchanged)
        self._latest = bytes(battle.state), after
        self.moves.append(
            Move(
                ship=str(ship),
                station=str(station),
                action=battle.ruleset.actions[battle.ruleset.action(action)].name,
                order=order,
                dice=[die.face for event in events for die in event.dice],
                events=_happenings(events),
                changes=list(_changes(before, after, [])),
            )
        )

    def dumps(self) -> bytes:
        return self.model_dump_json(exclude_defaults=True).encode()

    def save(self, path: FilePath) -> None:
        write_whole(path, self.dumps())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        return cls.read(read_table(path, MAX_REPLAY_BYTES, "JSON"), path)

    @classmethod
    def read(cls, table: dict[str, Any], source: object) -> Self:
        if "moves" not in table:
            raise StarfrayError(f"{source} is not a replay: it has no moves.")
        check_format(table, "replay", FORMAT)
        return cls.parse(table, source)

    @property
    def ruleset(self) -> Ruleset:
        return positions.ruleset_of(self.start, "replay", positions.FORMAT)

    def events(self) -> list[Happening]:
        return [*self.opening, *(event for move in self.moves for event in move.events)]

    def narrate(self) -> str:
        return transcript(self.events())

    def stills(self) -> Iterator[tuple[Any, list[Happening]]]:
        """The battle's record at the start and after each move, to draw, with the events that led
        to it. It is one record throughout, so draw each before asking for the next."""
        events = [self.opening, *(move.events for move in self.moves)]
        edits = (_nested(move.changes) for move in self.moves)
        return zip(positions.stills(self.start, edits), events, strict=True)

    def position(self, moves: int) -> dict[str, Any]:
        """The position after so many moves, for `Battle.from_dict`."""
        position = copy.deepcopy(self.start)
        for number, move in enumerate(self.moves[: within("moves", moves, 0, len(self.moves))]):
            for (*keys, last), value in move.changes:
                table: Any = position
                for key in keys:
                    table = table.get(key) if isinstance(table, dict) else None
                if not isinstance(table, dict):
                    raise StarfrayError(
                        f"Move {number} changes {'.'.join(keys)}, which is no table."
                    )
                table[last] = copy.deepcopy(value)
        return position


def _happenings(events: Iterable[Any]) -> list[Happening]:
    return [Happening(**asdict(event)) for event in events]


def _nested(changes: Iterable[Change]) -> dict[str, Any]:
    edit: dict[str, Any] = {}
    for (*keys, last), value in changes:
        table = edit
        for key in keys:
            table = table.setdefault(key, {})
            if not isinstance(table, dict):
                raise StarfrayError(f"A move changes {'.'.join(keys)}, which is no table.")
        table[last] = copy.deepcopy(value)
    return edit


def _changes(before: dict[str, Any], after: dict[str, Any], keys: list[str]) -> Iterator[Change]:
    for key, value in after.items():
        if value == before[key]:
            continue
        if isinstance(value, dict):
            yield from _changes(before[key], value, [*keys, key])
        else:
            yield [*keys, key], value
