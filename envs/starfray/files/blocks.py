"""Cutting a pasted stat block into labelled phrases. What they mean is each ruleset's affair."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from starfray.errors import StarfrayError
from starfray.files.notation import as_key, plain
from starfray.files.notes import ignore

MAX_BLOCK_CHARACTERS = 20_000
MOST_QUOTED = 80  # characters of a line, in a message
MARKUP = re.compile(r"\*\*|__|'''|^\s*(?:#+|[*>\u2022\u25cf\u25aa\u00b7]+|-(?=\s+[A-Za-z\d]))\s+")
RULE = re.compile(r"[\s\-=_|:*]{3,}")  # a line drawn across the page, or under a table's head
COLUMN_GAP = re.compile(r"\s*[\t|]\s*|\s{2,}")
OTHER_LABEL = re.compile(r"([A-Za-z][A-Za-z'./&()\- ]{0,40}?)\s*:(?!\d\d|//)\s*")


class Phrase(str):
    """Words from a block. Put one in a ship's table, and a fault in it is reported by its line."""

    line: int
    label: str  # as a key, or empty if the words follow no label
    printed: str  # the label as it stands in the block
    apart: bool  # whether a blank line comes before it

    def __new__(
        cls, words: str, line: int = 0, label: str = "", printed: str = "", apart: bool = False
    ) -> Self:
        phrase = super().__new__(cls, " ".join(words.split()))
        phrase.line, phrase.label, phrase.printed, phrase.apart = line, label, printed, apart
        return phrase

    def saying(self, words: object) -> Phrase:
        """Other words, such as a part of these, from the same place."""
        return Phrase(str(words), self.line, self.label, self.printed, self.apart)

    @property
    def place(self) -> str:
        whole = f"{self.printed}: {self}".strip() if self.printed else str(self)
        shown = whole if len(whole) <= MOST_QUOTED else f"{whole[: MOST_QUOTED - 3]}..."
        return f'line {self.line} ("{shown}")'

    def fault(self, reason: str) -> StarfrayError:
        return StarfrayError(f"{self.place}: {reason}")

    def ignore(self, reason: str = "does not bear on combat") -> None:
        ignore(f"L{self.place[1:]} {reason}.")


@dataclass(frozen=True)
class Block:
    """`heading` is the title and the prose: all that comes before the first known label."""

    heading: list[Phrase]
    phrases: list[Phrase]

    @classmethod
    def read(cls, text: str, labels: Iterable[str], bare: Iterable[str] = ()) -> Block:
        """`labels` are keys. They are found in any case, even in the middle of a line.

        A label is followed by a colon or a column's gap. Those that are also `bare` need neither,
        if a figure follows them at the start of a column. Any other `Words:` that starts a column
        is kept as a label too, so that its words are never taken for a wrapped line.
        """
        if len(text) > MAX_BLOCK_CHARACTERS:
            raise StarfrayError(f"A stat block has at most {MAX_BLOCK_CHARACTERS:,} characters.")
        known = frozenset(labels)
        scanner, phrases, apart = _Scanner.of(known, frozenset(bare)), [], False
        for number, line in enumerate(plain(text).splitlines(), 1):
            found = [] if RULE.fullmatch(line) else scanner.phrases(MARKUP.sub("", line), number)
            if found:
                found[0].apart = apart
            phrases += found
            apart = not found
        first = next((at for at, phrase in enumerate(phrases) if phrase.label in known), None)
        if first is None:
            raise StarfrayError("It is no stat block of this game: it has none of the labels.")
        return cls(phrases[:first], phrases[first:])

    @property
    def title(self) -> Phrase | None:
        return next((phrase for phrase in self.heading if not phrase.label), None)


def unwrapped(phrases: Iterable[Phrase]) -> list[Phrase]:
    """Each phrase with the unlabelled words that follow it, up to a blank line."""
    joined: list[Phrase] = []
    for phrase in phrases:
        if joined and not phrase.label and not (phrase.apart and joined[-1]):
            joined[-1] = join(joined[-1], phrase)
        else:
            joined.append(phrase)
    return joined


def join(first: Phrase, rest: str) -> Phrase:
    """A wrapped line, made whole. A hyphen or a slash at the break takes no space after it."""
    return first.saying(f"{first}{'' if re.search(r'[^ ][-/]$', first) else ' '}{rest}")


def by_label(phrases: Iterable[Phrase]) -> dict[str, Phrase]:
    """A label may come twice only with the same words: two ships pasted together are refused."""
    table: dict[str, Phrase] = {}
    for phrase in phrases:
        earlier = table.setdefault(phrase.label, phrase)
        if earlier.lower() != phrase.lower():
            raise phrase.fault(f"line {earlier.line} gives this already. Give one ship at a time.")
    return table


def place_in(table: Any, keys: Iterable[object]) -> str | None:
    """Where in a block the value at these keys came from, if it came from one."""
    for key in keys:
        places = dict(enumerate(table)) if isinstance(table, list | tuple) else table
        if not (isinstance(places, Mapping) and key in places):
            break
        table = places[key]
    return table.place if isinstance(table, Phrase) else None


@dataclass(frozen=True)
class _Scanner:
    known: frozenset[str]
    anywhere: re.Pattern[str]  # a known label, with its colon
    bare: re.Pattern[str]

    @staticmethod
    @cache
    def of(known: frozenset[str], bare: frozenset[str]) -> _Scanner:
        def either(keys: frozenset[str]) -> str:
            longest_first = sorted(keys, key=lambda key: (-len(key), key))
            spelt = (re.escape(key).replace("s_", "'?s_") for key in longest_first)
            return "|".join(key.replace("_", r"[\s_-]+") for key in spelt) or "(?!)"

        anywhere = re.compile(rf"(?<![^\s;,.])({either(known)})\s*:\s*", re.IGNORECASE)
        return _Scanner(known, anywhere, re.compile(rf"({either(bare)})\s+(?=[-+\d])", re.I))

    def phrases(self, line: str, number: int) -> list[Phrase]:
        found: list[Phrase] = []
        for column in filter(None, COLUMN_GAP.split(line.strip())):
            for printed, words in self._labelled(column):
                if found and not printed:  # a value in a column of its own, or just a wide space
                    found[-1] = found[-1].saying(f"{found[-1]} {words}")
                else:
                    found.append(Phrase(words, number, as_key(printed), printed))
        return found

    def _labelled(self, column: str) -> Iterator[tuple[str, str]]:
        if as_key(column) in self.known:
            yield column, ""
            return
        lead = self.anywhere.match(column) or self.bare.match(column) or OTHER_LABEL.match(column)
        printed, rest = (lead[1], column[lead.end() :]) if lead else ("", column)
        words, *later = self.anywhere.split(rest)
        for label, value in zip(later[::2], later[1::2], strict=True):
            if printed or words.strip():
                yield printed, words.rstrip(" ;,")
            printed, words = label, value
        yield printed, words
