"""D6 for people: the field, a sheet for each ship, dice, and orders in context."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from starfray.core.agenda import then
from starfray.core.labels import called
from starfray.core.names import NOBODY
from starfray.core.orders import is_legal
from starfray.core.sides import all_slots, enemy_slots, fill
from starfray.core.state import MAX_SHIPS
from starfray.d6.actions import ENEMIES, LAST_FIRE, ORDER_OF, Order
from starfray.d6.codes import from_pips, spelt
from starfray.d6.combined_fire import largest_group
from starfray.d6.contacts import is_hidden, shows_weapons
from starfray.d6.dice import PLAIN, WILD
from starfray.d6.endings import FULL_WORTH, WORTH
from starfray.d6.geometry import COSINE, SINE, range_to, room_ahead, run_end, turned
from starfray.d6.hyperspace import WELL_REACH
from starfray.d6.mounts import guns_in_arc
from starfray.d6.piloting import planned_end, turn_for
from starfray.d6.reactions import cover_on
from starfray.d6.state import UNLIMITED, Battle, Ship, Zone
from starfray.d6.systems import (
    full_move,
    ionization,
    is_adrift,
    maneuverability,
    needs_free_move,
    penalty,
    shield_pips,
)
from starfray.d6.terrain import MARGIN, gate_count
from starfray.d6.vocabulary import (
    Arc,
    Condition,
    Contact,
    Decision,
    Goal,
    Kind,
    Level,
    Mount,
    Speed,
    Station,
    Step,
)
from starfray.errors import StarfrayError
from starfray.guide import Gauge, Guide, Sheet, holding
from starfray.render.canvas import (
    BEAM,
    CAPITAL,
    DIM,
    FAINT,
    FIGHTER,
    GOLD,
    SIDE_COLOURS,
    Canvas,
    Colour,
    Point,
    faded,
)
from starfray.render.narration import Die, add_up, ship_names

BORDER = 10
MOST_ROCKS = 24  # drawn in one zone
ROCK = (176, 160, 140)
WELL = (170, 130, 255)
TERRAIN_COLOURS = (
    (120, 170, 170),
    (120, 190, 150),
    (180, 190, 110),
    (230, 170, 90),
    (240, 120, 80),
    (235, 80, 140),
)
PASSING = {
    Decision.INITIATIVE: "Act first",
    Decision.DECLARE: "Declare no actions besides any move",
    Decision.ACT: "Do nothing with this action",
    Decision.FINAL_TURN: "Hold the heading",
    Decision.GUNS: "Fire every gun that bears",
    Decision.COMBINE: "Fire each gun for itself",
    Decision.DODGE: "Do not dodge",
    Decision.SHIELDS: "Leave the shields down",
    Decision.PAY: "Add an action for the reaction",
    Decision.STRUGGLE: "Submit to the tractor beam",
}
STATIONS = {
    "Pilot: course": range(Order.STRAIGHT, Order.SHORTEN),
    Station.GUNNER.text: range(Order.FIRE_0, Order.ONE_GUN),
    Station.SENSORS.text: range(Order.PASSIVE, Order.JUMP),
    Station.NAVIGATOR.text: range(Order.JUMP, Order.SHUT_DOWN),
}


def describe(battle: Battle, action: int) -> str | None:
    decision, order = Decision.at(battle.task.decision), int(ORDER_OF[action])
    if decision == Decision.LENGTH:
        cut = action - order + 1 if order == Order.SHORTEN else 0
        ship, planned = battle.ships[battle.task.ship], battle.move.length - cut
        room = room_ahead(battle, ship, planned_end(battle, ship)[2], planned)
        words = "Fly 1 unit" if planned == 1 else f"Fly {planned} units"
        return words if room == planned else f"{words}, cut to {room} by the edge"
    if action == Order.SPEED + Speed.STOPPED:
        return "Come to a stop"
    if Order.FIRE_0 <= order <= LAST_FIRE:
        number = (order - Order.FIRE_0) // MAX_SHIPS
        weapon = _weapon_title(battle.ships[battle.task.ship], number)
        return f"Fire weapon {number}, the {weapon}, at {ENEMIES[action - order]}"
    if order == Order.COMBINE:
        group = largest_group(battle.ships[battle.task.ship], battle.attack.guns)
        to_hit, to_damage = from_pips(action - order), from_pips(group - (action - order))
        return f"Combine in groups of {group}, for +{to_hit} to hit and +{to_damage} damage"
    return PASSING[decision] if action == Order.PASS else None


def show_dice(purpose: int, dice: Sequence[Die], modifier: int) -> str:
    """The Wild Die's throws are in brackets: `[6] + 2 + 4 + [3] = 15`."""
    if all(die.kind == PLAIN for die in dice):
        return add_up(purpose, dice, modifier)
    faces = " + ".join(str(die.face) if die.kind == PLAIN else f"[{die.face}]" for die in dice)
    total = sum(die.face for die in dice) + modifier
    if modifier:
        faces += f" ({modifier:+})"
    if dice[0].kind == WILD and dice[0].face == 1:
        highest = max((die.face for die in dice[1:]), default=0)
        faces += f", less the 1 and the {highest}," if highest else ", less the 1,"
        total -= 1 + highest
    return f"{faces} = {total}"


