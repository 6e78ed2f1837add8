"""The Weapons and Attack lines of a stat block, as the tables of a ship file's `weapons`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from starfray.d20.notation.printed import (
    DICE,
    FIGURE,
    Dice,
    fault,
    is_nothing,
    number,
    part_of,
    split_remark,
)
from starfray.d20.vocabulary.equipment import (
    LINKS,
    MAX_MOUNTS,
    Arrangement,
    Damage,
    Shot,
    System,
    Warhead,
    Weapon,
)
from starfray.files.notation import as_key, plain
from starfray.files.notes import assume, ignore

Table = dict[str, Any]

LATER_SHOT = -5
COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
WEAPONS = {as_key(weapon.text).replace("_", ""): weapon for weapon in Weapon} | {
    "railgun": Weapon.RAIL_CANNON,
    "lasercannon": Weapon.LASER,
    "heavylasercannon": Weapon.HEAVY_LASER,
    "gausscannon": Weapon.GAUSS_GUN,
    "kemissile": Weapon.KE_SUBMUNITION_MISSILE,
    "maser": Weapon.MASER_CANNON,
    "heavymaser": Weapon.HEAVY_MASER_CANNON,
}
ARRANGED = {
    Arrangement.VARIABLE_LINK: r"variabl[ey][\s-]*(?:fire[\s-]*)?link(?:ed)?",
    Arrangement.UNLINKED: r"\bunlinked\b",
    Arrangement.FIRE_LINKED: r"\b(?:fire[\s-]*)?linked\b",
    Arrangement.BATTERY: r"(?:\bin a )?\bbatter(?:y|ies)\b(?: of\b)?",
}
INCREMENT = rf"(?i)(?:range|incr)[a-z .:]*({FIGURE}[\s-]*(?:[a-z]+|')?)|({FIGURE}\s*(?:ft|feet|sq))"
THREAT = r"(?i)(?<![\d,])(\d\d?)\s?-\s?20\b|(?:/\s?|threat |critical )(20)\b"
BONUSES = r"[+-]\s?\d+(?:\s?/\s?[+-]\s?\d+)*"
ATTACK = re.compile(
    rf"(?i)(?P<joint>(?:[\s;,.]|\b(?:and|or|plus)\b)*+)(?P<weapon>(?:[^()]|\([^()]*\))+?)[\s:]*"
    rf"(?<![\w/])(?P<bonus>{BONUSES}|0(?= ranged))\s*(?:ranged|melee)?(?: touch)?\s*"
    r"\((?P<damage>[^()]*)\)"
)
MINES = re.compile(r"(?i)\bmine(?:s|\s?-?layers?)?\b")


def damage_in(words: str) -> Table:
    """`9d12/19-20 ballistic`: the dice, and any threat range and type that go with them."""
    text = plain(words)
    if not (dice := DICE.search(text)):
        return {"damage": words}
    table: Table = {"damage": str(Dice.read(dice[0]))}
    if multiplier := re.search(r"(?i)/\s?x\s?([3-9])", text):
        ignore(f"A critical hit with {dice[0]} is doubled, and not multiplied by {multiplier[1]}.")
    return table | _qualities_in(text[dice.end() :])


def _qualities_in(text: str) -> Table:
    table: Table = {}
    if threat := re.search(THREAT, text):
        table["threat"] = int(threat[1] or threat[2])
    ballistic = re.search(r"(?i)\b(?:ballistic|piercing|slashing|bludgeoning)\b", text)
    energy = re.search(r"(?i)\b(?:energy|fire(?![\s-]*link| mode)|electricity|concussion)\b", text)
    if ballistic or energy:
        one_kind = Damage.ENERGY if energy else Damage.BALLISTIC
        table["damage_type"] = Damage.MIXED if ballistic and energy else one_kind
    return table


def mount_in(item: str) -> Table:
    """`2 batteries of 3 lasers (range incr. 3,000 ft.)`, with the number of them as `groups`."""
    called = re.search(r'(?i)(?:called )?"([^"]+)"', plain(item))
    words, remark = split_remark(plain(item).replace(called[0], "") if called else item)
    if qualifier := re.fullmatch(r"(?i)heavy|CHE|nuclear|plasma", remark):  # as in `laser (heavy)`
        words = f"{words}, {qualifier[0]}"
    table = _remarks_in(remark)
    for arrangement, pattern in ARRANGED.items():
        if re.search(pattern, f"{words} {remark}", re.IGNORECASE):
            table.setdefault("arrangement", arrangement)
            words = re.sub(pattern, " ", words, flags=re.IGNORECASE)
    counts, words = _counts_in(words)
    if counts:
        table["count"] = counts[-1]
    elif found := re.fullmatch(r"(?i)x?\s?(\d+)", remark):
        table["count"] = number(found[1])
    if len(counts) > 1:
        table["groups"] = counts[0]
    if table.get("count") == 1 and table.get("arrangement") == Arrangement.UNLINKED:
        del table["arrangement"]
    name = _singular(words, table.get("count", 1))
    if not name:
        raise fault(item, "it names no weapon.")
    weapon = _weapon_called(name)
    table |= {"name": name} if weapon is None else {"weapon": weapon}
    return table | ({"name": called[1]} if called else {})


def _counts_in(words: str) -> tuple[list[int], str]:
    """The numbers that lead a weapon's name, or follow it as `x2`, and the name."""
    counts = []
    lead = rf"(?i)\s*(?:(\d+)\s?x?|({'|'.join(COUNTS)})|an?|sets? of|pairs? of|of)\s+"
    while found := re.match(lead, words):
        if found[1] or found[2]:
            counts.append(number(found[1]) if found[1] else COUNTS.index(found[2].lower()) + 1)
        words = words[found.end() :]
    if found := re.search(r"(?i)\sx\s?(\d+)\s*$", words):
        counts.append(number(found[1]))
        words = words[: found.start()]
    return counts, " ".join(words.replace("_", " ").split()).strip(" ,.")


