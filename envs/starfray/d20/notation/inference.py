"""From the book's words to a ship's keys, in a stat block and in a ship file alike."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any

from starfray.d20 import state
from starfray.d20.notation import design_specs, printed, weapon_lines
from starfray.d20.notation.printed import (
    FIGURE,
    fault,
    is_nothing,
    listed,
    number,
    part_of,
    pass_over,
    split_remark,
)
from starfray.d20.vocabulary.equipment import (
    CLASS_BONUS,
    DEXTERITY,
    FIGHTING_SPACE,
    GUNNERY,
    MAX_MOUNTS,
    SKILL,
    Armor,
    Quality,
    Size,
    Type,
)
from starfray.files.blocks import Phrase
from starfray.files.notation import as_key, find_name, plain
from starfray.files.notes import assume

Table = dict[str, Any]

NO_BEARING = ("weight", "cargo_capacity", "restriction", "communications", "progress_level")
LONGEST = {Type.ULTRALIGHT: 250, Type.LIGHT: 500, Type.MEDIUMWEIGHT: 1000, Type.HEAVY: 1500}
SHORTER_THAN = {Size.HUGE: 32, Size.GARGANTUAN: 64}  # both in feet
TYPES = {"ultra_light": Type.ULTRALIGHT, "super_heavy": Type.SUPERHEAVY}
TYPES |= dict.fromkeys(("medium", "medium_weight"), Type.MEDIUMWEIGHT)
ARMORS = {"alloy": Armor.ALLOY_PLATING}
# What is said of a ship that does not give a key.
USUAL = {
    "crew": "It has a crew of one.",
    "crew_quality": "Its crew is trained.",
    "sensor_class": "It has a Class II sensor array.",
    "targeting": "It has a standard targeting system.",
    "damage_control": "It has no damage control system.",
    "weapons": "It has no weapons.",
}


def understand(given: Table) -> Table:
    table = in_our_terms(given)
    length = table.pop("length", None)
    if length is not None and {"type", "size"} <= table.keys() and table["type"] != Type.SUPERHEAVY:
        pass_over(length, "does not bear on combat", "The key `length`")
    _infer_size(table, printed.feet(f"{length} ft"))
    if "crew_quality" not in table:
        _infer_quality(table)
    if "engines" not in table and "speed" not in table:
        assume("It has only thrusters.")
    for key, sentence in USUAL.items():
        if key not in table:
            assume(sentence)
    return table


def in_our_terms(given: Table) -> Table:
    """Each key that the book packs with several figures, or words otherwise, as our keys."""
    table = dict(given)
    for key in NO_BEARING:
        if (value := table.pop(key, None)) is not None:
            pass_over(value, "does not bear on combat", f"The key `{key}`")
    for key, read in READERS.items():
        if isinstance(table.get(key), str):
            read(table, table.pop(key))
    for key, read_list in LIST_READERS.items():
        if (items := listed(table.get(key))) is not None:
            del table[key]
            read_list(table, items)
    if isinstance(table.get("attack_of_opportunity"), str):
        design_specs.read_opportunity(table, table.pop("attack_of_opportunity"))
    _read_weapons(table)
    return table


def _put(table: Table, key: str, value: object, given: str) -> None:
    earlier = table.setdefault(key, value)
    one, other = (as_key(getattr(v, "key", printed.figure(v))) for v in (earlier, value))
    if one != other:
        raise fault(given, f"it disagrees with the ship's {key.replace('_', ' ')}, {one}.")


def _read_type(table: Table, given: str) -> None:
    words = re.sub(r"(?i)\s(?:star)?ship$", "", split_remark(given)[0])
    found = find_name(Type, words, TYPES)
    table["type"] = given if found is None else found


def _read_size(table: Table, given: str) -> None:
    table["size"] = part_of(given, split_remark(given)[0])


def _read_hit_dice(table: Table, given: str) -> None:
    """`40d20 (800 hp)`."""
    found = re.match(rf"(?i)\s*({FIGURE})\s?(?:d20\b|HD\b|(?=\s*\()|\s*$)(.*)", plain(given))
    if not found:
        raise fault(given, "Hit Dice are given as in 40d20 (800 hp).")
    table["hit_dice"] = number(found[1])
    if points := re.search(rf"(?i)({FIGURE})\s*(?:hp|hit points|\))|hp\s*({FIGURE})", found[2]):
        _put(table, "hit_points", number(points[1] or points[2]), given)


def _read_hardness(table: Table, given: str) -> None:
    """`20 (ballistic) or 40 (other damage forms)`, either way round."""
    parts = re.findall(rf"({FIGURE})(\D*)", plain(given))
    slugs = [part for part in parts if re.search(r"(?i)(?<!non-)(?<!non)ballistic", part[1])]
    if len(parts) != 2 or not (slugs or parts[0][1].strip() in ("/", "or")):
        table["hardness"] = 0 if is_nothing(given) else given
        return
    if not slugs:
        assume(f'Of the hardness "{given}", the lower figure is against ballistic damage.')
    ballistic = slugs[0] if slugs else min(parts, key=lambda part: number(part[0]))
    table["hardness"] = number(parts[1 - parts.index(ballistic)][0])
    _put(table, "ballistic_hardness", number(ballistic[0]), given)


def _read_crew(table: Table, given: str) -> None:
    """`16 (trained +4)`."""
    found = re.match(rf"\s*({FIGURE})(.*)", plain(given))
    if not found:
        raise fault(given, "a crew is given as in 16 (trained +4).")
    table["crew"] = number(found[1])
    _read_quality(table, part_of(given, found[2]), lenient=True)


def _read_quality(table: Table, given: str, lenient: bool = False) -> None:
    quality = re.search(rf"(?i)\b(?:{'|'.join(Quality.keys())})\b", given)
    skill = re.search(rf"(?<!\d)[+-]\s?{FIGURE}", plain(given))
    if quality:
        _put(table, "crew_quality", Quality.named(quality[0]), given)
    elif not (skill or lenient):
        table["crew_quality"] = given
    elif not skill and given.strip():
        pass_over(given, "names no quality of crew that the rules have")
    if skill:
        _put(table, "skill", number(skill[0]), given)


def _read_gunnery(table: Table, given: str) -> None:
    """`+8/+3` is a bonus and a second shot."""
    if is_nothing(given):
        return
    first, *later = split_remark(given)[0].split("/")
    table["gunner_attack"] = part_of(given, first)
    if later or isinstance(given, Phrase):
        table.setdefault("second_shot", bool(later))
    if len(later) > 1:
        pass_over(given, "has more than two shots, and a gunner makes only the first two")


def _read_targeting_bonus(table: Table, given: str) -> None:
    if is_nothing(given):
        table.setdefault("targeting", "none")
    else:
        table["targeting_bonus"] = given


def _read_passengers(table: Table, given: str) -> None:
    found = re.match(rf"\s*({FIGURE})", plain(given))
    table["passengers"] = number(found[1]) if found else 0 if is_nothing(given) else given


def _read_price(table: Table, given: str) -> None:
    if isinstance(printed.figure(given), int):
        table["purchase_dc"] = given
    else:
        pass_over(given, "is no purchase DC")


def _read_armor(table: Table, given: str) -> None:
    name, remark = split_remark(given)
    if stated := re.search(rf"(?i)hardness:? ({FIGURE})", remark):
        table.setdefault("hardness", number(stated[1]))
    bare = re.sub(r"(?i)\s(?:armou?r|plating)\b|\.$", "", name)
    if (armor := find_name(Armor, bare, ARMORS)) is not None:
        table["armor"] = armor
    elif is_nothing(name):
        table |= {"armor": None, "hardness": table.get("hardness", 0)}
    elif "hardness" in table:
        table["armor"] = None
        pass_over(given, "is no armor that the rules have, so only its hardness counts")
    else:
        table["armor"] = given


def _read_bay(table: Table, given: str) -> None:
    if bay := weapon_lines.bay_in(given):
        table["bay"] = bay
    elif not is_nothing(given):
        pass_over(given, "names no number of fighters or other craft from the roster")


def _read_space(table: Table, given: str) -> None:
    """`6`, `6 by 6`, `36 squares` or `3,000 ft.` Only a superheavy's is a matter of choice."""
    text, length = plain(given), printed.feet(given)
    side = re.search(rf"(?i)({FIGURE})[\s-]*(?:sq[a-z.]*[\s-]*)?(?:by|x)", text)
    area = re.match(rf"(?i)\s*({FIGURE}) (?:500-foot )?squares", text)
    if table.get("type") in LONGEST and isinstance(given, Phrase):
        given.ignore("follows from its type")
    elif side and number(side[1]) < printed.FEET_A_SQUARE:
        table["space"] = number(side[1])
    elif area:
        table["space"] = math.isqrt(number(area[1]))
    else:
        table["space"] = math.ceil(length / printed.FEET_A_SQUARE) if length else given


