"""Dice, from the battle's own random stream or dictated by whoever runs it."""

from __future__ import annotations

from starfray.core.compiler import rare_rule, rule
from starfray.core.events import DIE, EVERYONE, ROLL, Table, emit, table_at
from starfray.core.names import NOBODY
from starfray.core.state import BattleState
from starfray.jit.machine import signed, unsigned

# The constants of the SplitMix64 generator.
STRIDE = 0x9E3779B97F4A7C15
FIRST_MIXER = 0xBF58476D1CE4E5B9
SECOND_MIXER = 0x94D049BB133111EB


@rule
def advanced(stream: int) -> int:
    return unsigned(stream + STRIDE)


@rule
def mixed(stream: int) -> int:
    word = unsigned((stream ^ (stream >> 30)) * FIRST_MIXER)
    word = unsigned((word ^ (word >> 27)) * SECOND_MIXER)
    return word ^ (word >> 31)


@rule
def below(stream: int, count: int) -> int:
    """The number from 0 to `count` - 1 that this state of a stream stands for."""
    return signed(mixed(stream) >> 32) * count >> 32


@rule
def _next(battle: BattleState, count: int) -> int:
    battle.dice = advanced(battle.dice)
    return below(battle.dice, count)


@rule
def draw(battle: BattleState, count: int) -> int:
    """A number from 0 to `count` - 1, for chance that is no die, and that no player dictates."""
    number = _next(battle, count)
    return _draw_on_table(battle, count, number) if battle.table else number


@rare_rule
def _draw_on_table(battle: BattleState, count: int, drawn: int) -> int:
    """With `lots`, a position and a list of faces have one result, whatever dice are to come."""
    if count > 1 and table_at(battle.table).every_draw:
        return _dictated(table_at(battle.table), count, drawn + 1) - 1
    if not battle.lots:
        return drawn
    battle.lots = advanced(battle.lots)
    return below(battle.lots, count)


@rule
def open_roll(
    battle: BattleState, purpose: int, ship: int, modifier: int = 0, audience: int = EVERYONE
) -> None:
    """Say what the dice that follow are for. The `modifier` is only shown, not added."""
    emit(battle, ROLL, ship, NOBODY, purpose, modifier, 0, audience)


@rule
def die(battle: BattleState, sides: int, kind: int = 0) -> int:
    """One die of the open roll, from 1 to `sides`. `kind` tells a ruleset's special dice apart."""
    face = _next(battle, sides) + 1
    return _die_on_table(battle, sides, kind, face) if battle.table else face


@rare_rule
def _die_on_table(battle: BattleState, sides: int, kind: int, rolled: int) -> int:
    face = _dictated(table_at(battle.table), sides, rolled)
    emit(battle, DIE, NOBODY, NOBODY, sides, face, kind)
    return face


@rare_rule
def _dictated(table: Table, sides: int, face: int) -> int:
    table.dice_rolled += 1
    if table.dice_rolled > table.faces_given:
        table.sides_wanted = table.sides_wanted or sides
        table.dice_wanted += not table.past_wanted
        return face
    given = table.faces[table.dice_rolled - 1]
    return given if 1 <= given <= sides else face  # Battle refuses any other afterwards


@rule
def roll(
    battle: BattleState, purpose: int, ship: int, count: int, sides: int = 6, modifier: int = 0
) -> int:
    """The sum of `count` dice and a modifier."""
    total = modifier
    if count > 0:
        open_roll(battle, purpose, ship, modifier)
        for _ in range(count):
            total += die(battle, sides)
    return total
