"""What a ship's keys leave out but make plain, filled in as a game master would."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter

from starfray.drifters.designs import (
    MAX_CREW,
    MAX_HULL_POINTS,
    MAX_MOUNTS,
    MAX_POWER,
    MAX_SYSTEM_POINTS,
)
from starfray.drifters.notation import crew_lines, equipment, printed, weapon_lines
from starfray.drifters.notation.crew_lines import GUNNER, MARINE
from starfray.drifters.notation.printed import refusal
from starfray.drifters.parts import AnyEcm, AnyScreen, Countermeasures, Crew, Screen, Weapon
from starfray.drifters.rules.combat.weapons import is_fixed
from starfray.drifters.rules.crew import SKILL_AT
from starfray.drifters.vocabulary import Ecm, Grade, Post, Skill, WeaponType
from starfray.files.notation import as_key, whole
from starfray.files.notes import assume

# The Hull Points at which each Scale from 2 up begins, as in the roster.
LEAST_HULL = (6, 13, 16, 26, 34, 46, 64, 90, 130)
SYSTEM_SHARE = 0.6  # of the Hull Points, as on the KR-41
SMALL_CRAFT = 2  # Scale, up to which the pilot is all the crew that Fixed weapons need
USUAL = {
    "handling": "Handling +0",
    "armor": "Armor 0",
    "deflection": "Deflection 0",
    "dissipation": "Heat Dissipation 2",
    "heat_threshold": "Heat Threshold 10",
    "minimum_crew": "a minimum crew of 1",
}
ADDED_TO = ("mounts", "fittings", "ai_packages", "bays")
DEFENSES: dict[str, TypeAdapter[Any]] = {"ecm": TypeAdapter(AnyEcm)}
DEFENSES |= {f"{kind.key}_screen": TypeAdapter(AnyScreen) for kind in WeaponType}
LISTS = ("equipment", "defenses", "screens", "traits", "systems", "components")


def understand(table: dict[str, Any]) -> dict[str, Any]:
    table = dict(table)
    _read_notation(table)
    weapons = _weapons(table)
    if type(hull := whole(table.get("hull_points"))) is int:
        _size_up(table, hull)
    if weapons is not None and "power" not in table:
        table["power"] = min(_full_load(table, weapons), MAX_POWER)
        assume(
            f"It gives no Power Capacity, so it has {table['power']}: enough for all it carries."
        )
    if table.get("ai_packages") and "ai_channels" not in table:
        table["ai_channels"] = 1
        assume("Its AI lists no Active Channels, so it has 1.")
    _man(table, weapons or [], weapons is not None)
    if unstated := [words for key, words in USUAL.items() if key not in table]:
        assume(f"As it does not say otherwise, it has {', '.join(unstated)}.")
    return table


def _read_notation(table: dict[str, Any]) -> None:
    """Keys that hold a line of the book's, and stand for several of ours."""
    if isinstance(given := table.get("deflection"), str) and re.search(r"\d\D+\d", given):
        table |= printed.deflections(given)
    if isinstance(given := table.get("mounts"), str):
        table["mounts"] = weapon_lines.entries(given)
    if isinstance(given := table.get("bays"), str):
        table["bays"] = [bay for item in printed.items_of(given) for bay in equipment.bays(item)]
    for key in ("fittings", "ai_packages"):
        if isinstance(given := table.get(key), str):
            table[key] = printed.items_of(given)
    things = take_equipment(table)
    if things and not all(isinstance(table.get(key, ()), list | tuple) for key in ADDED_TO):
        raise ValueError(f"Each of {', '.join(ADDED_TO)} is a list")
    equipment.fit(table, things)
    if type(given := table.get("crew")) in (int, str):
        del table["crew"]
        table |= crew_lines.muster(str(given))


def take_equipment(table: dict[str, Any]) -> list[str]:
    """The things under the keys that list them in the book's words."""
    things = []
    for key in (key for key in LISTS if key in table):
        given, read = table.pop(key), equipment.screens if key == "screens" else equipment.entries
        for line in given if isinstance(given, list | tuple) else [given]:
            things += read(printed.tidy(line))
    if "ram_protected" in table:
        things.append(f"Ram-Protected: {table.pop('ram_protected')}")
    return things


