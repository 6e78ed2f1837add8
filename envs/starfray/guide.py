"""What a ruleset adds for the people who play it: sheets, briefings and a game master's shorthand.

None of it is compiled. A ruleset that has no guide is playable all the same, only more plainly.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from starfray.errors import StarfrayError

if TYPE_CHECKING:
    from starfray.definition import Ruleset
    from starfray.render.canvas import Colour
    from starfray.render.narration import Die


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


def holding(*notes: tuple[object, str]) -> list[str]:
    """The words of each note whose condition holds."""
    return [words for holds, words in notes if holds]


_GUIDES: dict[type, type[Guide]] = {}


class Guide:
    """Subclass it beside the ruleset's `draw`, as `class TrekGuide(Guide, battle=Battle)`.

    A `viewer` is a side's number, or NOBODY for a game master, who sees everything.
    """

    range_keys: tuple[str, ...] = ()  # lead to the field that a position's `range` sets
    under_way: Mapping[str, Any] = {}  # the defaults of a position that gives `to_act`
    ship_under_way: Mapping[str, Any] = {}  # and of each of its ships

    def __init_subclass__(cls, battle: type) -> None:
        _GUIDES[battle] = cls

    def sheet(self, battle: Any, slot: int, viewer: int) -> Sheet:
        return Sheet()

    def knows_name(self, battle: Any, slot: int, viewer: int) -> bool:
        """If not, the viewer is told of the ship only as a numbered contact."""
        return True

    def station(self, battle: Any, action: int) -> str | None:
        """The heading to list a legal action under, if not that of the deciding station."""
        return None

    def briefing(self, battle: Any) -> str:
        """What the deciding player needs to know that no sheet shows."""
        return ""

    def die(self, battle: Any, die: Die) -> tuple[str, Colour | None]:
        """What a die shows, and its colour if it is a special one."""
        return str(die.face), None

    def keep_range(self, battle: Any) -> None:
        """Make the opening exactly a position's `range` wide, or refuse one that cannot be."""

    def give_turn(self, battle: Any, slot: int) -> None:
        """Write the agenda of a round in which this ship acts now, and then all the others."""
        raise StarfrayError("position.to_act: this ruleset needs an agenda in its place.")


def guide_to(ruleset: Ruleset) -> Guide:
    return guide_for(ruleset.battle)


def guide_for(battle: type) -> Guide:
    """The guide to battles of this record class."""
    return _GUIDES.get(battle, Guide)()
