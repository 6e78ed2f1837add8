"""Building a record from a position's keys, with its short forms and all that it leaves out."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

from starfray.core import resolver
from starfray.core.agenda import stack_in_order
from starfray.core.names import NOBODY, SIDES, Side, tidy_key
from starfray.core.objectives import set_out
from starfray.core.sides import flagship
from starfray.core.state import AGENDA_DEPTH
from starfray.definition import Ruleset
from starfray.errors import StarfrayError, unknown
from starfray.files.reading import is_path
from starfray.guide import Shorthand
from starfray.jit.machine import copy_record, reset
from starfray.runtime.asking import Asked
from starfray.runtime.codec import Codec, as_table
from starfray.runtime.seeds import seed_for
from starfray.runtime.setups import Setup, design_of

OWN_KEYS = ("format", "environment", "revision", "ships", "agenda")
SHORTHAND = ("to_act", "range", "ask", "after")  # unless a ruleset has a field of that name
LOTS = seed_for(0, "position")  # from which all that a position leaves out is drawn


def build(
    ruleset: Ruleset, given: dict[str, Any], revision: int, seed: int | None
) -> tuple[Any, Asked | None]:
    """The scenario's opening with these ships, and then whatever else the position sets."""
    _check_keys(given, position_keys(ruleset), "position", ["task", *SHORTHAND])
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
    for side in as_table(rest.get("objectives", {}), "position.objectives").keys() & set(SIDES):
        reset(battle.objectives[SIDES.index(side)])  # one that is given replaces the scenario's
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
    set_out(battle)
    if "range" in short:
        shorthand.keep_range(battle)
    for slot, (key, state) in enumerate(zip(ids, states, strict=True)):
        if state.get("in_play") is False:
            state = {**shorthand.ship_out_of_play, **state}
        codec.read_record(battle.ships[slot], state, f"position.ships.{key}")
    if under_way or "agenda" in given:
        battle.agenda_size = 0
    asked = Asked(short["ask"], shorthand.moments, battle, ids) if "ask" in short else None
    if asked:
        if "range" in short and not {"x", "y"} & {*states[asked.ship], *states[asked.enemy]}:
            shorthand.bring_opposite(battle.ships[asked.ship], battle.ships[asked.enemy])
        _stage(codec, shorthand, battle, asked, short.get("to_act"))
    elif under_way:
        _give_turn(codec, shorthand, battle, short.get("to_act") or _opposite(given["agenda"]))
    read_agenda(codec, battle, given.get("agenda", []))
    if ruleset.upgrade and revision < ruleset.revision:
        ruleset.upgrade(battle, revision)
    return battle, asked


def position_keys(ruleset: Ruleset) -> list[str]:
    """All that a position may have at its top."""
    shorthand = ruleset.shorthand
    taken = shorthand.give_turn, shorthand.range_keys, shorthand.moments, True
    short = [key for key, is_taken in zip(SHORTHAND, taken, strict=True) if is_taken]
    others = (key for key in _saved_keys(ruleset.battle) if key not in (*OWN_KEYS, *short, "task"))
    return [*OWN_KEYS, *short, *others]


def _saved_keys(record: Any) -> list[str]:
    return [key for key, field in record.schema.items() if field.saved]


def _check_keys(given: dict[str, Any], known: list[str], path: str, others: list[str]) -> None:
    """`others` are not offered, and are left to whatever reads them."""
    for key in given:
        if key not in known and key not in others:
            raise StarfrayError(f"{path}: {unknown('key', key, known, len(known))}")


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


def slot_of(codec: Codec, key: str, path: str) -> int:
    if key not in codec.ship_ids:
        raise StarfrayError(f"{path}: {unknown('ship', key, codec.ship_ids)}")
    return codec.ship_ids.index(key)


def _give_turn(codec: Codec, shorthand: Shorthand, battle: Any, named: Any) -> None:
    """`named` is a ship's id, or a side for its first ship in play."""
    key = tidy_key(str(named))
    slot = flagship(battle, SIDES.index(key)) if key in SIDES else NOBODY
    slot = slot_of(codec, key, "position.to_act") if slot == NOBODY else slot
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
    _check_keys(state, ["ship", "base", *_saved_keys(ruleset.unit)], path, [])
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


def read_agenda(codec: Codec, battle: Any, tasks: Any) -> None:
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
