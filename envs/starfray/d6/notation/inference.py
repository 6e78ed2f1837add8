"""What a ship's keys leave out but make plain, settled as a game master would settle it.

Each step takes the book's own keys out of the table, and leaves those of a ship file. A figure that
it cannot make sense of, it leaves for its field to refuse.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from starfray.d6.notation import printed
from starfray.d6.notation.printed import CODE, Heading, is_nothing, tidy
from starfray.d6.state import MAX_WEAPONS
from starfray.d6.vocabulary import Feature, Kind, Mount, Scale, Station
from starfray.errors import StarfrayError
from starfray.files.blocks import Phrase
from starfray.files.notation import find_name, whole
from starfray.files.notes import assume, ignore

Table = dict[str, Any]
Skills = dict[tuple[str, str], Any]  # by job and variety

BRIDGE = int(Station.GUNNER)  # people, beyond whom a crew has hands to spare
CAPITAL_CREW, CAPITAL_METERS = 100, 100  # from which a ship of no stated scale is a capital ship
NO_BEARING = (
    *("craft", "type", "class", "model", "manufacturer", "affiliation", "era", "source", "length"),
    *("passengers", "troops", "cargo", "cargo_capacity", "consumables", "cost", "availability"),
    *("atmosphere", "hyperdrive_backup", "backup_hyperdrive"),
)
FEATURE_ALIASES = {
    **dict.fromkeys(("astromech", "astromech_droid", "navicomputer"), Feature.NAV_COMPUTER),
    **dict.fromkeys(("decoy", "sensor_decoy"), Feature.DECOYS),
    **dict.fromkeys(("sensor_jamming", "sensor_jammers"), Feature.JAMMER),
}
NO_WEAPON = re.compile(r"(?i)gravity|interdict|jamm|scrambl|decoy|mask|cloak|chaff|countermeasure")
SMALL_SCALE = re.compile(r"(?i)\W*(character|speeder|walker)")
LEFT_OUT = {
    "maneuverability": "It lists no maneuverability, so it has 0D.",
    "shields": "It lists no shields, so it has none.",
    "sensors": "It lists no sensors, so it has a light freighter's.",
    "weapons": "It lists no weapons, so it is unarmed.",
}


@contextmanager
def _reading(key: str, given: object) -> Iterator[None]:
    """Name the line, or else the key, of what cannot be read."""
    try:
        yield
    except ValueError as error:
        place = given.place if isinstance(given, Phrase) else key
        raise StarfrayError(f"{place}: {error}") from None


def understand(table: Table) -> Table:
    """`table` is a ship's keys, and has any weapons as tables."""
    table = dict(table)
    gunners, astromech = _settle_crew(table)
    skills = _listed_skills(table)
    scale = _settle_scale(table, skills)
    _settle_skills(table, skills, scale)
    weapons = table.get("weapons")
    if isinstance(weapons, list) and all(isinstance(weapon, dict) for weapon in weapons):
        kept = {place: weapon for place, weapon in enumerate(weapons) if is_weapon(weapon)}
        for place, weapon in kept.items():
            _settle_weapon(weapon, f"weapons.{place}")
            _settle_gunnery(weapon, scale, skills, table["skills"])
        table["weapons"] = list(kept.values())
        if len(kept) > MAX_WEAPONS:
            with _reading("weapons", table["weapons"][MAX_WEAPONS].get("name")):
                raise ValueError(f"A ship has at most {MAX_WEAPONS} weapons, which is the limit")
        _settle_gunners(table["weapons"], scale, whole(table["crew"]), gunners)
    _settle_features(table, astromech)
    for key in NO_BEARING:
        if key in table and not isinstance(given := table.pop(key), Phrase):
            ignore(f'{key} ("{tidy(given)[:60]}") does not bear on combat.')
    for key, sentence in LEFT_OUT.items():
        if key not in table:
            assume(sentence)
    return table