def _knows_all(ship: Ship, viewer: int) -> bool:
    return viewer in (NOBODY, ship.side) or not ship.in_play


def _sees(ship: Ship, viewer: int) -> bool:
    return _knows_all(ship, viewer) or not is_hidden(ship)


def _sees_weapons(ship: Ship, viewer: int) -> bool:
    return _knows_all(ship, viewer) or shows_weapons(ship)


class D6Guide(Guide, battle=Battle):
    range_keys = ("separation",)
    under_way = {"asteroid_fields": 0}

    def sheet(self, battle: Battle, slot: int, viewer: int) -> Sheet:
        ship, design = battle.ships[slot], battle.ships[slot].design
        if not _sees(ship, viewer):
            return Sheet([Gauge("Condition", None, FULL_WORTH)], ["undetected"])
        gauges = [Gauge("Condition", WORTH[ship.condition], FULL_WORTH)]
        if not ship.in_play:
            lost = ship.condition == Condition.DESTROYED
            return Sheet(gauges, ["destroyed" if lost else "out of the fight"])
        figures = {
            "Space": str(design.space),
            "Maneuver": spelt(*maneuverability(ship)),
            "Hull": spelt(design.hull.dice, design.hull.pips),
            "Shields": from_pips(shield_pips(ship)),
        }
        enemies = (battle.ships[other] for other in enemy_slots(battle, slot))
        in_view = (other for other in enemies if other.in_play and _sees(other, viewer))
        if ranges := [range_to(ship, other) for other in in_view]:
            figures["Range"] = str(min(ranges))
        shown = design.weapon_count * _sees_weapons(ship, viewer)
        weapons = [_weapon(ship, number) for number in range(shown)]
        return Sheet(gauges, _notes(ship), figures, weapons)

    def knows_name(self, battle: Battle, slot: int, viewer: int) -> bool:
        ship = battle.ships[slot]
        return _knows_all(ship, viewer) or ship.contact == Contact.IDENTIFIED

    def station(self, battle: Battle, action: int) -> str | None:
        return next((name for name, actions in STATIONS.items() if action in actions), None)

    def briefing(self, battle: Battle) -> str:
        task, attack = battle.task, battle.attack
        ship = battle.ships[task.ship]
        if task.decision == Decision.SHARE:
            return f"Pips left to place: {shield_pips(ship) - sum(ship.this_round.cover)}."
        if attack.target == task.ship:
            threat = "is ramming" if attack.weapon == NOBODY else "is firing"
            return f"{ship_names(battle, ship.side)[attack.ship]} {threat}."
        if task.decision == Decision.SPEED:
            moves = (f"{speed.text} {full_move(ship, speed)}" for speed in list(Speed)[1:])
            return f"Units in a move: {', '.join(moves)}."
        if task.decision == Decision.DECLARE:
            return "Each action after the first takes 1D off all of them."
        if task.decision == Decision.ACT:
            unused, dice = ship.this_round.unused[task.detail], penalty(ship, task.detail)
            bound = task.detail == Station.PILOT and needs_free_move(ship)
            notes = holding(
                (True, f"Declared actions left: {unused}."),
                (dice, f"Rolls are at -{dice}D."),
                (bound, "The move must be one that needs no roll."),
            )
            return " ".join(notes)
        return ""

    def die(self, battle: Battle, die: Die) -> tuple[str, Colour | None]:
        return str(die.face), None if die.kind == PLAIN else GOLD

    def keep_range(self, battle: Battle) -> None:
        most = battle.width - 2 * MARGIN
        if battle.separation > most:
            raise StarfrayError(f"position.range: this width leaves room for {most:g} at most.")

    def give_turn(self, battle: Battle, slot: int) -> None:
        """Its side has the initiative, and it is that side's first to act."""
        side = battle.ships[slot].side
        flying = [other for other in all_slots(battle) if battle.ships[other].in_play]
        flying.sort(key=lambda other: (other != slot, battle.ships[other].side != side))
        fill(battle.order)
        battle.order[: len(flying)], battle.pass_number = flying, 1
        then(battle, Step.NEXT)


