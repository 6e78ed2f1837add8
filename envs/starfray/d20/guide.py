"""d20 in a player's terms: ship sheets, briefings, and orders in context."""

from __future__ import annotations

from string import ascii_uppercase

from starfray.core.labels import ordinal, told_apart
from starfray.core.names import NOBODY, Side
from starfray.core.sides import opposing
from starfray.d20.actions import ORDER_OF, Order
from starfray.d20.forecast import forecast
from starfray.d20.rules.cloaks import is_hidden, is_holding, is_unseen
from starfray.d20.rules.crew import full_hit_points, nearest_enemy, speed
from starfray.d20.rules.defense import defense
from starfray.d20.rules.endings import strength
from starfray.d20.rules.grid import distance
from starfray.d20.state import BREAKING_OFF, MINES_A_SIDE, Battle, Ship
from starfray.d20.vocabulary import (
    Condition,
    Decision,
    Goal,
    Hold,
    Station,
    craft_name,
    weapon_name,
)
from starfray.d20.vocabulary.equipment import Obstacle, System
from starfray.guide import Gauge, Guide, Sheet, holding, ship_names

MEANINGS = [action.meaning for order in Order for action in order.actions()]
PASSING = {
    Decision.TURN: "End the turn",
    Decision.COURSE: "End the move",
    Decision.OPPORTUNITY: "Let it go by",
    Decision.SQUARE: "Lay the mine in the square nearest the enemy",
    Decision.CHAFF: "Fill the square nearest the enemy",
    Decision.BERTH: "Launch them in the square nearest the enemy",
    Decision.DIVIDE: "Share the damage evenly",
}
STATIONS = {  # on a ship's own turn
    Station.GUNNER.text: (
        *(Order.FIRE, Order.FIRE_ONE, Order.FIRE_PAIR, Order.AUTOFIRE, Order.AID),
        *(Order.TRACTOR, Order.RELEASE, Order.LAY_MINE, Order.DECOY),
        *(Order.CHAFF, Order.PLACE_CHAFF, Order.TRACTOR_HAZARD, Order.RECOVER_DECOY),
    ),
    Station.PILOT.text: (
        *(Order.CLOSE, Order.ENGAGE, Order.RAM, Order.OPEN, Order.MOVE, Order.SHIFT, Order.SURGE),
        *(Order.WITHDRAW, Order.FEINT, Order.GRAPPLE, Order.ESCAPE, Order.AUTOPILOT),
        *(Order.FIGHT_DEFENSIVELY, Order.TOTAL_DEFENSE, Order.GRAPPLE_HAZARD),
    ),
    "Sensors": (Order.SCAN, Order.JAM, Order.SCAN_MINES, Order.TRANSMIT),
    "Engineer": (Order.DAMAGE_CONTROL, Order.SYSTEM, Order.WEAPON),
}


def describe(battle: Battle, action: int) -> str | None:
    task, order = battle.task, Order.at(ORDER_OF[action])
    choice, striking = action - order, task.decision == Decision.STRIKE
    if order == Order.PASS:
        return PASSING[Decision.at(task.decision)]
    if order == Order.TARGET_HAZARD:
        return f"Choose {hazard_name(battle, choice)}"
    if order == Order.TARGET_MINE:
        mine = battle.mines[opposing(battle.ships[task.ship].side) * MINES_A_SIDE + choice]
        unseen = f"Fire blind for the {ordinal(choice)} mine"
        return unseen if is_unseen(battle, mine) else f"Fire at the mine at ({mine.x}, {mine.y})"
    if order in (Order.MEMBER, Order.WINGMAN, Order.ABSORB):
        wing = battle.ships[task.other if task.decision == Decision.MEMBER else task.ship]
        craft = f"the {craft_name(choice)}, with {wing.hit_points[choice]} hit points"
        if order == Order.ABSORB:
            return f"Put all that it can bear on {craft}, and divide the rest"
        return f"{'Put it all on' if task.decision == Decision.DIVIDE else 'Choose'} {craft}"
    if order == Order.SYSTEM:
        return f"{'Strike its' if striking else 'Jury-rig the'} {System.at(choice).text}"
    if order == Order.WEAPON or action < Order.AID:
        owner = battle.ships[task.other if striking else task.ship]
        name = _weapon_title(owner, choice)
        if order == Order.WEAPON:
            return f"{'Strike its' if striking else 'Jury-rig the'} {name}"
        return order.text.replace("weapon {}", f"the {name}")
    return None


def hazard_name(battle: Battle, index: int) -> str:
    """With a letter, as on the map."""
    return f"{Obstacle.at(battle.hazards[index].kind).text} {ascii_uppercase[index]}"


def _weapon_title(ship: Ship, number: int) -> str:
    mounts = range(ship.design.mount_count)
    return told_apart([weapon_name(ship.design, mount) for mount in mounts], number)


