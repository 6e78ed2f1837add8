"""d20 stat blocks: a title, prose, two columns of figures, the attacks and the design specs."""

from __future__ import annotations

import re
import textwrap
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from starfray.d20.notation import printed, weapon_lines
from starfray.d20.notation.inference import NO_BEARING
from starfray.d20.vocabulary.equipment import SIZE_MODIFIER, Arrangement, Shot, System
from starfray.errors import StarfrayError
from starfray.files.blocks import MAX_BLOCK_CHARACTERS, Block, Phrase, by_label, join
from starfray.files.notation import NUMERALS
from starfray.files.notes import assume, taking_notes

if TYPE_CHECKING:
    from starfray.d20.parts import Minelayer, Mount
    from starfray.d20.ships import Ship

# Each of our keys that a block can give, with the labels that books and wikis put on it.
SPELLINGS = {
    "name": "ship_name",
    "summary": "description",
    "type": "ship_type starship_type",
    "subtype": "sub_type",
    "size": "",
    "length": "",
    "space": "fighting_space",
    "speed": "tactical_speed",
    "defense": "defence",
    "flat_footed_defense": "flat_footed flatfooted_defense flat_footed_defence",
    "autopilot_defense": "auto_pilot_defense autopilot_defence",
    "hardness": "",
    "hit_dice": "hd",
    "hit_points": "hp",
    "initiative": "initiative_modifier initiative_mod init",
    "pilot_class_bonus": "pilots_class_bonus pilots_class_bonus_to_defense",
    "pilot_dex": "pilots_dex_modifier pilot_dex_modifier pilots_dexterity_modifier pilots_dex_mod",
    "gunner_attack": "gunners_attack_bonus gunner_attack_bonus gunners_attack",
    "targeting_bonus": "targeting_system_bonus",
    "crew": "",
    "crew_quality": "",
    "feats": "",
    "wing": "",
    "passengers": "passenger_capacity",
    "grapple": "grapple_modifier",
    "purchase_dc": "base_purchase_dc",
    "attack": "attacks",
    "attack_of_opportunity": "attacks_of_opportunity",
    "engines": "engine",
    "armor": "armour",
    "defenses": "defense_systems defensive_systems defence_systems defense_system",
    "sensors": "sensor_systems",
    "weapons": "armament weapon_systems",
    "grappling_systems": "grappling_system",
    "bay": "hangar hangar_bay fighter_bay carried_craft",
    "cargo_capacity": "cargo",
    "communications": "comms comm_systems",
}
ALIASES = {label: key for key, labels in SPELLINGS.items() for label in labels.split()}
LABELS = (*SPELLINGS, *ALIASES, *NO_BEARING, "design_specs")
LISTS = ("engines", "defenses", "sensors", "weapons", "grappling_systems", "attack")
WRAPPED = (*LISTS, "summary", "attack_of_opportunity", "bay", "feats", "communications")
MAY_BE_BLANK = ("gunner_attack", "targeting_bonus", "armor", "hardness", "attack_of_opportunity")

SPECS_HEADING = re.compile(r"(?i)(?:standard\s+)?(?:PL\s*\d+\s+)?design\s+spec(?:ification)?s\b:?")
PROGRESS_LEVEL = re.compile(r"(?i)\s*[(\[]\s*(?:PL|progress level)[^)\]]*[)\]]")
LONGEST_SUMMARY = 400
IN_CAPITALS = re.compile(r"(?i).*\d.*|[ivx]+|[^aeiouy]+|uss|iss")


def read(text: str) -> dict[str, Any]:
    """The keys of a ship file. What their words mean is worked out as for any other."""
    if len(text) <= MAX_BLOCK_CHARACTERS:  # the scanner refuses more
        text = SPECS_HEADING.sub("\tDesign Specs:\t", text)
    block = Block.read(text, LABELS)
    table: dict[str, Any] = by_label(_entries(block.phrases))
    for key, phrase in list(table.items()):
        if printed.is_nothing(phrase) and key not in (*LISTS, *MAY_BE_BLANK):
            del table[key]
    for key, label in (("hit_dice", "Hit Dice: 40d20"), ("type", "Type: Light")):
        if not table.keys() & {key, {"hit_dice": "hit_points", "type": "length"}[key]}:
            raise StarfrayError(f'It gives no {label.split(":")[0]}. Add a line like "{label}".')
    _read_heading(block.heading, table)
    if table.get("subtype", "").lower() == table["name"].lower():
        del table["subtype"]
    return table | {"nonstandard": True}


def _entries(phrases: list[Phrase]) -> list[Phrase]:
    """Each phrase that is ours, under our key, with the lines that carry on from it."""
    entries: list[Phrase] = []
    one_to_a_line = is_open = False
    for phrase in phrases:
        if phrase.label:
            phrase.label = ALIASES.get(phrase.label, phrase.label)
            entries.append(phrase)
            one_to_a_line, is_open = not phrase and phrase.label in LISTS, True
            continue
        last = entries[-1]
        unclosed = last.count("(") > last.count(")")
        unfinished = not last or unclosed or last.endswith((",", " and", " or"))
        is_open = is_open and (unfinished or not phrase.apart)
        wraps = last.label in WRAPPED or last.label not in LABELS or phrase.startswith("(")
        if not (is_open and (wraps or unfinished)):
            phrase.ignore()
        elif one_to_a_line and not unfinished and not phrase.startswith("("):
            entries[-1] = last.saying(f"{last}, {phrase}")
        else:
            entries[-1] = join(last, phrase)
    for entry in entries:
        if entry.label not in LABELS or (entry.label == "design_specs" and entry):
            entry.ignore()
    return [entry for entry in entries if entry.label in LABELS and entry.label != "design_specs"]


