"""What a ruleset hands to the core, and the tables that follow from it."""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from starfray import registry
from starfray.core import hooks
from starfray.core.compiler import supply
from starfray.core.events import Die, Events, add_up
from starfray.core.names import NOBODY, Combatant, Names, tidy_key
from starfray.core.objectives import whose_ship
from starfray.core.orders import Action, Orders
from starfray.core.records import Field, Record, leaves, part
from starfray.core.sides import side_slots
from starfray.core.state import MAX_ACTIONS, MAX_ROUNDS, MAX_SHIPS, BattleState, Purpose
from starfray.errors import StarfrayError, require, unknown
from starfray.files.notes import Notes, taking_notes
from starfray.files.reading import ENDINGS, is_path, is_text, read_table, read_text
from starfray.files.specs import Help, HouseRules, Scenario, ShipSpec, Spec
from starfray.guide import Guide, Shorthand
from starfray.jit.sources import Sources, files_in, imported_from

S = TypeVar("S", bound=Spec)

HOOKS = (
    "prepare",
    "perform",
    "offer_orders",
    "obey",
    "observe",
    "strength",
    "tactic",
    "redraw_hidden",
    "standing",
)
SHARED_COMPILED, OWN_COMPILED = ("jit", "core", "runtime"), ("rules", "tactics")  # folders


