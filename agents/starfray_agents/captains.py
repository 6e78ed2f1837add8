"""Captains: anything that gives orders in a battle."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

import numpy as np

import starfray
from starfray.battle import Battle, side_number
from starfray.core import hooks, loops
from starfray.core.records import as_array
from starfray.definition import Ruleset
from starfray.engine import Engine, pilot_named, seed_words
from starfray.errors import StarfrayError
from starfray.files.reading import FilePath
from starfray.setups import plan_from

PLAYOUTS = 200  # behind a scripted captain's chance of winning
HIDDEN_DRAWS = 20


@dataclass(frozen=True)
class RankedOrder:
    action: int
    name: str
    words: str
    preference: float  # the legal orders' sum to 1


@dataclass(frozen=True)
class Advice:
    """The legal orders, best first, and the deciding side's chances."""

    orders: list[RankedOrder]
    win: float
    draw: float
    loss: float


class Captain:
    """Also serves as an environment's `opponent`."""

    pilot: int = loops.CALLER  # the compiled pilot that it is, if any

    def __init__(self, ruleset: Ruleset, name: str, seed: int | None) -> None:
        self.ruleset, self.name = ruleset, name
        self.generator = np.random.default_rng(seed_words(seed, 2))

    def __repr__(self) -> str:
        return f"<Captain {self.name} for {self.ruleset.id}>"

    def __call__(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """An action for each row."""
        raise StarfrayError(f"{self.name} reads the battle and not its observation: use act().")

    def act(self, battle: Battle) -> int:
        """A legal action for the battle's waiting decision."""
        self._check(battle)
        return self._act(battle)

    def advise(self, battle: Battle) -> Advice:
        self._check(battle)
        preferences, chances = self._weigh(battle)
        orders = [
            RankedOrder(a, self.ruleset.actions[a].name, battle.describe(a), float(preferences[a]))
            for a in sorted(battle.legal_actions(), key=lambda action: -preferences[action])
        ]
        return Advice(orders, *map(float, chances))

    def _check(self, battle: Battle) -> None:
        if battle.ruleset is not self.ruleset:
            raise StarfrayError(f"{self.name} flies {self.ruleset.id}, not {battle.ruleset.id}.")
        if battle.done:
            raise StarfrayError("The battle is over, so there is no order to give.")

    def _act(self, battle: Battle) -> int:
        raise NotImplementedError

    def _weigh(self, battle: Battle) -> tuple[np.ndarray, np.ndarray]:
        """A preference for each action, and the chances of a win, a draw and a loss."""
        raise NotImplementedError


class ScriptedCaptain(Captain):
    """`random` or one of a ruleset's tactics. Its chances come from playing the battle out."""

    def __init__(self, ruleset: Ruleset, name: str, seed: int | None) -> None:
        super().__init__(ruleset, name, seed)
        self.pilot = pilot_named(ruleset, name)

    def _act(self, battle: Battle) -> int:
        status = battle.engine.first_status
        own_luck, status.luck = status.luck, self.generator.bit_generator.random_raw()
        action = int(battle.engine.choose(self.pilot)[0])
        status.luck = own_luck
        return action

    def _weigh(self, battle: Battle) -> tuple[np.ndarray, np.ndarray]:
        side = side_number(str(battle.side))
        guesses = [
            battle.copy(int(seed)) for seed in self.generator.integers(1 << 63, size=HIDDEN_DRAWS)
        ]
        for guess in guesses:
            hooks.redraw_hidden(guess.state, side)
        positions = as_array([guess.state for guess in guesses])
        engine = Engine(self.ruleset, plan_from(self.ruleset, positions), PLAYOUTS)
        engine.seed(int(self.generator.integers(1 << 63)))
        engine.command(loops.BEGIN)
        choices = np.bincount(engine.choose(self.pilot), minlength=len(self.ruleset.actions))
        engine.status["pilot"] = self.pilot
        engine.command(loops.BEGIN)
        results = np.sign(engine.status["reward"][:, side])
        return choices / PLAYOUTS, np.array([np.mean(results == sign) for sign in (1, 0, -1)])


class NetworkCaptain(Captain):
    """A captain file. It samples its orders at `temperature`, and 0 makes it greedy."""

    def __init__(
        self, ruleset: Ruleset, path: FilePath, seed: int | None, temperature: float | None
    ) -> None:
        from starfray_agents.captain_file import CaptainFile

        super().__init__(ruleset, os.fspath(path), seed)
        self.file = CaptainFile(path, ruleset)
        self.manifest = self.file.manifest
        self.temperature = self.file.temperature if temperature is None else temperature
        if not 0 <= self.temperature < np.inf:
            raise StarfrayError(f"temperature must be 0 or more, not {self.temperature}.")

    def __call__(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        logits = self.file.run("logits", observations, masks)
        return sample(logits, np.asarray(masks, bool), self.temperature, self.generator)

    def _act(self, battle: Battle) -> int:
        return int(self(battle.observation()[None], battle.action_mask()[None])[0])

    def _weigh(self, battle: Battle) -> tuple[np.ndarray, np.ndarray]:
        inputs = battle.observation()[None], battle.action_mask()[None]
        logits = self.file.run("logits", *inputs)[0].astype(float)
        weights = np.exp(logits - logits.max())
        return weights / weights.sum(), self.file.run("outcome", *inputs)[0]


def sample(
    logits: np.ndarray, masks: np.ndarray, temperature: float, generator: np.random.Generator
) -> np.ndarray:
    """A draw from each row's softmax over its legal actions, by adding Gumbel noise."""
    scores = np.full(logits.shape, -np.inf)
    scores[masks] = logits[masks] + temperature * generator.gumbel(size=np.count_nonzero(masks))
    return scores.argmax(axis=1)


def load_captain(
    ruleset: str,
    captain: Any = "scripted",
    seed: int | None = None,
    temperature: float | None = None,
) -> Captain:
    """`random`, `scripted`, `scripted:NAME`, or the path of a captain file."""
    found = starfray.ruleset(ruleset)
    if isinstance(captain, Captain):
        return captain
    name = os.fspath(captain)
    if name.lower().endswith(".onnx") or os.sep in name:
        return NetworkCaptain(found, name, seed, temperature)
    return ScriptedCaptain(found, name, seed)
