"""The lists of a ship's design specs: its engines, defense systems, sensors and grapplers."""

from __future__ import annotations

import re
from difflib import get_close_matches
from typing import Any

from starfray.d20.notation import printed
from starfray.d20.notation.printed import (
    DICE,
    FIGURE,
    fault,
    is_nothing,
    number,
    part_of,
    pass_over,
    split_remark,
)
from starfray.d20.vocabulary.equipment import Engine, System, Type
from starfray.files.blocks import Phrase
from starfray.files.notation import as_key, plain
from starfray.files.notes import assume

Table = dict[str, Any]

ENGINES = {engine.key.removesuffix("_engine").removesuffix("s"): engine for engine in Engine}
FORTIFICATION = {"none": 0, "light": 25, "medium": 75, "heavy": 100}
EXTRA_REPAIR_DICE = {"standard": 0, "improved": 1, "advanced": 2}
SYSTEMS = {system.key: system for system in System if system < System.COMMS} | {
    "auto_pilot": System.AUTOPILOT,
    "chaff": System.CHAFF_LAUNCHER,
    "decoy": System.DECOY_LAUNCHER,
    "jammer": System.SENSOR_JAMMER,
    "point_defence": System.POINT_DEFENSE,
    "radiation_shield": System.RADIATION_SHIELDING,
    "repair_drone": System.REPAIR_DRONES,
    "cloak": System.CLOAKING_SCREEN,
    "nanite_repair": System.NANITE_REPAIR_ARRAY,
}


def _percent(words: str) -> int | None:
    found = re.search(rf"({FIGURE})\s?%", plain(words))
    return number(found[1]) if found else None


def read_damage_control(table: Table, given: str) -> None:
    """A grade, its dice, or both."""
    grade = re.search("(?i)standard|improved|advanced", given)
    if not (dice := DICE.search(plain(given))):
        table["damage_control"] = grade[0].lower() if grade else given.strip().lower()
        return
    table["repair_dice"] = part_of(given, dice[0])
    usual = table["type"] + 1 if isinstance(table.get("type"), Type) else 0
    by_dice = {usual + extra: name for name, extra in EXTRA_REPAIR_DICE.items() if usual}
    inferred = by_dice.get(number(dice[1]), "standard")
    table["damage_control"] = grade[0].lower() if grade else inferred


def read_engines(table: Table, items: list[object]) -> None:
    engines = []
    for item in items:
        found = [e for key, e in ENGINES.items() if f"_{key}" in f"_{as_key(item)}"]
        if isinstance(item, Phrase) and not found:
            item.ignore("is no engine that the rules have, and adds nothing to speed")
        else:
            engines.append(found[0] if found and isinstance(item, str) else item)
    if engines:
        table["engines"] = list(dict.fromkeys(engines)) if len(engines) > 3 else engines


def _system_in(item: str) -> System | None:
    key = as_key(split_remark(item)[0])
    for name, system in SYSTEMS.items():
        if f"_{name}" in f"_{key}":
            return system
    close = get_close_matches(key.removesuffix("_system"), SYSTEMS, 1, cutoff=0.85)
    if close and isinstance(item, Phrase):
        assume(f'"{item}" is the {SYSTEMS[close[0]].text}.')
        return SYSTEMS[close[0]]
    return None


def read_defenses(table: Table, items: list[object]) -> None:
    table["defenses"] = []
    for item in items:
        if not isinstance(item, str):
            table["defenses"].append(item)
        elif (system := _system_in(item)) is None:
            _read_own_system(table, item)
        else:
            _read_system(table, system, item)
    if all(isinstance(item, Phrase) for item in items) and items:
        table.setdefault("damage_control", "none")  # a block's list is the whole of them


def _read_system(table: Table, system: System, item: str) -> None:
    words, percent = item.lower(), _percent(item)
    grade = next((grade for grade in FORTIFICATION if grade in words), None)
    if system == System.AUTOPILOT:
        if "improved" in words:
            table["autopilot"] = "improved"
    elif system == System.DAMAGE_CONTROL:
        read_damage_control(table, part_of(item, f"{item}, standard"))
    elif system in (System.CHAFF_LAUNCHER, System.DECOY_LAUNCHER):
        _read_stores(table, "chaff" if system == System.CHAFF_LAUNCHER else "decoys", item)
    elif system == System.FORTIFICATION and (grade or percent):
        _fortify(table, grade, percent)
    elif system not in table["defenses"]:
        table["defenses"].append(system)


