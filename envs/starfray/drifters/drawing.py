"""The picture of a Void Drifters battle."""

from __future__ import annotations

from collections import Counter

from starfray.core.names import NOBODY, SIDES, Side
from starfray.core.sides import all_slots, flagship, side_size
from starfray.drifters.actions import Order
from starfray.drifters.guide import (
    facing_seen,
    in_sight,
    is_contested,
    is_open,
    nearest_seen,
    people_in,
)
from starfray.drifters.rules.combat.weapons import is_loaded
from starfray.drifters.rules.space import band_from, covers, toward
from starfray.drifters.state import Battle, Pose, Ship
from starfray.drifters.vocabulary import (
    Band,
    Facing,
    Zone,
)
from starfray.render.bands import Bands
from starfray.render.canvas import (
    BEAM,
    CAPITAL,
    DIM,
    GOLD,
    HEAT,
    SIDE_COLOURS,
    Box,
    Canvas,
    faded,
)
from starfray.render.lettering import width_of

MOST_DECKS = 2
DECK_SHARE = 0.34  # of the picture's height


def draw(battle: Battle, canvas: Canvas) -> None:
    ships, turn, volley = battle.ships, battle.turn, battle.volley
    seen = [slot for slot in all_slots(battle) if in_sight(ships[slot], canvas.viewer)]
    declaring = canvas.commanding and turn.ship == canvas.focus and not turn.resolving
    own = canvas.viewer in (NOBODY, ships[canvas.focus].side)
    centre = canvas.focus if own or canvas.focus in seen else flagship(battle, canvas.viewer)
    here, planning = ships[centre].pose.place, declaring and own and not turn.personal
    contested = [slot for slot in seen if is_contested(battle, slot)][:MOST_DECKS]
    places = [here, *[turn.pose.place] * planning, *(ships[slot].pose.place for slot in seen)]
    bands = Bands(battle, canvas, places, DECK_SHARE * bool(contested))
    bands.draw(here, Band, Band.LONG)
    spots = {slot: bands.spot(slot, ships[slot].pose.place) for slot in seen}
    for slot, at in spots.items():
        for other, colour in ((ships[slot].docked_with, BEAM), (ships[slot].held_by, HEAT)):
            if other in spots:
                canvas.line([at, spots[other]], colour, 3)
    if volley.ship in spots and volley.target in spots:
        canvas.line([spots[volley.ship], spots[volley.target]], faded(GOLD, 150))
    if planning and canvas.focus in spots:
        _draw_plan(battle, bands, turn.pose)
    for slot in seen:
        _draw_ship(battle, bands, slot)
    for side in (Side.RED, Side.BLUE):
        line = battle.lines[side]
        if line.starting_strength:
            words = f"Battle Strength {line.strength} of {line.starting_strength}"
            at = (10, canvas.width - 10)[side], bands.bottom - 14
            canvas.text(at, words, SIDE_COLOURS[side], 12, "lr"[side] + "m")
    for number, slot in enumerate(contested):
        left, right = (canvas.width * n / len(contested) for n in (number, number + 1))
        _draw_deck(battle, canvas, slot, (left + 4, bands.bottom + 2, right - 4, canvas.height - 4))


def _draw_deck(battle: Battle, canvas: Canvas, slot: int, box: Box) -> None:
    """The zones of a ship from the collar inward, and who is up in each."""
    left, top, right, bottom = box
    colour, step = SIDE_COLOURS[battle.ships[slot].side], (right - left) / len(Zone)
    canvas.text((left + 2, top + 8), f"Aboard {canvas.names[slot]}", colour, 11)
    for zone in Zone:
        x, people = left + zone * step, people_in(battle, slot, zone)
        canvas.box((x + 1, top + 18, x + step - 1, bottom), edge=faded(colour, 120))
        size = min(10, int((step - 4) / width_of("engineering", 1)))
        canvas.text((x + step / 2, top + 28), zone.text.removeprefix("the "), DIM, size, "mm")
        lines = [(side, name.split()[-1]) for side, name in people]
        if len(lines) > (bottom - top - 38) // (size + 2):
            sides = Counter(side for side, _ in people)
            lines = [(side, f"{count} {SIDES[side]}") for side, count in sides.items()]
        for row, (side, words) in enumerate(lines):
            at = x + step / 2, top + 42 + row * (size + 2)
            canvas.text(at, words[:11], SIDE_COLOURS[side], size, "mm")


def _heading(battle: Battle, slot: int, viewer: int, planned: Pose | None = None) -> float:
    """The bow's direction, given the facing in which the ship has its nearest enemy."""
    ship, other = battle.ships[slot], nearest_seen(battle, slot, viewer)
    if other == NOBODY:
        return 180.0 * ship.side
    facing = planned.bearings[other] if planned else facing_seen(ship, other, viewer)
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
    heading, nearest = (
        _heading(battle, slot, canvas.viewer, pose),
        nearest_seen(battle, slot, ship.side),
    )
    if (pose.place, heading) != (ship.pose.place, _heading(battle, slot, canvas.viewer)):
        then = nearest != NOBODY and Band.at(band_from(pose, battle.ships[nearest])).text
        canvas.ship(
            *(at, heading, faded(GOLD, 130), _size(battle, bands, slot)),
            build=_build(ship),
            label=f"then at {then}" if then else "",
        )
    way = toward(battle, slot, pose, nearest)
    for order, sign in ((Order.ADVANCE, way), (Order.BREAK, -way)):
        for choice in range(len(order.choices)):
            canvas.course(order + choice, [at, bands.spot(slot, pose.place + sign * (choice + 1))])


def _draw_ship(battle: Battle, bands: Bands, slot: int) -> None:
    ship, canvas = battle.ships[slot], bands.canvas
    at, heading = bands.spot(slot, ship.pose.place), _heading(battle, slot, canvas.viewer)
    colour = faded(SIDE_COLOURS[ship.side], 100 if ship.hidden else 255)
    size, known = _size(battle, bands, slot), is_open(ship, canvas.viewer)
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
