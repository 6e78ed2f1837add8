"""From each matchup's tally to the tables of results. docs/tournaments.md has their columns."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from starfray_agents.matches.tally import RESULTS, Estimate, Tally, totals
from starfray_agents.tournament import statistics
from starfray_agents.tournament.jobs import WATCHED
from starfray_agents.tournament.schedule import Matchup
from starfray_agents.tournament.statistics import around

Played = Sequence[tuple[Matchup, Tally]]
Row = dict[str, Any]
GROUPED_BY = {"tactics": "ship", "house_rules": "variant"}  # studies with several round robins
FAIR_WITHIN = 0.1  # of 0.5, for the whole of an interval


def tabulate(played: Played) -> dict[str, pd.DataFrame]:
    by_class = [pair for pair in played if pair[0].study == "classes"]
    played = [pair for pair in played if pair[0].study != "classes"]
    matchups = pd.DataFrame(itertools.starmap(_matchup, played))
    matchups["value"] = pd.Series([matchup.value for matchup, _ in played], dtype=object)
    robins = list(round_robins(matchups))
    return {
        "matchups": matchups,
        "standings": pd.DataFrame(row for robin in robins for row in _standings(robin)),
        "circles": pd.DataFrame(row for robin in robins for row in _circles(robin)),
        "endings": pd.DataFrame(_endings(played)),
        "orders": pd.DataFrame(_orders(played)),
        "worth": pd.DataFrame(_worth(played)),
        "fair_points": pd.DataFrame(itertools.starmap(fair_point, sweeps(matchups))),
        "house_rules": pd.DataFrame(_house_rules(robins)),
        "classes": pd.DataFrame(itertools.starmap(_class_matchup, by_class)),
    }


def _histogram(counter: Mapping[str, int]) -> tuple[np.ndarray, np.ndarray]:
    values, counts = np.array(sorted((float(key), count) for key, count in counter.items())).T
    return values, counts


def _columns(name: str, estimate: Estimate, prefix: str = "") -> Row:
    return dict(zip((name, f"{prefix}low", f"{prefix}high"), estimate, strict=True))


def _matchup(matchup: Matchup, tally: Tally) -> Row:
    (score, error), captains = tally.estimate(), matchup.contest.captains
    as_red, as_blue = totals(tally.pairs, 0), totals(tally.pairs, 1)
    endings, (rounds, lasted) = tally.endings, _histogram(tally.lengths)
    news = (f"{name}: {', '.join(news)}" for name, news in matchup.unlearned.items())
    return {
        "study": matchup.study,
        "variant": matchup.variant,
        "value": matchup.value,
        "ship": matchup.ships[0],
        "captain": captains[0].name,
        "enemy_ship": matchup.ships[1],
        "enemy_captain": captains[1].name,
        "battles": tally.battles,
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        **_columns("score", score),
        "error": error,
        "mean_reward": tally.reward / tally.battles,
        "red_wins": as_red["win"] + as_blue["loss"],
        "blue_wins": as_red["loss"] + as_blue["win"],
        "mean_rounds": tally.rounds / tally.battles,
        "median_rounds": int(rounds[np.searchsorted(lasted.cumsum(), tally.battles / 2)]),
        "most_rounds": int(rounds[-1]),
        **{f"ended_{ending}": count for ending, count in endings.items()},
        "unlearned": "; ".join(news),
    }


def _class_matchup(matchup: Matchup, tally: Tally) -> Row:
    return {
        **dict(zip(("ship_class", "enemy_class"), matchup.ships, strict=True)),
        "captain": matchup.contest.captains[0].name,
        **_columns("score", tally.estimate()[0]),
        "mean_rounds": tally.rounds / tally.battles,
    }


class RoundRobin(NamedTuple):
    """Entrants that have all met. `group` is their ship or house rules, or empty for the whole."""

    study: str
    group: str
    names: list[str]
    scores: np.ndarray
    errors: np.ndarray
    lows: np.ndarray  # of each score's interval, by which one clearly beats another
    battles: int  # between any two

    @classmethod
    def of(cls, study: str, group: str, matchups: pd.DataFrame) -> RoundRobin:
        """Two captains that met in several ships get the mean of their scores."""
        sides = matchups[sides_of(study)].to_numpy()
        places, names = pd.factorize(sides.ravel())
        size, cells = len(names), tuple(places.reshape(-1, 2).T)
        times = len(matchups) // (size * (size - 1) // 2)
        leads, variances = np.zeros((2, size, size))
        np.add.at(leads, cells, (matchups["score"].to_numpy() - 0.5) / times)
        np.add.at(variances, cells, (matchups["error"].to_numpy() / times) ** 2)
        battles = int(matchups["battles"].iloc[0]) * times
        scores, errors = 0.5 + leads - leads.T, np.sqrt(variances + variances.T)
        lows = around(scores, errors, 0, 1).low
        if times == 1:
            lows[cells], lows[cells[::-1]] = matchups["low"], 1 - matchups["high"]
        return cls(study, group, list(names), scores, errors, lows, battles)


def sides_of(study: str) -> list[str]:
    """The columns of `matchups` that name a study's entrants."""
    return ["captain", "enemy_captain"] if study == "tactics" else ["ship", "enemy_ship"]


def round_robins(matchups: pd.DataFrame) -> Iterator[RoundRobin]:
    for study, rows in matchups.groupby("study", sort=False):
        if study in ("ships", "tactics"):
            yield RoundRobin.of(study, "", rows)
        if study in GROUPED_BY:
            for group, part in rows.groupby(GROUPED_BY[study], sort=False):
                yield RoundRobin.of(study, group, part)


