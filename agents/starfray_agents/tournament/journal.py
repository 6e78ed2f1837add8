"""The finished jobs of the tournaments in one folder, kept so that none is played twice."""

from __future__ import annotations

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from starfray.errors import StarfrayError
from starfray.files.reading import check_format
from starfray_agents.tournament.jobs import Counts, Job

FORMAT = 1
JOURNAL = "journal.sqlite"


class Journal:
    """A job's key covers all that decides its counts, so any recipe may use what it finds here."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        check_format({"format": version or FORMAT}, "journal", FORMAT)
        database.executescript(
            f"""PRAGMA user_version = {FORMAT};
            CREATE TABLE IF NOT EXISTS jobs (key TEXT PRIMARY KEY, environment TEXT, counts TEXT)"""
        )

    def counts(self, key: str) -> Counts | None:
        found = self.database.execute("SELECT counts FROM jobs WHERE key = ?", [key]).fetchone()
        if found is None:
            return None
        try:
            return Counts(**{kind: Counter(table) for kind, table in json.loads(found[0]).items()})
        except (ValueError, TypeError, AttributeError):
            raise sqlite3.DataError("a job's counts are damaged") from None

    def record(self, job: Job, counts: Counts) -> None:
        row = job.key, job.contest.ruleset.id, json.dumps(vars(counts))
        self.database.execute("INSERT INTO jobs VALUES (?, ?, ?)", row)


@contextmanager
def open_journal(folder: Path | None) -> Iterator[Journal]:
    """It is locked until it is closed. With no folder, it is thrown away then."""
    path = "" if folder is None else folder / JOURNAL
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            yield Journal(database)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise StarfrayError(f"Another tournament is running in {folder}.") from None
        raise StarfrayError(f"Cannot use {path}: {error}.") from None