def _read_feats(table: Table, items: list[object]) -> None:
    for item in items:
        feats = ("improved_initiative", "starship_gunnery", "starship_operation")
        if feat := next((feat for feat in feats if feat in as_key(item)), None):
            table[feat] = not as_key(item).startswith("no_")
        else:
            pass_over(item, "is no feat that these rules use")


def _read_weapons(table: Table) -> None:
    line, items = table.pop("attack", None), listed(table.get("weapons", []))
    if items is None or not (line or "weapons" in table):
        return
    mounts: list[Any] = []
    for item in items:
        if not isinstance(item, str):
            printed.insist(not line, "With tables of weapons, `attack` goes in each of them")
            mounts.append(item)
        elif weapon_lines.MINES.search(item):
            printed.insist(not table.get("minelayer"), "A ship has one minelayer, the limit")
            table["minelayer"] = weapon_lines.minelayer_in(item)
        elif re.search("(?i)tractor beam|grapplers", item):
            table["tractor_beam" if "tractor" in item.lower() else "grapplers"] = True
        else:
            mounts += weapon_lines.mounts_in(item)
    if line:
        weapon_lines.apply_attacks(mounts, weapon_lines.attacks_in(part_of(line, str(line))))
    if len(mounts) > MAX_MOUNTS:
        most = f"{MAX_MOUNTS} weapons, links and batteries, which is the limit"
        raise fault(table.get("weapons", line), f"a ship has at most {most}.")
    table["weapons"] = mounts


