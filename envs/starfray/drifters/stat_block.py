"""Stat blocks. The chapter prints none, so they are `Label: value` lines in its terms."""

from __future__ import annotations

import re
import textwrap
from difflib import get_close_matches
from typing import Any

from starfray.drifters.notation import crew_lines, equipment, printed, weapon_lines
from starfray.drifters.notation.crew_lines import POOLS
from starfray.drifters.notation.layout import (
    ALIASES,
    FIGURES,
    LIST_OF,
    POSTS,
    SPELLINGS,
    THINGS,
    cut_up,
)
from starfray.errors import StarfrayError
from starfray.files.blocks import (
    Phrase,
    by_label,
)
from starfray.files.notes import assume

LONGEST_SUMMARY = 400
REQUIRED = {"speed": "Speed: 3", "hull_points": "Hull Points: 18"}
THING_CALLED = {"ai_channels": "AI channels", "ai_packages": "AI"}
THING_CALLED |= {"point_defense_suite": "Point defense suite"}
AFTER_A_FIGURE = re.compile(r"[;()]|,(?!\d{3})")
AFTER_DEFLECTION = re.compile(r"(?i)[;()]|,(?! ?(?:\d|aft|port|star|side|rear))")


def read(text: str) -> dict[str, Any]:
    """The keys of a ship file."""
    heading, entries = cut_up(text)
    entries += [remark for entry in entries if (remark := _figure_and_remark(entry)[1])]
    table = _figures(entries)
    _read_heading(heading, table)
    _read_lists(entries, table)
    return table


def _figure_and_remark(entry: Phrase) -> tuple[Phrase, Phrase | None]:
    """What follows a figure is taken as equipment, as in `Speed: 4 (Military engine)`."""
    if entry.label not in FIGURES:
        return entry, None
    mark = AFTER_DEFLECTION if entry.label == "deflection" else AFTER_A_FIGURE
    words = entry.strip(" ,;.\u2022\u00b7")
    if entry.label == "deflection":
        words = re.sub(r"(?i)\((fore|aft|port|starboard|sides?|front|rear)\)", r"\1", words)
    figure, *rest = mark.split(words, maxsplit=1)
    return entry.saying(figure), Phrase("".join(rest).strip(" ()."), entry.line, "equipment")


def _figures(entries: list[Phrase]) -> dict[str, Any]:
    """The labels that have one value each."""
    single = (entry for entry in entries if entry.label in ("name", "summary", *FIGURES))
    table: dict[str, Any] = by_label(_figure_and_remark(entry)[0] for entry in single)
    for entry in entries:
        if entry.label not in (*SPELLINGS, *THINGS, *LIST_OF):
            _pass_over(entry, table)
    if missing := [line for key, line in REQUIRED.items() if key not in table]:
        label = missing[0].partition(":")[0]
        raise StarfrayError(f'It gives no {label}. Add a line such as "{missing[0]}".')
    if "deflection" in table and not printed.is_nothing(table["deflection"]):
        table |= printed.deflections(table.pop("deflection"))
        if "aft_deflection" not in table and "deflection" in table:
            table["aft_deflection"] = table["deflection"]
            assume("It gives no Deflection from Aft, so that is as from Fore.")
    return table


def _pass_over(entry: Phrase, table: dict[str, Any]) -> None:
    """What might be a figure that the ship lacks would change it, so it is refused."""
    wanted = [key for key in (*FIGURES, *ALIASES) if ALIASES.get(key, key) in {*FIGURES} - {*table}]
    like = get_close_matches(entry.label, wanted, cutoff=0.8)
    like += [key for key in wanted if entry.label == "heat" and key.startswith("heat")]
    if like and re.search(r"\d", entry):
        raise entry.fault(
            f"is this its {like[0].replace('_', ' ').title()}? Label it so, or drop it."
        )
    if entry:
        entry.ignore()


def _read_heading(lines: list[Phrase], table: dict[str, Any]) -> None:
    prose = [line.strip(" (*_") for line in lines]
    if "name" not in table:
        title = re.fullmatch(
            r"(?:The (?=.*, an? ))?(.*?)(?:, (an? .*))?", prose.pop(0) if prose else ""
        )
        name, kind = title.groups("") if title else ("", "")
        table["name"] = lines[0].saying(name) if name else "Unnamed ship"
        prose[:0] = [f"A{kind[1:]}."] if kind else []
        if not name:
            assume('It has no title, so it is called "Unnamed ship".')
    if summary := " ".join([*prose, table.get("summary", "")]).strip():
        table["summary"] = textwrap.shorten(summary, LONGEST_SUMMARY, placeholder="...")


