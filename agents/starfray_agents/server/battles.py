"""The routes of a battle that the server keeps, between a player and a captain."""

from __future__ import annotations

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

import starfray
from starfray.battle import Battle
from starfray.core.names import SIDES
from starfray.render.canvas import Point
from starfray.replay import Replay
from starfray.runtime.seeds import seed_for
from starfray_agents.play.fight import (
    TOO_SOON_FOR_A_REPLAY,
    Fight,
    Posts,
    Progress,
    is_drawn_duel,
    opened,
)
from starfray_agents.play.frames import Frame
from starfray_agents.play.results import fleet_slots
from starfray_agents.server import models
from starfray_agents.server.common import (
    Battles,
    Captains,
    Picture,
    battle_at,
    captain_asked,
    check_setup,
)
from starfray_agents.server.directory import CaptainDirectory
from starfray_agents.server.refusals import Refusal, blaming
from starfray_agents.server.store import Kept

routes = APIRouter(prefix="/battles")


@routes.post("", status_code=201)
def create_battle(
    asked: models.NewBattle, directory: Captains, store: Battles, size: Picture
) -> models.BattleView:
    """Start a battle. The captain plays up to the player's first decision."""
    even = is_drawn_duel(asked.scenario, asked.red, asked.blue) and asked.position is None
    even = even if asked.even is None else asked.even

    def deal(seed: int | None) -> Fight:
        position = asked.position
        battle = _new_battle(asked, seed) if position is None else _taken_up(asked, position, seed)
        return _fight(asked, directory, battle, asked.seed)

    fight, frames = opened(deal, asked.seed, even, size)
    setup = asked.model_dump(exclude_unset=True) | _drawn_ships(asked, fight) | {"even": even}
    return _view(store.add(fight, setup), frames, size)


def _fight(
    asked: models.NewBattle, directory: CaptainDirectory, battle: Battle, seed: int | None
) -> Fight:
    enemy = captain_asked(directory, battle.ruleset, asked, seed_for(seed, "enemy"))
    adviser = directory.captain(battle.ruleset, None, seed_for(seed, "adviser"))
    with blaming("mate"):
        mate = directory.captain(battle.ruleset, asked.mate, seed_for(seed, "mate"))
    with blaming("stations"):
        Posts(stations=asked.stations).checked(battle, asked.side)
    with blaming("ships"):
        return Fight(battle, asked.side, enemy, adviser, Posts(mate, asked.ships, asked.stations))


def revived(
    directory: CaptainDirectory, setup: dict[str, Any], record: Replay, progress: Progress
) -> Fight:
    """A fight as it was stored. Its captains' whims start afresh."""
    asked, moves = models.NewBattle.model_construct(**setup), len(record.moves)
    battle = Battle.from_dict(record.position(moves))
    return _fight(asked, directory, battle, seed_for(asked.seed, moves)).resume(record, progress)


def _drawn_ships(asked: models.NewBattle, fight: Fight) -> dict[str, list[str]]:
    """Those that were left to chance and that the player knows, to repeat the set-up with."""
    if asked.position or not isinstance(asked.scenario, str):
        return {}
    ruleset, state, drawn = fight.battle.ruleset, fight.battle.state, {}
    ids = {ship.name: key for key, ship in ruleset.roster.items()}
    for number, side in enumerate(SIDES):
        slots = fleet_slots(state, number)
        names = [state.ships[slot].design.name.decode() for slot in slots]
        known = all(ruleset.guide.knows_name(state, slot, fight.viewer) for slot in slots)
        if known and getattr(asked, side) is None and ids.keys() >= set(names):
            drawn[side] = [ids[name] for name in names]
    return drawn


def _taken_up(asked: models.NewBattle, position: dict[str, Any], seed: int | None) -> Battle:
    for key in sorted(asked.model_fields_set & {"scenario", "red", "blue", "rules"}):
        raise Refusal(422, key, f"A position has its own {key}, so give it there or not at all.")
    battle = battle_at(position, None, seed)
    with blaming("ruleset"):
        if asked.ruleset and starfray.ruleset(asked.ruleset) is not battle.ruleset:
            raise Refusal(422, "ruleset", f"The position is for {battle.ruleset.name}.")
    return battle


