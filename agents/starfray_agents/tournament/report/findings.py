"""What a tournament's tables come to, in sentences.

A sentence calls a thing clear exactly when the interval that the table shows for it does.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pandas as pd

from starfray.guide import listing, percent
from starfray_agents.matches.tally import Estimate
from starfray_agents.tournament import tables
from starfray_agents.tournament.results import Results
from starfray_agents.tournament.statistics import stands_out

LEAST_SHARE = 0.005  # of an equilibrium, to be named
CIRCLES_NAMED = 3
TOO_FEW = "The battles are too few to tell"
SLIGHT = 0.1  # of score. If an interval reaches past this, the battles are too few to say "nothing"


def with_interval(row: Any, name: str = "score", style: str = ".3f") -> str:
    """A row's figure as `0.612 (0.581 to 0.642)`."""
    prefix = f"{name}_" if f"{name}_low" in row else ""
    return f"{row[name]:{style}} ({row[prefix + 'low']:{style}} to {row[prefix + 'high']:{style}})"


def leaders(table: pd.DataFrame) -> pd.DataFrame:
    """The row with the best score, and then all whose intervals meet its own."""
    table = table.sort_values("score", ascending=False, kind="stable")
    return table[table.high >= table.low.iloc[0]]


def mix(ranking: pd.DataFrame) -> str:
    used = ranking[ranking.share >= LEAST_SHARE].sort_values("share", ascending=False)
    return listing(f"{percent(row.share)} {row.entrant}" for row in used.itertuples())


def findings(results: Results) -> list[str]:
    parts = ships, tactics, classes, _circles, worth, _sweeps, _house_rules
    return [sentence for part in parts for sentence in part(results)]


def cautions(results: Results) -> list[str]:
    return [
        f"{captain} did not learn to fly under: {'; '.join(news)}. Its scores there may be lower"
        " than a captain trained for them would get."
        for captain, news in results.unlearned.items()
    ]


def _verdict(ranking: pd.DataFrame, noun: str) -> str:
    top = leaders(ranking)
    best, scores = top.iloc[0], dict.fromkeys(f"{top.score.iloc[end]:.3f}" for end in (-1, 0))
    if len(top) == 1:
        lead = f"the strongest {noun} is {best.entrant}, scoring {with_interval(best)}"
    else:
        tied = listing(top.entrant)
        lead = f"{tied} cannot be told apart at the top, scoring {' to '.join(scores)}"
    lead += " against the field"
    if ranking.dominant.any():
        winner = ranking[ranking.dominant].entrant.iloc[0]
        return f"{lead}. {'It' if list(top.entrant) == [winner] else winner} beats every other."
    if ranking.share.max() == 1:
        safest = ranking.entrant[ranking.share.idxmax()]
        return f"{lead}. None has the better of {safest}, but not all of its own leads are clear."
    return f"{lead}. None beats all the others, so the safest choice is a mix: {mix(ranking)}."


def ships(results: Results) -> Iterator[str]:
    if len(ranking := results.ranking("ships")):
        yield f"Flown by {results.captain}, {_verdict(ranking, 'ship')}"


def tactics(results: Results) -> Iterator[str]:
    if len(ranking := results.ranking("tactics")):
        yield f"Over all ships, {_verdict(ranking, 'captain')}"
        table = results.standings.query("study == 'tactics' and group != ''")
        for captain, rows in table[table.dominant].groupby("entrant", sort=False):
            where = "every ship" if len(rows) == table.group.nunique() else listing(rows.group)
            yield f"{captain} beats every other captain in {where}."


def classes(results: Results) -> Iterator[str]:
    if results.classes.empty:
        return
    best: dict[str, list[str]] = {}
    for (own, enemy), rows in results.classes.groupby(["ship_class", "enemy_class"], sort=False):
        if len(top := leaders(rows)) == 1:
            best.setdefault(top.captain.iloc[0], []).append(f"{own} against {enemy}")
    for captain, pairings in best.items():
        yield f"{captain} is clearly the best captain of {listing(pairings)}."
    if not best:
        yield "No captain is clearly the best for any class of ship against any other."


