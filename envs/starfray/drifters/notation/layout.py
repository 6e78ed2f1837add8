"""The labels and the layout of a stat block: which words belong to which entry."""

from __future__ import annotations

import re

from starfray.drifters.notation import crew_lines, equipment, weapon_lines
from starfray.drifters.notation.crew_lines import POOLS
from starfray.files.blocks import (
    COLUMN_GAP,
    MARKUP,
    MAX_BLOCK_CHARACTERS,
    RULE,
    Block,
    Phrase,
    join,
)
from starfray.files.notation import as_key, plain


def _keys(words: str) -> tuple[str, ...]:
    return tuple(words.split())


SPELLINGS = {
    "name": "ship ship_name vessel",
    "summary": "description",
    "scale": "",
    "speed": "",
    "handling": "",
    "armor": "armour",
    "deflection": "fore_deflection deflection_fore",
    "side_deflection": "",
    "aft_deflection": "deflection_aft",
    "hull_points": "hull hp",
    "system_points": "system sp",
    "dissipation": "heat_dissipation",
    "heat_threshold": "threshold",
    "power": "power_capacity",
    "minimum_crew": "min_crew crew_minimum",
    "crew_skills": "crew_skill crew_quality crew_grade",
    "mounts": "weapons weapon armament armaments",
    "point_defense_suite": "point_defence_suite pd_suite suite",
    "ai_channels": "active_channels active_channel channels",
    "ai_packages": "directive_packages directive_package packages",
}
ALIASES = {other: key for key, others in SPELLINGS.items() for other in _keys(others)}
FIGURES = tuple(SPELLINGS)[2 : list(SPELLINGS).index("minimum_crew") + 1]
# The labels of one thing each, and of lists of things.
THINGS = _keys(
    "kinetic_screen energy_screen ordnance_screen point_defense_suite point_defense ecm chaff ram"
    " ram_protected ai directive_ai ai_channels ai_packages engine sublight_engine damage_control"
)
EQUIPMENT = _keys(
    "defenses defense defences equipment fittings traits trait systems components special features"
    " builder_traits builder_trait countermeasures automation"
)
SCREENS = _keys("screens screen shields shield")
BAYS = _keys("bays bay hangar hangars cradles cradle internal_bays external_cradles")
CRAFT = _keys("carried_craft small_craft craft")
CREW = _keys("crew complement crew_complement standard_crew stations crew_member")
POSTS = _keys(
    "captain helm pilot gunnery gunner gunners engineering engineer engineers sensors_and_comms"
    " sensor_operator sensors astrogation astrogator medical_and_support medical medic marine"
    " marines"
)
OTHERS = _keys("cost price cargo passengers length endurance notes class type model builder")
LISTS = {"mounts": ("mounts",), "crew": CREW, "screens": SCREENS, "bays": BAYS, "craft": CRAFT}
LISTS |= {"equipment": EQUIPMENT, "person": POSTS}
LIST_OF = {label: kind for kind, labels in LISTS.items() for label in labels}
LABELS = (*SPELLINGS, *ALIASES, *THINGS, *LIST_OF, *OTHERS)
# The labels of a weapon's own figures, on the lines below its name.
OF_A_WEAPON = _keys(
    "arc fire_arc firing_arc mount damage dmg hull_damage system_damage range crit critical heat"
    " power_load load tags qualities pierce linked salvo blast ammo limited_ammo slow_firing count"
    " guns damage_type"
)
OF_A_DEFENSE = _keys("power_load dr damage_reduction bane_dice interception_rating pool")
OF_A_PERSON = (*POOLS, "resistance", "wound_points")

LONGEST_ITEM = 7  # words: a longer line in a list is prose
HIDDEN_COLON = "\ua789"
# A colon that ends more words than any label has, or that stands in a name or a summary.
PROSE = re.compile(r"^\s*+(?:[^\s:|]++ ){3,}+[^\s:|]++:|(?<![^\s])(?:[a-z]++ ){2}[a-z]++:")
WORDS_ONLY = re.compile(r"(?i)^\s*+(?:summary|description|name|notes)\s*+:\s++((?:\S++ ?)*+)")
GLOSS = re.compile(r"(?i)\b(deflection|points|threshold|dissipation) \([a-z/, ]*+\)(?=:)")
_FIGURE_LABELS = sorted(
    (
        *FIGURES,
        "crew",
        *(key for key in ALIASES if ALIASES[key] in FIGURES and "_" in key),
        "armour",
    ),
    key=len,
    reverse=True,
)
_RUN_IN = "|".join(label.replace("_", " ") for label in _FIGURE_LABELS)
RUN_IN = re.compile(rf"(?i)(?:^|(?<=[,;(\d|\u2022\u00b7]))\s*+({_RUN_IN}) (?=[-+]? ?\d)")
NUMBERING = re.compile(r"(?i)^(\s*(?:weapon|gunner|bay)) ?#?\d{1,2}(?=:)|^\s*\d{1,2}[.)] ")


