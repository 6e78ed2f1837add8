"""The picture of a Trek battle."""

from __future__ import annotations

from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots
from starfray.render.bands import Bands
from starfray.render.canvas import BEAM, CAPITAL, GOLD, SIDE_COLOURS, Canvas, faded
from starfray.trek.actions import Order
from starfray.trek.rules.ranges import forward
from starfray.trek.state import Battle
from starfray.trek.vocabulary import Ability, Goal, Range


def draw(battle: Battle, canvas: Canvas) -> None:
    ships, rescue = battle.ships, battle.goal == Goal.RESCUE
    flying = [slot for slot in all_slots(battle) if ships[slot].in_play]
    places = [ships[slot].place for slot in (*flying, canvas.focus)] + [battle.haven] * rescue
    bands = Bands(battle, canvas, places)
    bands.draw(ships[canvas.focus].place, Range, Range.TORPEDO, range(battle.last_place + 1))
    spots = [bands.spot(slot, ships[slot].place) for slot in all_slots(battle)]
    if rescue:
        canvas.circle((bands.x(battle.haven), bands.middle), 10, edge=GOLD)
        canvas.text((bands.x(battle.haven), bands.middle + 20), "safety", GOLD, 11, "mm")
    for slot in flying:
        if ships[slot].towing != NOBODY:
            canvas.line([spots[slot], spots[ships[slot].towing]], faded(BEAM, 150), 4)
    if battle.attempt.target != NOBODY:
        canvas.line([spots[battle.attempt.ship], spots[battle.attempt.target]], faded(GOLD, 150))
    for slot in flying:
        _draw_ship(battle, bands, slot)
    if canvas.commanding:
        place, ahead = ships[canvas.focus].place, forward(battle, canvas.focus)
        for order, way in ((Order.PURSUE, ahead), (Order.FLEE, -ahead)):
            canvas.course(order, [spots[canvas.focus], bands.spot(canvas.focus, place + way)])


def _draw_ship(battle: Battle, bands: Bands, slot: int) -> None:
    ship, canvas = battle.ships[slot], bands.canvas
    colour = faded(SIDE_COLOURS[ship.side], 110 if ship.cloaked else 255)
    wreck = ship.side == Side.NEUTRAL
    canvas.ship(
        bands.spot(slot, ship.place),
        130 if wreck else 90 - 90 * forward(battle, slot),
        colour,
        bands.size(ship.side, 0.55 + 0.15 * min(ship.design.size_class, 3)),
        slot=slot,
        build=min(ship.design.size_class, CAPITAL),
        ring=faded(colour, 110) if ship.ratings[Ability.DEFENSES] else None,
        label=f"{battle.survivors} aboard" if wreck else canvas.short_name(slot),
        label_side=bands.label_side(slot),
    )
