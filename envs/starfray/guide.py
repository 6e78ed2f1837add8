"""What a ruleset adds for the people who play it: sheets, briefings and a game master's shorthand.

None of it is compiled. A ruleset that adds none is playable all the same, only more plainly.
A `viewer` is a side's number, or NOBODY for a game master, who sees everything.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from starfray.core.events import Die
from starfray.core.names import Combatant, Side
from starfray.core.sides import all_slots, flagship, number_in_side
from starfray.core.state import Purpose


@dataclass(frozen=True)
class Gauge:
    """`now` is None if the viewer cannot know it. A gauge that `rises` is worse when it is full."""

    label: str
    now: int | None
    full: int
    rises: bool = False


@dataclass(frozen=True)
class Sheet:
    """A ship as one side knows it. The gauges and notes are what changes in a fight."""

    gauges: list[Gauge] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    figures: dict[str, str] = field(default_factory=dict)
    weapons: list[str] = field(default_factory=list)
    where: dict[str, float] = field(default_factory=dict)  # by a position's keys, if it is known


def objective_notes(battle: Any, slot: int) -> list[str]:
    """For a ship's sheet: each objective that names it, and one to survive on its side's first."""
    notes = []
    for side, objective in zip(Combatant, battle.objectives, strict=True):
        surviving = objective.kind == Purpose.SURVIVE and slot == flagship(battle, side)
        if surviving or objective.ship == slot:
            task = Purpose.at(objective.kind).text.format(ship="it")
            since = f", from round {objective.from_round}" * (objective.from_round > 1)
            notes.append(f"{side.key} must {task}{since}")
    return notes


def holding(*notes: tuple[object, str]) -> list[str]:
    """The words of each note whose condition holds."""
    return [words for holds, words in notes if holds]


def listing(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def percent(chance: float) -> str:
    """Never 0% or 100% for what is only very likely."""
    return f"{chance:.0%}" if chance in (0, 1) else f"{min(max(chance, 0.01), 0.99):.0%}"


def attack_odds(chance: float, mean_damage: float) -> str:
    """`mean_damage` is of a hit."""
    if not chance:
        return "It cannot hit."
    amount = f"about {mean_damage:,.0f}" if mean_damage >= 0.5 else "next to no"
    return f"{percent(chance)} to hit, for {amount} damage."


def ship_names(battle: Any, is_known: Callable[[int], bool] = lambda slot: True) -> list[str]:
    """Each ship's side and name, and a number if it has a twin. One not known is a contact."""
    sides = {Side.RED: "Red ", Side.BLUE: "Blue ", Side.NEUTRAL: ""}

    def called(slot: int) -> str:
        if is_known(slot):
            return str(battle.ships[slot].design.name.decode())
        return f"contact {number_in_side(battle, slot) + 1}"

    names = [sides[battle.ships[slot].side] + called(slot) for slot in all_slots(battle)]
    counts = Counter(names)
    return [
        f"{name} {names[: slot + 1].count(name)}" if counts[name] > 1 else name
        for slot, name in enumerate(names)
    ]


@dataclass(frozen=True, kw_only=True)
class Guide:
    """A battle in a player's terms. Each function takes the battle first."""

    sheet: Callable[[Any, int, int], Sheet] = lambda battle, slot, viewer: Sheet()
    knows_name: Callable[[Any, int, int], bool] = lambda battle, slot, viewer: True
    # The heading to list a legal action under, if not that of the deciding station.
    station: Callable[[Any, int], str | None] = lambda battle, action: None
    # What the deciding player needs to know that no sheet shows.
    briefing: Callable[[Any], str] = lambda battle: ""
    # What a legal action costs, where that depends on the moment. `help.toml` has the rest.
    cost: Callable[[Any, int], str] = lambda battle, action: ""
    # The odds of the attack that a legal action settles on. The battle is a copy, free to change.
    forecast: Callable[[Any, int], str] = lambda battle, action: ""
    completing: tuple[int, ...] = ()  # the decisions that only finish the order just given
    # At the round limit: why the result is not simply that of the sides' strength.
    verdict: Callable[[Any], str] = lambda battle: ""
    # What a die shows, and its colour if it is a special one.
    die: Callable[[Any, Die], tuple[str, Any]] = lambda battle, die: (str(die.face), None)

    def whole_sheet(self, battle: Any, slot: int, viewer: int) -> Sheet:
        sheet = self.sheet(battle, slot, viewer)
        return replace(sheet, notes=[*objective_notes(battle, slot), *sheet.notes])

    def ship_names(self, battle: Any, viewer: int) -> list[str]:
        return ship_names(battle, lambda slot: self.knows_name(battle, slot, viewer))


@dataclass(frozen=True)
class Moment:
    """The short form of a decision out of turn."""

    stage: Callable[[Any, Any], None]  # given the battle and what was `Asked`, writes its agenda
    needs: str  # for there to be a choice. It finishes the sentence "It needs ..."
    keys: tuple[str, ...] = ()  # of `ask`, besides `decision`, `ship` and `enemy`
    turn_of: str | None = "enemy"  # the key of the ship whose turn it is. None if between turns
    decision: str = ""  # that it leads to, if that has another name


@dataclass(frozen=True, kw_only=True)
class Shorthand:
    """What a position's `range`, `to_act` and `ask` stand for."""

    range_keys: tuple[str, ...] = ()  # lead to the field that `range` sets
    # Makes the opening exactly that wide, or refuses one that cannot be.
    keep_range: Callable[[Any], None] = lambda battle: None
    # Writes the agenda of a round in which the ship in this slot acts now, and then all the others.
    give_turn: Callable[[Any, int], None] | None = None
    under_way: Mapping[str, Any] = field(default_factory=dict)  # the defaults, given `to_act`
    ship_under_way: Mapping[str, Any] = field(default_factory=dict)  # and those of each ship
    ship_out_of_play: Mapping[str, Any] = field(default_factory=dict)  # given `in_play = false`
    fleeting: tuple[str, ...] = ()  # keys, at any depth, that a new turn does not inherit
    # Moves the ship that is asked along its line, so that `range` is its range to this enemy.
    bring_opposite: Callable[[Any, Any], None] = lambda ship, enemy: None
    moments: Mapping[str, Moment] = field(default_factory=dict)
