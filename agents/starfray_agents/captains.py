"""Captains: anything that gives orders in a battle."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import starfray
from starfray.battle import Battle
from starfray.core import loops
from starfray.core.names import tidy_key
from starfray.definition import Ruleset
from starfray.engine import Engine, pilot_named, pilot_names, seed_words
from starfray.errors import StarfrayError, unknown, within
from starfray.files.reading import FilePath, is_text
from starfray_agents.playouts import Playouts
from starfray_agents.search import MAX_PLAYOUTS, MOST_AT_ONCE, Search

PLAYOUTS = 200  # behind the chances that a captain with no network states, and plain `search`
SHIPPED = Path(__file__).parent / "aces"
LEVELS = ("cadet", "officer", "ace")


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
        playouts, which = Playouts(self.ruleset, battle.engine.battles), np.zeros(PLAYOUTS, int)
        luck = self.generator.bit_generator.random_raw(PLAYOUTS)
        choices = playouts.choices(which, luck, np.full(PLAYOUTS, self.pilot))
        preferences = np.bincount(choices, minlength=len(self.ruleset.actions)) / PLAYOUTS
        return preferences, _chances(playouts.rewards(which, luck, choices, self.pilot))


class SearchCaptain(Captain):
    """Plays each decision out `playouts` times, with `scripted` flying the rest of the battle."""

    def __init__(self, ruleset: Ruleset, playouts: int, seed: int | None) -> None:
        self.playouts = within("The number of playouts", playouts, 1, MAX_PLAYOUTS)
        super().__init__(ruleset, f"search:{playouts}", seed)

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        """An action for each of these rows."""
        parts = np.array_split(rows, 1 + len(rows) * self.playouts // (MOST_AT_ONCE + 1))
        return np.concatenate([self._search(engine, part).best for part in parts if len(part)])

    def _search(self, engine: Engine, rows: np.ndarray) -> Search:
        positions, masks = engine.battles[rows], engine.mask[rows]
        return Search(self.ruleset, positions, masks, self.playouts, self.generator)

    def _act(self, battle: Battle) -> int:
        return int(self.command(battle.engine, np.arange(1))[0])

    def _weigh(self, battle: Battle) -> tuple[np.ndarray, np.ndarray]:
        """An order's preference goes by how long it stayed in the running."""
        search = self._search(battle.engine, np.arange(1))
        effort, best = search.counts[0].astype(float), search.best[0]
        effort[best] = 2 * effort[best] + 1
        luck = self.generator.bit_generator.random_raw(PLAYOUTS)
        rewards = search.playouts.rewards(np.zeros(PLAYOUTS, int), luck, np.full(PLAYOUTS, best))
        return effort / effort.sum(), _chances(rewards)


def _chances(rewards: np.ndarray) -> np.ndarray:
    return np.array([np.mean(np.sign(rewards) == sign) for sign in (1, 0, -1)])


