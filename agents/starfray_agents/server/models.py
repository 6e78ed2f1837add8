"""The bodies of requests and replies. Their descriptions become the OpenAPI docs."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from starfray.core.events import MAX_DICTATED
from starfray.core.names import Side as Fleets
from starfray.core.state import MAX_ACTIONS, MAX_SHIPS
from starfray.files.reading import is_path
from starfray.files.specs import Scenario
from starfray.runtime.dictation import MAX_FACE
from starfray.runtime.seeds import MAX_SEED
from starfray_agents.captains.advice import PositionAdvice
from starfray_agents.matches.balance import MOST_OWN_SHIPS
from starfray_agents.play.fight import Chances
from starfray_agents.play.frames import Frame, ShownEvent
from starfray_agents.play.prompts import Prompt
from starfray_agents.server.limits import MAX_PLAYOUTS, MOST_COMPLETING
from starfray_agents.server.refusals import DiceWanted


def _no_path(given: Any) -> Any:
    if not isinstance(given, str | dict):
        raise ValueError("Input should be a roster id, a stat block or a table of figures")
    if is_path(given):
        raise ValueError("A request cannot name a file")
    return given


def _no_paths(scenario: Any) -> Any:
    if not isinstance(scenario, str | dict):
        raise ValueError("Input should be a scenario's id, or the keys of a scenario file")
    if isinstance(scenario, str):
        return _no_path(scenario)
    waiting = [v for k, v in Scenario.respelt(scenario).items() if k in Fleets.keys()]  # noqa: SIM118
    for berth in waiting:
        if isinstance(berth, list):
            waiting += berth
        else:
            _no_path(berth)
    return scenario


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
Forbid = Annotated[
    list[Word],
    Field(max_length=MAX_ACTIONS, description="Kinds of order, such as `ram`, `board` or `flee`."),
]
Step = Annotated[int | None, Field(description="If given, it must be the battle's present step.")]
Held = Annotated[list[Word] | None, Field(min_length=1, max_length=32)]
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
    forbid: Forbid = []


class TurnAsked(BaseModel):
    model_config = _example(position=EXAMPLE_POSITION, captain="officer", forbid=["ram"])

    position: Position
    captain: CaptainName = None
    side: Side | None = Field(None, description="The captain's. Left out, the one to decide.")
    dice: Dice = None
    seed: Seed | None = Field(None, description="For the captain's whims, and the server's dice.")
    forbid: Forbid = []


class Move(BaseModel):
    model_config = _example(position=EXAMPLE_POSITION, order="pursue", dice=[6] * 7 + [1] * 3)

    position: Position
    order: Word = Field(description="An action's name.")
    dice: Dice = None
    seed: Seed | None = Field(None, description="For the server's dice.")


class Moved(BaseModel):
    position: Position
    events: list[ShownEvent] = Field(description="All of them, as a game master sees them.")
    side: Side | None = Field(description="Who decides next. None at the end.")
    prompt: Prompt | None


class TurnPlayed(Moved):
    orders: list[str] = Field(description="The names of those that the captain gave.")
    words: list[str] = Field(description="The same in words, each with its ship.")
    narration: str
    dice_needed: DiceWanted | None = Field(description="If the dictated dice ran out.")
    spare_dice: list[int] = Field(description="Unused faces. Send them again, before new ones.")


class NewBattle(BaseModel):
    model_config = _example(ruleset="trek", red=["galaxy"], blue=["anvil"], captain="officer")

    ruleset: Word | None = Field(None, description="It is needed, unless a position is given.")
    position: Position | None = Field(None, description="In place of a scenario, ships and rules.")
    scenario: Annotated[Any, AfterValidator(_no_paths)] = Field(
        "duel", description="An id, or the keys of a scenario file."
    )
    red: Fleet = None
    blue: Fleet = None
    rules: dict[str, Any] = Field({}, description="House rules.")
    side: Side = Field("red", description="The player's.")
    captain: CaptainName = None
    seed: Seed | None = None
    forbid: Forbid = []
    ships: Held = Field(None, description="The ids of those that the player flies. Left out, all.")
    stations: Held = Field(None, description="Those that the player holds. Left out, all.")
    mate: CaptainName = Field(None, description="The captain who flies the rest of the side.")
    even: bool | None = Field(
        None,
        description="Deal until the player's first decision is near even. "
        "Left out, that is done for a duel with a ship to draw.",
    )


class BalanceAsked(BaseModel):
    model_config = _example(ruleset="trek", red=["galaxy"], score=0.7)

    ruleset: Word
    red: Fleet = Field(None, description="The players' ships. Give these, or else `blue`.")
    blue: Fleet = None
    score: float = Field(0.5, ge=0, le=1, description="That the players should get.")
    red_captain: CaptainName = "scripted"
    blue_captain: CaptainName = "scripted"
    ships: list[Ship] = Field([], max_length=MOST_OWN_SHIPS, description="Beside the roster.")
    scenario: Annotated[Any, AfterValidator(_no_paths)] = "duel"
    rules: dict[str, Any] = Field({}, description="House rules.")
    seed: Seed | None = None


class Force(BaseModel):
    """Its ships are under the enemy's side. The figures are the players', from fresh battles."""

    red: list[Any] | None = None
    blue: list[Any] | None = None
    names: list[str]
    score: float
    interval: tuple[float, float]
    mean_rounds: float
    battles: int


class Balanced(BaseModel):
    forces: list[Force] = Field(description="It is empty if none comes near.")
    nearest: Force
    verdict: str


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
    step: Step = None
    then: list[Word] = Field(
        [],
        max_length=MOST_COMPLETING,
        description="Orders that complete it, as `aims` and `squares` give.",
    )


class Undo(BaseModel):
    model_config = _example(step=1)

    step: Step = None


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
    step: int = Field(description="How many orders the player has given or taken back.")
    waiting_for: Literal["player", "captain"] | None
    can_undo: bool
    prompt: Prompt | None
    result: Result | None
    frames: list[Frame] = Field(description="What this request led to. The last is the present.")
    setup: dict[str, Any] = Field(description="The body that would set it up again.")


class BattleListing(BaseModel):
    id: str
    saved: float = Field(description="When it was last played, in seconds since 1970.")
    title: str
    scenario: str
    ships: dict[Side, list[str]]
    side: Side
    captain: str
    round: int
    result: str | None = Field(description="None while it can be resumed.")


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
    result: str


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
    stations: dict[str, str] = Field(description="Each one's name, by its key.")
    scenarios: list[ScenarioListing]
    ships: list[ShipListing]
    captains: list[str]
