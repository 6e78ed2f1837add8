"""The captains that a request may name. None of them is a path."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from pathlib import Path

from starfray.core.names import tidy_key
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, unknown, within
from starfray.runtime.pilots import pilot_names
from starfray_agents.captains.file import CaptainFile
from starfray_agents.captains.loading import LEVELS, ace_file, best_captain, load_captain
from starfray_agents.captains.protocol import PLAYOUTS, Captain
from starfray_agents.server.limits import MAX_PLAYOUTS


class CaptainDirectory:
    """The built-in captains, and these files, each of which goes by its name less `.onnx`."""

    def __init__(self, files: Iterable[Path] = ()) -> None:
        self._files: dict[tuple[str, str], Path] = {}
        self._loaded: dict[tuple[str, str], Captain] = {}
        self._lock = threading.Lock()
        for path in files:
            ruleset, name = CaptainFile(path).ruleset, tidy_key(path.stem)
            if name in self.names(ruleset) or name.startswith("search"):
                raise StarfrayError(f"{ruleset.name} has a captain called {name}. Rename {path}.")
            self._files[ruleset.name, name] = path

    def names(self, ruleset: Ruleset) -> list[str]:
        levels = LEVELS if ace_file(ruleset).exists() else ()
        own = (name for flown, name in self._files if flown == ruleset.name)
        return [*levels, *own, *pilot_names(ruleset), f"search:{PLAYOUTS}"]

    def captain(self, ruleset: Ruleset, asked: str | None, seed: int | None) -> Captain:
        """With a random stream of its own. A network is loaded once, and shared."""
        name = best_captain(ruleset) if asked is None else tidy_key(asked)
        kind, _, playouts = name.partition(":")
        if kind == "search" and playouts.isdecimal() and len(playouts) < 20:
            count = within("The number of playouts", int(playouts), 1, MAX_PLAYOUTS)
            return load_captain(ruleset.name, f"search:{count}", seed)
        key = ruleset.name, name
        with self._lock:
            if key not in self._loaded:
                if name not in self.names(ruleset):
                    raise unknown("captain", asked, self.names(ruleset))
                self._loaded[key] = load_captain(ruleset.name, self._files.get(key, name))
        captain = self._loaded[key].reseeded(seed)
        captain.name = name
        return captain
