"""Weapons as the rules print them: `Fixed Forward autocannon (4 Hull, Short-Medium, Crit 4)`."""

from __future__ import annotations

import re
from difflib import get_close_matches
from typing import Any

from starfray.drifters.notation import printed
from starfray.drifters.notation.printed import IS, POWER, Grammar, N, note, tidy
from starfray.drifters.vocabulary import Arc, Band, Model, Ordnance, Tag, WeaponType
from starfray.errors import unknown
from starfray.files.notation import as_key, find_name
from starfray.files.notes import assume, ignore

USUAL_CRIT = 4
GUNS_FOR_LINKED = (1, 2, 3, 5)  # the fewest that give each rating
MULTIPLES = {"twin": 2, "dual": 2, "double": 2, "triple": 3, "quad": 4}
BAND = r"engaged|short|medium|extra[ -]?long|long|extreme"
BAND_ALIASES = {"extralong": Band.EXTRA_LONG}
ARCS = {
    Arc.FIXED_FORWARD: r"fixed(?:[ -](?:forward|fore|front))?|(?:forward|fore) fixed",
    Arc.BROADSIDE: r"(?:broadsides? )?port ?(?:/|and|&|or) ?starboard(?: broadsides?)?",
    Arc.BROADSIDE_PORT: r"broadside port|port(?: broadside)?",
    Arc.BROADSIDE_STARBOARD: r"broadside starboard|starboard(?: broadside)?",
    Arc.DORSAL: r"dorsal(?: turrets?)?|turret dorsal",
    Arc.VENTRAL: r"ventral(?: turrets?)?|turret ventral",
    Arc.FORWARD: r"(?:forward|fore|front)(?: turrets?)?",
    Arc.AFT: r"(?:fixed )?(?:aft|rear)(?: turrets?)?",
    Arc.TURRET: r"turret(?:s|ed)?|all|360",
}
ARC = "|".join([ARCS[Arc.AFT], *ARCS.values(), "broadsides?"])
ARC_IN_NAME = re.compile(rf"(?i)^({ARC})(?:[ -](?:mounted|(?-i:arc)))? (?=\S)| ({ARC})$")
TYPES = {
    WeaponType.ORDNANCE: r"ordnance|missiles?|torpedo(?:es)?|rockets?|explosive|mines?|bombs?",
    WeaponType.ENERGY: r"energy|lasers?|plasma|particle|beams?|lances?|gravitic|ion|emp|tractor",
    WeaponType.KINETIC: r"kinetic|ballistic|projectile|\w*guns?|(?:auto)?cannons?|driver|flak",
}
TYPE = "kinetic|ballistic|projectile|energy|laser|plasma|particle|gravitic|ordnance|explosive"
TAG_ALIASES = {"guided": Tag.LOCK_ON, "autofire": Tag.AUTO_FIRE, "lockon": Tag.LOCK_ON}
TAG_ALIASES |= {"armour_bypass": Tag.ARMOR_BYPASS, "antifighter": Tag.ANTI_FIGHTER}
TAG = "|".join(key.replace("_", "[ _-]") for key in (*Tag.keys(), *TAG_ALIASES))
# The tags that have a rating, and the one that is taken where it is left out.
RATED = {
    "pierce": (r"pierce|piercing", None),
    "blast": (r"blast", None),
    "salvo": (r"salvo", None),
    "ammo": (r"limited[ -]ammo|ammunition|ammo", None),
    "slow_firing": (r"slow[ _-]?firing", 1),
    "point_defense": (r"point[ _-]defen[sc]e|pd", 1),
    "linked": (r"linked", 1),
}
DAMAGE = rf"(?:(?:damage|dmg){IS})?"
HARM = {
    "hull": rf"{DAMAGE}{N} hull(?: damage| dmg)?|hull(?: damage| dmg)?{IS}{N}",
    "system": rf"{DAMAGE}{N} sys(?:tems?)?(?: damage| dmg)?|sys(?:tems?)?(?: damage| dmg)?{IS}{N}",
    "damage": rf"(?:damage|dmg){IS}(\d{{1,6}}|-+|none)|(no|\d{{1,6}}) (?:damage|dmg)",
}
STRONG = HARM | {
    "crit": rf"crit(?:ical)?(?: rating)?{IS}(\d{{1,6}}|-+|none|n/a)|(no) crit",
    "heat": rf"heat{IS}{N}|{N} heat",
    "power": POWER,
    **{key: rf"(?:{words}){IS}{N}" for key, (words, _) in RATED.items()},
}
HAS_DAMAGE = re.compile(rf"(?i)(?<!\w)(?:{'|'.join(HARM.values())})(?!\w| points)")
HAS_FIGURE = re.compile(rf"(?i)(?<!\w)(?:{'|'.join(STRONG.values())})(?!\w)")
FIGURES = Grammar(
    STRONG
    | {
        "guns": rf"x ?{N}|{N} (?:guns|weapons|x)|(?:battery of|battery|guns|count|qty){IS}{N}",
        "shots": rf"{N} (?:shots|rounds)",
        "interceptable": rf"interceptable(?:{IS}(torpedo|missile|rocket))?",
        "unrated": f"({'|'.join(words for words, _ in RATED.values())})",
        "tag": rf"((?:{TAG})(?: \d{{1,6}}(?! ?(?:heat|hull|sys|power)))?)",
        "range": rf"(?:range{IS})?((?:{BAND})(?: ?(?:-|to|/) ?(?:{BAND}))?)(?: range)?",
        "arc": rf"(?:(?:fir(?:e|ing) )?arc{IS}|mount{IS})?({ARC})(?: arc| mount(?:ed)?)?",
        "type": rf"(?:(?:damage )?type{IS})?({TYPE}|missile|torpedo|rocket)(?: weapon)?",
        "model": rf"model{IS}({'|'.join(model.text for model in Model)})",
        "": rf"(?:tags?|qualities|special|traits?|type){IS}|-+|none",
    }
)
NESTED = re.compile(r"(\([^()]*)\(([^()]*)\)")
CARRIES = re.compile(r'^[^"]* (?:carries|mounts|fires its|is armed with) ')
HEAD_ENDS = re.compile(r"[(\[:,;]| - ")
UNLISTED = {"min_range": Band.ENGAGED, "interceptable": None, "salvo": 1} | dict.fromkeys(
    ("pierce", "blast", "point_defense", "slow_firing", "ammo"), 0
)


