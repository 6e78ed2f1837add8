"""A person against a captain: the fight behind both the page and `starfray play`."""

from __future__ import annotations

from dataclasses import dataclass

from starfray.battle import Battle, side_number
from starfray.errors import StarfrayError
from starfray.render.canvas import Point
from starfray.replay import Replay
from starfray_agents.captains.advice import PositionAdvice, advice_on
from starfray_agents.captains.protocol import ONLY_ROW, Captain
from starfray_agents.play.frames import Frame, Lens, Prompt, ShownEvent

MAX_REPLIES = 200  # decisions that the captain makes in one call


@dataclass(frozen=True)
class Chances:
    """The player's, at one of the player's decisions or at the end."""

    round: int
    win: float
    draw: float
    loss: float


class Fight:
    """All that it hands out, bar the replay, is limited to what the player's side may know."""

    def __init__(self, battle: Battle, side: str, captain: Captain, adviser: Captain) -> None:
        self.viewer = side_number(side)
        self.battle, self.side, self.captain, self.adviser = battle, side, captain, adviser
        self.orders_given = 0
        self.stopped = False
        self._start = battle.copy()
        self._actions: list[int] = []
        self._chances: list[Chances] = []
        self._charted = battle.copy(), 0  # the battle that the chances have reached, and its moves

    @property
    def over(self) -> bool:
        return self.battle.done or self.stopped

    @property
    def waiting_for(self) -> str | None:
        return None if self.over else "player" if self.battle.side == self.side else "captain"

    def open(self, size: Point | None = None) -> list[Frame]:
        """The opening, and the captain's moves up to the player's first decision."""
        opening = self._lens(size).frame(self.battle.state, self.battle.events())
        return [opening, *self.carry_on(size)]

    def order(self, action: int | str, size: Point | None = None) -> list[Frame]:
        """Give the player's order, and let the captain answer."""
        self._require_turn()
        self._apply(self.battle.ruleset.action(action))
        self.orders_given += 1
        own = self._lens(size).frame(self.battle.state, self.battle.events(latest=True))
        return [own, *self.carry_on(size)]

    def carry_on(self, size: Point | None = None) -> list[Frame]:
        """Up to MAX_REPLIES of the captain's decisions, and then the battle as it stands.

        A decision that the player sees nothing of leaves no frame, not even an empty one.
        """
        lens, frames, unshown = self._lens(size), [], False
        for _ in range(MAX_REPLIES):
            if self.waiting_for != "captain":
                break
            self._apply(self.captain.act(self.battle))
            events = self.battle.events(self.side, latest=True)
            if events:
                frames.append(lens.frame(self.battle.state, events))
            unshown = not events
        return [*frames, self.frame(size)] if unshown else frames

    def frame(self, size: Point | None = None) -> Frame:
        return self._lens(size).frame(self.battle.state)

    def prompt(self, size: Point | None = None) -> Prompt | None:
        return self._lens(size).prompt(self.battle) if self.waiting_for == "player" else None

    def events(self) -> list[ShownEvent]:
        return self._lens(None).events(self.battle.state, self.battle.events())

    def advice(self) -> PositionAdvice:
        self._require_turn()
        return advice_on(self.battle, self.adviser)

    def chances(self) -> list[Chances]:
        """The adviser's view over time. The captain's own would give away what it knows."""
        battle, moves = self._charted
        if moves == 0 and not self._chances:
            self._chart(battle)
        for action in self._actions[moves:]:
            battle.apply(action)
            self._chart(battle)
        self._charted = battle, len(self._actions)
        return list(self._chances)

    def replay(self) -> Replay:
        """It holds both sides' secrets and the dice to come, so it waits for the end."""
        if not self.over:
            raise StarfrayError("A replay shows everything, so it waits until the battle is over.")
        battle = self._start.copy()
        replay = Replay.of(battle)
        for action in self._actions:
            replay.apply(battle, action)
        return replay

    def _chart(self, battle: Battle) -> None:
        if battle.done:
            reward = battle.reward(self.side)
            results = map(float, (reward > 0, reward == 0, reward < 0))
            self._chances.append(Chances(battle.round, *results))
        elif battle.side == self.side:
            chances = map(float, self.adviser.chances(battle.engine, ONLY_ROW)[0])
            self._chances.append(Chances(battle.round, *chances))

    def _lens(self, size: Point | None) -> Lens:
        return Lens(self.battle.ruleset, self.viewer, size)

    def _apply(self, action: int) -> None:
        self.battle.apply(action)
        self._actions.append(action)

    def _require_turn(self) -> None:
        if self.waiting_for != "player":
            raise StarfrayError("The battle is over." if self.over else "It is the captain's move.")