def _read_heading(heading: list[Phrase], table: dict[str, Any]) -> None:
    lines = []
    for phrase in heading:
        if phrase.label:
            phrase.ignore()
        elif words := PROGRESS_LEVEL.sub("", phrase):
            lines.append(phrase.saying(words))
    title = lines.pop(0) if lines and "name" not in table else None
    if title:
        table["name"] = title.saying(_name_in(title, table.get("subtype", "")))
    elif "name" not in table:
        table["name"] = table.get("subtype", "Unnamed ship")
        assume(f'It has no title, so it is called "{table["name"]}".')
    prose = " ".join([*lines, table.get("summary", "")]).strip()
    if prose:
        table["summary"] = textwrap.shorten(prose, LONGEST_SUMMARY, placeholder="...")
    holds = re.search(r"(?i)\b(?:holds?|carry|carries|houses?) (?:up to )?\d.*", prose)
    if "bay" not in table and holds and (bay := weapon_lines.bay_in(holds[0])):
        table["bay"] = bay
        assume(f"It carries {bay['capacity']} craft, as its description says.")
    if "bay" not in table and "carrier" in f"{table['name']} {table.get('subtype')}".lower():
        assume('It carries no craft. A line like "Hangar: 16 fighters" gives it some.')
    if space := re.search(r"(?i)\d+-square-by-\d+-square", prose):
        table.setdefault("space", space[0])


def _name_in(title: str, subtype: str) -> str:
    """A title without its capitals."""

    def cased(word: re.Match[str]) -> str:
        return word[0] if IN_CAPITALS.fullmatch(word[0]) else word[0].capitalize()

    if not title.isupper():
        return title
    if title.lower() == subtype.lower():
        return title.capitalize()
    return re.sub(r"[\w']+", cased, title).replace("-Class", "-class")


def write(ship: Ship) -> str:
    """The book's layout in one column, with labelled lines for what that would not give back."""
    body = [f"{label}: {value}" for label, value in _figures(ship) if value is not None]
    body += ["", *(f"{label}: {value}" for label, value in _specs(ship) if value is not None), ""]
    text = "\n".join([*filter(None, [ship.name, ship.summary]), "", *body])
    with taking_notes(), suppress(StarfrayError):
        table = read(text)
        same = (table["name"], table.get("summary", "")) == (ship.name, ship.summary)
        if same and ("bay" in table) == bool(ship.bay):
            return text
    summary = [f"Summary: {ship.summary}"] if ship.summary else []
    return "\n".join([f"Name: {ship.name}", *summary, *body])


def _figures(ship: Ship) -> list[tuple[str, object]]:
    figure, gunner = ship.figure, ship.figure("gunner_attack")
    hardness = f"{figure('hardness')}"
    if figure("ballistic_hardness") != figure("hardness"):
        hardness = f"{figure('ballistic_hardness')} (ballistic) or {hardness} (other damage)"
    feats = ["Improved Initiative"] * ship.improved_initiative
    feats += ["no Starship Gunnery"] * (not ship.starship_gunnery)
    feats += ["no Starship Operation"] * (not ship.starship_operation)
    aimed = ship.targeting != "none"
    return [
        ("Type", ship.type.text.capitalize()),
        ("Subtype", ship.subtype),
        ("Size", f"{ship.size.text} ({SIZE_MODIFIER[ship.size]} size)"),
        ("Fighting Space", f"{figure('space')} by {figure('space')}" if ship.is_vast else None),
        ("Tactical Speed", f"{printed.in_feet(figure('speed'))} ({figure('speed')} sq.)"),
        ("Defense", figure("defense")),
        ("Flat-footed Defense", figure("flat_footed_defense")),
        ("Autopilot Defense", figure("autopilot_defense")),
        ("Hardness", hardness),
        ("Hit Dice", f"{ship.hit_dice:,}d20 ({figure('hit_points'):,} hp)"),
        ("Initiative Modifier", f"{figure('initiative'):+}"),
        ("Pilot's Class Bonus", f"{figure('pilot_class_bonus'):+}"),
        ("Pilot's Dex Modifier", f"{figure('pilot_dex'):+}"),
        ("Gunner's Attack Bonus", _shots(gunner, figure("second_shot"))),
        ("Targeting System Bonus", f"{figure('targeting_bonus'):+}" if aimed else "None"),
        ("Crew", f"{ship.crew:,} ({ship.crew_quality.text} {figure('skill'):+})"),
        ("Feats", ", ".join(feats) or None),
        ("Wing", ship.wing if ship.wing > 1 else None),
        ("Passenger Capacity", f"{ship.passengers:,}"),
        ("Grapple Modifier", f"{figure('grapple'):+}"),
        ("Base Purchase DC", ship.purchase_dc),
    ]


