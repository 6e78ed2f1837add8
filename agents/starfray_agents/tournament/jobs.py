"""Jobs: a few thousand of a matchup's battles, which come out the same wherever they are played."""

from __future__ import annotations

import hashlib
import inspect
import json
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

import starfray
import starfray_agents
from starfray.definition import Ruleset
from starfray.errors import StarfrayError
from starfray.jit.sources import Sources, files_in
from starfray.runtime.engine import Engine
from starfray.runtime.seeds import generator_for, seed_for, words_from
from starfray.runtime.setups import Setup
from starfray_agents.captains.kinds import SearchCaptain
from starfray_agents.captains.own import Tactic
from starfray_agents.captains.protocol import Captain
from starfray_agents.captains.restricted import RestrictedCaptain
from starfray_agents.matches.contests import play_out
from starfray_agents.matches.tally import Tally
from starfray_agents.tournament.entrants import fingerprint

WATCHED = 256  # of a matchup's battles have their orders counted, which takes a step for each
JOB_BATTLES = 4096
SEARCH_JOB_BATTLES = 32
THIS_PROCESS = secrets.token_hex(8)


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
        slow = any(isinstance(captain, SearchCaptain | Tactic) for captain in self.captains)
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
        code += "".join(captain.edition for captain in self.contest.captains)
        return f"{code} {self.contest.identity} {self.seed} {self.first} {self.battles}"


@cache
def sources_of(ruleset: Ruleset) -> Sources:
    """Whatever could change a result: rules, ships, scenarios, the engine and the captains."""
    packages = (Path(inspect.getfile(package)).parent for package in (starfray, starfray_agents))
    return Sources.of(files_in([*packages, ruleset.folder], "*.py", "*.toml"))


def play(job: Job) -> Tally:
    """Each seed is played twice, in neighbouring rows, with the seats swapped."""
    contest, ruleset = job.contest, job.contest.ruleset
    own, wanted = sources_of(ruleset), job.sources
    if own.digest != wanted.digest or (wanted.as_imported and not own.as_imported):
        raise StarfrayError(
            f"A worker has other {ruleset.name} rules. Install the same Starfray everywhere, and "
            "restart any process that was open while its source changed."
        )
    seed = seed_for(job.seed, contest.identity, job.first)
    engine, seat = Engine.of(contest.setups, job.battles), np.arange(job.battles) % 2
    engine.set_streams(*words_from(generator_for(seed), job.battles).repeat(2).reshape(2, -1))
    captains = contest.captains
    ours, theirs = RestrictedCaptain(captains[0], contest.forbidden), RestrictedCaptain(captains[1])
    watched = job.first < WATCHED
    flying = (
        ours if watched or contest.forbidden else captains[0],
        theirs if watched else captains[1],
    )
    play_out(engine, flying, seat)

    tally = Tally.of(engine, seat, paired=True)
    if watched:
        tally.orders, tally.enemy_orders = ours.orders, theirs.orders
    return tally
