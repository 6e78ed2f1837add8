"""A ship as a stat block, which reads back as the same ship."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from starfray.drifters import stat_block
from starfray.drifters.notation import crew_lines, weapon_lines
from starfray.drifters.parts import Countermeasures, Crew, Screen, Suite, Weapon
from starfray.drifters.vocabulary import Band, Ecm, Grade, Model, Post, Talent, WeaponType
from starfray.files.notes import taking_notes

if TYPE_CHECKING:
    from starfray.drifters.ships import Hull, Ship

RATED = {"pierce": "Pierce", "blast": "Blast", "point_defense": "Point Defense"}
RATED |= {"slow_firing": "Slow-Firing", "ammo": "Limited Ammo"}
SEATS = {Post.CAPTAIN: "Captain", Post.HELM: "Helm", None: "Marine"}


def write(ship: Ship, roster: Collection[Hull]) -> str:
    """A carried craft that is not the `roster`'s is only named, as a block has no room for it."""
    lines = [*_figures(ship), *(f"Weapon: {_weapon(weapon)}" for weapon in ship.mounts)]
    lines += _defenses(ship)
    if ship.fittings:
        lines.append(f"Traits: {', '.join(fitting.text for fitting in ship.fittings)}")
    for bay in ship.bays:
        craft = ", ".join(
            one.name + " of its own figures" * (one not in roster) for one in bay.craft
        )
        lines.append(f"Bay: {bay.kind.text}" + f" ({craft})" * bool(craft))
    lines += [f"Crew: {len(ship.crew)}", *map(_person, ship.crew)]
    heading = [ship.name, ship.summary]
    brief = "\n".join([*heading, *lines[: len([*_figures(ship)])]])
    if _read_back(stat_block.read, brief, "name", "summary") != [ship.name, ship.summary or None]:
        heading = [f"Name: {ship.name}", ship.summary and f"Summary: {ship.summary}"]
    return "\n".join(filter(None, heading + lines)) + "\n"


def _read_back(read: Callable[[str], dict[str, Any]], text: str, *keys: str) -> list[Any] | None:
    with taking_notes(), suppress(ValueError):
        table = read(text)
        return [table.get(key) for key in keys]
    return None


def _figures(ship: Ship) -> Iterator[str]:
    sides = [] if ship.side_deflection is None else [ship.side_deflection] * 2
    yield f"Scale: {ship.scale}"
    yield f"Speed: {ship.speed}"
    yield f"Handling: {ship.handling:+}"
    yield f"Armor: {ship.armor}"
    yield f"Deflection: {' / '.join(map(str, [ship.deflection, *sides, ship.aft_deflection]))}"
    yield f"Hull Points: {ship.hull_points}"
    yield f"System Points: {ship.system_points}"
    yield f"Heat Dissipation: {ship.dissipation}"
    yield f"Heat Threshold: {ship.heat_threshold}"
    yield f"Power Capacity: {ship.power}"
    yield f"Minimum Crew: {ship.minimum_crew}"


def _weapon(weapon: Weapon) -> str:
    system = weapon.system_damage or (weapon.damage - weapon.hull_damage)
    harm = [f"{weapon.hull_damage} Hull"] if weapon.hull_damage or not system else []
    nearest = "" if weapon.min_range == Band.ENGAGED else f"{weapon.min_range.text}-"
    figures = [
        " + ".join(harm + [f"{system} System"] * bool(system)),
        nearest + weapon.max_range.text,
        f"Crit {weapon.crit or 'none'}",
        f"{weapon.heat} Heat",
        f"Power {weapon.power}",
        weapon.type.text,
        *(
            f"{words} {getattr(weapon, key)}"
            for key, words in RATED.items()
            if getattr(weapon, key)
        ),
        *([f"Linked {weapon.linked}"] if weapon.linked is not None else []),
        *([f"Salvo {weapon.salvo}"] if weapon.salvo > 1 else []),
        *([] if weapon.interceptable is None else [f"Interceptable {weapon.interceptable.text}"]),
        *(tag.text for tag in weapon.tags),
    ]
    count = f" x{weapon.guns}" * (weapon.guns > 1)
    line = f"{weapon.arc.text} {weapon.called}{count} ({', '.join(figures)})"
    name, model, guns = _read_back(weapon_lines.read, line, "name", "model", "guns") or [0] * 3
    if (name, model or Model.GUN, guns or 1) == (weapon.name, weapon.model, weapon.guns):
        return line
    figures += [f"model {weapon.model.text}"] * (weapon.model != Model.GUN)
    return f'{weapon.arc.text} "{weapon.called}" x{weapon.guns} ({", ".join(figures)})'


def _dice(count: int, kind: str) -> str:
    return f"{count} {kind} {'Die' if count == 1 else 'Dice'}"


def _defenses(ship: Ship) -> Iterator[str]:
    for kind, given in zip(WeaponType, ship.screens, strict=True):
        if given != Grade.NONE:
            screen = Screen.graded(given) if isinstance(given, Grade) else given
            figures = f"{screen.reduction}, {_dice(screen.banes, 'Bane')}, Power {screen.power}"
            yield f"{kind.text.title()} Screen: Damage Reduction {figures}"
    if ship.ecm != Ecm.NONE:
        ecm = Countermeasures.graded(ship.ecm) if isinstance(ship.ecm, Ecm) else ship.ecm
        yield f"ECM: {ecm.kind.text}, {_dice(ecm.banes, 'Bane')}, Power {ecm.power}"
    if (fitted := ship.point_defense_suite) != Grade.NONE:
        suite = Suite.graded(fitted) if isinstance(fitted, Grade) else fitted
        pool = f"{suite.mastery} Mastery and " * bool(suite.mastery) + _dice(
            suite.ability, "Ability"
        )
        yield f"Point Defense Suite: {pool}, Interception Rating {suite.rating}"
    if ship.chaff:
        yield f"Chaff: {ship.chaff}"
    if ship.ram:
        yield f"Ram: {ship.ram} Hull"
    if ship.ai_channels or ship.ai_packages:
        channels = f"{ship.ai_channels} Active Channel{'s' * (ship.ai_channels != 1)}"
        yield f"Directive AI: {', '.join([*(one.text for one in ship.ai_packages), channels])}"


def _person(member: Crew) -> str:
    """Only the figures that the person's grade does not give."""
    with taking_notes():
        usual = Crew.model_validate({"post": member.post, "grade": member.grade})
    keys = (*crew_lines.POOLS, "resistance", "wound_points")
    own = [key for key in keys if getattr(member, key) != getattr(usual, key)]
    figures = [f"{key.replace('_', ' ').title()} {getattr(member, key)}" for key in own]
    if member.grade or not {*own} & {*crew_lines.POOLS}:
        figures.insert(0, member.grade or "untrained")
    figures += [one.text + " talent" * (one != Talent.ENGINEERS_KIT) for one in member.talents]
    if member.post is not None and member.post >= Post.MOUNT_0:
        seat, figures = "Gunner", [member.post.text, *figures]
    else:
        seat = SEATS.get(member.post) or Post.at(member.post or 0).text
    if member.name is None:
        return f"{seat}: {', '.join(figures)}"
    plain = member.name.replace(" ", "").isalpha() and not crew_lines.FIGURES.read(member.name)[0]
    name = member.name if plain or '"' in member.name else f'"{member.name}"'
    return f"{seat}: {name} ({', '.join(figures)})"