def model_in(name: str) -> Model | None:
    """The model whose words end a name, such as `heavy railgun battery`."""
    words = re.sub(r"(?i) batter(?:y|ies)$", "", name).split()
    found = (find_name(Model, " ".join(words[first:])) for first in range(len(words)))
    return next((model for model in found if model is not None), None)


def names_a_model(words: str) -> bool:
    name = printed.counted(_head_and_rest(tidy(words))[0])[1]
    return model_in(ARC_IN_NAME.sub("", name)) not in (None, Model.GUN)


def is_a_weapon(words: str) -> bool:
    """Whether a line that is not among the weapons has a weapon's damage and range."""
    return bool(HAS_DAMAGE.search(words) and re.search(rf"(?i)\b({BAND})\b", words))


def could_be_one(words: str) -> bool:
    return HAS_FIGURE.search(words) is not None or names_a_model(words)


def is_only_figures(words: str) -> bool:
    """Whether it goes on about a weapon, and does not name another."""
    head, rest = _head_and_rest(tidy(words))
    if head and rest.startswith("(") and is_a_weapon(rest):
        return False  # its name is made of tags, as a Point Defense Laser's is
    return not (FIGURES.read(head)[1] and FIGURES.read(tidy(words).partition(",")[0])[1])


def entries(words: str) -> list[str]:
    """The weapons in a list, in which commas part their figures too."""
    items, weapons = printed.items_of(re.sub(r"(?i)\) (?:and|plus) ", "), ", words)), list[str]()
    for place, item in enumerate(items):
        if weapons and not _begins_a_weapon(weapons[-1], item, items[place + 1 :]):
            weapons[-1] += f", {item}"
        else:
            weapons.append(item)
    return [printed.like(words, weapon) for weapon in weapons if not printed.is_nothing(weapon)]


def _begins_a_weapon(before: str, item: str, after: list[str]) -> bool:
    if is_only_figures(item):
        return is_a_weapon(item) and is_a_weapon(before)
    if before.endswith(")") or not HAS_DAMAGE.search(before) or names_a_model(item):
        return True
    for later in after:
        if not is_only_figures(later):
            break
        item += f", {later}"
    return HAS_DAMAGE.search(item) is not None