def _notes(ship: Ship) -> list[str]:
    return holding(
        (ship.speed, Speed.at(ship.speed).text),
        (not ship.speed, "adrift" if is_adrift(ship) else "stopped"),
        (ship.condition, Condition.at(ship.condition).text),
        (ship.spinning, "spinning"),
        (ship.frozen, "frozen"),
        (ionization(ship), f"ionized -{ionization(ship)}D"),
        (ship.held_by != NOBODY, "held"),
        (ship.overload or ship.breaking_up, "about to blow"),
        (ship.this_round.dodge, f"dodge {ship.this_round.dodge_total}"),
        (ship.contact != Contact.IDENTIFIED, Contact.at(ship.contact).text),
        (ship.gates_passed, f"past gate {ship.gates_passed}"),
    )


def _weapon(ship: Ship, number: int) -> str:
    gun, battery = ship.design.weapons[number], ship.batteries[number]
    mounts = [f"{count} {mount.text}" for mount, count in zip(Mount, battery.guns, strict=True)]
    details = holding(
        *zip(battery.guns, mounts, strict=True),
        (not any(battery.guns), "out of action"),
        (True, f"range {gun.short}/{gun.medium}/{gun.long}"),
        (battery.ammunition != UNLIMITED, f"{battery.ammunition} left"),
    )
    return f"{_weapon_title(ship, number)}: {', '.join(details)}"


def _weapon_title(ship: Ship, number: int) -> str:
    gun = ship.design.weapons[number]
    name = called(ship.design, "weapons", number, Kind.at(gun.kind).text)
    return f"{spelt(gun.damage.dice, gun.damage.pips)} {name}"


@lru_cache(maxsize=256)
def _rocks(seed: int, count: int, middle: complex, radius: float) -> list[list[Point]]:
    rocks = []
    for out, angle, size, *corners in np.random.default_rng(seed).random((count, 9)):
        centre = middle + 0.9 * radius * out**0.5 * np.exp(1j * math.tau * angle)
        rim = centre + (2 + 4 * size**3) * (0.6 + 0.6 * np.array(corners)) * 1j ** (np.r_[:6] / 1.5)
        rocks.append([(point.real, point.imag) for point in rim.tolist()])
    return rocks


