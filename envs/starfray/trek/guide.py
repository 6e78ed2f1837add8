"""Trek in a player's terms: ship sheets, briefings, and orders in context."""

from __future__ import annotations

from starfray.core.labels import called
from starfray.core.names import NOBODY, Side
from starfray.guide import Gauge, Guide, Sheet, holding, listing, ship_names
from starfray.trek.actions import ORDER_OF, SHARE_STEP, Order
from starfray.trek.forecast import forecast
from starfray.trek.rules.ranges import nearest_enemy, range_between
from starfray.trek.state import SHY_TURNS, TURNS_TO_ESCAPE, Battle
from starfray.trek.vocabulary import Ability, Act, Decision, Feature, Range, Station

SHORT_NAMES = ("Crew", "Data", "Defense", "Fire", "Hull", "Drive", "Sensors", "Warp")
PASSING = {
    Decision.TURN: "End the turn",
    Decision.NEXT_TARGET: "Hold the rest of the Firepower",
    Decision.BOOST: "Add no auxiliary dice",
    Decision.DEFEND: "Add no auxiliary dice",
    Decision.LEAVE: "Stay in the battle",
}
STATIONS = {
    Station.HELM: (Order.PURSUE, Order.FLEE, Order.RAM),
    Station.TACTICAL: (Order.ATTACK, Order.SCAN, Order.BOARD, Order.JAM, Order.BREAK_JAM),
    Station.ENGINEERING: (
        *(Order.CLOAK, Order.UNCLOAK),
        *(Order.TOW, Order.RELEASE, Order.BREAK_FREE, Order.BEAM),
    ),
}


def describe(battle: Battle, action: int) -> str | None:
    task = battle.task
    if action == Order.PASS:
        return PASSING[Decision.at(task.decision)]
    if ORDER_OF[action] == Order.AUXILIARY and task.other != task.ship:
        dice = action - Order.AUXILIARY + 1
        return f"Send {dice}d6 of auxiliary power to {ship_names(battle)[task.other]}"
    if ORDER_OF[action] == Order.FIREPOWER:
        return f"Put {task.amount + action - Order.FIREPOWER + 1} Firepower into this attack"
    if action == Order.MORE_FIREPOWER:
        return f"Put more than {task.amount + SHARE_STEP} Firepower into this attack"
    if ORDER_OF[action] == Order.LOSE_MOST:
        ability = Ability.at(action - Order.LOSE_MOST)
        points = min(task.amount, battle.ships[task.ship].ratings[ability])
        return f"Take {points} damage on {ability.text}"
    return None


def sheet(battle: Battle, slot: int, viewer: int) -> Sheet:
    ship, design = battle.ships[slot], battle.ships[slot].design
    if ship.side == Side.NEUTRAL:
        aboard = holding((ship.in_play, f"{battle.survivors} survivors aboard"))
        return Sheet(notes=aboard, where={"place": ship.place})
    gauges = [Gauge(SHORT_NAMES[a], ship.ratings[a], design.ratings[a]) for a in Ability]
    if not ship.in_play:
        return Sheet(gauges, ["out of the fight"])
    notes = holding(
        (ship.auxiliary, f"power {ship.auxiliary}d6"),
        (ship.cloaked, "cloaked"),
        (ship.towed_by != NOBODY, "in tow"),
        (ship.jamming, "jamming"),
        (ship.shields_open, "shields open"),
        (ship.turns_far, f"away {ship.turns_far} of {TURNS_TO_ESCAPE}"),
        (ship.turns_shy and not ship.kept_away, f"shy {ship.turns_shy} of {SHY_TURNS}"),
        (ship.kept_away, "cannot win on points"),
    )
    up, nearest = sum(left > 0 for left in ship.hit_points), nearest_enemy(battle, slot)
    figures = {"Officers": f"{up} of {design.officer_count}"}
    if nearest != NOBODY:
        figures["Range"] = Range.at(range_between(battle, slot, nearest)).text
    fitted = ", ".join(feature.text for feature in Feature if design.features[feature])
    officers = [
        f"{name}: {f'{left} Hit Points' if left else 'down'}"
        for number, left in enumerate(ship.hit_points)
        if (name := called(design, "officers", number, ""))
    ]
    lines = [*holding((fitted, fitted.capitalize())), *officers]
    return Sheet(gauges, notes, figures, lines, {"place": ship.place})


def station(battle: Battle, action: int) -> str | None:
    if ORDER_OF[action] == Order.LOSE_ONE:
        return "Engineering: a point at a time"
    return next((s.text for s, orders in STATIONS.items() if ORDER_OF[action] in orders), None)


def briefing(battle: Battle) -> str:
    task, attempt = battle.task, battle.attempt
    if task.decision == Decision.DIVIDE:
        return f"{task.amount} damage is left to divide."
    if task.decision in (Decision.SHARE, Decision.NEXT_TARGET):
        return f"{battle.volley.firepower_left} Firepower is left."
    if attempt.act == NOBODY:
        return ""
    odds = f"{Act.at(attempt.act).text}: {attempt.dice}d6 against {attempt.against}d6."
    hindered = task.decision == Decision.AIM or attempt.aim != NOBODY
    return odds + " Aiming is a Hindrance of 2." * hindered


def verdict(battle: Battle) -> str:
    shy = [name for slot, name in enumerate(ship_names(battle)) if battle.ships[slot].kept_away]
    return f"{listing(shy)} kept out of the fight, and could not win on points." if shy else ""


GUIDE = Guide(sheet=sheet, station=station, briefing=briefing, forecast=forecast, verdict=verdict)
