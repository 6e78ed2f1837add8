"""Void Drifters for people: the line of bands, the ships' sheets, dice, and orders in context."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from starfray.core.agenda import then
from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots, enemy_slots, flagship, opposing, side_size
from starfray.drifters.actions import FREE, MANEUVER, ORDER_OF, PRICE, Order
from starfray.drifters.agenda import Decision, Step
from starfray.drifters.chases import chase_target
from starfray.drifters.crew import census, holder, in_zone
from starfray.drifters.dice import NUMBERED
from starfray.drifters.engineering import critical_named
from starfray.drifters.events import person_name, post_name, system_name, weapon_name
from starfray.drifters.initiative import begin_turn
from starfray.drifters.interception import nth_heaviest, weight_of_hit
from starfray.drifters.space import band_from, covers, shown_facing, toward
from starfray.drifters.spend_table import Spend
from starfray.drifters.state import ORBIT, Battle, Pose, Ship
from starfray.drifters.systems import armor, is_flying, is_unseen, out_of_control, speed
from starfray.drifters.vocabulary import (
    GRID,
    Arc,
    Band,
    Critical,
    Die,
    Face,
    Facing,
    Hazard,
    Post,
    Station,
    System,
    Zone,
)
from starfray.drifters.weapons import added_system_damage, is_loaded, listed_damage
from starfray.guide import Gauge, Guide, Sheet, holding
from starfray.render import narration
from starfray.render.bands import Bands
from starfray.render.canvas import (
    BEAM,
    CAPITAL,
    GOLD,
    HEAT,
    SIDE_COLOURS,
    Canvas,
    Colour,
    faded,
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


def show_dice(purpose: int, dice: Sequence[narration.Die], modifier: int) -> str:
    """`Mastery 4 12, Ability 7 against Trial 3 3`. The net result is an event of its own."""
    if dice and dice[0].kind == NUMBERED:
        return narration.add_up(purpose, dice, modifier)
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
        return next(s.text for s in Spend if (s.check, s.effect) == (battle.check.roll, choice))
    if order == Order.FIRE:
        return f"Fire the {weapon_name(ship.design, battle.turn.post - Post.MOUNT_0)}"
    if order == Order.ASSIST:
        return f"Have {person_name(ship.design, battle.turn.person)} assist a check"
    if task.decision == Decision.RESTORE:
        return f"Repair {Critical.at(critical_named(order)).text}"
    if order == Order.STOP_HIT:
        hit = battle.volley.hits[nth_heaviest(battle.volley, choice)]
        return f"Choose the hit for {weight_of_hit(hit)}{', with a Critical Hit' * hit.critical}"
    named = task.other if task.decision == Decision.PINPOINT else battle.order.target
    aimed = task.decision == Decision.PINPOINT or (
        task.decision == Decision.DETAIL and battle.order.order != Order.FIRE_FIXED
    )
    owner = battle.ships[named] if aimed and named != NOBODY else ship
    if order == Order.SYSTEM and System.MOUNT_0 <= choice < System.BAY_0:
        mount = choice - System.MOUNT_0
        return f"Choose mount {mount}, the {weapon_name(owner.design, mount)}"
    if order == Order.SYSTEM and choice == GRID and task.decision == Decision.DETAIL:
        suite = battle.order.order == Order.BOOST_POINT_DEFENSE
        return "Choose the point defense suite" if suite else None
    if order == Order.CREW:
        post = owner.crew[choice].post
        seat = "" if post == NOBODY else f", at {post_name(owner.design, post)}"
        return f"Choose {person_name(owner.design, choice)}{seat}"
    return None


def _move(order: int, bands: int) -> str:
    return (
        f"{'Advance' if order == Order.ADVANCE else 'Break'} {bands} band{'s' if bands > 1 else ''}"
    )


def _is_open(ship: Ship, viewer: int) -> bool:
    """Whether the viewer knows the ship's Heat, marks, ammunition and Critical Hits."""
    return viewer in (NOBODY, ship.side) or ship.scanned


def _in_sight(ship: Ship, viewer: int) -> bool:
    return is_flying(ship) and (viewer in (NOBODY, ship.side) or not ship.hidden)


def _nearest(battle: Battle, slot: int, viewer: int) -> int:
    """Of the enemies that the viewer can see."""
    ships = battle.ships
    seen = (other for other in enemy_slots(battle, slot) if _in_sight(ships[other], viewer))
    return min(
        seen, key=lambda o: abs(ships[o].pose.place - ships[slot].pose.place), default=NOBODY
    )


