"""A battle with named agents: the part that the two PettingZoo environments share."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces

from starfray import registry
from starfray.adapters import common
from starfray.battle import Battle, side_number
from starfray.core.names import SIDES, Side
from starfray.core.sides import flagship, side_size
from starfray.crews import Posts
from starfray.errors import StarfrayError, within
from starfray.runtime.engine import ALL, Engine
from starfray.runtime.loops import MAX_RESTARTS
from starfray.runtime.opponents import Seats
from starfray.runtime.pilots import Pilot
from starfray.runtime.setups import Setup
from starfray.runtime.states import state_fields, whole_state

Observation = dict[str, np.ndarray]


class Crewed:
    """`control` makes an agent of each side (`red`), ship (`red_0`) or station (`red_0_helm`).

    Every agent stays to the end, whatever becomes of its ship, and is paid its side's reward.
    With an `opponent`, only `side` has agents. `max_cycles` truncates a battle after that many of
    their decisions.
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
        opponent: Any = None,
        side: str = "red",
        instruments: str = "shared",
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
        sides = range(len(SIDES)) if opponent is None else [side_number(side)]
        posts, self._seats = Posts(setup, sides, control, instruments), None
        if opponent is not None:
            self._seats = Seats(self._engine, [opponent])
            self._seats.assign(ALL, 1 - sides[0], 0)
        self._agent_at, self._post_of = posts.agent_at, posts.post_of
        self._instruments = posts.instruments
        self._red_reward = 0.0  # of the last step
        self.possible_agents, self.agents = list(self._post_of), []
        self._width = len(self.ruleset.actions)
        self.action_spaces = {agent: spaces.Discrete(self._width) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._space() for agent in self.possible_agents}

    def _space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (self._width,), np.int8)
        return spaces.Dict(observation=common.observation_space(self.ruleset), action_mask=mask)

    @cached_property
    def state_space(self) -> spaces.Box:
        return spaces.Box(-1, 1, (len(state_fields(self.ruleset)),), np.float32)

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
        """The true state, secrets included. `starfray.state_fields` names its numbers."""
        self._require_reset()
        return whole_state(self.ruleset).read(self._engine.records)[0]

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
        self._restart()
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
        self._red_reward = engine.first_status.reward[Side.RED]
        if self._seats:
            self._seats.play_on(self._add_reward)
        self._decisions += 1
        if self.render_mode == "human":
            self.render()
        return legal

    def _restart(self) -> None:
        for _ in range(MAX_RESTARTS):
            self._engine.restart()
            if self._seats:
                self._seats.play_on(self._add_reward)
            if self._engine.first_status.waiting:
                return
        raise StarfrayError("These ships' battles end before the agents have anything to decide.")

    def _add_reward(self, rows: np.ndarray) -> None:
        self._red_reward += self._engine.first_status.reward[Side.RED]

    def _out_of_cycles(self) -> bool:
        return self.max_cycles is not None and self._decisions >= self.max_cycles

    def _rewards(self) -> dict[str, float]:
        reward = self._red_reward, 0.0 - self._red_reward
        return {agent: reward[self._post_of[agent][0]] for agent in self.agents}

    def _shown(self, agent: str, view: np.ndarray, mask: np.ndarray) -> Observation:
        """Copies, with only the agent's own instruments if it is to have no more."""
        panel = self._instruments
        seen = view.copy() if panel is None else view * panel[self._post_of[agent][-1]]
        return {"observation": seen, "action_mask": mask.astype(np.int8)}

    def _deciding_view(self, agent: str) -> Observation:
        return self._shown(agent, self._engine.obs[0], self._engine.mask[0])

    def _viewer(self, agent: str) -> int:
        """The slot of the agent's ship or, if it has none in this battle, of its flagship."""
        battle, (side, *ship) = self._engine.first_battle, self._post_of[agent]
        if not ship or ship[0] >= side_size(battle, side):
            return flagship(battle, side)
        return battle.first_slot[side] + ship[0]
