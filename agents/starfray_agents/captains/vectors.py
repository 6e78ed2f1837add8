"""Test vectors: what a port of a captain to another engine must reproduce."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from starfray.batch import Batch
from starfray.battle import Battle
from starfray.core import hooks
from starfray.errors import within
from starfray.files.reading import FilePath, write_whole
from starfray.runtime.seeds import generator_for
from starfray_agents.captains.file import CaptainFile

FORMAT = 1
CASES, MAX_CASES = 32, 10_000
TOLERANCE = 1e-3  # of a logit or a chance: float32 sums differ with the order of their terms
CASES_A_ROW = 100  # few cases come from few battles, so as to get beyond the openings
MOST_STEPS_BETWEEN = 24
REPEATS = 0.05  # the share of repeated decisions that is kept, since a small game has few others


def beside(captain: FilePath) -> Path:
    """Where export puts a captain file's vectors."""
    return Path(captain).with_suffix(".vectors.json")


def write_vectors(file: CaptainFile, path: FilePath, count: int = CASES) -> None:
    write_whole(path, json.dumps(vectors(file, count), separators=(",", ":")).encode())


def vectors(file: CaptainFile, count: int = CASES, positions: bool = True) -> dict[str, Any]:
    """`count` decisions from every scenario. The positions make up most of the size."""
    numbers = range(within("The number of cases", count, 1, MAX_CASES))
    cases = [
        ({"position": battle.to_dict()} if positions else {}) | _case(file, battle)
        for _, battle in zip(numbers, _decisions(file, 1 + count // CASES_A_ROW), strict=False)
    ]
    head = {"format": FORMAT, "environment": file.ruleset.id, "revision": file.revision}
    return head | {"tolerance": TOLERANCE, "cases": cases}


def _decisions(file: CaptainFile, rows: int) -> Iterator[Battle]:
    """From battles in which the captain gives half of the orders, and random play the rest."""
    ruleset, generator = file.ruleset, generator_for(0, "vectors")
    seen: set[bytes] = set()
    for batch in cycle([Batch(ruleset.name, rows, scenario=s, seed=0) for s in ruleset.scenarios]):
        for _ in range(generator.integers(1, MOST_STEPS_BETWEEN)):
            own = file.run("logits", batch.obs, batch.mask).argmax(axis=1)
            heeded = (generator.random(rows) < 0.5) & ~file.binding.at_a_loss(batch.mask)
            batch.step(np.where(heeded, own, batch.random_actions()))
        for row in np.flatnonzero(~file.binding.at_a_loss(batch.mask)).tolist():
            if (sight := batch.obs[row].tobytes()) not in seen or generator.random() < REPEATS:
                seen.add(sight)
                yield batch.battle(row)


def _case(file: CaptainFile, battle: Battle) -> dict[str, Any]:
    """In the file's own layout, since a port follows the manifest."""
    ruleset, view, binding = file.ruleset, file.ruleset.view(), file.binding
    hooks.observe(battle.state, battle.state.task.ship, view)
    unscaled = zip(ruleset.fields, _decimals(np.frombuffer(bytes(view), np.float32)), strict=True)
    inputs = binding.observations(battle.engine.obs), binding.masks(battle.engine.mask)
    logits = file.run_as_stored("logits", *inputs)[0]
    return {
        "fields": {f.name: n for f, n in unscaled if n and f.name in binding.own.fields},
        "observation": _decimals(inputs[0][0]),
        "mask": inputs[1][0].astype(int).tolist(),
        "logits": _decimals(logits),
        "outcome": _decimals(file.run_as_stored("outcome", *inputs)[0]),
        "order": binding.own.actions[logits.argmax()],
    }


def _decimals(numbers: np.ndarray) -> list[float]:
    return numbers.astype(float).round(7).tolist()