def _weapons(table: dict[str, Any]) -> list[Weapon] | None:
    """None if there is a fault in them, which their field is left to report."""
    given = table.get("mounts", ())
    if not isinstance(given, list | tuple):
        return None
    if len(given) > MAX_MOUNTS:
        reason = f"A ship has at most {MAX_MOUNTS} mounts, which is the limit"
        raise refusal(given[MAX_MOUNTS], f"{reason}. Like weapons in one arc can be one battery")
    try:
        table["mounts"] = [Weapon.model_validate(weapon) for weapon in given]
    except ValueError:
        table.setdefault("power", 0)
        return None
    return list(table["mounts"])


def _size_up(table: dict[str, Any], hull: int) -> None:
    if "scale" not in table:
        table["scale"] = 1 + bisect_right(LEAST_HULL, hull)
        assume(f"Its Scale is {table['scale']}, going by its {hull} Hull Points.")
    if "system_points" not in table:
        share = round(SYSTEM_SHARE * max(min(hull, MAX_HULL_POINTS), 1))
        table["system_points"] = min(share, MAX_SYSTEM_POINTS)
        assume(f"It has {table['system_points']} System Points, going by its {hull} Hull Points.")


def _full_load(table: dict[str, Any], weapons: list[Weapon]) -> int:
    load = sum(weapon.power * (1 + weapon.linked_rating) for weapon in weapons)
    for key, reader in DEFENSES.items():
        try:
            defense = reader.validate_python(table.get(key, "none"))
        except ValueError:
            continue  # its field reports it
        if isinstance(defense, Grade):
            defense = Screen.graded(defense)
        elif isinstance(defense, Ecm):
            defense = Countermeasures.graded(defense)
        load += defense.power
    return load


def _man(table: dict[str, Any], weapons: list[Weapon], armed_as_given: bool) -> None:
    """Seat the people who are listed, and make up the complement with a standard crew."""
    listed, skills = table.get("crew", []), table.pop("crew_skills", None)
    complement = _count(table.pop("complement", None))
    if not isinstance(listed, list | tuple):
        return
    if not armed_as_given:
        table["crew"] = ["helm"]  # so that only the weapon's fault is reported
        return
    if len(listed) > MAX_CREW:
        reason = f"At most {MAX_CREW} of the crew are listed, which is the limit"
        raise refusal(listed[MAX_CREW], f"{reason}. Give the rest as a number")
    names = [weapon.called for weapon in weapons]
    people = [_person(given, names) for given in listed]
    seats = _seats(table, weapons)
    _seat(people, listed, seats, len(weapons))
    if complement is None and "crew" not in table:
        least = whole(table.get("minimum_crew", 1))
        complement = max(_needed(table, weapons), least if type(least) is int else 1)
        assume(f"It lists no crew, so it has {complement}.")
    standard = _standard(skills)
    hands = [seat for seat in seats if seat not in map(_post_of, people)] + [MARINE] * MAX_CREW
    hands = hands[: max(min(complement or 0, MAX_CREW) - len(people), 0)]
    if hands:
        assume(f"The crew who are not listed are, in order: {', '.join(hands)}.")
    people += [{"grade": "regular", "post": seat} for seat in hands]
    table["crew"] = [_trained(person, standard) for person in people]
    if complement and complement > MAX_CREW:
        _scale_down(table, complement)
    taken = [*map(_post_of, people)]
    if idle := [
        weapon.called
        for mount, weapon in enumerate(weapons)
        if f"mount_{mount}" not in taken and not _is_the_pilots(table, weapon)
    ]:
        assume(f"No gunner is seated at the {', '.join(idle)}: others must stand in to fire.")


def _count(given: object) -> int | None:
    if given is None:
        return None
    if type(count := whole(given)) is not int or count < 1:
        raise refusal(given, "A crew is at least 1: a drone's is its operator")
    return count


