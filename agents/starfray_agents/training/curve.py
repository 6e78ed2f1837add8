"""A run's learning curve: its points, and their picture."""

from __future__ import annotations

import io
from collections.abc import Sequence

from starfray.files.specs import Spec


class Point(Spec):
    steps: int
    seconds: float
    score: float


def picture(curve: Sequence[Point], title: str, opponent: str) -> bytes:
    """The curve as a PNG file."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([point.steps / 1e6 for point in curve], [point.score for point in curve], ".-")
    axes.axhline(0.5, color="grey", linewidth=0.8)
    axes.set(title=title, xlabel="Decisions, in millions", xlim=(0, None), ylim=(0, 1))
    axes.set_ylabel(f"Score against {opponent}", parse_math=False)
    axes.grid(alpha=0.3)
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=110)
    return content.getvalue()
