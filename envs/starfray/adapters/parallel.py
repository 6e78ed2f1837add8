"""The PettingZoo Parallel environment."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from starfray.adapters.common import PASS
from starfray.adapters.crewed import Crewed, Observation
from starfray.errors import StarfrayError

Infos = dict[str, dict[str, Any]]
Flags = dict[str, bool]


class Parallel(Crewed, ParallelEnv):
    """One step is one decision, by `info["active_agent"]`. The others can only pass."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        self.active_agent: str | None = self._begin(seed)
        return self._observations(), self._infos()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], Flags, Flags, Infos]:
        if not self.agents or self.active_agent is None:
            raise StarfrayError("No battle is in progress. Call reset() first.")
        actor = self.active_agent
        if actor not in actions:
            raise StarfrayError(f"There is no action for {actor}, whose decision it is.")
        waiting = {a: self.ruleset.action(actions.get(a, PASS)) for a in self.agents if a != actor}
        offenders = [agent for agent, action in waiting.items() if action != PASS]
        for agent in offenders:
            self._illegal.report(waiting[agent], f"for {agent}, who is waiting")
        if not self._play(actor, actions[actor]):
            offenders.append(actor)
        status = self._engine.first_status
        ended, cut_short = status.done, self._out_of_cycles() and not status.done
        deciding = status.side, status.ship, status.station
        self.active_agent = None if ended or cut_short else self._agent_at[deciding]
        infos = self._infos()
        for agent in offenders:
            infos[agent]["illegal_action"] = True
        flags = dict.fromkeys(self.agents, ended), dict.fromkeys(self.agents, cut_short)
        result = self._observations(), self._rewards(), *flags, infos
        if self.active_agent is None:
            self.agents = []
        return result

    def _infos(self) -> Infos:
        return {agent: {"active_agent": self.active_agent} for agent in self.agents}

    def _observations(self) -> dict[str, Observation]:
        only_pass = np.arange(self._width) == PASS
        viewers = {agent: self._viewer(agent) for agent in self.agents}
        views = {viewer: self._engine.peek(viewer) for viewer in set(viewers.values())}
        return {
            agent: self._deciding_view(agent)
            if agent == self.active_agent
            else self._shown(agent, views[viewer], only_pass)
            for agent, viewer in viewers.items()
        }


def parallel_env(ruleset: str, **options: Any) -> Parallel:
    """A PettingZoo Parallel environment. The options are those of `Crewed`."""
    return Parallel(ruleset, **options)