def _head_and_rest(words: str) -> tuple[str, str]:
    masked = printed.QUOTED.sub(lambda name: "_" * len(name[0]), words)
    ends = [found.start() for mark in (HEAD_ENDS, HAS_FIGURE) if (found := mark.search(masked))]
    cut = min(ends, default=len(words))
    return words[:cut].strip(), words[cut:]


def read(given: str) -> dict[str, Any]:
    """A weapon's keys. With its own damage and range it takes no tags from a model."""
    head, rest = _head_and_rest(tidy(given))
    table = _head(head)
    name = table.get("name") or table.get("model", Model.GUN).text
    stated = figures(rest, name)
    if table.get("arc") in (Arc.DORSAL, Arc.VENTRAL) and stated.get("arc") == Arc.TURRET:
        del stated["arc"]
    elif "arc" in table and "arc" in stated:
        table = _head(head, with_arc=False)
    table |= stated
    model = printed.shipped("weapons.toml").get(table.get("model", Model.GUN).key, {})
    if "max_range" in table and table.keys() & HARM.keys():
        table = UNLISTED | {"tags": []} | table
        _assume_the_rest(table, model, name)
    elif model:
        table["tags"] = [*map(Tag.named, model.get("tags", [])), *table.get("tags", [])]
    elif rest or "name" not in table or printed.is_from_a_block(given):
        missing = "range" if table.keys() & HARM.keys() else "damage"
        raise ValueError(f'It gives no {missing}. Write it as in "laser (4 Hull, Medium, Crit 4)"')
    else:
        raise unknown("model", name, Model.keys()[1:])
    _count_guns(table, head, name)
    return _settled(table, name)


def _head(head: str, with_arc: bool = True) -> dict[str, Any]:
    """The count, the arc and the name, as in `two dorsal pulse lasers`."""
    table: dict[str, Any] = {}
    guns, head = printed.counted(CARRIES.sub("", head))
    quoted = printed.QUOTED.search(head)
    words = printed.QUOTED.sub("_", head)
    if with_arc and (found := ARC_IN_NAME.search(words)):
        table["arc"] = arc(found[1] or found[2])
        more, words = printed.counted(words[: found.start()] + words[found.end() :])
        guns = guns if more is None else more
    if guns is not None:
        table["guns"] = guns
    if quoted:
        return table | {"name": quoted[1]}
    if (model := model_in(words)) is not None:
        table["model"] = model
    if words and find_name(Model, re.sub(r"(?i) batter(?:y|ies)$", "", words)) is None:
        table["name"] = words
    return table


def figures(words: str, name: str) -> dict[str, Any]:
    """The keys that a list of figures and tags gives."""
    words = re.sub(
        r"(?i)(?<=[a-z]) ?\((\d+|torpedo|missile|rocket|port|starboard)\)", r" \1", words
    )
    while nested := NESTED.search(words):
        ignore(f'The remark "{nested[2]}" on the {name} changes no figure.')
        words = words[: nested.end(1)] + words[nested.end() :]
    table: dict[str, Any] = {}
    for piece in printed.pieces_of(re.sub(rf"(?i)({BAND}) - (?=(?:{BAND}))", r"\1-", words)):
        found, rest = FIGURES.read(piece)
        for key, value in found:
            _take(table, key, value, name)
        if rest:
            _pass_over(rest, name)
    return table


def _take(table: dict[str, Any], key: str, value: str, name: str) -> None:
    if key == "tag":
        words = value.rstrip("0123456789 ")
        table.setdefault("tags", []).append(find_name(Tag, words, TAG_ALIASES))
        if words != value:
            ignore(f'The figure in "{value}" of the {name}: the tag has one strength.')
    elif key == "range":
        bands = [find_name(Band, band, BAND_ALIASES) for band in re.findall(BAND, value)]
        note(table, "max_range", bands[-1])
        note(table, "min_range", bands[0] if len(bands) > 1 else Band.ENGAGED)
    elif key == "unrated":
        key = next(key for key, (words, _) in RATED.items() if re.fullmatch(words, value))
        if (usual := RATED[key][1]) is None:
            raise ValueError(f"{value.title()} needs its figure")
        assume(f"The {name} has {value.title()} {usual}, as it gives no figure.")
        note(table, key, usual)
    elif key == "interceptable":
        note(table, key, value or _ordnance(name))
    elif key in ("arc", "type", "model"):
        note(table, key, {"arc": arc, "type": type_in, "model": model_in}[key](value))
    elif key:
        note(table, "ammo" if key == "shots" else key, printed.figure(value))


