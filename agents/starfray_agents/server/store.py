"""The battles that the server keeps, in SQLite, so that each outlives the server."""

from __future__ import annotations

import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from pydantic import TypeAdapter

from starfray.errors import StarfrayError
from starfray.files.reading import check_format
from starfray.replay import Move, Replay
from starfray_agents.play.fight import Fight, Progress
from starfray_agents.play.results import fleets_of
from starfray_agents.server import limits
from starfray_agents.server.refusals import Refusal

FORMAT = 1
FILE = "battles.sqlite"
TABLES = """
CREATE TABLE IF NOT EXISTS battles (
    id TEXT PRIMARY KEY, saves INTEGER, saved REAL, over INTEGER,
    listing TEXT, setup TEXT, progress TEXT, opening TEXT
);
CREATE TABLE IF NOT EXISTS moves (
    battle TEXT REFERENCES battles ON DELETE CASCADE, number INTEGER, move TEXT,
    PRIMARY KEY (battle, number)
) WITHOUT ROWID;
"""
PROGRESS = TypeAdapter(Progress)

Revive = Callable[[dict[str, Any], Replay, Progress], Fight]  # given the set-up


@dataclass
class Kept:
    """A fight, with the request that would set it up again."""

    key: str
    fight: Fight
    setup: dict[str, Any]
    saves: int = 0
    moves: list[Move] = field(default_factory=list)  # those in the database


