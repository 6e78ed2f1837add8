"""Telling a user which extra to install."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from starfray.errors import MissingExtra

EXTRA_WITH = {
    **dict.fromkeys(("torch", "stable_baselines3", "sb3_contrib", "tensorboard"), "train"),
    **dict.fromkeys(("onnx", "onnxscript"), "train"),
    **dict.fromkeys(("fastapi", "platformdirs", "starlette", "uvicorn"), "serve"),
    "ray": "ray",
    "ziglang": "kit",
}


@contextmanager
def naming_extras() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        extra = EXTRA_WITH.get((error.name or "").partition(".")[0])
        if extra is None:
            raise
        raise MissingExtra(
            f"This needs the {extra} extra. In a clone of Starfray: pip install '.[{extra}]'"
        ) from None
