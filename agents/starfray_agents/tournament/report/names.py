"""A tournament's results in a reader's words, and not by the ids that its files use."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from starfray.core.names import Names
from starfray.core.orders import Orders, ShipSlot
from starfray.definition import Ruleset
from starfray.runtime.positions import ruleset_of
from starfray_agents.tournament.results import FORMAT, Results

SHIPS, CAPTAINS = ("ship", "enemy_ship"), ("captain", "enemy_captain")
ENTRANTS = "entrant", "first", "second", "third"  # captains in the study `tactics`, and else ships


def ruleset_in(results: Results) -> Ruleset:
    return ruleset_of({"environment": results.environment}, "tournament", FORMAT)


def order_names(ruleset: Ruleset) -> dict[str, str]:
    """By each order's key, and each action's."""
    orders = {order.key: _words(order) for order in ruleset.orders}
    twice = {key for key, words in orders.items() if list(orders.values()).count(words) > 1}
    orders |= {key: f"{orders[key]}: {key.replace('_', ' ')}" for key in twice}
    return {action.name: action.meaning.replace("_", " ") for action in ruleset.actions} | orders


def _words(order: Orders) -> str:
    choice = order.choices[0] if order.choices else None
    if isinstance(choice, ShipSlot):
        return order.text.format(f"an {choice.split('_')[0]}")
    return order.text.format(
        f"({type(choice).__name__.lower()})" if isinstance(choice, Names) else "…"
    )


def _clear_of(taken: Iterable[str], names: Mapping[str, str]) -> dict[str, str]:
    """Only the new names that no other entrant has already."""
    return {key: name for key, name in names.items() if name not in {*taken} - {key}}


def named(results: Results) -> Results:
    ruleset, matchups = ruleset_in(results), results.matchups
    entered = [
        {
            name
            for table in (matchups, results.classes)
            for key in keys
            for name in table.get(key, ())
        }
        for keys in (SHIPS, CAPTAINS)
    ]
    ships = _clear_of(entered[0], {key: ship.name for key, ship in ruleset.roster.items()})
    scripts = {
        f"scripted:{t.key}": f"{t.key.replace('_', ' ').capitalize()} script"
        for t in ruleset.tactics
    }
    captains = _clear_of(entered[1], scripts)

    def renamed(table: pd.DataFrame) -> pd.DataFrame:
        table = table.copy()
        of_captains = table.get("study", pd.Series("", table.index)) == "tactics"
        everywhere = pd.Series(True, table.index)
        for keys, names, rows in (
            (SHIPS, ships, everywhere),
            (CAPTAINS, captains, everywhere),
            (ENTRANTS, ships, ~of_captains),
            (ENTRANTS, captains, of_captains),
            (["group"], ships, of_captains),
            (["order"], order_names(ruleset), everywhere),
        ):
            for key in (key for key in keys if key in table):
                table.loc[rows, key] = table.loc[rows, key].replace(names)
        return table

    frames = {k: renamed(v) for k, v in vars(results).items() if isinstance(v, pd.DataFrame)}
    return replace(
        results,
        captain=captains.get(results.captain, results.captain),
        members={k: [ships.get(ship, ship) for ship in v] for k, v in results.members.items()},
        **frames,
    )