def _person(given: Any, weapons: Any) -> Any:
    try:
        if isinstance(given, str):
            return crew_lines.read(given, weapons)
        return {"post": None} | Crew.respelt(given) if isinstance(given, Mapping) else given
    except ValueError as error:
        raise refusal(given, str(error).rstrip(".")) from None


def _post_of(person: Any) -> str:
    post = person.get("post") if isinstance(person, dict) else getattr(person, "post", None)
    return post.key if isinstance(post, Post) else crew_lines.post_called(post) or as_key(post)


def _standard(given: object) -> dict[str, Any]:
    if isinstance(given, Mapping):
        return Crew.respelt(given)
    try:
        return {} if given is None else crew_lines.skills(str(given))
    except ValueError as error:
        raise refusal(given, str(error)) from None


def _trained(person: Any, standard: dict[str, Any]) -> Any:
    """`crew_skills` holds for whoever has no figures of their own."""
    if not isinstance(person, dict) or person.keys() & {*crew_lines.POOLS}:
        return person
    own = {key: value for key, value in person.items() if (key, value) != ("grade", "regular")}
    return person | standard | own


def _is_the_pilots(table: dict[str, Any], weapon: Weapon) -> bool:
    return whole(table.get("scale")) in range(SMALL_CRAFT + 1) and is_fixed(weapon)  # type: ignore[arg-type]


def _seats(table: dict[str, Any], weapons: list[Weapon]) -> list[str]:
    """In the order in which a crew fills them."""
    order = sorted(range(len(weapons)), key=lambda mount: _is_the_pilots(table, weapons[mount]))
    guns = [f"mount_{mount}" for mount in order]
    rest = ["sensors", "captain", "medical", "astrogation"]
    return ["helm", *guns[:1], "engineering", *guns[1:], *rest]


def _needed(table: dict[str, Any], weapons: list[Weapon]) -> int:
    if whole(table.get("scale")) in range(SMALL_CRAFT + 1):
        return 1 + any(not _is_the_pilots(table, weapon) for weapon in weapons)
    return len(("helm", "engineering", "sensors")) + len(weapons)


def _seat(people: list[Any], listed: Any, seats: list[str], mounts: int) -> None:
    """Gunners take the next weapon, and those with no post the seat that their skills suit."""
    for anywhere in (False, True):
        for person, given in zip(people, listed, strict=True):
            if not isinstance(person, dict):
                continue
            free = [seat for seat in seats if seat not in map(_post_of, people)]
            if _post_of(person) == GUNNER:
                guns = [seat for seat in free if seat.startswith("mount")]
                person["post"] = guns[0] if guns else MARINE
                if not guns:
                    assume("A gunner with no weapon left has no station.")
            elif anywhere and "post" not in person:
                person["post"] = max(free, key=lambda seat: _ranks(person, seat), default=MARINE)
                assume(f'"{given}" names no station, and takes {person["post"]}.')
    _one_to_a_seat(people, listed, mounts)


def _ranks(person: dict[str, Any], seat: str) -> int:
    return int(person.get(Skill.at(SKILL_AT[Post.named(seat)]).key, 0))


def _one_to_a_seat(people: list[Any], listed: Any, mounts: int) -> None:
    """In a block, a second pilot or engineer is a spare hand. A ship file is refused for one."""
    posts = [*map(_post_of, people)]
    for place, (post, given) in enumerate(zip(posts, listed, strict=True)):
        if not printed.is_from_a_block(given):
            continue
        if post.startswith("mount") and int(post.removeprefix("mount_")) >= mounts:
            raise refusal(given, "It has no such weapon. Mounts are numbered from 0")
        if post != MARINE and post in posts[:place]:
            people[place]["post"] = MARINE
            assume(f'"{given}" finds the seat taken, and has no station.')


def _scale_down(table: dict[str, Any], complement: int) -> None:
    assume(f"Of its crew of {complement:,}, {MAX_CREW} take part.")
    if type(least := whole(table.get("minimum_crew"))) is int and least > 0:
        table["minimum_crew"] = math.ceil(min(least, complement) * MAX_CREW / complement)
        assume(f"Its minimum crew of {least:,} is {table['minimum_crew']} of those.")
