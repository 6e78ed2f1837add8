"""Reading users' TOML and JSON files, and writing files whole or not at all."""

from __future__ import annotations

import io
import json
import os
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from starfray.errors import StarfrayError
from starfray.files.notation import APOSTROPHES, QUOTES

MAX_FILE_BYTES = 1 << 20
ENDINGS = (".toml", ".json", ".txt")
FilePath = str | os.PathLike[str]


def is_text(given: object) -> bool:
    """Whether a ship was given as the very text of a stat block or of a file."""
    return isinstance(given, str) and len(given.strip().splitlines()) > 1


def is_path(name: object) -> bool:
    """Whether a ship or scenario was given as a file, and not by its id or its text."""
    if isinstance(name, str):
        return not is_text(name) and (name.strip().lower().endswith(ENDINGS) or os.sep in name)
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
        renamed = f"{os.fspath(path)}.txt"  # by Notepad, which then hides the ending
        hint = f" There is a {renamed}: name that." if os.path.isfile(renamed) else ""  # noqa: PTH113
        raise StarfrayError(f"Cannot read {path}: {error.strerror}.{hint}") from None
    except (ValueError, RuntimeError) as error:  # a null byte, or the home of nobody
        raise StarfrayError(f"Cannot read {path}: {error}") from None
    if len(content) > limit:
        raise StarfrayError(f"{path} is larger than the limit of {limit >> 20} MB.")
    return content


def read_text(path: FilePath, limit: int = MAX_FILE_BYTES) -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(read_bytes(path, limit)), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise StarfrayError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    return unicodedata.normalize("NFC", text)


def read_table(path: FilePath, limit: int = MAX_FILE_BYTES, language: str = "") -> dict[str, Any]:
    """The keys and values in a file: JSON if its name ends in .json, and otherwise TOML."""
    is_json = os.fspath(path).lower().endswith((".json", ".json.txt"))
    return parse_table(read_text(path, limit), language or ("JSON" if is_json else "TOML"), path)


def language_of(text: str) -> str | None:
    """JSON or TOML, by its first line that is no comment. A stat block has neither's marks."""
    lines = (line.strip() for line in text.lstrip("\ufeff").splitlines())
    first = next((line for line in lines if line and not line.startswith("#")), "")
    if re.match(r'\{\s*("|$)', first):
        return "JSON"
    return "TOML" if re.match(r"[^:=]{1,80}=", first) else None


def parse_table(text: str, language: str, source: object) -> dict[str, Any]:
    text = text.lstrip("\ufeff")  # which pasted text can carry too
    try:
        table = (
            json.loads(text, object_pairs_hook=_once) if language == "JSON" else tomllib.loads(text)
        )
    except (ValueError, RecursionError) as error:
        reason = _likely_cause(text, str(error)) or error
        raise StarfrayError(f"{source} is not valid {language}: {reason}") from None
    if not isinstance(table, dict):
        raise StarfrayError(f"{source} must hold one object of keys and values.")
    return table


def _likely_cause(text: str, complaint: str) -> str | None:
    """The slips that the parsers call only an invalid value."""
    if not (found := re.search(r"line (\d+)", complaint)):
        return None
    line = "".join(text.split("\n")[int(found[1]) - 1 :][:1])
    unquoted = re.sub(r'"[^"]*"|#.*', "", line)
    if re.search(f"[{QUOTES}{APOSTROPHES}]", unquoted):
        return f'{found[0]} has curly quotes, as a word processor types them. Use straight ones: ".'
    if "\xa0" in unquoted:
        return f"{found[0]} has a no-break space, as a web page has them. Type a plain one."
    if line.startswith("```"):
        return f"{found[0]} is the fence of a code block. Delete it."
    if re.fullmatch(r"[^=]+=\s*[^\s\[{\"'][^\"']*", line) and "overwrite" not in complaint:
        return f'{found[0]} needs quotes around any value but a plain number, as in "3D+1".'
    return None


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
