"""Trek stat blocks: a title, a class in brackets, prose, eight ratings and a list of features."""

from __future__ import annotations

import re
import textwrap
from contextlib import suppress
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from starfray.errors import StarfrayError
from starfray.files.blocks import MARKUP, MAX_BLOCK_CHARACTERS, Block, Phrase, by_label, join
from starfray.files.notation import as_key, find_name, plain
from starfray.files.notes import assume, taking_notes
from starfray.trek import notation
from starfray.trek.notation import ABILITY_ALIASES, FEATURE_ALIASES, KINDS, NOTHING
from starfray.trek.vocabulary import Ability, Feature

if TYPE_CHECKING:
    from starfray.trek.ships import Officer, Ship

RATINGS = tuple(ability.key for ability in Ability)
# Other labels, and other keys in a ship file, for what Starfray has a key for.
ALIASES = ABILITY_ALIASES | {
    "ship": "name",
    "description": "summary",
    "feature": "features",
    "size": "size_class",
    "ship_class": "class",
    "tons": "tonnage",
    "mass": "tonnage",
    "displacement": "tonnage",
}
CLUES_TO_SIZE = ("class", "type", "tonnage")
LISTS = ("features", "officers", "officer")
LABELS = (*RATINGS, *CLUES_TO_SIZE, *LISTS, "name", "summary", "size_class", *ALIASES)
FEATURE_NAMES = (*(feature.key for feature in Feature), *FEATURE_ALIASES)

LONGEST_SUMMARY = 400
LONGEST_ITEM = 4  # words: anything longer in a list of features is prose
SMALL_WORDS = ("of", "the", "and")
IN_CAPITALS = re.compile(r"(?i).*\d.*|[ivx]+|[^aeiouy]+|uss|iss|iks|irw")
CLASS_OF_STARSHIP = re.compile(r"(?i)(?<=\S)(?: I)?[ -]class(?: starship)?$")


def _either(keys: tuple[str, ...]) -> str:
    return "|".join(key.replace("_", r"\s") for key in sorted(keys, key=len, reverse=True))


RATING = re.compile(
    rf"(?i)\b({_either((*RATINGS, *ABILITY_ALIASES))})\s*+(?::|-\s)?\s*+(\d+|none|n/a)\b[\s,;|]*"
)
RUN_IN_FEATURES = re.compile(rf"(?i)^\s*+(features)\s++(?=(?:{_either(FEATURE_NAMES)}|none))")
PROSE = re.compile(r"(?:[^\s:|]++ ){3,}+[^\s:|]++:")  # more words than any label has
HIDDEN_COLON = "\ua789"


def read(text: str) -> dict[str, Any]:
    """The keys of a ship file."""
    if len(text) <= MAX_BLOCK_CHARACTERS:  # the scanner refuses more
        text = "\n".join(map(_with_plain_labels, plain(text).splitlines()))
    block = Block.read(text, LABELS, bare=(*RATINGS, "officers", "size_class"))
    single, lists = [], {label: list[Phrase]() for label in LISTS}
    for phrase, *below in _entries(_columns_paired(block.phrases)):
        if phrase.label in LISTS:
            lists[phrase.label] += [phrase, *below]
        else:
            single += _whole(phrase, below)
    table: dict[str, Any] = by_label(single)
    if missing := [ability.text for ability in Ability if ability.key not in table]:
        fix = f'Add a line such as "{missing[0]} 2", or 0 if it has none.'
        raise StarfrayError(f"It gives no {' or '.join(missing)}. {fix}")
    _read_heading(block.heading, table)
    if lists["features"]:
        table["features"] = _features(lists["features"])
    if lists["officers"] or lists["officer"]:
        table["officers"] = _officers(lists["officers"], lists["officer"])
    return table


def _with_plain_labels(line: str) -> str:
    """The game prints no colons: put them after its labels, and hide those in its prose."""
    words = MARKUP.sub("", line).strip()
    if not RATING.sub("", words):
        return RATING.sub(r"\1: \2\t", words)
    if PROSE.match(words) and not RATING.match(words):
        line = line.replace(":", HIDDEN_COLON)
    return RUN_IN_FEATURES.sub(r"\1: ", line)


