"""Positions: a whole battle as JSON values, in the game's terms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from starfray import registry
from starfray.core import hooks, resolver
from starfray.core.agenda import take_next, waiting_tasks
from starfray.core.names import NOBODY, tidy_key
from starfray.core.orders import is_legal
from starfray.core.outcomes import is_over
from starfray.core.sides import all_slots, ship_id
from starfray.core.state import Task
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, within
from starfray.files.reading import check_format
from starfray.jit.machine import reset
from starfray.runtime.building import OWN_KEYS, build, read_agenda, slot_of
from starfray.runtime.codec import Codec, as_table
from starfray.runtime.dictation import RECORDER, check_faces, read_faces

FORMAT = 1
MAX_REVISION = 1_000_000
MOST_ORDERS = 64  # in `after`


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
        battle, asked = build(ruleset, given, revision_of(given), seed)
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
        battle = build(ruleset, given, revision_of(given), 0)[0]
    codec = Codec(ruleset, [ship_id(battle, slot) for slot in all_slots(battle)])
    _face_next_task(battle)
    yield battle
    for edit in edits:
        codec.read_record(battle, {k: v for k, v in edit.items() if k not in OWN_KEYS}, "position")
        for key, state in as_table(edit.get("ships", {}), "position.ships").items():
            ship = battle.ships[slot_of(codec, key, "position.ships")]
            codec.read_record(ship, state, f"position.ships.{key}")
        if "agenda" in edit:
            battle.agenda_size = 0
            read_agenda(codec, battle, edit["agenda"])
            _face_next_task(battle)
        yield battle


def _face_next_task(battle: Any) -> None:
    reset(battle.task)
    if battle.agenda_size:
        take_next(battle)
