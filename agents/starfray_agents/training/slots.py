"""The slots of an observation, such as each enemy's, and the actions that point at them.

They are found by name, so a stored layout has them too, as does any ruleset that names them so.
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np

from starfray.core.names import NOBODY
from starfray.jit.arrays import array_loop
from starfray_agents.captains.binding import Layout
from starfray_agents.training.sparse import Entries

# For each family of slots, what comes before a slot's number in the name of a field or an action.
MENTIONS = {
    "enemy": re.compile(r"(enemy_)(\d+)"),
    "ally": re.compile(r"(ally_)(\d+)"),
    "weapon": re.compile(r"((?:weapon|fire|fire_one|fire_pair|mount|mount_[a-z]+)_)(\d+)"),
}
ANY = "#"  # in place of the number
EMPTY = 0  # the number of the occupant that every empty slot has


class Contents(NamedTuple):
    """What a batch of observations holds. An occupant is one row's slot that is not empty."""

    inputs: Entries  # by row, each feature summed over its slots
    features: Entries  # by occupant
    occupants: np.ndarray  # by row and slot
    pools: np.ndarray  # each occupant's row and family, as one number


class Slots:
    """A layout's names, with `#` for each slot's number. Unless `shared`, there are no slots.

    The inputs are the fields that are in no slot, and then the features, such as `enemy_#.range`.
    An action has a kind, such as `ram_enemy_#`, and a pointer for each slot that it mentions.
    """

    def __init__(self, layout: Layout, shared: bool) -> None:
        self.layout, self.families = layout, list[str]()
        names, kinds = list(layout.fields), list(layout.actions)
        self.slot_of = np.full(len(names), NOBODY)  # for each field
        family_of: list[int] = []  # for each slot
        pointers: list[tuple[int, int, str]] = []  # an action, its slot, and its name less that
        for family, mention in MENTIONS.items() if shared else ():
            fields = [m for m in _mentions(names, mention) if self.slot_of[m[0]] == NOBODY]
            if (count := sum(name == fields[0][2] for _, _, name in fields)) < 2:
                continue
            for field, number, name in (m for m in fields if m[1] < count):
                names[field], self.slot_of[field] = name, len(family_of) + number
            for action, number, name in (m for m in _mentions(kinds, mention) if m[1] < count):
                kinds[action] = name
                pointers.append((action, len(family_of) + number, name))
            family_of += [len(self.families)] * count
            self.families.append(family)
        self.family_of = np.array(family_of, np.int64)
        self.features = list(dict.fromkeys(name for name in names if ANY in name))
        self.inputs = [name for name in names if ANY not in name] + self.features
        self.kinds = list(dict.fromkeys(kinds))
        self.pointers = list(dict.fromkeys(name for _, _, name in pointers))
        self.input_of, self.kind_of = _places(names, self.inputs), _places(kinds, self.kinds)
        # By family and action: the slot that it points at, or NOBODY, and the pointer's number.
        self.aim, self.pointer_of = np.full((2, len(self.families), len(kinds)), NOBODY)
        for action, slot, name in pointers:
            self.aim[family_of[slot], action] = slot
            self.pointer_of[family_of[slot], action] = self.pointers.index(name)

    @property
    def feature_of(self) -> np.ndarray:
        """For each field that is in a slot."""
        return self.input_of - (len(self.inputs) - len(self.features))

    def boosts(self, inputs: list[str]) -> list[float]:
        return [self.layout.boosts.get(name.replace(ANY, "0"), 1.0) for name in inputs]

    def usual_sizes(self, inputs: list[str]) -> np.ndarray:
        """What counts as 1 to a network, in the game's own units."""
        scales = [self.layout.fields.get(name.replace(ANY, "0"), 1.0) for name in inputs]
        return np.array(scales) / self.boosts(inputs)

    def contents(self, observations: np.ndarray) -> Contents:
        tables = self.input_of, self.feature_of, self.slot_of, self.family_of, len(self.families)
        inputs, features, *where = _scan(np.ascontiguousarray(observations, np.float32), *tables)
        return Contents(Entries(*inputs), Entries(*features), *where)


def _mentions(names: list[str], mention: re.Pattern[str]) -> list[tuple[int, int, str]]:
    """The place of each name that mentions a slot, that slot's number, and the name less it."""
    return [
        (place, int(found[2]), mention.sub(rf"\1{ANY}", name))
        for place, name in enumerate(names)
        if (found := mention.search(name))
    ]


def _places(names: list[str], among: list[str]) -> np.ndarray:
    places = {name: place for place, name in enumerate(among)}
    return np.array([places[name] for name in names])


@array_loop
def _scan(
    seen: Any, input_of: Any, feature_of: Any, slot_of: Any, family_of: Any, families: int
) -> Any:
    total = 0
    for value in seen.ravel():
        total += value != 0
    places, values = np.empty((4, total), np.int64), np.empty((2, total), np.float32)
    occupants = np.zeros((len(seen), len(family_of)), np.int64)
    pools, filled = np.zeros(occupants.size + 1, np.int64), np.empty(seen.shape[1], np.uint32)
    inputs = features = last = 0
    for row in range(len(seen)):
        count = 0
        for field in range(seen.shape[1]):  # with no branch, since none could be foreseen
            filled[np.uint64(count)] = field
            count += seen[row, field] != 0
        for field in filled[:count]:
            value, slot = seen[row, field], slot_of[field]
            places[0, inputs], places[1, inputs], values[0, inputs] = row, input_of[field], value
            inputs += 1
            if slot == NOBODY:
                continue
            if occupants[row, slot] == EMPTY:
                last += 1
                occupants[row, slot], pools[last] = last, row * families + family_of[slot]
            places[2, features], places[3, features] = occupants[row, slot], feature_of[field]
            values[1, features] = value
            features += 1
    in_slots = places[2, :features], places[3, :features], values[1, :features]
    return (places[0], places[1], values[0]), in_slots, occupants, pools[: last + 1]
