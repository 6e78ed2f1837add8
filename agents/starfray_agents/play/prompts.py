"""A waiting decision as a player meets it: a question, and orders that explain themselves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from starfray.battle import Battle
from starfray.core import hooks
from starfray.core.agenda import stack_in_order, take_next
from starfray.core.orders import is_legal, withdraw_offers
from starfray.core.outcomes import is_over
from starfray.core.sides import ship_id, slot_called
from starfray.definition import Ruleset
from starfray.render.canvas import Point, drawn

LONG_LIST = 10  # orders, past which some go into menus


@dataclass(frozen=True)
class Aim:
    """A ship that an order can be used on, the orders that `then` name it, and the odds."""

    target: str
    then: list[str]
    forecast: str


@dataclass(frozen=True)
class Choice:
    """A legal order. `course` is where it would take the ship, in the picture's pixels."""

    name: str
    words: str
    station: str
    target: str | None
    gives_up: bool
    course: list[list[float]] | None
    help: str
    forecast: str
    aims: list[Aim]
    menu: str | None


@dataclass(frozen=True)
class Square:
    """A place in the picture, and the orders that go there."""

    box: list[float]
    orders: list[str]
    course: list[list[float]]


@dataclass(frozen=True)
class Prompt:
    """A waiting decision. `menus` has the question that each of the orders' menus asks."""

    ship: str
    station: str
    decision: str
    briefing: str
    orders: list[Choice]
    question: str
    menus: dict[str, str]
    squares: list[Square]


def prompt_for(battle: Battle, size: Point | None = None) -> Prompt:
    """Only for the deciding side's eyes."""
    ruleset, state, legal = battle.ruleset, battle.state, battle.legal_actions()
    guide, viewer = ruleset.guide, state.ships[state.task.ship].side
    station, giving_up = ruleset.stations.at(state.task.station).text, battle.engine.giving_up()[0]
    canvas, guess = drawn(ruleset, state, viewer, size) if size else None, _guess(state, viewer)
    order_of = ruleset.orders.by_action()
    kinds = {action: ruleset.orders.at(order_of[action]).key for action in legal}
    menus = _menus(ruleset, kinds)

    def choice(action: int) -> Choice:
        aims, told = list(_aims(ruleset, guess, action)), ruleset.help.orders.get(kinds[action], "")
        odds = aims[0].forecast if len(aims) == 1 else guide.forecast(_copy(guess), action)
        return Choice(
            name=ruleset.actions[action].name,
            words=battle.describe(action),
            station=_heading(guide.station(state, action) or station),
            target=_target(ruleset, state, action),
            gives_up=bool(giving_up[action]),
            course=canvas.courses.get(action) if canvas else None,
            help=f"{guide.cost(state, action)} {told}".strip(),
            forecast=odds,
            aims=aims,
            menu=menus.get(action),
        )

    orders = [choice(action) for action in legal]
    # The deciding station's own orders, such as ending the turn, follow the others'.
    # Giving up comes after that, so that it never has the first key.
    orders.sort(key=lambda order: (order.gives_up, order.station == _heading(station)))
    headings = [order.station for order in orders]
    orders.sort(key=lambda order: headings.index(order.station))
    decision = ruleset.decisions.at(state.task.decision)
    asked = ruleset.help.questions.get(decision.key)
    asked = asked.get(kinds[legal[0]]) if isinstance(asked, dict) else asked
    return Prompt(
        ship=str(battle.ship),
        station=_heading(station),
        decision=decision.text,
        briefing=guide.briefing(state),
        orders=orders,
        question=asked or f"{_heading(decision.text)}.",
        menus={title: ruleset.help.menus[title].question for title in menus.values()},
        squares=[
            Square(box, [ruleset.actions[action].name for action in actions], course)
            for box, actions, course in (canvas.squares if canvas else ())
        ],
    )


def _heading(words: str) -> str:
    words = words.removeprefix("the ")
    return words[:1].upper() + words[1:]


def _menus(ruleset: Ruleset, kinds: dict[int, str]) -> dict[int, str]:
    """The title of the menu that each action goes into, if it would have company there."""
    found: dict[int, str] = {}
    for title, menu in ruleset.help.menus.items() if len(kinds) > LONG_LIST else ():
        actions = [action for action, kind in kinds.items() if kind in menu.orders]
        found |= dict.fromkeys(actions if len(actions) > 1 else (), title)
    return found


def _copy(state: Any) -> Any:
    return type(state).from_buffer_copy(state)


def _guess(state: Any, viewer: int) -> Any:
    """A record that depends on nothing that the viewer cannot know, to look ahead in."""
    guess = _copy(state)
    guess.dice = guess.lots = 0
    hooks.redraw_hidden(guess, viewer)
    return guess


def _target(ruleset: Ruleset, state: Any, action: int) -> str | None:
    named = ruleset.actions[action].target
    return named and ship_id(state, slot_called(state, state.task.ship, named))


def _aims(ruleset: Ruleset, state: Any, action: int) -> Iterator[Aim]:
    """Its own target, or else each that it would then ask for. A lone one is not asked for."""
    if target := _target(ruleset, state, action):
        yield Aim(target, [], _forecast(ruleset, state, action))
    elif completing := _completing(ruleset, state, action):
        for option in _options(ruleset, completing):
            if target := _target(ruleset, completing, option):
                then = [ruleset.actions[option].name]
                yield Aim(target, then, _forecast(ruleset, completing, option))


def _forecast(ruleset: Ruleset, state: Any, action: int) -> str:
    """That of the action, or of what completes it with no further choice."""
    odds = ruleset.guide.forecast(_copy(state), action)
    if not odds and (completing := _completing(ruleset, state, action)):
        options = _options(ruleset, completing)
        return _forecast(ruleset, completing, options[0]) if len(options) == 1 else ""
    return odds


def _options(ruleset: Ruleset, state: Any) -> list[int]:
    return [action for action in range(len(ruleset.actions)) if is_legal(state, action)]


def _completing(ruleset: Ruleset, state: Any, action: int) -> Any:
    """The record at the decision that finishes this order, if one comes before any die or step."""
    if not ruleset.guide.completing:
        return None
    after, waiting = _copy(state), state.agenda_size
    withdraw_offers(after)
    hooks.obey(after, action)
    if is_over(after) or after.dice != state.dice:
        return None
    stack_in_order(after, waiting)
    take_next(after)
    if after.task.decision not in ruleset.guide.completing:
        return None
    hooks.offer_orders(after)
    return after if after.task.ship == state.task.ship else None