def _settle_crew(table: Table) -> tuple[int, bool]:
    """Returns how many gunners it lists, and whether it has an astromech."""
    gunners, astromech = 0, False
    if isinstance(given := table.get("crew"), str):
        with _reading("crew", given):
            crew = printed.crew(given)
            table["crew"], gunners, astromech = crew.people, crew.gunners, crew.astromech
            if crew.skeleton:
                table["skeleton"] = printed.skeleton(crew.skeleton)
    if "gunners" in table:
        given = table.pop("gunners")
        gunners = 0 if is_nothing(given) else count if type(count := whole(given)) is int else 1
    return gunners, astromech


def _listed_skills(table: Table) -> Skills:
    """Takes out of `skills` all that name a job."""
    given = table.get("skills", {})
    if isinstance(given, str):
        with _reading("skills", given):
            given = printed.skills(given)
    if not isinstance(given, Mapping):
        return {}
    named = {name: printed.skill_named(name) for name in given}
    table["skills"] = {name: code for name, code in given.items() if not named[name][0]}
    return {
        named[name]: code for name, code in given.items() if named[name][0] and code is not None
    }


def _settle_scale(table: Table, skills: Skills) -> Scale:
    if "scale" not in table:
        table["scale"], clue = _likely_scale(table, skills)
        assume(f"It is of {table['scale'].text} scale, {clue}.")
    with _reading("scale", table["scale"]):
        scale = Scale.at(printed.scale(table["scale"]) is Scale.CAPITAL)
    if "crew" not in table:
        skeleton = table.get("skeleton")
        table["crew"] = BRIDGE if scale == Scale.CAPITAL and not skeleton else 1
        assume(f"It lists no crew, so it has {table['crew']}, gunners apart.")
    return scale


def _likely_scale(table: Table, skills: Skills) -> tuple[Scale, str]:
    if (scale := printed.scale_in(table.get("skill", ""))) is not None:
        return scale, "going by the skill that flies it"
    if ("piloting", "capital") in skills:
        return Scale.CAPITAL, "going by its crew's skills"
    meters = re.match(rf"({printed.FIGURE})[.\d]* ?m", tidy(table.get("length", "")))
    if meters and printed.number(meters[1]) >= CAPITAL_METERS:
        return Scale.CAPITAL, "going by its length"
    if type(crew := table.get("crew")) is int and crew >= CAPITAL_CREW:
        return Scale.CAPITAL, "going by the size of its crew"
    return Scale.STARFIGHTER, "since nothing shows it to be larger"


def _settle_skills(table: Table, skills: Skills, scale: Scale) -> None:
    """One skill for each job: the variety that this ship calls for, or else the last listed."""
    flown_with = printed.skill_named(table.pop("skill", ""))[1] or scale.key
    if not isinstance(chosen := table["skills"], dict):
        return
    for (job, variety), code in skills.items():
        if job != "gunnery":
            wanted = flown_with if job == "piloting" else scale.key
            chosen[job] = skills.get((job, wanted), code)
        elif variety != "missile":
            chosen[job] = skills.get((job, scale.key), skills.get((job, ""), code))
    jobs = ("piloting", "gunnery", "shields", "sensors", "astrogation")
    if unlisted := [job for job in jobs if job not in chosen]:
        mechanical = chosen.get("mechanical", "3D, as for an ordinary crew")
        assume(f"For {', '.join(unlisted)}, its crew rolls Mechanical: {mechanical}.")
    if "perception" not in chosen:
        assume("Its crew's Perception, which rolls for initiative, is an ordinary 2D.")


