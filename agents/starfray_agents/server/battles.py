"""The routes of a battle that the server keeps, between a player and a captain."""

from __future__ import annotations

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

import starfray
from starfray.battle import Battle
from starfray.render.canvas import Point
from starfray.runtime.seeds import seed_for
from starfray_agents.play.fight import Fight
from starfray_agents.play.frames import Frame
from starfray_agents.server import models
from starfray_agents.server.common import (
    Battles,
    Captains,
    Picture,
    battle_at,
    captain_asked,
    check_round_limit,
)
from starfray_agents.server.directory import CaptainDirectory
from starfray_agents.server.refusals import Refusal, blaming

routes = APIRouter(prefix="/battles")


@routes.post("", status_code=201)
def create_battle(
    asked: models.NewBattle, directory: Captains, store: Battles, size: Picture
) -> models.BattleView:
    """Start a battle. The captain plays up to the player's first decision."""
    key = store.add(_fight(asked, directory))
    with store.using(key) as fight:
        return _view(key, fight, fight.open(size), size)


def _fight(asked: models.NewBattle, directory: CaptainDirectory) -> Fight:
    battle = _new_battle(asked) if asked.position is None else _taken_up(asked, asked.position)
    enemy = captain_asked(directory, battle.ruleset, asked, seed_for(asked.seed, "enemy"))
    adviser = directory.captain(battle.ruleset, None, seed_for(asked.seed, "adviser"))
    return Fight(battle, asked.side, enemy, adviser)


def _taken_up(asked: models.NewBattle, position: dict[str, Any]) -> Battle:
    for key in sorted(asked.model_fields_set & {"scenario", "red", "blue", "rules"}):
        raise Refusal(422, key, f"A position has its own {key}, so give it there or not at all.")
    battle = battle_at(position, None, asked.seed)
    with blaming("ruleset"):
        if asked.ruleset and starfray.ruleset(asked.ruleset) is not battle.ruleset:
            raise Refusal(422, "ruleset", f"The position is for {battle.ruleset.name}.")
    return battle


def _new_battle(asked: models.NewBattle) -> Battle:
    """Each field is tried alone, so that a refusal can name it."""
    if asked.ruleset is None:
        raise Refusal(422, "ruleset", "Give a ruleset, or a position.")
    with blaming("ruleset"):
        ruleset = starfray.ruleset(asked.ruleset)
    with blaming("scenario"):
        ruleset.scenario(asked.scenario)
    for side, ships in (("red", asked.red), ("blue", asked.blue)):
        for number, ship in enumerate(ships or ()):
            with blaming(f"{side}.{number}"):
                if ship != "any":
                    ruleset.ship(ship).craft(ruleset.units_a_side)
    with blaming("rules"):
        ruleset.house_rules.parse(asked.rules, "rules")
    with blaming("body"):
        terms = {key: getattr(asked, key) for key in ("scenario", "red", "blue", "rules", "seed")}
        battle = Battle(ruleset.name, **terms)
    check_round_limit(battle, "rules.round_limit")
    return battle


@routes.get("/{battle}")
def read_battle(battle: str, store: Battles, size: Picture) -> models.BattleView:
    """The battle as it stands."""
    with store.using(battle) as fight:
        return _view(battle, fight, [], size)


@routes.post("/{battle}/orders")
def give_order(
    battle: str, given: models.Order, store: Battles, size: Picture
) -> models.BattleView:
    """Give the player's order. The captain plays up to the player's next decision.

    After 200 decisions in a row it pauses, with `waiting_for` as `captain`, for a null order.
    """
    with store.using(battle) as fight:
        if given.step not in (None, fight.orders_given):
            raise Refusal(409, "step", f"The battle is at step {fight.orders_given}.")
        if given.order is None:
            return _view(battle, fight, fight.carry_on(size), size)
        with blaming("order", 422 if fight.waiting_for == "player" else 409):
            return _view(battle, fight, fight.order(given.order, size), size)


@routes.get("/{battle}/events")
def read_events(
    battle: str, store: Battles, since: Annotated[int, Query(ge=0)] = 0
) -> models.Events:
    """What the player's side has seen happen, less the first `since` events."""
    with store.using(battle) as fight:
        events = fight.events()
    return models.Events(events=events[since:], next=len(events))


@routes.get("/{battle}/advice")
def read_advice(battle: str, store: Battles) -> models.BattleAdvice:
    """The ace's advice to the player, and the player's chances over time."""
    with store.using(battle) as fight:
        advice = fight.advice() if fight.waiting_for == "player" else None
        return models.BattleAdvice(advice=advice, chances=fight.chances())


@routes.post("/{battle}/stop")
def stop_battle(battle: str, store: Battles, size: Picture) -> models.BattleView:
    """End the battle with no result, so that its replay can be had."""
    with store.using(battle) as fight:
        fight.stopped = True
        return _view(battle, fight, [], size)


@routes.get("/{battle}/replay")
def read_replay(battle: str, store: Battles) -> Response:
    """The replay file. It holds both sides' secrets, so the battle must be over."""
    with store.using(battle) as fight, blaming("battle", 409):
        return Response(fight.replay().dumps(), media_type="application/json")


@routes.delete("/{battle}", status_code=204)
def delete_battle(battle: str, store: Battles) -> None:
    """Forget the battle."""
    store.remove(battle)


def _view(key: str, fight: Fight, frames: list[Frame], size: Point | None) -> models.BattleView:
    battle, result = fight.battle, None
    if battle.done:
        text = battle.ruleset.endings.at(battle.state.ending).text
        result = models.Result(winner=battle.winner, ending=battle.ending, text=text)
    elif fight.stopped:
        result = models.Result(winner=None, ending=None, text="the battle is broken off")
    return models.BattleView(
        id=key,
        environment=battle.ruleset.id,
        title=battle.ruleset.title,
        scenario=battle.state.scenario.decode(),
        round_limit=battle.state.round_limit,
        side=fight.side,
        captain=fight.captain.name,
        step=fight.orders_given,
        waiting_for=fight.waiting_for,
        prompt=fight.prompt(size),
        result=result,
        frames=frames or [fight.frame(size)],
    )
