"""Defenses, fittings and bays as the rules name them, and the keys that each stands for."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from starfray.drifters.designs import MAX_BAYS
from starfray.drifters.notation import printed, weapon_lines
from starfray.drifters.notation.printed import IS, POWER, Grammar, N, like, refusal, tidy
from starfray.drifters.vocabulary import Berth, Ecm, Fitting, Grade, Package, WeaponType
from starfray.files.notation import as_key, find_name, singulars
from starfray.files.notes import assume

MAX_CRAFT = 12  # in one bay
BANES = rf"{N} banes?(?: dic?e)?|banes?(?: dic?e)?{IS}{N}"
GRADE = r"\b(light|heavy)"
ALONE = rf"(?<![\w+-])(?<!mk )(?<!mark )[+]?{N}"  # a figure with no word of its own
SCREEN = Grammar(
    {
        "reduction": rf"\b(?:damage reduction|reduction|dr){IS}{N}|{N} (?:damage reduction|dr)",
        "banes": BANES,
        "power": POWER,
        "heat": rf"{N} heat|heat{IS}{N}",
        "grade": GRADE,
        "alone": ALONE,
    }
)
ECM = Grammar({k: SCREEN.patterns[k].pattern for k in ("banes", "power", "heat", "alone")})
SUITE = Grammar(
    {
        "rating": rf"\b(?:interception rating|interception|rating|ir){IS}{N}",
        "mastery": rf"{N} ?(?:mastery|m(?: ?(?=\d)|\b))|mastery{IS}{N}",
        "ability": rf"{N} ?(?:ability|a)|ability{IS}{N}",
        **{key: SCREEN.patterns[key].pattern for key in ("power", "heat", "grade", "alone")},
    }
)
FITTINGS = {
    Fitting.RESTRICTED_ENGINE: r"restricted.*\b(engine|drive)|(engine|drive).*restricted",
    Fitting.MILITARY_ENGINE: r"military.*\b(engine|drive)|(engine|drive).*military",
    Fitting.COMBAT_THRUSTERS: r"combat thruster",
    Fitting.FIRE_CONTROL: r"fire control",
    Fitting.AUTOMATIC_REPAIR: r"repair drone|damage control (grid|\D*[2-9])"
    r"|automat(ic|ed) (repair|damage control)",
    Fitting.CROWN_MERIDIAN_HULL: r"crown meridian",
    Fitting.GRAVITIC_FIELD: r"gravitic (deflection|field)",
    Fitting.REINFORCED_AIRLOCKS: r"reinforced airlock",
    Fitting.BULKHEADS: r"bulkhead",
    Fitting.GRAVITY_CONTROL: r"gravity control",
    Fitting.INTERNAL_SECURITY: r"internal security|security doors",
    Fitting.REMOTE_CONTROL: r"remote control|^drone$",
    Fitting.RAM_PROTECTED: r"ram[ -]protect",
}
PACKAGES = {
    Package.FIRE_CONTROL: "fire[ _]control|gunnery",
    Package.FLIGHT: "flight|pilot|helm",
    Package.MAINTENANCE: "maintenance|engineering|repair|damage control",
    Package.SIGNALS: "signals|sensor|electronic",
}
KINDS = {
    "ai": r"\bai\b|directive|active channel",
    "point_defense_suite": r"\b(point[ -]defen[sc]e|pd)\b|interception",
    "screen": r"\b(screen|shield|deflector)s?\b",
    "ecm": r"\becm\b|scrambler|electronic warfare|\bew suite|jammer|electronic countermeasure",
    "chaff": r"chaff|\bflares?\b",
    "ram": r"\bram(ming)?\b(?![ -]protect)",
    "bay": r"^(?!.*(cargo|med|sick|repair|bomb)).*\b(bay|cradle|hangar)s?\b",
}
DENIAL = re.compile(r"(?i)^(no|not|without|lacks)\b|\b(none|no|false|optional|removed)\)?$")
ABOUT_THE_LAST = re.compile(
    r"(?i)(dr|damage reduction|bane|adds|pool|rating|power|vs|against|\d+\w*)\b"
)
STAND_INS = {"fighter|interceptor|drone|bomber": "sandfly", "shuttle|boarding|pinnace": "limpet"}


def _figures(grammar: Grammar, given: object, alone: str) -> dict[str, Any]:
    words = re.sub(r"(?i)(?<=\d)m(?=\d)", "M ", tidy(given))
    found: dict[str, Any] = dict(grammar.search(words))
    if "alone" in found:
        found.setdefault(alone, found.pop("alone"))
    if found.pop("heat", None):
        printed.set_aside(given, "makes no Heat: a defense draws only Power")
    return found


def screen(given: object) -> object:
    """A grade, a Damage Reduction, or `DR 2, 1 Bane Die, Power 2`."""
    found = _figures(SCREEN, given, "reduction")
    grade = found.pop("grade", None)
    if "reduction" in found:
        return found
    if grade is None and not found and not re.search(KINDS["screen"], str(given).lower()):
        return given
    if grade is None and "banes" in found:
        return {"reduction": 0} | found
    assume(f'"{given}" gives no Damage Reduction, so it is our {grade or "light"} screen.')
    return {"reduction": int(Grade.named(grade or "light")), "banes": int(grade == "heavy")} | found


def ecm(given: object) -> object:
    """A kind, the Bane Dice, or `Signal Scrambler (2 Bane Dice, Power 1)`."""
    words, found = tidy(given).lower(), _figures(ECM, given, "banes")
    if not found and not re.search(rf"{KINDS['ecm']}|military|basic|yes", words):
        return given
    kind = Ecm.SIGNAL_SCRAMBLER if "scrambler" in words else Ecm.BASIC
    return found | {"kind": Ecm.MILITARY_SUITE if "military" in words else kind}


def suite(given: object) -> object:
    """A grade, an Interception Rating, or `2 Mastery and 2 Ability Dice, Interception Rating 3`."""
    found = _figures(SUITE, given, "rating")
    if found.pop("power", None):
        printed.set_aside(given, "draws no Power: a point defense suite never does")
    grade = found.pop("grade", None)
    if found or not (grade or re.search(KINDS["point_defense_suite"], str(given).lower())):
        return found or given
    assume(f'"{given}" gives no figures, so it is our {grade or "light"} suite.')
    return grade or "light"


def fitting_in(words: str) -> Fitting | None:
    fits = (fitting for fitting, pattern in FITTINGS.items() if re.search(pattern, words.lower()))
    named = find_name(Fitting, words)
    return next(fits, None) if named is None else named


def kind_of(words: str) -> str | None:
    """What sort of equipment these words name, going first by what stands before any bracket."""
    head = re.split(r"[(:]", words)[0].strip().lower()
    if re.search(KINDS["ai"], head):
        return "ai"
    if fitting_in(head) is not None:
        return "fitting"
    kind = next((kind for kind, pattern in KINDS.items() if re.search(pattern, head)), None)
    return "fitting" if kind is None and fitting_in(words) is not None else kind


def is_only_figures(words: str) -> bool:
    """Whether it goes on about a defense, and does not name another."""
    is_a_rating = re.match(r"(?i)interception", words)
    return bool(is_a_rating or (ABOUT_THE_LAST.match(words) and kind_of(words) is None))


def entries(words: str) -> list[str]:
    """The things in a list, in which commas part their figures too."""
    things: list[str] = []
    for item in printed.items_of(words):
        if things and is_only_figures(item):
            things[-1] += f", {item}"
        else:
            things.append(item)
    return [like(words, thing) for thing in things]


def screens(words: str) -> list[str]:
    """A list in which `kinetic 2` is a screen."""
    return [thing if kind_of(thing) else like(thing, f"screen {thing}") for thing in entries(words)]


def fit(table: dict[str, Any], things: Iterable[str]) -> None:
    """Add each thing to a ship's keys."""
    for thing in things:
        kind = kind_of(thing)
        if printed.is_nothing(thing) or DENIAL.search(thing):
            continue
        if kind != "ram" and weapon_lines.is_a_weapon(thing):
            table["mounts"] = [*table.get("mounts", ()), thing]
        elif kind == "fitting":
            _add(table, "fittings", fitting_in(thing))
            if fitting_in(thing) == Fitting.RAM_PROTECTED and re.search(r"\d", thing):
                _fit_ram(table, thing)
        elif kind == "screen":
            _fit_screen(table, thing)
        elif kind == "ai":
            _fit_ai(table, thing)
        elif kind == "ram":
            _fit_ram(table, thing)
        elif kind == "chaff":
            _set(table, kind, like(thing, _number_in(thing, "charge of chaff")))
        elif kind == "bay":
            table["bays"] = [*table.get("bays", ()), *bays(thing)]
        elif kind:
            _set(table, kind, thing)
        else:
            printed.set_aside(thing, "names nothing that the combat rules have")