class NetworkCaptain(Captain):
    """A captain file. It samples its orders at `temperature`, and 0 makes it greedy.

    With a `tolerance` it is weaker on purpose: orders whose logits are within so much of the best
    all look alike to it, and it never takes one that is worse. It gives up only if that is best.

    A file of an earlier revision may know none of the legal actions. Then `scripted` decides or,
    in a call that gives no battle for it to read, the first legal action is taken.
    """

    def __init__(
        self, ruleset: Ruleset, path: FilePath, seed: int | None, temperature: float | None
    ) -> None:
        from starfray_agents.captain_file import CaptainFile

        super().__init__(ruleset, os.fspath(path), seed)
        self.file = CaptainFile(path, ruleset)
        self.manifest = self.file.manifest
        self.tolerance = 0.0
        self.last_resorts = np.isin(
            list(ruleset.action_numbers), self.manifest.get("last_resorts", [])
        )
        self.temperature = self.file.temperature if temperature is None else temperature
        if not 0 <= self.temperature < np.inf:
            raise StarfrayError(f"temperature must be 0 or more, not {self.temperature}.")

    def __call__(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        logits, masks = self.file.run("logits", observations, masks), np.asarray(masks, bool)
        if self.tolerance:
            good_enough = logits >= logits.max(axis=1, keepdims=True) - self.tolerance
            good_enough &= ~self.last_resorts
            good_enough[np.arange(len(logits)), logits.argmax(axis=1)] = True
            actions = sample(np.zeros_like(logits), good_enough, 1, self.generator)
        else:
            actions = sample(logits, masks, self.temperature, self.generator)
        return np.where(self.file.binding.at_a_loss(masks), masks.argmax(axis=1), actions)

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        """An action for each of these rows."""
        actions = self(engine.obs[rows], engine.mask[rows])
        return self.file.binding.with_script(actions, engine, rows)

    def _act(self, battle: Battle) -> int:
        if self.file.binding.at_a_loss(battle.engine.mask)[0]:
            seed = self.generator.bit_generator.random_raw()
            return ScriptedCaptain(self.ruleset, "scripted", seed).act(battle)
        return int(self(battle.engine.obs, battle.engine.mask)[0])

    def _weigh(self, battle: Battle) -> tuple[np.ndarray, np.ndarray]:
        inputs = battle.engine.obs, battle.engine.mask
        logits = self.file.run("logits", *inputs)[0].astype(float)
        if self.file.binding.at_a_loss(battle.engine.mask)[0]:
            logits[self._act(battle)] = 0
        weights = np.exp(logits - logits.max())
        return weights / weights.sum(), self.file.run("outcome", *inputs)[0]


def sample(
    logits: np.ndarray, masks: np.ndarray, temperature: float, generator: np.random.Generator
) -> np.ndarray:
    """A draw from each row's softmax over its legal actions, by adding Gumbel noise."""
    scores = np.full(logits.shape, -np.inf)
    scores[masks] = logits[masks] + temperature * generator.gumbel(size=np.count_nonzero(masks))
    return scores.argmax(axis=1)


def is_captain_file(name: str) -> bool:
    return not is_text(name) and (name.lower().endswith(".onnx") or os.sep in name)


def load_captain(
    ruleset: str,
    captain: Any = "scripted",
    seed: int | None = None,
    temperature: float | None = None,
) -> Captain:
    """A captain by its name, such as `ace`, `scripted:NAME` or `search:200`, or from its file."""
    found = starfray.ruleset(ruleset)
    if isinstance(captain, Captain):
        return captain
    name = os.fspath(captain)
    if is_captain_file(name):
        return NetworkCaptain(found, name, seed, temperature)
    kind, colon, playouts = (tidy_key(part) for part in name.partition(":"))
    if kind == "search":
        if colon and not (playouts.isdecimal() and len(playouts) < 20):
            raise StarfrayError(f"search:N takes a number of playouts, not {playouts!r}.")
        return SearchCaptain(found, int(playouts or PLAYOUTS), seed)
    if kind in LEVELS and not colon:
        return _shipped(found, kind, seed, temperature)
    try:
        return ScriptedCaptain(found, name, seed)
    except StarfrayError:
        known = [*LEVELS, *pilot_names(found), f"search:{PLAYOUTS}"]
        raise unknown("captain", name, known) from None


def ace_file(ruleset: Ruleset) -> Path:
    return SHIPPED / f"{ruleset.name}-v{ruleset.version}.onnx"


def _shipped(ruleset: Ruleset, level: str, seed: int | None, temperature: float | None) -> Captain:
    if not ace_file(ruleset).exists():
        raise StarfrayError(f"No {level} ships for {ruleset.id}. `starfray train` makes a captain.")
    captain = NetworkCaptain(ruleset, ace_file(ruleset), seed, temperature)
    captain.name = level
    if level != "ace":
        captain.tolerance = captain.manifest["tolerances"][level]
    return captain
