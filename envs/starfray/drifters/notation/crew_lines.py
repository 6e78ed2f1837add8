"""People as they are printed: `Senna Vael (Helm, Agility 4, Pilot 2)`, or `2 veteran gunners`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from starfray.drifters.designs import MAX_CREW
from starfray.drifters.notation import printed
from starfray.drifters.notation.printed import IS, Grammar, N, note, tidy
from starfray.drifters.vocabulary import Characteristic, Post, Skill, Talent
from starfray.errors import unknown
from starfray.files.notation import NUMBER, as_key, singulars
from starfray.files.notes import ignore

GUNNER, MARINE = "gunner", "marine"  # as posts: the next weapon that has nobody, and none
POSTS = {
    "captain": r"captain|commander|command|skipper",
    "helm": r"helmsman|helm|pilots?",
    "engineering": r"engineering|engineers?|mechanic",
    "sensors": r"sensors? (?:and|&) comms|sensors?(?: operators?| officer)?|comms",
    "astrogation": r"astrogation|astrogator|navigator",
    "medical": r"medical(?: (?:and|&) support)?|medics?|doctor",
    GUNNER: r"gunnery|gunners?",
    MARINE: r"marines?|troops|troopers?|boarders?|hands?|no station",
}
GRADES = {
    "green": "green|rookie|novice",
    "regular": "regular|trained|standard",
    "veteran": "veteran|elite",
}
TALENTS = {
    Talent.FIRE_CONTROL.key: "fire[ _]control",
    Talent.OVERCHARGE.key: "overcharge",
    Talent.ENGINEERS_KIT.key: "engineer'?s[ _]kit",
}
POOLS = (*Characteristic.keys(), *Skill.keys())
SKILL_ALIASES = {"piloting": "pilot", "wounds": "wound_points", "station": "post"}
FIGURES = Grammar(
    {
        **{key: rf"{key}(?:ing)?{IS}{N}" for key in (*POOLS, "resistance")},
        "wound_points": rf"wound(?:s| points){IS}{N}|{N} wound points",
        "untrained": r"untrained(?: in (\w+))?",
        "talents": rf"(?:talents?{IS})?({'|'.join(TALENTS.values())})(?: talent)?",
        "mount": rf"mount[ _-]?{N}",
        "post": rf"(?:(?:station|post){IS}|takes |at )?({'|'.join(POSTS.values())})",
        "grade": rf"({'|'.join(GRADES.values())})s?",
        "": r"crew(?: members?)?|skills?|each|all|talents?",
    }
)
HEADCOUNT = re.compile(
    rf"(?i)(?:({NUMBER}) ?(?:-|to|/) ?)?({NUMBER})(?: (?:crew|aboard|people|standard))?"
    rf"(?: ({'|'.join(GRADES.values())})s?)?(?= ?[(,;+]| plus|\.?$)"
)
MINIMUM = re.compile(rf"(?i)min(?:imum|\.)?(?: crew)?{IS}({NUMBER})|({NUMBER}) min(?:imum|\.)?")


def _which(table: dict[str, str], words: object) -> str | None:
    typed = as_key(words).replace("_", " ")
    return next((key for key, pattern in table.items() if re.fullmatch(pattern, typed)), None)


def post_called(words: object) -> str | None:
    return _which(POSTS, words)


def grade_called(words: object) -> str | None:
    return _which(GRADES, words)


def has_figures(words: str) -> bool:
    found = (key for piece in printed.pieces_of(words) for key, _ in FIGURES.read(piece)[0])
    return any(key in POOLS for key in found)


def is_a_person(words: str) -> bool:
    """Under a label such as `Sensors`, which may head a person or a piece of equipment."""
    says = (_is_anonymous(piece) or set() for piece in printed.pieces_of(words))
    if any(keys & {*POOLS, "grade", "untrained"} for keys in says):
        return True
    gear = r"(?i)\d|suite|array|sensor|range|basic|military|civilian|advanced|bay|long|short|medium"
    return not re.search(gear, words)


def _is_anonymous(piece: str) -> set[str] | None:
    """What a piece says, unless it holds a name."""
    found, rest = FIGURES.read(printed.counted(piece)[1])
    return None if rest else {key for key, _ in found}


def entries(words: str) -> list[str]:
    """Each person in a list, with `3 gunners` as three."""
    people: list[str] = []
    for item in printed.items_of(re.sub(r"(?i)\) and | \+ ", lambda m: m[0][0] + ", ", words)):
        if people and _goes_on(people[-1], item):
            people[-1] += f", {item}"
        else:
            people.append(item)
    return [one for entry in people for one in repeated(printed.like(words, entry))]


def _goes_on(before: str, item: str) -> bool:
    says = _is_anonymous(item)
    if says is None or before.endswith(")"):
        return False
    seated = any("post" in (_is_anonymous(piece) or ()) for piece in printed.pieces_of(before))
    return not (seated and says & {"post", "mount"})


def repeated(entry: str) -> list[str]:
    head, mark, rest = [*re.split(r"( ?[(:,])", entry, maxsplit=1), "", ""][:3]
    count, head = printed.counted(head)
    if count is None:
        return [entry]
    return [printed.like(entry, head + mark + rest)] * min(count, MAX_CREW + 1)


def muster(words: str) -> dict[str, Any]:
    """The keys that `5`, `2-5`, `5 veterans (minimum 2)` or a list of people gives."""
    table: dict[str, Any] = {}
    rest = tidy(words)
    if found := MINIMUM.search(rest):
        table["minimum_crew"] = printed.like(words, found[1] or found[2])
        rest = rest[: found.start()] + rest[found.end() :]
    if found := HEADCOUNT.match(rest := rest.strip(" ,;")):
        table["complement"] = printed.like(words, found[2])
        if found[1]:
            table["minimum_crew"] = printed.like(words, found[1])
        rest = f"{found[3] or ''}," + re.sub(r"^ ?\((.*)\)$", r"\1", rest[found.end() :])
    for entry in entries(printed.like(words, rest.replace("()", ""))):
        says = _is_anonymous(", ".join(printed.pieces_of(entry)).replace(",", ""))
        if says is not None and not says & {"post", "mount"}:
            table["crew_skills"] = entry
        elif re.search(r"(?i)passenger|berth|max", entry):
            printed.set_aside(entry)
        else:
            table.setdefault("crew", []).append(entry)
    return table


def read(given: str, weapons: Sequence[str] = ()) -> dict[str, Any]:
    """Someone's keys. The post may be GUNNER or MARINE, or be left out."""
    words, table = tidy(given), dict[str, Any]()
    if quoted := printed.QUOTED.search(words):
        before, after = words[: quoted.start()], words[quoted.end() :]
        if not re.search(r"\w ?$", before) and not re.match(r" ?\w", after):  # not a nickname
            table["name"], words = quoted[1], f"{before},{after}"
    for piece in printed.pieces_of(re.sub(r"(?i):(?! ?\d)", ",", words)):
        found, rest = FIGURES.read(piece)
        mounts = [at for at, name in enumerate(weapons) if as_key(name) in singulars(as_key(piece))]
        if len(mounts) == 1:
            found = [("mount", str(mounts[0]))]
        elif rest and "name" not in table and not re.search(r"\d$", rest):
            table["name"], found = piece, [pair for pair in found if pair[0] == "post"]
        elif rest:
            ignore(f'"{rest}", said of one of the crew, does not bear on combat.')
        for key, value in found:
            _take(table, key, value)
    if table.keys() == {"name"} and not printed.is_from_a_block(given):
        raise unknown("post", words, [*Post.keys(), GUNNER, MARINE])
    if not table.keys() & {*POOLS, "untrained"}:
        table.setdefault("grade", "regular")
    table.pop("untrained", None)
    return table


def skills(given: str) -> dict[str, Any]:
    """The figures that a whole crew has."""
    found, rest = FIGURES.read(" ".join(printed.pieces_of(tidy(given))))
    if rest:
        raise ValueError(f'"{rest}" is no grade or skill. Write it as in "veteran, Gunnery 3"')
    table: dict[str, Any] = {}
    for key, value in found:
        _take(table, key, value)
    table.pop("untrained", None)
    return table


def _take(table: dict[str, Any], key: str, value: str) -> None:
    if key == "mount":
        if table.get("post") == GUNNER:
            del table["post"]
        note(table, "post", f"mount_{int(value)}")
    elif key == "post":
        if not (post_called(value) == GUNNER and table.get("post", "").startswith("mount")):
            note(table, key, post_called(value))
    elif key == "grade":
        note(table, key, grade_called(value))
    elif key == "talents":
        table.setdefault(key, []).append(_which(TALENTS, value))
    elif key == "untrained":
        table |= {key: True} | ({value: 0} if value in POOLS else {})
    elif key:
        note(table, key, int(value))
