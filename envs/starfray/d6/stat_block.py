"""D6 stat blocks: a title, the ship's labelled lines, and a group of lines for each weapon."""

from __future__ import annotations

import re
import textwrap
from contextlib import suppress
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from starfray.core.state import NAME_BYTES
from starfray.d6.notation import printed
from starfray.d6.notation.inference import FEATURE_ALIASES, NO_BEARING, is_weapon
from starfray.d6.notation.printed import CODE, is_nothing
from starfray.d6.vocabulary import Feature, Kind, Mode, Mount, Scale
from starfray.errors import StarfrayError
from starfray.files.blocks import MAX_BLOCK_CHARACTERS, Block, Phrase, by_label, join
from starfray.files.notation import find_name, plain
from starfray.files.notes import assume, taking_notes

if TYPE_CHECKING:
    from starfray.d6.ships import Ship, Weapon


def _aliases(**spellings: str) -> dict[str, str]:
    return {other: key for key, others in spellings.items() for other in others.split()}


# Other labels, and other keys in a ship file, for what Starfray has a key for.
SHIP_ALIASES = _aliases(
    summary="description capsule",
    skills="crew_skill crew_skills",
    skeleton="skeleton_crew",
    maneuverability="maneuver manoeuvrability manoeuverability maneuvrability",
    space="space_speed space_move sublight sublight_speed",
    hull="hull_code",
    shields="shield shield_code",
    hyperdrive="hyperdrive_multiplier hyperdrive_class hyperdrive_rating",
    nav_computer="navicomputer navcomputer nav_comp navigation_computer",
    decoys="sensor_decoys sensor_decoy",
    jammer="sensor_jammer sensor_jamming",
    weapons="weapon weaponry armament armaments",
)
WEAPON_ALIASES = _aliases(
    guns="fire_arc fire_arcs firing_arc arc arcs",
    ranges="space_range space_ranges range",
    atmosphere_range="atmospheric_range atmosphere_ranges atmo_range",
    ammunition="ammo",
    crew="gunners",
    kind="type",
)
CREW_ALIASES = _aliases(
    pilot="pilot",
    shields="shield_operator",
    sensors="sensor_operator",
    navigator="navigator astrogator",
    commander="commander captain",
)
MODES = tuple(Mode.keys())
SHIP_KEYS = (
    *("name", "scale", "skill", "crew", "gunners", "aboard", "sensors", "features", "sensor_mask"),
    *SHIP_ALIASES.values(),
    *MODES,
)
WEAPON_ONLY = ("guns", "fire_control", "ranges", "atmosphere_range", "damage", "ammunition")
WEAPON_KEYS = (*WEAPON_ONLY, "crew", "scale", "skill", "kind", "gunner")
LABELS = (*SHIP_KEYS, *SHIP_ALIASES, *NO_BEARING, *WEAPON_ONLY[1:], *WEAPON_ALIASES)
WITHOUT_COLONS = ("crew", "maneuverability", "space", "hull", "shields", *MODES)
WITHOUT_COLONS_IN_WEAPONS = ("fire_control", "space_range", "damage")
WRAPPING = ("summary", "skill", "crew", "gunners", "skills", "nav_computer", "features", "damage")

LONGEST_SUMMARY = 400
FIRST_OF_WEAPON = re.compile(r"(?i)(?<=[a-z)]) (?=fire arc ?:)")
RIGHT_COLUMN = re.compile(
    r"(?i)\W*+(?!fire|crew:|scale|skill|space r|atmosphere r|damage)"  # one of the ship's labels
    r"[^:]++:.*?(?:\t|  )(fire arc ?:)"
)
SPECIALTY = re.compile(r"(?i)(?<=missile weapons):(?= ?[a-z])")  # a skill's, and no label's colon
RUN_ON = re.compile(rf"({CODE}) ([A-Z\d].*)")


