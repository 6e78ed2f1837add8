"""The kinds of captain: a script, a search and a network."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from starfray.battle import Battle
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, within
from starfray.files.reading import FilePath
from starfray.runtime.engine import Engine
from starfray.runtime.pilots import Pilot, pilot_named
from starfray.runtime.seeds import branches, fractions, words_from
from starfray_agents.captains.protocol import ONLY_ROW, Captain
from starfray_agents.captains.search import MAX_PLAYOUTS, MOST_AT_ONCE, Search

SHORTLIST = 4  # the orders that a weaker level wavers between


class ScriptedCaptain(Captain):
    """`random` or one of a ruleset's tactics. Its chances come from playing the battle out."""

    def __init__(self, ruleset: Ruleset, name: str, seed: int | None) -> None:
        super().__init__(ruleset, name, seed)
        self.pilot = pilot_named(ruleset, name)

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        return engine.choose(self.pilot, rows)

    def _choose(self, engine: Engine, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
        return engine.choose(self.pilot, rows, words)

    def odds(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        if self.pilot != Pilot.RANDOM:
            return super().odds(engine, rows)
        allowed = engine.mask[rows] & ~engine.giving_up(rows)
        allowed |= engine.mask[rows] & ~allowed.any(axis=1, keepdims=True)
        return allowed / allowed.sum(axis=1, keepdims=True)


class SearchCaptain(Captain):
    """Plays each decision out `playouts` times, with `scripted` flying the rest of the battle."""

    def __init__(self, ruleset: Ruleset, playouts: int, seed: int | None) -> None:
        self.playouts = within("The number of playouts", playouts, 1, MAX_PLAYOUTS)
        super().__init__(ruleset, f"search:{playouts}", seed)

    def _choose(self, engine: Engine, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
        count = 1 + len(rows) * self.playouts // (MOST_AT_ONCE + 1)
        parts = zip(np.array_split(rows, count), np.array_split(words, count), strict=True)
        return np.concatenate([self._search(engine, *part).best for part in parts if len(part[0])])

    def _search(self, engine: Engine, rows: np.ndarray, words: np.ndarray) -> Search:
        return Search(self.ruleset, engine.records[rows], engine.mask[rows], self.playouts, words)

    def _weigh(self, battle: Battle) -> tuple[int, np.ndarray]:
        """An order's preference goes by how long it stayed in the running."""
        search = self._search(battle.engine, ONLY_ROW, words_from(self.generator, 1))
        effort, best = search.counts[0].astype(float), search.best[0]
        effort[best] = 2 * effort[best] + 1
        return int(best), effort / effort.sum()


class NetworkCaptain(Captain):
    """A captain file. It samples its orders at `temperature`, and 0 makes it greedy.

    With a `tolerance` it is weaker on purpose: the few best orders all look alike to it, if their
    logits are within so much of the best. It takes a last resort only if that is best.

    A file of an earlier revision may know none of the legal actions. Then `scripted` decides or,
    in a call that gives no battle for it to read, the first legal action is taken.
    """

    plays_out, glances = False, True

    def __init__(
        self, ruleset: Ruleset, path: FilePath, seed: int | None, temperature: float | None
    ) -> None:
        from starfray_agents.captains.file import CaptainFile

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

    def become(self, level: str) -> None:
        """Fly as one of the manifest's weaker levels, and state that level's chances."""
        file, self.tolerance = self.file, self.manifest["tolerances"][level]
        self.file = type(file)(
            file.path, self.ruleset, file.content, self.manifest["outcomes"][level]
        )

    def _from_observations(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        masks = np.asarray(masks, bool)
        if masks.ndim == 2 and not (able := masks.any(axis=1)).all():
            raise StarfrayError(f"The mask of row {able.argmin()} allows no action.")
        return self._sample(observations, masks, words_from(self.generator, len(masks)))

    def _leanings(self, observations: np.ndarray, masks: np.ndarray) -> tuple[Any, Any, float]:
        """The logits, the actions and the temperature that it samples by."""
        logits = self.file.run("logits", observations, masks)
        if not self.tolerance:
            return logits, masks, self.temperature
        ranked = np.sort(logits, axis=1)
        least = np.maximum(ranked[:, -1] - self.tolerance, ranked[:, -SHORTLIST:][:, 0])
        good_enough = (logits >= least[:, None]) & ~self.last_resorts
        good_enough[np.arange(len(logits)), logits.argmax(axis=1)] = True
        return np.zeros_like(logits), good_enough, 1

    def _sample(self, observations: np.ndarray, masks: np.ndarray, words: np.ndarray) -> np.ndarray:
        actions = sample(*self._leanings(observations, masks), words)
        return np.where(self.file.binding.at_a_loss(masks), masks.argmax(axis=1), actions)

    def _choose(self, engine: Engine, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
        actions = self._sample(engine.obs[rows], engine.mask[rows], words)
        return self.file.binding.with_script(actions, engine, rows, words)

    def odds(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        logits, allowed, temperature = self._leanings(engine.obs[rows], engine.mask[rows])
        logits = np.where(allowed, logits.astype(float), -np.inf)
        if temperature:
            odds = _softmax(logits / temperature)
        else:
            odds = np.eye(logits.shape[1])[logits.argmax(axis=1)]
        if (lost := self.file.binding.needs_script(engine, rows)).any():
            odds[lost] = super().odds(engine, rows[lost])
        return odds

    def chances(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        return self.file.run("outcome", engine.obs[rows], engine.mask[rows])

    def _weigh(self, battle: Battle) -> tuple[int, np.ndarray]:
        """A greedy captain ranks the orders that it would not give too."""
        engine = battle.engine
        if self.temperature or self.tolerance or self.file.binding.needs_script(engine, ONLY_ROW):
            return super()._weigh(battle)
        logits = self.file.run("logits", engine.obs, engine.mask)
        return self.act(battle), _softmax(logits.astype(float))[0]


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def sample(
    logits: np.ndarray, masks: np.ndarray, temperature: float, words: np.ndarray
) -> np.ndarray:
    """A draw from each row's softmax over its legal actions, by adding Gumbel noise."""
    scores, legal = np.full(logits.shape, -np.inf), np.nonzero(masks)
    noise = -np.log(-np.log(fractions(branches(words[legal[0]], legal[1]))))
    scores[legal] = logits[legal] + temperature * noise
    return scores.argmax(axis=1)