def _fortify(table: Table, grade: str | None, percent: int | None) -> None:
    nearest = min(list(FORTIFICATION)[1:], key=lambda g: abs(FORTIFICATION[g] - (percent or 0)))
    table["fortification"] = grade or nearest
    if percent is not None:
        table["fortification_chance"] = percent


def _read_stores(table: Table, key: str, item: str) -> None:
    """`2 chaff launchers (8 chaff bundles each)` are one launcher with the stores of both."""
    name, remark = split_remark(item)
    before, inside = re.match(FIGURE, name), re.search(FIGURE, remark)
    launchers = number(before[0]) if before else 1
    if inside:
        table[key] = number(inside[0]) * (launchers if "each" in remark.lower() else 1)
    elif key not in table:
        table[key] = launchers
        if "launcher" in name.lower() or not before:
            assume(f'"{item}" has the one charge that a launcher comes with: `{key}` sets more.')


def _read_own_system(table: Table, item: str) -> None:
    """A system that the rules lack counts by its figures."""
    percent, remark = _percent(item), split_remark(item)[1]
    if percent is not None and re.search("(?i)miss|conceal", remark):
        table["miss_chance"] = percent
    elif percent is not None and re.search("(?i)critical", remark):
        _fortify(table, None, percent)
    elif DICE.search(plain(remark)) and re.search("(?i)repair|regenerat|restor", item):
        read_damage_control(table, item)
        assume(f'"{item}" is its damage control system.')
    elif re.search(r"(?i)\+\s?\d+ (?:to )?(?:defense|hardness|initiative)|hardness \+", remark):
        pass_over(item, "is taken to be counted in the ship's stated figures")
    elif re.search(r"\d", re.sub(r"(?i)PL ?\d", "", remark)):
        raise fault(item, "the rules have nothing that these figures could mean. Take it out.")
    elif isinstance(item, Phrase):
        item.ignore("is no system that the rules have, and gives no figures")
    else:
        table["defenses"].append(item)


def read_sensors(table: Table, items: list[object]) -> None:
    targeting = None
    for item in (item if isinstance(item, str) else str(item) for item in items):
        if "achilles" in item.lower():
            table["achilles"] = True
        elif "targeting" in item.lower():
            targeting = "improved" if "improved" in item.lower() else "standard"
        elif found := re.search(r"(?i)(?:class[\s-]*|^)([ivx]+|\d+)\b", item):
            table["sensor_class"] = part_of(item, found[1])
        else:
            pass_over(item, "is no sensor that the rules have")
    aims = table.get("achilles") or printed.figure(table.get("targeting_bonus", 0))
    if targeting or not aims:
        table["targeting"] = targeting or table.get("targeting", "none")


def read_grappling(table: Table, items: list[object]) -> None:
    for key in ("grapplers", "tractor_beam"):
        table.setdefault(key, False)
    for item in items:
        if re.search("(?i)tractor", str(item)):
            table["tractor_beam"] = True
        elif re.search("(?i)grappl", str(item)):
            table["grapplers"] = True
        else:
            pass_over(item, "is no grappling system that the rules have")


def read_opportunity(table: Table, given: str) -> None:
    """`Point-defense system +3 ranged (2d12x10)`."""
    defenses = table.setdefault("defenses", [])
    fitted = isinstance(defenses, list) and System.POINT_DEFENSE in defenses
    if is_nothing(given):
        if fitted:
            pass_over(given, "gives way to the point-defense system in its list")
        return
    if not fitted and isinstance(defenses, list):
        assume("It has a point-defense system, since it makes attacks of opportunity.")
        later = [system for system in defenses if getattr(system, "key", "") > "point_defense"]
        defenses.insert(len(defenses) - len(later), System.POINT_DEFENSE)
    name, remark = split_remark(given)
    if bonus := re.search(rf"[+-]\s?{FIGURE}", name):
        table["point_defense_attack"] = number(bonus[0])
    if DICE.search(remark):
        table["point_defense_damage"] = part_of(given, remark)
