"""Writing a kit's folder."""

from __future__ import annotations

import json
import zlib
from collections.abc import Callable, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from string import Template
from typing import Any

from starfray.core.events import Table
from starfray.core.labels import labels_at
from starfray.core.names import tidy_key
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, refuse_repeats
from starfray.files.reading import is_path, is_text, write_whole
from starfray.runtime import positions
from starfray.runtime.loops import Status
from starfray.runtime.pilots import pilot_names
from starfray.runtime.setups import Setup
from starfray_agents import outputs
from starfray_agents.captains.file import CaptainFile
from starfray_agents.captains.loading import LEVELS, ace_file, is_captain_file
from starfray_agents.kit import webassembly
from starfray_agents.kit.exports import ANY
from starfray_agents.kit.words import Words

PACKAGE = Path(__file__).with_name("package")
DESCRIPTION = "kit.json"
MOST_SHIPS = ANY - 1
ONNX_RUNTIME = "^1.31.1"


def write_kit(
    ruleset: Ruleset,
    folder: Path,
    ships: Sequence[str] = (),
    scenarios: Sequence[str] = (),
    captains: Sequence[str] = (),
    tell: Callable[[str], None] = lambda news: None,
) -> None:
    """The user's ships, scenarios and captains are files, and go by the files' names."""
    roster = _with_files("ships", ruleset.armed_roster | ruleset.roster, ships, ruleset.ship)
    if len(roster) > MOST_SHIPS:
        raise StarfrayError(f"A kit has at most {MOST_SHIPS} ships, not {len(roster)}.")
    built_in = {key: Setup(ruleset, key) for key in ruleset.scenarios}
    setups = _with_files("scenarios", built_in, scenarios, lambda file: Setup(ruleset, file))
    networks = _networks(ruleset, captains)
    plan = webassembly.catalogue(ruleset, list(setups.values()), list(roster.values()))
    words = Words(ruleset)
    files = {file.name: file.read_bytes() for file in PACKAGE.iterdir() if file.is_file()}
    files |= {_file_name(name, file): file.content for name, file in networks.items()}
    files |= {
        "words.js": words.module().encode(),
        "README.md": _readme(ruleset, files["README.md"], networks),
        "package.json": _as_json(_package(ruleset), indent=2),
        **_licences(),
    }
    blocks = {"battle": ruleset.battle, "status": Status, "table": Table, "plan": type(plan)}
    description = {
        **_heading(ruleset),
        "files": sorted([*files, "rules.wasm"]),
        "ships": [_listing(key, ship) | _figures(ship) for key, ship in roster.items()],
        "scenarios": [_listing(key, setup.scenario) for key, setup in setups.items()],
        "networks": {name: _network(name, file) for name, file in networks.items()},
        "labels": {k.decode(): labels_at(k).lists for k in _label_keys(plan)},  # type: ignore[union-attr]
        "blocks": {name: words.record(kind) for name, kind in blocks.items()},
        "records": list(words.records.values()),
    }
    with outputs.claim(_claims(folder, description["files"]), [*ships, *scenarios, *captains]):
        tell(f"Compiling the {ruleset.name} rules to WebAssembly. It may take a minute.")
        files["rules.wasm"] = webassembly.module(ruleset, plan)
        for name, content in {DESCRIPTION: _as_json(description), **files}.items():
            write_whole(folder / name, content)


def _with_files(
    kind: str, built_in: Mapping[str, Any], given: Sequence[str], read: Callable[[str], Any]
) -> dict[str, Any]:
    """Anything that is built in is there already."""
    found = [(_key(each), read(each), is_path(each) or is_text(each)) for each in given]
    own = [(key, value) for key, value, is_own in found if is_own]
    refuse_repeats(kind, ["any", *built_in, *(key for key, _ in own)])
    return {**built_in, **dict(own)}


def _key(given: str) -> str:
    return tidy_key(given.strip().splitlines()[0] if is_text(given) else Path(given.strip()).stem)