def cut_up(text: str) -> tuple[list[Phrase], list[Phrase]]:
    """The title and the prose, and then each figure or line of a list under our label for it."""
    if len(text) <= MAX_BLOCK_CHARACTERS:  # the scanner refuses more
        lines = [MARKUP.sub("", line) for line in plain(text).splitlines()]
        text = "\n".join(map(_with_plain_labels, _without_tables(lines)))
    block = Block.read(text, LABELS, bare=("hull", "system"))
    heading, phrases = list[Phrase](), list[Phrase]()
    for phrase in map(_relabelled, block.heading):
        is_an_entry = phrase.label or (heading and weapon_lines.is_a_weapon(phrase))
        (phrases if is_an_entry else heading).append(phrase)
    return heading, _entries([*phrases, *map(_relabelled, block.phrases)])


def _without_tables(lines: list[str]) -> list[str]:
    """Each row under a row of labels, as labelled figures."""
    heads: list[str] = []
    for number, line in enumerate(lines):
        cells = COLUMN_GAP.split(line.strip().strip("|").strip())
        if "|" in line:
            cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        keys = [ALIASES.get(as_key(cell), as_key(cell)) for cell in cells]
        if len(cells) > 2 and ({"damage", "range"} <= {*keys} or {*keys} <= {*FIGURES, "crew"}):
            heads, lines[number] = cells, "Weapons:" if "range" in keys else ""
        elif heads and len(heads) - 1 <= len(cells) <= len(heads) and not RULE.fullmatch(line):
            pairs = [f"{head}: {cell}" for head, cell in zip(heads, cells, strict=False) if cell]
            if "range" in map(as_key, heads):
                figures = ", ".join(pairs[1:]).replace(":", "")
                lines[number] = f"Weapon: {cells[0]} ({figures})"
            else:
                lines[number] = "\t".join(pairs)
        elif line.strip() and not RULE.fullmatch(line):
            heads = []
    return lines


def _with_plain_labels(line: str) -> str:
    """Put colons after the labels of `(Speed 3, Armor 1)`, and hide those in prose."""
    line = GLOSS.sub(r"\1", NUMBERING.sub(r"\1", line))
    line = re.sub(r"(?i)\bcrew \(min(?:imum|\.)?\)", "Minimum Crew", line)
    if found := WORDS_ONLY.match(line):
        start, end = found.span(1)
        return line[:start] + found[1].replace(":", HIDDEN_COLON) + line[end:]
    line = RUN_IN.sub(r"\t\1: ", line)
    return PROSE.sub(_hidden, line)


def _hidden(prose: re.Match[str]) -> str:
    is_a_label = as_key(prose[0][:-1]) in LABELS
    return prose[0] if is_a_label else prose[0][:-1] + HIDDEN_COLON


def _relabelled(phrase: Phrase) -> Phrase:
    is_points = phrase.label == "systems" and phrase.isdecimal()
    phrase.label = "system_points" if is_points else ALIASES.get(phrase.label, phrase.label)
    return phrase.saying(phrase.replace(HIDDEN_COLON, ":"))


def _whole_line(phrase: Phrase) -> str:
    return f"{phrase.printed}: {phrase}" if phrase.printed else str(phrase)


def _entries(phrases: list[Phrase]) -> list[Phrase]:
    entries: list[Phrase] = []
    section, before = "", Phrase("")
    powers = sum(phrase.label == "power" for phrase in phrases)
    for phrase in phrases:
        if entries and _goes_on(entries[-1], before, phrase, powers):
            entries[-1] = _joined(entries[-1], phrase)
        elif phrase.label == "name" and section == "mounts":
            entries.append(Phrase(phrase, phrase.line, "mounts"))
        elif _is_an_item(phrase, section):
            entries.append(Phrase(phrase.printed, phrase.line, "equipment"))
        elif phrase.label in LABELS:
            entries.append(phrase)
            section = "crew" if phrase.label in POSTS else phrase.label
        elif label := _list_of_line(phrase, LIST_OF.get(section, "")):
            entries.append(Phrase(_whole_line(phrase), phrase.line, label))
        else:
            entries.append(Phrase(phrase, phrase.line, phrase.label or "notes", phrase.printed))
            section = "" if phrase.label else section
        before = phrase
    return entries


