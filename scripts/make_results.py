"""Play each ruleset's tournaments into results/: python -m scripts.make_results [RULESET ...].

The roster is flown by `scripted` and then by any shipped `ace`. The journal and the last full
report stay in runs/results/, so a second run plays only what has changed.
"""

from __future__ import annotations

import io
import sys
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image

import starfray
from scripts.make_docs import table
from starfray.definition import Ruleset
from starfray.guide import listing
from starfray_agents import run_tournament
from starfray_agents.captains.loading import ace_file
from starfray_agents.captains.restricted import usual_groups
from starfray_agents.tournament import tables
from starfray_agents.tournament.report import findings, grids, plots
from starfray_agents.tournament.report.findings import leaders, with_interval
from starfray_agents.tournament.report.names import named, ruleset_in
from starfray_agents.tournament.results import MATCHUPS, Results

ROOT = Path(__file__).parents[1]
BATTLES = {"trek": 1000, "drifters": 250, "d6": 400, "d20": 200}  # about 20 CPU-minutes in all
VITAL = 0.2  # of score: a ship that clearly loses so much without some orders must use them
STALLED = 0.25  # of a matchup's battles at the round limit
COUNTERS = 3  # that a page names
MORE_GROUPS = {"trek": {"self-destruct": ["self_destruct"]}}  # than the usual ones
WIDTH = 100


def heat_map(grid: grids.Grid) -> Figure:
    rows, columns = len(grid.rows), len(grid.columns)
    figure = Figure(figsize=(0.66 * columns, 0.36 * rows))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, columns), ylim=(rows, 0), frame_on=False)
    for (row, column), cell in grid.cells.items():
        x, y = grid.columns.index(column), grid.rows.index(row)
        axes.add_patch(Rectangle((x, y), 1, 1, facecolor=cell.colour, edgecolor="white"))
        axes.text(x + 0.5, y + 0.48, cell.text, ha="center")
        axes.text(x + 0.5, y + 0.85, cell.below.replace(" to ", "-"), ha="center", size=7)
    axes.set_xticks([x + 0.5 for x in range(columns)], grid.columns, rotation=35, ha="left")
    axes.set_yticks([y + 0.5 for y in range(rows)], grid.rows)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    return figure


def save_pictures(ruleset: Ruleset, results: Results, folder: Path) -> None:
    ranking, robin = results.ranking("ships"), next(tables.round_robins(results.matchups))
    endings = results.endings[results.endings.study == "ships"]
    with plots.styled():
        for name, figure in {
            "ships": heat_map(grids.scores(robin, results)),
            "ratings": plots.ratings(ranking),
            "endings": plots.endings(endings, list(ranking.entrant), ruleset.endings.keys()),
        }.items():
            figure.savefig(drawn := io.BytesIO(), dpi=100, bbox_inches="tight")
            Image.open(drawn).convert("RGB").quantize(128).save(
                folder / f"{name}.png", optimize=True
            )


def headlines(scripted: Results, best: Results) -> Iterator[str]:
    """What a player asks first: which ship, how to fly it, and which orders matter."""
    ranking = best.ranking("ships")
    groups = {name: ships for name, ships in best.members.items() if len(ships) > 1}
    picks = [
        f"of the {name}, {' or '.join(leaders(ranking[ranking.entrant.isin(ships)]).entrant)}"
        for name, ships in groups.items()
    ]
    top = " or ".join(leaders(ranking).entrant)
    yield f"**Which ship?** {top} scores best against the field{''.join(f'; {p}' for p in picks)}."
    scripts = leaders(scripted.ranking("tactics"))
    plan = ruleset_in(best).tactics.named(scripts.entrant.iloc[0].removesuffix(" script")).text
    level = (
        f" It cannot be told from the {listing(scripts.entrant[1:])}." if len(scripts) > 1 else ""
    )
    yield (
        f"**How to fly it?** The {scripts.entrant.iloc[0]} scores"
        f" {with_interval(scripts.iloc[0], style='.2f')} against the other scripts."
        f" It {plan}.{level}"
    )
    losses = best.worth[best.worth.low > 0]
    if len(losses):
        group = losses.groupby("group").loss.sum().idxmax()
        rows = losses[losses.group == group]
        most = rows.loc[rows.loss.idxmax()]
        yield (
            f"**What matters most?** Going without {group} clearly costs {len(rows)} of the"
            f" {len(ranking)} ships against a twin, and {most.ship} most:"
            f" {with_interval(most, 'loss', '.2f')} of score."
        )
    else:
        yield "**What matters most?** No ship clearly suffers without any one group of orders."


