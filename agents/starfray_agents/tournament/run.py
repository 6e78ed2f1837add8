"""Running a tournament from its recipe to its report."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from starfray.files.reading import FilePath, write_whole
from starfray_agents import outputs
from starfray_agents.captains.loading import load_captain
from starfray_agents.matches.tally import Tally
from starfray_agents.matches.workers import Workers
from starfray_agents.tournament.commands import command_for
from starfray_agents.tournament.jobs import Contest, Job, play
from starfray_agents.tournament.journal import JOURNAL, Journal, open_journal
from starfray_agents.tournament.recipe import Tournament
from starfray_agents.tournament.report.page import report
from starfray_agents.tournament.results import MATCHUPS, REPORT, RESULTS, Results
from starfray_agents.tournament.schedule import Schedule
from starfray_agents.tournament.tables import tabulate

FILES = {
    MATCHUPS: outputs.MATCHUPS,
    RESULTS: outputs.RESULTS,
    REPORT: outputs.REPORT,
    JOURNAL: outputs.SELF_CHECKING,
}

Progress = Callable[[int, int], None]  # told the battles finished, and the battles in all


def run_tournament(
    recipe: FilePath,
    out: FilePath | None = None,
    *,
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
    **changes: Any,
) -> Results:
    """Play a ruleset's default tournament, or a recipe file's, with any of its keys changed.

    With `out`, the results and the report are left there, and jobs that it holds are not replayed.
    """
    where, schedule = Workers(workers, ray), Schedule(Tournament.find(recipe, **changes))
    folder = None if out is None else Path(out).expanduser()
    claimed = {folder / name: kind for name, kind in FILES.items()} if folder else {}
    with outputs.claim(claimed, [recipe]), open_journal(folder) as journal:
        results = _results(schedule, _play(schedule, journal, where, progress))
        if folder:
            write_whole(folder / MATCHUPS, results.to_csv())
            write_whole(folder / RESULTS, json.dumps(results.to_dict()).encode())
            write_whole(folder / REPORT, report(_with_commands(results, schedule)).encode())
    return results


def _play(
    schedule: Schedule, journal: Journal, workers: Workers, progress: Progress | None
) -> dict[str, Tally]:
    """Each contest's counts, by its identity. One that two studies share is played once."""
    recipe = schedule.recipe
    contests = {matchup.contest.identity: matchup.contest for matchup in schedule.matchups}
    totals, finished = {identity: Tally() for identity in contests}, 0

    def count(job: Job, counts: Tally) -> None:
        nonlocal finished
        totals[job.contest.identity].add(counts)
        finished += job.battles
        if progress:
            progress(finished, len(contests) * recipe.battles)

    def unplayed() -> Iterator[Job]:
        for contest in contests.values():
            for job in contest.jobs(recipe.battles, recipe.seed):
                if counts := journal.counts(job.key):
                    count(job, counts)
                else:
                    yield job

    for job, counts in workers.run(
        play, unplayed(), lambda: _warm_up(schedule.matchups[0].contest)
    ):
        journal.record(job, counts)
        count(job, counts)
    return totals


def _with_commands(results: Results, schedule: Schedule) -> Results:
    """For the report alone, since they name files."""
    plain = [matchup for matchup in schedule.matchups if matchup.study != "classes"]
    matchups = results.matchups.assign(
        command=[command_for(schedule, matchup) for matchup in plain],
        flipped_command=[command_for(schedule, matchup, flipped=True) for matchup in plain],
    )
    commands = list(_class_commands(results, schedule)) if schedule.classes else []
    return replace(results, matchups=matchups, classes=results.classes.assign(command=commands))


def _class_commands(results: Results, schedule: Schedule) -> Iterator[str]:
    """A class is stood for by its middling ship."""
    scores = results.ranking("ships").set_index("entrant").score
    middling = {
        name: sorted(ships, key=lambda ship: scores[ship.name])[len(ships) // 2]
        for name, ships in schedule.classes.items()
    }
    for matchup in schedule.matchups:
        if matchup.study == "classes":
            one, other = (middling[name] for name in matchup.ships)
            yield command_for(schedule, replace(matchup, entrants=(one, other)))


def _warm_up(contest: Contest) -> None:
    scripted = load_captain(contest.ruleset.name, "scripted")
    play(next(replace(contest, captains=(scripted, scripted)).jobs(2, 0)))


def _results(schedule: Schedule, totals: dict[str, Tally]) -> Results:
    recipe, ruleset, matchups = schedule.recipe, schedule.ruleset, schedule.matchups
    studies = {matchup.study for matchup in matchups}
    unlearned: dict[str, list[str]] = {}
    for matchup in matchups:
        for captain, news in matchup.unlearned.items():
            unlearned[captain] = list(dict.fromkeys([*unlearned.get(captain, []), *news]))
    variants = {
        name: ruleset.house_rules.parse(rules, name).model_dump(mode="json", exclude_unset=True)
        for name, rules in recipe.house_rules.items()
        if "house_rules" in studies
    }
    return Results(
        environment=ruleset.id,
        revision=ruleset.revision,
        scenario=schedule.setup.scenario.name,
        rules=schedule.setup.rules.model_dump(mode="json"),
        captain=schedule.captain.name,
        battles=recipe.battles,
        seed=recipe.seed,
        forbidden=schedule.groups if "worth" in studies else {},
        variants=variants,
        unlearned=unlearned,
        members={name: [each.name for each in ships] for name, ships in schedule.classes.items()},
        **tabulate([(matchup, totals[matchup.contest.identity]) for matchup in matchups]),
    )
