"""The gauntlet: one fixed set of matches, so that two papers' tables can be compared."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import starfray
from starfray.definition import Ruleset
from starfray.errors import printable, within
from starfray.runtime.engine import Engine
from starfray.runtime.opponents import Commander
from starfray.runtime.pilots import pilot_names
from starfray.runtime.seeds import generator_for, seed_for
from starfray.runtime.setups import Setup
from starfray_agents.captains.loading import LEVELS, ace_file, load_captain
from starfray_agents.captains.protocol import Captain
from starfray_agents.matches.contests import contest, play_out
from starfray_agents.matches.ships import TESTING, invented_ships, mirror_duels, twins

FORMAT = 1
VERSION = 2  # of the set of matches. It rises with any change to them
BATTLES, MOST_BATTLES = 1000, 10**7  # in each match
STRANGERS = 500
BANDS = 10  # of the stated score
MOST_FORECASTS, MOST_PLAYED_OUT = 20_000, 400  # the latter where each takes playouts
SECTIONS = {
    "by_opponent": "Against {}",
    "by_ship": "In the {}",
    "by_scenario": "In {}",
}
HEADING = (
    "Starfray gauntlet {gauntlet}: `{captain}` in `{environment}`, revision {revision}. "
    "Each match is {battles:,} battles, from seed {seed}."
)


def gauntlet(
    ruleset: str,
    captain: Any,
    battles: int = BATTLES,
    *,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, Any]:
    """Each match's score and interval. `progress` is told the matches played, and those in all."""
    game, flying = starfray.ruleset(ruleset), load_captain(ruleset, captain, seed)
    battles = within("The number of battles", battles, 1, MOST_BATTLES)
    battles += battles % 2
    result: dict[str, Any] = {
        **{"format": FORMAT, "environment": game.id, "revision": game.revision},
        **{"gauntlet": VERSION, "captain": flying.name, "battles": battles, "seed": seed},
    }
    matches = list(_matches(game))
    for done, (section, name, setups, opponent) in enumerate(matches):
        if progress:
            progress(done, len(matches) + 1)
        own_seed = seed_for(seed, section, name)
        tally = contest(setups, (flying, opponent), battles, own_seed, paired=True)[0]
        cell = {"score": tally.score, "interval": list(tally.interval)}
        if section in SECTIONS:
            result.setdefault(section, {})[name] = cell
        else:
            result[section] = cell | {"set": name}
    return result | calibration(flying, battles, seed_for(seed, "calibration"))


def _matches(ruleset: Ruleset) -> Iterator[tuple[str, str, list[Setup], str]]:
    duels = mirror_duels(ruleset)
    for opponent in (*pilot_names(ruleset), *(LEVELS if ace_file(ruleset).exists() else ())):
        if opponent != f"scripted:{ruleset.tactics.at(0).key}":  # which is `scripted`
            yield "by_opponent", opponent, list(duels.values()), opponent
    for ship, duel in duels.items():
        yield "by_ship", ship, [duel], "scripted"
    for scenario in ruleset.scenarios:
        yield "by_scenario", scenario, [Setup(ruleset, scenario)], "scripted"
    if ruleset.ship_spec.can_invent():
        strangers = twins(ruleset, invented_ships(ruleset, STRANGERS, TESTING))
        yield "unseen_ships", f"{ruleset.name}-strangers-{VERSION}", [strangers], "scripted"


class _Forecaster(Commander):
    """Flies as its captain does, and keeps one position of each battle, drawn evenly."""

    def __init__(self, captain: Captain, count: int, seed: int) -> None:
        self.captain, self.ruleset, self.generator = captain, captain.ruleset, generator_for(seed)
        self.decisions = np.zeros(count)
        self.positions = np.zeros((count, self.ruleset.battle.dtype.itemsize), np.uint8)

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        self.decisions[rows] += 1
        kept = rows[self.generator.random(len(rows)) * self.decisions[rows] < 1]
        self.positions[kept] = engine.records.view(np.uint8).reshape(engine.n, -1)[kept]
        return self.captain.command(engine, rows)


def calibration(captain: Captain, battles: int, seed: int) -> dict[str, Any]:
    """The mean gap, over bands of the stated score, between that and what it then scored."""
    ruleset = captain.ruleset
    count = min(battles, MOST_PLAYED_OUT) if captain.plays_out else min(4 * battles, MOST_FORECASTS)
    engine = Engine.of([Setup(ruleset, "duel", ["any"], ["any"])], count)
    engine.seed(seed)
    forecaster = _Forecaster(captain, count, seed)
    play_out(engine, (forecaster, forecaster), np.zeros(count, np.int64))
    asked = forecaster.decisions > 0
    rewards, rows = engine.reward[asked], np.arange(asked.sum())
    engine.load_rows(forecaster.positions[asked])
    stated = captain.chances(engine, rows) @ [1, 0.5, 0]
    scored = (np.sign(rewards[rows, engine.side[rows]]) + 1) / 2
    gaps = np.bincount(np.minimum(stated * BANDS, BANDS - 1).astype(int), stated - scored)
    error = float(np.abs(gaps).sum() / len(rows))
    return {"calibration_error": error, "calibration_positions": len(rows)}


def as_markdown(result: dict[str, Any]) -> str:
    cells = [
        (words.format(f"`{name}`"), cell)
        for section, words in SECTIONS.items()
        for name, cell in result[section].items()
    ]
    if unseen := result.get("unseen_ships"):
        cells.append((f"In unseen ships, `{unseen['set']}`", unseen))
    captain = printable(result["captain"]).replace("`", "'")
    lines = [
        HEADING.format(**result | {"captain": captain}),
        "",
        "| Match | Score | 95% interval |",
        "| --- | --- | --- |",
        *(
            "| {} | {:.3f} | {:.3f} to {:.3f} |".format(w, c["score"], *c["interval"])
            for w, c in cells
        ),
        "",
        f"Calibration error: {result['calibration_error']:.3f}, over"
        f" {result['calibration_positions']:,} positions.",
    ]
    return "\n".join(lines) + "\n"
