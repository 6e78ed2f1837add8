"""The commands that train, export and measure captains."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from starfray.errors import StarfrayError
from starfray_agents.cli import common
from starfray_agents.cli.common import CAPTAINS, AsJson, Rules, RulesetName, Seed


def train(
    what: Annotated[str, typer.Argument(metavar="RULESET|CONFIG", help="A name or a recipe file.")],
    out: Annotated[
        Path | None, typer.Option(help="The run's folder.", show_default="runs/RULESET")
    ] = None,
    steps: Annotated[int | None, typer.Option(help="Stop after so many decisions in all.")] = None,
    minutes: Annotated[float | None, typer.Option(help="Stop after so long in all.")] = None,
    seed: Annotated[int | None, typer.Option(help="With --steps, it fixes the run.")] = None,
    device: Annotated[str, typer.Option(help="A torch device, such as cuda.")] = "cpu",
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the checkpoint.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a run in --out.")] = False,
    as_json: AsJson = False,
) -> None:
    """Train a captain by self-play, and leave it as captain.onnx in the run's folder.

    Example: starfray train trek --out runs/trek --minutes 5
    """
    from starfray_agents.recipe import Recipe

    recipe = Recipe.find(what, steps=steps, minutes=minutes, seed=seed)
    out = out or Path("runs", recipe.ruleset)

    from starfray_agents.training import trainer
    from starfray_agents.training.runs import Run

    if resume:
        saved = Run(out).checkpoint().recipe
        if saved.ruleset != recipe.ruleset:
            raise StarfrayError(f"{out} holds a run for {saved.ruleset}, not {recipe.ruleset}.")
        recipe = saved.changed(steps=steps, minutes=minutes, seed=seed)
    with common.progress_bar() as bar:
        task, tenths_told = bar.add_task("Starting", total=1), 0

        def report(progress: float, done: int, score: float | None) -> None:
            nonlocal tenths_told
            line = f"{done:,} decisions" + (
                "" if score is None else f", {score:.2f} against scripted"
            )
            bar.update(task, completed=progress, description=line)
            if bar.disable and int(progress * 10) > tenths_told:
                tenths_told = int(progress * 10)
                print(f"{progress:4.0%}  {line}", file=sys.stderr)

        last = trainer.train(
            recipe, out, device=device, resume=resume, overwrite=overwrite, report=report
        )
    captain = str(Run(out).captain)
    if as_json:
        common.print_json({"steps": last.steps, "seconds": last.seconds, "captain": captain})
    else:
        print(f"Trained on {last.steps:,} decisions in {last.seconds:.0f} seconds: {captain}")


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The .onnx file to write.")],
    as_json: AsJson = False,
) -> None:
    """Write a run's latest checkpoint as a captain file.

    Example: starfray export runs/trek captain.onnx
    """
    if file.suffix.lower() != ".onnx":
        raise StarfrayError(f"A captain file's name ends in .onnx, and {file} does not.")

    from starfray_agents.training.export import export

    export(folder, file)
    if as_json:
        common.print_json({"captain": str(file)})
    else:
        print(f"Wrote {file}")


def evaluate(
    ruleset: RulesetName,
    captain: Annotated[str, typer.Argument(metavar="CAPTAIN", help=f"One of {CAPTAINS}.")],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="CAPTAIN", help="The opponent. Repeatable.", show_default="scripted"),
    ] = None,
    battles: Annotated[int, typer.Option("-n", help="Battles against each opponent.")] = 2000,
    rule: Rules = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Score a captain in mirror duels over the armed roster, from both seats.

    Example: starfray eval trek runs/trek/captain.onnx --against random --against scripted
    """
    from starfray_agents import arena

    rivals, rules = against or ["scripted"], common.house_rules(rule)
    if as_json and len(rivals) > 1:
        raise StarfrayError("--json reports on one opponent, so give --against once.")
    with common.counting("Battles", battles * len(rivals)) as progress:
        results = [
            arena.evaluate(
                ruleset, captain, rival, battles, seed=seed, rules=rules, progress=progress
            )
            for rival in rivals
        ]
    if as_json:
        overall, by_ship = results[0]
        common.print_json(
            overall.summary() | {"by_ship": {k: t.summary() for k, t in by_ship.items()}}
        )
        return
    tallies = [by_ship | {"all ships": overall} for overall, by_ship in results]
    headings = ["Ship", *(h for rival in rivals for h in (f"Against {rival}", "Reward"))]
    rows = [
        [
            ship,
            *(
                cell
                for each in tallies
                for cell in (
                    common.score_cell(each[ship]),
                    f"{each[ship].reward / each[ship].battles:+.2f}",
                )
            ),
        ]
        for ship in tallies[0]
    ]
    common.print_table(f"{captain}: score, with its 95% interval, and mean reward", headings, rows)
    for rival, (overall, _) in zip(rivals, results, strict=True):
        print(f"Endings against {rival}: {common.endings_line(overall)}")