def _is_an_item(phrase: Phrase, section: str) -> bool:
    """Whether a label with no value, such as `Chaff`, is a thing that the ship has."""
    listed = phrase.label in THINGS and LIST_OF.get(section) == "equipment"
    return not phrase and (listed or phrase.label == "ram_protected")


def _joined(entry: Phrase, phrase: Phrase) -> Phrase:
    if not entry:
        return entry.saying(_whole_line(phrase))
    comma = phrase.label and not entry.endswith(("(", ","))
    return join(entry.saying(f"{entry},") if comma else entry, _whole_line(phrase))


def _goes_on(entry: Phrase, before: Phrase, phrase: Phrase, powers: int) -> bool:
    """Whether a phrase is more of the entry, whose latest phrase is `before`."""
    same_line = phrase.line == before.line
    if entry.label in (*FIGURES, "name"):
        return not phrase.label and (not entry or entry.endswith("/"))
    if entry.count("(") > entry.count(")") and (same_line or phrase.label not in FIGURES):
        return True
    if not phrase.label:
        return _wraps(entry, phrase)
    if entry.endswith(")") and weapon_lines.is_a_weapon(entry):
        return False
    kind = LIST_OF.get(entry.label)
    if kind == "mounts":
        return bool(entry) and _is_of_a_weapon(entry, before, phrase, powers)
    if kind in ("crew", "person"):
        ranks = phrase.label in OF_A_PERSON and re.match(r"\d+(,|$)", phrase)
        named = entry and not entry[0].isdigit() and not entry.endswith(")")
        return bool(named and (ranks or phrase.label == "talents"))
    own_power = same_line and as_key(phrase.printed) == "power" and powers > 1
    is_a_defense = entry.label in THINGS or kind in ("screens", "equipment")
    return is_a_defense and (phrase.label in OF_A_DEFENSE or own_power)


def _is_of_a_weapon(entry: Phrase, before: Phrase, phrase: Phrase, powers: int) -> bool:
    """Some labels are the ship's, unless they stand among a weapon's own."""
    printed, same_line = as_key(phrase.printed), phrase.line == before.line
    among_its_own = same_line or before.label in (*OF_A_WEAPON, "power", "type")
    if printed == "power":
        return same_line or (among_its_own and powers > 1)
    if printed in ("hull", "system", "point_defense"):
        return same_line
    if printed in ("type", "special", "range"):
        return among_its_own or not weapon_lines.is_a_weapon(entry)
    return printed in OF_A_WEAPON


def _wraps(entry: Phrase, line: Phrase) -> bool:
    kind = LIST_OF.get(entry.label)
    if not entry:
        return kind is None
    if line.startswith("(") or re.search(r"(,|\w-| and)$", entry):
        return True
    if weapon_lines.is_a_weapon(line):
        only_figures = kind == "mounts" and weapon_lines.is_only_figures(line)
        return only_figures and not weapon_lines.is_a_weapon(entry)
    if kind == "mounts":
        return weapon_lines.is_only_figures(line) or re.match(r"\d+([,;]|$)", line) is not None
    if entry.label in THINGS or kind in ("screens", "equipment"):
        return equipment.is_only_figures(line)
    return (entry.label not in LABELS or entry.label in ("summary", "notes")) and not line.apart


def _list_of_line(phrase: Phrase, section: str) -> str | None:
    """The label of the list that a line belongs to, if it has none of ours."""
    line = _whole_line(phrase)
    kind = equipment.kind_of(line)
    if weapon_lines.is_a_weapon(line) and kind != "ram":
        return "mounts"
    if crew_lines.has_figures(line):
        return "crew_skills" if phrase.label in OF_A_PERSON else "crew_member"
    if section == "mounts" and weapon_lines.could_be_one(line):
        return "mounts"
    if phrase.label:
        if crew_lines.post_called(phrase.label.partition("(")[0]):
            return "crew_member"
        if section == "screens" and weapon_lines.type_in(phrase.label) is not None:
            return "screens"
        return "equipment" if kind else None
    is_an_item = len(re.sub(r"\(.*\)", "", line).split()) <= LONGEST_ITEM
    if section and (is_an_item or (section == "equipment" and kind)):
        return LISTS[section][0]
    return "equipment" if is_an_item and kind else None
