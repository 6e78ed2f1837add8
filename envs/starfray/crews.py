"""A side's ships or stations as a team of agents, in many battles at once."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from starfray import registry
from starfray.batch import Batch
from starfray.battle import side_number
from starfray.core.names import SIDES
from starfray.errors import StarfrayError, unknown
from starfray.runtime.engine import ALL, Engine
from starfray.runtime.opponents import Seats
from starfray.runtime.pilots import Pilot
from starfray.runtime.setups import Setup

CONTROLS = ("side", "ship", "station")
INSTRUMENTS = ("shared", "own")


class Posts:
    """The agents that `control` makes of these sides, and what each may see."""

    def __init__(self, setup: Setup, sides: Any, control: str, instruments: str) -> None:
        if control not in CONTROLS:
            raise unknown("control", control, CONTROLS)
        if instruments not in INSTRUMENTS:
            raise unknown("choice of instruments", instruments, INSTRUMENTS)
        if instruments == "own" and control != "station":
            raise StarfrayError('instruments="own" needs control="station".')
        stations, parts = setup.ruleset.stations, CONTROLS.index(control) + 1
        self.agent_at = {
            (side, ship, int(station)): "_".join((SIDES[side], str(ship), station.key)[:parts])
            for side in sides
            for ship in range(setup.most_units(side))
            for station in stations
        }
        # Each agent's side, ship and station, as far as it has its own.
        self.post_of = {agent: post[:parts] for post, agent in self.agent_at.items()}
        self.instruments = setup.ruleset.instruments if instruments == "own" else None


class CrewBatch(Batch):
    """A `Batch` in which the caller flies `side` alone, and an `opponent` moves inside each step.

    Each row waits for one of `agents`, whose number is in `agent`. They share their side's reward.
    """

    def __init__(
        self,
        ruleset: str,
        n: int = 1024,
        *,
        control: str = "station",
        opponent: Any = "scripted",
        side: str = "red",
        instruments: str = "shared",
        scenario: Any = "duel",
        red: Any = None,
        blue: Any = None,
        rules: Mapping[str, Any] | None = None,
        seed: int | None = None,
        threads: int = 1,
        shaping: float = 0.0,
    ) -> None:
        setup, own = Setup(registry.ruleset(ruleset), scenario, red, blue, rules), side_number(side)
        posts = Posts(setup, [own], control, instruments)
        self.agents, self._instruments = list(posts.post_of), posts.instruments
        numbers = [self.agents.index(agent) for agent in posts.agent_at.values()]
        self._numbers = np.reshape(numbers, (-1, len(setup.ruleset.stations)))
        engine = Engine.of([setup], n, threads, restarts=True)
        engine.set_watchers(own)
        self._seats = Seats(engine, [opponent])
        self._seats.assign(ALL, 1 - own, 0)
        self._launch(engine, seed, shaping)

    @property
    def agent(self) -> np.ndarray:
        return self._numbers[self.ship, self.station]

    def reset(self, seed: int | None = None) -> None:
        super().reset(seed)
        self._let_opponent_move()
        self._results.done[:], self._results.reward[:] = False, 0

    def step(self, actions: Any) -> None:
        acting = self.station.copy()
        super().step(actions)
        self._let_opponent_move()
        if self._instruments is not None:
            self.final_obs[self.done] *= self._instruments[acting[self.done]]

    def _let_opponent_move(self) -> None:
        if self._seats.commanders[0].pilot == Pilot.CALLER:  # or it has moved already
            self._results = results = _Results(self.engine)
            self._seats.play_on(results.add)
        if self._instruments is not None:
            self.engine.obs *= self._instruments[self.station]


class _Results:
    """What several steps came to. Once a row's battle has ended, the next one's do not count."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.reward, self.done = engine, engine.reward.copy(), engine.done.copy()
        self.ending, self.rounds = engine.ending.copy(), engine.rounds.copy()
        self.final_obs = engine.final_obs

    def add(self, rows: np.ndarray) -> None:
        engine, rows = self.engine, rows[~self.done[rows]]
        self.reward[rows] += engine.reward[rows]
        self.done[rows], self.ending[rows] = engine.done[rows], engine.ending[rows]
        self.rounds[rows] = engine.rounds[rows]