READERS: dict[str, Callable[[Table, str], None]] = {
    "type": _read_type,
    "size": _read_size,
    "space": _read_space,
    "hit_dice": _read_hit_dice,
    "hardness": _read_hardness,
    "armor": _read_armor,
    "crew_quality": _read_quality,
    "crew": _read_crew,
    "gunner_attack": _read_gunnery,
    "targeting_bonus": _read_targeting_bonus,
    "passengers": _read_passengers,
    "purchase_dc": _read_price,
    "damage_control": design_specs.read_damage_control,
    "bay": _read_bay,
}
LIST_READERS: dict[str, Callable[[Table, list[object]], None]] = {
    "engines": design_specs.read_engines,
    "defenses": design_specs.read_defenses,
    "sensors": design_specs.read_sensors,
    "grappling_systems": design_specs.read_grappling,
    "feats": _read_feats,
}


def _infer_size(table: Table, length: float | None) -> None:
    """Type, size and fighting space all go by length, and Hit Dice by hit points."""
    if "type" not in table and length:
        fitting = (kind for kind, longest in LONGEST.items() if length <= longest)
        table["type"] = next(fitting, Type.SUPERHEAVY)
        assume(f"It is {table['type'].text}, going by its length.")
    if "size" not in table and table.get("type") is Type.ULTRALIGHT:
        sizes = (size for size, least in SHORTER_THAN.items() if length and length < least)
        table["size"] = next(sizes, Size.COLOSSAL)
        assume(f"Its size is {table['size'].text}{', going by its length' * bool(length)}.")
    if "space" not in table and table.get("type") is Type.SUPERHEAVY:
        side = max(math.ceil((length or 0) / printed.FEET_A_SQUARE), FIGHTING_SPACE[-1])
        table["space"] = min(side, state.MAX_SPACE)
        why = ", which is the limit" if side > state.MAX_SPACE else ""
        assume(f"Its fighting space is {table['space']} squares on a side{why}.")
    points = printed.figure(table.get("hit_points"))
    if "hit_dice" not in table and isinstance(points, int):
        table["hit_dice"] = -(-points // state.HIT_POINTS_PER_DIE)


def _infer_quality(table: Table) -> None:
    columns = {"skill": SKILL, "pilot_dex": DEXTERITY}
    for key, column in (
        columns | {"pilot_class_bonus": CLASS_BONUS, "gunner_attack": GUNNERY}
    ).items():
        if isinstance(stated := printed.figure(table.get(key)), int):
            reached = (quality for quality in Quality if column[quality] <= stated)
            table["crew_quality"] = quality = max(reached, default=Quality.UNTRAINED)
            assume(f"Its crew is {quality.text}, going by its figures.")
            return
