"""One page with all of a tournament's results. It loads nothing and runs no script."""

from __future__ import annotations

import json
from functools import partial

import jinja2

from starfray_agents.tournament import tables
from starfray_agents.tournament.jobs import WATCHED
from starfray_agents.tournament.report import findings, grids, plots
from starfray_agents.tournament.report.names import named, order_names, ruleset_in
from starfray_agents.tournament.results import Results


def report(results: Results) -> str:
    results, ruleset = named(results), ruleset_in(results)
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"svg": plots.svg, "terms": terms}
    robins = {(robin.study, robin.group): robin for robin in tables.round_robins(results.matchups)}
    with plots.styled():
        return pages.get_template("report.html.jinja").render(
            results=results,
            ruleset=ruleset,
            robins=robins,
            sweeps=tables.sweeps(results.matchups),
            watched=min(WATCHED, results.battles),
            order_names=order_names(ruleset),
            findings=findings,
            grids=grids,
            plots=plots,
            endings_plot=partial(plots.endings, kinds=ruleset.endings.keys()),
        )


def terms(rules: dict[str, object]) -> str:
    return ", ".join(f"{key} = {json.dumps(value)}" for key, value in rules.items()).replace(
        "_", " "
    )
