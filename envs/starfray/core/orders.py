"""Action tables, and the set of actions that are legal at a decision."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from starfray.core.compiler import rule
from starfray.core.names import Names
from starfray.core.state import WORD_BITS, WORDS, BattleState
from starfray.jit.machine import count_bits, lowest_bit, reset


@dataclass(frozen=True)
class Action:
    """One row of a ruleset's action table."""

    name: str
    meaning: str
    legal_when: str
    target: str | None  # the observation's ship slot that it is aimed at, if any


class Orders(Names):
    """A ruleset's orders, each given as its meaning, when it is legal, and any choices.

    An order with choices takes one action for each, so `Order.ATTACK + k` attacks enemy `k`. The
    choice fills `{}` in the meaning. The first order must be the plain `PASS`.
    """

    def __init__(self, text: str, legal_when: str, choices: Iterable[object] = ()) -> None:
        self.legal_when = legal_when
        self.choices = tuple(choices)

    @classmethod
    def _next_number(cls) -> int:
        return sum(len(order.choices) or 1 for order in cls.__members__.values())

    def actions(self) -> list[Action]:
        if not self.choices:
            return [Action(self.key, self.text, self.legal_when, None)]
        return [self._action(choice) for choice in self.choices]

    def _action(self, choice: object) -> Action:
        key, words = (choice.key, choice.text) if isinstance(choice, Names) else (choice, choice)
        target = choice if isinstance(choice, ShipSlot) else None
        return Action(f"{self.key}_{key}", self.text.format(words), self.legal_when, target)

    @classmethod
    def by_action(cls) -> np.ndarray:
        """The order that each action belongs to. The rest of its number is the choice."""
        return np.array([order for order in cls for _ in order.actions()], np.int64)


class ShipSlot(str):
    """A choice that is a ship, named as the observation names it: `ally_0`, `enemy_2`."""


def ship_slots(kind: str, count: int) -> tuple[ShipSlot, ...]:
    """`kind` is `ally`, `enemy` or `neutral`."""
    return tuple(ShipSlot(f"{kind}_{index}") for index in range(count))


@rule
def offer(battle: BattleState, action: int) -> None:
    battle.legal.words[action // WORD_BITS] |= 1 << (action % WORD_BITS)


@rule
def offer_giving_up(battle: BattleState, action: int) -> None:
    """Offer an action that throws the fight away, and that random play therefore leaves alone."""
    offer(battle, action)
    battle.giving_up.words[action // WORD_BITS] |= 1 << (action % WORD_BITS)


@rule
def is_legal(battle: BattleState, action: int) -> bool:
    return battle.legal.words[action // WORD_BITS] >> (action % WORD_BITS) & 1 == 1


@rule
def withdraw_offers(battle: BattleState) -> None:
    battle.withheld = False
    reset(battle.legal)
    reset(battle.giving_up)


@rule
def _choices(battle: BattleState, word: int, giving_up: bool) -> int:
    return battle.legal.words[word] & ~(0 if giving_up else battle.giving_up.words[word])


@rule
def count_legal(battle: BattleState, giving_up: bool = True) -> int:
    """How many actions are legal, with or without those that give up."""
    count = 0
    for word in range(WORDS):
        count += count_bits(_choices(battle, word, giving_up))
    return count


@rule
def nth_legal(battle: BattleState, index: int, giving_up: bool) -> int:
    """Counts its way there without a branch, since a random index defeats branch prediction."""
    word = passed = so_far = 0
    for earlier in range(WORDS - 1):
        so_far += count_bits(_choices(battle, earlier, giving_up))
        word += so_far <= index
        passed = so_far if so_far <= index else passed
    bits, bit = _choices(battle, word, giving_up), 0
    for width in (32, 16, 8, 4, 2, 1):
        bit += width * (passed + count_bits(bits & ~(-1 << (bit + width))) <= index)
    return word * WORD_BITS + bit


@rule
def first_legal(battle: BattleState) -> int:
    word = 0
    while battle.legal.words[word] == 0:
        word += 1
    return word * WORD_BITS + lowest_bit(battle.legal.words[word])


@rule
def safe_action(battle: BattleState) -> int:
    """The first legal action that does not give up: `pass`, wherever that is legal."""
    return nth_legal(battle, 0, count_legal(battle, False) == 0)
