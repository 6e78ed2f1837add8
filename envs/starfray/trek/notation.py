"""Trek's figures as the rules print them. Stat blocks and ship files both use these readers."""

from __future__ import annotations

import re
from bisect import bisect_right

from starfray.files.notation import NUMBER, as_key, find_name, plain, whole
from starfray.files.notes import assume, ignore
from starfray.trek.vocabulary import Feature

NOTHING = ("none", "n/a", "-")
MOST_LISTED = 40
OTHER_SPELLINGS = {
    "data_banks": ("databanks", "data_bank"),
    "defenses": ("defense", "defence", "defences"),
    "firepower": ("fire_power",),
    "maneuver_drive": ("maneuver", "manoeuvre", "manoeuvre_drive"),
    "sensors": ("sensor",),
    "warp_drive": ("warp",),
}
ABILITY_ALIASES = {other: key for key, others in OTHER_SPELLINGS.items() for other in others}
FEATURE_ALIASES = {
    **dict.fromkeys(("cloak", "cloaking"), Feature.CLOAKING_DEVICE),
    **dict.fromkeys(("tractor", "tractor_beam"), Feature.TRACTOR_BEAMS),
    **dict.fromkeys(
        ("shuttle", "shuttle_craft", "shuttle_bay", "shuttlebay"), Feature.SHUTTLECRAFT
    ),
    "transporter": Feature.TRANSPORTERS,
}
OFFICER_ALIASES = {"hp": "hit_points", "armour": "armor", "ability": "rating", "skill": "rating"}
GRADES = {"novice": 2, "skilled": 3, "expert": 4}

# The kinds of ship in each size class. The first is the one that a block is printed with.
KINDS = (
    ("subcraft", "shuttle", "shuttlecraft", "shuttlepod", "runabout", "fighter"),
    ("frigate", "corvette"),
    ("cruiser", "battlecruiser"),
    ("battleship", "dreadnought", "dreadnaught"),
    ("starbase", "station"),
    ("megastructure",),
)
SIZE_OF_KIND = {kind: size for size, kinds in enumerate(KINDS) for kind in kinds}
# Where size classes 1 and up begin, for a ship of no known kind.
LEAST_TONS = (1e3, 1e6, 2e7, 1e9, 1e12)
LEAST_HULL = (2, 7, 15, 30, 60)
MULTIPLES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
TONNAGE = re.compile(
    rf"(?<![\d,.])({NUMBER}(?:\.\d+)?)[ -]?({'|'.join(MULTIPLES)})?[ -]?(?:metric )?ton(?:ne)?s?\b",
    re.IGNORECASE,
)
DENIAL = re.compile(
    r"(?i)\b(0|x0|no|not|non|none|anti|without|lacks|removed|lost|broken|damaged|destroyed|disabled"
    r"|offline|inoperable|inoperative|optional)\b"
)
BRACKETED = re.compile(r"(.*?) ?\(([^()]*)\)")
OFFICER_FIGURE = re.compile(r"([a-z][a-z_ ]*?) ?[:=]? ?([-+]?\d+)|(\d+) ?([a-z][a-z_ ]*)", re.I)


def tidy(typed: object) -> str:
    return " ".join(plain(str(typed)).split())


def dice(given: object) -> object:
    """A rating, which is so many dice: `6`, `6d6`, `6D`, `none`, or `6 (a remark)`."""
    if not isinstance(given, str):
        return whole(given)
    words = tidy(given)
    if remarked := BRACKETED.fullmatch(words):
        ignore(f'The remark in "{words}" changes no figure.')
        words = remarked[1]
    return 0 if words.lower() in NOTHING else whole(re.sub(r"(?i)(?<=\d) ?d6?$", "", words))


def skill(given: object) -> object:
    """An officer's dice, which may be given by their grade, such as `expert`."""
    return GRADES.get(as_key(given)) or dice(given)


def items_of(words: str) -> list[str]:
    """The items of a list in prose. A comma in brackets parts nothing."""
    parts = re.split(r"(?i)(?:[,;&]|\band\b)(?![^()]{0,200}\))", tidy(words))
    return [item for part in parts if (item := part.strip(" ."))]


def size_in(words: str) -> int | None:
    """The size class in `190,000-ton Heavy Frigate`: by its kind, or else by its tonnage."""
    kinds = [word for word in re.findall(r"[a-z]+", words.lower()) if word in SIZE_OF_KIND]
    if kinds:
        return SIZE_OF_KIND[kinds[-1]]
    if not (found := TONNAGE.search(words)):
        return None
    tons = float(found[1].replace(",", "")) * MULTIPLES.get((found[2] or "").lower(), 1)
    return bisect_right(LEAST_TONS, tons)


def size_class(given: object) -> object:
    """A number, or the ship's kind or tonnage."""
    if not isinstance(given := whole(given), str):
        return given
    if (size := size_in(words := tidy(given))) is None:
        raise ValueError("A size class is a number, a kind such as frigate, or a tonnage")
    assume(f'Its size class is {size}, going by "{words}".')
    return size


def size_by_hull(hull: int) -> int:
    return bisect_right(LEAST_HULL, hull)


def as_tonnage(given: object) -> str:
    """A tonnage that was given under its own label, and so may lack the unit."""
    words = tidy(f"{given:f}" if isinstance(given, float) else given)
    return words if TONNAGE.search(words) else f"{words} tons"


def feature_in(item: str) -> Feature | None:
    """The feature that an item names, perhaps with a count, one word before it or a remark."""
    if (feature := find_name(Feature, item, FEATURE_ALIASES)) is not None or DENIAL.search(item):
        return feature
    words = re.sub(r"(?i) ?\([^()]*\)$| x ?\d+$", "", item)
    for name in (words, words.partition(" ")[2]):
        if (feature := find_name(Feature, name, FEATURE_ALIASES)) is not None:
            assume(f'"{item}" counts as the feature {feature.text.title()}.')
            break
    return feature


def features(given: object) -> object:
    """A list, or the line that a block prints. A feature that is named twice counts once."""
    listed = items_of(given) if isinstance(given, str) else given
    if not isinstance(listed, list | tuple):
        return given
    if len(listed) > MOST_LISTED:
        raise ValueError(f"A list of features has at most {MOST_LISTED} items")
    fitted: list[object] = []
    for item in listed:
        feature = feature_in(tidy(item)) if isinstance(item, str) else None
        if feature is not None:
            item = feature
        if item not in fitted and tidy(item).lower() not in NOTHING:
            fitted.append(item)
    return fitted


def officer(given: object) -> object:
    """`Ilsa Varn (expert, Combat 5, 10 Hit Points)`, or either half of it, as a table."""
    if not isinstance(given, str):
        return given
    found = BRACKETED.fullmatch(words := tidy(given))
    name, figures = (found[1], found[2]) if found else (words, "")
    if re.search(r"(?i)[()]|\b(rating|combat|armor|hit points|hp):? \d", name) and not found:
        raise ValueError("An officer's figures go in brackets, as in: Varn (rating 4, Combat 5)")
    table: dict[str, str] = {"name": name} if name else {}
    for item in items_of(figures):
        if item.isdecimal() or as_key(item) in GRADES:
            key, value = "rating", item
        elif figure := OFFICER_FIGURE.fullmatch(item):
            key, value = as_key(figure[1] or figure[4]), figure[2] or figure[3]
        else:
            ignore(f'"{item}", said of an officer, does not bear on combat.')
            continue
        if table.setdefault(key, value) != value:
            raise ValueError(f"An officer's {key} is given twice")
    return table
