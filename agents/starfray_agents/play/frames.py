"""A battle as plain data for a frontend, with nothing in it that the viewer cannot know."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from starfray.core.events import Die
from starfray.core.names import NOBODY, SIDES, Side
from starfray.core.sides import all_slots, ship_id
from starfray.guide import Gauge
from starfray.render.canvas import Point, Shape, css, drawn
from starfray.runtime.narration import rewording
from starfray.runtime.positions import playable

if TYPE_CHECKING:
    from starfray.definition import Ruleset
    from starfray.replay import Replay


@dataclass(frozen=True)
class ShownDie:
    sides: int
    face: int
    shows: str
    colour: str | None


@dataclass(frozen=True)
class ShownEvent:
    kind: str
    text: str
    ship: str | None
    other: str | None
    values: dict[str, Any]
    dice: list[ShownDie]


@dataclass(frozen=True)
class ShownShip:
    id: str
    name: str
    side: str
    in_play: bool
    carried: bool
    gauges: list[Gauge]
    notes: list[str]
    figures: dict[str, str]
    weapons: list[str]
    where: dict[str, float]


@dataclass(frozen=True)
class Frame:
    """Some events, and the battle as they left it."""

    round: int
    events: list[ShownEvent]
    ships: list[ShownShip]
    shapes: list[Shape]


@dataclass(frozen=True)
class Lens:
    """How a battle is looked at: by which side's number, and with what size of picture, if any."""

    ruleset: Ruleset
    viewer: int = NOBODY
    size: Point | None = None

    def may_know(self, event: Any) -> bool:
        return self.viewer == NOBODY or event.secret_to in (None, SIDES[self.viewer])

    def events(self, battle: Any, events: Iterable[Any]) -> list[ShownEvent]:
        worded = rewording(self.ruleset.guide, battle, self.viewer)
        return [
            ShownEvent(
                e.kind, worded(e.text), e.ship, e.other, e.values, self._dice(battle, e.dice)
            )
            for e in filter(self.may_know, events)
        ]

    def _dice(self, battle: Any, dice: Iterable[tuple[int, int, int]]) -> list[ShownDie]:
        guide = self.ruleset.guide
        looks = ((die, *guide.die(battle, die)) for die in map(Die._make, dice))
        return [ShownDie(die.sides, die.face, shows, css(colour)) for die, shows, colour in looks]

    def frame(self, battle: Any, events: Iterable[Any] = ()) -> Frame:
        """`battle` is a record."""
        guide, ships = self.ruleset.guide, battle.ships
        names = guide.ship_names(battle, self.viewer)
        with playable():
            shown = [
                ShownShip(
                    ship_id(battle, slot),
                    names[slot],
                    Side.at(ships[slot].side).key,
                    ships[slot].in_play,
                    ships[slot].carrier != NOBODY,
                    **vars(guide.whole_sheet(battle, slot, self.viewer)),
                )
                for slot in all_slots(battle)
            ]
            shapes = drawn(self.ruleset, battle, self.viewer, self.size).shapes if self.size else []
            return Frame(battle.round, self.events(battle, events), shown, shapes)

    def scenes(self, replay: Replay) -> Iterator[tuple[Any, list[Any]]]:
        """The start of a replay, each move in which the viewer saw something, and the end."""
        for number, (battle, events) in enumerate(replay.stills()):
            seen = list(filter(self.may_know, events))
            if seen or number in (0, len(replay.moves)):
                yield battle, seen
