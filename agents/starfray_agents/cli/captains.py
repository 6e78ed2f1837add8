"""The command that scores captains."""

from __future__ import annotations

from typing import Annotated

import typer

from starfray.errors import StarfrayError
from starfray_agents.cli import common
from starfray_agents.cli.common import CAPTAINS, AsJson, Rules, RulesetName, Seed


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
    from starfray_agents.matches import contests

    rivals, rules = against or ["scripted"], common.house_rules(rule)
    if as_json and len(rivals) > 1:
        raise StarfrayError("--json reports on one opponent, so give --against once.")
    with common.counting("Battles", battles * len(rivals)) as progress:
        results = [
            contests.evaluate(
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