@dataclass(frozen=True)
class Input:
    """One number of the observation: the value that `meaning` gives, divided by `scale`."""

    name: str
    meaning: str
    scale: float
    usual: float  # its size in the roster. The scale is larger where a ship's figures may be


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Ruleset:
    """A game. Its folder also holds `ships.toml` and `scenarios.toml`."""

    name: str
    title: str
    version: int = 0
    revision: int = 1  # rises with any change that would alter what an agent learns

    battle: type[BattleState]
    view: type[Record]  # the observation

    steps: type[Names]
    decisions: type[Names]
    stations: type[Names]
    orders: type[Orders]
    rolls: type[Names]  # each finishes the sentence "<ship> rolls ..."
    events: type[Events]
    endings: type[Names]  # the first is ROUND_LIMIT
    tactics: type[Names]  # the first, and best, is `scripted`

    # The compiled rules: see core/hooks.py.
    prepare: Callable[..., None]
    perform: Callable[..., None]
    offer_orders: Callable[..., None]
    obey: Callable[..., None]
    observe: Callable[..., None]
    strength: Callable[..., float]
    tactic: Callable[..., int]
    redraw_hidden: Callable[..., None] = hooks.nothing_hidden
    standing: Callable[..., int] = hooks.fights_until_lost

    ship_spec: type[ShipSpec]
    scenario_spec: type[Scenario]
    house_rules: type[HouseRules]

    # Plain Python.
    check: Callable[[Any], None]  # raises StarfrayError for a state that the rules cannot reach
    draw: Callable[[Any, Any], None]  # given the battle and a Canvas
    show_dice: Callable[[int, Sequence[Die], int], str] = add_up  # purpose, dice, modifier
    further_die: int = NOBODY  # the kind of die that is thrown only after certain faces
    describe: Callable[[Any, int], str | None] | None = None  # an action, better than the table
    guide: Guide = Guide()  # noqa: RUF009 (it is frozen)
    shorthand: Shorthand = Shorthand()  # noqa: RUF009
    # Given a record read from a position of an earlier revision, and that revision: sets what
    # later revisions added, wherever it follows from the rest.
    upgrade: Callable[[Any, int], None] | None = None

    def __post_init__(self) -> None:
        if len(self.actions) > MAX_ACTIONS or self.actions[0].name != "pass":
            raise TypeError(f"An action table starts with `pass` and has at most {MAX_ACTIONS}.")
        for name in HOOKS:
            supply(getattr(hooks, name), self.battle, getattr(self, name))
        self.ship_spec.in_roster = lambda key: _built_in("base", key, self.roster)

    def __repr__(self) -> str:
        return f"<Ruleset {self.id}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.name, self.battle.__module__)

    def verify(self, battle: Any) -> None:
        """Refuse a state that the rules cannot reach: first the core's checks, then its own."""
        require(battle.round <= battle.round_limit, "the round is past the round limit")
        for side, objective in zip(Combatant, battle.objectives, strict=True):
            if objective.kind != NOBODY or objective.ship != NOBODY:
                self._verify_objective(battle, side, objective)
        require(
            not any(ship.left and ship.in_play for ship in battle.ships),
            "a ship that has left is not in play",
        )
        self.check(battle)

    def _verify_objective(self, battle: Any, side: Combatant, objective: Any) -> None:
        require(self.has_objectives, f"{self.name} has no objectives")
        require(objective.kind != NOBODY, f"{side.key}'s objective needs a `kind`")
        latest = (objective.rounds or MAX_ROUNDS) if objective.kind == Purpose.ESCAPE else 1
        require(objective.from_round <= latest, "from_round is for an escape, within its rounds")
        if objective.kind == Purpose.SURVIVE:
            require(objective.ship == NOBODY, f"{side.key}'s objective `survive` names no ship")
            return
        owner = Combatant.at(whose_ship(objective.kind, side))
        fits = objective.ship in side_slots(battle, owner)[:MAX_SHIPS]
        require(
            fits and battle.ships[objective.ship].carrier == NOBODY,
            f"{side.key}'s objective must name a {owner.key} ship that no other carries",
        )

    @property
    def has_objectives(self) -> bool:
        return "objective" in self.view.schema

    @property
    def id(self) -> str:
        return f"starfray/{self.name}-v{self.version}"

    @property
    def gymnasium_id(self) -> str:
        return registry.gymnasium_id(self.name, self.version)

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return tuple(action for order in self.orders for action in order.actions())

    @cached_property
    def action_numbers(self) -> dict[str, int]:
        return {action.name: number for number, action in enumerate(self.actions)}

    @cached_property
    def fields(self) -> tuple[Input, ...]:
        return tuple(Input(k, f.meaning, f.scale, f.usual) for k, f in leaves(part(self.view)))

    @cached_property
    def per_unit(self) -> np.ndarray:
        return np.array([1 / field.scale for field in self.fields], np.float32)

    @cached_property
    def slots(self) -> dict[str, dict[str, list[int]]]:
        """For each of the observation's ship slots, its inputs and the actions aimed at it."""
        slots: dict[str, dict[str, list[int]]] = {}
        for index, field in enumerate(self.fields):
            name = field.name.split(".")[0]
            if name.split("_")[0] in ("own", "ally", "enemy", "neutral") and "." in field.name:
                slots.setdefault(name, {"fields": [], "actions": []})["fields"].append(index)
        for index, action in enumerate(self.actions):
            if action.target is not None:
                slots[action.target]["actions"].append(index)
        return slots

    @cached_property
    def instruments(self) -> np.ndarray:
        """For each station, whether each input is among its own instruments."""
        if not (file := self.folder / "instruments.toml").exists():
            raise StarfrayError(f"{self.name} does not say which instruments each station has.")
        table = read_table(file)
        panels = ([*table["all"], *table[station.key]] for station in self.stations)
        return np.array(
            [[any(fnmatchcase(f.name, p) for p in panel) for f in self.fields] for panel in panels]
        )

    @cached_property
    def help(self) -> Help:
        file = self.folder / "help.toml"
        return Help.parse(read_table(file) if file.exists() else {}, file)

    @property
    def unit(self) -> Any:
        """The record class of a ship."""
        return self.battle.schema["ships"].ctype._type_

    @property
    def design(self) -> Any:
        return self.unit.schema["design"].ctype

    @property
    def units_a_side(self) -> int:
        return int(self.battle.schema["ships"].high) // 2

    @property
    def neutrals(self) -> int:
        return int(self.battle.schema["ships"].high) % 2

    @property
    def folder(self) -> Path:
        return Path(inspect.getfile(self.battle)).parent

    @cached_property
    def compiled_sources(self) -> Sources:
        """All that compiled rules can reach: whole folders, and what the hooks import beside."""
        folders = [Path(__file__).with_name(name) for name in SHARED_COMPILED]
        folders += [self.folder / name for name in OWN_COMPILED]
        roots = self.battle, self.view, *(getattr(self, name) for name in HOOKS)
        reached = imported_from(root.__module__ for root in roots)
        return Sources.of(dict.fromkeys([*files_in(folders, "*.py"), *reached]))

    @cached_property
    def roster(self) -> dict[str, ShipSpec]:
        return self._read_built_in("ships.toml", self.ship_spec)

    @cached_property
    def armed_roster(self) -> dict[str, ShipSpec]:
        return {key: ship for key, ship in self.roster.items() if ship.armed}

    @cached_property
    def scenarios(self) -> dict[str, Scenario]:
        return self._read_built_in("scenarios.toml", self.scenario_spec)

    def _read_built_in(self, file: str, spec: type[S]) -> dict[str, S]:
        tables = read_table(self.folder / file)
        with taking_notes():
            return {key: spec.parse(table, f"{file} [{key}]") for key, table in tables.items()}

    def vocabulary(self, field: Field) -> Any:
        """The names of a field's values, or of an array's places."""
        return getattr(self, field.names) if isinstance(field.names, str) else field.names

    def ship(self, given: object, folder: Path = Path()) -> ShipSpec:
        """A ship from its roster id, file, stat block, table of figures or object."""
        if is_text(given):
            return self.ship_spec.from_text(str(given), "ship")
        if is_path(given) and (path := _path(given, folder)).suffix.lower() == ".txt":
            return self.ship_spec.from_text(read_text(path), path)
        return _find("ship", given, self.ship_spec, self.roster, folder)

    def ship_with_notes(self, given: object) -> tuple[ShipSpec, Notes]:
        """A ship that is fit to fly, with what was assumed and ignored in reading it."""
        with taking_notes() as notes:
            ship = self.ship(given)
        ship.craft(self.units_a_side)
        return ship, notes

    def scenario(self, given: object) -> Scenario:
        """A scenario from its id, file, table or object."""
        return _find("scenario", given, self.scenario_spec, self.scenarios, Path())

    def action(self, given: object) -> int:
        """An action's number, from its number or its name."""
        if isinstance(given, str):
            if tidy_key(given) not in self.action_numbers:
                raise unknown("action", given, self.action_numbers)
            return self.action_numbers[tidy_key(given)]
        if isinstance(given, np.ndarray) and given.size == 1:
            given = given.item()
        if isinstance(given, bool) or not isinstance(given, int | np.integer):
            raise StarfrayError(f"An action is a whole number or a name, not {given!r}.")
        return int(given)

    def action_name(self, action: int) -> str:
        """An action as errors name it."""
        if 0 <= action < len(self.actions):
            return f"{self.actions[action].name} ({action})"
        return f"{action} (the table runs from 0 to {len(self.actions) - 1})"


