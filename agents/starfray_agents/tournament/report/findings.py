"""What a tournament's tables come to, in sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from starfray_agents.matches.tally import Estimate
from starfray_agents.tournament.results import Results
from starfray_agents.tournament.statistics import stands_out

LEAST_SHARE = 0.005  # of an equilibrium, to be named
CIRCLES_NAMED = 3


def with_interval(row: Any, name: str = "score", style: str = ".3f") -> str:
    """A row's figure as `0.612 (0.581 to 0.642)`."""
    prefix = f"{name}_" if f"{name}_low" in row else ""
    return f"{row[name]:{style}} ({row[prefix + 'low']:{style}} to {row[prefix + 'high']:{style}})"


def listing(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def mix(ranking: pd.DataFrame) -> str:
    used = ranking[ranking.share >= LEAST_SHARE].sort_values("share", ascending=False)
    return listing(f"{row.share:.0%} {row.entrant}" for row in used.itertuples())


def findings(results: Results) -> list[str]:
    parts = _ships, _tactics, _circles, _worth, _sweeps, _house_rules
    return [sentence for part in parts for sentence in part(results)]


def cautions(results: Results) -> list[str]:
    return [
        f"{captain} did not learn to fly under: {'; '.join(news)}. Its scores there may be lower"
        " than a captain trained for them would get."
        for captain, news in results.unlearned.items()
    ]


def _verdict(ranking: pd.DataFrame) -> str:
    best = ranking.iloc[0]
    scoring = f"scoring {with_interval(best)} against the field"
    if ranking.dominant.any():
        winner = ranking[ranking.dominant].entrant.iloc[0]
        subject = "It" if winner == best.entrant else winner
        return f"{best.entrant}, {scoring}. {subject} beats every other."
    return f"{best.entrant}, {scoring}. None clearly beats all; the equilibrium is {mix(ranking)}."


def _ships(results: Results) -> Iterator[str]:
    if len(ranking := results.ranking("ships")):
        yield f"Flown by {results.captain}, the strongest ship is {_verdict(ranking)}"


def _tactics(results: Results) -> Iterator[str]:
    if len(ranking := results.ranking("tactics")):
        yield f"Over all ships, the strongest captain is {_verdict(ranking)}"
        table = results.standings.query("study == 'tactics' and group != ''")
        for captain, rows in table[table.dominant].groupby("entrant", sort=False):
            ships = "every ship" if len(rows) == table.group.nunique() else listing(rows.group)
            yield f"{captain} beats every other captain in {ships}."


def _circles(results: Results) -> Iterator[str]:
    for row in results.circles.head(CIRCLES_NAMED).itertuples():
        where = {"tactics": " in ", "house_rules": " under "}.get(row.study, "") + row.group
        circle = f"{row.first} beats {row.second}, which beats {row.third}, which beats {row.first}"
        yield f"A circle{where if row.group else ''}: {circle}."


def _worth(results: Results) -> Iterator[str]:
    for group in results.forbidden:
        rows = results.worth[results.worth.group == group]
        most, least = rows.loc[rows.loss.idxmax()], rows.loc[rows.loss.idxmin()]
        if most.loss > 0 and stands_out(Estimate(most.loss, most.low, most.high), len(rows)):
            yield f"Going without {group} costs {most.ship} most: {with_interval(most, 'loss')}."
        elif rows.per_battle.any():
            yield f"Going without {group} costs no ship anything that shows."
        else:
            yield f"{results.captain} was not seen to use {group}, so its worth is not measured."
        if least.loss < 0 and stands_out(Estimate(least.loss, least.low, least.high), len(rows)):
            gain = f"{-least.loss:.3f} ({-least.high:.3f} to {-least.low:.3f})"
            yield f"{least.ship} does better without {group}, by {gain}."


def _sweeps(results: Results) -> Iterator[str]:
    for row in results.fair_points.to_dict("records"):
        verdict = "is fair" if row["fair"] else "comes nearest to fair"
        crossing = (
            "" if pd.isna(row["crossing"]) else f" It crosses 0.5 near {row['crossing']:.3g}."
        )
        yield (
            f"{row['ship']} against {row['enemy_ship']} {verdict} with {row['figure']} ="
            f" {row['value']}, scoring {with_interval(row)}.{crossing}"
        )


def _house_rules(results: Results) -> Iterator[str]:
    for variant in results.variants:
        rows = results.house_rules[results.house_rules.variant == variant]
        moved = rows.loc[rows.change.abs().idxmax()]
        if stands_out(Estimate(moved.change, moved.change_low, moved.change_high), len(rows)):
            change = with_interval(moved, "change", "+.3f")
            yield f"Under {variant}, the score of {moved.ship} moves most: {change}."
        else:
            yield f"Under {variant}, no ship's score clearly moves."