def read(text: str) -> dict[str, Any]:
    """The keys of a ship file, and the book's own that `inference` takes out."""
    if len(text) <= MAX_BLOCK_CHARACTERS:  # the scanner refuses more
        text = SPECIALTY.sub(",", plain(text))
    bare = (
        () if re.search(r"(?i)hull\W{0,3}:", text) else WITHOUT_COLONS + WITHOUT_COLONS_IN_WEAPONS
    )
    block = _scanned(text, bare)
    sorter = _Sorter(_entries(block.phrases))
    table: dict[str, Any] = by_label(phrase for phrase in sorter.ship if _is_kept(phrase))
    for key in ("space", "hull"):
        if key not in table:
            fix = '"Space: 6", or "Space: 0" for a station' if key == "space" else '"Hull: 4D"'
            raise StarfrayError(f"It gives no {key.title()}. Add a line such as {fix}.")
    _read_heading(block.heading, table)
    _gather(table)
    table.pop("weapons", None)
    if weapons := [_weapon(weapon, table) for weapon in sorter.weapons]:
        table["weapons"] = [weapon for weapon in weapons if weapon]
    return table


def _scanned(text: str, bare: tuple[str, ...]) -> Block:
    """A page in two columns is read down the left one and then down the right."""
    lines = [FIRST_OF_WEAPON.sub("\t", line) for line in text.splitlines()]
    if len(text) > MAX_BLOCK_CHARACTERS or not (columns := _side_by_side(text.splitlines())):
        return Block.read("\n".join(lines), LABELS, bare)
    left, right = (Block.read("\n".join(column), LABELS, bare) for column in columns)
    return Block(left.heading, [*left.phrases, *right.heading, *right.phrases])


def _side_by_side(lines: list[str]) -> tuple[list[str], list[str]] | None:
    """The two columns, if a weapon's lines stand beside the ship's."""
    found = next(filter(None, map(RIGHT_COLUMN.match, lines)), None)
    if found is None:
        return None
    if "\t" in found[0]:
        gap = r"(?<!:)\t" if any(line.count("\t") > 1 for line in lines) else r"\t"
        halves = [re.split(gap, f"{line}\t", maxsplit=1) for line in lines]
        return [half[0] for half in halves], [half[-1] for half in halves]
    labelled = [line for line in lines if ":" in line]
    for edge in range(found.start(1), 1, -1):
        if not any(line[edge - 2 : edge].strip() for line in labelled):
            cuts = [len(line) if line[edge - 2 : edge].strip() else edge for line in lines]
            cut = list(zip(lines, cuts, strict=True))
            return [line[:at] for line, at in cut], [line[at:] for line, at in cut]
    return None


def _entries(phrases: list[Phrase]) -> list[list[Phrase]]:
    """Each labelled phrase, under our key for its label, with the lines below it that have none."""
    entries: list[list[Phrase]] = []
    for phrase in phrases:
        phrase.label = SHIP_ALIASES.get(phrase.label, phrase.label)
        if WEAPON_ALIASES.get(phrase.label) in WEAPON_ONLY:
            in_meters = phrase.label == "range" and re.search(r"\d ?k?m", phrase)
            phrase.label = "atmosphere_range" if in_meters else WEAPON_ALIASES[phrase.label]
        if entries and entries[-1][0].label == "skills" and _is_a_skill(phrase, entries[-1][-1]):
            phrase = Phrase(f"{phrase.printed} {phrase}", phrase.line)
        if phrase.label:
            entries.append([])
        if phrase or phrase.label:
            entries[-1].append(phrase)
    return entries


def _is_a_skill(phrase: Phrase, before: str) -> bool:
    """Whether what looks like a label is more of the crew's skills."""
    if phrase.label == "shields":
        return before.lower().endswith("ship")
    if phrase.label == "sensors":
        return re.match(CODE, phrase) is not None
    unknown = phrase.label and phrase.label not in LABELS
    return bool(unknown and printed.skill_named(phrase.label)[0] and re.search(CODE, phrase))


