"""Positions: a whole battle as JSON values, in the game's terms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from starfray import registry
from starfray.core import hooks, resolver
from starfray.core.agenda import stack_in_order, take_next, waiting_tasks
from starfray.core.names import NOBODY, SIDES, Side, tidy_key
from starfray.core.orders import is_legal
from starfray.core.outcomes import is_over
from starfray.core.sides import all_slots, flagship, ship_id
from starfray.core.state import AGENDA_DEPTH, Task
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, unknown, within
from starfray.files.reading import check_format, is_path
from starfray.guide import Shorthand
from starfray.jit.machine import copy_record, reset
from starfray.runtime.asking import Asked
from starfray.runtime.codec import Codec, as_table
from starfray.runtime.dictation import RECORDER, check_faces, read_faces
from starfray.runtime.seeds import seed_for
from starfray.runtime.setups import Setup, design_of

FORMAT = 1
MAX_REVISION = 1_000_000
OWN_KEYS = ("format", "environment", "revision", "ships", "agenda")
SHORTHAND = ("to_act", "range", "ask", "after")  # unless a ruleset has a field of that name
MOST_ORDERS = 64  # in `after`
LOTS = seed_for(0, "position")  # from which all that a position leaves out is drawn


def write(ruleset: Ruleset, battle: Any, known: Mapping[str, Any] = {}) -> dict[str, Any]:
    """`known` holds any ships, by id, that have been written already and are unchanged."""
    ids = [ship_id(battle, slot) for slot in all_slots(battle)]
    codec = Codec(ruleset, ids)
    waiting = [] if is_over(battle) else waiting_tasks(battle)
    blank_task = codec.write_record(Task.blank())
    return {
        "format": FORMAT,
        "environment": ruleset.id,
        "revision": ruleset.revision,
        **codec.write_record(battle, omit=("task", "ships")),
        "ships": {
            key: known.get(key) or codec.write_record(battle.ships[slot])
            for slot, key in enumerate(ids)
        },
        "agenda": [
            {
                k: v
                for k, v in codec.write_record(task).items()
                if k != "station" and v != blank_task[k]
            }
            | ({"station": ruleset.stations.at(task.station).key} if task.step == NOBODY else {})
            for task in waiting
        ],
    }


def ruleset_of(document: Mapping[str, Any], kind: str, newest_format: int) -> Ruleset:
    """The ruleset that a saved document names, if this release can read the document."""
    check_format(document, kind, newest_format)
    named = document.get("environment")
    if not isinstance(named, str):
        raise StarfrayError(f'A {kind} needs its "environment", such as "starfray/trek-v0".')
    name, _, number = named.strip().lower().removeprefix("starfray/").partition("-v")
    ruleset = registry.ruleset(name)
    if number not in ("", str(ruleset.version)):
        raise StarfrayError(f"The {kind} is for {named}, and this release has {ruleset.id}.")
    if revision_of(document) > ruleset.revision:
        raise StarfrayError(
            f"The {kind} is for revision {revision_of(document)} of {ruleset.id}, and this release "
            f"has revision {ruleset.revision}. Install a later Starfray."
        )
    return ruleset


def revision_of(document: Mapping[str, Any]) -> int:
    """The revision of the rules under which a document was saved. The first release wrote none."""
    stated = document.get("revision", 1)
    if type(stated) is float and stated.is_integer():
        stated = int(stated)  # some JSON libraries write every number with a point
    return within("revision", stated, 1, MAX_REVISION)


@contextmanager
def playable() -> Iterator[None]:
    """No check foresees every hand edit. One that slips through trips a rule's own bounds."""
    try:
        yield
    except StarfrayError:
        raise
    except (LookupError, ArithmeticError, RuntimeError, ValueError) as error:
        raise StarfrayError(
            "The rules cannot play on from this position: its parts do not fit together. Leave out "
            "what was edited by hand, or say whose move it is with `to_act` or `ask`."
        ) from error


