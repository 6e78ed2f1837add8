"""Jobs: a few thousand of a matchup's battles, which come out the same wherever they are played."""

from __future__ import annotations

import copy
import hashlib
import inspect
import json
import secrets
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

import starfray
import starfray_agents
from starfray.definition import Ruleset
from starfray.engine import Engine
from starfray.errors import StarfrayError
from starfray.setups import Setup, plan_of
from starfray.sources import Sources, files_in
from starfray_agents.arena import play_out
from starfray_agents.captains import Captain, SearchCaptain
from starfray_agents.tournament.bridge import Bridge
from starfray_agents.tournament.entrants import fingerprint

WATCHED = 256  # of a matchup's battles have their orders counted, which takes a step for each
JOB_BATTLES = 4096
SEARCH_JOB_BATTLES = 32
RESULTS = ("loss", "draw", "win")
THIS_PROCESS = secrets.token_hex(8)


@dataclass
class Counts:
    """What came of some battles, for the first captain. Whole numbers add up in any order."""

    pairs: Counter[str] = field(default_factory=Counter)  # "win loss": as red, and then as blue
    endings: Counter[str] = field(default_factory=Counter)  # "win destroyed"
    rewards: Counter[str] = field(default_factory=Counter)
    rounds: Counter[str] = field(default_factory=Counter)
    orders: Counter[str] = field(default_factory=Counter)
    enemy_orders: Counter[str] = field(default_factory=Counter)

    def add(self, other: Counts) -> None:
        for kind, counter in vars(self).items():
            counter.update(getattr(other, kind))

    @property
    def battles(self) -> int:
        return self.endings.total()


@dataclass(frozen=True, eq=False)
class Contest:
    """All that decides a matchup's battles. It holds no path, so it can be sent anywhere."""

    setups: tuple[Setup, Setup]  # with the first captain's ships as red, and as blue
    captains: tuple[Captain, Captain]
    forbidden: tuple[int, ...] = ()  # to the first captain

    @property
    def ruleset(self) -> Ruleset:
        return self.setups[0].ruleset

    @cached_property
    def identity(self) -> str:
        """It seeds the battles, so that they do not depend on what else a tournament holds."""
        setup, by_ships = self.setups[0], {"red", "blue", "neutral", "rules"}
        described = [
            self.ruleset.id,
            setup.scenario.model_dump(mode="json", exclude=by_ships),
            setup.rules.model_dump(mode="json"),
            [
                [[entry[0].model_dump(mode="json") for entry in berth] for berth in side]
                for side in setup.fleets
            ],
            [fingerprint(captain) for captain in self.captains],
            self.forbidden,
        ]
        return hashlib.sha256(json.dumps(described).encode()).hexdigest()[:32]

    def jobs(self, battles: int, seed: int) -> Iterator[Job]:
        slow = any(isinstance(captain, SearchCaptain) for captain in self.captains)
        size, watched = SEARCH_JOB_BATTLES if slow else JOB_BATTLES, min(WATCHED, battles)
        edges = chain(range(0, watched, size), range(watched, battles, size), [battles])
        for first, last in pairwise(edges):
            yield Job(self, seed, first, last - first, sources_of(self.ruleset))


@dataclass(frozen=True)
class Job:
    contest: Contest
    seed: int
    first: int  # the number of its first battle
    battles: int
    sources: Sources  # that it is to be played by

    @property
    def key(self) -> str:
        digest, as_imported = self.sources
        code = digest if as_imported else f"{digest}-{THIS_PROCESS}"
        return f"{code} {self.contest.identity} {self.seed} {self.first} {self.battles}"


@cache
def sources_of(ruleset: Ruleset) -> Sources:
    """Whatever could change a result: rules, ships, scenarios, the engine and the captains."""
    packages = (Path(inspect.getfile(package)).parent for package in (starfray, starfray_agents))
    return Sources.of(files_in([*packages, ruleset.folder], "*.py", "*.toml"))


def play(job: Job) -> Counts:
    """Each seed is played twice, in neighbouring rows, with the seats swapped."""
    contest, ruleset = job.contest, job.contest.ruleset
    own, wanted = sources_of(ruleset), job.sources
    if own.digest != wanted.digest or (wanted.as_imported and not own.as_imported):
        raise StarfrayError(
            f"A worker has other {ruleset.name} rules. Install the same Starfray everywhere, and "
            "restart any process that was open while its source changed."
        )
    entropy = np.random.SeedSequence(job.seed, spawn_key=(int(contest.identity, 16), job.first))
    dice, *whims = map(np.random.default_rng, entropy.spawn(3))

    engine, seat = Engine(ruleset, plan_of(contest.setups), job.battles), np.arange(job.battles) % 2
    streams = dice.bit_generator.random_raw((2, job.battles // 2)).repeat(2, axis=1)
    engine.battles["dice"], engine.status["luck"] = streams
    engine.status["setup"] = seat

    captains = [copy.copy(captain) for captain in contest.captains]
    for captain, generator in zip(captains, whims, strict=True):
        captain.generator = generator
    ours, theirs = Bridge(captains[0], contest.forbidden), Bridge(captains[1])
    watched = job.first < WATCHED
    flying = (
        ours if watched or contest.forbidden else captains[0],
        theirs if watched else captains[1],
    )
    play_out(engine, flying, seat)

    counts = _counted(engine, seat)
    if watched:
        counts.orders, counts.enemy_orders = ours.orders, theirs.orders
    return counts


def _counted(engine: Engine, seat: np.ndarray) -> Counts:
    rewards = engine.status["reward"][np.arange(engine.n), seat]
    results = np.sign(rewards).astype(int) + 1
    endings = engine.ruleset.endings.keys()
    return Counts(
        pairs=_crossed(RESULTS, results[0::2], RESULTS, results[1::2]),
        endings=_crossed(RESULTS, results, endings, engine.status["ending"]),
        rewards=_histogram(rewards),
        rounds=_histogram(engine.status["rounds"]),
    )


def _crossed(names: Any, values: np.ndarray, other_names: Any, others: np.ndarray) -> Counter[str]:
    keys = [f"{name} {other}" for name in names for other in other_names]
    counts = np.bincount(values * len(other_names) + others, minlength=len(keys))
    return +Counter(dict(zip(keys, counts.tolist(), strict=True)))


def _histogram(values: np.ndarray) -> Counter[str]:
    kinds, counts = np.unique(values, return_counts=True)
    return Counter(dict(zip(map(str, kinds.tolist()), counts.tolist(), strict=True)))
