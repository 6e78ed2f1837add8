"""The report's heat maps, as tables whose cells hold their own figures."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

import matplotlib
import pandas as pd
from matplotlib.colors import to_hex

from starfray_agents.tournament.report.findings import leaders, with_interval
from starfray_agents.tournament.results import Results
from starfray_agents.tournament.tables import GROUPED_BY, RoundRobin, sides_of

DEEPEST, DEEPEST_SHADE = 0.56, 0.45  # of a colour map's range, so that black text can be read on it
FULL_CHANGE = 0.25  # of score, which is shown in the deepest colour
RAREST_ORDER = 0.005  # a battle
WIDEST = 16  # columns
USUAL_RULES = "As entered"


class Cell(NamedTuple):
    text: str
    below: str = ""
    colour: str = ""
    command: str = ""  # that plays a typical battle


class Grid(NamedTuple):
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Mapping[tuple[str, str], Cell]

    @classmethod
    def of(cls, cells: Mapping[tuple[str, str], Cell]) -> Grid:
        """With rows and columns in the order in which they come."""
        rows, columns = zip(*cells, strict=True)
        return cls(list(dict.fromkeys(rows)), list(dict.fromkeys(columns)), cells)

    def parts(self) -> list[Sequence[str]]:
        """Its columns, in as few even runs as will each fit a page."""
        size = (
            math.ceil(len(self.columns) / math.ceil(len(self.columns) / WIDEST))
            if self.columns
            else 1
        )
        return [self.columns[first : first + size] for first in range(0, len(self.columns), size)]


def _both_ways(matchups: pd.DataFrame) -> pd.DataFrame:
    """Each matchup as either side had it, with its command if the results have any."""
    table = pd.DataFrame({"command": "", "flipped_command": ""} | dict(matchups))
    swapped = {"command": "flipped_command", "ship": "enemy_ship", "captain": "enemy_captain"}
    other = table.rename(columns=swapped | {new: old for old, new in swapped.items()})
    other = other.assign(score=1 - table.score, low=1 - table.high, high=1 - table.low)
    return pd.concat([table, other[other.study != "worth"]], ignore_index=True)


def _typical(meetings: pd.DataFrame, **having: object) -> str:
    """Of the matchups with these values, the command of the one nearest their mean score."""
    for column, value in having.items():
        meetings = meetings[meetings[column].to_numpy() == value]
    scores = meetings.score.to_numpy()
    return meetings.command.iloc[abs(scores - scores.mean()).argmin()] if len(scores) else ""


def _meetings(results: Results, study: str, group: str = "") -> pd.DataFrame:
    """A round robin's, with the two who met as `one` and `other`."""
    table = _both_ways(results.matchups[results.matchups.study == study])
    one, other = sides_of(study)
    table = table[table[GROUPED_BY[study]] == group] if group else table
    return table.assign(one=table[one], other=table[other])


def _signed(depth: float) -> str:
    """Blue for 1, white for 0 and red for -1."""
    return to_hex(matplotlib.colormaps["RdBu"](0.5 + DEEPEST * max(min(depth, 1), -1) / 2))


def _shaded(depth: float) -> str:
    return to_hex(matplotlib.colormaps["YlOrBr"](DEEPEST_SHADE * depth))


def _score(score: float, low: float, high: float, command: str) -> Cell:
    return Cell(f"{score:.2f}", f"{low:.2f} to {high:.2f}", _signed(2 * score - 1), command)


def _change(change: float, low: float, high: float, command: str) -> Cell:
    colour = "" if low <= 0 <= high else _signed(change / FULL_CHANGE)
    return Cell(f"{change:+z.3f}", f"{low:+z.3f} to {high:+z.3f}", colour, command)


def scores(robin: RoundRobin, results: Results) -> Grid:
    order = list(results.ranking(robin.study, robin.group).entrant)
    meetings, cells = _meetings(results, robin.study, robin.group), {}
    for (i, one), (j, other) in permutations(enumerate(robin.names), 2):
        low, high = robin.lows[i, j], 1 - robin.lows[j, i]
        cells[one, other] = _score(
            robin.scores[i, j], low, high, _typical(meetings, one=one, other=other)
        )
    return Grid(order, order, cells)


