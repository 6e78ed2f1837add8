"""The pydantic bases of what users write: ships, house rules and scenarios."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self, TypeVar

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    model_validator,
)

from starfray.core.names import Combatant, Names, tidy_key
from starfray.core.objectives import whose_ship
from starfray.core.state import MAX_ROUNDS, MAX_SHIPS, NAME_BYTES, Purpose
from starfray.errors import CONTROLS, StarfrayError, unknown
from starfray.files.blocks import place_in
from starfray.files.notation import as_key, find_name, whole
from starfray.files.notes import assume, taking_notes
from starfray.files.reading import language_of, parse_table

N = TypeVar("N", bound=Names)

MAX_FAULTS_SHOWN = 5
MAX_POOL = 4096  # ships that one berth may be drawn from


def by_name(names: type[N], aliases: Mapping[str, N] = {}) -> Any:
    """`Annotated[Feature, by_name(Feature)]` is a member that files give by its name.

    Its key, its words and their plurals all serve, and so do the `aliases`, which are keys too.
    """

    def member(given: object) -> Names:
        if isinstance(given, names):
            return given
        found = find_name(names, given, aliases)
        return names.named(given) if found is None else found

    return _Both(PlainValidator(member), PlainSerializer(lambda member: member.key))


class _Both:
    def __init__(self, validator: PlainValidator, serializer: PlainSerializer) -> None:
        self.parts = validator, serializer

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler.generate_schema(Annotated[Any, *self.parts])


def is_one_line(text: str) -> bool:
    """Whether `text` is free of control characters, which could drive a terminal."""
    return not CONTROLS.search(text)


def _fits(name: str) -> str:
    if not name or not is_one_line(name) or len(name.encode()) > NAME_BYTES:
        raise ValueError(f"A name is one line of printable text, of 1 to {NAME_BYTES} bytes")
    return name


def _listed(value: object) -> object:
    return list(value) if isinstance(value, list | tuple) else [value]


Whole = Annotated[int, BeforeValidator(whole)]
Name = Annotated[str, AfterValidator(lambda typed: _fits(" ".join(typed.split())))]
Berth = Annotated[list[Any], BeforeValidator(_listed), Field(min_length=1, max_length=MAX_POOL)]
Berths = Annotated[list[Berth], BeforeValidator(_listed), Field(max_length=MAX_SHIPS)]


class Spec(BaseModel):
    """A table that users type. Keys may be in any case, with spaces or hyphens."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    aliases: ClassVar[Mapping[str, str]] = {}  # the book's labels, as keys, and our key for each

    @classmethod
    def respelt(cls, given: Mapping[Any, Any]) -> dict[str, Any]:
        """A table with its keys in our own spelling."""
        table = {}
        for typed, value in given.items():
            key = typed if typed in cls.model_fields else as_key(typed)
            key = cls.aliases.get(key, key)
            if key in table:
                raise ValueError(f"The key {key!r} is given twice")
            table[key] = value
        return table

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        table = cls.respelt(given)
        for key, typed in zip(table, given, strict=True):
            if key not in cls.model_fields:
                raise unknown("key", typed, cls.model_fields)
        return table

    @classmethod
    def parse(cls, given: object, source: object) -> Self:
        """Check `given`, and name `source` and the key or the line at fault in any error."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            faults = [_fault(fault, given) for fault in error.errors()[:MAX_FAULTS_SHOWN]]
            raise StarfrayError(f"{source}: {'; '.join(faults)}") from None

    def amended(self, changes: Mapping[Any, Any]) -> dict[str, Any]:
        """Its keys with some changed. A table changes only the keys or the items that it names."""
        table = self.model_dump(mode="json", exclude_unset=True)
        for key, change in self.respelt(changes).items():
            table[key] = _amended(
                getattr(self, key) if key in type(self).model_fields else None, change
            )
        return table


def _amended(old: object, change: Any) -> Any:
    if isinstance(old, Spec) and isinstance(change, Mapping):
        return old.model_dump(mode="json") | old.amended(change)
    if not (isinstance(old, tuple | list) and isinstance(change, Mapping)):
        return change
    items, places = list(old), [str(place) for place in range(len(old))]
    for place, inner in change.items():
        if str(place) not in places:
            raise unknown("place in the list", place, places)
        items[int(place)] = _amended(old[int(place)], inner)
    return items


def _fault(fault: Any, given: object) -> str:
    place = place_in(given, fault["loc"]) or ".".join(map(str, fault["loc"]))
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "less_than_equal":
        message += ", which is the limit"
    return f"{place}: {message}" if place else message


class ShipSpec(Spec):
    """A ship file. A ruleset's subclass adds its figures."""

    name: Name
    summary: str = Field("", max_length=400, description="A line for the roster.")

    in_roster: ClassVar[Callable[[object], ShipSpec]]  # a ship by its id, once there is a Ruleset

    @model_validator(mode="before")
    @classmethod
    def _as_understood(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        table = cls.respelt(given)
        if "base" in table:
            with taking_notes():
                base = cls.in_roster(table.pop("base"))
            assume(f"All that is not given is as on the roster's {base.name}.")
            table = base.amended(table)
        return cls.understand(table)

    @classmethod
    def understand(cls, table: dict[str, Any]) -> dict[str, Any]:
        """Infer what a ship's keys leave out but make plain, and take out any that are not fields.

        It must give a ship's own dump back as the same ship.
        """
        return table

    @classmethod
    def read_block(cls, text: str) -> dict[str, Any]:
        """The keys of a ship file, from a stat block as the game prints it."""
        raise StarfrayError("This ruleset reads no stat blocks. Give the ship as TOML.")

    def as_block(self) -> str:
        """A stat block, which `read_block` gives back as the same ship."""
        figures = (f"{label}: {value}" for label, value in self.figures().items())
        return "\n".join([self.name, *figures, ""])

    @classmethod
    def from_text(cls, text: str, source: object) -> Self:
        """A ship from a stat block, or from the text of a ship file."""
        if language := language_of(text):
            return cls.parse(parse_table(text, language, source), source)
        try:
            table = cls.read_block(text)
        except StarfrayError as error:
            raise StarfrayError(f"{source}: {error}") from None
        return cls.parse(table, source)

    @property
    def armed(self) -> bool:
        """Whether it can fight a duel. `any`, in a scenario, draws from the armed roster."""
        raise NotImplementedError

    @property
    def ship_class(self) -> str:
        """What the game calls ships of its sort, in the plural."""
        return "ships"

    def figures(self) -> dict[str, object]:
        """The ship's main figures, by column heading, for roster tables."""
        raise NotImplementedError

    @classmethod
    def invent(cls, generator: np.random.Generator, wild: bool = False) -> Self:
        """A new armed ship like the roster's or, if `wild`, any ship out to the stated limits."""
        raise NotImplementedError

    @classmethod
    def can_invent(cls) -> bool:
        return any("invent" in vars(base) for base in cls.__mro__[: cls.__mro__.index(ShipSpec)])

    def write(self, design: Any) -> None:
        """Fill the ruleset's design record."""
        design.name = self.name.encode()

    def craft(self, room: int) -> Sequence[ShipSpec]:
        """The craft that it carries, as at most `room` units: wings, if there are more."""
        return ()


class HouseRules(Spec):
    """The options under `rules`. Each is copied to the field of its name in `battle.rules`."""

    round_limit: Whole = Field(
        30, ge=1, le=MAX_ROUNDS, description="After this round the battle is decided on points."
    )

    def write(self, battle: Any) -> None:
        for key, value in self:
            setattr(battle if key == "round_limit" else battle.rules, key, value)


class Objective(Spec):
    kind: Annotated[Purpose, by_name(Purpose)]
    ship: Annotated[str, AfterValidator(tidy_key)] | None = Field(
        None, description="Its id, such as `red_0`. Left out, its side's first."
    )
    rounds: Whole | None = Field(
        None, ge=1, le=MAX_ROUNDS, description="To hold out for, or to do it in."
    )
    from_round: Whole = Field(
        1, ge=1, le=MAX_ROUNDS, description="The first in which the ship may get away."
    )

    def berth(self, side: Combatant, count: int = MAX_SHIPS) -> int:
        """The number of its ship, on a side of so many."""
        owner = Combatant.at(whose_ship(self.kind, side)).key
        ids = [] if self.kind == Purpose.SURVIVE else [f"{owner}_{n}" for n in range(count)]
        if self.ship not in (None, *ids):
            choice = f"name {' or '.join(ids)}" if ids else "name no ship"
            raise StarfrayError(f"{side.key}'s objective `{self.kind.key}` must {choice}.")
        return ids.index(self.ship) if self.ship else 0

    @model_validator(mode="after")
    def _leaves_time(self) -> Self:
        if self.from_round > ((self.rounds or MAX_ROUNDS) if self.kind == Purpose.ESCAPE else 1):
            raise ValueError("from_round is for an escape, and must lie within its rounds")
        return self


class Scenario(Spec):
    """A scenario file. A ruleset's subclass adds its terms.

    Each of a side's berths is a ship, or a list of ships to draw from at each start.
    """

    name: Name
    summary: str = Field("", max_length=400, description="A line for listings.")
    red: Berths = Field([["any"]], min_length=1, description="Red's berths.")
    blue: Berths = Field([["any"]], min_length=1, description="Blue's berths.")
    neutral: Berths = Field([], description="Ships of neither side, where the ruleset has them.")
    mirror: bool = Field(False, description="Blue flies whatever red has drawn.")
    rules: dict[str, Any] = Field({}, description="House rules.")
    objectives: dict[Annotated[Combatant, by_name(Combatant)], Objective] = Field(
        {}, description="For `red`, `blue` or both: see [missions](../table.md#missions)."
    )

    @property
    def even(self) -> bool:
        """Whether the two sides have the same task and draw from the same ships."""
        return not self.objectives and (self.mirror or self.red == self.blue)

    def write(self, battle: Any) -> None:
        """Put the terms into a battle that has no ships yet."""
        battle.scenario = self.name.encode()
        for side, given in self.objectives.items():
            objective = battle.objectives[side]
            objective.kind, objective.berth = given.kind, given.berth(side)
            objective.rounds, objective.from_round = given.rounds or 0, given.from_round


class Menu(Spec):
    """Orders that a long list shows as one, which then asks `question`."""

    question: str
    orders: list[str]


class Help(Spec):
    """A ruleset's `help.toml`. Decisions and orders go by their keys."""

    questions: dict[str, str | dict[str, str]] = {}  # a table goes by the first order on offer
    orders: dict[str, str] = {}  # what each does and costs
    menus: dict[str, Menu] = {}  # by their titles
