"""Finding enemy forces against which the players' ships score what a game master wants."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from numbers import Real
from typing import Any

import numpy as np
from scipy import optimize, special

import starfray
from starfray.battle import side_number
from starfray.core.state import MAX_SHIPS
from starfray.errors import StarfrayError
from starfray.files.reading import is_path, is_text
from starfray.runtime.engine import Engine
from starfray.runtime.opponents import commander_of
from starfray.runtime.pilots import Pilot
from starfray.runtime.seeds import seed_for
from starfray.runtime.setups import Setup
from starfray_agents.matches.contests import play_out
from starfray_agents.matches.tally import Tally

MOST_OWN_SHIPS = 24
MOST_KINDS = 3  # of ship in one force
LISTED = 4
NEAR = 0.08  # in score
HEATS = 48, 32, 24, 16, 12, 8  # the forces that play in each, after a first look at every ship
FIRST_LOOK, LEAST_FRESH, MOST_IN_A_HEAT, MOST_FRESH = 2, 40, 2400, 2000  # battles
TRUST = 4  # battles' worth, in what the ships' weights predict of a force
# Work is counted in rounds of one ship, so that a seed gives one answer on any machine. A network
# takes longer over each. The seconds are a last resort, for a slow captain.
SCRIPTED_WORK, NETWORK_WORK, SECONDS = 1_000_000, 420_000, 45


@dataclass(frozen=True)
class Force:
    """Enemy ships as they were given, and the players' results against them in fresh battles."""

    ships: list[Any]
    names: list[str]
    tally: Tally

    def summary(self, side: str = "blue") -> dict[str, Any]:
        figures = self.tally.summary()
        told = {key: figures[key] for key in ("score", "interval", "mean_rounds", "battles")}
        return {side: self.ships, "names": self.names, **told}


@dataclass(frozen=True)
class Balance:
    """If no force comes near, `forces` is empty, and `nearest` has the best that there is."""

    forces: list[Force]
    nearest: Force
    verdict: str

    def summary(self, side: str = "blue") -> dict[str, Any]:
        forces = [force.summary(side) for force in self.forces]
        return {"forces": forces, "nearest": self.nearest.summary(side), "verdict": self.verdict}


