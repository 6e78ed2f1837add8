"""What every captain can do."""

from __future__ import annotations

import copy
from abc import abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from starfray.batch import Batch
from starfray.battle import Battle
from starfray.core.names import SIDES
from starfray.definition import Ruleset
from starfray.errors import StarfrayError
from starfray.runtime.engine import Engine
from starfray.runtime.opponents import Commander
from starfray.runtime.pilots import Pilot
from starfray.runtime.seeds import generator_for, words_from
from starfray_agents.captains import prospects as ahead
from starfray_agents.captains.playouts import Playouts

PLAYOUTS = 200  # behind the chances that a captain with no network states, and plain `search`
ASKINGS = 8
ONLY_ROW = np.arange(1)


@dataclass(frozen=True)
class RankedOrder:
    action: int
    name: str
    words: str
    preference: float  # how often the captain would give it. The legal orders' sum to 1
    win: float | None = None  # the chance after it, if that differs from another order's


@dataclass(frozen=True)
class Advice:
    """The order that a captain gives, the legal ones best first, and its side's chances."""

    order: str
    orders: list[RankedOrder]
    win: float
    draw: float
    loss: float


class Captain(Commander):
    """Gives orders in a `Battle` or a `Batch`, advises, and serves as an `opponent`."""

    edition = ""  # new at each loading, if its name and files do not tell how it flies
    plays_out = True  # whether its chances come from playouts
    glances = False  # whether it is a network, quick to ask and open to a second look

    def __init__(self, ruleset: Ruleset, name: str, seed: int | None) -> None:
        self.ruleset, self.name, self.generator = ruleset, name, generator_for(seed, "captain")

    def __repr__(self) -> str:
        return f"<Captain {self.name} for {self.ruleset.id}>"

    def reseeded(self, seed: int | None) -> Self:
        """The same captain with a random stream of its own. A network is shared."""
        twin = copy.copy(self)
        twin.generator = generator_for(seed, "captain")
        return twin

    def __call__(self, batch: Batch | np.ndarray, masks: np.ndarray | None = None) -> np.ndarray:
        """An action for each row of a `Batch` or, for a network, of observations and masks."""
        if isinstance(batch, Batch):
            self._check_ruleset(batch.ruleset)
            return self._orders(batch.engine)
        if masks is None:
            raise StarfrayError("Call a captain on a Batch, or on observations and their masks.")
        return self._from_observations(batch, masks)

    def act(self, battle: Battle) -> int:
        """A legal action for the battle's waiting decision."""
        self._check(battle)
        return int(self._orders(battle.engine)[0])

    def advise(self, battle: Battle) -> Advice:
        self._check(battle)
        given, preferences = self._weigh(battle)
        ranked = sorted(battle.legal_actions(), key=lambda a: (-preferences[a], a != given))
        win, draw, loss = map(float, self._considered(battle.engine))
        own, actions = self._own_chances(battle, given, ranked, win), self.ruleset.actions
        orders = [
            RankedOrder(a, actions[a].name, battle.describe(a), float(preferences[a]), own.get(a))
            for a in ranked
        ]
        return Advice(actions[given].name, orders, win, draw, loss)

    def _considered(self, engine: Engine) -> np.ndarray:
        """A glance can be far out when it has to weigh up more than two ships."""
        if self.glances and engine.ships_in_play()[0] > len(SIDES):
            words = words_from(self.generator, ahead.FIGHTS)
            return ahead.played_out(self.reseeded(0), engine, words)
        return self.chances(engine, ONLY_ROW)[0]

    def _own_chances(
        self, battle: Battle, given: int, ranked: list[int], win: float
    ) -> dict[int, float | None]:
        if not self.glances:
            return {}
        tried = list(dict.fromkeys([given, *ranked]))[: ahead.MOST_ORDERS]
        words = words_from(self.generator, ahead.COPIES)
        wins = ahead.prospects(self.reseeded(0), battle.engine, tried, words)
        return dict(zip(tried, ahead.told_apart(wins, win), strict=True))

    def _check(self, battle: Battle) -> None:
        self._check_ruleset(battle.ruleset)
        if battle.done:
            raise StarfrayError("The battle is over, so there is no order to give.")

    def _check_ruleset(self, ruleset: Ruleset) -> None:
        if ruleset is not self.ruleset:
            raise StarfrayError(f"{self.name} flies {self.ruleset.id}, not {ruleset.id}.")

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        """In an environment or a match, each row's own seed decides what is left to chance."""
        return self._choose(engine, rows, engine.draw(rows))

    def _orders(self, engine: Engine) -> np.ndarray:
        """By the captain's own seed, and leaving the battles' streams as they were."""
        return self._choose(engine, np.arange(engine.n), words_from(self.generator, engine.n))

    @abstractmethod
    def _choose(self, engine: Engine, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
        """An action for each of these rows, whose word is its only source of chance."""

    def _from_observations(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        raise StarfrayError(
            f"{self.name} reads the battle and not its observation. Call it on the Batch, or use "
            "act() on a Battle."
        )

    def odds(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        """The chance that it gives each action in these rows, by asking it again and again."""
        counts = np.zeros(engine.mask[rows].shape)
        for _ in range(ASKINGS):
            actions = self._choose(engine, rows, words_from(self.generator, len(rows)))
            counts[np.arange(len(rows)), actions] += 1
        return counts / ASKINGS

    def chances(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        """Those of a win, a draw and a loss that it states in these rows."""
        actions = self._choose(engine, rows, words_from(self.generator, len(rows)))
        which = np.arange(len(rows)).repeat(PLAYOUTS)
        pilot = Pilot.SCRIPTED if self.pilot == Pilot.CALLER else self.pilot
        rewards = Playouts(self.ruleset, engine.records[rows]).rewards(
            which, words_from(self.generator, len(which)), actions[which], pilot
        )
        return (np.sign(rewards).reshape(-1, PLAYOUTS, 1) == (1, 0, -1)).mean(axis=1)

    def _weigh(self, battle: Battle) -> tuple[int, np.ndarray]:
        """The action that `act` would give, and a preference for each. Those sum to 1."""
        given, odds = self.act(battle), self.odds(battle.engine, ONLY_ROW)[0]
        if odds[given] == 0:  # a rare whim, which the askings missed
            odds[given] = 1 / ASKINGS
        return given, odds / odds.sum()
