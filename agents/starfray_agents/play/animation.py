"""A replay as an animated GIF."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from starfray.battle import viewer_number
from starfray.files.reading import FilePath, write_whole
from starfray.render.raster import paint
from starfray.runtime.positions import playable
from starfray_agents.play.frames import Lens

if TYPE_CHECKING:
    from starfray.replay import Replay

MAX_FRAMES = 300
CAPTION_LINES = 3
MILLISECONDS, MILLISECONDS_A_LINE, MILLISECONDS_AT_END = 400, 350, 4000


def write_gif(
    replay: Replay,
    path: FilePath,
    side: str | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> int:
    """A frame for each move that `side` saw something of, up to MAX_FRAMES. Returns how many."""
    lens = Lens(replay.ruleset, viewer_number(side))
    count = sum(1 for _ in lens.scenes(replay))
    kept = set(np.linspace(0, count - 1, min(count, MAX_FRAMES)).round().astype(int).tolist())
    images, durations = [], []
    for number, (battle, events) in enumerate(lens.scenes(replay)):
        if number not in kept:
            continue
        told = [event for event in events if event.kind != "roll"] or events
        lines = [event.text for event in told[-CAPTION_LINES:]]
        with playable():
            pixels = paint(lens.ruleset, battle, lens.viewer, _padded(lines))
        images.append(Image.fromarray(pixels).quantize(method=Image.Quantize.MAXCOVERAGE))
        durations.append(MILLISECONDS + MILLISECONDS_A_LINE * len(lines))
        progress(len(images) / len(kept))
    durations[-1], file = MILLISECONDS_AT_END, io.BytesIO()
    film = {"save_all": True, "append_images": images[1:], "duration": durations, "loop": 0}
    images[0].save(file, "GIF", comment="Starfray", **film)  # by which a command knows its own
    write_whole(path, file.getvalue())
    return len(images)


def _padded(lines: list[str]) -> list[str]:
    return lines + [""] * (CAPTION_LINES - len(lines))
