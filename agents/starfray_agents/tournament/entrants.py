"""The ships, fleets and captains that a recipe enters, each under the name that tables give it."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from starfray.core.names import tidy_key
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, refuse_repeats, unknown
from starfray.files.specs import is_one_line
from starfray.runtime.pilots import pilot_names
from starfray_agents.captains.kinds import NetworkCaptain, ScriptedCaptain
from starfray_agents.captains.loading import is_captain_file, load_captain
from starfray_agents.captains.own import MixedCrew
from starfray_agents.captains.protocol import Captain
from starfray_agents.captains.restricted import RestrictedCaptain
from starfray_agents.tournament.recipe import MAX_ENTRANTS, Tournament


@dataclass(frozen=True)
class Entrant:
    """A ship, or a fleet that enters as one."""

    name: str
    ships: tuple[Any, ...]  # for each berth its ship, or a list to draw from
    given: tuple[Any, ...] = ()  # as the recipe named them

    @classmethod
    def ship(cls, ruleset: Ruleset, given: Any) -> Entrant:
        """A roster ship goes by its id, and any other by its own name."""
        ship = ruleset.ship(given)
        in_roster = isinstance(given, str) and tidy_key(given) in ruleset.roster
        return cls(
            tidy_key(given) if in_roster else ship.name,
            (ship,),
            (tidy_key(given) if in_roster else given,),
        )

    def altered(self, figure: str, value: object) -> Entrant:
        """The ship with another value at a dotted key of its file."""
        (ship,) = self.ships
        holder = table = ship.model_dump(mode="json")
        *path, last = figure.split(".")
        for step in path:
            holder = holder[_key_in(holder, step)]
        holder[_key_in(holder, last)] = value
        changed = ship.parse(table, f"{self.name} with {figure} = {value}")
        return Entrant(self.name, (changed,), (table,))


def _key_in(holder: object, typed: str) -> Any:
    places = range(len(holder)) if isinstance(holder, list) else ()
    keys = {str(key): key for key in (holder if isinstance(holder, dict) else places)}
    if tidy_key(typed) not in keys:
        raise unknown("figure", typed, keys)
    return keys[tidy_key(typed)]


def fleets_of(ruleset: Ruleset, recipe: Tournament) -> list[Entrant]:
    return [
        Entrant(name, tuple(map(ruleset.ship, ships)), tuple(ships))
        for name, ships in recipe.fleets.items()
    ]


def entrants_of(ruleset: Ruleset, recipe: Tournament) -> list[Entrant]:
    entrants = []
    for given in recipe.ships or ([] if recipe.fleets else ["any"]):
        whole_roster = isinstance(given, str) and tidy_key(given) == "any"
        ships = ruleset.armed_roster if whole_roster else [given]
        entrants += [Entrant.ship(ruleset, ship) for ship in ships]
    entrants += fleets_of(ruleset, recipe)
    if len(entrants) > MAX_ENTRANTS:
        raise StarfrayError(f"At most {MAX_ENTRANTS} ships and fleets enter, not {len(entrants)}.")
    refuse_repeats("ships or fleets", (entrant.name for entrant in entrants))
    return entrants


def classes_of(entrants: Sequence[Entrant]) -> dict[str, list[Entrant]]:
    """The single ships among them, by class."""
    classes: dict[str, list[Entrant]] = {}
    for entrant in (entrant for entrant in entrants if len(entrant.ships) == 1):
        classes.setdefault(entrant.ships[0].ship_class, []).append(entrant)
    return classes


def captains_of(
    ruleset: Ruleset, recipe: Tournament
) -> tuple[Captain, list[Captain], dict[str, str]]:
    """The captain who flies most studies, those who meet in `tactics`, and how each was typed."""
    listed = recipe.tactics or [f"scripted:{tactic.key}" for tactic in ruleset.tactics]
    captains = [load_captain(ruleset.name, name, 0) for name in (recipe.captain, *listed)]
    names = {pilot: name for name, pilot in pilot_names(ruleset).items()}  # the fullest is last
    for captain in captains:
        if isinstance(captain, ScriptedCaptain):
            captain.name = names[captain.pilot]
    _shorten([captain for captain in captains if is_captain_file(captain.name)])
    chief, *rivals = captains
    typed = {c.name: name for c, name in zip(captains, (recipe.captain, *listed), strict=True)}
    if not recipe.tactics and chief.name not in {rival.name for rival in rivals}:
        rivals.insert(0, chief)
    refuse_repeats("captains", (rival.name for rival in rivals))
    return chief, rivals, typed


def _shorten(captains: Sequence[Captain]) -> None:
    """Call each file by as little of its path as tells them all apart."""
    paths = [Path(captain.name).expanduser().resolve().parts for captain in captains]
    depth = 1
    while len({parts[-depth:] for parts in paths}) < len(set(paths)):
        depth += 1
    for captain, parts in zip(captains, paths, strict=True):
        name = Path(*parts[-depth:]).as_posix()
        captain.name = name if is_one_line(name) else ascii(name)


def fingerprint(captain: Captain) -> str:
    """The same for captains that fly alike, wherever their files are kept."""
    if isinstance(captain, NetworkCaptain):
        return f"{hashlib.sha256(captain.file.content).hexdigest()} {captain.tolerance}"
    if isinstance(captain, RestrictedCaptain):
        return f"{fingerprint(captain.captain)} {captain.forbidden.nonzero()[0].tolist()}"
    if isinstance(captain, MixedCrew):
        return " ".join(map(fingerprint, captain.members))
    return captain.name