def _pass_over(words: str, name: str) -> None:
    """What might be a figure or a misspelt tag would change the weapon, so it is refused."""
    known = [*Tag.keys(), *RATED, *Band.keys(), "interceptable"]
    bare = as_key(words.rstrip("0123456789 "))
    if not bare or HAS_FIGURE.search(words) or re.match(r"(?i)(range|arc|damage|crit)\b", words):
        raise ValueError(f'"{words}" cannot be read. Write it as in "4 Hull, Medium, Crit 4"')
    if get_close_matches(bare, known, cutoff=0.8):
        raise unknown("tag", words, known)
    ignore(f'"{words}", said of the {name}, is no figure or tag that the rules have.')


def arc(given: object) -> object:
    words = tidy(given).replace("_", " ")
    fits = (arc for arc, pattern in ARCS.items() if re.fullmatch(pattern, words, re.I))
    return given if isinstance(given, Arc) else next(fits, find_name(Arc, words) or given)


def type_in(words: str) -> WeaponType | None:
    fits = (kind for kind, pattern in TYPES.items() if re.search(rf"(?i)\b({pattern})\b", words))
    return next(fits, None)


def _ordnance(name: str) -> str:
    kind = next((kind for kind in Ordnance.keys() if kind in name.lower()), "missile")  # noqa: SIM118
    assume(f"The {name} is intercepted as a {kind}.")
    return kind


def _assume_the_rest(table: dict[str, Any], model: dict[str, Any], name: str) -> None:
    for key, usual in (("crit", USUAL_CRIT), ("heat", 1), ("power", 1)):
        if key not in table:
            table[key] = model.get(key, usual)
            assume(f"The {name} gives no {key.title()}, so it has {table[key]}.")
    if re.search(r"(?i)missile|torpedo", name) and Tag.LOCK_ON not in table["tags"]:
        assume(f"The {name} does not list Lock-On, so it is unguided.")


def _count_guns(table: dict[str, Any], head: str, name: str) -> None:
    multiple = MULTIPLES.get(re.split(r"[ -]", name.lower())[0])
    if "guns" not in table and (multiple or re.search(r"(?i)\bbattery\b", head)):
        linked = min(table.get("linked", 1), len(GUNS_FOR_LINKED) - 1)
        table["guns"] = multiple or GUNS_FOR_LINKED[linked]
        assume(f"The {name} is a battery of {table['guns']}.")


def unpacked(table: dict[str, Any], name: str) -> dict[str, Any]:
    """A table whose `range`, `damage` or `tags` are as printed, with our keys in their place."""
    tags, pieces = table.get("tags"), []
    if isinstance(tags, str):
        tags = table["tags"] = printed.items_of(tags)
    if isinstance(tags, list | tuple):
        known = [tag if isinstance(tag, Tag) else find_name(Tag, tag, TAG_ALIASES) for tag in tags]
        table["tags"] = [*dict.fromkeys(tag for tag in known if tag is not None)]
        pieces = [tidy(tag) for tag, found in zip(tags, known, strict=True) if found is None]
        if stray := next((tag for tag in pieces if FIGURES.read(tag)[1]), None):
            raise unknown("tag", stray, [*Tag.keys(), *RATED])
    if "range" in table:
        pieces.append(f"range {table.pop('range')}".replace("_", " "))
    if isinstance(table.get("damage"), str) and HAS_DAMAGE.search(table["damage"]):
        pieces.append(table.pop("damage"))
    for key, value in figures(tidy(", ".join(pieces)), name).items() if pieces else ():
        if key == "tags":
            table[key] = [*dict.fromkeys([*table.get(key, ()), *value])]
        else:
            note(table, key, value)
    return _settled(table, name)


def _settled(table: dict[str, Any], name: str) -> dict[str, Any]:
    """With what was printed as Hull and System under the keys of a ship file."""
    hull, system = table.pop("hull", None), table.pop("system", None)
    if system is not None:
        note(table, "system_damage", system)
    if hull is not None:
        note(table, "damage", hull)
        if Tag.ION in table.get("tags", ()) and hull and not table.get("system_damage"):
            ignore(f"The Ion tag of the {name}, which deals no System Damage.")
            table["tags"] = [tag for tag in table["tags"] if tag != Tag.ION]
    elif system is not None:
        table.setdefault("damage", 0)
    return table