def _new_battle(asked: models.NewBattle, seed: int | None) -> Battle:
    if asked.ruleset is None:
        raise Refusal(422, "ruleset", "Give a ruleset, or a position.")
    with blaming("ruleset"):
        ruleset = starfray.ruleset(asked.ruleset)
    check_setup(ruleset, asked)
    with blaming("body"):
        terms = {key: getattr(asked, key) for key in ("scenario", "red", "blue", "rules")}
        battle = Battle(ruleset.name, seed=seed, **terms)
    return battle


@routes.get("")
def list_battles(
    store: Battles, skip: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> list[models.BattleListing]:
    """The hundred that were last played, after the first `skip`."""
    return [models.BattleListing(**listing) for listing in store.listings(skip)]


@routes.get("/{battle}")
def read_battle(battle: str, store: Battles, size: Picture) -> models.BattleView:
    """The battle as it stands."""
    with store.using(battle) as kept:
        return _view(kept, [], size)


@routes.post("/{battle}/orders")
def give_order(
    battle: str, given: models.Order, store: Battles, size: Picture
) -> models.BattleView:
    """Give the player's order. The captain plays up to the player's next decision.

    After 200 decisions in a row it pauses, with `waiting_for` as `captain`, for a null order.
    """
    with store.using(battle, saving=True) as kept:
        fight = _at_step(kept.fight, given.step)
        if given.order is None:
            return _view(kept, fight.carry_on(size), size)
        with blaming("order", 422 if fight.waiting_for == "player" else 409):
            return _view(kept, fight.order(given.order, size, given.then), size)


@routes.post("/{battle}/undo")
def undo_order(
    battle: str, store: Battles, size: Picture, given: models.Undo | None = None
) -> models.BattleView:
    """Take back the player's last order, if it rolled no die and revealed nothing."""
    with store.using(battle, saving=True) as kept, blaming("battle", 409):
        _at_step(kept.fight, given.step if given else None).undo()
        return _view(kept, [], size)


def _at_step(fight: Fight, step: int | None) -> Fight:
    if step not in (None, fight.progress.step):
        raise Refusal(409, "step", f"The battle is at step {fight.progress.step}.")
    return fight


@routes.get("/{battle}/events")
def read_events(
    battle: str, store: Battles, since: Annotated[int, Query(ge=0)] = 0
) -> models.Events:
    """What the player's side has seen happen, less the first `since` events."""
    with store.using(battle) as kept:
        events = kept.fight.events()
    return models.Events(events=events[since:], next=len(events))


@routes.get("/{battle}/advice")
def read_advice(battle: str, store: Battles) -> models.BattleAdvice:
    """The ace's advice to the player, and the player's chances over time."""
    with store.using(battle) as kept:
        advice = kept.fight.advice() if kept.fight.waiting_for == "player" else None
        return models.BattleAdvice(advice=advice, chances=kept.fight.chances())


@routes.post("/{battle}/stop")
def stop_battle(battle: str, store: Battles, size: Picture) -> models.BattleView:
    """End the battle with no result, so that its replay can be had."""
    with store.using(battle, saving=True) as kept:
        kept.fight.stop()
        return _view(kept, [], size)


@routes.get("/{battle}/replay")
def read_replay(battle: str, store: Battles) -> Response:
    """The replay file. It holds both sides' secrets, so the battle must be over."""
    if (replay := store.replay(battle)) is None:
        raise Refusal(409, "battle", TOO_SOON_FOR_A_REPLAY)
    return Response(replay.dumps(), media_type="application/json")


@routes.delete("/{battle}", status_code=204)
def delete_battle(battle: str, store: Battles) -> None:
    """Forget the battle."""
    store.remove(battle)


def _view(kept: Kept, frames: list[Frame], size: Point | None) -> models.BattleView:
    fight, battle, result = kept.fight, kept.fight.battle, None
    if fight.over:
        result = models.Result(winner=battle.winner, ending=battle.ending, text=fight.result())
    return models.BattleView(
        id=kept.key,
        environment=battle.ruleset.id,
        title=battle.ruleset.title,
        scenario=battle.state.scenario.decode(),
        round_limit=battle.state.round_limit,
        side=fight.side,
        captain=fight.captain.name,
        step=fight.progress.step,
        waiting_for=fight.waiting_for,
        can_undo=fight.can_undo,
        prompt=fight.prompt(size),
        result=result,
        frames=frames or [fight.frame(size)],
        setup=kept.setup,
    )
