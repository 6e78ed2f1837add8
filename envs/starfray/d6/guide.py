"""D6 in a player's terms: ship sheets, briefings, and orders in context."""

from __future__ import annotations

from collections.abc import Sequence

from starfray.core.events import Die, add_up
from starfray.core.labels import called, told_apart
from starfray.core.names import NOBODY, Side
from starfray.core.sides import enemy_slots
from starfray.core.state import MAX_SHIPS
from starfray.d6.actions import ENEMIES, LAST_FIRE, ORDER_OF, Order
from starfray.d6.forecast import forecast
from starfray.d6.notation.codes import from_pips, spelt
from starfray.d6.rules.combined_fire import largest_group
from starfray.d6.rules.contacts import is_hidden, shows_weapons
from starfray.d6.rules.dice import PLAIN, WILD
from starfray.d6.rules.endings import FULL_WORTH, WORTH, strength
from starfray.d6.rules.geometry import range_to, room_ahead
from starfray.d6.rules.piloting import planned_end
from starfray.d6.rules.systems import (
    full_move,
    ionization,
    is_adrift,
    maneuverability,
    needs_free_move,
    penalty,
    shield_pips,
)
from starfray.d6.state import UNLIMITED, Battle, Ship
from starfray.d6.vocabulary import (
    Condition,
    Contact,
    Decision,
    Goal,
    Kind,
    Mount,
    Speed,
    Station,
)
from starfray.guide import Gauge, Guide, Sheet, holding
from starfray.render.canvas import (
    GOLD,
    Colour,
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
        return f"Fire the {weapon} at {ENEMIES[action - order]}"
    if order == Order.DECLARE:
        return f"Declare {action - order + 1} action{'s' * (action > order)} besides any move"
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


def sees(ship: Ship, viewer: int) -> bool:
    return _knows_all(ship, viewer) or not is_hidden(ship)


def sees_weapons(ship: Ship, viewer: int) -> bool:
    return _knows_all(ship, viewer) or shows_weapons(ship)


def sheet(battle: Battle, slot: int, viewer: int) -> Sheet:
    ship, design = battle.ships[slot], battle.ships[slot].design
    if not sees(ship, viewer):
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
    in_view = (other for other in enemies if other.in_play and sees(other, viewer))
    if ranges := [range_to(ship, other) for other in in_view]:
        figures["Range"] = str(min(ranges))
    shown = design.weapon_count * sees_weapons(ship, viewer)
    weapons = [_weapon(ship, number) for number in range(shown)]
    where = {"x": ship.x, "y": ship.y, "heading": ship.heading}
    return Sheet(gauges, _notes(ship), figures, weapons, where)


def knows_name(battle: Battle, slot: int, viewer: int) -> bool:
    ship = battle.ships[slot]
    return _knows_all(ship, viewer) or ship.contact == Contact.IDENTIFIED


def station(battle: Battle, action: int) -> str | None:
    return next((name for name, actions in STATIONS.items() if action in actions), None)


def briefing(battle: Battle) -> str:
    task, attack = battle.task, battle.attack
    ship = battle.ships[task.ship]
    if task.decision == Decision.SHARE:
        return f"Pips left to place: {shield_pips(ship) - sum(ship.this_round.cover)}."
    if attack.target == task.ship:
        threat = "is ramming" if attack.weapon == NOBODY else "is firing"
        return f"{GUIDE.ship_names(battle, ship.side)[attack.ship]} {threat}."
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


def die(battle: Battle, die: Die) -> tuple[str, Colour | None]:
    return str(die.face), None if die.kind == PLAIN else GOLD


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
    design = ship.design
    titles = [
        f"{spelt(gun.damage.dice, gun.damage.pips)} "
        + called(design, "weapons", each, Kind.at(gun.kind).text)
        for each, gun in enumerate(design.weapons[: design.weapon_count])
    ]
    return told_apart(titles, number)


def verdict(battle: Battle) -> str:
    if battle.goal != Goal.FIGHT:
        return (
            "Red had not got away."
            if battle.goal == Goal.ESCAPE
            else "The leader in the race wins."
        )
    if any(is_hidden(ship) and ship.in_play for ship in battle.ships):
        return "A ship that was never detected counts for nothing."
    level = strength(battle, Side.RED) == strength(battle, Side.BLUE)
    return "Level points go to the side nearest the middle of the field." * level


GUIDE = Guide(
    sheet=sheet,
    knows_name=knows_name,
    station=station,
    briefing=briefing,
    die=die,
    forecast=forecast,
    verdict=verdict,
)
