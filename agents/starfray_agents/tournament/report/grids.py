"""The report's heat maps, as tables whose cells hold their own figures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib
import pandas as pd
from matplotlib.colors import to_hex

from starfray_agents.tournament.report.findings import with_interval
from starfray_agents.tournament.results import Results
from starfray_agents.tournament.statistics import around
from starfray_agents.tournament.tables import RoundRobin

DEEPEST, DEEPEST_SHADE = 0.56, 0.45  # of a colour map's range, so that black text can be read on it
FULL_CHANGE = 0.25  # of score, which is shown in the deepest colour
RAREST_ORDER = 0.005  # a battle
USUAL_RULES = "As entered"


class Cell(NamedTuple):
    text: str
    below: str = ""
    colour: str = ""


class Grid(NamedTuple):
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Mapping[tuple[str, str], Cell]

    @classmethod
    def of(cls, cells: Mapping[tuple[str, str], Cell]) -> Grid:
        """With rows and columns in the order in which they come."""
        rows, columns = zip(*cells, strict=True)
        return cls(list(dict.fromkeys(rows)), list(dict.fromkeys(columns)), cells)


def _signed(depth: float) -> str:
    """Blue for 1, white for 0 and red for -1."""
    return to_hex(matplotlib.colormaps["RdBu"](0.5 + DEEPEST * max(min(depth, 1), -1) / 2))


def _shaded(depth: float) -> str:
    return to_hex(matplotlib.colormaps["YlOrBr"](DEEPEST_SHADE * depth))


def _score(score: float, low: float, high: float) -> Cell:
    return Cell(f"{score:.2f}", f"{low:.2f} to {high:.2f}", _signed(2 * score - 1))


def _change(change: float, low: float, high: float) -> Cell:
    colour = "" if low <= 0 <= high else _signed(change / FULL_CHANGE)
    return Cell(f"{change:+z.3f}", f"{low:+z.3f} to {high:+z.3f}", colour)


def scores(robin: RoundRobin, matchups: pd.DataFrame, ranking: pd.DataFrame) -> Grid:
    """Captains over all ships show their mean scores, and the others their own matchups."""
    order, cells = list(ranking.entrant), {}
    if robin.study == "tactics" and not robin.group:
        score, low, high = around(robin.scores, robin.errors, 0, 1)
        for i, one in enumerate(robin.names):
            for j, other in enumerate(robin.names):
                if i != j:
                    cells[one, other] = _score(score[i, j], low[i, j], high[i, j])
        return Grid(order, order, cells)
    for one, other, row in robin.meetings(matchups):
        cells[one, other] = _score(row.score, row.low, row.high)
        cells[other, one] = _score(1 - row.score, 1 - row.high, 1 - row.low)
    return Grid(order, order, cells)


def lengths(robin: RoundRobin, matchups: pd.DataFrame, ranking: pd.DataFrame) -> Grid:
    meetings, cells = list(robin.meetings(matchups)), {}
    longest = max(row.mean_rounds for _, _, row in meetings) or 1
    for one, other, row in meetings:
        timed_out = f"{row.ended_round_limit / row.battles:.0%} at limit"
        cell = Cell(f"{row.mean_rounds:.1f}", timed_out, _shaded(row.mean_rounds / longest))
        cells[one, other] = cells[other, one] = cell
    return Grid(list(ranking.entrant), list(ranking.entrant), cells)


def standings(ranking: pd.DataFrame) -> Grid:
    figures = {
        "Score against the field": ("score", ".3f"),
        "Rating": ("rating", "+z.0f"),
        "Equilibrium share": ("share", ".0%"),
    }
    return Grid.of(
        {
            (row["entrant"], heading): Cell(with_interval(row, *figure))
            for row in ranking.to_dict("records")
            for heading, figure in figures.items()
        }
    )


def tactics_by_ship(results: Results) -> Grid:
    table = results.standings.query("study == 'tactics' and group != ''")
    cells = {(r.group, r.entrant): _score(r.score, r.low, r.high) for r in table.itertuples()}
    return Grid.of(cells)._replace(columns=list(results.ranking("tactics").entrant))


def orders(table: pd.DataFrame, study: str, ship: str) -> Grid:
    """By ship, or by captain in one ship. Each order is shaded against its greatest use."""
    if table.empty:
        return Grid([], [], {})
    table, across = table[table.study == study], "captain" if ship else "ship"
    table = table[table.ship == ship] if ship else table
    uses = table.pivot(index="order", columns=across, values="per_battle").fillna(0)
    most = uses.max(axis=1).sort_values(ascending=False, kind="stable")
    common = most.index[most >= RAREST_ORDER]
    cells = {
        (order, column): Cell(f"{rate:.2f}", "", _shaded(rate / most[order]))
        for order in common
        for column, rate in uses.loc[order].items()
        if rate
    }
    return Grid(list(common), list(table[across].unique()), cells)


def worth(table: pd.DataFrame) -> Grid:
    def cell(row: Any) -> Cell:
        unused = row.per_battle == 0 and row.low <= 0 <= row.high
        return Cell("", "not used") if unused else _change(row.loss, row.low, row.high)

    return Grid.of({(row.ship, row.group): cell(row) for row in table.itertuples()})


def house_rules(results: Results) -> Grid:
    usual = results.ranking("ships").itertuples()
    cells = {(row.entrant, USUAL_RULES): _score(row.score, row.low, row.high) for row in usual}
    for row in results.house_rules.itertuples():
        cells[row.ship, f"Under {row.variant}"] = _score(row.score, row.low, row.high)
        cells[row.ship, f"Change under {row.variant}"] = _change(
            row.change, row.change_low, row.change_high
        )
    return Grid.of(cells)


def house_endings(matchups: pd.DataFrame) -> Grid:
    """How long battles last and how they end, under each set of rules."""
    table, cells = matchups[matchups.study.isin(["ships", "house_rules"])], {}
    endings = [name for name in table if name.startswith("ended_") and table[name].any()]
    for variant, rows in table.groupby("variant", sort=False):
        column = f"Under {variant}" if variant else USUAL_RULES
        cells["Mean rounds", column] = Cell(f"{rows.mean_rounds.mean():.1f}")
        for name in endings:
            share = rows[name].sum() / rows.battles.sum()
            cells[name.replace("ended_", "Ending: "), column] = Cell(
                f"{share:.1%}", "", _shaded(share)
            )
    return Grid.of(cells)
