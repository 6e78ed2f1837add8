"""Soak the rules: soak.py [RULESET ...] [--decisions N] [--seed S].

Each round draws new set-ups: every scenario, with house rules, invented ships and ships at the
limits of their figures. Any fault stops the run with its seed.
"""

import argparse
import json
import resource
import time

import starfray
from starfray.soak import soak

ROWS, STEPS = 1024, 4000
MOST_GROWTH_MB = 32  # in peak memory, after the first round


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def soak_ruleset(name: str, decisions: int, seed: int) -> dict[str, object]:
    began, rounds, peaks = time.monotonic(), [], []
    for offset in range(-(-decisions // (ROWS * STEPS))):
        rounds.append(soak(starfray.ruleset(name), seed + offset, STEPS, ROWS, audit=32))
        peaks.append(peak_megabytes())
    growth = peaks[-1] - peaks[0]
    if growth > MOST_GROWTH_MB:
        raise SystemExit(f"{name}: peak memory grew by {growth:.0f} MB.")
    return {
        "ruleset": name,
        "decisions": sum(each.decisions for each in rounds),
        "battles": sum(each.battles for each in rounds),
        "longest_battle": max(each.longest for each in rounds),
        "memory_growth_mb": round(growth, 1),
        "seconds": round(time.monotonic() - began),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulesets", nargs="*", default=starfray.rulesets())
    parser.add_argument("--decisions", type=int, default=100_000_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for ruleset in options.rulesets:
        print(json.dumps(soak_ruleset(ruleset, options.decisions, options.seed)), flush=True)