def read(
    position: Any, dice: Iterable[int] | None, seed: int | None
) -> tuple[Ruleset, Any, np.ndarray]:
    """A position's ruleset, its record at the next decision, and the events on the way there.

    All of it runs as plain Python, so that compiled code never meets an unchecked record.
    """
    given = as_table(position, "position")
    ruleset = ruleset_of(given, "position", FORMAT)
    faces = [] if dice is None else read_faces(dice)
    with playable():
        battle, asked = _build(ruleset, given, seed)
        ruleset.verify(battle)
        with RECORDER.attached_to(battle, faces):
            resolver.settle(battle, NOBODY)
            if asked:
                decision = ruleset.decisions.named(asked.moment.decision or asked.key)
                asked.insist((battle.task.decision, battle.task.ship) == (decision, asked.ship))
            if "after" not in ruleset.battle.schema:
                _give_orders(ruleset, battle, given.get("after", []), dice is not None)
        hooks.observe(battle, max(battle.task.ship, 0), ruleset.view())
    events = RECORDER.recorded()
    if dice is not None:
        check_faces(ruleset, battle, events, faces)
    return ruleset, battle, events


def _give_orders(ruleset: Ruleset, battle: Any, orders: Any, dictated: bool) -> None:
    if not isinstance(orders, list) or len(orders) > MOST_ORDERS:
        raise StarfrayError(f"position.after must be a list of at most {MOST_ORDERS} orders.")
    for index, order in enumerate(orders):
        if dictated and RECORDER.table.sides_wanted:
            return  # what is legal next may depend on the dice that are still wanted
        legal = [a.name for number, a in enumerate(ruleset.actions) if is_legal(battle, number)]
        if tidy_key(str(order)) not in legal:
            raise StarfrayError(
                f"position.after.{index}: {order!r:.80} is no legal order there. Legal: "
                f"{', '.join(legal) or 'none'}."
            )
        resolver.settle(battle, ruleset.action(order))


def stills(position: Any, edits: Iterable[Any]) -> Iterator[Any]:
    """One record as it stands in a position, and again after each edit. It is only to be drawn.

    No rule plays on from it and no invariant is checked, so it outlives a change to the rules.
    """
    given = as_table(position, "position")
    ruleset = ruleset_of(given, "position", FORMAT)
    with playable():
        battle = _build(ruleset, given, 0)[0]
    codec = Codec(ruleset, [ship_id(battle, slot) for slot in all_slots(battle)])
    _face_next_task(battle)
    yield battle
    for edit in edits:
        codec.read_record(battle, {k: v for k, v in edit.items() if k not in OWN_KEYS}, "position")
        for key, state in as_table(edit.get("ships", {}), "position.ships").items():
            ship = battle.ships[_slot_of(codec, key, "position.ships")]
            codec.read_record(ship, state, f"position.ships.{key}")
        if "agenda" in edit:
            battle.agenda_size = 0
            _read_agenda(codec, battle, edit["agenda"])
            _face_next_task(battle)
        yield battle


def _face_next_task(battle: Any) -> None:
    reset(battle.task)
    if battle.agenda_size:
        take_next(battle)