def is_shown(battle: Battle, slot: int, viewer: int) -> bool:
    ship = battle.ships[slot]
    return ship.in_play and (viewer in (NOBODY, ship.side) or not is_hidden(battle, slot))


def _pressure(battle: Battle, side: int) -> str:
    """A warning, for a side that is half-way to breaking off."""
    behind = -battle.pressure if side == Side.RED else battle.pressure
    warning = f" Rounds of attack behind the enemy: {behind}. At {BREAKING_OFF} this side forfeits."
    return warning if 2 * behind >= BREAKING_OFF else ""


def sheet(battle: Battle, slot: int, viewer: int) -> Sheet:
    ship, design = battle.ships[slot], battle.ships[slot].design
    full, wing = full_hit_points(battle, ship), ship.members > 1
    gauges = [
        Gauge(
            craft_name(member).capitalize() if wing else "Hit points", ship.hit_points[member], full
        )
        for member in range(max(ship.members, 1))
    ]
    if not ship.in_play:
        return Sheet(gauges, ["off the board"])
    figures = {"Defense": defense(battle, slot), "Hardness": design.hardness}
    figures["Speed"] = speed(battle, slot)
    nearest = nearest_enemy(battle, slot)
    if nearest != NOBODY and all(is_shown(battle, end, viewer) for end in (slot, nearest)):
        figures["Range"] = distance(ship, battle.ships[nearest])
    weapons = [_weapon(ship, mount) for mount in range(design.mount_count)]
    notes = _notes(ship) + holding((is_hidden(battle, slot), "hidden by its cloak"))
    where = {"x": ship.x, "y": ship.y, "space": ship.space}
    shown = {label: str(figure) for label, figure in figures.items()}
    return Sheet(gauges, notes, shown, weapons, {**where} if is_shown(battle, slot, viewer) else {})


def station(battle: Battle, action: int) -> str | None:
    order = ORDER_OF[action]
    if battle.task.decision == Decision.COURSE:
        return {Order.STEP: "Pilot: one square", Order.RUN: "Pilot: run"}.get(order)
    if battle.task.decision != Decision.TURN:
        return None
    return next((name for name, orders in STATIONS.items() if order in orders), None)


def briefing(battle: Battle) -> str:
    task = battle.task
    if task.decision == Decision.TURN:
        turn = battle.ships[task.ship].turn
        left = f"Move actions left: {turn.moves_left}. Attack actions: {int(turn.attack_left)}."
        left += " Only one may be taken." * turn.one_action
        return left + _pressure(battle, battle.ships[task.ship].side)
    if task.decision == Decision.COURSE:
        return f"Squares left in this move: {battle.flight.squares_left}."
    if task.decision == Decision.TARGET:
        return f"{describe(battle, task.amount) or MEANINGS[task.amount]}."
    if task.decision == Decision.DIVIDE:
        return f"{task.amount} damage is left to divide."
    if task.decision == Decision.OPPORTUNITY:
        return f"{ship_names(battle)[task.other]} has provoked it."
    return ""


def _notes(ship: Ship) -> list[str]:
    return holding(
        (ship.hit_points[0] == 0, "disabled"),
        (ship.hit_points[0] < 0, "breaking apart"),
        (ship.flat_footed, "flat-footed"),
        (ship.holders, "held"),
        (is_holding(ship), f"holds with {Hold.at(ship.hold).text}"),
        *((ship.conditions[condition], condition.text) for condition in Condition),
        *((ship.damaged[system], f"{system.text} damaged") for system in System),
        (ship.stance.readied != NOBODY, "readied"),
        (ship.craft, f"{ship.craft} craft"),
        (ship.mines, f"{ship.mines} mines"),
    )


def _weapon(ship: Ship, number: int) -> str:
    fitted, mount = ship.design.mounts[number], ship.mounts[number]
    details = holding(
        (fitted.count > 1 or not mount.working, f"{mount.working} of {fitted.count} working"),
        (fitted.missiles, f"{mount.missiles} left"),
    )
    name = _weapon_title(ship, number)
    return name[0].upper() + name[1:] + (f": {', '.join(details)}" if details else "")


def verdict(battle: Battle) -> str:
    if battle.goal == Goal.CONVOY:
        return "The convoy had not got through."
    if strength(battle, Side.RED) != strength(battle, Side.BLUE):
        return ""
    red, blue = battle.damage_taken
    return f"Level points go by the share of damage taken: red took {red:,} and blue {blue:,}."


GUIDE = Guide(
    sheet=sheet,
    station=station,
    briefing=briefing,
    forecast=forecast,
    completing=(Decision.TARGET, Decision.COURSE, Decision.MEMBER, Decision.AREA),
    verdict=verdict,
)
