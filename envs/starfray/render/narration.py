"""Turning the rules' event entries into sentences that a game master could read aloud."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from starfray.core.events import DIE, END, EVERYONE, ROLL, ROUND, Aboard
from starfray.core.names import NOBODY, SIDES, Names, Side
from starfray.core.sides import all_slots, number_in_side, ship_id
from starfray.guide import guide_for

if TYPE_CHECKING:
    from starfray.definition import Ruleset

Entry = tuple[int, int, int, int, Sequence[int]]  # kind, audience, ship, other, values


class Die(NamedTuple):
    sides: int
    face: int
    kind: int = 0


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


def add_up(purpose: int, dice: Sequence[Die], modifier: int) -> str:
    """Dice that are summed: `4 + 2 + 6 = 12`."""
    faces = " + ".join(str(die.face) for die in dice)
    if modifier:
        faces += f" ({modifier:+})"
    total = sum(die.face for die in dice) + modifier
    return f"{faces} = {total}" if len(dice) > 1 or modifier else faces


def ship_names(battle: Any, viewer: int = NOBODY) -> list[str]:
    """What `viewer` calls each ship: its side and name, and a number if it has a twin."""
    guide = guide_for(type(battle))
    sides = {Side.RED: "Red ", Side.BLUE: "Blue ", Side.NEUTRAL: ""}

    def called(slot: int) -> str:
        if guide.knows_name(battle, slot, viewer):
            return str(battle.ships[slot].design.name.decode())
        return f"contact {number_in_side(battle, slot) + 1}"

    names = [sides[battle.ships[slot].side] + called(slot) for slot in all_slots(battle)]
    counts = Counter(names)
    return [
        f"{name} {names[: slot + 1].count(name)}" if counts[name] > 1 else name
        for slot, name in enumerate(names)
    ]


def rewording(battle: Any, viewer: int) -> Callable[[str], str]:
    """What puts a game master's sentence into the names that `viewer` knows."""
    known = dict(zip(ship_names(battle), ship_names(battle, viewer), strict=True))
    if all(name == alias for name, alias in known.items()):
        return str
    names = re.compile("|".join(map(re.escape, sorted(known, key=len, reverse=True))))
    return lambda text: names.sub(lambda name: known[name[0]], text)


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
            given = dict(zip(event.fields, map(int, numbers), strict=False))
            found = {name: event.words.get(name, int)(number) for name, number in given.items()}
            words = {k: v.text if isinstance(v, Names) else v for k, v in found.items()}
            for name, thing in event.words.items():
                if isinstance(thing, Aboard):
                    owner = self.battle.ships[ship if thing.whose == "ship" else other]
                    words[name] = thing.say(owner.design, given[name])
            key = event.key
            values = {k: v.key if isinstance(v, Names) else v for k, v in found.items()}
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