def _singular(words: str, count: int) -> str:
    bare = re.sub(r"(?i)(?<=\w) (?:launcher|tube|rack)s?\b", "", words)
    if bare != words or (count == 1 and _weapon_called(words.removesuffix("s")) is None):
        return bare
    return re.sub(r"(?i)(?<=o)es$|s$", "", words)


def _weapon_called(name: str) -> Weapon | None:
    """The table prints `Laser, heavy` and `Missile, CHE`."""
    key = as_key(" ".join(reversed(name.split(",")))).replace("_", "")
    return WEAPONS.get(key, WEAPONS.get(key.removesuffix("s")))


def _remarks_in(remark: str) -> Table:
    table = _qualities_in(remark) | (damage_in(remark) if DICE.search(remark) else {})
    if found := re.search(INCREMENT, remark):
        table["range_increment"] = found[1] or found[2]
    if found := re.search(
        rf"(?i)(?<!d)({FIGURE}) (?:each|(?:[a-z]+ ){{0,2}}?(?:missile|torpedo|rocket))", remark
    ):
        table["missiles"] = number(found[1])
    if found := re.search(r"(?i)\b(semi-?)?automatic\b|\bautofire\b", remark):
        table["refit"] = "semiautomatic" if found[1] else "automatic"
    if found := re.search(r"(?i)\b(beam|projectile|missile) weapon", remark):
        table["shot"] = Shot.named(found[1])
    if found := re.search(rf"(?i)\battack ([+-]{FIGURE})", remark):
        table["attack"] = number(found[1])
    return table


def _counted(table: Table, item: str) -> Table:
    """A link or a battery whose guns are not counted."""
    if table.get("count", 1) == 1 and table.get("arrangement") == Arrangement.BATTERY:
        del table["arrangement"]
        assume(f'"{item}" does not count the guns of its battery, so it is one weapon.')
    elif table.get("count", 1) == 1 and table.get("arrangement") in LINKS:
        table["count"] = 2
        assume(f'"{item}" does not count the guns of its link, so it has two.')
    return table


