"""The `starfray` command. Each command imports what it needs, so that `--help` is quick."""

from __future__ import annotations

import io
import sys

import typer

from starfray.errors import StarfrayError
from starfray_agents.cli import battles, bench, captains, frontend, ships, tournaments, training
from starfray_agents.extras import naming_extras

app = typer.Typer(
    help="Tabletop starship combat: play it, train captains for it, and measure them.",
    epilog="Example: starfray duel trek --red galaxy --blue bird_of_prey",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(ships.ships)
app.command()(ships.ship)
app.command()(battles.duel)
app.command()(battles.replay)
app.command()(frontend.play)
app.command()(frontend.advise)
app.command()(frontend.act)
app.command()(frontend.serve)
app.command()(frontend.kit)
app.command()(training.train)
app.command("train-set")(tournaments.train_set)
app.command()(training.export)
app.command()(frontend.vectors)
app.command("eval")(captains.evaluate)
app.command()(captains.gauntlet)
app.command()(training.exploit)
app.command()(battles.balance)
app.command()(tournaments.tournament)
app.command()(bench.bench)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names that the locale cannot spell
    try:
        with naming_extras():
            app(arguments, prog_name="starfray")
    except StarfrayError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