def _columns_paired(phrases: list[Phrase]) -> list[Phrase]:
    """A row of labels over a row of figures, as each label with its figure."""
    paired: list[Phrase] = []
    for phrase in phrases:
        figures = [] if phrase.label else phrase.split()
        heads = paired[-len(figures) :] if len(figures) > 1 else []
        one_row = len(heads) == len(figures) and len({head.line for head in heads}) == 1
        if one_row and all(head.label and not head for head in heads):
            paired[-len(heads) :] = map(Phrase.saying, heads, figures)
        else:
            paired.append(phrase)
    return paired


def _entries(phrases: list[Phrase]) -> list[list[Phrase]]:
    """Each labelled phrase, under our key for its label, with the lines below it that have none."""
    entries: list[list[Phrase]] = []
    for phrase in phrases:
        if phrase.label:
            phrase.label = ALIASES.get(phrase.label, phrase.label)
            entries.append([])
        entries[-1].append(phrase)
    return entries


def _whole(phrase: Phrase, below: list[Phrase]) -> list[Phrase]:
    """The phrase, if it is one of ours, with the lines that carry on from it."""
    wraps = phrase.label == "summary" or phrase.label not in LABELS
    for line in below:
        if not phrase or (wraps := wraps and not line.apart):
            phrase = join(phrase, line)
        else:
            line.ignore()
    if phrase.label in LABELS:
        return [phrase]
    phrase.ignore()
    return []


def _read_heading(heading: list[Phrase], table: dict[str, Any]) -> None:
    lines: list[Phrase] = []
    for phrase in heading:
        if not phrase.label:
            line = phrase.saying(phrase.replace(HIDDEN_COLON, ":"))
            lines.append(join(lines.pop(), line) if lines and _is_open(lines[-1]) else line)
        elif not lines and phrase.printed.isupper() and phrase.isupper():  # a title with a colon
            lines.append(Phrase(f"{phrase.printed}: {phrase}", phrase.line))
        else:
            phrase.ignore()
    if len(lines) > 2 and lines[0].isupper() and lines[1].isupper() and lines[2].startswith("("):
        lines[:2] = [join(*lines[:2])]  # a wrapped title
    if described := _take_class(lines):
        if "size_class" in table:
            described.ignore("gives way to the stated size")
        else:
            table["size_class"] = described
    title = lines.pop(0) if lines else None
    if "name" in table:
        if title and title.lower() != table["name"].lower():
            title.ignore("gives way to the stated name")
    elif title:
        table["name"] = title.saying(_name_in(title))
    else:
        table["name"] = "Unnamed ship"
        assume('It has no title, so it is called "Unnamed ship".')
    if prose := " ".join([*lines, table.get("summary", "")]).strip():
        table["summary"] = textwrap.shorten(prose, LONGEST_SUMMARY, placeholder="...")


def _take_class(lines: list[Phrase]) -> Phrase | None:
    """Take out the tonnage and class, which stand under the title or at the end of its line."""
    for at, line in enumerate(lines[:2]):
        found = notation.BRACKETED.fullmatch(line)
        if found and not (at and found[1]):
            before, words = found.groups()
        elif at and notation.TONNAGE.match(line) and not line.endswith("."):
            before, words = "", str(line)
        else:
            continue
        if notation.size_in(words) is not None:
            lines[at : at + 1] = [line.saying(before)] if before else []
            return line.saying(words)
    return None


def _name_in(title: str) -> str:
    """`GALAXY-CLASS STARSHIP` is the Galaxy. A class's first mark, I, goes without saying."""

    def cased(word: re.Match[str]) -> str:
        if word.start() and word[0].lower() in SMALL_WORDS:
            return word[0].lower()
        return word[0].upper() if IN_CAPITALS.fullmatch(word[0]) else word[0].capitalize()

    name = CLASS_OF_STARSHIP.sub("", title)
    return re.sub(r"[\w']+", cased, name) if name.isupper() or name.islower() else name