def mounts_in(item: str) -> list[Table]:
    table = _counted(mount_in(item), item)
    groups = table.pop("groups", 1)
    if not 1 <= groups <= MAX_MOUNTS:
        raise fault(item, f"a ship has 1 to {MAX_MOUNTS} links and batteries, which is the limit.")
    weapon = table.get("weapon")
    if weapon is not None and "refit" in table and table["refit"][0].upper() in weapon.rates:
        del table["refit"]  # it was built so
    each = re.search(r"(?i)each|per\b|apiece", item)
    launchers = groups * table.get("count", 1)
    if "missiles" in table and launchers > 1 and not each:
        if re.search(r"(?i)total|in all", item):
            table["missiles"] //= launchers
        assume(f'In "{item}", each launcher has {table["missiles"]} missiles.')
    return [dict(table) for _ in range(groups)]


def minelayer_in(item: str) -> Table:
    """`1 minelayer (36 fusion mines with magnetic fields; 5d10x10 damage)`."""
    text, key = plain(item), as_key(item)
    found = re.search(rf"(?i)(?<!d)({FIGURE}) (?:[a-z-]+ ){{0,3}}?mines?\b(?![ -]layer)", text)
    if not found:
        raise fault(item, "how many mines, and of what kind? Say, as in (36 fusion mines).")
    layers = re.match(r"\s*(\d+)", text) if "each" in key else None
    table: Table = {"mines": number(found[1]) * (number(layers[1]) if layers else 1)}
    if DICE.search(text):
        dice = Dice.read(text)  # the table of weapons prints 5d100 for 5d10x10
        table["damage"] = dice.number if dice[1:] == (100, 1, 0) else part_of(item, str(dice))
    table["warhead"] = next((warhead for warhead in Warhead if warhead.key in key), None)
    if table["warhead"] is None:
        if "damage" not in table:
            raise fault(item, "the rules have no such mine. Give its damage, as in 5d10x10.")
        table["warhead"] = Warhead.FUSION
        assume(f'In "{item}", the mines act as fusion mines do, with their own damage.')
    fitted = (system for system in System if system.key in key)
    return table | {"defenses": sorted(fitted, key=lambda system: key.index(system.key))}


@dataclass
class Attack:
    """One attack of an Attack line."""

    words: str
    mount: Table  # its weapon, count and arrangement, and its damage
    bonus: int  # as it would be if it were fired first
    option: int  # which of the line's alternatives it is part of


def _shape(mount: Table) -> tuple[int, Arrangement]:
    count = mount.get("count", 1)
    arrangement = mount.get("arrangement", Arrangement.UNLINKED)
    return count, Arrangement.FIRE_LINKED if arrangement in LINKS else arrangement


def _kind(mount: Table) -> str:
    weapon = mount.get("weapon")
    return as_key(mount["name"]).removesuffix("s") if weapon is None else str(weapon.key)


def attacks_in(line: str) -> list[Attack]:
    attacks: list[Attack] = []
    text, at, option, leading = plain(line), 0, 0, None
    while not is_nothing(text[at:]):
        if not (found := ATTACK.match(text, at)):
            raise fault(line, f'"{text[at:].strip()[:40]}" is not like "laser +1 ranged (6d8)".')
        at = found.end()
        if re.search(r"(?i)\bor\b", found["joint"]):
            option, leading = option + 1, None
        if MINES.search(found["weapon"]) or not DICE.search(found["damage"]):
            ignore(f'"{found[0].strip(" ;,")}" is not an attack with a gun or a missile.')
            continue
        weapon = part_of(line, found["weapon"])
        mount = _counted(mount_in(weapon), weapon) | _remarks_in(found["damage"])
        count, arrangement = _shape(mount)
        bonus = number(found["bonus"].split("/")[0])
        gunnery = bonus - (count - 1 if arrangement == Arrangement.BATTERY else 0)
        if leading is None:
            leading = gunnery
        elif gunnery != leading:
            bonus -= LATER_SHOT
        else:
            assume("Each weapon after the first is at -5, which the Attack line leaves out.")
        words = found[0][len(found["joint"]) :]
        attacks += [Attack(words, mount, bonus, option)] * min(mount.pop("groups", 1), MAX_MOUNTS)
    return attacks