def _read_lists(entries: list[Phrase], table: dict[str, Any]) -> None:
    skills, craft = [], []
    for entry in entries:
        kind, bare = LIST_OF.get(entry.label), entry.isdecimal()
        if printed.is_nothing(entry):
            continue
        if entry.label == "crew_skills":
            skills.append(entry)
        elif bare and entry.label in POOLS:
            skills.append(entry.saying(f"{entry.label} {entry}"))
        elif entry.label in THINGS:
            equipment.fit(table, [_thing(entry)])
        elif kind == "mounts":
            for weapon in weapon_lines.entries(entry):
                _arm(table, weapon)
        elif kind == "equipment":
            equipment.fit(table, equipment.entries(entry))
        elif kind == "screens":
            equipment.fit(table, equipment.screens(entry))
        elif kind == "bays":
            craft += _berth(table, entry)
        elif kind == "craft":
            craft += equipment.craft_in(entry)
        elif kind:
            _enlist(table, entry, skills)
    if skills:
        table["crew_skills"] = skills[0].saying(", ".join(skills))
    _stow(table, craft)


def _thing(entry: Phrase) -> Phrase:
    """With the words of its label, which say what it is."""
    return Phrase(f"{THING_CALLED.get(entry.label, entry.printed)} ({entry})", entry.line)


def _arm(table: dict[str, Any], weapon: str) -> None:
    """A ram or a suite may be listed among the weapons."""
    kind = equipment.kind_of(weapon)
    fires = weapon_lines.HAS_DAMAGE.search(weapon) or weapon_lines.names_a_model(weapon)
    if kind == "ram" or (kind and not fires):
        equipment.fit(table, [weapon])
    else:
        table.setdefault("mounts", []).append(weapon)


def _berth(table: dict[str, Any], entry: Phrase) -> list[str]:
    """Add the bays in a list. Returns any craft that it names apart from them."""
    craft = []
    for item in printed.items_of(entry):
        words = entry.saying(f"{item} {entry.printed}" if item.isdecimal() else item)
        if equipment.kind_of(words) == "bay" or re.match(r"(?i)\d* ?(in|ex)ternal", words):
            table.setdefault("bays", []).extend(equipment.bays(words))
        else:
            craft += equipment.craft_in(item)
    return craft


def _at_a_post(entry: Phrase) -> list[str]:
    """`Gunners: 2`, or the people who are listed under a station."""
    if entry.isdecimal():
        return crew_lines.repeated(Phrase(f"{entry} {entry.printed}", entry.line))
    people = crew_lines.entries(entry)
    return [Phrase(f"{entry.printed}: {person}", entry.line) for person in people]


def _enlist(table: dict[str, Any], entry: Phrase, skills: list[Phrase]) -> None:
    found: dict[str, Any] = {}
    if entry.label in ("sensors", "medical") and not crew_lines.is_a_person(entry):
        equipment.fit(table, equipment.entries(entry))
    elif entry.label in POSTS:
        found["crew"] = _at_a_post(entry)
    elif entry.label == "crew_member":
        found["crew"] = crew_lines.repeated(entry)
    else:
        found = crew_lines.muster(entry)
    skills += [found.pop("crew_skills")] if "crew_skills" in found else []
    if "crew" in found:
        table.setdefault("crew", []).extend(found.pop("crew"))
    for key, value in found.items():
        if table.setdefault(key, value) != value:
            raise entry.fault(
                f"line {table[key].line} gives this already. Give one ship at a time."
            )


def _stow(table: dict[str, Any], craft: list[str]) -> None:
    """Craft that are listed apart from the bays are shared out among them."""
    if craft and not table.get("bays"):
        table["bays"] = [{"craft": []}]
        assume("It lists craft and no bay, so they share one internal bay.")
    for number, one in enumerate(craft):
        bay = table["bays"][number % len(table["bays"])]
        bay["craft"] = [*bay["craft"], one]
