"""A tournament's results, and the files that hold them."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import pandas as pd

from starfray.errors import StarfrayError
from starfray.files.reading import FilePath, read_table
from starfray.runtime.positions import revision_of, ruleset_of

FORMAT = 1
MATCHUPS, RESULTS, REPORT = "matchups.csv", "results.json", "report.html"
MAX_RESULTS_BYTES = 256 << 20
DIGITS = 6
BY_CLASS = "classes", "members"
_CALENDAR = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|nov(ember)?|dec(ember)?|[ap]m?"
)
# What a spreadsheet would run as a formula, or turn into a truth value, a number, a date or a time.
NOT_READ_AS_TEXT = re.compile(
    rf"\s*([=+\-@#].*|true|false|(?=.*\d)([\W\d]|(?<=[\d.])[et]|({_CALENDAR})(?![a-z]))+)",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """The terms of a tournament, and its tables. A study that was not made leaves one empty."""

    environment: str
    scenario: str
    rules: dict[str, Any]
    captain: str
    battles: int
    seed: int
    forbidden: dict[str, list[str]]  # each group's orders
    variants: dict[str, dict[str, Any]]  # each set of house rules, as changes to `rules`
    unlearned: dict[str, list[str]]  # what each trained captain met here and not in training

    matchups: pd.DataFrame
    standings: pd.DataFrame
    circles: pd.DataFrame
    endings: pd.DataFrame
    orders: pd.DataFrame
    worth: pd.DataFrame
    fair_points: pd.DataFrame
    house_rules: pd.DataFrame

    # A file leaves these out if they are as here.
    revision: int = 1  # of the rules
    classes: pd.DataFrame = field(default_factory=pd.DataFrame)
    members: dict[str, list[str]] = field(default_factory=dict)  # each class's ships

    def __repr__(self) -> str:
        return f"<Results of {len(self.matchups)} matchups in {self.environment}>"

    def ranking(self, study: str, group: str = "") -> pd.DataFrame:
        """One round robin's rows of `standings`, best first."""
        table = self.standings
        return table if table.empty else table[(table.study == study) & (table.group == group)]

    def to_dict(self) -> dict[str, Any]:
        """As JSON values, with each table a list of rows."""
        return {"format": FORMAT} | {
            key: json.loads(value.to_json(orient="records", double_precision=DIGITS))
            if isinstance(value, pd.DataFrame)
            else value
            for key, value in vars(self).items()
            if (key != "revision" or value > 1) and (key not in BY_CLASS or self.members)
        }

    def to_csv(self) -> bytes:
        """`matchups`, with the mark by which spreadsheets know UTF-8."""
        table = self.matchups.round(DIGITS)
        for column in table.select_dtypes(exclude="number"):
            table[column] = pd.Series(map(_as_text, table[column]), dtype=object)
        return table.to_csv(index=False, lineterminator="\n").encode("utf-8-sig")

    @classmethod
    def load(cls, folder: FilePath) -> Self:
        """The results that a tournament left in this folder."""
        path = Path(folder) / RESULTS
        saved = read_table(path, MAX_RESULTS_BYTES)
        ruleset_of(saved, "tournament", FORMAT)
        saved = {"classes": [], "members": {}} | saved | {"revision": revision_of(saved)}
        try:
            parts = {
                part.name: _frame(saved[part.name])
                if "Frame" in str(part.type)
                else saved[part.name]
                for part in fields(cls)
            }
        except (KeyError, TypeError, ValueError) as error:
            raise StarfrayError(f"{path} is damaged, or holds no tournament: {error}") from None
        return cls(**parts)


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and NOT_READ_AS_TEXT.fullmatch(cell) else cell


def _frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    frame = pd.DataFrame(rows)
    if "value" in frame:  # a swept figure's values keep their own types
        frame["value"] = pd.Series([row["value"] for row in rows], dtype=object)
    return frame