def lengths(robin: RoundRobin, results: Results) -> Grid:
    order = list(results.ranking(robin.study, robin.group).entrant)
    meetings, cells = _meetings(results, robin.study, robin.group), {}
    longest = meetings.mean_rounds.max() or 1
    for row in meetings.itertuples():
        timed_out = f"{row.ended_round_limit / row.battles:.0%} at limit"
        shade = _shaded(row.mean_rounds / longest)
        cells[row.one, row.other] = Cell(f"{row.mean_rounds:.1f}", timed_out, shade, row.command)
    return Grid(order, order, cells)


def standings(robin: RoundRobin, results: Results) -> Grid:
    figures = {
        "Score against the field": ("score", ".3f"),
        "Rating": ("rating", "+z.0f"),
        "Equilibrium share": ("share", ".0%"),
    }
    meetings, cells = _meetings(results, robin.study, robin.group), {}
    for row in results.ranking(robin.study, robin.group).to_dict("records"):
        command = _typical(meetings, one=row["entrant"])
        for heading, figure in figures.items():
            cells[row["entrant"], heading] = Cell(with_interval(row, *figure), command=command)
    return Grid.of(cells)


def tactics_by_ship(results: Results) -> Grid:
    table, meetings = (
        results.standings.query("study == 'tactics' and group != ''"),
        _meetings(results, "tactics"),
    )
    cells = {
        (r.group, r.entrant): _score(
            r.score, r.low, r.high, _typical(meetings, ship=r.group, one=r.entrant)
        )
        for r in table.itertuples()
    }
    return Grid.of(cells)._replace(columns=list(results.ranking("tactics").entrant))


def best_by_class(results: Results) -> Grid:
    """Every captain whose interval meets the best one's is named."""
    cells = {}
    for pairing, rows in results.classes.groupby(["ship_class", "enemy_class"], sort=False):
        top = leaders(rows)
        best = top.iloc[0]
        names = "any captain" if len(top) == len(rows) > 1 else " or ".join(top.captain)
        shown = _score(best.score, best.low, best.high, best.get("command", ""))
        cells[pairing] = shown._replace(text=names, below=with_interval(best, style=".2f"))
    return Grid.of(cells)


def tactics_by_class(results: Results) -> Grid:
    return Grid.of(
        {
            (f"{row.ship_class} against {row.enemy_class}", row.captain): _score(
                row.score, row.low, row.high, getattr(row, "command", "")
            )
            for row in results.classes.itertuples()
        }
    )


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


def worth(results: Results) -> Grid:
    meetings = _meetings(results, "worth")

    def cell(row: Any) -> Cell:
        if row.per_battle == 0 and row.low <= 0 <= row.high:
            return Cell("", "not used")
        return _change(
            row.loss, row.low, row.high, _typical(meetings, one=row.ship, variant=row.group)
        )

    return Grid.of({(row.ship, row.group): cell(row) for row in results.worth.itertuples()})


def house_rules(results: Results) -> Grid:
    usual, varied, cells = _meetings(results, "ships"), _meetings(results, "house_rules"), {}
    for row in results.ranking("ships").itertuples():
        command = _typical(usual, one=row.entrant)
        cells[row.entrant, USUAL_RULES] = _score(row.score, row.low, row.high, command)
    for row in results.house_rules.itertuples():
        command = _typical(varied, one=row.ship, variant=row.variant)
        cells[row.ship, f"Under {row.variant}"] = _score(row.score, row.low, row.high, command)
        cells[row.ship, f"Change under {row.variant}"] = _change(
            row.change, row.change_low, row.change_high, command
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
            cells[name.replace("ended_", "Ending: ").replace("_", " "), column] = Cell(
                f"{share:.1%}", "", _shaded(share)
            )
    return Grid.of(cells)
