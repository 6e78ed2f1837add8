"""The commands that list a roster and show how a ship is understood."""

from __future__ import annotations

from typing import Annotated

import typer

import starfray
from starfray.errors import StarfrayError, printable
from starfray_agents.cli import common
from starfray_agents.cli.common import AsJson, RulesetName


def ships(ruleset: RulesetName, as_json: AsJson = False) -> None:
    """List a ruleset's roster.

    Example: starfray ships trek
    """
    found = starfray.ruleset(ruleset)
    if as_json:
        listed = [{"id": key, **ship.model_dump(mode="json")} for key, ship in found.roster.items()]
        common.print_json({"ships": listed})
        return
    figures = {key: ship.figures() for key, ship in found.roster.items()}
    headings = next(iter(figures.values()))
    rows = ([key, *row.values()] for key, row in figures.items())
    common.print_table(f"{found.title} ships", ["Id", *headings], rows)


def ship(
    ruleset: RulesetName,
    given: Annotated[
        str, typer.Argument(metavar="FILE_OR_ID", help="A stat block's .txt, a ship file or an id.")
    ],
    as_toml: Annotated[bool, typer.Option("--toml", help="Print it as a ship file.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print a ship as it is understood, with what was assumed and what was ignored.

    Example: starfray ship d6 configs/ships/d6_courier.toml
    """
    import tomli_w

    if as_toml and as_json:
        raise StarfrayError("Give --toml or --json, not both.")
    found, notes = starfray.ruleset(ruleset).ship_with_notes(given)
    if as_json:
        common.print_json({"ship": found.model_dump(mode="json"), **vars(notes)})
        return
    table = found.model_dump(mode="json", exclude_none=True)
    lines = (tomli_w.dumps(table) if as_toml else found.as_block()).splitlines()
    margin = "# " if as_toml else ""
    for heading, sentences in vars(notes).items():
        if sentences:
            lines += ["", f"{margin}{heading.capitalize()}:"]
            lines += [f"{margin}- {sentence}" for sentence in sentences]
    print("\n".join(printable(line.expandtabs()) for line in lines))
