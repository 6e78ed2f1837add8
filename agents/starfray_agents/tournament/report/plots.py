"""The report's plots."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

INK, GREY = "#2166ac", "#888888"
STYLE = {
    "text.parse_math": False,  # a `$` in a name is no formula
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "svg.hashsalt": "starfray",  # the same results give the same file
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


@contextmanager
def styled() -> Iterator[None]:
    """Figures are both made and saved inside this."""
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def svg(figure: Figure) -> str:
    """The figure as an element of a page."""
    content = io.StringIO()
    unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(content, format="svg", metadata=unsigned, bbox_inches="tight")
    return content.getvalue()[content.getvalue().index("<svg") :]


def _rows(names: list[str], width: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, 0.6 + 0.28 * len(names)))
    axes = figure.subplots()
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    return figure, axes


def _whiskers(table: pd.DataFrame, value: str, low: str, high: str) -> np.ndarray:
    return np.abs([table[value] - table[low], table[high] - table[value]])


def ratings(ranking: pd.DataFrame) -> Figure:
    figure, axes = _rows(list(ranking.entrant), 6)
    whiskers = _whiskers(ranking, "rating", "rating_low", "rating_high")
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.errorbar(ranking.rating, range(len(ranking)), xerr=whiskers, fmt="o", color=INK, ms=4)
    axes.set_xlabel("Bradley-Terry rating on the Elo scale, with its 95% interval")
    axes.grid(axis="y", alpha=0.25)
    return figure


def endings(table: pd.DataFrame, names: list[str], kinds: list[str]) -> Figure:
    """Each entrant's losses to the left and its wins to the right, by how they came about."""
    figure, axes = _rows(names, 7)
    decided = table[table.result != "draw"]
    shares = decided.set_index(["result", "ending", "entrant"]).share.to_dict()
    palette = matplotlib.colormaps["tab20"]
    colours = {kind: palette((2 * k + k // 10) % 20) for k, kind in enumerate(kinds)}
    shown = [kind for kind in kinds if kind in set(decided.ending)]
    for result, sign in (("win", 1), ("loss", -1)):
        edges = np.zeros(len(names))
        for kind in shown:
            widths = sign * np.array([shares.get((result, kind, name), 0) for name in names])
            rows = np.flatnonzero(widths)
            axes.barh(rows, widths[rows], left=edges[rows], color=colours[kind])
            edges += widths
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_xticks([-1, -0.5, 0, 0.5, 1], ["100% lost", "50%", "0", "50%", "100% won"])
    axes.set_xlim(-1.02, 1.02)
    key = [Patch(color=colours[kind], label=kind.replace("_", " ")) for kind in shown]
    axes.legend(handles=key, loc="upper left", bbox_to_anchor=(1.06, 1), frameon=False)
    return figure


def sweep(points: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(6, 2.8))
    axes, first = figure.subplots(), points.iloc[0]
    in_words = any(isinstance(value, str) for value in points.value)
    points = points if in_words else points.sort_values("value")
    places = range(len(points)) if in_words else list(points.value)
    whiskers = _whiskers(points, "score", "low", "high")
    axes.axhline(0.5, color=GREY, linewidth=0.8)
    axes.errorbar(places, points.score, yerr=whiskers, fmt="o-", color=INK, ms=4)
    if in_words or len(points) <= 16:
        axes.set_xticks(places, map(str, points.value))
    axes.set(xlabel=f"{first.variant} of {first.ship}", ylim=(-0.02, 1.02))
    axes.set_ylabel(f"Score against {first.enemy_ship}")
    axes.grid(alpha=0.25)
    return figure
