"""The routes that keep nothing between requests."""

from __future__ import annotations

import inspect
import sys
import threading
from functools import cache
from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from pydantic_core import to_json

import starfray
from starfray.battle import Battle, viewer_number
from starfray.core.state import MAX_SHIPS
from starfray.definition import Ruleset
from starfray.files.specs import ShipSpec
from starfray.replay import Replay
from starfray.runtime.narration import Event
from starfray.runtime.positions import playable
from starfray_agents.captains.advice import PositionAdvice, advice_on, settled
from starfray_agents.captains.kinds import SearchCaptain
from starfray_agents.captains.turns import Turn, play_turn
from starfray_agents.matches.balance import balance
from starfray_agents.play.fight import MAX_REPLIES
from starfray_agents.play.frames import Lens
from starfray_agents.play.prompts import prompt_for
from starfray_agents.play.results import result_of
from starfray_agents.server import limits, models
from starfray_agents.server.common import (
    Captains,
    Picture,
    battle_at,
    captain_asked,
    check_setup,
    ruleset_at,
)
from starfray_agents.server.refusals import DiceWanted, Refusal, blaming

routes = APIRouter()
BALANCING = threading.Semaphore(limits.MOST_BALANCING)


@routes.post("/advise", response_model=PositionAdvice)
def advise(question: models.Question, directory: Captains) -> Response:
    """The order that a captain gives, the legal ones best first, and its side's chances."""
    battle = battle_at(question.position, question.dice, question.seed)
    captain = captain_asked(directory, battle.ruleset, question, question.seed)
    with blaming("position"), playable():
        advice = advice_on(battle, settled(captain, battle, question.seed))
    # Written here, since FastAPI would go to a second thread to check it.
    return Response(to_json(advice), media_type="application/json")


@routes.post("/step")
def step(move: models.Move) -> models.Moved:
    """Give an order in a position, with your own dice if you like, and get the next position.

    If the dice run out, the refusal says which are needed. Send the order again with those added.
    """
    battle = battle_at(move.position, move.dice, move.seed)
    spare = move.dice and move.dice[sum(len(event.dice) for event in battle.events()) :]
    with blaming("order"):
        battle.copy().apply(move.order)
    with blaming("dice"):
        battle.apply(move.order, spare)
    return models.Moved(position=battle.to_dict(), **_sequel(battle, battle.events(latest=True)))


def _sequel(battle: Battle, events: list[Event]) -> dict[str, Any]:
    lens = Lens(battle.ruleset)
    with blaming("position"), playable():
        prompt = None if battle.done else prompt_for(battle)
        return {"events": lens.events(battle.state, events), "side": battle.side, "prompt": prompt}


@routes.post("/act")
def act(asked: models.TurnAsked, directory: Captains) -> models.TurnPlayed:
    """Let a captain give its side's orders until the other side must decide, or the dice run out.

    For more dice, send the new `position` with its `spare_dice`, and then the faces that it needs.
    """
    captain = captain_asked(directory, ruleset_at(asked.position), asked, 0)
    sequel: dict[str, Any] = {"events": [], "side": None, "prompt": None}
    try:
        battle = battle_at(asked.position, asked.dice, asked.seed)
    except Refusal as refusal:
        if not (wanted := refusal.problem.dice_needed):
            raise
        turn = Turn(asked.position, spare_dice=asked.dice or [])
    else:
        with blaming("position" if asked.dice is None else "dice"), playable():
            turn = play_turn(battle, captain, asked.side, asked.dice, asked.seed, MAX_REPLIES)
        need, sequel = turn.dice_needed, _sequel(battle, turn.events)
        wanted = DiceWanted(purpose=need.purpose, sides=need.sides) if need else None
    told = {key: getattr(turn, key) for key in ("position", "orders", "words", "narration")}
    return models.TurnPlayed(**told, **sequel, dice_needed=wanted, spare_dice=turn.spare_dice)


