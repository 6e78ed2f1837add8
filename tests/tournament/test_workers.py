"""The same results on any workers, and after any interruption."""

import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
import torch

from starfray.errors import StarfrayError
from starfray_agents.matches.workers import Workers
from starfray_agents.tournament import run
from starfray_agents.tournament.jobs import play
from starfray_agents.tournament.journal import open_journal
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.sets import train_set
from starfray_agents.training.trainer import train
from tests.tournament.support import ENVIRONMENT, ROOT, STARFRAY, TRAINED

NAMESPACES = [
    "unshare",
    "--map-root-user",
    "--net",
    "--pid",
    "--fork",
    "--kill-child",
    "--mount-proc",
]
TINY = {"ruleset": "trek", "steps": 4096, "rows": 64, "layers": [4]}


@pytest.fixture
def jobs_played(monkeypatch):
    """The jobs that this process plays."""
    jobs = []
    monkeypatch.setattr(run, "play", lambda job: jobs.append(job) or play(job))
    return jobs


def weights(folder):
    (path,) = folder.glob("checkpoint-*.pt")
    return {key: tensor.tolist() for key, tensor in torch.load(path)["weights"].items()}


def test_a_killed_tournament_goes_on_to_the_same_results(tmp_path, recipe_file, jobs_played):
    recipe = recipe_file(studies="ships", battles=4600)
    command = [*STARFRAY, "tournament", recipe, "--out", tmp_path / "out", "--workers", "2"]
    with subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as process:
        told = next(line for line in process.stderr if line.endswith("battles\n"))
        process.kill()
        process.communicate(timeout=60)  # which ends only once its workers have gone too
    assert process.returncode == -signal.SIGKILL
    assert not (tmp_path / "out" / "matchups.csv").exists()

    resumed = run.run_tournament(recipe, tmp_path / "out", workers=1)
    finished_before = int(told.split()[1].replace(",", ""))
    assert 0 < sum(job.battles for job in jobs_played) <= 21 * 4600 - finished_before
    assert set(resumed.matchups.battles) == {4600}
    assert resumed.to_dict() == run.run_tournament(recipe, workers=1).to_dict()


def test_only_what_has_changed_is_played_again(trek, tmp_path, hulk, jobs_played):
    def replayed(*ships, **changes):
        jobs_played.clear()
        trek(tmp_path / "out", ships=ships, studies="ships", battles=10, **changes)
        return len(jobs_played)

    assert replayed("anvil", "galaxy") == 1
    assert replayed("anvil", "galaxy", hulk) == 2
    assert replayed("anvil", "galaxy", hulk) == 0
    hulk.write_text(json.dumps(json.loads(hulk.read_text()) | {"hull": 9}))
    assert replayed("anvil", "galaxy", hulk) == 2
    assert replayed("anvil", "galaxy", seed=1) == 1
    assert replayed("anvil", "galaxy", rules={"round_limit": 3}) == 1


def test_a_journal_that_is_in_use_damaged_or_too_new_is_refused(trek, tmp_path):
    journal = tmp_path / "journal.sqlite"
    with open_journal(tmp_path), pytest.raises(StarfrayError, match="Another tournament"):
        trek(tmp_path)
    with closing(sqlite3.connect(journal)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(StarfrayError, match="journal format 1, not 2"):
        trek(tmp_path)
    journal.write_text("not a database " * 20)
    with pytest.raises(StarfrayError, match=r"Cannot use .*journal\.sqlite"):
        trek(tmp_path)
    assert journal.read_text() == "not a database " * 20


def test_jobs_are_drawn_only_as_workers_need_them():
    jobs = iter(range(10**9))
    finished = Workers(2).run(abs, jobs, time.time)
    job, result = next(finished)
    finished.close()
    assert job == result
    assert next(jobs) < 10


def test_a_worker_that_dies_is_reported():
    with pytest.raises(StarfrayError, match="A worker was killed"):
        list(Workers(2).run(os._exit, [1, 1], time.time))


def test_an_address_where_no_cluster_listens_is_refused_at_once(trek):
    with socket.socket() as unheard, pytest.raises(StarfrayError, match="Cannot reach a Ray"):
        unheard.bind(("127.0.0.1", 0))
        trek(workers=None, ray=f"127.0.0.1:{unheard.getsockname()[1]}")


def test_a_ruleset_from_outside_reaches_the_workers(tmp_path):
    script = (
        "import joust, starfray_agents\n"
        "print(len(starfray_agents.run_tournament('joust', workers=2, battles=2,"
        " tactics=['scripted', 'random'], studies='tactics').ranking('tactics')))"
    )
    environment = ENVIRONMENT | {"STARFRAY_JIT": "0"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"2\n"


def test_a_set_trains_as_single_runs_do_and_leaves_finished_ones_alone(tmp_path, recipe_file):
    scenario = str(ROOT / "configs" / "scenarios" / "trek_blockade.toml")
    recipe = str(recipe_file(**TINY, scenario=scenario, rival=str(TRAINED)))
    (first,) = train_set([recipe], tmp_path, [3], workers=1)
    train(Recipe.find(recipe, seed=3), tmp_path / "alone")
    assert weights(first) == weights(tmp_path / "alone")

    written = (first / "captain.onnx").stat().st_mtime_ns
    runs = train_set([recipe], tmp_path, [3, 4], workers=1)
    assert [folder.name for folder in runs] == ["recipe-3", "recipe-4"]
    assert runs[first].recipe.scenario == scenario
    assert (first / "captain.onnx").stat().st_mtime_ns == written
    assert weights(first) != weights(tmp_path / "recipe-4")
    with pytest.raises(StarfrayError, match="holds another run"):
        train_set([recipe], tmp_path, [3], steps=1)


def test_a_two_node_ray_cluster_gives_the_same_results_though_a_node_is_killed(tmp_path):
    if not (shutil.which("ip") and subprocess.run([*NAMESPACES, "true"]).returncode == 0):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("It needs Linux's namespaces.")
    inputs = tmp_path / "inputs"  # which the second node cannot see
    shutil.copytree(ROOT / "configs" / "ships", inputs)
    shutil.copy(TRAINED, inputs)
    tournament = {
        "ruleset": "trek",
        "battles": 600,
        "ships": ["any", "trek_cutter.toml"],
        "tactics": ["scripted", "captain.onnx"],
        "forbid": {"aimed fire": "aim_at"},
    }
    (inputs / "tournament.json").write_text(json.dumps(tournament))
    (inputs / "training.json").write_text(json.dumps(TINY | {"red": "trek_cutter.toml"}))

    command = [*NAMESPACES, sys.executable, "-m", "tests.tournament.cluster", tmp_path]
    subprocess.run(command, env=ENVIRONMENT, check=True, timeout=900)

    here = run.run_tournament(inputs / "tournament.json", workers=1)
    assert json.loads((tmp_path / "printed.json").read_text()).items() > here.to_dict().items()
    assert (tmp_path / "out" / "matchups.csv").read_bytes() == here.to_csv()
    for folder in train_set([str(inputs / "training.json")], tmp_path / "here", [0, 1], workers=1):
        assert weights(folder) == weights(tmp_path / "runs" / folder.name)