def _networks(ruleset: Ruleset, given: Sequence[str]) -> dict[str, CaptainFile]:
    """By the names of the captains that they make. The user's come first."""
    shipped = {}
    if ace_file(ruleset).exists():
        shipped = dict.fromkeys(LEVELS[::-1], CaptainFile(ace_file(ruleset)))
    there = [*shipped, *pilot_names(ruleset)]
    own = [name for name in given if tidy_key(name) not in there]
    if others := [name for name in own if not is_captain_file(name)]:
        raise StarfrayError(
            f"A kit cannot hold the captain {others[0]!r}. Give a .onnx file: "
            f"{', '.join(there)} come with every kit."
        )
    refuse_repeats("captains", [*{*there, *LEVELS}, *map(_key, own)])
    return {_key(name): CaptainFile(name, ruleset) for name in own} | shipped


def _file_name(name: str, file: CaptainFile) -> str:
    """A user's is named by its checksum, which is safe in a path and in a URL."""
    return "ace.onnx" if name in LEVELS else f"captain-{zlib.crc32(file.content):08x}.onnx"


def _network(name: str, file: CaptainFile) -> dict[str, Any]:
    """`cannot` lists the fields that, all at once, show a task that it has not learned."""
    level = name if name in LEVELS else "ace"
    return {"file": _file_name(name, file), "level": level, "cannot": file.binding.unseen_escape}


def _heading(ruleset: Ruleset) -> dict[str, Any]:
    return {
        "format": positions.FORMAT,
        "environment": ruleset.id,
        "revision": ruleset.revision,
        "kit": metadata.version("starfray"),
        "title": ruleset.title,
        "actions": list(ruleset.action_numbers),
        "fields": [{"name": field.name, "scale": field.scale} for field in ruleset.fields],
        "tactics": ruleset.tactics.keys(),
    }


def _listing(key: str, spec: Any) -> dict[str, Any]:
    return {"id": key, "name": spec.name, "summary": spec.summary}


def _figures(ship: Any) -> dict[str, Any]:
    return {"figures": {label: str(figure) for label, figure in ship.figures().items()}}


def _label_keys(plan: Any) -> list[bytes]:
    return sorted({key for design in plan.designs if (key := getattr(design, "names", b""))})


def _package(ruleset: Ruleset) -> dict[str, Any]:
    return {
        "name": f"starfray-{ruleset.name}",
        "version": metadata.version("starfray"),
        "description": f"Starfray's {ruleset.title} rules and captains, for Node or a browser",
        "license": "SEE LICENSE IN NOTICE",
        "type": "module",
        "types": "./index.d.ts",
        "exports": {".": {"types": "./index.d.ts", "default": "./index.js"}, "./*": "./*"},
        "engines": {"node": ">=20"},
        "dependencies": {"onnxruntime-web": ONNX_RUNTIME},
    }


def _readme(ruleset: Ruleset, template: bytes, networks: Mapping[str, Any]) -> bytes:
    scenario = "fleet" if "fleet" in ruleset.scenarios else "duel"
    terms = {"title": ruleset.title, "name": ruleset.name, "scenario": scenario}
    captain = next(iter(networks), "scripted")
    return Template(template.decode()).safe_substitute(terms, captain=captain).encode()


def _licences() -> dict[str, bytes]:
    """A kit is a copy of the rules, so their credits go with it."""
    installed = metadata.files("starfray") or ()
    return {file.name: file.read_binary() for file in installed if file.parent.name == "licenses"}


def _as_json(value: Any, indent: int | None = None) -> bytes:
    return json.dumps(value, indent=indent).encode() + b"\n"


def _claims(folder: Path, names: Sequence[str]) -> dict[Path, outputs.Kind]:
    """Only what an earlier kit's description lists is replaced."""
    claims, earlier = {folder / DESCRIPTION: outputs.KIT}, []
    if (old := folder.expanduser() / DESCRIPTION).is_file() and outputs.KIT.holds(old):
        earlier = json.loads(old.read_bytes() or "{}").get("files", [])
    kinds = outputs.PART_OF_NO_KIT, outputs.SELF_CHECKING
    return claims | {folder / name: kinds[name in earlier] for name in names}
