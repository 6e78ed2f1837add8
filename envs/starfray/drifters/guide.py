"""Void Drifters in a player's terms: ship sheets, briefings, and orders in context."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from starfray.core import events
from starfray.core.labels import told_apart
from starfray.core.names import NOBODY, SIDES, Combatant
from starfray.core.sides import all_slots, enemy_slots, opposing
from starfray.drifters.actions import FREE, MANEUVER, ORDER_OF, PRICE, Order
from starfray.drifters.forecast import forecast
from starfray.drifters.rules.chases import chase_target
from starfray.drifters.rules.combat.interception import nth_heaviest, weight_of_hit
from starfray.drifters.rules.combat.weapons import added_system_damage, listed_damage
from starfray.drifters.rules.crew import census, holder, in_zone, is_boarded, is_up
from starfray.drifters.rules.dice import NUMBERED
from starfray.drifters.rules.endings import toward_forfeit
from starfray.drifters.rules.space import band_from, shown_facing
from starfray.drifters.rules.spends.spending import cost_of
from starfray.drifters.rules.stations.engineering import critical_named
from starfray.drifters.rules.systems import armor, is_flying, is_unseen, out_of_control, speed
from starfray.drifters.state import ORBIT, Battle, Ship
from starfray.drifters.vocabulary import (
    GRID,
    Arc,
    Band,
    Critical,
    Die,
    Face,
    Facing,
    Goal,
    Hazard,
    Post,
    Station,
    System,
    Zone,
)
from starfray.drifters.vocabulary.agenda import Decision
from starfray.drifters.vocabulary.events import mount_name, person_name, post_name, system_name
from starfray.drifters.vocabulary.spends import RARE, Spend
from starfray.guide import Gauge, Guide, Sheet, holding
from starfray.render.canvas import (
    Colour,
)

DIE_COLOURS = (
    (250, 214, 80),
    (110, 210, 130),
    (150, 215, 250),
    (240, 100, 100),
    (180, 135, 240),
    (150, 155, 170),
)
SYMBOLS = "\u2726\u2715", "\u25b2\u25bc"  # Success and Failure; Boon and Bane
WILD_SYMBOLS = {Face.BREAKTHROUGH: "\u2605", Face.CALAMITY: "\u2620"}
PASSING = {
    Decision.ORDER: "Declare nothing more",
    Decision.HANGAR: "Launch and recover nothing more",
    Decision.BOONS: "Leave the rest unspent",
    Decision.BANES: "Leave the rest unspent",
    Decision.INTERCEPT: "Let it through",
    Decision.EXTRA_MOVE: "Stay put",
    Decision.REACTION: "Hold fire",
    Decision.REACTION_MODE: "Fire as it is set",
    Decision.PURSUIT: "Let it go",
    Decision.OFFSET: "Come out where planned",
    Decision.KNOCK_OUT: "Save the loss for a larger ship",
}


def show_dice(purpose: int, dice: Sequence[events.Die], modifier: int) -> str:
    """`Mastery 4 12, Ability 7 against Trial 3 3`. The net result is an event of its own."""
    if dice and dice[0].kind == NUMBERED:
        return events.add_up(purpose, dice, modifier)
    sides: tuple[list[str], list[str]] = [], []
    for kind, group in groupby(dice, lambda die: die.kind):
        faces = " ".join(str(die.face) for die in group)
        sides[kind >= Die.PERIL].append(f"{Die.at(kind).text} {faces}")
    good, bad = (", ".join(side) for side in sides)
    return (good or "no dice") + (f" against {bad}" if bad else "")


def describe(battle: Battle, action: int) -> str | None:
    task, order = battle.task, ORDER_OF[action]
    choice, ship = action - order, battle.ships[task.ship]
    if order == Order.PASS:
        at_helm = task.decision == Decision.ORDER and battle.turn.post == Post.HELM
        return "Hold Position" if at_helm else PASSING.get(Decision.at(task.decision))
    if order in (Order.ADVANCE, Order.BREAK):
        return _move(order, choice + 1)
    if order == Order.SPEND:
        return _spend(battle, action).text
    if order == Order.FIRE:
        return f"Fire {post_name(ship.design, battle.turn.post)}"
    if order == Order.ASSIST:
        return f"Have {person_name(ship.design, battle.turn.person)} assist a check"
    if task.decision == Decision.RESTORE:
        return f"Repair {Critical.at(critical_named(order)).text}"
    if order == Order.STOP_HIT:
        hit = battle.volley.hits[nth_heaviest(battle.volley, choice)]
        return (
            f"Choose the hit for {weight_of_hit(hit)} damage{' and a Critical Hit' * hit.critical}"
        )
    named = task.other if task.decision == Decision.PINPOINT else battle.order.target
    aimed = task.decision == Decision.PINPOINT or (
        task.decision == Decision.DETAIL and battle.order.order != Order.FIRE_FIXED
    )
    owner = battle.ships[named] if aimed and named != NOBODY else ship
    if order == Order.SYSTEM and System.MOUNT_0 <= choice < GRID:
        return f"Choose {system_name(owner.design, choice)}"
    if order == Order.KNOCK_OUT:
        scales = [f"ship of Scale {each.scale}" for each in battle.lines[task.amount].ships]
        return f"Knock out the {told_apart(scales, choice)}"
    if order == Order.SYSTEM and choice == GRID and task.decision == Decision.DETAIL:
        suite = battle.order.order == Order.BOOST_POINT_DEFENSE
        return "Choose the point defense suite" if suite else None
    if order == Order.CREW:
        post = owner.crew[choice].post
        moved = post not in (NOBODY, owner.design.crew[choice].post) or post >= Post.MOUNT_0
        seat = f", at {post_name(owner.design, post)}" if moved else ""
        return f"Choose {person_name(owner.design, choice)}{seat}"
    return None


def _move(order: int, bands: int) -> str:
    return (
        f"{'Advance' if order == Order.ADVANCE else 'Break'} {bands} band{'s' if bands > 1 else ''}"
    )


def is_open(ship: Ship, viewer: int) -> bool:
    """Whether the viewer knows the ship's Heat, marks, ammunition and Critical Hits."""
    return viewer in (NOBODY, ship.side) or ship.scanned


