"""A battle with named agents: the part that the two PettingZoo environments share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from starfray import registry
from starfray.adapters import common
from starfray.battle import Battle
from starfray.core.names import SIDES
from starfray.core.sides import flagship, side_size
from starfray.errors import StarfrayError, within
from starfray.runtime.engine import Engine
from starfray.runtime.pilots import Pilot
from starfray.runtime.setups import Setup

Observation = dict[str, np.ndarray]


class Crewed:
    """`control` makes an agent of each side (`red`), ship (`red_0`) or station (`red_0_helm`).

    Every agent stays to the end, whatever becomes of its ship, and is paid its side's reward.
    `max_cycles` truncates a battle after that many decisions.
    """

    agents: list[str]

    def __init__(
        self,
        ruleset: str,
        *,
        scenario: Any = "duel",
        red: Any = None,
        blue: Any = None,
        rules: Mapping[str, Any] | None = None,
        control: str = "ship",
        illegal: str = "replace",
        shaping: float = 0.0,
        max_cycles: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.ruleset = registry.ruleset(ruleset)
        setup = Setup(self.ruleset, scenario, red, blue, rules)
        self._engine = Engine.of([setup], 1)
        self._engine.seed(None)
        self._engine.set_shaping(shaping)
        self._illegal = common.IllegalActions(self.ruleset, illegal)
        self._renderer = common.Renderer(self._engine, render_mode)
        self._decisions = 0
        self._started = False
        self.max_cycles = max_cycles and within("max_cycles", max_cycles, 1, 1 << 40)
        self.render_mode = render_mode
        self.metadata = {
            "name": f"starfray_{self.ruleset.name}_v{self.ruleset.version}",
            "render_modes": common.RENDER_MODES,
            "render_fps": common.RENDER_FPS,
            "is_parallelizable": False,
        }
        self._name_agents(setup, common.one_of("control", control, ["side", "ship", "station"]))
        self.agents = []
        self.state_space = common.observation_space(self.ruleset, views=len(SIDES))
        self._width = len(self.ruleset.actions)
        self.action_spaces = {agent: spaces.Discrete(self._width) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._space() for agent in self.possible_agents}

    def _name_agents(self, setup: Setup, control: str) -> None:
        parts = {"side": 1, "ship": 2, "station": 3}[control]
        self._agent_at: dict[tuple[int, int, int], str] = {}
        self._post_of: dict[str, tuple[int, int | None]] = {}
        for side, colour in enumerate(SIDES):
            for ship in range(setup.most_units(side)):
                for station in self.ruleset.stations:
                    agent = "_".join((colour, str(ship), station.key)[:parts])
                    self._agent_at[side, ship, int(station)] = agent
                    self._post_of[agent] = side, None if control == "side" else ship
        self.possible_agents = list(self._post_of)

    def _space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (self._width,), np.int8)
        return spaces.Dict(observation=common.observation_space(self.ruleset), action_mask=mask)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def battle(self) -> Battle:
        """A copy of the battle in progress, to ask a captain about, save or search."""
        self._require_reset()
        return Battle.from_row(self._engine)

    def state(self) -> np.ndarray:
        """What red's flagship sees, and then what blue's does."""
        self._require_reset()
        flagships = (flagship(self._engine.first_battle, side) for side in range(len(SIDES)))
        return np.concatenate([self._engine.peek(slot) for slot in flagships])

    def render(self) -> Any:
        self._require_reset()
        return self._renderer.render()

    def close(self) -> None:
        self._renderer.close()

    def _require_reset(self) -> None:
        if not self._started:
            raise StarfrayError(common.NOT_RESET)

    def _begin(self, seed: int | None) -> str:
        """Start a battle, and return the agent that decides first."""
        if seed is not None:
            self._engine.seed(seed)
        self._engine.restart()
        self.agents = self.possible_agents.copy()
        self._decisions = self._renderer.told = 0
        self._started = True
        status = self._engine.first_status
        if self.render_mode == "human":
            self.render()
        return self._agent_at[status.side, status.ship, status.station]

    def _play(self, agent: str, given: Any) -> bool:
        """Take the deciding agent's action. False if it was illegal, and was replaced."""
        engine = self._engine
        action = given if type(given) is int else self.ruleset.action(given)
        legal = 0 <= action < self._width and engine.mask.item(action)
        if not legal:
            self._illegal.report(action, f"for {agent}")
            action = engine.choose(Pilot.SAFE)[0]
        engine.step(action)
        self._decisions += 1
        if self.render_mode == "human":
            self.render()
        return legal

    def _out_of_cycles(self) -> bool:
        return self.max_cycles is not None and self._decisions >= self.max_cycles

    def _rewards(self) -> dict[str, float]:
        reward = self._engine.first_status.reward
        return {agent: reward[self._post_of[agent][0]] for agent in self.agents}

    def _deciding_view(self) -> Observation:
        engine = self._engine
        return {"observation": engine.obs[0].copy(), "action_mask": engine.mask[0].astype(np.int8)}

    def _viewer(self, agent: str) -> int:
        """The slot of the agent's ship or, if it has none in this battle, of its flagship."""
        battle, (side, ship) = self._engine.first_battle, self._post_of[agent]
        if ship is None or ship >= side_size(battle, side):
            return flagship(battle, side)
        return battle.first_slot[side] + ship
