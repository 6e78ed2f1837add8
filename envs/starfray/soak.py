"""Soak testing: random and scripted play over every kind of set-up, with all limits checked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from starfray.batch import Batch
from starfray.core.names import NOBODY, Names
from starfray.core.records import Field, part
from starfray.core.state import MAX_SHIPS
from starfray.definition import Ruleset
from starfray.errors import StarfrayError
from starfray.jit.machine import OBSERVATION_LIMIT
from starfray.runtime.pilots import Pilot
from starfray.runtime.seeds import generator_for
from starfray.runtime.setups import Setup

MAX_DECISIONS = 200_000  # in one battle; beyond this it counts as a hang
SCRIPTED_SHARE = 0.4  # of rows; the tactics reach late positions that random play does not


def any_house_rules(ruleset: Ruleset, generator: np.random.Generator) -> dict[str, Any]:
    """A draw of every house rule that is a switch or a choice."""
    rules: dict[str, Any] = {}
    for key, default in ruleset.house_rules():
        if isinstance(default, bool):
            rules[key] = bool(generator.integers(2))
        elif isinstance(default, Names):
            rules[key] = type(default).at(int(generator.integers(len(type(default)))))
    return rules


def varied_setups(ruleset: Ruleset, generator: np.random.Generator, count: int) -> list[Setup]:
    """Each scenario in turn: as it is, under house rules, and with invented and wild ships."""
    scenarios, setups = list(ruleset.scenarios), []

    def fleet(wild: bool) -> list[Any]:
        ships = [ruleset.ship_spec.invent(generator, wild) for _ in range(3)]
        pool = [*ships, *(() if wild else ruleset.roster)]
        return [pool] * int(generator.integers(1, MAX_SHIPS + 1))

    for index in range(count):
        turn, scenario = divmod(index, len(scenarios))
        rules = any_house_rules(ruleset, generator) if turn % 4 else None
        sides = [fleet(wild=turn % 4 == 3) for _ in range(2)] if turn % 4 > 1 else [None, None]
        setups.append(Setup(ruleset, scenarios[scenario], sides[0], sides[1], rules))
    return setups


def out_of_range(ruleset: Ruleset, battles: np.ndarray) -> Iterator[str]:
    """The fields that hold a value outside their declared range, in any of these battles."""

    def search(field: Field, values: np.ndarray, path: str) -> Iterator[str]:
        if field.kind == "part":
            for key, inner in field.ctype.schema.items():
                yield from search(inner, values[key], f"{path}.{key}")
        elif field.item is not None:
            yield from search(field.item, values, path)
        elif field.kind not in ("text", "labels", "stream"):
            low, high = _limits(ruleset, field)
            if not low <= values.min() <= values.max() <= high:
                yield f"{path} runs from {values.min()} to {values.max()}, not {low} to {high}"

    return search(part(ruleset.battle), battles, "battle")


def _limits(ruleset: Ruleset, field: Field) -> tuple[float, float]:
    if field.kind == "name":
        return field.low, max(ruleset.vocabulary(field))
    if field.kind == "slot":
        return NOBODY, ruleset.battle.schema["ships"].high - 1
    return (0, 1) if field.kind == "flag" else (field.low, field.high)


@dataclass
class Soaked:
    decisions: int
    battles: int
    longest: int  # decisions in one battle
    offered: np.ndarray  # whether each action was ever legal


def soak(
    ruleset: Ruleset, seed: int, steps: int, rows: int = 512, setups: int = 128, audit: int = 8
) -> Soaked:
    """Play `steps` decisions in each row, raising AssertionError at the first fault.

    Masks, observations and rewards are checked at every step. At every `audit`th, so are all
    fields' ranges, and one row's invariants.
    """
    generator = generator_for(seed, "soak")
    batch = Batch.from_setups(varied_setups(ruleset, generator, setups), rows, seed=seed)
    tactics = Pilot.SCRIPTED + generator.integers(len(ruleset.tactics), size=rows)
    scripted = generator.random(rows) < SCRIPTED_SHARE
    result = Soaked(steps * rows, 0, 0, np.zeros(len(ruleset.actions), bool))
    length = np.zeros(rows, np.int64)
    for step in range(steps):
        whim = generator.random(rows)
        pilots = np.where(scripted & (whim > 0.1), tactics, Pilot.RANDOM)
        batch.step(batch.engine.choose(np.where(whim < 0.01, Pilot.RECKLESS, pilots)))
        length += 1
        result.longest = max(result.longest, int(length.max()))
        length[batch.done] = 0
        result.battles += int(batch.done.sum())
        result.offered |= batch.mask.any(axis=0)
        faults = [*_step_faults(batch, result.longest)]
        if step % audit == 0:
            faults += out_of_range(ruleset, batch.engine.records)
            try:
                record, _ = batch.engine.saved(int(generator.integers(rows)))
                ruleset.verify(ruleset.battle.from_buffer_copy(record))
            except StarfrayError as error:
                faults.append(str(error))
        if faults:
            raise AssertionError(f"{ruleset.name}, seed {seed}, step {step}: {'; '.join(faults)}")
    return result


def _step_faults(batch: Batch, longest: int) -> Iterator[str]:
    if longest > MAX_DECISIONS:
        yield "a battle does not end"
    if (np.count_nonzero(batch.mask, axis=1) < 2).any():
        yield "a decision offers no choice"
    if not -OBSERVATION_LIMIT <= batch.obs.min() <= batch.obs.max() <= OBSERVATION_LIMIT:
        yield "an observation lies outside its space"
    if batch.reward.sum(axis=1).any() or batch.reward[~batch.done].any():
        yield "rewards are not zero-sum, or come before the end"
    if not np.isin(np.abs(batch.reward), (0, 0.5, 1)).all():
        yield "a reward is not 0, 0.5 or 1"