def _facing(ship: Ship, other: int, viewer: int) -> int:
    """A Hard Turn conceals the true one from the enemy."""
    own = viewer in (NOBODY, ship.side)
    return ship.pose.bearings[other] if own else shown_facing(ship, other)


class DriftersGuide(Guide, battle=Battle):
    range_keys = ("terms", "starting_range")

    def sheet(self, battle: Battle, slot: int, viewer: int) -> Sheet:
        ship, design = battle.ships[slot], battle.ships[slot].design
        known, own = _is_open(ship, viewer), viewer in (NOBODY, ship.side)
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
        if not _in_sight(ship, viewer):
            return Sheet(gauges, ["stowed" if ship.stowed and seen else "hidden"])
        figures = {
            "Speed": str(speed(ship) if own else design.speed),
            "Armor": str(armor(ship) if known else design.armor),
        }
        if (nearest := _nearest(battle, slot, viewer)) != NOBODY:
            figures["Range"] = Band.at(band_from(ship.pose, battle.ships[nearest])).text
            figures["Arc to enemy"] = Facing.at(_facing(ship, nearest, viewer)).text
        notes = _notes(battle, slot) + (_troubles(ship) if known else ["not scanned"])
        if own and (empty := _empty_seats(ship)):
            figures["Empty"] = ", ".join(empty)
        weapons = [_weapon_line(ship, mount, known) for mount in range(design.mount_count)]
        return Sheet(gauges, notes, figures, weapons)

    def station(self, battle: Battle, action: int) -> str | None:
        task, order = battle.task, ORDER_OF[action]
        if task.decision != Decision.ORDER or order == Order.PASS:
            return None
        price = {MANEUVER: "Maneuvers", FREE: "free"}.get(PRICE[order], "Actions")
        return f"{Station.at(task.station).text}: {price}"

    def briefing(self, battle: Battle) -> str:
        task, result = battle.task, battle.check.result
        if task.decision == Decision.BOONS:
            return f"Boons left: {result.boons}. Breakthroughs: {result.breakthroughs}."
        if task.decision == Decision.BANES:
            return f"Banes left: {result.banes}. Calamities: {result.calamities}."
        if task.decision == Decision.INTERCEPT:
            return f"Hits incoming: {battle.volley.hit_count}."
        if task.decision in (Decision.TARGET, Decision.DETAIL, Decision.DONOR, Decision.ASSIST):
            order, choice = Order.at(battle.order.order), battle.order.choice
            return (
                f"{_move(order, choice) if order in (Order.ADVANCE, Order.BREAK) else order.text}."
            )
        if task.decision == Decision.MEND:
            return f"System Damage still to be repaired: {task.amount}."
        if task.decision == Decision.ORDER:
            count = battle.turn.order_count
            return f"Orders declared: {count}. They resolve together, after the last station's."
        return ""

    def die(self, battle: Battle, die: narration.Die) -> tuple[str, Colour | None]:
        if die.kind == NUMBERED:
            return str(die.face), None
        face = Face.at(battle.die_faces[die.kind].faces[die.face - 1])
        counts = zip(SYMBOLS, (face.successes, face.boons), strict=True)
        shown = "".join(pair[count < 0] * abs(count) for pair, count in counts)
        return WILD_SYMBOLS.get(face, shown), DIE_COLOURS[die.kind]

    def give_turn(self, battle: Battle, slot: int) -> None:
        """Its side has the first Initiative slot, and the sides then take slots by turns."""
        side, ships = battle.ships[slot].side, battle.ships
        flying = [ships[other] for other in all_slots(battle) if is_flying(ships[other])]
        sides = [ship.side for ship in flying]
        turns = sorted((sides[:n].count(own), own != side, own) for n, own in enumerate(sides))
        for ship in flying:
            ship.has_slot = ship.waiting = True
        for number, (*_, own) in enumerate(turns):
            battle.slots[number].side = own
        battle.slot_count, battle.next_slot = len(turns), 1
        if battle.wins_ties == NOBODY:
            battle.wins_ties = side
        if is_flying(ships[slot]):
            begin_turn(battle, slot)
        then(battle, Step.NEXT_SLOT)
        then(battle, Step.ROUND)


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
        *((ship.marks[s], f"{system_name(ship.design, s)}: marks {ship.marks[s]}") for s in System),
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
    name = weapon_name(ship.design, mount)
    return f"{name[0].upper()}{name[1:]}: {', '.join(details)}"


