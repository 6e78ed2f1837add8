"""Each sentence of a report follows from the table beneath it, over many made-up results."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from starfray_agents.matches.tally import Tally
from starfray_agents.tournament import tables
from starfray_agents.tournament.recipe import Tournament
from starfray_agents.tournament.report import findings, grids
from starfray_agents.tournament.run import _results
from starfray_agents.tournament.schedule import Schedule

SHIPS = ["galaxy", "anvil", "oracle", "longbow", "corsair"]
RECIPE = {
    "ships": SHIPS,
    "tactics": ["scripted", "sniper"],
    "studies": ["ships", "classes", "worth", "sweeps", "house_rules"],
    "forbid": {"ramming": ["ram"]},
    "sweeps": {"ship": "galaxy", "figure": "hull", "values": [2, 4, 6, 8], "against": "anvil"},
    "house_rules": {"haste": {"round_limit": 3}},
}


@pytest.fixture(scope="module")
def schedule():
    return Schedule(Tournament.find("trek", **RECIPE))


def tally(wins):
    """From each battle's result for the first side."""
    words = np.where(wins, "win", "loss")
    return Tally(
        outcomes=Counter(f"{word} destroyed" for word in words) | Counter({"win round_limit": 0}),
        pairs=Counter(map(" ".join, zip(words[::2], words[1::2], strict=True))),
        rewards=Counter({"0": len(wins)}),
        lengths=Counter({"5": len(wins)}),
        enemy_orders=Counter(ram=3),
    )


def made_up(schedule, battles, chance, seed=0):
    generator, totals = np.random.default_rng(seed), {}
    for matchup in schedule.matchups:
        counts = tally(generator.random(battles) < chance(matchup, generator))
        counts.outcomes["win round_limit"] = 0
        totals[matchup.contest.identity] = counts
    return _results(schedule, totals)


@pytest.fixture(scope="module")
def samples(schedule):
    def chance(spread, bias):
        return lambda _, generator: np.clip(generator.normal(0.5 + bias, spread), 0, 1)

    cases = [(n, s, b) for n in (4, 20, 200, 2000) for s in (0, 0.1, 0.6) for b in (0, -0.35, 0.6)]
    return [made_up(schedule, n, chance(s, b), seed) for seed, (n, s, b) in enumerate(cases)]


def about(results, words):
    return " ".join(sentence for sentence in findings.findings(results) if words in sentence)


def test_what_an_order_is_said_to_be_worth_is_what_is_coloured(samples):
    kinds = set()
    for results in samples:
        said, rows = about(results, "without ramming"), results.worth
        coloured = {ship for (ship, _), cell in grids.worth(results).cells.items() if cell.colour}
        assert coloured == set(rows.ship[(rows.low > 0) | (rows.high < 0)])
        for verb, clear in (("costs", rows[rows.low > 0]), ("helps", rows[rows.high < 0])):
            found = re.search(
                rf"ramming {verb} (?:(\d) of the 5 ships, and )?(\w+)(?: most)?:", said
            )
            assert (int(found[1] or 1) if found else 0) == len(clear)
            assert not found or found[2] == clear.ship[clear.loss.abs().idxmax()]
        nothing, unknown = "no ship anything" in said, "too few" in said
        assert (nothing or unknown) == (rows.low <= 0).all()
        assert not nothing or rows.high.max() <= 0.1
        kinds.add((nothing, unknown))
    assert len(kinds) == 3


def test_a_sweep_is_fair_only_if_its_interval_says_so(samples):
    kinds = Counter()
    for results in samples:
        said, points = about(results, "galaxy against anvil"), tables.sweeps(results.matchups)[0][1]
        possible = points[(points.low <= 0.5) & (points.high >= 0.5)]
        kinds[kind := said.split()[0]] += 1
        assert (kind == "No") == possible.empty
        assert (kind == "galaxy") == results.fair_points.fair[0]
        if kind == "galaxy":
            (point,) = possible[possible.value == int(re.search(r"= (\d)", said)[1])].itertuples()
            assert 0.4 <= point.low < point.high <= 0.6
        if kind == "No":
            assert ("stronger" in said) == (points.high < 0.5).all()
            assert ("weaker" in said) == (points.low > 0.5).all()
    assert set(kinds) == {"No", "More", "galaxy"}


@pytest.mark.parametrize(
    ("scores", "advice"),
    [
        (
            (0, 0, 0, 0),
            "loses with each, so look for one that makes it stronger than any from 2 to 8",
        ),
        ((0, 0.1, 0.2, 0.3), "stronger, above 8"),
        ((0.3, 0.2, 0.1, 0), "stronger, below 2"),
        ((0.7, 0.8, 0.9, 1), "weaker, below 2"),
        ((0, 0, 1, 1), "Look near 5,"),
    ],
)
def test_a_sweep_with_no_fair_value_says_which_way_to_look(schedule, scores, advice):
    results = made_up(schedule, 1000, lambda m, _: scores[m.value // 2 - 1] if m.value else 0.5)
    assert advice in about(results, "No value of hull")


def test_the_strongest_are_all_whose_intervals_meet_the_best(samples):
    sizes = set()
    for results in samples:
        (said,), ranking = findings.ships(results), results.ranking("ships")
        lead, rest = said.split(" against the field. ")
        top = set(ranking.entrant[ranking.high >= ranking.low[ranking.score.idxmax()]])
        assert {ship for ship in SHIPS if ship in lead} == top
        assert ("the strongest ship is" in lead) == (len(top) == 1)
        robin = next(tables.round_robins(results.matchups))
        cells = results.matchups.query("study == 'ships'")
        wins = Counter([*cells.ship[cells.low > 0.5], *cells.enemy_ship[cells.high < 0.5]])
        assert ("beats every other" in rest) == (len(robin.names) - 1 in wins.values())
        assert "100%" not in rest
        sizes.add(len(top))
    assert {1, len(SHIPS)} < sizes


def test_a_four_way_tie_names_all_four(schedule):
    results = made_up(schedule, 20, lambda m, _: 1)
    level = results.standings.assign(score=[0.6] * 4 + [0.1] + [0.5] * 5, low=0.5, high=0.7)
    level.loc[4, ["low", "high"]] = 0, 0.2
    (said,) = findings.ships(replace(results, standings=level))
    assert (
        "galaxy, anvil, oracle and longbow cannot be told apart at the top, scoring 0.600" in said
    )


def test_house_rules_and_classes_follow_their_tables(samples):
    for results in samples:
        said, rows = about(results, "haste"), results.house_rules
        moved = ((rows.change_low > 0) | (rows.change_high < 0)).sum()
        found = re.search(r"moves the score of (\d)?", said)
        assert (int(found[1] or 1) if found else 0) == moved
        said = about(results, "clearly the best captain of")
        for (own, enemy), cell in grids.best_by_class(results).cells.items():
            rows = results.classes.query("ship_class == @own and enemy_class == @enemy")
            clear = rows.low.max() > rows.high.min()
            assert (f"{own} against {enemy}" in said) == clear == (cell.text != "any captain")
            assert not clear or cell.text == rows.captain[rows.score.idxmax()]
