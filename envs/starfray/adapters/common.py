"""What all the adapters share: spaces, the handling of illegal actions, and rendering."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from gymnasium import spaces

from starfray.battle import Battle
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, unknown
from starfray.jit.machine import OBSERVATION_LIMIT
from starfray.runtime.engine import Engine
from starfray.runtime.narration import transcript

RENDER_MODES = ["human", "ansi", "rgb_array"]
RENDER_FPS = 4
PASS = 0
NOT_RESET = "Call reset() first."


def one_of(kind: str, given: Any, known: list[Any]) -> Any:
    if given not in known:
        raise unknown(kind, given, map(str, known))
    return given


def observation_space(ruleset: Ruleset) -> spaces.Box:
    shape = (len(ruleset.fields),)
    return spaces.Box(-OBSERVATION_LIMIT, OBSERVATION_LIMIT, shape, np.float32)


class IllegalActions:
    """Raises at an illegal action or, under `replace`, warns of the first."""

    def __init__(self, ruleset: Ruleset, policy: str) -> None:
        self.ruleset = ruleset
        self.strict = one_of("illegal-action policy", policy, ["replace", "raise"]) == "raise"
        self.warned = False

    def report(self, action: int, where: str) -> None:
        message = f"Action {self.ruleset.action_name(action)} is illegal {where}."
        if self.strict:
            raise StarfrayError(message)
        if not self.warned:
            self.warned = True
            instead = "Each such is replaced by the first legal action that does not give up."
            warnings.warn(f"{message} {instead}", stacklevel=4)


class Renderer:
    """Shows an engine's one battle. `ansi` tells what has happened since it was last asked."""

    def __init__(self, engine: Engine, mode: str | None) -> None:
        self.engine = engine
        self.mode = one_of("render mode", mode, [*RENDER_MODES, None])
        self.told = 0
        self.window: Any = None
        if mode == "ansi":
            engine.event_log = []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"window": None}

    def render(self) -> Any:
        if self.mode is None:
            warnings.warn("render() needs a render_mode, given at construction.", stacklevel=3)
            return None
        battle = Battle.from_row(self.engine)
        if self.mode == "ansi":
            return self._tell(battle)
        if self.mode == "rgb_array":
            return battle.picture()
        from starfray.render.window import Window

        self.window = self.window or Window(f"Starfray: {battle.ruleset.title}", RENDER_FPS)
        self.window.show(battle.picture())
        return None

    def _tell(self, battle: Battle) -> str:
        events = battle.events()
        story, self.told = transcript(events[self.told :]), len(events)
        if battle.ship is None:
            return story
        decision = battle.ruleset.decisions.at(battle.state.task.decision)
        return f"{story}\n  {battle.ships[battle.ship]} must {decision.text}.".lstrip("\n")

    def close(self) -> None:
        if self.window is not None:
            self.window.close()
            self.window = None