def class_table(results: Results) -> str:
    if not results.members:
        return ""
    grid = grids.best_by_class(results)
    cells = {key: f"{cell.text}: {cell.below}" for key, cell in grid.cells.items()}
    rows = ([row, *(cells[row, column] for column in grid.columns)] for row in grid.rows)
    return f"""\
## Classes

The best of the scripts for each row's ships against each column's, and its score. {results.captain}
flies the enemy, and scripts that cannot be told apart are all named.

{bullets(f"{name.capitalize()}: {listing(ships)}." for name, ships in results.members.items())}

{table(["Class", *grid.columns], rows)}
"""


def dominant_strategies(scripted: Results, best: Results) -> Iterator[str]:
    ships, in_ships = best.ranking("ships"), scripted.standings.query("group != ''")
    if ships.dominant.any():
        winner = ships[ships.dominant].entrant.iloc[0]
        yield f"With a free choice of ship, take {winner}: it beats every other."
    else:
        yield f"No ship clearly beats every other. The equilibrium is {findings.mix(ships)}."
    if (other := scripted.ranking("ships").entrant.iloc[0]) != ships.entrant.iloc[0]:
        yield f"That depends on the captain: flown by {scripted.captain}, the strongest is {other}."
    for tactic, count in in_ships[in_ships.dominant].entrant.value_counts().items():
        yield f"{tactic} clearly beats every other script in {count} of the {len(ships)} ships."
    for group, rows in best.worth[best.worth.low > VITAL].groupby("group", sort=False):
        who = listing(rows.ship) if len(rows) < len(ships) else "every ship"
        yield f"Against a twin, going without {group} costs over {VITAL} of score in {who}."
    pairings = best.matchups.query("study == 'ships'")
    at_limit = pairings.ended_round_limit / best.battles
    if stalled := int((at_limit > STALLED).sum()):
        worst = pairings.loc[at_limit.idxmax()]
        yield (
            f"In {stalled} of the {len(pairings)} pairings, over {STALLED:.0%} of the battles go"
            f" to points at the round limit. The most is {at_limit.max():.0%}, between"
            f" {worst.ship} and {worst.enemy_ship}."
        )
    else:
        yield f"Waiting seldom decides: {at_limit.mean():.1%} of battles reach the round limit."


def counters(results: Results) -> Iterator[str]:
    """The widest wins of a ship over one that is rated above it."""
    rating = results.ranking("ships").set_index("entrant").rating
    upsets = []
    for row in results.matchups.query("study == 'ships'").itertuples():
        one, other = row.ship, row.enemy_ship
        if rating[one] < rating[other]:
            upsets.append((row.score, row.low, row.high, one, other))
        else:
            upsets.append((1 - row.score, 1 - row.high, 1 - row.low, other, one))
    for score, low, high, winner, loser in sorted(upsets, reverse=True)[:COUNTERS]:
        if low > 0.5:
            yield f"{winner} beats the higher-rated {loser}: {score:.3f} ({low:.3f} to {high:.3f})."


