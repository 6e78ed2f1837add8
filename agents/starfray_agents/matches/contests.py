"""Playing many battles between captains, and scoring them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

import starfray
from starfray.errors import within
from starfray.runtime.engine import Engine
from starfray.runtime.opponents import Seats, commander_of
from starfray.runtime.seeds import generator_for, words_from
from starfray.runtime.setups import Setup, plan_of
from starfray_agents.matches.ships import mirror_duels
from starfray_agents.matches.tally import Tally

MAX_BATTLES = 10**9
ROWS = 4096  # at a time, so that memory stays flat

Progress = Callable[[int], None]  # told how many more battles have ended


def play_out(
    engine: Engine, captains: Sequence[Any], seat: np.ndarray, progress: Progress | None = None
) -> None:
    """Play one battle in each row, with the first captain on the side that `seat` gives."""
    seats = Seats(engine, captains)
    seats.assign(seats.rows, seat, 0)
    seats.assign(seats.rows, 1 - seat, 1)

    def count_ended(rows: np.ndarray) -> None:
        if progress:
            progress(int(engine.done[rows].sum()))

    engine.begin()
    count_ended(seats.rows)
    seats.play_on(count_ended)


def contest(
    setups: Sequence[Setup],
    captains: Sequence[Any],
    battles: int,
    seed: int | None,
    swap_seats: bool = True,
    progress: Progress | None = None,
    paired: bool = False,
) -> tuple[Tally, list[Tally]]:
    """The first captain's results: in all, and in each set-up.

    If `paired`, each battle has the same ships and dice again with the seats swapped.
    """
    ruleset, plan = setups[0].ruleset, plan_of(setups)
    battles = within("The number of battles", battles, 1, MAX_BATTLES)
    flying = [commander_of(ruleset, captain) for captain in captains]
    overall, each = Tally(), [Tally() for _ in setups]
    for first in range(0, battles, ROWS):
        numbers = np.arange(first, min(first + ROWS, battles))
        which, seat = np.divmod(numbers, 2 if swap_seats else 1)
        engine = Engine(ruleset, plan, len(numbers))
        words = words_from(generator_for(seed, "battles", first), 2 * len(numbers)).reshape(-1, 2)
        engine.set_streams(*words[(numbers - first) // (2 if paired else 1)].T)
        engine.set_setups(which := which % len(setups))
        play_out(engine, flying, seat, progress)
        overall.add(Tally.of(engine, seat, paired=paired))
        for index, tally in enumerate(each):
            tally.add(Tally.of(engine, seat, which == index, paired))
    return overall, each


def duel(
    ruleset: str,
    red_captain: Any = "scripted",
    blue_captain: Any = "scripted",
    battles: int = 1000,
    *,
    seed: int | None = None,
    progress: Progress | None = None,
    **setup: Any,
) -> Tally:
    """Red's results. `setup` is `scenario`, `red`, `blue` and `rules`, as for `Battle`."""
    setups = [Setup(starfray.ruleset(ruleset), **setup)]
    return contest(setups, (red_captain, blue_captain), battles, seed, False, progress)[0]


def evaluate(
    ruleset: str,
    captain: Any,
    against: Any = "scripted",
    battles: int = 2000,
    *,
    seed: int | None = None,
    scenario: Any = None,
    rules: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> tuple[Tally, dict[str, Tally]]:
    """Mirror duels over the armed roster, from both seats: the results in all, and by ship.

    With a `scenario` it flies each side of that in turn, and there are no results by ship.
    """
    found = starfray.ruleset(ruleset)
    duels = {} if scenario else mirror_duels(found, rules)
    setups = list(duels.values()) or [Setup(found, scenario, rules=rules)]
    overall, each = contest(setups, (captain, against), battles, seed, True, progress)
    by_ship = zip(duels, each, strict=False)
    return overall, {ship: tally for ship, tally in by_ship if tally.battles}
