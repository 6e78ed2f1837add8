"""The commands that train and export captains."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from starfray.errors import StarfrayError, printable
from starfray_agents.cli import common
from starfray_agents.cli.battles import Fleet
from starfray_agents.cli.common import CAPTAINS, AsJson, RulesetName

if TYPE_CHECKING:
    from starfray_agents.training.recipe import Recipe
    from starfray_agents.training.runs import Checkpoint

Steps = Annotated[int | None, typer.Option(help="Stop after so many decisions in all.")]
Minutes = Annotated[float | None, typer.Option(help="Stop after so long in all.")]
RunSeed = Annotated[int | None, typer.Option(help="With --steps, it fixes the run.")]
Device = Annotated[str, typer.Option(help="A torch device, such as cuda.")]
Resume = Annotated[bool, typer.Option("--resume", help="Go on from the checkpoint.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace a run in --out.")]
Network = Annotated[
    str | None, typer.Option(metavar="py:MODULE:NAME", help="Your own torch class.")
]


def train(
    what: Annotated[str, typer.Argument(metavar="RULESET|CONFIG", help="A name or a recipe file.")],
    out: Annotated[
        Path | None, typer.Option(help="The run's folder.", show_default="runs/RULESET")
    ] = None,
    red: Fleet = None,
    blue: Fleet = None,
    scenario: Annotated[
        str | None, typer.Option(help="An id or a file.", show_default="a mix of them all")
    ] = None,
    init: Annotated[
        str | None, typer.Option(metavar="CAPTAIN", help="Start from ace, or from a captain file.")
    ] = None,
    network: Network = None,
    opponent: Annotated[
        list[str] | None,
        typer.Option(metavar="CAPTAIN", help="One more for the league. Repeatable."),
    ] = None,
    control: Annotated[
        str | None, typer.Option(help="station trains a network for each.", show_default="side")
    ] = None,
    instruments: Annotated[
        str | None, typer.Option(help="own shows a station only its own.", show_default="shared")
    ] = None,
    steps: Steps = None,
    minutes: Minutes = None,
    seed: RunSeed = None,
    device: Device = "cpu",
    resume: Resume = False,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Train a captain by self-play, and leave it as captain.onnx in the run's folder.

    With ships or a scenario, it trains on those alone, and flies both sides.

    Example: starfray train trek --out runs/trek --minutes 5
    """
    from starfray_agents.training.recipe import Recipe, rooted

    flying = {"init": init, "network": network, "opponents": opponent or None}
    crew = {"control": control, "instruments": instruments}
    recipe = Recipe.find(what, **rooted(flying, Path.cwd()), **crew)
    out = out or Path("runs", recipe.ruleset)
    recipe = _saved(out, recipe) if resume else recipe
    fleets = {k: common.ship_list(v) for k, v in (("red", red), ("blue", blue)) if v is not None}
    setup = rooted(fleets | {"scenario": scenario}, Path.cwd())
    recipe = recipe.changed(steps=steps, minutes=minutes, seed=seed, **setup)
    last, captain = _train(recipe, out, device, resume, overwrite)
    if as_json:
        common.print_json({"steps": last.steps, "seconds": last.seconds, "captain": captain})
    else:
        print(f"Trained on {last.steps:,} decisions in {last.seconds:.0f} seconds: {captain}")