def _set(table: dict[str, Any], key: str, thing: str) -> None:
    if table.setdefault(key, thing) != thing:
        raise refusal(thing, f"It has a {key.replace('_', ' ')} already, and can have only one")


def _add(table: dict[str, Any], key: str, member: object) -> None:
    if member not in table.get(key, ()):
        table[key] = [*table.get(key, ()), member]


def _number_in(thing: str, what: str) -> str:
    if found := re.search(r"\d+", thing):
        return found[0]
    assume(f'"{thing}" gives no figure, so it has 1 {what}.')
    return "1"


def _fit_screen(table: dict[str, Any], thing: str) -> None:
    words = thing.lower()
    every = re.search(r"\b(all|any)\b", words)
    types = weapon_lines.TYPES
    kinds = [kind for kind in WeaponType if every or re.search(rf"\b({types[kind]})\b", words)]
    if not kinds:
        raise refusal(thing, "Say what it stops: kinetic, energy, ordnance or all")
    _set(table, f"{kinds[0].key}_screen", thing)
    for kind in kinds[1:]:
        assume(f'"{thing}" is a screen for each type, of which the first draws the Power.')
        unpowered = re.sub(POWER, "", thing, flags=re.IGNORECASE)
        _set(table, f"{kind.key}_screen", like(thing, f"{unpowered}, Power 0"))