@routes.post("/replays")
def watch_replay(
    file: Annotated[dict[str, Any], Body()], size: Picture, side: models.Side | None = None
) -> models.ReplayView:
    """A replay file as frames: all of it, or what one side could know."""
    with blaming("body"), playable():
        replay = Replay.read(file, "The body")
        if len(replay.moves) > limits.MAX_REPLAY_MOVES:
            raise Refusal(422, "moves", f"The limit is {limits.MAX_REPLAY_MOVES:,} moves.")
        lens = Lens(replay.ruleset, viewer_number(side), size)
        frames = []
        for battle, events in lens.scenes(replay):
            frames.append(lens.frame(battle, events))
        return models.ReplayView(
            environment=lens.ruleset.id,
            title=lens.ruleset.title,
            scenario=battle.scenario.decode(),
            round_limit=battle.round_limit,
            frames=frames,
            result=result_of(lens.ruleset, battle, lens.viewer),
        )


@routes.post("/balance", response_model_exclude_none=True)
def find_balance(asked: models.BalanceAsked, directory: Captains) -> models.Balanced:
    """Enemy forces against which the players' ships get a given score. It may take a minute."""
    if (asked.red is None) == (asked.blue is None):
        raise Refusal(422, "red", "Give the players' ships as `red`, or else as `blue`.")
    with blaming("ruleset"):
        ruleset = starfray.ruleset(asked.ruleset)
    sides, captains = ("red", "blue") if asked.red else ("blue", "red"), []
    for key in (f"{side}_captain" for side in sides):
        with blaming(key):
            captains.append(directory.captain(ruleset, getattr(asked, key), asked.seed))
        if isinstance(captains[-1], SearchCaptain):
            raise Refusal(422, key, "Search is too slow to balance a fight by.")
    check_setup(ruleset, asked, {"ships": asked.ships})
    if not BALANCING.acquire(blocking=False):
        raise Refusal(429, "body", "Other fights are being balanced. Ask again in a minute.")
    try:
        with blaming("body"):
            terms = {key: getattr(asked, key) for key in ("ships", "scenario", "rules", "seed")}
            terms |= {"captain": captains[0], "enemy_captain": captains[1], "side": sides[0]}
            found = balance(ruleset.name, asked.red or asked.blue, asked.score, **terms)
    finally:
        BALANCING.release()
    return models.Balanced(**found.summary(sides[1]))


@routes.post("/ships")
def read_ship(asked: models.ShipAsked) -> models.ShipRead:
    """A ship as it is understood, with what was assumed and what was ignored."""
    with blaming("ruleset"):
        ruleset = starfray.ruleset(asked.ruleset)
    with blaming("ship"):
        ship, notes = ruleset.ship_with_notes(asked.ship)
    return models.ShipRead(ship=ship.model_dump(mode="json"), figures=_figures(ship), **vars(notes))


def _figures(ship: ShipSpec) -> dict[str, str]:
    return {label: str(value) for label, value in ship.figures().items()}


@routes.get("/rulesets")
def rulesets(directory: Captains) -> list[models.RulesetListing]:
    """Each game, with its scenarios, ships and captains."""
    found = map(starfray.ruleset, starfray.rulesets())
    return [models.RulesetListing(**_listing(one), captains=directory.names(one)) for one in found]


@cache
def _listing(ruleset: Ruleset) -> dict[str, Any]:
    package = sys.modules[ruleset.battle.__module__.rpartition(".")[0] or ruleset.battle.__module__]
    headline = (inspect.getdoc(package) or "").partition("\n")[0].split(": ", 1)[-1]
    scenarios = [
        {"id": key, "name": one.name, "summary": one.summary}
        | {"berths": {"red": len(one.red), "blue": len(one.red if one.mirror else one.blue)}}
        for key, one in ruleset.scenarios.items()
    ]
    ships = [
        {"id": key, "name": one.name, "summary": one.summary, "file": one.model_dump(mode="json")}
        | {"figures": _figures(one)}
        for key, one in ruleset.roster.items()
    ]
    return {
        "name": ruleset.name,
        "environment": ruleset.id,
        "title": ruleset.title,
        "summary": headline[:1].upper() + headline[1:],
        "most_ships": min(MAX_SHIPS, ruleset.units_a_side),
        "stations": {each.key: each.text for each in ruleset.stations},
        "scenarios": scenarios,
        "ships": ships,
    }