def _shots(bonus: int, twice: object) -> str:
    return f"{bonus:+}/{bonus + weapon_lines.LATER_SHOT:+}" if twice else f"{bonus:+}"


def _specs(ship: Ship) -> list[tuple[str, object]]:
    attacks = [_attack(ship, mount, place > 0) for place, mount in enumerate(ship.weapons)]
    bonus, dice = ship.figure("point_defense_attack"), ship.figure("point_defense_damage")
    opportunity = f"Point-defense system {bonus:+} ranged ({dice}d12x10)"
    sensors = [f"Class {NUMERALS[ship.sensor_class - 1].upper()} sensor array"]
    sensors += [_graded(ship.targeting, "targeting system")] * (ship.targeting != "none")
    sensors += ["Achilles targeting software"] * ship.achilles
    weapons = [_weapon(mount) for mount in ship.weapons]
    weapons += [_minelayer(ship.minelayer)] if ship.minelayer else []
    holds = ["grapplers"] * ship.grapplers + ["tractor beam emitter"] * ship.tractor_beam
    return [
        ("Attack", " and ".join(attacks) or "None"),
        ("Attack of Opportunity", opportunity if System.POINT_DEFENSE in ship.defenses else "None"),
        ("Engines", ", ".join(engine.text for engine in ship.engines)),
        ("Armor", None if ship.armor is None else ship.armor.text),
        ("Defense Systems", ", ".join(_defenses(ship))),
        ("Sensors", ", ".join(sensors)),
        ("Weapons", ", ".join(weapons) or "None"),
        ("Grappling Systems", ", ".join(holds) or "None"),
        ("Hangar", _hangar(ship)),
    ]


def _graded(grade: str, system: str) -> str:
    return system if grade == "standard" else f"{grade} {system}"


def _defenses(ship: Ship) -> list[str]:
    repair = f"damage control ({ship.figure('repair_dice')}d10)"
    fortified = f"fortification ({ship.figure('fortification_chance')}% to ignore a critical hit)"
    optional = {
        _graded(ship.damage_control, repair): ship.damage_control != "none",
        f"{ship.fortification} {fortified}": ship.fortification != "none",
        f"1 chaff launcher ({ship.chaff} chaff bundles)": ship.chaff,
        f"1 decoy drone launcher ({ship.decoys} drone{'s' * (ship.decoys > 1)})": ship.decoys,
        f"screen ({ship.miss_chance}% miss chance)": ship.miss_chance,
    }
    systems = [words for words, fitted in optional.items() if fitted]
    return [_graded(ship.autopilot, "autopilot"), *systems, *(s.text for s in ship.defenses)]


def _arranged(mount: Mount, kind: str) -> str:
    if mount.arrangement == Arrangement.SINGLE:
        return f"1 {kind}"
    if mount.arrangement == Arrangement.BATTERY:
        return f"1 battery of {mount.count} {kind}s"
    return f"{mount.count} {mount.arrangement.text} {kind}s"


def _attack(ship: Ship, mount: Mount, later: bool) -> str:
    bonus = mount.usual_attack(ship.gunnery) if mount.attack is None else mount.attack
    threat = mount.threat or mount.usual_threat(ship.achilles)
    damage = f"{mount.dice}" + f"/{threat}-20" * (threat < 20 or mount.threat is not None)
    shown = bonus + weapon_lines.LATER_SHOT * later
    return f"{_arranged(mount, mount.kind)} {shown:+} ranged ({damage})"


def _weapon(mount: Mount) -> str:
    missile = mount.fires == Shot.MISSILE
    remarks = [f'called "{mount.name}"'] if mount.name and mount.weapon is not None else []
    remarks += [] if mount.shot is None else [f"{mount.shot.text} weapon"]
    remarks += [] if mount.damage_type is None else [f"{mount.damage_type.text} damage"]
    remarks += [f"refitted to {mount.refit}"] * (mount.refit != "none")
    remarks += [] if mount.attack is None else [f"attack {mount.attack:+}"]
    reach = f"range incr. {printed.in_feet(mount.increment)}"
    remarks += [f"{mount.missiles} missiles{' each' * (mount.count > 1)}" if missile else reach]
    return f"{_arranged(mount, mount.kind + ' launcher' * missile)} ({'; '.join(remarks)})"


def _minelayer(layer: Minelayer) -> str:
    fitted = " and ".join(f"{system.text}s" for system in layer.defenses)
    mines = f"{layer.mines} {layer.warhead.text} mines{f' with {fitted}' * bool(fitted)}"
    return f"1 minelayer ({mines}; {layer.dice}d10x10 damage)"


def _hangar(ship: Ship) -> str | None:
    if not (ship.bay and (craft := ship.carried)):
        return None
    kind = craft.name.lower() + ("es" if craft.name.endswith("ch") else "s")
    return f"{ship.bay.capacity} {kind} ({ship.bay.launch_rate} a move action)"