class BattleStore:
    """A battle is kept as its replay, which no change to the rules can spoil, and its progress.

    Each serves one request at a time. Those in use stay in memory too.
    """

    def __init__(self, folder: Path, revive: Revive) -> None:
        self.path, self._revive = folder.expanduser().absolute() / FILE, revive
        self._in_memory: dict[str, Kept] = {}
        self._turns: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """One transaction. The file is made only once a battle is asked for."""
        try:
            with self._lock:
                self._connection = self._connection or self._connect()
                with self._connection:
                    yield self._connection
        except (sqlite3.Error, OSError, StarfrayError) as error:
            reason = f"Battles cannot be kept in {self.path}: {error}. See `starfray serve --data`."
            raise Refusal(409, "battles", reason) from None

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        database = sqlite3.connect(self.path, check_same_thread=False)
        (version,) = database.execute("PRAGMA user_version").fetchone()
        check_format({"format": version or FORMAT}, "saved battles", FORMAT)
        settings = "journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"
        database.executescript("".join(f"PRAGMA {setting};" for setting in settings))
        database.executescript(f"{TABLES} PRAGMA user_version = {FORMAT};")
        return database

    def add(self, fight: Fight, setup: dict[str, Any]) -> Kept:
        kept = Kept(secrets.token_hex(16), fight, setup)
        opening = fight.record.model_copy(update={"moves": []}).dumps()
        with self._database() as database:
            in_use = "SELECT count(*) FROM battles WHERE NOT over AND saved > ?"
            (count,) = database.execute(in_use, [time.time() - limits.IDLE_SECONDS]).fetchone()
            if count >= limits.MAX_OPEN_BATTLES:
                reason = (
                    f"The limit of {limits.MAX_OPEN_BATTLES} open battles is reached. Delete one."
                )
                raise Refusal(429, "battles", reason)
            new = "INSERT INTO battles (id, saves, setup, opening) VALUES (?, 0, ?, ?)"
            database.execute(new, [kept.key, json.dumps(setup), opening.decode()])
            self._write(database, kept)
        return self._remember(kept)

    @contextmanager
    def using(self, key: str, saving: bool = False) -> Iterator[Kept]:
        """If anything goes wrong, the battle is as it was last saved."""
        with self._lock:
            turn = self._turns.setdefault(key, threading.RLock())
        with turn:
            with self._lock:
                kept = self._in_memory.pop(key, None)
            if kept is None or kept.saves != self._row(key, "saves")[0]:  # by another server
                kept = self._load(key)
            yield kept
            if saving:
                with self._database() as database:
                    self._write(database, kept)
            self._remember(kept)

    def replay(self, key: str) -> Replay | None:
        """None until the battle is over. It needs neither its captain nor its rules."""
        return self._record(key) if self._row(key, "over")[0] else None

    def listings(self, skipped: int) -> list[dict[str, Any]]:
        """The latest first."""
        latest = "SELECT id, saved, listing FROM battles ORDER BY saved DESC LIMIT ? OFFSET ?"
        with self._database() as database:
            rows = database.execute(latest, [limits.MOST_LISTED, skipped]).fetchall()
        return [{"id": key, "saved": saved, **json.loads(listing)} for key, saved, listing in rows]

    def remove(self, key: str) -> None:
        with self._database() as database:
            self._in_memory.pop(key, None)
            if not database.execute("DELETE FROM battles WHERE id = ?", [key]).rowcount:
                raise _no_such_battle()

    def _remember(self, kept: Kept) -> Kept:
        with self._lock:
            self._in_memory[kept.key] = kept
            for key in list(self._in_memory)[: -limits.MAX_OPEN_BATTLES]:
                del self._in_memory[key]
        return kept

    def _row(self, key: str, columns: str) -> Any:
        with self._database() as database:
            row = database.execute(f"SELECT {columns} FROM battles WHERE id = ?", [key]).fetchone()
        if row is None:
            raise _no_such_battle()
        return row

    def _record(self, key: str) -> Replay:
        (opening,) = self._row(key, "opening")
        with self._database() as database, _readable():
            moves = database.execute(
                "SELECT move FROM moves WHERE battle = ? ORDER BY number", [key]
            )
            whole = json.loads(opening) | {"moves": [json.loads(move) for (move,) in moves]}
            return Replay.read(whole, "It")

    def _load(self, key: str) -> Kept:
        with self._lock:
            (saves, setup, progress), record = (
                self._row(key, "saves, setup, progress"),
                self._record(key),
            )
        with _readable():
            fight = self._revive(
                setup := json.loads(setup), record, PROGRESS.validate_json(progress)
            )
        return Kept(key, fight, setup, saves, list(record.moves))

    def _write(self, database: sqlite3.Connection, kept: Kept) -> None:
        fight, moves = kept.fight, kept.fight.record.moves
        changed = database.execute(
            "UPDATE battles SET saves = saves + 1, saved = ?, over = ?, listing = ?, progress = ?"
            " WHERE id = ? AND saves = ?",
            [
                *(time.time(), fight.over, json.dumps(_listing(fight))),
                *(PROGRESS.dump_json(fight.progress).decode(), kept.key, kept.saves),
            ],
        )
        if not changed.rowcount:
            raise Refusal(409, "battle", "The battle has been moved on, or deleted, elsewhere.")
        same = sum(old is new for old, new in zip(kept.moves, moves, strict=False))
        database.execute("DELETE FROM moves WHERE battle = ? AND number >= ?", [kept.key, same])
        texts = (move.model_dump_json(exclude_defaults=True) for move in moves[same:])
        rows = ((kept.key, number, text) for number, text in enumerate(texts, same))
        database.executemany("INSERT INTO moves VALUES (?, ?, ?)", rows)
        kept.saves, kept.moves = kept.saves + 1, list(moves)


def _no_such_battle() -> Refusal:
    return Refusal(404, "battle", "No battle has that id.")


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise Refusal(409, "battle", f"The saved battle cannot be opened. {error}") from None


def _listing(fight: Fight) -> dict[str, Any]:
    battle = fight.battle
    return {
        "title": battle.ruleset.title,
        "scenario": battle.state.scenario.decode(),
        "ships": fleets_of(battle.ruleset, battle.state, fight.viewer),
        "side": fight.side,
        "captain": fight.captain.name,
        "round": battle.round,
        "result": fight.result() if fight.over else None,
    }