def balance(
    ruleset: str,
    players: Any,
    score: float = 0.5,
    *,
    captain: Any = "scripted",
    enemy_captain: Any = "scripted",
    ships: Sequence[Any] = (),
    side: str = "red",
    scenario: Any = "duel",
    rules: Mapping[str, Any] | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Balance:
    """A few unlike forces, of the armed roster and `ships`, against which `players` get `score`."""
    if isinstance(score, bool) or not (isinstance(score, Real) and 0 <= float(score) <= 1):
        raise StarfrayError(f"The score is a share from 0 to 1, such as 0.7, not {score!r}.")
    if len(ships) > MOST_OWN_SHIPS:
        raise StarfrayError(f"At most {MOST_OWN_SHIPS} ships can be added, not {len(ships)}.")
    found = starfray.ruleset(ruleset)
    own = [
        s
        for s in ships
        if is_path(s) or is_text(s) or not isinstance(s, str) or not found.ship(s).armed
    ]
    captains = [commander_of(found, each) for each in (captain, enemy_captain)]
    arena = _Arena(
        found, players, [*found.armed_roster, *own], captains, side, scenario, rules, seed
    )
    search = _Search(arena, float(score))
    for done, count in enumerate(HEATS):
        progress(done, len(HEATS) + 1)
        search.heat(count)
    finalists = search.finalists()
    tallies = arena.play([search.forces[n] for n in finalists], search.fresh_battles(finalists))
    progress(len(HEATS) + 1, len(HEATS) + 1)
    forces = [
        Force([arena.given[k] for k in search.forces[n]], arena.names(search.forces[n]), tally)
        for n, tally in zip(finalists, tallies, strict=True)
    ]
    forces.sort(key=lambda force: abs(force.tally.score - score))
    near = [force for force in forces if abs(force.tally.score - score) <= NEAR]
    return Balance(near, forces[0], _verdict(near, forces[0], score))


def counted(names: Sequence[str]) -> str:
    return ", ".join(name + f" x{count}" * (count > 1) for name, count in Counter(names).items())


def _verdict(near: list[Force], nearest: Force, score: float) -> str:
    if near:
        these = "this force" if len(near) == 1 else "these forces"
        return f"Against {these} the players score about {score:g}."
    low, high = nearest.tally.interval
    return (
        f"No force that was tried comes within {NEAR} of {score:g}. The nearest is"
        f" {counted(nearest.names)}, against which the players score {nearest.tally.score:.2f}"
        f" ({low:.2f} to {high:.2f})."
    )


class _Arena:
    """Plays the players' ships against forces, each a tuple of places in `given`."""

    def __init__(
        self,
        ruleset: Any,
        players: Any,
        given: list[Any],
        captains: list[Any],
        side: str,
        scenario: Any,
        rules: Any,
        seed: int | None,
    ) -> None:
        self.ruleset, self.given, self.captains = ruleset, given, captains
        self.pool, self.seat = [ruleset.ship(ship) for ship in given], side_number(side)
        berths = players if isinstance(players, list | tuple) else [players]
        self.players = [ship if ship == "any" else ruleset.ship(ship) for ship in berths]
        self.terms, self.seed, self.calls = (ruleset.scenario(scenario), rules), seed, 0
        self.most = min(MAX_SHIPS, ruleset.units_a_side)
        self.setup((0,) * self.most)  # so that a mistake shows before any play
        scripted = all(each.pilot != Pilot.CALLER for each in captains)
        self.work = SCRIPTED_WORK if scripted else NETWORK_WORK
        self.worked, self.seconds = 0, 0.0

    def names(self, force: Sequence[int]) -> list[str]:
        return [self.pool[place].name for place in force]

    def setup(self, force: Sequence[int]) -> Setup:
        fleets = self.players, [self.pool[place] for place in force]
        red, blue = fleets[self.seat], fleets[1 - self.seat]
        return Setup(self.ruleset, self.terms[0], red, blue, self.terms[1])

    def fits(self, count: int) -> bool:
        """Whether the scenario can be played against so many, as its objectives may name one."""
        try:
            return bool(self.setup((0,) * count))
        except StarfrayError:
            return False

    def play(self, forces: Sequence[Sequence[int]], battles: int) -> list[Tally]:
        """No two calls share any dice."""
        engine = Engine.of([self.setup(force) for force in forces], battles * len(forces))
        engine.seed(seed_for(self.seed, "balance", self.calls))
        seats, began = np.full(engine.n, self.seat), time.monotonic()
        play_out(engine, self.captains, seats)
        which = np.arange(engine.n) % len(forces)
        tallies = [Tally.of(engine, seats, which == number) for number in range(len(forces))]
        self.worked += sum(map(self.work_in, forces, tallies))
        self.seconds += (time.monotonic() - began) * bool(self.calls)  # the first may compile
        self.calls += 1
        return tallies

    def work_in(self, force: Sequence[int], tally: Tally) -> int:
        return (tally.rounds + tally.battles) * (len(force) + len(self.players))


class _Search:
    """Each ship has a weight, fitted to the battles so far, by which untried forces are guessed.

    Battles go to the forces that are likeliest to lie near the score, by the guess and their own.
    """

    def __init__(self, arena: _Arena, score: float) -> None:
        self.arena, self.score, kinds = arena, score, range(len(arena.pool))
        self.forces = [
            force
            for count in filter(arena.fits, range(1, arena.most + 1))
            for force in combinations_with_replacement(kinds, count)
            if len(set(force)) <= MOST_KINDS
        ]
        self.counts = np.array([np.bincount(f, minlength=len(kinds)) for f in self.forces])
        self.points, self.battles, self.work = np.zeros((3, len(self.forces)))
        self.weights = np.zeros(len(kinds) + 2)  # and then the players', and the slope
        self._play(np.flatnonzero(np.count_nonzero(self.counts, axis=1) == 1), FIRST_LOOK)

    def _play(self, numbers: Any, battles: int) -> None:
        forces = [self.forces[number] for number in numbers]
        for number, force, tally in zip(
            numbers, forces, self.arena.play(forces, battles), strict=True
        ):
            self.points[number] += tally.score * tally.battles
            self.battles[number] += tally.battles
            self.work[number] += self.arena.work_in(force, tally)
        tried = self.battles > 0
        given = self.counts[tried], self.points[tried], self.battles[tried]
        self.weights = optimize.minimize(_misfit, self.weights, given, "L-BFGS-B").x

    def _nearness(self) -> np.ndarray:
        """The chance that each force's true score lies within half of NEAR."""
        guess = special.expit(_odds(self.weights, self.counts)).clip(0.01, 0.99)
        won, lost = TRUST * guess + self.points, TRUST * (1 - guess) + self.battles - self.points
        low, high = np.clip([self.score - NEAR / 2, self.score + NEAR / 2], 0, 1)
        gap = np.abs(won / (won + lost) - self.score)  # which tells the hopeless apart
        return special.betainc(won, lost, high) - special.betainc(won, lost, low) - 1e-6 * gap

    def _unlike(self, order: np.ndarray, count: int, alike: int) -> list[int]:
        """The first of these, with at most `alike` that are led by the same ship."""
        chosen, led = list[int](), Counter[int]()
        for number in order.tolist():
            leader = max(self.forces[number], key=self.weights.__getitem__)
            if led[leader] < alike and len(chosen) < count:
                chosen.append(number)
                led[leader] += 1
        return chosen

    def _affordable(self, numbers: list[int], share: float) -> int:
        """The battles that each of these can have, for this share of the work."""
        known = self.battles[numbers].sum()
        spent = (
            (self.work[numbers].sum(), known) if known else (self.work.sum(), self.battles.sum())
        )
        pace = self.arena.worked / max(self.arena.seconds, 1e-9)
        return int(
            share * min(self.arena.work, SECONDS * pace) * spent[1] / spent[0] / len(numbers)
        )

    def heat(self, count: int) -> None:
        nearness = self._nearness()
        hopeful = np.argsort(-nearness, kind="stable")
        hopeful = hopeful[: max(np.count_nonzero(nearness > nearness.max() / 8), LISTED)]
        chosen = self._unlike(hopeful, count, count // LISTED)
        battles = min(self._affordable(chosen, 0.5 / len(HEATS)), MOST_IN_A_HEAT // count)
        self._play(chosen, max(battles, 1))

    def finalists(self) -> list[int]:
        nearness = np.where(self.battles > 0, self._nearness(), -1)
        order = np.argsort(-nearness, kind="stable")
        order = order[: max(np.count_nonzero(nearness > nearness.max() / 4), 1)]
        return list(dict.fromkeys([*self._unlike(order, LISTED, 1), *order[:2].tolist()]))[:LISTED]

    def fresh_battles(self, finalists: list[int]) -> int:
        return min(max(self._affordable(finalists, 0.5), LEAST_FRESH), MOST_FRESH)


def _odds(weights: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The players' log-odds fall with the log of a force's summed weight."""
    return (3 + weights[-1]) * (weights[-2] - np.log(counts @ np.exp(weights[:-2])))


def _misfit(
    weights: np.ndarray, counts: np.ndarray, points: np.ndarray, battles: np.ndarray
) -> float:
    """No force counts for more than a few battles, since the weights are only a rough guide."""
    odds, share = _odds(weights, counts), points / battles
    surprise = share * np.logaddexp(0, -odds) + (1 - share) * np.logaddexp(0, odds)
    return float(np.minimum(battles, 4 * TRUST) @ surprise + weights @ weights / 20)
