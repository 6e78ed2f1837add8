"""The bodies of requests and replies. Their descriptions become the OpenAPI docs."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from starfray.core.events import MAX_DICTATED
from starfray.core.state import MAX_SHIPS
from starfray.files.reading import is_path
from starfray.runtime.dictation import MAX_FACE
from starfray.runtime.seeds import MAX_SEED
from starfray_agents.captains.advice import PositionAdvice
from starfray_agents.play.fight import Chances
from starfray_agents.play.frames import Frame, Prompt, ShownEvent
from starfray_agents.server.limits import MAX_PLAYOUTS


def _no_path(given: Any) -> Any:
    if not isinstance(given, str | dict):
        raise ValueError("Input should be a roster id, a stat block or a table of figures")
    if is_path(given):
        raise ValueError("A request cannot name a file")
    return given


Side = Literal["red", "blue"]
Word = Annotated[str, Field(max_length=80)]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
Ship = Annotated[Any, AfterValidator(_no_path)]
Fleet = Annotated[
    list[Ship] | None,
    Field(
        min_length=1,
        max_length=MAX_SHIPS,
        description="Each a roster id, `any`, a stat block's text or a ship file's keys. "
        "Left out, the scenario's.",
    ),
]
CaptainName = Annotated[
    Word | None,
    Field(description=f"One that the ruleset lists, or `search:N` up to {MAX_PLAYOUTS}."),
]
Position = Annotated[dict[str, Any], Field(description="As in a position file.")]
Dice = Annotated[
    list[Annotated[int, Field(ge=1, le=MAX_FACE)]] | None,
    Field(max_length=MAX_DICTATED, description="Faces for the dice. Left out, the server rolls."),
]

EXAMPLE_POSITION: dict[str, Any] = {
    "environment": "trek",
    "to_act": "blue",
    "range": "phaser",
    "ships": {"red_0": {"ship": "constitution", "ratings": {"defenses": 3}}, "blue_0": "galaxy"},
}


def _example(**body: Any) -> ConfigDict:
    return ConfigDict(extra="forbid", strict=True, json_schema_extra={"examples": [body]})


class Question(BaseModel):
    model_config = _example(position=EXAMPLE_POSITION)

    position: Position
    captain: CaptainName = None
    dice: Dice = None
    seed: Seed = Field(0, description="For whatever is left to chance.")


class Move(BaseModel):
    model_config = _example(position=EXAMPLE_POSITION, order="pursue", dice=[6] * 7 + [1] * 3)

    position: Position
    order: Word = Field(description="An action's name.")
    dice: Dice = None


class Moved(BaseModel):
    position: Position
    events: list[ShownEvent] = Field(description="All of them, as a game master sees them.")
    side: Side | None = Field(description="Who decides next. None at the end.")
    prompt: Prompt | None


class NewBattle(BaseModel):
    model_config = _example(ruleset="trek", red=["galaxy"], blue=["anvil"], captain="officer")

    ruleset: Word
    scenario: Annotated[Word, AfterValidator(_no_path)] = "duel"
    red: Fleet = None
    blue: Fleet = None
    rules: dict[str, Any] = Field({}, description="House rules.")
    side: Side = Field("red", description="The player's.")
    captain: CaptainName = None
    seed: Seed | None = None


class ShipAsked(BaseModel):
    model_config = _example(ruleset="trek", ship={"base": "galaxy", "name": "Resolute", "hull": 9})

    ruleset: Word
    ship: Ship = Field(description="A roster id, a stat block's text or a ship file's keys.")


class ShipRead(BaseModel):
    ship: dict[str, Any] = Field(description="The keys of its ship file.")
    figures: dict[str, str]
    assumed: list[str]
    ignored: list[str]


class Order(BaseModel):
    model_config = _example(order="pass", step=0)

    order: Word | None = Field(description="An action's name, or null to let the captain go on.")
    step: int | None = Field(None, description="If given, it must be the battle's present step.")


class Result(BaseModel):
    winner: Side | None
    ending: str | None = Field(description="None if the player stopped the battle.")
    text: str


class BattleView(BaseModel):
    """What the player's side may know."""

    id: str
    environment: str
    title: str
    scenario: str
    round_limit: int
    side: Side
    captain: str
    step: int = Field(description="How many orders the player has given.")
    waiting_for: Literal["player", "captain"] | None
    prompt: Prompt | None
    result: Result | None
    frames: list[Frame] = Field(description="What this request led to. The last is the present.")


class Events(BaseModel):
    events: list[ShownEvent]
    next: int = Field(description="The `since` that will give only what is new.")


class BattleAdvice(BaseModel):
    advice: PositionAdvice | None = Field(description="None unless the player is to decide.")
    chances: list[Chances] = Field(description="At each of the player's decisions so far.")


class ReplayView(BaseModel):
    environment: str
    title: str
    scenario: str
    round_limit: int
    frames: list[Frame]


class ScenarioListing(BaseModel):
    id: str
    name: str
    summary: str
    berths: dict[Side, int]


class ShipListing(BaseModel):
    id: str
    name: str
    summary: str
    figures: dict[str, str]
    file: dict[str, Any] = Field(description="The keys of its ship file.")


class RulesetListing(BaseModel):
    name: str
    environment: str
    title: str
    summary: str
    most_ships: int
    scenarios: list[ScenarioListing]
    ships: list[ShipListing]
    captains: list[str]