class _Sorter:
    """Deals the entries out to the ship and to its weapons. Some labels serve both."""

    def __init__(self, entries: list[list[Phrase]]) -> None:
        self.entries = entries
        self.ship: list[Phrase] = []
        self.weapons: list[dict[str, Phrase]] = []
        self.weapon: dict[str, Phrase] | None = None  # the one whose lines these are
        self.weapons_heading: Phrase | None = None
        for at, (phrase, *below) in enumerate(entries):
            self._open_or_close(phrase)
            name = None
            if self._is_before_weapon(at):
                phrase, below, name = _take_name(phrase, below)
            self._place(_whole(phrase, below))
            if name:
                self.weapon = {"name": name}
                self.weapons.append(self.weapon)
        self._return_trailing_lines()

    def _open_or_close(self, phrase: Phrase) -> None:
        if phrase.label.startswith("weapons") and (phrase.label == "weapons" or not phrase):
            earlier, self.weapons_heading = self.weapons_heading, phrase
            if earlier is not None and earlier.printed.lower() != phrase.printed.lower():
                raise phrase.fault(f"line {earlier.line} starts other weapons. Keep one set.")
            phrase.label, self.weapon = "weapons", None
        elif phrase.label in (*SHIP_KEYS, *NO_BEARING) and _in_weapon(phrase) not in WEAPON_KEYS:
            self.weapon = None

    def _is_before_weapon(self, at: int) -> bool:
        """Whether the labelled lines that come next are those of a new weapon."""
        coming = []
        for phrase, *below in self.entries[at + 1 : at + 2 + len(WEAPON_KEYS)]:
            if phrase.label in (*SHIP_KEYS, *NO_BEARING) and _in_weapon(phrase) not in WEAPON_KEYS:
                break
            coming.append(_in_weapon(phrase))
            if below or phrase.label == "damage":
                break
        if not set(coming) & set(WEAPON_ONLY) or coming[0] not in WEAPON_KEYS:
            return False
        last, *below = self.entries[at]
        if self.weapon is None:
            return True
        given = {*self.weapon, _in_weapon(last)}
        return coming[0] in given or (bool(below) and bool(given & set(coming) & set(WEAPON_ONLY)))

    def _place(self, phrase: Phrase) -> None:
        key = _in_weapon(phrase)
        if self.weapon is not None and key in WEAPON_KEYS and key not in self.weapon:
            self.weapon[key] = phrase
        elif key in WEAPON_ONLY:
            raise phrase.fault("this belongs to no weapon. Put the weapon's name on a line above.")
        elif phrase.label == "weapons":
            if phrase and not is_nothing(phrase):
                raise phrase.fault('a weapon needs lines below its name, such as "Damage: 4D".')
        elif phrase or phrase.label in LABELS:
            self.ship.append(phrase)

    def _return_trailing_lines(self) -> None:
        """A line after the last weapon's damage is the ship's, if the ship has no such line."""
        weapon = self.weapons[-1] if self.weapons else {}
        keys, given = list(weapon), {phrase.label for phrase in self.ship}
        for key in keys[keys.index("damage") + 1 :] if "damage" in keys else ():
            flying = key == "skill" and printed.skill_named(weapon[key])[0] == "piloting"
            if (flying or key in ("crew", "scale")) and weapon[key].label not in given:
                self.ship.append(weapon.pop(key))


def _in_weapon(phrase: Phrase) -> str:
    return WEAPON_ALIASES.get(phrase.label, phrase.label)


def _take_name(phrase: Phrase, below: list[Phrase]) -> tuple[Phrase, list[Phrase], Phrase | None]:
    """Take the name of the weapon that comes next from the end of an entry."""
    if phrase.label == "weapons" and phrase:
        phrase, below = phrase.saying(""), [Phrase(phrase, phrase.line), *below]
    elif not below and phrase.label not in LABELS and not phrase:  # a name with a colon after it
        below = [Phrase(phrase.printed, phrase.line)]
    elif not below and phrase.label == "damage" and (found := RUN_ON.fullmatch(phrase)):
        phrase, below = phrase.saying(found[1]), [Phrase(found[2], phrase.line)]
    if not below:
        return phrase, below, None
    *below, name = below
    while below and (
        name.startswith("(") or _is_open(below[-1]) or _is_first_half(below[-1], name)
    ):
        name = join(below.pop(), name)
    return phrase, below, name


def _is_first_half(line: Phrase, rest: Phrase) -> bool:
    counted = re.fullmatch(r"\d+( [A-Z][\w-]*)+", line) is not None
    return counted and not rest.apart and not rest[0].isdigit()


def _is_open(line: str) -> bool:
    return line.count("(") > line.count(")") or (len(line) > 1 and line.endswith((",", "-", "/")))


