"""Importing this registers each ruleset with OpenSpiel, as `starfray_NAME`.

Red is player 0. Each die is a chance node, and so is every other draw, such as that of the ships.
"""

from __future__ import annotations

import hashlib
from functools import cache
from typing import Any

import numpy as np
import pyspiel

from starfray import registry
from starfray.battle import Battle
from starfray.core.events import EVERYONE
from starfray.core.names import SIDES
from starfray.core.sides import flagship
from starfray.files.reading import read_table
from starfray.runtime.dictation import RECORDER, Draws
from starfray.runtime.engine import Engine
from starfray.runtime.narration import grouped
from starfray.runtime.seeds import MAX_SEED
from starfray.runtime.setups import Setup
from starfray.soak import MAX_DECISIONS

PARAMETERS = {"scenario": "duel", "red": "", "blue": "", "round_limit": 0, "position": ""}
MOST_OUTCOMES = 8192  # of one draw: a gun among all of a ship's
Kind = pyspiel.GameType


@cache
def _game_type(name: str) -> Any:
    return Kind(
        short_name=f"starfray_{name}",
        long_name=f"Starfray {name}",
        dynamics=Kind.Dynamics.SEQUENTIAL,
        chance_mode=Kind.ChanceMode.EXPLICIT_STOCHASTIC,
        information=Kind.Information.IMPERFECT_INFORMATION,
        utility=Kind.Utility.ZERO_SUM,
        reward_model=Kind.RewardModel.TERMINAL,
        max_num_players=len(SIDES),
        min_num_players=len(SIDES),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=PARAMETERS,
    )


class Game(pyspiel.Game):
    """`red` and `blue` are ships with `+` between them. `position` is a file to play on from."""

    name: str

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        info = pyspiel.GameInfo(
            num_distinct_actions=len(registry.ruleset(self.name).actions),
            max_chance_outcomes=MOST_OUTCOMES,
            num_players=len(SIDES),
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=MAX_DECISIONS,
        )
        super().__init__(_game_type(self.name), info, params or {})
        self.terms: tuple[Any, ...] = (self.name, *(PARAMETERS | (params or {})).values())
        _engine(*self.terms)

    def new_initial_state(self) -> State:
        return State(self)

    def make_py_observer(self, kind: Any = None, params: Any = None) -> Observer:
        return Observer(self.name, bool(getattr(kind, "perfect_recall", False)))


@cache
def _engine(
    name: str, scenario: str, red: str, blue: str, round_limit: int, position: str
) -> Engine:
    """The one in which all of a game's states are played. A state keeps only its record."""
    ruleset = registry.ruleset(name)
    if position:
        battle = Battle.from_dict({"environment": ruleset.id} | read_table(position))
        engine = Engine.at(ruleset, battle.engine.records, 1)
    else:
        fleets = (ships.split("+") if ships else None for ships in (red, blue))
        rules = {"round_limit": round_limit} if round_limit else None
        engine = Engine.of([Setup(ruleset, scenario, next(fleets), next(fleets), rules)], 1)
    engine.event_log = []
    return engine


class State(pyspiel.State):
    """An action is played again from its start after each die, until it wants no more."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.terms = game.terms
        self.record, self.action, self.draws = b"", 0, Draws()  # the action is under way
        self.outcomes = 0  # of the draw that it wants
        self.player, self.legal, self.result = pyspiel.PlayerId.CHANCE, tuple[int, ...](), 0.0
        self.memories = ("",) * len(SIDES)  # a digest of all that each side has seen and done
        self._play()

    @property
    def battle(self) -> Battle:
        """The battle at its latest decision, to describe or to ask a captain about."""
        return Battle.from_row(self._loaded())

    def current_player(self) -> int:
        return pyspiel.PlayerId.CHANCE if self.outcomes else self.player

    def is_terminal(self) -> bool:
        return self.current_player() == pyspiel.PlayerId.TERMINAL

    def returns(self) -> list[float]:
        return [self.result, 0.0 - self.result]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(outcome, 1 / self.outcomes) for outcome in range(self.outcomes)]

    def resample_from_infostate(self, player: int, sampler: Any) -> State:
        """The same state to the deciding player, with all that is hidden from it drawn anew."""
        twin, known = self.clone(), self._loaded()
        guesses = Engine.at(known.ruleset, known.records, 1)
        guesses.seed(int(sampler() * MAX_SEED))
        guesses.guess(1)
        twin.record = guesses.saved()[0]
        return twin

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.legal)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"face {action + 1}"
        return registry.ruleset(self.terms[0]).actions[action].name

    def _apply_action(self, action: int) -> None:
        if self.outcomes:
            self.draws = Draws((*self.draws, action + 1))
        elif action in self.legal:
            self.action = action
        else:
            self.battle.apply(action)  # which refuses it, with the reason
        self._play()

    def _loaded(self) -> Engine:
        engine = _engine(*self.terms)
        engine.event_log = []
        engine.load(self.record, 0)
        return engine

    def _play(self) -> None:
        engine = self._loaded() if self.record else _engine(*self.terms)
        engine.set_streams(0, 0)
        if self.record:
            engine.step(self.action, faces=self.draws)
        else:
            engine.begin(self.draws)
        self.outcomes = RECORDER.table.sides_wanted
        if self.outcomes:
            return
        status, actor = engine.first_status, self.player
        self.record, self.draws, self.result = engine.saved()[0], Draws(), status.reward[0]
        self.player = status.side if status.waiting else pyspiel.PlayerId.TERMINAL
        self.legal = tuple(np.flatnonzero(engine.mask[0]).tolist())
        events = grouped(RECORDER.recorded().tolist())
        self.memories = tuple(
            _digest(
                memory,
                self.action if side == actor else None,
                [(*e[:4], *e[4], dice) for e, dice in events if e[1] in (EVERYONE, side)],
                (engine.obs.tobytes(), self.legal) if side == self.player else None,
            )
            for side, memory in enumerate(self.memories)
        )

    def __str__(self) -> str:
        under_way = f", action {self.action} with {list(self.draws)}" if self.outcomes else ""
        return " ".join(self.memories) + under_way


class Observer:
    """With `recall`, a side's information state. Otherwise its observation, as in every adapter."""

    def __init__(self, name: str, recall: bool) -> None:
        self.recall = recall
        self.tensor = np.zeros(0 if recall else len(registry.ruleset(name).fields), np.float32)
        self.dict = {} if recall else {"observation": self.tensor}

    def set_from(self, state: State, player: int) -> None:
        if self.recall or not state.record:
            self.tensor.fill(0)
            return
        engine = state._loaded()
        battle = engine.first_battle
        viewer = battle.task.ship if player == state.player else flagship(battle, player)
        self.tensor[:] = engine.peek(viewer)

    def string_from(self, state: State, player: int) -> str:
        if self.recall:
            return f"{SIDES[player]} {state.memories[player]}"
        self.set_from(state, player)
        return f"{SIDES[player]} {_digest(self.tensor.tobytes())}"


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=12).hexdigest()


for _name in registry.rulesets():
    _class = globals()[f"Game_{_name}"] = type(f"Game_{_name}", (Game,), {"name": _name})
    pyspiel.register_game(_game_type(_name), _class)
