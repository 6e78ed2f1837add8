"""One battle, a decision at a time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from starfray import registry
from starfray.core import loops, sides
from starfray.core.names import NOBODY, SIDES, Side
from starfray.definition import Ruleset
from starfray.engine import Engine, pilot_named
from starfray.errors import StarfrayError, unknown
from starfray.files import positions
from starfray.render.narration import Event, Narrator, rewording, ship_names, transcript
from starfray.setups import Setup, plan_from, plan_of
from starfray.table import check_faces, read_faces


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
        found = registry.ruleset(ruleset)
        self.engine = Engine(found, plan_of([Setup(found, scenario, red, blue, rules)]), 1)
        self.engine.heard = []
        self.engine.seed(seed)
        self._play(loops.BEGIN, dice)

    @classmethod
    def from_record(
        cls, ruleset: Ruleset, record: np.ndarray, heard: Iterable[np.ndarray] = ()
    ) -> Self:
        """A battle over a copy of a one-row array that the resolver itself has written."""
        battle = cls.__new__(cls)
        battle.engine = engine = Engine(ruleset, plan_from(ruleset, record), 1)
        engine.battles.view(np.uint8)[:] = record.view(np.uint8)
        engine.first_status.luck = ~engine.first_battle.dice
        engine.command(loops.LOOK)
        engine.heard = list(heard)
        return battle

    @classmethod
    def from_row(cls, engine: Engine, row: int = 0) -> Self:
        """A copy of one of an engine's battles."""
        twin = cls.from_record(engine.ruleset, engine.battles[row : row + 1], engine.heard or ())
        twin.engine.first_status.luck = int(engine.status["luck"][row])
        twin.engine.obs[0] = engine.obs[row]
        return twin

    @classmethod
    def from_dict(cls, position: Mapping[str, Any], dice: Iterable[int] | None = None) -> Self:
        """The battle that `to_dict` described. All but the ships may be left out."""
        ruleset, record, events = positions.read(position, dice)
        with positions.playable():
            return cls.from_record(ruleset, record, [events])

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
        viewers |= {side: -1 - number for number, side in enumerate(SIDES)}
        if viewer not in viewers:
            raise unknown("ship or side", viewer, viewers)
        return self.engine.peek(viewers[viewer])[0]

    def describe(self, action: int | str) -> str:
        """An action in words, with its target named."""
        number = self.ruleset.action(action)
        if not 0 <= number < len(self.ruleset.actions):
            raise StarfrayError(f"There is no action {self.ruleset.action_name(number)}.")
        row = self.ruleset.actions[number]
        if not self.engine.mask[0, number]:
            return row.meaning
        words = (self.ruleset.describe and self.ruleset.describe(self.state, number)) or row.meaning
        if row.target is None:
            return words
        target = sides.slot_called(self.state, self.state.task.ship, row.target)
        return words.replace(row.target, ship_names(self.state, viewer_number(self.side))[target])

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
        self._play(number, dice)

    def _refuse_if_over(self) -> None:
        if self.done:
            raise StarfrayError("The battle is over, so no action is legal.")

    def _play(self, action: int, dice: Iterable[int] | None) -> None:
        """Step the engine, and put everything back if the step is refused."""
        engine = self.engine
        faces = () if dice is None else read_faces(dice)
        before, steps = (bytes(self.state), bytes(engine.first_status)), len(self._heard)
        engine.actions[0] = action
        try:
            with positions.playable():
                engine.step(faces)
            if dice is not None:
                check_faces(self.ruleset, self.state, self._heard[-1], faces)
        except StarfrayError:
            if action != loops.BEGIN:
                engine.battles.view(np.uint8)[:] = np.frombuffer(before[0], np.uint8)
                engine.command(loops.LOOK)
                engine.status.view(np.uint8)[:] = np.frombuffer(before[1], np.uint8)
                del self._heard[steps:]
            raise

    @property
    def _heard(self) -> list[np.ndarray]:
        return self.engine.heard or []

    def events(self, side: str | None = None, *, latest: bool = False) -> list[Event]:
        """All that has happened, or with `latest` since the last action, that `side` may know."""
        worded = rewording(self.state, viewer_number(side))
        steps = self._heard[-1:] if latest else self._heard
        entries = (entry for heard in steps for entry in heard.tolist())
        events = Narrator(self.ruleset, self.state).events(entries)
        if side is None:
            return events
        return [replace(e, text=worded(e.text)) for e in events if e.secret_to in (None, side)]

    def narrate(self, side: str | None = None) -> str:
        """The story so far, as a game master would tell it."""
        return transcript(self.events(side))

    def picture(self, side: str | None = None) -> np.ndarray:
        """The position as an RGB image, or as much of it as `side` may know."""
        from starfray.render.raster import paint

        return paint(self.ruleset, self.state, viewer_number(side))
