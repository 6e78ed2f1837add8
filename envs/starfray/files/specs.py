"""The pydantic bases of what users write: ships, house rules and scenarios."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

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

from starfray.core.names import Names, tidy_key
from starfray.core.state import MAX_ROUNDS, MAX_SHIPS, NAME_BYTES
from starfray.errors import CONTROLS, StarfrayError, unknown

MAX_FAULTS_SHOWN = 5
MAX_POOL = 4096  # ships that one berth may be drawn from


def by_name(names: type[Names]) -> Any:
    """`Annotated[Feature, by_name(Feature)]` is a member that files give by its name."""

    def member(given: object) -> Names:
        return given if isinstance(given, names) else names.named(given)

    return _Both(PlainValidator(member), PlainSerializer(lambda member: member.key))


class _Both:
    def __init__(self, validator: PlainValidator, serializer: PlainSerializer) -> None:
        self.parts = validator, serializer

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler.generate_schema(Annotated[Any, *self.parts])


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("Input should be a whole number")
    return value


def is_one_line(text: str) -> bool:
    """Whether `text` is free of control characters, which could drive a terminal."""
    return not CONTROLS.search(text)


def _fits(name: str) -> str:
    if not name or not is_one_line(name) or len(name.encode()) > NAME_BYTES:
        raise ValueError(f"A name is one line of printable text, of 1 to {NAME_BYTES} bytes")
    return name


def _listed(value: object) -> object:
    return list(value) if isinstance(value, list | tuple) else [value]


Whole = Annotated[int, BeforeValidator(_not_a_flag)]
Name = Annotated[str, AfterValidator(lambda typed: _fits(" ".join(typed.split())))]
Berth = Annotated[list[Any], BeforeValidator(_listed), Field(min_length=1, max_length=MAX_POOL)]
Berths = Annotated[list[Berth], BeforeValidator(_listed), Field(max_length=MAX_SHIPS)]


class Spec(BaseModel):
    """A table that users type. Keys may be in any case, with spaces or hyphens."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        table = {}
        for typed, value in given.items():
            key = tidy_key(str(typed))
            if key not in cls.model_fields:
                raise unknown("key", typed, cls.model_fields)
            if key in table:
                raise ValueError(f"The key {key!r} is given twice")
            table[key] = value
        return table

    @classmethod
    def parse(cls, given: object, source: object) -> Self:
        """Check `given`, and name `source` and the key at fault in any error."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            faults = [_fault(fault) for fault in error.errors()[:MAX_FAULTS_SHOWN]]
            raise StarfrayError(f"{source}: {'; '.join(faults)}") from None


def _fault(fault: Any) -> str:
    place = ".".join(map(str, fault["loc"]))
    message = fault["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message


class ShipSpec(Spec):
    """A ship file. A ruleset's subclass adds its figures."""

    name: Name
    summary: str = Field("", max_length=400, description="A line for the roster.")

    @property
    def armed(self) -> bool:
        """Whether it can fight a duel. `any`, in a scenario, draws from the armed roster."""
        raise NotImplementedError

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

    @property
    def even(self) -> bool:
        """Whether the two sides have the same task and draw from the same ships."""
        return self.mirror or self.red == self.blue

    def write(self, battle: Any) -> None:
        """Put the terms into a battle that has no ships yet."""
        battle.scenario = self.name.encode()
