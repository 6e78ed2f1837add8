"""The battles that are open."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from starfray_agents.play.fight import Fight
from starfray_agents.server import limits
from starfray_agents.server.refusals import Refusal


@dataclass
class OpenBattle:
    fight: Fight
    lock: threading.Lock = field(default_factory=threading.Lock)
    used: float = field(default_factory=time.monotonic)


class BattleStore:
    """Each battle has an id that cannot be guessed, and serves one request at a time."""

    def __init__(self) -> None:
        self._open: dict[str, OpenBattle] = {}
        self._lock = threading.Lock()

    def add(self, fight: Fight) -> str:
        with self._lock:
            if len(self._open) >= limits.MAX_OPEN_BATTLES:
                del self._open[self._spare()]
            key = secrets.token_hex(16)
            self._open[key] = OpenBattle(fight)
        return key

    def _spare(self) -> str:
        """The longest unused of those that are over or idle."""
        idle_since = time.monotonic() - limits.IDLE_SECONDS
        spare = [key for key, b in self._open.items() if b.fight.over or b.used < idle_since]
        if not spare:
            reason = f"The limit of {limits.MAX_OPEN_BATTLES} open battles is reached. Delete one."
            raise Refusal(429, "battles", reason)
        return min(spare, key=lambda key: self._open[key].used)

    @contextmanager
    def using(self, key: str) -> Iterator[Fight]:
        battle = self._open.get(key)
        if battle is None:
            raise Refusal(404, "battle", "No open battle has that id.")
        with battle.lock:
            battle.used = time.monotonic()
            yield battle.fight

    def remove(self, key: str) -> None:
        with self.using(key), self._lock:
            self._open.pop(key, None)
