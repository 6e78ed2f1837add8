"""D6 in pictures and words: the field, a sheet for each ship, dice, and orders in context."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from starfray.core.names import NOBODY
from starfray.core.sides import all_slots, number_in_side, side_size
from starfray.core.state import MAX_SHIPS
from starfray.d6.actions import ENEMIES, ORDER_OF, Order
from starfray.d6.codes import from_pips, spelt
from starfray.d6.dice import PLAIN, WILD
from starfray.d6.endings import FULL_WORTH, WORTH
from starfray.d6.geometry import COSINE, SINE
from starfray.d6.hyperspace import WELL_REACH
from starfray.d6.piloting import planned_end
from starfray.d6.reactions import cover_on
from starfray.d6.state import Battle, Ship, Zone
from starfray.d6.systems import ionization, is_adrift, maneuverability, shield_pips
from starfray.d6.terrain import gate_count
from starfray.d6.vocabulary import Arc, Condition, Decision, Goal, Kind, Level, Mount, Speed
from starfray.render.canvas import (
    DIM,
    FAINT,
    GOLD,
    HEIGHT,
    PANEL,
    SIDE_COLOURS,
    TOP,
    WIDTH,
    Canvas,
    Point,
    faded,
)
from starfray.render.narration import Die, add_up

MARGIN = 12
SHEET = 36  # pixels for each row of sheets
ROCK = (176, 160, 140)
BEAM = (120, 255, 190)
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
    Decision.DODGE: "Do not dodge",
    Decision.SHIELDS: "Leave the shields down",
    Decision.PAY: "Add an action for the reaction",
    Decision.STRUGGLE: "Submit to the tractor beam",
}


def describe(battle: Battle, action: int) -> str | None:
    decision, order = Decision.at(battle.task.decision), int(ORDER_OF[action])
    if decision == Decision.LENGTH:
        cut = action - order + 1 if order == Order.SHORTEN else 0
        units = battle.move.length - cut
        return "Fly 1 unit" if units == 1 else f"Fly {units} units"
    if action == Order.SPEED + Speed.STOPPED:
        return "Come to a stop"
    if Order.FIRE_0 <= order <= Order.FIRE_3:
        number = (order - Order.FIRE_0) // MAX_SHIPS
        gun = battle.ships[battle.task.ship].design.weapons[number]
        weapon = f"{spelt(gun.damage.dice, gun.damage.pips)} {Kind.at(gun.kind).text}"
        return f"Fire weapon {number}, the {weapon}, at {ENEMIES[action - order]}"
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


class Chart:
    """The field, scaled to fit above the ships' sheets."""

    def __init__(self, battle: Battle, canvas: Canvas) -> None:
        self.battle, self.canvas = battle, canvas
        self.sheets_top = HEIGHT - 6 - SHEET * max(side_size(battle, side) for side in (0, 1))
        across, down = WIDTH - 2 * MARGIN, self.sheets_top - TOP - 8
        self.unit = min(across / battle.width, down / battle.height)
        self.middle = WIDTH / 2, TOP + down / 2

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
        rocks = min(zone.obstacles * int(zone.radius * (1 + zone.terrain)), 120)
        for out, angle, size, *corners in np.random.default_rng(seed).random((rocks, 9)):
            out, angle, size = 0.9 * radius * out**0.5, math.tau * angle, 1.5 + 3.5 * size**3
            middle = complex(x, y) + out * np.exp(1j * angle)
            rim = [middle + size * (0.6 + 0.6 * c) * np.exp(1j * k) for k, c in enumerate(corners)]
            self.canvas.polygon([(point.real, point.imag) for point in rim], faded(ROCK, 150))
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
                if battery.ammunition and battery.guns[arc] + battery.guns[Mount.TURRET]
            ]
            if armed:
                reach, start = min(max(armed) * self.unit, 2 * WIDTH), ship.heading + 90 * arc - 45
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
        elif task.decision in (Decision.LENGTH, Decision.FINAL_TURN):
            ship = battle.ships[task.ship]
            end = self.at(*planned_end(battle, ship)[:2])
            self.canvas.line([self.spot(ship), end], faded(GOLD, 140))
            self.canvas.circle(end, 4, edge=GOLD)

    def ship(self, slot: int) -> None:
        ship, canvas = self.battle.ships[slot], self.canvas
        (x, y), size = self.spot(ship), 19 if ship.design.scale else 10
        colour = SIDE_COLOURS[ship.side]
        canvas.ship((x, y), ship.heading, colour if ship.in_play else faded(colour, 70), size)
        if not ship.in_play:
            return
        for arc in Arc:
            if cover_on(ship, arc):
                angles = (ship.heading + 90 * arc + np.arange(-40, 41, 10)) % 360
                rim = zip(
                    x + (size + 6) * COSINE[angles], y + (size + 6) * SINE[angles], strict=True
                )
                canvas.line(list(rim), BEAM, 2)
        above = -1 if ship.side == 0 else 1
        at = min(max(x, 70), WIDTH - 70), y + above * (size + 12)
        canvas.text(at, canvas.names[slot].split(" ", 1)[1], colour, 11, "mm", 130)

    def sheet(self, slot: int) -> None:
        battle, canvas, ship = self.battle, self.canvas, self.battle.ships[slot]
        left, top = MARGIN + 474 * ship.side, self.sheets_top + SHEET * number_in_side(battle, slot)
        colour = SIDE_COLOURS[ship.side] if ship.in_play else FAINT
        edge = GOLD if slot == battle.task.ship else FAINT
        canvas.box((left, top, left + 462, top + SHEET - 3), faded(PANEL, 255), edge)
        canvas.text((left + 8, top + 11), canvas.names[slot], colour, 12, room=170)
        health = WORTH[ship.condition] / FULL_WORTH
        canvas.bar((left + 8, top + 22, left + 120, top + 27), health, colour)
        canvas.text((left + 454, top + 10), _figures(ship), size=10, anchor="rm", room=270)
        canvas.text((left + 454, top + 24), _status(ship), DIM, 10, "rm", 325)


