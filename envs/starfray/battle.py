"""One battle, a decision at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from starfray import registry
from starfray.core import sides
from starfray.core.names import NOBODY, SIDES, Side
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, unknown
from starfray.guide import ship_names
from starfray.runtime import positions
from starfray.runtime.dictation import check_faces, read_faces
from starfray.runtime.engine import Engine
from starfray.runtime.narration import Event, known_events, order_words, transcript
from starfray.runtime.pilots import pilot_named
from starfray.runtime.seeds import MAX_SEED
from starfray.runtime.setups import Setup


def side_number(side: str) -> int:
    if side not in SIDES:
        raise unknown("side", side, SIDES)
    return SIDES.index(side)


def viewer_number(side: str | None) -> int:
    """With no side, the viewer is a game master."""
    return NOBODY if side is None else side_number(side)


class Battle:
    """A battle that waits at each decision.

    `dice` dictates the rolls made before the first decision, as `apply` does for later ones.
    """

    def __init__(
        self,
        ruleset: str,
        *,
        scenario: Any = "duel",
        red: Any = None,
        blue: Any = None,
        rules: Mapping[str, Any] | None = None,
        seed: int | None = None,
        dice: Iterable[int] | None = None,
    ) -> None:
        self.engine = Engine.of([Setup(registry.ruleset(ruleset), scenario, red, blue, rules)], 1)
        self.engine.event_log = []
        self.engine.seed(seed)
        self._play(self.engine.begin, dice)

    @classmethod
    def _loaded(
        cls, ruleset: Ruleset, record: bytes, randomness: int, event_log: Iterable[np.ndarray]
    ) -> Self:
        battle = cls.__new__(cls)
        battle.engine = Engine.at(ruleset, np.frombuffer(record, ruleset.battle.dtype), 1)
        battle.engine.load(record, randomness)
        battle.engine.event_log = list(event_log)
        return battle

    @classmethod
    def from_row(cls, engine: Engine, row: int = 0) -> Self:
        """A copy of one of an engine's battles."""
        twin = cls._loaded(engine.ruleset, *engine.saved(row), engine.event_log or ())
        twin.engine.obs[0] = engine.obs[row]
        return twin

    @classmethod
    def from_dict(
        cls, position: Mapping[str, Any], dice: Iterable[int] | None = None, seed: int | None = None
    ) -> Self:
        """The battle that `to_dict` described. All but the ships may be left out.

        What is left out is the same at each loading, bar the dice to come, which `seed` fixes.
        """
        ruleset, state, events = positions.read(position, dice, seed)
        with positions.playable():
            return cls._loaded(ruleset, bytes(state), state.dice ^ MAX_SEED, [events])

    def to_dict(self) -> dict[str, Any]:
        """The whole position, hidden state and dice to come included, as JSON values."""
        return positions.write(self.ruleset, self.state)

    def copy(self, seed: int | None = None) -> Self:
        """A separate battle: with the same dice to come or, given a seed, fresh ones."""
        twin = self.from_row(self.engine)
        if seed is not None:
            twin.engine.seed(seed)
        return twin

    __copy__ = copy

    def __repr__(self) -> str:
        now = f"ended by {self.ending}" if self.done else f"{self.ship} to decide {self.decision}"
        return f"<Battle {self.ruleset.name}, round {self.round}: {now}>"

    @property
    def ruleset(self) -> Ruleset:
        return self.engine.ruleset

    @property
    def state(self) -> Any:
        """The live record, to read. Change a battle through `to_dict` and `from_dict`."""
        return self.engine.first_battle

    @property
    def done(self) -> bool:
        return self.state.ending != NOBODY

    @property
    def round(self) -> int:
        return self.state.round

    @property
    def side(self) -> str | None:
        """Who decides: `red` or `blue`. Like `ship`, `station` and `decision`, None at the end."""
        return None if self.done else SIDES[self.state.ships[self.state.task.ship].side]

    @property
    def ship(self) -> str | None:
        return None if self.done else sides.ship_id(self.state, self.state.task.ship)

    @property
    def station(self) -> str | None:
        return None if self.done else self.ruleset.stations.at(self.state.task.station).key

    @property
    def decision(self) -> str | None:
        return None if self.done else self.ruleset.decisions.at(self.state.task.decision).key

    @property
    def ending(self) -> str | None:
        return self.ruleset.endings.at(self.state.ending).key if self.done else None

    @property
    def winner(self) -> str | None:
        return next((side for side in SIDES if self.reward(side) > 0), None)

    @property
    def ships(self) -> dict[str, str]:
        """Each ship's id, and the name that a game master's narration gives it."""
        names = ship_names(self.state)
        return {sides.ship_id(self.state, slot): name for slot, name in enumerate(names)}

    def reward(self, side: str) -> float:
        """The side's result, which is 0 until the battle ends."""
        red = self.state.red_reward
        return red if side_number(side) == Side.RED else 0.0 - red

    def legal_actions(self) -> list[int]:
        return np.flatnonzero(self.engine.mask[0]).tolist()

    def action_mask(self) -> np.ndarray:
        return self.engine.mask[0].copy()

    def observation(self, viewer: str | None = None) -> np.ndarray:
        """What the deciding ship knows; or the ship with this id, or a side's first ship."""
        if viewer is None:
            return self.engine.obs[0].copy()
        viewers = {key: slot for slot, key in enumerate(self.ships) if "neutral" not in key}
        viewers |= {side: sides.flagship(self.state, number) for number, side in enumerate(SIDES)}
        if viewer not in viewers:
            raise unknown("ship or side", viewer, viewers)
        return self.engine.peek(viewers[viewer])

    def describe(self, action: int | str) -> str:
        """An action in words, with its target named."""
        number = self.ruleset.action(action)
        if not 0 <= number < len(self.ruleset.actions):
            raise StarfrayError(f"There is no action {self.ruleset.action_name(number)}.")
        if not self.engine.mask[0, number]:
            return self.ruleset.actions[number].meaning
        return order_words(self.ruleset, self.state, number)

    def scripted_action(self, tactic: str = "scripted") -> int:
        """What `random`, `scripted` or a named tactic would do. The dice are left alone."""
        self._refuse_if_over()
        pilot = pilot_named(self.ruleset, tactic)
        with positions.playable():
            return int(self.engine.choose(pilot)[0])

    def apply(self, action: int | str, dice: Iterable[int] | None = None) -> None:
        """Take an action, by number or name, and play on to the next decision.

        With `dice`, every die rolled on the way takes the next face from it. If they run out,
        the battle stays as it was and DiceNeeded says what is wanted. Spare faces are ignored.
        """
        number = self.ruleset.action(action)
        self._refuse_if_over()
        mask = self.engine.mask[0]
        if not (0 <= number < len(mask) and mask[number]):
            legal = ", ".join(self.ruleset.actions[a].name for a in self.legal_actions())
            named = self.ruleset.action_name(number)
            raise StarfrayError(f"Action {named} is illegal for {self.ship}. Legal now: {legal}.")
        before, steps = self.engine.saved(), len(self._event_log)
        try:
            self._play(lambda faces: self.engine.step(number, faces=faces), dice)
        except StarfrayError:
            self.engine.load(*before)
            del self._event_log[steps:]
            raise

    def _refuse_if_over(self) -> None:
        if self.done:
            raise StarfrayError("The battle is over, so no action is legal.")

    def _play(self, play: Callable[[Sequence[int]], None], dice: Iterable[int] | None) -> None:
        faces = () if dice is None else read_faces(dice)
        with positions.playable():
            play(faces)
        if dice is not None:
            check_faces(self.ruleset, self.state, self._event_log[-1], faces)

    @property
    def _event_log(self) -> list[np.ndarray]:
        return self.engine.event_log or []

    def events(self, side: str | None = None, *, latest: bool = False) -> list[Event]:
        """All that has happened, or with `latest` since the last action, that `side` may know."""
        steps = self._event_log[-1:] if latest else self._event_log
        entries = (entry for step in steps for entry in step.tolist())
        return known_events(self.ruleset, self.state, entries, viewer_number(side))

    def narrate(self, side: str | None = None) -> str:
        """The story so far, as a game master would tell it."""
        return transcript(self.events(side))

    def picture(self, side: str | None = None) -> np.ndarray:
        """The position as an RGB image, or as much of it as `side` may know."""
        from starfray.render.raster import paint

        return paint(self.ruleset, self.state, viewer_number(side))