def is_weapon(weapon: Table) -> bool:
    """Books list among the weapons some things that cannot harm a starship."""
    name, damage = weapon.get("name", ""), weapon.get("damage")
    words = tidy(damage) if isinstance(damage, str) else ""
    harmless = re.match(r"(?i)none|no\b|n/a|blocks|-", words) or NO_WEAPON.search(tidy(name))
    if harmless and (words or damage is None) and not re.match(rf"\+?{CODE}", words):
        reason = "does no damage, and what else it does is not played"
    elif SMALL_SCALE.match(tidy(weapon.get("scale"))):
        reason = "is of too small a scale for a battle in space"
    elif "atmosphere_range" in weapon and is_nothing(weapon.get("ranges")):
        reason = "has no range in space"
    else:
        return True
    if isinstance(name, Phrase):
        name.ignore(reason)
    else:
        ignore(f'"{tidy(name)[:64]}" {reason}.')
    return False


def _settle_weapon(weapon: Table, place: str) -> None:
    """Its guns, its ammunition and its kind, which the line that names it may tell."""
    name, arcs = weapon.get("name", "Weapon"), weapon.get("guns")
    weapon.pop("atmosphere_range", None)
    heading = Heading(tidy(name))
    if isinstance(arcs, str) or "guns" not in weapon:
        heading = printed.heading(name) if isinstance(name, str) else heading
        if isinstance(name, str) and heading.name:
            weapon["name"] = name.saying(heading.name) if isinstance(name, Phrase) else heading.name
        with _reading(f"{place}.guns", arcs or name):
            weapon["guns"] = _guns(heading, arcs)
    if isinstance(load := weapon.get("ammunition", heading.load or None), str):
        with _reading(f"{place}.ammunition", load if isinstance(load, Phrase) else name):
            counts = weapon["guns"].values() if isinstance(weapon["guns"], Mapping) else [1]
            launchers = heading.count or sum(count for count in counts if type(count) is int)
            weapon["ammunition"] = printed.ammunition(load, launchers)
    if "kind" not in weapon:
        weapon["kind"] = _likely_kind(heading, weapon)
    if printed.kind(weapon["kind"]) is Kind.MISSILE and "ammunition" not in weapon:
        assume(f'"{heading.name}" lists no ammunition, so it never runs out.')
    if "fire_control" not in weapon:
        assume(f'"{heading.name}" lists no fire control, so it has 0D.')


