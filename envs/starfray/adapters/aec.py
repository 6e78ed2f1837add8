"""The PettingZoo AEC environment."""

from __future__ import annotations

from typing import Any

import numpy as np
from pettingzoo import AECEnv

from starfray.adapters.crewed import Crewed, Observation
from starfray.errors import StarfrayError


class AEC(Crewed, AECEnv):
    """One step is one decision. An agent that is not deciding has no legal action."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.agent_selection = self._begin(seed)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._over = self._paid = False

    def observe(self, agent: str) -> Observation:
        self._require_reset()
        if agent == self.agent_selection and not self._over:
            return self._deciding_view(agent)
        view = self._engine.peek(self._viewer(agent))
        return self._shown(agent, view, np.zeros(self._width))

    def step(self, action: Any) -> None:
        if not self.agents:
            raise StarfrayError("No battle is in progress. Call reset() first.")
        if self._over:
            self._was_dead_step(action)
            return
        agent = self.agent_selection
        self.infos[agent] = {} if self._play(agent, action) else {"illegal_action": True}
        self._cumulative_rewards[agent] = 0.0
        status = self._engine.first_status
        paid = self._red_reward != 0
        if paid or self._paid:  # most steps pay nothing, and leave the zeros as they are
            self.rewards, self._paid = self._rewards(), paid
            self._accumulate_rewards()
        if status.done:
            self.terminations, self._over = dict.fromkeys(self.agents, True), True
        elif self._out_of_cycles():
            self.truncations, self._over = dict.fromkeys(self.agents, True), True
        else:
            self.agent_selection = self._agent_at[status.side, status.ship, status.station]


def env(ruleset: str, **options: Any) -> AEC:
    """A PettingZoo AEC environment. The options are those of `Crewed`."""
    return AEC(ruleset, **options)
