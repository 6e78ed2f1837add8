"""A person against a captain: the fight behind both the page and `starfray play`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from starfray.battle import Battle, side_number
from starfray.core import hooks
from starfray.core.names import NOBODY, tidy_key
from starfray.core.sides import ship_id
from starfray.errors import StarfrayError, unknown
from starfray.render.canvas import Point
from starfray.replay import Replay
from starfray.runtime.seeds import seed_for
from starfray_agents.captains.advice import PositionAdvice, advice_on, settled
from starfray_agents.captains.protocol import ONLY_ROW, Captain
from starfray_agents.play.frames import Frame, Lens, ShownEvent
from starfray_agents.play.prompts import Prompt, prompt_for
from starfray_agents.play.results import result_of

MAX_REPLIES = 200  # decisions that the captains make in one call
TOO_SOON_FOR_A_REPLAY = "A replay shows everything, so it waits until the battle is over."
GUESSES = 4  # at what is hidden, to see whether anything is
MOST_DEALS, NEAR_EVEN = 40, 0.12  # the latter in score, either side of a half


@dataclass(frozen=True)
class Chances:
    """The player's, at one of the player's decisions or at the end."""

    round: int
    win: float
    draw: float
    loss: float


@dataclass(frozen=True)
class Posts:
    """The ships and stations that the player holds, where None is all. `mate` flies the rest."""

    mate: Captain | None = None
    ships: Sequence[str] | None = None
    stations: Sequence[str] | None = None

    def checked(self, battle: Battle, side: str) -> Posts:
        """With its names tidied, if this side has them."""
        known = {
            "ship": [key for key in battle.ships if key.startswith(side)],
            "station": battle.ruleset.stations.keys(),
        }
        tidy = [held and list(map(tidy_key, held)) for held in (self.ships, self.stations)]
        for (kind, names), held in zip(known.items(), tidy, strict=True):
            for name in set(held or ()) - set(names):
                raise unknown(kind, name, names)
        return Posts(self.mate, *(held or None for held in tidy))

    def holds(self, battle: Battle) -> bool:
        """Whether it has the waiting decision. A craft goes with its carrier."""
        carrier = battle.state.ships[battle.state.task.ship].carrier
        ships = {battle.ship, carrier != NOBODY and ship_id(battle.state, carrier)}
        at_station = self.stations is None or battle.station in self.stations
        return at_station and (self.ships is None or not ships.isdisjoint(self.ships))


@dataclass
class Progress:
    """All of a fight that its replay does not hold."""

    step: int = 0  # orders given, and taken back
    stopped: bool = False
    chances: list[Chances] = field(default_factory=list)
    # For each order that can be taken back: the numbers of moves and of chances before it.
    marks: list[tuple[int, int]] = field(default_factory=list)


class Fight:
    """All that it hands out, bar the record and the replay, is what the player's side may know."""

    def __init__(
        self,
        battle: Battle,
        side: str,
        captain: Captain,
        adviser: Captain,
        posts: Posts | None = None,
    ) -> None:
        self.viewer = side_number(side)
        self.battle, self.side, self.captain, self.adviser = battle, side, captain, adviser
        self.posts = (posts or Posts()).checked(battle, side)
        self.record, self.progress = Replay.of(battle), Progress()

    def resume(self, record: Replay, progress: Progress) -> Self:
        """Take up a fight that was put away, whose battle this one was made with."""
        self.record, self.progress = record, progress
        return self

    @property
    def over(self) -> bool:
        return self.battle.done or self.progress.stopped

    @property
    def waiting_for(self) -> str | None:
        if self.over:
            return None
        own = self.battle.side == self.side and self.posts.holds(self.battle)
        return "player" if own else "captain"

    @property
    def can_undo(self) -> bool:
        return bool(self.progress.marks) and not self.over

    def open(self, size: Point | None = None) -> list[Frame]:
        """The opening, and the captains' moves up to the player's first decision."""
        opening = self._lens(size).frame(self.battle.state, self.battle.events())
        return [opening, *self._play_on(size)]

    def order(
        self, action: int | str, size: Point | None = None, then: Iterable[str] = ()
    ) -> list[Frame]:
        """Give the player's order, and let the captains answer.

        Each of `then` answers a decision that completes the order, for as long as it is legal.
        """
        self._require_turn()
        ruleset, progress = self.battle.ruleset, self.progress
        first, *plan = map(ruleset.action, (action, *then))
        ship, mark = self.battle.state.task.ship, (len(self.record.moves), len(progress.chances))
        self._apply(first, mark)
        progress.step += 1
        own = self._lens(size).frame(self.battle.state, self.battle.events(latest=True))
        return [own, *self._play_on(size, ship, plan)]

    def carry_on(self, size: Point | None = None) -> list[Frame]:
        """Up to MAX_REPLIES of the captains' decisions, and then the battle as it stands."""
        return self._play_on(size) if self.waiting_for == "captain" else []

    def undo(self) -> None:
        """Take back the last order, if it rolled no die and revealed nothing."""
        if not self.can_undo:
            raise StarfrayError("There is no order that can be taken back.")
        moves, chances = self.progress.marks.pop()
        self.battle = Battle.from_dict(self.record.position(moves))
        del self.record.moves[moves:], self.progress.chances[chances:]
        self.progress.step += 1

    def stop(self) -> None:
        self.progress.stopped = not self.battle.done

    def frame(self, size: Point | None = None) -> Frame:
        return self._lens(size).frame(self.battle.state)

    def prompt(self, size: Point | None = None) -> Prompt | None:
        return prompt_for(self.battle, size) if self.waiting_for == "player" else None

    def events(self) -> list[ShownEvent]:
        return self._lens(None).events(self.battle.state, self.record.events())

    def advice(self) -> PositionAdvice:
        self._require_turn()
        return advice_on(self.battle, settled(self.adviser, self.battle, 0))

    def chances(self) -> list[Chances]:
        """The adviser's view over time. The captain's own would give away what it knows."""
        return list(self.progress.chances)

    def result(self) -> str:
        return result_of(self.battle.ruleset, self.battle.state, self.viewer)

    def replay(self) -> Replay:
        """It holds both sides' secrets and the dice to come, so it waits for the end."""
        if not self.over:
            raise StarfrayError(TOO_SOON_FOR_A_REPLAY)
        return self.record

    def _play_on(
        self, size: Point | None, ship: int = NOBODY, plan: Sequence[int] = ()
    ) -> list[Frame]:
        """A decision that the player sees nothing of leaves no frame, not even an empty one."""
        battle, lens, frames, unshown = self.battle, self._lens(size), [], False
        for _ in range(MAX_REPLIES):
            if self.over:
                break
            if battle.side != self.side:
                action = self.captain.act(battle)
            elif plan and self._completes(ship, plan[0]):
                action, *plan = plan
            elif self.posts.holds(battle):
                break
            else:
                action, plan = (self.posts.mate or self.adviser).act(battle), ()
            self._apply(action)
            if events := battle.events(self.side, latest=True):
                frames.append(lens.frame(battle.state, events))
            unshown = not events
        self._chart()
        return [*frames, self.frame(size)] if unshown else frames

    def _completes(self, ship: int, action: int) -> bool:
        task, completing = self.battle.state.task, self.battle.ruleset.guide.completing
        return (
            task.ship == ship
            and task.decision in completing
            and action in self.battle.legal_actions()
        )

    def _apply(self, action: int, mark: tuple[int, int] | None = None) -> None:
        battle, marks = self.battle, self.progress.marks
        own, dice = battle.side == self.side, battle.state.dice
        in_the_dark = bool(own and (marks or mark)) and self._has_secrets()
        self.record.apply(battle, action)
        marks += [mark] if mark else []
        # Where anything is hidden, whatever really happens may have told of it.
        if not own or battle.state.dice != dice or (in_the_dark and self.record.moves[-1].events):
            marks.clear()

    def _has_secrets(self) -> bool:
        state = self.battle.state
        for stream in range(GUESSES):
            guess = type(state).from_buffer_copy(state)
            guess.dice = seed_for(stream)
            hooks.redraw_hidden(guess, self.viewer)
            guess.dice = state.dice
            if bytes(guess) != bytes(state):
                return True
        return False

    def _chart(self) -> None:
        battle, chances = self.battle, self.progress.chances
        if battle.done:
            reward = battle.reward(self.side)
            chances.append(
                Chances(battle.round, *map(float, (reward > 0, reward == 0, reward < 0)))
            )
        elif self.waiting_for == "player":
            stated = self.adviser.chances(battle.engine, ONLY_ROW)[0]
            chances.append(Chances(battle.round, *map(float, stated)))

    def _lens(self, size: Point | None) -> Lens:
        return Lens(self.battle.ruleset, self.viewer, size)

    def _require_turn(self) -> None:
        if self.waiting_for != "player":
            raise StarfrayError("The battle is over." if self.over else "It is the captain's move.")


def is_drawn_duel(scenario: object, red: object, blue: object) -> bool:
    """Whether a ship of a duel is left to chance, which should then deal an even one."""
    return isinstance(scenario, str) and tidy_key(scenario) == "duel" and not (red and blue)


def opened(
    deal: Callable[[int | None], Fight], seed: int | None, even: bool, size: Point | None = None
) -> tuple[Fight, list[Frame]]:
    """The fight that a seed deals, and its opening frames.

    If `even`, it is dealt again until the player's first decision has about an even chance.
    """
    tried = []
    for number in range(MOST_DEALS if even else 1):
        fight = deal(seed_for(seed, "deal", number) if number else seed)
        frames, chances = fight.open(size), fight.progress.chances
        stands = chances[0].win + chances[0].draw / 2 if chances and not fight.over else -1
        tried.append((abs(stands - 0.5), number, fight, frames))
        if tried[-1][0] <= NEAR_EVEN:
            break
    return min(tried)[2:]