def _guns(heading: Heading, arcs: str | None) -> dict[str, int]:
    if arcs is None:
        assume(f'"{heading.name}" lists no fire arc, so it faces the front.')
    guns = printed.guns("front" if arcs is None else arcs, heading.count)
    if not heading.linked:
        return guns
    assume(f'"{heading.name}" is fire-linked: each linked group is one gun, with the damage given.')
    return {key: max(count // (heading.group or count), 1) for key, count in guns.items() if count}


def _likely_kind(heading: Heading, weapon: Table) -> Kind:
    clues = heading.name, weapon.get("damage", ""), weapon.get("skill", ""), heading.load
    kinds = [kind for kind in map(printed.kind_in, clues) if kind is not None]
    if Kind.ION in kinds[:2] and kinds[0] == Kind.LASER:  # such as a blaster that only ionizes
        kinds = [Kind.ION]
    kind = kinds[0] if kinds else Kind.LASER
    if not re.search(f"(?i){kind.key}", heading.name):
        assume(f'"{heading.name}" is of the kind "{kind.text}".')
    return kind


def _settle_gunnery(weapon: Table, ship_scale: Scale, skills: Skills, chosen: object) -> None:
    """A weapon's skill tells its scale, and which of the crew's skills fires it."""
    skill = tidy(weapon.pop("skill", ""))
    variety = printed.skill_named(skill)[1]
    implied = printed.scale_in(skill)
    if "scale" not in weapon and implied not in (None, ship_scale):
        weapon["scale"] = implied
        assume(f'"{weapon.get("name")}" is of {weapon["scale"].text} scale, going by its skill.')
    if own := re.search(CODE, skill):
        weapon["gunnery"] = own[0]
    scale = weapon.get("scale")
    with suppress(ValueError):
        scale = printed.scale(scale)
    usual = (scale if isinstance(scale, Scale) else ship_scale).key
    code = skills.get(("gunnery", variety or usual)) or skills.get(("gunnery", usual))
    general = chosen.get("gunnery") if isinstance(chosen, dict) else None
    if code and code != general and weapon.get("gunnery") is None:
        weapon["gunnery"] = code
    elif skill and general and not (code or own or ("gunnery", "") in skills):
        assume(f'Its crew lists no "{skill[:40].lower()}", and uses its other gunnery for that.')


def _settle_gunners(weapons: list[Table], scale: Scale, crew: object, gunners: int) -> None:
    """The pilot fires a weapon that lists no crew, unless there are plainly others to do so."""
    for weapon in weapons:
        if "crew" in weapon:
            given = weapon.pop("crew")
            by_pilot = isinstance(given, str) and re.match(r"(?i)(1 \(?)?(the )?pilot", tidy(given))
            weapon["own_gunners"] = not (by_pilot or is_nothing(given))
        elif weapon.get("gunner"):
            weapon.setdefault("own_gunners", True)
    unstated = [weapon for weapon in weapons if "own_gunners" not in weapon]
    people = crew if type(crew) is int else 1
    crewed = []
    if scale == Scale.CAPITAL and (people > 1 or gunners):
        crewed = unstated
    elif not any(weapon.get("own_gunners") for weapon in weapons):
        turrets = [weapon for weapon in unstated if _swivels(weapon["guns"])]
        crewed = unstated if people > BRIDGE else (turrets or unstated)[:gunners]
    for weapon in unstated:
        weapon["own_gunners"] = any(weapon is other for other in crewed)
        if people > 1 or gunners:
            who = "gunners of its own" if weapon["own_gunners"] else "the pilot"
            assume(f'"{weapon.get("name", "Weapon")}" lists no crew, and is fired by {who}.')


def _swivels(guns: object) -> bool:
    """Whether it has guns that the pilot cannot sight along the nose."""
    counts = guns.items() if isinstance(guns, Mapping) else ()
    return any(count and key != Mount.FRONT.key for key, count in counts)


def _settle_features(table: Table, astromech: bool) -> None:
    """`Hyperdrive Multiplier: x2` and `Nav Computer: No (astromech)` are features."""
    given = table.get("features", [])
    if isinstance(given, str):
        given = (
            [] if is_nothing(given) else re.split(r" ?(?:[,;]| and ) ?", tidy(given).rstrip("."))
        )
    if not isinstance(given, list | tuple):
        return
    named = (find_name(Feature, item, FEATURE_ALIASES) for item in given)
    fitted = [item if found is None else found for item, found in zip(given, named, strict=True)]
    stated = {feature: table.pop(feature.key) for feature in Feature if feature.key in table}
    has = {feature: not is_nothing(words) for feature, words in stated.items()}
    navigation = tidy(stated.get(Feature.NAV_COMPUTER, ""))
    if (astromech or re.search("(?i)astromech|droid|R2", navigation)) and not has.get(
        Feature.NAV_COMPUTER
    ):
        has[Feature.NAV_COMPUTER] = True
        assume("Its astromech serves as a nav computer.")
    fitted = [item for item in fitted if not (isinstance(item, Feature) and item in has)]
    table["features"] = fitted + [feature for feature, there in has.items() if there]
    for feature, words in stated.items():
        if feature > Feature.NAV_COMPUTER and re.search(r"\d", tidy(words)):
            assume(f'Its {feature.text} has the usual effect, in place of "{tidy(words)[:40]}".')
    if Feature.HYPERDRIVE not in (*table["features"], *stated):
        assume("It lists no hyperdrive, so it cannot jump.")
    elif Feature.NAV_COMPUTER not in (*table["features"], *stated) and has.get(
        Feature.HYPERDRIVE, True
    ):
        assume("It lists no nav computer, which adds 30 to the difficulty of a jump.")
