"""Turning the rules' event entries into sentences that a game master could read aloud."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from starfray.core.events import DIE, END, EVERYONE, ROLL, ROUND, Aboard, Die
from starfray.core.names import NOBODY, SIDES, Names
from starfray.core.sides import all_slots, ship_id, slot_called
from starfray.definition import Ruleset
from starfray.guide import Guide, ship_names

Entry = tuple[int, int, int, int, Sequence[int]]  # kind, audience, ship, other, values


@dataclass(frozen=True)
class Event:
    """Something that happened. `kind` is `roll`, `round`, `end` or one of the ruleset's events."""

    kind: str
    text: str
    ship: str | None = None
    other: str | None = None
    values: dict[str, Any] = field(default_factory=dict)
    dice: tuple[Die, ...] = ()
    secret_to: str | None = None  # the only side that may know of it

    def __str__(self) -> str:
        return self.text


def rewording(guide: Guide, battle: Any, viewer: int) -> Callable[[str], str]:
    """What puts a game master's sentence into the names that `viewer` knows."""
    known = dict(zip(ship_names(battle), guide.ship_names(battle, viewer), strict=True))
    if all(name == alias for name, alias in known.items()):
        return str
    names = re.compile("|".join(map(re.escape, sorted(known, key=len, reverse=True))))
    return lambda text: names.sub(lambda name: known[name[0]], text)


def order_words(ruleset: Ruleset, battle: Any, action: int) -> str:
    """A legal action, with its target named as the deciding side knows it."""
    row, ship = ruleset.actions[action], battle.task.ship
    words = (ruleset.describe and ruleset.describe(battle, action)) or row.meaning
    if row.target is None:
        return words
    names = ruleset.guide.ship_names(battle, battle.ships[ship].side)
    return words.replace(row.target, names[slot_called(battle, ship, row.target)])


def known_events(
    ruleset: Ruleset, battle: Any, entries: Iterable[Entry], viewer: int
) -> list[Event]:
    """Those that the viewer may know of, in the names that it knows."""
    events = Narrator(ruleset, battle).events(entries)
    if viewer == NOBODY:
        return events
    worded, allowed = rewording(ruleset.guide, battle, viewer), (None, SIDES[viewer])
    return [replace(e, text=worded(e.text)) for e in events if e.secret_to in allowed]


def grouped(entries: Iterable[Entry]) -> list[tuple[Entry, list[Die]]]:
    """Each entry but the dice, with the dice that belong to it."""
    groups: list[tuple[Entry, list[Die]]] = []
    open_dice: list[Die] = []
    for entry in entries:
        if entry[0] == DIE:
            open_dice.append(Die(*map(int, entry[4])))
        else:
            groups.append((entry, []))
            if entry[0] == ROLL:
                open_dice = groups[-1][1]
    return groups


class Narrator:
    def __init__(self, ruleset: Ruleset, battle: Any) -> None:
        self.ruleset, self.battle = ruleset, battle
        # NOBODY is -1, so it finds the last of each.
        self.names = [*ship_names(battle), "The table"]
        self.ids = [*(ship_id(battle, slot) for slot in all_slots(battle)), None]

    def events(self, entries: Iterable[Entry]) -> list[Event]:
        return [self._event(entry, dice) for entry, dice in grouped(entries)]

    def purpose(self, entry: Entry) -> str:
        """A roll without its dice: `Red Galaxy rolls Firepower`."""
        return f"{self.names[entry[2]]} rolls {self.ruleset.rolls.at(entry[4][0]).text}"

    def _event(self, entry: Entry, dice: list[Die]) -> Event:
        kind, audience, ship, other, numbers = entry
        a, b, _ = map(int, numbers)
        if kind == ROUND:
            return Event("round", f"Round {a}", values={"round": a})
        if kind == END:
            return self._end(a, self.ruleset.endings.at(b))
        values: dict[str, Any]
        if kind == ROLL:
            key, values = "roll", {"purpose": self.ruleset.rolls.at(a).key, "modifier": b}
            text = f"{self.purpose(entry)}: {self.ruleset.show_dice(a, dice, b)}."
        else:
            event = self.ruleset.events.at(kind)
            key, values, words = event.key, {}, {}
            for name, number in zip(event.fields, map(int, numbers), strict=False):
                thing = event.words.get(name, int)
                found = thing.value(number) if isinstance(thing, Aboard) else thing(number)
                values[name] = found.key if isinstance(found, Names) else found
                words[name] = found.text if isinstance(found, Names) else found
                if isinstance(thing, Aboard):
                    owner = self.battle.ships[ship if thing.whose == "ship" else other]
                    words[name] = thing.say(owner.design, number)
            text = event.text.format(ship=self.names[ship], other=self.names[other], **words)
        secret_to = None if audience == EVERYONE else SIDES[audience]
        return Event(key, text, self.ids[ship], self.ids[other], values, tuple(dice), secret_to)

    @staticmethod
    def _end(winner: int, ending: Names) -> Event:
        side = None if winner == NOBODY else SIDES[winner]
        result = f"{side.capitalize()} wins" if side else "The battle is a draw"
        return Event(
            "end", f"{result}: {ending.text}.", values={"winner": side, "ending": ending.key}
        )


def transcript(events: Iterable[Any]) -> str:
    """Events as lines of text, with each round under its heading."""
    indents = {"round": "\n", "end": "\n", "roll": "    "}
    return "\n".join(indents.get(event.kind, "  ") + event.text for event in events)