def ship_table(runs: list[Results]) -> str:
    ranked = [run.ranking("ships").set_index("entrant") for run in reversed(runs)]
    headings = [
        f"{figure}, by {run.captain}" for run in runs[::-1] for figure in ("Score", "Rating")
    ]
    figures = ("score", ".2f"), ("rating", "+z.0f")
    rows = (
        [ship, *(with_interval(each.loc[ship], *figure) for each in ranked for figure in figures)]
        for ship in ranked[0].index
    )
    return table(["Ship", *headings], rows)


def tactic_table(scripted: Results, best: Results) -> str:
    captains = list(best.ranking("tactics").entrant)

    def row(ship: str) -> list[str]:
        scores = best.ranking("tactics", ship).set_index("entrant")
        cells = [with_interval(scores.loc[captain], style=".2f") for captain in captains]
        mix = findings.mix(scripted.ranking("tactics", ship)).replace(" script", "")
        return [ship or "All ships", *cells, mix]

    ships = ["", *best.ranking("ships").entrant]
    return table(["Ship", *captains, "Equilibrium of the scripts"], map(row, ships))


def worth_table(results: Results) -> str:
    grid = grids.worth(results)

    def text(cell: grids.Cell) -> str:
        return f"{cell.text} ({cell.below})" if cell.text else ""

    ships = results.ranking("ships").entrant
    rows = ([ship, *(text(grid.cells[ship, group]) for group in grid.columns)] for ship in ships)
    return table(["Ship", *grid.columns], rows)


def bullets(sentences: Iterable[str]) -> str:
    lines = (
        textwrap.fill(s, WIDTH, initial_indent="- ", subsequent_indent="  ") for s in sentences
    )
    return "\n".join(lines)


def page(ruleset: Ruleset, runs: list[Results]) -> str:
    scripted, best = runs[0], runs[-1]
    return f"""\
# {ruleset.title}: ships and tactics

{bullets(headlines(scripted, best))}

These are duels under the default rules of `{ruleset.id}`, revision {best.revision}, with
{best.battles:,} battles in each matchup.
`python -m scripts.make_results {ruleset.name}` writes this page and
[{MATCHUPS}]({MATCHUPS}).
Ranges are 95% intervals, and [Tournaments](../../docs/tournaments.md) explains the figures.

## Findings

{bullets([*findings.findings(best), *counters(best)])}

## Dominant strategies

These hold among the captains that were tried. A better captain might find others.

{bullets(dominant_strategies(scripted, best))}

## Ships

The score of each row against each column, with {best.captain} on both sides:

![Ship against ship](ships.png)

{ship_table(runs)}
![Ratings](ratings.png)

How each ship's battles are lost and won. The rest are draws.

![Endings](endings.png)

## Tactics

Each captain's score against the others, with both sides in the same ship:

{tactic_table(scripted, best)}
{class_table(scripted)}## What orders are worth

The score that {best.captain} loses against its twin when it may not give a group of orders. It
does not change its plans to suit. A blank means that it was not seen to use them.

{worth_table(best)}"""


def make(name: str, folder: Path, scratch: Path, **changes: Any) -> None:
    ruleset = starfray.ruleset(name)
    captains = ["scripted", "ace"] if ace_file(ruleset).exists() else ["scripted"]
    changes["forbid"] = usual_groups(ruleset) | MORE_GROUPS.get(name, {})
    runs = [run_tournament(name, scratch, captain=captain, **changes) for captain in captains]
    matchups = pd.concat(run.matchups for run in runs).drop_duplicates()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MATCHUPS).write_bytes(replace(runs[-1], matchups=matchups).to_csv())
    runs = [named(run) for run in runs]
    (folder / "README.md").write_text(page(ruleset, runs), "utf-8")
    save_pictures(ruleset, runs[-1], folder)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or BATTLES:
        print(f"Playing {chosen}", file=sys.stderr)
        scratch = ROOT / "runs" / "results" / chosen
        make(chosen, ROOT / "results" / chosen, scratch, battles=BATTLES[chosen])
