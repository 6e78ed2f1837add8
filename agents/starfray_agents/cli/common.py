"""Options and output that the commands share."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from starfray.errors import StarfrayError, printable
from starfray.files.reading import is_text

if TYPE_CHECKING:
    from starfray_agents.matches.contests import Progress as Advance
    from starfray_agents.matches.tally import Tally

MOST_COMMAS = 16  # in a file's path
CAPTAINS = "ace, officer, cadet, scripted[:NAME], search:N, random, FILE.onnx or py:MODULE:NAME"

RulesetName = Annotated[str, typer.Argument(metavar="RULESET", help="Such as trek.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same result.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Rules = Annotated[
    list[str] | None, typer.Option("--rule", metavar="KEY=VALUE", help="A house rule. Repeatable.")
]
Forbid = Annotated[
    list[str] | None,
    typer.Option(metavar="ORDER[,ORDER]", help="Never to be given: ram, board, flee or any order."),
]


def forbidden(options: list[str] | None) -> str:
    return ",".join(options or ())


def house_rules(settings: list[str] | None) -> dict[str, str]:
    rules = {}
    for setting in settings or ():
        key, equals, value = setting.partition("=")
        if not equals:
            raise StarfrayError(f"--rule takes KEY=VALUE, not {setting!r}.")
        rules[key.strip()] = value.strip()
    return rules


def ship_list(typed: str) -> list[str]:
    """Ships with commas between them. A comma in the name of a file that exists parts nothing."""
    if is_text(typed):
        return [typed]
    pieces, ships = typed.split(","), []
    while pieces:
        runs = (",".join(pieces[:count]).strip() for count in range(MOST_COMMAS, 1, -1))
        files = (run for run in runs if os.path.isfile(os.path.expanduser(run)))  # noqa: PTH111, PTH113
        ships.append(next(files, pieces[0].strip()))
        del pieces[: ships[-1].count(",") + 1]
    return ships


def ship_lists(options: list[str] | None) -> list[str]:
    return [ship for typed in options or () for ship in ship_list(typed)]


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result))


def print_table(title: str, headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Cells are plain text, whatever brackets a user has put in a name."""
    table = Table(
        title=Text(printable(title)), title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False
    )
    for heading in headings:
        table.add_column(Text(printable(heading)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console()
    if not console.is_terminal:
        console = Console(width=200)
    console.print(table)


def score_cell(tally: Tally) -> str:
    low, high = tally.interval
    return f"{tally.score:.3f} ({low:.3f} to {high:.3f})"


def endings_line(tally: Tally) -> str:
    counts = sorted(tally.endings.items(), key=lambda item: -item[1])
    return ", ".join(f"{ending} {count}" for ending, count in counts if count)


def progress_bar() -> Progress:
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeRemainingColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


@contextmanager
def counting(description: str, total: int | None) -> Iterator[Advance]:
    with progress_bar() as bar:
        task = bar.add_task(description, total=total)
        yield lambda more: bar.advance(task, more)


@contextmanager
def in_tenths(unit: str) -> Iterator[Callable[[int, int], None]]:
    """A bar or, off a terminal, a line for each tenth. Ray's own notices go with it to stderr."""
    with progress_bar() as bar, redirect_stdout(sys.stderr):
        task, tenths_told = bar.add_task("Starting", total=None), 0

        def show(done: int, total: int) -> None:
            nonlocal tenths_told
            line = f"{done:,} of {total:,} {unit}"
            bar.update(task, completed=done, total=total, description=line)
            if bar.disable and 10 * done // total > tenths_told:
                tenths_told = 10 * done // total
                print(f"{done / total:4.0%}  {line}", file=sys.stderr)

        yield show