def _fit_ram(table: dict[str, Any], thing: str) -> None:
    if found := re.search(rf"(?i){N} hull", thing) or re.search(N, thing):
        _set(table, "ram", like(thing, found[1]))
    else:
        assume(f'"{thing}" lists no damage, so the ship is Ram-Protected and rams by its Scale.')
        _add(table, "fittings", Fitting.RAM_PROTECTED)


def _fit_ai(table: dict[str, Any], thing: str) -> None:
    words = thing.lower()
    for package in sorted(PACKAGES, key=lambda package: _place_of(PACKAGES[package], words)):
        if re.search(PACKAGES[package], words):
            _add(table, "ai_packages", package)
    if found := re.search(rf"{N} (?:active )?channel|channels?{IS}{N}", words):
        _set(table, "ai_channels", like(thing, found[1] or found[2]))
    elif not table.get("ai_packages"):
        printed.set_aside(thing, "names no package that the combat rules have")


def _place_of(pattern: str, words: str) -> int:
    return found.start() if (found := re.search(pattern, words)) else 0


def bays(given: str) -> list[dict[str, Any]]:
    """`2 internal bays (2 Sandflies each)`. Without "each", the craft are shared out."""
    head, _, held = re.sub(r"(?i):| with | holding ", "(", tidy(given), count=1).partition("(")
    count = int(head) if head.strip().isdecimal() else printed.counted(head.strip())[0]
    if (count := 1 if count is None else count) > MAX_BAYS:
        raise refusal(given, f"A ship has at most {MAX_BAYS} bays and cradles, which is the limit")
    craft = craft_in(like(given, re.sub(r"(?i)\beach\b|[()]", "", held)))
    kind = Berth.CRADLE if re.search(r"(?i)cradle|external", head) else Berth.BAY
    each = re.search(r"(?i)\beach\b", held)
    return [{"kind": kind, "craft": craft if each else craft[at::count]} for at in range(count)]


def craft_in(given: str) -> list[str]:
    """The roster's ids for a list of craft."""
    craft: list[str] = []
    for item in printed.items_of(like(given, re.sub(r"(?i) and ", ", ", given))):
        count, name = printed.counted(item)
        if re.search(r"(?i)^empty|scale|capacity|up to", item) or printed.is_nothing(item):
            printed.set_aside(item, "names no craft")
        else:
            craft += [_craft(like(given, name))] * min(1 if count is None else count, 999)
    if len(craft) > MAX_CRAFT * MAX_BAYS:
        raise refusal(given, f"A bay holds at most {MAX_CRAFT} craft, which is the limit")
    return craft


def _craft(name: str) -> str:
    roster = printed.shipped("ships.toml")
    if key := next((key for key in singulars(as_key(name)) if key in roster), None):
        return key
    for words, key in STAND_INS.items():
        if re.search(words, name.lower()) and "own figures" not in name:
            assume(f'"{name}" has no figures here, so the roster\'s {key.title()} stands in.')
            return key
    raise refusal(name, "Name a craft of the roster, or give its figures in a ship file")