def _unpickled(name: str, module: str) -> Ruleset:
    """In a new process, a ruleset from outside Starfray registers when its package is imported."""
    import_module(module)
    return registry.ruleset(name)


def _find(kind: str, given: Any, spec: type[S], built_in: Mapping[str, S], folder: Path) -> S:
    if isinstance(given, spec):
        return given
    if is_path(given):
        return spec.parse(read_table(path := _path(given, folder)), path)
    if isinstance(given, Mapping):
        return spec.parse(given, kind)
    if not isinstance(given, str):
        raise StarfrayError(f"A {kind} is an id, a path or this ruleset's {spec.__name__}.")
    if re.search(r"\.[A-Za-z]\w{1,3}$", given.strip()) and tidy_key(given) not in built_in:
        endings = ", ".join(ENDINGS)
        raise StarfrayError(
            f"{given[:200]} is no {kind} file: the name must end in one of {endings}."
        )
    return _built_in(kind, given, built_in)


def _path(given: Any, folder: Path) -> Path:
    return folder / os.path.expanduser(given)  # noqa: PTH111 (Path's raises at an unknown user)


def _built_in(kind: str, given: object, built_in: Mapping[str, S]) -> S:
    key = tidy_key(str(given))
    if key not in built_in:
        raise unknown(kind, given, built_in)
    return built_in[key]
