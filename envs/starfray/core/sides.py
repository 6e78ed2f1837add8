"""Who is where in `battle.ships`, and how one ship numbers the others."""

from __future__ import annotations

from typing import Any

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.state import BattleState


@rule
def opposing(side: int) -> int:
    return 1 - side


@rule
def all_slots(battle: BattleState) -> range:
    """The slot of every ship that is, or has been, in the battle."""
    return range(battle.first_slot[Side.NEUTRAL + 1])


@rule
def side_slots(battle: BattleState, side: int) -> range:
    return range(battle.first_slot[side], battle.first_slot[side + 1])


@rule
def side_size(battle: BattleState, side: int) -> int:
    return battle.first_slot[side + 1] - battle.first_slot[side]


@rule
def enemy_slots(battle: BattleState, ship: int) -> range:
    return side_slots(battle, opposing(battle.ships[ship].side))


@rule
def number_in_side(battle: BattleState, ship: int) -> int:
    """The 2 of `blue_2`, which is also the ship's number to its enemies."""
    return ship - battle.first_slot[battle.ships[ship].side]


@rule
def enemy(battle: BattleState, ship: int, number: int) -> int:
    """The slot of the ship that `ship` calls `enemy_<number>`."""
    return battle.first_slot[opposing(battle.ships[ship].side)] + number


@rule
def ally(battle: BattleState, ship: int, number: int) -> int:
    """The slot of the ship that `ship` calls `ally_<number>`. No ship is its own ally."""
    found = battle.first_slot[battle.ships[ship].side] + number
    return found + 1 if found >= ship else found


@rule
def ally_number(battle: BattleState, ship: int, other: int) -> int:
    return number_in_side(battle, other) - (1 if other > ship else 0)


@rule
def count_in_play(battle: BattleState, side: int) -> int:
    count = 0
    for ship in side_slots(battle, side):
        count += battle.ships[ship].in_play
    return count


@rule
def flagship(battle: BattleState, side: int) -> int:
    """The side's first ship still in play or, with none left, its first."""
    for ship in side_slots(battle, side):
        if battle.ships[ship].in_play:
            return ship
    return battle.first_slot[side]


@rule
def fill(values: Any, value: int = NOBODY) -> None:
    """Set every item of one of a record's arrays."""
    for index in range(len(values)):
        values[index] = value


def ship_id(battle: BattleState, ship: int) -> str:
    """A ship's name in files and as an agent: `red_0`."""
    return f"{Side.at(battle.ships[ship].side).key}_{number_in_side(battle, ship)}"


def slot_called(battle: BattleState, ship: int, name: str) -> int:
    """The slot of the ship that `ship` knows as `ally_0`, `enemy_2` or `neutral_0`."""
    kind, number = name.split("_")
    if kind == "neutral":
        return battle.first_slot[Side.NEUTRAL] + int(number)
    return (ally if kind == "ally" else enemy)(battle, ship, int(number))