def draw(battle: Battle, canvas: Canvas) -> None:
    ships, turn, volley = battle.ships, battle.turn, battle.volley
    seen = [slot for slot in all_slots(battle) if _in_sight(ships[slot], canvas.viewer)]
    declaring = canvas.commanding and turn.ship == canvas.focus and not turn.resolving
    own = canvas.viewer in (NOBODY, ships[canvas.focus].side)
    centre = canvas.focus if own or canvas.focus in seen else flagship(battle, canvas.viewer)
    here = turn.pose if declaring and own else ships[centre].pose
    bands = Bands(battle, canvas, [here.place, *(ships[slot].pose.place for slot in seen)])
    bands.draw(here.place, Band, Band.LONG)
    spots = {slot: bands.spot(slot, ships[slot].pose.place) for slot in seen}
    for slot, at in spots.items():
        for other, colour in ((ships[slot].docked_with, BEAM), (ships[slot].held_by, HEAT)):
            if other in spots:
                canvas.line([at, spots[other]], colour, 3)
    if volley.ship in spots and volley.target in spots:
        canvas.line([spots[volley.ship], spots[volley.target]], faded(GOLD, 150))
    if declaring and own and canvas.focus in spots:
        _draw_plan(battle, bands, here)
    for slot in seen:
        _draw_ship(battle, bands, slot)
    for side in (Side.RED, Side.BLUE):
        line = battle.lines[side]
        if line.starting_strength:
            words = f"Battle Strength {line.strength} of {line.starting_strength}"
            at = (10, canvas.width - 10)[side], canvas.height - 14
            canvas.text(at, words, SIDE_COLOURS[side], 12, "lr"[side] + "m")


def _heading(battle: Battle, slot: int, viewer: int, planned: Pose | None = None) -> float:
    """The bow's direction, given the facing in which the ship has its nearest enemy."""
    ship, other = battle.ships[slot], _nearest(battle, slot, viewer)
    if other == NOBODY:
        return 180.0 * ship.side
    facing = planned.bearings[other] if planned else _facing(ship, other, viewer)
    return 90 - 90 * toward(battle, slot, planned or ship.pose, other) - 90 * facing


def _size(battle: Battle, bands: Bands, slot: int) -> float:
    ship = battle.ships[slot]
    return bands.size(ship.side, 0.5 + 0.07 * min(ship.design.scale, 7))


def _build(ship: Ship) -> int:
    return min(max(ship.design.scale - 2, 0) // 2, CAPITAL)


def _draw_plan(battle: Battle, bands: Bands, pose: Pose) -> None:
    """A ghost where the orders declared so far should leave the ship, and the moves from there."""
    canvas, slot = bands.canvas, bands.canvas.focus
    ship, at = battle.ships[slot], bands.spot(slot, pose.place)
    heading = _heading(battle, slot, canvas.viewer, pose)
    if (pose.place, heading) != (ship.pose.place, _heading(battle, slot, canvas.viewer)):
        canvas.ship(at, heading, faded(GOLD, 90), _size(battle, bands, slot), build=_build(ship))
    way = toward(battle, slot, pose, _nearest(battle, slot, ship.side))
    for order, sign in ((Order.ADVANCE, way), (Order.BREAK, -way)):
        for choice in range(len(order.choices)):
            canvas.course(order + choice, [at, bands.spot(slot, pose.place + sign * (choice + 1))])


def _draw_ship(battle: Battle, bands: Bands, slot: int) -> None:
    ship, canvas = battle.ships[slot], bands.canvas
    at, heading = bands.spot(slot, ship.pose.place), _heading(battle, slot, canvas.viewer)
    colour = faded(SIDE_COLOURS[ship.side], 100 if ship.hidden else 255)
    size, known = _size(battle, bands, slot), _is_open(ship, canvas.viewer)
    reach = size * (2.2 if side_size(battle, ship.side) == 1 else 1.6)
    for mount in range(ship.design.mount_count):
        for facing in Facing:
            if covers(ship.design.mounts[mount], facing) and (not known or is_loaded(ship, mount)):
                middle = heading + 90 * facing
                canvas.wedge(at, reach, middle - 44, middle + 44, faded(colour, 26))
    label, side = canvas.short_name(slot), bands.label_side(slot)
    canvas.ship(
        at, heading, colour, size, slot=slot, build=_build(ship), label=label, label_side=side
    )
