"""Training recipes."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

import starfray
from starfray.core.names import tidy_key
from starfray.files.reading import is_path, read_table
from starfray.files.specs import Berths, Spec, Whole
from starfray.runtime.seeds import MAX_SEED
from starfray_agents.captains.importing import is_python
from starfray_agents.captains.loading import found_in, is_code, named_if_code

Share = Annotated[float, Field(ge=0, le=1)]
Width = Annotated[Whole, Field(ge=1, le=4096)]
Named = Annotated[str, BeforeValidator(named_if_code)]
OneOrMore = BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])
Word = BeforeValidator(lambda typed: tidy_key(typed) if isinstance(typed, str) else typed)
DEFAULT_MINUTES = 5
MOST_OPPONENTS = 16
# The defaults under `init`. The usual ones would undo what the captain knows.
TUNING = {"imitation": 0.0, "guidance": 0.0, "learning_rate": 1e-3, "entropy": 0.01, "shaping": 0.3}


class Recipe(Spec):
    ruleset: str = Field(description="The ruleset's name.")
    steps: Whole | None = Field(None, ge=1, le=10**13, description="Stop after so many decisions.")
    minutes: float | None = Field(
        None, gt=0, le=10**6, description=f"Stop after so long. With neither, {DEFAULT_MINUTES}."
    )
    seed: Whole = Field(0, ge=0, le=MAX_SEED, description="With `steps`, it fixes a run on a CPU.")

    scenario: str | None = Field(None, description="An id or a file. Left out, a mix of them all.")
    red: Berths | None = Field(None, description="Red's ships, in place of the scenario's.")
    blue: Berths | None = Field(None, description="Blue's ships, in place of the scenario's.")
    rules: dict[str, Any] = Field({}, description="House rules.")
    duel_share: Share = Field(0.75, description="The share of the mix that is duels.")
    mirror_share: Share = Field(0.75, description="The share of those that are between twins.")
    invented_share: Share = Field(0.25, description="The share of the duels with generated ships.")
    uneven_share: Share = Field(0.3, description="The share of the rest that is uneven fights.")
    objective_share: Share = Field(
        0.5, description="The share of what is then left that is missions, drawn at random."
    )

    scripted_share: Share = Field(
        0.4, description="The share of rows in which a tactic or `random` flies one side."
    )
    snapshot_share: Share = Field(0.15, description="The share in which a past snapshot does.")
    opponents: Annotated[list[Named], OneOrMore] = Field(
        [], max_length=MOST_OPPONENTS, description="Further captains for the league, such as yours."
    )
    opponent_share: Share = Field(0.25, description="The share in which one of those flies a side.")
    rival: Named | None = Field(None, description="A frozen captain that does so in every row.")
    imitation: Share = Field(0.1, description="The share of the budget spent copying `scripted`.")
    guidance: float = Field(
        0.01, ge=0, le=2, description="The pull toward `scripted`'s orders, at an even score."
    )
    shaping: float = Field(
        1.0, ge=0, le=100, description="Reward for gaining a lead in strength. It falls to 0."
    )
    attrition: Share = Field(
        1.0, description="How far a long fight is judged by its next exchanges, and not its result."
    )
    contempt: float = Field(
        0.6, ge=0, le=2, description="What a draw, a withdrawal or the round limit costs each side."
    )

    network: Named | None = Field(None, description="Your own torch class, as `py:MODULE:NAME`.")
    init: Named | None = Field(None, description="A captain to start from: `ace`, or a file.")
    control: Annotated[Literal["side", "station"], Word] = Field(
        "side", description="`station` gives each station a network of its own."
    )
    instruments: Annotated[Literal["shared", "own"], Word] = Field(
        "shared", description="With `own`, each station's sees only its own instruments."
    )
    layers: list[Width] = Field(
        [128, 128], min_length=1, max_length=8, description="The widths of the hidden layers."
    )
    encoder: Whole = Field(
        32,
        ge=0,
        le=1024,
        description="The width of the encoder that ships and weapons share. With 0 there is none.",
    )
    rows: Whole = Field(1024, ge=2, le=1 << 16, description="Battles played at once.")
    rollout: Whole = Field(32, ge=1, le=4096, description="Steps between updates.")
    minibatch: Whole = Field(2048, ge=2, description="It must divide `rows` times `rollout`.")
    epochs: Whole = Field(1, ge=1, le=100, description="Passes over each rollout.")
    learning_rate: float = Field(8e-3, gt=0, le=1, description="At the start. It falls to 0.")
    entropy: float = Field(0.02, ge=0, le=10, description="The entropy bonus. It falls to 0.")
    gamma: Share = Field(0.999, description="The discount for each decision.")
    gae_lambda: Share = Field(0.85, description="The decay of generalised advantage estimation.")
    temperature: float = Field(0.25, ge=0, le=100, description="The exported captain's own.")

    @field_validator("ruleset")
    @classmethod
    def _is_registered(cls, name: str) -> str:
        return starfray.ruleset(name).name

    @model_validator(mode="after")
    def _has_whole_minibatches(self) -> Self:
        decisions = self.rows * self.rollout
        if decisions > 1 << 22 or decisions % self.minibatch:
            raise ValueError("rows times rollout must be a multiple of minibatch, up to 4,194,304")
        return self

    @model_validator(mode="after")
    def _has_rows_for_its_league(self) -> Self:
        shares = ["scripted_share", "snapshot_share", *["opponent_share"] * bool(self.opponents)]
        if sum(getattr(self, share) for share in shares) > 1:
            raise ValueError(f"{' and '.join(shares)} must add up to 1 at most")
        if self.rival and self.opponents:
            raise ValueError("a rival flies in every row, which leaves none for opponents")
        return self

    @model_validator(mode="after")
    def _has_one_kind_of_network(self) -> Self:
        if self.network and not is_python(self.network):
            raise ValueError("network names a torch class, as py:MODULE:NAME")
        if self.network and (self.init or self.control == "station"):
            raise ValueError('your own network goes with neither init nor control = "station"')
        if self.instruments == "own" and self.control != "station":
            raise ValueError('instruments = "own" needs control = "station"')
        if self.init:
            vars(self).update({k: v for k, v in TUNING.items() if k not in self.model_fields_set})
        return self

    @property
    def captains(self) -> list[str]:
        """All that it names."""
        return [name for name in (self.rival, self.init, *self.opponents) if name]

    @property
    def code(self) -> set[str]:
        """What training by it would import."""
        return {name for name in (self.network, *self.captains) if name and is_code(name)}

    @property
    def specialised(self) -> bool:
        """Whether it names one set-up, in place of the mix."""
        return bool(self.scenario or self.red or self.blue)

    @classmethod
    def find(cls, ruleset_or_file: str, **changes: Any) -> Self:
        """A ruleset's default recipe, or the one in a file, with any changes that are not None."""
        if is_path(ruleset_or_file):
            recipe = cls.parse(read_table(ruleset_or_file), ruleset_or_file)
            table = rooted(recipe.given(), Path(ruleset_or_file).expanduser().resolve().parent)
        else:
            table = {"ruleset": starfray.ruleset(ruleset_or_file).name}
        return cls.parse(table, "recipe").changed(**changes)

    def given(self) -> dict[str, Any]:
        """The keys that were not left to their defaults."""
        return self.model_dump(include=self.model_fields_set)

    def changed(self, **changes: Any) -> Self:
        """A new budget, in steps or minutes, replaces the whole of the old one."""
        changes = {key: value for key, value in changes.items() if value is not None}
        budget = {"steps": None, "minutes": None} if {"steps", "minutes"} & set(changes) else {}
        return self.parse(self.given() | budget | changes, "recipe")

    def progress(self, steps: int, seconds: float) -> float:
        """How much of the budget is spent, from 0 to 1."""
        minutes = self.minutes or (None if self.steps else DEFAULT_MINUTES)
        shares = steps / self.steps if self.steps else 0, seconds / 60 / minutes if minutes else 0
        return min(max(shares), 1.0)


def rooted(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A recipe's keys, with the files and modules that they name found in this folder."""

    def found(value: Any) -> Any:
        if isinstance(value, list):
            return [found(item) for item in value]
        return str(folder / Path(value).expanduser()) if is_path(value) else value

    named = {k: found_in(folder, table[k]) for k in ("rival", "init", "network") if table.get(k)}
    if table.get("opponents"):
        table = table | {"opponents": [found_in(folder, name) for name in table["opponents"]]}
    table = table | named
    return table | {key: found(table[key]) for key in ("scenario", "red", "blue") if key in table}
