"""The picture of a D6 battle."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np

from starfray.core.names import NOBODY
from starfray.core.orders import is_legal
from starfray.core.sides import all_slots
from starfray.d6.actions import Order
from starfray.d6.guide import sees, sees_weapons
from starfray.d6.rules.geometry import COSINE, SINE, run_end, turned
from starfray.d6.rules.hyperspace import WELL_REACH
from starfray.d6.rules.mounts import guns_in_arc
from starfray.d6.rules.piloting import planned_end, turn_for
from starfray.d6.rules.reactions import cover_on
from starfray.d6.rules.systems import (
    full_move,
)
from starfray.d6.rules.terrain import gate_count
from starfray.d6.state import Battle, Ship, Zone
from starfray.d6.vocabulary import (
    Arc,
    Decision,
    Goal,
    Level,
)
from starfray.render.canvas import (
    BEAM,
    CAPITAL,
    DIM,
    FAINT,
    FIGHTER,
    GOLD,
    SIDE_COLOURS,
    Canvas,
    Point,
    faded,
)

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

    def ship(self, slot: int) -> None:
        ship, canvas = self.battle.ships[slot], self.canvas
        (x, y), colour = self.spot(ship), SIDE_COLOURS[ship.side]
        size, label_side = 25 if ship.design.scale else 14, 2 * ship.side - 1
        canvas.ship(
            (x, y),
            ship.heading,
            colour if ship.in_play else faded(colour, 60),
            size,
            slot=slot,
            build=CAPITAL if ship.design.scale else FIGHTER,
            label=canvas.short_name(slot) if ship.in_play else "",
            label_side=label_side,
        )
        for arc in Arc:
            if ship.in_play and cover_on(ship, arc):
                angles = (ship.heading + 90 * arc + np.arange(-40, 41, 10)) % 360
                rim = x + (size + 6) * COSINE[angles], y + (size + 6) * SINE[angles]
                canvas.line(zip(*rim, strict=True), BEAM, 2)


def draw(battle: Battle, canvas: Canvas) -> None:
    chart, slots, ships = Chart(battle, canvas), all_slots(battle), battle.ships
    known = [slot for slot in slots if sees(ships[slot], canvas.viewer)]
    for slot in known:
        shown = len(slots) == 2 or slot in (canvas.focus, battle.attack.ship)
        armed = sees_weapons(ships[slot], canvas.viewer)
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
        chart.ship(slot)
    if canvas.commanding:
        chart.steering()