def _whole(phrase: Phrase, below: list[Phrase]) -> Phrase:
    """The phrase with the lines that carry on from it."""
    wraps = phrase.label in WRAPPING or phrase.label not in SHIP_KEYS + WEAPON_ONLY
    for line in below:
        wraps = wraps and not line.apart
        more_skills = phrase.label == "skills" and re.search(CODE, line)
        goes_on = _is_open(phrase) or line.startswith("(") or more_skills or phrase.label == "guns"
        if phrase.label in ("weapons", "damage") and _names_a_weapon(line):
            raise line.fault('a weapon needs lines below its name, such as "Damage: 4D".')
        if line.startswith("[") or not (wraps or goes_on or not phrase):
            line.ignore("is no part of a figure, and is not played")
        else:
            phrase = join(phrase, line)
    return phrase


def _names_a_weapon(line: str) -> bool:
    return re.match(r"\d+ [A-Z]", line) is not None and printed.kind_in(line) is not None


def _is_kept(phrase: Phrase) -> bool:
    if phrase.label in CREW_ALIASES and not re.match(r"\d", phrase):
        return True
    if phrase.label in SHIP_KEYS:
        return True
    if phrase.label in NO_BEARING:
        phrase.ignore()
        return phrase.label in ("craft", "length")
    # A slip in one of our labels would change the ship, so it is not passed over.
    like = get_close_matches(
        phrase.label, (*SHIP_KEYS, *SHIP_ALIASES, *WEAPON_ONLY, *WEAPON_ALIASES), 1, 0.85
    )
    if like and re.search(r"\d", phrase):
        raise phrase.fault(f'is this "{like[0].replace("_", " ")}"? Label it so, or take it out.')
    phrase.ignore("is not played")
    return False


def _read_heading(heading: list[Phrase], table: dict[str, Any]) -> None:
    lines = []
    for phrase in heading:
        prose = len(phrase.printed.split()) > 3
        if prose or (phrase and not phrase.label):
            lines.append(Phrase(f"{phrase.printed}: {phrase}" if prose else phrase, phrase.line))
        elif phrase.label and _is_kept(phrase):
            table.setdefault(phrase.label, phrase)
    craft = table.get("craft", "")
    titled = (
        lines and len(lines[0].encode()) <= NAME_BYTES and not re.search(r"\w \w.*\.$", lines[0])
    )
    title = lines.pop(0) if titled else None
    if "name" in table:
        if title and title.lower() != table["name"].lower():
            title.ignore("gives way to the stated name")
    elif title:
        table["name"] = title.saying(_cased(title, craft))
    else:
        words = craft.split() or ["Unnamed", "ship"]
        while len(" ".join(words).encode()) > NAME_BYTES and len(words) > 1:
            words.pop(0)  # the maker's name comes first, and matters least
        table["name"] = " ".join(words)
        assume(f'It has no title, so it is called "{table["name"]}".')
    if prose_text := " ".join([*lines, table.get("summary", "")]).strip():
        table["summary"] = textwrap.shorten(prose_text, LONGEST_SUMMARY, placeholder="...")


def _cased(title: str, craft: str) -> str:
    """A title in capitals takes the spelling of the `Craft` line, which knows a TIE from a tie."""
    spelt = {word.upper(): word for word in re.findall(r"[^\W\d]+", craft)}
    if not title.isupper():
        return title
    cased = re.sub(
        r"\b[^\W\d]{2,}\b",
        lambda word: spelt.get(
            word[0], word[0].title() if re.search("[AEIOU]", word[0]) else word[0]
        ),
        title,
    )
    return cased[0].upper() + cased[1:]


def _gather(table: dict[str, Any]) -> None:
    """Put the lines that make up one key of a ship file into its table."""
    if modes := {mode: table.pop(mode) for mode in MODES if mode in table}:
        if remark := table.get("sensors"):
            remark.ignore("gives way to the modes below it")
        table["sensors"] = printed.with_every_mode(modes)
    labels = [label for label in CREW_ALIASES if label in table]
    if labels:
        table["crew_names"] = {label: table.pop(label) for label in labels}


