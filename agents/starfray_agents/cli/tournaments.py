"""The commands that spread work over cores or a cluster: tournaments, and sets of training runs."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from starfray.errors import StarfrayError, printable
from starfray_agents.cli import common
from starfray_agents.cli.common import CAPTAINS, AsJson, Rules, Seed
from starfray_agents.cli.training import Minutes, Steps

if TYPE_CHECKING:
    from starfray_agents.tournament.results import Results

WorkerCount = Annotated[int | None, typer.Option(help="Processes.", show_default="one a core")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Use the Ray cluster at HOST:PORT, or auto.")
]
HEADINGS = "Score against the field (95%)", "Rating (95%)", "Equilibrium share (95%)"


def tournament(
    what: Annotated[str, typer.Argument(metavar="RULESET|CONFIG", help="A name or a recipe file.")],
    out: Annotated[
        Path | None, typer.Option(help="The results' folder.", show_default="runs/NAME-tournament")
    ] = None,
    battles: Annotated[
        int | None, typer.Option("-n", help="Battles in each matchup.", show_default="1000")
    ] = None,
    seed: Seed = None,
    ships: Annotated[
        str | None,
        typer.Option(metavar="SHIP,SHIP", help="Ids or files.", show_default="the armed roster"),
    ] = None,
    captain: Annotated[
        str | None, typer.Option(help=f"Who flies them: {CAPTAINS}.", show_default="scripted")
    ] = None,
    tactic: Annotated[
        list[str] | None,
        typer.Option(metavar="CAPTAIN", help="A captain to compare in each ship. Repeatable."),
    ] = None,
    study: Annotated[
        list[str] | None,
        typer.Option(help="Only ships, tactics, worth, sweeps or house_rules. Repeatable."),
    ] = None,
    scenario: Annotated[
        str | None, typer.Option(help="An id or file.", show_default="duel")
    ] = None,
    rule: Rules = None,
    workers: WorkerCount = None,
    ray: Cluster = None,
    as_json: AsJson = False,
) -> None:
    """Find which ship beats which, with what tactic, and why. After a kill, run it again to go on.

    Example: starfray tournament trek --out runs/trek-tournament -n 2000
    """
    from starfray_agents.tournament.results import MATCHUPS, REPORT
    from starfray_agents.tournament.run import run_tournament

    out = out or Path("runs", f"{Path(what).stem.strip().lower()}-tournament")
    with common.in_tenths("battles") as progress:
        results = run_tournament(
            what,
            out,
            workers=workers,
            ray=ray,
            progress=progress,
            battles=battles,
            seed=seed,
            ships=None if ships is None else common.ship_list(ships),
            captain=captain,
            tactics=tactic or None,
            studies=study or None,
            scenario=scenario,
            rules=common.house_rules(rule),
        )
    if as_json:
        paths = {"report": str(out / REPORT), "csv": str(out / MATCHUPS)}
        common.print_json(results.to_dict() | paths)
    else:
        _print_results(results)
        print(f"\nThe report is {out / REPORT}, and every matchup is in {out / MATCHUPS}.")


def _print_results(results: Results) -> None:
    from starfray_agents.tournament.report.findings import cautions, findings, with_interval

    for study, heading, title in (
        ("ships", "Ship", f"Ships, flown by {results.captain}"),
        ("tactics", "Captain", "Tactics, over all ships"),
    ):
        figures = ("score", ".3f"), ("rating", "+z.0f"), ("share", ".0%")
        rows = [
            [row["entrant"], *(with_interval(row, *figure) for figure in figures)]
            for row in results.ranking(study).to_dict("records")
        ]
        if rows:
            common.print_table(title, [heading, *HEADINGS], rows)
    for sentence in [*findings(results), *cautions(results)]:
        print(printable(sentence))


def train_set(
    recipes: Annotated[
        list[str], typer.Argument(metavar="RULESET|CONFIG...", help="Names or recipe files.")
    ],
    out: Annotated[Path, typer.Option(help="Each run goes in NAME-SEED here.")] = Path("runs"),
    seeds: Annotated[
        str | None, typer.Option(metavar="S,S", help="Seeds.", show_default="each recipe's own")
    ] = None,
    steps: Steps = None,
    minutes: Minutes = None,
    workers: WorkerCount = None,
    ray: Cluster = None,
    as_json: AsJson = False,
) -> None:
    """Train each recipe with each seed, side by side. After a kill, run it again to go on.

    Example: starfray train-set trek configs/trek_galaxy.toml --seeds 0,1,2 --steps 2000000
    """
    from starfray_agents.training import sets
    from starfray_agents.training.runs import Run

    try:
        numbers = [] if seeds is None else [int(seed) for seed in seeds.split(",")]
    except ValueError:
        raise StarfrayError(f"--seeds takes whole numbers and commas, not {seeds!r:.80}.") from None
    with common.in_tenths("runs") as progress:
        runs = sets.train_set(
            recipes,
            out,
            numbers,
            workers=workers,
            ray=ray,
            progress=progress,
            steps=steps,
            minutes=minutes,
        )
    rows = [
        {"captain": str(Run(folder).captain), "steps": last.steps, "seconds": last.seconds}
        for folder, last in runs.items()
    ]
    if as_json:
        common.print_json({"runs": rows})
    else:
        common.print_table("Runs", ["Captain", "Decisions", "Seconds"], (r.values() for r in rows))