def _circles(results: Results) -> Iterator[str]:
    for row in results.circles.head(CIRCLES_NAMED).itertuples():
        where = {"tactics": " in ", "house_rules": " under "}.get(row.study, "") + row.group
        circle = f"{row.first} beats {row.second}, which beats {row.third}, which beats {row.first}"
        yield f"A circle{where if row.group else ''}: {circle}."


def _most_of(clear: pd.DataFrame, among: int, figure: str, style: str) -> str:
    """The row of these that lies furthest from 0, with a word of warning if it may be luck."""
    most = clear.loc[clear[figure].abs().idxmax()]
    others = f"{len(clear)} of the {among} ships, and " * (len(clear) > 1)
    luck = not stands_out(Estimate(most[figure], most.low, most.high), among) and among > 1
    shown = with_interval(most, figure, style)
    return f"{others}{most.ship}{' most' * bool(others)}: {shown}." + " It could be luck." * luck


def worth(results: Results) -> Iterator[str]:
    for group in results.forbidden:
        rows = results.worth[results.worth.group == group]
        losing, gaining = rows[rows.low > 0], rows[rows.high < 0]
        if len(losing):
            yield f"Going without {group} costs {_most_of(losing, len(rows), 'loss', '.3f')}"
        elif not rows.per_battle.any() and gaining.empty:
            yield f"{results.captain} was not seen to use {group}, so its worth is not measured."
        elif (most := rows[rows.per_battle > 0].high.max()) > SLIGHT:
            yield f"{TOO_FEW} what going without {group} costs: it may be {most:.2f}."
        else:
            yield f"Going without {group} costs no ship anything that shows."
        if len(gaining):
            gains = gaining.assign(gain=-gaining.loss, low=-gaining.high, high=-gaining.low)
            yield f"Going without {group} helps {_most_of(gains, len(rows), 'gain', '.3f')}"


def _sweeps(results: Results) -> Iterator[str]:
    for (ship, figure, enemy), points in tables.sweeps(results.matchups):
        point, pairing = tables.fair_point((ship, figure, enemy), points), f"{ship} against {enemy}"
        at = f"with {figure} = {point['value']}, scoring {with_interval(point)}."
        if point["fair"]:
            yield f"{pairing} is fair {at}"
        elif point["low"] <= 0.5 <= point["high"]:
            yield f"More battles are needed to tell whether {pairing} is fair {at}"
        else:
            way_on = _way_on(points, point)
            yield f"No value of {figure} that was tried makes {pairing} fair. {way_on}"


def _way_on(points: pd.DataFrame, nearest: dict[str, Any]) -> str:
    """Where to look, if every value is clearly won or clearly lost."""
    if not pd.isna(nearest["crossing"]):
        return f"Look near {nearest['crossing']:.3g}, where the score crosses 0.5."
    if points.score.min() < 0.5 < points.score.max():
        return "Some win and some lose, so look between them."
    losing = points.score.max() < 0.5
    way = f"It {'loses' if losing else 'wins'} with each, so look for one that makes it"
    way += " stronger" if losing else " weaker"
    if any(isinstance(value, str) for value in points.value):
        return f"{way}."
    lowest, *_, highest = points.sort_values("value").itertuples()
    if highest.low <= lowest.high and lowest.low <= highest.high:
        return f"{way} than any from {lowest.value} to {highest.value}."
    upward = (highest.score > lowest.score) == losing
    return f"{way}, {f'above {highest.value}' if upward else f'below {lowest.value}'}."


def _house_rules(results: Results) -> Iterator[str]:
    for variant in results.variants:
        rows = results.house_rules[results.house_rules.variant == variant]
        rows = rows.assign(low=rows.change_low, high=rows.change_high)
        if len(moved := rows[(rows.low > 0) | (rows.high < 0)]):
            most_moved = _most_of(moved, len(rows), "change", "+.3f")
            yield f"Playing under {variant} moves the score of {most_moved}"
        elif (most := max(-rows.low.min(), rows.high.max())) > SLIGHT:
            yield f"{TOO_FEW} what {variant} changes: a score may move by {most:.2f}."
        else:
            yield f"Under {variant}, no ship's score clearly moves."