def _figures(ship: Ship) -> str:
    hull = spelt(ship.design.hull.dice, ship.design.hull.pips)
    agility, shields = spelt(*maneuverability(ship)), from_pips(shield_pips(ship))
    return f"Space {ship.design.space}, maneuver {agility}, hull {hull}, shields {shields}"


def _status(ship: Ship) -> str:
    if not ship.in_play:
        return "destroyed" if ship.condition == Condition.DESTROYED else "out of the fight"
    notes = (
        (ship.speed, Speed.at(ship.speed).text),
        (not ship.speed, "adrift" if is_adrift(ship) else "stopped"),
        (ship.condition, Condition.at(ship.condition).text),
        (ship.spinning, "spinning"),
        (ship.frozen, "frozen"),
        (ionization(ship), f"ionized -{ionization(ship)}D"),
        (ship.held_by != NOBODY, "held"),
        (ship.overload or ship.breaking_up, "about to blow"),
        (ship.this_round.dodge, f"dodge {ship.this_round.dodge_total}"),
        (not ship.contact, "undetected"),
        (ship.gates_passed, f"past gate {ship.gates_passed}"),
    )
    return ", ".join(words for holds, words in notes if holds)


def draw(battle: Battle, canvas: Canvas) -> None:
    chart, slots = Chart(battle, canvas), all_slots(battle)
    for slot in slots:
        shown = len(slots) == 2 or slot in (battle.task.ship, battle.attack.ship)
        if shown and battle.ships[slot].in_play and not battle.ceasefire:
            chart.arcs(battle.ships[slot])
    chart.field()
    for index, zone in enumerate(battle.zones):
        if zone.radius:
            chart.zone(zone, index)
    chart.course()
    for slot in slots:
        chart.trail(battle.ships[slot])
    chart.intentions()
    for slot in slots:
        chart.ship(slot)
    for slot in slots:
        chart.sheet(slot)
