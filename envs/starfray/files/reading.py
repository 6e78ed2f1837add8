"""Reading users' TOML and JSON files, and writing files whole or not at all."""

from __future__ import annotations

import io
import json
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from starfray.errors import StarfrayError

MAX_FILE_BYTES = 1 << 20
FilePath = str | os.PathLike[str]


def is_path(name: object) -> bool:
    """Whether a ship or scenario was given as a file, and not by its id."""
    if isinstance(name, str):
        return name.strip().lower().endswith((".toml", ".json")) or os.sep in name
    return isinstance(name, os.PathLike)


def located(path: FilePath) -> Path:
    """Where a path leads, past `~` and any links."""
    try:
        return Path(path).expanduser().resolve()
    except (ValueError, RuntimeError) as error:
        raise StarfrayError(f"{path} is no path to a file: {error}") from None


def read_bytes(path: FilePath, limit: int) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise StarfrayError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RuntimeError) as error:  # a null byte, or the home of nobody
        raise StarfrayError(f"Cannot read {path}: {error}") from None
    if len(content) > limit:
        raise StarfrayError(f"{path} is larger than the limit of {limit >> 20} MB.")
    return content


def read_table(path: FilePath, limit: int = MAX_FILE_BYTES, language: str = "") -> dict[str, Any]:
    """The keys and values in a file: JSON if its name ends in .json, and otherwise TOML."""
    language = language or ("JSON" if Path(path).suffix.lower() == ".json" else "TOML")
    content = read_bytes(path, limit)
    try:
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
        table = (
            json.loads(text, object_pairs_hook=_once) if language == "JSON" else tomllib.loads(text)
        )
    except UnicodeDecodeError:
        raise StarfrayError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise StarfrayError(f"{path} is not valid {language}: {error}") from None
    if not isinstance(table, dict):
        raise StarfrayError(f"{path} must hold one object of keys and values.")
    return table


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r} is given twice")
        table[key] = value
    return table


def check_format(document: Mapping[str, Any], kind: str, newest: int) -> None:
    version = document.get("format", newest)
    if type(version) is bool or version not in range(1, newest + 1):
        raise StarfrayError(f"This release reads {kind} format {newest}, not {version!r:.40}.")


def write_whole(path: FilePath, content: bytes) -> None:
    """Replace a file in one move, so that an interruption leaves the old one."""
    target = located(path)
    partial = target.parent / f".{target.name}.{os.getpid()}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise StarfrayError(f"Cannot write {path}: {error.strerror}.") from None
