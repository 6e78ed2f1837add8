"""Timing workloads in turns, so that a busy spell on the machine slows them all alike."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

import starfray
from starfray.runtime.pilots import Pilot
from starfray_agents.benchmarks import peers, workloads
from starfray_agents.benchmarks.workloads import Workload

BASELINE = "PettingZoo Connect Four"
TRAINING_BASELINE = "MaskablePPO defaults on PettingZoo Connect Four"
LARGE_ROWS = 65_536
TURNS = 5


def _rate(workload: Workload, seconds: float) -> float:
    done, began = 0, time.perf_counter()
    while not done or time.perf_counter() - began < seconds:
        done += workload()
    return done / (time.perf_counter() - began)


def _rates(timed: dict[str, Workload], seconds: float) -> dict[str, list[float]]:
    for workload in timed.values():
        workload()
    turns = [
        {key: _rate(work, seconds / TURNS) for key, work in timed.items()} for _ in range(TURNS)
    ]
    return {key: [turn[key] for turn in turns] for key in timed}


def _against(rates: dict[str, list[float]], key: str, baseline: str) -> dict[str, Any]:
    ratios = [ours / theirs for ours, theirs in zip(rates[key], rates[baseline], strict=True)]
    return {"per_second": median(rates[key]), "ratio": median(ratios), "against": baseline}


def _ruleset(name: str, seconds: float, baseline: Workload, large: bool) -> dict[str, Any]:
    timed = {
        "aec": workloads.aec(name),
        BASELINE: baseline,
        "batch": workloads.batch(name),
        "two_threads": workloads.batch(name, threads=2),
        **({"large_batch": workloads.batch(name, LARGE_ROWS)} if large else {}),
        "vector": workloads.vector(name),
        "copy": workloads.copying(name),
        "scripted_battles": workloads.scripted_battles(name),
    }
    rates = _rates(timed, seconds)
    bases = {"two_threads": "batch", "large_batch": "batch"}
    keys = [key for key in timed if key not in (BASELINE, "scripted_battles")]
    return {key: _against(rates, key, bases.get(key, BASELINE)) for key in keys} | {
        "scripted_battles": {"per_second": median(rates["scripted_battles"])},
        "decisions_per_battle": {
            "random": workloads.decisions_per_battle(name, Pilot.RANDOM),
            "scripted": workloads.decisions_per_battle(name, Pilot.SCRIPTED),
        },
        "record_bytes": starfray.ruleset(name).battle.dtype.itemsize,
    }


def measure(
    names: Sequence[str], seconds: float, full: bool, advance: Callable[[int], None]
) -> dict[str, Any]:
    """Each rate is the median of five turns, and each ratio the median of the turns' ratios."""
    baseline = workloads.connect_four()
    result: dict[str, Any] = {"rulesets": {}}
    for name in names:
        result["rulesets"][name] = _ruleset(name, seconds, baseline, full)
        advance(1)
    others = {BASELINE: baseline} | {key: make() for key, make in peers.installed().items()}
    rates = _rates(others, seconds)
    result["peers"] = {key: _against(rates, key, BASELINE) for key in others}
    advance(1)
    if full:
        _add_training(result, seconds)
    advance(1)
    return result


def _add_training(result: dict[str, Any], seconds: float) -> None:
    try:
        from starfray_agents.benchmarks import learning
    except ImportError:  # the train extra is not installed
        return
    timed = {name: learning.self_play(name) for name in result["rulesets"]}
    rates = _rates(timed | {TRAINING_BASELINE: learning.connect_four_defaults()}, seconds)
    result["peers"][TRAINING_BASELINE] = {"per_second": median(rates[TRAINING_BASELINE])}
    for name, figures in result["rulesets"].items():
        figures["training"] = _against(rates, name, TRAINING_BASELINE)
        figures["training"]["share_outside_libraries"] = learning.share_outside_libraries(name)