class Chart:
    """The field, scaled to fit."""

    def __init__(self, battle: Battle, canvas: Canvas) -> None:
        self.battle, self.canvas = battle, canvas
        across, down = canvas.width - 2 * BORDER, canvas.height - 2 * BORDER
        self.unit = min(across / battle.width, down / battle.height)
        self.middle = canvas.width / 2, canvas.height / 2

    def at(self, x: float, y: float) -> Point:
        return self.middle[0] + x * self.unit, self.middle[1] + y * self.unit

    def spot(self, thing: Any) -> Point:
        return self.at(thing.x, thing.y)

    def field(self) -> None:
        right, bottom = self.battle.width / 2, self.battle.height / 2
        for across in range(-int(right) // 10 * 10 + 10, math.ceil(right), 10):
            self.canvas.line([self.at(across, -bottom), self.at(across, bottom)], faded(FAINT, 60))
        for down in range(-int(bottom) // 10 * 10 + 10, math.ceil(bottom), 10):
            self.canvas.line([self.at(-right, down), self.at(right, down)], faded(FAINT, 60))
        self.canvas.box((*self.at(-right, -bottom), *self.at(right, bottom)), None, FAINT)
        note = f"{Level.at(self.battle.terrain).text} space; a square is 10 units"
        x, y = self.at(-right, bottom)
        self.canvas.text((x + 8, y - 10), note, DIM, 10)

    def zone(self, zone: Zone, seed: int) -> None:
        colour, (x, y), radius = (
            TERRAIN_COLOURS[zone.terrain],
            self.spot(zone),
            zone.radius * self.unit,
        )
        self.canvas.circle((x, y), radius, faded(colour, 26), faded(colour, 90))
        rocks = min(zone.obstacles * int(zone.radius * (1 + zone.terrain)), MOST_ROCKS)
        for rock in _rocks(seed, rocks, complex(x, y), radius):
            self.canvas.polygon(rock, faded(ROCK, 150))
        self.canvas.text((x, y + radius + 7), Level.at(zone.terrain).text, colour, 10, "mm")

    def course(self) -> None:
        battle, canvas = self.battle, self.canvas
        gates = battle.gates[: gate_count(battle)]
        if len(gates) > 1:
            canvas.line([self.spot(gate) for gate in gates], faded(GOLD, 50))
        for number, gate in enumerate(gates, 1):
            canvas.circle(self.spot(gate), gate.radius * self.unit, faded(GOLD, 22), GOLD)
            last = battle.goal == Goal.ESCAPE and number == len(gates)
            canvas.text(self.spot(gate), "jump" if last else str(number), GOLD, 12, "mm")
        if battle.gravity_well.radius:
            for reach in (battle.gravity_well.radius, *WELL_REACH):
                well = self.spot(battle.gravity_well)
                canvas.circle(well, reach * self.unit, faded(WELL, 10), faded(WELL, 50))

    def arcs(self, ship: Ship) -> None:
        """Each arc that has guns, out to their longest range or as much as fits."""
        for arc in Arc:
            armed = [
                weapon.long
                for weapon, battery in zip(ship.design.weapons, ship.batteries, strict=True)
                if battery.ammunition and guns_in_arc(weapon, battery.guns, arc)
            ]
            if armed:
                reach, start = max(armed) * self.unit, ship.heading + 90 * arc - 45
                reach = min(reach, 2 * self.canvas.width)
                glow = faded(SIDE_COLOURS[ship.side], 22 if arc == Arc.FRONT else 10)
                self.canvas.wedge(self.spot(ship), reach, start, start + 90, glow)

    def trail(self, ship: Ship) -> None:
        points = [self.spot(point) for point in (ship, *ship.trail[: ship.trail_length])]
        for age in range(len(points) - 1):
            colour = faded(SIDE_COLOURS[ship.side], 170 - 25 * age)
            self.canvas.line(points[age : age + 2], colour, 1.5)
            self.canvas.circle(points[age + 1], 2, colour)

    def intentions(self) -> None:
        battle, task = self.battle, self.battle.task
        for ship in battle.ships[: len(all_slots(battle))]:
            if ship.held_by != NOBODY:
                holder = battle.ships[ship.held_by]
                self.canvas.line([self.spot(ship), self.spot(holder)], faded(BEAM, 130), 5)
        if battle.attack.target != NOBODY:
            ends = battle.ships[battle.attack.ship], battle.ships[battle.attack.target]
            self.canvas.line([self.spot(end) for end in ends], GOLD, 1.5)
        elif self.canvas.commanding and task.decision in (Decision.LENGTH, Decision.FINAL_TURN):
            ship = battle.ships[task.ship]
            end = self.at(*planned_end(battle, ship)[:2])
            self.canvas.line([self.spot(ship), end], faded(GOLD, 140))
            self.canvas.circle(end, 4, edge=GOLD)

    def steering(self) -> None:
        """Where each of the legal courses leads, or which way a last turn would point."""
        battle, slot = self.battle, self.battle.task.ship
        ship, decision = battle.ships[slot], battle.task.decision
        for action in (Order.PASS, *range(Order.STRAIGHT, Order.FIRE_0)):
            if not is_legal(battle, action):
                continue
            if decision == Decision.ACT and action != Order.PASS:
                turn = turn_for(battle, slot, action, ship.x, ship.y, ship.heading)
                length = full_move(ship, ship.speed)
                legs = [run_end(battle, ship, turned(ship.heading, turn), length)]
            elif decision == Decision.LENGTH:
                length = battle.move.length - (action and action - Order.SHORTEN + 1)
                legs = [run_end(battle, ship, planned_end(battle, ship)[2], length)]
            elif decision == Decision.FINAL_TURN:
                x, y, heading = planned_end(battle, ship)
                heading = turned(heading, turn_for(battle, slot, action, x, y, heading))
                legs = [(x, y), (x + 5 * COSINE[heading], y + 5 * SINE[heading])]
            else:
                continue
            self.canvas.course(action, [self.spot(ship), *(self.at(*leg) for leg in legs)])

    def ship(self, slot: int, in_view: Sequence[int]) -> None:
        ship, canvas = self.battle.ships[slot], self.canvas
        (x, y), colour = self.spot(ship), SIDE_COLOURS[ship.side]
        size, label_side = 25 if ship.design.scale else 14, 2 * ship.side - 1
        others = [self.spot(self.battle.ships[other]) for other in in_view]
        canvas.ship(
            (x, y),
            ship.heading,
            colour if ship.in_play else faded(colour, 60),
            size,
            slot=slot,
            build=CAPITAL if ship.design.scale else FIGHTER,
            label=canvas.short_name(slot) if ship.in_play else "",
            label_side=label_side,
            beside=any(abs(x - ox) < 60 and 0 < label_side * (oy - y) < 65 for ox, oy in others),
        )
        for arc in Arc:
            if ship.in_play and cover_on(ship, arc):
                angles = (ship.heading + 90 * arc + np.arange(-40, 41, 10)) % 360
                rim = x + (size + 6) * COSINE[angles], y + (size + 6) * SINE[angles]
                canvas.line(zip(*rim, strict=True), BEAM, 2)


def draw(battle: Battle, canvas: Canvas) -> None:
    chart, slots, ships = Chart(battle, canvas), all_slots(battle), battle.ships
    known = [slot for slot in slots if _sees(ships[slot], canvas.viewer)]
    for slot in known:
        shown = len(slots) == 2 or slot in (canvas.focus, battle.attack.ship)
        armed = _sees_weapons(ships[slot], canvas.viewer)
        if shown and armed and ships[slot].in_play and not battle.ceasefire:
            chart.arcs(ships[slot])
    chart.field()
    for index, zone in enumerate(battle.zones):
        if zone.radius:
            chart.zone(zone, index)
    chart.course()
    for slot in known:
        chart.trail(ships[slot])
    chart.intentions()
    for slot in known:
        chart.ship(slot, known)
    if canvas.commanding:
        chart.steering()
