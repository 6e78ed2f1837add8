"""Write the docs' generated tables and pictures: python -m scripts.make_docs [RULESET ...].

A page asks for a table with `<!-- generated: NAME -->`, and the table runs to `<!-- end -->`.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, get_args

from PIL import Image
from pydantic import BaseModel

import starfray
from scripts import figures
from starfray.core.names import Names
from starfray.definition import Ruleset
from starfray_agents.tournament.recipe import Tournament
from starfray_agents.training.recipe import Recipe

DOCS = Path(__file__).parents[1] / "docs"
BLOCK = re.compile(r"<!-- generated: (\w+) -->\n.*?<!-- end -->", re.DOTALL)
PICTURED = "fleet", 3, 3  # scenario, seed, round


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    lines: list[list[object]] = [list(headings), *(list(row) for row in rows)]
    lines.insert(1, ["---"] * len(lines[0]))
    cells = ((str(cell).replace("|", "\\|") for cell in line) for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def span(first: object, last: object, code: str = "") -> str:
    return f"{code}{first}{code}" + ("" if first == last else f" to {code}{last}{code}")


def actions(ruleset: Ruleset) -> str:
    def row(order: Any) -> tuple[str, ...]:
        names = [action.name for action in order.actions()]
        numbers = span(int(order), order + len(names) - 1)
        return numbers, span(names[0], names[-1], "`"), order.text.format("..."), order.legal_when

    return table(("Number", "Name", "Meaning", "Legal when"), map(row, ruleset.orders))


def fields(ruleset: Ruleset) -> str:
    """A later slot with the same fields as an earlier one takes one row."""

    def rows() -> Iterator[tuple[object, ...]]:
        layouts: dict[tuple[object, ...], str] = {}
        numbered = enumerate(ruleset.fields)
        for part, group in groupby(numbered, lambda item: item[1].name.split(".")[0]):
            inputs = list(group)
            layout = tuple((f.name.partition(".")[2], f.meaning, f.scale) for _, f in inputs)
            if len(inputs) > 1 and layouts.setdefault(layout, part) != part:
                numbers = span(inputs[0][0], inputs[-1][0])
                yield numbers, f"`{part}`", f"As `{layouts[layout]}`.", ""
                continue
            for (meaning, scale), alike in groupby(inputs, lambda i: (i[1].meaning, i[1].scale)):
                run = list(alike)
                names = ", ".join(f"`{field.name.rpartition('.')[2]}`" for _, field in run[1:])
                first = f"`{run[0][1].name}`" + (f", {names}" if names else "")
                yield span(run[0][0], run[-1][0]), first, meaning, f"{scale:g}"

    return table(("Index", "Name", "Meaning", "Divided by"), rows())


def ships(ruleset: Ruleset) -> str:
    figures = {key: ship.figures() for key, ship in ruleset.roster.items()}
    rows = (
        [f"`{key}`", *row.values(), ruleset.roster[key].summary] for key, row in figures.items()
    )
    return table(("Id", *next(iter(figures.values())), "In short"), rows)


def _inner_types(annotation: Any) -> Iterator[type]:
    if isinstance(annotation, type):
        yield annotation
    for argument in get_args(annotation):
        yield from _inner_types(argument)


def _limits(field: Any) -> str:
    inner = [m for part in get_args(field.annotation) for m in getattr(part, "__metadata__", ())]
    marks = [*field.metadata, *(m for mark in inner for m in getattr(mark, "metadata", ()))]
    found = {
        k: getattr(m, k) for m in marks for k in ("ge", "gt", "le", "max_length") if hasattr(m, k)
    }
    limits = [
        ", ".join(f"`{key}`" for key in kind.keys())  # noqa: SIM118 (a vocabulary, not a dict)
        for kind in _inner_types(field.annotation)
        if issubclass(kind, Names)
    ]
    if "le" in found:
        limits.append(f"{found.get('ge', found.get('gt', 0)):,} to {found['le']:,}")
    if "max_length" in found:
        limits.append(f"length up to {found['max_length']}")
    return "; ".join(limits)


def _default(field: Any) -> str:
    if field.is_required():
        return "required"
    default = field.get_default(call_default_factory=True)
    if isinstance(default, Names):
        return f"`{default.key}`"
    if isinstance(default, tuple | list) and default:
        return f"{len(default)} standard" if isinstance(default[0], BaseModel) else ""
    return f"`{json.dumps(default)}`" if isinstance(default, int | float) else ""


def keys(model: type[BaseModel]) -> str:
    def rows(model: type[BaseModel], prefix: str) -> Iterator[tuple[str, ...]]:
        for key, field in model.model_fields.items():
            yield f"`{prefix}{key}`", _default(field), _limits(field), field.description or ""
            for kind in dict.fromkeys(_inner_types(field.annotation)):
                if issubclass(kind, BaseModel) and kind not in shown:
                    shown.add(kind)
                    yield from rows(kind, f"{prefix}{key}.")

    shown = {model}
    return table(("Key", "Default", "Values", "Meaning"), rows(model, ""))


def vocabulary(heading: str, names: type[Names]) -> str:
    rows = ((f"`{name.key}`", name.text[0].upper() + name.text[1:]) for name in names)
    return table((heading, "Meaning"), rows)


def tables(ruleset: Ruleset) -> dict[str, str]:
    facts = {
        "PettingZoo id": f"`{ruleset.id}`",
        "Gymnasium id": f"`{ruleset.gymnasium_id}`",
        "Actions": len(ruleset.actions),
        "Observation": f"{len(ruleset.fields)} floats",
        "Stations": ", ".join(f"`{station.key}`" for station in ruleset.stations),
    }
    scenarios = ((f"`{key}`", scenario.summary) for key, scenario in ruleset.scenarios.items())
    return {
        "facts": table(facts, [facts.values()]),
        "actions": actions(ruleset),
        "fields": fields(ruleset),
        "ships": ships(ruleset),
        "scenarios": table(("Scenario", "Task"), scenarios),
        "endings": vocabulary("Ending", ruleset.endings),
        "tactics": vocabulary("Tactic", ruleset.tactics),
        "ship_keys": keys(ruleset.ship_spec),
        "scenario_keys": keys(ruleset.scenario_spec),
        "house_rules": keys(ruleset.house_rules),
    }


def filled(page: Path, made: dict[str, str]) -> str:
    """The page as it should be."""
    return BLOCK.sub(
        lambda block: f"<!-- generated: {block[1]} -->\n{made[block[1]]}<!-- end -->",
        page.read_text("utf-8"),
    )


def pages(name: str) -> dict[Path, str]:
    made = tables(starfray.ruleset(name))
    found = {page: filled(page, made) for page in sorted(DOCS.glob(f"rulesets/{name}*.md"))}
    recipes = {"recipe_keys": keys(Recipe), "tournament_keys": keys(Tournament)}
    return found | {p: filled(p, recipes) for p in (DOCS / "training.md", DOCS / "tournaments.md")}


def pages_of_figures() -> dict[Path, str]:
    measured = figures.speed_tables() | figures.ace_tables() | figures.headline_tables()
    measured |= figures.training_tables() | figures.baseline_tables()
    made = {key: table(*parts) for key, parts in measured.items()}
    shown_in = DOCS.parent / "README.md", DOCS / "benchmarks.md", *figures.RESULTS.glob("*.md")
    return {page: filled(page, made) for page in shown_in}


def picture(name: str) -> Image.Image:
    scenario, seed, last_round = PICTURED
    battle = starfray.Battle(name, scenario=scenario, seed=seed)
    while not battle.done and battle.round < last_round:
        battle.apply(battle.scripted_action())
    return Image.fromarray(battle.picture())


if __name__ == "__main__":
    for chosen in sys.argv[1:] or starfray.rulesets():
        for path, text in pages(chosen).items():
            path.write_text(text, "utf-8")
        picture(chosen).save(DOCS / "images" / f"{chosen}.png", optimize=True)
    for path, text in pages_of_figures().items():
        path.write_text(text, "utf-8")
