"""Digests of source files, under which compiled rules and finished battles are kept."""

from __future__ import annotations

import ast
import hashlib
import sys
import time
from collections.abc import Iterable, Iterator
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

IMPORTED_AT = time.time_ns()  # before any rules were, since the package imports this first


class Sources(NamedTuple):
    """`digest` is of the disk. Python runs what it imported, which may have been edited since."""

    digest: str
    as_imported: bool  # if not, nothing may be kept or looked up under the digest

    @classmethod
    def of(cls, files: Iterable[Path]) -> Sources:
        digest, as_imported = hashlib.sha256(), True
        for file in files:
            digest.update(hashlib.sha256(file.read_bytes()).digest())
            status = file.stat()  # a copy can keep an old time of modification, but not of change
            times = status.st_mtime_ns, status.st_ctime_ns
            as_imported &= not any(IMPORTED_AT <= each <= time.time_ns() for each in times)
        return cls(digest.hexdigest()[:16], as_imported)


def files_in(folders: Iterable[Path], *patterns: str) -> list[Path]:
    """In an order that does not depend on where the folders are."""
    return [
        file
        for folder in folders
        for pattern in patterns
        for file in sorted(folder.rglob(pattern))
        if file.is_file()  # an editor's lock may be a link to nothing
    ]


def imported_from(modules: Iterable[str]) -> list[Path]:
    """The files of these modules, and of all that they lead to by imports in their own packages."""
    names = list(dict.fromkeys(modules))
    packages = {name.partition(".")[0] for name in names}
    for name in names:
        found = (each for each in _imports(sys.modules[name]) if each in sys.modules)
        names += sorted({n for n in found if n.partition(".")[0] in packages} - set(names))
    return [Path(file) for name in names if (file := sys.modules[name].__file__)]


def _imports(module: ModuleType) -> Iterator[str]:
    """Whatever may be a module, of all that its import statements name."""
    for node in ast.parse(Path(module.__file__).read_bytes() if module.__file__ else "").body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.__package__)
            named = (f"{source}.{alias.name}" for alias in node.names)
            yield from (name if name in sys.modules else source for name in named)