def _standings(robin: RoundRobin) -> list[Row]:
    table = robin.scores, robin.errors
    columns = {
        "study": robin.study,
        "group": robin.group,
        "entrant": robin.names,
        **_columns("score", around(*statistics.against_the_field(*table), 0, 1)),
        **_columns("rating", statistics.bradley_terry(*table, robin.battles), "rating_"),
        **_columns("share", statistics.equilibrium(*table), "share_"),
        "dominant": (robin.lows > 0.5).sum(axis=1) == len(robin.names) - 1,
    }
    ranked = pd.DataFrame(columns).sort_values("rating", ascending=False, kind="stable")
    return ranked.to_dict("records")


def _circles(robin: RoundRobin) -> Iterator[Row]:
    for circle in statistics.circles(robin.lows > 0.5):
        first, second, third = (robin.names[place] for place in circle)
        where = {"study": robin.study, "group": robin.group}
        yield where | {"first": first, "second": second, "third": third}


def _endings(played: Played) -> Iterator[Row]:
    seen: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    for matchup, tally in played:
        captains = [captain.name for captain in matchup.contest.captains]
        names = {"ships": matchup.ships, "tactics": captains}.get(matchup.study, ())
        for name, results in zip(names, (RESULTS, RESULTS[::-1]), strict=False):
            for key, count in (+tally.outcomes).items():
                result, ending = key.split()
                seen[matchup.study, name][results[RESULTS.index(result)], ending] += count
    for (study, entrant), endings in seen.items():
        for (result, ending), count in sorted(endings.items()):
            where = {"study": study, "entrant": entrant, "result": result, "ending": ending}
            yield where | {"battles": count, "share": count / endings.total()}


def _orders(played: Played) -> Iterator[Row]:
    given: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    watched: Counter[tuple[str, str, str]] = Counter()
    for matchup, tally in played:
        if matchup.study in ("ships", "tactics"):
            sides = matchup.ships, matchup.contest.captains, (tally.orders, tally.enemy_orders)
            for ship, captain, orders in zip(*sides, strict=True):
                given[matchup.study, ship, captain.name].update(orders)
                watched[matchup.study, ship, captain.name] += min(tally.battles, WATCHED)
    for key, orders in given.items():
        where = dict(zip(("study", "ship", "captain"), key, strict=True))
        for order, count in sorted(orders.items()):
            yield where | {"order": order, "per_battle": count / watched[key]}


def _worth(played: Played) -> Iterator[Row]:
    """With nothing forbidden the two sides would be alike, so the score to lose is exactly 0.5."""
    for matchup, tally in played:
        if matchup.study == "worth":
            ruleset, (score, low, high) = matchup.contest.ruleset, tally.estimate()[0]
            orders = set(ruleset.orders.by_action()[list(matchup.contest.forbidden)].tolist())
            uses = sum(tally.enemy_orders[ruleset.orders.at(order).key] for order in orders)
            yield {
                "group": matchup.variant,
                "ship": matchup.ships[0],
                **_columns("loss", Estimate(0.5 - score, 0.5 - high, 0.5 - low)),
                "per_battle": uses / min(tally.battles, WATCHED),
            }


def sweeps(matchups: pd.DataFrame) -> list[tuple[tuple[str, str, str], pd.DataFrame]]:
    """Each sweep's ship, figure and enemy, with its matchups."""
    swept = matchups[matchups["study"] == "sweeps"]
    return list(swept.groupby(["ship", "variant", "enemy_ship"], sort=False))


def fair_point(key: tuple[str, str, str], points: pd.DataFrame) -> Row:
    """The value that is nearest to even, among any whose intervals reach it."""
    possible = points[(points["low"] <= 0.5) & (points["high"] >= 0.5)]
    nearest = points.loc[((possible if len(possible) else points)["score"] - 0.5).abs().idxmin()]
    return {
        **dict(zip(("ship", "figure", "enemy_ship"), key, strict=True)),
        **nearest[["value", "score", "low", "high"]],
        "fair": bool(
            0.5 - FAIR_WITHIN <= nearest["low"] <= 0.5 <= nearest["high"] <= 0.5 + FAIR_WITHIN
        ),
        "crossing": crossing(list(points["value"]), list(points["score"])),
    }


def crossing(values: Sequence[Any], scores: Sequence[float]) -> float:
    """Where the line through the scores first meets 0.5, if it does and the values are numbers."""
    if not any(isinstance(value, str) for value in values):
        for (x0, y0), (x1, y1) in itertools.pairwise(sorted(zip(values, scores, strict=True))):
            if min(y0, y1) <= 0.5 <= max(y0, y1):
                return x0 if y0 == y1 else x0 + (x1 - x0) * (0.5 - y0) / (y1 - y0)
    return np.nan


def _house_rules(robins: Sequence[RoundRobin]) -> Iterator[Row]:
    """The first round robin is the ships' own, whenever there are house rules to compare."""
    usual = robins[0] if robins else None
    for robin in robins:
        if usual and robin.study == "house_rules":
            before, before_error = statistics.against_the_field(usual.scores, usual.errors)
            after, error = statistics.against_the_field(robin.scores, robin.errors)
            change = around(after - before, np.hypot(error, before_error))
            columns = {
                "variant": robin.group,
                "ship": robin.names,
                **_columns("score", around(after, error, 0, 1)),
                **_columns("change", change, "change_"),
            }
            yield from pd.DataFrame(columns).to_dict("records")
