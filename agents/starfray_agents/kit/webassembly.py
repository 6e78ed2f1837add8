"""A ruleset's WebAssembly module, with its scenarios and ships inside it."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from starfray.core.events import Table
from starfray.core.records import Record, as_array, flag, many, number, part, seen
from starfray.core.resolver import MAX_INDEX, Fleet
from starfray.definition import Ruleset
from starfray.errors import StarfrayError
from starfray.files.specs import ShipSpec
from starfray.jit.wasm import object_file
from starfray.runtime.kernels import hooks_apart
from starfray.runtime.loops import Status
from starfray.runtime.setups import Setup, design_of, plan_of
from starfray_agents.kit.exports import EXPORTS, FLEETS

LINKER = "ziglang"
# zig's own driver, unlike its bare wasm-ld, brings functions such as `log`.
LINKING = (
    *("-target", "wasm32-freestanding", "-fno-entry", "-O", "ReleaseSmall"),
    *("--stack", str(1 << 18), "--global-cache-dir", "cache"),
)


def catalogue(ruleset: Ruleset, setups: Sequence[Setup], ships: Sequence[ShipSpec]) -> Any:
    """A `Plan` of these set-ups, as one record. `ships` begins with the armed roster.

    A carrier's craft depend on the room that it is left, so each ship has an entry for each.
    """
    plan, runs = plan_of(setups), []
    starts, more = plan.entries.tolist(), []
    for room in range(ruleset.units_a_side):
        runs.append(len(starts) - 1)
        for ship in ships:
            more += [design_of(ruleset, unit) for unit in (ship, *ship.craft(room))]
            starts.append(len(plan.designs) + len(more))

    class Catalogue(Record):
        is_set_up: bool = flag()
        ship_count: int = number(0, MAX_INDEX)
        armed_count: int = number(0, MAX_INDEX)
        tactic_count: int = number(0, MAX_INDEX)
        with_room: list[int] = many(number(0, MAX_INDEX), len(runs))  # each run's first entry
        per_unit: list[float] = many(seen("1 / scale"), len(ruleset.fields))
        openings: list[Any] = many(part(ruleset.battle), len(setups))
        fleets: list[Fleet] = many(part(Fleet), len(plan.fleets) + FLEETS)
        entries: list[int] = many(number(0, MAX_INDEX), len(starts))
        designs: list[Any] = many(part(ruleset.design), starts[-1])

    whole = as_array([Catalogue.blank()])
    whole["ship_count"], whole["armed_count"] = len(ships), len(ruleset.armed_roster)
    whole["tactic_count"] = len(ruleset.tactics)
    whole["with_room"], whole["per_unit"], whole["entries"] = runs, ruleset.per_unit, starts
    whole["openings"], whole["fleets"][0, :-FLEETS] = plan.openings, plan.fleets
    whole["designs"] = np.concatenate([plan.designs, as_array(more)])
    return Catalogue.from_buffer_copy(whole.tobytes())


def module(ruleset: Ruleset, plan: Any) -> bytes:
    import_module(LINKER)  # so that its absence is told before the long part

    class Observation(Record):
        values: list[float] = many(seen("An input."), len(ruleset.fields))

    blocks = {
        "battle": ruleset.battle.blank(),
        "status": Status.blank(),
        "table": Table(),
        "view": ruleset.view(),
        "observation": Observation(),
        "plan": plan,
    }
    names = [*blocks, *(export.__name__ for export in EXPORTS)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rules.o").write_bytes(object_file(blocks, EXPORTS, hooks_apart(ruleset)))
        command = [sys.executable, "-m", LINKER, "build-exe", "rules.o", *LINKING]
        command += [f"--export={name}" for name in names]
        linked = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if linked.returncode:
            raise StarfrayError(f"The {ruleset.name} rules do not link: {linked.stderr[:1000]}")
        return Path(folder, "rules.wasm").read_bytes()