def in_sight(ship: Ship, viewer: int) -> bool:
    return is_flying(ship) and (viewer in (NOBODY, ship.side) or not ship.hidden)


def nearest_seen(battle: Battle, slot: int, viewer: int) -> int:
    """Of the enemies that the viewer can see."""
    ships = battle.ships
    seen = (other for other in enemy_slots(battle, slot) if in_sight(ships[other], viewer))
    return min(
        seen, key=lambda o: abs(ships[o].pose.place - ships[slot].pose.place), default=NOBODY
    )


def facing_seen(ship: Ship, other: int, viewer: int) -> int:
    """A Hard Turn conceals the true one from the enemy."""
    own = viewer in (NOBODY, ship.side)
    return ship.pose.bearings[other] if own else shown_facing(ship, other)


def sheet(battle: Battle, slot: int, viewer: int) -> Sheet:
    ship, design = battle.ships[slot], battle.ships[slot].design
    known, own = is_open(ship, viewer), viewer in (NOBODY, ship.side)
    seen = own or not is_unseen(battle, slot)
    hull = max(design.hull_points - ship.hull_damage, 0)
    systems = design.system_points - ship.system_damage
    gauges = [
        Gauge("Hull", hull if seen else None, design.hull_points),
        Gauge("Systems", systems if seen else None, design.system_points),
        Gauge("Heat", ship.heat if known else None, design.heat_threshold, rises=True),
    ]
    if not ship.in_play:
        return Sheet(gauges, ["out of the fight"])
    if not in_sight(ship, viewer):
        return Sheet(gauges, ["stowed" if ship.stowed and seen else "hidden"])
    figures = {
        "Speed": str(speed(ship) if own else design.speed),
        "Armor": str(armor(ship) if known else design.armor),
    }
    if (nearest := nearest_seen(battle, slot, viewer)) != NOBODY:
        figures["Range"] = Band.at(band_from(ship.pose, battle.ships[nearest])).text
        figures["Arc to enemy"] = Facing.at(facing_seen(ship, nearest, viewer)).text
    notes = _notes(battle, slot) + (_troubles(ship) if known else ["not scanned"])
    if own and (empty := _empty_seats(ship)):
        figures["Empty"] = ", ".join(empty)
    weapons = [_weapon_line(ship, mount, known) for mount in range(design.mount_count)]
    return Sheet(gauges, notes, figures, weapons + _decks(battle, slot), {"place": ship.pose.place})


def people_in(battle: Battle, slot: int, zone: int) -> list[tuple[int, str]]:
    """The side and the name of all who are up in one of a ship's zones."""
    return [
        (ship.side, person_name(ship.design, person).removeprefix("the "))
        for ship in battle.ships[: len(all_slots(battle))]
        for person, member in enumerate(ship.crew[: ship.design.crew_count])
        if (member.aboard, member.zone) == (slot, zone) and is_up(ship, person)
    ]


def is_contested(battle: Battle, slot: int) -> bool:
    """Whether there is a fight aboard, or a collar to start one through."""
    ship = battle.ships[slot]
    return ship.in_play and (is_boarded(battle, slot) or ship.docked_with != NOBODY)


def _decks(battle: Battle, slot: int) -> list[str]:
    def named(zone: int) -> str:
        return ", ".join(f"{SIDES[side]} {name}" for side, name in people_in(battle, slot, zone))

    zones = Zone if is_contested(battle, slot) else ()
    return [f"In {zone.text}: {named(zone)}" for zone in zones if named(zone)]


def station(battle: Battle, action: int) -> str | None:
    task, order = battle.task, ORDER_OF[action]
    if task.decision != Decision.ORDER or order == Order.PASS:
        return None
    price = {MANEUVER: "Maneuvers", FREE: "free"}.get(PRICE[order], "Actions")
    return f"{Station.at(task.station).text}: {price}"