def _features(lines: list[Phrase]) -> list[Feature]:
    found = (_feature(item) for item in _items(lines))
    return [feature for feature in found if feature is not None]


def _items(lines: list[Phrase]) -> list[Phrase]:
    """A line's end parts two items, unless it falls inside a feature's name."""
    items: list[Phrase] = []
    for line in lines:
        fresh = [line.saying(item) for item in notation.items_of(line)]
        if items and fresh and _is_feature(rejoined := join(items[-1], fresh[0])):
            items[-1], fresh = rejoined, fresh[1:]
        items += fresh
    return items


def _is_feature(words: str) -> bool:
    return find_name(Feature, words, FEATURE_ALIASES) is not None


def _feature(item: Phrase) -> Feature | None:
    if (feature := notation.feature_in(item)) is not None or item.lower() in NOTHING:
        return feature
    key, words = as_key(item), item.lower().split()
    # What might be one of the four would change the ship, so it is not passed over.
    like_one = get_close_matches(key, FEATURE_NAMES, cutoff=0.8) or any(map(_is_feature, words))
    if like_one and len(words) <= LONGEST_ITEM and words[0] != "no":
        known = ", ".join(feature.text for feature in Feature)
        raise item.fault(f"is this one of the game's features? Name it so, or drop it: {known}.")
    item.ignore("names no feature that the rules have")
    return None


def _officers(listed: list[Phrase], singly: list[Phrase]) -> Phrase | list[Phrase]:
    """`Officers:` has a number or a list, and each `Officer:` line has one."""
    listed, singly = _lines_of_list(listed), _lines_of_list(singly)
    officers = [line.saying(item) for line in listed for item in notation.items_of(line)]
    count = next((item for item in officers if item.isdecimal() or item.lower() in NOTHING), None)
    if count is None:
        return officers + singly
    others = [officer for officer in officers + singly if officer is not count]
    if others and count != str(len(others)):
        raise count.fault(f"the block lists {len(others)}. Give a number, or every officer.")
    return others or count


def _lines_of_list(lines: list[Phrase]) -> list[Phrase]:
    """Lines that were wrapped inside brackets are made whole, and a blank line ends the list."""
    whole: list[Phrase] = []
    ended = False
    for line in filter(None, lines):
        ended = not line.label and (ended or (line.apart and bool(whole)))
        if ended:
            line.ignore()
        elif whole and not line.label and (_is_open(whole[-1]) or line.startswith("(")):
            whole[-1] = join(whole[-1], line)
        else:
            whole.append(line)
    return whole


def _is_open(line: str) -> bool:
    """Whether it was wrapped inside brackets, or at a hyphen."""
    return line.count("(") > line.count(")") or re.search(r"\w-$", line) is not None


def write(ship: Ship, usual_officers: tuple[Officer, ...]) -> str:
    """The game's own layout, with labelled lines only for what that would not give back."""
    figures = [
        f"{ability.text} {rating}" for ability, rating in zip(Ability, ship.ratings, strict=True)
    ]
    if ship.features:
        figures += ["Features", ", ".join(feature.text.title() for feature in ship.features)]
    if ship.officers != usual_officers:
        figures += _officer_lines(ship.officers)
    kind = KINDS[ship.size_class][0].title()
    for title in (ship.name.upper(), ship.name):
        text = "\n".join(filter(None, [title, f"({kind})", ship.summary, *figures])) + "\n"
        with taking_notes(), suppress(StarfrayError):
            table = read(text)
            if (table["name"], table.get("summary", "")) == (ship.name, ship.summary):
                return text
    summary = [f"Summary: {ship.summary}"] if ship.summary else []
    return "\n".join([f"Name: {ship.name}", f"Class: {kind}", *summary, *figures, ""])


def _officer_lines(officers: tuple[Officer, ...]) -> list[str]:
    if all(officer == type(officer)() for officer in officers):
        return [f"Officers: {len(officers)}"]
    return [
        f"Officer: {f'{one.name} ' if one.name else ''}(rating {one.rating}, Combat {one.combat},"
        f" Hit Points {one.hit_points}, armor {one.armor})"
        for one in officers
    ]
