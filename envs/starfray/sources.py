"""Digests of source files, under which compiled rules and finished battles are kept."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Iterable
from pathlib import Path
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
