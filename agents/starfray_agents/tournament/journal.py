"""The finished jobs of the tournaments in one folder, kept so that none is played twice."""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from starfray.errors import StarfrayError
from starfray.files.reading import check_format
from starfray_agents.matches.tally import Tally
from starfray_agents.tournament.jobs import Job

FORMAT = 1
JOURNAL = "journal.sqlite"
COUNTERS = "endings", "pairs", "rewards", "rounds", "orders", "enemy_orders"  # a Tally's, in order
JOBS = "CREATE TABLE jobs (key TEXT PRIMARY KEY, environment TEXT, counts TEXT)"


class Journal:
    """A job's key covers all that decides its counts, so any recipe may use what it finds here."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        try:
            database.executescript("BEGIN IMMEDIATE; ROLLBACK")
            sound = database.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
        except UnicodeDecodeError:  # SQLite's own message quoted the damage
            sound = False
        if not sound:
            raise sqlite3.DataError("it is damaged")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        tables = database.execute("SELECT sql FROM sqlite_master WHERE type = 'table'").fetchall()
        if not tables:
            database.executescript(f"BEGIN; PRAGMA user_version = {FORMAT}; {JOBS}; COMMIT")
        elif version > FORMAT or (JOBS,) in tables:
            check_format({"format": version or FORMAT}, "journal", FORMAT)
        else:
            raise sqlite3.DataError("it is some other database")
        with suppress(sqlite3.OperationalError):  # a reader prevents the change, until next time
            database.execute("PRAGMA journal_mode = WAL")  # in which readers hold up no writer
        database.execute("BEGIN IMMEDIATE")  # which keeps other writers out

    def counts(self, key: str) -> Tally | None:
        found = self.database.execute("SELECT counts FROM jobs WHERE key = ?", [key]).fetchone()
        if found is None:
            return None
        try:
            tables = json.loads(found[0])
            if tables.pop("crc32", None) not in (None, _checksum(tables)):
                raise ValueError
            counts = Tally(*(Counter(tables[kind]) for kind in COUNTERS))
            if counts.battles != int(key.rpartition(" ")[2]):
                raise ValueError
        except (ValueError, KeyError, TypeError, AttributeError):
            raise sqlite3.DataError("a job's counts are damaged") from None
        return counts

    def record(self, job: Job, counts: Tally) -> None:
        tables = dict(zip(COUNTERS, vars(counts).values(), strict=True))
        row = job.key, job.contest.ruleset.id, json.dumps(tables | {"crc32": _checksum(tables)})
        self.database.execute("INSERT INTO jobs VALUES (?, ?, ?)", row)
        try:
            self.database.execute("COMMIT")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise StarfrayError(f"Another program is reading {JOURNAL}. Close it first.") from None
        self.database.execute("BEGIN IMMEDIATE")


def _checksum(tables: object) -> int:
    """SQLite checks its own structure, but not what a row holds."""
    return zlib.crc32(json.dumps(tables).encode())


@contextmanager
def open_journal(folder: Path | None) -> Iterator[Journal]:
    """Only others' writing is locked out. With no folder, it is thrown away when it is closed."""
    path = "" if folder is None else folder.absolute() / JOURNAL  # or `file:` would start a URI
    try:
        with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as database:
            yield Journal(database)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise StarfrayError(
                f"Another tournament is running in {folder}. Wait, or choose another folder."
            ) from None
        raise StarfrayError(
            f"Cannot use {path}: {error}. Choose another folder, or move that file away to have "
            "its battles played again."
        ) from None