def apply_attacks(mounts: list[Table], attacks: list[Attack]) -> None:
    """Give each weapon its printed figures, and add any that only the Attack line has."""
    for kind in dict.fromkeys(_kind(attack.mount) for attack in attacks):
        made = [attack for attack in attacks if _kind(attack.mount) == kind]
        fitted = [mount for mount in mounts if _kind(mount) == kind]
        if not (fitted := fitted or _called_otherwise(kind, mounts, attacks)):
            fitted = [dict(one.mount) for one in made if one.option == made[0].option]
            mounts += fitted
            assume(f'It has the weapon in "{made[0].words}", which only the Attack line names.')
        _reconcile(fitted, made)


def _called_otherwise(kind: str, mounts: list[Table], attacks: list[Attack]) -> list[Table]:
    """The weapons that the Attack line names in short, or misspells."""
    named = {_kind(attack.mount) for attack in attacks}
    spare = [other for other in map(_kind, mounts) if other not in named]
    words = set(kind.split("_"))
    alike = [k for k in spare if words <= set(k.split("_")) or words >= set(k.split("_"))]
    alike = alike or get_close_matches(kind, spare, cutoff=0.8)
    return [mount for mount in mounts if alike and _kind(mount) == alike[0]]


def _reconcile(fitted: list[Table], made: list[Attack]) -> None:
    """The Weapons line settles what a ship has, and the Attack line its figures."""
    if len(fitted) == 1:
        made = _with_links_settled(fitted[0], made)
    shapes = [_shape(mount) for mount in fitted]
    strays = [attack for attack in made if _shape(attack.mount) not in shapes]
    for attack in strays:
        ignore(f'"{attack.words}" gives way to the list of weapons, which has others.')
    for place, mount in enumerate(fitted):
        own = [attack for attack in made if _shape(attack.mount) == shapes[place]]
        if not (own or made) or (strays and "weapon" in mount):
            continue
        first = own[min(shapes[:place].count(shapes[place]), len(own) - 1)] if own else made[0]
        shape = ("weapon", "name", "count", "arrangement")
        mount |= {key: figure for key, figure in first.mount.items() if key not in shape}
        if not strays:
            mount.setdefault("attack", first.bonus)
        for later in own:
            figures = later.mount["damage"], later.bonus
            if later.option > first.option and figures != (first.mount["damage"], first.bonus):
                ignore(f'"{later.words}" gives way to "{first.words}".')


def _with_links_settled(mount: Table, made: list[Attack]) -> list[Attack]:
    """A link that only one of the lines mentions is a link, and one fired apart is variable."""
    count = mount.get("count", 1)
    ways = {_shape(attack.mount)[1] for attack in made if _shape(attack.mount)[0] == count}
    together = ways - {Arrangement.UNLINKED}
    if "arrangement" not in mount and len(together) == 1:
        mount["arrangement"] = min(together)
    if "arrangement" not in mount or _shape(mount)[1] == Arrangement.UNLINKED:
        for attack in made:  # an attack with one of several separate weapons stands for each
            if _shape(attack.mount) == (1, Arrangement.UNLINKED):
                attack.mount["count"] = count
        return made
    apart = [attack for attack in made if _shape(attack.mount) == (count, Arrangement.UNLINKED)]
    if apart and together and mount["arrangement"] in LINKS:
        mount["arrangement"] = Arrangement.VARIABLE_LINK
        assume(f'The link is variable, since "{apart[0].words}" fires its weapons singly.')
        return [attack for attack in made if attack not in apart]
    for attack in apart:
        attack.mount["arrangement"] = mount["arrangement"]
    return made


def bay_in(given: str) -> Table | None:
    """`16 fighters (4 a move action)`, or a sentence that says how many a carrier holds."""
    text = plain(given)
    found = re.search(
        rf"(?i)({FIGURE}) ((?:[a-z-]+ ){{0,2}}?(?:fighter|launch|courier|escort|craft))", text
    )
    if not found:
        return None
    table: Table = {"capacity": number(found[1])}
    kind = re.search(r"(?i)(?:assault )?fighter|launch|courier|escort", found[2])
    if kind and kind[0] == found[2]:
        table["craft"] = as_key(kind[0])
    if rate := re.search(r"(?i)(\d+)[a-z ]* (?:a|per|each|in one) move action", text):
        table["launch_rate"] = number(rate[1])
    return table
