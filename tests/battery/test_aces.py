"""The shipped captains. Their strength is measured by scripts/measure_aces.py, not here."""

import json
from pathlib import Path

import numpy as np
import pytest

import starfray
from starfray_agents import load_captain
from starfray_agents.captains.file import CHECKSUM_KEY
from starfray_agents.captains.loading import LEVELS, ace_file
from starfray_agents.matches.contests import duel
from tests.battery.test_search import midway

RESULTS = Path(__file__).parents[2] / "results" / "aces"


def test_the_ace_is_small_and_is_the_one_that_was_measured(ruleset):
    measured = json.loads((RESULTS / f"{ruleset.name}.json").read_text("utf-8"))
    assert ace_file(ruleset).stat().st_size <= 3_000_000
    assert load_captain(ruleset.name, "ace").manifest[CHECKSUM_KEY] == measured["checksum"]


@pytest.mark.parametrize("level", LEVELS)
def test_each_level_flies_each_scenario(name, scenario, level):
    assert duel(name, level, level, 4, seed=0, scenario=scenario).battles == 4


@pytest.mark.parametrize("level", LEVELS[:-1])
def test_a_weaker_level_strays_from_the_best_order_but_not_far(name, level):
    batch, captain = midway(name, 500), load_captain(name, level, 0)
    logits = captain.file.run("logits", batch.obs, batch.mask)
    shortfall = logits.max(axis=1) - logits[np.arange(batch.n), captain(batch.obs, batch.mask)]
    assert 0 < shortfall.max() <= captain.manifest["tolerances"][level] + 1e-4


def test_a_weaker_level_gives_up_only_where_the_ace_would(name):
    batch, cadet = starfray.Batch(name, 500, seed=0), load_captain(name, "cadet", 0)
    ace, cadet.tolerance, tempted = load_captain(name, "ace", temperature=0), 1000.0, 0
    for _ in range(40):
        actions, best = cadet(batch.obs, batch.mask), ace(batch.obs, batch.mask)
        giving_up = batch.engine.giving_up()
        quits = giving_up[np.arange(batch.n), actions]
        assert np.array_equal(actions[quits], best[quits])
        tempted += giving_up.any()
        batch.step(actions)
    assert tempted


def test_no_tactic_has_the_name_of_a_level(ruleset):
    assert set(ruleset.tactics.keys()).isdisjoint(LEVELS)


@pytest.mark.parametrize("kind", ["random", "scripted", "search:2", "cadet"])
def test_any_captain_can_be_called_on_a_batch(name, kind):
    batch = starfray.Batch(name, 6, seed=0, rules={"round_limit": 2})
    first, again = (load_captain(name, kind, 3)(batch) for _ in range(2))
    assert np.array_equal(first, again)
    assert batch.mask[np.arange(6), first].all()