def cost(battle: Battle, action: int) -> str:
    order, boons = ORDER_OF[action], battle.task.decision == Decision.BOONS
    if order == Order.SPEND:
        price = cost_of(battle, _spend(battle, action))
        rare, symbol = ("a Breakthrough", "Boon") if boons else ("a Calamity", "Bane")
        return (
            f"Costs {rare}."
            if price >= RARE
            else f"Costs {price} {symbol}{'s' * int(price > 1)}, or {rare}."
        )
    if battle.task.decision != Decision.ORDER or order == Order.PASS:
        return ""
    return {MANEUVER: "A Maneuver.", FREE: "Free."}.get(PRICE[order], "The Action.")


def _spend(battle: Battle, action: int) -> Spend:
    return next(
        s for s in Spend if (s.check, s.effect) == (battle.check.roll, action - Order.SPEND)
    )


def briefing(battle: Battle) -> str:
    task, result = battle.task, battle.check.result
    if task.decision == Decision.BOONS:
        return f"Boons left: {result.boons}. Breakthroughs: {result.breakthroughs}."
    if task.decision == Decision.BANES:
        return f"Banes left: {result.banes}. Calamities: {result.calamities}."
    if task.decision == Decision.INTERCEPT:
        return f"Hits incoming: {battle.volley.hit_count}."
    if task.decision in (Decision.TARGET, Decision.DETAIL, Decision.DONOR, Decision.ASSIST):
        order, choice = Order.at(battle.order.order), battle.order.choice
        return f"{_move(order, choice) if order in (Order.ADVANCE, Order.BREAK) else order.text}."
    if task.decision == Decision.MEND:
        return f"System Damage still to be repaired: {task.amount}."
    if task.decision == Decision.ORDER:
        count = battle.turn.order_count
        return f"Orders declared: {count}. They resolve together, after the last station's."
    return ""


def die(battle: Battle, die: events.Die) -> tuple[str, Colour | None]:
    if die.kind == NUMBERED:
        return str(die.face), None
    face = Face.at(battle.die_faces[die.kind].faces[die.face - 1])
    counts = zip(SYMBOLS, (face.successes, face.boons), strict=True)
    shown = "".join(pair[count < 0] * abs(count) for pair, count in counts)
    return WILD_SYMBOLS.get(face, shown), DIE_COLOURS[die.kind]


def _notes(battle: Battle, slot: int) -> list[str]:
    """What anyone who sees the ship can tell."""
    ship = battle.ships[slot]
    boarders = sum(in_zone(census(battle, slot, opposing(ship.side)), zone) for zone in Zone)
    chasing = ship.chase.against != NOBODY
    return holding(
        (out_of_control(ship), "out of control"),
        (ship.hidden, "hidden"),
        (ship.drifting, "drifting"),
        (ship.stance.evasion, "evading"),
        (ship.this_round.leaving, "leaving"),
        (ship.pose.elevation, "above" if ship.pose.elevation > 0 else "below"),
        (ship.altitude < ORBIT, f"altitude {ship.altitude}"),
        (chasing, f"chase {ship.chase.tally}/{chasing and chase_target(battle, slot)}"),
        (boarders, f"boarders {boarders}"),
    )


def _troubles(ship: Ship) -> list[str]:
    return holding(
        *(
            (ship.marks[s], f"{system_name(ship.design, s)}: {ship.marks[s]} marked")
            for s in System
        ),
        *((ship.criticals[critical], critical.text) for critical in Critical),
        *((ship.hazards[hazard], hazard.text) for hazard in Hazard),
    )


def _empty_seats(ship: Ship) -> list[str]:
    """Of those that were filled as the fight began."""
    posts = (member.post for member in ship.design.crew[: ship.design.crew_count])
    return [post_name(ship.design, p) for p in posts if p != NOBODY and holder(ship, p) == NOBODY]


def _weapon_line(ship: Ship, mount: int, known: bool) -> str:
    weapon, state = ship.design.mounts[mount], ship.mounts[mount]
    details = holding(
        (True, f"damage {listed_damage(weapon)}"),
        (added_system_damage(weapon), f"System Damage {weapon.system_damage}"),
        (True, Arc.at(weapon.arc).text),
        (True, f"{Band.at(weapon.min_range).text} to {Band.at(weapon.max_range).text}"),
        (known and weapon.ammo, f"{state.ammo} left"),
        (known and state.jammed, "jammed"),
        (known and state.reloading, "reloading"),
    )
    name = mount_name(ship.design, mount).removeprefix("the ")
    return f"{name[0].upper()}{name[1:]}: {', '.join(details)}"


def verdict(battle: Battle) -> str:
    if battle.terms.goal != Goal.FIGHT:
        return "Red had not done its task."
    shy = [side for side in Combatant if toward_forfeit(battle, side) >= 1]
    return "".join(f"The {side.text} side hung back too long to win on points." for side in shy)


GUIDE = Guide(
    sheet=sheet,
    station=station,
    briefing=briefing,
    die=die,
    cost=cost,
    forecast=forecast,
    completing=(Decision.TARGET, Decision.DETAIL),
    verdict=verdict,
)
