"""The command that measures speed."""

from __future__ import annotations

from typing import Annotated, Any

import typer

import starfray
from starfray_agents.cli import common
from starfray_agents.cli.common import AsJson

MEASURES = {
    "batch": "Batch, 4,096 rows, one thread",
    "two_threads": "Batch, two threads",
    "large_batch": "Batch, 65,536 rows",
    "aec": "PettingZoo AEC",
    "vector": "Gymnasium vector (learner's decisions)",
    "copy": "Only copying the observations",
    "scripted_battles": "Whole scripted battles (battles)",
    "training": "Training, one thread",
}
HEADINGS = "Measure", "Decisions a second", "Ratio", "To"


def bench(
    ruleset: Annotated[
        str | None, typer.Argument(metavar="[RULESET]", help="Left out, all.")
    ] = None,
    seconds: Annotated[float, typer.Option(min=0.01, max=600, help="For each measure.")] = 1.0,
    quick: Annotated[bool, typer.Option("--quick", help="Skip training and 65,536 rows.")] = False,
    as_json: AsJson = False,
) -> None:
    """Measure speed in duels under random legal play, beside the other engines that are installed.

    Example: starfray bench trek --quick
    """
    from starfray_agents.benchmarks.measure import measure

    names = starfray.rulesets() if ruleset is None else [starfray.ruleset(ruleset).name]
    with common.counting("Measuring", len(names) + 2) as advance:
        result = measure(names, seconds, not quick, advance)
    if as_json:
        common.print_json(result)
        return
    for name, figures in result["rulesets"].items():
        rows = [_row(label, figures[key]) for key, label in MEASURES.items() if key in figures]
        common.print_table(name, HEADINGS, rows)
        lengths = (f"{n:.0f} {play}" for play, n in figures["decisions_per_battle"].items())
        print(f"Decisions per battle: {', '.join(lengths)}.")
        print(f"Battle record: {figures['record_bytes']:,} bytes.")
        if "training" in figures:
            share = figures["training"]["share_outside_libraries"]
            print(f"Training time outside torch and stable-baselines3: {share:.1%}.")
        print()
    rows = [_row(label, figures) for label, figures in result["peers"].items()]
    common.print_table("Other engines, playing different games", HEADINGS, rows)


def _row(label: str, figures: dict[str, Any]) -> list[str]:
    ratio = f"{figures['ratio']:,.2f}x" if "ratio" in figures else ""
    return [label, f"{figures['per_second']:,.0f}", ratio, figures.get("against", "")]