def _build(ruleset: Ruleset, given: dict[str, Any], seed: int | None) -> tuple[Any, Asked | None]:
    """The scenario's opening with these ships, and then whatever else the position sets."""
    ships = as_table(given.get("ships"), "position.ships")
    ids, shorthand = _ship_ids(ruleset, ships), ruleset.shorthand
    codec = Codec(ruleset, ids)
    states = [_ship_table(ships[key], key) for key in ids]
    short = {k: given[k] for k in SHORTHAND if k in given and k not in ruleset.battle.schema}
    rest = {k: v for k, v in given.items() if k not in OWN_KEYS and k not in short}
    under_way = "to_act" in short or "ask" in short or _has_no_steps(given.get("agenda"))
    if under_way:
        rest = {"round": 1, **shorthand.under_way, **rest}
        states = [{**shorthand.ship_under_way, **state} for state in states]
    scenario = tidy_key(str(rest.get("scenario", "duel")))
    battle = _opening(ruleset, scenario if scenario in ruleset.scenarios else "duel")
    codec.read_record(battle, rest, "position")
    if "range" in short:
        rest = _with_range(codec, shorthand, battle, rest, short["range"])
    for slot, (key, state) in enumerate(zip(ids, states, strict=True)):
        _enlist(ruleset, codec, battle, slot, key, state)
    # Preparing may depend on the terms and may overwrite them, so they are read on both sides.
    battle.dice = battle.lots = LOTS
    resolver.prepare(battle)
    battle.dice = seed_for(seed)
    codec.read_record(battle, rest, "position")
    if "range" in short:
        shorthand.keep_range(battle)
    for slot, (key, state) in enumerate(zip(ids, states, strict=True)):
        codec.read_record(battle.ships[slot], state, f"position.ships.{key}")
    if under_way or "agenda" in given:
        battle.agenda_size = 0
    asked = Asked(short["ask"], shorthand.moments, battle, ids) if "ask" in short else None
    if asked:
        _stage(codec, shorthand, battle, asked, short.get("to_act"))
    elif under_way:
        _give_turn(codec, shorthand, battle, short.get("to_act") or _opposite(given["agenda"]))
    _read_agenda(codec, battle, given.get("agenda", []))
    if ruleset.upgrade and revision_of(given) < ruleset.revision:
        ruleset.upgrade(battle, revision_of(given))
    return battle, asked


def _has_no_steps(agenda: Any) -> bool:
    """Whether it gives decisions, and leaves what comes after them unsaid."""
    tasks = agenda if isinstance(agenda, list) else []
    return bool(tasks) and not any(as_table(task, "position.agenda").get("step") for task in tasks)


def _opposite(agenda: Any) -> str:
    """The side whose turn a decision out of turn would fall in."""
    deciding = tidy_key(str(as_table(agenda[0], "position.agenda").get("ship")))
    return "red" if deciding.startswith("blue") else "blue"


def _stage(codec: Codec, shorthand: Shorthand, battle: Any, asked: Asked, to_act: Any) -> None:
    if asked.whose_turn() != NOBODY:
        _give_turn(codec, shorthand, battle, to_act or codec.ship_ids[asked.whose_turn()])
    elif to_act:
        raise StarfrayError(f"position.to_act: `{asked.key}` comes between turns, so leave it out.")
    waiting = battle.agenda_size
    asked.moment.stage(battle, asked)
    stack_in_order(battle, waiting)
    reset(battle.task)


def _opening(ruleset: Ruleset, scenario: str) -> Any:
    return ruleset.battle.from_buffer_copy(_opening_bytes(ruleset, scenario))


@cache
def _opening_bytes(ruleset: Ruleset, scenario: str) -> bytes:
    return bytes(Setup(ruleset, scenario).opening())


def _with_range(
    codec: Codec, shorthand: Shorthand, battle: Any, rest: dict[str, Any], distance: Any
) -> dict[str, Any]:
    """Set the ruleset's own field for the distance between the sides, in `rest` too."""
    if not shorthand.range_keys:
        raise StarfrayError("position.range: this ruleset has none.")

    def nested(table: Any, keys: tuple[str, ...]) -> Any:
        if not keys:
            return distance
        table = as_table(table, "position")
        return table | {keys[0]: nested(table.get(keys[0], {}), keys[1:])}

    try:
        codec.read_record(battle, nested({}, shorthand.range_keys), "position")
    except StarfrayError as error:
        raise StarfrayError(f"position.range:{str(error).partition(':')[2]}") from None
    return dict(nested(rest, shorthand.range_keys))


