"""The commands that score captains."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from starfray.errors import StarfrayError
from starfray_agents.cli import common
from starfray_agents.cli.common import CAPTAINS, AsJson, Forbid, Rules, RulesetName, Seed


def evaluate(
    ruleset: RulesetName,
    captain: Annotated[str, typer.Argument(metavar="CAPTAIN", help=f"One of {CAPTAINS}.")],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="CAPTAIN", help="The opponent. Repeatable.", show_default="scripted"),
    ] = None,
    battles: Annotated[int, typer.Option("-n", help="Battles against each opponent.")] = 2000,
    scenario: Annotated[
        str | None, typer.Option(help="An id or a file.", show_default="mirror duels")
    ] = None,
    rule: Rules = None,
    forbid: Forbid = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Score a captain in mirror duels over the armed roster, or in a scenario, from both seats.

    Example: starfray eval trek runs/trek/captain.onnx --against random --against scripted
    """
    from starfray_agents.captains.loading import load_captain
    from starfray_agents.matches import contests

    rivals, rules = against or ["scripted"], common.house_rules(rule)
    flying = load_captain(ruleset, captain, forbid=common.forbidden(forbid))
    terms: dict[str, Any] = {"seed": seed, "scenario": scenario, "rules": rules}
    if as_json and len(rivals) > 1:
        raise StarfrayError("--json reports on one opponent, so give --against once.")
    with common.counting("Battles", battles * len(rivals)) as progress:
        results = [
            contests.evaluate(ruleset, flying, rival, battles, **terms, progress=progress)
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


def gauntlet(
    ruleset: RulesetName,
    captain: Annotated[str, typer.Argument(metavar="CAPTAIN", help=f"One of {CAPTAINS}.")],
    battles: Annotated[int, typer.Option("-n", help="Battles in each match.")] = 1000,
    seed: Annotated[int, typer.Option(help="Leave it, to compare with others' tables.")] = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write gauntlet.json and gauntlet.md here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play a fixed set of matches, and print a Markdown table of the scores.

    Example: starfray gauntlet trek mine.onnx --out results/mine
    """
    from starfray.files.reading import write_whole
    from starfray_agents import outputs
    from starfray_agents.matches.gauntlet import as_markdown, gauntlet

    kinds = {"gauntlet.json": outputs.GAUNTLET, "gauntlet.md": outputs.GAUNTLET_TABLE}
    files = {out / name: kind for name, kind in kinds.items()} if out else {}
    with outputs.claim(files, [captain]), common.in_tenths("matches") as progress:
        result = gauntlet(ruleset, captain, battles, seed=seed, progress=progress)
        texts = json.dumps(result, indent=1) + "\n", as_markdown(result)
        for path, text in zip(files, texts, strict=False):
            write_whole(path, text.encode())
    if as_json:
        common.print_json(result)
    else:
        print(texts[1], end="")