def _weapon(weapon: dict[str, Phrase], table: dict[str, Any]) -> dict[str, Phrase] | None:
    """None for what is listed with the weapons and is not one."""
    name = weapon["name"]
    with taking_notes():
        armed = is_weapon(weapon)
    feature = find_name(Feature, printed.heading(name).name, FEATURE_ALIASES)
    if not armed and feature is not None:
        table.setdefault(feature.key, name.saying("Yes"))
        assume(f'"{name}" counts as the feature "{feature.text}".')
        return None
    if not is_weapon(weapon):
        return None
    for key, example in (("damage", "Damage: 4D"), ("ranges", "Space Range: 1-3/12/25")):
        if key not in weapon:
            raise name.fault(f'this weapon needs a line such as "{example}".')
    if "kind" in weapon and printed.kind_in(weapon["kind"]) is None:
        weapon.pop("kind").ignore()
    if "atmosphere_range" in weapon:
        weapon.pop("atmosphere_range").ignore()
    return weapon


def write(ship: Ship) -> str:
    """The books' layout, with further lines only for what that would not give back."""
    figures = _figures(ship)
    text = "\n".join(filter(None, [ship.name, ship.summary, *figures])) + "\n"
    with taking_notes(), suppress(StarfrayError):
        table = read(text)
        if (table["name"], table.get("summary", "")) == (ship.name, ship.summary):
            return text
    summary = [f"Summary: {ship.summary}"] if ship.summary else []
    return "\n".join([f"Name: {ship.name}", *summary, *figures, ""])


def _figures(ship: Ship) -> list[str]:
    least = ship.skeleton and f", skeleton: {ship.skeleton.minimum:,}/+{ship.skeleton.penalty}"
    skills = (f"{job} {code}" for job, code in ship.skills if code)
    others = [feature.text for feature in ship.features if feature > Feature.NAV_COMPUTER]
    labels = {key: label for label, key in reversed(CREW_ALIASES.items())}
    lines = {
        "Scale": ship.scale.text.title(),
        "Crew": f"{ship.crew:,}{least or ''}",
        "Aboard": ship.aboard,
        "Crew Skill": ", ".join(skills),
        **{labels[key].replace("_", " ").title(): name for key, name in ship.crew_names},
        "Hyperdrive": "Yes" if Feature.HYPERDRIVE in ship.features else "No",
        "Nav Computer": "Yes" if Feature.NAV_COMPUTER in ship.features else "No",
        "Features": ", ".join(others) or None,
        "Maneuverability": ship.maneuverability,
        "Space": ship.space,
        "Hull": ship.hull,
        "Shields": ship.shields,
        "Sensors": "",
        **{f"  {mode.title()}": f"{one.range}/{one.dice}" for mode, one in ship.sensors},
        "Weapons": "" if ship.weapons else "None",
    }
    return _labelled(lines) + [line for weapon in ship.weapons for line in _weapon_lines(weapon)]


def _labelled(lines: dict[str, Any], margin: str = "") -> list[str]:
    given = ((label, words) for label, words in lines.items() if words is not None)
    return [f"{margin}{label}: {words}".rstrip() for label, words in given]


def _weapon_lines(weapon: Weapon) -> list[str]:
    guns = {Mount.named(key).text: count for key, count in weapon.guns if count}
    arcs = ", ".join(f"{count} {mount}" for mount, count in guns.items())
    least, *ends = weapon.ranges
    named = printed.kind_in(weapon.name)
    lines = {
        "Type": None if weapon.kind is named else Kind.at(weapon.kind).text.capitalize(),
        "Fire Arc": arcs if len(guns) > 1 else next(iter(guns)).capitalize(),
        "Crew": "1" if weapon.own_gunners else "Pilot",
        "Gunner": weapon.gunner,
        "Scale": None if weapon.scale is None else Scale.at(weapon.scale).text.title(),
        "Skill": weapon.gunnery and f"Gunnery {weapon.gunnery}",
        "Fire Control": weapon.fire_control,
        "Space Range": (f"{least}-" if least else "") + "/".join(map(str, ends)),
        "Ammo": weapon.ammunition,
        "Damage": weapon.damage,
    }
    return [f"{sum(guns.values())} {weapon.name}", *_labelled(lines, "  ")]