def _slot_of(codec: Codec, key: str, path: str) -> int:
    if key not in codec.ship_ids:
        raise StarfrayError(f"{path}: {unknown('ship', key, codec.ship_ids)}")
    return codec.ship_ids.index(key)


def _give_turn(codec: Codec, shorthand: Shorthand, battle: Any, named: Any) -> None:
    """`named` is a ship's id, or a side for its first ship in play."""
    key = tidy_key(str(named))
    slot = flagship(battle, SIDES.index(key)) if key in SIDES else NOBODY
    slot = _slot_of(codec, key, "position.to_act") if slot == NOBODY else slot
    if battle.ships[slot].side == Side.NEUTRAL or not battle.ships[slot].in_play:
        raise StarfrayError(f"position.to_act: {key} is not in the fight.")
    if shorthand.give_turn is None:
        raise StarfrayError("position.to_act: this ruleset does not take it.")
    shorthand.give_turn(battle, slot)
    stack_in_order(battle, 0)
    reset(battle.task)


def _ship_ids(ruleset: Ruleset, ships: Mapping[str, Any]) -> list[str]:
    ids: list[str] = []
    for side in Side:
        least, most = (0, ruleset.neutrals) if side == Side.NEUTRAL else (1, ruleset.units_a_side)
        count = sum(key.startswith(f"{side.key}_") for key in ships)
        if not least <= count <= most:
            raise StarfrayError(f"position.ships needs {least} to {most} {side.key} ships.")
        ids += [f"{side.key}_{number}" for number in range(count)]
    if set(ids) != set(ships):
        raise StarfrayError("position.ships: number each side's ships from 0, as in red_0, red_1.")
    return ids


def _ship_table(given: Any, key: str) -> dict[str, Any]:
    return {"ship": given} if isinstance(given, str) else as_table(given, f"position.ships.{key}")


def _enlist(
    ruleset: Ruleset, codec: Codec, battle: Any, slot: int, key: str, state: dict[str, Any]
) -> None:
    ship, path = battle.ships[slot], f"position.ships.{key}"
    ship.side, ship.in_play = Side.named(key.split("_")[0]), True
    for later_side in range(ship.side + 1, len(Side) + 1):
        battle.first_slot[later_side] = slot + 1
    if "base" in state and "ship" not in state:  # then all that is not a ship's state is a figure
        state["ship"] = {k: state.pop(k) for k in list(state) if k not in ruleset.unit.schema}
    if "ship" in state:
        figures = state.pop("ship")
        if is_path(figures):  # a position may come from a stranger
            raise StarfrayError(
                f"{path}.ship must be a roster id or a table of figures, or a stat block."
            )
        try:
            copy_record(ship.design, design_of(ruleset, ruleset.ship(figures)))
        except StarfrayError as error:
            raise StarfrayError(f"{path}.ship: {str(error).removeprefix('ship: ')}") from None
    elif "design" not in state:
        raise StarfrayError(f'{path} needs a "ship" (a roster id or figures) or a "design".')
    codec.read_record(ship, {k: state.pop(k) for k in ("design", "carrier") if k in state}, path)


def _read_agenda(codec: Codec, battle: Any, tasks: Any) -> None:
    """Put these tasks ahead of any that are waiting."""
    room = AGENDA_DEPTH - battle.agenda_size
    if not isinstance(tasks, list) or len(tasks) > room:
        raise StarfrayError(f"position.agenda must be a list of at most {room} tasks.")
    battle.agenda_size += len(tasks)
    for index, given in enumerate(tasks):
        task, path = battle.agenda[battle.agenda_size - 1 - index], f"position.agenda.{index}"
        reset(task)
        codec.read_record(task, given, path)
        if (task.step == NOBODY) == (task.decision == NOBODY):
            raise StarfrayError(f"{path} needs either a step or a decision.")
        if task.step == NOBODY and not 0 <= task.ship < battle.first_slot[Side.NEUTRAL]:
            raise StarfrayError(f"{path} needs the red or blue ship that decides.")