def exploit(
    ruleset: RulesetName,
    captain: Annotated[str, typer.Argument(metavar="CAPTAIN", help=f"One of {CAPTAINS}.")],
    out: Annotated[
        Path | None, typer.Option(help="The run's folder.", show_default="runs/RULESET-exploit")
    ] = None,
    steps: Steps = None,
    minutes: Minutes = None,
    seed: RunSeed = None,
    battles: Annotated[int, typer.Option("-n", min=1, help="Battles to score it by.")] = 4000,
    exact: Annotated[
        bool, typer.Option("--exact", help="Train nothing, and solve Trek's drill instead.")
    ] = False,
    device: Device = "cpu",
    resume: Resume = False,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Train a best response to a frozen captain, and score it in mirror duels.

    It gets half of a trained captain's own decisions, or five minutes against any other.

    Example: starfray exploit trek ace --minutes 10
    """
    if exact:
        return _exploit_exactly(ruleset, captain, seed, as_json)

    from starfray_agents.matches import contests
    from starfray_agents.training.best_response import best_response

    recipe = best_response(ruleset, captain)
    out = out or Path("runs", f"{recipe.ruleset}-exploit")
    recipe = _saved(out, recipe) if resume else recipe
    recipe = recipe.changed(steps=steps, minutes=minutes, seed=seed)
    last, response = _train(recipe, out, device, resume, overwrite)
    with common.counting("Battles", battles) as progress:
        tally = contests.evaluate(
            ruleset,
            response,
            captain,
            battles,
            seed=recipe.seed,
            rules=recipe.rules,
            progress=progress,
        )[0]
    if as_json:
        run = {"steps": last.steps, "seconds": last.seconds, "captain": response}
        common.print_json(tally.summary() | run | {"frozen_score": 1 - tally.score})
    else:
        print(f"A best response trained on {last.steps:,} decisions: {response}")
        print(f"It scores {common.score_cell(tally)}, and {captain} {1 - tally.score:.3f}.")


def _exploit_exactly(ruleset: str, captain: str, seed: int | None, as_json: bool) -> None:
    from starfray_agents.captains.loading import load_captain
    from starfray_agents.captains.optimal import exploitability

    with common.counting("Solving", None):
        found = exploitability(load_captain(ruleset, captain, seed or 0))
    if as_json:
        common.print_json(found)
    else:
        print("In drill, against a perfect reply, it scores {score:.4f}.".format(**found))
        print("Perfect play scores {optimal:.4f}: {exploitability:.4f} more.".format(**found))


def _saved(out: Path, asked: Recipe) -> Recipe:
    from starfray_agents.training.runs import Run

    saved = Run(out).checkpoint().recipe
    if saved.ruleset != asked.ruleset:
        raise StarfrayError(f"{out} holds a run for {saved.ruleset}, not {asked.ruleset}.")
    if asked.rival and saved.rival != asked.rival:
        raise StarfrayError(f"{out} holds no run against {asked.rival}.")
    how = "give the run's recipe file again, or its --network and each --opponent"
    Run(out).check_named(saved.code, asked.code, how)
    for key in ("network", "init", "control", "instruments"):
        if asked.given().get(key) not in (None, was := getattr(saved, key)):
            raise StarfrayError(f"{out} holds a run whose {key} is {was}, and that cannot change.")
    return saved.changed(opponents=asked.opponents or None)


def _train(
    recipe: Recipe, out: Path, device: str, resume: bool, overwrite: bool
) -> tuple[Checkpoint, str]:
    """Train with a progress bar or, off a terminal, a line for each tenth."""
    from starfray_agents.training import trainer
    from starfray_agents.training.runs import Run

    with common.progress_bar() as bar:
        task, tenths_told = bar.add_task("Starting", total=1), 0

        def report(progress: float, done: int, score: float | None) -> None:
            nonlocal tenths_told
            line = f"{done:,} decisions"
            if score is not None:
                line += f", {score:.2f} against {printable(recipe.rival or 'scripted')}"
            bar.update(task, completed=progress, description=line)
            if bar.disable and int(progress * 10) > tenths_told:
                tenths_told = int(progress * 10)
                print(f"{progress:4.0%}  {line}", file=sys.stderr)

        last = trainer.train(
            recipe, out, device=device, resume=resume, overwrite=overwrite, report=report
        )
    return last, str(Run(out).captain)


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The .onnx file to write.")],
    network: Network = None,
    as_json: AsJson = False,
) -> None:
    """Write a run's latest checkpoint as a captain file.

    A run of your own network needs --network again, since a folder never causes an import.

    Example: starfray export runs/trek captain.onnx
    """
    from starfray_agents.training.export import export

    export(folder, file, network)
    if as_json:
        common.print_json({"captain": str(file)})
    else:
        print(f"Wrote {file}")
